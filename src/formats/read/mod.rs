//! One file for each standard format: bytes to rows, knowing nothing of Sudoku.

#[cfg(feature = "parquet")]
pub(super) mod arrow;
pub(super) mod csv;
pub(super) mod json;
pub(super) mod json_lines;
#[cfg(feature = "npy")]
pub(super) mod npy;
#[cfg(feature = "parquet")]
pub(super) mod parquet;
#[cfg(feature = "xlsx")]
pub(super) mod xlsx;

use std::cell::Cell;

use super::rows::Rows;
use crate::error::Result;

/// A table that is read in order.
pub(super) trait RowSource: Send {
    /// At least one row and about `count`, or `None` at the end.
    fn next_rows(&mut self, count: usize) -> Result<Option<Rows>>;

    /// How many lines of the file have been read, in a format that has lines.
    fn lines_read(&self) -> u64 {
        0
    }

    /// What the user should hear about the rows so far.
    fn take_notes(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// Rows that are already in memory.
impl RowSource for std::vec::IntoIter<Rows> {
    fn next_rows(&mut self, _: usize) -> Result<Option<Rows>> {
        Ok(self.find(|rows| rows.len() > 0))
    }
}

/// About how many bytes of rows are read at once.
pub(super) const BATCH_BYTES: usize = 512 * 1024;

thread_local!(static IN_FOREIGN_PARSER: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread will become an error, so that a panic hook should print nothing.
pub(crate) fn is_in_foreign_parser() -> bool {
    IN_FOREIGN_PARSER.get()
}

/// Runs another crate's parser, which may panic on a damaged file, and turns any failure into an error.
#[cfg(any(feature = "npy", feature = "parquet", feature = "xlsx"))]
fn guarded<T, E: std::fmt::Display>(
    format: &str,
    parse: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<T> {
    let was_inside = IN_FOREIGN_PARSER.replace(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(parse));
    IN_FOREIGN_PARSER.set(was_inside);
    let cause = match outcome {
        Ok(Ok(parsed)) => return Ok(parsed),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its structure is not valid".to_owned(),
    };
    Err(crate::Error::invalid(format_args!("the {format} file is cut off or damaged: {cause}")))
}
