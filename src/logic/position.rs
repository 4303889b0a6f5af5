use super::{Reason, Step, Technique};
use crate::model::{Mask, Puzzles, Rules, Shape, digit_mask};
use crate::simd::ones;

/// A puzzle part way through being solved. Cells and units are given by their indices, and digits count from 0.
pub(super) struct Position {
    pub shape: Shape,
    rules: &'static Rules,
    /// Those of each cell, and none once it is filled.
    pub candidates: Vec<Mask>,
    open_cells: usize,
}

impl Position {
    pub fn new(puzzle: Puzzles<'_>) -> Self {
        let shape = puzzle.shape();
        let candidates = puzzle.givens().candidates(shape, 0);
        let mut position =
            Self { shape, rules: Rules::shared_classic(shape), candidates, open_cells: shape.cell_count() };
        for (cell, &clue) in puzzle.grids.get(0).iter().enumerate() {
            if clue != 0 {
                position.fill(cell, clue);
            }
        }
        position
    }

    pub fn is_full(&self) -> bool {
        self.open_cells == 0
    }

    pub fn cells_of(&self, unit: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        self.rules.cells_of(unit).iter().map(|&cell| usize::from(cell))
    }

    pub fn allows(&self, cell: usize, digit: usize) -> bool {
        self.candidates[cell] >> digit & 1 == 1
    }

    pub fn apply(&mut self, step: &Step) {
        if let Some((cell, digit)) = step.placement() {
            self.fill(cell.position(self.shape), digit);
        }
        for &(cell, digit) in step.eliminations() {
            self.candidates[cell.position(self.shape)] &= !digit_mask(digit);
        }
    }

    fn fill(&mut self, cell: usize, digit: u8) {
        for unit in self.shape.units_of(cell) {
            for peer in self.cells_of(unit) {
                self.candidates[peer] &= !digit_mask(digit);
            }
        }
        self.candidates[cell] = 0;
        self.open_cells -= 1;
    }

    /// A step that places a digit, because of `unit` if it is given.
    pub fn placement(&self, technique: Technique, cell: usize, digit: usize, unit: Option<usize>) -> Step {
        let unit = unit.map(|unit| self.shape.unit(unit));
        let reason = Reason::Placement { cell: self.shape.cell(cell), digit: digit as u8 + 1, unit };
        Step { technique, reason, eliminations: Vec::new() }
    }

    /// A step that strikes `digits` from `cells`, unless none of them is there.
    pub fn elimination(
        &self,
        technique: Technique,
        cells: impl Iterator<Item = usize>,
        digits: Mask,
        reason: impl FnOnce() -> Reason,
    ) -> Option<Step> {
        let mut eliminations = Vec::new();
        for cell in cells {
            for digit in ones(self.candidates[cell] & digits) {
                eliminations.push((self.shape.cell(cell), digit as u8 + 1));
            }
        }
        (!eliminations.is_empty()).then(|| Step { technique, reason: reason(), eliminations })
    }
}
