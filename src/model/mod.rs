//! Shapes, grids, candidates, and rules as data.

mod batch;
mod candidates;
mod grid;
mod named_rules;
mod puzzles;
mod rules;
mod shape;
mod unit;

pub use batch::Batch;
pub(crate) use batch::Grids;
pub(crate) use candidates::{
    Givens, Mask, all_digits, digit_mask, fixed_digit, is_single, parse_pencil_marks, push_pencil_marks,
};
pub use grid::Grid;
pub(crate) use grid::clue_count;
#[cfg(feature = "files")]
pub(crate) use grid::push_line;
pub use named_rules::Rule;
pub(crate) use puzzles::Puzzles;
pub use rules::Rules;
pub(crate) use rules::{Constraint, House, Relation};
pub use shape::Shape;
pub use unit::{Cell, Unit, UnitKind};
