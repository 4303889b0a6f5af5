//! Checking grids against their rules: one house, one grid explained, a batch at SIMD speed.

mod conflict;
mod constraints;
mod house;
mod report;
mod status;
mod suggestion;
#[cfg(test)]
mod tests;
#[cfg(feature = "cli")]
mod units;
mod vector;
mod verdict;
mod violation;

pub use conflict::Conflict;
pub(crate) use constraints::is_broken_by_digits;
pub(crate) use house::{Flags, check_house};
pub(crate) use report::{Breach, Report};
#[cfg(feature = "files")]
pub(crate) use status::Demand;
pub use status::{Expect, Part, Status};
pub use suggestion::Change;
pub(crate) use suggestion::Suggestion;
#[cfg(feature = "cli")]
pub(crate) use units::{UnitReport, unit_reports};
pub use verdict::Verdict;
pub(crate) use verdict::{Verdicts, mismatches};
pub use violation::Violation;

use crate::kernel::{Kernel, with_box};
use crate::model::{Grids, Puzzles, Rules, digit_mask};
use crate::simd::{Level, vectorized};

/// Checks every house of every grid on this thread, with the fastest code that the rules allow.
pub(crate) fn scan_houses(level: Level, rules: &Rules, grids: Grids<'_>) -> Report {
    match Kernel::pick(rules, level) {
        Kernel::Vector(level) => vector::scan_houses(level, grids),
        Kernel::Classic | Kernel::General => Report::house_by_house(rules, grids),
    }
}

/// Whether no digit repeats in any house of one grid.
pub(crate) fn has_no_repeat(rules: &Rules, grid: &[u8]) -> bool {
    rules.house_cells().all(|cells| !check_house(grid, cells).has(Flags::CONFLICT))
}

/// Whether the digits of one grid break no constraint.
pub(crate) fn keeps_constraints(rules: &Rules, grid: &[u8]) -> bool {
    !rules.constraints().any(|placed| constraints::offence(rules, placed, grid).is_some())
}

/// For each puzzle, whether its claimed solution has every clue, and no digit outside its pencil marks.
pub(crate) fn keeps_givens(level: Level, puzzles: Puzzles<'_>, solutions: Grids<'_>) -> Vec<bool> {
    if let Some(pencil_marks) = puzzles.pencil_marks {
        let is_allowed = |(&mask, &digit): (&u32, &u8)| digit != 0 && mask & digit_mask(digit) != 0;
        let pairs = pencil_marks.chunks(puzzles.shape().cell_count()).zip(solutions.iter());
        return pairs.map(|(masks, solution)| masks.iter().zip(solution).all(is_allowed)).collect();
    }
    if let Kernel::Vector(level) = Kernel::pick(puzzles.rules, level) {
        return with_box!(puzzles.shape(), HEIGHT, WIDTH => {
            vectorized!(level, simd => vector::keeps_clues(simd, (HEIGHT * WIDTH).pow(2), puzzles.grids.cells, solutions.cells))
        });
    }
    let is_kept = |(&clue, &digit): (&u8, &u8)| clue == 0 || clue == digit;
    let pairs = puzzles.grids.iter().zip(solutions.iter());
    pairs.map(|(puzzle, solution)| puzzle.iter().zip(solution).all(is_kept)).collect()
}
