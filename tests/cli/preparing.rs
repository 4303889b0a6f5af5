//! `filter`, `split`, `augment` and `generate --clues`.

use std::collections::HashSet;

use serde_json::json;

use crate::support::*;

fn column(table: &str, at: usize) -> Vec<&str> {
    table.lines().skip(1).map(|row| row.split(',').nth(at).unwrap()).collect()
}

fn clues(puzzle: &str) -> usize {
    puzzle.bytes().filter(|cell| !b".0".contains(cell)).count()
}

/// A table of `id` and `quiz`, with 0 for a blank.
fn bank(folder: &Folder, count: usize) -> String {
    let puzzles = folder.run(&format!("generate -n {count} --seed 1")).out.replace('.', "0");
    let rows = puzzles.lines().enumerate().map(|(id, puzzle)| format!("{id:04},{puzzle}\n"));
    let table = format!("id,quiz\n{}", rows.collect::<String>());
    folder.write("bank.csv", &table);
    table
}

#[test]
fn a_filter_keeps_rows_as_they_are() {
    let folder = Folder::new();
    let table = bank(&folder, 300);
    let wanted = table.lines().filter(|row| row.starts_with("id") || clues(&row[5..]) == 24);
    let run = folder.run("filter bank.csv --clues 24 --expect unique");
    assert_eq!(run.lines(), wanted.collect::<Vec<_>>());
    assert!(run.err.contains("by --clues"), "{}", run.err);

    let sample = folder.run("filter bank.csv --sample 20 --seed 3 --threads 1").out;
    assert_eq!(folder.pipe("filter --sample 20 --seed 3", &table).out, sample);
    assert!(column(&sample, 0).len() == 20 && column(&sample, 0).is_sorted());
    assert!(sample.lines().all(|row| table.contains(row)));
}

#[test]
fn a_malformed_record_is_passed_on_or_left_out_but_never_made_a_grid() {
    let folder = Folder::new();
    let text = lines(&[&format!("{PUZZLE} # first"), &PUZZLE[1..], EMPTY]);
    assert_eq!(folder.pipe("filter", &text).out, text);
    let run = folder.pipe("filter --to blocks", &text);
    assert_eq!((run.status, run.out.lines().count()), (0, 19));
    assert!(run.err.contains("1 as malformed"), "{}", run.err);
}

#[test]
fn added_fields_are_empty_where_they_do_not_apply() {
    let folder = Folder::new();
    folder.write("a.csv", format!("puzzle,status\n{PUZZLE},old\n{CLASHING},old\n{EMPTY},old\n"));
    let run = folder.run("filter a.csv --add status,clues,difficulty,solution");
    assert_eq!(
        run.lines(),
        [
            "puzzle,status_input,status,clues,difficulty,solution",
            &format!("{PUZZLE},old,valid,21,expert,{SOLUTION}"),
            &format!("{CLASHING},old,conflict,2,,"),
            &format!("{EMPTY},old,ambiguous,0,,"),
        ]
    );
    folder.run("filter a.csv --add clues --to line").assert_refused("no columns");
}

/// Users store these, so no release may change them.
#[test]
fn canonical_forms_are_pinned() {
    let folder = Folder::new();
    for (puzzle, form) in [
        (PUZZLE, "..1.2..3.4.....5.6.5.......7....62....38........21............5..91...8......46.7"),
        (SOLUTION, "123456789685927431479183652358642197294371568761895324932764815817539246546218973"),
        ("1...........2..3", "1.......2.3....."),
        ("1.....4..2.....3.5...6.........1..2.", "...1.....2.34.....5..6...4..6......."),
    ] {
        assert_eq!(column(&folder.pipe("filter --add canonical", puzzle).out, 1), [form]);
    }
}

