//! Every thread strategy on the same grids with the same unit check, and the vector kernel beside them.

mod support;

use criterion::{Criterion, Throughput};
use ninefold::{Engine, Expect, Simd, Strategy};

fn main() {
    use Strategy::{Chunk, Cyclic, Dynamic, Rayon, Sequential, Threads3, Threads11, Threads27, Workers};

    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("strategies");
    let pooled = [Sequential, Workers, Rayon].map(|strategy| (strategy, Simd::Scalar, 16_384));
    let spawning =
        [Threads3, Threads11, Threads27, Chunk, Cyclic, Dynamic].map(|strategy| (strategy, Simd::Scalar, 16));
    let kernels = [Sequential, Rayon].map(|strategy| (strategy, Simd::Auto, 16_384));
    for (strategy, simd, count) in [&pooled[..], &spawning, &kernels].concat() {
        let (engine, grids) = (
            Engine::builder().strategy(strategy).simd(simd).build().unwrap(),
            support::complete_grids(count),
        );
        let name = if simd == Simd::Scalar { strategy.to_string() } else { format!("simd on {strategy}") };
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(name, |bencher| bencher.iter(|| engine.check_batch(&grids, Expect::Solved)));
    }
    group.finish();
    criterion.final_summary();
}
