//! Solving as a person would, one explained step at a time, always with the easiest technique that applies.

mod step;

pub(crate) use step::Difficulty;
pub use step::{Step, Technique};

use crate::check::UnitTable;
use crate::grid::{Grids, Shape};
use crate::simd::ones;
use step::Reason;

struct Board {
    shape: Shape,
    table: &'static UnitTable,
    /// The candidates of each cell, and none once it is filled.
    options: Vec<u32>,
    open: usize,
}

/// The steps that fill one puzzle. Where no technique applies, a digit of `solution` is revealed.
pub(crate) fn steps<'a>(puzzle: Grids<'_>, solution: &'a [u8]) -> impl Iterator<Item = Step> + use<'a> {
    let mut board = Board::new(puzzle);
    std::iter::from_fn(move || board.next_step(Difficulty::Hard).or_else(|| board.reveal(solution)))
}

/// The first level up to `hardest` whose techniques fill one puzzle, or else `Expert`.
pub(crate) fn difficulty(puzzle: Grids<'_>, hardest: Difficulty) -> Difficulty {
    let mut board = Board::new(puzzle);
    let used =
        std::iter::from_fn(|| board.next_step(hardest)).map(|step| step.technique().difficulty()).max();
    if board.open == 0 { used.unwrap_or(Difficulty::Easy) } else { Difficulty::Expert }
}

/// `size` of the sets, by index, that have only `size` members among them, and those members. `useful`
/// may turn a find down.
fn closed_subset<T>(sets: &[u32], size: u32, useful: &impl Fn(u32, u32) -> Option<T>) -> Option<T> {
    fn extend<T>(
        sets: &[u32],
        size: u32,
        from: usize,
        [chosen, members]: [u32; 2],
        useful: &impl Fn(u32, u32) -> Option<T>,
    ) -> Option<T> {
        if chosen.count_ones() == size {
            return useful(chosen, members);
        }
        let fitting =
            (from..sets.len()).filter(|&at| sets[at] != 0 && (members | sets[at]).count_ones() <= size);
        fitting
            .into_iter()
            .find_map(|at| extend(sets, size, at + 1, [chosen | 1 << at, members | sets[at]], useful))
    }
    extend(sets, size, 0, [0, 0], useful)
}

impl Board {
    fn new(puzzle: Grids<'_>) -> Self {
        let (shape, open) = (puzzle.shape, puzzle.cells.len());
        let mut board =
            Self { shape, table: UnitTable::of(shape), options: vec![(1 << shape.side()) - 1; open], open };
        for (position, &clue) in puzzle.cells.iter().enumerate().filter(|(_, clue)| **clue != 0) {
            board.fill(position, usize::from(clue) - 1);
        }
        board
    }

    fn cells(&self, unit: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        self.table.get(unit).iter().map(|&position| usize::from(position))
    }

    fn fill(&mut self, position: usize, digit: usize) {
        for unit in self.shape.units_of(position) {
            self.cells(unit).for_each(|peer| self.options[peer] &= !(1 << digit));
        }
        self.options[position] = 0;
        self.open -= 1;
    }

    fn place(&mut self, technique: Technique, position: usize, digit: usize, unit: Option<usize>) -> Step {
        self.fill(position, digit);
        let (cell, unit) = (self.shape.cell(position), unit.map(|unit| self.shape.unit(unit)));
        Step {
            technique,
            reason: Reason::Placement { cell, digit: digit as u8 + 1, unit },
            eliminations: Vec::new(),
        }
    }

    fn next_step(&mut self, hardest: Difficulty) -> Option<Step> {
        use Technique::{HiddenPair, HiddenTriple, NakedPair, NakedTriple};

        if let Some(step) = self.single() {
            return Some(step);
        }
        if self.open == 0 || hardest == Difficulty::Easy {
            return None;
        }
        let subsets =
            [(NakedPair, 2, false), (HiddenPair, 2, true), (NakedTriple, 3, false), (HiddenTriple, 3, true)];
        let mut subsets = subsets.into_iter().filter(|_| hardest >= Difficulty::Hard);
        let step = self
            .locked()
            .or_else(|| subsets.find_map(|(technique, size, hidden)| self.subset(technique, size, hidden)))?;
        for &(cell, digit) in &step.eliminations {
            self.options[cell.position(self.shape)] &= !(1 << (digit - 1));
        }
        Some(step)
    }

