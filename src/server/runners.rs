//! The threads that run batches.
//!
//! They stay between batches. The system's allocator keeps what a thread has freed for that thread, so with new
//! threads for each batch the service's memory would grow for a long time.

use std::sync::{Mutex, PoisonError};

use crate::engine::{Engine, EngineBuilder};
use crate::error::Result;
use crate::parallel::{Strategy, Threads};

struct Runner {
    engine: Engine,
    /// One thread, which calls the engine.
    caller: Threads,
}

/// It makes as many runners as batches run at once.
pub(super) struct Runners {
    settings: EngineBuilder,
    idle: Mutex<Vec<Runner>>,
}

impl Runners {
    pub fn new(settings: EngineBuilder) -> Self {
        // Always rayon: a pool of workers would let a client start 675 threads with one large grid.
        Self { settings: settings.strategy(Strategy::Rayon), idle: Mutex::default() }
    }

    /// Waits until `work` is done.
    pub fn run<T: Send>(&self, work: impl FnOnce(&Engine) -> Result<T> + Send) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let standing = idle().pop();
        let runner = match standing {
            Some(runner) => runner,
            None => Runner { engine: self.settings.clone().build()?, caller: Threads::one() },
        };
        let outcome = runner.caller.pool()?.install(|| work(&runner.engine));
        idle().push(runner);
        outcome
    }
}
