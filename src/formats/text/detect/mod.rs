//! Decides how a text is laid out, by reading its beginning in every plausible way and keeping the
//! reading that explains the most lines.

mod blocks;
mod head;

use std::fs::File;
use std::sync::Arc;

use super::blocks::{BlockReader, Blocks, header_numbers};
use super::classify::{Class, Classifier, is_comment, trim};
use super::line::{Lines, around_cells, ends_token};
use super::rows::{self, RowStyle, frequent};
use super::stream::{LineReader, Spans};
use super::{Stream, Syntax, lines, split_line, table_header};
use crate::error::{Error, Result};
use crate::formats::alphabet::MOST_SYMBOLS;
use crate::formats::cells::{characters, commonest, tokens};
use crate::formats::chunk::PAGE;
use crate::formats::field::decode_text;
use crate::formats::nested::CodeReader;
use crate::formats::{Codec, Format, Layout, ReadOptions, Reader, Records};
use crate::grid::Shape;

/// Smaller files are not worth reading from several threads.
const LARGE_FILE: u64 = 2 << 20;

/// A way to read the text.
struct Reading {
    /// About how many lines of the sample it explains.
    score: f64,
    codec: Codec,
    layout: Layout,
    /// The bytes before the first record.
    start: usize,
    parser: Parser,
}

enum Parser {
    ByLine(Arc<dyn Syntax>),
    Blocks(Box<Blocks>),
}

/// The beginning of a text.
struct Sample<'a> {
    text: &'a [u8],
    is_whole: bool,
    lines: Vec<&'a str>,
    /// Those that are neither empty nor a comment.
    content: Vec<&'a str>,
    fixed: Option<Shape>,
    options: &'a ReadOptions,
}

/// `plain` is the file itself if the stream is just its bytes from an offset on.
pub(in crate::formats) fn open(
    mut stream: Stream,
    plain: Option<(File, u64)>,
    options: &ReadOptions,
) -> Result<(Layout, Box<dyn Reader>)> {
    let text = head::sample_of(&mut stream)?;
    let decoded: Vec<_> = lines(&text).map(decode_text).collect();
    let lines: Vec<&str> = decoded.iter().map(AsRef::as_ref).collect();
    let content = lines.iter().copied().filter(|line| !trim(line).is_empty() && !is_comment(line)).collect();
    let is_whole = stream.ended && text.len() == stream.buffer.len();
    let sample = Sample { text: &text, is_whole, lines, content, fixed: options.fixed_shape()?, options };
    let best = sample.best_reading();
    // A table may hold lists in its fields, and a line of cells a remark in brackets.
    let convincing = |best: &Reading| {
        best.score > 0.0
            && (best.layout.format == Format::Csv || 2.0 * best.score >= sample.content.len() as f64)
    };
    if options.from == Some(Format::Lists) || options.from.is_none() && !best.as_ref().is_ok_and(convincing) {
        let found = CodeReader::probe(&stream.buffer, options)?;
        if let Some(codec) =
            found.or(options.from.map(|_| Codec::numeric(sample.fixed.unwrap_or(Shape::CLASSIC))))
        {
            codec.require_decided()?;
            let reader = CodeReader::new(stream, codec, options);
            return Ok((reader.layout.clone(), Box::new(reader)));
        }
    }
    let Reading { codec, layout, start, parser, .. } = best?;
    codec.require_decided()?;

    stream.buffer.drain(..start);
    let syntax = match parser {
        Parser::Blocks(blocks) => {
            return Ok((layout, Box::new(BlockReader { blocks: *blocks, stream, finished: false })));
        }
        Parser::ByLine(syntax) => syntax,
    };
    let mut preamble = Records::new(layout.shape);
    preamble.lines_read = super::lines(&text[..start]).count() as u64;
    let mut spans = None;
    if let Some((file, offset)) = plain {
        let (length, first) = (file.metadata()?.len(), offset + start as u64);
        let next = first - first % PAGE as u64;
        spans = (length >= LARGE_FILE).then(|| Spans {
            file: Arc::new(file),
            length,
            first_record: Some(first),
            next,
        });
    }
    // Short damaged lines cost as much as whole ones, so lengths far above a bare grid's do not count in full.
    let typical = commonest(sample.content.iter().map(|line| line.len() + 1)).unwrap_or(1);
    let bytes_per_record = typical.min(4 * layout.shape.cell_count());
    Ok((layout, Box::new(LineReader { syntax, stream, preamble: Some(preamble), bytes_per_record, spans })))
}

