//! `grade`, on programs in C with threads, and on shell scripts that behave badly.
#![cfg(unix)]

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

/// A folder with a checker for each mistake, under its name.
fn with_checkers(mistakes: &[&str]) -> Folder {
    let folder = Folder::new();
    for mistake in mistakes {
        let mut compiler = Command::new("cc");
        compiler.args([
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/checkers/checker.c"),
            "-pthread",
            "-D",
            mistake,
            "-o",
        ]);
        assert!(compiler.arg(folder.path(mistake)).status().unwrap().success());
    }
    folder
}

fn grades(run: &Run) -> Vec<Value> {
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_lazy_checker_is_caught_and_named() {
    let folder = with_checkers(&["RIGHT", "NO_LAST_BOX", "SUMS", "DIAGONAL_BOXES", "OFF_BY_ONE"]);
    let programs = "./RIGHT ./NO_LAST_BOX ./SUMS ./DIAGONAL_BOXES ./OFF_BY_ONE";
    let run = folder
        .run(&format!("grade {programs} --repeat 1 --seed 1 --json -o grades.csv --report grades.html"));
    let all = grades(&run);
    // The other units imply the last box, so no grid can show that it is skipped.
    assert_eq!((run.status, &all[0]["passed"], &all[1]["passed"]), (1, &json!(120), &json!(120)));
    assert_eq!(all[2]["missed"]["sum"], 24);
    assert!(all[3]["missed"]["boxes"].as_u64() > Some(0) && all[3]["missed"]["rows"].is_null());
    assert_eq!(all[4]["missed"], json!({"sum": 1}));
    assert!(folder.read("grades.csv").contains("misses repeats that leave every sum right (24 of 24)"));
    let page = folder.read("grades.html");
    assert!(page.contains("broken: row 9; column 9; box 9") && page.contains("<svg"));
    assert_eq!(folder.run("grade ./RIGHT --by-exit -n 10").status, 0);
}

#[test]
fn races_crashes_and_hangs_are_told_apart() {
    let folder = with_checkers(&["RACY", "CRASHES", "HANGS"]);
    let racy = &grades(&folder.run("grade ./RACY -n 6 --fault none --repeat 12 --json"))[0];
    assert!(racy["flaky"].as_u64() > Some(0), "{racy}");
    let crashes = folder.run("grade ./CRASHES -n 5");
    assert!(crashes.out.contains("crashes (4 of 5)") && crashes.out.contains("SIGSEGV"), "{}", crashes.out);
    assert_eq!(grades(&folder.run("grade ./HANGS -n 2 --timeout 0.2 --json"))[0]["timeout"], 2);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn a_key_gives_the_tests_that_generate_made() {
    let folder = with_checkers(&["SUMS"]);
    folder.run("generate --solved -n 10 --seed 3 --fault none,rows,columns,boxes,sum --to blocks -o t/{n}.txt --key key.csv");
    let by_key = grades(&folder.run("grade ./SUMS --key key.csv --json"));
    assert_eq!(by_key, grades(&folder.run("grade ./SUMS -n 10 --seed 3 --json")));
    folder.write("excel.csv", "\u{feff}File;Status\r\nt/01.txt;Valid\r\nt/02.txt;invalid\r\n\r\n");
    assert_eq!(grades(&folder.run("grade ./SUMS --key excel.csv --json"))[0]["tests"], 2);
    for (rows, cause) in [
        ("t/01.txt,fine", "bad.csv:2"),
        ("t/99.txt,valid", "t/99.txt"),
        ("t/01.txt,valid\nt/01.txt,valid", "twice"),
        ("", "no test"),
    ] {
        folder
            .write("bad.csv", format!("file,status\n{rows}\n"))
            .run("grade ./SUMS --key bad.csv")
            .assert_refused(cause);
    }
    folder.run("grade ./SUMS --key key.csv -o key.csv").assert_refused("key.csv");
    folder.run("grade ./SUMS ./absent").assert_refused("cannot start './absent'");
    folder.run("grade SUMS").assert_refused("put ./ before");
}

fn grade_script(folder: &Folder, script: &str, flags: &str) -> Command {
    folder.write("=script", script);
    std::fs::create_dir_all(folder.path("temporary")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
    command.args(["grade", "sh =script"]).args(flags.split(' ')).current_dir(folder.path(""));
    command.env("TMPDIR", folder.path("temporary")).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

#[test]
fn what_a_program_prints_stays_text() {
    let folder = Folder::new();
    let script = r"printf '\033[2J<script>alert(1)</script>\n'";
    let out = grade_script(&folder, script, "-n 1 -o g.csv --report g.html").output().unwrap().stdout;
    assert!(!out.contains(&0x1b) && String::from_utf8(out).unwrap().contains("<script>"));
    assert!(!folder.read("g.html").contains("<script>") && folder.read("g.html").contains("&lt;script"));
    std::os::unix::fs::symlink("/bin/sh", folder.path("=sh")).unwrap();
    let mut command = folder.command("grade =sh -n 1 -o g.csv");
    command.env("PATH", folder.path("")).output().unwrap();
    assert!(folder.read("g.csv").contains("\n'=sh,"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_leaves_no_process_and_no_file() {
    let folder = Folder::new();
    let script = "setsid sleep 60 & echo $! $$ > pids.new; mv pids.new pids; sleep 60";
    let mut grading = grade_script(&folder, script, "--threads 1 --timeout 60 -o g.csv").spawn().unwrap();
    let started = Instant::now();
    while !folder.path("pids").exists() && started.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", grading.id())]).status().unwrap().success()
    );
    assert_eq!(grading.wait().unwrap().signal(), Some(2));
    assert!(
        folder.read("pids").split_whitespace().all(|pid| !std::path::Path::new("/proc").join(pid).exists())
    );
    assert!(
        !folder.path("g.csv").exists() && std::fs::read_dir(folder.path("temporary")).unwrap().count() == 0
    );
}
