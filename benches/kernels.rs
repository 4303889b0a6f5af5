//! Each kernel beside its scalar reference, on one thread.

mod support;

use criterion::{Criterion, Throughput};
use ninefold::{Engine, Expect, Generator, Rules, Shape};

fn each_level<T>(criterion: &mut Criterion, name: &str, grids: usize, work: impl Fn(&Engine) -> T) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(grids as u64));
    for (simd, engine) in support::engines() {
        group.bench_function(simd.to_string(), |bencher| bencher.iter(|| work(&engine)));
    }
    group.finish();
}

fn main() {
    let criterion = &mut Criterion::default().sample_size(20).configure_from_args();
    let (puzzles, solutions, few) =
        (support::hard_puzzles(4096), support::complete_grids(4096), support::hard_puzzles(256));
    let lone = few.get(0).unwrap();
    each_level(criterion, "check complete", 4096, |engine| engine.check_batch(&solutions, Expect::Solved));
    each_level(criterion, "check puzzles", 4096, |engine| engine.check_batch(&puzzles, Expect::Consistent));
    each_level(criterion, "check pairs", 4096, |engine| {
        engine.check_solution_batch(&puzzles, &solutions, Expect::Solved)
    });
    each_level(criterion, "prove unique", 256, |engine| engine.check_batch(&few, Expect::Unique));
    each_level(criterion, "prove unique in slices", 4096, |engine| {
        engine.check_batch(&puzzles, Expect::Unique)
    });
    let generator = Generator::new(&Rules::classic(Shape::CLASSIC)).seed(1);
    each_level(criterion, "generate", 512, |engine| engine.generate(&generator, 512));
    each_level(criterion, "solve one", 1, |engine| engine.solve(&lone, Expect::Unique));
    let large = Engine::default()
        .generate(&Generator::new(&Rules::classic(Shape::new(16).unwrap())).seed(1), 4)
        .unwrap();
    each_level(criterion, "prove 16x16 unique", large.len(), |engine| {
        large.iter().map(|(puzzle, _)| engine.solve(puzzle, Expect::Unique)).collect::<Vec<_>>()
    });
    criterion.final_summary();
}
