//! Locked candidates: if a digit's places in one unit all lie in a second, the rest of the second loses it.

use super::{Position, Reason, Step, Technique};
use crate::simd::ones;

pub(super) fn locked_candidates(position: &Position) -> Option<Step> {
    let shape = position.shape;
    for unit in (0..shape.unit_count()).rev() {
        let digits = position.cells_of(unit).fold(0, |digits, cell| digits | position.candidates[cell]);
        for digit in ones(digits) {
            let Some(other) = other_unit_of_all_places(position, unit, digit) else { continue };
            let outside = position.cells_of(other).filter(|&cell| !shape.units_of(cell).contains(&unit));
            let reason = || Reason::Locked {
                digit: digit as u8 + 1,
                within: shape.unit(unit),
                along: shape.unit(other),
            };
            if let Some(step) = position.elimination(Technique::LockedCandidates, outside, 1 << digit, reason)
            {
                return Some(step);
            }
        }
    }
    None
}

fn other_unit_of_all_places(position: &Position, unit: usize, digit: usize) -> Option<usize> {
    let mut places = position.cells_of(unit).filter(|&cell| position.allows(cell, digit));
    // The row, the column and the box of the first place, for as long as the others share them.
    let mut shared = position.shape.units_of(places.next()?).map(Some);
    for cell in places {
        for (common, own) in shared.iter_mut().zip(position.shape.units_of(cell)) {
            common.take_if(|common| *common != own);
        }
    }
    shared.into_iter().flatten().find(|&other| other != unit)
}
