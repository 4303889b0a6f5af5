//! The results of a race as tables, data, a chart and a page.

use serde_json::{Map, Value, json};

use super::TextTable;
use super::chart::{self, Svg, Time};
use super::page::Page;
use super::trace::microseconds;
use crate::compare::{
    Commentary, Entrant, Estimate, Reporting, Results, Speedup, Sweep, Timing, amdahl, amdahl_fit,
    nanoseconds, percent, series, three_digits,
};
use crate::error::Result;
use crate::words::Named;
use crate::words::{counted, grouped};

pub(crate) const PREFIX_NOTE: &str = "* timed on a prefix of the grids, as it is slow.";

pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// The fields of a line of JSON or a row of CSV.
pub(crate) fn fields(timing: &Timing) -> Map<String, Value> {
    let setup = &timing.setup;
    let fields = json!({
        "type": "timing",
        "sweep": setup.sweep.name(),
        "strategy": setup.strategy_name(),
        "early_exit": setup.early_exit,
        "threads": timing.threads,
        "size": timing.side,
        "batch": setup.batch.unwrap_or(timing.grids),
        "grids": timing.grids,
        "prefix": timing.is_prefix(),
        "invalid": timing.invalid,
        "runs": timing.runs,
        "ns_per_grid": rounded(timing.time.median),
        "ns_low": rounded(timing.time.low),
        "ns_high": rounded(timing.time.high),
        "confidence": rounded(timing.time.confidence),
        "ratio": timing.ratio(),
        "differs_from_sequential": timing.time.differs_from(&timing.baseline),
        "cpu_ns_per_grid": timing.cpu.map(rounded),
        "switches_per_grid": timing.switches,
        "reporting": setup.reporting.map(Reporting::name),
    });
    with_speedup(&fields, timing.speedup())
}

/// The fields of an object, and after them those of a speed-up.
pub(super) fn with_speedup(fields: &Value, speedup: Speedup) -> Map<String, Value> {
    let more = json!({
        "speedup": speedup.factor,
        "efficiency": speedup.efficiency(),
        "serial_fraction": speedup.serial_fraction(),
    });
    [fields, &more].into_iter().filter_map(Value::as_object).flat_map(Map::clone).collect()
}

fn starred(text: String, timing: &Timing) -> String {
    if timing.is_prefix() { text + "*" } else { text }
}

/// `unclear` stands in place of a ratio that may as well be 1.
fn ratio(timing: &Timing, unclear: &str) -> String {
    if timing.is_unclear() { unclear.to_owned() } else { format!("{}×", three_digits(timing.ratio())) }
}

pub(super) const NO_CLEAR_DIFFERENCE: &str = "no clear difference";

pub(super) fn interval(time: Estimate) -> String {
    format!("{} – {}", nanoseconds(time.low), nanoseconds(time.high))
}

/// Those that took part, each with a line on what it does.
pub(crate) fn strategies(results: &Results) -> Vec<(&'static str, &'static str)> {
    let mut entrants: Vec<Entrant> =
        results.of(Sweep::Race).iter().map(|timing| timing.setup.entrant).collect();
    entrants.dedup();
    entrants.into_iter().map(|entrant| (entrant.name(), entrant.description())).collect()
}

pub(crate) fn race_title(results: &Results) -> String {
    let first = &results.timings[0];
    let (grids, invalid) = (
        counted(first.available as u64, if results.built_in { "built-in grid" } else { "grid" }),
        grouped(first.invalid as u64),
    );
    format!("Checking {grids} of side {}, {invalid} of them invalid", first.side)
}

pub(crate) fn race_table(results: &Results) -> TextTable {
    table_of_rows(results, Sweep::Race)
}

