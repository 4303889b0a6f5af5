//! Solving by clause learning, for the puzzles on which backtracking stalls.

use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, lbool};

use super::budget::Deadline;
use super::{Search, SearchResults};
use crate::model::{Constraint, Mask, Rules, all_digits, fixed_digit, is_single};
use crate::simd::ones;

type Solver<'a> = batsat::Solver<Deadline<'a>>;

impl Callbacks for Deadline<'_> {
    fn stop(&self) -> bool {
        self.has_passed()
    }
}

pub(super) fn search(search: Search<'_>, index: usize, results: &mut SearchResults) {
    let deadline = search.budget.start();
    if deadline.has_passed() {
        return results.time_out(index);
    }
    let masks = search.givens.candidates(search.rules.shape(), index);
    let mut solver = Solver::new(SolverOpts::default(), deadline);
    let open_cells = encode(&mut solver, search.rules, &masks);
    loop {
        let answer = solver.solve_limited(&[]);
        if answer == lbool::FALSE {
            return;
        }
        if answer != lbool::TRUE {
            return results.time_out(index);
        }
        let mut solution: Vec<u8> = masks.iter().map(|&mask| fixed_digit(mask)).collect();
        let mut another_solution = Vec::new();
        for (digit, candidates) in solution.iter_mut().zip(&open_cells) {
            for candidate in candidates.iter().filter(|it| solver.value_lit(it.is_chosen) == lbool::TRUE) {
                *digit = candidate.digit;
                another_solution.push(!candidate.is_chosen);
            }
        }
        if results.add_solution(index, |out| out.copy_from_slice(&solution)) {
            return;
        }
        if deadline.has_passed() {
            return results.time_out(index);
        }
        solver.add_clause_reuse(&mut another_solution);
    }
}

/// A digit that an open cell may hold, and the variable that says it does.
#[derive(Clone, Copy)]
struct Candidate {
    digit: u8,
    is_chosen: Lit,
}

/// Adds the rules for what the clues leave open. Returns the candidates of each cell; a clue has none.
fn encode(solver: &mut Solver<'_>, rules: &Rules, masks: &[Mask]) -> Vec<Vec<Candidate>> {
    let mut missing_digits = Vec::new();
    let mut left_open = masks.to_vec();
    for house in rules.house_cells() {
        let clues =
            house.iter().map(|&position| masks[usize::from(position)]).filter(|&mask| is_single(mask));
        let missing = clues.fold(all_digits(rules.shape().side()), |missing, clue| missing & !clue);
        for &position in house {
            left_open[usize::from(position)] &= missing;
        }
        missing_digits.push(missing);
    }

    let mut cells = vec![Vec::new(); masks.len()];
    for position in (0..masks.len()).filter(|&position| !is_single(masks[position])) {
        for digit in ones(left_open[position]) {
            cells[position].push(Candidate { digit: digit as u8 + 1, is_chosen: new_variable(solver) });
        }
        exactly_one(solver, cells[position].iter());
    }
    for (house, missing) in rules.house_cells().zip(missing_digits) {
        for digit in ones(missing) {
            let candidates = house.iter().flat_map(|&position| &cells[usize::from(position)]);
            exactly_one(solver, candidates.filter(|candidate| usize::from(candidate.digit) == digit + 1));
        }
    }
    for constraint in rules.constraints() {
        encode_constraint(solver, constraint, masks, &cells);
    }
    cells
}

/// Forbids each pair of digits that would break it.
fn encode_constraint(
    solver: &mut Solver<'_>,
    constraint: &Constraint,
    masks: &[Mask],
    cells: &[Vec<Candidate>],
) {
    // A clue is a digit without a variable.
    let options = |position: u16| -> Vec<(u8, Option<Lit>)> {
        match fixed_digit(masks[usize::from(position)]) {
            0 => cells[usize::from(position)].iter().map(|it| (it.digit, Some(it.is_chosen))).collect(),
            clue => vec![(clue, None)],
        }
    };
    let [first_options, second_options] = constraint.positions.map(options);
    for &(first_digit, first) in &first_options {
        for &(second_digit, second) in &second_options {
            if !constraint.relation.holds(first_digit, second_digit) {
                let mut not_both = [first, second].into_iter().flatten().map(|chosen| !chosen).collect();
                solver.add_clause_reuse(&mut not_both);
            }
        }
    }
}

fn new_variable(solver: &mut Solver<'_>) -> Lit {
    Lit::new(solver.new_var_default(), true)
}

fn exactly_one<'a>(solver: &mut Solver<'_>, candidates: impl Iterator<Item = &'a Candidate>) {
    let literals: Vec<Lit> = candidates.map(|candidate| candidate.is_chosen).collect();
    solver.add_clause_reuse(&mut literals.clone());
    at_most_one(solver, &literals);
}

/// Pairwise for a few literals. More are laid out in a square, where at most one row and one column
/// may be active: an empty 25×25 grid then needs a quarter of the clauses.
fn at_most_one(solver: &mut Solver<'_>, literals: &[Lit]) {
    if literals.len() <= 10 {
        for (index, &one) in literals.iter().enumerate() {
            for &other in &literals[..index] {
                solver.add_clause_reuse(&mut vec![!one, !other]);
            }
        }
        return;
    }
    let width = (literals.len() - 1).isqrt() + 1;
    let rows: Vec<Lit> = (0..width).map(|_| new_variable(solver)).collect();
    let columns: Vec<Lit> = (0..width).map(|_| new_variable(solver)).collect();
    for (index, &literal) in literals.iter().enumerate() {
        solver.add_clause_reuse(&mut vec![!literal, rows[index / width]]);
        solver.add_clause_reuse(&mut vec![!literal, columns[index % width]]);
    }
    at_most_one(solver, &rows);
    at_most_one(solver, &columns);
}
