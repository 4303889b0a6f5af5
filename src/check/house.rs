//! The check of one house. Every thread strategy runs it, and the vector kernel is tested against it.

use std::ops::BitOrAssign;

/// What a check saw in a house, or anywhere in a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const BLANK: Self = Self(1);
    /// A digit repeats, or a constraint is broken.
    pub const CONFLICT: Self = Self(2);

    #[inline(always)]
    pub fn new(has_blank: bool, has_conflict: bool) -> Self {
        Self(u8::from(has_blank) | u8::from(has_conflict) << 1)
    }

    #[inline(always)]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Checks the cells of `grid` at some positions.
#[inline]
pub(crate) fn check_house(grid: &[u8], positions: &[u16]) -> Flags {
    // With its length known, the loop over nine cells unrolls.
    if let Ok(nine) = <&[u16; 9]>::try_from(positions) {
        check_with_bits(grid, nine)
    } else if positions.len() < 64 {
        check_with_bits(grid, positions)
    } else {
        check_with_table(grid, positions)
    }
}

/// For digits below 64. Bit 0 stands for a blank, which may repeat.
#[inline(always)]
fn check_with_bits(grid: &[u8], positions: &[u16]) -> Flags {
    let mut seen = 0u64;
    let mut seen_twice = 0u64;
    for &position in positions {
        let bit = 1 << (grid[usize::from(position)] % 64);
        seen_twice |= seen & bit;
        seen |= bit;
    }
    Flags::new(seen & 1 != 0, seen_twice & !1 != 0)
}

fn check_with_table(grid: &[u8], positions: &[u16]) -> Flags {
    let mut seen = [false; 256];
    let mut has_repeat = false;
    for &position in positions {
        let digit = usize::from(grid[usize::from(position)]);
        has_repeat |= seen[digit] & (digit != 0);
        seen[digit] = true;
    }
    Flags::new(seen[0], has_repeat)
}
