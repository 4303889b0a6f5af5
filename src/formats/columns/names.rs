//! What a column's name says about its role.

/// Names that settle a column's role, whatever it holds.
pub(super) const PUZZLE_NAMES: &[&str] = &["puzzle", "quiz", "quizze", "question", "sudoku"];
pub(super) const SOLUTION_NAMES: &[&str] = &["solution", "answer"];
/// Names that do so for a column of grids.
pub(super) const PUZZLE_HINTS: &[&str] = &[
    "grid", "board", "problem", "input", "clue", "given", "value", "mission", "task", "initial", "unsolved",
    "start", "x",
];
pub(super) const SOLUTION_HINTS: &[&str] = &[
    "prediction",
    "pred",
    "response",
    "solved",
    "output",
    "target",
    "label",
    "completed",
    "complete",
    "truth",
    "sol",
    "y",
];

/// Whether a name is one of `names`, whatever its letter case and with or without a plural s.
pub(super) fn is_called(name: &str, names: &[&str]) -> bool {
    let name = name.trim().to_lowercase();
    names.contains(&name.as_str()) || name.strip_suffix('s').is_some_and(|name| names.contains(&name))
}

/// Whether one of the words of a name such as `solved_board` is among `names`.
pub(super) fn mentions(name: &str, names: &[&str]) -> bool {
    name.split(|symbol: char| !symbol.is_alphabetic()).any(|word| is_called(word, names))
}

pub(in crate::formats) fn names_a_grid(name: &str) -> bool {
    is_called(name, PUZZLE_NAMES) || is_called(name, SOLUTION_NAMES)
}

pub(in crate::formats) fn names_a_puzzle(name: &str) -> bool {
    mentions(name, PUZZLE_NAMES) || mentions(name, PUZZLE_HINTS)
}

pub(in crate::formats) fn names_a_solution(name: &str) -> bool {
    mentions(name, SOLUTION_NAMES) || is_called(name, SOLUTION_HINTS)
}
