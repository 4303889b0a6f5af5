//! How far each candidate reaches, for all of them at once. This tells from where, and how deep, the ordered
//! search of `simple` must go; from the other candidates it would find nothing.
//!
//! A chain alternates between ON and OFF, and each step from OFF to ON is a strong link. Only a candidate with a
//! partner can be turned ON, so only those get a bit in the sets here.

use std::ops::BitOrAssign;

use super::graph::{Graph, Id, Links, NO_ID};
use crate::logic::geometry::PEERS;

#[derive(Clone, Copy, Default, PartialEq)]
struct Set([u64; 4]);

impl Set {
    const CAPACITY: usize = 256;

    #[inline]
    fn insert(&mut self, bit: u8) {
        self.0[usize::from(bit / 64)] |= 1 << (bit % 64);
    }

    #[inline]
    fn has(&self, bit: u8) -> bool {
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 == 1
    }

    #[inline]
    fn common(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.common(other).0.iter().fold(0, |any, word| any | word) != 0
    }

    fn bits(self) -> impl Iterator<Item = usize> {
        let [low, high] = [0, 2].map(|word| u128::from(self.0[word]) | u128::from(self.0[word + 1]) << 64);
        let in_word = crate::logic::geometry::cells_in;
        in_word(low).chain(in_word(high).map(|bit| 128 + bit))
    }
}

impl BitOrAssign<&Set> for Set {
    #[inline]
    fn bitor_assign(&mut self, other: &Set) {
        for word in 0..4 {
            self.0[word] |= other.0[word];
        }
    }
}

pub(super) struct Reach<'a> {
    graph: &'a Graph<'a>,
    /// The candidates that have a partner. Their index here is their bit.
    linked: Vec<Id>,
    bit_of: Vec<u8>,
    /// For each candidate, those of its rivals that have a bit.
    rival_sets: Vec<Set>,
    /// For each bit, its partners.
    partner_sets: Vec<Set>,
    /// The same two as flat lists of pairs, over which a loop has one end to predict.
    rivalries: Vec<(Id, u8)>,
    partnerships: Vec<(u8, Id)>,
    /// By the number of strong links less 1, and then by bit: what is ON if that one is OFF.
    from_off: Vec<Vec<Set>>,
    /// The same by candidate, if that one is ON.
    from_on: Vec<Vec<Set>>,
}

impl<'a> Reach<'a> {
    /// `None` if too many candidates have a partner.
    pub fn new(graph: &'a Graph<'a>, links: Links) -> Option<Self> {
        let mut linked = vec![0; graph.len()];
        let mut is_linked = vec![false; graph.len()];
        let mut bit_of = vec![0; graph.len()];
        let mut count = 0;
        for (id, candidate) in graph.candidates.iter().enumerate() {
            // Without branches, here and below, as they would often be mispredicted.
            is_linked[id] =
                candidate.partners[links.forcing_groups()].iter().fold(NO_ID, |all, id| all & id) != NO_ID;
            (linked[count], bit_of[id]) = (id as Id, count as u8);
            count += usize::from(is_linked[id]);
        }
        if count > Set::CAPACITY {
            return None;
        }
        linked.truncate(count);
        let (mut rival_sets, mut partner_sets) =
            (vec![Set::default(); graph.len()], vec![Set::default(); count]);
        let (mut rivalries, mut partnerships) = (Vec::with_capacity(12 * count), vec![(0, 0); 4 * count + 1]);
        let mut partnership_count = 0;
        for (bit, &id) in (0..=u8::MAX).zip(&linked) {
            rivalries.extend(graph.rivals(id, links).iter().map(|&rival| (rival, bit)));
            for &partner in &graph.candidate(id).partners[links.forcing_groups()] {
                partnerships[partnership_count] = (bit, partner);
                partnership_count += usize::from(partner != NO_ID);
            }
        }
        partnerships.truncate(partnership_count);
        for &(rival, bit) in &rivalries {
            rival_sets[usize::from(rival)].insert(bit);
        }
        for &(bit, partner) in &partnerships {
            partner_sets[usize::from(bit)].insert(bit_of[usize::from(partner)]);
        }
        let (from_off, from_on) = (Vec::new(), Vec::new());
        Some(Self {
            graph,
            linked,
            bit_of,
            rival_sets,
            partner_sets,
            rivalries,
            partnerships,
            from_off,
            from_on,
        })
    }

