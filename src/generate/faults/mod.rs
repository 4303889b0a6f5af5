//! Complete grids with one known fault each, for testing other people's checkers.
//!
//! A lazy checker looks at some units only. A grid catches it if all its broken units are among the others. So each
//! fault breaks as few units as it can, and the grids of one kind go through all such sets before any comes again.

mod breaking;
mod paths;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::Generator;
use super::fill::{complete_grid, swap_digits};
use crate::cancel::Cancel;
use crate::check::Status;
use crate::error::{Error, Result};
use crate::model::{Rules, Shape};
use crate::random::Rng;
use paths::{PathKind, Spot, units_broken_by};

/// What is wrong with a test grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = Error::unknown_name::<Self>)]
pub(crate) enum Defect {
    None,
    /// Digits repeat in this kind of unit alone.
    Rows,
    Columns,
    Boxes,
    /// Digits repeat in some boxes, and in two lines.
    Mixed,
    /// Digits repeat, but every unit has the right sum.
    Sum,
    Blank,
    /// One value is above the side.
    Range,
}

/// Even at the largest side, one try in a thousand suits.
const MOST_TRIES: usize = 100_000;
/// Some grids have no place for a wrong cell that keeps the sums, so another is taken after so many tries.
const TRIES_FOR_ONE_GRID: usize = 100;

impl Defect {
    /// What `check --expect solved` says of such a grid.
    pub fn status(self) -> Status {
        match self {
            Self::None => Status::Valid,
            Self::Rows | Self::Columns | Self::Boxes | Self::Mixed | Self::Sum => Status::Conflict,
            Self::Blank => Status::Incomplete,
            Self::Range => Status::Malformed,
        }
    }

    /// The kinds of path that its grids take in turn.
    fn paths(self) -> &'static [PathKind] {
        match self {
            Self::None => &[],
            Self::Rows => &[PathKind::TwoRows],
            Self::Columns => &[PathKind::TwoColumns],
            Self::Boxes => &[PathKind::Ring],
            Self::Mixed => &[PathKind::Open],
            Self::Sum => &[PathKind::OneCell, PathKind::Ring, PathKind::TwoRows, PathKind::TwoColumns],
            Self::Blank | Self::Range => &[PathKind::OneCell],
        }
    }
}

/// The numbers of the units of a complete grid that lack a digit.
pub(crate) fn broken_units(shape: Shape, grid: &[u8]) -> Vec<usize> {
    let lacks_a_digit = |cells: &[u16]| {
        let mut is_there = [false; 256];
        cells.iter().for_each(|&cell| is_there[usize::from(grid[usize::from(cell)])] = true);
        is_there[1..=shape.side()].contains(&false)
    };
    let units = Rules::shared_classic(shape).house_cells().enumerate();
    units.filter(|(_, cells)| lacks_a_digit(cells)).map(|(unit, _)| unit).collect()
}

/// The [`broken_units`], as in `row 4; row 6`.
pub(crate) fn broken_unit_names(shape: Shape, grid: &[u8]) -> String {
    Vec::from_iter(broken_units(shape, grid).into_iter().map(|unit| shape.unit(unit).to_string())).join("; ")
}

/// Gives one grid after another its fault.
pub(crate) struct FaultMaker<'a> {
    generator: &'a Generator,
    shape: Shape,
    rng: Rng,
    /// How many grids each defect has had.
    made: HashMap<Defect, usize>,
    /// The sets of units that have had their turn.
    used: HashMap<(Defect, PathKind), HashSet<Vec<usize>>>,
}

impl<'a> FaultMaker<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        // The generator uses the random streams from 0 up and `u64::MAX`, so this one is free.
        let rng = Rng::numbered(generator.seed, u64::MAX - 1);
        Self { generator, shape: generator.rules.shape(), rng, made: HashMap::new(), used: HashMap::new() }
    }

    /// A grid with this fault. Most kinds start from the `valid` one.
    pub fn grid_with(&mut self, defect: Defect, valid: &[u8]) -> Result<Vec<u8>> {
        let (shape, made) = (self.shape, self.made.entry(defect).or_default());
        let Some(&kind) = defect.paths().iter().cycle().nth(*made % defect.paths().len().max(1)) else {
            return Ok(valid.to_vec());
        };
        *made += 1;
        if matches!(defect, Defect::Blank | Defect::Range) {
            return Ok(self.with_one_bad_value(defect, valid));
        }
        let path = self.next_path(defect, kind);
        let mut valid = valid.to_vec();
        for tries in 1..MOST_TRIES {
            if tries % TRIES_FOR_ONE_GRID == 0 {
                valid = complete_grid(self.generator, &mut self.rng, &Cancel::default())?;
            }
            let Some(mut grid) =
                breaking::along(kind, &path, defect == Defect::Sum, &valid, shape, &mut self.rng)
            else {
                continue;
            };
            if let Some(wanted) = self.generator.first_cell {
                let found = grid[0];
                swap_digits(&mut grid, found, wanted);
            }
            if (defect != Defect::Sum || has_right_sums(shape, &grid))
                && broken_units(shape, &grid) == units_broken_by(&path, shape)
            {
                return Ok(grid);
            }
        }
        Err(Error::invalid(format_args!("no place for the fault '{defect}' was found in a {shape} grid")))
    }

    fn with_one_bad_value(&mut self, defect: Defect, valid: &[u8]) -> Vec<u8> {
        let mut grid = valid.to_vec();
        loop {
            let [row, column] = self.next_path(defect, PathKind::OneCell)[0];
            if [row, column] != [0, 0] || self.generator.first_cell.is_none() {
                grid[row * self.shape.side() + column] =
                    if defect == Defect::Blank { 0 } else { self.shape.side() as u8 + 1 };
                return grid;
            }
        }
    }

    /// A path whose units have not had their turn. They all have once so many random paths bring no new ones.
    fn next_path(&mut self, defect: Defect, kind: PathKind) -> Vec<Spot> {
        let (shape, used) = (self.shape, self.used.entry((defect, kind)).or_default());
        // A loop that is off by one misses the last cell or the first, so those come first.
        let corners = [shape.side() - 1, 0].map(|line| vec![[line, line]]);
        let mut corners = corners.into_iter().filter(|_| matches!(kind, PathKind::OneCell | PathKind::Open));
        let mut next = || corners.next().unwrap_or_else(|| kind.random_path(shape, &mut self.rng));
        for _ in 0..100 * (used.len() + 1) {
            let path = next();
            if used.insert(units_broken_by(&path, shape)) {
                return path;
            }
        }
        let path = next();
        *used = HashSet::from([units_broken_by(&path, shape)]);
        path
    }
}

fn has_right_sums(shape: Shape, grid: &[u8]) -> bool {
    let sum_of =
        |cells: &[u16]| cells.iter().map(|&cell| usize::from(grid[usize::from(cell)])).sum::<usize>();
    Rules::shared_classic(shape)
        .house_cells()
        .all(|cells| sum_of(cells) == shape.side() * (shape.side() + 1) / 2)
}
