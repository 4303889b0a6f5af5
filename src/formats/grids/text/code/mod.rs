//! Lists of cells among other text, as typed in Python, C, Java or YAML.

mod finder;
mod scanner;
mod spelling;

pub(in crate::formats::grids) use spelling::is_printed_row;

use crate::error::{Error, Result};
use crate::formats::grids::chunks::{ChunkSource, Opened, Work, most_records, ready};
use crate::formats::grids::columns::SAMPLE_ROWS;
use crate::formats::grids::columns::names::{suggests_puzzle, suggests_solution};
use crate::formats::grids::lists::innermost;
use crate::formats::grids::{Codec, Decoded, FieldDecoder, Layout, OrFault};
use crate::formats::source::Stream;
use crate::formats::{Format, ReadOptions};
use crate::model::Shape;
use crate::words::quoted;
use finder::{Finder, Found};

impl Found {
    fn is_puzzle(&self) -> bool {
        suggests_puzzle(&self.name) && !suggests_solution(&self.name)
    }

    fn is_solved_by(&self, other: &Self) -> bool {
        self.is_puzzle() && suggests_solution(&other.name)
    }
}

/// The first grids of a text. A fault ends them, and is reported when the text is read.
fn first_found(head: &[u8], codec: Option<Codec>, options: &ReadOptions) -> Vec<Found> {
    let options = ReadOptions { strict: false, ..options.clone() };
    let mut finder = Finder::new(Stream::of_bytes(head.to_vec()), codec, &options);
    std::iter::from_fn(|| finder.next().ok()?).take(SAMPLE_ROWS).collect()
}

/// The codec of the lists in `head`, if any of them is a grid or nearly one.
pub(super) fn probe(head: &[u8], options: &ReadOptions) -> Result<Option<Codec>> {
    if memchr::memchr3(b'[', b'{', b'(', head).is_none() {
        return Ok(None);
    }
    let found = first_found(head, None, options);
    let texts: Vec<&str> = found.iter().filter_map(|found| found.text.as_deref().ok()).collect();
    let codec = Codec::for_grids(&texts, options)?;
    let has_rows = |text: &str| {
        innermost(text)
            .is_ok_and(|rows| rows.iter().filter(|row| row.len() == codec.shape.side()).count() > 3)
    };
    let has_grid = texts.iter().any(|text| has_rows(text) || codec.decode(text, &mut Vec::new()).is_ok());
    Ok(has_grid.then_some(codec))
}

pub(super) fn open(stream: Stream, codec: Codec, options: &ReadOptions) -> Result<Opened> {
    let notes = codec.require_decided()?.into_iter().collect();
    let first = first_found(stream.buffered(), Some(codec.clone()), options);
    let mut pairs = first.windows(2).flat_map(|two| [(&two[0], &two[1]), (&two[1], &two[0])]);
    let pair = pairs.find(|(puzzle, solution)| puzzle.is_solved_by(solution));
    let solution_column =
        pair.filter(|_| !options.ignore_solutions).map(|(_, solution)| solution.name.clone());
    let layout = Layout { solution_column, ..Layout::new(Format::Lists, &codec) };
    let chunks = CodeChunks {
        finder: Finder::new(stream, Some(codec.clone()), options),
        decoder: FieldDecoder::new(codec, options),
        held: None,
        last_single: None,
        ignore_solutions: options.ignore_solutions,
        is_finished: false,
    };
    Ok(Opened { layout, chunks: Box::new(chunks), notes })
}

struct CodeChunks {
    finder: Finder,
    decoder: FieldDecoder,
    /// A grid that waits to see whether the next one is its solution or its puzzle.
    held: Option<Found>,
    /// The name of the last grid, if that had no partner.
    last_single: Option<String>,
    ignore_solutions: bool,
    is_finished: bool,
}

impl CodeChunks {
    fn decode(&self, found: &Found, grid: &mut Vec<u8>) -> OrFault<Shape> {
        self.decoder.decode_text(found.text.as_ref()?, grid)
    }

    fn push(&self, puzzle: &Found, solution: Option<&Found>, out: &mut Decoded) {
        let solution = solution.filter(|_| !self.ignore_solutions);
        let (mut grid, mut claim) = (Vec::new(), Vec::new());
        let decoded = self.decode(puzzle, &mut grid).and_then(|shape| {
            match solution.map(|it| self.decode(it, &mut claim)) {
                Some(Err(fault)) => Err(format!("solution: {fault}")),
                Some(Ok(other)) if other != shape => {
                    Err(format!("the solution is {other}, but its puzzle is {shape}"))
                }
                _ => Ok(shape),
            }
        });
        match decoded {
            Ok(shape) => out.run_of(shape).push(puzzle.line, &grid, solution.map(|_| claim.as_slice())),
            Err(fault) => out.run_of(self.decoder.codec.shape).push_malformed(puzzle.line, fault),
        }
    }

    /// Takes the next grid, or the end.
    fn take(&mut self, next: Option<Found>, out: &mut Decoded) -> Result<()> {
        let Some(held) = self.held.take() else {
            self.held = next;
            return Ok(());
        };
        match next {
            Some(next) if held.is_solved_by(&next) || next.is_solved_by(&held) => {
                let (puzzle, solution) = if held.is_puzzle() { (&held, &next) } else { (&next, &held) };
                // The last of one list is not solved by the first of the next.
                if self.last_single.take().is_some_and(|name| name == held.name) && !self.ignore_solutions {
                    return Err(Error::invalid(format_args!(
                        "the grids of {} stand apart from their puzzles; put each one beside its puzzle",
                        quoted(&solution.name)
                    )));
                }
                self.push(puzzle, Some(solution), out);
            }
            next => {
                self.push(&held, None, out);
                (self.last_single, self.held) = (Some(held.name), next);
            }
        }
        Ok(())
    }
}

impl ChunkSource for CodeChunks {
    fn next_chunk(&mut self, count: usize) -> Result<Option<Work>> {
        if self.is_finished {
            return Ok(None);
        }
        let mut out = Decoded::default();
        for _ in 0..count.min(most_records(self.decoder.codec.shape)).max(1) {
            let (next, error) = match self.finder.next() {
                Ok(next) => (next, None),
                Err(error) => (None, Some(error)),
            };
            let line = next.as_ref().map_or(self.finder.scanner.line(), |found| found.line);
            self.is_finished = next.is_none();
            out.error = self.take(next, &mut out).err().or(error).map(|error| (line, error));
            if self.is_finished || out.error.is_some() {
                // Lines are numbered from the start of the file, so they are handed on at its end.
                out.lines = self.finder.scanner.lines;
                break;
            }
        }
        if let Some(line) = self.finder.commented_grid.take() {
            out.note(line, "a comment holds a grid, and comments are not read");
        }
        Ok(Some(ready(out)))
    }
}
