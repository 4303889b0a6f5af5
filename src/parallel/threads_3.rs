//! Three new threads for every grid: the rows, the columns and the boxes. The last also takes any other houses.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::model::Rules;

pub(super) struct ByKind;

impl Division for ByKind {
    fn threads(&self, _: &Rules) -> usize {
        3
    }

    fn houses(&self, rules: &Rules, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        let side = rules.shape().side();
        let end = if thread < 2 { (thread + 1) * side } else { rules.houses().len() };
        thread * side..end
    }

    fn name(&self, _: &Rules, thread: usize) -> String {
        ["rows", "columns", "boxes"][thread].to_owned()
    }
}
