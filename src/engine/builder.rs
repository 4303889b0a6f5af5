use std::time::Duration;

use super::Engine;
use crate::error::Result;
use crate::parallel::{Strategy, Threads};
use crate::simd::{Level, Simd};
use crate::solve::Budget;

/// The settings of an [`Engine`].
///
/// ```
/// let engine = ninefold::Engine::builder().threads(1).timeout(std::time::Duration::from_secs(1)).build()?;
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct EngineBuilder {
    strategy: Strategy,
    simd: Simd,
    threads: Option<usize>,
    timeout: Option<Duration>,
}

impl EngineBuilder {
    /// How units are shared among threads.
    ///
    /// ```
    /// assert!(ninefold::Engine::builder().strategy(ninefold::Strategy::Sequential).build().is_ok());
    /// ```
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// The instruction set, which this processor must have.
    ///
    /// ```
    /// assert!(ninefold::Engine::builder().simd(ninefold::Simd::Scalar).build().is_ok());
    /// ```
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// The threads of the rayon pool, or of `Chunk`, `Cyclic` and `Dynamic`: 1 to 1,024, by default all cores.
    ///
    /// ```
    /// assert!(ninefold::Engine::builder().threads(0).build().is_err());
    /// ```
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The search budget for one puzzle. The default is ten seconds.
    ///
    /// ```
    /// let engine = ninefold::Engine::builder().timeout(std::time::Duration::from_millis(1)).build()?;
    /// assert_eq!(engine.count_solutions(&".".repeat(81).parse()?, u64::MAX)?, None);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Checks the settings and makes the engine. No thread starts yet.
    ///
    /// ```
    /// assert!(ninefold::Engine::builder().build().is_ok());
    /// ```
    pub fn build(self) -> Result<Engine> {
        let threads = Threads::new(self.threads)?;
        let budget = Budget { timeout: self.timeout.unwrap_or(Budget::DEFAULT_TIMEOUT), ..Budget::default() };
        Ok(Engine::assemble(self.strategy, Level::new(self.simd)?, threads, budget))
    }
}
