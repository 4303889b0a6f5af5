//! Decoded records, beside the rows that they came from.

use std::ops::Range;
use std::sync::Arc;

use super::fault::{Fault, OrFault};
use super::ids::RowIds;
use super::notation::{Alphabet, Entry, Spelling};
use crate::error::Error;
use crate::formats::table::{Row, Rows, TextRows, Value};
use crate::model::{Grid, Grids, Mask, Puzzles, Rules, Shape};

/// Consecutive records with the same shape and rules, as flat bytes. Nothing is allocated for a plain record.
#[derive(Clone, Debug)]
pub(crate) struct Records {
    pub shape: Shape,
    pub rules: Rules,
    /// Blanks where a record is malformed.
    pub puzzles: Vec<u8>,
    /// Empty, or as long as `puzzles`.
    pub solutions: Vec<u8>,
    /// Empty, or as long as `puzzles`: the records of one run all have pencil marks, or none has.
    pub pencil_marks: Vec<Mask>,
    /// The line of its chunk on which each record starts, from 1; 0 in a format without lines.
    pub lines: Vec<u64>,
    /// The records without a claimed solution, if any record has one.
    pub unclaimed: Vec<usize>,
    pub malformed: Vec<usize>,
    /// Why each of `malformed` is.
    faults: Vec<Fault>,
    /// The records that were in the notation of a variant, in order.
    pub spellings: Vec<(usize, Arc<Spelling>)>,
    /// In free text, the solutions that came with records and are not to be checked, in order.
    pub ignored_solutions: Vec<(usize, OrFault<Vec<u8>>)>,
    /// For a job that replaces solutions: the records whose own cannot be read, in order, and why. They
    /// claim blanks, and the job must make those malformed that it leaves so.
    pub damaged_solutions: Vec<(usize, Fault)>,
    /// The characters that stood for 1, 2, 3 and so on, unless the cells were numbers.
    pub symbols: Option<String>,
    /// Only for a job that gives a verdict.
    pub ids: RowIds,
    /// Only if the reader was asked to keep columns, and the format has them.
    pub source: Option<SourceRows>,
}

/// One row for each record.
#[derive(Clone, Debug)]
pub(crate) struct SourceRows {
    pub rows: Arc<Rows>,
    /// The row of the first record.
    pub first: usize,
    /// The columns that are nothing but the puzzle, and nothing but the solution. A column that has more in
    /// it, such as a prompt, is in neither.
    pub puzzle_columns: Range<usize>,
    pub solution_columns: Range<usize>,
    /// The columns that the table begins with. Later ones exist only where a record has them.
    pub declared_columns: usize,
    /// The solutions came from another input.
    pub has_other_solutions: bool,
    /// In a file of lines: a column with each line as it was, which is no column of the user's.
    pub line_column: Option<usize>,
    pub(super) alphabet: Arc<Alphabet>,
}

impl SourceRows {
    pub(super) fn new(rows: Rows, alphabet: &Alphabet) -> Self {
        Self {
            rows: Arc::new(rows),
            first: 0,
            puzzle_columns: 0..0,
            solution_columns: 0..0,
            declared_columns: 0,
            has_other_solutions: false,
            line_column: None,
            alphabet: Arc::new(alphabet.clone()),
        }
    }

    pub fn row(&self, record: usize) -> Row<'_> {
        self.rows.row(self.first + record)
    }

    /// Whether a column is the user's, and holds no grid.
    pub fn is_other_column(&self, column: usize) -> bool {
        !self.holds_a_grid(column) && Some(column) != self.line_column
    }

    pub fn holds_a_grid(&self, column: usize) -> bool {
        self.puzzle_columns.contains(&column) || self.solution_columns.contains(&column)
    }
}

impl Default for Records {
    fn default() -> Self {
        Self::new(Shape::CLASSIC)
    }
}

