//! Which lines are skipped. Only a comment, a ruler or a line of words is: whatever looks like part
//! of a grid is a record, so that damage is reported and shifts nothing.

use crate::formats::grids::alphabet::is_blank;
use crate::formats::grids::cells::{self, holds_fragment, is_placeholder, resembles_grid, separates};
use crate::formats::grids::{Codec, Decoded};
use crate::model::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Empty,
    Comment,
    Ruler,
    Words,
    /// A few words with a status or a placeholder among them, where a grid should be.
    Placeholder,
    Cells,
}

/// Without white space, a stray byte-order mark or the end-of-file mark of DOS around it.
pub(in crate::formats::grids) fn trim(line: &str) -> &str {
    line.trim_matches(|symbol: char| {
        symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{200b}' | '\x1a')
    })
}

pub(in crate::formats::grids) fn is_comment(line: &str) -> bool {
    let line = trim(line).trim_start_matches('"');
    line.starts_with(['#', '%']) && !is_placeholder(line) || line.starts_with("//")
}

/// Whether a record runs on from the last word of a comment, as when the line end between them is lost.
/// A record that is commented out on purpose has the comment's mark or a gap before it.
pub(in crate::formats::grids) fn hides_grid(comment: &str) -> bool {
    let text = trim(comment).trim_start_matches(['#', '%', '/', ' ']);
    let is_cell = |symbol: char| symbol.is_ascii_digit() || symbol == '.';
    let runs_on_from_a_word = |run: &str| {
        let before = &text[..cells::offset_in(text, run)];
        run.len() > 81 || run.len() == 81 && before.ends_with(char::is_alphabetic)
    };
    let opens_after_a_word =
        text.find(['{', '[']).is_some_and(|at| text[..at].ends_with(char::is_alphanumeric));
    let cell_count = text.chars().filter(|&symbol| is_cell(symbol)).count();
    text.split(|symbol| !is_cell(symbol))
        .filter(|run| run.contains(char::is_numeric))
        .any(runs_on_from_a_word)
        || opens_after_a_word && cell_count >= 81
}

/// The fault of a comment that hides a record. One that only shows a grid gets a note.
pub(in crate::formats::grids) fn check_comment(
    comment: &str,
    codec: &Codec,
    line: u64,
    out: &mut Decoded,
) -> Option<String> {
    if hides_grid(comment) {
        return Some("a grid runs on from a comment, so a line end is missing".to_owned());
    }
    let is_grid = |token: &str| {
        token.len() >= codec.shape.cell_count()
            && token.contains(char::is_alphanumeric)
            && resembles_grid(token, codec)
    };
    if comment.split(|symbol| separates(symbol) || "#%/:=".contains(symbol)).any(is_grid) {
        out.note(line, "a comment holds a grid, and comments are not read");
    }
    None
}

/// A longer line is a sentence that happens to have such a word.
fn holds_placeholder(line: &str) -> bool {
    const MOST_WORDS: usize = 5;
    let words = || {
        line.split(|symbol| separates(symbol) || ":=()[]".contains(symbol)).filter(|word| !word.is_empty())
    };
    words().nth(MOST_WORDS).is_none() && words().any(|word| is_placeholder(word.trim_end_matches('.')))
}

pub(super) fn without_comment(line: &str) -> &str {
    let slashes = line.match_indices("//").map(|(at, _)| at).find(|&at| !line[..at].ends_with(':'));
    let start = [line.find('#'), slashes].into_iter().flatten().min();
    start.map_or(line, |start| &line[..start])
}

#[derive(Clone)]
pub(super) struct Classifier {
    pub codec: Codec,
    /// For finding part of a grid among words, which the letters of a large grid would spell.
    fragments: Codec,
    /// Of the blanks that also draw rulers, those that this file does not use as blanks.
    rulers: Vec<char>,
    underscore_blanks: bool,
    /// How many cells a line of this file has.
    width: usize,
}

