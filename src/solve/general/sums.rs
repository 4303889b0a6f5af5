//! The propagator for an equation.

use super::board::Board;
use super::network::BitRows;
use super::parts::Equation;
use super::sets::{LARGEST_LISTED_SIDE, MOST_CELLS, keep_sets, sets_adding_up, sum_of};
use crate::model::{Mask, is_single};
use crate::random::Rng;
use crate::simd::ones;

/// How often a random grouping of a long sum is improved.
const IMPROVEMENTS: usize = 16;

pub(super) struct Sum {
    /// Group after group.
    pub cells: Vec<u16>,
    pub groups: Vec<TermGroup>,
    pub total: i32,
}

/// Cells with the same factor, which all differ.
pub(super) struct TermGroup {
    pub cells: std::ops::Range<usize>,
    pub factor: i32,
}

#[derive(Clone, Copy, Default)]
struct Term {
    cell: u16,
    factor: i32,
}

/// What the open cells of a group can be at the extremes.
#[derive(Default)]
struct Extremes {
    /// The lowest digits that they can hold together, and the highest.
    lowest: Mask,
    highest: Mask,
    /// The sums of each one's own lowest and highest digit.
    own_lowest: i32,
    own_highest: i32,
}

fn lowest_digit(mask: Mask) -> i32 {
    mask.trailing_zeros() as i32 + 1
}

fn highest_digit(mask: Mask) -> i32 {
    32 - mask.leading_zeros() as i32
}

/// The digits from `least` to `most`, which may be out of range.
fn digits_between(least: i32, most: i32) -> Mask {
    ((1 << most.clamp(0, 31)) - 1) & !0 << (least - 1).clamp(0, 31)
}

/// Puts each term into the first group with its factor whose cells all differ from its own.
fn grouped(terms: &[(u16, i32)], peers: &BitRows) -> Vec<Vec<(u16, i32)>> {
    let mut groups: Vec<Vec<(u16, i32)>> = Vec::new();
    for &(cell, factor) in terms {
        let fits = |group: &&mut Vec<(u16, i32)>| {
            group.len() < MOST_CELLS
                && group.iter().all(|&(member, own)| own == factor && peers.has(member, cell))
        };
        match groups.iter_mut().find(fits) {
            Some(group) => group.push((cell, factor)),
            None => groups.push(vec![(cell, factor)]),
        }
    }
    groups
}

impl Sum {
    pub fn new(equation: &Equation, peers: &BitRows) -> Self {
        Self::of_groups(&grouped(&equation.terms, peers), equation.total)
    }

    /// The best of some random groupings of a long sum. Large groups bound it best, and each grouping sees what another misses.
    pub fn regrouped(equation: &Equation, peers: &BitRows, tries: usize) -> Vec<Self> {
        let first = grouped(&equation.terms, peers);
        if first.len() < 3 || !(8..=100).contains(&equation.terms.len()) {
            return Vec::new();
        }
        let merit = |groups: &[Vec<(u16, i32)>]| groups.iter().map(|group| group.len().pow(2)).sum::<usize>();
        let mut rng = Rng::with_seed(0);
        let mut found = Vec::new();
        for _ in 0..tries {
            let mut terms = equation.terms.clone();
            rng.shuffle(&mut terms);
            let mut groups = grouped(&terms, peers);
            // Terms that are taken group by group never make more groups than before.
            for _ in 0..IMPROVEMENTS {
                rng.shuffle(&mut groups);
                let next = grouped(&groups.concat(), peers);
                groups = std::cmp::max_by_key(groups, next, |groups| merit(groups));
            }
            groups.iter_mut().for_each(|group| group.sort_unstable());
            groups.sort_unstable();
            found.push((std::cmp::Reverse(merit(&groups)), groups));
        }
        found.sort_unstable();
        found.dedup();
        found.iter().take(2).map(|(_, groups)| Self::of_groups(groups, equation.total)).collect()
    }

    fn of_groups(groups: &[Vec<(u16, i32)>], total: i32) -> Self {
        let mut sum = Self { cells: Vec::new(), groups: Vec::new(), total };
        for terms in groups {
            let start = sum.cells.len();
            sum.cells.extend(terms.iter().map(|&(cell, _)| cell));
            sum.groups.push(TermGroup { cells: start..sum.cells.len(), factor: terms[0].1 });
        }
        sum
    }

    pub fn propagate(&self, board: &mut Board<'_>) -> Option<()> {
        // The open cells must add up to `rest`. The first of them are listed.
        let (mut rest, mut open_count, mut open_groups) = (self.total, 0, 0);
        let (mut open, mut factors) = ([0; 32], [0; 4]);
        let mut last_factor = 0;
        for group in &self.groups {
            let before = open_count;
            for &cell in &self.cells[group.cells.clone()] {
                let mask = board.mask(cell);
                let is_fixed = mask & (mask - 1) == 0;
                rest -= if is_fixed { group.factor * lowest_digit(mask) } else { 0 };
                open[open_count.min(31)] = cell;
                factors[open_count.min(3)] = group.factor;
                open_count += usize::from(!is_fixed);
            }
            if open_count > before {
                (open_groups, last_factor) = (open_groups + 1, group.factor);
            }
        }
        let side = board.network.rules.shape().side();
        let term = |at: usize| Term { cell: open[at], factor: factors[at] };
        match open_count {
            0 => (rest == 0).then_some(()),
            1 => board.keep(open[0], digit_for(rest, factors[0])),
            _ if open_groups == 1 && side <= LARGEST_LISTED_SIDE => {
                let sets = sets_adding_up(side, open_count, exact_quotient(rest, last_factor)?);
                keep_sets(board, &open[..open_count], sets.iter().copied())
            }
            2 => {
                let must_differ = board.network.peers.has(open[0], open[1]);
                let [first, second] =
                    pair([term(0), term(1)], [board.mask(open[0]), board.mask(open[1])], rest, must_differ);
                board.keep(open[0], first).and_then(|()| board.keep(open[1], second))
            }
            3 => triple(board, [term(0), term(1), term(2)], rest),
            _ => self.keep_within_bounds(board, rest),
        }
    }

