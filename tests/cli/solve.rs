use crate::support::*;

#[test]
fn one_line_for_each_record() {
    let (folder, input) = (Folder::new(), lines(&[PUZZLE, CLASHING, UNSOLVABLE, "12345", EMPTY]));
    let run = folder.pipe("solve --unique", &input);
    assert_eq!(
        (run.status, run.lines()),
        (1, vec![SOLUTION, "conflict", "unsolvable", "malformed", "ambiguous"])
    );
    assert!(run.err.contains("-:4: malformed: 5 cells, expected 81"));
    assert_eq!(folder.pipe("solve --count 7", &input).lines(), ["1", "conflict", "0", "malformed", "7"]);
}

#[test]
fn a_claimed_solution_is_ignored_even_if_damaged() {
    assert_eq!(Folder::new().pipe("solve", format!("puzzle,solution\n{PUZZLE},123\n")).lines(), [SOLUTION]);
}

#[test]
fn a_spent_budget_is_a_timeout() {
    let run = Folder::new().pipe("solve --count 1000000000000000 --timeout 0.05", EMPTY);
    assert_eq!((run.status, run.lines()), (1, vec!["timeout"]));
}

#[test]
fn what_is_written_can_be_read_again() {
    let folder = Folder::new();
    for side in [4, 6, 9, 16] {
        let empty = format!("{}\n", "0 ".repeat(side)).repeat(side);
        for format in ["line", "blocks", "grid"] {
            let solved =
                folder.pipe(&format!("solve --to {format} --size {side}"), format!("{empty}\n{empty}"));
            let summary = folder.pipe("check --expect solved --json", solved.out).summary();
            assert!(summary["valid"] == 2 && summary["read"][0]["size"] == side, "{format} {summary}");
        }
    }
}
