//! The fast path for blocks that differ from an earlier one in nothing but their cells.

use fearless_simd::Simd;

use crate::formats::grids::appender::Appender;
use crate::formats::grids::pattern::GridPattern;
use crate::formats::grids::{Codec, Decoded, LineCount};
use crate::model::Shape;

/// The text of one grid, from its first row or ruler to the empty line after it.
pub(super) struct BlockTemplate {
    pattern: GridPattern,
    shape: Shape,
    lines: LineCount,
    /// The line of its first row, from 1.
    first_row: u64,
}

impl BlockTemplate {
    /// The plain parser has read `text` as `grid`, and its lines as `lines`.
    pub fn learn(text: &[u8], grid: &[u8], codec: &Codec, lines: LineCount, first_row: u64) -> Option<Self> {
        // After a lone CR, an LF would belong to the same line end.
        if !text.ends_with(b"\n") {
            return None;
        }
        let is_punctuation = |byte: u8| !byte.is_ascii() || b" \t\r\n,;|!+-=".contains(&byte);
        let pattern = GridPattern::learn(text, grid, codec, true, is_punctuation)?;
        Some(Self { pattern, shape: codec.shape, lines, first_row })
    }

    /// Decodes matching blocks for as long as they come. Returns what follows them.
    #[inline(always)]
    pub fn take<'t>(
        &self,
        _: impl Simd,
        mut text: &'t [u8],
        count: &mut LineCount,
        out: &mut Decoded,
    ) -> &'t [u8] {
        let Some(mut appender) = Appender::new(out, self.shape, false) else { return text };
        while self.pattern.decode(text, appender.next()[0]) {
            appender.keep(count.total() + self.first_row);
            count.add_all(&self.lines);
            text = &text[self.pattern.len()..];
        }
        text
    }
}
