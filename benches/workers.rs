//! One grid on the 27 workers, beside the least that it can cost to wake 27 threads and hear from them.

mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Thread};

use criterion::Criterion;
use ninefold::{Shape, WorkerPool};

const THREADS: usize = 27;

/// Threads that do no work and send nothing. The last one to wake wakes the caller.
struct BareThreads {
    threads: Vec<Thread>,
    round: Arc<AtomicUsize>,
    answers: Arc<AtomicUsize>,
}

impl BareThreads {
    fn start() -> Self {
        let (round, answers) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
        let mut threads = Vec::new();
        for _ in 0..THREADS {
            let (round, answers, caller) = (Arc::clone(&round), Arc::clone(&answers), thread::current());
            let answer_each_round = move || {
                for next in 1.. {
                    while round.load(SeqCst) < next {
                        thread::park();
                    }
                    if answers.fetch_add(1, SeqCst) + 1 == next * THREADS {
                        caller.unpark();
                    }
                }
            };
            threads.push(thread::spawn(answer_each_round).thread().clone());
        }
        Self { threads, round, answers }
    }

    fn wake_and_hear(&self) {
        let round = self.round.fetch_add(1, SeqCst) + 1;
        self.threads.iter().for_each(Thread::unpark);
        while self.answers.load(SeqCst) < round * THREADS {
            thread::park();
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(30).configure_from_args();
    let (bare, pool) = (BareThreads::start(), WorkerPool::new(Shape::CLASSIC).unwrap());
    let grid = support::complete_grids(1).get(0).unwrap();
    let mut group = criterion.benchmark_group("one grid");
    group.bench_function("27 bare threads", |bencher| bencher.iter(|| bare.wake_and_hear()));
    group.bench_function("27 workers", |bencher| bencher.iter(|| pool.check(&grid)));
    group.finish();
    criterion.final_summary();
}
