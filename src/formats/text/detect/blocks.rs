//! Trial readings of a sample as blocks of rows.

use super::{Parser, Reading, Sample};
use crate::error::Result;
use crate::formats::cells::tokens;
use crate::formats::text::blocks::{Blocks, Habits, header_numbers};
use crate::formats::text::classify::{Classifier, trim};
use crate::formats::text::lines;
use crate::formats::text::rows::{RowStyle, counts_up, is_bar};
use crate::formats::{Codec, Format, Layout};
use crate::grid::Shape;

impl Sample<'_> {
    pub(super) fn add_block_readings(
        &self,
        shape: Shape,
        style: RowStyle,
        labelled: bool,
        readings: &mut Vec<Reading>,
    ) -> Result<()> {
        let side = shape.side();
        let barred = self.content.iter().any(|line| line.contains(is_bar));
        let plain = Habits {
            style,
            labelled,
            numbered_columns: false,
            gap_rows: false,
            hard_gap: usize::MAX,
            number_titles: false,
            barred,
        };
        let is_row = |line: &str| plain.split(line, side, &mut Vec::new()).is_ok();
        if labelled {
            let rows = self.content.iter().filter(|line| {
                is_row(line) && !line.starts_with([',', ';', '\t']) && !line.starts_with("\"\"")
            });
            let labels: Vec<&str> = rows.filter_map(|line| tokens(line).next()).take(side + 1).collect();
            let count_from = |first: usize| counts_up(labels.iter().copied().skip(first).take(side - 1));
            if !count_from(0) && !count_from(1) {
                return Ok(());
            }
        }
        let groups = self.groups(|line, cells| plain.split(line, side, cells).is_ok());
        let codec = Codec::infer(shape, &groups, self.options)?;
        let fitting = groups.iter().filter(|cells| codec.push_cells(cells, &mut Vec::new()).is_ok()).count();
        let classifier = || Classifier::new(codec.clone(), side, &groups);
        let is_size =
            |number: &u64| [side, shape.box_rows(), shape.box_columns()].contains(&(*number as usize));
        // Any other few numbers are what is left of a row.
        let explained = |numbers: Vec<u64>| match numbers[..] {
            [_] => true,
            [first, second] => [first, second, first * second].contains(&(side as u64)),
            _ => numbers.iter().all(is_size),
        };
        let is_header = |line: &str| {
            header_numbers(line).is_some_and(explained)
                && (!is_row(line) || matches!(plain.style, RowStyle::Fixed(_)) && line.len() < 3)
        };
        let (mut start, mut numbers) = self.number_lines(&classifier(), 2, is_header);
        if numbers.len() > 1 && !numbers.iter().any(is_size) {
            (start, numbers) = self.number_lines(&classifier(), 1, is_header);
        }
        let lines_before = lines(&self.text[..start]).count();
        let number_titles =
            !numbers.is_empty() && self.lines[lines_before..].iter().any(|line| is_header(line));
        let promised =
            numbers.last().copied().filter(|_| !number_titles && numbers.len() == 1 && !is_size(&numbers[0]));

        for habits in self.variations(Habits { number_titles, ..plain.clone() }) {
            let blocks = || Blocks::new(classifier(), habits.clone(), lines_before as u64);
            let records = blocks().feed(&self.text[start..], self.is_whole);
            let whole = || (0..records.len()).filter(|&index| records.damage(index).is_none());
            let clashing = whole().filter(|&index| has_repeat(shape, records.grids().get(index))).count();
            // A misreading nearly always makes digits clash, and rows outside whole grids are weak evidence.
            let grids = whole().count() as f64 - 0.5 * clashing as f64;
            let loose_rows =
                if 2 * fitting >= side { fitting.saturating_sub(whole().count() * side) } else { 0 };
            let score =
                grids * side as f64 + 0.25 * loose_rows as f64 - 0.01 * records.malformed.len() as f64;
            // A 9×9 grid with an empty row above it and an empty column beside it is no 10×10 grid.
            let score = if side == 10 { 0.85 * score } else { score };
            let layout = Layout { promised, ..Layout::new(Format::Blocks, &codec) };
            readings.push(Reading {
                score,
                codec: codec.clone(),
                layout,
                start,
                parser: Parser::Blocks(Box::new(blocks())),
            });
        }
        Ok(())
    }

    /// The habits worth trying beside the plain ones.
    fn variations(&self, plain: Habits) -> Vec<Habits> {
        let mut all = Vec::new();
        let runs = self.lines.chunk_by(|a, b| trim(a).is_empty() == trim(b).is_empty());
        let mut gaps: Vec<usize> = runs.filter(|run| trim(run[0]).is_empty()).map(<[_]>::len).collect();
        gaps.sort_unstable();
        gaps.dedup();
        all.extend(gaps.get(1).map(|&hard_gap| Habits { hard_gap, ..plain.clone() }));
        all.push(plain.clone());
        if self.content.iter().any(|line| line.starts_with('0') && counts_up(tokens(line))) {
            all.push(Habits { numbered_columns: true, ..plain.clone() });
        }
        if plain.style != RowStyle::Written {
            all.push(Habits { gap_rows: true, ..plain });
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
