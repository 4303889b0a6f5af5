//! Timing the configurations of one heat.

use std::hint::black_box;
use std::time::Duration;

use super::RUN_TIMES;
use super::meter::{Meter, Reading};
use super::plan::{Heat, Settings, Setup, Sweep};
use super::stats::Estimate;
use crate::check::{Findings, Marks};
use crate::error::{Error, Result};
use crate::grid::Grids;
use crate::parallel::Scan;
use crate::simd::Level;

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

    pub fn is_prefix(&self) -> bool {
        self.grids < self.available
    }
}

struct Runner<'a> {
    setup: Setup,
    strategy: Box<dyn Scan>,
    grids: Grids<'a>,
    repeats: usize,
    readings: Vec<Reading>,
}

pub(super) fn run(
    heat: &Heat,
    reference: &Findings,
    settings: &Settings,
    meter: &impl Meter,
) -> Result<Vec<Timing>> {
    let grids = heat.grids.view();
    let strategy = |setup: &Setup| {
        let level = if setup.entrant.kernel { settings.level } else { Level::Scalar };
        Ok((*setup, setup.entrant.strategy.start(grids.shape, setup.threads, level)?))
    };
    time(heat.setups.iter().map(strategy).collect::<Result<_>>()?, grids, reference, settings.runs, meter)
}

fn time(
    entries: Vec<(Setup, Box<dyn Scan>)>,
    grids: Grids<'_>,
    reference: &Findings,
    runs: usize,
    meter: &impl Meter,
) -> Result<Vec<Timing>> {
    let mut runners = Vec::new();
    for (setup, strategy) in entries {
        let mut runner = Runner { setup, strategy, grids, repeats: 1, readings: Vec::new() };
        runner.calibrate(meter)?;
        runner.verify(grids, reference)?;
        runners.push(runner);
    }
    // Each round starts one further on, so that no strategy always follows the same other one.
    for (round, turn) in
        (0..runs).flat_map(|round| (0..runners.len()).map(move |turn| (round, turn))).collect::<Vec<_>>()
    {
        let at = (round + turn) % runners.len();
        let reading = runners[at].measure(meter)?;
        runners[at].readings.push(reading);
    }
    let baseline = runners[0].time();
    Ok(runners.iter().map(|runner| runner.timing(grids.len(), reference, baseline)).collect())
}

impl Runner<'_> {
    fn calls(&self) -> impl Iterator<Item = Grids<'_>> {
        self.grids.chunks(self.setup.batch.unwrap_or(usize::MAX))
    }

    fn measure(&self, meter: &impl Meter) -> Result<Reading> {
        let call = |grids| match self.setup.early_exit {
            true => self.strategy.consistent(black_box(grids)).map(|verdicts| drop(black_box(verdicts))),
            false => self.strategy.scan(black_box(grids)).map(|findings| drop(black_box(findings))),
        };
        let (outcome, reading) =
            meter.measure(|| (0..self.repeats).try_for_each(|_| self.calls().try_for_each(call)));
        outcome.map(|()| reading)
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
    fn verify(&self, all: Grids<'_>, reference: &Findings) -> Result<()> {
        let beyond = (self.grids.len()..all.len()).filter(|&index| reference.marks[index].has(Marks::REPEAT));
        let mut agrees = true;
        for grids in self.calls().chain(beyond.take(2).map(|index| all.slice(index..index + 1))) {
            let expected = Findings::unit_by_unit(grids);
            agrees &= match self.setup.early_exit {
                true => self
                    .strategy
                    .consistent(grids)?
                    .into_iter()
                    .eq(expected.marks.iter().map(|marks| !marks.has(Marks::REPEAT))),
                false => self.strategy.scan(grids)? == expected,
            };
        }
        let fault = || {
            Error::invalid(format_args!("{} disagrees with sequential, which is a bug", self.setup.label()))
        };
        agrees.then_some(()).ok_or_else(fault)
    }

    fn grids_a_run(&self) -> f64 {
        (self.grids.len() * self.repeats) as f64
    }

    fn time(&self) -> Estimate {
        Estimate::of(
            &self
                .readings
                .iter()
                .map(|reading| reading.wall.as_nanos() as f64 / self.grids_a_run())
                .collect::<Vec<_>>(),
        )
    }

    fn timing(&self, available: usize, reference: &Findings, baseline: Estimate) -> Timing {
        // The system counts CPU time coarsely, so these two are means over all runs.
        let mean = |part: fn((Duration, u64)) -> f64| {
            let total: Option<f64> = self.readings.iter().map(|reading| reading.usage.map(part)).sum();
            total.map(|total| total / (self.grids_a_run() * self.readings.len() as f64))
        };
        Timing {
            setup: self.setup,
            side: self.grids.shape.side(),
            threads: self.strategy.threads(self.grids.shape),
            grids: self.grids.len(),
            available,
            invalid: reference.marks[..self.grids.len()]
                .iter()
                .filter(|marks| marks.has(Marks::REPEAT))
                .count(),
            runs: self.readings.len(),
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
    use crate::grid::Shape;
    use crate::parallel::Strategy;
    use crate::race::Entrant;

    /// A clock that only the fake strategies move.
    #[derive(Clone, Default)]
    struct FakeClock(Arc<AtomicU64>);

    impl Meter for FakeClock {
        fn measure<T>(&self, work: impl FnOnce() -> T) -> (T, Reading) {
            self.0.store(0, Relaxed);
            (work(), Reading { wall: Duration::from_nanos(self.0.load(Relaxed)), usage: None })
        }
    }

    /// Calls every grid clean, at a fixed price.
    struct Fake(FakeClock, u64);

    impl Scan for Fake {
        fn scan(&self, grids: Grids<'_>) -> Result<Findings> {
            self.0.0.fetch_add(self.1 * grids.len() as u64, Relaxed);
            Ok(Findings::clean(grids.len()))
        }

        fn threads(&self, _: Shape) -> usize {
            1
        }
    }

    fn race(cells: &[u8]) -> Result<Vec<Timing>> {
        let (clock, grids) = (FakeClock::default(), Grids::new(Shape::CLASSIC, cells));
        let entry = |(strategy, price)| -> (Setup, Box<dyn Scan>) {
            let entrant = Entrant { strategy, kernel: false };
            let setup =
                Setup { sweep: Sweep::Race, point: 0, entrant, threads: 1, batch: None, early_exit: false };
            (setup, Box::new(Fake(clock.clone(), price)))
        };
        let entries = [(Strategy::Sequential, 1000), (Strategy::Threads27, 1_000_000)].map(entry);
        time(entries.into(), grids, &Findings::unit_by_unit(grids), 7, &clock)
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
