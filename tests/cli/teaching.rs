//! Test grids for a course, the timeline, and how results are shown.

use crate::support::*;

const KINDS: [&str; 8] = ["none", "rows", "columns", "boxes", "mixed", "sum", "blank", "range"];

#[test]
fn each_fault_is_what_its_key_says() {
    for (side, box_rows) in [(4, 2), (6, 2), (9, 3)] {
        let folder = Folder::new();
        let flags = "--to blocks -o tests/{n}.txt --key keys/key.csv --first-cell 1 --seed 1";
        let run =
            folder.run(&format!("generate --solved -n 14 --size {side} --fault {} {flags}", KINDS.join(",")));
        assert_eq!(run.status, 0, "{}", run.err);
        let key = folder.read("keys/key.csv");
        assert_eq!(key.lines().count(), 15);
        for (number, (row, kind)) in key.lines().skip(1).zip(KINDS.iter().cycle()).enumerate() {
            let file = format!("tests/{:02}.txt", number + 1);
            let run = folder.run(&format!("check {file} --expect solved --all --json"));
            let (start, units) = row.rsplit_once(',').unwrap();
            assert_eq!(start, format!("{file},{kind},{}", run.statuses()[0]));
            assert!(!run.out.contains("offset"), "{}", run.out);
            let grid: Vec<usize> =
                folder.read(&file).split_whitespace().map(|cell| cell.parse().unwrap()).collect();
            assert_eq!(grid[0], 1);
            let conflicts = run.records()[0]["conflicts"].as_array().cloned().unwrap_or_default();
            if run.statuses()[0] == "conflict" {
                let mut names: Vec<String> = conflicts
                    .iter()
                    .map(|it| format!("{} {}", it["unit"].as_str().unwrap(), it["index"]))
                    .collect();
                names.dedup();
                assert_eq!(units.trim_matches('"'), names.join("; "));
            }
            if matches!(*kind, "rows" | "columns" | "boxes") {
                assert!(
                    conflicts.iter().all(|conflict| kind.starts_with(conflict["unit"].as_str().unwrap()))
                );
            }
            let mut sums = vec![0; 3 * side];
            for (at, digit) in grid.iter().enumerate() {
                let (row, column) = (at / side, at % side);
                let own_box = row / box_rows * box_rows + column / (side / box_rows);
                [row, side + column, 2 * side + own_box].into_iter().for_each(|unit| sums[unit] += digit);
            }
            assert!(*kind != "sum" || sums.iter().all(|&sum| sum == side * (side + 1) / 2), "{grid:?}");
        }
    }
}

#[test]
fn grids_come_as_an_assignment_wants_them() {
    let folder = Folder::new();
    let run = folder.run("generate --solved --size 36 --separator , --header {side}\\t1 -o big.txt");
    let text = folder.read("big.txt");
    assert_eq!((run.status, text.lines().next(), text.lines().count()), (0, Some("36\t1"), 37));
    assert_eq!(folder.pipe("check --expect solved", text.split_once('\n').unwrap().1).status, 0);
    assert_eq!(
        folder
            .pipe("check --expect solved", folder.run("generate --solved --size 225 --fault boxes").out)
            .status,
        1
    );
    folder.run("generate --size 36").assert_refused("up to 16");
    folder.run("generate --separator , --to csv").assert_refused("blocks");
    folder.run("generate --solved -n 2 --faulty 0.5 --key k.csv -o t/{n}.txt");
    let key = folder.read("k.csv");
    assert!(key.contains(",none,valid,\n") && key.contains(",mixed,conflict,"), "{key}");
}

#[test]
fn a_table_names_the_faults_and_refuses_what_it_cannot_hold() {
    let folder = Folder::new();
    let run = folder.run("generate --solved -n 2 --fault sum,none --to csv");
    let last_fields: Vec<_> = run.out.lines().map(|line| line.rsplit(',').next().unwrap()).collect();
    assert_eq!(last_fields, ["fault", "sum", "none"]);
    assert!(folder.run("generate --help").out.contains("'tests/{n}.txt'"));
    assert!(folder.run("generate --solved --fault sum,none").err.contains("-n 2"));
    folder.run("generate --solved -n 3 -o {n}.txt");
    assert!(folder.run("generate --solved -n 2 -o {n}.txt").err.contains("3.txt is not from this run"));
    folder.run("generate --solved --fault range --to csv").assert_refused("cannot hold");
}