    fn single(&mut self) -> Option<Step> {
        if let Some(position) = self.options.iter().position(|options| options.is_power_of_two()) {
            return Some(self.place(
                Technique::NakedSingle,
                position,
                self.options[position].trailing_zeros() as usize,
                None,
            ));
        }
        // Boxes first, where people look first.
        let (unit, digit) = (0..self.shape.unit_count()).rev().find_map(|unit| {
            let options = self.cells(unit).map(|position| self.options[position]);
            let (once, twice) =
                options.fold((0, 0), |(once, twice), each| (once | each, twice | once & each));
            ones(once & !twice).next().map(|digit| (unit, digit))
        })?;
        let position = self.cells(unit).find(|&position| self.options[position] >> digit & 1 == 1)?;
        Some(self.place(Technique::HiddenSingle, position, digit, Some(unit)))
    }

    /// A step that strikes `digits` from `cells`, unless none of them is there.
    fn strike(
        &self,
        technique: Technique,
        cells: impl Iterator<Item = usize>,
        digits: u32,
        reason: impl FnOnce() -> Reason,
    ) -> Option<Step> {
        let struck = |at: usize| {
            ones(self.options[at] & digits).map(move |digit| (self.shape.cell(at), digit as u8 + 1))
        };
        let eliminations: Vec<_> = cells.flat_map(struck).collect();
        (!eliminations.is_empty()).then(|| Step { technique, reason: reason(), eliminations })
    }

    fn locked(&self) -> Option<Step> {
        let shape = self.shape;
        (0..shape.unit_count()).rev().find_map(|unit| {
            ones(self.cells(unit).fold(0, |all, at| all | self.options[at])).find_map(|digit| {
                let mut homes = self
                    .cells(unit)
                    .filter(|&at| self.options[at] >> digit & 1 == 1)
                    .map(|at| shape.units_of(at));
                let first = homes.next()?;
                let shared = homes.fold([true; 3], |shared, units| {
                    std::array::from_fn(|kind| shared[kind] && units[kind] == first[kind])
                });
                let other = first[(0..3).find(|&kind| shared[kind] && first[kind] != unit)?];
                let outside = self.cells(other).filter(|&at| !shape.units_of(at).contains(&unit));
                let reason = || Reason::Locked {
                    digit: digit as u8 + 1,
                    within: shape.unit(unit),
                    along: shape.unit(other),
                };
                self.strike(Technique::LockedCandidates, outside, 1 << digit, reason)
            })
        })
    }

    /// A naked subset is cells with few digits among them; a hidden one, digits with few cells.
    fn subset(&self, technique: Technique, size: u32, hidden: bool) -> Option<Step> {
        (0..self.shape.unit_count()).find_map(|unit| {
            let by_cell: Vec<u32> = self.cells(unit).map(|at| self.options[at]).collect();
            let homes = |digit: usize| {
                by_cell.iter().rev().fold(0, |homes, options| homes << 1 | options >> digit & 1)
            };
            let sets = if hidden { (0..by_cell.len()).map(homes).collect() } else { by_cell.clone() };
            closed_subset(&sets, size, &|chosen, members| {
                let (places, digits) = if hidden { (members, chosen) } else { (chosen, members) };
                let cells = |places: u32| {
                    self.cells(unit)
                        .enumerate()
                        .filter(move |(index, _)| places >> index & 1 == 1)
                        .map(|(_, at)| at)
                };
                let reason = || Reason::Subset {
                    unit: self.shape.unit(unit),
                    cells: cells(places).map(|at| self.shape.cell(at)).collect(),
                    digits: ones(digits).map(|digit| digit as u8 + 1).collect(),
                    hidden,
                };
                let (targets, struck) = if hidden { (places, !digits) } else { (!places, digits) };
                self.strike(technique, cells(targets), struck, reason)
            })
        })
    }

    fn reveal(&mut self, solution: &[u8]) -> Option<Step> {
        let open = (0..self.options.len()).filter(|&at| self.options[at] != 0);
        let position = open.min_by_key(|&at| self.options[at].count_ones())?;
        Some(self.place(Technique::Reveal, position, usize::from(solution[position]) - 1, None))
    }
}
