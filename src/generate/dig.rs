//! Takes clues away in random order, each if the solution stays the only one.
//!
//! Many puzzles are dug in step, so that their questions fill the lanes of the solver.

use std::time::Duration;

use fastrand::Rng;

use super::shortcuts::Shortcuts;
use super::{Made, Recipe, Symmetry};
use crate::error::Result;
use crate::grid::{Grids, Shape};
use crate::simd::Level;
use crate::solve::logic::{self, Difficulty};
use crate::solve::{self, Budget, Cancel, Goal};
use crate::symmetry::shuffled;

struct Dig {
    made: Made,
    /// The cells still to try; of two partners, only the first.
    untried: Vec<usize>,
    shortcuts: Option<Shortcuts>,
}

impl Dig {
    /// Settles what needs no search, and returns the next cell that does.
    fn next_question(&mut self) -> Option<usize> {
        loop {
            let position = self.untried.pop()?;
            match self.shortcuts.as_ref().and_then(|shortcuts| shortcuts.is_needed(position)) {
                None => return Some(position),
                Some(true) => {}
                Some(false) => self.remove([position; 2]),
            }
        }
    }

    fn remove(&mut self, positions: [usize; 2]) {
        positions.iter().for_each(|&position| self.made.puzzle[position] = 0);
        self.shortcuts.iter_mut().for_each(|shortcuts| shortcuts.remove(positions[0]));
    }
}

pub(super) fn dig(
    recipe: &Recipe,
    candidates: Vec<(Made, Rng)>,
    level: Level,
    cancel: &Cancel,
) -> Result<Vec<Made>> {
    let (shape, size) = (recipe.shape, recipe.shape.cell_count());
    let group = |position| [position, recipe.symmetry.partner(shape.side(), position)];
    // The scalar level stays plain, as the reference for the shortcuts too.
    let lone_classic =
        shape == Shape::CLASSIC && recipe.symmetry == Symmetry::None && !matches!(level, Level::Scalar);
    let begin = |(made, mut rng): (Made, Rng)| {
        let mut untried = shuffled(&mut rng, size);
        untried.retain(|&position| position <= group(position)[1]);
        Dig { untried, shortcuts: lone_classic.then(|| Shortcuts::new(&made.solution)), made }
    };
    let mut digs: Vec<Dig> = candidates.into_iter().map(begin).collect();
    // A budget would make the output depend on the machine.
    let budget = Budget { timeout: Duration::MAX, cancel: cancel.clone() };
    let (mut asked, mut cells, mut barred) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        asked.clear();
        cells.clear();
        barred.clear();
        for (number, dig) in digs.iter_mut().enumerate() {
            if let Some(position) = dig.next_question() {
                let start = cells.len();
                cells.extend_from_slice(&dig.made.puzzle);
                group(position).iter().for_each(|position| cells[start + position] = 0);
                asked.push((number, position));
                barred.push((position, dig.made.solution[position]));
            }
        }
        if asked.is_empty() {
            return Ok(digs.into_iter().map(|dig| dig.made).collect());
        }
        let puzzles = Grids::new(shape, &cells);
        let still_unique: Vec<bool> = if recipe.difficulty.is_some() && shape != Shape::CLASSIC {
            // Large minimal puzzles are hardly ever easy, so digging stops where singles do.
            puzzles
                .chunks(1)
                .map(|puzzle| logic::difficulty(puzzle, Difficulty::Easy) == Difficulty::Easy)
                .collect()
        } else {
            // With one clue gone, a second solution must differ in that very cell.
            let (barred, known) =
                if recipe.symmetry == Symmetry::None { (&barred[..], 0) } else { (&[][..], 1) };
            let all: Vec<usize> = (0..asked.len()).collect();
            let searches = solve::search_barred(
                level,
                puzzles,
                &all,
                barred,
                Goal { limit: known + 1, keep: 0 },
                &budget,
            );
            all.iter().map(|&index| searches.count(index) == Some(known)).collect()
        };
        cancel.check()?;
        for (&(number, position), _) in asked.iter().zip(still_unique).filter(|(_, unique)| *unique) {
            digs[number].remove(group(position));
        }
    }
}
