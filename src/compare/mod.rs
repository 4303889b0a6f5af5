//! The race between thread strategies: what is timed, how, and what follows from the figures.

mod conclusion;
mod lessons;
mod meter;
mod plan;
mod reporting;
mod scaling;
pub(crate) mod search;
mod stats;
mod trial;

use std::time::Duration;

pub(crate) use conclusion::series;
pub(crate) use lessons::amdahl_fit;
pub(crate) use plan::{Entrant, RaceOptions, Sweep};
pub(crate) use reporting::Reporting;
pub(crate) use scaling::{Cores, Speedup, amdahl};
pub(crate) use stats::{Estimate, confidence};
pub(crate) use trial::Timing;

use crate::check::Report;
use crate::error::Result;
use crate::model::Batch;
use crate::parallel::{Scan, ThreadTiming, WorkerPool};
use crate::simd::Level;

/// What every race says in words, beside its figures.
#[derive(serde::Serialize)]
pub(crate) struct Commentary {
    pub conclusions: Vec<String>,
    pub machine: String,
    pub method: String,
    /// Set if the runs were noisy.
    pub warning: Option<String>,
}

pub(crate) struct Results {
    pub timings: Vec<Timing>,
    pub commentary: Commentary,
    /// The race itself was not on the user's grids.
    pub built_in: bool,
    /// The workers on the first grid.
    pub timeline: Vec<ThreadTiming>,
    pub cores: Cores,
}

impl Results {
    pub fn of(&self, sweep: Sweep) -> Vec<&Timing> {
        self.timings.iter().filter(|timing| timing.setup.sweep == sweep).collect()
    }

    /// What a sweep shows, in sentences.
    pub fn lesson(&self, sweep: Sweep) -> Vec<String> {
        conclusion::of_sweep(sweep, &self.timings, self.cores)
    }
}

/// Runs the race on `given` grids, or on built-in ones. `progress` hears the heats done and their number.
pub(crate) fn run(
    settings: &RaceOptions,
    given: Option<Batch>,
    progress: impl Fn(usize, usize),
) -> Result<Results> {
    let built_in = given.is_none();
    let heats = plan::heats(settings, given)?;
    let mut timings = Vec::new();
    for (done, heat) in heats.iter().enumerate() {
        let puzzles = heat.grids.view();
        let reference = Report::house_by_house(puzzles.rules, puzzles.grids);
        timings.extend(trial::run(heat, &reference, settings, &meter::SystemMeter)?);
        progress(done + 1, heats.len());
    }
    let first = heats[0].grids.view().one(0);
    let pool = WorkerPool::new(first.shape())?;
    pool.scan(first.rules, first.grids)?;
    let timeline = pool.trace(first.rules, first.grids)?;
    let commentary = Commentary {
        conclusions: conclusion::draw(&timings),
        machine: machine(settings.level),
        method: method(settings.runs),
        warning: conclusion::warning(timings.iter().map(|timing| (timing.time, timing.baseline))),
    };
    Ok(Results { timings, commentary, built_in, timeline, cores: Cores::of_this_process() })
}

fn machine(level: Level) -> String {
    let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let model = model.map_or(std::env::consts::ARCH, |(_, name)| name.trim());
    let Cores { logical, physical } = Cores::of_this_process();
    let mut cores = crate::words::counted(logical as u64, "core");
    if physical < logical {
        cores += &format!(" ({physical} physical)");
    }
    format!(
        "{model}, {cores}, {}, {}; ninefold {}",
        level.simd(),
        std::env::consts::OS,
        env!("CARGO_PKG_VERSION")
    )
}

fn method(runs: usize) -> String {
    format!(
        "Every strategy gets the same grids in memory and the same unit check; only the simd rows use the vector \
         kernel. Verdicts are compared with the sequential ones before anything is timed. {} A slow strategy times \
         a prefix of the grids, and a fast one repeats them. Pools are started beforehand.",
        method_of_turns(runs)
    )
}

fn method_of_turns(runs: usize) -> String {
    let interval = match confidence(runs) {
        0.95.. => "95% interval, from the order of the runs".to_owned(),
        less => format!("full range, which with so few runs is only a {} interval", percent(less)),
    };
    format!(
        "After a warm-up the strategies take turns for {}. A figure is the median, with its {interval}.",
        crate::words::counted(runs as u64, "run")
    )
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A time for people, to three digits.
pub(crate) fn nanoseconds(ns: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|(scale, _)| ns >= *scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", three_digits(ns / scale))
}

pub(crate) fn three_digits(number: f64) -> String {
    match number {
        99.95.. => crate::words::grouped(number.round() as u64),
        9.995.. => format!("{number:.1}"),
        0.1.. => format!("{number:.2}"),
        _ => format!("{number:.3}"),
    }
}

/// How long one timed run should take, in the race itself and in the sweeps.
const RUN_TIMES: [Duration; 2] = [Duration::from_millis(12), Duration::from_millis(4)];
