//! When each thread started, finished and reported, drawn for a terminal.

use std::fmt::Write;
use std::time::Duration;

use super::render::{BAD, GOOD, Painter};
use crate::compare::nanoseconds;
use crate::parallel::ThreadTiming;

const WIDTH: usize = 30;

pub(super) fn draw(painter: Painter, timings: &[ThreadTiming]) -> String {
    let end = timings.iter().map(|timing| timing.reported).max().unwrap_or_default();
    let column = |time: Duration| (time.as_nanos() * (WIDTH as u128 - 1) / end.as_nanos().max(1)) as usize;
    let in_words = |time: Duration| nanoseconds(time.as_nanos() as f64);
    let mut text = format!(
        "\n  {:<11} {:>9} {:>9} {:>9}  0{:>width$}\n",
        "thread",
        "started",
        "finished",
        "reported",
        in_words(end),
        width = WIDTH
    );
    for timing in timings {
        let [started, finished, reported] = [timing.started, timing.finished, timing.reported].map(column);
        let work = painter.paint(if timing.ok { GOOD } else { BAD }, &"█".repeat(finished - started + 1));
        let bar = format!("{}{work}{}●", " ".repeat(started), "·".repeat(reported - finished));
        let [started, finished, reported] = [timing.started, timing.finished, timing.reported].map(in_words);
        writeln!(text, "  {:<11} {started:>9} {finished:>9} {reported:>9}  {bar}", timing.name).ok();
    }
    text + "  █ checking   · waiting to be heard   ● its report is taken\n\n"
}
