//! Complete grids and puzzles.
//!
//! Candidate number `i` depends on the seed and on `i` alone, and every choice that a solver makes is
//! a plain yes or no. So a seed gives one output, whatever the threads or the instruction set.

mod dig;
mod fill;
mod shortcuts;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fastrand::Rng;

use crate::error::{Error, Result};
use crate::grid::{Grids, Shape};
use crate::simd::Level;
use crate::solve::Cancel;
use crate::solve::logic::{self, Difficulty};
use crate::words::{grouped, named_enum};

const MAX_SIDE: usize = 16;

named_enum! {
    /// The symmetry of the clues' places.
    #[derive(Default)]
    pub(crate) enum Symmetry {
        #[default]
        None = "none",
        Rotational = "rotational",
        Mirror = "mirror",
        Diagonal = "diagonal",
    }
}

impl Symmetry {
    /// The cell whose clue stays or goes together with this one's.
    fn partner(self, side: usize, position: usize) -> usize {
        match self {
            Self::None => position,
            Self::Rotational => side * side - 1 - position,
            Self::Mirror => position / side * side + side - 1 - position % side,
            Self::Diagonal => position % side * side + position / side,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub shape: Shape,
    pub seed: u64,
    /// Complete grids instead of puzzles.
    pub solved: bool,
    /// The top left digit of the complete grid.
    pub first_cell: Option<u8>,
    pub difficulty: Option<Difficulty>,
    pub symmetry: Symmetry,
}

pub(crate) struct Made {
    pub puzzle: Vec<u8>,
    pub solution: Vec<u8>,
}

/// A seed small enough for every JSON reader to keep exactly.
pub(crate) fn random_seed() -> u64 {
    fastrand::u64(..1 << 53)
}

impl Recipe {
    pub fn puzzles(shape: Shape, seed: u64) -> Self {
        Self { shape, seed, solved: false, first_cell: None, difficulty: None, symmetry: Symmetry::None }
    }

    /// Refuses what cannot be made.
    pub fn require_possible(&self, count: u64) -> Result<()> {
        let (shape, side) = (self.shape, self.shape.side());
        if side > MAX_SIDE {
            return Err(Error::limit(format_args!("generating takes sides up to {MAX_SIDE}")));
        }
        if self.first_cell.is_some_and(|digit| !(1..=side).contains(&usize::from(digit))) {
            return Err(Error::invalid(format_args!("the first cell must be a digit from 1 to {side}")));
        }
        if self.solved && (self.difficulty.is_some() || self.symmetry != Symmetry::None) {
            return Err(Error::invalid("a complete grid has no difficulty and no symmetry"));
        }
        if let Some(level) = self.difficulty.filter(|&level| level > Difficulty::Easy && side != 9) {
            return Err(Error::invalid(format_args!(
                "{level} puzzles are offered for side 9 alone, not for {shape}"
            )));
        }
        let existing =
            [(4, 288), (6, 28_200_960)].into_iter().find(|&(known, _)| known == side && self.solved);
        // The number of minimal 4×4 puzzles.
        let minimal =
            (side == 4 && !self.solved && self.difficulty.is_none() && self.symmetry == Symmetry::None)
                .then_some((4, 85_632));
        match existing
            .or(minimal)
            .map(|(_, all)| if self.first_cell.is_some() { all / side as u64 } else { all })
        {
            Some(existing) if count > existing => {
                Err(Error::invalid(format_args!("only {} such {shape} grids exist", grouped(existing))))
            }
            _ => Ok(()),
        }
    }

    /// Random numbers for one purpose. Neighbouring seeds and numbers are scrambled apart.
    pub fn rng(&self, number: u64) -> Rng {
        let mut by_seed = Rng::with_seed(self.seed);
        Rng::with_seed(Rng::with_seed(by_seed.u64(..) ^ number).u64(..) ^ by_seed.u64(..))
    }

    /// The candidates with these numbers, less those of another difficulty.
    pub fn make(&self, numbers: Range<u64>, level: Level, cancel: &Cancel) -> Result<Vec<Made>> {
        let start = |number| {
            let mut rng = self.rng(number);
            let solution = fill::complete_grid(self.shape, self.first_cell, &mut rng);
            (Made { puzzle: solution.clone(), solution }, rng)
        };
        let candidates: Vec<(Made, Rng)> = numbers.map(start).collect();
        if self.solved {
            return Ok(candidates.into_iter().map(|(made, _)| made).collect());
        }
        let mut made = dig::dig(self, candidates, level, cancel)?;
        if let Some(wanted) = self.difficulty {
            made.retain(|made| logic::difficulty(Grids::new(self.shape, &made.puzzle), wanted) == wanted);
        }
        Ok(made)
    }
}
