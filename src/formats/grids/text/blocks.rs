//! Grids of one row a line, with or without titles, gaps, labels and drawn boxes.

use std::sync::Arc;

use super::classify::{Class, Classifier, check_comment, trim};
use super::fast_blocks::BlockTemplate;
use super::framing::{Frame, Framer};
use super::rows::{RowStyle, counts_up, is_bar, tidy};
use crate::error::Result;
use crate::formats::grids::cells::{self, separates};
use crate::formats::grids::chunks::{ChunkSource, Window, Work, most_records, ready, take_whole_records};
use crate::formats::grids::{Decoded, LineCount, LineUse, OrFault};
use crate::formats::limits::{RECORD_LIMIT, record_too_long};
use crate::formats::source::Stream;
use crate::formats::source::lines::{lines, split_line};
use crate::model::Shape;
use crate::simd::{Level, vectorized};
use crate::words::quoted;

/// How a file lays out its blocks.
#[derive(Clone, Debug)]
pub(super) struct BlockLayout {
    pub style: RowStyle,
    /// Each row starts with its own number or letter.
    pub labelled: bool,
    /// A line that numbers the columns from 0 stands above each grid.
    pub numbered_columns: bool,
    /// A row of empty fields between grids is a gap, as a spreadsheet saves one.
    pub gap_rows: bool,
    /// This many empty lines always end a grid.
    pub hard_gap: usize,
    /// Two rulers in a row are the bottom of one grid and the top of the next.
    pub has_borders: bool,
    /// A number alone on a line between grids is a title or a size.
    pub number_titles: bool,
    /// Rows have bars, so a line of spaces is not a row of blanks.
    pub barred: bool,
}

impl BlockLayout {
    pub fn plain(style: RowStyle) -> Self {
        Self {
            style,
            labelled: false,
            numbered_columns: false,
            gap_rows: false,
            hard_gap: usize::MAX,
            has_borders: false,
            number_titles: false,
            barred: false,
        }
    }

    /// Whether a line of cells is a row wherever it stands, and whatever its digits are.
    fn is_plain(&self) -> bool {
        !self.labelled
            && !self.numbered_columns
            && !self.gap_rows
            && !matches!(self.style, RowStyle::Fixed(_))
    }

    /// The cells of a row, or how many it has.
    pub fn split<'a>(
        &self,
        line: &'a str,
        side: usize,
        cells: &mut Vec<&'a str>,
    ) -> std::result::Result<(), usize> {
        let rest = match &self.style {
            RowStyle::Delimited { delimiter, .. } if self.labelled => {
                line.split_once(*delimiter).map_or("", |(_, rest)| rest)
            }
            _ if self.labelled => {
                line.trim_start_matches(separates).trim_start_matches(|symbol| !separates(symbol))
            }
            _ => line,
        };
        self.style.split(rest, side, side, cells)
    }
}

/// All that is decided about a file of blocks.
pub(super) struct BlockFormat {
    pub classifier: Classifier,
    pub layout: BlockLayout,
    pub strict: bool,
    pub level: Level,
}

impl BlockFormat {
    pub fn shape(&self) -> Shape {
        self.classifier.codec.shape
    }

    /// The end of the last empty line after which a parser is sure to have no grid open, whatever came before.
    fn last_clean_break(&self, text: &[u8]) -> Option<usize> {
        let side = self.shape().side();
        // A break that is further back than a few grids is not worth looking for.
        let start = text.len().saturating_sub(32 * side * side + 1024);
        let tail: Vec<&[u8]> = lines(&text[start..]).skip(1).collect();
        let class = |line: &[u8]| self.classifier.classify(&tidy(&String::from_utf8_lossy(line)));
        let is_row = |line: &&[u8]| {
            line.iter().any(u8::is_ascii_alphanumeric)
                && class(line) == Class::Cells
                && self.layout.split(&tidy(&String::from_utf8_lossy(line)), side, &mut Vec::new()).is_ok()
        };
        let is_plain = !self.layout.labelled && !self.layout.numbered_columns && !self.layout.gap_rows;
        let is_clean = |&at: &usize| match &tail[..at] {
            [.., last] if self.layout.hard_gap == 1 => {
                is_row(last) || class(last) == Class::Ruler && at >= 2 && is_row(&tail[at - 2])
            }
            before => {
                is_plain
                    && at > side
                    && before[at - side - 1].is_empty()
                    && before[at - side..].iter().all(is_row)
            }
        };
        let at = (0..tail.len()).rev().filter(|&at| tail[at].is_empty()).find(is_clean)?;
        Some(tail.get(at + 1).map_or(text.len(), |next| next.as_ptr().addr() - text.as_ptr().addr()))
    }
}

