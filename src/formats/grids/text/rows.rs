//! The ways to lay out cells along a line, and which of them a sample suggests.

use std::borrow::Cow;

use super::classify::without_comment;
use super::fixed_width::FixedWidth;
use crate::formats::grids::alphabet::{is_blank, is_blank_word};
use crate::formats::grids::cells::{self, commonest, offset_in, separates};
use crate::formats::grids::markup;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum RowStyle {
    /// Every cell is written, packed or with anything between.
    Written,
    /// An empty field is a blank. The cells follow `margin` fields, in a row of `fields`.
    Delimited { delimiter: char, margin: usize, fields: usize },
    /// A space is a blank. Each cell has its own character columns.
    Fixed(FixedWidth),
}

impl RowStyle {
    /// Finds the `count` cells of a line, or says how many it has.
    pub fn split<'a>(
        &self,
        line: &'a str,
        count: usize,
        side: usize,
        cells: &mut Vec<&'a str>,
    ) -> Result<(), usize> {
        match self {
            Self::Written => {
                let line = without_comment(line).trim_end_matches('\x1a');
                let found = cells::split(line, count, side, cells);
                let Err(found) = found else { return Ok(()) };
                let row = without_remark(line);
                // A remark with a row's worth of digits is another grid's row, which must not go unread.
                if line[row.len()..].bytes().filter(u8::is_ascii_digit).count() >= count.max(9) {
                    return Err(found);
                }
                cells::split(row, count, side, cells).map_err(|_| found)
            }
            Self::Delimited { delimiter, margin, fields } => {
                cells.clear();
                cells.extend(line.split(*delimiter).map(bare));
                let found = cells.len();
                if found < *fields {
                    return Err((found + count).saturating_sub(*fields));
                }
                let after = cells.iter().skip(margin + count).filter(|field| !is_note(field));
                let has_stray_cell = cells.iter().take(*margin).chain(after).any(|field| !field.is_empty());
                // Where an empty field is a blank, one too many may have moved the cells after it.
                let has_spare_field = cells[*fields..].last().is_some_and(|field| field.is_empty());
                cells.drain(..*margin);
                cells.truncate(count);
                if has_stray_cell || has_spare_field && cells.contains(&"") {
                    return Err((found + count - fields).max(count + 1));
                }
                Ok(())
            }
            Self::Fixed(columns) => columns.split(line, cells),
        }
    }
}

/// A row without the words or the bracket that follow its cells.
pub(super) fn without_remark(line: &str) -> &str {
    let begins_remark = |token: &&str| {
        let is_word =
            token.chars().filter(|&symbol| symbol.is_alphabetic() && !is_blank(symbol)).count() >= 2;
        is_word && !is_blank_word(token)
            || token.starts_with(['[', '(', '<', '←', '✓', '✔', '✅'])
            || token.starts_with("->")
    };
    match cells::tokens(line).find(begins_remark) {
        Some(remark) => &line[..offset_in(line, remark)],
        None => line,
    }
}

/// The length of a label such as `R1` or `Row 1:` at the start of a line, or 0.
pub(in crate::formats::grids) fn row_label_length(line: &str) -> usize {
    let start = line.trim_start_matches(|symbol: char| symbol.is_whitespace() || "|*-".contains(symbol));
    let after_word = ["Row", "row", "ROW", "R", "r"].into_iter().find_map(|word| start.strip_prefix(word));
    let Some(number) = after_word.map(|rest| rest.strip_prefix(' ').unwrap_or(rest)) else { return 0 };
    let rest = number.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let digits = number.len() - rest.len();
    let ends_there = rest.is_empty() || rest.starts_with([' ', ':', '|', '=', ')']) || rest.starts_with(". ");
    if !(1..=2).contains(&digits) || !ends_there {
        return 0;
    }
    line.len() - rest.strip_prefix([':', '=', ')', '.']).unwrap_or(rest).len()
}

