//! Pencil marks that are drawn as nine rows of nine groups.

use std::borrow::Cow;

use super::classify::{Class, Classifier, check_comment, is_comment, trim};
use super::framing::{Frame, Framer};
use super::line::LineFormat;
use crate::error::Result;
use crate::formats::grids::Entry;
use crate::formats::grids::cells::{wrong_row, wrong_row_count};
use crate::formats::grids::chunks::{ChunkSource, Opened, Work, most_records, ready, take_whole_records};
use crate::formats::grids::notations::allows_classic;
use crate::formats::grids::notations::pencil_marks::{are_candidates, grid_of, groups};
use crate::formats::grids::{Codec, Decoded, Layout, LineCount, LineUse, OrFault};
use crate::formats::limits::record_too_long;
use crate::formats::source::Stream;
use crate::formats::source::lines::lines;
use crate::formats::{Format, Keep, ReadOptions};
use crate::model::{Grid, Mask, Shape, is_single};

/// Longer lines are whole grids.
const LONGEST_ROW: usize = 200;

/// Whether the first lines of a text have the rows of such a grid, and few other rows.
pub(super) fn is_drawn_in(sample: &[Cow<'_, str>], options: &ReadOptions) -> bool {
    let (mut masks, mut text, mut other_rows) = (Vec::new(), String::new(), 0);
    for line in sample
        .iter()
        .map(|line| trim(line))
        .filter(|line| line.contains(|symbol: char| symbol.is_ascii_digit()))
    {
        match groups(line).filter(|row| row.len() == 9) {
            Some(row) => {
                masks.extend(row);
                text.extend([line, "\n"]);
            }
            None => other_rows += usize::from(!line.contains(char::is_alphabetic) && line.len() < 81),
        }
    }
    masks.len() >= 5 * 9
        && masks.len() / 9 > other_rows
        && are_candidates(&masks, &text)
        && allows_classic(options)
}

pub(super) fn open(stream: Stream, options: &ReadOptions) -> Opened {
    let codec = Codec::numeric(Shape::CLASSIC);
    let layout = Layout::new(Format::Blocks, &codec);
    let options = ReadOptions { keep: Keep::Grids, ..options.clone() };
    let other_lines =
        LineFormat { classifier: Classifier::new(codec, 81, &[]), spread: None, paired: false, options };
    let framer = Framer::new(9, usize::MAX);
    let chunks = DrawnMarks { stream, framer, other_lines, lines: LineCount::default(), is_finished: false };
    Opened { layout, chunks: Box::new(chunks), notes: Vec::new() }
}

struct Row {
    line: u64,
    /// `None` if it has more than groups of digits.
    groups: Option<Vec<Mask>>,
}

struct DrawnMarks {
    stream: Stream,
    framer: Framer<Row>,
    /// Reads titles, and grids that stand on one line.
    other_lines: LineFormat,
    /// Lines are numbered from the start of the file, and handed on at its end.
    lines: LineCount,
    is_finished: bool,
}

impl DrawnMarks {
    fn take(&mut self, line: &str, out: &mut Decoded) -> LineUse {
        let (number, line) = (self.lines.total() + 1, trim(line));
        let groups = groups(line);
        let classifier = &self.other_lines.classifier;
        match &groups {
            _ if line.is_empty() => {
                self.framer.empty_line();
                return LineUse::Empty;
            }
            Some(groups) if groups.is_empty() => {
                self.framer.ruler();
                return LineUse::Ruler;
            }
            // A marker may begin a row, and it is also the sign of a comment.
            Some(groups) if groups.len() == 9 => {}
            _ if is_comment(line) && check_comment(line, &classifier.codec, number, out).is_none() => {
                self.framer.ruler();
                return LineUse::Comment;
            }
            _ if line.len() <= LONGEST_ROW
                && line.split_whitespace().count() >= 4
                && classifier.classify(line) == Class::Cells => {}
            _ => {
                self.framer.end_grid();
                self.push_finished(out);
                return self.other_lines.parse_line(line, number, &mut LineFormat::new_rows(), out);
            }
        }
        self.framer.row(Row { line: number, groups });
        LineUse::Record
    }

    fn push_finished(&mut self, out: &mut Decoded) {
        for frame in std::mem::take(&mut self.framer.finished) {
            let line = frame.rows[0].line;
            match puzzle_of(frame) {
                Ok(puzzle) => out.push_entry(line, &Entry::new(puzzle, None), None),
                Err(fault) => out.run_of(Shape::CLASSIC).push_malformed(line, fault),
            }
        }
    }
}

fn puzzle_of(frame: Frame<Row>) -> OrFault<Grid> {
    if frame.rows.len() != 9 {
        return Err(wrong_row_count(frame.rows.len(), 9));
    }
    let mut masks = Vec::new();
    for (number, row) in (1..).zip(frame.rows) {
        let groups = row
            .groups
            .ok_or_else(|| format!("row {number} has more than groups of distinct digits from 1 to 9"))?;
        if groups.len() != 9 {
            return Err(wrong_row(number, groups.len(), 9));
        }
        masks.extend(groups);
    }
    let puzzle = grid_of(&masks)?;
    let is_complete = masks.iter().all(|&mask| is_single(mask));
    Ok(if is_complete { Grid::trusted(Shape::CLASSIC, puzzle.cells()) } else { puzzle })
}

impl ChunkSource for DrawnMarks {
    fn next_chunk(&mut self, _: usize) -> Result<Option<Work>> {
        if self.is_finished {
            return Ok(None);
        }
        let mut out = Decoded::default();
        let most_lines = most_records(Shape::CLASSIC);
        let Some(text) = take_whole_records(&mut self.stream, 128 * 1024, most_lines, |window| window.end)?
        else {
            out.error = Some((self.lines.total() + 1, record_too_long()));
            return Ok(Some(ready(out)));
        };
        for line in lines(&text) {
            let line_use = self.take(&String::from_utf8_lossy(line), &mut out);
            self.lines.add(line_use, 1);
            self.push_finished(&mut out);
        }
        self.is_finished = text.is_empty();
        if self.is_finished {
            self.framer.end_grid();
            self.push_finished(&mut out);
            out.lines = self.lines;
        }
        Ok(Some(ready(out)))
    }
}
