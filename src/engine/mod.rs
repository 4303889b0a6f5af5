//! Rules, search and threads put together, for grids in memory.

mod builder;
mod judge;
mod solved;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

pub use builder::EngineBuilder;
pub(crate) use judge::{Answers, Ask, Entries, Judged};
pub use solved::Solved;

use crate::check::{Expect, Findings, Status, Verdict};
use crate::error::{Error, Result};
use crate::grid::{Batch, Grid, Grids, Shape};
use crate::parallel::{Scan, Sequential, Strategy, Threads};
use crate::simd::Level;
use crate::solve::Budget;
use crate::solve::logic::{self, Step};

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
    pub(crate) level: Level,
    pub(crate) threads: Threads,
    pub(crate) budget: Budget,
    /// The threads of `chunk`, `cyclic` and `dynamic`.
    crew: Threads,
    standing: Mutex<Option<Standing>>,
}

/// The strategy that was used last, with whatever threads it keeps.
struct Standing {
    purpose: (Strategy, Shape),
    scan: Arc<dyn Scan>,
}

impl fmt::Debug for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.purpose.fmt(f)
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::assemble(Strategy::Auto, Level::best(), Threads::default(), Budget::default())
    }
}

impl Engine {
    /// Chooses the strategy, threads, instruction set or search budget.
    ///
    /// ```
    /// let engine = ninefold::Engine::builder().threads(2).build()?;
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    pub(crate) fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    fn assemble(strategy: Strategy, level: Level, threads: Threads, budget: Budget) -> Self {
        // The other strategies bring their own threads, and a pool on top would hide their cost.
        let on_rayon = matches!(strategy, Strategy::Auto | Strategy::Rayon);
        let (threads, crew) = if on_rayon { (threads, Threads::one()) } else { (Threads::one(), threads) };
        Self { strategy, level, threads, budget, crew, standing: Mutex::default() }
    }

