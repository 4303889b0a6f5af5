//! Grids in brackets: JSON, JSON Lines, and lists in source code.

mod code;
mod document;
mod json_lines;
mod objects;
mod scanner;

pub(super) use code::CodeReader;

use std::sync::Arc;

use super::text::{LineReader, Stream};
use super::{Format, Layout, RECORD_LIMIT, ReadOptions, Reader};
use crate::error::Result;

/// Whether a text opens as JSON does, and not as `[Puzzle]` or `{{5, 3` does.
pub(super) fn starts_like_json(head: &[u8]) -> bool {
    let head = scanner::significant(head);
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
    let reader = document::DocumentReader::new(stream, options)?;
    Ok((reader.objects.layout(Format::Json), Box::new(reader)))
}
