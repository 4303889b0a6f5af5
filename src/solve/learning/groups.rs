//! The candidates of a puzzle as variables, in groups of which exactly one is placed.
//!
//! There is a group for each cell, whose number is the cell's position, and one for each house and digit.

use crate::model::{Mask, Rules, all_digits, is_single};
use crate::simd::ones;

/// A variable's place in a group.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    pub group: u32,
    pub bit: Mask,
}

pub(super) struct Groups {
    /// For each group, the variable of each bit. In a cell the bits are digits, and in a house its cells.
    members: Vec<[u16; 32]>,
    /// For each group, the bits that have a variable, or `None` if a clue fills it.
    at_start: Vec<Option<Mask>>,
    /// Those of each variable, back to back. Its cell's comes first.
    memberships: Vec<Membership>,
    membership_starts: Vec<u32>,
}

impl Groups {
    /// A clue gets no variable, and nor does a candidate that a clue in one of its houses excludes.
    pub fn new(rules: &Rules, masks: &[Mask]) -> Self {
        let side = rules.shape().side();
        let mut at_start: Vec<Option<Mask>> =
            masks.iter().map(|&mask| (!is_single(mask)).then_some(0)).collect();
        let mut candidates = masks.to_vec();
        // For each cell and each of its houses: the group of that house's first digit, and the cell's bit in it.
        let mut houses_of = vec![Vec::new(); masks.len()];
        for house in rules.house_cells() {
            let cells = || house.iter().map(|&position| usize::from(position));
            let clues = cells().map(|position| masks[position]).filter(|&mask| is_single(mask));
            let missing = clues.fold(all_digits(side), |missing, clue| missing & !clue);
            for (bit, position) in cells().enumerate() {
                candidates[position] &= missing;
                if candidates[position] != 0 {
                    houses_of[position].push((at_start.len(), bit));
                }
            }
            at_start.extend((0..side).map(|digit| (missing >> digit & 1 == 1).then_some(0)));
        }

        let members = vec![[0; 32]; at_start.len()];
        let mut groups = Self { members, at_start, memberships: Vec::new(), membership_starts: vec![0] };
        for (position, houses) in houses_of.iter().enumerate() {
            for digit in ones(candidates[position]) {
                groups.join(position, digit);
                for &(first_group, bit) in houses {
                    groups.join(first_group + digit, bit);
                }
                groups.membership_starts.push(groups.memberships.len() as u32);
            }
        }
        groups
    }

    /// Puts the variable that is being added into a group.
    fn join(&mut self, group: usize, bit: usize) {
        self.members[group][bit] = self.variable_count() as u16;
        self.at_start[group] = self.at_start[group].map(|bits| bits | 1 << bit);
        self.memberships.push(Membership { group: group as u32, bit: 1 << bit });
    }

    pub fn variable_count(&self) -> usize {
        self.membership_starts.len() - 1
    }

    /// For each group, the bits of its members, or `None` if a clue fills it.
    pub fn at_start(&self) -> &[Option<Mask>] {
        &self.at_start
    }

    #[inline]
    pub fn members_at_start(&self, group: usize) -> Mask {
        self.at_start[group].unwrap_or(0)
    }

    #[inline]
    pub fn member(&self, group: usize, bit: usize) -> usize {
        self.members[group][bit % 32].into()
    }

    #[inline]
    pub fn of(&self, variable: usize) -> &[Membership] {
        &self.memberships
            [self.membership_starts[variable] as usize..self.membership_starts[variable + 1] as usize]
    }
}
