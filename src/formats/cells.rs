//! From the text of one grid to its cells. Every reader comes through here.

use fearless_simd::{prelude::*, u8x32};

use super::alphabet::{MOST_SYMBOLS, is_blank};
use super::{Alphabet, ReadOptions, lists};
use crate::error::{Error, Result};
use crate::grid::Shape;
use crate::words::quoted;

/// A record's fault, in words.
pub(super) type Decoded<T = ()> = std::result::Result<T, String>;

/// Characters that stand between cells or fields, and are never a cell.
pub(super) fn separates(symbol: char) -> bool {
    symbol.is_whitespace()
        || matches!(
            symbol,
            ',' | ';' | '|' | '!' | '"' | '\'' | '\u{feff}' | '\u{200b}' | '¦' | '‘' | '’' | '“' | '”'
        )
        || ('\u{2500}'..='\u{257f}').contains(&symbol)
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(separates).filter(|token| !token.is_empty())
}

pub(super) fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// The `count` cells of a row or a grid: its tokens or, where those are even groups, their characters.
/// Otherwise the number of cells that it seems to have.
pub(super) fn split<'a>(
    text: &'a str,
    count: usize,
    side: usize,
    cells: &mut Vec<&'a str>,
) -> std::result::Result<(), usize> {
    cells.clear();
    cells.extend(tokens(text).flat_map(|token| token.split(['/', '+', ':']).filter(|part| !part.is_empty())));
    let found = cells.len();
    // The plus of `5.0e+00` stands between no cells.
    if found > count
        && tokens(text).count() == count
        && tokens(text).all(|token| token.parse::<f64>().is_ok())
    {
        *cells = tokens(text).collect();
        return Ok(());
    }
    if found == count {
        // A slash inside a token is a ruler between rows only where those are packed.
        return if tokens(text).count() == count { Ok(()) } else { Err(tokens(text).count()) };
    }
    let lengths = || cells.iter().map(|token| token.chars().count());
    let (first, total) = (lengths().next().unwrap_or(0), lengths().sum::<usize>());
    if total == count && side <= MOST_SYMBOLS && lengths().all(|length| length == first) {
        *cells = cells.iter().flat_map(|token| characters(token)).collect();
        return Ok(());
    }
    Err(if found == 1 || total != count && total.abs_diff(count) < found.abs_diff(count) {
        total
    } else {
        found
    })
}

/// The cells of a whole grid in one field: packed, separated, on several lines, or a nested list.
pub(super) fn split_grid<'a>(text: &'a str, shape: Shape, cells: &mut Vec<&'a str>) -> Decoded {
    let (text, side, count) = (without_formula(text), shape.side(), shape.cell_count());
    let wrong = |found: usize| match found {
        _ if is_scientific(text) => format!(
            "{} is a grid that a spreadsheet turned into a number; its digits are lost, so import the column as text",
            quoted(text)
        ),
        _ if found < count
            && found + 2 * side >= count
            && text.bytes().all(|b| b.is_ascii_digit())
            && lost_zeros(text) =>
        {
            format!("{found} cells, expected {count}; a spreadsheet may have dropped its leading zeros")
        }
        1 => format!("1 cell, expected {count}"),
        _ => format!("{found} cells, expected {count}"),
    };
    let is_list = text.bytes().next().is_some_and(lists::opens);
    let rows: Vec<Vec<&str>> = match is_list {
        true => lists::innermost(text)?,
        false if !text.contains('\n') => return split(text, count, side, cells).map_err(wrong),
        false => vec![text.lines().filter(|line| !is_plain_ruler(line)).collect()],
    };
    cells.clear();
    match rows.as_slice() {
        [flat] if flat.len() == count => cells.extend(flat),
        [whole] if whole.len() == 1 => return split(whole[0], count, side, cells).map_err(wrong),
        [texts] if texts.len() == side && texts.iter().any(|text| text.len() >= side) => {
            let mut row = Vec::new();
            for (number, text) in (1..).zip(texts) {
                split(text, side, side, &mut row).map_err(|found| wrong_row(number, found, side))?;
                cells.extend(&row);
            }
        }
        [flat] if is_list => return Err(wrong(flat.len())),
        [lines] => return Err(format!("{} rows, expected {side}", lines.len())),
        _ if rows.len() != side => return Err(format!("{} rows, expected {side}", rows.len())),
        _ => {
            for (number, row) in (1..).zip(&rows) {
                if row.len() != side {
                    return Err(wrong_row(number, row.len(), side));
                }
                cells.extend(row);
            }
        }
    }
    Ok(())
}