struct Row {
    line: u64,
    text: String,
}

/// Takes lines one at a time, and adds the grids that they finish.
pub(super) struct BlockParser {
    format: Arc<BlockFormat>,
    framer: Framer<Row>,
    /// The grid being read has a title, so the next title ends it.
    titled: bool,
    /// A gap row has been skipped since the last row.
    after_gap_row: bool,
    any_row: bool,
    last_class: Class,
    template: Option<BlockTemplate>,
}

/// Where a block begins: the text from there on, and what came before it.
struct BlockStart<'a> {
    text: &'a [u8],
    lines: LineCount,
    records: usize,
}

/// One to three numbers and nothing else: a size, a count, or `K N`.
pub(super) fn header_numbers(line: &str) -> Option<Vec<u64>> {
    let number = |token: &str| {
        token.parse().ok().filter(|_| token.len() <= 9 && (token == "0" || !token.starts_with(['0', '+'])))
    };
    let numbers: Vec<u64> = cells::tokens(line).map(number).collect::<Option<_>>()?;
    (1..=3).contains(&numbers.len()).then_some(numbers)
}

impl BlockParser {
    pub fn new(format: Arc<BlockFormat>) -> Self {
        let framer = Framer::new(format.shape().side(), format.layout.hard_gap);
        Self {
            format,
            framer,
            titled: false,
            after_gap_row: false,
            any_row: false,
            last_class: Class::Empty,
            template: None,
        }
    }

    pub fn side(&self) -> usize {
        self.format.shape().side()
    }

    /// Whether it has nothing that a new parser would not have.
    fn is_fresh(&self) -> bool {
        self.framer.is_idle() && !self.titled && !self.any_row && self.last_class == Class::Empty
    }

    /// Reads some whole lines. They are numbered, and accounted for, in `count`.
    pub fn feed(&mut self, mut text: &[u8], count: &mut LineCount, out: &mut Decoded) {
        /// More rows than wait for a grid of any side, so that shorter lines cannot add up to the limit.
        const MOST_WAITING: usize = 700;
        let mut start = BlockStart { text, lines: *count, records: 0 };
        while !text.is_empty() {
            if self.framer.is_idle() && self.last_class != Class::Ruler {
                text = self.take_like_the_last(text, count, out);
                start = BlockStart { text, lines: *count, records: out.record_count() };
            }
            if text.is_empty() {
                return;
            }
            let (line, rest) = split_line(text);
            let number = count.total() + 1;
            count.add(self.take(&String::from_utf8_lossy(line), number, out), 1);
            let waiting = || self.framer.waiting().map(|row| row.text.len()).sum::<usize>();
            if line.len() > RECORD_LIMIT / MOST_WAITING && waiting().max(line.len()) > RECORD_LIMIT {
                out.error = Some((number, record_too_long()));
                return;
            }
            text = rest;
            if line.is_empty() && self.is_fresh() && out.record_count() == start.records + 1 {
                self.learn(&start, text, count, out);
            }
        }
    }

