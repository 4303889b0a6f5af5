use std::fmt;

use crate::model::{Cell, Unit};
use crate::words::{list, named_enum};

named_enum! {
    /// The hardest kind of technique that a puzzle needs.
    #[derive(PartialOrd, Ord)]
    pub enum Difficulty {
        /// Singles fill it.
        Easy = "easy",
        /// It needs locked candidates, and nothing harder.
        Medium = "medium",
        /// It needs pairs or triples, and nothing harder.
        Hard = "hard",
        /// It needs more than those.
        Expert = "expert",
    }
}

named_enum! {
    /// The kind of reasoning behind a [`Step`].
    pub enum Technique {
        /// A cell has one candidate left.
        NakedSingle = "naked single",
        /// A digit has one place left in a unit.
        HiddenSingle = "hidden single",
        /// A digit's places in one unit all lie in a second one.
        LockedCandidates = "locked candidates",
        /// Two cells of a unit have only two digits between them.
        NakedPair = "naked pair",
        /// Two digits of a unit have only two cells between them.
        HiddenPair = "hidden pair",
        /// Three cells of a unit have only three digits among them.
        NakedTriple = "naked triple",
        /// Three digits of a unit have only three cells among them.
        HiddenTriple = "hidden triple",
        /// None of the others applies, so a digit is taken from a solution.
        Reveal = "reveal",
    }
}

impl Technique {
    pub(crate) fn difficulty(self) -> Difficulty {
        match self {
            Self::NakedSingle | Self::HiddenSingle => Difficulty::Easy,
            Self::LockedCandidates => Difficulty::Medium,
            Self::NakedPair | Self::HiddenPair | Self::NakedTriple | Self::HiddenTriple => Difficulty::Hard,
            Self::Reveal => Difficulty::Expert,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Placement { cell: Cell, digit: u8, unit: Option<Unit> },
    Locked { digit: u8, within: Unit, along: Unit },
    Subset { unit: Unit, cells: Vec<Cell>, digits: Vec<u8>, hidden: bool },
}

/// One deduction: it places a digit, or rules some out. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub(super) technique: Technique,
    pub(super) reason: Reason,
    pub(super) eliminations: Vec<(Cell, u8)>,
}

impl Step {
    /// The kind of reasoning.
    pub fn technique(&self) -> Technique {
        self.technique
    }

    /// The cell that it fills and the digit, unless it only rules candidates out.
    pub fn placement(&self) -> Option<(Cell, u8)> {
        match self.reason {
            Reason::Placement { cell, digit, .. } => Some((cell, digit)),
            _ => None,
        }
    }

    /// The candidates that it rules out. There are none in a step that places a digit.
    pub fn eliminations(&self) -> &[(Cell, u8)] {
        &self.eliminations
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reason {
            Reason::Placement { cell, digit, .. } if self.technique == Technique::Reveal => {
                return write!(f, "no simple technique applies; a search shows that {cell} can be {digit}");
            }
            Reason::Placement { cell, digit, unit: None } => return write!(f, "{cell} can only be {digit}"),
            Reason::Placement { cell, digit, unit: Some(unit) } => {
                return write!(f, "in {unit}, {digit} can only go at {cell}");
            }
            Reason::Locked { digit, within, along } => write!(f, "in {within}, {digit} must be in {along}")?,
            Reason::Subset { unit, cells, digits, hidden: false } => {
                write!(f, "in {unit}, {} can only hold {}", list(cells, "and"), list(digits, "and"))?;
            }
            Reason::Subset { unit, cells, digits, hidden: true } => {
                write!(f, "in {unit}, {} can only go at {}", list(digits, "and"), list(cells, "and"))?;
            }
        }
        let mut results = Vec::new();
        for in_one_cell in self.eliminations.chunk_by(|(cell, _), (next_cell, _)| cell == next_cell) {
            let (cell, _) = in_one_cell[0];
            let digits = in_one_cell.iter().map(|(_, digit)| digit);
            results.push(format!("{cell} is not {}", list(digits, "or")));
        }
        write!(f, ", so {}", list(results, "and"))
    }
}
