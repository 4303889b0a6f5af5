//! A short CSV file of words, such as the key to some tests.

use std::path::Path;

use super::source::Source;
use super::table::csv::{BAD_QUOTE, CsvParser, Dialect, Parsed};
use crate::error::{Error, Result};

const MOST_BYTES: usize = 64 << 20;
const LONGEST_BYTE_ORDER_MARK: usize = 3;

/// The rows that are not empty, each with its line. The delimiter is the first of those that spreadsheets write.
pub(crate) fn read_small_table(path: &Path) -> Result<Vec<(u64, Vec<String>)>> {
    let mut source = Source::of_reader(std::fs::File::open(path)?);
    source.stream.fill(LONGEST_BYTE_ORDER_MARK)?;
    let mut stream = source.into_utf8(None).stream;
    stream.fill(MOST_BYTES + 1)?;
    let mut text = stream.buffered();
    if text.len() > MOST_BYTES {
        return Err(Error::limit("this table is past the limit of 64 MiB"));
    }
    let delimiter = text.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut parser = CsvParser::new(Dialect { delimiter, escape: None, is_markdown: false });
    let (mut rows, mut line) = (Vec::new(), 1);
    while !text.is_empty() {
        let Parsed::Row { bytes, lines } = parser.parse(text, true) else {
            return Err(Error::invalid(format_args!("line {line}: {BAD_QUOTE}")));
        };
        if parser.fields().any(|field| !field.trim().is_empty()) {
            rows.push((line, parser.fields().map(String::from).collect()));
        }
        (text, line) = (&text[bytes..], line + lines);
    }
    Ok(rows)
}
