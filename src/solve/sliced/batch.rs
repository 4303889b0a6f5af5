//! The puzzles of a search as the source of the sliced solver.

use super::{PuzzleSource, SliceLimits, search_in_slices};
use crate::simd::Level;
use crate::solve::SearchResults;

struct ChosenPuzzles<'a> {
    grids: &'a [[u8; 81]],
    waiting: std::slice::Iter<'a, usize>,
    results: &'a mut SearchResults,
    left: Vec<usize>,
}

/// Searches the `chosen` puzzles. It returns those that it has left, with none of their solutions counted.
pub(in crate::solve) fn search(
    level: Level,
    digits: &[u8],
    chosen: &[usize],
    limits: SliceLimits<'_>,
    results: &mut SearchResults,
) -> Vec<usize> {
    let mut source =
        ChosenPuzzles { grids: digits.as_chunks().0, waiting: chosen.iter(), results, left: Vec::new() };
    search_in_slices(level, &mut source, limits);
    source.left.extend(source.waiting);
    source.left
}

impl PuzzleSource for ChosenPuzzles<'_> {
    fn has_waiting(&self) -> bool {
        self.waiting.len() > 0
    }

    fn take(&mut self) -> Option<(usize, &[u8; 81])> {
        self.waiting.next().map(|&index| (index, &self.grids[index]))
    }

    fn wants_cells(&self) -> bool {
        self.results.keeps_solutions()
    }

    fn add_solution(&mut self, index: usize, cells: &[u8; 81]) -> bool {
        self.results.add_solution(index, |room| room.copy_from_slice(cells))
    }

    fn finish(&mut self, _: usize) {}

    fn leave(&mut self, index: usize) {
        self.results.forget(index);
        self.left.push(index);
    }
}
