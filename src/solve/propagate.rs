//! The solver for any rules. It strikes the candidates that the rules exclude until nothing changes, and then
//! guesses.

use super::{Search, SearchResults};
use crate::model::{Mask, Relation, Rules, all_digits, fixed_digit, is_single};
use crate::random::Rng;
use crate::simd::ones;

/// Guesses between two looks at the clock.
const GUESSES_IN_A_TICK: usize = 256;
/// Cells visited before a search counts as stalled: about 100 ms.
const STALL_AFTER_CELLS: usize = 8_000_000;

/// With `rng`, the digit to try first in a cell is a random one.
pub(super) fn search(
    search: Search<'_>,
    chosen: &[usize],
    mut rng: Option<&mut Rng>,
    results: &mut SearchResults,
) {
    if chosen.is_empty() {
        return;
    }
    let propagator = Propagator::new(search.rules);
    for &index in chosen {
        search_one(&propagator, search, index, rng.as_deref_mut(), results);
    }
}

fn search_one(
    propagator: &Propagator<'_>,
    search: Search<'_>,
    index: usize,
    mut rng: Option<&mut Rng>,
    results: &mut SearchResults,
) {
    let deadline = search.budget.start();
    let mut masks = search.givens.candidates(search.rules.shape(), index);
    let cell_count = masks.len();
    // The cells that have become singles, and whose peers have yet to lose that digit.
    let mut newly_fixed: Vec<usize> =
        (0..cell_count).filter(|&position| is_single(masks[position])).collect();
    // For each guess, its cell, and all masks as they would be without the guessed digit.
    let mut guessed_cells: Vec<usize> = Vec::new();
    let mut saved_masks: Vec<Mask> = Vec::new();
    // How often a guess in each cell has failed. Cells that fail often are guessed first.
    let mut failures = vec![1u32; cell_count];
    let mut guesses = 0;

    if masks.contains(&0) {
        return;
    }
    loop {
        let is_alive = propagator.propagate(&mut masks, &mut newly_fixed).is_some();
        if is_alive && let Some(position) = choose_cell(&masks, &failures) {
            guesses += 1;
            if guesses % GUESSES_IN_A_TICK == 0 {
                if deadline.has_passed() {
                    return results.time_out(index);
                }
                if guesses * cell_count > STALL_AFTER_CELLS && results.hand_over(index, deadline.time_left())
                {
                    return;
                }
            }
            let digit = choose_digit(masks[position], rng.as_deref_mut());
            masks[position] &= !digit;
            saved_masks.extend_from_slice(&masks);
            guessed_cells.push(position);
            masks[position] = digit;
            newly_fixed.push(position);
            continue;
        }
        if is_alive && results.add_solution(index, |solution| write_digits(&masks, solution)) {
            return;
        }
        let Some(position) = guessed_cells.pop() else { return };
        failures[position] = failures[position].saturating_add(u32::from(!is_alive));
        let saved_start = saved_masks.len() - cell_count;
        masks.copy_from_slice(&saved_masks[saved_start..]);
        saved_masks.truncate(saved_start);
        newly_fixed.clear();
        if is_single(masks[position]) {
            newly_fixed.push(position);
        }
    }
}

fn write_digits(masks: &[Mask], solution: &mut [u8]) {
    for (digit, &mask) in solution.iter_mut().zip(masks) {
        *digit = fixed_digit(mask);
    }
}

/// The open cell with the fewest candidates for its failures, or `None` if all are fixed.
fn choose_cell(masks: &[Mask], failures: &[u32]) -> Option<usize> {
    let mut best = None;
    let (mut best_candidates, mut best_failures) = (1, 0);
    for (position, (&mask, &failed)) in masks.iter().zip(failures).enumerate() {
        if is_single(mask) {
            continue;
        }
        let (candidates, failed) = (u64::from(mask.count_ones()), u64::from(failed));
        if candidates * best_failures < best_candidates * failed {
            (best, best_candidates, best_failures) = (Some(position), candidates, failed);
        }
    }
    best
}

fn choose_digit(mask: Mask, rng: Option<&mut Rng>) -> Mask {
    let skipped = rng.map_or(0, |rng| rng.below(mask.count_ones()) as usize);
    ones(mask).nth(skipped).map_or(mask, |digit| 1 << digit)
}

