//! Moves grids into the slots of a board, and out of them. It takes one band at a time, to stay in the cache.

#![expect(clippy::needless_range_loop, reason = "the indices are places in the grid")]

use fearless_simd::{prelude::*, u8x16};

use super::board::{MOST_SLOTS, Slice, SlicedBoard, any, lines_of};
use crate::simd::transpose_blocks;

/// The bytes in a block of a vector.
const BLOCK: usize = 16;
/// A band is moved with five cells of its neighbour, which makes whole blocks.
const WINDOW: usize = 32;
const WINDOW_STARTS: [usize; 3] = [0, 27, 81 - WINDOW];
const DIGIT_BITS: usize = 4;

/// A grid for each slot, halfway between a byte for each cell and a bit for each slot.
#[repr(align(32))]
pub(super) struct Staging<V> {
    /// For each band, each bit of a digit and each eight slots, a byte for each cell. It has that bit of eight grids.
    bytes: [[[[u8; WINDOW]; MOST_SLOTS / 8]; DIGIT_BITS]; 3],
    /// One band of that, transposed: for each bit of a digit, a vector for each cell.
    vectors: [[V; WINDOW]; DIGIT_BITS],
}

/// Where the first cell of a box stands in the window of its band.
#[inline(always)]
fn corner_of(band: usize, stack: usize) -> usize {
    27 * band - WINDOW_STARTS[band] + 3 * stack
}

impl<V: Copy> Staging<V> {
    #[inline(always)]
    pub fn new(none: V) -> Self {
        Self { bytes: [[[[0; _]; _]; _]; _], vectors: [[none; _]; _] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.bytes.as_flattened_mut().as_flattened_mut().as_flattened_mut().fill(0);
    }

    /// The slot must have been cleared.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, simd: S, slot: usize, grid: &[u8; 81])
    where
        V: Slice<S>,
    {
        let own_bit = V::splat(simd, 1 << (slot % 8));
        for bit in 0..DIGIT_BITS {
            let by_digit = V::from_fn(simd, |digit| 0u8.wrapping_sub((digit >> bit & 1) as u8)) & own_bit;
            for band in 0..3 {
                for part in 0..WINDOW / V::LEN {
                    let digits = V::from_slice(simd, &grid[WINDOW_STARTS[band] + part * V::LEN..][..V::LEN]);
                    let bytes = &mut self.bytes[band][bit][slot % MOST_SLOTS / 8][part * V::LEN..][..V::LEN];
                    (V::from_slice(simd, bytes) | by_digit.swizzle_dyn_within_blocks(digits.to_bytes()))
                        .store_slice(bytes);
                }
            }
        }
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, slot: usize, grid: &mut [u8; 81]) {
        let (own_bit, none) = (u8x16::splat(simd, 1 << (slot % 8)), u8x16::splat(simd, 0));
        for band in 0..3 {
            // Two blocks that overlap make up the 27 cells of a band.
            for start in [0, 27 - BLOCK] {
                let mut digits = none;
                for bit in 0..DIGIT_BITS {
                    let bytes = &self.bytes[band][bit][slot % MOST_SLOTS / 8][corner_of(band, 0) + start..];
                    let has_bit = (u8x16::from_slice(simd, &bytes[..BLOCK]) & own_bit).simd_eq(own_bit);
                    digits |= has_bit.select(u8x16::splat(simd, 1 << bit), none);
                }
                digits.store_slice(&mut grid[27 * band + start..][..BLOCK]);
            }
        }
    }

    /// Places the digits of each grid. The slots that have one must be empty.
    #[inline(always)]
    pub fn write_to<S: Simd>(&mut self, simd: S, board: &mut SlicedBoard<V>)
    where
        V: Slice<S>,
    {
        let mut holds = [[V::splat(simd, 0); 9]; 9];
        for band in 0..3 {
            self.bytes_to_vectors(simd, band);
            for stack in 0..3 {
                for cell in 0..9 {
                    let (bits, at) =
                        (&self.vectors, (corner_of(band, stack) + cell / 3 * 9 + cell % 3) % WINDOW);
                    let [one, two, four, eight] = [bits[0][at], bits[1][at], bits[2][at], bits[3][at]];
                    let (low, high) =
                        ([!(one | two), one & !two, two & !one, one & two], [!(four | eight), four, eight]);
                    for digit in 1..=9 {
                        holds[digit - 1][cell] = low[digit % 4] & high[digit / 4];
                    }
                    board.is_open[3 * band + stack][cell] &= low[0] & high[0];
                }
                for (places, cells) in board.places[3 * band + stack].iter_mut().zip(&holds) {
                    let lines = lines_of(cells);
                    places.confine(any(lines.0), lines);
                    places.is_placed |= any(lines.0);
                }
            }
        }
    }

    /// Takes the grid of each slot. That is of use only where every digit is placed.
    #[inline(always)]
    pub fn read_from<S: Simd>(&mut self, simd: S, board: &SlicedBoard<V>)
    where
        V: Slice<S>,
    {
        for band in 0..3 {
            for stack in 0..3 {
                for cell in 0..9 {
                    let mut own = [V::splat(simd, 0); DIGIT_BITS];
                    for (digit, places) in (1..).zip(&board.places[3 * band + stack]) {
                        for bit in 0..DIGIT_BITS {
                            if digit >> bit & 1 == 1 {
                                own[bit] |= places.rows[cell / 3] & places.columns[cell % 3];
                            }
                        }
                    }
                    for bit in 0..DIGIT_BITS {
                        self.vectors[bit][(corner_of(band, stack) + cell / 3 * 9 + cell % 3) % WINDOW] =
                            own[bit];
                    }
                }
            }
            self.vectors_to_bytes(band);
        }
    }

    #[inline(always)]
    fn bytes_to_vectors<S: Simd>(&mut self, simd: S, band: usize)
    where
        V: Slice<S>,
    {
        for (bytes, vectors) in self.bytes[band].iter().zip(&mut self.vectors) {
            for (part, vectors) in vectors.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                let mut rows = [V::splat(simd, 0); BLOCK];
                for row in 0..BLOCK {
                    rows[row] = V::from_blocks(
                        #[inline(always)]
                        |block| {
                            V::Block::from_slice(simd, &bytes[block * BLOCK + row][part * BLOCK..][..BLOCK])
                        },
                    );
                }
                *vectors = transpose_blocks(rows);
            }
        }
    }

    #[inline(always)]
    fn vectors_to_bytes<S: Simd>(&mut self, band: usize)
    where
        V: Slice<S>,
    {
        for (bytes, vectors) in self.bytes[band].iter_mut().zip(&self.vectors) {
            for (part, vectors) in vectors.as_chunks::<BLOCK>().0.iter().enumerate() {
                for (row, vector) in transpose_blocks(*vectors).iter().enumerate() {
                    for (block, own) in vector.as_slice().as_chunks::<BLOCK>().0.iter().enumerate() {
                        bytes[block * BLOCK + row].as_chunks_mut().0[part] = *own;
                    }
                }
            }
        }
    }
}
