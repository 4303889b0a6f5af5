//! Plain sentences, computed from the figures. A result is faster only if the intervals do not overlap.

use super::{Cores, Estimate, Sweep, Timing, lessons, nanoseconds, three_digits};
use crate::parallel::Strategy;
use crate::words::Named;
use crate::words::{counted, grouped};

/// The timings of each configuration along a sweep, in order of first appearance.
pub(crate) fn series<'a>(timings: impl IntoIterator<Item = &'a Timing>) -> Vec<(String, Vec<&'a Timing>)> {
    let mut all: Vec<(String, Vec<&Timing>)> = Vec::new();
    for timing in timings {
        let label = timing.setup.label();
        match all.iter_mut().find(|(name, _)| *name == label) {
            Some((_, points)) => points.push(timing),
            None => all.push((label, vec![timing])),
        }
    }
    all
}

const MOST_CONCLUSIONS: usize = 5;
pub(super) const TOO_FEW_RUNS: &str = "These are too few runs to compare anything; use at least 6.";

/// Each sweep gives one sentence at most, and they are in order of weight.
pub(super) fn draw(timings: &[Timing]) -> Vec<String> {
    if timings.iter().any(|timing| timing.time.confidence < 0.95) {
        return vec![TOO_FEW_RUNS.to_owned()];
    }
    let of = |sweep: Sweep| -> Vec<&Timing> {
        timings.iter().filter(|timing| timing.setup.sweep == sweep && !timing.setup.is_baseline()).collect()
    };
    let mut race = of(Sweep::Race);
    race.sort_by(|a, b| a.time.median.total_cmp(&b.time.median));
    let sentences = [
        new_threads(&race),
        workers(&race),
        whole_grids(&race),
        first_gain_by_side(&of(Sweep::Side)),
        kernel(&race),
        first_gain_by_batch(&of(Sweep::Batch)),
        best_thread_count(&of(Sweep::Threads)),
        best_thread_count(&of(Sweep::Sharing)),
        early_exit(&of(Sweep::Invalid)),
    ];
    sentences.into_iter().flatten().take(MOST_CONCLUSIONS).collect()
}

/// What one sweep shows.
pub(super) fn of_sweep(sweep: Sweep, timings: &[Timing], cores: Cores) -> Vec<String> {
    let own: Vec<&Timing> =
        timings.iter().filter(|timing| timing.setup.sweep == sweep && !timing.setup.is_baseline()).collect();
    if own.iter().any(|timing| timing.time.confidence < 0.95) {
        return Vec::new();
    }
    match sweep {
        Sweep::Race => Vec::new(),
        Sweep::Threads => lessons::scaling(&own, cores),
        Sweep::Sharing => {
            [best_thread_count(&own), lessons::about_sharing(&own, cores)].into_iter().flatten().collect()
        }
        Sweep::Batch => Vec::from_iter(first_gain_by_batch(&own)),
        Sweep::Side => [first_gain_by_side(&own), whole_grids_by_side(&own)].into_iter().flatten().collect(),
        Sweep::Invalid => Vec::from_iter(early_exit(&own)),
        Sweep::Reporting => lessons::reporting(&own, cores),
    }
}

/// Spawning threads varies on any machine, so it takes more than a few wide intervals. One that hides a large
/// difference is enough. Each time comes with its sequential baseline.
pub(super) fn warning(
    mut times: impl ExactSizeIterator<Item = (Estimate, Estimate)> + Clone,
) -> Option<String> {
    let (all, noisy) = (times.len(), times.clone().filter(|(time, _)| time.is_noisy()).count());
    let hides_much = |(time, baseline): (Estimate, Estimate)| {
        time.is_unclear_against(&baseline) && !(0.5..=2.0).contains(&(time.median / baseline.median))
    };
    (3 * noisy > all || times.any(hides_much)).then(|| {
        format!(
            "The runs were noisy: {noisy} of {all} timings varied by more than 50%. \
             Close other programs, or ask for more runs."
        )
    })
}

/// As in "2 times as fast as one thread", where `name` is that of the `other`.
pub(super) fn against(time: &Estimate, other: &Estimate, name: &str) -> String {
    if time.is_below(other) {
        format!("{} times as fast as {name}", three_digits(other.median / time.median))
    } else if other.is_below(time) {
        format!("{} times as long as {name}", three_digits(time.median / other.median))
    } else {
        format!("with no clear difference from {name}")
    }
}

/// As in "it takes 5 ns a grid, which is …".
fn time_and_ratio(timing: &Timing) -> String {
    format!(
        "{} a grid, {}",
        nanoseconds(timing.time.median),
        against(&timing.time, &timing.baseline, "one thread")
    )
}

/// The race is in order of time, here and below.
fn new_threads(race: &[&Timing]) -> Option<String> {
    let slowest = race.iter().rfind(|timing| !timing.setup.entrant.strategy.takes_batches())?;
    Some(format!(
        "Starting new threads for each grid, {} takes {}.",
        slowest.label(),
        time_and_ratio(slowest)
    ))
}

fn workers(race: &[&Timing]) -> Option<String> {
    let mut both = race.iter().filter(|timing| timing.setup.entrant.strategy == Strategy::Workers);
    let Some(one_by_one) = both.clone().find(|timing| timing.setup.is_one_by_one()) else {
        return Some(format!("The workers take {}.", time_and_ratio(both.next()?)));
    };
    let at_once = both.find(|timing| !timing.setup.is_one_by_one())?;
    Some(format!(
        "Given grids one by one, the workers take {}. Given {} in one message, they take {}.",
        time_and_ratio(one_by_one),
        grouped(at_once.grids as u64),
        time_and_ratio(at_once)
    ))
}

