//! The records to write, and which columns and values they get in the output.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::formats::Format;
use crate::formats::records::Records;
use crate::formats::table::{Row, Value};
use crate::message::{Setting, message};

/// The records that a job has chosen to write, with the values that it adds to them.
pub(crate) struct Outgoing<'a> {
    pub records: &'a Records,
    /// The records to write, in order.
    pub indices: Vec<usize>,
    /// Set by `solve`: for each of `records`, its solution, or the status to write if there is none. The
    /// input's own solutions are then not written.
    pub found: Option<Vec<std::result::Result<&'a [u8], Cow<'a, str>>>>,
    /// Whether a table gets a `solution` column, even if none of these records has a solution.
    pub has_solution_column: bool,
    /// Whether the input's solution column is copied like any other column, because the job did not read it.
    pub passes_on_solutions: bool,
    pub added: Vec<AddedColumn<'a>>,
}

pub(crate) struct AddedColumn<'a> {
    pub name: &'static str,
    /// One for each of [`Outgoing::records`], including those that are not written.
    pub values: Vec<Value<'a>>,
}

#[derive(Clone, Debug)]
pub(super) struct OutputColumn {
    pub name: Arc<str>,
    pub origin: ColumnOrigin,
}

/// Where the values of a column come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColumnOrigin {
    Puzzle,
    Solution,
    /// A column of the source rows.
    Input(usize),
    Added(usize),
}

