use super::*;
use crate::model::Rule;
use crate::random::Rng;
use crate::testing::{HARD, IMPOSSIBLE, breaks_no_rule, complete, count_by_brute_force, mixed};
use crate::words::Named;

fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

fn batch_of(grids: &[Grid]) -> Batch {
    let mut batch = Batch::new(grids[0].shape());
    for grid in grids {
        batch.push(grid).unwrap();
    }
    batch
}

#[test]
fn is_consistent_finds_a_broken_rule_of_each_kind_under_every_strategy() {
    let classic = Rules::classic(Shape::new(4).unwrap());
    let under = |rule, text| grid(text).with_rules(&classic.with(rule).unwrap()).unwrap();
    let cases = [
        ("a complete grid", grid("1234 3412 2143 4321"), true),
        ("an empty grid", grid(".... .... .... ...."), true),
        ("a repeat in a row", grid(".... .... .... 1..1"), false),
        ("a repeat in a column", grid("...1 .... .... ...1"), false),
        ("a repeat in a box", grid(".... .... ..1. ...1"), false),
        ("a diagonal that is no house", grid("1... .... .... ...1"), true),
        ("a repeat in an added house", under(Rule::Diagonal, "1... .... .... ...1"), false),
        ("a constraint that holds", under(Rule::NonConsecutive, "13.. .... .... ...."), true),
        ("a broken constraint", under(Rule::NonConsecutive, "12.. .... .... ...."), false),
    ];
    for &strategy in Strategy::ALL {
        let engine = Engine::builder().strategy(strategy).threads(3).build().unwrap();
        for (case, grid, expected) in &cases {
            assert_eq!(engine.is_consistent(grid).unwrap(), *expected, "{case}, by {strategy}");
        }
    }
}

#[test]
fn solve_batch_fails_an_ambiguous_puzzle_only_when_it_must_be_unique() {
    use Status::{Ambiguous, Conflict, Unsolvable, Valid};
    let batch = batch_of(&[HARD, &".".repeat(81), &"5".repeat(81), IMPOSSIBLE].map(grid));
    for (expect, of_empty_grid) in [(Expect::Solvable, Valid), (Expect::Unique, Ambiguous)] {
        let solved = Engine::default().solve_batch(&batch, expect).unwrap();
        let statuses: Vec<Status> = solved.iter().map(Solved::status).collect();
        assert_eq!(statuses, [Valid, of_empty_grid, Conflict, Unsolvable]);
        assert!(solved.iter().all(|it| it.solution().is_some() == (it.status() == Valid)));
        assert!(solved[0].solution().unwrap().to_string().starts_with("812753649"));
    }
}

#[test]
fn solve_batch_keeps_the_order_across_pieces_and_agrees_with_brute_force() {
    let shape = Shape::new(4).unwrap();
    let rules = Rules::classic(shape);
    // The last piece is too small for the lane solver, so another solver takes it.
    let count = 2 * piece_size(shape, true, true) + 5;
    let batch = Batch::from_cells(shape, mixed(&mut Rng::with_seed(1), shape, count)).unwrap();
    let engine = Engine::builder().threads(3).build().unwrap();
    let solved = engine.solve_batch(&batch, Expect::Unique).unwrap();
    assert_eq!(solved.len(), count);
    for (index, solved) in solved.iter().enumerate() {
        let puzzle = batch.get(index).unwrap();
        let expected = match count_by_brute_force(&rules, &puzzle.view().givens().candidates(shape, 0), 2) {
            0 if breaks_no_rule(&rules, puzzle.cells()) => Status::Unsolvable,
            0 => Status::Conflict,
            1 => Status::Valid,
            _ => Status::Ambiguous,
        };
        assert_eq!(solved.status(), expected, "{puzzle}");
        if expected == Status::Valid {
            let solution = solved.solution().unwrap().cells();
            assert!(breaks_no_rule(&rules, solution) && !solution.contains(&0), "{puzzle}");
            let is_kept = |(&clue, &digit): (&u8, &u8)| clue == 0 || clue == digit;
            assert!(puzzle.cells().iter().zip(solution).all(is_kept), "{puzzle}");
        }
    }
}

#[test]
fn solve_batch_obeys_the_rules_of_the_batch() {
    let rules = Rules::classic(Shape::CLASSIC).with(Rule::AntiKing).unwrap();
    let batch = batch_of(&[grid(&".".repeat(81))]).with_rules(&rules).unwrap();
    let solved = Engine::default().solve_batch(&batch, Expect::Solvable).unwrap();
    let solution = solved[0].solution().unwrap();
    assert!(breaks_no_rule(&rules, solution.cells()));
    assert_eq!(solution.view().rules, &rules);
}

#[test]
fn solve_batch_takes_an_empty_batch_and_refuses_a_side_above_25() {
    let (engine, shape) = (Engine::default(), Shape::new(36).unwrap());
    assert_eq!(engine.solve_batch(&Batch::new(shape), Expect::Unique).unwrap(), []);
    let batch = Batch::from_cells(shape, complete(&mut Rng::with_seed(1), shape)).unwrap();
    let error = engine.solve_batch(&batch, Expect::Unique).unwrap_err();
    assert_eq!(error.kind(), crate::error::ErrorKind::Limit);
}

#[test]
fn a_claimed_solution_gets_the_same_status_alone_and_in_a_batch() {
    let puzzle = grid("12.. .... .... ....");
    let solutions =
        ["1234 3412 2143 4321", "2134 3412 1243 4321", "1234 3412 2143 432.", "1234 3412 2143 4322"]
            .map(grid);
    let expected = [Status::Valid, Status::Mismatch, Status::Incomplete, Status::Conflict];
    let engine = Engine::default();
    let status_of = |solution| engine.check_solution(&puzzle, solution, Expect::Consistent).unwrap().status();
    assert_eq!(solutions.each_ref().map(status_of), expected);
    let (puzzles, solutions) = (batch_of(&vec![puzzle; 4]), batch_of(&solutions));
    assert_eq!(engine.check_solution_batch(&puzzles, &solutions, Expect::Consistent).unwrap(), expected);
}

#[test]
fn rate_batch_rates_only_puzzles_with_one_solution() {
    let rated_7_2 = "1...5...9..71......6.....1.....3.8.....76...2.8...4673.4.6..958....9......82....1";
    let rated = Engine::default().rate_batch(&batch_of(&[&".".repeat(81), rated_7_2].map(grid))).unwrap();
    let summary = |rated: &Rated| (rated.status(), rated.ratings().map(|it| it.rating().tenths()));
    assert_eq!(
        rated.iter().map(summary).collect::<Vec<_>>(),
        [(Status::Ambiguous, None), (Status::Valid, Some(72))]
    );
}
