//! The flags that several commands share, and the checked settings that they become.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::inputs;
use super::numbered::NumberedPath;
use super::output::Output;
use crate::engine::{Engine, EngineBuilder};
use crate::error::{Error, Result};
use crate::formats::write::pictures::SHOWN_COLUMNS;
use crate::formats::write::{GROUP_BYTES, WriteOptions};
use crate::formats::{Compression, Format, Keep, ReadOptions, ReadSettings, Reader, holds_variant};
use crate::jobs::facts::Fact;
use crate::model::{Rule, Rules};
use crate::parallel::Strategy;
use crate::picture::{BookStyle, Paper, PerPage, require_printable};
use crate::simd::{Level, Simd};
use crate::words::{Named, one_of, printable, quoted};

// For the commands that read claimed solutions.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading (detected unless given)")]
pub(super) struct SolutionArgs {
    /// The claimed solutions, paired with the one input by position
    #[arg(long, value_name = "FILE")]
    pub solutions: Option<OsString>,
}

#[derive(clap::Args)]
pub(super) struct RuleArgs {
    /// Further rules for every record: diagonal, anti-knight, anti-king, disjoint, windoku or
    /// non-consecutive, or a file with one puzzle whose rules to take
    #[arg(long, value_name = "NAME,…|FILE", help_heading = None)]
    rules: Vec<OsString>,
}

impl RuleArgs {
    /// The options for `settings`, with these rules added.
    pub fn read_options(&self, settings: &ReadSettings, level: Level, keep: Keep) -> Result<ReadOptions> {
        let mut settings = settings.clone();
        let mut rules_of_puzzle: Option<Rules> = None;
        for argument in &self.rules {
            let names = argument.to_string_lossy().split(',').map(str::parse).collect::<Result<Vec<Rule>>>();
            match names {
                Ok(names) => settings.rules.extend(names),
                Err(error)
                    if !Path::new(argument).exists() && !holds_variant(&argument.to_string_lossy()) =>
                {
                    return Err(Error::invalid(format_args!("--rules: {error}, and no file has that name")));
                }
                Err(_) => {
                    let own = inputs::rules_of(argument, settings.ignore_unread)
                        .map_err(|error| error.about("--rules"))?;
                    let all =
                        rules_of_puzzle.map_or(Ok(own.clone()), |earlier| earlier.with_those_of(&own))?;
                    settings.boxes = settings.boxes.or(Some(all.shape()));
                    rules_of_puzzle = Some(all);
                }
            }
        }
        Ok(ReadOptions { level, keep, rules_of_puzzle, ..ReadOptions::new(settings) })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct ThreadArgs {
    /// The threads to work with [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// The instruction set
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = one_of(Simd::ALL))]
    pub simd: Simd,
}

