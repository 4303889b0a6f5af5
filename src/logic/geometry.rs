//! Which cells the units of a shape have, as tables. Units are numbered as in [`Shape::unit`].

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crate::model::{Mask, Shape, UnitKind};
use crate::simd::ones;

/// A cell's place in one of its units.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub unit: usize,
    pub bit: Mask,
}

pub(super) struct Geometry {
    pub shape: Shape,
    pub side: usize,
    /// Those of each unit, in reading order.
    cells: Vec<u16>,
    /// Those of each cell: its box, its row and its column.
    homes: Vec<[Home; 3]>,
    /// For each pair of units, the places of the first that lie in the second.
    shared: Vec<Mask>,
    /// Each line with each box that it meets.
    segments: Vec<(usize, usize)>,
}

impl Geometry {
    pub fn of(shape: Shape) -> Arc<Self> {
        static CLASSIC: LazyLock<Arc<Geometry>> = LazyLock::new(|| Arc::new(Geometry::new(Shape::CLASSIC)));
        if shape == Shape::CLASSIC { Arc::clone(&CLASSIC) } else { Arc::new(Self::new(shape)) }
    }

    fn new(shape: Shape) -> Self {
        let (side, unit_count) = (shape.side(), shape.unit_count());
        let mut cells = vec![0; unit_count * side];
        let mut filled = vec![0; unit_count];
        let mut homes = Vec::new();
        let mut shared = vec![0; unit_count * unit_count];
        for cell in 0..shape.cell_count() {
            let [row, column, in_box] = shape.units_of(cell);
            homes.push([in_box, row, column].map(|unit| {
                let place = filled[unit];
                filled[unit] += 1;
                cells[unit * side + place] = cell as u16;
                for other in [row, column, in_box] {
                    shared[unit * unit_count + other] |= 1 << place;
                }
                Home { unit, bit: 1 << place }
            }));
        }
        let pairs = (0..2 * side).flat_map(|line| (2 * side..unit_count).map(move |in_box| (line, in_box)));
        let segments = pairs.filter(|(line, in_box)| shared[line * unit_count + in_box] != 0).collect();
        Self { shape, side, cells, homes, shared, segments }
    }

    pub fn segments(&self) -> &[(usize, usize)] {
        &self.segments
    }

    #[inline]
    pub fn units(&self, kind: UnitKind) -> Range<usize> {
        kind as usize * self.side..(kind as usize + 1) * self.side
    }

    #[inline]
    pub fn cell(&self, unit: usize, place: usize) -> usize {
        self.cells[unit * self.side + place].into()
    }

    #[inline]
    pub fn cells_at(&self, unit: usize, places: Mask) -> impl Iterator<Item = usize> {
        ones(places).map(move |place| self.cell(unit, place))
    }

    #[inline]
    pub fn homes(&self, cell: usize) -> &[Home; 3] {
        &self.homes[cell]
    }

    /// The places of `unit` that lie in `other`.
    #[inline]
    pub fn shared(&self, unit: usize, other: usize) -> Mask {
        self.shared[unit * 3 * self.side + other]
    }

    /// The units that hold all of some cells, as each one's places in it: the box, the row, the column.
    pub fn common_units(&self, cells: &[usize]) -> impl Iterator<Item = (usize, Mask)> {
        (0..3).filter_map(move |kind| {
            let unit = self.homes(*cells.first()?)[kind].unit;
            let homes = || cells.iter().map(|&cell| self.homes(cell)[kind]);
            homes().all(|home| home.unit == unit).then(|| (unit, homes().map(|home| home.bit).sum()))
        })
    }
}

/// Cells of a 9×9 grid, a bit for each.
pub(super) type CellSet = u128;

/// For each cell of a 9×9 grid, the others that share a unit with it.
pub(super) static PEERS: [CellSet; 81] = {
    let mut peers = [0; 81];
    let mut pair = 0;
    while pair < 81 * 81 {
        let (cell, other) = (pair / 81, pair % 81);
        let is_same_box = cell / 27 == other / 27 && cell % 9 / 3 == other % 9 / 3;
        if cell != other && (cell / 9 == other / 9 || cell % 9 == other % 9 || is_same_box) {
            peers[cell] |= 1 << other;
        }
        pair += 1;
    }
    peers
};

/// For each cell of a 9×9 grid, its peers in the order of the scale: its box, then its row, then its column.
pub(super) static PEERS_IN_ORDER: LazyLock<[[u8; 20]; 81]> = LazyLock::new(|| {
    let geometry = Geometry::of(Shape::CLASSIC);
    std::array::from_fn(|cell| {
        let mut peers = Vec::new();
        for peer in geometry.homes(cell).iter().flat_map(|home| geometry.cells_at(home.unit, 0x1ff)) {
            if peer != cell && !peers.contains(&peer) {
                peers.push(peer);
            }
        }
        std::array::from_fn(|at| peers[at] as u8)
    })
});

/// In reading order.
#[inline]
pub(super) fn cells_in(mut set: CellSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// The cells that see all of some others.
pub(super) fn seeing_all(cells: &[usize]) -> CellSet {
    cells.iter().fold(CellSet::MAX, |common, &cell| common & PEERS[cell])
}
