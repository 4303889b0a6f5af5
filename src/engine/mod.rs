//! Rules, search and threads put together, for grids in memory.

mod builder;
mod call;
mod generating;
mod input;
mod rating;
mod results;
mod searching;
mod solved;
mod suggesting;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use builder::EngineBuilder;
pub(crate) use call::Call;
pub(crate) use input::CheckInput;
#[cfg(feature = "files")]
pub(crate) use rating::RateOptions;
#[cfg(feature = "cli")]
pub(crate) use rating::{RateResults, RatingAndSteps};
pub use rating::{Rated, explain, rate};
pub(crate) use results::{CheckResults, ReportedCount, SolveOptions, SolveResults, Wanted};
pub use solved::Solved;

use crate::cancel::Cancel;
use crate::check::{self, Expect, Report, Status, Verdict};
use crate::error::Result;
use crate::model::{Batch, Grid, Grids, Rules, Shape};
use crate::parallel::{Scan, SearchStrategy, Sequential, Strategy, Threads};
use crate::simd::Level;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Checks and solves grids and batches. It starts its threads on first use and keeps them, so make
/// one and share it.
///
/// ```
/// use ninefold::{Batch, Engine, Expect, Shape, Status};
/// let batch = Batch::from_cells(Shape::CLASSIC, [[0; 81], [5; 81]].concat())?;
/// let statuses = Engine::default().check_batch(&batch, Expect::Unique)?;
/// assert_eq!(statuses, [Status::Ambiguous, Status::Conflict]);
/// # Ok::<(), ninefold::Error>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    pub(crate) strategy: Strategy,
    search_strategy: SearchStrategy,
    pub(crate) level: Level,
    pub(crate) threads: Threads,
    timeout: Duration,
    /// The threads of `chunk`, `cyclic` and `dynamic`, and of a search where there is no pool.
    spawned_threads: Threads,
    last_started: Mutex<Option<StartedStrategy>>,
}

/// A strategy with whatever threads it keeps.
struct StartedStrategy {
    strategy: Strategy,
    rules: Rules,
    scan: Arc<dyn Scan>,
}

impl fmt::Debug for StartedStrategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.strategy.fmt(f)
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::assemble(
            Strategy::Auto,
            SearchStrategy::Auto,
            Level::best(),
            Threads::default(),
            DEFAULT_TIMEOUT,
        )
    }
}