#[test]
fn a_timeline_gives_each_unit_its_thread() {
    let folder = Folder::new();
    for (strategy, threads) in [("auto", 27), ("threads-11", 11), ("threads-3", 3)] {
        let run = folder.run(&format!("check {CLASHING} --timeline --strategy {strategy} --json"));
        let units = run.records()[0]["units"].as_array().unwrap().clone();
        assert_eq!(units.iter().map(|unit| unit["thread"].as_u64().unwrap()).max(), Some(threads - 1));
        assert!(
            units.iter().all(|unit| unit["start_ns"].as_u64().unwrap() <= unit["end_ns"].as_u64().unwrap())
        );
        let drawn = folder.run(&format!("check {CLASHING} --timeline --strategy {strategy}")).out;
        assert_eq!(drawn.lines().filter(|line| line.ends_with('●')).count() as u64, threads);
    }
    folder.run(&format!("check {CLASHING} --timeline --strategy rayon")).assert_refused("--timeline");
}

#[test]
fn a_grid_with_blanks_is_valid_so_far() {
    let folder = Folder::new();
    assert!(folder.run("check 123434122143432.").out.contains("\nvalid so far, 1 blank\n"));
    assert!(folder.run("check 123434122143432. --expect unique").out.contains("\nvalid\n"));
    assert!(folder.run("check 1234341221434321").out.contains("\nvalid\n"));
}

#[test]
fn messages_use_the_symbols_of_the_input() {
    let grid = format!("00F{}\n", ".".repeat(253));
    let folder = Folder::new();
    for text in [grid.clone(), grid.repeat(2)] {
        assert!(folder.pipe("check", text).out.contains("row 1 has 0 twice"));
    }
    assert!(folder.pipe("check", grid.clone()).out.contains("[ 0][ 0]  F "));
    assert_eq!(folder.pipe("check --json", grid).records()[0]["conflicts"][0]["digit"], 1);
}

#[test]
fn quiet_leaves_only_failures_and_colour_can_be_forced() {
    let folder = Folder::new();
    let passed = folder.run("check -q 1234341221434321");
    assert_eq!((passed.status, passed.out.as_str(), passed.err.as_str()), (0, "", ""));
    assert_eq!(folder.run(&format!("check --quiet {CLASHING}")).lines().len(), 1);
    assert_eq!(folder.run("generate --quiet").err, "");
    assert!(folder.pipe("convert -q", lines(&[PUZZLE, &PUZZLE[1..]])).err.contains("left out"));
    assert!(folder.run(&format!("check {CLASHING} --color always")).out.contains('\x1b'));
    assert!(!folder.run(&format!("check {CLASHING} --color never")).out.contains('\x1b'));
}

#[test]
fn an_echoed_argument_stays_text() {
    for arguments in ["check --expect \x07\x1b[2J", "check --\x1b[2J", "\x1b[2J"] {
        let run = Folder::new().run(arguments);
        assert!(run.status == 2 && run.err.contains(r"\u{1b}[2J"), "{}", run.err);
    }
}

#[test]
fn a_leak_is_a_finding_and_says_whether_it_is_exact() {
    let folder = Folder::new();
    folder.write("train.txt", "1.....1..1..4.2.\n").write("test.txt", "1.....1..1..4.2.\n2.....2..2..4.1.\n");
    let out = folder.run("audit test.txt --against train.txt").out;
    assert!(out.contains("leaked: an exact copy of record 1 of train.txt"), "{out}");
    assert!(out.contains("leaked: a symmetric copy of record 1") && out.contains("(1 exact, 1 symmetric)"));
    let coloured =
        folder.write("a.txt", "123434122143432.\n").run("audit a.txt --against a.txt --color always").out;
    assert!(coloured.contains("leaked") && !coloured.contains("\x1b[32m"), "{coloured}");
}
