use std::ffi::OsString;
use std::io::Write;

use super::args::{ReadArgs, ReportArgs, RuleArgs, SolutionArgs, ThreadArgs};
use super::console::Console;
use super::output::Output;
use super::{Passed, inputs, render};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::jobs::json;
use crate::jobs::score::{Grade, Score, ScoreJob, ScoreTotals};
use crate::report::Table;
use crate::words::{grouped, printable};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Puzzles with their solutions; the reading flags are about this file
    truth: OsString,
    /// One answer for each puzzle, in the same order
    predictions: OsString,
    /// The column of PREDICTIONS with the answers [default: its solutions, or its only grids]
    #[arg(long, value_name = "NAME")]
    answer_column: Option<String>,
    /// Print each record's result
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    results: ReportArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    claims: SolutionArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: Args) -> Result<Passed> {
    let cancel = Cancel::default();
    inputs::require_one_pipe([&args.truth, &args.predictions].into_iter().chain(&args.claims.solutions))?;
    let engine = args.threads.builder().build()?;
    let options = args.rules.add_to(args.read.options(engine.level))?;
    let predictions =
        inputs::reader("score", &[args.predictions], None, options.for_answers(args.answer_column))?;
    let truth = inputs::reader("score", &[args.truth], args.claims.solutions.as_ref(), options)?;
    let mut out = Output::open(args.results.output.as_deref(), &[&truth, &predictions])?;
    let console = Console::new(truth.total_bytes(), "answer").without_bar_if(out.is_terminal && args.all);
    let score =
        ScoreJob { truth, answers: predictions }.run(engine.call(&cancel), &console, |grade| {
            match (args.all, args.results.json) {
                (false, _) => Ok(()),
                (true, true) => json::write_line(&mut out, &json::grade(&grade, &console)),
                (true, false) => Ok(writeln!(out, "record {}: {}", grade.record, describe(&grade))?),
            }
        })?;
    console.clear_bar();
    if args.results.json {
        json::write_line(&mut out, &json::score_summary(&score))?;
    } else {
        write!(out, "{}{}", render::reads(&score.reads), render::table(&table(&score)))?;
    }
    out.finish().map(|()| true)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn describe(grade: &Grade<'_>) -> String {
    match (grade.totals.exact, grade.totals.solved, grade.message) {
        (1, ..) => "exact".to_owned(),
        (_, 1, _) => "solved, with another solution".to_owned(),
        (.., Some(message)) => format!("{}: {}", grade.status, printable(&super::flags::with_flags(message))),
        _ => format!("{}, with {} of the blanks right", grade.status, percent(grade.totals.blank_accuracy())),
    }
}

fn table(score: &Score) -> Table {
    let row = |name: String, totals: &ScoreTotals| {
        let with_share =
            |count: u64| format!("{} ({})", grouped(count), percent(count as f64 / totals.records as f64));
        let [cells, blanks] = [totals.cell_accuracy(), totals.blank_accuracy()].map(percent);
        vec![
            name,
            grouped(totals.records),
            with_share(totals.exact),
            with_share(totals.solved),
            grouped(totals.malformed),
            cells,
            blanks,
        ]
    };
    let rows = score
        .by_clues
        .iter()
        .map(|(clues, totals)| row(clues.to_string(), totals))
        .chain([row("all".to_owned(), &score.totals)]);
    let headings = ["clues", "records", "exact", "solved", "malformed", "cells right", "blanks right"];
    Table { headings: headings.map(String::from).into(), rows: rows.collect() }
}
