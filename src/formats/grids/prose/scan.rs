//! Finds every grid of one side in a text, damaged ones too.
//!
//! Lines are cut into segments at brackets, tags and colons. A segment is a row, a whole grid or words, and
//! consecutive rows make a grid.

use crate::formats::grids::OrFault;
use crate::formats::grids::alphabet::{is_blank, is_blank_word};
use crate::formats::grids::cells::{self, characters, offset_in, separates};
use crate::formats::grids::text::{Framer, counts_up, row_label_length};

const SEGMENT_ENDS: [char; 13] = ['[', ']', '{', '}', '(', ')', '<', '>', ':', ';', '=', '`', '→'];

pub(super) struct Found<'a> {
    pub cells: Vec<&'a str>,
    fault: Option<String>,
}

impl Found<'_> {
    pub fn has_clue(&self) -> bool {
        !self.cells.iter().all(|cell| super::is_blank_cell(cell))
    }

    pub fn into_text(self) -> OrFault<String> {
        match self.fault {
            Some(fault) => Err(fault),
            None => Ok(self.cells.join(" ")),
        }
    }
}

struct Row<'a> {
    cells: Vec<&'a str>,
    /// Words stand before it on its line, so it may be the digits that a sentence lists.
    follows_words: bool,
}

struct Scanner<'a> {
    side: usize,
    framer: Framer<Row<'a>>,
    found: Vec<Found<'a>>,
    /// Words have come since the last row or the start of the line.
    after_words: bool,
    line_has_row: bool,
    /// The last rows, if they were too few for a grid. Unless the text ends with them, they are a remark.
    fragment: Option<Found<'a>>,
    words_since_row: bool,
    /// How many grids had been found at the first line of words. Later ones do not depend on what is above it.
    found_before_words: Option<usize>,
}

pub(super) fn grids(text: &str, side: usize) -> Vec<Found<'_>> {
    scan(text, side).found
}

/// The last grid in the last lines of a text, unless the lines above them could change it.
pub(super) fn last_grid_of_tail(tail: &str, side: usize) -> Option<Found<'_>> {
    let Scanner { mut found, found_before_words, .. } = scan(tail, side);
    if found.len() > found_before_words? { found.pop() } else { None }
}

fn scan(text: &str, side: usize) -> Scanner<'_> {
    let framer = Framer::new(side, usize::MAX);
    let mut scanner = Scanner {
        side,
        framer,
        found: Vec::new(),
        after_words: false,
        line_has_row: false,
        fragment: None,
        words_since_row: true,
        found_before_words: None,
    };
    for line in text.lines() {
        scanner.take_line(line);
    }
    scanner.end_text(text);
    scanner
}

impl<'a> Scanner<'a> {
    fn cell_count(&self) -> usize {
        self.side * self.side
    }

    fn take_line(&mut self, line: &'a str) {
        (self.after_words, self.line_has_row) = (false, false);
        let is_blank_row = line.trim().len() == self.side && line.trim().bytes().all(|byte| byte == b'-');
        let continues_grid = is_blank_row && !self.framer.between_grids();
        if cells::is_plain_ruler(line) && !continues_grid {
            return self.framer.ruler();
        }
        let line = &line[row_label_length(line)..];
        if let Some(cells) = self.table_row(line) {
            return self.push_row(cells);
        }
        for segment in line.split(SEGMENT_ENDS) {
            self.take_segment(&segment[row_label_length(segment)..]);
        }
        // Words after a row are a remark on it.
        if self.after_words && !self.line_has_row {
            self.end_rows();
            if self.words_since_row {
                self.found_before_words.get_or_insert(self.found.len());
            }
        }
    }

    /// The cells of a row in which an empty field is a blank.
    fn table_row(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let delimiter = ['&', '|', ','].into_iter().find(|&delimiter| line.contains(delimiter))?;
        let mut inside = line.trim();
        if delimiter == '|' {
            inside = inside.strip_prefix('|').unwrap_or(inside).strip_suffix('|')?;
        }
        let fields: Vec<&str> = inside.split(delimiter).map(str::trim).take(self.side + 2).collect();
        let is_labelled = delimiter != ',' && fields.len() == self.side + 1;
        let is_row = (fields.len() == self.side || is_labelled)
            && fields.contains(&"")
            && fields.iter().all(|field| field.is_empty() || field.len() <= 2 && self.is_cells(field));
        is_row.then(|| fields.into_iter().map(|field| if field.is_empty() { "." } else { field }).collect())
    }