/// The rules, arranged for striking candidates.
struct Propagator<'a> {
    rules: &'a Rules,
    /// For each cell, those that must differ from it.
    peers: Vec<Vec<u16>>,
    /// For each cell, those whose digit must be 2 or more away from its own.
    kept_apart: Vec<Vec<u16>>,
    has_cells_kept_apart: bool,
}

impl<'a> Propagator<'a> {
    fn new(rules: &'a Rules) -> Self {
        let mut peers = vec![Vec::new(); rules.shape().cell_count()];
        let mut kept_apart = peers.clone();
        for house in rules.house_cells() {
            for &position in house {
                peers[usize::from(position)].extend(house.iter().filter(|&&other| other != position));
            }
        }
        for constraint in rules.constraints() {
            let lists = match constraint.relation {
                Relation::Different => &mut peers,
                Relation::NotConsecutive => &mut kept_apart,
            };
            let [first, second] = constraint.positions;
            lists[usize::from(first)].push(second);
            lists[usize::from(second)].push(first);
        }
        for list in &mut peers {
            list.sort_unstable();
            list.dedup();
        }
        let has_cells_kept_apart = kept_apart.iter().any(|list| !list.is_empty());
        Self { rules, peers, kept_apart, has_cells_kept_apart }
    }

    /// Strikes candidates until no further cell becomes fixed. `None` at a dead end.
    fn propagate(&self, masks: &mut [Mask], newly_fixed: &mut Vec<usize>) -> Option<()> {
        loop {
            while let Some(position) = newly_fixed.pop() {
                let digit = masks[position];
                strike(masks, &self.peers[position], digit, newly_fixed)?;
                strike(masks, &self.kept_apart[position], digit << 1 | digit >> 1, newly_fixed)?;
            }
            if self.has_cells_kept_apart {
                self.strike_beside_narrow_cells(masks, newly_fixed)?;
            }
            self.fix_hidden_singles(masks, newly_fixed)?;
            if newly_fixed.is_empty() {
                return Some(());
            }
        }
    }

    /// A cell that is 4 or 5 leaves neither to the cells that are kept apart from it, and one that is 4, 5 or 6
    /// leaves no 5.
    fn strike_beside_narrow_cells(&self, masks: &mut [Mask], newly_fixed: &mut Vec<usize>) -> Option<()> {
        for (position, neighbours) in self.kept_apart.iter().enumerate() {
            let mask = masks[position];
            let lowest = mask & mask.wrapping_neg();
            if mask != lowest && mask < lowest << 3 {
                let near = |digit: usize| (0b111 << digit) >> 1;
                let near_every_candidate = ones(mask).fold(Mask::MAX, |common, digit| common & near(digit));
                strike(masks, neighbours, near_every_candidate, newly_fixed)?;
            }
        }
        Some(())
    }

    fn fix_hidden_singles(&self, masks: &mut [Mask], newly_fixed: &mut Vec<usize>) -> Option<()> {
        let all = all_digits(self.rules.shape().side());
        for house in self.rules.house_cells() {
            let (mut once, mut twice, mut fixed) = (0, 0, 0);
            for &position in house {
                let mask = masks[usize::from(position)];
                twice |= once & mask;
                once |= mask;
                fixed |= if is_single(mask) { mask } else { 0 };
            }
            if once != all {
                return None;
            }
            for digit in ones(once & !twice & !fixed) {
                // If its cell has just been fixed to another digit, this one has no place.
                let mut positions = house.iter().map(|&position| usize::from(position));
                let position = positions.find(|&position| masks[position] >> digit & 1 == 1)?;
                masks[position] = 1 << digit;
                newly_fixed.push(position);
            }
        }
        Some(())
    }
}

/// Takes `digits` from the candidates of some cells. `None` if one has none left.
#[inline]
fn strike(masks: &mut [Mask], positions: &[u16], digits: Mask, newly_fixed: &mut Vec<usize>) -> Option<()> {
    for &position in positions {
        let mask = &mut masks[usize::from(position)];
        if *mask & digits != 0 {
            *mask &= !digits;
            if *mask == 0 {
                return None;
            }
            if is_single(*mask) {
                newly_fixed.push(position.into());
            }
        }
    }
    Some(())
}
