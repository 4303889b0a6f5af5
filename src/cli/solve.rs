use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Passed;
use super::args::{EngineArgs, KEEP_COLUMNS_HELP, RuleArgs, WriteArgs};
use super::console::Console;
use super::inputs::InputArgs;
use super::output::Output;
use super::render::Painter;
use crate::cancel::Cancel;
use crate::check::{Expect, Status};
use crate::engine::{Call, SolveOptions, Wanted};
use crate::error::{Error, Result};
use crate::formats::write::write_line;
use crate::formats::{Format, ReadOptions};
use crate::jobs::json::{ExplainedStepJson, SolvedJson, SummaryJson};
use crate::jobs::solve::{SolveJob, SolvedRecord};
use crate::jobs::{CheckedRecord, Summary};
use crate::message::Wording;
use crate::model::{Mask, digits_of, push_pencil_marks};
use crate::parallel::SearchStrategy;
use crate::words::{Named, grouped, one_of, quoted};

#[derive(clap::Args)]
pub(super) struct SolveArgs {
    /// Fail a puzzle that has several solutions
    #[arg(long)]
    unique: bool,
    /// Print the number of solutions, up to this limit or `all`, which has no time limit of its own
    #[arg(long, value_name = "LIMIT", value_parser = limit, group = "wanted")]
    count: Option<u64>,
    /// Write each solution as it is found, up to this limit or `all`, with no time limit of its own
    #[arg(long, value_name = "LIMIT", value_parser = limit, group = "wanted", conflicts_with = "unique")]
    list: Option<u64>,
    /// Print the digits that each cell has in some solution
    #[arg(long, group = "wanted", conflicts_with_all = ["to", "keep_columns"])]
    candidates: bool,
    /// Show the steps that a person would take
    #[arg(long, group = "wanted", conflicts_with = "to")]
    explain: bool,
    /// How threads share the work
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = one_of(SearchStrategy::ALL))]
    strategy: SearchStrategy,
    /// Print JSON Lines
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    write: WriteArgs,
    #[arg(long, help = KEEP_COLUMNS_HELP, help_heading = "Writing", conflicts_with_all = ["json", "explain"])]
    keep_columns: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// No search can reach the limit that `all` stands for.
fn limit(text: &str) -> Result<u64> {
    let limit = if text == "all" { Some(u64::MAX) } else { text.parse().ok().filter(|&limit| limit > 0) };
    limit
        .ok_or_else(|| Error::invalid(format_args!("{} is not a whole number above 0, or all", quoted(text))))
}

impl SolveArgs {
    fn wanted(&self) -> Wanted {
        match self.count {
            Some(limit) => Wanted::Count(limit),
            None if self.candidates => Wanted::Candidates,
            None => Wanted::Solution,
        }
    }

    fn require_fitting(&self, format: Format) -> Result<()> {
        for (flag, is_given) in [("--explain", self.explain), ("--candidates", self.candidates)] {
            if is_given && format != Format::Line {
                return Err(Error::invalid(format_args!("{flag} writes text, or JSON Lines with --json")));
            }
        }
        if self.count.is_some() && (matches!(format, Format::Npy | Format::Npz) || format.is_picture()) {
            return Err(Error::invalid(format_args!(
                "{format} holds grids, so it cannot take the numbers of --count"
            )));
        }
        Ok(())
    }
}

