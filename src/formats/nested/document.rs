//! A JSON document of any size. Its records are the values at the least depth that has any.

use std::io::Cursor;

use super::objects::{Kind, Objects, members};
use super::scanner::{Scanner, comment_length, cut_off, too_deep};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::columns::{could_be_grid, names_a_solution};
use crate::formats::field::decode_text;
use crate::formats::lists::{closes, opens};
use crate::formats::text::Stream;
use crate::formats::{Chunk, NESTING_LIMIT, ReadOptions, Reader, Records};
use crate::words::quoted;

/// Records are looked for this far down.
const DEEPEST: usize = 6;

/// The keys that lead to a value; `None` for a step into an array.
type Path = Vec<Option<String>>;

/// Yields the values at one depth.
struct Walker {
    scanner: Scanner,
    depth: usize,
    path: Path,
    expects_key: bool,
}

impl Walker {
    fn new(stream: Stream, depth: usize) -> Self {
        Self { scanner: Scanner::new(stream), depth, path: Vec::new(), expects_key: false }
    }

    /// The next value and its line.
    fn next(&mut self) -> Result<Option<(u64, String)>> {
        loop {
            let ahead = self.scanner.ahead()?;
            let Some(&byte) = ahead.first() else {
                return if self.path.is_empty() { Ok(None) } else { Err(cut_off()) };
            };
            let mut length = 1;
            if let Some(comment) = comment_length(ahead) {
                length = comment;
            } else if ahead.starts_with("\u{feff}".as_bytes()) {
                length = 3;
            } else if closes(byte) {
                self.path.pop().ok_or_else(|| Error::invalid("a bracket closes that never opened"))?;
                self.expects_key = false;
            } else if byte == b',' {
                self.expects_key = matches!(self.path.last(), Some(Some(_)));
            } else if byte.is_ascii_whitespace() || b":;\x1a".contains(&byte) {
            } else if opens(byte) && self.path.len() < self.depth {
                self.expects_key = byte == b'{';
                self.path.push(self.expects_key.then(String::new));
                if self.path.len() > NESTING_LIMIT {
                    return Err(too_deep());
                }
            } else {
                let (length, line) = (self.scanner.value_length(self.path.len())?, self.scanner.line);
                let value = decode_text(self.scanner.advance(length)).into_owned();
                // A grid may also stand above the depth that the beginning suggested.
                let wanted = self.path.len() == self.depth || value.len() > 81 && could_be_grid(&value);
                match self.path.last_mut().filter(|_| std::mem::take(&mut self.expects_key)) {
                    Some(key) => *key = Some(value.trim_matches(['"', '\'']).to_owned()),
                    None if wanted => return Ok(Some((line, value))),
                    None => {}
                }
                continue;
            }
            self.scanner.advance(length);
        }
    }
}

pub(super) struct DocumentReader {
    pub objects: Objects,
    walker: Walker,
    /// Where the first record was found. Whatever stands there is a record; elsewhere, only what looks like one.
    home: Path,
    options: ReadOptions,
    finished: bool,
}

/// The first records at one depth.
struct Level {
    depth: usize,
    kind: Kind,
    home: Path,
    values: Vec<String>,
}

impl DocumentReader {
    pub fn new(stream: Stream, options: &ReadOptions) -> Result<Self> {
        let (mut best, mut fault): (Option<Level>, _) = (None, None);
        for depth in 0..=DEEPEST {
            let mut walker = Walker::new(Stream::new(Cursor::new(stream.buffer.clone())), depth);
            match Self::sample(&mut walker, options) {
                Ok(Some(level)) if level.kind > Kind::Damaged => {
                    best = Some(level);
                    break;
                }
                Ok(level) => best = best.or(level),
                // The head may end inside a value that the whole file goes on with.
                Err(error) if stream.ended || error.kind() == ErrorKind::Limit => {
                    fault = fault.or(Some(error.at(format_args!("line {}", walker.scanner.line))));
                }
                Err(_) => {}
            }
        }
        let Some(Level { depth, kind, home, values }) = best else {
            return Err(fault.unwrap_or_else(|| {
                Error::invalid("found no grid in this JSON; name its key with --puzzle-column")
            }));
        };
        let objects = Objects::new(&values.iter().map(String::as_str).collect::<Vec<_>>(), kind, options)?;
        Ok(Self {
            objects,
            walker: Walker::new(stream, depth),
            home,
            options: options.clone(),
            finished: false,
        })
    }

