//! Decides how a text is laid out, by reading its beginning in every plausible way and keeping the guess
//! that explains the most lines.

mod blocks;
mod head;
mod lines;
mod no_grid;

use std::borrow::Cow;
use std::sync::Arc;

use super::blocks::{BlockChunks, BlockFormat, header_numbers};
use super::classify::{Class, Classifier, is_comment, trim};
use super::line::{LineFormat, around_cells, grid_tokens};
use super::mixed::MixedChunks;
use super::rows::{self, RowStyle, frequent};
use super::{code, drawn_marks};
use crate::error::{Error, Result};
use crate::formats::grids::alphabet::MOST_SYMBOLS;
use crate::formats::grids::cells::{commonest, tokens};
use crate::formats::grids::chunks::{ChunkSource, Opened, TextChunks, Window};
use crate::formats::grids::tables::csv;
use crate::formats::grids::{Codec, Layout, LineCount, LineUse, notations};
use crate::formats::limits::RECORD_LIMIT;
use crate::formats::source::Source;
use crate::formats::source::lines::{lines, split_line};
use crate::formats::{Format, ReadOptions};
use crate::model::Shape;

/// A way to read the text.
struct Guess {
    /// About how many lines of the sample it explains.
    score: f64,
    kind: GuessKind,
}

enum GuessKind {
    Table(Box<csv::Table>),
    FreeText(Box<FreeText>),
}

struct FreeText {
    parser: Parser,
    codec: Codec,
    layout: Layout,
    preamble: Preamble,
}

enum Parser {
    Lines(Box<LineFormat>),
    Blocks(Arc<BlockFormat>),
}

/// What stands before the first record.
#[derive(Clone, Default)]
struct Preamble {
    bytes: usize,
    lines: LineCount,
    /// Those of its headers: a count, a size, or `K N`.
    numbers: Vec<u64>,
}

/// The beginning of a text.
struct Sample<'a> {
    text: &'a [u8],
    /// The same text, and what is known to follow it.
    window: Window<'a>,
    is_whole: bool,
    /// Without emphasis and row labels, and with the clues of a puzzle in place of its notation.
    lines: Vec<&'a str>,
    /// Those that are neither empty nor a comment.
    content: Vec<&'a str>,
    fixed: Option<Shape>,
    options: &'a ReadOptions,
}

/// Opens a text that is not JSON.
pub(in crate::formats) fn open(mut source: Source, options: &ReadOptions) -> Result<Opened> {
    let text = head::sample_of(&mut source.stream)?;
    if text.contains(&b'"') {
        // A quoted field may run on for as long as a record can be.
        source.stream.fill(text.len() + RECORD_LIMIT)?;
    }
    let decoded: Vec<_> = lines(&text).map(String::from_utf8_lossy).collect();
    let has_variants = decoded.iter().any(|line| notations::is_variant_line(line));
    if has_variants
        && options.column_setting().is_none()
        && let Some(opened) = super::one_variant::open(&mut source.stream)?
    {
        return Ok(opened);
    }
    let has_drawn_marks = !has_variants
        && options.from.is_none_or(|from| matches!(from, Format::Blocks | Format::Grid))
        && options.column_setting().is_none()
        && drawn_marks::is_drawn_in(&decoded, options);
    // With quotes, the drawings may be the fields of a table.
    if has_drawn_marks && !text.contains(&b'"') {
        return Ok(drawn_marks::open(source.stream, options));
    }
    let tidy =
        |line| notations::with_clues_in_place(line, options).map_or_else(|| rows::tidy(line), Into::into);
    let tidied: Vec<_> = decoded.iter().map(|line| tidy(line)).collect();
    let lines: Vec<&str> = tidied.iter().map(AsRef::as_ref).collect();
    let content = lines.iter().copied().filter(|line| !trim(line).is_empty() && !is_comment(line)).collect();
    let known = source.stream.whole_lines(usize::MAX);
    let window = Window { text: known, end: text.len(), is_last: source.stream.ends_within(known.len()) };
    let is_whole = source.stream.ends_within(text.len());
    let sample =
        Sample { text: &text, window, is_whole, lines, content, fixed: options.fixed_shape()?, options };

    let best = if has_variants { sample.guess_for_variants(&decoded) } else { sample.best_guess() };
    let is_table = matches!(&best, Ok(Some(Guess { kind: GuessKind::Table(_), .. })));
    if has_drawn_marks && !is_table {
        return Ok(drawn_marks::open(source.stream, options));
    }
    let is_convincing = has_variants
        || best.as_ref().is_ok_and(|best| best.as_ref().is_some_and(|best| sample.is_convincing(best)));
    let mut lists = None;
    if options.from == Some(Format::Lists) || options.from.is_none() && !is_convincing {
        lists = code::probe(source.stream.whole_lines(text.len().max(32 * 1024)), options)?;
        lists = lists.or(options.from.map(|_| Codec::numeric(sample.fixed.unwrap_or(Shape::CLASSIC))));
    }
    if let Some(setting) = options.column_setting().filter(|_| !is_table) {
        let has_grids = lists.is_some() || no_grid::resembles_grids(&sample.content);
        let fault = format!("{setting} does not fit, as there is no table with a column of grids");
        return Err(best
            .err()
            .unwrap_or_else(|| if has_grids { Error::invalid(fault) } else { Error::no_grid(fault) }));
    }
    if let Some(codec) = lists {
        return code::open(source.stream, codec, options);
    }
    let guess = match best? {
        Some(guess) => guess,
        None => {
            let guess = sample.fallback()?;
            let would_fail = sample.would_be_records(&guess);
            if would_fail
                && !options.answers
                && !options.is_one_grid
                && !no_grid::resembles_grids(&sample.content)
            {
                return Err(no_grid::error(source.stream));
            }
            guess
        }
    };
    // Short damaged lines cost as much as whole ones, so lengths far above a bare grid's do not count in full.
    let line_length = commonest(sample.content.iter().map(|line| line.len() + 1)).unwrap_or(1);
    match guess.kind {
        GuessKind::Table(table) => table.open(source),
        GuessKind::FreeText(found) => found.open(source, line_length, options),
    }
}

