//! Generating, auditing and scoring, as whole commands on one thread.

use std::process::{Command, Stdio};

use criterion::{Criterion, Throughput};

const RECORDS: u64 = 2000;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
        command.args(words.split(' ')).args(["--threads", "1"]).current_dir(&folder);
        assert!(command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success(), "{words}");
    };
    let generate = format!("generate -n {RECORDS} --seed 1");
    run(&format!("{generate} --with-solution -o puzzles.csv"));
    run(&format!("{generate} --solved -o grids.txt"));

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("datasets");
    group.throughput(Throughput::Elements(RECORDS));
    for (name, words) in [
        ("generate grids", format!("{generate} --solved").as_str()),
        ("generate minimal puzzles", &generate),
        ("audit puzzles", "audit puzzles.csv"),
        ("audit puzzles and rate them", "audit puzzles.csv --difficulty"),
        ("audit grids", "audit grids.txt"),
        ("score", "score puzzles.csv grids.txt"),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| run(words)));
    }
    group.finish();
    criterion.final_summary();
}
