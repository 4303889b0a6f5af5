//! Finding and counting solutions. Puzzles given to this module must be free of conflicts.
//!
//! | solver | takes |
//! |---|---|
//! | `lanes` | many classic 4×4, 6×6 or 9×9 puzzles at once, one in each lane of a vector |
//! | `lone` | one classic 9×9 puzzle, spread over whole vectors |
//! | `backtrack` | classic puzzles of any shape; it is the reference for the two above |
//! | `general` | puzzles with any rules |
//! | `learning` | large grids, and whatever the others stall on |

mod backtrack;
mod board;
mod budget;
mod deduce;
mod general;
mod lanes;
mod learning;
mod lone;
mod results;
#[cfg(test)]
mod tests;

pub(crate) use budget::{Budget, Deadline};
pub(crate) use results::{Goal, SearchResults};

use crate::error::{Error, Result};
use crate::kernel::{Kernel, with_box};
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
        let kernel = Kernel::pick(self.rules, level);
        match kernel {
            Kernel::Vector(level) if chosen.len() >= FEWEST_FOR_LANES => {
                with_box!(self.rules.shape(), HEIGHT, WIDTH => {
                    vectorized!(level, simd => lanes::search_at_full_width::<_, HEIGHT, WIDTH>(simd, self, chosen, &mut results));
                });
            }
            Kernel::Vector(level) if self.rules.shape() == Shape::CLASSIC => {
                for &index in chosen {
                    vectorized!(level, simd => lone::search(simd, self, index, &mut results));
                }
            }
            Kernel::Classic if self.rules.shape().side() > 9 && self.goal.suits_clause_learning() => {
                for &index in chosen {
                    learning::search(self, index, &mut results);
                }
            }
            Kernel::Vector(_) | Kernel::Classic => {
                for &index in chosen {
                    backtrack::search(self, index, None, &mut results);
                }
            }
            Kernel::General => general::search(self, chosen, None, &mut results),
        }
        // Backtracking can spend hours in one branch without a solution, which clause learning leaves at once.
        for (index, time_left) in results.take_stalled() {
            let search = Self { budget: Budget { timeout: time_left, ..self.budget }, ..self };
            match kernel {
                // It takes turns with clause learning.
                Kernel::Vector(level) if self.rules.shape() == Shape::CLASSIC => {
                    vectorized!(level, simd => lone::search(simd, search, index, &mut results));
                }
                _ => learning::search(search, index, &mut results),
            }
        }
        results
    }

    /// A solution of the first puzzle, found by trying digits in random order. `None` if there is none, or if
    /// the search stalls.
    pub fn random_solution(self, rng: &mut Rng) -> Option<Vec<u8>> {
        let mut results = self.new_results();
        match Kernel::pick(self.rules, Level::Scalar) {
            Kernel::Vector(_) | Kernel::Classic => backtrack::search(self, 0, Some(rng), &mut results),
            Kernel::General => general::search(self, &[0], Some(rng), &mut results),
        }
        results.solution(0, 0).map(<[u8]>::to_vec)
    }

    fn new_results(self) -> SearchResults {
        let shape = self.rules.shape();
        SearchResults::new(self.givens.puzzle_count(shape), shape.cell_count(), self.goal)
    }
}
