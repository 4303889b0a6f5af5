//! The parts of some rules, arranged so that a changed cell leads to whatever must look at it again.

use super::implied;
use super::parts::{Cases, Relation, RuleParts};
use super::sums::Sum;
use crate::model::{Mask, Placed, Rules};
use crate::simd::ones;

/// Rows of bits.
pub(super) struct BitRows {
    pub words: usize,
    bits: Vec<u64>,
}

impl BitRows {
    pub fn new(rows: usize, columns: usize) -> Self {
        let words = columns.div_ceil(64);
        Self { words, bits: vec![0; rows * words] }
    }

    #[inline]
    pub fn row(&self, row: u16) -> &[u64] {
        &self.bits[usize::from(row) * self.words..][..self.words]
    }

    #[inline]
    pub fn has(&self, row: u16, column: u16) -> bool {
        self.row(row)[usize::from(column / 64)] >> (column % 64) & 1 == 1
    }

    /// The set bits of a row.
    pub fn columns_of(&self, row: u16) -> impl Iterator<Item = u16> {
        let halves = self.row(row).iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        halves.enumerate().flat_map(|(number, half)| ones(half).map(move |bit| (32 * number + bit) as u16))
    }

    fn set(&mut self, row: u16, column: usize) {
        self.bits[usize::from(row) * self.words + column / 64] |= 1 << (column % 64);
    }

    /// Sets the bit of each of `cells` in the row of each other.
    pub fn connect(&mut self, cells: &[u16]) {
        for word in 0..self.words {
            let in_word = cells.iter().filter(|&&cell| usize::from(cell / 64) == word);
            let all = in_word.fold(0, |all, cell| all | 1 << (cell % 64));
            for &cell in cells {
                let own = if usize::from(cell / 64) == word { 1 << (cell % 64) } else { 0 };
                self.bits[usize::from(cell) * self.words + word] |= all & !own;
            }
        }
    }
}

/// For each set of candidates of one cell, those that a relation leaves to the other. A set is looked up five
/// digits at a time.
pub(super) struct Support([[Mask; 32]; 5]);

impl Support {
    fn new(side: usize, holds: impl Fn(u32, u32) -> bool) -> Self {
        let mut tables = [[0; 32]; 5];
        for digit in 0..side {
            let others = (0..side).filter(|&other| holds(digit as u32 + 1, other as u32 + 1));
            let (supported, bit) = (others.fold(0, |mask, other| mask | 1 << other), 1 << (digit % 5));
            for lower_digits in 0..bit {
                tables[digit / 5][bit + lower_digits] = tables[digit / 5][lower_digits] | supported;
            }
        }
        Self(tables)
    }

    #[inline]
    pub fn of(&self, mask: Mask) -> Mask {
        let lookup = |part: usize| self.0[part][mask as usize >> (5 * part) & 31];
        let of_ten = lookup(0) | lookup(1);
        if mask < 1 << 10 { of_ten } else { of_ten | lookup(2) | lookup(3) | lookup(4) }
    }
}

pub(super) enum Propagator<'a> {
    House(&'a [u16]),
    Sum(Sum),
    Run(&'a [u16]),
    /// Two sets of cells, one after the other, that hold the same digits.
    SameDigits(Vec<u16>),
    Cases(&'a Cases),
    Skyscraper(&'a [u16], usize),
    Checked(&'a Placed),
}

impl Propagator<'_> {
    pub fn cells(&self) -> &[u16] {
        match self {
            Self::House(cells) | Self::Run(cells) | Self::Skyscraper(cells, _) => cells,
            Self::Sum(sum) => &sum.cells,
            Self::SameDigits(cells) => cells,
            Self::Cases(cases) => &cases.cells,
            Self::Checked(placed) => &placed.cells,
        }
    }
}

/// What a network derives from the rules, beside the parts that they state. Deriving takes longer than most puzzles
/// take to solve.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::solve) enum Derived {
    Nothing,
    Quickly,
    /// It looks longer for good groupings of long sums.
    Thoroughly,
}

impl Derived {
    /// How many random groupings of each long sum are tried.
    fn regroupings(self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Quickly => 2,
            Self::Thoroughly => 32,
        }
    }
}

pub(in crate::solve) struct Network<'a> {
    pub rules: &'a Rules,
    /// For each cell, those that must differ from it.
    pub(super) peers: BitRows,
    pub(super) supports: Vec<Support>,
    /// Each related cell with the index of its support, by the cell whose candidates are looked up.
    related: Vec<(u16, u16, u16)>,
    related_starts: Vec<u32>,
    pub(super) propagators: Vec<Propagator<'a>>,
    /// For each cell, the propagators that it is in.
    pub(super) watchers: BitRows,
}

