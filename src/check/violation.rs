//! A broken rule other than a repeat in a row, column or box.

use std::fmt;

use super::conflict::{Repeat, times};
use super::constraints::offence;
use crate::model::{Cell, House, Placed, Rule, Rules};
use crate::words::Named;
use crate::words::{Symbols, list};

/// A broken rule other than a repeat in a row, column or box. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    rule: &'static str,
    cells: Vec<Cell>,
    cause: ViolationKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum ViolationKind {
    Repeat(House, u8),
    InWords(String),
}

impl Violation {
    /// For a house that `rule` adds.
    pub(super) fn of_repeat(rule: Rule, house: House, repeat: Repeat) -> Self {
        let Repeat { digit, cells } = repeat;
        Self { rule: rule.name(), cells, cause: ViolationKind::Repeat(house, digit) }
    }

    /// `None` if the grid does not break it.
    pub(super) fn of_constraint(rules: &Rules, placed: &Placed, grid: &[u8]) -> Option<Self> {
        let (positions, message) = offence(rules, placed, grid)?;
        let cells = positions.into_iter().map(|position| rules.shape().cell(position.into())).collect();
        Some(Self { rule: placed.constraint.name(), cells, cause: ViolationKind::InWords(message) })
    }

    /// The rule's name, such as `diagonal`.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// The cells that break it.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(super) fn sentence(&self, symbols: Symbols<'_>) -> String {
        match &self.cause {
            ViolationKind::Repeat(house, digit) => {
                format!(
                    "{house} has {} {}, at {}",
                    symbols.spell(*digit),
                    times(self.cells.len()),
                    list(&self.cells, "and")
                )
            }
            ViolationKind::InWords(message) => match symbols.0.and_then(|symbols| symbols.chars().next()) {
                None | Some('1') => message.clone(),
                Some(_) => format!("{message} (counting {} as 1)", symbols.spell(1)),
            },
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence(Symbols::default()))
    }
}