impl Classifier {
    /// `groups` are the cells of the lines that have the right number of them.
    pub fn new(codec: Codec, width: usize, groups: &[Vec<&str>]) -> Self {
        let has_digit = |group: &&Vec<&str>| {
            group.iter().any(|cell| codec.alphabet.value(cell).is_some_and(|digit| digit > 0))
        };
        let used = |symbol: char| {
            groups.iter().filter(has_digit).flatten().any(|cell| cell.starts_with(symbol) && cell.len() == 1)
        };
        let doubtful = ['-', '*', '+', '—', '–'];
        let any_digit = groups.iter().any(|group| has_digit(&group));
        let rulers = doubtful.into_iter().filter(|&symbol| any_digit && !used(symbol)).collect();
        let fragments = Codec::numeric(if codec.shape.side() < 9 { codec.shape } else { Shape::CLASSIC });
        Self { underscore_blanks: used('_'), codec, fragments, rulers, width }
    }

    pub fn classify(&self, line: &str) -> Class {
        let line = trim(line);
        if line.is_empty() {
            Class::Empty
        } else if is_comment(line) {
            Class::Comment
        } else if !line.contains(char::is_alphanumeric) {
            self.classify_punctuation(line)
        } else if line.contains(char::is_alphabetic) && self.is_words(line) {
            if holds_placeholder(line) { Class::Placeholder } else { Class::Words }
        } else {
            Class::Cells
        }
    }

    pub fn holds_fragment(&self, text: &str) -> bool {
        holds_fragment(text, &self.fragments)
    }

    fn classify_punctuation(&self, line: &str) -> Class {
        let marks = || line.chars().filter(|&symbol| !separates(symbol));
        let is_cell =
            |symbol: char| self.codec.alphabet.of_char(symbol).is_some() && !self.rulers.contains(&symbol);
        let whole = marks().count() == self.width && marks().all(is_cell);
        let drawn = line.contains(['-', '=', '─', '━', '═']);
        let own_symbols =
            marks().any(|symbol| self.codec.alphabet.of_char(symbol).is_some_and(|digit| digit > 0));
        let blanks =
            (line.contains(['.', '·', '?']) || self.underscore_blanks && line.contains('_')) && !drawn;
        let debris = marks().any(|symbol| !symbol.is_ascii_punctuation() && !is_blank(symbol));
        if whole || own_symbols || blanks || debris { Class::Cells } else { Class::Ruler }
    }

    fn is_words(&self, line: &str) -> bool {
        let alphabet = &self.codec.alphabet;
        let foreign = |symbol: char| symbol.is_alphabetic() && alphabet.of_char(symbol).is_none();
        let count = self.codec.shape.cell_count();
        let is_as_long_as_a_grid = |token: &str| {
            let is_unbroken = token.chars().all(|symbol| symbol.is_ascii_alphanumeric() || is_blank(symbol));
            token.len() == count && count > 36
                || token.len() >= 144 && is_unbroken && Shape::of_cells(token.len()).is_some()
        };
        let spans_a_grid = |token: &str| is_as_long_as_a_grid(token) || resembles_grid(token, &self.codec);
        if line.split(|symbol| separates(symbol) || symbol == ':' || symbol == '=').any(spans_a_grid)
            || cells::tokens(line).any(cells::is_scientific)
            || self.holds_fragment(line)
        {
            return false;
        }
        let is_word = |run: &&str| {
            let capitalised =
                run.starts_with(char::is_uppercase) && run.chars().skip(1).all(char::is_lowercase);
            let blank = alphabet.value(run).is_some() && line.len() > 2 * run.len()
                || run.chars().all(|symbol| alphabet.of_char(symbol) == Some(0));
            run.chars().nth(1).is_some() && !blank && (run.contains(foreign) || capitalised)
        };
        let runs = || line.split(|symbol: char| !symbol.is_alphabetic());
        let in_words: usize = runs().filter(is_word).map(|word| word.chars().count()).sum();
        let lone_letters = runs().filter(|run| run.chars().count() == 1 && run.contains(foreign)).count();
        let marks = line.chars().filter(|&symbol| !separates(symbol)).count();
        let cells = marks - in_words - lone_letters;
        // A title may hold a date or a long number.
        in_words + lone_letters >= cells || in_words > 0 && cells <= 24 && 2 * cells < count
    }
}
