//! Digging: tries each clue of a complete grid in random order, and removes it if the solution stays unique.
//!
//! Many puzzles are dug side by side, so that their searches fill the vectors of a solver.

use fearless_simd::Simd;

use super::shortcuts::{Judgement, OtherClues, Shortcuts};
use super::{Generated, Generator, Symmetry, sliced};
use crate::bounds::Bounds;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::logic::{self, Difficulty};
use crate::model::{Givens, Mask, Puzzles, Shape, all_digits, digit_mask, fixed_digit};
use crate::random::Rng;
use crate::simd::{Level, vectorized};
use crate::solve::{Budget, Goal, Search};

/// One puzzle that is being dug.
pub(super) struct Dig {
    made: Generated,
    /// The cells still to try. Of two cells that the symmetry pairs, only the first is listed. A byte is enough
    /// for the largest side.
    untried: Vec<u8>,
    shortcuts: Option<Shortcuts>,
    clues: usize,
    /// Digging stops at this many clues.
    target: usize,
}

/// A question for a solver: can the clues at `positions` be removed?
#[derive(Clone, Copy, Default)]
pub(super) struct ClueQuestion {
    pub positions: [usize; 2],
    /// If the shortcuts know them: clues of which every further solution has one.
    pub other_clues: Option<OtherClues>,
}

impl Dig {
    fn new(generator: &Generator, made: Generated, mut rng: Rng, level: Level) -> Self {
        let side = generator.rules.shape().side();
        let is_first = |&position: &usize| position <= generator.symmetry.partner(side, position);
        let mut untried = Vec::with_capacity(side * side);
        untried.extend((0..side * side).filter(is_first).map(|position| position as u8));
        rng.shuffle(&mut untried);
        // The scalar level takes no shortcuts, so that tests can compare the other levels with it.
        let has_shortcuts = is_vector_9x9(generator, level) && generator.symmetry == Symmetry::None;
        let clues = side * side;
        let target = match generator.clues {
            Some(Bounds { least: Some(least), most: Some(most) }) => {
                least + rng.below((most.min(clues) - least + 1) as u32) as usize
            }
            Some(Bounds { least: Some(least), most: None }) => least,
            _ => 0,
        };
        Self {
            untried,
            shortcuts: has_shortcuts.then(|| Shortcuts::new(&made.solution)),
            made,
            clues,
            target,
        }
    }

    pub fn puzzle(&self) -> &[u8] {
        &self.made.puzzle
    }

    /// Settles the cells that need no search, and returns the question about the next one that does.
    pub fn next_question(&mut self, generator: &Generator, level: Level) -> Option<ClueQuestion> {
        if self.shortcuts.is_some() {
            return vectorized!(level, simd => self.next_question_by_shortcuts(simd));
        }
        let fewest = generator.clues.and_then(|bounds| bounds.least).unwrap_or(0);
        loop {
            let position = self.next_cell()?;
            let partner = generator.symmetry.partner(generator.rules.shape().side(), position);
            if partner == position || self.clues - 2 >= fewest {
                return Some(ClueQuestion { positions: [position, partner], other_clues: None });
            }
        }
    }

    #[inline(always)]
    fn next_question_by_shortcuts<S: Simd>(&mut self, simd: S) -> Option<ClueQuestion> {
        loop {
            let positions = [self.next_cell()?; 2];
            match self.shortcuts.as_ref()?.judge(simd, positions[0]) {
                Judgement::Spare => self.remove(positions),
                Judgement::Needed => {}
                Judgement::NeededIf(others) => {
                    return Some(ClueQuestion { positions, other_clues: Some(others) });
                }
            }
        }
    }

    #[inline(always)]
    fn next_cell(&mut self) -> Option<usize> {
        self.untried.pop().filter(|_| self.clues > self.target).map(usize::from)
    }

    /// Makes an unanswered question the next one again.
    pub fn put_off(&mut self, question: ClueQuestion) {
        self.untried.push(question.positions[0] as u8);
    }

