//! The notations of puzzles that carry their own rules. Each is told by its look, with no flag.
//!
//! A notation has two functions. `start` says cheaply where a text has something that is meant to be in it,
//! even if that is damaged. `read` parses from there, and says how much of the text it took.

mod draft;
pub(in crate::formats) mod fpuzzles;
pub(in crate::formats) mod iss;
mod iss_link;
mod killer;
mod packed;
mod solo;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use packed::is_link_without_puzzle;

use super::Entry;
use crate::formats::fault::{Fault, OrFault};

/// A value, or in words why a puzzle cannot be read.
type OrCause<T = ()> = Result<T, String>;

struct Notation {
    start: fn(&str) -> Option<usize>,
    read: fn(&str) -> (usize, OrCause<Entry>),
}

const NOTATIONS: [Notation; 7] = [
    Notation { start: fpuzzles::start, read: fpuzzles::read },
    Notation { start: packed::start, read: packed::read },
    Notation { start: iss_link::start, read: iss_link::read },
    Notation { start: iss::start, read: iss::read },
    Notation { start: killer::start_of_numbers, read: killer::read_numbers },
    Notation { start: killer::start_of_arrows, read: killer::read_arrows },
    Notation { start: solo::start, read: solo::read },
];

pub(crate) fn is_in(text: &str) -> bool {
    NOTATIONS.iter().any(|notation| (notation.start)(text).is_some())
}

/// The part of a text that is a variant, and its record.
pub(super) fn find(text: &str) -> Option<(Range<usize>, OrFault<Entry>)> {
    let (start, notation) =
        NOTATIONS.iter().find_map(|notation| Some(((notation.start)(text)?, notation)))?;
    let (length, entry) = (notation.read)(&text[start..]);
    let holds_more = |words: &str| {
        let uncommented = words.split('#').next().unwrap_or_default();
        words.contains('~')
            || is_in(words) && !is_link_without_puzzle(words)
            || uncommented.split(is_gap).any(iss::starts_with_name)
    };
    if entry.is_ok() && (holds_more(&text[..start]) || holds_more(&text[start + length..])) {
        return Some((
            0..text.len(),
            Err(Fault::Syntax("more rules, or another puzzle, stand beside this one".to_owned())),
        ));
    }
    Some((start..start + length, entry.map_err(Fault::Syntax)))
}

/// The record of a text that is a variant and nothing else.
pub(crate) fn read(text: &str) -> Option<OrFault<Entry>> {
    let text = text.trim();
    let (part, entry) = find(text)?;
    let is_comment = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    (text[..part.start].lines().all(is_comment) && text[part.end..].lines().all(is_comment)).then_some(entry)
}

/// Whether a character can end a word that stands before a puzzle, or the puzzle itself.
fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | '|' | '"' | '\'' | '`' | '(' | '<' | '>' | ')')
}

/// Where the word begins that has the byte at `at` in it.
fn word_start(text: &str, at: usize) -> usize {
    text[..at].trim_end_matches(|symbol| !is_gap(symbol)).len()
}
