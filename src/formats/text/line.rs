//! One grid a line, perhaps with its solution, a name before it and remarks after it.

use std::sync::Arc;

use fearless_simd::Simd;

use super::classify::{Class, Classifier, trim, without_comment};
use super::rows::RowStyle;
use super::{Syntax, line_end_length, take_line};
use crate::formats::cells::{self, Decoded, decode_classic, resembles_grid, separates};
use crate::formats::field::decode_text;
use crate::formats::{EMPTY_ANSWER, Field, ReadOptions, Records};
use crate::grid::Shape;
use crate::simd::vectorized;
use crate::words::quoted;

const NAME_COLUMN: &str = "name";
const REMARK_COLUMN: &str = "remark";

pub(super) struct Lines {
    pub classifier: Classifier,
    /// How cells are spread along the line; `None` where a grid is one unbroken token.
    pub spread: Option<RowStyle>,
    /// Whether the file's records have solutions, so that one without is incomplete.
    pub paired: bool,
    pub options: ReadOptions,
}

/// The parts of a line.
#[derive(Default)]
struct Parts<'a> {
    name: &'a str,
    puzzle: Vec<u8>,
    solution: Option<Vec<u8>>,
    remark: &'a str,
}

impl Syntax for Lines {
    fn shape(&self) -> Shape {
        self.classifier.codec.shape
    }

    fn parse(&self, mut text: &[u8], records: &mut Records) -> bool {
        let quick = self.classifier.codec.is_classic() && self.spread.is_none() && !self.paired;
        loop {
            if quick && records.solutions.is_empty() {
                text =
                    vectorized!(self.options.level, simd => take_bare_grids(simd, text, records), else text);
            }
            if records.is_overfull() {
                return false;
            }
            let Some(line) = take_line(&mut text, records) else { return true };
            self.parse_line(&decode_text(line), records);
        }
    }
}

/// Decodes lines that are a classic grid and nothing else, for as long as they come.
#[inline(always)]
fn take_bare_grids<'a, S: Simd>(simd: S, mut text: &'a [u8], records: &mut Records) -> &'a [u8] {
    let before = records.len();
    // Moved out, so that its length can stay in a register.
    let mut puzzles = std::mem::take(&mut records.puzzles);
    while let Some((cells, rest)) = text.split_first_chunk::<81>() {
        let Some(ending) = line_end_length(rest) else { break };
        puzzles.extend_from_slice(&[0; 81]);
        let Some(grid) = puzzles.last_chunk_mut() else { break };
        if !decode_classic(simd, cells, grid) {
            puzzles.truncate(puzzles.len() - 81);
            break;
        }
        text = &rest[ending..];
    }
    let count = (puzzles.len() / 81 - before) as u64;
    records.puzzles = puzzles;
    records.lines.extend(records.lines_read + 1..records.lines_read + 1 + count);
    records.lines_read += count;
    text
}

