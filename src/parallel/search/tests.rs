//! No branch is lost or explored twice, however the threads share a search.

use std::ops::ControlFlow;

use proptest::prelude::*;

use super::*;
use crate::cancel::Cancel;
use crate::model::{Constraint, Givens, Rule, Rules, Shape};
use crate::random::Rng;
use crate::simd::Level;
use crate::solve::{Goal, Search, SolutionCount};
use crate::testing::{complete, keep, seeded};
use crate::words::Named;

fn eager(strategy: SearchStrategy, threads: &Threads) -> SearchCrew<'_> {
    SearchCrew { is_eager: true, ..SearchCrew::new(strategy, threads).traced() }
}

fn search_of<'a>(rules: &'a Rules, cells: &'a [u8], limit: u64, budget: Budget<'a>) -> Search<'a> {
    Search { rules, givens: Givens::Digits(cells), goal: Goal { limit, keep: 0 }, budget }
}

/// In order of their cells.
fn listed(search: Search<'_>, level: Level, crew: &SearchCrew<'_>) -> Vec<Vec<u8>> {
    let all = Mutex::new(Vec::new());
    let count = search.list(level, crew, &|cells| {
        all.lock().unwrap().extend(cells.chunks(search.rules.shape().cell_count()).map(<[u8]>::to_vec));
        ControlFlow::Continue(())
    });
    let mut all = all.into_inner().unwrap();
    assert_eq!(count, SolutionCount { found: all.len() as u64, timed_out: false });
    all.sort();
    all
}

