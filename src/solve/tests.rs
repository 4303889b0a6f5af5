use std::time::Duration;

use fearless_simd::u16x32;
use proptest::prelude::*;

use super::general::RuleParts;
use super::lanes::LaneWork;
use super::search::{MOST_BACKTRACK_CELLS, MOST_LANE_TICKS};
use super::*;
use crate::cancel::Cancel;
use crate::model::{Givens, Mask, Rule, Rules, Shape, digit_mask, fixed_digit};
use crate::random::Rng;
use crate::simd::{Level, vectorized};
use crate::testing::{
    HARD, IMPOSSIBLE, below, breaks_no_rule, complete, count_by_brute_force, keep, mixed, parse, seeded,
};
use crate::words::Named;

fn classic() -> &'static Rules {
    Rules::shared_classic(Shape::CLASSIC)
}

fn search_of<'a>(rules: &'a Rules, givens: Givens<'a>, limit: u64, cancel: &'a Cancel) -> Search<'a> {
    Search { rules, givens, goal: Goal { limit, keep: 2 }, budget: Budget::unlimited(cancel) }
}

fn all_of(search: Search<'_>) -> Vec<usize> {
    (0..search.givens.puzzle_count(search.rules.shape())).collect()
}

/// The counts, once the stored solutions are shown to be right and distinct.
fn checked_counts(search: Search<'_>, results: &SearchResults) -> Vec<Option<u64>> {
    for index in all_of(search) {
        let masks = search.givens.candidates(search.rules.shape(), index);
        let found: Vec<&[u8]> = (0..2).filter_map(|nth| results.solution(index, nth)).collect();
        assert_eq!(found.len() as u64, results.count(index).unwrap_or(0).min(2));
        assert!(found.len() < 2 || found[0] != found[1]);
        for solution in found {
            assert!(breaks_no_rule(search.rules, solution), "{solution:?}");
            assert!(masks.iter().zip(solution).all(|(&mask, &digit)| mask & digit_mask(digit) != 0));
        }
    }
    all_of(search).into_iter().map(|index| results.count(index)).collect()
}

fn counts(search: Search<'_>, level: Level) -> Vec<Option<u64>> {
    checked_counts(search, &search.run(level, &all_of(search)))
}

fn counts_by_backtracking(search: Search<'_>) -> Vec<Option<u64>> {
    let mut results = search.new_results();
    for index in all_of(search) {
        backtrack::search(search, index, MOST_BACKTRACK_CELLS, None, &mut results);
    }
    assert!(results.take_long().is_empty());
    checked_counts(search, &results)
}

/// With 32 lanes, on an instruction set of any width.
fn counts_in_32_lanes(search: Search<'_>, level: Level) -> Vec<Option<u64>> {
    let mut results = search.new_results();
    let all = all_of(search);
    let work = LaneWork::Puzzles { search, chosen: &all, most_ticks: MOST_LANE_TICKS };
    vectorized!(level, simd => lanes::search_in::<_, u16x32<_>, 3, 3>(simd, work, &mut results));
    checked_counts(search, &results)
}

fn counts_by_clause_learning(search: Search<'_>) -> Vec<Option<u64>> {
    let mut results = search.new_results();
    let parts = RuleParts::of(search.rules);
    for index in all_of(search) {
        learning::search(search, parts.as_pairwise().unwrap(), index, index as u64 % 2, &mut results);
    }
    checked_counts(search, &results)
}

