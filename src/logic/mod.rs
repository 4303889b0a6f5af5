//! Solving as a person would, one explained step at a time, always with the easiest technique that applies.
//!
//! A technique is a function that finds a [`Step`] in a [`Position`], and does not apply it.

mod intersections;
mod position;
mod singles;
mod step;
mod subsets;

pub use step::{Difficulty, Step, Technique};

use crate::error::{Error, Result};
use crate::model::{Puzzles, Rules};
use position::Position;
use step::Reason;

type Find = fn(&Position) -> Option<Step>;

/// The techniques in the order in which they are tried.
const ORDER: [(Technique, Find); 7] = [
    (Technique::NakedSingle, singles::naked),
    (Technique::HiddenSingle, singles::hidden),
    (Technique::LockedCandidates, intersections::locked_candidates),
    (Technique::NakedPair, |position| subsets::naked(position, Technique::NakedPair, 2)),
    (Technique::HiddenPair, |position| subsets::hidden(position, Technique::HiddenPair, 2)),
    (Technique::NakedTriple, |position| subsets::naked(position, Technique::NakedTriple, 3)),
    (Technique::HiddenTriple, |position| subsets::hidden(position, Technique::HiddenTriple, 3)),
];

/// The techniques know only rows, columns and boxes, so they would overrate a puzzle with other rules.
pub(crate) fn require_classic(rules: &Rules) -> Result<()> {
    if rules.is_classic() {
        Ok(())
    } else {
        Err(Error::invalid("steps and difficulties are for the classic rules alone"))
    }
}

/// The steps that fill one puzzle. Where no technique applies, a digit of `solution` is revealed.
pub(crate) fn steps<'a>(puzzle: Puzzles<'_>, solution: &'a [u8]) -> impl Iterator<Item = Step> + use<'a> {
    let mut position = Position::new(puzzle);
    std::iter::from_fn(move || {
        let step = easiest_step(&position, Difficulty::Hard).or_else(|| reveal(&position, solution))?;
        position.apply(&step);
        Some(step)
    })
}

/// The first level up to `hardest` whose techniques fill one puzzle, or else `Expert`.
pub(crate) fn difficulty(puzzle: Puzzles<'_>, hardest: Difficulty) -> Difficulty {
    let mut position = Position::new(puzzle);
    let mut needed = Difficulty::Easy;
    while !position.is_full() {
        let Some(step) = easiest_step(&position, hardest) else { return Difficulty::Expert };
        needed = needed.max(step.technique.difficulty());
        position.apply(&step);
    }
    needed
}

fn easiest_step(position: &Position, hardest: Difficulty) -> Option<Step> {
    let mut allowed = ORDER.iter().take_while(|(technique, _)| technique.difficulty() <= hardest);
    allowed.find_map(|(_, find)| find(position))
}

/// Gives the open cell with the fewest candidates its digit.
fn reveal(position: &Position, solution: &[u8]) -> Option<Step> {
    let open_cells = (0..solution.len()).filter(|&cell| position.candidates[cell] != 0);
    let cell = open_cells.min_by_key(|&cell| position.candidates[cell].count_ones())?;
    let reason = Reason::Placement { cell: position.shape.cell(cell), digit: solution[cell], unit: None };
    Some(Step { technique: Technique::Reveal, reason, eliminations: Vec::new() })
}
