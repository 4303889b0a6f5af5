//! Timing the configurations of one heat.

use std::hint::black_box;
use std::time::Duration;

use super::RUN_TIMES;
use super::meter::{Measurement, Meter};
use super::plan::{Heat, RaceOptions, Setup, Sweep};
use super::scaling::Speedup;
use super::stats::Estimate;
use crate::check::{Flags, Report};
use crate::error::{Error, Result};
use crate::model::{Grids, Rules};
use crate::parallel::{Scan, Strategy};
use crate::simd::Level;
use crate::words::grouped;

/// The figures for one configuration. Times are nanoseconds a grid.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub setup: Setup,
    pub side: usize,
    pub threads: usize,
    /// The grids timed, which are a prefix if fewer than `available`.
    pub grids: usize,
    pub available: usize,
    pub invalid: usize,
    pub runs: usize,
    pub time: Estimate,
    /// The sequential time in the same heat.
    pub baseline: Estimate,
    pub cpu: Option<f64>,
    pub switches: Option<f64>,
}

impl Timing {
    /// The time as a multiple of the sequential one.
    pub fn ratio(&self) -> f64 {
        self.time.median / self.baseline.median
    }

    pub fn speedup(&self) -> Speedup {
        Speedup { factor: 1.0 / self.ratio(), threads: self.threads }
    }

    /// In the race, it says how many grids the workers got in a message.
    pub fn label(&self) -> String {
        match (self.setup.sweep, self.setup.entrant.strategy, self.setup.batch.unwrap_or(self.grids)) {
            (Sweep::Race, Strategy::Workers, 1) => "workers, one by one".to_owned(),
            (Sweep::Race, Strategy::Workers, grids) => format!("workers, {} at once", grouped(grids as u64)),
            _ => self.setup.label(),
        }
    }

    /// Whether there were enough runs, and they still show no difference from sequential.
    pub fn is_unclear(&self) -> bool {
        !self.setup.is_baseline() && self.time.is_unclear_against(&self.baseline)
    }

    pub fn is_prefix(&self) -> bool {
        self.grids < self.available
    }
}

/// One configuration while it is timed.
struct Trial<'a> {
    rules: &'a Rules,
    setup: Setup,
    strategy: Box<dyn Scan>,
    grids: Grids<'a>,
    repeats: usize,
    measurements: Vec<Measurement>,
}

pub(super) fn run(
    heat: &Heat,
    reference: &Report,
    settings: &RaceOptions,
    meter: &impl Meter,
) -> Result<Vec<Timing>> {
    let grids = heat.grids.view().grids;
    let strategy = |setup: &Setup| {
        let level = if setup.entrant.kernel { settings.level } else { Level::Scalar };
        Ok((*setup, setup.entrant.strategy.start(Rules::shared_classic(grids.shape), setup.threads, level)?))
    };
    time(heat.setups.iter().map(strategy).collect::<Result<_>>()?, grids, reference, settings.runs, meter)
}

fn time(
    entries: Vec<(Setup, Box<dyn Scan>)>,
    grids: Grids<'_>,
    reference: &Report,
    runs: usize,
    meter: &impl Meter,
) -> Result<Vec<Timing>> {
    let mut trials = Vec::new();
    for (setup, strategy) in entries {
        let mut trial = Trial {
            rules: Rules::shared_classic(grids.shape),
            setup,
            strategy,
            grids,
            repeats: 1,
            measurements: Vec::new(),
        };
        trial.calibrate(meter)?;
        trial.verify(grids, reference)?;
        trials.push(trial);
    }
    for turn in turns(trials.len(), runs) {
        let measurement = trials[turn].measure(meter)?;
        trials[turn].measurements.push(measurement);
    }
    let baseline = trials[0].time();
    Ok(trials.iter().map(|trial| trial.timing(grids.len(), reference, baseline)).collect())
}

/// The order in which `count` configurations run. Each round starts one further on, so that none always follows the
/// same other one.
pub(super) fn turns(count: usize, runs: usize) -> impl Iterator<Item = usize> {
    (0..runs).flat_map(move |round| (0..count).map(move |turn| (round + turn) % count))
}

