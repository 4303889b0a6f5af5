use std::ffi::OsString;
use std::io::Write;

use super::args::{EngineArgs, KEEP_COLUMNS_HELP, ReadArgs, WriteArgs, rows_needed};
use super::console::Console;
use super::output::Output;
use super::render::Painter;
use super::{Passed, inputs};

use crate::engine::Ask;
use crate::error::{Error, Result};
use crate::formats::{Format, ReadOptions};

use crate::jobs::json::{self, RecordJson};
use crate::jobs::solve::{Answer, Solve};
use crate::parallel::Strategy;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "INPUT", help = inputs::HELP)]
    inputs: Vec<OsString>,
    /// Fail a puzzle that has several solutions
    #[arg(long)]
    unique: bool,
    /// Print the number of solutions, up to this limit
    #[arg(long, value_name = "LIMIT", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Show the steps that a person would take
    #[arg(long, conflicts_with_all = ["count", "to"])]
    explain: bool,
    /// Print JSON Lines
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    write: WriteArgs,
    #[arg(long, help = KEEP_COLUMNS_HELP, help_heading = "Writing", conflicts_with_all = ["json", "explain"])]
    keep_columns: bool,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(mut args: Args) -> Result<Passed> {
    let engine = args.engine.engine(Strategy::Auto)?;
    // With --json the output is a report, whatever its extension.
    args.write.to = args.write.to.or(args.json.then_some(Format::Line));
    let writing = args.write.options(args.keep_columns, &engine)?;
    let format = writing.format;
    if args.explain && format != Format::Line {
        return Err(Error::invalid("--explain writes text, or JSON Lines with --json"));
    }
    if args.count.is_some() && matches!(format, Format::Npy | Format::Npz) {
        return Err(Error::invalid(format_args!(
            "{format} holds grids, so it cannot take the numbers of --count"
        )));
    }
    let options =
        ReadOptions { ignore_solutions: true, keep: rows_needed(writing), ..args.read.options(engine.level) };
    let reader = inputs::reader("solve", &args.inputs, None, options)?;
    let mut out = Output::open(args.write.output.as_deref(), &[&reader])?;
    let console = Console::new(reader.total_bytes(), "puzzle").without_bar_if(out.is_terminal);
    let job = Solve::prepare(reader, Ask { unique: args.unique, count: args.count })?;

    if args.json {
        let summary = job.run(&engine, &console, |answer| {
            let mut record = RecordJson::of_answer(answer);
            if args.explain && answer.solution.is_some() {
                record.more.insert("steps".into(), answer.steps().iter().map(json::step).collect());
            }
            json::write_line(&mut out, &record)
        })?;
        json::write_line(&mut out, &json::summary(&summary))?;
        out.finish()?;
        return Ok(summary.counts.failed() == 0);
    }
    let single = job.single;
    let summary = if args.explain {
        let painter = Painter { colour: out.has_colour };
        job.run(&engine, &console, |answer| {
            Ok(out.write_all(painter.explanation(answer, single).as_bytes())?)
        })?
    } else if single && out.is_terminal && args.write.to.is_none() && args.count.is_none() {
        let painter = Painter { colour: out.has_colour };
        job.run(&engine, &console, |Answer { outcome, solution, .. }| {
            let drawn =
                solution.map(|solution| painter.solved_grid(outcome.shape(), outcome.puzzle(), solution));
            Ok(out.write_all(drawn.unwrap_or_else(|| painter.picture(outcome, 40)).as_bytes())?)
        })?
    } else {
        job.write(&engine, &console, out.copier(writing)?)?
    };
    out.finish()?;
    console.clear_bar();
    if !single {
        console.say(Painter { colour: false }.summary(&summary).trim_end());
    }
    Ok(summary.counts.failed() == 0)
}
