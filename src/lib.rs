//! Validate and solve Sudoku grids, from one grid to a hundred million.
//!
//! [`check`], [`solve`] and [`rate`] take one grid. An [`Engine`] takes a [`Batch`] on all cores at SIMD
//! speed, and a [`WorkerPool`] gives each row, column and box a thread of its own.
//!
//! ```
//! use ninefold::{Expect, Grid, Status};
//!
//! let puzzle: Grid =
//!     "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..".parse()?;
//! assert_eq!(ninefold::check(&puzzle, Expect::Unique)?.status(), Status::Valid);
//!
//! let solved = ninefold::solve(&puzzle)?;
//! assert!(solved.solution().is_some_and(|grid| grid.to_string().starts_with("812753649")));
//! # Ok::<(), ninefold::Error>(())
//! ```
//!
//! The default features build the `ninefold` command. For grids in memory alone, turn them off. The feature
//! `files` adds `Dataset`, for reading, checking, auditing and scoring files.

#[cfg(feature = "server")]
mod api;
mod bounds;
mod cancel;
mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod compare;
mod engine;
mod error;
#[cfg(feature = "files")]
#[cfg_attr(
    not(all(feature = "server", feature = "xlsx", feature = "parquet")),
    allow(
        dead_code,
        unused_imports,
        reason = "parts of it serve the front ends and formats that this build leaves out"
    )
)]
mod formats;
mod generate;
#[cfg(all(feature = "cli", unix))]
mod grade;
#[cfg(feature = "files")]
mod jobs;
mod kernel;
mod logic;
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "most settings are those of files and of the command")
)]
mod message;
mod model;
mod parallel;
mod parse;
#[cfg(feature = "cli")]
mod picture;
#[cfg(feature = "python")]
mod python;
mod random;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "server")]
mod schema;
#[cfg(feature = "server")]
mod server;
mod simd;
mod solve;
mod suggest;
#[cfg(any(feature = "files", test))]
mod symmetry;
#[cfg(test)]
mod testing;
mod words;

pub use check::{Change, Conflict, Expect, Part, Status, Verdict, Violation};
pub use engine::{Engine, EngineBuilder, Rated, Solved, check, explain, rate, solve};
pub use error::{Error, ErrorKind};
pub use generate::{Generator, Symmetry};
#[cfg(feature = "files")]
pub use jobs::{AuditSummary, CheckedRecord, Dataset, Finding, Original, Record, Score, Summary};
pub use logic::{Difficulty, Rating, Ratings, Step, Technique};
pub use model::{Batch, Cell, Constraint, Grid, Rule, Rules, RulesBuilder, Shape, Unit, UnitKind};
pub use parallel::{SearchStrategy, Strategy, WorkerPool};
pub use simd::Simd;

/// The entry point of this repository's own binary. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "cli")]
    pub use crate::cli::run as run_command;
    #[cfg(all(fuzzing, feature = "files"))]
    pub use crate::formats::replay;
}
