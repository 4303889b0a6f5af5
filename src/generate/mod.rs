//! Complete grids and puzzles.
//!
//! The generator makes numbered candidates, and keeps those of the wanted kind. Each candidate depends only on
//! the seed and its number. The vector solvers are only asked how many solutions there are, to which they all
//! give the same answer. So the threads and the instruction set do not change what a seed gives. A new version
//! of this crate may change it.

mod dig;
#[cfg(feature = "cli")]
mod faults;
mod fill;
mod layered;
mod shortcuts;
mod sliced;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

#[cfg(feature = "cli")]
pub(crate) use faults::{Defect, FaultMaker, broken_unit_names, broken_units};

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::bounds::Bounds;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::logic::{self, Difficulty, Rater, Rating};
use crate::model::{Puzzles, Rules, Shape, clue_count};
use crate::random::{Rng, random_seed};
use crate::simd::Level;
use crate::solve::Budget;
use crate::words::Named;
use crate::words::grouped;

/// Above this side, it makes only complete classic grids, and those without a search.
const LARGEST_SEARCHED_SIDE: usize = 16;
/// The lowest and the highest rating that random puzzles reach, in tenths.
const EASIEST: u8 = 12;
const HARDEST: u8 = 93;

/// The symmetry of the clues' places.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Default, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case", parse_err_ty = Error, parse_err_fn = Error::unknown_name::<Self>)]
#[non_exhaustive]
pub enum Symmetry {
    /// The clues may stand anywhere.
    #[default]
    None,
    /// A half turn keeps their places.
    Rotational,
    /// The left half mirrors the right.
    Mirror,
    /// They are mirrored in the diagonal from the top left.
    Diagonal,
}

impl Symmetry {
    /// The mirror image of a cell. The two clues are kept or removed together.
    fn partner(self, side: usize, position: usize) -> usize {
        let (row, column) = (position / side, position % side);
        match self {
            Self::None => position,
            Self::Rotational => side * side - 1 - position,
            Self::Mirror => row * side + (side - 1 - column),
            Self::Diagonal => column * side + row,
        }
    }
}

/// What [`Engine::generate`](crate::Engine::generate) is to make. A seed gives the same grids as in the command
/// of the same version.
///
/// ```
/// use ninefold::{Difficulty, Engine, Expect, Generator, Rules, Shape};
/// let generator = Generator::new(&Rules::classic(Shape::CLASSIC)).seed(7).difficulty(Difficulty::Easy);
/// for (puzzle, solution) in Engine::default().generate(&generator, 3)? {
///     assert_eq!(ninefold::solve(&puzzle)?.solution(), Some(&solution));
/// }
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    /// Complete grids instead of puzzles.
    pub(crate) solved: bool,
    /// The top left digit of the complete grid.
    pub(crate) first_cell: Option<u8>,
    pub(crate) difficulty: Option<Difficulty>,
    pub(crate) rating: Option<Bounds<Rating>>,
    pub(crate) clues: Option<Bounds<usize>>,
    pub(crate) symmetry: Symmetry,
    /// The share of complete grids in which one cell is changed, to make them invalid.
    pub(crate) faulty: f64,
}

pub(crate) struct Generated {
    pub puzzle: Vec<u8>,
    pub solution: Vec<u8>,
}