impl<'a> Network<'a> {
    pub fn new(rules: &'a Rules, parts: &'a RuleParts<'a>, derived: Derived) -> Self {
        let (side, cell_count) = (rules.shape().side(), rules.shape().cell_count());
        let peers = peers_of(rules, parts);
        let large_groups = parts.distinct.iter().copied().filter(|cells| cells.len() == side);
        let houses: Vec<&[u16]> = rules.house_cells().chain(large_groups).collect();

        let mut propagators: Vec<Propagator<'_>> =
            houses.iter().map(|cells| Propagator::House(cells)).collect();
        propagators
            .extend(parts.equations.iter().map(|equation| Propagator::Sum(Sum::new(equation, &peers))));
        propagators.extend(parts.runs.iter().map(|cells| Propagator::Run(cells)));
        propagators.extend(parts.cases.iter().map(Propagator::Cases));
        propagators
            .extend(parts.skyscrapers.iter().map(|&(cells, seen)| Propagator::Skyscraper(cells, seen)));
        propagators.extend(parts.checked.iter().map(|placed| Propagator::Checked(placed)));
        if derived != Derived::Nothing {
            let regrouped = parts
                .equations
                .iter()
                .take(implied::MOST_PARTS)
                .flat_map(|equation| Sum::regrouped(equation, &peers, derived.regroupings()));
            propagators.extend(regrouped.map(Propagator::Sum));
            let equations = implied::equations(rules, &houses, parts);
            propagators.extend(equations.iter().map(|equation| Propagator::Sum(Sum::new(equation, &peers))));
            propagators.extend(implied::leftovers(rules, &houses).into_iter().map(Propagator::SameDigits));
        }
        let mut watchers = BitRows::new(cell_count, propagators.len());
        for (index, propagator) in propagators.iter().enumerate() {
            propagator.cells().iter().for_each(|&cell| watchers.set(cell, index));
        }

        let (supports, related) = supports_of(side, parts, &peers);
        let mut related_starts = vec![0; cell_count + 1];
        related.iter().for_each(|&(cell, ..)| related_starts[usize::from(cell) + 1] += 1);
        (0..cell_count).for_each(|cell| related_starts[cell + 1] += related_starts[cell]);
        Self { rules, peers, supports, related, related_starts, propagators, watchers }
    }

    #[inline]
    pub fn related_to(&self, cell: u16) -> &[(u16, u16, u16)] {
        let cell = usize::from(cell);
        &self.related[self.related_starts[cell] as usize..self.related_starts[cell + 1] as usize]
    }
}

fn peers_of(rules: &Rules, parts: &RuleParts<'_>) -> BitRows {
    let (side, cell_count) = (rules.shape().side() as u32, rules.shape().cell_count());
    let mut peers = BitRows::new(cell_count, cell_count);
    rules.house_cells().chain(parts.distinct.iter().copied()).for_each(|cells| peers.connect(cells));
    for (cells, relation) in &parts.pairs {
        if !(1..=side).any(|digit| relation.holds(digit, digit)) {
            peers.connect(cells);
        }
    }
    // Of two equal cells, each differs from the other's peers.
    for &([first, second], _) in parts.pairs.iter().filter(|(_, relation)| *relation == Relation::Equal) {
        for (cell, twin) in [(first, second), (second, first)] {
            let inherited: Vec<u16> = peers.columns_of(twin).filter(|&peer| peer != cell).collect();
            for peer in inherited {
                peers.connect(&[cell, peer]);
            }
        }
    }
    peers
}

fn supports_of(side: usize, parts: &RuleParts<'_>, peers: &BitRows) -> (Vec<Support>, Vec<(u16, u16, u16)>) {
    let (mut keys, mut supports, mut related) = (Vec::new(), Vec::new(), Vec::new());
    for &([first, second], relation) in &parts.pairs {
        let must_differ = peers.has(first, second);
        let at = keys.iter().position(|key| *key == (relation, must_differ)).unwrap_or_else(|| {
            let holds = |a: u32, b: u32| relation.holds(a, b) && !(must_differ && a == b);
            supports.extend([Support::new(side, holds), Support::new(side, |a, b| holds(b, a))]);
            keys.push((relation, must_differ));
            keys.len() - 1
        }) as u16;
        related.extend([(first, second, 2 * at), (second, first, 2 * at + 1)]);
    }
    related.sort_unstable_by_key(|&(cell, ..)| cell);
    (supports, related)
}
