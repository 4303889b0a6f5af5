//! The thread strategies, one file each, and an ordered, bounded chunk pipeline.

pub(crate) mod pipeline;
mod rayon;
mod sequential;
#[cfg(test)]
mod tests;
mod workers;

pub(crate) use self::rayon::{Rayon, Threads};
pub(crate) use sequential::Sequential;
pub use workers::WorkerPool;

use crate::check::Findings;
use crate::error::Result;
use crate::grid::Grids;
use crate::words::named_enum;

named_enum! {
    /// How the units of grids are shared among threads. Verdicts are the same for all of them.
    ///
    /// ```
    /// use ninefold::{Engine, Strategy};
    /// let engine = Engine::builder().strategy(Strategy::Workers).build()?;
    /// assert!(engine.check(&"1234 3412 2143 4321".parse()?, Default::default())?.is_valid());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    #[derive(Default)]
    pub enum Strategy {
        /// `Workers` for a single grid, `Rayon` for more.
        #[default]
        Auto = "auto",
        /// One thread.
        Sequential = "sequential",
        /// A standing pool with one thread for each unit: see [`WorkerPool`].
        Workers = "workers",
        /// Whole grids, spread over all cores.
        Rayon = "rayon",
    }
}

impl Strategy {
    pub(crate) fn resolve(self, single_grid: bool) -> Self {
        match self {
            Self::Auto if single_grid => Self::Workers,
            Self::Auto => Self::Rayon,
            chosen => chosen,
        }
    }
}

/// The one interface of the strategies: check every unit of every grid.
pub(crate) trait Scan: Send + Sync {
    fn scan(&self, grids: Grids<'_>) -> Result<Findings>;
}