impl FreeText {
    fn open(self, mut source: Source, line_length: usize, options: &ReadOptions) -> Result<Opened> {
        if options.is_mixed() {
            let layout = Layout { promised: None, ..self.layout };
            return Ok(Opened {
                layout,
                chunks: Box::new(MixedChunks::new(source.stream, options)?),
                notes: Vec::new(),
            });
        }
        let notes = self.codec.require_decided()?.into_iter().collect();
        source.stream.consume(self.preamble.bytes);
        let chunks: Box<dyn ChunkSource> = match self.parser {
            Parser::Blocks(format) => Box::new(BlockChunks::new(format, source.stream, self.preamble.lines)),
            Parser::Lines(lines) => {
                let bytes_per_record = line_length.min(4 * self.layout.shape.cell_count());
                Box::new(TextChunks::new(Arc::new(*lines), source, self.preamble.lines, bytes_per_record))
            }
        };
        Ok(Opened { layout: self.layout, chunks, notes })
    }
}

impl Guess {
    fn format(&self) -> Format {
        match &self.kind {
            GuessKind::Table(_) => Format::Csv,
            GuessKind::FreeText(found) => found.layout.format,
        }
    }
}

impl Sample<'_> {
    fn allows(&self, format: Format) -> bool {
        let names_columns = self.options.column_setting().is_some();
        match self.options.from {
            None => format == Format::Csv || !names_columns,
            Some(Format::Grid) => format == Format::Blocks,
            // A grid of commas is CSV to its owner.
            Some(Format::Csv | Format::Tsv) => {
                format == Format::Csv || format == Format::Blocks && !names_columns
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

    /// Whether there is no need to look for lists in source code. A table may hold lists in its fields, and a
    /// line of cells a remark in brackets.
    fn is_convincing(&self, guess: &Guess) -> bool {
        let is_certain = matches!(&guess.kind, GuessKind::Table(table) if table.is_certain);
        is_certain || guess.score > 0.0 && 2.0 * guess.score >= self.content.len() as f64
    }

    /// `None` if no guess finds a grid.
    fn best_guess(&self) -> Result<Option<Guess>> {
        let (mut guesses, mut doubt) = (Vec::new(), None);
        for delimiter in self.delimiters() {
            match csv::find(self.window, delimiter, self.options) {
                Ok(Some(table)) => {
                    let is_certain = table.is_certain;
                    let guess =
                        Guess { score: table.score(self.window), kind: GuessKind::Table(Box::new(table)) };
                    if is_certain {
                        return Ok(Some(guess));
                    }
                    guesses.push(guess);
                }
                Ok(None) => {}
                Err(error) => doubt = doubt.or(Some(error)),
            }
        }
        if self.allows(Format::Line) {
            let lengths =
                self.content.iter().flat_map(|line| grid_tokens(line)).map(|token| token.chars().count());
            for length in frequent(lengths.filter(|&length| Shape::of_cells(length).is_some())) {
                if let Some(shape) = self.shape(length.isqrt()).filter(|shape| shape.side() <= MOST_SYMBOLS) {
                    guesses.push(self.by_line(shape, None)?);
                }
            }
        }
        // Nearly every large file ends here, and need not pay for the other guesses.
        let is_settled = guesses.iter().any(|guess| guess.score + 1.0 >= self.content.len().max(50) as f64)
            || self.is_one_packed_grid() && guesses.iter().any(|guess| guess.score > 0.0);
        if !is_settled {
            self.add_spread_guesses(&mut guesses)?;
        }
        // Of equals the first wins: a table before bare lines, many small grids before one large one.
        let best = guesses.into_iter().rev().max_by(|a, b| a.score.total_cmp(&b.score));
        let best = best
            .filter(|best| best.score > 0.0 || best.format() == Format::Csv && !self.allows(Format::Line));
        match (best, doubt) {
            // Lines would pass over the question of which column is which.
            (Some(best), _) if best.format() != Format::Line => Ok(Some(best)),
            (_, Some(error)) => Err(error),
            (best, None) => Ok(best),
        }
    }

    /// Variants stand one on a line, unless a header or a flag says that they are in a table. Their own commas
    /// and quotes would pass for those of one.
    fn guess_for_variants(&self, written: &[Cow<'_, str>]) -> Result<Option<Guess>> {
        let is_forced = self.options.column_setting().is_some() || !self.allows(Format::Line);
        let first = written.iter().find(|line| !trim(line).is_empty() && !is_comment(line));
        let is_quoted = first.is_some_and(|line| {
            line.starts_with('"') || line.contains(",\"") && !line.contains("{\"s") && line.ends_with('"')
        });
        let may_be_table =
            is_forced || is_quoted || first.is_some_and(|line| !notations::is_variant_line(line));
        for delimiter in self.delimiters().into_iter().filter(|_| may_be_table) {
            if let Some(table) = csv::find(self.window, delimiter, self.options)?
                && (table.is_certain || is_forced || is_quoted)
            {
                return Ok(Some(Guess {
                    score: table.score(self.window),
                    kind: GuessKind::Table(Box::new(table)),
                }));
            }
        }
        let others = written.iter().filter(|line| !notations::is_variant_line(line));
        let lengths = others
            .flat_map(|line| grid_tokens(line))
            .map(str::len)
            .filter(|&length| length <= 81 && Shape::of_cells(length).is_some());
        let shape = commonest(lengths).and_then(Shape::of_cells);
        let mut guess = self.by_line(self.fixed.or(shape).unwrap_or(Shape::CLASSIC), None)?;
        // Without a bare grid, the size that is reported is that of the first variant.
        if let (GuessKind::FreeText(text), None) = (&mut guess.kind, self.fixed.or(shape)) {
            let first = written.iter().find_map(|line| notations::find_in_line(line, self.options)?.1.ok());
            text.layout.shape = first.map_or(Shape::CLASSIC, |entry| entry.puzzle.shape());
        }
        Ok(Some(guess))
    }

    fn is_one_packed_grid(&self) -> bool {
        let is_cell = |byte: u8| byte.is_ascii_digit() || byte == b'.';
        matches!(self.content[..], [line] if line.len() == 81 && line.bytes().all(is_cell))
    }

    /// The comma comes last if the text has none, where it finds a table of one column.
    fn delimiters(&self) -> Vec<u8> {
        if !self.allows(Format::Csv) {
            return Vec::new();
        }
        let mut delimiters: Vec<u8> =
            b",;\t|".iter().copied().filter(|byte| self.text.contains(byte)).collect();
        let starts_with_a_name =
            self.content.first().is_some_and(|line| line.contains(char::is_alphabetic) && line.len() < 36);
        if !delimiters.contains(&b',')
            && (starts_with_a_name || self.text.contains(&b'"') || !self.allows(Format::Line))
        {
            delimiters.push(b',');
        }
        delimiters
    }

    fn add_spread_guesses(&self, guesses: &mut Vec<Guess>) -> Result<()> {
        let row_styles = rows::candidates(&self.content);
        let mut line_styles = row_styles.clone();
        for count in frequent(self.content.iter().map(|line| tokens(around_cells(line).1).count())) {
            line_styles.extend([(RowStyle::Written, count), (RowStyle::Written, count / 2)]);
        }
        for (index, candidate @ (style, count)) in line_styles.iter().enumerate() {
            let shape = Shape::of_cells(*count).and_then(|shape| self.shape(shape.side()));
            if let Some(shape) =
                shape.filter(|_| self.allows(Format::Line) && !line_styles[..index].contains(candidate))
            {
                guesses.push(self.by_line(shape, Some(style.clone()))?);
            }
        }
        if !self.allows(Format::Blocks) {
            return Ok(());
        }
        for (style, count) in row_styles {
            let without_label = match style {
                RowStyle::Delimited { delimiter, margin: 0, fields } => {
                    Some(RowStyle::Delimited { delimiter, margin: 0, fields: fields - 1 })
                }
                RowStyle::Written => Some(RowStyle::Written),
                _ => None,
            };
            for (style, side, labelled) in [(Some(style), count, false), (without_label, count - 1, true)] {
                if let (Some(style), Some(shape)) = (style, self.shape(side)) {
                    self.add_block_guesses(shape, style, labelled, guesses)?;
                }
            }
        }
        Ok(())
    }

    /// For a text in which nothing is a whole grid: the guess that gives the most telling messages.
    fn fallback(&self) -> Result<Guess> {
        if matches!(self.options.from, Some(Format::Csv | Format::Tsv)) {
            return Err(Error::no_grid("it has no table with a column of grids"));
        }
        let numbers = commonest(self.content.iter().map(|line| tokens(line).count())).unwrap_or(0);
        let is_square = numbers >= 4
            && self.content.len() >= numbers.min(100)
            && (numbers > 100 || self.content.len().is_multiple_of(numbers));
        let is_all_numbers =
            || self.content.iter().flat_map(|line| tokens(line)).all(|token| token.parse::<u8>().is_ok());
        if self.fixed.is_none() && is_square && is_all_numbers() {
            Shape::new(numbers)?;
        }
        let longest =
            commonest(self.content.iter().filter_map(|line| tokens(line).map(str::len).max())).unwrap_or(0);
        let is_near = |side: &usize| 5 * (side * side).abs_diff(longest.max(numbers)) <= side * side;
        let near = [4, 6, 9, 12, 16, 25].into_iter().find(is_near).and_then(|side| self.shape(side));
        let shape = self.fixed.or(near).unwrap_or(Shape::CLASSIC);
        let mut guesses = Vec::new();
        let is_part_of_a_grid = longest.max(numbers) == shape.side()
            && (2..shape.side()).contains(&self.content.len())
            && self.options.from.is_none()
            && !self.options.answers;
        if is_part_of_a_grid || !self.allows(Format::Line) {
            self.add_block_guesses(shape, RowStyle::Written, false, &mut guesses)?;
        }
        guesses
            .pop()
            .map_or_else(|| self.by_line(shape, (numbers > longest).then_some(RowStyle::Written)), Ok)
    }

    /// Whether a guess makes a record of any line of the sample.
    fn would_be_records(&self, guess: &Guess) -> bool {
        let GuessKind::FreeText(found) = &guess.kind else { return true };
        let classifier = Classifier::new(found.codec.clone(), found.codec.shape.cell_count(), &[]);
        let is_record = |line: &&str| match classifier.classify(line) {
            Class::Cells | Class::Placeholder => true,
            Class::Words => self.options.strict || self.is_whole,
            _ => false,
        };
        self.content.iter().any(is_record)
    }

    /// The cells of each line that `split` takes.
    fn groups<'a>(&'a self, split: impl Fn(&'a str, &mut Vec<&'a str>) -> bool) -> Vec<Vec<&'a str>> {
        let group = |line: &&'a str| {
            let mut cells = Vec::new();
            split(line, &mut cells).then_some(cells)
        };
        self.content.iter().filter_map(group).collect()
    }

    /// The text up to the end of at most `most` lines of numbers that stand before the first record.
    fn number_lines(
        &self,
        classifier: &Classifier,
        most: usize,
        is_header: impl Fn(&str) -> bool,
    ) -> Preamble {
        let (mut preamble, mut passed) = (Preamble::default(), LineCount::default());
        let mut rest = self.text;
        for line in &self.lines {
            rest = split_line(rest).1;
            // With nothing after it, a number is a damaged grid and not a header.
            let is_last = rest.trim_ascii().is_empty() && trim(line) != "0";
            let line_use = match classifier.classify(line) {
                Class::Empty => LineUse::Empty,
                Class::Ruler => LineUse::Ruler,
                Class::Comment if !super::hides_grid(line) => LineUse::Comment,
                Class::Words if !self.options.strict => LineUse::Words,
                Class::Cells if passed[LineUse::Header] < most as u64 && is_header(line) && !is_last => {
                    LineUse::Header
                }
                _ => break,
            };
            passed.add(line_use, 1);
            if line_use == LineUse::Header {
                preamble.numbers.extend(header_numbers(line).unwrap_or_default());
                (preamble.bytes, preamble.lines) = (self.text.len() - rest.len(), passed);
            }
        }
        preamble
    }
}
