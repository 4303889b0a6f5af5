//! What the strategies that spawn and join threads for every grid have in common.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use super::{Scan, ThreadTiming};
use crate::check::{Flags, Report, check_house};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Grids, Rules};

/// A way to divide one grid's houses among new threads.
pub(super) trait Division: Send + Sync {
    fn threads(&self, rules: &Rules) -> usize;

    /// The houses of one thread. `counter` starts at 0 for each grid, and all its threads share it.
    fn houses(&self, rules: &Rules, thread: usize, counter: &AtomicUsize) -> impl Iterator<Item = usize>;

    fn name(&self, _rules: &Rules, thread: usize) -> String {
        format!("thread-{}", thread + 1)
    }
}

/// What a thread hands back when it is joined.
struct ThreadResult {
    /// Each house that it checked, and what it saw there.
    houses: Vec<(usize, Flags)>,
    started: Instant,
    finished: Instant,
}

impl ThreadResult {
    fn has_no_repeat(&self) -> bool {
        self.houses.iter().all(|(_, flags)| !flags.has(Flags::CONFLICT))
    }
}

pub(super) struct Spawning<D>(pub D);

impl<D: Division> Spawning<D> {
    /// Gives `joined` each thread's number and result in turn. With `early_exit`, the first repeat stops the
    /// other threads before their next house, and no more are spawned.
    fn run(
        &self,
        rules: &Rules,
        grid: &[u8],
        early_exit: bool,
        mut joined: impl FnMut(usize, ThreadResult),
    ) -> Result<()> {
        let counter = AtomicUsize::new(0);
        let stop = AtomicBool::new(false);
        let is_running = |_: &usize| !stop.load(Ordering::Relaxed);
        let work = |thread: usize| {
            let started = Instant::now();
            let mut houses = Vec::new();
            for house in self.0.houses(rules, thread, &counter).take_while(is_running) {
                let flags = check_house(grid, rules.cells_of(house));
                if early_exit && flags.has(Flags::CONFLICT) {
                    stop.store(true, Ordering::Relaxed);
                }
                houses.push((house, flags));
            }
            ThreadResult { houses, started, finished: Instant::now() }
        };
        thread::scope(|scope| {
            let mut handles = Vec::new();
            for thread in (0..self.0.threads(rules)).take_while(is_running) {
                let handle = thread::Builder::new().spawn_scoped(scope, move || work(thread));
                handles.push(handle.map_err(Error::thread_refused)?);
            }
            let mut outcome = Ok(());
            for (thread, handle) in handles.into_iter().enumerate() {
                match handle.join() {
                    Ok(result) => joined(thread, result),
                    Err(_) => outcome = Err(Error::new(ErrorKind::Thread, "a checking thread panicked")),
                }
            }
            outcome
        })
    }
}

impl<D: Division> Scan for Spawning<D> {
    fn scan(&self, rules: &Rules, grids: Grids<'_>) -> Result<Report> {
        let mut report = Report::clean(grids.len());
        for (index, grid) in grids.iter().enumerate() {
            self.run(rules, grid, false, |_, result| {
                for (house, flags) in result.houses {
                    report.add(index, house, flags);
                }
            })?;
        }
        report.sort();
        Ok(report)
    }

    fn has_no_repeat(&self, rules: &Rules, grids: Grids<'_>) -> Result<Vec<bool>> {
        let mut answers = vec![true; grids.len()];
        for (answer, grid) in answers.iter_mut().zip(grids.iter()) {
            self.run(rules, grid, true, |_, result| *answer &= result.has_no_repeat())?;
        }
        Ok(answers)
    }

    #[cfg(feature = "cli")]
    fn threads(&self, rules: &Rules) -> usize {
        self.0.threads(rules)
    }

    fn trace(&self, rules: &Rules, grid: Grids<'_>) -> Result<Vec<ThreadTiming>> {
        let mut timings = Vec::new();
        let began = Instant::now();
        self.run(rules, grid.cells, false, |thread, result| {
            timings.push(ThreadTiming {
                name: String::new(),
                thread,
                started: result.started - began,
                finished: result.finished - began,
                reported: began.elapsed(),
                ok: result.has_no_repeat(),
                houses: result.houses.iter().map(|&(house, _)| house).collect(),
            });
        })?;
        // Named afterwards, so that this is not timed.
        for timing in &mut timings {
            timing.name = self.0.name(rules, timing.thread);
        }
        Ok(timings)
    }
}
