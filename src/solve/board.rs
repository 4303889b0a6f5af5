//! The candidates of all puzzles of the lane solver, in two layouts.
//!
//! Deduction wants a vector for each cell. To copy one puzzle out of that would touch a cache line for each
//! cell, so the board is first transposed in groups of eight cells:
//!
//! ```text
//!     by cell                              by lane
//!     vector 0   [ A0 B0 C0 … H0 | I0 …    vector 0   [ A0 A1 A2 … A7 | I0 …      A, B, …: the lanes
//!     vector 1   [ A1 B1 C1 … H1 | I1 …    vector 1   [ B0 B1 B2 … B7 | J0 …      0, 1, …: the cells
//!     …                                    …
//!     vector 7   [ A7 B7 C7 … H7 | I7 …    vector 7   [ H0 H1 H2 … H7 | P0 …
//! ```
//!
//! A 9×9 puzzle is then eleven runs of 16 bytes.

use fearless_simd::Simd;

use crate::simd::{Blocks, transpose_blocks};

pub(super) const MOST_LANES: usize = 32;
/// Room for 81 cells, in whole groups.
pub(super) const ROOM: usize = 88;
const GROUP: usize = 8;

/// A vector of candidate masks, one for each lane.
pub(super) trait MaskVector<S: Simd>: Blocks<S, Element = u16> {}

impl<S: Simd, V: Blocks<S, Element = u16>> MaskVector<S> for V {}

/// A vector for each cell.
pub(super) type LaneBoard<V> = [V; ROOM];

/// The candidates of one puzzle.
pub(super) type LaneMasks = [u16; ROOM];

/// A board while it is laid out by lane. Its methods are inlined, so that `cell_count` is a constant in them.
pub(super) struct ByLane<'a, V> {
    vectors: &'a mut LaneBoard<V>,
    cell_count: usize,
}

#[inline(always)]
fn transpose<S: Simd, V: MaskVector<S>>(board: &mut LaneBoard<V>, cell_count: usize) {
    for group in &mut board.as_chunks_mut::<GROUP>().0[..cell_count.div_ceil(GROUP)] {
        *group = transpose_blocks(*group);
    }
}

impl<'a, V> ByLane<'a, V> {
    #[inline(always)]
    pub fn begin<S: Simd>(board: &'a mut LaneBoard<V>, cell_count: usize) -> Self
    where
        V: MaskVector<S>,
    {
        transpose(board, cell_count);
        Self { vectors: board, cell_count }
    }

    /// Lays the board out by cell again.
    #[inline(always)]
    pub fn end<S: Simd>(self)
    where
        V: MaskVector<S>,
    {
        transpose(self.vectors, self.cell_count);
    }

    #[inline(always)]
    fn group<S: Simd>(&mut self, lane: usize, group: usize) -> &mut [u16; GROUP]
    where
        V: MaskVector<S>,
    {
        let blocks = self.vectors[group * GROUP + lane % GROUP].as_mut_slice().as_chunks_mut().0;
        // The modulo saves a bounds check.
        &mut blocks[lane % V::LEN / GROUP]
    }

    #[inline(always)]
    pub fn cell<S: Simd>(&mut self, lane: usize, position: usize) -> &mut u16
    where
        V: MaskVector<S>,
    {
        &mut self.group(lane, position / GROUP)[position % GROUP]
    }

    #[inline(always)]
    pub fn read<S: Simd>(&mut self, lane: usize) -> LaneMasks
    where
        V: MaskVector<S>,
    {
        let mut candidates = [0; ROOM];
        for group in 0..self.cell_count.div_ceil(GROUP) {
            candidates.as_chunks_mut().0[group] = *self.group(lane, group);
        }
        candidates
    }

    #[inline(always)]
    pub fn write<S: Simd>(&mut self, lane: usize, candidates: &LaneMasks)
    where
        V: MaskVector<S>,
    {
        for group in 0..self.cell_count.div_ceil(GROUP) {
            *self.group(lane, group) = candidates.as_chunks().0[group];
        }
    }
}
