use std::fmt;

use crate::grid::{Cell, Shape, Unit, UnitKind};
use crate::words::list;

/// A digit that stands more than once in a unit. It displays as a sentence.
///
/// ```
/// let verdict = ninefold::check(&"1..1 .... .... ....".parse()?, Default::default())?;
/// assert_eq!(verdict.conflicts()[0].to_string(), "row 1 has 1 twice, in columns 1 and 4");
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    unit: Unit,
    digit: u8,
    cells: Vec<Cell>,
}

impl Conflict {
    /// Every repeat in one unit, by digit.
    pub(crate) fn in_unit(shape: Shape, grid: &[u8], unit: Unit) -> Vec<Self> {
        let mut counts = [0u8; 256];
        unit.positions(shape).for_each(|position| counts[usize::from(grid[position])] += 1);
        let repeated = (1..=shape.side() as u8).filter(|&digit| counts[usize::from(digit)] > 1);
        let conflict = |digit| {
            let positions = unit.positions(shape).filter(|&position| grid[position] == digit);
            Self { unit, digit, cells: positions.map(|position| shape.cell(position)).collect() }
        };
        repeated.map(conflict).collect()
    }

    /// The row, column or box.
    ///
    /// ```
    /// # let verdict = ninefold::check(&"1..1 .... .... ....".parse()?, Default::default())?;
    /// assert_eq!(verdict.conflicts()[0].unit().to_string(), "row 1");
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// The digit that repeats.
    ///
    /// ```
    /// # let verdict = ninefold::check(&"1..1 .... .... ....".parse()?, Default::default())?;
    /// assert_eq!(verdict.conflicts()[0].digit(), 1);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn digit(&self) -> u8 {
        self.digit
    }

    /// The two or more cells that hold it, in reading order.
    ///
    /// ```
    /// # let verdict = ninefold::check(&"1..1 .... .... ....".parse()?, Default::default())?;
    /// assert_eq!(verdict.conflicts()[0].cells().len(), 2);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} has {} ", self.unit, self.digit)?;
        match self.cells.len() {
            2 => f.write_str("twice")?,
            count => write!(f, "{count} times")?,
        }
        let cells = self.cells.iter();
        match self.unit.kind() {
            UnitKind::Row => write!(f, ", in columns {}", list(cells.map(|cell| cell.column()), "and")),
            UnitKind::Column => write!(f, ", in rows {}", list(cells.map(|cell| cell.row()), "and")),
            UnitKind::Box => write!(f, ", at {}", list(cells, "and")),
        }
    }
}
