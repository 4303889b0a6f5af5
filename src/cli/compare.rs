use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::args::{ReadArgs, one_of};
use super::console::Console;
use super::output::Output;
use super::render::table;
use super::{Passed, inputs};
use crate::engine::Engine;
use crate::error::Result;
use crate::grid::Shape;
use crate::jobs::{self, Observer, json};
use crate::parallel::Threads;
use crate::race::{self, Entrant, Results, Settings, Sweep};
use crate::report;
use crate::simd::{Level, Simd};
use crate::words::printable;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The grids to race on [default: built-in ones]
    input: Option<OsString>,
    /// Race only this strategy against sequential; may be repeated
    #[arg(long, value_name = "NAME", value_parser = entrant())]
    strategy: Vec<Entrant>,
    /// Run only this sweep after the race; may be repeated [default: all, or with a file threads and batch]
    #[arg(long, value_name = "NAME", value_parser = one_of!(Sweep))]
    sweep: Vec<Sweep>,
    /// Timed runs of each configuration; a 95% interval needs 6
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..=1000))]
    runs: u16,
    /// The threads of rayon, chunk, cyclic and dynamic [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The instruction set of the simd rows
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = one_of!(Simd))]
    simd: Simd,
    /// Print JSON Lines
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Print the figures in this format [default: tables, or what the extension of -o says]
    #[arg(long, value_name = "FORMAT", value_parser = ["csv", "jsonl"])]
    to: Option<String>,
    /// Write the figures to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the race
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Write one page with every chart, the machine and the method
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

fn entrant() -> impl TypedValueParser<Value = Entrant> {
    let named = |name: String| {
        Entrant::all().into_iter().find(|entrant| entrant.name() == name).ok_or("no such strategy")
    };
    PossibleValuesParser::new(Entrant::all().into_iter().map(Entrant::name)).try_map(named)
}

pub(super) fn run(args: Args) -> Result<Passed> {
    let level = Level::new(args.simd)?;
    let options = args.read.options(level);
    let shape = options.fixed_shape()?.unwrap_or(Shape::CLASSIC);
    let threads = Threads::new(args.threads)?.count();
    let sources = args.input.map(|input| inputs::sources("compare", &[input], options)).transpose()?;
    let inputs: Vec<_> = sources.iter().collect();
    Output::require_distinct([&args.output, &args.chart, &args.report])?;
    let mut out = Output::open(args.output.as_deref(), &inputs)?;
    let (chart, page) = (Output::open_if(&args.chart, &inputs)?, Output::open_if(&args.report, &inputs)?);

    const STEPS: usize = 1000;
    let console = Console::new(Some(STEPS as u64), "heat");
    let given =
        sources.map(|sources| jobs::load::first_grids(sources, &Engine::default(), &console)).transpose()?;
    let settings = Settings {
        entrants: args.strategy,
        sweeps: args.sweep,
        runs: args.runs.into(),
        shape,
        threads,
        level,
    };
    let results =
        race::run(&settings, given, |done, all| console.progress(done as u64, (STEPS * done / all) as u64))?;
    console.clear_bar();

    let extension = args.output.as_ref().and_then(|path| path.extension()?.to_str());
    match if args.json { Some("jsonl") } else { args.to.as_deref().or(extension) } {
        Some("jsonl" | "json") => write_json(&mut out, &results)?,
        Some("csv") => write_csv(&mut out, &results)?,
        _ => write_tables(&mut out, &results)?,
    }
    chart.map(|file| file.finish_with(&report::race::chart(&results)?.0)).transpose()?;
    page.map(|file| file.finish_with(&report::race::page(&results)?)).transpose()?;
    out.finish().map(|()| true)
}

fn write_json(out: &mut Output, results: &Results) -> Result<()> {
    results.timings.iter().try_for_each(|timing| json::write_line(out, &report::race::fields(timing)))?;
    let Results { conclusions, machine, method, .. } = results;
    json::write_line(
        out,
        &serde_json::json!({"type": "summary", "conclusions": conclusions, "machine": machine, "method": method}),
    )
}

/// Every field is a number or one of our own names, so none needs quoting.
fn write_csv(out: &mut Output, results: &Results) -> Result<()> {
    for (number, timing) in results.timings.iter().enumerate() {
        let fields = report::race::fields(timing);
        if number == 0 {
            writeln!(out, "{}", fields.keys().skip(1).cloned().collect::<Vec<_>>().join(","))?;
        }
        let text = |value: &serde_json::Value| {
            if value.is_null() { String::new() } else { value.to_string().replace('"', "") }
        };
        writeln!(out, "{}", fields.values().skip(1).map(text).collect::<Vec<_>>().join(","))?;
    }
    Ok(())
}

fn write_tables(out: &mut Output, results: &Results) -> Result<()> {
    const LONGEST_BAR: f64 = 18.0;
    let mut race = report::race::race_table(results);
    let logs: Vec<f64> =
        results.of(Sweep::Race).iter().map(|timing| timing.time.median.max(1.0).ln()).collect();
    let longest = logs.iter().copied().fold(1.0, f64::max);
    race.headings.push(format!("{:<1$}", "time (log scale)", LONGEST_BAR as usize));
    for (row, log) in race.rows.iter_mut().zip(logs) {
        row.push(format!(
            "{:<1$}",
            "█".repeat((log / longest * LONGEST_BAR).ceil() as usize),
            LONGEST_BAR as usize
        ));
    }
    writeln!(
        out,
        "{}\n{}\n\n{}",
        report::race::race_title(results),
        printable(&results.machine),
        table(&race)
    )?;
    for (sweep, figures) in report::race::sweep_tables(results) {
        writeln!(out, "{}\n{}", sweep.title(), table(&figures))?;
    }
    writeln!(out, "{}", report::race::LEGEND.replace("; ", ";\n"))?;
    if results.timings.iter().any(|timing| timing.is_prefix()) {
        writeln!(out, "{}", report::race::PREFIX_NOTE)?;
    }
    let time = results.timings[0].time;
    writeln!(
        out,
        "Times are medians of {} runs, with {:.0}% intervals.\n",
        results.timings[0].runs,
        100.0 * time.confidence.min(0.95)
    )?;
    Ok(results.conclusions.iter().try_for_each(|sentence| writeln!(out, "• {sentence}"))?)
}