    fn extremes(&self, board: &Board<'_>, group: &TermGroup) -> Extremes {
        let mut extremes = Extremes::default();
        // Each takes the first free digit from its own extreme on. The highest are gathered with their bits reversed.
        let take = |taken: Mask, mask: Mask| {
            let free = !taken & (mask & mask.wrapping_neg()).wrapping_neg();
            taken | free & free.wrapping_neg()
        };
        for mask in self.cells[group.cells.clone()]
            .iter()
            .map(|&cell| board.mask(cell))
            .filter(|&mask| !is_single(mask))
        {
            extremes.lowest = take(extremes.lowest, mask);
            extremes.highest = take(extremes.highest, 1 << mask.leading_zeros());
            extremes.own_lowest += lowest_digit(mask);
            extremes.own_highest += highest_digit(mask);
        }
        Extremes { highest: extremes.highest.reverse_bits(), ..extremes }
    }

    fn keep_within_bounds(&self, board: &mut Board<'_>, rest: i32) -> Option<()> {
        let mut found = std::mem::take(&mut board.scratch);
        found.clear();
        // How far the sum may lie above its least, and below its most.
        let (mut above_least, mut below_most) = (rest, -rest);
        for group in &self.groups {
            let Extremes { lowest, highest, own_lowest, own_highest } = self.extremes(board, group);
            let (least, most) = (sum_of(lowest), sum_of(highest));
            found.extend([lowest, highest, (least - own_lowest) as Mask, (own_highest - most) as Mask]);
            above_least -= group.factor * if group.factor > 0 { least } else { most };
            below_most += group.factor * if group.factor > 0 { most } else { least };
        }
        let mut outcome = (above_least >= 0 && below_most >= 0).then_some(());
        for (group, &[lowest, highest, forced_up, forced_down]) in self.groups.iter().zip(found.as_chunks().0)
        {
            let (up, down) = match group.factor {
                1 => (above_least, below_most),
                -1 => (below_most, above_least),
                factor if factor > 0 => (above_least / factor, below_most / factor),
                factor => (below_most / -factor, above_least / -factor),
            };
            if outcome.is_none() || lowest == 0 || up.min(down) >= highest_digit(highest) {
                continue;
            }
            // Every digit is near one of the lowest, and near one of the highest.
            let near_lowest = (0..up.min(31)).fold(lowest, |digits, _| digits | digits << 1);
            let near_highest = (0..down.min(31)).fold(highest, |digits, _| digits | digits >> 1);
            outcome = self.cells[group.cells.clone()].iter().try_for_each(|&cell| {
                let mask = board.mask(cell);
                let own = digits_between(
                    highest_digit(mask) - down - forced_down as i32,
                    lowest_digit(mask) + up + forced_up as i32,
                );
                if is_single(mask) { Some(()) } else { board.keep(cell, own & near_lowest & near_highest) }
            });
        }
        board.scratch = found;
        outcome
    }
}

#[inline(always)]
pub(super) fn exact_quotient(rest: i32, factor: i32) -> Option<i32> {
    match factor {
        1 | -1 => Some(rest * factor),
        _ => (rest % factor == 0).then(|| rest / factor),
    }
}

/// The digit that makes `rest` when it is multiplied by `factor`, or no candidate.
#[inline(always)]
fn digit_for(rest: i32, factor: i32) -> Mask {
    exact_quotient(rest, factor).filter(|digit| (1..=31).contains(digit)).map_or(0, |digit| 1 << (digit - 1))
}

/// The candidates with which two terms add up to `rest`.
#[inline(always)]
fn pair(terms: [Term; 2], masks: [Mask; 2], rest: i32, must_differ: bool) -> [Mask; 2] {
    let [first, second] = terms;
    if first.factor.abs() == 1 && second.factor == -first.factor {
        // The first digit is the second plus this.
        let by = rest * first.factor;
        let shifted = |mask: Mask, by: i32| if by >= 0 { mask << by } else { mask >> -by };
        if by.abs() >= 32 || by == 0 && must_differ {
            return [0, 0];
        }
        return [masks[0] & shifted(masks[1], by), masks[1] & shifted(masks[0], -by)];
    }
    let mut allowed = [0, 0];
    for digit in ones(masks[0]) {
        let others = if must_differ { masks[1] & !(1 << digit) } else { masks[1] };
        let other = others & digit_for(rest - first.factor * (digit as i32 + 1), second.factor);
        allowed = [allowed[0] | Mask::from(other != 0) << digit, allowed[1] | other];
    }
    allowed
}

fn triple(board: &mut Board<'_>, terms: [Term; 3], rest: i32) -> Option<()> {
    let peers = &board.network.peers;
    let [first, second, third] = terms;
    let differ = |a: Term, b: Term| peers.has(a.cell, b.cell);
    let mut allowed = [0; 3];
    for digit in ones(board.mask(first.cell)) {
        let left = |other: Term| board.mask(other.cell) & !(Mask::from(differ(first, other)) << digit);
        let rest = rest - first.factor * (digit as i32 + 1);
        let [of_second, of_third] =
            pair([second, third], [left(second), left(third)], rest, differ(second, third));
        allowed =
            [allowed[0] | Mask::from(of_second != 0) << digit, allowed[1] | of_second, allowed[2] | of_third];
    }
    terms.iter().zip(allowed).try_for_each(|(term, allowed)| board.keep(term.cell, allowed))
}