    /// Judges one grid. A search above side 25 is an error.
    ///
    /// ```
    /// let grid = "1234 3412 2143 4321".parse()?;
    /// assert!(ninefold::Engine::default().check(&grid, ninefold::Expect::Solved)?.is_valid());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn check(&self, grid: &Grid, expect: Expect) -> Result<Verdict> {
        let judged = self.judge(self.strategy.resolve(true), Entries::grids(grid.view()), expect, 0)?;
        Ok(judged.rulings.verdict(grid.view(), 0, None))
    }

    /// Judges a puzzle with its claimed solution, which must be complete, break no rule and keep every clue.
    ///
    /// ```
    /// let (puzzle, solution) = ("1... .... .... ....".parse()?, "1234 3412 2143 4321".parse()?);
    /// assert!(ninefold::Engine::default().check_solution(&puzzle, &solution, Default::default())?.is_valid());
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn check_solution(&self, puzzle: &Grid, solution: &Grid, expect: Expect) -> Result<Verdict> {
        let entries = Entries::pairs(puzzle.view(), solution.view())?;
        let judged = self.judge(self.strategy.resolve(true), entries, expect, 0)?;
        Ok(judged.rulings.verdict(puzzle.view(), 0, Some(solution.cells())))
    }

    /// Whether no digit repeats, with early exit: the first repeat stops the threads that were spawned for
    /// the grid. [`Strategy::Auto`] takes one thread here.
    ///
    /// ```
    /// let engine = ninefold::Engine::builder().strategy(ninefold::Strategy::Dynamic).threads(2).build()?;
    /// assert!(!engine.is_consistent(&"11.. .... .... ....".parse()?)?);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn is_consistent(&self, grid: &Grid) -> Result<bool> {
        let verdicts = match self.strategy {
            Strategy::Auto | Strategy::Rayon => Sequential(self.level).consistent(grid.view())?,
            strategy => self.started(strategy, grid.shape())?.consistent(grid.view())?,
        };
        Ok(verdicts[0])
    }

    /// The status of every grid, in order. [`check`](Self::check) explains any one of them.
    ///
    /// ```
    /// # use ninefold::*;
    /// let batch = Batch::from_cells(Shape::CLASSIC, vec![0; 81])?;
    /// assert_eq!(Engine::default().check_batch(&batch, Expect::Solved)?, [Status::Incomplete]);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn check_batch(&self, grids: &Batch, expect: Expect) -> Result<Vec<Status>> {
        self.statuses(Entries::grids(grids.view()), expect)
    }

    /// The status of every puzzle with the solution at the same index.
    ///
    /// ```
    /// # use ninefold::*;
    /// let empty = Batch::from_cells(Shape::CLASSIC, vec![0; 81])?;
    /// let statuses = Engine::default().check_solution_batch(&empty, &empty, Expect::Consistent)?;
    /// assert_eq!(statuses, [Status::Incomplete]);
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn check_solution_batch(
        &self,
        puzzles: &Batch,
        solutions: &Batch,
        expect: Expect,
    ) -> Result<Vec<Status>> {
        self.statuses(Entries::pairs(puzzles.view(), solutions.view())?, expect)
    }

    /// Finds a solution. With [`Expect::Unique`] it must be the only one; the other levels take any.
    ///
    /// ```
    /// # use ninefold::*;
    /// let solved = Engine::default().solve(&".".repeat(81).parse()?, Expect::Unique)?;
    /// assert_eq!((solved.status(), solved.solution()), (Status::Ambiguous, None));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn solve(&self, puzzle: &Grid, expect: Expect) -> Result<Solved> {
        let answers = self.answer(Entries::grids(puzzle.view()), Ask::solution(expect == Expect::Unique))?;
        Ok(Solved::of(&answers, puzzle.shape(), 0))
    }

    /// Solves every puzzle as [`solve`](Self::solve) does, on all threads and in order.
    ///
    /// ```
    /// # use ninefold::*;
    /// let batch = Batch::from_cells(Shape::CLASSIC, vec![0; 3 * 81])?;
    /// let solved = Engine::default().solve_batch(&batch, Expect::Solvable)?;
    /// assert!(solved.iter().all(|each| each.solution().is_some()));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn solve_batch(&self, puzzles: &Batch, expect: Expect) -> Result<Vec<Solved>> {
        let (entries, ask) = (Entries::grids(puzzles.view()), Ask::solution(expect == Expect::Unique));
        let pieces = self.in_pieces(entries, true, |piece| {
            let answers = self.answer(piece, ask)?;
            Ok((0..piece.puzzles.len())
                .map(|index| Solved::of(&answers, piece.puzzles.shape, index))
                .collect())
        })?;
        Ok(pieces.into_iter().flat_map(|piece: Vec<Solved>| piece).collect())
    }

    /// The number of solutions, up to `limit`: 0 for clashing clues, `None` if the budget ran out.
    ///
    /// ```
    /// let empty = ".".repeat(16).parse()?;
    /// assert_eq!(ninefold::Engine::default().count_solutions(&empty, 1000)?, Some(288));
    /// # Ok::<(), ninefold::Error>(())
    /// ```
    pub fn count_solutions(&self, puzzle: &Grid, limit: u64) -> Result<Option<u64>> {
        if limit == 0 {
            return Err(Error::invalid("the limit of a count must be at least 1"));
        }
        let answers =
            self.answer(Entries::grids(puzzle.view()), Ask { count: Some(limit), unique: false })?;
        Ok(answers.count(0).or((answers.rulings.statuses[0] == Status::Conflict).then_some(0)))
    }

    fn statuses(&self, entries: Entries<'_>, expect: Expect) -> Result<Vec<Status>> {
        let strategy = self.strategy.resolve(entries.puzzles.len() == 1);
        let judge = |piece| Ok(self.judge(strategy, piece, expect, 0)?.rulings.statuses);
        Ok(self.in_pieces(entries, expect.search_limit().is_some(), judge)?.concat())
    }

    /// Runs `work` on consecutive pieces of a batch, on all threads.
    fn in_pieces<'a, T: Send>(
        &self,
        entries: Entries<'a>,
        searching: bool,
        work: impl Fn(Entries<'a>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let size = piece_size(entries.puzzles.shape, searching);
        self.threads.map_ranges(entries.puzzles.len(), size, |range| work(entries.slice(range)))
    }

    /// Checks every unit of a piece by a strategy. Under `Rayon` the piece is one thread's share already.
    fn scan(&self, strategy: Strategy, grids: Grids<'_>) -> Result<Findings> {
        match strategy {
            Strategy::Auto | Strategy::Sequential | Strategy::Rayon => Sequential(self.level).scan(grids),
            _ => self.started(strategy, grids.shape)?.scan(grids),
        }
    }

    pub(crate) fn started(&self, strategy: Strategy, shape: Shape) -> Result<Arc<dyn Scan>> {
        let (mut kept, purpose) =
            (self.standing.lock().unwrap_or_else(PoisonError::into_inner), (strategy, shape));
        let standing = match kept.take().filter(|standing| standing.purpose == purpose) {
            Some(standing) => standing,
            None => Standing { purpose, scan: strategy.start(shape, self.crew.count(), self.level)?.into() },
        };
        Ok(Arc::clone(&kept.insert(standing).scan))
    }
}

/// How many grids make one task: enough to pay for handing it over, few enough to share the work evenly.
pub(crate) fn piece_size(shape: Shape, searching: bool) -> usize {
    match (searching, shape.side()) {
        (false, _) => (240 * 1024 / shape.cell_count()).max(1),
        (true, ..=9) => 400,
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
    Engine { strategy: Strategy::Sequential, ..Engine::default() }.check(grid, expect)
}

/// Finds a solution on the calling thread, within ten seconds. A side above 25 is an error.
///
/// ```
/// let solved = ninefold::solve(&"1... ..1. .1.. 4.2.".parse()?)?;
/// assert_eq!(solved.solution().map(|grid| grid.cells()[15]), Some(1));
/// # Ok::<(), ninefold::Error>(())
/// ```
pub fn solve(puzzle: &Grid) -> Result<Solved> {
    Engine::default().solve(puzzle, Expect::Solvable)
}

/// The steps by which a person would fill a puzzle, the easiest first. The first placement is a hint.
/// A puzzle for which [`solve`] finds no solution is an error.
///
/// ```
/// let steps = ninefold::explain(&"1... ..1. .1.. 4.2.".parse()?)?;
/// assert_eq!(steps.iter().filter_map(|step| step.placement()).count(), 11);
/// # Ok::<(), ninefold::Error>(())
/// ```
pub fn explain(puzzle: &Grid) -> Result<Vec<Step>> {
    let solved = solve(puzzle)?;
    let solution = solved
        .solution()
        .ok_or_else(|| Error::invalid(format_args!("there is nothing to explain: {}", solved.status())))?;
    Ok(logic::steps(puzzle.view(), solution.cells()).collect())
}
