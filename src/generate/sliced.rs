//! Digs many classic 9×9 puzzles in the sliced solver. Each asks its next question as soon as it has an answer, so the
//! solver's slots stay full.

use std::collections::VecDeque;

use super::Generator;
use super::dig::{ClueQuestion, Dig};
use crate::cancel::Cancel;
use crate::simd::Level;
use crate::solve::{PuzzleSource, SliceLimits, search_in_slices};

/// With so few puzzles, at the start or towards the end, the other solvers are quicker.
const FEWEST_DIGS: usize = 60;

#[derive(Clone, Copy, Default)]
struct OpenQuestion {
    question: ClueQuestion,
    solutions: u8,
}

struct Digging<'a> {
    generator: &'a Generator,
    level: Level,
    digs: &'a mut [Dig],
    /// One for each dig.
    asked: Vec<OpenQuestion>,
    /// The digs whose question waits for a slot.
    waiting: VecDeque<usize>,
    grid: [u8; 81],
}

/// It leaves the last few puzzles unfinished, and any that the solver gives up on.
pub(super) fn dig_most(generator: &Generator, digs: &mut [Dig], level: Level, cancel: &Cancel) {
    if digs.len() <= FEWEST_DIGS {
        return;
    }
    let asked = vec![OpenQuestion::default(); digs.len()];
    let mut digging = Digging { generator, level, digs, asked, waiting: VecDeque::new(), grid: [0; 81] };
    (0..digging.digs.len()).for_each(|index| digging.ask_next(index));
    search_in_slices(level, &mut digging, SliceLimits { last_few: FEWEST_DIGS, ..SliceLimits::new(cancel) });
}

impl Digging<'_> {
    fn ask_next(&mut self, index: usize) {
        if let Some(question) = self.digs[index].next_question(self.generator, self.level) {
            self.asked[index] = OpenQuestion { question, solutions: 0 };
            self.waiting.push_back(index);
        }
    }
}

impl PuzzleSource for Digging<'_> {
    fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    fn take(&mut self) -> Option<(usize, &[u8; 81])> {
        let index = self.waiting.pop_front()?;
        let question = &mut self.asked[index].question;
        self.grid.copy_from_slice(self.digs[index].puzzle());
        question.positions.iter().for_each(|&position| self.grid[position] = 0);
        if let Some((position, digit)) = question.other_clues.as_mut().and_then(Iterator::next) {
            self.grid[position] = digit;
        }
        Some((index, &self.grid))
    }

    fn add_solution(&mut self, index: usize, _: &[u8; 81]) -> bool {
        let OpenQuestion { question, solutions } = &mut self.asked[index];
        *solutions += 1;
        // Another clue rules out the known solution.
        let is_needed = question.other_clues.is_some() || *solutions == 2;
        if is_needed {
            self.ask_next(index);
        }
        is_needed
    }

    fn finish(&mut self, index: usize) {
        let question = self.asked[index].question;
        if question.other_clues.is_some_and(|mut rest| rest.next().is_some()) {
            return self.waiting.push_back(index);
        }
        self.digs[index].remove(question.positions);
        self.ask_next(index);
    }

    fn leave(&mut self, index: usize) {
        self.digs[index].put_off(self.asked[index].question);
    }
}
