//! The ways to lay out cells along a line, and which of them a sample suggests.

use std::ops::Range;

use super::classify::without_comment;
use crate::formats::alphabet::is_blank;
use crate::formats::cells::{self, commonest, separates};
use crate::formats::columns::names_a_grid;
use crate::grid::Shape;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum RowStyle {
    /// Every cell is written, packed or with anything between.
    Written,
    /// An empty field is a blank. The cells follow `margin` fields, in a row of `fields`.
    Delimited { delimiter: char, margin: usize, fields: usize },
    /// A space is a blank. Each cell has its own character columns.
    Fixed(Vec<Range<usize>>),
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
            Self::Written => cells::split(without_comment(line).trim_end_matches('\x1a'), count, side, cells),
            Self::Delimited { delimiter, margin, fields } => {
                cells.clear();
                cells.extend(line.split(*delimiter).map(bare));
                let found = cells.len();
                let after = cells.iter().skip(margin + count).filter(|field| !is_note(field));
                let mut outside = cells.iter().take(*margin).chain(after);
                if found < *fields || outside.any(|field| !field.is_empty()) {
                    return Err((found + count).saturating_sub(*fields).max(if found < *fields {
                        0
                    } else {
                        count + 1
                    }));
                }
                cells.drain(..*margin);
                cells.truncate(count);
                Ok(())
            }
            Self::Fixed(spans) => {
                let starts: Vec<usize> = line.char_indices().map(|(at, _)| at).collect();
                let byte = |column: usize| starts.get(column).copied().unwrap_or(line.len());
                cells.clear();
                cells.extend(
                    spans.iter().map(|span| line[byte(span.start)..byte(span.end)].trim_matches(separates)),
                );
                let marks = |text: &str| text.chars().filter(|&symbol| !separates(symbol)).count();
                let inside: usize = cells.iter().map(|cell| marks(cell)).sum();
                // A drawn row that lost a character has its right-hand bar in a cell's place.
                let bar_in_cell =
                    spans.iter().any(|span| line[byte(span.end - 1)..byte(span.end)].contains(is_bar));
                match marks(line) - inside {
                    0 if bar_in_cell => Err(count - 1),
                    0 if count > side && starts.len() < count => Err(starts.len()),
                    0 => Ok(()),
                    outside => Err(count + outside),
                }
            }
        }
    }
}

/// Whether a field beside a row is words, and so neither a stray cell nor a grid.
fn is_note(field: &str) -> bool {
    let letters = field.chars().filter(|&symbol| symbol.is_alphabetic() && !is_blank(symbol)).count();
    letters >= 4 && 2 * letters > field.chars().count()
}

/// A field without its padding and quotes.
pub(super) fn bare(field: &str) -> &str {
    field.trim_matches(|symbol: char| symbol.is_whitespace() || matches!(symbol, '"' | '\'' | '\u{feff}'))
}

pub(super) fn is_bar(symbol: char) -> bool {
    matches!(symbol, '|' | '!' | '│' | '║' | '┃' | '¦')
}

/// Whether labels count up from the start: 0, 1, 2 or 1, 2, 3 or A, B, C or r1, r2, r3.
pub(super) fn counts_up<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    let rank = |label: &str| match label.trim_end_matches([':', '.', ')']).as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a') + 1),
        _ => label.trim_matches(|symbol: char| !symbol.is_ascii_digit()).parse().ok(),
    };
    let ranks: Option<Vec<usize>> = labels.map(rank).collect();
    ranks.is_some_and(|ranks| ranks.len() >= 4 && ranks[0] <= 1 && ranks.is_sorted_by(|a, b| a + 1 == *b))
}

