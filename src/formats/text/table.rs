//! Delimited tables.

use std::borrow::Cow;
use std::sync::Arc;

use csv_core::{ReadFieldResult, ReaderBuilder};
use fearless_simd::Simd;

use super::classify::{Class, Classifier};
use super::{Syntax, line_end_length, lines, split_line};
use crate::formats::cells::decode_classic;
use crate::formats::columns::{Columns, could_be_grid, unnamed};
use crate::formats::field::decode_text;
use crate::formats::{Field, RECORD_LIMIT, ReadOptions, Records, record_too_long};
use crate::grid::Shape;
use crate::simd::vectorized;

/// Splits rows into fields.
pub(super) struct Splitter {
    delimiter: u8,
    /// The number of fields in a row, once known.
    width: usize,
    /// Built for the first quote, as building takes a while.
    quoted: Option<Box<csv_core::Reader>>,
}

pub(super) struct TableRow<'a> {
    pub fields: Vec<Cow<'a, str>>,
    /// Its length with its line end.
    pub bytes: usize,
    pub lines: u64,
    pub state: RowState,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowState {
    Whole,
    /// A quote is not closed, and the next line is a row of its own.
    Unclosed,
    /// The text ends inside a quote.
    Cut,
}

impl Splitter {
    pub fn new(delimiter: u8, width: usize) -> Self {
        Self { delimiter, width, quoted: None }
    }

    pub fn next_row<'a>(&mut self, text: &'a [u8]) -> TableRow<'a> {
        let (line, rest) = split_line(text);
        let first_line = |state| TableRow {
            fields: line.split(|&byte| byte == self.delimiter).map(decode_text).collect(),
            bytes: text.len() - rest.len(),
            lines: 1,
            state,
        };
        if !line.contains(&b'"') || line.starts_with(b"#") && !line.contains(&self.delimiter) {
            return first_line(RowState::Whole);
        }
        let reader = self
            .quoted
            .get_or_insert_with(|| Box::new(ReaderBuilder::new().delimiter(self.delimiter).build()));
        reader.reset();
        let mut row = TableRow { fields: Vec::new(), bytes: 0, lines: 0, state: RowState::Whole };
        let (mut field, mut output) = (Vec::new(), [0; 1024]);
        while row.bytes < text.len() && row.bytes <= RECORD_LIMIT {
            let (line, rest) = split_line(&text[row.bytes..]);
            if row.lines > 0 && stands_alone(line, self.delimiter, self.width) {
                return first_line(RowState::Unclosed);
            }
            let whole_line = &text[row.bytes..text.len() - rest.len()];
            (row.bytes, row.lines) = (row.bytes + whole_line.len(), row.lines + 1);
            for mut input in [whole_line, if line.len() == whole_line.len() { b"\n" } else { b"" }] {
                while !input.is_empty() {
                    let (result, read, written) = reader.read_field(input, &mut output);
                    input = &input[read..];
                    field.extend_from_slice(&output[..written]);
                    if let ReadFieldResult::Field { record_end } = result {
                        row.fields.push(decode_text(&std::mem::take(&mut field)).into_owned().into());
                        if record_end {
                            return row;
                        }
                    }
                }
            }
        }
        TableRow { state: RowState::Cut, ..row }
    }
}

fn stands_alone(line: &[u8], delimiter: u8, width: usize) -> bool {
    let fields = || line.split(move |&byte| byte == delimiter);
    let balanced = line.iter().filter(|&&byte| byte == b'"').count().is_multiple_of(2);
    balanced
        && width > 1
        && fields().count() == width
        && fields().any(|field| could_be_grid(&decode_text(field)))
}

pub(super) struct Table {
    pub delimiter: u8,
    pub columns: Columns,
    pub classifier: Classifier,
    pub options: ReadOptions,
}

impl Syntax for Table {
    fn shape(&self) -> Shape {
        self.columns.codec.shape
    }

    fn parse(&self, mut text: &[u8], records: &mut Records) -> bool {
        let mut splitter = self.splitter();
        let carries = self.options.keep_columns && self.columns.others().next().is_some();
        let quick = self.columns.codec.is_classic() && self.columns.puzzle.len() == 1 && !carries;
        loop {
            if quick {
                text = vectorized!(self.options.level, simd => self.take_plain_rows(simd, text, records), else text);
            }
            if text.is_empty() {
                return true;
            }
            if records.is_overfull() {
                return false;
            }
            let (row, line) = (splitter.next_row(text), records.lines_read + 1);
            if row.bytes > RECORD_LIMIT + 2 {
                records.error = Some((line, record_too_long()));
                return true;
            }
            if row.state == RowState::Whole {
                self.push(line, &row.fields, split_line(text).0, records);
            } else {
                let lost =
                    if row.lines > 1 { format!(", and takes in {} lines", row.lines) } else { String::new() };
                records.push_malformed(line, format!("a quote is not closed{lost}"), "");
            }
            records.lines_read += row.lines;
            text = &text[row.bytes..];
            if row.state == RowState::Cut {
                return false;
            }
        }
    }

    fn whole_records(&self, text: &[u8]) -> usize {
        let (mut splitter, mut end) = (self.splitter(), 0);
        while let Some(quote) = memchr::memchr(b'"', &text[end..]) {
            end += memchr::memrchr2(b'\n', b'\r', &text[end..end + quote]).map_or(0, |at| at + 1);
            let line = lines(&text[end..]).next().unwrap_or_default();
            if quotes_only_plain_fields(line, self.delimiter) {
                end += line.len();
                continue;
            }
            match splitter.next_row(&text[end..]) {
                TableRow { state: RowState::Cut, .. } => return end,
                row => end += row.bytes,
            }
        }
        text.len()
    }
}

