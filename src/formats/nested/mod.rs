//! Grids in brackets: JSON, JSON Lines, and lists in source code.

mod code;
mod document;
mod json_lines;
mod objects;
mod scanner;
mod spelling;
mod transpose;

pub(super) use code::CodeReader;
#[cfg(feature = "parquet")]
pub(super) use objects::inner_texts;

use std::sync::Arc;

use super::field::decode_text;
use super::text::{LineReader, Stream, lines};
use super::{Format, Layout, RECORD_LIMIT, ReadOptions, Reader};
use crate::error::Result;

/// Whether a text opens as JSON does, and not as `[Puzzle]` or `{{5, 3` does.
pub(super) fn starts_like_json(head: &[u8]) -> bool {
    let head = scanner::significant(head);
    let is_row = |line| spelling::row_width(line).is_some_and(spelling::is_row_width);
    if lines(head).take(2).filter(|line| is_row(line)).count() == 2 {
        return false;
    }
    match (head.first(), head.get(1..).and_then(|rest| scanner::significant(rest).first())) {
        (Some(b'{'), next) => matches!(next, None | Some(b'"' | b'}')),
        // A number in brackets before a grid is its label.
        (Some(b'['), Some(b'0'..=b'9')) => {
            head.iter().position(|&byte| byte == b']').is_none_or(|end| end > 12)
        }
        (Some(b'['), next) => matches!(next, None | Some(b'[' | b'{' | b'"' | b']' | b'-' | b'n')),
        _ => false,
    }
}

pub(super) fn open_json(mut stream: Stream, options: &ReadOptions) -> Result<(Layout, Box<dyn Reader>)> {
    stream.fill(RECORD_LIMIT + 1024)?;
    if options.from != Some(Format::Json)
        && let Some(syntax) = json_lines::detect(stream.whole_lines(usize::MAX), options)?
    {
        let layout = syntax.objects.layout(Format::Jsonl);
        let bytes_per_record = 2 * layout.shape.cell_count();
        let reader =
            LineReader { syntax: Arc::new(syntax), stream, preamble: None, bytes_per_record, spans: None };
        return Ok((layout, Box::new(reader)));
    }
    if stream.ended
        && stream.buffer.len() <= RECORD_LIMIT
        && let Some(rows) = transpose::by_rows(super::text::trim(&decode_text(&stream.buffer)), options)
    {
        stream.buffer = rows.into_bytes();
    }
    let reader = document::DocumentReader::new(stream, options)?;
    Ok((reader.objects.layout(Format::Json), Box::new(reader)))
}
