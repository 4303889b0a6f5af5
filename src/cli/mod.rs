//! The `ninefold` command: arguments in, rendered results out.

mod args;
mod audit;
mod augment;
mod check;
mod compare;
mod console;
mod convert;
mod course;
mod filter;
mod generate;
#[cfg(unix)]
mod grade;
mod help;
mod inputs;
mod judging;
mod numbered;
mod output;
mod rate;
mod render;
pub(crate) mod report_files;
mod rewriting;
mod score;
#[cfg(feature = "server")]
mod serve;
mod solve;
mod split;
mod staging;
mod timeline;
mod typed;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::builder::FalseyValueParser;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{ErrorKind, Result};
use crate::words::printable;

/// Validate and solve Sudoku grids, from one grid to a hundred million.
#[derive(Parser)]
#[command(name = "ninefold", bin_name = "ninefold", version, max_term_width = 100, after_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print no progress or summary: only results, notes and errors
    #[arg(short, long, global = true, env = "NINEFOLD_QUIET", value_parser = FalseyValueParser::new(), hide_env_values = true, display_order = 900)]
    quiet: bool,
    /// When to colour the results; auto is on a terminal, unless NO_COLOR is set
    #[arg(
        long,
        global = true,
        env = "NINEFOLD_COLOR",
        hide_env_values = true,
        value_name = "WHEN",
        default_value = "auto",
        display_order = 901
    )]
    color: ColorChoice,
}

fn command() -> clap::Command {
    Cli::command().mut_subcommands(|subcommand| {
        let text = help::after_flags(subcommand.get_name());
        subcommand.after_help(text)
    })
}

/// A usage error quotes the argument at fault. So after one, the arguments are parsed again with their control
/// characters spelled out, and that error is returned.
fn parse(arguments: &[OsString]) -> std::result::Result<Cli, clap::Error> {
    let as_text = arguments.iter().map(|argument| printable(&argument.to_string_lossy()));
    match command().try_get_matches_from(arguments) {
        Ok(matches) => Cli::from_arg_matches(&matches),
        Err(error) => {
            Err(command().try_get_matches_from(as_text).err().unwrap_or(clap::Error::new(error.kind())))
        }
    }
}

const EXIT_STATUSES: &str =
    "Exit status: 0 if every record passed, 1 if some failed, 2 if the job could not be done.";

// Only the flags of the command that is run are built, which saves a tenth of the time of checking one grid. A doc
// comment on a struct of flags would then replace the summary below.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Validate one grid or whole files
    Check(check::CheckArgs),
    /// Solve one puzzle or whole files
    Solve(solve::SolveArgs),
    /// Rate 9×9 puzzles on the scale of Sudoku Explainer
    Rate(rate::RateArgs),
    /// Time the thread strategies on the same grids, or on one search
    Compare(compare::CompareArgs),
    /// Rewrite records in another format
    Convert(convert::ConvertArgs),
    /// Make puzzles or complete grids
    Generate(generate::GenerateArgs),
    /// Find everything wrong with a dataset
    Audit(audit::AuditArgs),
    /// Select and sample records, and add columns to them
    Filter(filter::FilterArgs),
    /// Split a dataset into parts that share no puzzle, even up to symmetry
    Split(split::SplitArgs),
    /// Add copies of each record under random symmetries
    Augment(augment::AugmentArgs),
    /// Grade a model's answers to puzzles
    Score(score::ScoreArgs),
    /// Run Sudoku checkers on test grids, and say what each gets wrong. It is no sandbox
    #[cfg(unix)]
    Grade(grade::GradeArgs),
    /// Start the HTTP service and its web page
    #[cfg(feature = "server")]
    Serve(serve::ServeArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Whether every record passed.
type Passed = bool;

/// What a shell reports for a process that SIGPIPE ended.
const CLOSED_PIPE: u8 = 141;

/// Runs the command line, the program's name first, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    quiet_parser_panics();
    let outcome = match parse(&Vec::from_iter(arguments)) {
        Ok(cli) => {
            console::set_style(cli.quiet, cli.color);
            dispatch(cli.command)
        }
        Err(usage) => match usage.print() {
            Err(error) if !usage.use_stderr() => Err(error.into()),
            _ => return usage.exit_code() as u8,
        },
    };
    match outcome {
        Ok(passed) => u8::from(!passed),
        Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => CLOSED_PIPE,
        Err(error) => {
            console::print_error(&error);
            2
        }
    }
}

/// Another crate's parser may panic on a damaged file. The reader reports that as an error, so the panic's
/// own message is not printed.
fn quiet_parser_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !crate::formats::is_in_foreign_parser() {
            usual(info);
        }
    }));
}

fn dispatch(command: Command) -> Result<Passed> {
    match command {
        Command::Check(args) => check::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Rate(args) => rate::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Filter(args) => filter::run(args),
        Command::Split(args) => split::run(args),
        Command::Augment(args) => augment::run(args),
        Command::Score(args) => score::run(args),
        #[cfg(unix)]
        Command::Grade(args) => grade::run(args),
        #[cfg(feature = "server")]
        Command::Serve(args) => serve::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut self::command(), "ninefold", &mut script);
            io::stdout().write_all(&script)?;
            Ok(true)
        }
    }
}
