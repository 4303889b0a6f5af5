//! The spelling of a grid, learned from one that the plain reader has read.
//!
//! The grids of one file nearly always have the same punctuation. Another grid then needs no parser: its
//! punctuation is compared, and its cells are picked from their places.

use super::Codec;

pub(super) struct GridPattern {
    /// The text that it was learned from, with a NUL byte in place of each cell.
    punctuation: Vec<u8>,
    /// Where each cell stands.
    offsets: Vec<usize>,
    /// For each byte its digit, or `u8::MAX`.
    digits: [u8; 256],
}

impl GridPattern {
    /// `grid` is what the plain reader made of `text`. A dot may stand for a blank only with `allows_dots`.
    /// `None` unless each cell is one byte, and all other bytes are punctuation.
    pub fn learn(
        text: &[u8],
        grid: &[u8],
        codec: &Codec,
        allows_dots: bool,
        is_punctuation: impl Fn(u8) -> bool,
    ) -> Option<Self> {
        if !codec.is_decimal() || codec.alphabet.offset() != 0 {
            return None;
        }
        let mut pattern = Self { punctuation: text.to_vec(), offsets: Vec::new(), digits: [u8::MAX; 256] };
        for digit in 0..=codec.shape.side() as u8 {
            pattern.digits[usize::from(b'0' + digit)] = digit;
        }
        if allows_dots {
            pattern.digits[usize::from(b'.')] = 0;
        }
        for (offset, &byte) in text.iter().enumerate() {
            if pattern.digits[usize::from(byte)] != u8::MAX {
                pattern.punctuation[offset] = 0;
                pattern.offsets.push(offset);
            } else if byte == 0 || !is_punctuation(byte) {
                return None;
            }
        }
        let mut decoded = vec![0; grid.len()];
        let agrees =
            pattern.offsets.len() == grid.len() && pattern.decode(text, &mut decoded) && decoded == grid;
        agrees.then_some(pattern)
    }

    /// The number of bytes in a grid's text.
    pub fn len(&self) -> usize {
        self.punctuation.len()
    }

    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// Fills `grid` from the start of `text`. False leaves the text to the plain reader.
    #[inline(always)]
    pub fn decode(&self, text: &[u8], grid: &mut [u8]) -> bool {
        let Some(text) = text.get(..self.len()) else { return false };
        // Without branches, so that the compiler makes vector code of it. At a cell `expected` is NUL, so
        // the minimum is 0 whatever stands there.
        let mut differs = 0;
        for (&byte, &expected) in text.iter().zip(&self.punctuation) {
            differs |= (byte ^ expected).min(expected);
        }
        let mut all_bits = 0;
        for (cell, &offset) in grid.iter_mut().zip(&self.offsets) {
            *cell = self.digits[usize::from(text[offset])];
            all_bits |= *cell;
        }
        differs == 0 && all_bits != u8::MAX
    }
}
