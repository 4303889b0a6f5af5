//! The JSON of f-puzzles, packed with lz-string: alone, or in a link on any host.

use percent_encoding::percent_decode_str;

use super::OrCause;
use super::{fpuzzles, is_gap, word_start};
use crate::formats::limits::RECORD_LIMIT;
use crate::formats::notation::Entry;

/// A link of these is meant as a puzzle even if it holds none.
const SITES: [&str; 3] = ["f-puzzles.com/", "sudokupad.app/", "app.crackingthecryptic.com/"];
/// What stands in a link right before the packed text.
const MARKS: [&str; 4] = ["?load=", "&load=", "fpuzzles", "fpuz"];
/// What `{"` and a small letter are packed to.
const FIRST_CHARACTERS: &str = "N4Ig";
/// The packed text begins within so many bytes of its link.
const LONGEST_ADDRESS: usize = 300;

pub(super) fn start(text: &str) -> Option<usize> {
    let on_known_site = || SITES.iter().find_map(|site| text.find(site)).map(|at| word_start(text, at));
    let by_first_characters = || {
        let at = text.find(FIRST_CHARACTERS)?;
        let start = word_start(text, at);
        let (before, word) = (&text[start..at], text[start..].split(is_gap).next()?);
        let is_link = before.contains("://") || MARKS.iter().any(|mark| before.ends_with(mark));
        (word.len() >= 12 && (before.is_empty() || is_link && before.len() < LONGEST_ADDRESS))
            .then_some(start)
    };
    text.contains('/').then(on_known_site).flatten().or_else(by_first_characters)
}

/// Where the packed text begins, in a text that begins with it or with its link.
fn payload_start(text: &str) -> Option<usize> {
    let word = text.split(is_gap).next()?;
    // Other letters before it, such as SudokuPad's `scl`, name another format.
    let is_marked = |&at: &usize| {
        let before = &word[..at];
        at == 0 || before.ends_with(['=', '/', '#', '?']) || MARKS.iter().any(|mark| before.ends_with(mark))
    };
    let after_a_mark =
        || MARKS.iter().find_map(|mark| Some(word.find(mark).filter(|&at| at < 100)? + mark.len()));
    word.find(FIRST_CHARACTERS).filter(|&at| at < LONGEST_ADDRESS).filter(is_marked).or_else(after_a_mark)
}

/// Such a link is as often a remark on a puzzle as it is meant to be one.
pub(in crate::formats) fn is_link_without_puzzle(text: &str) -> bool {
    start(text).is_some_and(|start| payload_start(&text[start..]).is_none())
}

pub(super) fn read(text: &str) -> (usize, OrCause<Entry>) {
    let word_end = |from: usize| text[from..].find(is_gap).map_or(text.len(), |length| from + length);
    let Some(start) = payload_start(text) else {
        let fault =
            "this link holds no f-puzzles data, and no link is fetched; export the puzzle from its page";
        return (word_end(0), Err(fault.to_owned()));
    };
    let mut bits = Bits { text: &text[start..], buffer: 0, count: 0 };
    match unpack(&mut bits) {
        Ok(json) => {
            let end = word_end(text.len() - bits.text.len());
            // A space stands for a plus, but would end the puzzle for some readers of a line.
            (end, fpuzzles::parse(&json).and_then(|draft| draft.finish(text[..end].replace(' ', "+"))))
        }
        Err(fault) => (text.find(['\n', '\t', ',']).unwrap_or(text.len()), Err(fault.to_owned())),
    }
}

/// The bits of each base64 character, with the first as the lowest. A table avoids jumps that cannot be predicted.
const SIX_BITS: [Option<u8>; 256] = {
    let (mut table, mut byte) = ([None; 256], 0u8);
    while byte < 128 {
        let value = match byte {
            b'A'..=b'Z' => Some(byte - b'A'),
            b'a'..=b'z' => Some(byte - b'a' + 26),
            b'0'..=b'9' => Some(byte - b'0' + 52),
            b'+' | b' ' => Some(62),
            b'/' | b'-' => Some(63),
            _ => None,
        };
        if let Some(value) = value {
            table[byte as usize] = Some(value.reverse_bits() >> 2);
        }
        byte += 1;
    }
    table
};

/// The bits of base64 text. Each character gives six, the highest first.
struct Bits<'a> {
    text: &'a str,
    /// The next bit is the lowest.
    buffer: u64,
    count: u32,
}

impl Bits<'_> {
    fn next_character(&mut self) -> Option<u8> {
        let (length, byte) = match self.text.as_bytes().first()? {
            b'%' => (3, percent_decode_str(self.text.get(..3)?).next()?),
            &byte => (1, byte),
        };
        let value = SIX_BITS[usize::from(byte)]?;
        self.text = &self.text[length..];
        Some(value)
    }

    /// A number of so many bits, the lowest first.
    fn number(&mut self, width: u32) -> Result<usize, &'static str> {
        while self.count < width {
            let value = self.next_character().ok_or("the packed text is cut short or damaged")?;
            self.buffer |= u64::from(value) << self.count;
            self.count += 6;
        }
        let number = self.buffer & ((1 << width) - 1);
        self.buffer >>= width;
        self.count -= width;
        Ok(number as usize)
    }
}

/// The crates for lz-string cannot stop at a limit, and a short text can unpack to gigabytes.
fn unpack(bits: &mut Bits<'_>) -> Result<String, &'static str> {
    let mut units: Vec<u16> = Vec::with_capacity(4096);
    // Each string of the table is a stretch of the output. The first three slots are reserved.
    let mut table = vec![0..0; 3];
    let mut previous: Option<std::ops::Range<usize>> = None;
    loop {
        let start = units.len();
        let width = if previous.is_some() { table.len().ilog2() + 1 } else { 2 };
        match (bits.number(width)?, &previous) {
            (code @ (0 | 1), _) => {
                units.push(bits.number(8 << code)? as u16);
                table.push(start..start + 1);
            }
            (2, _) => return Ok(String::from_utf16_lossy(&units)),
            (slot, _) if slot < table.len() => units.extend_from_within(table[slot].clone()),
            (slot, Some(previous)) if slot == table.len() => {
                units.extend_from_within(previous.clone());
                units.push(units[previous.start]);
            }
            _ => return Err("the packed text is damaged"),
        }
        if units.len() > RECORD_LIMIT {
            return Err("the packed text unpacks to more than the limit of 1 MiB for a record");
        }
        table.extend(previous.map(|previous| previous.start..start + 1));
        previous = Some(start..units.len());
    }
}
