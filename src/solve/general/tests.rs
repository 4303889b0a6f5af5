//! Holds the solver equal to brute force over the plain checks, for every constraint.

use std::sync::LazyLock;

use super::super::{Budget, Goal, Search, learning};
use super::*;
use crate::cancel::Cancel;
use crate::check::{has_no_repeat, keeps_constraints};
use crate::model::{Constraint, Givens, Rules, Shape};
use crate::testing::{complete, keep};

/// Every solution of a puzzle under the classic rules, by trying each digit in each blank.
fn brute_force(rules: &Rules, grid: &mut [u8], found: &mut Vec<Vec<u8>>) {
    let Some(position) = grid.iter().position(|&cell| cell == 0) else { return found.push(grid.to_vec()) };
    let houses: Vec<&[u16]> =
        rules.house_cells().filter(|cells| cells.contains(&(position as u16))).collect();
    for digit in 1..=rules.shape().side() as u8 {
        if houses.iter().all(|cells| cells.iter().all(|&cell| grid[usize::from(cell)] != digit)) {
            grid[position] = digit;
            brute_force(rules, grid, found);
            grid[position] = 0;
        }
    }
}

type PuzzleAndSolutions = (Shape, Vec<u8>, Vec<Vec<u8>>);

/// Puzzles with hundreds of classic solutions each.
static PUZZLES: LazyLock<Vec<PuzzleAndSolutions>> = LazyLock::new(|| {
    let mut rng = Rng::with_seed(1);
    let with_solutions = |(side, clues): (usize, usize)| {
        let shape = Shape::new(side).unwrap();
        let full = complete(&mut rng, shape);
        let (mut puzzle, mut solutions) = (keep(&mut rng, &full, clues), Vec::new());
        brute_force(&Rules::classic(shape), &mut puzzle, &mut solutions);
        (shape, puzzle, solutions)
    };
    [(4, 0), (6, 7), (6, 8)].map(with_solutions).into()
});

const KINDS: u32 = 41;

/// A path of king's moves, which may cross itself.
fn path(rng: &mut Rng, side: usize, length: usize) -> Vec<u16> {
    let mut place = [0; 2].map(|_| rng.below(side as u32) as usize);
    let step = |_| {
        place = place.map(|line| (line + side - 1 + rng.below(3) as usize) % side);
        (place[0] * side + place[1]) as u16
    };
    (0..length).map(step).collect()
}

/// A constraint of the kind with this number. Its own numbers are those of `grid`, where that is easy.
fn random_constraint(rng: &mut Rng, kind: u32, grid: &[u8]) -> (Constraint, Vec<u16>) {
    use Constraint::*;
    let side = grid.len().isqrt();
    let length = 2 + rng.below(6) as usize;
    let cells = path(rng, side, length);
    let (start, (step, along)) =
        (rng.below(side as u32) as usize, if rng.below(2) == 0 { (1, side) } else { (side, 1) });
    let mut line: Vec<u16> = (0..side).map(|at| (start * along + at * step) as u16).collect();
    if rng.below(2) == 0 {
        line.reverse();
    }
    let sum = cells.iter().map(|&cell| u32::from(grid[usize::from(cell)])).sum();
    let (small, large) = (1 + rng.below(3), rng.below(3 * side as u32));
    let of_cells = [
        Killer(Some(sum)),
        Killer(None),
        Sum(sum),
        LittleKiller(sum),
        Region,
        Diagonal,
        Minimum,
        Maximum,
        Clone,
        Thermometer,
        SlowThermometer,
        Palindrome,
        Between,
        Lockout(small),
        Arrow(small.min(2) as u8),
        DoubleArrow,
        Renban,
        Nabner,
        Whisper(small),
        RegionSum,
        Entropic,
        Modular(small + 1),
        Zipper,
    ];
    let of_two = [
        Odd,
        Even,
        GreaterThan,
        Difference(small),
        Ratio(small),
        Xv(small + 4),
        AntiKnight,
        NonConsecutive,
        NegativeRatio,
        NegativeXv,
    ];
    let of_line = [Sandwich(large / 2), XSum(large), Skyscraper(small), NumberedRoom(small)];
    match kind as usize {
        kind @ ..23 => (of_cells[kind], cells),
        kind @ ..33 => (of_two[kind - 23], cells[..2].to_vec()),
        kind @ ..37 => (of_line[kind - 33], line),
        kind @ ..40 => ([RowIndexer, ColumnIndexer, BoxIndexer][kind - 37], cells[..1].to_vec()),
        _ => (Quadruple([0; 4].map(|_| rng.below(side as u32 + 1) as u8)), path(rng, side, 4)),
    }
}