impl ThreadArgs {
    pub fn builder(&self) -> EngineBuilder {
        let builder = Engine::builder().simd(self.simd);
        match self.threads {
            Some(threads) => builder.threads(threads),
            None => builder,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct EngineArgs {
    #[command(flatten)]
    threads: ThreadArgs,
    /// The search budget for one puzzle [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

impl EngineArgs {
    pub fn engine(&self, strategy: Strategy) -> Result<Engine> {
        self.builder().strategy(strategy).build()
    }

    pub fn builder(&self) -> EngineBuilder {
        self.timeout.into_iter().fold(self.threads.builder(), EngineBuilder::timeout)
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
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::WRITTEN_OR_DRAWN))]
    pub to: Option<Format>,
    /// Write to this file, which appears whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// In CSV and TSV, do not put an apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    pub keep_formulas: bool,
    /// In a PDF, the puzzles on a page [default: 4]
    #[arg(long, value_name = "N", value_parser = one_of(PerPage::ALL))]
    per_page: Option<PerPage>,
    /// The paper of a PDF [default: a4]
    #[arg(long, value_name = "SIZE", value_parser = one_of(Paper::ALL))]
    paper: Option<Paper>,
    /// A heading for a PDF or an SVG
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

pub(super) const KEEP_COLUMNS_HELP: &str =
    "Keep the input's columns with their names, order and types, and each grid's spelling";

impl WriteArgs {
    pub fn options(&self, keep_columns: bool, engine: &Engine) -> Result<WriteOptions> {
        let options = write_options(self.to, self.output.as_deref(), engine)?;
        let book = self.book_style(options.format)?;
        Ok(WriteOptions { keep_columns, keep_formulas: self.keep_formulas, book, ..options })
    }

    fn book_style(&self, format: Format) -> Result<BookStyle> {
        const LONGEST_TITLE: usize = 200;
        let title = printable(self.title.as_deref().unwrap_or_default());
        if (self.per_page.is_some() || self.paper.is_some()) && format != Format::Pdf {
            return Err(Error::invalid("--per-page and --paper are for a PDF, as in -o book.pdf"));
        } else if self.title.is_some() && !format.is_picture() {
            return Err(Error::invalid("--title is for a PDF or an SVG, as in -o book.pdf"));
        } else if title.chars().count() > LONGEST_TITLE {
            return Err(Error::limit(format_args!("--title takes up to {LONGEST_TITLE} characters")));
        } else if format == Format::Pdf {
            require_printable(&title).map_err(|error| error.about("--title"))?;
        }
        // The options of a writer are copied freely, and the title is needed until the command ends.
        Ok(BookStyle {
            paper: self.paper.unwrap_or_default(),
            per_page: self.per_page.unwrap_or_default(),
            title: title.leak(),
        })
    }

    /// Opens the output for records, which for pictures may be a file for each.
    pub fn open(&self, format: Format, inputs: &[&Reader]) -> Result<Output> {
        match self.output.as_deref() {
            Some(pattern) if format.is_picture() && NumberedPath::of(pattern, 1).is_some() => {
                // With such a name, none of the files can be an input.
                if Format::for_path(pattern).ok() != Some(format) {
                    return Err(Error::invalid(format_args!("with {{n}}, the name must end in .{format}")));
                }
                Ok(Output::numbered(pattern))
            }
            path => Output::open(path, inputs),
        }
    }
}

/// The format is `to`, or what the path's extension says.
pub(super) fn write_options(
    to: Option<Format>,
    path: Option<&Path>,
    engine: &Engine,
) -> Result<WriteOptions> {
    let format = match (to, path) {
        (Some(format), _) => format,
        (None, Some(path)) => Format::for_path(path)?,
        (None, None) => Format::Line,
    };
    let compression = path.and_then(Compression::for_path);
    Ok(WriteOptions {
        format,
        compression,
        keep_columns: false,
        keep_formulas: false,
        threads: engine.threads.count(),
        group_bytes: GROUP_BYTES,
        blocks: Default::default(),
        book: Default::default(),
    })
}

// For the commands whose result is a report, and not records.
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

#[derive(clap::Args)]
pub(super) struct AddArgs {
    /// New last columns; where the output would have no columns, it becomes CSV
    #[arg(long, value_name = "FIELD,…", value_delimiter = ',', value_parser = one_of(Fact::ALL), help_heading = None)]
    pub add: Vec<Fact>,
}

impl AddArgs {
    /// The format to write, if it would otherwise be `usual`.
    pub fn format(&self, usual: Format, write: &WriteArgs) -> Result<Format> {
        let is_chosen =
            write.to.is_some() || write.output.as_ref().is_some_and(|path| path.extension().is_some());
        let is_shown = |fact: &Fact| usual.is_picture() && SHOWN_COLUMNS.contains(&fact.name());
        match self.add.iter().all(is_shown) || usual.has_columns() {
            true => Ok(usual),
            false if usual.is_picture() => {
                Err(Error::invalid("of the fields of --add, a picture shows only difficulty and rating"))
            }
            false if is_chosen => Err(Error::invalid(format_args!(
                "{usual} has no columns for --add; write a table, such as .csv, .jsonl or .parquet"
            ))),
            false => Ok(Format::Csv),
        }
    }
}