    /// Whether a token is one cell or several packed ones.
    fn is_cells(&self, token: &str) -> bool {
        let is_numeric =
            token.chars().all(|symbol| symbol.is_ascii_digit() || is_blank(symbol) || symbol == '/');
        let may_be_letters = self.side > 9 && (token.len() == 1 || token.len() >= self.side);
        let is_lettered = token
            .chars()
            .all(|symbol| symbol.is_ascii_digit() || symbol.is_ascii_uppercase() || is_blank(symbol));
        is_numeric || is_blank_word(token) || may_be_letters && is_lettered
    }

    /// Whether so many cells in a row are meant as a grid, and are no number or row.
    fn is_grid_length(&self, length: usize) -> bool {
        length > 2 * self.side + 2 && 3 * length >= self.cell_count()
    }

    fn take_segment(&mut self, segment: &'a str) {
        let tokens: Vec<&str> = segment
            .split(|symbol| separates(symbol) || symbol == '&')
            .filter(|token| !token.is_empty())
            .collect();
        if let Some(cells) = self.row_with_a_wrong_symbol(&tokens) {
            return self.push_row(cells);
        }
        let is_packed_grid = |token: &str| self.is_grid_length(token.len()) && self.is_mostly_cells(token);
        let runs: Vec<&[&str]> = tokens
            .chunk_by(|a, b| [a, b].iter().all(|token| self.is_cells(token) && !is_packed_grid(token)))
            .collect();
        for run in &runs {
            if self.is_grid_length(run[0].len()) && self.is_mostly_cells(run[0]) {
                self.push_packed_grid(run[0]);
            } else if self.is_cells(run[0]) {
                self.take_cells(segment, run, runs.len() == 1);
            } else {
                self.after_words = true;
                self.words_since_row = true;
            }
        }
    }

    /// A row, packed or not, in which a letter or two stand for digits.
    fn row_with_a_wrong_symbol(&self, tokens: &[&'a str]) -> Option<Vec<&'a str>> {
        let cells: Vec<&str> = match tokens {
            [packed] if packed.len() == self.side => characters(packed).collect(),
            _ if tokens.len() == self.side && tokens.iter().all(|token| token.len() == 1) => tokens.to_vec(),
            _ => return None,
        };
        let wrong = cells.iter().filter(|cell| !self.is_cells(cell)).count();
        (wrong > 0 && 4 * wrong <= self.side).then_some(cells)
    }

    /// A ruler of dashes or dots has no clue, and a stray letter does not make a word of a grid.
    fn is_mostly_cells(&self, token: &str) -> bool {
        let fitting = characters(token).filter(|symbol| self.is_cells(symbol)).count();
        let has_clue = token.contains(char::is_alphanumeric)
            || token.len() == self.cell_count() && token.starts_with('.');
        let length = token.chars().count();
        let is_as_long_as_a_grid = length == self.cell_count() && length > 64;
        has_clue && (10 * fitting >= 9 * length || is_as_long_as_a_grid && 4 * fitting >= 3 * length)
    }

    fn push_packed_grid(&mut self, token: &'a str) {
        let mut cells = Vec::new();
        let count = self.cell_count();
        // A sentence may end right after it.
        let fits = [Some(token), token.strip_suffix('.')]
            .into_iter()
            .flatten()
            .any(|text| cells::split(text, count, self.side, &mut cells).is_ok());
        if !fits {
            cells = characters(token).collect();
        }
        self.push_grid(cells);
    }

    /// `run` is consecutive tokens of cells in `segment`.
    fn take_cells(&mut self, segment: &'a str, run: &[&'a str], fills_segment: bool) {
        let mut cells = run.to_vec();
        if let [first, .., last] = cells.as_mut_slice()
            && last.len() > first.len().min(2)
            && last.starts_with(|symbol: char| symbol.is_alphanumeric())
            && (first.len() <= 2 || last.len() == first.len() + 1)
        {
            *last = last.strip_suffix('.').unwrap_or(last);
        }
        let last = cells[cells.len() - 1];
        let text = &segment[offset_in(segment, run[0])..offset_in(segment, last) + last.len()];
        let mut unpacked = Vec::new();
        let unpacks = |count: usize, unpacked: &mut Vec<&'a str>| {
            cells::split(text, count, self.side, unpacked).is_ok()
        };
        if cells.len() != self.side
            && (unpacks(self.cell_count(), &mut unpacked) || unpacks(self.side, &mut unpacked))
        {
            cells = unpacked;
        } else if cells.iter().all(|token| token.len() >= 3 && !is_blank_word(token)) {
            cells = cells.iter().flat_map(|token| characters(token)).collect();
        }
        if self.is_grid_length(cells.len()) {
            self.push_grid(cells);
        } else if cells.len() == self.side || fills_segment && 2 * cells.len() > self.side {
            self.push_row(cells);
        } else if !fills_segment || cells.len() > 1 {
            // One cell alone numbers a row.
            self.after_words = true;
        }
    }

