use std::ops::Range;

use super::{Givens, Grids, Mask, Rules, Shape};

/// Borrowed puzzles that have the same rules, back to back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Puzzles<'a> {
    pub rules: &'a Rules,
    /// The clues. With pencil marks, a cell that has one candidate is a clue.
    pub grids: Grids<'a>,
    /// The candidates of every cell, if they are given.
    pub pencil_marks: Option<&'a [Mask]>,
}

impl<'a> Puzzles<'a> {
    pub fn new(rules: &'a Rules, cells: &'a [u8]) -> Self {
        Self { rules, grids: Grids::new(rules.shape(), cells), pencil_marks: None }
    }

    pub fn shape(self) -> Shape {
        self.grids.shape
    }

    pub fn len(self) -> usize {
        self.grids.len()
    }

    /// Whether they are nothing but their cells: no pencil marks, and the classic rules.
    #[cfg(feature = "files")]
    pub fn are_bare_grids(self) -> bool {
        self.pencil_marks.is_none() && self.rules.is_classic()
    }

    pub fn givens(self) -> Givens<'a> {
        self.pencil_marks.map_or(Givens::Digits(self.grids.cells), Givens::Masks)
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        let size = self.shape().cell_count();
        let pencil_marks = self.pencil_marks.map(|masks| &masks[range.start * size..range.end * size]);
        Self { rules: self.rules, grids: self.grids.slice(range), pencil_marks }
    }

    /// Just the puzzle at an index.
    pub fn one(self, index: usize) -> Self {
        self.slice(index..index + 1)
    }
}
