use std::ffi::OsString;
use std::io::Write;

use super::args::{EngineArgs, ReadArgs, WriteArgs};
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
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> Result<Passed> {
    let engine = args.engine.engine(Strategy::Auto)?;
    let format = if args.json { Format::Line } else { args.write.format()? };
    if args.explain && format != Format::Line {
        return Err(Error::invalid("--explain writes text, or JSON Lines with --json"));
    }
    if args.count.is_some() && format == Format::Npy {
        return Err(Error::invalid("npy holds grids, so it cannot take the numbers of --count"));
    }
    let options = ReadOptions {
        ignore_solutions: true,
        keep_columns: format.has_columns(),
        ..args.read.options(engine.level)
    };
    let sources = inputs::sources("solve", &args.inputs, options)?;
    let mut out = Output::open(args.write.output.as_deref(), &[&sources])?;
    let console = Console::new(sources.total_bytes(), "puzzle").without_bar_if(out.is_terminal);
    let job = Solve::prepare(sources, Ask { unique: args.unique, count: args.count })?;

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
        let mut copier = args.write.copier(&mut out, args.count.is_none())?;
        let summary = job.run(&engine, &console, |answer| answer.write(&mut copier, format, &console))?;
        copier.finish()?;
        summary
    };
    out.finish()?;
    console.clear_bar();
    if !single {
        console.say(Painter { colour: false }.summary(&summary).trim_end());
    }
    Ok(summary.counts.failed() == 0)
}
