//! Grids that are already in memory.

use super::{MALFORMED_CELL, Origin, Reading, Runner};
use crate::check::{Expect, Status};
use crate::engine::{Ask, Entries, piece_size};
use crate::error::{Error, Result};
use crate::formats::{Codec, Keep, ReadOptions, Records};
use crate::grid::{Grids, Shape, push_line};
use crate::jobs::audit::Examined;
use crate::jobs::{Unobserved, feed};
use crate::parallel::Strategy;

/// Borrowed cells that nobody has checked.
#[derive(Clone, Copy)]
pub struct Arrays<'a> {
    pub shape: Shape,
    pub puzzles: &'a [u8],
    pub solutions: Option<&'a [u8]>,
}

/// What a call judges.
pub enum Puzzles<'a> {
    Arrays(Arrays<'a>),
    /// Whatever the reader reads, such as one partition of a frame.
    Read(Origin, Box<Reading>),
}

/// What an audit needs of one puzzle: its key, its class's key and its clues.
type Identity = (Vec<u8>, Vec<u8>, usize);

impl Runner {
    /// Runs `work` on consecutive pieces, on all threads.
    fn in_pieces<T: Clone + Default + Send>(
        &self,
        puzzles: Puzzles<'_>,
        searching: bool,
        work: impl Fn(Entries<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let reader = match puzzles {
            Puzzles::Arrays(arrays) => return self.in_array_pieces(arrays, searching, work),
            Puzzles::Read(origin, reading) => reading.reader(origin, Keep::Grids)?.for_searching(searching),
        };
        let mut results = Vec::new();
        let work = |records: &Records, result: &mut T| work(records.entries()).map(|done| *result = done);
        feed(reader, &self.0, &Unobserved, work, |_, result| {
            results.push(result.clone());
            Ok(())
        })?;
        Ok(results)
    }

    /// A piece is copied only if some cell of it is out of range.
    fn in_array_pieces<T: Send>(
        &self,
        arrays: Arrays<'_>,
        searching: bool,
        work: impl Fn(Entries<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (shape, size) = (arrays.shape, arrays.shape.cell_count());
        if !arrays.puzzles.len().is_multiple_of(size)
            || arrays.solutions.is_some_and(|cells| cells.len() != arrays.puzzles.len())
        {
            return Err(Error::invalid("there must be one solution for each puzzle, of the same size"));
        }
        // Pieces that stay in the first-level cache between the range check and the kernel.
        let piece = piece_size(shape, searching).min(if shape == Shape::CLASSIC && !searching {
            256
        } else {
            usize::MAX
        });
        let threads = if searching || arrays.puzzles.len() > 1 << 20 {
            &self.0.threads
        } else {
            &crate::parallel::Threads::one()
        };
        threads.map_ranges(arrays.puzzles.len() / size, piece, |range| {
            self.0.budget.cancel.check()?;
            let bytes = range.start * size..range.end * size;
            let (puzzles, solutions) =
                (&arrays.puzzles[bytes.clone()], arrays.solutions.map(|cells| &cells[bytes]));
            let checked = |cells| Grids::checked(shape, cells);
            let in_range = || checked(puzzles).and(solutions.map(checked).transpose()).is_ok();
            let unchecked = |cells| Grids::new(shape, cells);
            let as_it_is = || {
                work(Entries { solutions: solutions.map(unchecked), ..Entries::grids(unchecked(puzzles)) })
            };
            // The classic kernel takes any byte, and its work hides the wait for memory. So it goes first,
            // and its result is thrown away if a cell turns out to be out of range.
            let early = (shape == Shape::CLASSIC && !searching).then(as_it_is);
            if in_range() {
                return early.unwrap_or_else(as_it_is);
            }
            let mut records = Records::new(shape);
            for (index, puzzle) in puzzles.chunks(size).enumerate() {
                let solution = solutions.map(|cells| &cells[index * size..][..size]);
                match checked(puzzle).and(solution.map(checked).transpose()) {
                    Ok(_) => records.push(0, puzzle, solution),
                    Err(_) => records.push_malformed(0, String::new()),
                }
            }
            work(records.entries())
        })
    }

    /// The statuses, as indices into their names.
    pub fn check(&self, puzzles: Puzzles<'_>, expect: Expect) -> Result<Vec<u8>> {
        let judge = |entries: Entries<'_>| {
            Ok(codes(&self.0.judge(Strategy::Rayon, entries, expect, 0)?.rulings.statuses))
        };
        Ok(self.in_pieces(puzzles, expect.search_limit().is_some(), judge)?.concat())
    }

    /// The statuses, and the solutions with zeros where there is none.
    pub fn solve(&self, puzzles: Puzzles<'_>, unique: bool) -> Result<(Vec<u8>, Vec<u8>)> {
        let pieces = self.in_pieces(puzzles, true, |entries| {
            let blank = vec![0; entries.puzzles.shape.cell_count()];
            let answers = self.0.answer(entries, Ask::solution(unique))?;
            let solutions: Vec<&[u8]> =
                (0..entries.puzzles.len()).map(|index| answers.solution(index).unwrap_or(&blank)).collect();
            Ok((codes(&answers.rulings.statuses), solutions.concat()))
        })?;
        let (statuses, solutions): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        Ok((statuses.concat(), solutions.concat()))
    }

    /// Each status, and the identity of each puzzle that is a grid without a conflict.
    pub fn examine(&self, puzzles: Puzzles<'_>, expect: Expect) -> Result<Vec<(u8, Option<Identity>)>> {
        let pieces = self.in_pieces(puzzles, true, |entries| {
            let Examined { judged, comparable, keys, .. } = Examined::of(&self.0, entries, expect, false)?;
            let identity = |index| {
                (
                    keys.own(index).to_vec(),
                    keys.widest(index).to_vec(),
                    crate::jobs::clue_count(entries.puzzles.get(index)),
                )
            };
            let statuses = codes(&judged.rulings.statuses).into_iter().enumerate();
            Ok(statuses
                .map(|(index, status)| (status, comparable[index].then(|| identity(index))))
                .collect::<Vec<_>>())
        })?;
        Ok(pieces.concat())
    }
}

fn codes(statuses: &[Status]) -> Vec<u8> {
    statuses.iter().map(|&status| status as u8).collect()
}

/// Decodes a column of grids. Shape and symbols are decided once, from the first of them. Among
/// `solutions`, an empty text is all blanks.
pub fn decode_texts(
    texts: &[Option<&str>],
    boxes: Option<Shape>,
    symbols: Option<String>,
    offset: Option<i16>,
    solutions: bool,
) -> Result<(Shape, Vec<u8>)> {
    let sample: Vec<&str> =
        texts.iter().flatten().map(|text| text.trim()).filter(|text| text.len() >= 16).take(50).collect();
    let codec = Codec::for_grids(&sample, &ReadOptions { boxes, symbols, offset, ..ReadOptions::default() })?;
    codec.require_decided()?;
    let size = codec.shape.cell_count();
    let (mut cells, mut grid) = (Vec::with_capacity(texts.len() * size), Vec::new());
    for text in texts {
        let decode = |text: &str| {
            if solutions && text.trim().is_empty() {
                grid = vec![0; size];
                return Ok(());
            }
            codec.decode(text, &mut grid)
        };
        match text.map(decode) {
            Some(Ok(())) => cells.extend_from_slice(&grid),
            _ => cells.resize(cells.len() + size, MALFORMED_CELL),
        }
    }
    Ok((codec.shape, cells))
}

/// Each grid as `--to line` writes it, or `None` if it is malformed.
pub fn lines(shape: Shape, cells: &[u8]) -> Vec<Option<String>> {
    let line = |grid: &[u8]| {
        let mut line = Vec::new();
        push_line(&mut line, Grids::checked(shape, grid).ok()?.cells);
        String::from_utf8(line).ok()
    };
    cells.chunks(shape.cell_count()).map(line).collect()
}
