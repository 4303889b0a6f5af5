//! For every grid, a new thread for each house: the classic pthread design.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::model::Rules;

pub(super) struct ByHouse;

impl Division for ByHouse {
    fn threads(&self, rules: &Rules) -> usize {
        rules.houses().len()
    }

    fn houses(&self, _: &Rules, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        std::iter::once(thread)
    }

    fn name(&self, rules: &Rules, thread: usize) -> String {
        rules.houses()[thread].worker_name()
    }
}
