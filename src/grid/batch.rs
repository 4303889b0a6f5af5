use std::ops::Range;

use super::{Grid, Shape};
use crate::error::{Error, Result};

/// Many grids of one shape, stored back to back, as the kernels want them.
///
/// ```
/// let mut batch = ninefold::Batch::new(ninefold::Shape::CLASSIC);
/// batch.push(&".".repeat(81).parse()?)?;
/// assert_eq!(batch.len(), 1);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    shape: Shape,
    cells: Vec<u8>,
}

impl Batch {
    /// An empty batch.
    ///
    /// ```
    /// assert!(ninefold::Batch::new(ninefold::Shape::CLASSIC).is_empty());
    /// ```
    pub fn new(shape: Shape) -> Self {
        Self { shape, cells: Vec::new() }
    }

    /// A batch that takes over the cells of whole grids, grid after grid and row by row.
    ///
    /// ```
    /// assert_eq!(ninefold::Batch::from_cells(ninefold::Shape::CLASSIC, vec![0; 162])?.len(), 2);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn from_cells(shape: Shape, cells: Vec<u8>) -> Result<Self> {
        Grids::checked(shape, &cells)?;
        Ok(Self { shape, cells })
    }

    /// Adds a grid, which must have the batch's shape.
    ///
    /// ```
    /// let mut batch = ninefold::Batch::new(ninefold::Shape::CLASSIC);
    /// assert!(batch.push(&".".repeat(16).parse()?).is_err());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn push(&mut self, grid: &Grid) -> Result<()> {
        grid.view().require_shape(self.shape)?;
        self.cells.extend_from_slice(grid.cells());
        Ok(())
    }

    /// The number of grids.
    ///
    /// ```
    /// assert_eq!(ninefold::Batch::new(ninefold::Shape::CLASSIC).len(), 0);
    /// ```
    pub fn len(&self) -> usize {
        self.view().len()
    }

    /// Whether it has no grid.
    ///
    /// ```
    /// assert!(ninefold::Batch::new(ninefold::Shape::CLASSIC).is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// A copy of the grid at an index, which counts from 0.
    ///
    /// ```
    /// let batch = ninefold::Batch::from_cells(ninefold::Shape::CLASSIC, vec![0; 81])?;
    /// assert!(batch.get(0).is_some() && batch.get(1).is_none());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn get(&self, index: usize) -> Option<Grid> {
        (index < self.len()).then(|| Grid::trusted(self.shape, self.view().get(index)))
    }

    pub(crate) fn view(&self) -> Grids<'_> {
        Grids::new(self.shape, &self.cells)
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

    pub fn require_shape(self, shape: Shape) -> Result<()> {
        if self.shape == shape {
            return Ok(());
        }
        let [found, wanted] =
            [self.shape, shape].map(|shape| format!("{shape} with {} boxes", shape.box_name()));
        Err(Error::invalid(format_args!("the grid is {found}, expected {wanted}")))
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
    pub fn chunks(self, count: usize) -> impl Iterator<Item = Self> {
        let size = count.saturating_mul(self.shape.cell_count());
        self.cells.chunks(size).map(move |cells| Self { cells, ..self })
    }
}
