//! Reading and solving each example variant, and checking its solution, on one thread.

use criterion::Criterion;
use ninefold::{Engine, Expect, Grid, Strategy};

fn main() {
    let engine = Engine::builder().strategy(Strategy::Sequential).build().unwrap();
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for line in include_str!("../data/variants.txt").lines() {
        let (name, text) = line.split_once(' ').unwrap();
        let puzzle: Grid = text.parse().unwrap();
        let solution = engine.solve(&puzzle, Expect::Unique).unwrap().solution().unwrap().clone();
        let mut group = criterion.benchmark_group(name);
        group.bench_function("read", |bencher| bencher.iter(|| text.parse::<Grid>()));
        group.bench_function("solve", |bencher| bencher.iter(|| engine.solve(&puzzle, Expect::Unique)));
        group.bench_function("check", |bencher| {
            bencher.iter(|| engine.check_solution(&puzzle, &solution, Expect::Solved))
        });
        group.finish();
    }
    criterion.final_summary();
}
