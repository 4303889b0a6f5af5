//! The flags that several commands share, and the checked settings that they become.

use std::path::PathBuf;
use std::time::Duration;

use super::output::Output;
use crate::engine::{Engine, EngineBuilder};
use crate::error::{Error, Result};
use crate::formats::write::WriteOptions;
use crate::formats::{Format, ReadOptions};
use crate::grid::Shape;
use crate::jobs::convert::Copier;
use crate::parallel::Strategy;
use crate::simd::{Level, Simd};
use crate::words::quoted;

/// A parser for an enum of names, which also lists them in help and completions.
macro_rules! one_of {
    ($type:ty) => {
        $crate::cli::args::one_of!($type, <$type>::ALL)
    };
    ($type:ty, $allowed:expr) => {
        clap::builder::TypedValueParser::try_map(
            clap::builder::PossibleValuesParser::new($allowed.iter().map(|each| each.name())),
            |name| name.parse::<$type>(),
        )
    };
}
pub(super) use one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading (detected unless given)")]
pub(super) struct ReadArgs {
    /// The format of the input
    #[arg(long, value_name = "FORMAT", value_parser = one_of!(Format))]
    from: Option<Format>,
    /// The side of the grids
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,
    /// The rows and columns of a box, such as 2x3
    #[arg(long = "box", value_name = "RxC", value_parser = Shape::from_box_name)]
    boxes: Option<Shape>,
    /// The characters that stand for 1, 2, 3 and so on
    #[arg(long, value_name = "TEXT")]
    symbols: Option<String>,
    /// The column with the puzzles, by name or by number from 1
    #[arg(long, value_name = "NAME")]
    puzzle_column: Option<String>,
    /// The column with the claimed solutions
    #[arg(long, value_name = "NAME")]
    solution_column: Option<String>,
}

impl ReadArgs {
    pub fn options(&self, level: Level) -> ReadOptions {
        ReadOptions {
            from: self.from,
            side: self.size,
            boxes: self.boxes,
            symbols: self.symbols.clone(),
            puzzle_column: self.puzzle_column.clone(),
            solution_column: self.solution_column.clone(),
            level,
            ..ReadOptions::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct ThreadArgs {
    /// The threads to work with [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// The instruction set
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = one_of!(Simd))]
    pub simd: Simd,
}

impl ThreadArgs {
    pub fn builder(&self) -> EngineBuilder {
        self.threads.into_iter().fold(Engine::builder().simd(self.simd), EngineBuilder::threads)
    }
}

#[derive(clap::Args)]
pub(super) struct EngineArgs {
    #[command(flatten)]
    threads: ThreadArgs,
    /// The search budget for one puzzle
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
}

impl EngineArgs {
    pub fn engine(&self, strategy: Strategy) -> Result<Engine> {
        self.builder().strategy(strategy).build()
    }

    pub fn builder(&self) -> EngineBuilder {
        self.threads.builder().timeout(self.timeout)
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration> {
    let number = text.parse::<f64>().ok().filter(|&number| number > 0.0);
    let duration = number.map(|number| Duration::try_from_secs_f64(number).unwrap_or(Duration::MAX));
    duration
        .ok_or_else(|| Error::invalid(format_args!("{} is not a number of seconds above 0", quoted(text))))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Writing")]
pub(super) struct WriteArgs {
    /// The format of the output [default: line, or what the extension of -o says]
    #[arg(long, value_name = "FORMAT", value_parser = one_of!(Format, Format::WRITTEN))]
    pub to: Option<Format>,
    /// Write to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// In CSV, do not put an apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    keep_formulas: bool,
}

impl WriteArgs {
    pub fn format(&self) -> Result<Format> {
        self.to.map_or_else(|| self.output.as_deref().map_or(Ok(Format::Line), Format::for_path), Ok)
    }

    pub fn copier<'a>(&self, out: &'a mut Output, with_solutions: bool) -> Result<Copier<'a>> {
        out.copier(WriteOptions { format: self.format()?, keep_formulas: self.keep_formulas, with_solutions })
    }
}

/// For the commands whose result is a report, and not records.
#[derive(clap::Args)]
#[command(next_help_heading = "Writing")]
pub(super) struct ReportArgs {
    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,
    /// Write the results to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}
