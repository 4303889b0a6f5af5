//! Where to guess, for all slots at once. A number is a vector for each of its bits, lowest first.

#![expect(clippy::needless_range_loop, reason = "the indices are places in the grid")]

use fearless_simd::Simd;

use super::board::{ByCell, Slice, SlicedBoard, several};
use super::deduce::count_candidates;

/// The sum of three bits.
#[inline(always)]
fn add_bits<S: Simd, V: Slice<S>>([a, b, c]: [V; 3]) -> [V; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}

/// The sum of three numbers up to 3.
#[inline(always)]
fn add_three<S: Simd, V: Slice<S>>([a, b, c]: [[V; 2]; 3]) -> [V; 4] {
    let ([ones, two], [twos, four]) = (add_bits([a[0], b[0], c[0]]), add_bits([a[1], b[1], c[1]]));
    let carry = two & twos;
    [ones, two ^ twos, four ^ carry, four & carry]
}

/// The sum of two numbers, of which the first is no shorter. It must be below 32.
#[inline(always)]
fn add<S: Simd, V: Slice<S>, const N: usize>(none: V, first: [V; N], second: [V; 4]) -> [V; 5] {
    let (mut sum, mut carry) = ([none; 5], none);
    for bit in 0..4 {
        [sum[bit], carry] = add_bits([first[bit], second[bit], carry]);
    }
    sum[4] = if N == 5 { carry | first[N - 1] } else { carry };
    sum
}

/// In each slot of `wanted`, marks the cell to guess in. Among the cells that [`mark_narrowest`] leaves, it is the
/// one with the most open cells in its row, column and box.
#[inline(always)]
pub(super) fn choose<S: Simd, V: Slice<S>>(
    simd: S,
    board: &SlicedBoard<V>,
    wanted: V,
    chosen: &mut ByCell<V>,
) {
    let none = V::splat(simd, 0);
    mark_narrowest(simd, board, chosen);
    let [rows, columns, boxes] = count_open_cells(simd, &board.is_open);
    let mut best = [none; 5];
    for in_box in 0..9 {
        for row in 0..3 {
            let of_segment = add(none, boxes[in_box], rows[in_box / 3 * 3 + row]);
            for column in 0..3 {
                let merit = add(none, of_segment, columns[in_box % 3 * 3 + column]);
                let mut is_worse = none;
                for bit in 0..5 {
                    is_worse = several([best[bit], !merit[bit], is_worse]);
                }
                let is_best = &mut chosen[in_box][3 * row + column];
                *is_best &= !is_worse;
                for bit in 0..5 {
                    best[bit] ^= (best[bit] ^ merit[bit]) & *is_best;
                }
            }
        }
    }
    // The last cell that was the best so far is the best of all.
    let mut is_wanted = wanted;
    for is_chosen in chosen.as_flattened_mut().iter_mut().rev() {
        *is_chosen &= is_wanted;
        is_wanted ^= *is_chosen;
    }
}

/// Marks the open cells with two candidates. In a slot that has none it marks those with three, or else all.
#[inline(always)]
fn mark_narrowest<S: Simd, V: Slice<S>>(simd: S, board: &SlicedBoard<V>, marked: &mut ByCell<V>) {
    let none = V::splat(simd, 0);
    let (mut has_pair, mut has_triple, mut is_triple) = (none, none, board.is_open);
    for in_box in 0..9 {
        for row in 0..3 {
            let has_more_than = count_candidates::<S, V, 4>(simd, &board.places[in_box], row);
            for column in 0..3 {
                let cell = 3 * row + column;
                marked[in_box][cell] = board.is_open[in_box][cell] & !has_more_than[column][2];
                is_triple[in_box][cell] &= !has_more_than[column][3];
                has_pair |= marked[in_box][cell];
                has_triple |= is_triple[in_box][cell];
            }
        }
    }
    for in_box in 0..9 {
        for cell in 0..9 {
            marked[in_box][cell] |=
                (is_triple[in_box][cell] & !has_pair) | (board.is_open[in_box][cell] & !has_triple);
        }
    }
}

/// The number of open cells in each row, each column and each box.
#[inline(always)]
fn count_open_cells<S: Simd, V: Slice<S>>(simd: S, is_open: &ByCell<V>) -> [[[V; 4]; 9]; 3] {
    let none = V::splat(simd, 0);
    let mut counts = [[[none; 4]; 9]; 3];
    for unit in 0..9 {
        let (chute, line) = (unit / 3, unit % 3);
        let mut segments = [[[none; 2]; 3]; 3];
        for part in 0..3 {
            let in_stack = &is_open[chute + 3 * part];
            segments[0][part] = add_bits(is_open[3 * chute + part].as_chunks().0[line]);
            segments[1][part] = add_bits([in_stack[line], in_stack[line + 3], in_stack[line + 6]]);
            segments[2][part] = add_bits(is_open[unit].as_chunks().0[part]);
        }
        for kind in 0..3 {
            counts[kind][unit] = add_three(segments[kind]);
        }
    }
    counts
}