/// A classic puzzle with a few thousand solutions, which is more than clause learning lists, and those solutions.
fn loose_puzzle(rng: &mut Rng, rules: &Rules) -> (Vec<u8>, Vec<Vec<u8>>) {
    let cancel = Cancel::default();
    let mut puzzle = complete(rng, rules.shape());
    loop {
        let clues = puzzle.iter().filter(|&&cell| cell != 0).count();
        let fewer: Vec<u8> = keep(rng, &puzzle, puzzle.len() * 49 / 50);
        if fewer.iter().filter(|&&cell| cell != 0).count() == clues {
            continue;
        }
        match search_of(rules, &fewer, 6000, Budget::unlimited(&cancel)).plain_solutions() {
            all if all.len() == 6000 => puzzle = complete(rng, rules.shape()),
            all if all.len() > 1200 => return (fewer, all),
            _ => puzzle = fewer,
        }
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn every_crew_finds_the_solutions_of_the_plain_solver(
        seed: u64,
        side in prop::sample::select(vec![6, 8, 9, 9]),
        threads in prop::sample::select(vec![1, 2, 3, 8]),
        has_rules: bool,
    ) {
        let mut rules = Rules::classic(Shape::new(side).unwrap());
        let (puzzle, mut expected) = loose_puzzle(&mut Rng::with_seed(seed), &rules);
        if has_rules {
            let total = |grid: &[u8]| (0..3).map(|row| u32::from(grid[row * side])).sum::<u32>();
            let wanted = total(&expected[0]);
            let cage = Constraint::Sum(wanted);
            rules = Rules::builder(rules.shape()).constraint(cage, &[(1, 1), (2, 1), (3, 1)]).unwrap().build().unwrap();
            expected.retain(|grid| total(grid) == wanted);
        }
        let (threads, cancel) = (Threads::new(Some(threads)).unwrap(), Cancel::default());
        let search = search_of(&rules, &puzzle, u64::MAX, Budget::unlimited(&cancel));
        for level in Level::available() {
            for &strategy in SearchStrategy::ALL {
                let crew = eager(strategy, &threads);
                prop_assert_eq!(search.count_as_tree(level, &crew).found, expected.len() as u64, "{:?} {}", level, strategy);
                prop_assert!(listed(search, level, &crew) == expected, "{:?} {}", level, strategy);
            }
            let some = listed(Search { goal: Goal { limit: 1100, keep: 0 }, ..search }, level, &eager(SearchStrategy::Auto, &threads));
            prop_assert_eq!(some.len(), expected.len().min(1100));
            prop_assert!(some.is_sorted_by(|a, b| a < b) && some.iter().all(|grid| expected.binary_search(grid).is_ok()));
        }
    }
}

/// The first solvers set these aside in the middle of a batch, with some of their solutions counted.
#[test]
fn long_counts_in_a_batch_go_on_where_they_were_set_aside() {
    let (rules, cancel) = (Rules::classic(Shape::new(6).unwrap()), Cancel::default());
    let first_row = [&[1, 2, 3, 4, 5, 6][..], &[0; 30]].concat();
    let solved = complete(&mut Rng::with_seed(1), rules.shape());
    let cells = [solved.repeat(20), first_row.repeat(2), solved.repeat(20), first_row].concat();
    // There are 28,200,960 grids of side 6, and 720 ways to fill the first row.
    let expected = [vec![1; 20], vec![39_168; 2], vec![1; 20], vec![39_168]].concat();
    let (threads, all) = (Threads::new(Some(3)).unwrap(), Vec::from_iter(0..expected.len()));
    for level in Level::available() {
        for strategy in [SearchStrategy::Split, SearchStrategy::Stealing] {
            let crew = eager(strategy, &threads);
            let results =
                search_of(&rules, &cells, u64::MAX, Budget::unlimited(&cancel)).run_with(level, &all, &crew);
            assert_eq!(
                Vec::from_iter(all.iter().filter_map(|&index| results.count(index))),
                expected,
                "{level:?}"
            );
            assert!(!crew.into_trace().busy.is_empty(), "nothing was set aside with {level:?}");
        }
    }
}

#[test]
fn branches_are_stolen_and_every_thread_stops_when_told() {
    let (threads, cancel) = (Threads::new(Some(4)).unwrap(), Cancel::default());
    let diagonal = Rules::shared_classic(Shape::CLASSIC).with(Rule::Diagonal).unwrap();
    for rules in [Rules::shared_classic(Shape::CLASSIC), &diagonal] {
        let search = search_of(rules, &[0; 81], u64::MAX, Budget::unlimited(&cancel));
        // This search would never end, so it goes on until a second thread has found a solution.
        let (crew, first) = (eager(SearchStrategy::Stealing, &threads), std::thread::current().id());
        let on_first_thread = |_: &[u8]| match std::thread::current().id() == first {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        assert!(search.list(Level::best(), &crew, &on_first_thread).timed_out);
        assert!(crew.into_trace().steals > 0);

        for &strategy in SearchStrategy::ALL {
            let search = Search { budget: Budget::new(Duration::from_millis(20), &cancel), ..search };
            assert!(search.count_as_tree(Level::best(), &eager(strategy, &threads)).timed_out);
            let cancel = Cancel::default();
            let cancelling = |_: &[u8]| {
                cancel.set();
                ControlFlow::Continue(())
            };
            let search = Search { budget: Budget::unlimited(&cancel), ..search };
            assert!(search.list(Level::best(), &eager(strategy, &threads), &cancelling).timed_out);
        }
    }
    assert_eq!(std::iter::from_fn(|| threads.recruit()).collect::<Vec<_>>().len(), 3);
}

#[test]
fn a_race_counts_like_one_racer() {
    let (rules, cancel) = (Rules::classic(Shape::new(16).unwrap()), Cancel::default());
    let (threads, mut rng) = (Threads::new(Some(3)).unwrap(), Rng::with_seed(2));
    for clues in [150, 130, 120] {
        let full = complete(&mut rng, rules.shape());
        let puzzle = keep(&mut rng, &full, clues);
        let search = search_of(&rules, &puzzle, 300, Budget::unlimited(&cancel));
        let raced = search.run_with(Level::best(), &[0], &eager(SearchStrategy::Auto, &threads));
        assert_eq!(raced.count(0), Some(search.plain_solutions().len() as u64));
    }
}
