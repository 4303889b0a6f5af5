use super::{Flags, check_house, keeps_constraints};
use crate::model::{Grids, Rules};

/// A place where one grid of a batch breaks its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Breach {
    pub grid: usize,
    /// The index of a house in which a digit repeats, or `None` for a broken constraint.
    pub house: Option<u16>,
}

/// What checking a batch of grids found, merged from all threads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Report {
    /// One for each grid.
    pub flags: Vec<Flags>,
    /// In order of grid, then house.
    pub breaches: Vec<Breach>,
}

impl Report {
    pub fn clean(grid_count: usize) -> Self {
        Self { flags: vec![Flags::NONE; grid_count], breaches: Vec::new() }
    }

    /// Checks every house of every grid in turn. This is the reference for all faster ways.
    pub fn house_by_house(rules: &Rules, grids: Grids<'_>) -> Self {
        let mut report = Self::clean(grids.len());
        for (index, grid) in grids.iter().enumerate() {
            report.check_houses(rules, index, grid);
        }
        report
    }

    /// Checks every house of the grid that has this index.
    pub fn check_houses(&mut self, rules: &Rules, index: usize, grid: &[u8]) {
        for (house, positions) in rules.house_cells().enumerate() {
            self.add(index, house, check_house(grid, positions));
        }
    }

    /// Takes in the result of one house. Results that come out of order need a `sort` afterwards.
    #[inline]
    pub fn add(&mut self, grid: usize, house: usize, flags: Flags) {
        self.flags[grid] |= flags;
        if flags.has(Flags::CONFLICT) {
            self.breaches.push(Breach { grid, house: Some(house as u16) });
        }
    }

    pub fn sort(&mut self) {
        self.breaches.sort_unstable();
    }

    /// Completes a report on the houses. Threads share houses only, so this runs after them.
    pub fn with_constraints(mut self, rules: &Rules, grids: Grids<'_>) -> Self {
        if rules.constraints().next().is_none() {
            return self;
        }
        for (index, grid) in grids.iter().enumerate() {
            if !keeps_constraints(rules, grid) {
                self.flags[index] |= Flags::CONFLICT;
                self.breaches.push(Breach { grid: index, house: None });
            }
        }
        self.sort();
        self
    }

    /// Adds the report on the grids that follow these.
    pub fn append(&mut self, next: Self) {
        let grids_before = self.flags.len();
        for breach in next.breaches {
            self.breaches.push(Breach { grid: grids_before + breach.grid, ..breach });
        }
        self.flags.extend(next.flags);
    }
}
