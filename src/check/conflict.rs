use std::fmt;

use crate::model::{Cell, Shape, Unit, UnitKind};
use crate::words::{Symbols, list};

/// A digit that stands more than once in a unit. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    unit: Unit,
    digit: u8,
    cells: Vec<Cell>,
}

impl Conflict {
    pub(super) fn new(unit: Unit, repeat: Repeat) -> Self {
        Self { unit, digit: repeat.digit, cells: repeat.cells }
    }

    /// The row, column or box.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// The digit that repeats.
    pub fn digit(&self) -> u8 {
        self.digit
    }

    /// The two or more cells that hold it, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(super) fn sentence(&self, symbols: Symbols<'_>) -> String {
        let cells = self.cells.iter();
        let places = match self.unit.kind() {
            UnitKind::Row => format!("in columns {}", list(cells.map(|cell| cell.column()), "and")),
            UnitKind::Column => format!("in rows {}", list(cells.map(|cell| cell.row()), "and")),
            UnitKind::Box => format!("at {}", list(cells, "and")),
        };
        format!("{} has {} {}, {places}", self.unit, symbols.spell(self.digit), times(self.cells.len()))
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence(Symbols::default()))
    }
}

/// A digit that stands more than once in a house of any kind.
pub(super) struct Repeat {
    pub digit: u8,
    pub cells: Vec<Cell>,
}

/// Every repeat among the cells at some positions, by digit.
pub(super) fn repeats(shape: Shape, grid: &[u8], positions: &[u16]) -> Vec<Repeat> {
    let positions = positions.iter().map(|&position| usize::from(position));
    let mut counts = [0u8; 256];
    for position in positions.clone() {
        counts[usize::from(grid[position])] += 1;
    }
    let mut repeats = Vec::new();
    for digit in 1..=shape.side() as u8 {
        if counts[usize::from(digit)] > 1 {
            let holders = positions.clone().filter(|&position| grid[position] == digit);
            repeats.push(Repeat { digit, cells: holders.map(|position| shape.cell(position)).collect() });
        }
    }
    repeats
}

pub(super) fn times(count: usize) -> String {
    // In figures, a count would run into the digit before it.
    const WORDS: [&str; 7] = ["three", "four", "five", "six", "seven", "eight", "nine"];
    match count {
        2 => "twice".to_owned(),
        3..=9 => format!("{} times", WORDS[count - 3]),
        _ => format!("{count} times"),
    }
}
