//! What the kernels need of a vector beyond `fearless_simd`: work within its 16-byte blocks.

use fearless_simd::{prelude::*, u8x16, u8x32, u8x64, u16x8, u16x16, u16x32};

/// A vector of one, two or four blocks. A shuffle that stays within the blocks is the cheapest there is.
pub(crate) trait Blocks<S: Simd>: SimdInt<S> {
    /// `block` gives the block with a number, from 0.
    fn from_blocks(block: impl Fn(usize) -> Self::Block) -> Self;

    /// Interleaves the low halves of each pair of blocks, and then their high halves.
    fn zip_blocks(self, other: Self) -> (Self, Self);
}

macro_rules! one_block {
    ($vector:ident) => {
        impl<S: Simd> Blocks<S> for $vector<S> {
            #[inline(always)]
            fn from_blocks(block: impl Fn(usize) -> Self::Block) -> Self {
                block(0)
            }

            #[inline(always)]
            fn zip_blocks(self, other: Self) -> (Self, Self) {
                (self.zip_low(other), self.zip_high(other))
            }
        }
    };
}

/// The compiler joins the two halves into one instruction again.
macro_rules! two_halves {
    ($vector:ident of $half:ident with $blocks_in_half:literal) => {
        impl<S: Simd> Blocks<S> for $vector<S> {
            #[inline(always)]
            fn from_blocks(block: impl Fn(usize) -> Self::Block) -> Self {
                let second_half = $half::from_blocks(
                    #[inline(always)]
                    |number| block($blocks_in_half + number),
                );
                $half::from_blocks(block).combine(second_half)
            }

            #[inline(always)]
            fn zip_blocks(self, other: Self) -> (Self, Self) {
                let (first_low, first_high) = self.split().0.zip_blocks(other.split().0);
                let (second_low, second_high) = self.split().1.zip_blocks(other.split().1);
                (first_low.combine(second_low), first_high.combine(second_high))
            }
        }
    };
}

one_block!(u8x16);
one_block!(u16x8);
two_halves!(u8x32 of u8x16 with 1);
two_halves!(u16x16 of u16x8 with 1);
two_halves!(u8x64 of u8x32 with 2);
two_halves!(u16x32 of u16x16 with 2);

/// Transposes each square of blocks: element `j` of a block of `rows[i]` becomes element `i` of that block of
/// `rows[j]`. `N` is the number of elements in a block.
#[inline(always)]
pub(crate) fn transpose_blocks<S: Simd, V: Blocks<S>, const N: usize>(mut rows: [V; N]) -> [V; N] {
    for _ in 0..N.ilog2() {
        let before = rows;
        for i in 0..N / 2 {
            (rows[2 * i], rows[2 * i + 1]) = before[i].zip_blocks(before[i + N / 2]);
        }
    }
    rows
}