/// Exports write `="0043…"` so that a spreadsheet keeps the digits.
fn without_formula(text: &str) -> &str {
    text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

fn is_plain_ruler(line: &str) -> bool {
    line.trim().is_empty() || line.contains("--") && line.chars().all(|symbol| "-+| ".contains(symbol))
}

pub(super) fn wrong_row(number: usize, found: usize, side: usize) -> String {
    format!("row {number} has {found} cells, expected {side}")
}

/// Zeros are this text's blanks, and yet it starts with none.
fn lost_zeros(text: &str) -> bool {
    text.contains('0') && !text.starts_with('0')
}

/// Like `4.30021E+78`.
pub(super) fn is_scientific(text: &str) -> bool {
    let Some((digits, exponent)) = text.split_once(['E', 'e']) else { return false };
    let is_number = digits.replace(',', ".").parse::<f64>().is_ok_and(|number| number < 10.0);
    is_number
        && digits.len() <= 20
        && exponent.parse::<u32>().is_ok_and(|exponent| (10..=308).contains(&exponent))
}

/// Whether a token is a grid of this shape, or enough like one to be a damaged grid.
pub(super) fn resembles_grid(token: &str, codec: &Codec) -> bool {
    let count = codec.shape.cell_count();
    if 2 * token.len() < count {
        return false;
    }
    let length = token.chars().count();
    let fitting = token.chars().filter(|&symbol| codec.alphabet.of_char(symbol).is_some()).count();
    length == count && 2 * fitting >= length || 10 * fitting >= 9 * length
}

/// Whether a token is nothing but cells, and too long for an id or a rating.
pub(super) fn is_fragment(token: &str, codec: &Codec) -> bool {
    token.len() > 24 && token.chars().all(|symbol| codec.alphabet.of_char(symbol).is_some())
}

/// The shape that the text of one whole grid points to.
pub(super) fn shape_of(text: &str) -> Option<Shape> {
    let text = without_formula(text);
    let packed = |text: &str| {
        let symbols = || text.chars().filter(|&symbol| !separates(symbol) && !"/+:".contains(symbol));
        let numeric = symbols().all(|symbol| symbol.is_ascii_digit() || is_blank(symbol));
        let shape = Shape::of_cells(symbols().count()).filter(|shape| shape.side() <= MOST_SYMBOLS);
        shape.filter(|shape| numeric || shape.side() > 9)
    };
    if text.bytes().next().is_some_and(lists::opens) {
        return match lists::innermost(text).ok()?.as_slice() {
            [items] if items.iter().all(|item| item.len() >= 4) => packed(&items.concat()),
            [flat] => Shape::of_cells(flat.len()),
            rows => Shape::new(rows.len()).ok(),
        };
    }
    let rows: Vec<&str> = text.lines().filter(|line| !text.contains('\n') || !is_plain_ruler(line)).collect();
    let text = rows.join(" ");
    let short = tokens(&text).all(|token| token.len() <= 3) && tokens(&text).any(|token| token.len() != 3);
    Shape::of_cells(tokens(&text).count()).filter(|_| short).or_else(|| packed(&text))
}

/// A shape and its symbols.
#[derive(Clone, Debug)]
pub(crate) struct Codec {
    pub shape: Shape,
    pub alphabet: Alphabet,
    /// The symbols could be counted from 0 or from 1.
    undecided: bool,
}

impl Codec {
    pub fn numeric(shape: Shape) -> Self {
        Self { shape, alphabet: Alphabet::numbers(shape.side()), undecided: false }
    }

    /// Takes the symbols from the options, or else from `groups`: the cells of some rows or grids.
    pub(super) fn infer(shape: Shape, groups: &[Vec<&str>], options: &ReadOptions) -> Result<Self> {
        let (alphabet, undecided) = match &options.symbols {
            Some(symbols) => (Alphabet::given(symbols)?, false),
            None => match (Alphabet::infer(shape.side(), groups), &options.symbols_hint) {
                ((_, true), Some(hint)) => (Alphabet::given(hint)?, false),
                (inferred, _) => inferred,
            },
        };
        Ok(Self { shape, alphabet, undecided })
    }

    /// The codec that fits most of some whole grids, or the classic one if nothing fits.
    pub(crate) fn for_grids(texts: &[&str], options: &ReadOptions) -> Result<Self> {
        let found = commonest(texts.iter().filter_map(|text| shape_of(text)));
        let shape = options.fixed_shape()?.or(found).unwrap_or(Shape::CLASSIC);
        let group = |text| {
            let mut cells = Vec::new();
            split_grid(text, shape, &mut cells).ok().map(|()| cells)
        };
        Self::infer(shape, &texts.iter().copied().filter_map(group).collect::<Vec<_>>(), options)
    }

    pub(crate) fn require_decided(&self) -> Result<()> {
        match self.alphabet.symbols().filter(|_| self.undecided) {
            Some(symbols) => Err(Error::invalid(format_args!(
                "the symbols could start at 0 or at 1; say which, for example with --symbols {symbols}"
            ))),
            None => Ok(()),
        }
    }

    /// Whether [`decode_classic`] reads this codec's grids.
    pub(super) fn is_classic(&self) -> bool {
        self.shape.side() == 9 && self.alphabet.is_numeric()
    }

    /// Appends the digits of some cells.
    pub(super) fn push_cells(&self, cells: &[&str], grid: &mut Vec<u8>) -> Decoded {
        for cell in cells {
            grid.push(self.alphabet.value(cell).ok_or_else(|| self.bad_cell(cell, grid.len()))?);
        }
        Ok(())
    }

    /// Says what is wrong with the cell that follows `before` others.
    pub(crate) fn bad_cell(&self, cell: &str, before: usize) -> String {
        let place = self.shape.cell(before % self.shape.cell_count());
        let fault = match cell.parse::<f64>() {
            Ok(_) if self.alphabet.is_numeric() => {
                format!("not a whole number from 1 to {}", self.shape.side())
            }
            _ => format!("not a symbol of a {} grid", self.shape),
        };
        format!("{} in row {}, column {} is {fault}", quoted(cell), place.row(), place.column())
    }

    /// Replaces `grid` with the one that `text` holds.
    pub(crate) fn decode(&self, text: &str, grid: &mut Vec<u8>) -> Decoded {
        let text = text.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}');
        grid.clear();
        if text.len() == self.shape.cell_count() {
            grid.extend(text.chars().map_while(|symbol| self.alphabet.of_char(symbol)));
            if grid.len() == text.len() {
                return Ok(());
            }
            grid.clear();
        }
        let mut cells = Vec::with_capacity(self.shape.cell_count());
        split_grid(text, self.shape, &mut cells)?;
        self.push_cells(&cells, grid)
    }

    /// Like [`decode`](Self::decode), for a solution: an empty one is all blanks.
    pub(crate) fn decode_claim(&self, text: &str, grid: &mut Vec<u8>) -> Decoded {
        if text.trim().is_empty() {
            grid.clear();
            grid.resize(self.shape.cell_count(), 0);
            return Ok(());
        }
        self.decode(text, grid).map_err(|fault| format!("solution: {fault}"))
    }
}

