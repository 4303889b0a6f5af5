//! What the sweeps over threads and over ways of reporting show, in sentences that are computed from their figures.

use super::conclusion::against;
use super::reporting::Reporting;
use super::scaling::Cores;
use super::{Timing, percent, three_digits};
use crate::words::{Named, counted};

/// Below this efficiency with whole grids, the threads cannot all have had a core to themselves.
const EFFICIENCY_OF_REAL_CORES: f64 = 0.65;
const NEARLY_IDEAL_EFFICIENCY: f64 = 0.97;

/// The timing that Amdahl's curve is drawn through, and its serial fraction from 0 to 1. It is the one with the most
/// threads that have a physical core each, or else the first with more than one.
pub(crate) fn amdahl_fit<'a>(timings: &[&'a Timing], cores: Cores) -> Option<(&'a Timing, f64)> {
    let mut parallel = timings.iter().filter(|timing| timing.threads > 1);
    let timing = parallel.clone().rfind(|timing| timing.threads <= cores.physical).or(parallel.next())?;
    Some((timing, timing.speedup().serial_fraction()?.clamp(0.0, 1.0)))
}

/// For the sweep over the threads of the pool.
pub(super) fn scaling(timings: &[&Timing], cores: Cores) -> Vec<String> {
    let Some((timing, serial)) = amdahl_fit(timings, cores) else { return Vec::new() };
    let (speedup, threads) = (timing.speedup(), timing.threads);
    let measured = format!(
        "On {threads} threads the speed-up is {}, an efficiency of {}.",
        three_digits(speedup.factor),
        percent(speedup.efficiency())
    );
    let law = if !timing.time.is_below(&timing.baseline) {
        "That is no clear gain, so it says little about Amdahl's law.".to_owned()
    } else if threads > cores.physical {
        "These threads have no physical core each, so that says little about Amdahl's law.".to_owned()
    } else if let Some(faster) = timings.iter().find(|other| other.speedup().factor * serial > 1.0) {
        format!(
            "Amdahl's curve through that point never reaches the {} of {}, so the timings are too unsteady to give a limit.",
            three_digits(faster.speedup().factor),
            counted(faster.threads as u64, "thread")
        )
    } else if speedup.efficiency() >= NEARLY_IDEAL_EFFICIENCY {
        "That is about all that they can give, so Amdahl's curve lies on or near the ideal line.".to_owned()
    } else {
        format!(
            "By Karp and Flatt's formula, {} of the work behaves as serial. Amdahl's law then allows {} at most, on any number of cores.",
            if serial < 0.01 { "under 1%".to_owned() } else { percent(serial) },
            three_digits(1.0 / serial)
        )
    };
    let mut sentences = vec![measured, law];
    if threads <= cores.physical && speedup.efficiency() < EFFICIENCY_OF_REAL_CORES {
        sentences.push(
            "Whole grids need no sharing, so either there was too little work, or other programs ran, or the cores are threads of one physical core."
                .to_owned(),
        );
    }
    let most = timings.iter().map(|timing| timing.threads).max().unwrap_or(1);
    sentences.extend(about_cores(
        most,
        cores,
        "Amdahl's curve assumes a core for each thread, so it does not hold there.",
    ));
    sentences
}

/// For the sweep in which threads share one grid.
pub(super) fn about_sharing(timings: &[&Timing], cores: Cores) -> Option<String> {
    about_cores(
        timings.last()?.threads,
        cores,
        "Each further thread costs its start, but brings no core of its own.",
    )
}

/// Says where some number of `threads` has no physical core for each, and then what follows from that.
fn about_cores(threads: usize, Cores { logical, physical }: Cores, consequence: &str) -> Option<String> {
    let sharing = (physical < logical && threads > physical).then(|| {
        format!(
            "From {} threads on, some share a physical core, of which there {}.",
            physical + 1,
            there_are(physical)
        )
    });
    let waiting = (threads > logical).then(|| {
        format!(
            "From {} threads on, they outnumber the {} and must take turns.",
            logical + 1,
            counted(logical as u64, "core")
        )
    });
    let facts: Vec<String> = sharing.into_iter().chain(waiting).collect();
    (!facts.is_empty()).then(|| format!("{} {consequence}", facts.join(" ")))
}

fn there_are(count: usize) -> String {
    format!("{} {count}", if count == 1 { "is" } else { "are" })
}

/// For the sweep over ways of reporting.
pub(super) fn reporting(timings: &[&Timing], cores: Cores) -> Vec<String> {
    let way = |wanted: Reporting| timings.iter().find(|timing| timing.setup.reporting == Some(wanted));
    let compare = |first: Reporting, second: Reporting| {
        Some(against(&way(first)?.time, &way(second)?.time, second.name()))
    };
    let sentences = || {
        let (packed, padded) = (way(Reporting::Packed)?, way(Reporting::Padded)?);
        let false_sharing = if padded.threads.min(cores.physical) < 2 {
            "False sharing takes two threads on two cores, so this says nothing about it."
        } else if padded.time.is_below(&packed.time) {
            "The threads of both share no counter, so that is the cost of false sharing: one cache line moves between the cores."
        } else {
            "So false sharing does not show here."
        };
        let mut sentences = vec![
            format!(
                "On {}, padded runs {}.",
                counted(padded.threads as u64, "thread"),
                against(&padded.time, &padded.baseline, "sequential, which reports nothing")
            ),
            format!("packed runs {}. {false_sharing}", compare(Reporting::Packed, Reporting::Padded)?),
            format!(
                "mutex runs {}, and spinlock {}.",
                compare(Reporting::Mutex, Reporting::Atomic)?,
                compare(Reporting::Spinlock, Reporting::Mutex)?
            ),
            format!("channel runs {}.", compare(Reporting::Channel, Reporting::Mutex)?),
        ];
        let consequence = "Threads on one core share its cache, which hides false sharing, and a spinlock may wait for a thread that is not running.";
        sentences.extend(about_cores(padded.threads, cores, consequence));
        Some(sentences)
    };
    sentences().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_without_a_core_of_their_own_are_named() {
        let about = |threads, logical, physical| about_cores(threads, Cores { logical, physical }, "So.");
        assert_eq!(about(4, 8, 4), None);
        assert_eq!(
            about(2, 2, 1).unwrap(),
            "From 2 threads on, some share a physical core, of which there is 1. So."
        );
        assert_eq!(
            about(8, 2, 2).unwrap(),
            "From 3 threads on, they outnumber the 2 cores and must take turns. So."
        );
    }
}