/// Puzzles whose clues break no rule. With `strikes`, that many candidates are taken from each.
fn puzzles(rng: &mut Rng, rules: &Rules, count: usize, strikes: usize) -> Vec<Mask> {
    let shape = rules.shape();
    let mut all = Vec::new();
    for grid in mixed(rng, shape, count).chunks(shape.cell_count()) {
        let mut masks = Givens::Digits(grid).candidates(shape, 0);
        for _ in 0..strikes {
            let mask = &mut masks[below(rng, shape.cell_count())];
            if mask.count_ones() > 1 {
                *mask &= !(1 << below(rng, shape.side()));
            }
        }
        if breaks_no_rule(rules, &masks.iter().map(|&mask| fixed_digit(mask)).collect::<Vec<u8>>()) {
            all.extend(masks);
        }
    }
    all
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn every_level_counts_like_the_plain_solver(
        seed: u64,
        side in prop::sample::select(vec![4, 6, 8, 9, 9, 9]),
        count in prop::sample::select(vec![1, 2, 20, 30, 50, 150]),
        limit in prop::sample::select(vec![1, 2, 40]),
        strikes in prop::sample::select(vec![0, 20]),
    ) {
        let rules = Rules::classic(Shape::new(side).unwrap());
        let masks = puzzles(&mut Rng::with_seed(seed), &rules, count, strikes);
        let cancel = Cancel::default();
        let search = search_of(&rules, Givens::Masks(&masks), limit, &cancel);
        let reference = counts(search, Level::Scalar);
        for level in Level::available() {
            prop_assert_eq!(&counts(search, level), &reference, "{:?}", level);
        }
        for &level in Level::available()[1..].iter().filter(|_| side == 9) {
            prop_assert_eq!(&counts_in_32_lanes(search, level), &reference, "{:?}", level);
        }
    }

    #[test]
    fn the_sliced_solver_counts_like_the_plain_solver(
        seed: u64,
        count in prop::sample::select(vec![1, 100, 700]),
        limit in prop::sample::select(vec![1, 2, 40]),
        (most_ticks, last_few) in prop::sample::select(vec![(30, 0), (0, 20)]),
    ) {
        let masks = puzzles(&mut Rng::with_seed(seed), classic(), count, 0);
        let digits = [masks.iter().map(|&mask| fixed_digit(mask)).collect(), parse(HARD), vec![0; 81]].concat();
        let cancel = Cancel::default();
        let search = search_of(classic(), Givens::Digits(&digits), limit, &cancel);
        let (all, reference) = (all_of(search), counts(search, Level::Scalar));
        for &level in &Level::available()[1..] {
            let mut results = search.new_results();
            let left = sliced::search(level, &digits, &all, SliceLimits { most_ticks, last_few, cancel: &cancel }, &mut results);
            // The empty grid needs more guesses at a time than a slot has room for.
            prop_assert!(left.contains(&(all.len() - 1)) && (last_few > 0 || left.len() <= 1 + count / 10));
            left.iter().for_each(|&index| backtrack::search(search, index, MOST_BACKTRACK_CELLS, None, &mut results));
            prop_assert_eq!(&checked_counts(search, &results), &reference, "{:?}", level);
        }
        prop_assert_eq!(counts(search, Level::best()), reference);
    }

    #[test]
    fn clause_learning_counts_like_the_plain_solver(seed: u64, side in prop::sample::select(vec![4, 6, 9, 12])) {
        let rules = Rules::classic(Shape::new(side).unwrap());
        let masks = puzzles(&mut Rng::with_seed(seed), &rules, 6, 10);
        let cancel = Cancel::default();
        let search = search_of(&rules, Givens::Masks(&masks), 10, &cancel);
        prop_assert_eq!(counts_by_clause_learning(search), counts_by_backtracking(search));
    }

    #[test]
    fn puzzles_with_other_rules_count_as_by_brute_force(
        seed: u64,
        side in prop::sample::select(vec![4, 6, 6]),
        added in prop::sample::subsequence(Rule::ALL, 1..=2),
    ) {
        let shape = Shape::new(side).unwrap();
        let Ok(rules) = Rules::classic(shape).with_all(&added) else { return Ok(()) };
        let mut rng = Rng::with_seed(seed);
        let full = complete(&mut rng, shape);
        let clues = keep(&mut rng, &full, side - 3);
        prop_assume!(breaks_no_rule(&rules, &clues));
        let expected = [Some(count_by_brute_force(&rules, &Givens::Digits(&clues).candidates(shape, 0), 30))];
        let cancel = Cancel::default();
        let search = search_of(&rules, Givens::Digits(&clues), 30, &cancel);
        prop_assert_eq!(counts(search, Level::best()), expected);
        prop_assert_eq!(counts_by_clause_learning(search), expected);
    }
}

/// It takes enough dead ends to restart and to forget clauses, and nothing may be lost or counted twice.
#[test]
fn clause_learning_counts_right_over_a_long_search() {
    let mut cells = parse(HARD);
    (cells[0], cells[78]) = (0, 0);
    let cancel = Cancel::default();
    let search = search_of(classic(), Givens::Digits(&cells), u64::MAX, &cancel);
    let expected = counts(search, Level::best());
    assert!(expected[0] > Some(2000), "{expected:?}");
    assert_eq!(counts_by_clause_learning(search), expected);
}

#[test]
fn there_are_288_small_grids() {
    let (rules, cancel) = (Rules::classic(Shape::new(4).unwrap()), Cancel::default());
    assert_eq!(
        counts(search_of(&rules, Givens::Digits(&[0; 16]), 1000, &cancel), Level::best()),
        [Some(288)]
    );
}

#[test]
fn sparse_grids_do_not_hang() {
    let (mut rng, cancel) = (Rng::with_seed(3), Cancel::default());
    for (side, clues) in [(16, 0), (16, 30), (16, 90), (25, 0), (25, 60)] {
        let rules = Rules::classic(Shape::new(side).unwrap());
        let full = complete(&mut rng, rules.shape());
        let puzzle = keep(&mut rng, &full, clues);
        assert_eq!(counts(search_of(&rules, Givens::Digits(&puzzle), 1, &cancel), Level::best()), [Some(1)]);
    }
}

