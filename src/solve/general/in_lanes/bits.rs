//! Operations on the candidates of one cell in all lanes.

use fearless_simd::prelude::*;

use crate::solve::board::MaskVector;

/// The lowest digit of each mask.
#[inline(always)]
pub(super) fn lowest<S: Simd, V: MaskVector<S>>(masks: V) -> V {
    masks & !(masks - 1)
}

/// The digits above the lowest.
#[inline(always)]
pub(super) fn above_lowest<S: Simd, V: MaskVector<S>>(masks: V) -> V {
    !(masks ^ (masks - 1))
}

/// The digits below the highest.
#[inline(always)]
pub(super) fn below_highest<S: Simd, V: MaskVector<S>>(masks: V) -> V {
    let mut below = masks >> 1;
    for distance in [1u32, 2, 4, 8] {
        below |= below >> distance;
    }
    below
}

/// `masks` in the lanes of `chosen`, and 0 in the others.
#[inline(always)]
pub(super) fn only_in<S: Simd, V: MaskVector<S>>(chosen: V::Mask, masks: V) -> V {
    chosen.select(masks, V::splat(masks.token(), 0))
}

#[inline(always)]
pub(super) fn single_or_none<S: Simd, V: MaskVector<S>>(masks: V) -> V {
    only_in((masks & (masks - 1)).simd_eq(0), masks)
}

/// Strikes a cell's other candidates. It returns what is left, which is 0 at a dead end.
#[inline(always)]
pub(super) fn keep<S: Simd, V: MaskVector<S>>(board: &mut [V], cell: u16, allowed: V) -> V {
    let masks = &mut board[usize::from(cell)];
    *masks &= allowed;
    *masks
}

/// A value for each digit, and a way to combine those of all digits of a mask. Three digits are looked up at a time,
/// since the eight values of those fill one block of a vector.
#[derive(Clone)]
pub(super) struct DigitTable<const ADDS: bool> {
    blocks: [[u16; 8]; 6],
    block_count: usize,
}

/// The union of the digits that each digit allows.
pub(super) type Unions = DigitTable<false>;
pub(super) type DigitTotals = DigitTable<true>;

impl<const ADDS: bool> DigitTable<ADDS> {
    /// `value` takes a digit from 0.
    pub fn new(side: usize, value: impl Fn(usize) -> u16) -> Self {
        let mut blocks = [[0; 8]; 6];
        for digit in 0..side {
            let (block, bit, value) = (&mut blocks[digit / 3], 1 << (digit % 3), value(digit));
            for lower_digits in 0..bit {
                block[bit + lower_digits] =
                    if ADDS { block[lower_digits] + value } else { block[lower_digits] | value };
            }
        }
        Self { blocks, block_count: side.div_ceil(3) }
    }

    #[inline(always)]
    pub fn of<S: Simd, V: MaskVector<S>>(&self, masks: V) -> V {
        let of_nine = self.of_three_blocks(0, masks);
        if self.block_count <= 3 {
            return of_nine;
        }
        let of_others = self.of_three_blocks(3, masks >> 9);
        if ADDS { of_nine + of_others } else { of_nine | of_others }
    }

    #[inline(always)]
    fn of_three_blocks<S: Simd, V: MaskVector<S>>(&self, first: usize, masks: V) -> V {
        let mut combined = V::splat(masks.token(), 0);
        for block in 0..3 {
            let both_bytes = (masks >> (3 * block as u32) & 7) * 0x0202 + 0x0100;
            let values = V::block_splat(V::Block::from_slice(masks.token(), &self.blocks[first + block]));
            let value = values.swizzle_dyn_within_blocks(both_bytes.to_bytes());
            combined = if ADDS { combined + value } else { combined | value };
        }
        combined
    }
}
