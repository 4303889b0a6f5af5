//! A cell with one candidate, and a digit with one place in a unit.

use super::{Position, Step, Technique};
use crate::model::is_single;
use crate::simd::ones;

pub(super) fn naked(position: &Position) -> Option<Step> {
    let cell = position.candidates.iter().position(|&mask| is_single(mask))?;
    let digit = position.candidates[cell].trailing_zeros() as usize;
    Some(position.placement(Technique::NakedSingle, cell, digit, None))
}

pub(super) fn hidden(position: &Position) -> Option<Step> {
    // Backwards, so that boxes come first, where people look first.
    for unit in (0..position.shape.unit_count()).rev() {
        let mut once = 0;
        let mut twice = 0;
        for cell in position.cells_of(unit) {
            twice |= once & position.candidates[cell];
            once |= position.candidates[cell];
        }
        if let Some(digit) = ones(once & !twice).next() {
            let cell = position.cells_of(unit).find(|&cell| position.allows(cell, digit))?;
            return Some(position.placement(Technique::HiddenSingle, cell, digit, Some(unit)));
        }
    }
    None
}
