use std::ffi::OsString;
use std::io::Write;

use super::args::{EngineArgs, ReportArgs, RuleArgs, SolutionArgs, write_options};
use super::console::{Console, is_quiet};
use super::output::Output;
use super::{Passed, inputs, render};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::formats::write::{WriteOptions, write_line};
use crate::formats::{Format, Keep, ReadOptions, ReadSettings};
use crate::jobs::score::json::{GradeJson, ScoreJson};
use crate::jobs::score::{Grade, GradeTable, Score, ScoreJob, ScoreOptions, ScoreTotals};
use crate::message::Wording;
use crate::parallel::Strategy;
use crate::report::TextTable;
use crate::words::{grouped, list, printable, quoted};

const OUTPUT_HELP: &str =
    "A .csv, .tsv, .parquet or .arrow file gets a row for each answer; any other gets the report";

#[derive(clap::Args)]
#[command(mut_arg("output", |output| output.help(OUTPUT_HELP)))]
pub(super) struct ScoreArgs {
    /// The puzzles, with or without their solutions; the reading flags are about this file
    truth: OsString,
    /// The answers, in the order of the puzzles unless --on pairs them [default: a column of TRUTH]
    predictions: Option<OsString>,
    /// The column with the answers, or a path such as outputs[].text [default: one named like a model's output, or the solutions]
    #[arg(long, value_name = "NAME")]
    answer_column: Option<String>,
    /// As --offset, for the answers
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    answer_offset: Option<i16>,
    /// Pair by this column, or by A of the truth and B of the answers with A=B; a puzzle may then have many answers, or none
    #[arg(long, value_name = "COLUMN")]
    on: Option<String>,
    /// Estimate how often one of K answers solves a puzzle
    #[arg(long, value_name = "K,…", value_delimiter = ',')]
    pass_at: Vec<u32>,
    /// Break the results down by a column, or by difficulty, rating or clues; may be repeated
    #[arg(long, value_name = "NAME")]
    by: Vec<String>,
    /// Print each record's result
    #[arg(long)]
    all: bool,
    /// In a table of grades, put no apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    keep_formulas: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    results: ReportArgs,
    #[command(flatten)]
    read: ReadSettings,
    #[command(flatten)]
    claims: SolutionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: ScoreArgs) -> Result<Passed> {
    let cancel = Cancel::default();
    let engine = args.engine.engine(Strategy::Auto)?;
    let mut job = open(&args, args.rules.read_options(&args.read, engine.level, Keep::Grids)?)?;
    let path = args.results.output.as_deref();
    let is_table = |format: &Format| format.has_columns() && !matches!(format, Format::Json | Format::Jsonl);
    let table_format = path.and_then(|path| Format::for_path(path).ok()).filter(is_table);
    let (table_path, report_path) =
        if table_format.is_some() { (args.results.output.clone(), None) } else { (None, path) };
    job.copies_columns = table_format.is_some();
    Output::require_distinct(&None, &table_path)?;
    let read: Vec<_> = [&job.truth].into_iter().chain(&job.answers).collect();
    let mut out = Output::open(report_path, &read)?;
    let mut table_file = Output::open_if(&table_path, &read)?;
    let writing = WriteOptions {
        keep_columns: true,
        keep_formulas: args.keep_formulas,
        ..write_options(table_format, table_path.as_deref(), &engine)?
    };
    let mut table = table_file.as_mut().map(|file| file.writer(writing)).transpose()?.map(GradeTable::new);

    let console = Console::new(job.truth.total_bytes(), "answer").without_bar_if(out.is_terminal && args.all);
    let score = job.run(engine.call(&cancel), &console, |grade| {
        if let Some(table) = &mut table {
            table.push(&grade, &console)?;
        }
        match (args.all, args.results.json) {
            (false, _) => Ok(()),
            (true, true) => write_line(&mut out, &GradeJson::of(&grade, Wording::Flags)),
            (true, false) => Ok(writeln!(out, "{}", describe(&grade))?),
        }
    })?;
    table.map(|table| table.finish(&console)).transpose()?;
    table_file.map(Output::finish).transpose()?;
    console.clear_bar();
    if args.results.json {
        write_line(&mut out, &ScoreJson::of(&score))?;
    } else {
        write!(out, "{}", report(&score))?;
    }
    out.finish().map(|()| true)
}

