//! K new threads share one grid: each takes every Kth unit.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::grid::Shape;

pub(super) struct Cyclic(pub usize);

impl Division for Cyclic {
    fn threads(&self, _: Shape) -> usize {
        self.0
    }

    fn units(&self, shape: Shape, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        (thread..shape.unit_count()).step_by(self.0)
    }
}
