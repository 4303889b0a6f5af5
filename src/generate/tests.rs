use super::*;
use crate::check::is_consistent;
use crate::solve::{self, Budget, Goal};

fn make(recipe: Recipe, count: u64) -> Vec<Made> {
    recipe.make(0..count, Level::best(), &Cancel::default()).unwrap()
}

fn count(shape: Shape, puzzle: &[u8]) -> u64 {
    let searches = solve::search(
        Level::Scalar,
        Grids::new(shape, puzzle),
        &[0],
        Goal { limit: 2, keep: 0 },
        &Budget::default(),
    );
    searches.count(0).unwrap()
}

#[test]
fn complete_grids_obey_the_rules_and_the_first_cell() {
    for shape in (4..=16).filter_map(|side| Shape::new(side).ok()) {
        for Made { puzzle, .. } in
            make(Recipe { solved: true, first_cell: Some(3), ..Recipe::puzzles(shape, 1) }, 8)
        {
            assert!(is_consistent(shape, &puzzle) && !puzzle.contains(&0) && puzzle[0] == 3);
        }
    }
}

#[test]
fn puzzles_are_unique_symmetric_and_minimal() {
    for (side, &symmetry) in
        [4, 6, 9].into_iter().flat_map(|side| Symmetry::ALL.iter().map(move |each| (side, each)))
    {
        let shape = Shape::new(side).unwrap();
        for Made { puzzle, solution } in make(Recipe { symmetry, ..Recipe::puzzles(shape, 2) }, 6) {
            assert_eq!(count(shape, &puzzle), 1);
            for position in (0..puzzle.len()).filter(|&position| puzzle[position] != 0) {
                let (partner, mut fewer) = (symmetry.partner(side, position), puzzle.clone());
                (fewer[position], fewer[partner]) = (0, 0);
                assert_eq!((puzzle[partner], count(shape, &fewer)), (solution[partner], 2));
            }
        }
    }
}

#[test]
fn every_level_and_every_batch_size_makes_the_same_puzzles() {
    let recipe = Recipe::puzzles(Shape::CLASSIC, 3);
    let puzzles = |level, range| {
        recipe.make(range, level, &Cancel::default()).unwrap().into_iter().map(|made| made.puzzle)
    };
    let reference: Vec<_> = puzzles(Level::Scalar, 0..100).collect();
    for level in Level::available() {
        assert_eq!(puzzles(level, 0..1).chain(puzzles(level, 1..100)).collect::<Vec<_>>(), reference);
    }
}

#[test]
fn steps_are_true_and_need_just_the_promised_difficulty() {
    let mut techniques = std::collections::HashSet::new();
    for &wanted in Difficulty::ALL {
        let made = make(Recipe { difficulty: Some(wanted), ..Recipe::puzzles(Shape::CLASSIC, 4) }, 400);
        assert!(!made.is_empty());
        for Made { puzzle, solution } in made {
            let (mut filled, mut hardest) = (puzzle.clone(), Difficulty::Easy);
            for step in logic::steps(Grids::new(Shape::CLASSIC, &puzzle), &solution) {
                step.placement()
                    .into_iter()
                    .for_each(|(cell, digit)| filled[cell.position(Shape::CLASSIC)] = digit);
                assert!(
                    step.eliminations()
                        .iter()
                        .all(|&(cell, digit)| solution[cell.position(Shape::CLASSIC)] != digit)
                );
                hardest = hardest.max(step.technique().difficulty());
                techniques.insert(step.technique());
            }
            assert_eq!((filled, hardest), (solution, wanted));
        }
    }
    assert_eq!(techniques.len(), crate::Technique::ALL.len());
}