fn open(args: &ScoreArgs, reading: ReadOptions) -> Result<ScoreJob> {
    inputs::require_one_pipe(
        [&args.truth].into_iter().chain(&args.predictions).chain(&args.claims.solutions),
    )?;
    let options = ScoreOptions {
        answer_column: args.answer_column.clone(),
        answer_offset: args.answer_offset,
        on: args.on.clone(),
        pass_at: args.pass_at.clone(),
        by: args.by.clone(),
    };
    let answers = args.predictions.as_ref().map(|answers| vec![inputs::input(answers)]);
    let solutions = args.claims.solutions.as_ref().map(|solutions| inputs::input(solutions));
    ScoreJob::open(vec![inputs::input(&args.truth)], answers, solutions, reading, options)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn describe(grade: &Grade<'_>) -> String {
    let outcome = match (grade.totals.exact, grade.totals.solved, &grade.message) {
        (1, ..) => "exact".to_owned(),
        (_, 1, _) => "solved, with another solution".to_owned(),
        (.., Some(message)) => format!("{}: {}", grade.status, printable(&message.worded(Wording::Flags))),
        _ if grade.totals.missing == 1 => grade.status.to_owned(),
        _ => format!("{}, with {} of the blanks right", grade.status, percent(grade.totals.blank_accuracy())),
    };
    let id = grade.id.map(|id| format!(" ({})", quoted(id))).unwrap_or_default();
    format!("record {}{id}: {outcome}", grade.record)
}

fn report(score: &Score) -> String {
    let totals = &score.totals;
    let mut text = if is_quiet() { String::new() } else { render::reads(&score.reads) };
    if totals.extracted > 0 {
        text += &format!("found {} of the answers among words\n", grouped(totals.extracted));
    }
    let failures = [
        (totals.conflict, "conflict (a rule is broken)"),
        (totals.mismatch, "mismatch (a clue is changed)"),
        (totals.incomplete, "incomplete (a cell is blank)"),
        (totals.malformed, "malformed (no grid)"),
        (totals.missing, "missing (no answer)"),
    ];
    if totals.solved < totals.records {
        let found = failures.iter().filter(|(count, _)| *count > 0);
        text += &format!(
            "not solved: {}\n",
            list(found.map(|(count, words)| format!("{} {words}", grouped(*count))), "and")
        );
    }
    if score.breakdowns.is_empty() {
        let rows = score.by_clues.iter().map(|(clues, totals)| row(clues.to_string(), totals, &[]));
        let estimates =
            score.pass_at.iter().map(|&(k, estimate)| format!("pass@{k} {}\n", percent(estimate)));
        let table = table("clues", rows.chain([row("all".to_owned(), totals, &[])]).collect(), &[]);
        return text + &table + &estimates.collect::<String>();
    }
    let overall: Vec<Option<f64>> = score.pass_at.iter().map(|&(_, estimate)| Some(estimate)).collect();
    for breakdown in &score.breakdowns {
        let mut rows = Vec::new();
        for group in &breakdown.groups {
            let name: String = printable(&group.value.to_text()).chars().take(60).collect();
            let estimates: Vec<Option<f64>> = score.pass_at.iter().map(|&(k, _)| group.pass_at(k)).collect();
            rows.push(row(
                if name.is_empty() { "(none)".to_owned() } else { name },
                &group.totals,
                &estimates,
            ));
        }
        rows.push(row("all".to_owned(), totals, &overall));
        text += &format!("\n{}", table(&printable(&breakdown.name), rows, &score.pass_at));
    }
    text
}

fn row(name: String, totals: &ScoreTotals, estimates: &[Option<f64>]) -> Vec<String> {
    let with_share =
        |count: u64| format!("{} ({})", grouped(count), percent(count as f64 / totals.records as f64));
    let mut cells = vec![name, grouped(totals.records), with_share(totals.exact), with_share(totals.solved)];
    let [low, high] = totals.solved_interval();
    cells.push(format!("{:.1}-{}", 100.0 * low, percent(high)));
    cells.push(grouped(totals.malformed));
    cells.extend([totals.cell_accuracy(), totals.blank_accuracy()].map(percent));
    cells.extend(estimates.iter().map(|estimate| estimate.map_or("too few".to_owned(), percent)));
    cells
}

fn table(first_heading: &str, rows: Vec<Vec<String>>, pass_at: &[(u32, f64)]) -> String {
    let headings = [
        first_heading,
        "records",
        "exact",
        "solved",
        "95% interval",
        "malformed",
        "cells right",
        "blanks right",
    ];
    let headings =
        headings.map(String::from).into_iter().chain(pass_at.iter().map(|(k, _)| format!("pass@{k}")));
    render::table(&TextTable { headings: headings.collect(), rows })
}