impl Engine {
    /// Chooses the strategy, threads, instruction set or search budget.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    fn assemble(
        strategy: Strategy,
        search_strategy: SearchStrategy,
        level: Level,
        wanted: Threads,
        timeout: Duration,
    ) -> Self {
        // The other strategies bring their own threads, and a pool on top would hide their cost.
        let on_rayon = matches!(strategy, Strategy::Auto | Strategy::Rayon);
        let (threads, spawned_threads) =
            if on_rayon { (wanted, Threads::one()) } else { (Threads::one(), wanted) };
        Self {
            strategy,
            search_strategy,
            level,
            threads,
            timeout,
            spawned_threads,
            last_started: Mutex::default(),
        }
    }

    pub(crate) fn call<'a>(&'a self, cancel: &'a Cancel) -> Call<'a> {
        Call {
            engine: self,
            cancel,
            timeout: self.timeout,
            search_strategy: self.search_strategy,
            on_progress: None,
        }
    }

    /// For calls from several threads at once: until the result is dropped, no search starts a helper in this
    /// thread's place.
    #[cfg(feature = "server")]
    pub(crate) fn count_caller_as_busy(&self) -> impl Sized {
        self.search_threads().at_work()
    }

    /// The threads that may help a long search.
    fn search_threads(&self) -> &Threads {
        match (self.strategy, self.search_strategy) {
            (Strategy::Auto | Strategy::Rayon, _) | (Strategy::Sequential, SearchStrategy::Auto) => {
                &self.threads
            }
            _ => &self.spawned_threads,
        }
    }

    /// Judges one grid. A search above side 25 is an error.
    pub fn check(&self, grid: &Grid, expect: Expect) -> Result<Verdict> {
        self.call(&Cancel::default()).check_one(self.strategy.resolve(true), grid, None, expect)
    }

    /// Judges a puzzle with its claimed solution, which must be complete, break no rule and keep every clue.
    pub fn check_solution(&self, puzzle: &Grid, solution: &Grid, expect: Expect) -> Result<Verdict> {
        self.call(&Cancel::default()).check_one(self.strategy.resolve(true), puzzle, Some(solution), expect)
    }

    /// Whether no rule is broken, with early exit: the first repeat stops the threads that were spawned for
    /// the grid. [`Strategy::Auto`] takes one thread here.
    pub fn is_consistent(&self, grid: &Grid) -> Result<bool> {
        let puzzle = grid.view();
        let has_no_repeat = match self.strategy {
            Strategy::Auto | Strategy::Rayon => {
                Sequential(self.level).has_no_repeat(puzzle.rules, puzzle.grids)?
            }
            strategy => self.started(strategy, puzzle.rules)?.has_no_repeat(puzzle.rules, puzzle.grids)?,
        };
        Ok(has_no_repeat[0] && check::keeps_constraints(puzzle.rules, grid.cells()))
    }

    /// The status of every grid, in order. [`check`](Self::check) explains any one of them.
    pub fn check_batch(&self, grids: &Batch, expect: Expect) -> Result<Vec<Status>> {
        self.statuses(CheckInput::alone(grids.view()), expect)
    }

    /// The status of every puzzle with the solution at the same index.
    pub fn check_solution_batch(
        &self,
        puzzles: &Batch,
        solutions: &Batch,
        expect: Expect,
    ) -> Result<Vec<Status>> {
        self.statuses(CheckInput::pairs_with_rules(puzzles.view(), solutions.view())?, expect)
    }

    /// Finds a solution. With [`Expect::Unique`] or [`Expect::Minimal`] it must be the only one; the other levels take any.
    pub fn solve(&self, puzzle: &Grid, expect: Expect) -> Result<Solved> {
        self.call(&Cancel::default()).solve_one(puzzle, expect.needs_one_solution())
    }

    /// Solves every puzzle as [`solve`](Self::solve) does, on all threads and in order.
    pub fn solve_batch(&self, puzzles: &Batch, expect: Expect) -> Result<Vec<Solved>> {
        let cancel = Cancel::default();
        let options = SolveOptions::one_solution(expect.needs_one_solution());
        self.in_pieces(CheckInput::alone(puzzles.view()), true, |piece| {
            let results = self.call(&cancel).solve(piece, options)?;
            Ok((0..piece.puzzles.len()).map(|index| Solved::of(&results, piece.puzzles, index)).collect())
        })
    }

    fn statuses(&self, input: CheckInput<'_>, expect: Expect) -> Result<Vec<Status>> {
        let cancel = Cancel::default();
        let strategy = self.strategy.resolve(input.puzzles.len() == 1);
        let check = |piece| Ok(self.call(&cancel).check(strategy, piece, expect, 0)?.verdicts.statuses);
        self.in_pieces(input, expect.search_limit().is_some(), check)
    }

    /// Runs `work` on consecutive pieces of a batch, on all threads, and joins its results.
    fn in_pieces<'a, T: Send>(
        &self,
        input: CheckInput<'a>,
        searching: bool,
        work: impl Fn(CheckInput<'a>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let size = piece_size(input.puzzles.shape(), input.puzzles.rules.is_classic(), searching);
        let threads = if searching && !self.search_strategy.spreads_puzzles() {
            &Threads::one()
        } else {
            &self.threads
        };
        let pieces = threads.map_ranges(input.puzzles.len(), size, |range| work(input.slice(range)))?;
        let mut results = Vec::with_capacity(input.puzzles.len());
        for mut piece in pieces {
            results.append(&mut piece);
        }
        Ok(results)
    }

    /// Checks every rule of some grids by a strategy. `Rayon` runs on this thread, because the caller has already
    /// split the batch among the pool's threads.
    fn scan(&self, strategy: Strategy, rules: &Rules, grids: Grids<'_>) -> Result<Report> {
        let of_houses = match strategy {
            Strategy::Auto | Strategy::Sequential | Strategy::Rayon => {
                Sequential(self.level).scan(rules, grids)?
            }
            _ => self.started(strategy, rules)?.scan(rules, grids)?,
        };
        Ok(of_houses.with_constraints(rules, grids))
    }

    /// The strategy that was used last is kept, so that its threads serve the next call.
    pub(crate) fn started(&self, strategy: Strategy, rules: &Rules) -> Result<Arc<dyn Scan>> {
        let mut last = self.last_started.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(last) = last.as_ref().filter(|last| last.strategy == strategy && last.rules == *rules) {
            return Ok(Arc::clone(&last.scan));
        }
        // The old threads end before the new ones start.
        *last = None;
        let scan: Arc<dyn Scan> = strategy.start(rules, self.spawned_threads.count(), self.level)?.into();
        *last = Some(StartedStrategy { strategy, rules: rules.clone(), scan: Arc::clone(&scan) });
        Ok(scan)
    }
}

/// How many grids make one task: enough to pay for handing it over, few enough to share the work evenly.
pub(crate) fn piece_size(shape: Shape, is_classic: bool, searching: bool) -> usize {
    match (searching, shape.side()) {
        (false, _) => (240 * 1024 / shape.cell_count()).max(1),
        // The sliced solver is idle in part while it finishes the last puzzles of a piece.
        (true, 9) if is_classic => 3072,
        (true, ..=9) => 1024,
        (true, _) => 1,
    }
}

/// Judges one grid on the calling thread. A search gets ten seconds, and above side 25 it is an error.
///
/// ```
/// let verdict = ninefold::check(&"12.. .... 1... ....".parse()?, ninefold::Expect::Consistent)?;
/// assert_eq!(verdict.conflicts()[0].to_string(), "column 1 has 1 twice, in rows 1 and 3");
/// # Ok::<(), ninefold::Error>(())
/// ```
pub fn check(grid: &Grid, expect: Expect) -> Result<Verdict> {
    Engine {
        strategy: Strategy::Sequential,
        search_strategy: SearchStrategy::Sequential,
        ..Engine::default()
    }
    .check(grid, expect)
}

/// Finds a solution on the calling thread, within ten seconds. A side above 25 is an error.
///
/// ```
/// let solved = ninefold::solve(&"1... ..1. .1.. 4.2.".parse()?)?;
/// assert_eq!(solved.solution().map(|grid| grid.cells()[15]), Some(1));
/// # Ok::<(), ninefold::Error>(())
/// ```
pub fn solve(puzzle: &Grid) -> Result<Solved> {
    Engine { search_strategy: SearchStrategy::Sequential, ..Engine::default() }
        .solve(puzzle, Expect::Solvable)
}
