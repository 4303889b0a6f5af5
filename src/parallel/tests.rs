use super::*;
use crate::check::{Marks, check_unit};
use crate::error::ErrorKind;
use crate::grid::Shape;
use crate::simd::Level;
use crate::testing::mixed;

#[test]
fn every_strategy_finds_what_the_unit_check_finds() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (side, count) in [(4, 20), (6, 10), (9, 0), (9, 1), (9, 70), (16, 5), (64, 3)] {
        let shape = Shape::new(side).unwrap();
        let cells = mixed(&mut rng, shape, count);
        let grids = Grids::new(shape, &cells);
        let reference = Findings::unit_by_unit(grids);
        let consistent: Vec<bool> = reference.marks.iter().map(|marks| !marks.has(Marks::REPEAT)).collect();
        for (strategy, threads) in
            Strategy::ALL.iter().flat_map(|each| [1, 5, 13].map(|threads| (each, threads)))
        {
            let started = strategy.start(shape, threads, Level::best()).unwrap();
            assert_eq!(started.scan(grids).unwrap(), reference, "{strategy}");
            assert_eq!(started.consistent(grids).unwrap(), consistent, "{strategy}");
        }
    }
}

#[test]
fn a_worker_that_panics_is_an_error_and_the_pool_goes_on() {
    let fragile = |grid: &[u8], unit: &[u16]| -> Marks {
        assert!(grid[0] != 9 || std::thread::current().name() != Some("column-4"));
        check_unit(grid, unit)
    };
    let pool = WorkerPool::with_check(Shape::CLASSIC, fragile).unwrap();
    let error = pool.scan(Grids::new(Shape::CLASSIC, &[9; 81])).unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Thread, "worker column-4 panicked"));
    assert_eq!(pool.scan(Grids::new(Shape::CLASSIC, &[1; 81])).unwrap().repeats.len(), 27);
}

#[test]
fn callers_that_share_a_pool_get_their_own_reports() {
    let pool = &WorkerPool::new(Shape::CLASSIC).unwrap();
    std::thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || {
                let cells = mixed(&mut fastrand::Rng::with_seed(seed), Shape::CLASSIC, 60);
                for grids in Grids::new(Shape::CLASSIC, &cells).chunks(2) {
                    assert_eq!(pool.scan(grids).unwrap(), Findings::unit_by_unit(grids));
                }
            });
        }
    });
}
