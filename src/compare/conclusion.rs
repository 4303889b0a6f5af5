//! Plain sentences, computed from the figures. A result is faster only if the intervals do not overlap.

use super::{Sweep, Timing, nanoseconds, three_digits};
use crate::words::{counted, grouped, list};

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

pub(super) fn draw(timings: &[Timing]) -> Vec<String> {
    if timings.iter().any(|timing| timing.time.confidence < 0.95) {
        return vec!["These are too few runs to compare anything; use at least 6.".to_owned()];
    }
    let of = |sweep| timings.iter().filter(move |timing| timing.setup.sweep == sweep);
    let mut sentences = race(of(Sweep::Race).collect());
    for sweep in [Sweep::Threads, Sweep::Sharing] {
        sentences.extend(
            series(of(sweep).filter(|timing| !timing.setup.is_baseline()))
                .iter()
                .filter_map(best_thread_count),
        );
    }
    sentences.extend(thresholds(of(Sweep::Batch), "batch size", |size| {
        format!("{} a message", counted(size as u64, "grid"))
    }));
    sentences.extend(thresholds(of(Sweep::Side), "side", |side| format!("side {side}")));
    sentences.extend(early_exit(&of(Sweep::Invalid).collect::<Vec<_>>()));
    sentences
}

fn against_one_thread(timing: &Timing) -> String {
    if timing.time.is_below(&timing.baseline) {
        format!("{}× as fast as one thread", three_digits(1.0 / timing.ratio()))
    } else if timing.baseline.is_below(&timing.time) {
        format!("{}× as slow as one thread", three_digits(timing.ratio()))
    } else {
        "not to be told apart from one thread".to_owned()
    }
}

fn race(mut timings: Vec<&Timing>) -> Vec<String> {
    timings.sort_by(|a, b| a.time.median.total_cmp(&b.time.median));
    let mut sentences = Vec::new();
    let threaded =
        || timings.iter().filter(|timing| !timing.setup.entrant.kernel && !timing.setup.is_baseline());
    let kernel = timings.iter().find(|timing| timing.setup.entrant.kernel && timing.threads == 1);
    let slowest = threaded().skip(1).last();
    for (timing, what) in [
        (threaded().next(), "The quickest threading"),
        (slowest, "The slowest"),
        (kernel, "The vector kernel alone"),
    ] {
        sentences.extend(timing.map(|timing| {
            let (name, time) = (timing.setup.label(), nanoseconds(timing.time.median));
            format!("{what}, {name}, takes {time} a grid: {}.", against_one_thread(timing))
        }));
    }
    let mut alike: Vec<Vec<&Timing>> = Vec::new();
    for &timing in &timings {
        match alike
            .last_mut()
            .filter(|group| group.iter().all(|other| !other.time.differs_from(&timing.time)))
        {
            Some(group) => group.push(timing),
            None => {
                let overlapping =
                    alike.last().into_iter().flatten().filter(|other| !other.time.differs_from(&timing.time));
                alike.push(overlapping.copied().chain([timing]).collect());
            }
        }
    }
    for group in alike.iter().filter(|group| group.len() > 1) {
        sentences.push(format!(
            "These cannot be told apart: {}.",
            list(group.iter().map(|timing| timing.setup.label()), "and")
        ));
    }
    sentences
}

fn best_thread_count((name, points): &(String, Vec<&Timing>)) -> Option<String> {
    let best = points.iter().min_by(|a, b| a.time.median.total_cmp(&b.time.median))?;
    // More threads must show a gain that stands clear of the noise.
    let best = points.iter().find(|fewer| !best.time.is_below(&fewer.time))?;
    let threads = counted(best.setup.point as u64, "thread");
    Some(format!(
        "At side {}, {name} gains nothing past {threads}, where it is {}.",
        best.side,
        against_one_thread(best)
    ))
}

/// For each strategy, the point from which it beats one thread at every later point.
fn thresholds<'a>(
    timings: impl Iterator<Item = &'a Timing>,
    axis: &str,
    place: impl Fn(usize) -> String,
) -> Vec<String> {
    let (mut sentences, mut never, mut last) = (Vec::new(), Vec::new(), 0);
    for (name, points) in series(timings.filter(|timing| !timing.setup.is_baseline())) {
        let wins = |timing: &&&Timing| timing.time.is_below(&timing.baseline);
        let won: Vec<String> = points.iter().filter(wins).map(|timing| place(timing.setup.point)).collect();
        last = points.last().map_or(0, |timing| timing.setup.point);
        match points.iter().rev().take_while(wins).count() {
            _ if won.is_empty() => never.push(name),
            streak if streak == won.len() => {
                sentences.push(format!("{name} beats one thread from {} on.", won[0]))
            }
            _ => sentences.push(format!(
                "{name} beats one thread at {}, and is not shown to elsewhere.",
                list(won, "and")
            )),
        }
    }
    if !never.is_empty() {
        sentences.push(format!(
            "At no {axis} up to {} is {} shown to beat one thread.",
            grouped(last as u64),
            list(never, "or")
        ));
    }
    sentences
}

fn early_exit(timings: &[&Timing]) -> Vec<String> {
    let sentence = |(_, early): (String, Vec<&Timing>)| {
        let name = early[0].setup.entrant.name();
        let full = timings
            .iter()
            .filter(|timing| !timing.setup.early_exit && timing.setup.entrant == early[0].setup.entrant);
        let pairs: Vec<_> = early.iter().zip(full).collect();
        let gains: Vec<_> = pairs
            .iter()
            .rev()
            .take_while(|(early, full)| early.invalid > 0 && early.time.is_below(&full.time))
            .collect();
        match (gains.last(), gains.first()) {
            (Some((from, _)), Some((early, full))) => format!(
                "Early exit pays for {name} from {}% invalid grids on, and is {}× as fast at {}%.",
                from.setup.point,
                three_digits(full.time.median / early.time.median),
                early.setup.point
            ),
            _ => format!("Early exit shows no certain gain for {name}."),
        }
    };
    series(timings.iter().copied().filter(|timing| timing.setup.early_exit))
        .into_iter()
        .map(sentence)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::plan::{Entrant, Setup};
    use crate::compare::stats::Estimate;
    use crate::parallel::Strategy;

    fn sweep(times: [f64; 3]) -> Vec<String> {
        let timing = |(point, time): (usize, f64)| {
            let entrant = Entrant { strategy: Strategy::Workers, kernel: false };
            let setup =
                Setup { sweep: Sweep::Side, point, entrant, threads: 1, batch: None, early_exit: false };
            let [time, baseline] = [time, 10.0].map(|ns| Estimate::of(&[ns - 1.0, ns, ns, ns, ns, ns + 1.0]));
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
        draw(&[4, 9, 16].into_iter().zip(times).map(timing).collect::<Vec<_>>())
    }

    #[test]
    fn a_threshold_needs_every_later_point_and_no_overlap() {
        assert_eq!(sweep([20.0, 5.0, 4.0]), ["workers beats one thread from side 9 on."]);
        assert_eq!(sweep([20.0, 9.0, 9.0]), ["At no side up to 16 is workers shown to beat one thread."]);
        assert_eq!(
            sweep([5.0, 20.0, 20.0]),
            ["workers beats one thread at side 4, and is not shown to elsewhere."]
        );
    }
}
