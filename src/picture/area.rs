//! Sets of cells: their connected parts, and their outlines.

use std::collections::BTreeSet;

use super::figure::{Contour, Point, point};

/// A row and a column from 0, or a step of so many.
pub(super) type RowColumn = (i32, i32);

const STEPS: [RowColumn; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

pub(super) fn spot_of(position: u16, side: usize) -> RowColumn {
    (i32::from(position) / side as i32, i32::from(position) % side as i32)
}

pub(super) fn centre((row, column): RowColumn) -> Point {
    point(column as f32 + 0.5, row as f32 + 0.5)
}

fn moved(from: RowColumn, step: RowColumn) -> RowColumn {
    (from.0 + step.0, from.1 + step.1)
}

/// The parts whose cells hang together by their edges, each in reading order.
pub(super) fn parts(cells: &[RowColumn]) -> Vec<Vec<RowColumn>> {
    let (mut left, mut parts) = (BTreeSet::from_iter(cells.iter().copied()), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut part, mut next) = (vec![first], 0);
        while let Some(&cell) = part.get(next) {
            part.extend(STEPS.map(|step| moved(cell, step)).into_iter().filter(|other| left.remove(other)));
            next += 1;
        }
        part.sort_unstable();
        parts.push(part);
    }
    parts
}

/// The border of the cells, moved inwards by `inset`.
pub(super) fn outline(cells: &[RowColumn], inset: f32) -> Contour {
    let inside = BTreeSet::from_iter(cells.iter().copied());
    let has = |cell: RowColumn| inside.contains(&cell);
    let step = |index: usize| point(STEPS[index].1 as f32, STEPS[index].0 as f32);
    // An edge is a cell, and the index of the step that leaves the area there.
    let all = inside.iter().flat_map(|&cell| (0..4).map(move |out| (cell, out)));
    let mut edges = BTreeSet::from_iter(all.filter(|&(cell, out)| !has(moved(cell, STEPS[out]))));
    let mut rings = Vec::new();
    while let Some(mut edge) = edges.first().copied() {
        let mut ring = Vec::new();
        while edges.remove(&edge) {
            let (cell, out) = edge;
            let along = (out + 1) % 4;
            let (ahead, on_edge) = (moved(cell, STEPS[along]), centre(cell) + step(out) * (0.5 - inset));
            edge = if !has(ahead) {
                ring.push(on_edge + step(along) * (0.5 - inset));
                (cell, along)
            } else if has(moved(ahead, STEPS[out])) {
                ring.push(on_edge + step(along) * (0.5 + inset));
                (moved(ahead, STEPS[out]), (out + 3) % 4)
            } else {
                (ahead, out)
            };
        }
        rings.push(ring);
    }
    Contour::Rings(rings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_has_two_rings_and_a_cell_at_its_corner_is_another_part() {
        let frame = (0..9).filter(|&at| at != 4).map(|at| spot_of(at, 3));
        let cells = Vec::from_iter(frame.chain([(3, 3)]));
        assert_eq!(Vec::from_iter(parts(&cells).iter().map(Vec::len)), [8, 1]);
        let Contour::Rings(rings) = outline(&cells, 0.25) else { panic!() };
        assert_eq!(rings[0], [point(2.75, 0.25), point(2.75, 2.75), point(0.25, 2.75), point(0.25, 0.25)]);
        assert!(rings.len() == 3 && rings[1].contains(&point(0.75, 0.75)));
    }
}