    /// The fast path. Returns the text that it leaves.
    fn take_like_the_last<'t>(
        &mut self,
        text: &'t [u8],
        count: &mut LineCount,
        out: &mut Decoded,
    ) -> &'t [u8] {
        let Some(template) = &self.template else { return text };
        let rest = vectorized!(self.format.level, simd => template.take(simd, text, count, out), else text);
        if rest.len() < text.len() {
            (self.titled, self.after_gap_row, self.any_row) = (false, false, false);
            self.last_class = Class::Empty;
        }
        rest
    }

    /// Takes the template of the block that goes from `start` up to `rest`, and made the last record.
    fn learn(&mut self, start: &BlockStart<'_>, rest: &[u8], count: &LineCount, out: &Decoded) {
        let Some(records) = out.runs().last().filter(|records| !records.is_empty()) else { return };
        let last = records.len() - 1;
        let Some(first_row) = records.lines[last].checked_sub(start.lines.total()).filter(|&line| line > 0)
        else {
            return;
        };
        if self.format.layout.is_plain() && records.fault(last).is_none() {
            let text = &start.text[..start.text.len() - rest.len()];
            let (codec, lines) = (&self.format.classifier.codec, count.since(&start.lines));
            self.template = BlockTemplate::learn(text, records.grids().get(last), codec, lines, first_row);
        }
    }

    /// Ends the grid being read.
    pub fn flush(&mut self, out: &mut Decoded) {
        self.framer.end_grid();
        self.push_finished(out);
    }

    fn push_finished(&mut self, out: &mut Decoded) {
        for frame in std::mem::take(&mut self.framer.finished) {
            let only_gaps = frame.rows.len() < self.side()
                && frame.rows.iter().all(|row| row.text.chars().all(separates));
            let records = out.run_of(self.format.shape());
            match self.decode(&frame) {
                Ok(grid) => records.push(frame.rows[0].line, &grid, None),
                Err(_) if only_gaps => {}
                Err(fault) => records.push_malformed(frame.rows[0].line, fault),
            }
        }
    }

    /// A line that is a malformed record by itself.
    fn push_lone_fault(&mut self, number: u64, fault: String, out: &mut Decoded) -> LineUse {
        self.flush(out);
        out.run_of(self.format.shape()).push_malformed(number, fault);
        LineUse::Record
    }

    pub fn take(&mut self, line: &str, number: u64, out: &mut Decoded) -> LineUse {
        let line = tidy(line);
        let class = self.classify(&line);
        let before = std::mem::replace(&mut self.last_class, class);
        let line_use = match class {
            Class::Cells => {
                self.titled &= !self.framer.between_grids() || self.framer.is_idle();
                (self.after_gap_row, self.any_row) = (false, true);
                self.framer.row(Row { line: number, text: line.into_owned() });
                LineUse::Record
            }
            Class::Empty => {
                self.framer.empty_line();
                if line.is_empty() && self.framer.is_idle() && matches!(before, Class::Cells | Class::Ruler) {
                    (self.titled, self.after_gap_row, self.any_row) = (false, false, false);
                }
                LineUse::Empty
            }
            Class::Ruler if self.format.layout.has_borders && before == Class::Ruler => {
                self.framer.end_grid();
                LineUse::Ruler
            }
            Class::Ruler => {
                self.framer.ruler();
                if line.contains(char::is_alphanumeric) { LineUse::Header } else { LineUse::Ruler }
            }
            Class::Comment => match check_comment(&line, &self.format.classifier.codec, number, out) {
                Some(fault) => self.push_lone_fault(number, fault, out),
                None => {
                    self.framer.ruler();
                    LineUse::Comment
                }
            },
            Class::Words if !self.format.strict => {
                self.take_title();
                LineUse::Words
            }
            Class::Words | Class::Placeholder => {
                self.push_lone_fault(number, format!("{} is not a grid", quoted(trim(&line))), out)
            }
        };
        self.push_finished(out);
        line_use
    }

    fn take_title(&mut self) {
        if self.titled || self.framer.between_grids() {
            self.framer.end_grid();
            (self.titled, self.after_gap_row) = (true, false);
        } else {
            self.framer.ruler();
        }
    }

    fn is_row(&self, line: &str) -> bool {
        self.format.layout.split(line, self.side(), &mut Vec::new()).is_ok()
    }

    fn classify(&mut self, line: &str) -> Class {
        if line.chars().all(separates) {
            return self.classify_gap(line);
        }
        let (layout, side, between_grids) = (&self.format.layout, self.side(), self.framer.between_grids());
        let class = self.format.classifier.classify(line);
        if between_grids && class != Class::Comment && self.numbers_columns(line) {
            return Class::Ruler;
        }
        match class {
            Class::Words | Class::Placeholder if self.is_row_with_remark(line) => Class::Cells,
            Class::Words
                if layout.labelled && self.is_row(line) && (!between_grids || line.len() < 4 * side) =>
            {
                Class::Cells
            }
            Class::Cells if between_grids && !self.is_row(line) => {
                let is_short_title =
                    trim(line).len() < side.min(8) && trim(line).starts_with(char::is_alphabetic);
                match layout.number_titles && header_numbers(line).is_some() {
                    true => Class::Words,
                    false if is_short_title => Class::Words,
                    false => Class::Cells,
                }
            }
            class => class,
        }
    }

    /// For a line of nothing but separators, which may be a row of blanks.
    fn classify_gap(&mut self, line: &str) -> Class {
        let (layout, between_grids) = (&self.format.layout, self.framer.between_grids());
        let is_blank_row = match &layout.style {
            RowStyle::Written => false,
            RowStyle::Delimited { .. } => self.is_row(line) && !(layout.labelled && between_grids),
            RowStyle::Fixed(_) if layout.barred => line.contains(is_bar) && !line.contains(['─', '━', '═']),
            RowStyle::Fixed(columns) => line.len() >= columns.width(),
        };
        let is_gap = layout.gap_rows && between_grids && !(self.after_gap_row && self.any_row);
        if is_blank_row && !is_gap {
            return Class::Cells;
        }
        self.after_gap_row |= is_blank_row;
        let is_empty = line.chars().all(|symbol| symbol.is_whitespace() || ",;".contains(symbol));
        if is_empty { Class::Empty } else { Class::Ruler }
    }

    /// A long remark beside a row of clues does not make the line a title.
    fn is_row_with_remark(&self, line: &str) -> bool {
        let (mut cells, mut row) = (Vec::new(), Vec::new());
        !self.format.layout.labelled
            && self.format.layout.split(line, self.side(), &mut cells).is_ok()
            && self.format.classifier.codec.push_cells(&cells, &mut row).is_ok()
            && row.iter().any(|&digit| digit > 0)
            && cells.iter().any(|cell| !cell.contains(char::is_alphabetic))
    }

    fn numbers_columns(&self, line: &str) -> bool {
        let (layout, labels) = (&self.format.layout, || cells::tokens(line));
        let lacks_label = match &layout.style {
            RowStyle::Delimited { delimiter, .. } => line.starts_with(*delimiter) || line.starts_with("\"\""),
            _ => true,
        };
        let is_expected = layout.labelled && lacks_label
            || layout.numbered_columns && labels().next() == Some("0")
            || labels().all(|label| label.len() > 1 && label.starts_with(['C', 'c']))
            || layout.barred && !line.contains(is_bar) && matches!(layout.style, RowStyle::Fixed(_));
        is_expected && labels().count() == self.side() && counts_up(labels())
    }

    fn decode(&self, frame: &Frame<Row>) -> OrFault<Vec<u8>> {
        let (codec, side, rows) = (&self.format.classifier.codec, self.side(), &frame.rows);
        if rows.len() != side {
            let is_square = rows.iter().all(|row| {
                RowStyle::Written.split(&row.text, rows.len(), rows.len(), &mut Vec::new()).is_ok()
            });
            let cause = match Shape::new(rows.len()).ok().filter(|_| is_square) {
                Some(other) => codec.other_size_advice(Some(other)),
                None if frame.may_be_shifted => {
                    "; no gaps stand between the grids, so the fault may be above, and the verdicts since then wrong".to_owned()
                }
                None if rows.len() + 1 == side => "; a row is missing".to_owned(),
                None if rows.len() < side => "; rows are missing".to_owned(),
                None => String::new(),
            };
            return Err(cells::wrong_row_count(rows.len(), side) + &cause);
        }
        let (mut all, mut cells) = (Vec::with_capacity(side * side), Vec::with_capacity(side));
        for (number, row) in (1..).zip(rows) {
            self.format
                .layout
                .split(&row.text, side, &mut cells)
                .map_err(|found| cells::wrong_row(number, found, side))?;
            all.extend_from_slice(&cells);
        }
        let mut grid = Vec::with_capacity(all.len());
        codec.decode_cells(&all, &mut grid).map(|()| grid)
    }
}