impl Records {
    pub fn new(shape: Shape) -> Self {
        Self::with_rules(Rules::shared_classic(shape))
    }

    pub fn with_rules(rules: &Rules) -> Self {
        Self {
            shape: rules.shape(),
            rules: rules.clone(),
            pencil_marks: Vec::new(),
            puzzles: Vec::new(),
            solutions: Vec::new(),
            lines: Vec::new(),
            unclaimed: Vec::new(),
            malformed: Vec::new(),
            faults: Vec::new(),
            symbols: None,
            spellings: Vec::new(),
            ignored_solutions: Vec::new(),
            ids: RowIds::default(),
            damaged_solutions: Vec::new(),
            source: None,
        }
    }

    /// Records that only carry some rows to a writer that keeps columns. Their grids are blank.
    pub fn carrying(rows: TextRows) -> Self {
        let mut records = Self::default();
        for _ in 0..rows.len() {
            records.push(0, &[0; 81], None);
        }
        let declared_columns = rows.names().len();
        let source = SourceRows::new(Rows::Text(rows), &Alphabet::numbers(9));
        Self { source: Some(SourceRows { declared_columns, ..source }), ..records }
    }

    /// A copy of some of the records, with their rows.
    pub fn select(&self, indices: &[usize]) -> Result<Self, Error> {
        let mut selected = Self::with_rules(&self.rules);
        for &index in indices {
            match self.fault(index) {
                Some(fault) => selected.push_malformed(self.lines[index], fault.to_owned()),
                None => selected.push_copy(self, index, self.claim(index)),
            }
        }
        if let Some(source) = &self.source {
            let rows = source.rows.select(indices.iter().map(|index| source.first + index))?;
            selected.source = Some(SourceRows { rows: Arc::new(rows), first: 0, ..source.clone() });
        }
        Ok(selected)
    }

    /// A copy without solutions, ids and notations. It has the rows only if `with_rows` is set. No record may be malformed.
    pub fn puzzles_alone(&self, with_rows: bool) -> Self {
        Self {
            puzzles: self.puzzles.clone(),
            pencil_marks: self.pencil_marks.clone(),
            lines: self.lines.clone(),
            source: self.source.clone().filter(|_| with_rows),
            ..Self::with_rules(&self.rules)
        }
    }