    /// Follows one more strong link from each candidate that is OFF. Returns whether any reaches further.
    pub fn extend_from_off(&mut self) -> bool {
        let mut sets = self.partner_sets.clone();
        if let Some(from_on) = self.from_on.last() {
            for &(bit, partner) in &self.partnerships {
                sets[usize::from(bit)] |= &from_on[usize::from(partner)];
            }
        }
        let is_new = self.from_off.last() != Some(&sets);
        self.from_off.push(sets);
        is_new
    }

    /// Lets each candidate that is ON catch up with those that are OFF.
    pub fn extend_from_on(&mut self) {
        let from_off = self.from_off.last().map_or(&[][..], Vec::as_slice);
        let mut sets = vec![Set::default(); self.graph.len()];
        for &(rival, bit) in &self.rivalries {
            sets[usize::from(rival)] |= &from_off[usize::from(bit)];
        }
        self.from_on.push(sets);
    }

    /// The candidates that are ON if they are OFF, as far as links have been followed.
    pub fn true_candidates(&self) -> impl Iterator<Item = Id> {
        let sets = (0..=u8::MAX).zip(self.from_off.last().into_iter().flatten());
        sets.filter(|(bit, set)| set.has(*bit)).map(|(bit, _)| self.linked[usize::from(bit)])
    }

    /// The candidates that are OFF if they are ON.
    pub fn false_candidates(&self) -> impl Iterator<Item = Id> {
        let sets = self.from_on.last().into_iter().flatten().zip(&self.rival_sets);
        (0..).zip(sets).filter(|(_, (set, rivals))| set.meets(rivals)).map(|(id, _)| id)
    }

    /// Every candidate that can be on a cycle of at most `longest` nodes that strikes something.
    ///
    /// Such a cycle has an ON node and an OFF node of one digit, which both see a third candidate.
    pub fn cycle_starts(&self, longest: usize) -> Vec<Id> {
        let graph = self.graph;
        let Some(from_off) = self.from_off.last() else { return Vec::new() };
        let mut with_digit = [Set::default(); 9];
        for (bit, &id) in (0..=u8::MAX).zip(&self.linked) {
            with_digit[usize::from(graph.candidate(id).digit)].insert(bit);
        }
        let mut starts = Set::default();
        for (on_bit, &on) in (0..=u8::MAX).zip(&self.linked) {
            let (cell, digit) =
                (usize::from(graph.candidate(on).cell), usize::from(graph.candidate(on).digit));
            let closes_a_cycle = |off_bit: usize| {
                let off = self.linked[off_bit];
                let victims =
                    PEERS[cell] & PEERS[usize::from(graph.candidate(off).cell)] & graph.cells_with[digit];
                let back = || links_until(&self.from_off, off_bit, |set| set.has(on_bit));
                off != on
                    && victims != 0
                    && self.links_to_off(on, off).saturating_add(back()).max(2) <= longest / 2
            };
            if !from_off[usize::from(on_bit)].common(&with_digit[digit]).bits().any(closes_a_cycle) {
                continue;
            }
            starts.insert(on_bit);
            for bit in self.from_on.last().into_iter().flat_map(|sets| sets[usize::from(on)].bits()) {
                let there = links_until(&self.from_on, on.into(), |set| set.has(bit as u8));
                let back = links_until(&self.from_on, self.linked[bit].into(), |set| set.has(on_bit));
                if there.saturating_add(back) <= longest / 2 {
                    starts.insert(bit as u8);
                }
            }
        }
        starts.bits().map(|bit| self.linked[bit]).collect()
    }

    /// The fewest strong links by which one candidate ON turns another OFF.
    fn links_to_off(&self, on: Id, off: Id) -> usize {
        let rivals = &self.rival_sets[usize::from(off)];
        if rivals.has(self.bit_of[usize::from(on)]) {
            return 0;
        }
        links_until(&self.from_on, on.into(), |set| set.meets(rivals))
    }
}

/// The fewest strong links with which the set at `index` passes a test.
fn links_until(levels: &[Vec<Set>], index: usize, test: impl Fn(&Set) -> bool) -> usize {
    levels.iter().position(|sets| test(&sets[index])).map_or(usize::MAX, |level| level + 1)
}
