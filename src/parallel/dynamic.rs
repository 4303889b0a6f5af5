//! K new threads share one grid: each takes the next unit from a shared counter.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::spawn::Division;
use crate::grid::Shape;

pub(super) struct Dynamic(pub usize);

impl Division for Dynamic {
    fn threads(&self, _: Shape) -> usize {
        self.0
    }

    fn units(&self, shape: Shape, _: usize, counter: &AtomicUsize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            Some(counter.fetch_add(1, Ordering::Relaxed)).filter(|&unit| unit < shape.unit_count())
        })
    }
}
