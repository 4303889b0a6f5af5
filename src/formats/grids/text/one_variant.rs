//! A file whose lines are the items of one puzzle for Interactive Sudoku Solver.

use super::is_comment;
use crate::error::Result;
use crate::formats::Format;
use crate::formats::grids::chunks::{ChunkSource, Opened, Work, ready};
use crate::formats::grids::variants::{self, iss};
use crate::formats::grids::{Codec, Decoded, Layout, LineUse};
use crate::formats::limits::{RECORD_LIMIT, record_too_long};
use crate::formats::source::Stream;
use crate::formats::source::lines::lines;
use crate::model::Shape;

/// `None` unless every line has one item, and there are several.
pub(super) fn open(stream: &mut Stream) -> Result<Option<Opened>> {
    stream.fill(RECORD_LIMIT + 1)?;
    let all: Vec<_> = lines(stream.whole_lines(usize::MAX)).map(String::from_utf8_lossy).collect();
    let is_item = |line: &&str| !line.trim().is_empty() && !is_comment(line);
    let items: Vec<&str> = all.iter().map(AsRef::as_ref).filter(is_item).collect();
    if items.len() < 2 || !items.iter().all(|line| iss::is_one_item(line)) {
        return Ok(None);
    }
    if !stream.ends_within(RECORD_LIMIT) {
        return Err(record_too_long());
    }
    let first_line = all.iter().position(|line| is_item(&line.as_ref())).unwrap_or(0) as u64 + 1;
    let mut decoded = Decoded::default();
    match variants::read(&items.join("\n")).unwrap_or_else(|| Err("these items are no puzzle".to_owned())) {
        Ok(entry) => decoded.push_entry(first_line, &entry, None),
        Err(fault) => decoded.run_of(Shape::CLASSIC).push_malformed(first_line, fault),
    }
    decoded.lines.add(LineUse::Record, all.len() as u64);
    let layout = Layout::new(Format::Line, &Codec::numeric(decoded.runs()[0].shape));
    let notes =
        vec![format!("each of its {} lines holds one item, so they are read as one puzzle", items.len())];
    Ok(Some(Opened { layout, chunks: Box::new(OneChunk(Some(decoded))), notes }))
}

struct OneChunk(Option<Decoded>);

impl ChunkSource for OneChunk {
    fn next_chunk(&mut self, _: usize) -> Result<Option<Work>> {
        Ok(self.0.take().map(ready))
    }
}
