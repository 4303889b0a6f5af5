//! The clock and the system's counters, behind a trait so that tests can fake them.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Default)]
pub(super) struct Measurement {
    pub wall: Duration,
    /// CPU time and context switches of all threads, where the system gives them.
    pub usage: Option<(Duration, u64)>,
}

pub(super) trait Meter {
    /// What `work` takes.
    fn measure<T>(&self, work: impl FnOnce() -> T) -> (T, Measurement);
}

pub(super) struct SystemMeter;

impl Meter for SystemMeter {
    fn measure<T>(&self, work: impl FnOnce() -> T) -> (T, Measurement) {
        let (before, started) = (usage(), Instant::now());
        let result = work();
        let wall = started.elapsed();
        let usage = before
            .zip(usage())
            .map(|(before, after)| (after.0.saturating_sub(before.0), after.1.saturating_sub(before.1)));
        (result, Measurement { wall, usage })
    }
}

#[cfg(unix)]
fn usage() -> Option<(Duration, u64)> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let used = getrusage(UsageWho::RUSAGE_SELF).ok()?;
    let microseconds = (used.user_time() + used.system_time()).num_microseconds();
    let switches = used.voluntary_context_switches() + used.involuntary_context_switches();
    Some((Duration::from_micros(microseconds as u64), switches as u64))
}

#[cfg(not(unix))]
fn usage() -> Option<(Duration, u64)> {
    None
}
