//! K new threads share one grid: each takes a run of neighbouring houses.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::model::Rules;

pub(super) struct Chunked {
    pub threads: usize,
}

impl Division for Chunked {
    fn threads(&self, _: &Rules) -> usize {
        self.threads
    }

    fn houses(&self, rules: &Rules, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        let count = rules.houses().len();
        thread * count / self.threads..(thread + 1) * count / self.threads
    }
}