pub(super) fn run(mut args: SolveArgs) -> Result<Passed> {
    let cancel = Cancel::default();
    let is_endless = args.count == Some(u64::MAX) || args.list.is_some();
    args.engine.timeout = args.engine.timeout.or(is_endless.then_some(Duration::MAX));
    let engine = args.engine.builder().search_strategy(args.strategy).build()?;
    // With --json the output is a report, whatever its extension.
    args.write.to = args.write.to.or(args.json.then_some(Format::Line));
    let writing = args.write.options(args.keep_columns, &engine)?;
    args.require_fitting(writing.format)?;
    let options = args.rules.read_options(&args.input.settings, engine.level, writing.rows_needed())?;
    let reader = args.input.reader(None, ReadOptions { ignore_solutions: true, ..options })?;
    let mut out = args.write.open(writing.format, &[&reader])?;
    if args.count == Some(u64::MAX) {
        out = out.line_by_line();
    }
    let total_bytes = reader.total_bytes().filter(|_| !is_endless);
    let job = SolveJob::prepare(reader, SolveOptions { unique: args.unique, wanted: args.wanted() })?;
    let (single, is_for_people) = (job.single, out.is_terminal && args.write.to.is_none());
    let is_long_count = args.count.is_some() && (is_for_people || args.json) && (single || is_endless);
    let console = Console::new(total_bytes.filter(|_| !single), "puzzle")
        .without_bar_if(out.is_terminal && !is_long_count);
    let show_solutions = |found| console.show_solutions(found);
    let on_progress = (is_endless || single && args.count.is_some()).then_some(&show_solutions as _);
    let call = Call { on_progress, ..engine.call(&cancel) };

    let painter = Painter { colour: out.has_colour };
    let is_drawn = single && is_for_people;
    let summary = match args.list {
        Some(limit) if args.json => list_as_json(job, call, limit, &console, &mut out)?,
        Some(limit) => job.write_list(call, limit, &console, out.writer(writing)?)?,
        None if args.json => job.run(call, &console, |solved| {
            let mut record = SolvedJson::of(solved, Wording::Flags);
            if let Some(solution) = solved.solution.filter(|_| args.explain) {
                let steps = call.explain(solved.record.puzzle(), solution)?;
                record.steps = Some(steps.map(|step| ExplainedStepJson::of(&step)).collect());
            }
            console.beside_bar(|| write_line(&mut out, &record))
        })?,
        None if args.explain || args.candidates || is_drawn || is_for_people && args.count.is_some() => {
            job.run(call, &console, |solved| {
                let text = match args.explain {
                    true => painter.explanation(call, solved, single)?,
                    false => in_words(painter, solved, is_drawn),
                };
                Ok(console.beside_bar(|| out.write_all(text.as_bytes()))?)
            })?
        }
        None => job.write(call, &console, out.writer(writing)?)?,
    };
    console.clear_bar();
    // The default is named for what it does with a batch.
    let strategy = if args.strategy == SearchStrategy::Auto { SearchStrategy::Rayon } else { args.strategy };
    if args.json {
        write_line(&mut out, &SummaryJson::of(&summary, strategy))?;
    }
    out.finish()?;
    if !single && !args.json {
        console.say(Painter { colour: false }.summary(&summary, strategy, console.elapsed()).trim_end());
    }
    Ok(summary.passed())
}

fn list_as_json(
    job: SolveJob,
    call: Call<'_>,
    limit: u64,
    console: &Console,
    out: &mut Output,
) -> Result<Summary> {
    let out = Mutex::new(out);
    job.list(call, limit, console, &|record, cells| {
        let mut lines = Vec::new();
        let solutions = cells.chunks(record.puzzle().shape().cell_count()).map(Some);
        for solution in solutions.chain(cells.is_empty().then_some(None)) {
            let solved = SolvedRecord { record, solution, count: None, candidates: None };
            write_line(&mut lines, &SolvedJson::of(solved, Wording::Flags))?;
        }
        Ok(out.lock().unwrap_or_else(PoisonError::into_inner).write_all(&lines)?)
    })
}

fn in_words(painter: Painter, solved: SolvedRecord<'_>, is_drawn: bool) -> String {
    let SolvedRecord { record, solution, count, candidates } = solved;
    match (count, solution, candidates) {
        (Some(count), ..) if count.is_exact => format!("{}\n", count.found),
        (Some(count), ..) if record.status() == Status::Timeout => {
            format!("{}, after {} so far\n", painter.status(Status::Timeout), grouped(count.found))
        }
        (Some(count), ..) => format!("at least {}\n", count.found),
        (_, Some(solution), _) => painter.solved_grid(record, solution),
        (.., Some(masks)) if is_drawn => painter.candidates(record, masks),
        (.., Some(masks)) => line_of_candidates(record, masks),
        _ if is_drawn => painter.picture(record, Expect::Solvable, 40),
        _ => format!("{}\n", record.status()),
    }
}

/// At 9×9 it is a line of pencil marks. At another side, cells are apart by spaces and their digits by commas.
fn line_of_candidates(record: CheckedRecord<'_>, masks: &[Mask]) -> String {
    if record.puzzle().shape().side() == 9 {
        let mut line = Vec::new();
        push_pencil_marks(&mut line, masks);
        return line.into_iter().map(char::from).chain(['\n']).collect();
    }
    let cell = |&mask: &Mask| Vec::from_iter(digits_of(mask).map(|digit| digit.to_string())).join(",");
    Vec::from_iter(masks.iter().map(cell)).join(" ") + "\n"
}
