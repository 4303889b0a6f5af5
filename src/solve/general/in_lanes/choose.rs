//! Where to guess in all lanes at once. The merits are those of `weights`, with a bonus for one digit.

use fearless_simd::prelude::*;

use super::bits::{lowest, only_in};
use crate::model::Rules;
use crate::solve::board::MaskVector;
use crate::solve::general::weights::Weights;

/// Merits are compared as logarithms, in steps of this fraction of a doubling.
const STEPS_IN_A_DOUBLING: u32 = 64;
/// What 0 to 15 candidates beyond the first take from the logarithm of a merit.
const COSTS: [u8; 16] = [0, 0, 64, 101, 128, 149, 165, 180, 192, 203, 213, 221, 229, 237, 244, 250];
/// The same for a digit with two places in a house. It is the logarithm of the factor in `weights`.
const COST_OF_TWO_PLACES: u16 = 40;

/// Where rules compare digits, as thermometers do, it is quickest to settle one digit all over the grid. So a digit
/// that leads to this many times its share of dead ends is tried first, and adds to the merit of its cells.
const LEAST_WEIGHT_OF_A_FAVOURITE: f32 = 1.6;
const BONUS_FOR_A_DOUBLING: f32 = 45.0;

/// For each lane, a cell and the digit to try there. The digit is 0 in a lane without an open cell.
#[inline(always)]
pub(super) fn choose<S: Simd, V: MaskVector<S>>(
    simd: S,
    rules: &Rules,
    board: &[V],
    scratch: &mut [V],
    weights: &Weights,
) -> (V, V) {
    let zero = V::splat(simd, 0);
    let with_two_places = &mut scratch[..rules.shape().cell_count()];
    with_two_places.fill(zero);
    for house in rules.house_cells() {
        let (mut once, mut twice, mut thrice) = (zero, zero, zero);
        for &cell in house {
            let masks = board[usize::from(cell)];
            (thrice, twice, once) = (thrice | (twice & masks), twice | (once & masks), once | masks);
        }
        for &cell in house {
            with_two_places[usize::from(cell)] |= twice & !thrice;
        }
    }
    let costs = V::from_fn(simd, |at| u16::from_le_bytes([COSTS[2 * at % 16], COSTS[2 * at % 16 + 1]]));
    let (favourite, bonus) = match weights.weightiest_digit() {
        (digit, weight) if weight > LEAST_WEIGHT_OF_A_FAVOURITE => {
            (digit as u16, (weight.log2() * BONUS_FOR_A_DOUBLING) as u16)
        }
        _ => (0, 0),
    };
    let (mut best, mut best_cell, mut best_digits) = (zero, zero, zero);
    for (cell, ((&masks, &with_two_places), weight)) in
        board.iter().zip(&*with_two_places).zip(weights.of_cells()).enumerate()
    {
        let others = masks & (masks - 1);
        let cost_of_cell = costs.swizzle_dyn_within_blocks(others.count_ones().to_bytes());
        let goes_by_house = (masks & with_two_places).simd_ne(0) & cost_of_cell.simd_gt(COST_OF_TWO_PLACES);
        let cost = goes_by_house.select(V::splat(simd, COST_OF_TWO_PLACES), cost_of_cell);
        let digits = goes_by_house.select(masks & with_two_places, masks);
        let own_bonus = only_in((digits & favourite).simd_ne(0), V::splat(simd, bonus));
        // The exponent and the first bits of a float are close to its logarithm.
        let logarithm = (weight.to_bits() >> (f32::MANTISSA_DIGITS - 1 - STEPS_IN_A_DOUBLING.ilog2())) as u16;
        let merit = only_in(others.simd_ne(0), own_bonus + logarithm - cost);
        let is_best = merit.simd_gt(best);
        best = best.max(merit);
        best_cell = is_best.select(V::splat(simd, cell as u16), best_cell);
        best_digits = is_best.select(digits, best_digits);
    }
    (best_cell, lowest((best_digits & favourite).simd_eq(0).select(best_digits, best_digits & favourite)))
}
