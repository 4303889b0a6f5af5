//! One writer for each output format.

mod csv;
mod drawing;
mod jsonl;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod table;
mod text;

use std::io::Write;
use std::sync::Arc;

#[cfg(feature = "xlsx")]
pub(super) use csv::push_csv_field;
pub(crate) use drawing::draw;
pub(crate) use jsonl::{rows, write_line};

use super::{Field, Format};
use crate::error::{Error, Result};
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

#[derive(Clone, Copy)]
pub(crate) struct WriteOptions {
    pub format: Format,
    /// Leave text in CSV as it is, even if a spreadsheet would run it.
    pub keep_formulas: bool,
    /// A table gets a `solution` column even if its first records have none.
    pub with_solutions: bool,
}

type Out<'a> = &'a mut (dyn Write + Send);

pub(crate) fn writer(options: WriteOptions, out: Out<'_>) -> Result<Box<dyn Writer + '_>> {
    Ok(match options.format {
        Format::Line | Format::Blocks | Format::Grid => Box::new(text::TextWriter::new(options.format, out)),
        Format::Csv => {
            Box::new(table::TableWriter::new(csv::CsvSink::new(out, options.keep_formulas), options))
        }
        Format::Jsonl => Box::new(jsonl::JsonlWriter(out)),
        Format::Npy => Box::new(npy::NpyWriter::new(out)?),
        #[cfg(feature = "parquet")]
        Format::Parquet => Box::new(table::TableWriter::new(parquet::ParquetSink::new(out), options)),
        other => return Err(Error::invalid(format_args!("this build cannot write {other}"))),
    })
}

/// The name under which another column is written, where its own is one that the grids take.
fn free_name(name: &str) -> std::borrow::Cow<'_, str> {
    let taken = ["puzzle", "solution"].iter().any(|ours| ours.eq_ignore_ascii_case(name));
    if taken { format!("original_{name}").into() } else { name.into() }
}
