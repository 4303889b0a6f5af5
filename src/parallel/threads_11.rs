//! For every grid, a new thread for the rows, one for the columns, and one for each box or other house.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::model::Rules;

pub(super) struct ByBox;

/// The house of a thread after the first two.
fn own_house(rules: &Rules, thread: usize) -> usize {
    2 * rules.shape().side() + thread - 2
}

impl Division for ByBox {
    fn threads(&self, rules: &Rules) -> usize {
        2 + rules.houses().len() - 2 * rules.shape().side()
    }

    fn houses(&self, rules: &Rules, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        let side = rules.shape().side();
        if thread < 2 {
            return thread * side..(thread + 1) * side;
        }
        let house = own_house(rules, thread);
        house..house + 1
    }

    fn name(&self, rules: &Rules, thread: usize) -> String {
        match thread {
            0 => "rows".to_owned(),
            1 => "columns".to_owned(),
            _ => rules.houses()[own_house(rules, thread)].worker_name(),
        }
    }
}
