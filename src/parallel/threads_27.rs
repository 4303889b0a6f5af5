//! For every grid, a new thread for each unit: the classic pthread design.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::grid::Shape;

pub(super) struct ByUnit;

impl Division for ByUnit {
    fn threads(&self, shape: Shape) -> usize {
        shape.unit_count()
    }

    fn units(&self, _: Shape, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        std::iter::once(thread)
    }

    fn name(&self, shape: Shape, thread: usize) -> String {
        shape.unit(thread).worker_name()
    }
}
