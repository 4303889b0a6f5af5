use std::time::Duration;

use super::*;
use crate::check::is_consistent;
use crate::testing::{HARD, IMPOSSIBLE, complete, keep, mixed, parse};

fn run(level: Level, puzzles: Grids<'_>, limit: u64) -> Searches {
    let chosen: Vec<usize> = (0..puzzles.len()).collect();
    search(level, puzzles, &chosen, Goal { limit, keep: 2 }, &Budget::default())
}

fn consistent_mix(seed: u64, shape: Shape, count: usize) -> Vec<u8> {
    let all = mixed(&mut fastrand::Rng::with_seed(seed), shape, count);
    all.chunks(shape.cell_count()).filter(|grid| is_consistent(shape, grid)).flatten().copied().collect()
}

fn assert_sound(puzzles: Grids<'_>, searches: &Searches) {
    for (index, puzzle) in puzzles.iter().enumerate() {
        let found: Vec<&[u8]> = (0..2).filter_map(|nth| searches.solution(index, nth)).collect();
        assert_eq!(found.len() as u64, searches.count(index).unwrap().min(2));
        assert!(found.len() < 2 || found[0] != found[1]);
        for solution in found {
            assert!(is_consistent(puzzles.shape, solution) && !solution.contains(&0));
            assert!(puzzle.iter().zip(solution).all(|(&clue, &digit)| clue == 0 || clue == digit));
        }
    }
}

fn counts(searches: &Searches, puzzles: Grids<'_>) -> Vec<Option<u64>> {
    (0..puzzles.len()).map(|index| searches.count(index)).collect()
}

#[test]
fn every_level_counts_like_the_plain_solver_at_every_batch_size() {
    let cells = [consistent_mix(1, Shape::CLASSIC, 600), parse(HARD)].concat();
    for size in [1, 2, 15, 17, 1000] {
        for puzzles in Grids::new(Shape::CLASSIC, &cells).chunks(size) {
            for limit in [1, 2, 40] {
                let reference = counts(&run(Level::Scalar, puzzles, limit), puzzles);
                for level in Level::available() {
                    let searches = run(level, puzzles, limit);
                    assert_eq!(counts(&searches, puzzles), reference, "{level:?}");
                    assert_sound(puzzles, &searches);
                }
            }
        }
    }
}

#[test]
fn clause_learning_counts_like_the_plain_solver() {
    for side in [4, 6, 9, 12] {
        let shape = Shape::new(side).unwrap();
        let cells = consistent_mix(2, shape, 40);
        let puzzles = Grids::new(shape, &cells);
        let mut searches = Searches::new(puzzles, Goal { limit: 10, keep: 2 });
        (0..puzzles.len()).for_each(|index| sat::search(puzzles, index, Budget::default(), &mut searches));
        assert_eq!(counts(&searches, puzzles), counts(&run(Level::Scalar, puzzles, 10), puzzles));
        assert_sound(puzzles, &searches);
    }
}

#[test]
fn there_are_288_small_grids() {
    assert_eq!(run(Level::best(), Grids::new(Shape::new(4).unwrap(), &[0; 16]), 1000).count(0), Some(288));
}

#[test]
fn sparse_grids_do_not_hang() {
    for level in Level::available() {
        assert_eq!(run(level, Grids::new(Shape::CLASSIC, &parse(IMPOSSIBLE)), 2).count(0), Some(0));
    }
    let mut rng = fastrand::Rng::with_seed(3);
    for (side, clues) in [(16, 0), (16, 30), (16, 90), (25, 0), (25, 60)] {
        let shape = Shape::new(side).unwrap();
        let full = complete(&mut rng, shape);
        let puzzle = keep(&mut rng, &full, clues);
        let puzzles = Grids::new(shape, &puzzle);
        let budget = Budget { timeout: Duration::MAX, ..Budget::default() };
        let searches = search(Level::best(), puzzles, &[0], Goal { limit: 1, keep: 1 }, &budget);
        assert_eq!(searches.count(0), Some(1));
        assert_sound(puzzles, &searches);
    }
}

#[test]
fn a_spent_or_cancelled_budget_gives_no_count() {
    let short = Budget { timeout: Duration::from_millis(5), ..Budget::default() };
    let cancelled = Budget { timeout: Duration::MAX, ..Budget::default() };
    cancelled.cancel.set();
    let (empty, goal) = (Grids::new(Shape::CLASSIC, &[0; 162]), Goal { limit: u64::MAX, keep: 1 });
    for (level, budget) in
        Level::available().into_iter().flat_map(|level| [(level, &short), (level, &cancelled)])
    {
        for chosen in [&[0][..], &[0, 1]] {
            let searches = search(level, empty, chosen, goal, budget);
            assert_eq!((searches.count(0), searches.solution(0, 0)), (None, None));
        }
    }
}
