//! Named rules and pencil marks.

use crate::support::{Folder, PUZZLE, SOLUTION, lines};

fn pencil_marks(puzzle: &str) -> String {
    let cell =
        |clue: char| ('1'..='9').map(move |digit| if clue == '.' || clue == digit { digit } else { '.' });
    puzzle.chars().flat_map(cell).collect()
}

#[test]
fn a_named_rule_holds_in_every_command() {
    let folder = Folder::new();
    folder.write("classic.txt", lines(&[&format!("{PUZZLE},{SOLUTION}")]));
    for strategy in ["auto", "sequential", "threads-3", "threads-27", "dynamic"] {
        let record = &folder
            .run(&format!("check classic.txt --rules diagonal --json --strategy {strategy}"))
            .records()[0];
        assert_eq!(record["status"], "conflict");
        assert_eq!(record["conflicts"], serde_json::json!([]));
        assert_eq!(record["violations"][0]["rule"], "diagonal");
    }
    assert_eq!(
        folder.run("generate -n 3 --seed 1 --rules anti-king,diagonal --with-solution -o made.txt").status,
        0
    );
    assert_eq!(folder.run("solve made.txt --count 2").lines(), ["2"; 3]);
    assert_eq!(folder.run("solve made.txt --count 2 --rules diagonal,anti-king").lines(), ["1"; 3]);
    assert_eq!(folder.run("score made.txt made.txt --rules diagonal --json").summary()["solved"], 3);

    let audit = folder.run("audit made.txt made.txt --rules diagonal,anti-king --json").summary();
    assert_eq!((&audit["duplicates"], &audit["exact_only"]), (&3.into(), &true.into()));
    folder.run("solve made.txt --rules diagonal --explain").assert_refused("classic rules alone");
}

#[test]
fn pencil_marks_limit_the_solutions() {
    let folder = Folder::new();
    let all = pencil_marks(PUZZLE);
    // The solution has 1 at r1c2.
    let struck = format!("{}.{}", &all[..9], &all[10..]);
    folder.write("a.txt", lines(&[&all, &struck]));
    assert_eq!(folder.run("solve a.txt").lines(), [SOLUTION, "unsolvable"]);
    assert_eq!(folder.run("convert a.txt").lines(), [&all, &struck]);
    assert_eq!(folder.run("audit a.txt --json").summary()["duplicates"], 0);
    folder.run("convert a.txt --to blocks").assert_refused("--to line");

    folder.write(
        "b.csv",
        lines(&["puzzle,solution", &format!("{all},{SOLUTION}"), &format!("{struck},{SOLUTION}")]),
    );
    let checked = folder.run("check b.csv --all --json");
    assert_eq!(checked.statuses(), ["valid", "mismatch"]);
    assert_eq!(checked.records()[1]["cells"], serde_json::json!([[1, 2]]));
}

#[test]
fn pencil_marks_are_read_from_a_drawing_and_a_library_line() {
    let folder = Folder::new();
    let groups: Vec<String> =
        PUZZLE.chars().map(|clue| if clue == '.' { "123456789".into() } else { clue.into() }).collect();
    let rows: Vec<String> = groups.chunks(9).map(|row| format!("| {} |\n", row.join(" "))).collect();
    folder.write("drawn.txt", rows.concat());
    assert_eq!(folder.run("solve drawn.txt --unique").lines(), [SOLUTION]);
    folder.write(
        "library.txt",
        lines(&[&format!(":0000:x:{PUZZLE}:212::"), &format!(":0000:x:{PUZZLE}:112::")]),
    );
    assert_eq!(folder.run("solve library.txt").lines(), [SOLUTION, "unsolvable"]);
}

#[test]
fn words_or_a_solution_beside_pencil_marks_do_not_hide_them() {
    let folder = Folder::new();
    // Each spelling leaves out the 1 that the solution has at r1c2.
    let all = pencil_marks(PUZZLE);
    let line = format!("{}.{}", &all[..9], &all[10..]);
    let mut groups: Vec<String> =
        PUZZLE.chars().map(|clue| if clue == '.' { "123456789".into() } else { clue.into() }).collect();
    groups[1] = "2456".into();
    let library = format!(":0000:x:{PUZZLE}:112::");
    let statuses = |text: String| folder.pipe("check --all --json", text).statuses();
    for marks in [&line, &line.replace('.', "-"), &groups.join(" "), &library] {
        for text in [
            format!("{marks} {SOLUTION}"),
            format!("p1 {marks},{SOLUTION}"),
            format!(r#"{{"puzzle": "Solve this:\n{marks}", "solution": "{SOLUTION}"}}"#),
        ] {
            assert_eq!(statuses(text.clone()), ["mismatch"], "{text}");
        }
    }
    let drawing: Vec<String> = groups.chunks(9).map(|row| format!("| {} |", row.join(" "))).collect();
    let drawing = format!("+---+\n{}\n+---+", drawing.join("\n"));
    assert_eq!(statuses(format!("puzzle,solution\n\"{drawing}\",{SOLUTION}\n")), ["mismatch"]);
    assert_eq!(statuses(serde_json::json!([drawing, drawing, drawing]).to_string()), ["valid"; 3]);
    assert_eq!(statuses(library[1..].to_owned()), ["malformed"]);
}
