//! Finding and counting solutions. Puzzles given to this module must be free of conflicts.
//!
//! | solver | takes |
//! |---|---|
//! | `lanes` | many classic 9×9 puzzles at once, one in each lane of a vector |
//! | `lone` | one classic 9×9 puzzle, spread over whole vectors |
//! | `backtrack` | classic puzzles of any shape; it is the reference for the two above |
//! | `propagate` | puzzles with any rules |
//! | `sat` | whatever the others stall on |

mod backtrack;
mod budget;
mod deduce;
mod lanes;
mod lone;
mod propagate;
mod results;
mod sat;
mod snapshots;
#[cfg(test)]
mod tests;

pub(crate) use budget::Budget;
pub(crate) use results::{Goal, SearchResults};

use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::model::{Givens, Rules, Shape};
use crate::random::Rng;
use crate::simd::{Level, vectorized};

const MAX_SIDE: usize = 25;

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

/// What to search, and how far.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub rules: &'a Rules,
    pub givens: Givens<'a>,
    pub goal: Goal,
    pub budget: Budget<'a>,
}

impl Search<'_> {
    /// Searches the puzzles at the `chosen` indices. The others are left with a count of 0.
    pub fn run(self, level: Level, chosen: &[usize]) -> SearchResults {
        let mut results = self.new_results();
        match Kernel::pick(self.rules, level) {
            Kernel::Vector(level) if chosen.len() >= FEWEST_FOR_LANES => {
                vectorized!(level, simd => lanes::search(simd, self, chosen, &mut results));
            }
            Kernel::Vector(level) => {
                for &index in chosen {
                    vectorized!(level, simd => lone::search(simd, self, index, &mut results));
                }
            }
            Kernel::Classic => {
                for &index in chosen {
                    backtrack::search(self, index, None, &mut results);
                }
            }
            Kernel::General => propagate::search(self, chosen, None, &mut results),
        }
        // Backtracking can spend hours in one branch without a solution, which clause learning leaves at once.
        for (index, time_left) in results.take_stalled() {
            let budget = Budget { timeout: time_left, ..self.budget };
            sat::search(Self { budget, ..self }, index, &mut results);
        }
        results
    }

    /// A solution of the first puzzle, found by trying digits in random order. `None` if there is none, or if
    /// the search stalls.
    pub fn random_solution(self, rng: &mut Rng) -> Option<Vec<u8>> {
        let mut results = self.new_results();
        match Kernel::pick(self.rules, Level::Scalar) {
            Kernel::Vector(_) | Kernel::Classic => backtrack::search(self, 0, Some(rng), &mut results),
            Kernel::General => propagate::search(self, &[0], Some(rng), &mut results),
        }
        results.solution(0, 0).map(<[u8]>::to_vec)
    }

    fn new_results(self) -> SearchResults {
        let shape = self.rules.shape();
        SearchResults::new(self.givens.puzzle_count(shape), shape.cell_count(), self.goal)
    }
}
