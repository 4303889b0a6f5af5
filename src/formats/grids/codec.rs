//! From the text of one grid to its digits. Every reader comes through here.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::alphabet::{Alphabet, is_nan};
use super::cells::{self, commonest};
use super::{OrFault, markup};
use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::model::Shape;
use crate::words::quoted;

pub(super) const ALL_NAN: &str = "every cell is NaN or missing";

/// A shape and its symbols.
#[derive(Clone, Debug)]
pub(crate) struct Codec {
    pub shape: Shape,
    pub alphabet: Alphabet,
    doubt: Option<Doubt>,
}

/// What the first grids leave open.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Doubt {
    /// The symbols could be counted from 0 or from 1.
    Symbols,
    /// Both -1 and 0 occur, and the highest digit never does.
    ZeroBased,
    /// Each grid has as many zeros as its side, and lacks the highest digit.
    PerhapsZeroBased,
}

impl Codec {
    pub fn numeric(shape: Shape) -> Self {
        Self { shape, alphabet: Alphabet::numbers(shape.side()), doubt: None }
    }

    /// For the solution of a puzzle that gives its own shape.
    pub(super) fn for_solution(text: &str, shape: Shape, options: &ReadOptions) -> OrFault<Self> {
        let mut cells = Vec::new();
        if shape.side() <= 9 || cells::split(text, shape.cell_count(), shape.side(), &mut cells).is_err() {
            return Ok(Self::numeric(shape));
        }
        Self::infer(shape, &[cells], options).map_err(|error| error.to_string())
    }

    /// Takes the symbols from the options, or else from `groups`: the cells of some rows or grids.
    pub(super) fn infer(shape: Shape, groups: &[Vec<&str>], options: &ReadOptions) -> Result<Self> {
        if let Some(symbols) = &options.symbols {
            return Ok(Self { shape, alphabet: Alphabet::given(symbols)?, doubt: None });
        }
        let (alphabet, is_undecided) = Alphabet::infer(shape.side(), groups, options.offset.unwrap_or(0));
        Ok(match (is_undecided, &options.symbols_hint) {
            (true, Some(hint)) => Self { shape, alphabet: Alphabet::given(hint)?, doubt: None },
            (true, None) => Self { shape, alphabet, doubt: Some(Doubt::Symbols) },
            (false, _) => {
                let may_be_shifted = alphabet.is_numeric() && options.offset.is_none();
                let doubt = may_be_shifted.then(|| zero_based_doubt(shape, groups)).flatten();
                Self { shape, alphabet, doubt }
            }
        })
    }

    /// The codec that fits most of some whole grids, or the classic one if nothing fits.
    pub(crate) fn for_grids(texts: &[&str], options: &ReadOptions) -> Result<Self> {
        let found = || commonest(texts.iter().filter_map(|text| cells::shape_of(text)));
        let shape = options.fixed_shape()?.or_else(found).unwrap_or(Shape::CLASSIC);
        let mut groups = Vec::new();
        for text in texts {
            let mut cells = Vec::new();
            if cells::split_grid(text, shape, &mut cells).is_ok() {
                groups.push(cells);
            }
        }
        Self::infer(shape, &groups, options)
    }

    /// Stops the run where a guess could give wrong verdicts. A lesser doubt is returned as a note.
    pub(crate) fn require_decided(&self) -> Result<Option<String>> {
        let top = self.shape.side() - 1;
        match self.doubt {
            None => Ok(None),
            Some(Doubt::Symbols) => Err(Error::invalid(format_args!(
                "the symbols could start at 0 or at 1; say which, for example with `symbols={}`",
                self.alphabet.symbols().unwrap_or_default()
            ))),
            Some(Doubt::ZeroBased) => Err(Error::invalid(format_args!(
                "the cells go from -1 to {top}; add `offset=-1` if 0 is the first digit, or `offset=0` if it is a blank"
            ))),
            Some(Doubt::PerhapsZeroBased) => Ok(Some(format!(
                "the cells go from 0 to {top}, and 0 is read as a blank; if it is a digit, add `offset=-1`"
            ))),
        }
    }