/// For a sweep without an axis of numbers.
fn table_of_rows(results: &Results, sweep: Sweep) -> TextTable {
    let row = |timing: &Timing| {
        vec![
            starred(timing.label(), timing),
            timing.threads.to_string(),
            nanoseconds(timing.time.median),
            interval(timing.time),
            ratio(timing, NO_CLEAR_DIFFERENCE),
            timing.cpu.map_or("–".to_owned(), nanoseconds),
            timing.switches.map_or("–".to_owned(), three_digits),
        ]
    };
    let headings = [sweep.axis(), "threads", "per grid", "interval", "ratio", "CPU", "switches"];
    TextTable {
        headings: headings.map(String::from).into(),
        rows: results.of(sweep).into_iter().map(row).collect(),
    }
}

/// The sweeps that were run, each with its ratios to sequential.
pub(crate) fn sweep_tables(results: &Results) -> Vec<(Sweep, TextTable)> {
    let table = |&sweep: &Sweep| {
        let series = series(results.of(sweep));
        if sweep == Sweep::Reporting {
            return series.first().map(|_| (sweep, table_of_rows(results, sweep)));
        }
        let points = series.first()?.1.iter().map(|timing| grouped(timing.setup.point as u64));
        let cell = |timing: &&Timing| {
            starred(
                if timing.setup.is_baseline() {
                    nanoseconds(timing.time.median)
                } else {
                    ratio(timing, "unclear")
                },
                timing,
            )
        };
        let rows = series
            .iter()
            .map(|(name, timings)| [name.clone()].into_iter().chain(timings.iter().map(cell)).collect());
        let speedups = (sweep == Sweep::Threads).then(|| speedup_rows(&pool_timings(results)));
        let rows = rows.chain(speedups.into_iter().flatten());
        Some((
            sweep,
            TextTable {
                headings: [sweep.axis().to_owned()].into_iter().chain(points).collect(),
                rows: rows.collect(),
            },
        ))
    };
    Sweep::ALL[1..].iter().filter_map(table).collect()
}

/// Those of rayon on more and more threads.
fn pool_timings(results: &Results) -> Vec<&Timing> {
    results.of(Sweep::Threads).into_iter().filter(|timing| !timing.setup.is_baseline()).collect()
}

fn speedup_rows(timings: &[&Timing]) -> [Vec<String>; 3] {
    let row = |name: &str, text: fn(Speedup) -> String| {
        [name.to_owned()].into_iter().chain(timings.iter().map(|timing| text(timing.speedup()))).collect()
    };
    [
        row("speed-up", |speedup| three_digits(speedup.factor)),
        row("efficiency", |speedup| percent(speedup.efficiency())),
        row("serial fraction", |speedup| speedup.serial_fraction().map_or("–".to_owned(), percent)),
    ]
}

/// Each way of reporting, with a line on what it does.
pub(crate) fn ways_of_reporting() -> Vec<String> {
    Reporting::ALL.iter().map(|way| format!("{}: {}.", way.name(), way.description())).collect()
}

pub(crate) const LEGEND: &str = "A ratio is the time as a multiple of sequential, so below 1 is faster. \
    Where the intervals of the two overlap, there is no clear difference (\"unclear\" for short). \
    CPU time and context switches are per grid.";

fn time(timing: &Timing) -> Time {
    timing.time.into()
}

pub(crate) fn chart(results: &Results) -> Result<Svg> {
    chart_of_rows(results, Sweep::Race, &race_title(results))
}

fn chart_of_rows(results: &Results, sweep: Sweep, title: &str) -> Result<Svg> {
    let row = |timing: &Timing| {
        let (name, kernel) = (timing.label(), timing.setup.entrant.kernel);
        let colour = if timing.setup.is_baseline() { 0 } else { 1 + usize::from(kernel) };
        let remark = format!("{}, {}", nanoseconds(timing.time.median), ratio(timing, NO_CLEAR_DIFFERENCE));
        (
            starred(name, timing),
            time(timing),
            colour,
            if kernel { remark + " (vector kernel)" } else { remark },
        )
    };
    let mut timings = results.of(sweep);
    timings.sort_by(|a, b| a.time.median.total_cmp(&b.time.median));
    let axis = "time per grid (log scale): median, interval and ratio to sequential; * timed on a prefix";
    chart::dots(title, axis, &timings.into_iter().map(row).collect::<Vec<_>>())
}