    #[inline(always)]
    pub fn remove(&mut self, positions: [usize; 2]) {
        for position in positions {
            self.clues -= usize::from(self.made.puzzle[position] != 0);
            self.made.puzzle[position] = 0;
        }
        if let Some(shortcuts) = &mut self.shortcuts {
            shortcuts.remove(positions[0]);
        }
    }
}

pub(super) fn dig(
    generator: &Generator,
    candidates: Vec<(Generated, Rng)>,
    level: Level,
    cancel: &Cancel,
) -> Result<Vec<Generated>> {
    let shape = generator.rules.shape();
    let mut digs: Vec<Dig> =
        candidates.into_iter().map(|(made, rng)| Dig::new(generator, made, rng, level)).collect();
    if is_vector_9x9(generator, level) {
        sliced::dig_most(generator, &mut digs, level, cancel);
    }
    let mut questions = Vec::new();
    // The candidates of the puzzle of each question.
    let mut masks: Vec<Mask> = vec![0; digs.len() * shape.cell_count()];
    loop {
        questions.clear();
        for (index, dig) in digs.iter_mut().enumerate() {
            let Some(question) = dig.next_question(generator, level) else { continue };
            let own_masks = &mut masks[questions.len() * shape.cell_count()..][..shape.cell_count()];
            write_question(generator, &dig.made, &question, own_masks);
            questions.push((index, question));
        }
        if questions.is_empty() {
            return Ok(digs.into_iter().map(|dig| dig.made).collect());
        }
        let answers = can_go(generator, &masks[..questions.len() * shape.cell_count()], level, cancel);
        cancel.check()?;
        for (&(index, question), can_go) in questions.iter().zip(answers) {
            if can_go {
                digs[index].remove(question.positions);
            }
        }
    }
}

fn is_vector_9x9(generator: &Generator, level: Level) -> bool {
    matches!(Kernel::pick(&generator.rules, level), Kernel::Vector(_))
        && generator.rules.shape() == Shape::CLASSIC
}

/// Whether a clue is removed only if singles still solve the puzzle. Sides other than 9 offer no difficulty but
/// easy, and a large minimal puzzle is hardly ever easy by chance.
fn digs_by_singles(generator: &Generator) -> bool {
    generator.difficulty.is_some() && generator.rules.shape() != Shape::CLASSIC
}

/// Whether the search forbids the removed digit in its cell. When a single clue is removed, any second solution
/// must differ in that cell, so the search need not find the known solution again.
fn leaves_out_known_solution(generator: &Generator) -> bool {
    generator.symmetry == Symmetry::None && !digs_by_singles(generator)
}

fn write_question(generator: &Generator, made: &Generated, question: &ClueQuestion, masks: &mut [Mask]) {
    let shape = generator.rules.shape();
    Givens::Digits(&made.puzzle).write_candidates(shape.side(), 0, masks);
    for position in question.positions {
        masks[position] = all_digits(shape.side());
        if leaves_out_known_solution(generator) {
            masks[position] &= !digit_mask(made.solution[position]);
        }
    }
}

fn can_go(generator: &Generator, masks: &[Mask], level: Level, cancel: &Cancel) -> Vec<bool> {
    let rules = &generator.rules;
    let puzzles = masks.chunks(rules.shape().cell_count());
    if digs_by_singles(generator) {
        let is_easy = |masks: &[Mask]| {
            let clues: Vec<u8> = masks.iter().map(|&mask| fixed_digit(mask)).collect();
            logic::difficulty(Puzzles::new(rules, &clues), Difficulty::Easy) == Difficulty::Easy
        };
        return puzzles.map(is_easy).collect();
    }
    let known_solutions = u64::from(!leaves_out_known_solution(generator));
    let all: Vec<usize> = (0..puzzles.len()).collect();
    let goal = Goal { limit: known_solutions + 1, keep: 0 };
    // With a time limit, the output would depend on the speed of the machine.
    let results = Search { rules, givens: Givens::Masks(masks), goal, budget: Budget::unlimited(cancel) }
        .run(level, &all);
    all.iter().map(|&index| results.count(index) == Some(known_solutions)).collect()
}
