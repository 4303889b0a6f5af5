//! From the text of one grid to its digits. Every reader comes through here.

use super::alphabet::{Alphabet, is_blank, is_nan};
use super::cells::{self, commonest};
use super::{Overrides, markup};
use crate::error::{Error, Result};
use crate::formats::fault::{Fault, OrFault};
use crate::formats::note::Note;
use crate::message::{Setting, message};
use crate::model::Shape;

/// A shape and its symbols.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Codec {
    pub shape: Shape,
    pub alphabet: Alphabet,
    doubt: Option<Doubt>,
}

/// What the grids that a codec was inferred from leave open.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Doubt {
    /// The symbols could be counted from 0 or from 1.
    Symbols,
    /// The highest digit never occurs, and 0 does not look like the blank.
    ZeroBased,
    /// The same of one small grid, which may as well be a puzzle.
    PerhapsZeroBased,
}

impl Codec {
    pub fn numeric(shape: Shape) -> Self {
        Self { shape, alphabet: Alphabet::numbers(shape.side()), doubt: None }
    }

    pub fn with_offset(self, offset: i16) -> Self {
        Self { alphabet: self.alphabet.with_offset(offset), ..self }
    }

    /// Takes the symbols from the overrides, or else from `groups`: the cells of some rows or grids.
    pub fn infer(shape: Shape, groups: &[Vec<&str>], overrides: &Overrides) -> Self {
        if let Some(given) = &overrides.symbols {
            return Self { shape, alphabet: given.clone(), doubt: None };
        }
        let (alphabet, is_undecided) = Alphabet::infer(shape.side(), groups, overrides.offset.unwrap_or(0));
        match (is_undecided, &overrides.likely_symbols) {
            (true, Some(likely)) => Self { shape, alphabet: likely.clone(), doubt: None },
            (true, None) => Self { shape, alphabet, doubt: Some(Doubt::Symbols) },
            (false, _) => {
                let may_be_shifted = alphabet.is_numeric() && overrides.offset.is_none();
                let doubt = may_be_shifted.then(|| zero_based_doubt(shape, groups)).flatten();
                Self { shape, alphabet, doubt }
            }
        }
    }

    /// The codec that fits most of some whole grids, or the classic one if nothing fits.
    pub fn for_grids(texts: &[impl AsRef<str>], overrides: &Overrides) -> Self {
        let texts = || texts.iter().map(AsRef::as_ref);
        let found = || commonest(texts().filter_map(cells::shape_of));
        let shape = overrides.shape.or_else(found).unwrap_or(Shape::CLASSIC);
        let groups: Vec<_> = texts().filter_map(|text| cells::split_grid(text, shape).ok()).collect();
        let are_packed = texts().any(|text| text.len() == shape.cell_count());
        if are_packed {
            Self::infer_packed(shape, &groups, overrides)
        } else {
            Self::infer(shape, &groups, overrides)
        }
    }

    /// For grids that are each one word. No offset applies to those, but one of -1 settles a doubt about 0.
    pub fn infer_packed(shape: Shape, groups: &[Vec<&str>], overrides: &Overrides) -> Self {
        let codec = Self::infer(shape, groups, overrides);
        if overrides.offset == Some(-1) && codec.is_decimal() && zero_based_doubt(shape, groups).is_some() {
            return Self { alphabet: Alphabet::from_zero(shape.side()), ..codec };
        }
        codec
    }

    /// The codec of a text that is a whole grid of any size.
    pub fn of_grid(text: &str) -> Option<Self> {
        let shape = (text.len() >= 16).then(|| cells::shape_of(text))??;
        let cells = [cells::split_grid(text, shape).ok()?];
        let codec = Self::infer(shape, &cells, &Overrides::default());
        codec.accepts(&cells[0]).then_some(codec)
    }

    /// For the solution of a puzzle whose notation gives its own shape.
    pub fn for_solution(text: &str, shape: Shape, overrides: &Overrides) -> Self {
        match shape.side() {
            ..=9 => Self::numeric(shape),
            _ => Self::for_grids(&[text], &overrides.with_shape(shape)),
        }
    }

    /// Stops the run where a guess could give wrong verdicts. A lesser doubt is returned as a note.
    pub fn require_decided(&self) -> Result<Option<Note>> {
        let highest = self.shape.side() - 1;
        match self.doubt {
            None => Ok(None),
            Some(Doubt::Symbols) => Err(Error::invalid(message!(
                "the symbols could start at 0 or at 1";
                "say which, for example with ", Setting::Symbols.to(self.alphabet.symbols().unwrap_or_default())
            ))),
            Some(Doubt::ZeroBased) => Err(Error::invalid(message!(
                "the digits seem to go from 0 to {highest}";
                "add ", Setting::Offset.to(-1), " if 0 is the first digit, or ", Setting::Offset.to(0),
                " if it is a blank"
            ))),
            Some(Doubt::PerhapsZeroBased) => Ok(Some(Note::ZeroIsBlank(highest))),
        }
    }

    /// Whether each cell is one decimal digit.
    pub fn is_decimal(&self) -> bool {
        self.shape.side() <= 9 && self.alphabet.is_numeric()
    }

    /// Whether each of some cells is a digit or a blank.
    pub fn accepts(&self, cells: &[&str]) -> bool {
        cells.iter().all(|cell| self.alphabet.value(cell).is_some())
    }

