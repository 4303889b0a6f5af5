//! Solving by clause learning, for the puzzles on which backtracking stalls.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use super::{Budget, Searches};
use crate::check::UnitTable;
use crate::grid::Grids;
use crate::simd::ones;

pub(super) fn search(puzzles: Grids<'_>, index: usize, budget: Budget, searches: &mut Searches) {
    let (puzzle, deadline) = (puzzles.get(index), budget.start());
    if deadline.passed() {
        return searches.time_out(index);
    }
    let mut solver = BasicSolver::default();
    let stop = deadline.clone();
    solver.cb_mut().set_stop(move || stop.passed());
    let choices = encode(&mut solver, puzzles.slice(index..index + 1));
    let (position, barred) = searches.barred(index);
    for choice in
        choices.iter().filter(|choice| choice.position == position && barred >> (choice.digit - 1) & 1 == 1)
    {
        solver.add_clause_reuse(&mut vec![!choice.made]);
    }
    loop {
        let answer = solver.solve_limited(&[]);
        if answer == lbool::FALSE {
            return;
        }
        if answer != lbool::TRUE {
            return searches.time_out(index);
        }
        let made: Vec<&Choice> =
            choices.iter().filter(|choice| solver.value_lit(choice.made) == lbool::TRUE).collect();
        let fill = |solution: &mut [u8]| {
            solution.copy_from_slice(puzzle);
            made.iter().for_each(|choice| solution[choice.position] = choice.digit);
        };
        if searches.record(index, fill) {
            return;
        }
        if deadline.passed() {
            return searches.time_out(index);
        }
        solver.add_clause_reuse(&mut made.iter().map(|choice| !choice.made).collect());
    }
}

/// The variable that says a digit stands in a cell.
struct Choice {
    position: usize,
    digit: u8,
    made: Lit,
}

/// Adds the rules for what the clues leave open.
fn encode(solver: &mut BasicSolver, puzzle: Grids<'_>) -> Vec<Choice> {
    let (shape, side) = (puzzle.shape, puzzle.shape.side());
    let clue_bit = |position: &u16| (1u32 << puzzle.cells[usize::from(*position)]) >> 1;
    let used: Vec<u32> = UnitTable::of(shape).iter().map(|unit| unit.iter().map(clue_bit).sum()).collect();
    let all = (1 << side) - 1;
    let mut choices = Vec::new();
    let mut places = vec![Vec::new(); shape.unit_count() * side];
    for position in (0..shape.cell_count()).filter(|&position| puzzle.cells[position] == 0) {
        let units = shape.units_of(position);
        let mut in_cell = Vec::new();
        for digit in ones(units.iter().fold(all, |options, &unit| options & !used[unit])) {
            let made = fresh(solver);
            choices.push(Choice { position, digit: digit as u8 + 1, made });
            in_cell.push(made);
            units.iter().for_each(|unit| places[unit * side + digit].push(made));
        }
        exactly_one(solver, &in_cell);
    }
    for (unit, used) in used.iter().enumerate() {
        ones(all & !used).for_each(|digit| exactly_one(solver, &places[unit * side + digit]));
    }
    choices
}

fn fresh(solver: &mut BasicSolver) -> Lit {
    Lit::new(solver.new_var_default(), true)
}

fn exactly_one(solver: &mut BasicSolver, literals: &[Lit]) {
    solver.add_clause_reuse(&mut literals.to_vec());
    at_most_one(solver, literals);
}

/// Pairwise for a few literals. More are laid out in a square, where at most one row and one column
/// may be active: an empty 25×25 grid then needs a quarter of the clauses.
fn at_most_one(solver: &mut BasicSolver, literals: &[Lit]) {
    if literals.len() <= 10 {
        for (index, &one) in literals.iter().enumerate() {
            for &other in &literals[..index] {
                solver.add_clause_reuse(&mut vec![!one, !other]);
            }
        }
        return;
    }
    let width = (literals.len() - 1).isqrt() + 1;
    let [rows, columns] = [(); 2].map(|()| (0..width).map(|_| fresh(solver)).collect::<Vec<_>>());
    for (index, &literal) in literals.iter().enumerate() {
        solver.add_clause_reuse(&mut vec![!literal, rows[index / width]]);
        solver.add_clause_reuse(&mut vec![!literal, columns[index % width]]);
    }
    at_most_one(solver, &rows);
    at_most_one(solver, &columns);
}
