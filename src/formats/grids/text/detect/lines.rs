//! Guesses of a sample as one grid a line.

use super::{FreeText, Guess, GuessKind, Parser, Preamble, Sample};
use crate::error::Result;
use crate::formats::grids::cells::characters;
use crate::formats::grids::chunks::{Syntax, Window};
use crate::formats::grids::text::blocks::header_numbers;
use crate::formats::grids::text::classify::{Class, Classifier};
use crate::formats::grids::text::line::{LineFormat, grid_tokens};
use crate::formats::grids::text::rows::{RowStyle, bare};
use crate::formats::grids::{Codec, Decoded, Layout, LineUse};
use crate::formats::source::lines::next_line_start;
use crate::formats::{Format, Keep, ReadOptions};
use crate::model::Shape;

impl Sample<'_> {
    /// `spread` is how the cells lie along the line, unless a grid is one token.
    pub(super) fn by_line(&self, shape: Shape, spread: Option<RowStyle>) -> Result<Guess> {
        let count = shape.cell_count();
        let groups: Vec<Vec<&str>> = match &spread {
            None => {
                let grids = self.content.iter().flat_map(|line| grid_tokens(line));
                grids
                    .filter(|token| token.chars().count() == count)
                    .map(|token| characters(token).collect())
                    .collect()
            }
            Some(style) => self.groups(|line, cells| style.split(line, count, shape.side(), cells).is_ok()),
        };
        let codec = Codec::infer(shape, &groups, self.options)?;
        let classifier = Classifier::new(codec.clone(), count, &groups);
        let is_count = |line: &str| header_numbers(line).is_some_and(|numbers| numbers.len() == 1);
        let preamble = match self.one_word_header(&classifier) {
            Some(header) if self.options.answers || self.options.strict => header,
            _ if self.options.answers => Preamble::default(),
            _ => self.number_lines(&classifier, 1, is_count),
        };

        let probing =
            ReadOptions { keep: Keep::OtherColumns, ignore_solutions: false, ..self.options.clone() };
        let mut lines = LineFormat { classifier, spread, paired: false, options: probing };
        let mut decoded = Decoded::default();
        lines.parse(Window::all(&self.text[preamble.bytes..]), &mut decoded);
        let (mut whole, mut claims, mut has_other_columns) = (0, 0, false);
        for run in decoded.runs() {
            whole += run.len() - run.malformed.len();
            // A variant may hold its own solution, which says nothing about the other lines.
            let is_own = |index| run.spelling(index).is_some_and(|spelling| spelling.has_solution);
            claims += (0..run.len()).filter(|&index| run.claim(index).is_some() && !is_own(index)).count();
            has_other_columns |= run.source.as_ref().is_some_and(|source| {
                (0..run.len())
                    .any(|index| source.row(index).values().any(|(column, _)| source.is_other_column(column)))
            });
        }
        (lines.paired, lines.options) = (2 * claims > decoded.record_count(), self.options.clone());

        let layout = Layout {
            promised: preamble.numbers.first().copied(),
            solution_column: (claims > 0 && !self.options.ignore_solutions).then(|| "second grid".to_owned()),
            has_other_columns,
            shape: decoded
                .runs()
                .first()
                .filter(|run| run.spelling(0).is_some())
                .map_or(shape, |run| run.shape),
            ..Layout::new(Format::Line, &codec)
        };
        let found = FreeText { parser: Parser::Lines(Box::new(lines)), codec, layout, preamble };
        Ok(Guess { score: whole as f64, kind: GuessKind::FreeText(Box::new(found)) })
    }

    /// A first line such as `answer`.
    fn one_word_header(&self, classifier: &Classifier) -> Option<Preamble> {
        let word = bare(self.lines.first()?);
        let is_word = word.chars().all(|symbol| symbol.is_alphanumeric() || "_-".contains(symbol));
        let mut header = Preamble { bytes: next_line_start(self.text, 0), ..Preamble::default() };
        header.lines.add(LineUse::Header, 1);
        (is_word && word != "valid" && classifier.classify(word) == Class::Words).then_some(header)
    }
}
