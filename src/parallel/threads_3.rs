//! Three new threads for every grid: the rows, the columns and the boxes.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::grid::Shape;

pub(super) struct ByKind;

impl Division for ByKind {
    fn threads(&self, _: Shape) -> usize {
        3
    }

    fn units(&self, shape: Shape, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        thread * shape.side()..(thread + 1) * shape.side()
    }

    fn name(&self, _: Shape, thread: usize) -> String {
        ["rows", "columns", "boxes"][thread].to_owned()
    }
}
