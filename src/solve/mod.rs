//! Finding and counting solutions. Puzzles given to this module must be free of conflicts.

mod budget;
mod lanes;
pub(crate) mod logic;
mod lone;
mod plain;
mod sat;
mod snapshots;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use budget::{Budget, Cancel};
pub(crate) use plain::random_grid;
pub(crate) use tally::{Goal, Searches};

use crate::error::{Error, Result};
use crate::grid::{Grids, Shape};
use crate::simd::{Level, vectorized};

pub(crate) const MAX_SIDE: usize = 25;

/// With fewer puzzles, most lanes would idle.
const FEWEST_FOR_LANES: usize = 16;

pub(crate) fn require_solvable_side(shape: Shape) -> Result<()> {
    if shape.side() > MAX_SIDE {
        return Err(Error::limit(format_args!(
            "solving takes sides up to {MAX_SIDE}, and this grid is {shape}"
        )));
    }
    Ok(())
}

/// Searches the puzzles at the `chosen` indices. The others are left with a count of 0.
pub(crate) fn search(
    level: Level,
    puzzles: Grids<'_>,
    chosen: &[usize],
    goal: Goal,
    budget: &Budget,
) -> Searches {
    search_barred(level, puzzles, chosen, &[], goal, budget)
}

/// Like [`search`], with each puzzle barred from having a digit at a position, if `barred` is not empty.
pub(crate) fn search_barred(
    level: Level,
    puzzles: Grids<'_>,
    chosen: &[usize],
    barred: &[(usize, u8)],
    goal: Goal,
    budget: &Budget,
) -> Searches {
    let mut searches = Searches::new(puzzles, goal);
    searches.barred = barred.to_vec();
    let plain = |searches: &mut Searches| {
        chosen.iter().for_each(|&index| plain::search(puzzles, index, budget, searches));
    };
    if puzzles.shape == Shape::CLASSIC && chosen.len() < FEWEST_FOR_LANES {
        for &index in chosen {
            vectorized!(level, simd => lone::search(simd, puzzles.get(index), index, budget, &mut searches), else plain::search(puzzles, index, budget, &mut searches));
        }
    } else if puzzles.shape == Shape::CLASSIC {
        vectorized!(level, simd => lanes::search(simd, puzzles, chosen, budget, &mut searches), else plain(&mut searches));
    } else {
        plain(&mut searches);
    }
    // Backtracking can be lost for hours in one barren branch, which clause learning leaves at once.
    for (index, deadline) in searches.take_stalled() {
        sat::search(puzzles, index, deadline, &mut searches);
    }
    searches
}