/// Text between two clean breaks goes to another thread. Where a file has none, it is parsed here.
pub(super) struct BlockChunks {
    parser: BlockParser,
    stream: Stream,
    /// The lines that are not handed on yet, since the rows of an open grid are numbered within them.
    held_lines: LineCount,
    is_finished: bool,
}

impl BlockChunks {
    pub fn new(format: Arc<BlockFormat>, stream: Stream, preamble: LineCount) -> Self {
        Self { parser: BlockParser::new(format), stream, held_lines: preamble, is_finished: false }
    }
}

impl ChunkSource for BlockChunks {
    fn next_chunk(&mut self, records: usize) -> Result<Option<Work>> {
        if self.is_finished {
            return Ok(None);
        }
        let format = Arc::clone(&self.parser.format);
        let shape = format.shape();
        let length = (records * 2 * shape.cell_count()).min(256 * 1024);
        let is_clean = std::cell::Cell::new(false);
        let up_to_a_break = |window: Window<'_>| {
            let end = format.last_clean_break(&window.text[..window.end]);
            is_clean.set(end.is_some());
            end.unwrap_or(window.end)
        };
        let mut out = Decoded::default();
        let Some(text) = take_whole_records(
            &mut self.stream,
            length,
            shape.side() * most_records(shape).max(2),
            up_to_a_break,
        )?
        else {
            out.error = Some((self.held_lines.total() + 1, record_too_long()));
            return Ok(Some(ready(out)));
        };
        if is_clean.get() && self.parser.is_fresh() {
            let mut lines = std::mem::take(&mut self.held_lines);
            return Ok(Some(Box::new(move |_, out| {
                BlockParser::new(format).feed(&text, &mut lines, out);
                out.lines = lines;
                Ok(())
            })));
        }
        self.is_finished = text.is_empty();
        self.parser.feed(&text, &mut self.held_lines, &mut out);
        if self.is_finished {
            self.parser.flush(&mut out);
        }
        if self.parser.framer.is_idle() {
            out.lines = std::mem::take(&mut self.held_lines);
        }
        Ok(Some(ready(out)))
    }
}
