//! Guesses of a sample as blocks of rows.

use std::sync::Arc;

use super::{FreeText, Guess, GuessKind, Parser, Sample};
use crate::error::Result;
use crate::formats::Format;
use crate::formats::grids::cells::{is_plain_ruler, tokens};
use crate::formats::grids::text::blocks::{BlockFormat, BlockLayout, BlockParser, header_numbers};
use crate::formats::grids::text::classify::{Classifier, trim};
use crate::formats::grids::text::rows::{RowStyle, counts_up, is_bar};
use crate::formats::grids::{Codec, Decoded, Layout, LineCount};
use crate::model::Shape;

impl Sample<'_> {
    pub(super) fn add_block_guesses(
        &self,
        shape: Shape,
        style: RowStyle,
        labelled: bool,
        guesses: &mut Vec<Guess>,
    ) -> Result<()> {
        let side = shape.side();
        let barred = self.content.iter().any(|line| line.contains(is_bar));
        let plain = BlockLayout { labelled, barred, ..BlockLayout::plain(style) };
        let is_row = |line: &str| plain.split(line, side, &mut Vec::new()).is_ok();
        if labelled && !self.has_row_labels(side, is_row) {
            return Ok(());
        }
        let groups = self.groups(|line, cells| plain.split(line, side, cells).is_ok());
        let codec = Codec::infer(shape, &groups, self.options)?;
        let fitting_rows =
            groups.iter().filter(|cells| codec.push_cells(cells, &mut Vec::new()).is_ok()).count();
        let classifier = Classifier::new(codec.clone(), side, &groups);

        let is_size =
            |number: &u64| [side, shape.box_rows(), shape.box_columns()].contains(&(*number as usize));
        // Any other few numbers are what is left of a row.
        let is_explained = |numbers: Vec<u64>| match numbers[..] {
            [_] => true,
            [first, second] => [first, second, first * second].contains(&(side as u64)),
            _ => numbers.iter().all(is_size),
        };
        let is_header = |line: &str| {
            let is_too_short_for_a_row = matches!(plain.style, RowStyle::Fixed(_)) && line.len() < 3;
            header_numbers(line).is_some_and(is_explained) && (!is_row(line) || is_too_short_for_a_row)
        };
        let mut preamble = self.number_lines(&classifier, 2, is_header);
        if preamble.numbers.len() > 1 && !preamble.numbers.iter().any(is_size) {
            preamble = self.number_lines(&classifier, 1, is_header);
        }
        let later_lines = &self.lines[preamble.lines.total() as usize..];
        let number_titles = !preamble.numbers.is_empty() && later_lines.iter().any(|line| is_header(line));
        let promised = match preamble.numbers[..] {
            [count] if !number_titles && !is_size(&count) => Some(count),
            _ => None,
        };

        for layout in self.variations(BlockLayout { number_titles, ..plain.clone() }) {
            let format = Arc::new(BlockFormat {
                classifier: classifier.clone(),
                layout,
                strict: self.options.strict,
                level: self.options.level,
            });
            let score = self.score_blocks(&format, preamble.bytes, fitting_rows);
            let layout = Layout { promised, ..Layout::new(Format::Blocks, &codec) };
            let found = FreeText {
                parser: Parser::Blocks(format),
                codec: codec.clone(),
                layout,
                preamble: preamble.clone(),
            };
            guesses.push(Guess { score, kind: GuessKind::FreeText(Box::new(found)) });
        }
        Ok(())
    }

    /// Whether the rows begin with labels that count up, or with the dash of a list's item.
    fn has_row_labels(&self, side: usize, is_row: impl Fn(&str) -> bool) -> bool {
        let rows = self
            .content
            .iter()
            .filter(|line| is_row(line) && !line.starts_with([',', ';', '\t']) && !line.starts_with("\"\""));
        let labels: Vec<&str> = rows.filter_map(|line| tokens(line).next()).take(side + 1).collect();
        let count_from = |first: usize| counts_up(labels.iter().copied().skip(first).take(side - 1));
        count_from(0) || count_from(1) || labels.len() >= side && labels.iter().all(|&label| label == "-")
    }

    fn score_blocks(&self, format: &Arc<BlockFormat>, start: usize, fitting_rows: usize) -> f64 {
        let (shape, side) = (format.shape(), format.shape().side());
        let (mut parser, mut decoded) = (BlockParser::new(Arc::clone(format)), Decoded::default());
        parser.feed(&self.text[start..], &mut LineCount::default(), &mut decoded);
        if self.is_whole {
            parser.flush(&mut decoded);
        }
        let records = decoded.run_of(shape);
        let whole = || (0..records.len()).filter(|&index| records.fault(index).is_none());
        // A misreading nearly always makes digits clash, and rows outside whole grids are weak evidence.
        let clashing = whole().filter(|&index| has_repeat(shape, records.grids().get(index))).count();
        let grids = whole().count() as f64 - 0.5 * clashing as f64;
        let loose_rows =
            if 2 * fitting_rows >= side { fitting_rows.saturating_sub(whole().count() * side) } else { 0 };
        let score = grids * side as f64 + 0.25 * loose_rows as f64 - 0.01 * records.malformed.len() as f64;
        // A 9×9 grid with an empty row above it and an empty column beside it is no 10×10 grid.
        if side == 10 { 0.85 * score } else { score }
    }

    /// The layouts worth trying. Those that tell grids apart more firmly come first, and so win a tie.
    fn variations(&self, plain: BlockLayout) -> Vec<BlockLayout> {
        let runs = self.lines.chunk_by(|a, b| trim(a).is_empty() == trim(b).is_empty());
        let mut gaps: Vec<usize> = runs.filter(|run| trim(run[0]).is_empty()).map(<[_]>::len).collect();
        gaps.sort_unstable();
        gaps.dedup();
        let has_rulers = self.content.iter().any(|line| is_plain_ruler(line));
        let mut all = Vec::new();
        // Where rulers part the bands, an empty line or a second ruler parts the grids.
        if has_rulers && gaps.is_empty() {
            all.push(BlockLayout { has_borders: true, ..plain.clone() });
        } else if has_rulers {
            all.push(BlockLayout { hard_gap: 1, ..plain.clone() });
        }
        if let Some(&hard_gap) = gaps.get(1) {
            all.push(BlockLayout { hard_gap, ..plain.clone() });
        }
        all.push(plain.clone());
        if self.content.iter().any(|line| line.starts_with('0') && counts_up(tokens(line))) {
            all.push(BlockLayout { numbered_columns: true, ..plain.clone() });
        }
        if plain.style != RowStyle::Written {
            all.push(BlockLayout { gap_rows: true, ..plain });
        }
        all
    }
}

/// Whether a digit repeats in a row or a column. Boxes are left out, as their shape may be another.
fn has_repeat(shape: Shape, grid: &[u8]) -> bool {
    shape.units().take(2 * shape.side()).any(|unit| {
        let mut seen = [false; 256];
        unit.positions(shape)
            .any(|at| grid[at] != 0 && std::mem::replace(&mut seen[usize::from(grid[at])], true))
    })
}