/// Whether each quote that opens a field is closed by the next one, at the end of that field.
fn quotes_only_plain_fields(line: &[u8], delimiter: u8) -> bool {
    let mut quotes = memchr::memchr_iter(b'"', line);
    std::iter::from_fn(|| Some((quotes.next()?, quotes.next()))).all(|(open, close)| {
        (open == 0 || line[open - 1] == delimiter)
            && close.is_some_and(|at| line.get(at + 1).is_none_or(|&next| next == delimiter))
    })
}

impl Table {
    fn splitter(&self) -> Splitter {
        Splitter::new(self.delimiter, self.columns.names.len())
    }

    /// Decodes rows with classic grids and no unusual field, for as long as they come.
    #[inline(always)]
    fn take_plain_rows<'a, S: Simd>(&self, simd: S, mut text: &'a [u8], records: &mut Records) -> &'a [u8] {
        let claim = self.columns.claim().map(|span| span.start);
        while text.len() >= 81 && (claim.is_some() || records.solutions.is_empty()) {
            let start = records.puzzles.len();
            if claim.is_some() {
                records.begin_claims();
                records.solutions.extend_from_slice(&[0; 81]);
            }
            records.puzzles.extend_from_slice(&[0; 81]);
            let Some(rest) = self.plain_row(simd, text, claim, records) else {
                records.puzzles.truncate(start);
                records.solutions.truncate(start);
                break;
            };
            text = rest;
            records.lines_read += 1;
            records.lines.push(records.lines_read);
        }
        text
    }

    /// Decodes one row into the last grids of `records`, and returns what follows it.
    #[inline(always)]
    fn plain_row<'a, S: Simd>(
        &self,
        simd: S,
        row: &'a [u8],
        claim: Option<usize>,
        records: &mut Records,
    ) -> Option<&'a [u8]> {
        let mut text = row;
        for column in 0..self.columns.names.len() {
            if column > 0 {
                text = text.strip_prefix(&[self.delimiter])?;
            }
            let quoted = text.first() == Some(&b'"');
            text = &text[usize::from(quoted)..];
            if column == self.columns.puzzle.start || Some(column) == claim {
                let grids = if Some(column) == claim { &mut records.solutions } else { &mut records.puzzles };
                let (cells, rest) = text.split_first_chunk::<81>()?;
                if !decode_classic(simd, cells, grids.last_chunk_mut::<81>()?) {
                    return None;
                }
                text = rest;
            } else {
                let end = if quoted { b'"' } else { self.delimiter };
                let length = memchr::memchr3(end, b'\n', b'\r', text).unwrap_or(text.len());
                if length > 0 && self.columns.vacant.contains(&column) {
                    return None;
                }
                text = &text[length..];
            }
            if quoted {
                text = text.strip_prefix(b"\"")?;
            }
        }
        let usual = row.len() - text.len() <= RECORD_LIMIT && row[0] != b'#';
        line_end_length(text).filter(|_| usual).map(|ending| &text[ending..])
    }

    fn push(&self, line: u64, fields: &[Cow<'_, str>], raw: &[u8], records: &mut Records) {
        let names = &self.columns.names;
        if let Some(class) = self.skipped_as(fields, raw) {
            records.skipped += u64::from(class == Class::Words);
            return;
        }
        let surplus = fields.iter().enumerate().skip(names.len()).filter(|(_, text)| !text.trim().is_empty());
        if surplus.clone().any(|(_, text)| self.columns.puzzle.len() > 1 || could_be_grid(text)) {
            records.push_malformed(line, format!("{} fields, expected {}", fields.len(), names.len()), "");
        } else {
            self.columns.push(line, fields, records);
        }
        if self.options.keep_columns {
            let text = |at: usize| fields.get(at).map_or(Field::Null, |text| Field::Text(text.to_string()));
            let named = self.columns.others().map(|at| (Arc::clone(&names[at]), text(at)));
            records.set_row(named.chain(surplus.map(|(at, _)| (unnamed(at).into(), text(at)))).collect());
        }
    }

    /// A row of empty fields, a comment, a ruler, the header again, or a remark such as a footer.
    fn skipped_as(&self, fields: &[Cow<'_, str>], raw: &[u8]) -> Option<Class> {
        let names = &self.columns.names;
        let puzzle = fields.get(self.columns.puzzle.start).map_or("", |text| text.trim());
        let holds_grid = puzzle.len() >= self.shape().cell_count() && !puzzle.contains(' ');
        if holds_grid && !raw.starts_with(b"#") && !raw.starts_with(b"-") {
            return None;
        }
        if self.options.answers && fields.len() == names.len() && !raw.starts_with(b"|-") {
            return None;
        }
        let filled = fields.iter().filter(|text| !text.trim().is_empty()).count();
        match self.classifier.classify(&decode_text(raw)) {
            // An id such as `#12` does not make its row a comment.
            Class::Comment
                if (holds_grid || fields.len() == names.len())
                    && self.columns.puzzle.start > 0
                    && !raw.starts_with(b"# ") =>
            {
                None
            }
            Class::Words if super::rows::bare(puzzle) == &*names[self.columns.puzzle.start] => {
                Some(Class::Words)
            }
            Class::Words
                if fields.len() < names.len()
                    || filled == 1 && (self.columns.puzzle.start == 0 || fields[0].contains(' ')) =>
            {
                Some(Class::Words)
            }
            Class::Words | Class::Cells => None,
            class => Some(class),
        }
    }
}
