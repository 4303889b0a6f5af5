use serde_json::json;

use crate::support::*;

#[test]
fn a_seed_gives_one_output_of_distinct_grids() {
    let folder = Folder::new();
    let first = folder.run("generate -n 900 --seed 7 --threads 1").out;
    assert_eq!(folder.run("generate -n 900 --seed 7 --threads 3").out, first);
    assert_eq!(folder.pipe("audit --json", first).summary()["clean"], 900);

    let all = folder.run("generate --solved --size 4 -n 288").out;
    let summary = folder.pipe("audit --json", all).summary();
    assert_eq!([&summary["valid"], &summary["duplicates"], &summary["equivalents"]], [288, 0, 286]);
    let faulty = folder.run("generate --solved -n 200 --faulty 0.25").out;
    assert_eq!(folder.pipe("check --json", faulty).summary()["conflict"], 50);
}

#[test]
fn impossible_requests_end() {
    let folder = Folder::new();
    folder.run("generate --solved --size 4 -n 73 --first-cell 1").assert_refused("only 72");
    folder.run("generate --size 4 -n 100000 --symmetry diagonal --first-cell 1").assert_refused("turn up");
    folder.run("generate --size 6 --difficulty hard").assert_refused("side 9");
}

#[test]
fn an_audit_names_both_records_and_keeps_the_columns() {
    let mirrored: String = PUZZLE.chars().rev().collect();
    let other = PUZZLE.replacen('.', "1", 1);
    let folder = Folder::new();
    let rows = [PUZZLE, CLASHING, &mirrored, PUZZLE, CLASHING, &other, EMPTY]
        .into_iter()
        .zip('a'..)
        .map(|(grid, id)| format!("{id},{grid}\n"));
    folder
        .write("<b>.csv", format!("id,puzzle\n{}", rows.collect::<String>()))
        .write("test.txt", lines(&[SOLUTION, &other.replace('8', "x").replace('2', "8").replace('x', "2")]));
    let run = folder.run("audit <b>.csv --against test.txt --clean clean.csv --report r.html --json");
    let found = |key: &str| {
        json!(
            run.records()
                .iter()
                .filter(|record| !record[key].is_null())
                .map(|record| json!([record["record"], record[key]["record"]]))
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(
        [found("equivalent_of"), found("duplicate_of"), found("leaked_from")],
        [json!([[3, 1]]), json!([[4, 1]]), json!([[6, 2]])]
    );
    let ambiguous = run.records().pop().unwrap();
    assert!(
        run.status == 1
            && ambiguous["solutions"][0] != ambiguous["solutions"][1]
            && ambiguous["differences"][3].is_array()
    );
    assert_eq!(folder.read("clean.csv"), format!("puzzle,id\n{PUZZLE},a\n"));
    assert!(folder.read("r.html").contains("&lt;b&gt;.csv") && !folder.read("r.html").contains("<b>"));
}

#[test]
fn another_solution_is_solved_and_a_garbled_answer_keeps_its_place() {
    let folder = Folder::new();
    folder
        .write("truth.csv", format!("puzzle,solution\n{}", "1...............,1234341221434321\n".repeat(6)));
    let answers = lines(&[
        "answer",
        "1234341221434321",
        "",
        "1243342121344312",
        "No idea, sorry",
        "123434122143432.",
        "2134341212434321",
        "",
    ]);
    let run = folder.pipe("score truth.csv - --json --all", &answers);
    assert_eq!(run.statuses(), ["valid", "malformed", "valid", "malformed", "incomplete", "mismatch"]);
    let summary = run.summary();
    assert_eq!(
        (run.status, [&summary["exact"], &summary["solved"], &summary["malformed"]]),
        (0, [&json!(1), &json!(2), &json!(2)])
    );
    assert!((summary["cell_accuracy"].as_f64().unwrap() - 51.0 / 96.0).abs() < 1e-9);
    folder.pipe("score truth.csv -", answers + "1234341221434321").assert_refused("6 puzzles but 8 answers");
    folder
        .write("bad.csv", format!("{CLASHING},{SOLUTION}"))
        .pipe("score bad.csv -", SOLUTION)
        .assert_refused("bad.csv:1");
}