fn chart_of_lines(results: &Results, sweep: Sweep, points: &[String]) -> Result<Svg> {
    let timings = results.of(sweep);
    let title = if sweep == Sweep::Side {
        sweep.title().to_owned()
    } else {
        format!("{} (side {})", sweep.title(), timings[0].side)
    };
    let times = |(name, timings): (String, Vec<&Timing>)| {
        let setup = timings[0].setup;
        let number = Entrant::all().iter().position(|entrant| *entrant == setup.entrant).unwrap_or(0);
        chart::Series {
            name,
            colour: number,
            dashed: setup.early_exit,
            times: timings.into_iter().map(time).collect(),
        }
    };
    chart::lines(&title, sweep.axis(), points, &Vec::from_iter(series(timings).into_iter().map(times)))
}

fn speedup_chart(results: &Results) -> Option<Result<Svg>> {
    let timings = pool_timings(results);
    let (_, serial) = amdahl_fit(&timings, results.cores)?;
    let point = |timing: &&Timing| {
        (
            timing.threads,
            [timing.time.high, timing.time.median, timing.time.low].map(|time| timing.baseline.median / time),
        )
    };
    let name = format!("Amdahl, {} serial", percent(serial));
    Some(chart::speedups(
        &Vec::from_iter(timings.iter().map(point)),
        (&name, &|threads| amdahl(serial, threads)),
        results.cores.logical,
    ))
}

/// The top of a race's page. Each strategy comes with a line on what it does.
pub(super) fn opening(title: &str, commentary: &Commentary, strategies: &[(&str, &str)]) -> Page {
    let mut page = Page::new(title);
    page.paragraph(&commentary.machine).heading("Conclusions").list(&commentary.conclusions);
    if let Some(warning) = &commentary.warning {
        page.paragraph(warning);
    }
    let described = strategies.iter().map(|(name, description)| format!("{name}: {description}."));
    page.heading("The strategies").list(&described.collect::<Vec<_>>());
    page
}

pub(crate) fn page(results: &Results) -> Result<String> {
    const MOST_THREADS_DRAWN: usize = 75;
    let mut page =
        opening("Thread strategies for checking Sudoku grids", &results.commentary, &strategies(results));
    page.heading(Sweep::Race.title())
        .chart(&chart(results)?)
        .table(&race_table(results))
        .paragraph(LEGEND)
        .paragraph(PREFIX_NOTE);
    for (sweep, table) in sweep_tables(results) {
        page.heading(sweep.title()).paragraph(sweep.remark());
        if sweep == Sweep::Reporting {
            let title = format!(
                "Ways of reporting, on {}",
                counted(results.of(sweep)[0].setup.threads as u64, "thread")
            );
            page.list(&ways_of_reporting()).chart(&chart_of_rows(results, sweep, &title)?);
        } else {
            page.chart(&chart_of_lines(results, sweep, &table.headings[1..])?);
        }
        if sweep == Sweep::Threads
            && let Some(chart) = speedup_chart(results)
        {
            page.chart(&chart?);
        }
        page.table(&table).paragraph(&results.lesson(sweep).join(" "));
    }
    let spans = results.timeline.iter().take(MOST_THREADS_DRAWN);
    let rows: Vec<_> = spans
        .map(|span| (span.name.clone(), [span.started, span.finished, span.reported].map(microseconds)))
        .collect();
    let title = format!("{} of the {} workers on one grid", rows.len(), results.timeline.len());
    page.heading("The workers at work").chart(&chart::timeline(
        title.trim_start_matches(&format!("{} of the ", results.timeline.len())),
        &rows,
    )?);
    page.paragraph("A bar is a worker's check, widened where it would be too thin to see. A ring is the moment when the collector takes its report.");
    page.heading("Method").paragraph(&results.commentary.method);
    Ok(page.finish())
}