fn whole_grids(race: &[&Timing]) -> Option<String> {
    let rayon = race.iter().find(|timing| timing.setup.entrant.name() == Strategy::Rayon.name())?;
    Some(format!(
        "With whole grids for {}, rayon takes {}.",
        counted(rayon.threads as u64, "thread"),
        time_and_ratio(rayon)
    ))
}

fn kernel(race: &[&Timing]) -> Option<String> {
    let alone = race.iter().find(|timing| timing.setup.entrant.kernel && timing.threads == 1)?;
    Some(format!("With vector instructions and no more threads, simd takes {}.", time_and_ratio(alone)))
}

/// The earliest timing along a sweep from which one strategy beats one thread at every later point.
fn first_lasting_gain<'a>(timings: &[&'a Timing]) -> Option<&'a Timing> {
    let start_of_gain = |(_, points): (String, Vec<&'a Timing>)| {
        points.into_iter().rev().take_while(|timing| timing.time.is_below(&timing.baseline)).last()
    };
    series(timings.iter().copied())
        .into_iter()
        .filter_map(start_of_gain)
        .min_by_key(|timing| timing.setup.point)
}

/// Rayon never shares a grid, so the side says nothing about it.
fn first_gain_by_side(timings: &[&Timing]) -> Option<String> {
    let sharing: Vec<&Timing> =
        timings.iter().copied().filter(|timing| timing.setup.entrant.strategy != Strategy::Rayon).collect();
    let largest = sharing.last()?.setup.point;
    Some(match first_lasting_gain(&sharing) {
        Some(first) => format!(
            "Sharing a grid among threads pays from side {} on, with {}.",
            first.setup.point,
            first.label()
        ),
        None => format!("Up to side {largest}, sharing a grid among threads shows no lasting gain."),
    })
}

fn whole_grids_by_side(timings: &[&Timing]) -> Option<String> {
    let rayon = timings.iter().filter(|timing| timing.setup.entrant.strategy == Strategy::Rayon);
    let (gains, sides) =
        (rayon.clone().filter(|timing| timing.time.is_below(&timing.baseline)).count(), rayon.count());
    (sides > 0).then(|| format!("rayon gives each thread whole grids, and is clearly faster than one thread at {gains} of the {sides} sides."))
}

fn first_gain_by_batch(timings: &[&Timing]) -> Option<String> {
    let grids = |timing: &Timing| counted(timing.setup.point as u64, "grid");
    Some(match first_lasting_gain(timings) {
        Some(first) => format!("From {} in a message on, {} beats one thread.", grids(first), first.label()),
        None => format!(
            "Up to {} in a message, no pool shows a lasting gain over one thread.",
            grids(timings.last()?)
        ),
    })
}

fn best_thread_count(timings: &[&Timing]) -> Option<String> {
    let best = timings.iter().min_by(|a, b| a.time.median.total_cmp(&b.time.median))?;
    // More threads must show a gain that stands clear of the noise.
    let is_as_good =
        |other: &&&Timing| other.setup.entrant == best.setup.entrant && !best.time.is_below(&other.time);
    let fewest = timings.iter().find(is_as_good)?;
    let threads = counted(fewest.setup.point as u64, "thread");
    Some(format!(
        "At side {}, {} shows no clear gain past {threads}, where it takes {}.",
        fewest.side,
        fewest.label(),
        time_and_ratio(fewest)
    ))
}

/// About the heat with the most invalid grids.
fn early_exit(timings: &[&Timing]) -> Option<String> {
    let early = timings.iter().rfind(|timing| timing.setup.early_exit && timing.threads > 1)?;
    let full = timings
        .iter()
        .rfind(|timing| !timing.setup.early_exit && timing.setup.entrant == early.setup.entrant)?;
    let name = early.setup.entrant.name();
    Some(if early.time.is_below(&full.time) {
        let gain = three_digits(full.time.median / early.time.median);
        format!(
            "Where {}% of the grids are invalid, stopping at the first repeat makes {name} {gain} times as fast.",
            early.setup.point
        )
    } else {
        format!("Stopping at the first repeat shows no clear gain for {name}.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::plan::{Entrant, Setup};

    fn sweep(times: [f64; 3], spread: f64) -> Vec<Timing> {
        let timing = |(point, time): (usize, f64)| {
            let entrant = Entrant { strategy: Strategy::Workers, kernel: false };
            let setup = Setup {
                sweep: Sweep::Side,
                point,
                entrant,
                threads: 1,
                batch: None,
                early_exit: false,
                reporting: None,
            };
            let [time, baseline] =
                [time, 10.0].map(|ns| Estimate::of(&[ns - 1.0, ns, ns, ns, ns, ns + spread]));
            Timing {
                setup,
                side: point,
                threads: 1,
                grids: 1,
                available: 1,
                invalid: 0,
                runs: 6,
                time,
                baseline,
                cpu: None,
                switches: None,
            }
        };
        [4, 9, 16].into_iter().zip(times).map(timing).collect()
    }

    #[test]
    fn a_threshold_needs_every_later_point_and_no_overlap() {
        assert_eq!(
            draw(&sweep([20.0, 5.0, 4.0], 1.0)),
            ["Sharing a grid among threads pays from side 9 on, with workers."]
        );
        for times in [[20.0, 9.0, 9.0], [5.0, 20.0, 20.0]] {
            assert_eq!(
                draw(&sweep(times, 1.0)),
                ["Up to side 16, sharing a grid among threads shows no lasting gain."]
            );
        }
    }

    #[test]
    fn wide_intervals_get_a_warning() {
        let warning_at =
            |spread| warning(sweep([20.0; 3], spread).iter().map(|timing| (timing.time, timing.baseline)));
        assert_eq!(warning_at(1.0), None);
        assert!(warning_at(30.0).unwrap().contains("3 of 3"));
    }
}
