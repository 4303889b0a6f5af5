//! CSV and TSV.
//!
//! `csv_core` escapes the fields. Its `Writer` is not used, because that decides by itself which fields get
//! quotes: it tests a byte at a time, and leaves out the semicolons and tabs at which a spreadsheet may
//! split.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use super::outgoing::{OutputColumn, OutputValue};
use super::{Compressor, Encoded, Outgoing, WriteOptions, Writer, late_column};
use crate::error::Result;
use crate::formats::Format;
use crate::formats::table::{Datum, Value};
use crate::model::push_line;

/// Writes one row of text, with quotes where they are needed. It does not guard against formulas.
pub(crate) fn write_row(
    out: &mut impl Write,
    delimiter: u8,
    fields: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<()> {
    let mut row = Vec::new();
    push_row(&mut row, delimiter, fields, |row, field| push_field(row, field.as_ref()));
    Ok(out.write_all(&row)?)
}

/// Writes one row of CSV, with an apostrophe before any field that a spreadsheet would run.
#[cfg(feature = "cli")]
pub(crate) fn write_guarded_row(
    out: &mut impl Write,
    fields: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<()> {
    let safe = |text: &str| if is_formula(text) { guarded(text) } else { text.to_owned() };
    write_row(out, b',', fields.into_iter().map(|field| safe(field.as_ref())))
}

fn delimiter(options: WriteOptions) -> u8 {
    if options.format == Format::Tsv { b'\t' } else { b',' }
}

/// Returns how many fields got an apostrophe.
pub(super) fn encode(
    outgoing: &Outgoing<'_>,
    columns: &[OutputColumn],
    options: WriteOptions,
    out: &mut Vec<u8>,
) -> u64 {
    let mut guarded_fields = 0;
    for &index in &outgoing.indices {
        push_row(out, delimiter(options), columns, |out, column| {
            match outgoing.value(column.origin, index) {
                None => {}
                Some(OutputValue::Grid(cells)) => push_line(out, cells),
                Some(OutputValue::Value(value)) => {
                    let text = value.to_text();
                    let needs_guard = is_formula(&text)
                        && !options.keep_formulas
                        && is_text(&value)
                        && !outgoing.is_grid(column.origin, index);
                    guarded_fields += u64::from(needs_guard);
                    if needs_guard { push_field(out, &guarded(&text)) } else { push_field(out, &text) }
                }
            }
        });
    }
    guarded_fields
}

/// Appends a row. `push` appends one of its fields.
fn push_row<T>(
    out: &mut Vec<u8>,
    delimiter: u8,
    fields: impl IntoIterator<Item = T>,
    mut push: impl FnMut(&mut Vec<u8>, T),
) {
    let start = out.len();
    for (position, field) in fields.into_iter().enumerate() {
        if position > 0 {
            out.push(delimiter);
        }
        push(out, field);
    }
    // Readers skip an empty line, so a row of one empty field needs quotes.
    if out.len() == start {
        out.extend_from_slice(b"\"\"");
    }
    out.push(b'\n');
}

/// False for typed values such as durations, whose text begins with a minus only as their sign.
fn is_text(value: &Value<'_>) -> bool {
    matches!(value.clone().into_datum(), Datum::Text(_) | Datum::Bytes(_))
}

/// Whether a spreadsheet would run the text as a formula. A signed number is harmless.
#[inline]
fn is_formula(text: &str) -> bool {
    if text.starts_with(|symbol: char| symbol.is_ascii_alphanumeric() || symbol == '.') {
        return false;
    }
    let is_number = || text.parse::<f64>().is_ok();
    text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number()
}

/// The apostrophe makes a spreadsheet show the text instead of running it.
fn guarded(text: &str) -> String {
    format!("'{text}")
}

/// A text as it was before it was guarded.
pub(crate) fn without_guard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

#[inline]
fn needs_quotes(text: &str) -> bool {
    // The test of whole blocks compiles to vector code, and spares every grid the slower search.
    let may_need =
        |block: &[u8; 16]| block.iter().fold(false, |found, &byte| found | (byte <= b',') | (byte == b';'));
    let bytes = text.as_bytes();
    bytes.last_chunk().is_none_or(|last| may_need(last) || bytes.as_chunks().0.iter().any(may_need))
        && bytes.iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'))
}

#[inline(always)]
fn push_field(out: &mut Vec<u8>, text: &str) {
    if needs_quotes(text) { push_quoted(out, text) } else { out.extend_from_slice(text.as_bytes()) }
}

fn push_quoted(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    let start = out.len();
    // Escaping at most doubles the length.
    out.resize(start + 2 * text.len(), 0);
    let (_, _, length) = csv_core::quote(text.as_bytes(), &mut out[start..], b'"', b'"', true);
    out.truncate(start + length);
    out.push(b'"');
}

/// Records need not all have the same columns, so the first ones wait until the header is known.
pub(super) struct CsvWriter<'a> {
    out: Compressor<'a>,
    options: WriteOptions,
    names: Vec<Arc<str>>,
    /// `None` once the header is written.
    waiting: Option<Vec<WaitingRows>>,
    waiting_bytes: usize,
    /// In the rows.
    guarded_fields: u64,
}

struct WaitingRows {
    names: Vec<Arc<str>>,
    text: Vec<u8>,
}

impl<'a> CsvWriter<'a> {
    pub fn new(out: Compressor<'a>, options: WriteOptions) -> Self {
        Self {
            out,
            options,
            names: Vec::new(),
            waiting: Some(Vec::new()),
            waiting_bytes: 0,
            guarded_fields: 0,
        }
    }

    fn guards_name(&self, name: &str) -> bool {
        is_formula(name) && !self.options.keep_formulas
    }

    fn write_header_and_waiting(&mut self) -> Result<()> {
        let Some(waiting) = self.waiting.take() else { return Ok(()) };
        if self.names.is_empty() {
            self.names.push("puzzle".into());
        }
        let spelled = |name: &Arc<str>| if self.guards_name(name) { guarded(name) } else { name.to_string() };
        let header: Vec<String> = self.names.iter().map(spelled).collect();
        write_row(&mut self.out, delimiter(self.options), header)?;
        waiting.iter().try_for_each(|rows| self.write_rows(&rows.names, &rows.text))
    }

    /// Writes rows that have the columns `names`, with each field moved to its place under the header.
    fn write_rows(&mut self, names: &[Arc<str>], rows: &[u8]) -> Result<()> {
        if names == self.names {
            return Ok(self.out.write_all(rows)?);
        }
        let positions: HashMap<&str, usize> = self.names.iter().map(AsRef::as_ref).zip(0..).collect();
        let place_of = |name: &Arc<str>| positions.get(&**name).copied().ok_or_else(|| late_column(name));
        let places = names.iter().map(place_of).collect::<Result<Vec<usize>>>()?;
        let delimiter = delimiter(self.options);
        for row in split_outside_quotes(rows, b'\n').filter(|row| !row.is_empty()) {
            let mut fields: Vec<&[u8]> = vec![&[]; self.names.len()];
            for (field, &place) in split_outside_quotes(row, delimiter).zip(&places) {
                fields[place] = field;
            }
            self.out.write_all(&fields.join(&delimiter))?;
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }
}

/// Splits text that [`encode`] wrote. An escaped quote is doubled there, so counting quotes is enough.
fn split_outside_quotes(text: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let mut is_quoted = false;
    text.split(move |&byte| {
        is_quoted ^= byte == b'"';
        byte == separator && !is_quoted
    })
}

impl Writer for CsvWriter<'_> {
    fn write(&mut self, encoded: &Encoded) -> Result<()> {
        let names = &encoded.names;
        self.guarded_fields += encoded.guarded;
        let Some(waiting) = &mut self.waiting else { return self.write_rows(names, &encoded.bytes) };
        super::add_names(&mut self.names, names)?;
        self.waiting_bytes += encoded.bytes.len() + size_of_val(names.as_slice());
        waiting.push(WaitingRows { names: names.clone(), text: encoded.bytes.clone() });
        if self.waiting_bytes >= self.options.group_bytes {
            self.write_header_and_waiting()?;
        }
        Ok(())
    }

    fn guarded_fields(&self) -> u64 {
        self.guarded_fields + self.names.iter().filter(|name| self.guards_name(name)).count() as u64
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.write_header_and_waiting()?;
        self.out.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_fields_that_could_be_split_get_quotes() {
        let row = |fields: &[&str]| {
            let mut out = Vec::new();
            write_row(&mut out, b',', fields).unwrap();
            String::from_utf8(out).unwrap()
        };
        assert_eq!(row(&["a b", "", "é!", "\"\""]), "a b,,é!,\"\"\"\"\"\"\n");
        assert_eq!(row(&[""]), "\"\"\n");
        for separator in [',', ';', '\t', '\n', '\r'] {
            assert_eq!(row(&[&format!("a{separator}b")]), format!("\"a{separator}b\"\n"));
        }
    }
}