    /// What a record has in a column of its row.
    pub fn value_named(&self, index: usize, name: &str) -> Option<Value<'_>> {
        self.source.as_ref()?.row(index).value_named(name)
    }

    pub fn has_column(&self, name: &str) -> bool {
        (0..self.len()).any(|index| self.value_named(index, name).is_some())
    }

    /// Empties it, and keeps the buffers.
    pub fn clear(&mut self) {
        self.puzzles.clear();
        self.solutions.clear();
        self.pencil_marks.clear();
        self.lines.clear();
        self.unclaimed.clear();
        self.malformed.clear();
        self.faults.clear();
        self.spellings.clear();
        self.ignored_solutions.clear();
        self.ids.clear();
        self.damaged_solutions.clear();
        self.source = None;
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

    /// Adds the one puzzle of a view, which has these rules.
    pub fn push_puzzle(&mut self, line: u64, puzzle: Puzzles<'_>, solution: Option<&[u8]>) {
        if let Some(masks) = puzzle.pencil_marks {
            // Malformed records may have come before it.
            self.pencil_marks.resize(self.puzzles.len(), 0);
            self.pencil_marks.extend_from_slice(masks);
        }
        self.push(line, puzzle.grids.cells, solution);
    }

    /// Adds a record of others that have these rules, with another solution or none.
    pub fn push_copy(&mut self, others: &Self, index: usize, solution: Option<&[u8]>) {
        self.spellings
            .extend(others.spelling(index).map(|spelling| (self.lines.len(), Arc::clone(spelling))));
        self.push_puzzle(others.lines[index], others.puzzles().one(index), solution);
    }

    pub fn spelling(&self, index: usize) -> Option<&Arc<Spelling>> {
        let at = self.spellings.binary_search_by_key(&index, |(own, _)| *own).ok()?;
        Some(&self.spellings[at].1)
    }

    pub fn is_doubted(&self, index: usize) -> bool {
        self.spelling(index).is_some_and(|spelling| spelling.doubt.is_some())
    }

    /// A puzzle on one line, if that takes more than its digits. Rules that a caller added are not in it.
    #[inline]
    pub fn notation(&self, index: usize) -> Option<String> {
        // Its digits alone would pass where the puzzle may have further rules.
        if self.puzzles().are_bare_grids() && !self.is_doubted(index) {
            return None;
        }
        match self.spelling(index) {
            Some(spelling) => Some(spelling.text.clone()),
            None => (!self.pencil_marks.is_empty())
                .then(|| Grid::of_puzzle(self.puzzles().one(index)).to_string()),
        }
    }

    /// Makes room for solutions, for the first record that claims one.
    pub fn begin_claims(&mut self) {
        if self.solutions.is_empty() {
            self.unclaimed.clear();
            self.unclaimed.extend(0..self.lines.len());
            self.solutions.resize(self.puzzles.len(), 0);
        }
    }

    pub fn push_malformed(&mut self, line: u64, fault: Fault) {
        self.malformed.push(self.len());
        self.faults.push(fault);
        self.push(line, &vec![0; self.shape.cell_count()], None);
        if !self.pencil_marks.is_empty() {
            self.pencil_marks.resize(self.puzzles.len(), 0);
        }
    }

    /// Makes a sound record malformed.
    pub fn reject(&mut self, index: usize, fault: Fault) {
        let at = self.malformed.partition_point(|&other| other < index);
        self.malformed.insert(at, index);
        self.faults.insert(at, fault);
        self.spellings.retain(|(own, _)| *own != index);
        if self.claim(index).is_some() {
            self.unclaimed.insert(self.unclaimed.partition_point(|&other| other < index), index);
        }
        let cells = index * self.shape.cell_count()..(index + 1) * self.shape.cell_count();
        self.puzzles[cells.clone()].fill(0);
        self.solutions.get_mut(cells.clone()).unwrap_or_default().fill(0);
        self.pencil_marks.get_mut(cells).unwrap_or_default().fill(0);
    }

    /// Why the record is malformed.
    pub fn fault(&self, index: usize) -> Option<&Fault> {
        let at = self.malformed.binary_search(&index).ok()?;
        Some(&self.faults[at])
    }

    pub fn grids(&self) -> Grids<'_> {
        Grids::new(self.shape, &self.puzzles)
    }

    pub fn puzzles(&self) -> Puzzles<'_> {
        let pencil_marks = (!self.pencil_marks.is_empty()).then_some(self.pencil_marks.as_slice());
        Puzzles { rules: &self.rules, grids: self.grids(), pencil_marks }
    }

    /// A copy of one record, or why it is malformed.
    pub fn get(&self, index: usize) -> Result<Entry, &Fault> {
        if let Some(fault) = self.fault(index) {
            return Err(fault);
        }
        let solution = self.claim(index).map(|cells| Grid::of_puzzle(Puzzles::new(&self.rules, cells)));
        Ok(Entry {
            puzzle: Grid::of_puzzle(self.puzzles().one(index)),
            solution,
            spelling: self.spelling(index).cloned(),
            symbols: self.symbols.clone(),
            notes: Vec::new(),
        })
    }

    pub fn claims(&self) -> Option<Grids<'_>> {
        (!self.solutions.is_empty()).then(|| Grids::new(self.shape, &self.solutions))
    }

    pub fn claim(&self, index: usize) -> Option<&[u8]> {
        let claims = self.claims()?;
        self.unclaimed.binary_search(&index).is_err().then(|| claims.get(index))
    }
}
