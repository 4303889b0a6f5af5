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

/// On x86-64 it names the instructions, since the compiler often fails to join the two halves into one again.
macro_rules! two_halves {
    (
        $vector:ident of $half:ident with $blocks_in_half:literal,
        $level:ident $as_level:ident $native:ident: $zip_low:ident $zip_high:ident
    ) => {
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
                #[cfg(target_arch = "x86_64")]
                if let Some(level) = self.simd.level().$as_level() {
                    use std::arch::x86_64::{$native, $zip_high, $zip_low};
                    fearless_simd::kernel!(
                        #[inline(always)]
                        fn zip(level: $level, a: $native, b: $native) -> ($native, $native) {
                            ($zip_low(a, b), $zip_high(a, b))
                        }
                    );
                    let (low, high) = zip(level, self.into(), other.into());
                    return (low.simd_into(self.simd), high.simd_into(self.simd));
                }
                let (first_low, first_high) = self.split().0.zip_blocks(other.split().0);
                let (second_low, second_high) = self.split().1.zip_blocks(other.split().1);
                (first_low.combine(second_low), first_high.combine(second_high))
            }
        }
    };
}

one_block!(u8x16);
one_block!(u16x8);
two_halves!(u8x32 of u8x16 with 1, Avx2 as_avx2 __m256i: _mm256_unpacklo_epi8 _mm256_unpackhi_epi8);
two_halves!(u16x16 of u16x8 with 1, Avx2 as_avx2 __m256i: _mm256_unpacklo_epi16 _mm256_unpackhi_epi16);
two_halves!(u8x64 of u8x32 with 2, Avx512 as_avx512 __m512i: _mm512_unpacklo_epi8 _mm512_unpackhi_epi8);
two_halves!(u16x32 of u16x16 with 2, Avx512 as_avx512 __m512i: _mm512_unpacklo_epi16 _mm512_unpackhi_epi16);

/// Transposes each square of blocks: element `j` of a block of `rows[i]` becomes element `i` of that block of
/// `rows[j]`. `N` is the number of elements in a block, 8 or 16.
#[inline(always)]
pub(crate) fn transpose_blocks<S: Simd, V: Blocks<S>, const N: usize>(mut rows: [V; N]) -> [V; N] {
    // The rounds are written out. As a loop, they would pass the rows through memory.
    rows = zip_halves(zip_halves(zip_halves(rows)));
    if N == 16 { zip_halves(rows) } else { rows }
}

#[inline(always)]
fn zip_halves<S: Simd, V: Blocks<S>, const N: usize>(before: [V; N]) -> [V; N] {
    let mut rows = before;
    for i in 0..N / 2 {
        (rows[2 * i], rows[2 * i + 1]) = before[i].zip_blocks(before[i + N / 2]);
    }
    rows
}