impl Generator {
    /// Makes minimal puzzles, from which no clue can be removed. The side must be 4 to 16. The seed is random.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            seed: random_seed(),
            solved: false,
            first_cell: None,
            difficulty: None,
            rating: None,
            clues: None,
            symmetry: Symmetry::None,
            faulty: 0.0,
        }
    }

    /// With one version of this crate, a seed always gives the same grids, whatever the threads or the
    /// instruction set. Another version may give other grids.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes complete grids, so that each puzzle is its own solution. Under the classic rules, any side will do.
    pub fn solved(self) -> Self {
        Self { solved: true, ..self }
    }

    /// The techniques that a puzzle needs. Above [`Difficulty::Easy`], the side must be 9.
    pub fn difficulty(self, difficulty: Difficulty) -> Self {
        Self { difficulty: Some(difficulty), ..self }
    }

    /// The range of a puzzle's rating. The side must be 9, and random puzzles hardly ever rate above 9.3.
    pub fn rating(self, range: RangeInclusive<Rating>) -> Self {
        Self { rating: Some(Bounds { least: Some(*range.start()), most: Some(*range.end()) }), ..self }
    }

    /// The range of a puzzle's number of clues. Such a puzzle may have clues to spare.
    pub fn clues(self, range: RangeInclusive<usize>) -> Self {
        Self { clues: Some(Bounds { least: Some(*range.start()), most: Some(*range.end()) }), ..self }
    }

    /// The symmetry of the clues' places.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// An error if the settings contradict each other, or if no `count` such grids exist.
    pub(crate) fn require_possible(&self, count: u64, level: Level, budget: Budget<'_>) -> Result<()> {
        let shape = self.rules.shape();
        let side = shape.side();
        if side > LARGEST_SEARCHED_SIDE && !(self.solved && self.rules.is_classic()) {
            return Err(Error::limit(format_args!(
                "generating takes sides up to {LARGEST_SEARCHED_SIDE}, except for complete grids under the classic rules"
            )));
        }
        if self.first_cell.is_some_and(|digit| !(1..=side).contains(&usize::from(digit))) {
            return Err(Error::invalid(format_args!("the first cell must be a digit from 1 to {side}")));
        }
        let is_graded = self.difficulty.is_some() || self.rating.is_some();
        if self.solved && (is_graded || self.clues.is_some() || self.symmetry != Symmetry::None) {
            return Err(Error::invalid(
                "a complete grid has no difficulty, rating, range of clues or symmetry",
            ));
        }
        if let Some(bounds) = self.clues {
            let (fewest, most) = (self.fewest_clues(), shape.cell_count());
            if !(fewest..=most).any(|clues| bounds.contains(clues)) {
                return Err(Error::invalid(format_args!(
                    "no puzzle with {bounds} clues can be made: a {shape} one with one solution has {fewest} to {most}"
                )));
            }
        }
        if let Some(difficulty) = self.difficulty {
            logic::require_classic(&self.rules)?;
            if difficulty > Difficulty::Easy && side != 9 {
                return Err(Error::invalid(format_args!(
                    "{difficulty} puzzles are offered for side 9 alone, not for {shape}"
                )));
            }
        }
        if let Some(bounds) = self.rating {
            logic::require_rateable(&self.rules)?;
            let (easiest, hardest) = match self.difficulty {
                None => (EASIEST, HARDEST),
                Some(Difficulty::Easy) => (EASIEST, 23),
                Some(Difficulty::Medium | Difficulty::Hard) => (17, 40),
                Some(_) => (32, HARDEST),
            };
            let kind = self.difficulty.map_or("random", Difficulty::name);
            let wanted: Vec<Rating> =
                (easiest..=hardest).map(Rating).filter(|&it| bounds.contains(it)).collect();
            if !wanted.iter().any(|rating| rating.exists()) {
                let cause = if wanted.is_empty() {
                    format!("{kind} ones go from {} to {}", Rating(easiest), Rating(hardest))
                } else {
                    "no technique has such a rating".to_owned()
                };
                return Err(Error::invalid(format_args!("no puzzle rated {bounds} can be made: {cause}")));
            }
        }
        if let Some(existing) = self.number_that_exist().filter(|&existing| count > existing) {
            return Err(Error::invalid(format_args!("only {} such {shape} grids exist", grouped(existing))));
        }
        if !(0.0..=1.0).contains(&self.faulty) || self.faulty > 0.0 && !self.solved {
            return Err(Error::invalid("the faulty share goes from 0 to 1, and is for complete grids"));
        }
        fill::require_a_grid(self, level, budget)
    }

    /// The fewest clues that can give a unique solution. Where no minimum has been proven it is the side less one,
    /// since two digits that are both missing from the clues could be swapped.
    fn fewest_clues(&self) -> usize {
        match self.rules.shape().side() {
            _ if !self.rules.is_classic() => 0,
            4 => 4,
            6 => 8,
            8 => 14,
            9 => 17,
            side => side - 1,
        }
    }

    /// How many unwanted candidates in a row make the generator give up. That many take a few seconds to make.
    pub(crate) fn patience(&self) -> u64 {
        match (self.rules.shape().side(), self.rules.is_classic()) {
            (..=9, true) if self.rules.shape() == Shape::CLASSIC => 400_000,
            (..=8, true) => 50_000,
            (..=10, _) => 2000,
            (..=12, _) => 500,
            _ => 20,
        }
    }

    /// How many different grids of the wanted kind exist, if that is known and small enough to be exceeded.
    fn number_that_exist(&self) -> Option<u64> {
        let side = self.rules.shape().side();
        let is_minimal = self.difficulty.is_none() && self.clues.is_none() && self.symmetry == Symmetry::None;
        let all = match side {
            _ if !self.rules.is_classic() => return None,
            4 if self.solved => 288,
            6 if self.solved => 28_200_960,
            4 if is_minimal => 85_632,
            _ => return None,
        };
        Some(if self.first_cell.is_some() { all / side as u64 } else { all })
    }

    /// Makes the candidates with these numbers, and returns those of the wanted kind.
    pub(crate) fn make(&self, numbers: Range<u64>, level: Level, cancel: &Cancel) -> Result<Vec<Generated>> {
        let mut candidates = Vec::new();
        for number in numbers {
            let mut rng = Rng::numbered(self.seed, number);
            let solution = fill::complete_grid(self, &mut rng, cancel)?;
            candidates.push((Generated { puzzle: solution.clone(), solution }, rng));
        }
        if self.solved {
            return Ok(candidates.into_iter().map(|(made, _)| made).collect());
        }
        let mut puzzles = dig::dig(self, candidates, level, cancel)?;
        if let Some(bounds) = self.clues {
            puzzles.retain(|made| bounds.contains(clue_count(&made.puzzle)));
        }
        if let Some(wanted) = self.difficulty {
            puzzles
                .retain(|made| logic::difficulty(Puzzles::new(&self.rules, &made.puzzle), wanted) == wanted);
        }
        if let Some(bounds) = self.rating {
            let mut rater = Rater::new(Budget::unlimited(cancel));
            rater.highest = bounds.most.unwrap_or(rater.highest);
            puzzles.retain(|made| {
                let ratings = rater.rate(Puzzles::new(&self.rules, &made.puzzle), &made.solution, drop);
                ratings.is_some_and(|ratings| bounds.contains(ratings.rating()))
            });
        }
        cancel.check().map(|()| puzzles)
    }
}
