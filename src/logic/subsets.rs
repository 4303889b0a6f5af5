//! Naked subsets, which are cells with only as many digits among them, and hidden subsets, which are digits
//! with only as many cells.

use super::{Position, Reason, Step, Technique};
use crate::model::Mask;
use crate::simd::ones;

/// Some cells of a unit, and as many digits that they hold between them.
struct Subset {
    unit: usize,
    /// A bit for each cell of the unit.
    places: u32,
    digits: Mask,
}

pub(super) fn naked(position: &Position, technique: Technique, size: u32) -> Option<Step> {
    (0..position.shape.unit_count()).find_map(|unit| {
        let digits_by_place: Vec<Mask> =
            position.cells_of(unit).map(|cell| position.candidates[cell]).collect();
        find_closed(&digits_by_place, size, &|places, digits| {
            let subset = Subset { unit, places, digits };
            let other_cells = cells_at(position, unit, !places);
            position.elimination(technique, other_cells, digits, || subset.reason(position, false))
        })
    })
}

pub(super) fn hidden(position: &Position, technique: Technique, size: u32) -> Option<Step> {
    (0..position.shape.unit_count()).find_map(|unit| {
        let mut places_by_digit = vec![0; position.shape.side()];
        for (place, cell) in position.cells_of(unit).enumerate() {
            for digit in ones(position.candidates[cell]) {
                places_by_digit[digit] |= 1 << place;
            }
        }
        find_closed(&places_by_digit, size, &|digits, places| {
            let subset = Subset { unit, places, digits };
            position.elimination(technique, cells_at(position, unit, places), !digits, || {
                subset.reason(position, true)
            })
        })
    })
}

fn cells_at(position: &Position, unit: usize, places: u32) -> impl Iterator<Item = usize> {
    let cells = position.cells_of(unit).enumerate();
    cells.filter(move |(place, _)| places >> place & 1 == 1).map(|(_, cell)| cell)
}

impl Subset {
    fn reason(&self, position: &Position, hidden: bool) -> Reason {
        Reason::Subset {
            unit: position.shape.unit(self.unit),
            cells: cells_at(position, self.unit, self.places).map(|cell| position.shape.cell(cell)).collect(),
            digits: ones(self.digits).map(|digit| digit as u8 + 1).collect(),
            hidden,
        }
    }
}

/// Finds `size` of the sets that have only `size` members among them. `to_step` gets a bit for each of those
/// sets, and the members. The first step that it gives is returned.
fn find_closed(sets: &[u32], size: u32, to_step: &impl Fn(u32, u32) -> Option<Step>) -> Option<Step> {
    extend(sets, size, 0, 0, to_step)
}

/// Tries each way to add later sets to the `chosen` ones, which have `members` among them.
fn extend(
    sets: &[u32],
    size: u32,
    chosen: u32,
    members: u32,
    to_step: &impl Fn(u32, u32) -> Option<Step>,
) -> Option<Step> {
    if chosen.count_ones() == size {
        return to_step(chosen, members);
    }
    let after_chosen = (u32::BITS - chosen.leading_zeros()) as usize;
    for (index, &set) in sets.iter().enumerate().skip(after_chosen) {
        if set != 0
            && (members | set).count_ones() <= size
            && let Some(step) = extend(sets, size, chosen | 1 << index, members | set, to_step)
        {
            return Some(step);
        }
    }
    None
}
