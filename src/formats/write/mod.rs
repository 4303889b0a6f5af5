//! One writer for each output format.
//!
//! Writing has two steps. An [`Encoder`] turns records into bytes or columns on any thread, and a [`Writer`]
//! writes the results in order.

mod array;
#[cfg(feature = "parquet")]
mod arrow;
mod compression;
pub(crate) mod csv;
mod drawing;
mod joiner;
mod json;
mod npy;
mod outgoing;
#[cfg(feature = "cli")]
pub(crate) mod pictures;
mod replace;
mod respell;
mod rewrite;
mod text;

use std::io::Write;
use std::sync::Arc;

pub(crate) use super::table::json::push_json;
pub(crate) use drawing::{draw, draw_wide, draw_with_regions};
pub(crate) use json::write_line;
pub(crate) use outgoing::{AddedColumn, Outgoing};
pub(crate) use text::BlockStyle;

use super::limits::COLUMN_LIMIT;
use super::{Compression, Format, Keep};
use crate::error::{Error, Result};
use crate::message::{Setting, message};
use crate::model::Shape;
use crate::words::quoted;
use compression::Compressor;
use joiner::Joiner;

/// The usual [`WriteOptions::group_bytes`].
pub(crate) const GROUP_BYTES: usize = 6 << 20;

#[derive(Clone, Copy)]
pub(crate) struct WriteOptions {
    pub format: Format,
    pub compression: Option<Compression>,
    /// Keep the input's columns as they are. Otherwise the grids come first, in ninefold's own spelling.
    pub keep_columns: bool,
    /// Leave text in CSV as it is, even if a spreadsheet would run it.
    pub keep_formulas: bool,
    /// How many threads may compress at once.
    pub threads: usize,
    /// How many bytes of records are gathered before they are written. The first such group decides the
    /// columns of a table, and their types.
    pub group_bytes: usize,
    pub blocks: BlockStyle,
    #[cfg(feature = "cli")]
    pub book: crate::picture::BookStyle,
}

impl WriteOptions {
    /// What the reader must keep of each row for this output.
    pub fn rows_needed(self) -> Keep {
        match (self.keep_columns, self.format) {
            (true, format) if format.has_columns() || format == Format::Line => Keep::Everything,
            (_, format) if format.has_columns() || format.is_picture() => Keep::OtherColumns,
            _ => Keep::Grids,
        }
    }
}

/// Some records, ready to be written. Reusing one saves allocating its buffers again.
#[derive(Default)]
pub(crate) struct Encoded {
    /// `None` if there is no record.
    pub shape: Option<Shape>,
    pub count: usize,
    /// How many of the records have a solution.
    pub solutions: usize,
    /// How many fields of CSV got an apostrophe.
    guarded: u64,
    bytes: Vec<u8>,
    /// For `npz`.
    solution_bytes: Vec<u8>,
    /// The names of the columns, in a format that has them.
    names: Vec<Arc<str>>,
    #[cfg(feature = "parquet")]
    table: arrow::EncodedTable,
    #[cfg(feature = "cli")]
    pub exhibits: Vec<crate::picture::Exhibit>,
    /// Whether a picture may lack rules that its puzzle has in drawings or in words.
    pub may_lack_rules: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Encoder(pub WriteOptions);

impl Encoder {
    /// Replaces what `out` holds.
    pub fn encode(self, outgoing: &Outgoing<'_>, out: &mut Encoded) -> Result<()> {
        let options = self.0;
        outgoing.require_no_loss(options.format)?;
        out.count = outgoing.indices.len();
        out.shape = (out.count > 0).then_some(outgoing.records.shape);
        out.solutions = outgoing.indices.iter().filter(|&&index| outgoing.solution(index).is_some()).count();
        out.bytes.clear();
        out.solution_bytes.clear();
        let columns =
            if options.format.has_columns() { outgoing.columns(options.keep_columns) } else { Vec::new() };
        out.names = columns.iter().map(|column| Arc::clone(&column.name)).collect();
        match options.format {
            Format::Csv | Format::Tsv => {
                out.guarded = csv::encode(outgoing, &columns, options, &mut out.bytes)
            }
            Format::Jsonl | Format::Json => json::encode(outgoing, &columns, options.format, &mut out.bytes)?,
            Format::Npy | Format::Npz => npy::encode(outgoing, options.format, out),
            #[cfg(feature = "parquet")]
            Format::Parquet | Format::Arrow => out.table = arrow::encode(outgoing, &columns, options)?,
            #[cfg(feature = "cli")]
            Format::Svg | Format::Pdf => {
                out.exhibits = pictures::encode(outgoing, options.format)?;
                out.may_lack_rules = outgoing.indices.iter().any(|&index| outgoing.records.is_doubted(index));
            }
            _ => text::encode(outgoing, options, &mut out.bytes),
        }
        Ok(())
    }
}

/// Takes encoded records in order.
pub(crate) trait Writer: Send {
    fn write(&mut self, encoded: &Encoded) -> Result<()>;

    /// How many fields have got an apostrophe, so that a spreadsheet does not run them.
    fn guarded_fields(&self) -> u64 {
        0
    }

    /// Writes whatever had to wait for the end.
    fn finish(self: Box<Self>) -> Result<()>;
}

pub(crate) fn writer(options: WriteOptions, out: &mut (dyn Write + Send)) -> Result<Box<dyn Writer + '_>> {
    #[cfg(feature = "cli")]
    if options.format.is_picture() {
        return Ok(Box::new(pictures::PictureWriter::new(out, options)?));
    }
    let out = Compressor::new(out, options.compression)?;
    Ok(match options.format {
        Format::Line | Format::Jsonl => Box::new(Joiner::new(out, "", "", "")),
        Format::Blocks | Format::Grid => Box::new(Joiner::new(out, options.blocks.header, "\n", "")),
        Format::Json => Box::new(Joiner::new(out, "[", ",", "\n]\n")),
        Format::Csv | Format::Tsv => Box::new(csv::CsvWriter::new(out, options)),
        Format::Npy => Box::new(npy::ArrayWriter::new(out, false)?),
        #[cfg(feature = "zip")]
        Format::Npz => Box::new(npy::ArrayWriter::new(out, true)?),
        #[cfg(feature = "parquet")]
        Format::Parquet | Format::Arrow => Box::new(arrow::TableWriter::new(out, options)),
        other => return Err(Error::invalid(format_args!("this build cannot write {other}"))),
    })
}

fn late_column(name: &str) -> Error {
    let cause = format!("the column {} first appears after the table has begun", quoted(name));
    Error::invalid(message!(cause; Setting::To.to("jsonl"), " takes any columns"))
}

/// Adds the columns that a table does not have yet, each after the one that it follows in `more`.
fn add_names(names: &mut Vec<Arc<str>>, more: &[Arc<str>]) -> Result<()> {
    if names.is_empty() {
        names.extend_from_slice(more);
    }
    let mut next = 0;
    for name in more {
        if names.get(next) != Some(name) {
            match names.iter().position(|known| known == name) {
                Some(known) => next = known,
                None if names.len() >= COLUMN_LIMIT => {
                    return Err(Error::limit(
                        message!("the table has more than 2,000 columns"; Setting::To.to("jsonl"), " takes any"),
                    ));
                }
                None => names.insert(next, Arc::clone(name)),
            }
        }
        next += 1;
    }
    Ok(())
}
