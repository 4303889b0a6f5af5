use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use super::args::{
    EngineArgs, KEEP_COLUMNS_HELP, ReadArgs, ReportArgs, SolutionArgs, one_of, rows_needed, write_options,
};
use super::console::Console;
use super::output::Output;
use super::render::{self, Painter};
use super::{Passed, inputs};
use crate::check::Status;
use crate::error::Result;
use crate::formats::write::WriteOptions;
use crate::formats::{Format, ReadOptions};
use crate::grid::Grid;
use crate::jobs::audit::{Audit, Finding, Tally};
use crate::jobs::json;
use crate::parallel::Strategy;
use crate::report;
use crate::words::{grouped, list};

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "INPUT", help = inputs::HELP)]
    inputs: Vec<OsString>,
    /// Find the puzzles that are in this other set too; may be repeated
    #[arg(long, value_name = "OTHER")]
    against: Vec<OsString>,
    /// The column of OTHER with the puzzles
    #[arg(long, value_name = "NAME", requires = "against")]
    against_column: Option<String>,
    /// Rate the valid puzzles
    #[arg(long)]
    difficulty: bool,
    /// Write the valid records that are neither a repeat nor leaked, with their other columns
    #[arg(long, value_name = "FILE")]
    clean: Option<PathBuf>,
    /// The format of --clean [default: what its extension says, or line]
    #[arg(long, value_name = "FORMAT", requires = "clean", value_parser = one_of!(Format, Format::WRITTEN))]
    to: Option<Format>,
    #[arg(long, help = KEEP_COLUMNS_HELP, requires = "clean")]
    keep_columns: bool,
    /// In CSV and TSV, do not put an apostrophe before text that a spreadsheet would run as a formula
    #[arg(long, requires = "clean")]
    keep_formulas: bool,
    /// Write one page with charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Report the clean records too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    results: ReportArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    claims: SolutionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> Result<Passed> {
    let engine = args.engine.engine(Strategy::Auto)?;
    let writing = write_options(args.to, args.clean.as_deref(), &engine)?;
    let writing =
        WriteOptions { keep_columns: args.keep_columns, keep_formulas: args.keep_formulas, ..writing };
    let format = writing.format;
    inputs::require_one_pipe(args.inputs.iter().chain(&args.against))?;
    let options = args.read.options(engine.level);
    let other = options.for_comparing(args.against_column.clone());
    let against = (!args.against.is_empty())
        .then(|| inputs::reader("audit", &args.against, None, other))
        .transpose()?;
    let reader = inputs::reader(
        "audit",
        &args.inputs,
        args.claims.solutions.as_ref(),
        ReadOptions { keep: rows_needed(writing), ..options },
    )?;
    let read: Vec<_> = against.iter().chain([&reader]).collect();
    Output::require_distinct(&args.results.output, [&args.clean, &args.report])?;
    let mut out = Output::open(args.results.output.as_deref(), &read)?;
    let (mut clean, page) = (Output::open_if(&args.clean, &read)?, Output::open_if(&args.report, &read)?);
    let console = Console::new(reader.total_bytes(), "record")
        .without_bar_if(out.is_terminal && (args.all || args.results.json));

    let mut copier = clean.as_mut().map(|file| file.copier(writing)).transpose()?;
    let (painter, mut listed, wants_page) = (Painter { colour: out.has_colour }, Vec::new(), page.is_some());
    let mut listing = console.listing(&mut out, args.all || args.results.json);
    let job = Audit { reader, against, rate_difficulty: args.difficulty };
    let (summary, tally) = job.run(&engine, &console, copier.as_mut(), |finding| {
        if !finding.is_clean() && wants_page && listed.len() < report::audit::MOST_FINDINGS {
            listed.push(describe(Painter { colour: false }, &finding));
        }
        match (args.all || !finding.is_clean(), args.results.json) {
            (false, _) => Ok(()),
            (true, true) => json::write_line(listing.out, &finding.json()),
            (true, false) => listing.add(|| describe(painter, &finding)),
        }
    })?;
    listing.finish("finding")?;
    copier.map(|copier| copier.finish()).transpose()?;
    clean.map(Output::finish).transpose()?;
    let against = tally.against.as_ref().map(render::reads).unwrap_or_default();
    let against: String = against.lines().map(|line| format!("{line}, to compare against\n")).collect();
    let read = render::reads(&summary.reads) + &against;
    page.map(|file| file.finish_with(&report::audit::page(&summary, &tally, &read, &listed)?)).transpose()?;
    if args.clean.is_some()
        && !format.has_columns()
        && summary.reads.0.iter().any(|read| read.layout.has_other_columns)
    {
        console.say(&format!("note: {format} has no columns, so the clean file lacks the other ones"));
    }
    if args.results.json {
        json::write_line(&mut out, &tally.json(&summary))?;
    } else {
        write!(out, "{against}{}{}", painter.summary(&summary), totals(&tally))?;
    }
    out.finish()?;
    Ok(tally.clean == summary.counts.total())
}

fn describe(painter: Painter, finding: &Finding<'_>) -> String {
    let (outcome, shape) = (finding.outcome, finding.outcome.shape());
    let mut text = painter.line(outcome).trim_end().to_owned();
    for (number, (kind, original)) in finding.repeats().enumerate() {
        let link = if number == 0 && outcome.status() == Status::Valid { ", but" } else { ";" };
        text += &format!(
            "{link} {} {original}",
            kind.replace("equivalent_of", "equivalent to").replace('_', " ")
        );
    }
    text.extend(finding.difficulty.map(|level| format!(" ({level})")));
    if let Some(solutions) = finding.two_solutions {
        text += &format!(
            "\n  these two differ at {}:",
            list(finding.differences().into_iter().map(|at| shape.cell(at)), "and")
        );
        solutions.iter().for_each(|cells| text += &format!("\n  {}", Grid::trusted(shape, cells)));
    }
    text + "\n"
}

fn totals(tally: &Tally) -> String {
    let leaked =
        tally.against.as_ref().map(|_| format!(", leaked {}", grouped(tally.leaked))).unwrap_or_default();
    let equivalents = if tally.exact_only && tally.equivalents == 0 {
        "not sought".to_owned()
    } else {
        grouped(tally.equivalents)
    };
    let mut text = format!(
        "duplicates {}, equivalents {equivalents}{leaked}; clean {}\n",
        grouped(tally.duplicates),
        grouped(tally.clean)
    );
    let all = tally.clues.values().sum::<u64>();
    if let Some((least, most)) = tally.clues.keys().next().zip(tally.clues.keys().last()) {
        let mean =
            tally.clues.iter().map(|(&clues, &count)| clues as f64 * count as f64).sum::<f64>() / all as f64;
        text += &format!("clues: {least} to {most}, {mean:.1} on average\n");
    }
    if let Some(levels) = &tally.difficulty {
        text += &format!(
            "difficulty: {}\n",
            list(levels.iter().map(|(level, &count)| format!("{} {level}", grouped(count))), "and")
        );
    }
    text
}
