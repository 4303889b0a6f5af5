//! Grids of one row a line, with or without titles, gaps, labels and drawn boxes.

use super::classify::{Class, Classifier, trim};
use super::framing::Framer;
use super::rows::{RowStyle, counts_up, is_bar};
use super::{Stream, lines};
use crate::error::Result;
use crate::formats::cells::{self, Decoded, separates};
use crate::formats::field::decode_text;
use crate::formats::{Chunk, RECORD_LIMIT, Reader, Records, record_too_long};

/// The habits of a file of blocks.
#[derive(Clone, Debug)]
pub(super) struct Habits {
    pub style: RowStyle,
    /// Each row starts with its own number or letter.
    pub labelled: bool,
    /// A line that numbers the columns from 0 stands above each grid.
    pub numbered_columns: bool,
    /// A row of empty fields between grids is a gap, as a spreadsheet saves one.
    pub gap_rows: bool,
    /// This many empty lines always end a grid.
    pub hard_gap: usize,
    /// A number alone on a line between grids is a title or a size.
    pub number_titles: bool,
    /// Rows have bars, so a line of spaces is not a row of blanks.
    pub barred: bool,
}

impl Habits {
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

struct Row {
    line: u64,
    text: String,
}

pub(super) struct Blocks {
    classifier: Classifier,
    habits: Habits,
    framer: Framer<Row>,
    line: u64,
    /// The grid being read has a title, so the next title ends it.
    titled: bool,
    /// A gap row has been skipped since the last row.
    after_gap_row: bool,
    any_row: bool,
}

/// One to three numbers and nothing else: a size, a count, or `K N`.
pub(super) fn header_numbers(line: &str) -> Option<Vec<u64>> {
    let number = |token: &str| {
        token.parse().ok().filter(|_| token.len() <= 9 && (token == "0" || !token.starts_with(['0', '+'])))
    };
    let numbers: Vec<u64> = cells::tokens(line).map(number).collect::<Option<_>>()?;
    (1..=3).contains(&numbers.len()).then_some(numbers)
}

impl Blocks {
    pub fn new(classifier: Classifier, habits: Habits, lines_before: u64) -> Self {
        let framer = Framer::new(classifier.codec.shape.side(), habits.hard_gap);
        Self {
            classifier,
            habits,
            framer,
            line: lines_before,
            titled: false,
            after_gap_row: false,
            any_row: false,
        }
    }

    fn side(&self) -> usize {
        self.classifier.codec.shape.side()
    }

    /// Reads some whole lines, and adds the grids that they finish.
    pub fn feed(&mut self, text: &[u8], is_last: bool) -> Records {
        let mut records = Records::new(self.classifier.codec.shape);
        for line in lines(text) {
            self.line += 1;
            let line = decode_text(line);
            self.take(&line, &mut records);
            let long = line.len() > RECORD_LIMIT / Self::MOST_WAITING;
            if long
                && self.framer.waiting().map(|row| row.text.len()).sum::<usize>().max(line.len())
                    > RECORD_LIMIT
            {
                records.error = Some((self.line, record_too_long()));
                break;
            }
        }
        if is_last {
            self.framer.end_grid();
        }
        for (rows, adrift) in std::mem::take(&mut self.framer.finished) {
            let only_gaps =
                rows.len() < self.side() && rows.iter().all(|row| row.text.chars().all(separates));
            match self.decode(&rows, adrift) {
                Ok(grid) => records.push(rows[0].line, &grid, None),
                Err(_) if only_gaps => {}
                Err(fault) => records.push_malformed(rows[0].line, fault, ""),
            }
        }
        records
    }

    /// More rows than wait for a grid of any side, so that shorter lines cannot add up to the limit.
    const MOST_WAITING: usize = 700;

    fn take(&mut self, line: &str, records: &mut Records) {
        match self.classify(line) {
            Class::Cells => {
                self.titled &= !self.framer.between_grids() || self.framer.waiting().next().is_none();
                (self.after_gap_row, self.any_row) = (false, true);
                self.framer.row(Row { line: self.line, text: line.to_owned() });
            }
            Class::Empty => self.framer.empty_line(),
            Class::Comment | Class::Ruler => self.framer.ruler(),
            Class::Words => {
                records.skipped += 1;
                if self.titled || self.framer.between_grids() {
                    self.framer.end_grid();
                    (self.titled, self.after_gap_row) = (true, false);
                } else {
                    self.framer.ruler();
                }
            }
        }
    }

