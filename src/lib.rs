//! Validate and solve Sudoku grids, from one grid to a hundred million.
//!
//! [`check`] and [`solve`] take one grid. An [`Engine`] takes a [`Batch`] on all cores at SIMD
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
//! The default features build the `ninefold` command. For the library alone, turn them off.

// Parts of the core are there for the command and the service alone.
#![cfg_attr(not(all(feature = "server", feature = "xlsx")), allow(dead_code, unused_imports))]

mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "files")]
mod embed;
mod engine;
mod error;
#[cfg(feature = "files")]
mod formats;
mod generate;
mod grid;
#[cfg(feature = "files")]
mod jobs;
mod parallel;
#[cfg(feature = "cli")]
mod race;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "server")]
mod server;
mod simd;
mod solve;
mod symmetry;
#[cfg(test)]
mod testing;
mod words;

pub use check::{Conflict, Expect, Part, Status, Verdict};
pub use engine::{Engine, EngineBuilder, Solved, check, explain, solve};
pub use error::{Error, ErrorKind};
pub use grid::{Batch, Cell, Grid, Shape, Unit, UnitKind};
pub use parallel::{Strategy, WorkerPool};
pub use simd::Simd;
pub use solve::logic::{Step, Technique};

/// For this repository's own binary and bindings. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "cli")]
    pub use crate::cli::run as run_command;
    #[cfg(feature = "files")]
    pub use crate::formats::replay;

    #[cfg(feature = "files")]
    pub mod embed {
        pub use crate::embed::*;
    }
}
