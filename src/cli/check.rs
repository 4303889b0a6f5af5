use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use super::args::{EngineArgs, ReadArgs, ReportArgs, RuleArgs, SolutionArgs, one_of};
use super::console::Console;
use super::output::Output;
use super::render::Painter;
use super::{Passed, inputs};
use crate::cancel::Cancel;
use crate::check::Expect;
use crate::error::Result;
use crate::jobs::check::CheckJob;
use crate::jobs::json;
use crate::jobs::json_lines::JsonLines;
use crate::jobs::{CheckedRecord, GO_ON};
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
    rules: RuleArgs,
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
    let cancel = Cancel::default();
    let engine = args.engine.engine(args.strategy)?;
    let reader = inputs::reader(
        "check",
        &args.inputs,
        args.claims.solutions.as_ref(),
        args.rules.add_to(args.read.options(engine.level))?,
    )?;
    Output::require_distinct(&args.results.output, [&args.trace])?;
    let trace = Output::open_if(&args.trace, &[&reader])?;
    let mut out = Output::open(args.results.output.as_deref(), &[&reader])?;
    let all = args.all || args.units;
    let console = Console::new(reader.total_bytes(), "record")
        .without_bar_if(out.is_terminal && (all || args.results.json));
    let call = engine.call(&cancel);
    let mut job = CheckJob::prepare(reader, args.expect)?;
    let (strategy, single) = (job.strategy(call), job.single);
    let timings = if trace.is_some() { job.trace(call)? } else { Vec::new() };

    let painter = Painter { colour: out.has_colour };
    let summary = if args.results.json {
        let summary = job.write_lines(
            call,
            all,
            &JsonLines { with_units: args.units, observer: &console },
            &console,
            &mut out,
        )?;
        json::write_line(&mut out, &json::summary(&summary, strategy))?;
        summary
    } else if !single && !args.units && !out.is_terminal {
        let summary = job.write_lines(call, all, &painter, &console, &mut out)?;
        console.clear_bar();
        write!(out, "{}", painter.summary(&summary, strategy, console.elapsed()))?;
        summary
    } else {
        let most_faults = if out.is_terminal { 40 } else { usize::MAX };
        let describe = |record: CheckedRecord<'_>| {
            let text = if single { painter.picture(record, most_faults) } else { painter.line(record) };
            if args.units && record.fault().is_none() { text + &painter.units(record) } else { text }
        };
        let mut listing = console.listing(&mut out, all);
        let summary = job.run(call, all || single, &console, |record| {
            listing.add(|| describe(record))?;
            GO_ON
        })?;
        listing.finish("failure")?;
        write!(out, "{}", painter.summary(&summary, strategy, console.elapsed()))?;
        summary
    };
    if let Some(file) = trace {
        file.finish_with(&chrome_trace(&timings).to_string())?;
    }
    out.finish()?;
    Ok(summary.passed())
}
