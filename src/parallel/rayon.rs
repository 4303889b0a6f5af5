//! Whole grids, spread over a rayon pool.

use std::num::NonZero;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Scan;
use crate::check::{self, Report};
use crate::error::{Error, Result};
use crate::model::{Grids, Rules};
use crate::simd::Level;

/// A rayon pool of our own, started on first use. One thread means the caller's.
#[derive(Debug, Default)]
pub(crate) struct Threads {
    wanted: Option<usize>,
    count: OnceLock<usize>,
    pool: OnceLock<ThreadPool>,
}

impl Threads {
    pub const MOST: usize = 1024;

    /// `None` means all cores.
    pub fn new(wanted: Option<usize>) -> Result<Self> {
        match wanted {
            Some(0) => Err(Error::invalid("at least one thread is needed")),
            Some(count) if count > Self::MOST => {
                Err(Error::limit(format_args!("{count} threads is past the limit of {}", Self::MOST)))
            }
            _ => Ok(Self { wanted, ..Self::default() }),
        }
    }

    pub fn one() -> Self {
        Self { wanted: Some(1), ..Self::default() }
    }

    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }

    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| self.wanted.unwrap_or_else(Self::cores))
    }

    pub fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let builder = ThreadPoolBuilder::new().num_threads(self.count());
        let pool = builder.thread_name(|index| format!("rayon-{}", index + 1)).build();
        let pool = pool.map_err(Error::thread_refused)?;
        Ok(self.pool.get_or_init(|| pool))
    }

    /// Cuts `0..total` into ranges of `size`, runs `work` on each, and returns the results in order.
    pub fn map_ranges<T: Send>(
        &self,
        total: usize,
        size: usize,
        work: impl Fn(Range<usize>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let pieces = 0..total.div_ceil(size);
        let piece = |number: usize| work(number * size..total.min((number + 1) * size));
        if pieces.len() <= 1 || self.count() == 1 {
            return pieces.map(piece).collect();
        }
        self.pool()?.install(|| pieces.into_par_iter().with_max_len(1).map(piece).collect())
    }
}

pub(super) struct Rayon {
    pub threads: Threads,
    pub level: Level,
}

impl Scan for Rayon {
    fn scan(&self, rules: &Rules, grids: Grids<'_>) -> Result<Report> {
        let piece_size = grids.len().div_ceil(4 * self.threads.count()).clamp(1, 4096);
        let pieces = grids.cells.par_chunks(piece_size * grids.shape.cell_count());
        let scan = |cells| check::scan_houses(self.level, rules, Grids { cells, ..grids });
        // Even one grid enters the pool, or a comparison would time the caller's thread under this name.
        let reports: Vec<Report> = self.threads.pool()?.install(|| pieces.map(scan).collect());
        let mut whole = Report::default();
        for report in reports {
            whole.append(report);
        }
        Ok(whole)
    }

    #[cfg(feature = "cli")]
    fn threads(&self, _: &Rules) -> usize {
        self.threads.count()
    }
}
