use proptest::prelude::*;

use super::*;
use crate::model::{Givens, Rule, Shape};
use crate::solve::{Goal, Search};
use crate::testing::{breaks_no_rule, seeded};
use crate::words::Named;
use crate::{Engine, Technique};

fn classic(side: usize) -> Rules {
    Rules::classic(Shape::new(side).unwrap())
}

fn make(generator: &Generator, count: u64) -> Vec<Generated> {
    generator.make(0..count, Level::best(), &Cancel::default()).unwrap()
}

fn count(rules: &Rules, puzzle: &[u8]) -> u64 {
    let cancel = Cancel::default();
    let goal = Goal { limit: 2, keep: 0 };
    let search = Search { rules, givens: Givens::Digits(puzzle), goal, budget: Budget::unlimited(&cancel) };
    search.run(Level::Scalar, &[0]).count(0).unwrap()
}

#[test]
fn complete_grids_obey_the_rules_and_the_first_cell() {
    let mut all: Vec<Rules> = (4..=16).filter_map(|side| Shape::new(side).ok()).map(Rules::classic).collect();
    all.extend(Rule::ALL.iter().map(|&rule| classic(9).with(rule).unwrap()));
    for rules in all {
        let generator = Generator { first_cell: Some(3), ..Generator::new(&rules).seed(1).solved() };
        for Generated { puzzle, .. } in make(&generator, 4) {
            assert!(breaks_no_rule(&rules, &puzzle) && !puzzle.contains(&0) && puzzle[0] == 3);
        }
    }
}

#[test]
fn rules_that_no_grid_obeys_are_refused() {
    let generator = Generator::new(&classic(4).with(Rule::NonConsecutive).unwrap());
    let error = Engine::default().generate(&generator, 1).unwrap_err();
    assert_eq!(error.to_string(), "no 4×4 grid obeys these rules");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn puzzles_are_unique_symmetric_and_minimal(
        seed: u64,
        side in prop::sample::select(vec![4, 6, 9]),
        symmetry in prop::sample::select(Symmetry::ALL),
        added in prop::sample::subsequence(vec![Rule::Diagonal], 0..=1),
    ) {
        let rules = classic(side).with_all(&added).unwrap();
        let Generated { puzzle, solution } = make(&Generator::new(&rules).seed(seed).symmetry(symmetry), 1).remove(0);
        prop_assert_eq!(count(&rules, &puzzle), 1);
        for position in (0..puzzle.len()).filter(|&position| puzzle[position] != 0) {
            let (partner, mut fewer) = (symmetry.partner(side, position), puzzle.clone());
            (fewer[position], fewer[partner]) = (0, 0);
            prop_assert_eq!((puzzle[partner], count(&rules, &fewer)), (solution[partner], 2));
        }
    }
}

#[test]
fn every_level_and_every_batch_size_makes_the_same_puzzles() {
    let plain = |side| Generator::new(&classic(side)).seed(3);
    for generator in [plain(6), plain(9), plain(9).symmetry(Symmetry::Mirror), plain(9).clues(28..=32)] {
        let puzzles = |level, range| {
            generator.make(range, level, &Cancel::default()).unwrap().into_iter().map(|made| made.puzzle)
        };
        let reference: Vec<_> = puzzles(Level::Scalar, 0..300).collect();
        for level in Level::available() {
            assert_eq!(puzzles(level, 0..1).chain(puzzles(level, 1..300)).collect::<Vec<_>>(), reference);
        }
    }
}

#[test]
fn steps_are_true_and_need_just_the_promised_difficulty() {
    let rules = classic(9);
    let cancel = Cancel::default();
    let mut techniques = std::collections::HashSet::new();
    for &wanted in Difficulty::ALL {
        let made = make(&Generator::new(&rules).seed(4).difficulty(wanted), 400);
        assert!(!made.is_empty());
        for Generated { puzzle, solution } in made {
            let (mut filled, mut hardest) = (puzzle.clone(), Difficulty::Easy);
            for step in
                logic::steps(Puzzles::new(&rules, &puzzle), &solution, false, Budget::unlimited(&cancel))
            {
                if let Some((cell, digit)) = step.placement() {
                    filled[cell.position(Shape::CLASSIC)] = digit;
                }
                for &(cell, digit) in step.eliminations() {
                    assert_ne!(solution[cell.position(Shape::CLASSIC)], digit);
                }
                hardest = hardest.max(step.technique().difficulty());
                techniques.insert(step.technique());
            }
            assert_eq!((filled, hardest), (solution, wanted));
        }
    }
    assert_eq!(techniques, Technique::ALL[..=Technique::Reveal as usize].iter().copied().collect());
}