impl Sample<'_> {
    fn allows(&self, format: Format) -> bool {
        match self.options.from {
            None => format == Format::Csv || !self.options.names_columns(),
            Some(Format::Grid) => format == Format::Blocks,
            // A grid of commas is CSV to its owner.
            Some(Format::Csv) => {
                format == Format::Csv || format == Format::Blocks && !self.options.names_columns()
            }
            Some(from) => from == format,
        }
    }

    fn shape(&self, side: usize) -> Option<Shape> {
        match self.fixed {
            Some(fixed) => (fixed.side() == side).then_some(fixed),
            None => Shape::new(side).ok(),
        }
    }

    fn best_reading(&self) -> Result<Reading> {
        let mut readings = Vec::new();
        let delimiters =
            b",;\t|".iter().filter(|&&delimiter| delimiter == b',' || self.text.contains(&delimiter));
        let mut undecided = None;
        for &delimiter in delimiters.filter(|_| self.allows(Format::Csv)) {
            if delimiter == b','
                && !self.text.contains(&b',')
                && !self.text.contains(&b'"')
                && self.allows(Format::Line)
            {
                continue;
            }
            match table_header::find(self.text, delimiter, self.options) {
                Ok(Some(found)) if found.certain => return Ok(self.table(found)),
                Ok(found) => readings.extend(found.map(|found| self.table(found))),
                Err(error) => undecided = undecided.or(Some(error)),
            }
        }
        let tables = readings.len();
        if self.allows(Format::Line) {
            let lengths = self
                .content
                .iter()
                .flat_map(|line| line.split(ends_token))
                .map(|token| token.chars().count());
            for length in frequent(lengths.filter(|&length| Shape::of_cells(length).is_some())) {
                let shape = self.shape(length.isqrt()).filter(|shape| shape.side() <= MOST_SYMBOLS);
                readings.extend(shape.map(|shape| self.by_line(shape, None)).transpose()?);
            }
        }
        // Nearly every large file ends here, and need not pay for the other readings.
        let settled = readings.iter().any(|reading| reading.score + 1.0 >= self.content.len().max(50) as f64);
        if !settled {
            self.add_spread_readings(&mut readings)?;
        }
        // Of equals the first wins: a table before bare lines, many small grids before one large one.
        let best = (0..readings.len()).rev().max_by(|&a, &b| readings[a].score.total_cmp(&readings[b].score));
        match (
            best.filter(|&best| readings[best].score > 0.0 || best < tables && !self.allows(Format::Line)),
            undecided,
        ) {
            (Some(best), None) => Ok(readings.swap_remove(best)),
            (Some(best), Some(_)) if best < tables || readings[best].layout.format == Format::Blocks => {
                Ok(readings.swap_remove(best))
            }
            (_, Some(error)) => Err(error),
            (None, None) => self.fallback(),
        }
    }

    fn add_spread_readings(&self, readings: &mut Vec<Reading>) -> Result<()> {
        let mut styles = rows::candidates(&self.content);
        let counts = frequent(self.content.iter().map(|line| tokens(around_cells(line).1).count()));
        styles.extend(
            counts.iter().flat_map(|count| [*count, count / 2]).map(|count| (RowStyle::Written, count)),
        );
        let mut tried = Vec::new();
        for candidate @ (style, count) in styles.iter().filter(|_| self.allows(Format::Line)) {
            let shape = Shape::of_cells(*count).and_then(|shape| self.shape(shape.side()));
            if let Some(shape) = shape.filter(|_| !tried.contains(&candidate)) {
                readings.push(self.by_line(shape, Some(style.clone()))?);
                tried.push(candidate);
            }
        }
        if !self.allows(Format::Blocks) {
            return Ok(());
        }
        for (style, count) in rows::candidates(&self.content) {
            let labelled = match style {
                RowStyle::Delimited { delimiter, margin: 0, fields } => {
                    Some(RowStyle::Delimited { delimiter, margin: 0, fields: fields - 1 })
                }
                RowStyle::Written => Some(RowStyle::Written),
                _ => None,
            };
            for (style, side, labelled) in [(Some(style), count, false), (labelled, count - 1, true)] {
                if let (Some(style), Some(shape)) = (style, self.shape(side)) {
                    self.add_block_readings(shape, style, labelled, readings)?;
                }
            }
        }
        Ok(())
    }

    /// For a text in which nothing is a grid: the reading that gives the most telling messages.
    fn fallback(&self) -> Result<Reading> {
        if self.options.names_columns() || self.options.from == Some(Format::Csv) {
            return Err(Error::invalid("found no table with a column of grids"));
        }
        let numbers = commonest(self.content.iter().map(|line| tokens(line).count())).unwrap_or(0);
        let all_numbers =
            || self.content.iter().flat_map(|line| tokens(line)).all(|token| token.parse::<u32>().is_ok());
        if self.fixed.is_none() && numbers >= 4 && self.content.len() >= numbers.min(100) && all_numbers() {
            Shape::new(numbers)?;
        }
        let longest =
            commonest(self.content.iter().filter_map(|line| tokens(line).map(str::len).max())).unwrap_or(0);
        let near = |side: &usize| 5 * (side * side).abs_diff(longest.max(numbers)) <= side * side;
        let shape =
            self.fixed.or([4, 6, 9, 12, 16, 25].into_iter().find(near).and_then(|side| self.shape(side)));
        let shape = shape.unwrap_or(Shape::CLASSIC);
        let mut readings = Vec::new();
        if !self.allows(Format::Line) {
            self.add_block_readings(shape, RowStyle::Written, false, &mut readings)?;
        }
        readings
            .pop()
            .map_or_else(|| self.by_line(shape, (numbers > longest).then_some(RowStyle::Written)), Ok)
    }

    fn try_out(&self, syntax: &dyn Syntax, start: usize) -> (f64, Records) {
        let mut records = Records::new(syntax.shape());
        records.cut_blindly = true;
        syntax.parse(&self.text[start..], &mut records);
        ((records.len() - records.malformed.len()) as f64, records)
    }

    fn table(&self, found: table_header::Found) -> Reading {
        let (score, records) = self.try_out(&found.table, found.start);
        // A row that spans lines explains them all.
        let spanned = self.text[found.start..].contains(&b'"') && records.len() * 2 < self.content.len();
        let score =
            if spanned { score * self.content.len() as f64 / records.len().max(1) as f64 } else { score };
        let (codec, layout) = (found.table.columns.codec.clone(), found.table.columns.layout(Format::Csv));
        Reading { score, codec, layout, start: found.start, parser: Parser::ByLine(Arc::new(found.table)) }
    }

    fn by_line(&self, shape: Shape, spread: Option<RowStyle>) -> Result<Reading> {
        let count = shape.cell_count();
        let groups: Vec<Vec<&str>> = match &spread {
            None => {
                let grids = self.content.iter().flat_map(|line| line.split(ends_token));
                grids
                    .filter(|token| token.chars().count() == count)
                    .map(|token| characters(token).collect())
                    .collect()
            }
            Some(style) => self.groups(|line, cells| style.split(line, count, shape.side(), cells).is_ok()),
        };
        let codec = Codec::infer(shape, &groups, self.options)?;
        let classifier = Classifier::new(codec.clone(), count, &groups);
        let (start, numbers) = self.number_lines(&classifier, 1, |line| {
            header_numbers(line).is_some_and(|numbers| numbers.len() == 1)
        });
        let (start, numbers) = if self.options.answers {
            (self.one_word_header(&classifier), Vec::new())
        } else {
            (start, numbers)
        };
        let probing = ReadOptions { keep_columns: true, ignore_solutions: false, ..self.options.clone() };
        let mut syntax = Lines { classifier, spread, paired: false, options: probing };
        let (score, records) = self.try_out(&syntax, start);
        let claims = (0..records.len()).filter(|&index| records.claim(index).is_some()).count();
        (syntax.paired, syntax.options) = (2 * claims > records.len(), self.options.clone());

        let mut layout = Layout { promised: numbers.first().copied(), ..Layout::new(Format::Line, &codec) };
        layout.solution_column =
            (claims > 0 && !self.options.ignore_solutions).then(|| "second grid".to_owned());
        layout.has_other_columns = (0..records.len()).any(|index| !records.row(index).is_empty());
        Ok(Reading { score, codec, layout, start, parser: Parser::ByLine(Arc::new(syntax)) })
    }

    /// The length of a first line such as `answer`. What `solve` prints for a failure is an answer, though.
    fn one_word_header(&self, classifier: &Classifier) -> usize {
        let word = rows::bare(self.lines.first().unwrap_or(&""));
        let is_word = word.chars().all(|symbol| symbol.is_alphanumeric() || "_-".contains(symbol))
            && word.parse::<crate::Status>().is_err();
        if is_word && classifier.classify(word) == Class::Words {
            self.text.len() - split_line(self.text).1.len()
        } else {
            0
        }
    }

    fn groups<'a>(&'a self, split: impl Fn(&'a str, &mut Vec<&'a str>) -> bool) -> Vec<Vec<&'a str>> {
        let group = |line: &&'a str| {
            let mut cells = Vec::new();
            split(line, &mut cells).then_some(cells)
        };
        self.content.iter().filter_map(group).collect()
    }

    /// The end of the lines of numbers that stand before the first record, and their numbers.
    fn number_lines(
        &self,
        classifier: &Classifier,
        most: usize,
        is_header: impl Fn(&str) -> bool,
    ) -> (usize, Vec<u64>) {
        let (mut rest, mut end, mut numbers, mut found) = (self.text, 0, Vec::new(), 0);
        for line in &self.lines {
            rest = split_line(rest).1;
            if classifier.classify(line) != Class::Cells {
                continue;
            }
            // With nothing after it, a number is a damaged grid and not a header.
            if found == most || !is_header(line) || rest.trim_ascii().is_empty() && trim(line) != "0" {
                break;
            }
            numbers.extend(header_numbers(line).unwrap_or_default());
            (end, found) = (self.text.len() - rest.len(), found + 1);
        }
        (end, numbers)
    }
}
