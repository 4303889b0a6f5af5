//! Puzzles that carry their own rules, in every command.

use serde_json::json;

use crate::support::*;

const EXAMPLES: &str = include_str!("../../data/variants.txt");
const CAGE: &str = ".Shape~4x4.Cage~3~R1C1~R1C2";
/// The first keeps the cage.
const GRIDS: [&str; 2] = ["1234341221434321", "3412123421434321"];

fn fpuzzles(solution: &str) -> serde_json::Value {
    let digits: Vec<u8> = solution.bytes().map(|digit| digit - b'0').collect();
    json!({"size": 4, "grid": vec![vec![json!({}); 4]; 4], "killercage": [{"cells": ["R1C1", "R1C2"], "value": "3"}], "solution": digits})
}

#[test]
fn rules_survive_every_format_that_holds_text() {
    let folder = Folder::new();
    let solutions = folder.write("a.txt", EXAMPLES).run("solve a.txt --unique");
    assert_eq!((solutions.status, solutions.lines().len()), (0, 5), "{}", solutions.err);
    for name in ["b.txt", "b.csv", "b.tsv", "b.jsonl", "b.json", "b.parquet"] {
        assert_eq!(folder.run(&format!("convert a.txt -o {name}")).status, 0);
        assert_eq!(folder.run(&format!("solve {name} --unique")).out, solutions.out, "{name}");
    }
    folder.run("solve a.txt -o solved.csv");
    folder.run("convert solved.csv -o pairs.txt");
    for strategy in ["auto", "workers", "threads-3", "threads-11", "threads-27", "chunk", "cyclic", "dynamic"]
    {
        let summary = folder
            .run(&format!("check solved.csv pairs.txt --expect solved --json --strategy {strategy}"))
            .summary();
        assert_eq!([&summary["valid"], &summary["records"]], [10, 10], "{strategy}");
    }
    assert_eq!(folder.run("score a.txt solved.csv --size mixed --json").summary()["solved"], 5);
    assert_eq!(folder.run("audit a.txt b.csv --json").summary()["duplicates"], 5);
    assert_eq!(folder.run("filter a.txt --expect unique").out, EXAMPLES);
    assert!(folder.run("split a.txt --parts a=1 -o parts").err.contains("rules included"));
    folder.run("convert a.txt --to blocks").assert_refused("drop the rules");
    folder.run("augment a.txt --copies 1").assert_refused("classic rules");
    folder.run("rate a.txt").assert_refused("a.txt:1");
}

#[test]
fn a_stored_solution_is_a_claim_and_never_the_puzzle() {
    let folder = Folder::new();
    let [right, wrong] = GRIDS.map(fpuzzles);
    for text in [
        format!("{right}\n{wrong}\n"),
        format!("{:#}", json!([right, wrong])),
        format!("{}\n{}\n", json!({"puzzle": right}), json!({"puzzle": wrong})),
    ] {
        let run = folder.pipe("check --all --json", text);
        assert_eq!(run.statuses(), ["valid", "conflict"], "{}", run.err);
        assert_eq!(
            run.records()[1]["violations"],
            json!([{"rule": "killer", "cells": [[1, 1], [1, 2]], "message": "the cage adds up to 7, not 3"}])
        );
    }
    assert_eq!(folder.pipe("check --json", format!("{wrong:#}")).statuses(), ["conflict"]);
    assert_eq!(
        folder
            .pipe("check --all --json", json!({"puzzle": wrong, "solution": GRIDS[0]}).to_string())
            .statuses(),
        ["valid"]
    );

    let mut drawn = right;
    drawn["line"] = json!([{"lines": [["R1C1", "R2C2"]]}]);
    assert!(folder.pipe("check", drawn.to_string()).err.contains("drawings"));
    assert!(!folder.pipe("check", drawn.to_string()).err.contains("not marked as given"));
    drawn["grid"][3][3] = json!({"value": 2});
    assert!(folder.pipe("check", drawn.to_string()).err.contains("not marked as given"));
}

#[test]
fn a_file_gives_its_rules_to_other_grids() {
    let folder = Folder::new();
    folder.write("cage.txt", "# one item a line\n.Shape~4x4\n.Cage~3~R1C1~R1C2\n.~R1C1_2\n");
    assert_eq!(
        folder.pipe("check --rules cage.txt --all --json", lines(&GRIDS)).statuses(),
        ["valid", "conflict"]
    );
    folder.pipe("check --rules cage", lines(&GRIDS)).assert_refused("no file");
}

#[test]
fn a_damaged_variant_is_a_record_among_classic_ones() {
    let text = lines(&[
        PUZZLE,
        CAGE,
        &CAGE[1..],
        "https://sudokupad.app/short",
        &format!("{PUZZLE} https://sudokupad.app/short"),
    ]);
    assert_eq!(
        Folder::new().pipe("check --all --json", text).statuses(),
        ["valid", "valid", "malformed", "malformed", "valid"]
    );
}

/// Users keep their splits, so no release may change this.
#[test]
fn the_part_of_a_variant_is_pinned() {
    let folder = Folder::new();
    let part_of = |seed: u8| {
        folder.pipe(
            &format!("split --parts a=0.5,b=0.5 -o parts --seed {seed}"),
            format!("{CAGE}.AntiKing.~R4C4_1"),
        );
        if folder.read("parts/a.txt").is_empty() { 'b' } else { 'a' }
    };
    assert_eq!((0..12).map(part_of).collect::<String>(), "aaaababbabab");
}

#[test]
fn no_rule_is_lost_beside_a_comment_or_a_damaged_part() {
    let folder = Folder::new();
    let with = |change: serde_json::Value| {
        let mut puzzle = fpuzzles(GRIDS[0]);
        puzzle.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        puzzle.to_string()
    };
    let line = json!([["R1C1", "R1C2", "R1C3"]]);
    for (text, status, cause) in [
        (".Shape~4x4\n.Or\n.Cage~3~R1C1~R1C2\n.End\n".to_owned(), "malformed", "'Or'"),
        (".AntiKnight # knights\n.~R1C3_1~R2C5_1\n".to_owned(), "conflict", "anti-knight"),
        (".AntiKnight\n.~R1C3_1~R2C5_1 # clues\n".to_owned(), "conflict", "anti-knight"),
        (".~R1C3_1~R2C5_1, .AntiKnight\n".to_owned(), "malformed", "more rules"),
        (format!("{},{CAGE}\n", GRIDS[1]), "malformed", "before the puzzle"),
        (with(json!({"grid": []})), "malformed", "'grid'"),
        (
            with(json!({"grid": [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]})),
            "malformed",
            "'grid'",
        ),
        (with(json!({"killercage": [{"cells": line[0], "sum": 7}]})), "malformed", "sum"),
        (with(json!({"lockout": [{"lines": line, "value": "9"}]})), "malformed", "'value'"),
        (with(json!({"minimum": [{}]})), "malformed", "no cell"),
    ] {
        let run = folder.pipe("check --all --json", text.clone());
        assert_eq!(run.statuses(), [status], "{text}: {}", run.err);
        assert!(run.records()[0].to_string().contains(cause), "{text}: {}", run.out);
    }
    assert_eq!(folder.pipe("check --json", format!("{CAGE}\n{CAGE}\n")).summary()["read"][0]["size"], 4);
}
