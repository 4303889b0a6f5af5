//! Why a record is malformed.

use super::unread::Unread;
use crate::message::{Message, Setting, message};
use crate::model::{Cell, Shape};
use crate::words::{counted, quoted};

/// A value, or why its record is malformed.
pub(crate) type OrFault<T = ()> = Result<T, Fault>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// What the parser of a standard format or of a notation said.
    Syntax(String),
    Unread(Unread),
    EmptyLine,
    NotAGrid(String),
    /// Such as `N/A`.
    Placeholder(String),
    /// Such as `4.30021E+78`.
    RoundedNumber(String),
    TooLong,

    CellCount {
        found: usize,
        expected: usize,
    },
    /// Too few cells, in a text whose leading zeros seem to be gone.
    LostZeros {
        found: usize,
        expected: usize,
    },
    GapInGrid {
        found: usize,
        expected: usize,
    },
    /// Cells in source code that belong to no list.
    LooseCells(usize),
    RowLength {
        row: usize,
        found: usize,
        expected: usize,
    },
    RowCount {
        found: usize,
        expected: usize,
    },
    /// A wrong number of rows, at the end of grids that were told apart only by counting rows.
    ShiftedRows {
        found: usize,
        expected: usize,
    },
    /// The record is a whole grid, but the file has grids of another size.
    OtherSize {
        cause: Box<Fault>,
        found: Shape,
    },

    BadSymbol {
        text: String,
        cell: Cell,
        shape: Shape,
    },
    BadNumber {
        text: String,
        cell: Cell,
        side: usize,
        offset: i16,
        /// The grid looks as if each cell were its digit plus 1.
        may_be_shifted: bool,
    },
    AllNan,
    NanScore,
    /// The symbols of this record could be read in two ways. The message says which setting decides.
    Undecided(Message),

    /// A second grid, or part of one, stands where it cannot be the solution.
    StrayGrid,
    GridCount(usize),
    GridInComment,
    SolutionFirst,
    SideBySide,
    OtherPuzzle,
    SolutionSize {
        solution: Shape,
        puzzle: Shape,
    },
    InSolution(Box<Fault>),
    /// The solution comes from this place in another file.
    InSolutionAt(String, Box<Fault>),

    NoPuzzleInText(Shape),
    NoAnswerInText(Shape),
    InText(Box<Fault>),

    EmptyField(String),
    MissingField(String),
    RepeatedKey(String),
    /// A path with `[]` leads to this many values, where a record has room for one.
    SeveralValues(String, usize),
    FieldCount {
        found: usize,
        expected: usize,
    },
}

impl Fault {
    pub fn in_solution(self) -> Self {
        Self::InSolution(Box::new(self))
    }

    /// Whether another solution in the same place would mend the record.
    pub fn is_damaged_solution(&self) -> bool {
        match self {
            Self::SolutionSize { .. } => true,
            Self::InSolution(cause) | Self::InSolutionAt(_, cause) => !matches!(
                **cause,
                Self::Unread(_)
                    | Self::TooLong
                    | Self::SolutionFirst
                    | Self::OtherPuzzle
                    | Self::RepeatedKey(_)
                    | Self::SeveralValues(..)
            ),
            _ => false,
        }
    }

    /// Adds that the record is a whole grid of the shape `found`, if that has another side than `expected`.
    pub fn with_size(self, found: Option<Shape>, expected: Shape) -> Self {
        match found.filter(|found| found.side() != expected.side()) {
            Some(found) => Self::OtherSize { cause: Box::new(self), found },
            None => self,
        }
    }

