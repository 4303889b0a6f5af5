//! Rating random minimal puzzles on one thread, band by band, and one that needs nested chains.

mod support;

use criterion::{Criterion, Throughput};
use ninefold::{Batch, Engine, Generator, Rules, Shape};

const PUZZLES: u64 = 20;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("rating");
    let engine = Engine::builder().threads(1).build().unwrap();
    for (least, most) in [("1.2", "2.8"), ("3.0", "6.2"), ("6.5", "7.4"), ("7.5", "8.4"), ("8.5", "9.3")] {
        let band = least.parse().unwrap()..=most.parse().unwrap();
        let generator = Generator::new(&Rules::classic(Shape::CLASSIC)).seed(1).rating(band);
        let mut batch = Batch::new(Shape::CLASSIC);
        for (puzzle, _) in Engine::default().generate(&generator, PUZZLES).unwrap() {
            batch.push(&puzzle).unwrap();
        }
        group.throughput(Throughput::Elements(PUZZLES));
        group.bench_function(format!("{least} to {most}"), |bencher| {
            bencher.iter(|| engine.rate_batch(&batch))
        });
    }
    let nested = support::HARD.parse().unwrap();
    group.throughput(Throughput::Elements(1));
    group.bench_function("10.7", |bencher| bencher.iter(|| engine.rate(&nested)));
    group.finish();
    criterion.final_summary();
}