fn solutions_found(
    rules: &Rules,
    puzzle: &[u8],
    find: impl Fn(Search<'_>, &mut SearchResults),
) -> Vec<Vec<u8>> {
    let cancel = Cancel::default();
    let goal = Goal { limit: 5000, keep: 5000 };
    let search = Search { rules, givens: Givens::Digits(puzzle), goal, budget: Budget::unlimited(&cancel) };
    let mut results = search.new_results();
    find(search, &mut results);
    let mut found: Vec<Vec<u8>> =
        (0..).map_while(|nth| results.solution(0, nth)).map(<[u8]>::to_vec).collect();
    found.sort();
    found
}

/// As a tree, with what is implied from the start, which a small puzzle would otherwise never get.
fn search_with_implied(level: Level, search: Search<'_>, results: &mut SearchResults) {
    let parts = RuleParts::of(search.rules);
    let network = Network::new(search.rules, &parts, Derived::Thoroughly);
    let cells = std::sync::Mutex::new(Vec::new());
    let keep = |more: &[u8]| {
        cells.lock().unwrap().extend_from_slice(more);
        std::ops::ControlFlow::Continue(())
    };
    let harvest = Harvest::new(0, search.goal.limit, search.budget.start(), Some(&keep));
    let mut branches = Vec::from_iter(first_masks(search, 0, &parts));
    explore(&Walker::new(&network, level), &mut Weights::new(&network), &harvest, &mut branches, false);
    results.add_tree(0, harvest.count(), &cells.lock().unwrap());
}

/// On an instruction set of any width.
fn search_in_32_lanes(
    plan: &in_lanes::LanePlan<'_>,
    search: Search<'_>,
    parts: &RuleParts<'_>,
    results: &mut SearchResults,
) {
    let Some(masks) = first_masks(search, 0, parts) else { return };
    let mut weights = Weights::new(&Network::new(search.rules, parts, Derived::Nothing));
    let mut add = |masks: &[Mask]| {
        results.add_solution(0, |cells| {
            cells.iter_mut().zip(masks).for_each(|(cell, &mask)| *cell = fixed_digit(mask))
        });
        ControlFlow::Continue(())
    };
    let (level, mut walk) = (Level::best(), in_lanes::LaneWalk::new(plan, Level::best(), &masks));
    crate::simd::vectorized!(level, simd => walk.go_on_in::<_, fearless_simd::u16x32<_>>(simd, &mut weights, u64::MAX, &mut add));
}

/// Each run that ends early has found some solutions, and the next must start from candidates that include them.
#[test]
fn a_search_that_starts_again_loses_no_solution() {
    let (shape, puzzle, solutions) = &PUZZLES[0];
    let rules = Rules::classic(*shape);
    for level in Level::available() {
        let found = solutions_found(&rules, puzzle, |search, results| {
            let few = Search { goal: Goal { limit: 1000, keep: 1000 }, ..search };
            *results = few.new_results();
            super::search(level, few, &RuleParts::of(&rules), &[0], Some(u64::MAX), None, results);
        });
        assert!(found == *solutions, "{level:?}");
    }
}

fn assert_solved_as_by_brute_force(rules: &Rules, puzzle: &[u8], expected: &[Vec<u8>]) {
    let parts = RuleParts::of(rules);
    let plain = solutions_found(rules, puzzle, |search, results| {
        super::search(Level::best(), search, &parts, &[0], Some(u64::MAX), None, results);
        if !results.take_long().is_empty() {
            *results = search.run(Level::Scalar, &[0]);
        }
    });
    assert!(plain == expected, "{} solutions, not {}: {rules:?}", plain.len(), expected.len());
    for level in Level::available() {
        let found =
            solutions_found(rules, puzzle, |search, results| search_with_implied(level, search, results));
        assert!(found == expected, "with what is implied, {level:?}: {rules:?}");
    }
    if let Some(plan) = in_lanes::LanePlan::new(&Network::new(rules, &parts, Derived::Quickly)) {
        let found = solutions_found(rules, puzzle, |search, results| {
            search_in_32_lanes(&plan, search, &parts, results)
        });
        assert!(found == expected, "in 32 lanes: {rules:?}");
    }
    if let Some(pairwise) = parts.as_pairwise()
        && (1..100).contains(&expected.len())
    {
        let learned = solutions_found(rules, puzzle, |search, results| {
            learning::search(search, pairwise, 0, 0, results)
        });
        assert!(learned == expected, "by clause learning: {rules:?}");
    }
}

#[test]
fn every_constraint_leaves_the_solutions_that_its_plain_check_passes() {
    let mut rng = Rng::with_seed(2);
    for kind in 0..KINDS {
        let mut telling = 0;
        for (shape, puzzle, solutions) in PUZZLES.iter().cycle().take(60) {
            let grid = &solutions[rng.below(solutions.len() as u32) as usize];
            let mut builder = Rules::builder(*shape);
            let others = [rng.below(KINDS), rng.below(3)];
            for kind in [kind].into_iter().chain(others.into_iter().take(rng.below(3) as usize)) {
                let (constraint, cells) = random_constraint(&mut rng, kind, grid);
                builder.add(constraint, cells).ok();
            }
            let rules = builder.build().unwrap();
            let expected: Vec<Vec<u8>> =
                solutions.iter().filter(|grid| keeps_constraints(&rules, grid)).cloned().collect();
            assert_solved_as_by_brute_force(&rules, puzzle, &expected);
            telling += usize::from(!expected.is_empty() && expected.len() < solutions.len());
            for solution in expected.iter().take(5) {
                let clues = rng.below(solution.len() as u32) as usize;
                assert!(
                    keeps_constraints(&rules, &keep(&mut rng, solution, clues)),
                    "with blanks: {rules:?}"
                );
            }
        }
        assert!(telling > 2, "kind {kind} never told solutions apart");
    }
}

/// The classic kernel comes in at 9×9, and digits reach the last bit of a lane at 16×16.
#[test]
fn larger_grids_have_the_same_solutions_in_lanes_as_in_plain_code() {
    let mut rng = Rng::with_seed(4);
    for (side, clues) in [(9, 29), (12, 68), (16, 128)] {
        let (shape, mut telling) = (Shape::new(side).unwrap(), 0);
        let grid = complete(&mut rng, shape);
        for kind in (0..KINDS).chain(0..3).chain([14; 6]) {
            let (mut puzzle, mut builder) = (keep(&mut rng, &grid, clues), Rules::builder(shape));
            for _ in 0..20 {
                let (constraint, cells) = random_constraint(&mut rng, kind, &grid);
                let mut alone = Rules::builder(shape);
                if alone.add(constraint, cells.clone()).is_ok()
                    && keeps_constraints(&alone.build().unwrap(), &grid)
                {
                    cells
                        .iter()
                        .take(3)
                        .filter(|_| rng.below(2) == 0)
                        .for_each(|&cell| puzzle[usize::from(cell)] = 0);
                    builder.add(constraint, cells).unwrap();
                }
            }
            let rules = builder.build().unwrap();
            let found = |level| {
                solutions_found(&rules, &puzzle, |search, results| {
                    search_with_implied(level, search, results)
                })
            };
            let expected = found(Level::Scalar);
            // Beyond this, each walk would keep other solutions.
            if expected.len() < 5000 {
                assert!(expected.contains(&grid));
                assert!(
                    Level::available().into_iter().skip(1).all(|level| found(level) == expected),
                    "{rules:?}"
                );
                telling += usize::from(expected.len() > 1);
            }
        }
        assert!(telling > 10, "only {telling} puzzles of side {side} needed a search");
    }
}

#[test]
fn jigsaws_with_cages_are_solved_as_by_brute_force() {
    let (mut rng, shape) = (Rng::with_seed(3), Shape::new(6).unwrap());
    for _ in 0..60 {
        let grid = complete(&mut rng, shape);
        // Two cells with one digit may trade their regions.
        let mut labels: Vec<Option<usize>> =
            (0..36).map(|position| Some(shape.units_of(position)[2])).collect();
        for _ in 0..20 {
            let [first, second] = [0; 2].map(|_| rng.below(36) as usize);
            if grid[first] == grid[second] {
                labels.swap(first, second);
            }
        }
        let mut builder = Rules::builder(shape).regions(&labels).unwrap();
        for _ in 0..rng.below(10) {
            let (constraint, cells) = random_constraint(&mut rng, 2, &grid);
            builder.add(constraint, cells).unwrap();
        }
        let rules = builder.build().unwrap();
        let (mut puzzle, mut expected) = (keep(&mut rng, &grid, 8), Vec::new());
        brute_force(&rules, &mut puzzle, &mut expected);
        expected.retain(|grid| has_no_repeat(&rules, grid) && keeps_constraints(&rules, grid));
        assert!(expected.contains(&grid));
        assert_solved_as_by_brute_force(&rules, &puzzle, &expected);
    }
}
