//! Where to guess: in the cells that have had the most to do with recent dead ends.

use super::board::{Board, DeadEnd};
use super::network::Network;
use crate::model::Mask;
use crate::simd::ones;

/// Each dead end counts this much more than the one before it.
const RECENCY: f32 = 1.0005;
/// What a digit with two places in a house is worth, beside a cell with two candidates.
const MERIT_OF_TWO_PLACES: f32 = 0.65;

#[derive(Clone, Debug)]
pub(in crate::solve) struct Weights {
    of_cells: Vec<f32>,
    /// Only the walk in lanes keeps these.
    of_digits: Vec<f32>,
    /// What the next dead end adds.
    increment: f32,
}

impl Weights {
    /// Before any dead end, the cells that many rules are about come first.
    pub fn new(network: &Network<'_>) -> Self {
        let weight = |cell: u16| {
            let propagators: u32 = network.watchers.row(cell).iter().map(|word| word.count_ones()).sum();
            (propagators as usize + network.related_to(cell).len()) as f32
        };
        Self {
            of_cells: (0..network.rules.shape().cell_count() as u16).map(weight).collect(),
            increment: 1.0,
            of_digits: vec![1.0; network.rules.shape().side()],
        }
    }

    /// For the digit of the last guess before a dead end.
    pub(super) fn blame_digit(&mut self, digit: Mask) {
        self.of_digits[digit.trailing_zeros() as usize] += self.increment;
    }

    /// The digit that has led to the most dead ends, and its weight as a multiple of the average.
    pub(super) fn weightiest_digit(&self) -> (Mask, f32) {
        let (digit, weight) =
            (0..).zip(&self.of_digits).max_by(|a, b| a.1.total_cmp(b.1)).unwrap_or((0, &0.0));
        (1 << digit, weight * self.of_digits.len() as f32 / self.of_digits.iter().sum::<f32>())
    }

    pub(super) fn of_cells(&self) -> &[f32] {
        &self.of_cells
    }

    pub(super) fn blame(&mut self, network: &Network<'_>, dead_end: DeadEnd) {
        let cells = match &dead_end {
            DeadEnd::Cell(cell) => std::slice::from_ref(cell),
            DeadEnd::Propagator(index) => network.propagators[*index].cells(),
        };
        for &cell in cells {
            self.of_cells[usize::from(cell)] += self.increment;
        }
        self.increment *= RECENCY;
        if self.increment > 1e20 {
            // No weight may fade to 0, which marks a fixed cell below.
            for weight in self.of_cells.iter_mut().chain(&mut self.of_digits) {
                *weight = *weight / self.increment + 1e-6;
            }
            self.increment = 1.0;
        }
    }

    /// The open cell with the highest merit, which is its weight for each candidate beyond the first.
    pub(super) fn best_cell(&self, board: &Board<'_>) -> Option<(u16, f32)> {
        // Positive floats sort as their bits do. The low ones give way to the cell, so that this loop vectorizes.
        const CELL_MASK: i32 = (1 << 10) - 1;
        let mut best = 0;
        for (cell, (&mask, &weight)) in board.masks.iter().zip(&self.of_cells).enumerate() {
            let others = mask.count_ones() as i32 - 1;
            let key = (weight / others as f32).to_bits() as i32 & !CELL_MASK | (CELL_MASK - cell as i32);
            best = best.max(if others > 0 { key } else { 0 });
        }
        (best > 0).then(|| ((CELL_MASK - (best & CELL_MASK)) as u16, f32::from_bits(best as u32)))
    }

    /// A digit with two places in a house, and the weightier of them, if that has more merit than `to_beat`.
    pub(super) fn digit_with_two_places(&self, board: &Board<'_>, mut to_beat: f32) -> Option<(u16, Mask)> {
        let mut found = None;
        for house in board.network.rules.house_cells() {
            let (mut once, mut twice, mut thrice) = (0, 0, 0);
            for &cell in house {
                let mask = board.mask(cell);
                thrice |= twice & mask;
                twice |= once & mask;
                once |= mask;
            }
            let with_two_places = twice & !thrice;
            if with_two_places == 0 {
                continue;
            }
            for &cell in house {
                let merit = MERIT_OF_TWO_PLACES * self.of_cells[usize::from(cell)];
                if let Some(digit) =
                    ones(board.mask(cell) & with_two_places).next().filter(|_| merit > to_beat)
                {
                    (to_beat, found) = (merit, Some((cell, 1 << digit)));
                }
            }
        }
        found
    }
}
