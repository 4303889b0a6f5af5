//! What more threads gain: speed-up, efficiency, Amdahl's law, and the cores that limit them.

use std::collections::BTreeSet;

use crate::parallel::Threads;

/// One thread's time as a multiple of that of `threads`.
#[derive(Clone, Copy)]
pub(crate) struct Speedup {
    pub factor: f64,
    pub threads: usize,
}

impl Speedup {
    pub fn efficiency(self) -> f64 {
        self.factor / self.threads as f64
    }

    /// By Karp and Flatt: the share of the work that would have to be serial for Amdahl's law to give this speed-up.
    /// It is above 1 where threads lose, and below 0 where they gain more than their number.
    pub fn serial_fraction(self) -> Option<f64> {
        let share = 1.0 / self.threads as f64;
        (self.threads > 1).then(|| (1.0 / self.factor - share) / (1.0 - share))
    }
}

/// The speed-up by Amdahl's law.
pub(crate) fn amdahl(serial_fraction: f64, threads: f64) -> f64 {
    1.0 / (serial_fraction + (1.0 - serial_fraction) / threads)
}

#[derive(Clone, Copy)]
pub(crate) struct Cores {
    /// How many threads can run at once.
    pub logical: usize,
    /// Fewer if some of those share a core. A virtual machine may hide that.
    pub physical: usize,
}

impl Cores {
    pub fn of_this_process() -> Self {
        let logical = Threads::cores();
        let siblings_of = |cpu| {
            std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"))
                .ok()
        };
        let cores: Option<BTreeSet<String>> = allowed_processors().into_iter().map(siblings_of).collect();
        Self {
            logical,
            physical: cores
                .filter(|cores| !cores.is_empty())
                .map_or(logical, |cores| cores.len().min(logical)),
        }
    }
}

#[cfg(target_os = "linux")]
fn allowed_processors() -> Vec<usize> {
    use nix::sched::{CpuSet, sched_getaffinity};

    let allowed = sched_getaffinity(nix::unistd::Pid::from_raw(0)).unwrap_or_default();
    (0..CpuSet::count()).filter(|&cpu| allowed.is_set(cpu) == Ok(true)).collect()
}

#[cfg(not(target_os = "linux"))]
fn allowed_processors() -> Vec<usize> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn karp_and_flatt_undo_amdahl() {
        let speedup = Speedup { factor: amdahl(0.25, 4.0), threads: 4 };
        assert!(
            (speedup.factor - 16.0 / 7.0).abs() < 1e-9
                && (speedup.serial_fraction().unwrap() - 0.25).abs() < 1e-9
        );
        assert_eq!(Speedup { factor: 1.0, threads: 1 }.serial_fraction(), None);
    }
}
