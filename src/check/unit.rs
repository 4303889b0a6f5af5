//! The check of one unit. Every thread strategy runs it, and the kernels are tested against it.

use std::ops::{BitOr, BitOrAssign};
use std::sync::OnceLock;

use crate::grid::Shape;

/// What a check saw in a unit, or in any unit of a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const BLANK: Self = Self(1);
    pub const REPEAT: Self = Self(2);

    #[inline(always)]
    pub fn new(blank: bool, repeat: bool) -> Self {
        Self(u8::from(blank) | u8::from(repeat) << 1)
    }

    #[inline(always)]
    pub fn has(self, mark: Self) -> bool {
        self.0 & mark.0 != 0
    }
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Checks the cells of `grid` at the positions in `unit`.
#[inline]
pub(crate) fn check_unit(grid: &[u8], unit: &[u16]) -> Marks {
    // With its length known, the classic unit's loop unrolls.
    match <&[u16; 9]>::try_from(unit) {
        Ok(classic) => check_cells(grid, classic),
        Err(_) => check_cells(grid, unit),
    }
}

#[inline(always)]
fn check_cells(grid: &[u8], unit: &[u16]) -> Marks {
    let digits = unit.iter().map(|&position| grid[usize::from(position)]);
    if unit.len() < 64 {
        let (mut seen, mut twice) = (0u64, 0u64);
        for digit in digits {
            let bit = 1 << (digit % 64);
            twice |= seen & bit;
            seen |= bit;
        }
        return Marks::new(seen & 1 != 0, twice > 1);
    }
    let (mut seen, mut repeat) = ([false; 256], false);
    for digit in digits {
        repeat |= std::mem::replace(&mut seen[usize::from(digit)], true) & (digit != 0);
    }
    Marks::new(seen[0], repeat)
}

/// The cell positions of every unit of a shape, so that other shapes need no new rules.
#[derive(Debug)]
pub(crate) struct UnitTable {
    side: usize,
    positions: Vec<u16>,
}

impl UnitTable {
    /// Built on first use and kept.
    pub fn of(shape: Shape) -> &'static Self {
        const SPAN: usize = Shape::MAX_SIDE / 2 + 1;
        static TABLES: [OnceLock<Box<[OnceLock<UnitTable>]>>; SPAN] = [const { OnceLock::new() }; SPAN];
        let same_height =
            TABLES[shape.box_rows()].get_or_init(|| (0..SPAN).map(|_| OnceLock::new()).collect());
        same_height[shape.box_columns()].get_or_init(|| Self {
            side: shape.side(),
            positions: shape.units().flat_map(|unit| unit.positions(shape)).map(|at| at as u16).collect(),
        })
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u16] {
        &self.positions[number * self.side..][..self.side]
    }

    #[inline]
    pub fn iter(&self) -> std::slice::ChunksExact<'_, u16> {
        self.positions.chunks_exact(self.side)
    }
}