    /// Whether each cell is one decimal digit, as the fast paths need.
    pub(super) fn is_decimal(&self) -> bool {
        self.shape.side() <= 9 && self.alphabet.is_numeric()
    }

    /// Appends the digits of some cells.
    pub(super) fn push_cells(&self, cells: &[&str], grid: &mut Vec<u8>) -> OrFault {
        for cell in cells {
            let digit = self.alphabet.value(cell).ok_or_else(|| self.bad_cell(cell, grid.len()))?;
            grid.push(digit);
        }
        Ok(())
    }

    /// Replaces `grid` with the digits of all its cells.
    pub(super) fn decode_cells(&self, cells: &[&str], grid: &mut Vec<u8>) -> OrFault {
        if cells.iter().all(|cell| is_nan(cell)) {
            return Err(ALL_NAN.to_owned());
        }
        grid.clear();
        self.push_cells(cells, grid)
    }

    /// Replaces `grid` with the digits of some numbers, of which NaN is a blank.
    pub(crate) fn decode_numbers(&self, numbers: &[f64], grid: &mut Vec<u8>) -> OrFault {
        if numbers.iter().all(|number| number.is_nan()) {
            return Err(ALL_NAN.to_owned());
        }
        grid.clear();
        for &number in numbers {
            let digit = if number.is_nan() { Some(0) } else { self.alphabet.of_number(number) };
            grid.push(digit.ok_or_else(|| self.bad_cell(&number.to_string(), grid.len()))?);
        }
        Ok(())
    }

    /// Says what is wrong with the cell that follows `before` others.
    pub(super) fn bad_cell(&self, cell: &str, before: usize) -> String {
        let place = self.shape.cell(before % self.shape.cell_count());
        let (side, offset) = (self.shape.side() as i64, i64::from(self.alphabet.offset()));
        let fault = match cell.parse::<f64>().ok().filter(|_| self.alphabet.is_numeric()) {
            Some(number) if offset == 0 && number == (side + 1) as f64 => {
                format!(
                    "not a whole number from 1 to {side}; if each cell is its digit plus 1, add `offset=1`"
                )
            }
            Some(_) if offset == 0 => format!("not a whole number from 1 to {side}"),
            Some(_) => {
                format!("not a whole number from {offset} to {}, as `offset={offset}` asks", side + offset)
            }
            None => format!("not a symbol of a {} grid", self.shape),
        };
        format!("{} in row {}, column {} is {fault}", quoted(cell), place.row(), place.column())
    }

    /// Replaces `grid` with the one that `text` holds.
    pub(crate) fn decode(&self, text: &str, grid: &mut Vec<u8>) -> OrFault {
        if self.decode_packed(text, grid) {
            return Ok(());
        }
        let text =
            markup::plain(text.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}'));
        if self.decode_packed(&text, grid) {
            return Ok(());
        }
        let mut cells = Vec::with_capacity(self.shape.cell_count());
        match cells::split_grid(&text, self.shape, &mut cells) {
            Ok(()) => self.decode_cells(&cells, grid),
            Err(fault) => Err(fault + &self.other_size_advice(own_codec(&text).map(|codec| codec.shape))),
        }
    }

    /// What to add to the fault of a record that is a whole grid of the shape `found`.
    pub(super) fn other_size_advice(&self, found: Option<Shape>) -> String {
        match found.filter(|found| found.side() != self.shape.side()) {
            Some(found) => format!("; it is a {found} grid, and `size=mixed` gives each record its own size"),
            None => String::new(),
        }
    }

