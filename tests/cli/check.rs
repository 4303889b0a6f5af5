use serde_json::json;

use crate::support::*;

#[test]
fn one_grid_goes_to_the_workers_and_is_explained() {
    let run = Folder::new().run(&format!("check {CLASHING} --json --units"));
    let record = &run.records()[0];
    assert_eq!((run.status, &run.summary()["strategy"]), (1, &json!("workers")));
    assert_eq!(
        record["conflicts"][1],
        json!({"unit": "box", "index": 1, "digit": 1, "cells": [[1, 1], [1, 2]]})
    );
    let units = record["units"].as_array().unwrap();
    assert_eq!((units.len(), units.iter().filter(|unit| unit["ok"] == false).count()), (27, 2));

    let text = Folder::new().run(&format!("check {CLASHING}")).out;
    assert!(
        text.contains("[1][1]")
            && text.contains("row 1 has 1 twice, in columns 1 and 2")
            && !text.contains('\x1b')
    );
}

#[test]
fn each_level_gives_the_first_status_that_applies_in_every_way() {
    let input = lines(&[SOLUTION, PUZZLE, CLASHING, UNSOLVABLE, EMPTY, "123"]);
    for (expect, want) in [
        ("consistent", ["valid", "valid", "conflict", "valid", "valid", "malformed"]),
        ("solved", ["valid", "incomplete", "conflict", "incomplete", "incomplete", "malformed"]),
        ("solvable", ["valid", "valid", "conflict", "unsolvable", "valid", "malformed"]),
        ("unique", ["valid", "valid", "conflict", "unsolvable", "ambiguous", "malformed"]),
    ] {
        for way in ["--strategy workers", "--strategy sequential", "--threads 3", "--simd scalar"] {
            assert_eq!(
                Folder::new().pipe(&format!("check --json --all --expect {expect} {way}"), &input).statuses(),
                want
            );
        }
    }
}

#[test]
fn a_claimed_solution_must_be_whole_legal_and_true_to_the_clues() {
    let (other_clue, gap) = (PUZZLE.replacen('8', "1", 1), SOLUTION.replacen('2', ".", 1));
    let clash = SOLUTION.replacen('2', "1", 1);
    let pairs = [
        (PUZZLE, SOLUTION),
        (CLASHING, &clash),
        (PUZZLE, &clash),
        (&other_clue, &gap),
        (PUZZLE, &gap),
        (PUZZLE, ""),
    ];
    let rows: String = pairs.iter().map(|(puzzle, solution)| format!("{puzzle},{solution}\r\n")).collect();
    for way in ["", "--strategy workers", "--simd scalar"] {
        let run =
            Folder::new().pipe(&format!("check --json --all {way}"), format!("puzzle,solution\r\n{rows}"));
        assert_eq!(run.statuses(), ["valid", "conflict", "conflict", "mismatch", "incomplete", "incomplete"]);
        let records = run.records();
        assert_eq!([&records[1]["part"], &records[2]["part"]], ["puzzle", "solution"]);
        assert_eq!((&records[3]["cells"], &records[3]["line"]), (&json!([[1, 1]]), &json!(5)));
    }
}

#[test]
fn faults_in_a_large_file_keep_their_place() {
    let mut rows = vec![SOLUTION; 40_000];
    (rows[0], rows[1598], rows[20_000], rows[39_999]) = (&SOLUTION[1..], "# a note", CLASHING, PUZZLE);
    for ending in ["\n", "\r\n", "\r"] {
        let (folder, text) = (Folder::new(), rows.join(ending));
        folder.write("large.txt", &text);
        for run in [
            folder.run("check large.txt --json --expect solved"),
            folder.pipe("check --json --expect solved", &text),
        ] {
            let places: Vec<_> =
                run.records().iter().map(|record| json!([record["record"], record["line"]])).collect();
            assert_eq!(json!(places), json!([[1, 1], [20_000, 20_001], [39_999, 40_000]]));
            assert_eq!(run.summary()["valid"], 39_996);
        }
    }
}

#[test]
fn a_folder_is_read_in_name_order_without_hidden_files() {
    let folder = Folder::new();
    folder.write("b.txt", lines(&[SOLUTION, CLASHING])).write("a.txt", CLASHING).write(".c", CLASHING);
    let run = folder.run("check . --json");
    let places: Vec<_> =
        run.records().iter().map(|record| json!([record["file"], record["record"]])).collect();
    assert_eq!(json!(places), json!([["./a.txt", 1], ["./b.txt", 2]]));
}

#[test]
fn another_box_shape_is_suggested() {
    let tall_boxes = "1 4 2 5 3 6\n2 5 3 6 4 1\n3 6 4 1 5 2\n4 1 5 2 6 3\n5 2 6 3 1 4\n6 3 1 4 2 5\n";
    let run = Folder::new().pipe("check", tall_boxes);
    assert!(run.status == 1 && run.err.contains("--box 3x2"));
    assert_eq!(Folder::new().pipe("check --box 3x2", tall_boxes).status, 0);
}
