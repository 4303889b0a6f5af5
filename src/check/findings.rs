use super::{Marks, UnitTable, check_unit};
use crate::grid::Grids;

/// A unit of some grid in which a digit repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Repeat {
    pub grid: usize,
    pub unit: u16,
}

/// The unit reports of a batch, merged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Findings {
    /// For each grid, what was seen in any of its units.
    pub marks: Vec<Marks>,
    /// In order of grid, then unit.
    pub repeats: Vec<Repeat>,
}

impl Findings {
    pub fn clean(grids: usize) -> Self {
        Self { marks: vec![Marks::NONE; grids], repeats: Vec::new() }
    }

    /// Checks every unit of every grid in turn.
    pub fn unit_by_unit(grids: Grids<'_>) -> Self {
        let (table, mut findings) = (UnitTable::of(grids.shape), Self::clean(grids.len()));
        for (index, grid) in grids.iter().enumerate() {
            findings.examine(table, index, grid);
        }
        findings
    }

    pub fn examine(&mut self, table: &UnitTable, index: usize, grid: &[u8]) {
        for (unit, positions) in table.iter().enumerate() {
            self.note(index, unit, check_unit(grid, positions));
        }
    }

    /// Takes in one unit's report. Reports that come out of order need a `sort` afterwards.
    #[inline]
    pub fn note(&mut self, grid: usize, unit: usize, marks: Marks) {
        self.marks[grid] |= marks;
        if marks.has(Marks::REPEAT) {
            self.repeats.push(Repeat { grid, unit: unit as u16 });
        }
    }

    pub fn sort(&mut self) {
        self.repeats.sort_unstable();
    }

    /// Adds the findings of the grids that follow these.
    pub fn append(&mut self, next: Self) {
        let before = self.marks.len();
        self.repeats
            .extend(next.repeats.iter().map(|&repeat| Repeat { grid: before + repeat.grid, ..repeat }));
        self.marks.extend(next.marks);
    }
}