impl Lines {
    fn parse_line(&self, line: &str, records: &mut Records) {
        let number = records.lines_read;
        let class = self.classifier.classify(line);
        let blank_grid =
            matches!(self.spread, Some(RowStyle::Fixed(_))) && line.len() == self.shape().cell_count();
        if class != Class::Cells && !(class == Class::Empty && blank_grid) {
            match (self.options.answers, class) {
                (false, _) => records.skipped += u64::from(class == Class::Words),
                (true, Class::Empty) => records.push_malformed(number, EMPTY_ANSWER.to_owned(), ""),
                (true, _) => {
                    records.push_malformed(number, format!("{} is not a grid", quoted(trim(line))), "")
                }
            }
            return;
        }
        let parts = match &self.spread {
            None => self.find_tokens(trim(line)),
            Some(style) => self.find_cells(style, line),
        };
        let is_sentence = |parts: &Parts<'_>| {
            [parts.name, parts.remark].iter().any(|text| {
                text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() > 1
            })
        };
        match parts {
            Ok(parts) if self.options.answers && is_sentence(&parts) => {
                records.push_malformed(number, "the answer is a sentence".to_owned(), "")
            }
            Ok(Parts { name, puzzle, solution, remark }) => {
                let solution = solution.or_else(|| self.paired.then(|| vec![0; puzzle.len()]));
                records.push(number, &puzzle, solution.as_deref().filter(|_| !self.options.ignore_solutions));
                if self.options.keep_columns {
                    let texts = [(NAME_COLUMN, name), (REMARK_COLUMN, remark)]
                        .map(|(column, text)| (column, tidy(text)));
                    let present = texts.into_iter().filter(|(_, text)| !text.is_empty());
                    records.set_row(
                        present
                            .map(|(column, text)| (Arc::from(column), Field::Text(text.to_owned())))
                            .collect(),
                    );
                }
            }
            Err(fault) => records.push_malformed(number, fault, trim(line)),
        }
    }

    fn find_tokens<'a>(&self, line: &'a str) -> Decoded<Parts<'a>> {
        let codec = &self.classifier.codec;
        let grids: Vec<&str> =
            without_comment(line).split(ends_token).filter(|token| resembles_grid(token, codec)).collect();
        // A long hash may be nearly all digits, but a damaged grid is about as long as a whole one.
        let hash_first =
            grids.len() > 1 && 10 * grids[0].len() < 8 * codec.shape.cell_count() && !grids[0].contains('.');
        let grids =
            &grids[usize::from(hash_first && grids[0].contains(|symbol| ('a'..='f').contains(&symbol)))..];
        let offset = |token: &str| token.as_ptr().addr() - line.as_ptr().addr();
        let mut parts = Parts::default();
        let (Some(first), Some(last)) = (grids.first(), grids.last()) else {
            let ruined = cells::tokens(line).find(|token| cells::is_scientific(token));
            return codec.decode(ruined.unwrap_or(without_comment(line)), &mut parts.puzzle).map(|()| parts);
        };
        let pieces = grids.iter().map(|token| token.len()).sum::<usize>();
        if grids.len() == 2 && pieces < codec.shape.cell_count() + 3 {
            return Err(format!(
                "{pieces} cells with a gap among them, expected {} in a row",
                codec.shape.cell_count()
            ));
        }
        codec.decode(first, &mut parts.puzzle)?;
        if grids.len() > 2 {
            return Err(format!(
                "{} grids on one line, expected a puzzle and at most its solution",
                grids.len()
            ));
        }
        if grids.len() == 2 && !self.options.ignore_solutions {
            codec.decode_claim(last, parts.solution.insert(Vec::new()))?;
        }
        (parts.name, parts.remark) = (&line[..offset(first)], &line[offset(last) + last.len()..]);
        // A solution that is cut short, or has its cells apart, is no remark.
        let rest = without_comment(parts.remark).trim_matches(separates);
        let packed: String = cells::tokens(rest).collect();
        if grids.len() == 1 && !self.options.ignore_solutions && cells::is_fragment(&packed, codec) {
            codec.decode_claim(rest, parts.solution.insert(Vec::new()))?;
            parts.remark = "";
        }
        Ok(parts)
    }

    fn find_cells<'a>(&self, style: &RowStyle, line: &'a str) -> Decoded<Parts<'a>> {
        let codec = &self.classifier.codec;
        let (count, side) = (codec.shape.cell_count(), codec.shape.side());
        let (mut parts, mut cells) = (Parts::default(), Vec::new());
        let mut text = line;
        if *style == RowStyle::Written {
            (parts.name, text, parts.remark) = around_cells(line);
        }
        if let Err(found) = style.split(text, count, side, &mut cells)
            && (*style != RowStyle::Written || style.split(text, 2 * count, side, &mut cells).is_err())
        {
            return Err(format!("{found} cells, expected {count}"));
        }
        codec.push_cells(&cells[..count], &mut parts.puzzle)?;
        if cells.len() > count && !self.options.ignore_solutions {
            codec
                .push_cells(&cells[count..], parts.solution.insert(Vec::new()))
                .map_err(|fault| format!("solution: {fault}"))?;
        }
        Ok(parts)
    }
}

/// Splits a line of separated cells into a name, the cells and a remark, which a word or a rating begins.
pub(super) fn around_cells(line: &str) -> (&str, &str, &str) {
    let is_text = |token: &&str| {
        let rating = token.parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
        let word = token.len() > 3
            && token.contains(char::is_lowercase)
            && !token.contains('.')
            && token != &"null"
            && token != &"None";
        rating || word || token.starts_with('#') || token.starts_with("//")
    };
    let offset = |token: &str| token.as_ptr().addr() - line.as_ptr().addr();
    let start = cells::tokens(line).find(|token| !is_text(token)).map_or(0, offset);
    let end = cells::tokens(&line[start..]).find(is_text).map_or(line.len(), offset);
    (&line[..start], &line[start..end], &line[end..])
}

/// What may stand right beside an unbroken grid.
pub(super) fn ends_token(symbol: char) -> bool {
    separates(symbol) || ":=#[](){}".contains(symbol)
}

fn tidy(text: &str) -> &str {
    let text = text.trim_matches(|symbol: char| symbol.is_whitespace() || ",;|:=#".contains(symbol));
    if text.contains(char::is_alphanumeric) { text } else { "" }
}