    fn push_row(&mut self, cells: Vec<&'a str>) {
        let follows_words = std::mem::take(&mut self.after_words);
        if follows_words {
            self.end_rows();
        }
        self.line_has_row = true;
        self.words_since_row = false;
        self.framer.row(Row { cells, follows_words });
    }

    fn push_grid(&mut self, cells: Vec<&'a str>) {
        self.end_rows();
        self.fragment = None;
        let count = self.cell_count();
        let fault = (cells.len() != count).then(|| cells::wrong_cell_count(cells.len(), count));
        self.found.push(Found { cells, fault });
    }

    /// A text that is cut off, as at a model's token limit, may end with very little of its last grid.
    fn end_text(&mut self, text: &'a str) {
        self.end_rows();
        let last_word = text.split_whitespace().next_back().unwrap_or_default();
        let is_cut_line = last_word.len() > self.side + 2 && !self.is_grid_length(last_word.len());
        if let Some(fragment) = self.fragment.take().filter(|_| !self.words_since_row) {
            self.found.push(fragment);
        } else if is_cut_line && self.words_since_row && self.is_mostly_cells(last_word) {
            self.push_grid(characters(last_word).collect());
        }
    }

    fn end_rows(&mut self) {
        self.framer.end_grid();
        for frame in std::mem::take(&mut self.framer.finished) {
            let is_enough = frame.rows.len() >= 2 && 3 * frame.rows.len() >= self.side;
            // A sentence may list the digits.
            let is_listing = match &frame.rows[..] {
                [only] => only.follows_words || counts_up(only.cells.iter().copied()),
                _ => false,
            };
            let grid = grid_of(frame.rows, self.side);
            self.fragment = None;
            if is_enough {
                self.found.push(grid);
            } else if !is_listing && grid.has_clue() {
                self.fragment = Some(grid);
            }
        }
    }
}

fn grid_of(mut rows: Vec<Row<'_>>, side: usize) -> Found<'_> {
    let numbers_columns = |row: &Row<'_>| counts_up(row.cells.iter().copied().filter(|&cell| cell != "."));
    if rows.len() == side + 1 && (rows[0].follows_words || numbers_columns(&rows[0])) {
        rows.remove(0);
    }
    let labels = || rows.iter().map(|row| row.cells[0]);
    let are_bullets = labels().all(|label| label == "-") || labels().all(|label| label == "*");
    if rows.iter().all(|row| row.cells.len() == side + 1) && (are_bullets || counts_up(labels())) {
        for row in &mut rows {
            row.cells.remove(0);
        }
    }
    let wrong_row = rows.iter().position(|row| row.cells.len() != side);
    let fault = match wrong_row {
        _ if rows.len() != side => Some(cells::wrong_row_count(rows.len(), side)),
        Some(index) => Some(cells::wrong_row(index + 1, rows[index].cells.len(), side)),
        None => None,
    };
    Found { cells: rows.into_iter().flat_map(|row| row.cells).collect(), fault }
}