    /// Replaces `grid` with the one that `text` holds.
    pub fn decode(&self, text: &str, grid: &mut Vec<u8>) -> OrFault {
        self.decode_any(text, grid).map_err(|fault| {
            let own = Self::of_grid(&markup::plain(cells::trim(text)));
            fault.with_size(own.map(|own| own.shape), self.shape)
        })
    }

    /// The same, without finding out whether a text that fails is a grid of another size.
    pub(super) fn decode_any(&self, text: &str, grid: &mut Vec<u8>) -> OrFault {
        if self.decode_packed(text, grid) {
            return Ok(());
        }
        let text = markup::plain(cells::trim(text));
        if self.decode_packed(&text, grid) {
            return Ok(());
        }
        self.decode_cells(&cells::split_grid(&text, self.shape)?, grid)
    }

    /// Decodes a text of one byte for each cell. Returns whether the text is that.
    #[inline]
    pub(super) fn decode_packed(&self, text: &str, grid: &mut Vec<u8>) -> bool {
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

    /// Replaces `grid` with the digits of all its cells.
    pub fn decode_cells(&self, cells: &[&str], grid: &mut Vec<u8>) -> OrFault {
        if cells.iter().all(|cell| is_nan(cell)) {
            return Err(Fault::AllNan);
        }
        grid.clear();
        for cell in cells {
            let numbers = cells.iter().filter_map(|cell| cell.parse().ok());
            grid.push(self.alphabet.value(cell).ok_or_else(|| self.bad_cell(cell, grid.len(), numbers))?);
        }
        Ok(())
    }

    /// Replaces `grid` with the digits of some numbers, of which NaN is a blank.
    pub fn decode_numbers(&self, numbers: &[f64], grid: &mut Vec<u8>) -> OrFault {
        if numbers.iter().all(|number| number.is_nan()) {
            return Err(Fault::AllNan);
        }
        grid.clear();
        for &number in numbers {
            let digit = if number.is_nan() { Some(0) } else { self.alphabet.of_number(number) };
            grid.push(
                digit
                    .ok_or_else(|| self.bad_cell(&number.to_string(), grid.len(), numbers.iter().copied()))?,
            );
        }
        Ok(())
    }

    /// `numbers` are those of the whole grid.
    fn bad_cell(&self, text: &str, position: usize, numbers: impl Iterator<Item = f64> + Clone) -> Fault {
        let (cell, shape) = (self.shape.cell(position), self.shape);
        if self.alphabet.is_numeric() && text.parse::<f64>().is_ok() {
            Fault::BadNumber {
                text: text.to_owned(),
                cell,
                side: shape.side(),
                offset: self.alphabet.offset(),
                may_be_shifted: is_shifted_by_one(numbers, shape.side()),
            }
        } else {
            Fault::BadSymbol { text: text.to_owned(), cell, shape }
        }
    }
}

/// With each cell one higher, 1 stands for a blank. There are then no ones, or more than a digit could have even if one
/// cell were wrong, or the highest number stands several times.
fn is_shifted_by_one(numbers: impl Iterator<Item = f64> + Clone, side: usize) -> bool {
    let count_of = |wanted: usize| numbers.clone().filter(|&number| number == wanted as f64).count();
    let is_in_range = numbers.clone().all(|number| (1.0..=(side + 1) as f64).contains(&number));
    is_in_range
        && count_of(side + 1) > 0
        && (count_of(side + 1) > 1 || !(1..=side + 1).contains(&count_of(1)))
}

fn zero_based_doubt(shape: Shape, groups: &[Vec<&str>]) -> Option<Doubt> {
    let side = shape.side();
    let (mut counts, mut minus_ones, mut marks) = (vec![0_usize; side], 0, 0);
    for cell in groups.iter().flatten() {
        match cell.parse::<f64>() {
            Ok(-1.0) => minus_ones += 1,
            Ok(number) if number >= 0.0 => *counts.get_mut(number as usize)? += 1,
            _ if cell.chars().all(is_blank) => marks += 1,
            _ => return None,
        }
    }
    let digits: usize = counts.iter().sum();
    let is_usual = |count: &usize| 4 * (count * side).abs_diff(digits) <= digits;
    let is_one_small_grid = side <= 9 && digits + marks <= shape.cell_count();
    // Among clues, the digits are less even than in complete grids.
    let is_even = if marks > 0 {
        counts.iter().all(|count| count * side <= 2 * digits)
    } else {
        counts.iter().all(is_usual)
    };
    match counts[0] {
        0 => None,
        _ if minus_ones > 0 => Some(Doubt::ZeroBased),
        _ => is_even.then_some(if is_one_small_grid { Doubt::PerhapsZeroBased } else { Doubt::ZeroBased }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::HARD;

    #[test]
    fn a_packed_grid_has_the_digits_that_the_alphabet_gives() {
        let codec = Codec::numeric(Shape::CLASSIC);
        for (position, byte) in (0..81).flat_map(|position| (0..128).map(move |byte| (position, byte))) {
            let mut text = HARD.to_owned();
            text.replace_range(position..=position, &char::from(byte).to_string());
            let expected: Option<Vec<u8>> =
                text.chars().map(|symbol| codec.alphabet.of_char(symbol)).collect();
            let mut grid = Vec::new();
            assert_eq!(codec.decode_packed(&text, &mut grid).then_some(grid), expected);
        }
    }
}