/// Users keep their splits, so no release may change these.
#[test]
fn parts_are_pinned() {
    let folder = Folder::new();
    let parts: Vec<String> = (0..10).map(|digit| format!("{digit}=0.1")).collect();
    let part_of = |puzzle: &str, flags: &str| {
        let run = folder.pipe(&format!("split --parts {} -o parts {flags}", parts.join(",")), puzzle);
        assert_eq!(run.status, 0, "{}", run.err);
        (0..10).find(|digit| !folder.read(&format!("parts/{digit}.txt")).is_empty()).unwrap().to_string()
    };
    let sixteen = format!("1 2 3 {}4", ". ".repeat(252));
    let found = [PUZZLE, CLASHING, "1...........2..3", &sixteen].map(|puzzle| {
        ["", "--seed 1", "--seed 2", "--disjoint solution"].map(|flags| part_of(puzzle, flags)).concat()
    });
    assert_eq!(found, ["5083", "8158", "5525", "2372"]);
}

#[test]
fn copies_land_in_the_part_of_their_original() {
    let folder = Folder::new();
    bank(&folder, 200);
    folder.run("augment bank.csv --copies 3 --seed 1 -o more.csv");
    assert_eq!(folder.run("split more.csv --parts a=0.75,b=0.25 -o parts").status, 0);
    let [a, b] = ["parts/a.csv", "parts/b.csv"].map(|name| folder.read(name));
    let ids: HashSet<&str> = column(&b, 0).into_iter().collect();
    assert!((30..70).contains(&ids.len()) && column(&b, 0).len() == 4 * ids.len());
    assert_eq!(column(&a, 0).iter().filter(|id| !ids.contains(*id)).count(), 800 - 4 * ids.len());

    folder.run("split parts/a.csv --parts a=0.5,b=0.5 -o parts").assert_refused("also an input");
    folder.run("split bank.csv --parts a=0.5,b=0.6 -o new").assert_refused("add up to 1.1");
    folder.run("split bank.csv --parts ../a=1 -o new").assert_refused("letters");
    assert!(!folder.path("new").exists());
}

#[test]
fn a_copy_keeps_its_solution_and_its_spelling() {
    let folder = Folder::new();
    let digits = |grid: &str| grid.bytes().map(|cell| cell.saturating_sub(b'0')).collect::<Vec<u8>>();
    let record = json!({"n": 1.5, "puzzle": PUZZLE.replace('.', "_"), "solution": digits(SOLUTION)});
    folder.write("a.jsonl", format!("{record}\n"));
    let run = folder.run("augment a.jsonl --copies 2000 --seed 1");
    assert_eq!(folder.run("augment a.jsonl --copies 2000 --seed 1 --threads 1").out, run.out);
    for copy in run.objects() {
        assert_eq!(copy["puzzle"].as_str().unwrap().matches('_').count(), 60);
        assert!(copy["n"] == 1.5 && copy["solution"][80].is_number());
    }
    let summary = folder.pipe("audit --json", &run.out).summary();
    assert_eq!([&summary["valid"], &summary["equivalents"]], [2001, 2000]);

    folder.write("b.jsonl", json!({"prompt": format!("Solve {PUZZLE} now")}).to_string());
    folder.run("augment b.jsonl --copies 1").assert_refused("inside other text");
}

#[test]
fn generated_puzzles_have_the_clues_asked_for() {
    let folder = Folder::new();
    for (flags, range) in [("35..40", 35..=40), ("..22", 17..=22), ("31 --symmetry mirror", 31..=31)] {
        let puzzles = folder.run(&format!("generate -n 20 --seed 1 --clues {flags}")).out;
        assert!(puzzles.lines().all(|puzzle| range.contains(&clues(puzzle))), "{puzzles}");
        assert_eq!(folder.pipe("check --expect unique --json", puzzles).summary()["valid"], 20);
    }
    folder.run("generate --clues ..16").assert_refused("17 to 81");
    assert_eq!(column(&folder.run("generate --clues 30 --add clues").out, 1), ["30"]);
}
