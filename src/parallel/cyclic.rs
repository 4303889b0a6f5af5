//! K new threads share one grid: each takes every Kth house.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::model::Rules;

pub(super) struct Cyclic {
    pub threads: usize,
}

impl Division for Cyclic {
    fn threads(&self, _: &Rules) -> usize {
        self.threads
    }

    fn houses(&self, rules: &Rules, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        (thread..rules.houses().len()).step_by(self.threads)
    }
}
