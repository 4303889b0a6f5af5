//! What the strategies that spawn and join threads for every grid have in common.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use super::{Scan, Span};
use crate::check::{Findings, Marks, UnitTable, check_unit};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Grids, Shape};

/// A way to divide one grid's units among new threads.
pub(super) trait Division: Send + Sync {
    fn threads(&self, shape: Shape) -> usize;

    /// The units of one thread. `counter` starts at 0 for each grid, and all its threads share it.
    fn units(&self, shape: Shape, thread: usize, counter: &AtomicUsize) -> impl Iterator<Item = usize>;

    fn name(&self, _shape: Shape, thread: usize) -> String {
        format!("thread-{}", thread + 1)
    }
}

/// What a thread hands back when it is joined.
struct Share {
    reports: Vec<(usize, Marks)>,
    started: Instant,
    finished: Instant,
}

pub(super) struct Spawning<D>(pub D);

impl<D: Division> Spawning<D> {
    /// Gives `joined` each thread's share in turn. With `early_exit`, the first repeat stops the
    /// other threads before their next unit, and no more are spawned.
    fn run(
        &self,
        shape: Shape,
        grid: &[u8],
        early_exit: bool,
        mut joined: impl FnMut(usize, Share),
    ) -> Result<()> {
        let (table, counter, stop) = (UnitTable::of(shape), AtomicUsize::new(0), AtomicBool::new(false));
        let going = |_: &usize| !stop.load(Ordering::Relaxed);
        let work = |thread: usize| {
            let started = Instant::now();
            let check = |unit: usize| {
                let marks = check_unit(grid, table.get(unit));
                if early_exit && marks.has(Marks::REPEAT) {
                    stop.store(true, Ordering::Relaxed);
                }
                (unit, marks)
            };
            let reports = self.0.units(shape, thread, &counter).take_while(going).map(check).collect();
            Share { reports, started, finished: Instant::now() }
        };
        thread::scope(|scope| {
            let spawn = |thread| thread::Builder::new().spawn_scoped(scope, move || work(thread));
            let threads = (0..self.0.threads(shape)).take_while(going).map(spawn);
            let handles: Vec<_> = threads.collect::<std::io::Result<_>>().map_err(Error::thread_refused)?;
            let mut outcome = Ok(());
            for (thread, handle) in handles.into_iter().enumerate() {
                match handle.join() {
                    Ok(share) => joined(thread, share),
                    Err(_) => outcome = Err(Error::new(ErrorKind::Thread, "a checking thread panicked")),
                }
            }
            outcome
        })
    }
}

impl Share {
    fn ok(&self) -> bool {
        self.reports.iter().all(|(_, marks)| !marks.has(Marks::REPEAT))
    }
}

impl<D: Division> Scan for Spawning<D> {
    fn scan(&self, grids: Grids<'_>) -> Result<Findings> {
        let mut findings = Findings::clean(grids.len());
        for (index, grid) in grids.iter().enumerate() {
            self.run(grids.shape, grid, false, |_, share| {
                share.reports.into_iter().for_each(|(unit, marks)| findings.note(index, unit, marks));
            })?;
        }
        findings.sort();
        Ok(findings)
    }

    fn threads(&self, shape: Shape) -> usize {
        self.0.threads(shape)
    }

    fn consistent(&self, grids: Grids<'_>) -> Result<Vec<bool>> {
        let one = |grid| {
            let mut ok = true;
            self.run(grids.shape, grid, true, |_, share| ok &= share.ok()).map(|()| ok)
        };
        grids.iter().map(one).collect()
    }

    fn trace(&self, grid: Grids<'_>) -> Result<Vec<Span>> {
        let (began, mut spans) = (Instant::now(), Vec::new());
        self.run(grid.shape, grid.cells, false, |thread, share| {
            let [started, finished] = [share.started, share.finished].map(|instant| instant - began);
            spans.push(Span {
                name: String::new(),
                thread,
                started,
                finished,
                reported: began.elapsed(),
                ok: share.ok(),
            });
        })?;
        spans.iter_mut().for_each(|span| span.name = self.0.name(grid.shape, span.thread));
        Ok(spans)
    }
}