    fn sample(walker: &mut Walker, options: &ReadOptions) -> Result<Option<Level>> {
        let mut seen: Vec<(Path, Option<Kind>, String)> = Vec::new();
        while seen.len() < 2000 && seen.iter().filter(|(_, kind, _)| kind.is_some()).count() < 50 {
            match walker.next() {
                Ok(Some((_, value))) => seen.push((walker.path.clone(), Kind::of(&value, options), value)),
                Err(error) if seen.is_empty() => return Err(error),
                Ok(None) | Err(_) => break,
            }
        }
        // One array of two grids is a list of two records; only several such arrays are pairs.
        let tuples = seen.iter().filter(|(_, kind, _)| *kind == Some(Kind::Tuple)).count();
        let kinds = || {
            seen.iter().filter_map(|(path, kind, _)| {
                Some((path, kind.filter(|&kind| kind != Kind::Tuple || tuples > 1)?))
            })
        };
        let Some((home, kind)) = kinds().find(|(_, kind)| *kind > Kind::Damaged).or_else(|| kinds().next())
        else {
            return Ok(None);
        };
        let values = seen
            .iter()
            .filter(|(path, found, _)| path == home || *found == Some(kind))
            .map(|(.., value)| value.clone());
        Ok(Some(Level { depth: walker.depth, kind, home: home.clone(), values: values.collect() }))
    }

    fn read(&mut self, count: usize, records: &mut Records) -> Result<()> {
        let mut bytes = 0;
        while records.len() < count && bytes < 512 * 1024 {
            let Some((line, value)) = self.walker.next()? else {
                self.finished = true;
                break;
            };
            bytes += value.len();
            self.push(line, &mut self.walker.path.clone(), &value, records)?;
        }
        Ok(())
    }

    /// Adds a value as a record or, if it is none, the records further down in it.
    fn push(&self, line: u64, path: &mut Path, value: &str, records: &mut Records) -> Result<()> {
        if *path != self.home {
            let kind = Kind::of(value, &self.options);
            // Further down, lists of small numbers are more often hints or statistics than damaged grids.
            let is_deeper = path.len() > self.walker.depth;
            let is_record = |kind: Kind| !is_deeper || kind > Kind::Tuple || value.starts_with('"');
            if !kind.is_some_and(is_record) {
                for (key, inner) in members(value).unwrap_or_default() {
                    path.push(value.starts_with('{').then_some(key));
                    self.push(line, path, inner, records)?;
                    path.pop();
                }
                return Ok(());
            }
            let solutions = |path: &Path| path.iter().flatten().find(|key| names_a_solution(key)).cloned();
            if let Some(key) = solutions(path).xor(solutions(&self.home)) {
                return Err(Error::invalid(format_args!(
                    "the grids under {} stand apart from their puzzles; put each in one object with its puzzle",
                    quoted(&key)
                )));
            }
        }
        self.objects.push(line, value, records);
        Ok(())
    }
}

impl Reader for DocumentReader {
    fn next_chunk(&mut self, count: usize) -> Result<Option<Chunk>> {
        if self.finished {
            return Ok(None);
        }
        let mut records = Records::new(self.objects.codec().shape);
        if let Err(error) = self.read(count, &mut records) {
            (records.error, self.finished) = (Some((self.walker.scanner.line, error)), true);
        }
        Ok(Some(records.into()))
    }
}
