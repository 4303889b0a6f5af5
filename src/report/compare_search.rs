//! The results of a race of searches as a table, data, a chart and a page.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::TextTable;
use super::chart::{self, BusyRow, Svg};
use super::compare::{NO_CLEAR_DIFFERENCE, interval, opening, rounded};
use crate::compare::search::{SearchRace, SearchTiming};
use crate::compare::{nanoseconds, percent, three_digits};
use crate::error::Result;
use crate::parallel::SearchStrategy;
use crate::words::{Named, counted, grouped};

pub(crate) const STRATEGIES: [(&str, &str); 3] = [
    ("sequential", "one thread searches the whole tree"),
    ("split", "the top of the tree is cut into one share for each thread, once"),
    ("stealing", "each thread has a deque of branches, and idle ones steal"),
];

pub(crate) const LEGEND: &str = "A ratio is the time as a multiple of sequential, so below 1 is faster. \
    Where the intervals of the two overlap, there is no clear difference. \
    Idle is the share of threads × time in which a thread had no work.";

/// The fields of a line of JSON or a row of CSV.
pub(crate) fn fields(race: &SearchRace, timing: &SearchTiming) -> Map<String, Value> {
    let fields = json!({
        "type": "timing",
        "strategy": timing.strategy.name(),
        "threads": timing.threads,
        "solutions": race.solutions,
        "runs": race.runs,
        "ns_per_solution": rounded(timing.time.median),
        "ns_low": rounded(timing.time.low),
        "ns_high": rounded(timing.time.high),
        "confidence": rounded(timing.time.confidence),
        "ratio": timing.time.median / race.baseline().median,
        "differs_from_sequential": timing.time.differs_from(&race.baseline()),
        "steals": timing.steals,
        "idle_share": rounded(timing.idle_share.median),
    });
    let speedup = crate::compare::Speedup {
        factor: race.baseline().median / timing.time.median,
        threads: timing.threads,
    };
    super::compare::with_speedup(&fields, speedup)
}

pub(crate) fn title(race: &SearchRace) -> String {
    let puzzle = if race.built_in { "the built-in puzzle" } else { "a puzzle" };
    format!("Counting the {} of {puzzle} of side {}", counted(race.solutions, "solution"), race.side)
}

fn ratio(race: &SearchRace, timing: &SearchTiming) -> String {
    if timing.strategy != SearchStrategy::Sequential && timing.time.is_unclear_against(&race.baseline()) {
        return NO_CLEAR_DIFFERENCE.to_owned();
    }
    format!("{}×", three_digits(timing.time.median / race.baseline().median))
}

pub(crate) fn table(race: &SearchRace) -> TextTable {
    let row = |timing: &SearchTiming| {
        vec![
            timing.strategy.to_string(),
            timing.threads.to_string(),
            nanoseconds(timing.time.median),
            interval(timing.time),
            ratio(race, timing),
            grouped(timing.steals),
            percent(timing.idle_share.median),
        ]
    };
    let headings = ["strategy", "threads", "per solution", "interval", "ratio", "steals", "idle"];
    TextTable { headings: headings.map(String::from).into(), rows: race.timings.iter().map(row).collect() }
}

fn colour(strategy: SearchStrategy) -> usize {
    match strategy {
        SearchStrategy::Split => 2,
        SearchStrategy::Stealing => 1,
        _ => 0,
    }
}

pub(crate) fn chart(race: &SearchRace) -> Result<Svg> {
    let row = |timing: &SearchTiming| {
        let name = format!("{}, {}", timing.strategy, counted(timing.threads as u64, "thread"));
        let remark = format!("{}, {}", nanoseconds(timing.time.median), ratio(race, timing));
        (name, timing.time.into(), colour(timing.strategy), remark)
    };
    let axis = "time per solution (log scale): median, interval and ratio to sequential";
    chart::dots(&title(race), axis, &race.timings.iter().map(row).collect::<Vec<_>>())
}

/// A row for each thread of the typical run.
fn busy_rows(timing: &SearchTiming) -> Vec<BusyRow> {
    let ns = |time: Duration| time.as_nanos() as f64;
    let row = |thread| BusyRow {
        name: format!("{}, thread {thread}", timing.strategy),
        colour: colour(timing.strategy),
        stretches: Vec::new(),
        end: ns(timing.typical.wall),
    };
    let mut rows: Vec<_> = (1..=timing.threads).map(row).collect();
    for (thread, stretch) in &timing.typical.trace.busy {
        rows[*thread].stretches.push(ns(stretch.start)..ns(stretch.end));
    }
    rows
}

pub(crate) fn page(race: &SearchRace) -> Result<String> {
    let mut page = opening("Thread strategies for one Sudoku search", &race.commentary, &STRATEGIES);
    let on_most_threads = &race.timings[race.timings.len() - 2..];
    let rows: Vec<_> = race.timings[..1].iter().chain(on_most_threads).flat_map(busy_rows).collect();
    page.heading("The threads at work").chart(&chart::stretches("When each thread was busy", &rows)?);
    page.paragraph(
        "Each strategy shows its run of median length. A bar is light grey where the thread had no work. \
         A dark line marks where a thread took up work: at its start, or by a steal.",
    );
    page.heading("The race").chart(&chart(race)?).table(&table(race)).paragraph(LEGEND);
    page.heading("Method").paragraph(&race.commentary.method);
    Ok(page.finish())
}