/// Seven cells of the last row have only six digits among them, which no single or locked candidate shows.
/// The top band has fewer candidates, so a search goes through its ten million fillings first.
fn pigeonhole() -> Vec<Mask> {
    let mut masks = vec![0x1ff; 81];
    for (position, mask) in masks[..27].iter_mut().enumerate() {
        let (row, in_box) = (position / 9, position % 9 / 3);
        *mask = 0b111 << (3 * ((row + in_box) % 3));
    }
    masks[73..80].fill(0x3f);
    masks
}

#[test]
fn a_second_solver_finishes_the_puzzles_that_the_lanes_give_up() {
    let hard = Givens::Digits(&parse(HARD)).candidates(Shape::CLASSIC, 0);
    let impossible = Givens::Digits(&parse(IMPOSSIBLE)).candidates(Shape::CLASSIC, 0);
    let masks = [hard.repeat(20), pigeonhole(), impossible, hard.repeat(20)].concat();
    let expected = [vec![Some(1); 20], vec![Some(0); 2], vec![Some(1); 20]].concat();
    let cancel = Cancel::default();
    let search = search_of(classic(), Givens::Masks(&masks), 2, &cancel);
    for level in Level::available() {
        assert_eq!(counts(search, level), expected, "{level:?}");
    }
    for level in &Level::available()[1..] {
        let mut results = search.new_results();
        let work = LaneWork::Puzzles { search, chosen: &all_of(search), most_ticks: MOST_LANE_TICKS };
        lanes::search(*level, Shape::CLASSIC, work, &mut results);
        assert!(results.take_long().iter().any(|long| matches!(long.index, 20 | 21)), "{level:?}");
    }
}

#[test]
fn a_puzzle_that_runs_out_of_time_does_not_harm_its_batch() {
    let cancel = Cancel::default();
    for neighbours in [0, 20] {
        let mut solved = complete(&mut Rng::with_seed(1), Shape::CLASSIC);
        solved[0] = 0;
        let cells = [solved.repeat(neighbours), vec![0; 81], solved.repeat(neighbours)].concat();
        let expected = [vec![Some(1); neighbours], vec![None], vec![Some(1); neighbours]].concat();
        let budget = Budget::new(Duration::from_millis(5), &cancel);
        let search = Search { budget, ..search_of(classic(), Givens::Digits(&cells), u64::MAX, &cancel) };
        for level in Level::available() {
            assert_eq!(counts(search, level), expected, "{level:?}");
        }
    }
}

#[test]
fn cancelling_ends_the_puzzles_that_run_and_those_that_wait() {
    let cancel = Cancel::default();
    cancel.set();
    let diagonal = classic().with(Rule::Diagonal).unwrap();
    for (rules, count) in [(classic(), 1), (classic(), 100), (classic(), 1000), (&diagonal, 3)] {
        let cells = vec![0; 81 * count];
        for level in Level::available() {
            assert_eq!(
                counts(search_of(rules, Givens::Digits(&cells), u64::MAX, &cancel), level),
                vec![None; count]
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn true_candidates_are_the_digits_of_all_solutions(seed: u64, (side, clues) in prop::sample::select(vec![(4, 2), (6, 9), (9, 30), (12, 75)])) {
        let (rules, mut rng, cancel) = (Rules::classic(Shape::new(side).unwrap()), Rng::with_seed(seed), Cancel::default());
        let full = complete(&mut rng, rules.shape());
        let puzzle = keep(&mut rng, &full, clues);
        let search = search_of(&rules, Givens::Digits(&puzzle), 3000, &cancel);
        let all = search.plain_solutions();
        prop_assume!(all.len() < 3000);
        let digits_at = |cell: usize| all.iter().fold(0, |mask, solution| mask | digit_mask(solution[cell]));
        let expected = Some(Vec::from_iter((0..full.len()).map(digits_at)));
        for level in Level::available() {
            prop_assert_eq!(&search.true_candidates(level, &crew::Alone, 0, &full), &expected, "{:?}", level);
        }
    }

    #[test]
    fn a_clue_is_redundant_if_one_solution_is_left_without_it(seed: u64, (side, clues) in prop::sample::select(vec![(4, 8), (6, 18), (9, 42), (12, 95)])) {
        let (rules, mut rng, cancel) = (Rules::classic(Shape::new(side).unwrap()), Rng::with_seed(seed), Cancel::default());
        let full = complete(&mut rng, rules.shape());
        let puzzle = keep(&mut rng, &full, clues);
        let is_unique = |cells: &[u8]| search_of(&rules, Givens::Digits(cells), 2, &cancel).plain_solutions().len() == 1;
        prop_assume!(is_unique(&puzzle));
        let is_spare = |&cell: &usize| puzzle[cell] != 0 && is_unique(&[&puzzle[..cell], &[0], &puzzle[cell + 1..]].concat());
        let expected = Some(Vec::from_iter((0..puzzle.len()).filter(is_spare)));
        let search = search_of(&rules, Givens::Digits(&puzzle), 1, &cancel);
        for level in Level::available() {
            prop_assert_eq!(&search.redundant_clues(level, &crew::Alone, 0), &expected, "{:?}", level);
        }
    }
}
