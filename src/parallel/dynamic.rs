//! K new threads share one grid: each takes the next house from a shared counter.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::spawn::Division;
use crate::model::Rules;

pub(super) struct Dynamic {
    pub threads: usize,
}

impl Division for Dynamic {
    fn threads(&self, _: &Rules) -> usize {
        self.threads
    }

    fn houses(&self, rules: &Rules, _: usize, counter: &AtomicUsize) -> impl Iterator<Item = usize> {
        let count = rules.houses().len();
        let taken = std::iter::repeat_with(|| counter.fetch_add(1, Ordering::Relaxed));
        taken.take_while(move |&house| house < count)
    }
}