/// A row without emphasis, and with spaces in place of its label so that it keeps its columns.
pub(super) fn tidy(line: &str) -> Cow<'_, str> {
    let line = markup::plain(line);
    let label = row_label_length(&line);
    // A label alone is a title, and in a table the label is a field like any other.
    if label == 0 || line[label..].trim().is_empty() || line[..label].contains('|') {
        return line;
    }
    format!("{:label$}{}", "", &line[label..]).into()
}

/// Whether a field beside a row is words, and so neither a stray cell nor a grid.
fn is_note(field: &str) -> bool {
    let letters = field.chars().filter(|&symbol| symbol.is_alphabetic() && !is_blank(symbol)).count();
    letters >= 4 && 2 * letters > field.chars().count()
}

/// A field without its padding and quotes.
pub(in crate::formats::grids) fn bare(field: &str) -> &str {
    field.trim_matches(|symbol: char| symbol.is_whitespace() || matches!(symbol, '"' | '\'' | '\u{feff}'))
}

pub(super) fn is_bar(symbol: char) -> bool {
    matches!(symbol, '|' | '!' | '│' | '║' | '┃' | '¦')
}

/// Whether labels count up from the start: 0, 1, 2 or 1, 2, 3 or A, B, C or r1, r2, r3.
pub(in crate::formats::grids) fn counts_up<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    let rank = |label: &str| match label.trim_end_matches([':', '.', ')']).as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a') + 1),
        _ => label.trim_matches(|symbol: char| !symbol.is_ascii_digit()).parse().ok(),
    };
    let ranks: Option<Vec<usize>> = labels.map(rank).collect();
    ranks.is_some_and(|ranks| {
        ranks.len() >= 3 && ranks[0] <= 1 && ranks.is_sorted_by(|a, b| a.checked_add(1) == Some(*b))
    })
}

/// The styles and cell counts that some lines could have, the plainest first.
pub(super) fn candidates(lines: &[&str]) -> Vec<(RowStyle, usize)> {
    let counts =
        |count: &dyn Fn(&str) -> usize| frequent(lines.iter().map(|line| count(without_comment(line))));
    let marks_without = |line: &str, left_out: &str| {
        line.chars().filter(|&symbol| !separates(symbol) && !left_out.contains(symbol)).count()
    };
    let written = [
        counts(&|line| cells::tokens(line).count()),
        counts(&|line| marks_without(line, "/+:")),
        counts(&|line| marks_without(line, "/:")),
        counts(&|line| cells::tokens(without_remark(line)).count()),
        counts(&|line| marks_without(without_remark(line), "/+:")),
    ];
    let mut found: Vec<(RowStyle, usize)> =
        written.concat().into_iter().map(|count| (RowStyle::Written, count)).collect();
    for delimiter in [',', ';', '\t', '|'] {
        let rows: Vec<Vec<&str>> =
            lines.iter().map(|line| line.split(delimiter).map(bare).collect()).collect();
        let Some(fields) = commonest(rows.iter().map(Vec::len).filter(|&fields| fields >= 4)) else {
            continue;
        };
        let rows = || rows.iter().filter(|row| row.len() == fields);
        let used = |at: &usize| rows().any(|row| row[*at].len() == 1 || row[*at].parse::<f64>().is_ok());
        let (first, last) = ((0..fields).find(used).unwrap_or(0), (0..fields).rfind(used).unwrap_or(0));
        // Margins make the grid's place uncertain unless its first and last columns are both in use.
        for (margin, count) in [(0, fields), (0, fields - 1), (1, fields - 2), (first, last + 1 - first)] {
            found.push((RowStyle::Delimited { delimiter, margin, fields }, count));
        }
    }
    for columns in FixedWidth::candidates(lines) {
        let count = columns.cell_count();
        found.push((RowStyle::Fixed(columns), count));
    }
    let mut distinct = Vec::new();
    for candidate in found {
        if !distinct.contains(&candidate) {
            distinct.push(candidate);
        }
    }
    distinct
}

/// The three commonest numbers from 4 up.
pub(super) fn frequent(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let (numbers, mut found) = (numbers.collect::<Vec<_>>(), Vec::new());
    for _ in 0..3 {
        found.extend(commonest(
            numbers.iter().copied().filter(|number| *number >= 4 && !found.contains(number)),
        ));
    }
    found
}