/// The item that comes most often; of equals, the one that comes first.
pub(super) fn commonest<T: PartialEq>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counts.iter_mut().find(|(seen, _)| *seen == item) {
            Some((_, count)) => *count += 1,
            None => counts.push((item, 1)),
        }
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// Decodes 81 characters that are all digits, `.` or `_`. False leaves the text to [`Codec::decode`].
#[inline(always)]
pub(super) fn decode_classic<S: Simd>(simd: S, text: &[u8; 81], grid: &mut [u8; 81]) -> bool {
    let mut largest = u8x32::splat(simd, 0);
    for at in [0, 32, 81 - 32] {
        let bytes = u8x32::from_slice(simd, &text[at..at + 32]);
        let blank = bytes.simd_eq(u8x32::splat(simd, b'.')) | bytes.simd_eq(u8x32::splat(simd, b'_'));
        let digits = blank.select(u8x32::splat(simd, 0), bytes - u8x32::splat(simd, b'0'));
        digits.store_slice(&mut grid[at..at + 32]);
        largest = largest.max(digits);
    }
    largest.simd_le(u8x32::splat(simd, 9)).all_true()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Level, vectorized};
    use crate::testing::HARD;

    #[test]
    fn the_vector_decoder_accepts_no_byte_that_the_plain_one_reads_otherwise() {
        let alphabet = Alphabet::numbers(9);
        for (position, byte) in (0..81).flat_map(|position| (0..=255).map(move |byte| (position, byte))) {
            let mut text: [u8; 81] = HARD.as_bytes().try_into().unwrap();
            text[position] = byte;
            for level in &Level::available()[1..] {
                let mut grid = [0; 81];
                let accepted =
                    vectorized!(*level, simd => decode_classic(simd, &text, &mut grid), else unreachable!());
                assert_eq!(accepted, byte.is_ascii_digit() || byte == b'.' || byte == b'_');
                assert!(!accepted || grid.map(Some) == text.map(|byte| alphabet.of_char(char::from(byte))));
            }
        }
    }
}
