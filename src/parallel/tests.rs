use super::*;
use crate::check::{Marks, check_unit};
use crate::error::ErrorKind;
use crate::grid::Shape;
use crate::simd::Level;
use crate::testing::mixed;

#[test]
fn every_strategy_finds_what_the_unit_check_finds() {
    let (mut rng, threads) = (fastrand::Rng::with_seed(1), Threads::new(Some(3)).unwrap());
    for side in [4, 6, 9, 16, 64] {
        let shape = Shape::new(side).unwrap();
        let strategies: Vec<Box<dyn Scan>> = vec![
            Box::new(Sequential(Level::best())),
            Box::new(Rayon { threads: &threads, level: Level::best() }),
            Box::new(WorkerPool::new(shape).unwrap()),
        ];
        for count in [0, 1, 600 / side] {
            let cells = mixed(&mut rng, shape, count);
            let grids = Grids::new(shape, &cells);
            for strategy in &strategies {
                assert_eq!(strategy.scan(grids).unwrap(), Findings::unit_by_unit(grids));
            }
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
