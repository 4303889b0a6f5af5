//! The rules: one unit, one grid explained, a batch at SIMD speed.

mod conflict;
mod findings;
mod kernel;
mod status;
mod unit;
mod verdict;

pub use conflict::Conflict;
pub(crate) use findings::{Findings, Repeat};
pub(crate) use kernel::{keeps_clues, scan};
pub(crate) use status::Counts;
pub use status::{Expect, Part, Status};
pub(crate) use unit::{Marks, UnitTable, check_unit};
pub use verdict::Verdict;
pub(crate) use verdict::{Rulings, mismatches};

/// Whether no digit repeats in any unit of one grid.
pub(crate) fn is_consistent(shape: crate::Shape, cells: &[u8]) -> bool {
    UnitTable::of(shape).iter().all(|unit| !check_unit(cells, unit).has(Marks::REPEAT))
}
