use std::io::Write;
use std::path::PathBuf;

use super::args::{EngineArgs, ReportArgs, RuleArgs, SolutionArgs, write_options};
use super::console::{Console, is_quiet};
use super::inputs::InputArgs;
use super::judging::{JudgingArgs, RecordForm, json_line};
use super::numbered::NumberedPath;
use super::output::Output;
use super::render::Painter;
use super::{Passed, timeline};
use crate::cancel::Cancel;
use crate::check::Expect;
use crate::engine::Call;
use crate::error::{Error, Result};
use crate::formats::write::write_line;
use crate::formats::{Format, ReadOptions};
use crate::jobs::check::CheckJob;
use crate::jobs::json::{FindingJson, JsonLineStyle, RecordJson, SummaryJson};
use crate::jobs::{CheckedRecord, Finding, Listeners, RecordInRun};
use crate::message::Wording;
use crate::parallel::{Strategy, ThreadTiming};
use crate::report::trace::chrome_trace;
use crate::words::{Named, one_of};

#[derive(clap::Args)]
pub(super) struct CheckArgs {
    /// What a record must be to pass
    #[arg(long, value_name = "LEVEL", default_value = "consistent", value_parser = one_of(Expect::ALL))]
    expect: Expect,
    /// How units are shared among threads; auto is workers for a single grid and rayon for more
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = one_of(Strategy::ALL))]
    strategy: Strategy,
    /// Report the records that pass too
    #[arg(long)]
    all: bool,
    /// Show every unit's own report; implies --all
    #[arg(long)]
    units: bool,
    /// Show when each thread started, finished and reported; implies --units
    #[arg(long)]
    timeline: bool,
    /// Write each thread's start, finish and report for the first grid, in Chrome's trace format
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    results: ReportArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    claims: SolutionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(mut args: CheckArgs) -> Result<Passed> {
    let cancel = Cancel::default();
    let engine = args.engine.engine(args.strategy)?;
    let mut paths = args.judging.report_paths(&engine)?;
    // A picture is a further output, and the results go to standard output.
    let picture = args.results.output.take_if(|path| Format::for_path(path).is_ok_and(Format::is_picture));
    if let Some(path) = &picture {
        if NumberedPath::of(path, 1).is_some() {
            return Err(Error::invalid("check draws all its grids in one file; take {n} out of the name"));
        }
        paths.add_pictures(path, write_options(None, Some(path), &engine)?);
    }
    let options = args.rules.read_options(&args.input.settings, engine.level, paths.rows_needed())?;
    let reader =
        args.input.reader(args.claims.solutions.as_ref(), ReadOptions { gives_verdict: true, ..options })?;
    let (mut results, mut reports) =
        args.judging.open(&args.results, paths, args.trace.as_deref(), &[&reader])?;
    let trace = Output::open_if(&args.trace, &[&reader])?;
    let (is_json, is_terminal) = (results.is_json, results.out.is_terminal);
    let with_units = args.units || args.timeline;
    let all = args.all || with_units;
    let console =
        Console::new(reader.total_bytes(), "record").without_bar_if(is_terminal && (all || is_json));
    let call = engine.call(&cancel);
    let mut job = CheckJob::prepare(reader, args.expect)?;
    let strategy = job.strategy(call);
    let is_drawn = job.single && !is_json && !is_quiet();
    job.all = all || is_drawn || job.single && picture.is_some();
    job.options = args.judging.options();
    job.options.suggest |= is_drawn;
    let timings = if trace.is_some() { job.trace(call)? } else { Vec::new() };

    let painter = Painter { colour: results.out.has_colour };
    let json_style = JsonLineStyle { with_units, wording: Wording::Flags };
    let as_json = |finding: Finding<'_>| {
        let timings =
            if args.timeline { timings_of(call, finding.record)? } else { with_units.then(Vec::new) };
        let record = RecordJson::with_units(finding.record, timings.as_deref(), Wording::Flags);
        json_line(&FindingJson::with_record(record, finding))
    };
    let in_words = |finding: Finding<'_>| {
        let record = finding.record;
        let most_faults = if is_terminal { 40 } else { usize::MAX };
        let mut text =
            if is_drawn { painter.picture(record, args.expect, most_faults) } else { painter.line(record) };
        text.extend(finding.difference_in_words().map(|words| format!("  {words}\n")));
        if with_units && record.in_run().fault().is_none() {
            text += &painter.units(record);
        }
        let timings = if args.timeline { timings_of(call, record)? } else { None };
        Ok(text + &timings.map(|timings| timeline::draw(painter, &timings)).unwrap_or_default())
    };
    let form = match is_json {
        true if args.timeline || job.options.suggest => RecordForm::Text(&as_json),
        true => RecordForm::Line(&json_style),
        false if job.options.suggest || with_units || is_terminal => RecordForm::Text(&in_words),
        false => RecordForm::Line(&painter),
    };
    let style = if let RecordForm::Line(style) = form { Some(style) } else { None };
    let write_ahead = |record: RecordInRun<'_>, out: &mut Vec<u8>| {
        style.map_or(Ok(()), |style| style.push_verdict(record, out))
    };
    let main = results.printer(&console, all || is_drawn, "failure", form);
    let summary = job.run_writing_ahead(
        call,
        &console,
        write_ahead,
        &mut Listeners { main, others: reports.listeners(&console)? },
    )?;

    let (mut out, mut staged) = (results.out, reports.stage(&summary)?);
    trace.map(|file| file.stage_text(&chrome_trace(&timings).to_string(), &mut staged)).transpose()?;
    if is_json {
        write_line(&mut out, &SummaryJson::of(&summary, strategy))?;
    } else if !is_quiet() {
        write!(out, "{}", painter.summary(&summary, strategy, console.elapsed()))?;
    }
    out.finish_with(staged)?;
    Ok(summary.passed())
}

/// Has the threads check the record once more, with the clock running. `None` if it is malformed.
fn timings_of(call: Call<'_>, record: CheckedRecord<'_>) -> Result<Option<Vec<ThreadTiming>>> {
    let Ok(entry) = record.piece.records.get(record.index) else { return Ok(None) };
    let (_, timings) =
        call.trace(call.engine.strategy.resolve(true), &entry.puzzle, entry.solution.as_ref())?;
    Ok(Some(timings))
}
