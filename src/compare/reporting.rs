//! Six ways in which threads can hand their verdicts to the caller.
//!
//! In each, every thread checks its share of the grids, and reports on each unit by itself. That is so little work
//! for a report that the cost of reporting is what is timed. The result is the number of units without a repeat.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Mutex, PoisonError};
use std::thread;

use strum::{IntoStaticStr, VariantArray};

use crate::check::{Flags, check_house};
use crate::error::{Error, Result};
use crate::model::{Grids, Rules};

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Reporting {
    Channel,
    Mutex,
    Spinlock,
    Atomic,
    Packed,
    Padded,
}

impl Reporting {
    pub fn description(self) -> &'static str {
        match self {
            Self::Channel => "each verdict is a message, which the caller receives",
            Self::Mutex => "one counter behind a mutex; a thread that must wait sleeps",
            Self::Spinlock => "one counter behind a flag; a thread that must wait keeps trying",
            Self::Atomic => "one counter, to which all threads add atomically",
            Self::Packed => "a counter for each thread, side by side in one cache line",
            Self::Padded => "a counter for each thread, each in a cache line of its own",
        }
    }

    pub(super) fn count_right_units(self, grids: Grids<'_>, threads: usize) -> Result<u32> {
        let way = match self {
            Self::Channel => channel,
            Self::Mutex => mutex,
            Self::Spinlock => spinlock,
            Self::Atomic => atomic,
            Self::Packed => packed,
            Self::Padded => padded,
        };
        way(Checkers { grids, threads })
    }
}

fn channel(checkers: Checkers<'_>) -> Result<u32> {
    let (sender, receiver) = crossbeam::channel::unbounded();
    let report = |_, verdict| sender.send(verdict).unwrap_or_default();
    checkers.run_beside(report, || receiver.iter().take(checkers.verdict_count()).sum())
}

fn mutex(checkers: Checkers<'_>) -> Result<u32> {
    let total = Mutex::new(0);
    checkers.run(|_, verdict| *total.lock().unwrap_or_else(PoisonError::into_inner) += verdict)?;
    Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
}

fn spinlock(checkers: Checkers<'_>) -> Result<u32> {
    let (is_locked, total) = (AtomicBool::new(false), AtomicU32::new(0));
    checkers.run(|_, verdict| {
        while is_locked.swap(true, Acquire) {
            std::hint::spin_loop();
        }
        // A plain read and a plain write, which only the lock keeps together.
        total.store(total.load(Relaxed) + verdict, Relaxed);
        is_locked.store(false, Release);
    })?;
    Ok(total.into_inner())
}

fn atomic(checkers: Checkers<'_>) -> Result<u32> {
    let total = AtomicU32::new(0);
    checkers.run(|_, verdict| _ = total.fetch_add(verdict, Relaxed))?;
    Ok(total.into_inner())
}

fn packed(checkers: Checkers<'_>) -> Result<u32> {
    let lines = CacheLine::many(checkers.threads.div_ceil(SLOTS_IN_A_LINE));
    let slots: Vec<&AtomicU32> = lines.iter().flat_map(|line| &line.0).take(checkers.threads).collect();
    require_lines(&slots, checkers.threads.div_ceil(SLOTS_IN_A_LINE))?;
    checkers.run(|thread, verdict| _ = slots[thread].fetch_add(verdict, Relaxed))?;
    Ok(slots.iter().map(|slot| slot.load(Relaxed)).sum())
}

fn padded(checkers: Checkers<'_>) -> Result<u32> {
    let lines = CacheLine::many(checkers.threads);
    let slots: Vec<&AtomicU32> = lines.iter().map(|line| &line.0[0]).collect();
    require_lines(&slots, checkers.threads)?;
    checkers.run(|thread, verdict| _ = slots[thread].fetch_add(verdict, Relaxed))?;
    Ok(slots.iter().map(|slot| slot.load(Relaxed)).sum())
}

const SLOTS_IN_A_LINE: usize = 16;

/// A cache line has 64 bytes on most processors. Some have 128, and others fetch two lines together.
#[derive(Default)]
#[repr(align(128))]
struct CacheLine([AtomicU32; SLOTS_IN_A_LINE]);

impl CacheLine {
    fn many(count: usize) -> Vec<Self> {
        (0..count).map(|_| Self::default()).collect()
    }
}

/// Checks by their addresses that some slots lie in so many cache lines, whether those have 64 bytes or 128.
fn require_lines(slots: &[&AtomicU32], expected: usize) -> Result<()> {
    let lines_of =
        |size: usize| slots.chunk_by(|a, b| a.as_ptr().addr() / size == b.as_ptr().addr() / size).count();
    if [lines_of(64), lines_of(128)] == [expected; 2] {
        return Ok(());
    }
    Err(Error::invalid(format_args!(
        "{} slots do not lie in {expected} cache lines, which is a bug",
        slots.len()
    )))
}

/// The work that all the ways have in common.
#[derive(Clone, Copy)]
struct Checkers<'a> {
    grids: Grids<'a>,
    threads: usize,
}

impl Checkers<'_> {
    fn verdict_count(self) -> usize {
        self.grids.len() * 3 * self.grids.shape.side()
    }

    /// `report` gets a thread's number, and 1 for a unit that is right or 0 for one that is not.
    fn run(self, report: impl Fn(usize, u32) + Sync) -> Result<()> {
        self.run_beside(report, || ())
    }

    /// The calling thread runs `collect` meanwhile.
    fn run_beside<T>(self, report: impl Fn(usize, u32) + Sync, collect: impl FnOnce() -> T) -> Result<T> {
        let (rules, count) = (Rules::shared_classic(self.grids.shape), self.grids.len());
        let check_share = &|thread: usize| {
            for grid in
                self.grids.slice(count * thread / self.threads..count * (thread + 1) / self.threads).iter()
            {
                for cells in rules.house_cells() {
                    report(thread, u32::from(!check_house(grid, cells).has(Flags::CONFLICT)));
                }
            }
        };
        thread::scope(|scope| {
            for thread in 0..self.threads {
                thread::Builder::new()
                    .spawn_scoped(scope, move || check_share(thread))
                    .map_err(Error::thread_refused)?;
            }
            Ok(collect())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Shape;
    use crate::words::Named;

    #[test]
    fn every_way_counts_the_right_units() {
        let mut cells = crate::symmetry::pattern(Shape::CLASSIC).repeat(50);
        cells[0] = cells[1];
        for (&way, threads) in Reporting::ALL.iter().flat_map(|way| [(way, 1), (way, 3), (way, 17)]) {
            assert_eq!(
                way.count_right_units(Grids::new(Shape::CLASSIC, &cells), threads).unwrap(),
                50 * 27 - 3
            );
        }
    }

    #[test]
    fn slots_that_lie_otherwise_are_refused() {
        let lines = CacheLine::many(2);
        assert!(require_lines(&[&lines[0].0[0], &lines[0].0[1]], 2).is_err());
        assert!(require_lines(&[&lines[0].0[15], &lines[1].0[0]], 1).is_err());
    }
}
