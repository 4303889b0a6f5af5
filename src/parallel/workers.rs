//! A standing pool with one thread for each unit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use crossbeam::channel::{Receiver, Sender, bounded, unbounded};

use super::{Scan, Span};
use crate::check::{Expect, Findings, Marks, Rulings, UnitTable, Verdict, check_unit};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Batch, Grid, Grids, Shape};

/// One thread for each row, column and box: 27 for a 9×9 grid, named `row-1` to `box-9`.
///
/// Each worker checks its own unit and reports over a crossbeam channel, and the verdict is made
/// from those reports. The threads stand between calls and end when the pool is dropped. Any number
/// of threads may call it at once. A worker that panics makes that call an error, and the pool goes on.
///
/// ```
/// use ninefold::{Shape, WorkerPool};
/// let pool = WorkerPool::new(Shape::CLASSIC)?;
/// let verdict = pool.check(&format!("7{}7", ".".repeat(79)).parse()?)?;
/// assert!(verdict.is_valid());
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Debug)]
pub struct WorkerPool {
    shape: Shape,
    inboxes: Vec<Sender<Job>>,
    threads: Vec<JoinHandle<()>>,
}

/// Grids that all workers share. The reply channel is the call's own, so calls cannot mix.
struct Job {
    cells: Arc<[u8]>,
    reply: Sender<Report>,
}

/// One worker's word on its unit in every grid of a job.
struct Report {
    unit: usize,
    /// `None` if the worker panicked.
    marks: Option<Vec<Marks>>,
    started: Instant,
    finished: Instant,
}

impl WorkerPool {
    /// Starts the workers, or fails if the system refuses a thread.
    ///
    /// ```
    /// let twelve_workers = ninefold::WorkerPool::new(ninefold::Shape::new(4)?)?;
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn new(shape: Shape) -> Result<Self> {
        Self::with_check(shape, check_unit)
    }

    pub(super) fn with_check(
        shape: Shape,
        check: impl Fn(&[u8], &[u16]) -> Marks + Copy + Send + 'static,
    ) -> Result<Self> {
        let mut pool = Self { shape, inboxes: Vec::new(), threads: Vec::new() };
        for (number, unit) in shape.units().enumerate() {
            let (inbox, jobs) = unbounded();
            let builder = thread::Builder::new().name(unit.worker_name());
            let thread = builder.spawn(move || serve(shape, number, check, &jobs));
            pool.threads.push(thread.map_err(Error::thread_refused)?);
            pool.inboxes.push(inbox);
        }
        Ok(pool)
    }

    /// Checks that no digit repeats in a grid of the pool's shape. For the other levels of
    /// [`Expect`], use an [`Engine`](crate::Engine) with [`Strategy::Workers`](crate::Strategy::Workers).
    ///
    /// ```
    /// let pool = ninefold::WorkerPool::new(ninefold::Shape::new(4)?)?;
    /// assert_eq!(pool.check(&"1..1 .... .... ....".parse()?)?.conflicts().len(), 1);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn check(&self, grid: &Grid) -> Result<Verdict> {
        Ok(self.verdicts(grid.view())?.remove(0))
    }

    /// Checks many grids with one message to each worker, which costs far less than one for each grid.
    ///
    /// ```
    /// use ninefold::{Batch, Shape, WorkerPool};
    /// let batch = Batch::from_cells(Shape::CLASSIC, [[0; 81], [5; 81]].concat())?;
    /// let verdicts = WorkerPool::new(Shape::CLASSIC)?.check_batch(&batch)?;
    /// assert!(verdicts[0].is_valid() && !verdicts[1].is_valid());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn check_batch(&self, batch: &Batch) -> Result<Vec<Verdict>> {
        self.verdicts(batch.view())
    }

    fn verdicts(&self, grids: Grids<'_>) -> Result<Vec<Verdict>> {
        let rulings = Rulings::of_grids(self.scan(grids)?, Expect::Consistent);
        Ok((0..grids.len()).map(|index| rulings.verdict(grids, index, None)).collect())
    }

    /// Hands the grids to every worker, and gives `take` each report with its marks as it comes in.
    fn collect(&self, grids: Grids<'_>, mut take: impl FnMut(&Report, &[Marks])) -> Result<()> {
        grids.require_shape(self.shape)?;
        let gone = || Error::new(ErrorKind::Thread, "a worker has gone");
        let (cells, (reply, reports)) = (Arc::<[u8]>::from(grids.cells), bounded(self.inboxes.len()));
        for inbox in &self.inboxes {
            inbox.send(Job { cells: Arc::clone(&cells), reply: reply.clone() }).map_err(|_| gone())?;
        }
        // With our own sender dropped, a lost worker closes the channel instead of leaving us waiting.
        drop(reply);

        for _ in &self.inboxes {
            let report = reports.recv().map_err(|_| gone())?;
            let panicked = || {
                let name = self.shape.unit(report.unit).worker_name();
                Error::new(ErrorKind::Thread, format_args!("worker {name} panicked"))
            };
            take(&report, report.marks.as_ref().ok_or_else(panicked)?);
        }
        Ok(())
    }
}

impl Scan for WorkerPool {
    fn scan(&self, grids: Grids<'_>) -> Result<Findings> {
        let mut findings = Findings::clean(grids.len());
        self.collect(grids, |report, marks| {
            marks.iter().enumerate().for_each(|(grid, &marks)| findings.note(grid, report.unit, marks));
        })?;
        findings.sort();
        Ok(findings)
    }

    fn threads(&self, _: Shape) -> usize {
        self.threads.len()
    }

    fn trace(&self, grid: Grids<'_>) -> Result<Vec<Span>> {
        let (mut spans, began) = (Vec::with_capacity(self.threads.len()), Instant::now());
        self.collect(grid, |report, marks| {
            spans.push(Span {
                reported: began.elapsed(),
                name: self.shape.unit(report.unit).worker_name(),
                thread: report.unit,
                started: report.started - began,
                finished: report.finished - began,
                ok: !marks[0].has(Marks::REPEAT),
            });
        })?;
        spans.sort_by_key(|span| span.thread);
        Ok(spans)
    }
}

fn serve(shape: Shape, unit: usize, check: impl Fn(&[u8], &[u16]) -> Marks, jobs: &Receiver<Job>) {
    let positions = UnitTable::of(shape).get(unit);
    for job in jobs {
        let started = Instant::now();
        let work = || job.cells.chunks_exact(shape.cell_count()).map(|grid| check(grid, positions)).collect();
        let marks = catch_unwind(AssertUnwindSafe(work)).ok();
        // The caller stops listening after another worker's panic.
        job.reply.send(Report { unit, marks, started, finished: Instant::now() }).ok();
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        self.inboxes.clear();
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}
