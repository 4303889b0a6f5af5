//! One writer for each output format.

mod drawing;
mod text;

use std::io::Write;
use std::sync::Arc;

pub(crate) use drawing::draw;

use super::{Field, Format};
use crate::error::Result;
use crate::grid::Shape;

/// A record to write.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub shape: Shape,
    /// The grid, or the text that stands in its place.
    pub puzzle: std::result::Result<&'a [u8], &'a str>,
    pub solution: Option<&'a [u8]>,
    pub others: &'a [(Arc<str>, Field)],
}

impl<'a> Entry<'a> {
    pub fn grid(shape: Shape, cells: &'a [u8]) -> Self {
        Self { shape, puzzle: Ok(cells), solution: None, others: &[] }
    }
}

pub(crate) trait Writer: Send {
    fn write(&mut self, entry: Entry<'_>) -> Result<()>;

    /// Writes whatever had to wait for the end.
    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

pub(crate) fn writer<'a>(format: Format, out: &'a mut (dyn Write + Send)) -> Box<dyn Writer + 'a> {
    Box::new(text::TextWriter::new(format, out))
}