impl Trial<'_> {
    fn calls(&self) -> impl Iterator<Item = Grids<'_>> {
        self.grids.chunks(self.setup.batch.unwrap_or(usize::MAX))
    }

    fn measure(&self, meter: &impl Meter) -> Result<Measurement> {
        let (outcome, measurement) = meter.measure(|| self.run());
        outcome.map(|()| measurement)
    }

    fn run(&self) -> Result<()> {
        for _ in 0..self.repeats {
            for grids in self.calls() {
                if let Some(way) = self.setup.reporting {
                    black_box(way.count_right_units(black_box(grids), self.setup.threads)?);
                } else if self.setup.early_exit {
                    black_box(self.strategy.has_no_repeat(self.rules, black_box(grids))?);
                } else {
                    black_box(self.strategy.scan(self.rules, black_box(grids))?);
                }
            }
        }
        Ok(())
    }

    /// Finds the prefix, or the number of repeats, that makes a run long enough. This is the warm-up too.
    fn calibrate(&mut self, meter: &impl Meter) -> Result<()> {
        let (all, target) = (self.grids, RUN_TIMES[usize::from(self.setup.sweep != Sweep::Race)]);
        // A pool's cost for each call would be spread over fewer grids in a prefix, so it gets a whole batch.
        let whole = self.setup.entrant.strategy.takes_batches() || self.setup.sweep == Sweep::Invalid;
        let mut count = self.setup.batch.unwrap_or(if whole { all.len() } else { 1 });
        loop {
            self.grids = all.slice(0..count.min(all.len()));
            let [first, second] = [self.measure(meter)?, self.measure(meter)?];
            let took = first.wall.min(second.wall).max(Duration::from_nanos(1));
            let times = (target.as_secs_f64() / took.as_secs_f64()) as usize;
            if count >= all.len() || times < 2 {
                self.repeats = times.clamp(1, 100_000);
                return Ok(());
            }
            count *= times.min(16);
        }
    }

    /// A short prefix may hold no invalid grid, so the first few of those are checked as well.
    fn verify(&self, all: Grids<'_>, reference: &Report) -> Result<()> {
        let beyond =
            (self.grids.len()..all.len()).filter(|&index| reference.flags[index].has(Flags::CONFLICT));
        for grids in self.calls().chain(beyond.take(2).map(|index| all.slice(index..index + 1))) {
            let expected = Report::house_by_house(self.rules, grids);
            let agrees = if let Some(way) = self.setup.reporting {
                let right_units = grids.len() * self.rules.houses().len() - expected.breaches.len();
                way.count_right_units(grids, self.setup.threads)? as usize == right_units
            } else if self.setup.early_exit {
                let without_repeat = expected.flags.iter().map(|flags| !flags.has(Flags::CONFLICT));
                without_repeat.eq(self.strategy.has_no_repeat(self.rules, grids)?)
            } else {
                self.strategy.scan(self.rules, grids)? == expected
            };
            if !agrees {
                return Err(Error::invalid(format_args!(
                    "{} disagrees with sequential, which is a bug",
                    self.setup.label()
                )));
            }
        }
        Ok(())
    }

    fn grids_a_run(&self) -> f64 {
        (self.grids.len() * self.repeats) as f64
    }

    fn time(&self) -> Estimate {
        Estimate::of(
            &self
                .measurements
                .iter()
                .map(|measurement| measurement.wall.as_nanos() as f64 / self.grids_a_run())
                .collect::<Vec<_>>(),
        )
    }

    fn timing(&self, available: usize, reference: &Report, baseline: Estimate) -> Timing {
        // The system counts CPU time coarsely, so these two are means over all runs.
        let mean = |part: fn((Duration, u64)) -> f64| {
            let total: Option<f64> =
                self.measurements.iter().map(|measurement| measurement.usage.map(part)).sum();
            total.map(|total| total / (self.grids_a_run() * self.measurements.len() as f64))
        };
        Timing {
            setup: self.setup,
            side: self.grids.shape.side(),
            threads: self.strategy.threads(self.rules),
            grids: self.grids.len(),
            available,
            invalid: reference.flags[..self.grids.len()]
                .iter()
                .filter(|flags| flags.has(Flags::CONFLICT))
                .count(),
            runs: self.measurements.len(),
            time: self.time(),
            baseline,
            cpu: mean(|(cpu, _)| cpu.as_nanos() as f64),
            switches: mean(|(_, switches)| switches as f64),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;
    use crate::compare::Entrant;
    use crate::model::Shape;

    /// A clock that only the fake strategies move.
    #[derive(Clone, Default)]
    struct FakeClock(Arc<AtomicU64>);

    impl Meter for FakeClock {
        fn measure<T>(&self, work: impl FnOnce() -> T) -> (T, Measurement) {
            self.0.store(0, Relaxed);
            (work(), Measurement { wall: Duration::from_nanos(self.0.load(Relaxed)), usage: None })
        }
    }

    /// Calls every grid clean, at a fixed price.
    struct Fake(FakeClock, u64);

    impl Scan for Fake {
        fn scan(&self, _: &Rules, grids: Grids<'_>) -> Result<Report> {
            self.0.0.fetch_add(self.1 * grids.len() as u64, Relaxed);
            Ok(Report::clean(grids.len()))
        }

        fn threads(&self, _: &Rules) -> usize {
            1
        }
    }

    fn race(cells: &[u8]) -> Result<Vec<Timing>> {
        let (clock, grids) = (FakeClock::default(), Grids::new(Shape::CLASSIC, cells));
        let entry = |(strategy, price)| -> (Setup, Box<dyn Scan>) {
            let entrant = Entrant { strategy, kernel: false };
            let setup = Setup {
                sweep: Sweep::Race,
                point: 0,
                entrant,
                threads: 1,
                batch: None,
                early_exit: false,
                reporting: None,
            };
            (setup, Box::new(Fake(clock.clone(), price)))
        };
        let entries = [(Strategy::Sequential, 1000), (Strategy::Threads27, 1_000_000)].map(entry);
        time(
            entries.into(),
            grids,
            &Report::house_by_house(Rules::shared_classic(grids.shape), grids),
            7,
            &clock,
        )
    }

    #[test]
    fn a_slow_strategy_times_a_prefix_and_gets_its_true_ratio() {
        let timings = race(&crate::symmetry::pattern(Shape::CLASSIC).repeat(100)).unwrap();
        assert_eq!((timings[0].time.median, timings[0].grids, timings[0].runs), (1000.0, 100, 7));
        assert_eq!((timings[1].ratio(), timings[1].grids), (1000.0, 12));
    }

    #[test]
    fn a_wrong_verdict_stops_the_race() {
        assert!(race(&[5; 81]).unwrap_err().to_string().contains("disagrees"));
    }
}