/// The styles and cell counts that some lines could have, the plainest first.
pub(super) fn candidates(lines: &[&str]) -> Vec<(RowStyle, usize)> {
    let token_counts = || lines.iter().map(|line| cells::tokens(without_comment(line)).count());
    let marks = |line: &&str| {
        without_comment(line).chars().filter(|&symbol| !separates(symbol) && !"/+:".contains(symbol)).count()
    };
    let mut found = Vec::new();
    for count in frequent(token_counts()).into_iter().chain(frequent(lines.iter().map(marks))) {
        found.push((RowStyle::Written, count));
    }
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
    found.extend(fixed_width(lines).map(|spans| (RowStyle::Fixed(spans.clone()), spans.len())));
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

/// The columns of the cells, in a file that has no symbol for a blank and whose rows line up.
fn fixed_width(lines: &[&str]) -> Option<Vec<Range<usize>>> {
    let is_row = |line: &&&str| {
        line.contains(char::is_alphanumeric) && cells::tokens(line).all(|token| !has_word(token))
    };
    let rows: Vec<Vec<char>> = lines.iter().filter(is_row).map(|line| line.chars().collect()).collect();
    let hexadecimal = rows.iter().flatten().any(|symbol| symbol.is_alphabetic() && !is_blank(*symbol));
    let writes_blanks = |token: &str| match token.parse::<u8>() {
        Ok(10..) if token.len() == 2 => false,
        _ => token.contains(|symbol: char| is_blank(symbol) && !(hexadecimal && symbol.is_alphanumeric())),
    };
    let tokens = || lines.iter().filter(is_row).flat_map(|line| cells::tokens(line));
    if tokens().any(writes_blanks) || rows.iter().flatten().any(|symbol| ",;\t".contains(*symbol)) {
        return None;
    }
    let width = rows.iter().map(Vec::len).max().filter(|&width| width <= 625)?;
    let column_has = |column: usize, test: &dyn Fn(char) -> bool| {
        rows.iter().any(|row| row.get(column).is_some_and(|&symbol| test(symbol)))
    };
    let used: Vec<usize> =
        (0..width).filter(|&column| column_has(column, &|symbol| !separates(symbol))).collect();
    let bars: Vec<usize> = (0..width).filter(|&column| column_has(column, &is_bar)).collect();
    // A row that merely ends early is damaged. Only a space before a clue shows that spaces are blanks.
    let mostly_gapped = |spans: &[Range<usize>]| {
        let filled = |row: &[char], span: &Range<usize>| {
            row.get(span.end - 1).is_some_and(|&symbol| !separates(symbol))
        };
        let gapped =
            |row: &&Vec<char>| spans.windows(2).any(|pair| !filled(row, &pair[0]) && filled(row, &pair[1]));
        2 * rows.iter().filter(gapped).count() > rows.len()
    };
    let two_digits =
        tokens().all(|token| token.len() <= 2) && tokens().any(|token| token.len() == 2) && width > 30;
    for (count, per_box) in [(81, 81), (9, 3), (16, 4), (4, 2), (6, 3), (12, 4), (25, 5), (256, 256)] {
        let digits =
            if two_digits && Shape::new(count).is_ok_and(|_| (10..=25).contains(&count)) { 2 } else { 1 };
        for (pitch, gap, start) in
            (digits..=5).flat_map(|p| (0..=4).flat_map(move |g| (0..=4).map(move |s| (p, g, s))))
        {
            let left = |cell: usize| start + cell * pitch + cell / per_box * gap;
            let spans: Vec<Range<usize>> = (0..count).map(|cell| left(cell)..left(cell) + digits).collect();
            let (end, covers) =
                (spans[count - 1].end, |column: &usize| spans.iter().any(|span| span.contains(column)));
            let ends_with_the_line =
                end <= width && width <= end + if bars.is_empty() { pitch.min(2) - 1 } else { 3 };
            if ends_with_the_line
                && (count < 81 || left(1) == 1)
                && used.iter().all(covers)
                && !bars.iter().any(covers)
                && mostly_gapped(&spans)
            {
                return Some(spans);
            }
        }
    }
    None
}

fn has_word(token: &str) -> bool {
    let mut symbols = token.chars();
    names_a_grid(token)
        || symbols.next().is_some_and(char::is_uppercase) && symbols.next().is_some_and(char::is_lowercase)
}
