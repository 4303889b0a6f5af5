//! Finding and counting solutions. Puzzles given to this module must be free of conflicts.
//!
//! | solver | can solve |
//! |---|---|
//! | `sliced` | hundreds of classic 9×9 puzzles at once, one in each bit of a vector |
//! | `lanes` | many classic 4×4, 6×6 or 9×9 puzzles at once, one in each lane of a vector |
//! | `lone` | one classic 9×9 puzzle, spread over whole vectors |
//! | `backtrack` | classic puzzles of any shape; it is the reference for those above |
//! | `general` | puzzles with any rules; up to side 16, with a branch of one search in each lane |
//! | `learning` | puzzles whose constraints each concern one cell or two, by clause learning |
//!
//! No solver hands a puzzle to another. `search` decides which one takes it, and which is next if that gives up.
//! Only the generator calls `sliced` itself, since each of its answers brings the next question.
//!
//! A search that runs long goes to a [`Crew`], which may have threads. It is then a [`Tree`] of branches that `lanes`
//! or `general` explores, or a race between runs of `learning`. `questions` asks what takes many searches.

mod backtrack;
mod board;
mod branch;
mod budget;
mod crew;
mod deduce;
mod general;
mod harvest;
mod known_counts;
mod lane_states;
mod lanes;
mod learning;
mod lone;
mod questions;
mod results;
mod search;
mod sliced;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use branch::Branch;
pub(crate) use budget::{Budget, Deadline};
pub(crate) use crew::{Crew, Racer, Team};
pub(crate) use harvest::SolutionSink;
pub(crate) use results::{Goal, SearchResults, SolutionCount};
pub(crate) use search::{Search, require_solvable_side};
pub(crate) use sliced::{PuzzleSource, SliceLimits, search_in_slices};
pub(crate) use tree::Tree;

/// The largest side that the solvers take.
const MAX_SIDE: usize = 25;
