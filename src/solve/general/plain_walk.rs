//! The plain walk: one board, and the guesses that led there.

use super::board::Board;
use super::network::Network;
use super::walk::{OnSolution, Pause, Walk};
use super::weights::Weights;
use crate::model::Mask;
use crate::random::Rng;
use crate::simd::ones;
use crate::solve::Branch;

pub(super) struct PlainWalk<'a> {
    board: Board<'a>,
    /// For each guess whose other digits are still to try: its cell and digit, and all masks as they were before it.
    guessed: Vec<(u16, Mask)>,
    saved: Vec<Mask>,
    /// With it, the digit to guess is a random one.
    rng: Option<&'a mut Rng>,
}

impl<'a> PlainWalk<'a> {
    pub fn new(network: &'a Network<'a>, masks: Vec<Mask>, rng: Option<&'a mut Rng>) -> Self {
        Self { board: Board::new(network, masks), guessed: Vec::new(), saved: Vec::new(), rng }
    }

    /// The cell and the digit to guess next. `None` if no cell is open.
    fn choose(&mut self, weights: &Weights) -> Option<(u16, Mask)> {
        let (cell, merit) = weights.best_cell(&self.board)?;
        let mask = self.board.mask(cell);
        if let Some(digit) =
            self.rng.as_mut().and_then(|rng| ones(mask).nth(rng.below(mask.count_ones()) as usize))
        {
            return Some((cell, 1 << digit));
        }
        let in_a_house =
            if mask.count_ones() > 2 { weights.digit_with_two_places(&self.board, merit) } else { None };
        Some(in_a_house.unwrap_or((cell, 1 << mask.trailing_zeros())))
    }

    fn guess(&mut self, cell: u16, digit: Mask) {
        self.saved.extend_from_slice(&self.board.masks);
        self.guessed.push((cell, digit));
        self.board.keep(cell, digit);
    }

    /// Goes on with the other digits of the newest guess. False if there is none.
    fn step_back(&mut self) -> bool {
        let Some((cell, digit)) = self.guessed.pop() else { return false };
        let start = self.saved.len() - self.board.masks.len();
        self.board.masks.copy_from_slice(&self.saved[start..]);
        self.saved.truncate(start);
        self.board.keep(cell, !digit);
        true
    }
}

impl Walk for PlainWalk<'_> {
    fn guesses_in_a_tick(&self) -> u64 {
        16
    }

    fn go_on(&mut self, weights: &mut Weights, most_guesses: u64, on_solution: &mut OnSolution<'_>) -> Pause {
        let mut guesses = 0;
        while guesses < most_guesses {
            if let Err(dead_end) = self.board.propagate() {
                weights.blame(self.board.network, dead_end);
            } else if let Some((cell, digit)) = self.choose(weights) {
                self.guess(cell, digit);
                guesses += 1;
                continue;
            } else if on_solution(&self.board.masks).is_break() {
                return Pause::Stopped;
            }
            if !self.step_back() {
                return Pause::Finished;
            }
        }
        Pause::Guessed(guesses)
    }

    fn cut_oldest(&mut self) -> Option<Branch> {
        let (cell, digit) = *self.guessed.first()?;
        self.guessed.remove(0);
        let mut branch: Branch = self.saved.drain(..self.board.masks.len()).collect();
        branch[usize::from(cell)] &= !digit;
        Some(branch)
    }

    fn candidates_left(&self) -> Vec<Mask> {
        self.saved.get(..self.board.masks.len()).unwrap_or(&self.board.masks).to_vec()
    }
}