    fn classify(&mut self, line: &str) -> Class {
        let (side, between_grids) = (self.side(), self.framer.between_grids());
        let is_row = || self.habits.split(line, side, &mut Vec::new()).is_ok();
        if line.chars().all(separates) {
            let blank_row = match &self.habits.style {
                RowStyle::Written => false,
                RowStyle::Delimited { .. } => is_row() && !(self.habits.labelled && between_grids),
                RowStyle::Fixed(_) if self.habits.barred => {
                    line.contains(is_bar) && !line.contains(['─', '━', '═'])
                }
                RowStyle::Fixed(spans) => line.len() >= spans[side - 1].end,
            };
            let is_gap = self.habits.gap_rows && between_grids && !(self.after_gap_row && self.any_row);
            if blank_row && !is_gap {
                return Class::Cells;
            }
            self.after_gap_row |= blank_row;
            return if line.chars().all(|symbol| symbol.is_whitespace() || ",;".contains(symbol)) {
                Class::Empty
            } else {
                Class::Ruler
            };
        }
        let class = self.classifier.classify(line);
        if class == Class::Words && self.is_row_with_note(line) {
            return Class::Cells;
        }
        if class != Class::Cells {
            let labelled_row =
                class == Class::Words && self.habits.labelled && is_row() && !self.numbers_columns(line);
            return if labelled_row && (!between_grids || line.len() < 4 * side) {
                Class::Cells
            } else {
                class
            };
        }
        if !between_grids {
            return Class::Cells;
        }
        let short_title = || trim(line).len() < side.min(8) && trim(line).starts_with(char::is_alphabetic);
        if self.numbers_columns(line) {
            Class::Ruler
        } else if (self.habits.number_titles && header_numbers(line).is_some() || short_title()) && !is_row()
        {
            Class::Words
        } else {
            Class::Cells
        }
    }

    /// A long note beside a row of clues does not make the line a title.
    fn is_row_with_note(&self, line: &str) -> bool {
        let (mut cells, mut row) = (Vec::new(), Vec::new());
        matches!(self.habits.style, RowStyle::Delimited { .. })
            && !self.habits.labelled
            && self.habits.split(line, self.side(), &mut cells).is_ok()
            && self.classifier.codec.push_cells(&cells, &mut row).is_ok()
            && row.iter().any(|&digit| digit > 0)
    }

    fn numbers_columns(&self, line: &str) -> bool {
        let labels = || cells::tokens(line);
        let unlabelled = match &self.habits.style {
            RowStyle::Delimited { delimiter, .. } => line.starts_with(*delimiter) || line.starts_with("\"\""),
            _ => true,
        };
        let expected = self.habits.labelled && unlabelled
            || self.habits.numbered_columns && labels().next() == Some("0");
        expected && labels().count() == self.side() && counts_up(labels())
    }

    fn decode(&self, rows: &[Row], adrift: bool) -> Decoded<Vec<u8>> {
        let (codec, side) = (&self.classifier.codec, self.side());
        if rows.len() != side {
            let hint = match adrift {
                true => {
                    "; no gaps stand between the grids, so the fault may be above, and the verdicts since then wrong"
                }
                false if rows.len() < side => "; a row is missing",
                false => "",
            };
            return Err(format!(
                "{}, expected {side}{hint}",
                crate::words::counted(rows.len() as u64, "row")
            ));
        }
        let (mut grid, mut cells) = (Vec::with_capacity(side * side), Vec::with_capacity(side));
        for (number, row) in (1..).zip(rows) {
            self.habits
                .split(&row.text, side, &mut cells)
                .map_err(|found| cells::wrong_row(number, found, side))?;
            codec.push_cells(&cells, &mut grid)?;
        }
        Ok(grid)
    }
}

pub(super) struct BlockReader {
    pub blocks: Blocks,
    pub stream: Stream,
    pub finished: bool,
}

impl Reader for BlockReader {
    fn next_chunk(&mut self, records: usize) -> Result<Option<Chunk>> {
        if self.finished {
            return Ok(None);
        }
        let shape = self.blocks.classifier.codec.shape;
        let Some(text) =
            self.stream.take((records * 2 * shape.cell_count()).min(256 * 1024), shape, <[u8]>::len)?
        else {
            return Ok(Some(Records::failed(shape, self.blocks.line + 1, record_too_long()).into()));
        };
        self.finished = text.is_empty();
        Ok(Some(self.blocks.feed(&text, self.finished).into()))
    }
}