    /// Decodes a text of one byte for each cell. False leaves it to the general way, which also says why.
    #[inline]
    fn decode_packed(&self, text: &str, grid: &mut Vec<u8>) -> bool {
        if text.len() != self.shape.cell_count() {
            return false;
        }
        grid.clear();
        if self.is_decimal() {
            // Without branches, so that the compiler makes vector code of it.
            grid.extend(text.bytes().map(|byte| if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') }));
            if usize::from(grid.iter().fold(0, |largest, &digit| digit.max(largest))) <= self.shape.side() {
                return true;
            }
            grid.clear();
        }
        grid.extend(text.chars().map_while(|symbol| self.alphabet.of_char(symbol)));
        grid.len() == text.len()
    }
}

/// The codec of a text that is a whole grid of any size.
pub(super) fn own_codec(text: &str) -> Option<Codec> {
    let shape = cells::shape_of(text)?;
    let mut cells = Vec::new();
    cells::split_grid(text, shape, &mut cells).ok()?;
    let codec = Codec::infer(shape, std::slice::from_ref(&cells), &ReadOptions::default()).ok()?;
    codec.push_cells(&cells, &mut Vec::new()).is_ok().then_some(codec)
}

fn zero_based_doubt(shape: Shape, groups: &[Vec<&str>]) -> Option<Doubt> {
    let side = shape.side();
    let (mut zeros, mut minus_ones, mut total) = (0, 0, 0);
    for cell in groups.iter().flatten() {
        let number: f64 = cell.parse().ok().filter(|&number| number < side as f64)?;
        zeros += usize::from(number == 0.0);
        minus_ones += usize::from(number == -1.0);
        total += 1;
    }
    match (zeros, minus_ones) {
        (0, _) => None,
        (_, 0) => (zeros * side == total).then_some(Doubt::PerhapsZeroBased),
        _ => Some(Doubt::ZeroBased),
    }
}

/// Decodes a text of one digit, `.` or `_` for each cell. False leaves it to [`Codec::decode`].
#[inline(always)]
pub(super) fn decode_digits<S: Simd>(simd: S, text: &[u8], shape: Shape, grid: &mut [u8]) -> bool {
    // With its length known, the loop over a 9×9 grid unrolls.
    if let (Ok(text), Ok(grid)) = (<&[u8; 81]>::try_from(text), <&mut [u8; 81]>::try_from(&mut *grid)) {
        return decode_in_vectors::<S, u8x32<S>>(simd, text, 9, grid);
    }
    decode_in_vectors::<S, u8x16<S>>(simd, text, shape.side() as u8, grid)
}

#[inline(always)]
fn decode_in_vectors<S: Simd, V: SimdInt<S, Element = u8>>(
    simd: S,
    text: &[u8],
    side: u8,
    grid: &mut [u8],
) -> bool {
    let zero = V::splat(simd, 0);
    let mut largest = zero;
    for number in 0..text.len().div_ceil(V::LEN) {
        // The last vector overlaps the one before it.
        let start = (number * V::LEN).min(text.len() - V::LEN);
        let bytes = V::from_slice(simd, &text[start..start + V::LEN]);
        let digits = (bytes.simd_eq(b'.') | bytes.simd_eq(b'_')).select(zero, bytes - b'0');
        digits.store_slice(&mut grid[start..start + V::LEN]);
        largest = largest.max(digits);
    }
    largest.simd_le(side).all_true()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Level, vectorized};
    use crate::testing::HARD;

    #[test]
    fn the_fast_decoders_accept_no_byte_that_the_alphabet_reads_otherwise() {
        let codec = Codec::numeric(Shape::CLASSIC);
        for (position, byte) in (0..81).flat_map(|position| (0..=255).map(move |byte| (position, byte))) {
            let mut text: [u8; 81] = HARD.as_bytes().try_into().unwrap();
            text[position] = byte;
            let expected: Option<Vec<u8>> =
                text.iter().map(|&byte| codec.alphabet.of_char(byte.into())).collect();
            for level in &Level::available()[1..] {
                let mut grid = [0; 81];
                let accepted = vectorized!(*level, simd => decode_digits(simd, &text, Shape::CLASSIC, &mut grid), else unreachable!());
                assert_eq!(accepted, byte.is_ascii_digit() || byte == b'.' || byte == b'_');
                assert!(!accepted || Some(grid.to_vec()) == expected);
            }
            if let Ok(text) = str::from_utf8(&text) {
                let mut grid = Vec::new();
                assert_eq!(codec.decode_packed(text, &mut grid).then_some(grid), expected);
            }
        }
    }
}