/// What a record has in a column.
pub(super) enum OutputValue<'a> {
    /// Cells, which each format spells in its own way.
    Grid(&'a [u8]),
    Value(Value<'a>),
}

impl<'a> Outgoing<'a> {
    /// Every record that is not malformed, as it was read.
    pub fn well_formed(records: &'a Records) -> Self {
        Self::chosen(records, (0..records.len()).filter(|&index| records.fault(index).is_none()).collect())
    }

    pub fn chosen(records: &'a Records, indices: Vec<usize>) -> Self {
        Self {
            records,
            indices,
            found: None,
            has_solution_column: records.claims().is_some(),
            passes_on_solutions: false,
            added: Vec::new(),
        }
    }

    pub(super) fn solution(&self, index: usize) -> Option<&'a [u8]> {
        match &self.found {
            Some(found) => found[index].as_ref().ok().copied(),
            None => self.records.claim(index),
        }
    }

    /// For formats with one grid a record: the solution of a puzzle that was solved, and otherwise the
    /// puzzle.
    pub(super) fn main_grid(&self, index: usize) -> std::result::Result<&'a [u8], &str> {
        match &self.found {
            Some(found) => found[index].as_ref().copied().map_err(AsRef::as_ref),
            None => Ok(self.records.grids().get(index)),
        }
    }

    /// Whether a malformed record still has its row or its line, and `format` can hold that.
    pub fn can_write_malformed(records: &Records, index: usize, format: Format) -> bool {
        let Some(source) = &records.source else { return false };
        format.has_columns() && source.row(index).len() > 0
            || format == Format::Line && source.line_column.is_some()
    }

    /// Refuses a format that holds only digits, if it would lose a puzzle's rules or pencil marks.
    pub(super) fn require_no_loss(&self, format: Format) -> Result<()> {
        let writes_puzzles = self.found.is_none() || format == Format::Npz;
        let holds_rules = format == Format::Line || format.has_columns() || format.is_picture();
        if writes_puzzles
            && !holds_rules
            && self.indices.iter().any(|&index| self.records.notation(index).is_some())
        {
            let lost = if self.records.rules.is_classic() { "pencil marks" } else { "rules" };
            return Err(Error::invalid(
                message!("{format} would drop the {lost}"; Setting::To.to("line"), " and tables keep them"),
            ));
        }
        Ok(())
    }

    pub(super) fn row(&self, index: usize) -> Option<Row<'a>> {
        self.records.source.as_ref().map(|source| source.row(index))
    }

    /// The columns in order. An input column is renamed to `NAME_input` if ninefold adds one called `NAME`.
    pub(super) fn columns(&self, keep_columns: bool) -> Vec<OutputColumn> {
        let ours = |name: &str, origin: ColumnOrigin| OutputColumn { name: name.into(), origin };
        let source = self.records.source.as_ref().filter(|_| keep_columns);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        if source.is_none() {
            before.push(ours("puzzle", ColumnOrigin::Puzzle));
        }
        // Solutions that were found, or read from another file, are in none of the input's columns.
        let is_kept = source.is_some_and(|source| self.found.is_none() && !source.has_other_solutions);
        if self.has_solution_column && !is_kept {
            let place = if source.is_none() { &mut before } else { &mut after };
            let is_name_taken = self.added.iter().any(|added| added.name == "solution");
            place.push(ours(
                if is_name_taken { "solution_input" } else { "solution" },
                ColumnOrigin::Solution,
            ));
        }
        after.extend(
            self.added.iter().enumerate().map(|(at, added)| ours(added.name, ColumnOrigin::Added(at))),
        );

        let mut inputs = self.input_columns(source.is_some());
        let is_ours = |name: &str| {
            let is_reserved =
                source.is_none() && !self.passes_on_solutions && name.eq_ignore_ascii_case("solution");
            is_reserved || before.iter().chain(&after).any(|column| column.name.eq_ignore_ascii_case(name))
        };
        let mut taken: HashSet<Arc<str>> = inputs.iter().map(|column| Arc::clone(&column.name)).collect();
        for column in inputs.iter_mut().filter(|column| is_ours(&column.name)) {
            while taken.contains(&column.name) {
                column.name = format!("{}_input", column.name).into();
            }
            taken.insert(Arc::clone(&column.name));
        }
        [before, inputs, after].concat()
    }

    fn input_columns(&self, with_grids: bool) -> Vec<OutputColumn> {
        let Some(source) = &self.records.source else { return Vec::new() };
        let names = source.rows.names();
        // A column that no header declares, such as a JSON key, is written only if a chosen record has it.
        let mut is_used = vec![false; names.len()];
        if source.declared_columns < names.len() {
            for (column, _) in self.indices.iter().flat_map(|&index| source.row(index).values()) {
                is_used[column] = true;
            }
        }
        let is_written = |column: usize| {
            let is_wanted = (with_grids
                || !source.holds_a_grid(column)
                || self.passes_on_solutions && source.solution_columns.contains(&column))
                && Some(column) != source.line_column;
            is_wanted && (column < source.declared_columns || is_used[column])
        };
        let columns = names.into_iter().enumerate().filter(|(column, _)| is_written(*column));
        columns.map(|(column, name)| OutputColumn { name, origin: ColumnOrigin::Input(column) }).collect()
    }

    /// `None` if the record has no value in this column.
    #[inline(always)]
    pub(super) fn value(&self, origin: ColumnOrigin, index: usize) -> Option<OutputValue<'_>> {
        match origin {
            ColumnOrigin::Puzzle => Some(self.puzzle(index)),
            ColumnOrigin::Solution => self.solution(index).map(OutputValue::Grid),
            ColumnOrigin::Added(at) => Some(OutputValue::Value(self.added[at].values[index].clone())),
            ColumnOrigin::Input(column) => self.row(index)?.get(column).map(OutputValue::Value),
        }
    }

    /// Whether the record's value in this column was read as a grid, or as one of its cells.
    pub(super) fn is_grid(&self, origin: ColumnOrigin, index: usize) -> bool {
        let holds_grids = match (origin, &self.records.source) {
            (ColumnOrigin::Puzzle | ColumnOrigin::Solution, _) => true,
            (ColumnOrigin::Input(column), Some(source)) => {
                source.puzzle_columns.contains(&column)
                    || source.solution_columns.contains(&column) && self.found.is_none()
            }
            _ => false,
        };
        holds_grids && self.records.fault(index).is_none()
    }

    fn puzzle(&self, index: usize) -> OutputValue<'_> {
        if self.records.fault(index).is_some() {
            return OutputValue::Value(self.damaged_puzzle(index));
        }
        match self.records.notation(index) {
            Some(line) => OutputValue::Value(Value::Text(line.into())),
            None => OutputValue::Grid(self.records.grids().get(index)),
        }
    }

    /// The text that a malformed record has in the puzzle's columns.
    fn damaged_puzzle(&self, index: usize) -> Value<'_> {
        let columns = self.records.source.iter().flat_map(|source| source.puzzle_columns.clone());
        let values = columns.filter_map(|column| self.row(index)?.get(column));
        Value::Text(values.map(|value| value.to_text().into_owned()).collect::<Vec<_>>().join(" ").into())
    }
}
