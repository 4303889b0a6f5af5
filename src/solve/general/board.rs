//! The candidates of one puzzle, and the loop that strikes them until nothing changes.

use super::network::{Network, Propagator};
use super::{propagators, sets};
use crate::model::{Mask, is_single};

/// Where a dead end was found.
#[derive(Clone, Copy)]
pub(super) enum DeadEnd {
    /// While this cell's candidates were passed on to its peers and related cells.
    Cell(u16),
    Propagator(usize),
}

pub(super) struct Board<'a> {
    pub network: &'a Network<'a>,
    pub masks: Vec<Mask>,
    /// The cells whose change has yet to be passed on.
    changed: Vec<u16>,
    is_changed: Vec<bool>,
    /// A bit for each propagator that has yet to see a change.
    pending: Vec<u64>,
    pub scratch: Vec<Mask>,
}

impl<'a> Board<'a> {
    /// No mask may be empty.
    pub fn new(network: &'a Network<'a>, masks: Vec<Mask>) -> Self {
        let mut pending = vec![0; network.watchers.words];
        (0..network.propagators.len()).for_each(|index| pending[index / 64] |= 1 << (index % 64));
        let (changed, is_changed) = ((0..masks.len() as u16).collect(), vec![true; masks.len()]);
        Self { network, masks, changed, is_changed, pending, scratch: Vec::new() }
    }

    #[inline(always)]
    pub fn mask(&self, cell: u16) -> Mask {
        self.masks[usize::from(cell)]
    }

    /// Strikes a cell's other candidates. `None` if it has none left.
    #[inline(always)]
    pub fn keep(&mut self, cell: u16, allowed: Mask) -> Option<()> {
        let mask = &mut self.masks[usize::from(cell)];
        if *mask & !allowed == 0 {
            return Some(());
        }
        *mask &= allowed;
        if *mask == 0 {
            return None;
        }
        if !std::mem::replace(&mut self.is_changed[usize::from(cell)], true) {
            self.changed.push(cell);
        }
        Some(())
    }

    /// Strikes `digits` from the cells of one word of a set of cells.
    #[inline(always)]
    pub fn strike_in_word(&mut self, word: usize, mut cells: u64, digits: Mask) -> Option<()> {
        // Whether a cell has them cannot be predicted, so those that do are found without a branch first.
        let mut holders = 0;
        let masks = &self.masks[64 * word..];
        while cells != 0 {
            let bit = cells.trailing_zeros();
            holders |= u64::from(masks[bit as usize] & digits != 0) << bit;
            cells &= cells - 1;
        }
        while holders != 0 {
            self.keep((64 * word) as u16 + holders.trailing_zeros() as u16, !digits)?;
            holders &= holders - 1;
        }
        Some(())
    }

    /// After a dead end, the masks are of no use until they are replaced.
    pub fn propagate(&mut self) -> Result<(), DeadEnd> {
        let outcome = self.run_until_settled();
        if outcome.is_err() {
            self.changed.drain(..).for_each(|cell| self.is_changed[usize::from(cell)] = false);
            self.pending.fill(0);
        }
        outcome
    }

    fn run_until_settled(&mut self) -> Result<(), DeadEnd> {
        let mut next = 0;
        loop {
            while let Some(cell) = self.changed.pop() {
                self.is_changed[usize::from(cell)] = false;
                self.pass_on(cell).ok_or(DeadEnd::Cell(cell))?;
            }
            let Some(index) = self.take_pending(next).or_else(|| self.take_pending(0)) else { return Ok(()) };
            self.run(&self.network.propagators[index]).ok_or(DeadEnd::Propagator(index))?;
            next = index + 1;
        }
    }

    #[inline(always)]
    fn pass_on(&mut self, cell: u16) -> Option<()> {
        let (network, mask) = (self.network, self.mask(cell));
        if is_single(mask) {
            for (word, &peers) in network.peers.row(cell).iter().enumerate() {
                self.strike_in_word(word, peers, mask)?;
            }
        }
        for &(_, other, support) in network.related_to(cell) {
            self.keep(other, network.supports[usize::from(support)].of(mask))?;
        }
        for (pending, watchers) in self.pending.iter_mut().zip(network.watchers.row(cell)) {
            *pending |= watchers;
        }
        Some(())
    }

    /// The first pending propagator from an index on. They take turns, so that each sees many changes at once.
    #[inline(always)]
    fn take_pending(&mut self, from: usize) -> Option<usize> {
        let mut wanted = !0 << (from % 64);
        for (word, bits) in self.pending.iter_mut().enumerate().skip(from / 64) {
            if *bits & wanted != 0 {
                let bit = (*bits & wanted).trailing_zeros() as usize;
                *bits &= !(1 << bit);
                return Some(64 * word + bit);
            }
            wanted = !0;
        }
        None
    }

    #[inline(always)]
    fn run(&mut self, propagator: &Propagator<'_>) -> Option<()> {
        match propagator {
            Propagator::House(cells) => propagators::house(self, cells),
            Propagator::Sum(sum) => sum.propagate(self),
            Propagator::Run(cells) => sets::run(self, cells),
            Propagator::SameDigits(cells) => propagators::same_digits(self, cells),
            Propagator::Cases(cases) => propagators::cases(self, cases),
            Propagator::Skyscraper(cells, seen) => propagators::skyscraper(self, cells, *seen),
            Propagator::Checked(placed) => propagators::checked(self, placed),
        }
    }
}
