use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Result};

/// A flag by which any thread can ask a job to stop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::new(ErrorKind::Cancelled, "the job was cancelled")) } else { Ok(()) }
    }
}

/// How long the search of one puzzle may take.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub timeout: Duration,
    pub cancel: Cancel,
}

impl Budget {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    pub fn start(&self) -> Deadline {
        Deadline { started: Instant::now(), budget: self.clone() }
    }

    /// What is left of this budget once some of it is spent.
    pub fn less(&self, spent: Duration) -> Self {
        Self { timeout: self.timeout.saturating_sub(spent), cancel: self.cancel.clone() }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { timeout: Self::DEFAULT_TIMEOUT, cancel: Cancel::default() }
    }
}

/// A budget whose clock is running.
#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    started: Instant,
    budget: Budget,
}

impl Deadline {
    pub fn cancelled(&self) -> bool {
        self.budget.cancel.is_set()
    }

    pub fn passed(&self) -> bool {
        self.cancelled() || self.started.elapsed() >= self.budget.timeout
    }

    pub fn remaining(&self) -> Budget {
        self.budget.less(self.started.elapsed())
    }
}
