//! Lines of text. A line ends with LF, CRLF or CR.

/// The first line, and what follows its end.
#[inline]
pub(in crate::formats) fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
    let ending = line_end_length(&text[end..]).unwrap_or(0);
    (&text[..end], &text[end + ending..])
}

pub(in crate::formats) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = split_line(text);
        text = rest;
        Some(line)
    })
}

/// The length of the line end that `text` starts with. The end of the text is one too.
#[inline(always)]
pub(in crate::formats) fn line_end_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        [b'\r', ..] => Some(1),
        [] => Some(0),
        _ => None,
    }
}

/// Where the line after the one that holds byte `at` begins.
pub(in crate::formats) fn next_line_start(text: &[u8], at: usize) -> usize {
    text.len() - split_line(&text[at..]).1.len()
}

/// The lines that surely end within a text that goes on. A last CR may be half of a CRLF.
pub(in crate::formats) fn whole_lines(text: &[u8]) -> &[u8] {
    let certain = text.strip_suffix(b"\r").unwrap_or(text);
    let end = memchr::memrchr2(b'\n', b'\r', certain).map_or(0, |at| at + 1);
    &text[..end]
}

/// The first `count` lines, or all if there are no more.
pub(in crate::formats) fn first_lines(text: &[u8], count: usize) -> &[u8] {
    for ending in [b'\n', b'\r'] {
        // Counting is far quicker than visiting each one.
        if memchr::memchr_iter(ending, text).count() > count
            && let Some(at) = memchr::memchr_iter(ending, text).nth(count.saturating_sub(1))
        {
            return &text[..next_line_start(text, at)];
        }
    }
    text
}

/// Follows the line number through a text that comes in pieces.
#[derive(Clone, Copy, Default)]
pub(in crate::formats) struct LineCounter {
    line_ends: u64,
    last_byte: Option<u8>,
}

impl LineCounter {
    pub fn pass(&mut self, text: &[u8]) {
        for at in memchr::memchr2_iter(b'\n', b'\r', text) {
            let before = if at == 0 { self.last_byte } else { Some(text[at - 1]) };
            let ends_crlf = text[at] == b'\n' && before == Some(b'\r');
            self.line_ends += u64::from(!ends_crlf);
        }
        self.last_byte = text.last().copied().or(self.last_byte);
    }

    /// The line that the next byte is on, from 1.
    pub fn line(&self) -> u64 {
        self.line_ends + 1
    }

    /// How many lines have begun.
    pub fn lines_begun(&self) -> u64 {
        self.line_ends + u64::from(!matches!(self.last_byte, None | Some(b'\n' | b'\r')))
    }
}
