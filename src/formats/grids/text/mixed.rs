//! Free text under `--size mixed`, where each line or block shows its own side.

use std::sync::Arc;

use super::blocks::{BlockFormat, BlockLayout, BlockParser};
use super::classify::{Class, Classifier, without_comment};
use super::line::{LineFormat, grid_tokens};
use super::rows::{RowStyle, tidy, without_remark};
use crate::error::Result;
use crate::formats::ReadOptions;
use crate::formats::grids::cells::{self, separates};
use crate::formats::grids::chunks::{ChunkSource, Work, ready, take_whole_records};
use crate::formats::grids::codec::own_codec;
use crate::formats::grids::{Codec, Decoded, LineCount, LineUse, notations};
use crate::formats::limits::record_too_long;
use crate::formats::source::Stream;
use crate::formats::source::lines::lines;
use crate::model::Shape;

/// Few, as each may be a grid of the largest side.
const LINES_IN_A_CHUNK: usize = 250;

pub(super) struct MixedChunks {
    stream: Stream,
    blocks: BlockParser,
    /// The last line was no row, so the next row may begin a block of another side.
    after_gap: bool,
    /// Lines are numbered from the start of the file, and handed on at its end.
    lines: LineCount,
    is_finished: bool,
    options: ReadOptions,
}

fn block_parser(shape: Shape, options: &ReadOptions) -> Result<BlockParser> {
    let classifier = Classifier::new(Codec::infer(shape, &[], options)?, shape.side(), &[]);
    let layout = BlockLayout::plain(RowStyle::Written);
    Ok(BlockParser::new(Arc::new(BlockFormat {
        classifier,
        layout,
        strict: options.strict,
        level: options.level,
    })))
}

/// The shape of the block that has this row.
fn shape_of_row(line: &str) -> Option<Shape> {
    let row = without_remark(without_comment(line));
    let is_spaced =
        cells::tokens(row).all(|token| token.len() <= 2) && cells::tokens(row).any(|token| token.len() == 1);
    let marks = row.chars().filter(|&symbol| !separates(symbol)).count();
    Shape::new(if is_spaced || marks > 9 { cells::tokens(row).count() } else { marks }).ok()
}

impl MixedChunks {
    pub fn new(stream: Stream, options: &ReadOptions) -> Result<Self> {
        let blocks = block_parser(Shape::CLASSIC, options)?;
        Ok(Self {
            stream,
            blocks,
            after_gap: true,
            lines: LineCount::default(),
            is_finished: false,
            options: options.clone(),
        })
    }

    /// The reader for a line that is a whole grid. Sixteen numbers with spaces between are a row.
    fn reader_of_line(&self, line: &str) -> Option<LineFormat> {
        let clues = notations::with_clues_in_place(line, &self.options);
        let line = clues.as_deref().unwrap_or(line);
        let packed = grid_tokens(line)
            .filter(|token| token.len() >= 16)
            .filter_map(own_codec)
            .max_by_key(|codec| codec.shape.side());
        let spread = || {
            own_codec(line)
                .filter(|codec| codec.shape.side() >= 6)
                .map(|codec| (codec, Some(RowStyle::Written)))
        };
        let (codec, spread) = packed.map(|codec| (codec, None)).or_else(spread)?;
        let classifier = Classifier::new(codec.clone(), codec.shape.cell_count(), &[]);
        Some(LineFormat { classifier, spread, paired: false, options: self.options.clone() })
    }

    fn take(&mut self, line: &str, out: &mut Decoded) -> Result<LineUse> {
        let number = self.lines.total() + 1;
        if let Some(reader) = self.reader_of_line(line) {
            self.blocks.flush(out);
            out.close_runs(None);
            let mut rows = LineFormat::new_rows();
            let line_use = match reader.classifier.codec.require_decided() {
                Ok(_) => reader.parse_line(line, number, &mut rows, out),
                Err(error) => return Err(error.on_line(number)),
            };
            reader.finish(rows, out);
            self.after_gap = true;
            return Ok(line_use);
        }
        let is_cells = Classifier::new(Codec::numeric(Shape::CLASSIC), 9, &[]).classify(line) == Class::Cells;
        if self.after_gap
            && is_cells
            && let Some(shape) = shape_of_row(&tidy(line)).filter(|shape| shape.side() != self.blocks.side())
        {
            self.blocks.flush(out);
            self.blocks = block_parser(shape, &self.options)?;
        }
        let line_use = self.blocks.take(line, number, out);
        self.after_gap = line_use != LineUse::Record;
        // So many cells are no row, and a damaged line must not join the next one.
        if is_cells && grid_tokens(line).any(|token| token.len() > 12) {
            self.blocks.flush(out);
            self.after_gap = true;
        }
        Ok(line_use)
    }
}

impl ChunkSource for MixedChunks {
    fn next_chunk(&mut self, _: usize) -> Result<Option<Work>> {
        if self.is_finished {
            return Ok(None);
        }
        let mut out = Decoded::default();
        let Some(text) =
            take_whole_records(&mut self.stream, 64 * 1024, LINES_IN_A_CHUNK, |window| window.end)?
        else {
            out.error = Some((self.lines.total() + 1, record_too_long()));
            return Ok(Some(ready(out)));
        };
        for line in lines(&text) {
            let line_use = self.take(&String::from_utf8_lossy(line), &mut out)?;
            self.lines.add(line_use, 1);
        }
        self.is_finished = text.is_empty();
        if self.is_finished {
            self.blocks.flush(&mut out);
            out.lines = self.lines;
        }
        Ok(Some(ready(out)))
    }
}
