//! Which lines are skipped. Only a comment, a ruler or a line of words is: whatever looks like part
//! of a grid is a record, so that damage is reported and shifts nothing.

use crate::formats::Codec;
use crate::formats::alphabet::is_blank;
use crate::formats::cells::{self, resembles_grid, separates};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Empty,
    Comment,
    Ruler,
    Words,
    Cells,
}

/// Without white space, a stray byte-order mark or the end-of-file mark of DOS around it.
pub(in crate::formats) fn trim(line: &str) -> &str {
    line.trim_matches(|symbol: char| {
        symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{200b}' | '\x1a')
    })
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = trim(line).trim_start_matches('"');
    let spreadsheet_error = || {
        ["#VALUE!", "#N/A", "#NUM!", "#REF!", "#DIV/0!", "#NAME?"].iter().any(|error| line.starts_with(error))
    };
    line.starts_with(['#', '%']) && !spreadsheet_error() || line.starts_with("//")
}

pub(super) fn without_comment(line: &str) -> &str {
    let start = [line.find('#'), line.find("//")].into_iter().flatten().min();
    start.map_or(line, |start| &line[..start])
}

pub(super) struct Classifier {
    pub codec: Codec,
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
        let doubtful = ['-', '*', '—', '–'];
        let any_digit = groups.iter().any(|group| has_digit(&group));
        let rulers = doubtful.into_iter().filter(|&symbol| any_digit && !used(symbol)).collect();
        Self { underscore_blanks: used('_'), codec, rulers, width }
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
            Class::Words
        } else {
            Class::Cells
        }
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
        let spans_a_grid =
            |token: &str| token.len() == count && count > 36 || resembles_grid(token, &self.codec);
        if line.split(|symbol| separates(symbol) || symbol == ':' || symbol == '=').any(spans_a_grid)
            || cells::tokens(line).any(cells::is_scientific)
        {
            return false;
        }
        let is_word = |run: &&str| {
            let capitalised =
                run.starts_with(char::is_uppercase) && run.chars().skip(1).all(char::is_lowercase);
            let blank = alphabet.value(run).is_some()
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
