//! Each format's fast path beside its plain reader, and writing, as whole commands on one thread.

use std::process::{Command, Stdio};

use criterion::{Criterion, Throughput};

const RECORDS: u64 = 50_000;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ninefold"));
        command.args(words.split(' ')).args(["--threads", "1"]).current_dir(&folder);
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        assert!(matches!(status.code(), Some(0 | 1)), "{words}");
    };
    let generate = format!("generate -n {RECORDS} --seed 1");
    run(&format!("{generate} --with-solution -o pairs.csv"));
    run(&format!("{generate} --solved --faulty 1 -o faulty.txt"));
    run(&format!("{generate} --size 6 -o small.txt"));
    run("convert pairs.csv -o pairs.jsonl");
    run("convert pairs.csv -o pairs.parquet");
    run("convert pairs.csv --to blocks -o blocks.txt");

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for words in [
        "check pairs.csv",
        "check pairs.jsonl",
        "check pairs.parquet",
        "check blocks.txt",
        "check small.txt --expect unique",
        "check faulty.txt --json",
        "solve pairs.csv --to csv",
    ] {
        let mut group = criterion.benchmark_group(words);
        group.throughput(Throughput::Elements(RECORDS));
        for simd in ["scalar", "auto"] {
            group.bench_function(simd, |bencher| bencher.iter(|| run(&format!("{words} --simd {simd}"))));
        }
        group.finish();
    }
    criterion.final_summary();
}
