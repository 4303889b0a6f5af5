use std::{fmt, str::FromStr};

use super::{Grids, Shape};
use crate::error::{Error, Result};
use crate::words::quoted;

/// One grid: digits from 1 to its side, and 0 for a blank. It need not obey the rules.
///
/// It parses from, and displays as, one character a cell (`.`, `0` or `_` for a blank) or, above
/// side 9, numbers with white space between.
///
/// ```
/// let grid: ninefold::Grid = "12.. 34.. .... ....".parse()?;
/// assert_eq!(grid.to_string(), "12..34..........");
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    shape: Shape,
    cells: Box<[u8]>,
}

impl Grid {
    /// A grid from its cells, row by row. Their number and their values must fit the shape.
    ///
    /// ```
    /// use ninefold::{Grid, Shape};
    /// assert!(Grid::new(Shape::CLASSIC, &[0; 81]).is_ok());
    /// assert!(Grid::new(Shape::CLASSIC, &[10; 81]).is_err());
    /// ```
    pub fn new(shape: Shape, cells: &[u8]) -> Result<Self> {
        if cells.len() != shape.cell_count() {
            return Err(Error::invalid(format_args!(
                "{} cells, expected {}",
                cells.len(),
                shape.cell_count()
            )));
        }
        Grids::checked(shape, cells)?;
        Ok(Self::trusted(shape, cells))
    }

    pub(crate) fn trusted(shape: Shape, cells: &[u8]) -> Self {
        Self { shape, cells: cells.into() }
    }

    /// Its side and boxes.
    ///
    /// ```
    /// assert_eq!(".".repeat(36).parse::<ninefold::Grid>()?.shape().side(), 6);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The cells, row by row.
    ///
    /// ```
    /// assert_eq!("12.. .... .... ....".parse::<ninefold::Grid>()?.cells()[..3], [1, 2, 0]);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub(crate) fn view(&self) -> Grids<'_> {
        Grids::new(self.shape, &self.cells)
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut cells: Vec<&str> = text.split_whitespace().collect();
        if cells.len() <= 9 {
            cells = cells.iter().flat_map(|word| word.split_inclusive(|_| true)).collect();
        }
        let shape = Shape::of_cells(cells.len())
            .ok_or_else(|| Error::invalid(format_args!("{} cells do not make a grid", cells.len())))?;
        let value = |cell: &str| match cell {
            "." | "_" => Ok(0),
            _ => cell.parse().map_err(|_| Error::invalid(format_args!("{} is not a cell", quoted(cell)))),
        };
        Self::new(shape, &cells.into_iter().map(value).collect::<Result<Vec<u8>>>()?)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = Vec::new();
        push_line(&mut line, &self.cells);
        f.write_str(&String::from_utf8_lossy(&line))
    }
}

/// Appends a grid as one line, with `.` for a blank.
pub(crate) fn push_line(out: &mut Vec<u8>, cells: &[u8]) {
    if cells.len() <= 81 {
        out.extend(cells.iter().map(|&cell| if cell == 0 { b'.' } else { b'0' + cell }));
        return;
    }
    for &cell in cells {
        let digits = [b'0' + cell / 100, b'0' + cell / 10 % 10, b'0' + cell % 10];
        out.extend_from_slice(match cell {
            0 => b".",
            1..10 => &digits[2..],
            10..100 => &digits[1..],
            _ => &digits,
        });
        out.push(b' ');
    }
    out.pop();
}
