//! Rules other than rows, columns and boxes: their plain checks, and why a grid fails them.

use std::fmt;

use super::conflict::{Repeat, times};
use crate::model::{Cell, Constraint, House, Relation, Rule, Shape};
use crate::words::list;

/// A broken rule other than a repeat in a row, column or box. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    rule: &'static str,
    cells: Vec<Cell>,
    message: String,
}

/// A blank breaks nothing.
pub(super) fn is_broken(constraint: &Constraint, grid: &[u8]) -> bool {
    let [first, second] = constraint.positions.map(|position| grid[usize::from(position)]);
    first != 0 && second != 0 && !constraint.relation.holds(first, second)
}

impl Violation {
    /// For a house that `rule` adds.
    pub(super) fn of_repeat(rule: Rule, house: House, repeat: Repeat) -> Self {
        let Repeat { digit, cells } = repeat;
        let message = format!("{house} has {digit} {}, at {}", times(cells.len()), list(&cells, "and"));
        Self { rule: rule.name(), cells, message }
    }

    pub(super) fn of_constraint(constraint: &Constraint, shape: Shape, grid: &[u8]) -> Self {
        let [first, second] = constraint.positions.map(|position| shape.cell(position.into()));
        let [first_digit, second_digit] = constraint.positions.map(|position| grid[usize::from(position)]);
        let fault = match (constraint.relation, constraint.rule) {
            (Relation::Different, Rule::AntiKnight) => {
                format!("are a knight's move apart, and both are {first_digit}")
            }
            (Relation::Different, Rule::AntiKing) => {
                format!("are a king's move apart, and both are {first_digit}")
            }
            (Relation::Different, _) => format!("must differ, and both are {first_digit}"),
            (Relation::NotConsecutive, _) => {
                format!("are neighbours, and {first_digit} and {second_digit} are consecutive")
            }
        };
        let message = format!("{first} and {second} {fault}");
        Self { rule: constraint.rule.name(), cells: vec![first, second], message }
    }

    /// The rule's name, such as `diagonal`.
    pub fn rule(&self) -> &str {
        self.rule
    }

    /// The cells that break it.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
