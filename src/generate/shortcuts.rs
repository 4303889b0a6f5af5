//! Answers most questions about a classic puzzle's clues without a search.

use std::sync::LazyLock;

use crate::grid::Shape;

/// One bit a cell.
type Cells = u128;

struct Tables {
    units: [Cells; 27],
    units_of: [[usize; 3]; 81],
    /// A cell's row, column and box together.
    around: [Cells; 81],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let shape = Shape::CLASSIC;
    let units = std::array::from_fn(|unit| shape.unit(unit).positions(shape).map(|at| 1 << at).sum());
    let units_of: [[usize; 3]; 81] = std::array::from_fn(|at| shape.units_of(at));
    Tables { around: units_of.map(|own| own.iter().fold(0, |all, &unit| all | units[unit])), units, units_of }
});

pub(super) struct Shortcuts {
    tables: &'static Tables,
    /// From 0.
    digits: [u8; 81],
    /// Where each digit stands in each unit.
    homes: [[u8; 27]; 9],
    clues: Cells,
    is_clue: [bool; 81],
    /// The digits given in each unit.
    given: [u16; 27],
}

impl Shortcuts {
    pub fn new(solution: &[u8]) -> Self {
        let (tables, digits) = (&*TABLES, std::array::from_fn(|at| solution[at] - 1));
        let mut homes = [[0; 27]; 9];
        for (at, &digit) in digits.iter().enumerate() {
            tables.units_of[at].iter().for_each(|&unit| homes[usize::from(digit)][unit] = at as u8);
        }
        Self { tables, digits, homes, clues: (1 << 81) - 1, is_clue: [true; 81], given: [0x1ff; 27] }
    }

    pub fn remove(&mut self, position: usize) {
        self.clues &= !(1 << position);
        self.is_clue[position] = false;
        self.tables.units_of[position]
            .iter()
            .for_each(|&unit| self.given[unit] &= !(1 << self.digits[position]));
    }

    /// Whether the puzzle has a second solution without this clue, if that is plain to see.
    pub fn is_needed(&self, position: usize) -> Option<bool> {
        if self.is_single(position) {
            return Some(false);
        }
        (self.digits_can_swap(position) || self.lines_can_swap(position)).then_some(true)
    }

    /// Whether the other clues give this one as a naked or a hidden single.
    fn is_single(&self, position: usize) -> bool {
        let units = self.tables.units_of[position];
        if units.iter().fold(0, |seen, &unit| seen | self.given[unit]) == 0x1ff {
            return true;
        }
        let mut closed = self.clues;
        for home in self.homes[usize::from(self.digits[position])][..9].iter().map(|&home| usize::from(home))
        {
            closed |= self.tables.around[home]
                & Cells::from(self.is_clue[home] & (home != position)).wrapping_neg();
        }
        units.iter().fold(false, |single, &unit| single | (self.tables.units[unit] & !closed == 0))
    }

    /// Whether its digit and another can change places in a closed set of cells with no other clue.
    fn digits_can_swap(&self, position: usize) -> bool {
        let own = usize::from(self.digits[position]);
        // A digit given in one of the cell's units is no partner, which rules out most at once.
        let seen = self.tables.units_of[position].iter().fold(0, |seen, &unit| seen | self.given[unit]);
        crate::simd::ones(u32::from(!seen & 0x1ff)).any(|other| {
            let (mut reached, mut waiting): (Cells, Cells) = (1 << position, 1 << position);
            while waiting != 0 {
                let at = waiting.trailing_zeros() as usize;
                let homes = &self.homes[own + other - usize::from(self.digits[at])];
                let found =
                    self.tables.units_of[at].iter().fold(0, |found: Cells, &unit| found | 1 << homes[unit])
                        & !reached;
                if found & self.clues != 0 {
                    return false;
                }
                (reached, waiting) = (reached | found, waiting & (waiting - 1) | found);
            }
            true
        })
    }

    /// Whether its row or column can trade a cycle of digits, with no other clue, with another of its chute.
    fn lines_can_swap(&self, position: usize) -> bool {
        let [row, column, _] = self.tables.units_of[position];
        [(row, 9), (column, 1)].into_iter().any(|(line, stride)| {
            [1, 2].into_iter().any(|step| {
                let across = |at: usize| at + (line + step) % 3 * stride - line % 3 * stride;
                let mut at = position;
                while !self.is_clue[across(at)] {
                    at = usize::from(self.homes[usize::from(self.digits[across(at)])][line]);
                    if self.is_clue[at] {
                        return at == position;
                    }
                }
                false
            })
        })
    }
}
