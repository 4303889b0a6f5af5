use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use super::args::{EngineArgs, ReadArgs, ReportArgs, SolutionArgs, one_of};
use super::console::Console;
use super::output::Output;
use super::render::Painter;
use super::{Passed, inputs};
use crate::check::Expect;
use crate::error::Result;
use crate::jobs::Outcome;
use crate::jobs::check::Check;
use crate::jobs::json::{self, RecordJson};
use crate::parallel::Strategy;
use crate::report::trace::chrome_trace;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "INPUT", help = inputs::HELP)]
    inputs: Vec<OsString>,
    /// What a record must be to pass
    #[arg(long, value_name = "LEVEL", default_value = "consistent", value_parser = one_of!(Expect))]
    expect: Expect,
    /// How units are shared among threads; auto is workers for a single grid and rayon for more
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = one_of!(Strategy))]
    strategy: Strategy,
    /// Report the records that pass too
    #[arg(long)]
    all: bool,
    /// Show every unit's own report; implies --all
    #[arg(long)]
    units: bool,
    /// Write each thread's start, finish and report for the first grid, in Chrome's trace format
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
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
    let engine = args.engine.engine(args.strategy)?;
    let reader = inputs::reader(
        "check",
        &args.inputs,
        args.claims.solutions.as_ref(),
        args.read.options(engine.level),
    )?;
    Output::require_distinct(&args.results.output, [&args.trace])?;
    let trace = Output::open_if(&args.trace, &[&reader])?;
    let mut out = Output::open(args.results.output.as_deref(), &[&reader])?;
    let all = args.all || args.units;
    let console = Console::new(reader.total_bytes(), "record")
        .without_bar_if(out.is_terminal && (all || args.results.json));
    let mut job = Check::prepare(reader, args.expect)?;
    let timeline = trace.as_ref().map(|_| job.trace(&engine)).transpose()?;

    let summary = if args.results.json {
        let write =
            |outcome: Outcome<'_>| json::write_line(&mut out, &RecordJson::of_outcome(outcome, args.units));
        let summary = job.run(&engine, all, &console, write)?;
        json::write_line(&mut out, &json::summary(&summary))?;
        summary
    } else {
        let (painter, single) = (Painter { colour: out.has_colour }, job.single);
        let most_faults = if out.is_terminal { 40 } else { usize::MAX };
        let describe = |outcome: Outcome<'_>| {
            let text = if single { painter.picture(outcome, most_faults) } else { painter.line(outcome) };
            if args.units && outcome.message().is_none() { text + &painter.units(outcome) } else { text }
        };
        let mut listing = console.listing(&mut out, all);
        let summary =
            job.run(&engine, all || single, &console, |outcome| listing.add(|| describe(outcome)))?;
        listing.finish("failure")?;
        write!(out, "{}", painter.summary(&summary))?;
        summary
    };
    if let Some((file, spans)) = trace.zip(timeline) {
        file.finish_with(&chrome_trace(&spans).to_string())?;
    }
    out.finish()?;
    Ok(summary.counts.failed() == 0)
}
