//! For every grid, a new thread for the rows, one for the columns, and one for each box.

use std::sync::atomic::AtomicUsize;

use super::spawn::Division;
use crate::grid::Shape;

pub(super) struct ByBox;

impl Division for ByBox {
    fn threads(&self, shape: Shape) -> usize {
        2 + shape.side()
    }

    fn units(&self, shape: Shape, thread: usize, _: &AtomicUsize) -> impl Iterator<Item = usize> {
        let side = shape.side();
        if thread < 2 {
            thread * side..(thread + 1) * side
        } else {
            2 * side + thread - 2..2 * side + thread - 1
        }
    }

    fn name(&self, _: Shape, thread: usize) -> String {
        match thread {
            0 => "rows".to_owned(),
            1 => "columns".to_owned(),
            _ => format!("box-{}", thread - 1),
        }
    }
}
