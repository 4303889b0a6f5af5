use super::Row;
use crate::error::Error;
use crate::grid::{Grids, Shape};

/// What is wrong with a record that is not a grid.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Damage {
    pub message: String,
    /// What stood in the puzzle's place, where columns are kept.
    pub text: String,
}

/// The decoded records of one chunk, as flat bytes. Nothing is allocated for a plain record.
#[derive(Debug)]
pub(crate) struct Records {
    pub shape: Shape,
    pub puzzles: Vec<u8>,
    /// Empty, or as long as `puzzles`.
    pub solutions: Vec<u8>,
    /// Where each record starts, counted from the line before the chunk; 0 in a format without lines.
    pub lines: Vec<u64>,
    /// How far the chunk moves the line count on.
    pub lines_read: u64,
    /// Lines of words that were passed over.
    pub skipped: u64,
    /// The records without a claimed solution, if any record has one.
    pub unclaimed: Vec<usize>,
    pub malformed: Vec<usize>,
    damage: Vec<Damage>,
    /// Empty, or one for each record.
    rows: Vec<Row>,
    /// What ended the chunk early, and on which line.
    pub error: Option<(u64, Error)>,
    /// The chunk was cut inside a record, and must be read again from this offset.
    pub rewind: Option<u64>,
    /// The text was cut without counting its lines, so parsing stops if they are too many.
    pub cut_blindly: bool,
}

impl Default for Records {
    fn default() -> Self {
        Self::new(Shape::CLASSIC)
    }
}

impl Records {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            puzzles: Vec::new(),
            solutions: Vec::new(),
            lines: Vec::new(),
            lines_read: 0,
            skipped: 0,
            unclaimed: Vec::new(),
            malformed: Vec::new(),
            damage: Vec::new(),
            rows: Vec::new(),
            error: None,
            rewind: None,
            cut_blindly: false,
        }
    }

    /// No records, only an error on a line.
    pub fn failed(shape: Shape, line: u64, error: Error) -> Self {
        Self { error: Some((line, error)), ..Self::new(shape) }
    }

    /// Empties it, and keeps the large buffers.
    pub fn reset(&mut self, shape: Shape) {
        let Self { mut puzzles, mut solutions, mut lines, .. } = std::mem::take(self);
        puzzles.clear();
        solutions.clear();
        lines.clear();
        *self = Self { puzzles, solutions, lines, ..Self::new(shape) };
    }

    /// How many records a chunk may have. A malformed one takes a grid's room, however short it is.
    pub fn most(shape: Shape) -> usize {
        (1 << 20) / (shape.cell_count() + 150)
    }

    pub fn is_overfull(&self) -> bool {
        self.cut_blindly && self.malformed.len() > Self::most(self.shape)
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn push(&mut self, line: u64, puzzle: &[u8], solution: Option<&[u8]>) {
        match solution {
            Some(solution) => {
                self.begin_claims();
                self.solutions.extend_from_slice(solution);
            }
            None if self.solutions.is_empty() => {}
            None => {
                self.unclaimed.push(self.len());
                self.solutions.resize(self.solutions.len() + puzzle.len(), 0);
            }
        }
        self.puzzles.extend_from_slice(puzzle);
        self.lines.push(line);
    }

    /// Makes room for solutions, for the first record that claims one.
    pub fn begin_claims(&mut self) {
        if self.solutions.is_empty() {
            self.unclaimed = (0..self.len()).collect();
            self.solutions.resize(self.puzzles.len(), 0);
        }
    }

    pub fn push_malformed(&mut self, line: u64, message: String, text: &str) {
        self.malformed.push(self.len());
        self.damage.push(Damage { message, text: text.to_owned() });
        self.push(line, &vec![0; self.shape.cell_count()], None);
    }

    /// Gives the last record its other columns.
    pub fn set_row(&mut self, row: Row) {
        self.rows.resize(self.len() - 1, Row::new());
        self.rows.push(row);
    }

    pub fn row(&self, index: usize) -> &[(std::sync::Arc<str>, super::Field)] {
        self.rows.get(index).map_or(&[], Vec::as_slice)
    }

    pub fn damage(&self, index: usize) -> Option<&Damage> {
        self.malformed.binary_search(&index).ok().map(|at| &self.damage[at])
    }

    pub fn grids(&self) -> Grids<'_> {
        Grids::new(self.shape, &self.puzzles)
    }

    pub fn claims(&self) -> Option<Grids<'_>> {
        (!self.solutions.is_empty()).then(|| Grids::new(self.shape, &self.solutions))
    }

    pub fn claim(&self, index: usize) -> Option<&[u8]> {
        self.claims()
            .filter(|_| self.unclaimed.binary_search(&index).is_err())
            .map(|claims| claims.get(index))
    }
}