    pub fn message(&self) -> Message {
        let cells = |found: &usize, expected| format!("{found} cell{}, expected {expected}", plural(*found));
        let rows = |found: &usize, expected| format!("{found} row{}, expected {expected}", plural(*found));
        match self {
            Self::Syntax(cause) => cause.into(),
            Self::Unread(unread) => unread.refusal(),
            Self::EmptyLine => "the line is empty".into(),
            Self::NotAGrid(text) => message!(quoted(text), " is not a grid"),
            Self::Placeholder(text) => message!(quoted(text), " stands in place of a grid"),
            Self::RoundedNumber(text) => message!(
                quoted(text),
                " is a grid that a spreadsheet turned into a number; its digits are lost, so import the column as text"
            ),
            Self::TooLong => super::limits::record_too_long().message(),

            Self::CellCount { found, expected } => cells(found, expected).into(),
            Self::LostZeros { found, expected } => {
                message!(cells(found, expected), "; a spreadsheet may have dropped its leading zeros")
            }
            Self::GapInGrid { found, expected } => {
                message!("{found} cells with a gap among them, expected {expected} in a row")
            }
            Self::LooseCells(count) => {
                message!("{count} cells stand outside a list, so a bracket or a quote is missing")
            }
            Self::RowLength { row, found, expected } => message!("row {row} has ", cells(found, expected)),
            Self::RowCount { found, expected } => match expected.saturating_sub(*found) {
                0 => rows(found, expected).into(),
                1 => message!(rows(found, expected), "; a row is missing"),
                _ => message!(rows(found, expected), "; rows are missing"),
            },
            Self::ShiftedRows { found, expected } => message!(
                rows(found, expected),
                "; no gaps stand between the grids, so the fault may be above, and the verdicts since then wrong"
            ),
            Self::OtherSize { cause, found } => message!(
                cause.message();
                "it is a {found} grid, and ", Setting::Size.to("mixed"), " gives each record its own size"
            ),

            Self::BadSymbol { text, cell, shape } => {
                let cause = message!(in_cell(text, *cell), " is not a symbol of a {shape} grid");
                let is_letter = shape.side() <= 9 && matches!(text.as_bytes(), [b'A'..=b'I' | b'a'..=b'i']);
                if is_letter {
                    message!(cause; "if the grids have letters, name them with ", Setting::Symbols)
                } else {
                    cause
                }
            }
            Self::BadNumber { text, cell, side, offset, may_be_shifted } => {
                bad_number(text, *cell, *side, *offset, *may_be_shifted)
            }
            Self::AllNan => "every cell is NaN or missing".into(),
            Self::NanScore => "a score is NaN, so its cell has no largest one".into(),
            Self::Undecided(message) => message.clone(),

            Self::StrayGrid => "part of another grid stands beside this one".into(),
            Self::GridCount(count) => {
                message!("{count} grids on one line, expected a puzzle and at most its solution")
            }
            Self::GridInComment => "a grid runs on from a comment, so a line end is missing".into(),
            Self::SideBySide => {
                "two grids stand side by side, and are not a puzzle and a complete grid".into()
            }
            Self::OtherPuzzle => "its record has a different puzzle".into(),
            Self::SolutionFirst => "it stands before the puzzle, and must come after it".into(),
            Self::SolutionSize { solution, puzzle } => {
                message!("the solution is {solution}, but its puzzle is {puzzle}")
            }
            Self::InSolution(cause) => message!("solution: ", cause.message()),
            Self::InSolutionAt(place, cause) => message!("solution: {place}: ", cause.message()),

            Self::NoPuzzleInText(shape) => message!("the text has no {shape} grid with a blank"),
            Self::NoAnswerInText(shape) => message!("the text has no {shape} grid as its answer"),
            Self::InText(cause) => message!("the last grid in the text: ", cause.message()),

            Self::EmptyField(name) => message!(quoted(name), " is empty"),
            Self::MissingField(name) => message!(quoted(name), " is missing"),
            Self::SeveralValues(path, count) => {
                message!(quoted(path), " has {count} values, but a record takes one"; "choose it with [0] in place of []")
            }
            Self::RepeatedKey(name) => message!("the key ", quoted(name), " stands twice"),
            Self::FieldCount { found, expected } => {
                message!(counted(*found as u64, "field"), ", expected {expected}")
            }
        }
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn in_cell(text: &str, cell: Cell) -> String {
    format!("{} in row {}, column {}", quoted(text), cell.row(), cell.column())
}

fn bad_number(text: &str, cell: Cell, side: usize, offset: i16, may_be_shifted: bool) -> Message {
    let (least, most) = (if offset == 0 { 1 } else { offset }, side as i64 + i64::from(offset));
    let cause = message!(in_cell(text, cell), " is not a whole number from {least} to {most}");
    if offset != 0 {
        message!(cause, ", as ", Setting::Offset.to(offset), " asks")
    } else if may_be_shifted {
        message!(cause; "if each cell is its digit plus 1, add ", Setting::Offset.to(1))
    } else {
        cause
    }
}
