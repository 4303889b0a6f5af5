//! K new threads share one grid: each takes a run of neighbouring units.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::grid::Shape;

pub(super) struct Chunk(pub usize);

impl Division for Chunk {
    fn threads(&self, _: Shape) -> usize {
        self.0
    }

    fn units(&self, shape: Shape, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        thread * shape.unit_count() / self.0..(thread + 1) * shape.unit_count() / self.0
    }
}
