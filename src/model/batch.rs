use std::ops::Range;

use super::{Givens, Grid, Mask, Puzzles, Rules, Shape};
use crate::error::{Error, Result};

/// Many grids with the same shape and rules, stored back to back, as the kernels want them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    rules: Rules,
    cells: Vec<u8>,
    /// Set once any grid has pencil marks, and then for all of them.
    pencil_marks: Option<Vec<Mask>>,
}

impl Batch {
    /// An empty batch with the classic rules.
    pub fn new(shape: Shape) -> Self {
        Self { rules: Rules::classic(shape), cells: Vec::new(), pencil_marks: None }
    }

    /// A batch that takes over the cells of whole grids, grid after grid and row by row.
    pub fn from_cells(shape: Shape, cells: Vec<u8>) -> Result<Self> {
        Grids::checked(shape, &cells)?;
        Ok(Self { cells, ..Self::new(shape) })
    }

    /// The same grids under other rules, which must be for its shape.
    pub fn with_rules(self, rules: &Rules) -> Result<Self> {
        self.rules.shape().require(rules.shape())?;
        Ok(Self { rules: rules.clone(), ..self })
    }

    /// Adds a grid, which must have the batch's shape. It takes the batch's rules, and may have no others.
    pub fn push(&mut self, grid: &Grid) -> Result<()> {
        let (shape, puzzle) = (self.rules.shape(), grid.view());
        grid.shape().require(shape)?;
        if puzzle.rules.are_stated() && *puzzle.rules != self.rules {
            return Err(Error::invalid("the grid has other rules than the batch"));
        }
        if puzzle.pencil_marks.is_some() && self.pencil_marks.is_none() {
            let earlier = Givens::Digits(&self.cells);
            self.pencil_marks =
                Some((0..self.len()).flat_map(|index| earlier.candidates(shape, index)).collect());
        }
        if let Some(masks) = &mut self.pencil_marks {
            masks.extend(puzzle.givens().candidates(shape, 0));
        }
        self.cells.extend_from_slice(grid.cells());
        Ok(())
    }

    /// The number of grids.
    pub fn len(&self) -> usize {
        self.view().len()
    }

    /// Whether it has no grid.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// A copy of the grid at an index, which counts from 0.
    pub fn get(&self, index: usize) -> Option<Grid> {
        (index < self.len()).then(|| Grid::of_puzzle(self.view().one(index)))
    }

    pub(crate) fn view(&self) -> Puzzles<'_> {
        Puzzles { pencil_marks: self.pencil_marks.as_deref(), ..Puzzles::new(&self.rules, &self.cells) }
    }
}

/// Borrowed grids of one shape, back to back. No cell is above the side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grids<'a> {
    pub shape: Shape,
    pub cells: &'a [u8],
}

impl<'a> Grids<'a> {
    pub fn new(shape: Shape, cells: &'a [u8]) -> Self {
        Self { shape, cells }
    }

    pub fn checked(shape: Shape, cells: &'a [u8]) -> Result<Self> {
        if !cells.len().is_multiple_of(shape.cell_count()) {
            return Err(Error::invalid(format_args!(
                "{} cells do not make whole {shape} grids",
                cells.len()
            )));
        }
        let largest = cells.iter().fold(0, |largest, &cell| cell.max(largest));
        if usize::from(largest) > shape.side() {
            return Err(Error::invalid(format_args!("{largest} is out of range for a {shape} grid")));
        }
        Ok(Self { shape, cells })
    }

    pub fn len(self) -> usize {
        self.cells.len() / self.shape.cell_count()
    }

    pub fn get(self, index: usize) -> &'a [u8] {
        self.slice(index..index + 1).cells
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        let size = self.shape.cell_count();
        Self { cells: &self.cells[range.start * size..range.end * size], ..self }
    }

    pub fn iter(self) -> std::slice::ChunksExact<'a, u8> {
        self.cells.chunks_exact(self.shape.cell_count())
    }

    /// Consecutive runs of at most `count` grids.
    #[cfg(feature = "cli")]
    pub fn chunks(self, count: usize) -> impl Iterator<Item = Self> {
        let size = count.saturating_mul(self.shape.cell_count());
        self.cells.chunks(size).map(move |cells| Self { cells, ..self })
    }
}
