//! The routes for one grid.

use axum::body::Body;
use axum::extract::State;

use super::gate::{CancelOnDrop, Gate};
use super::grids::Record;
use super::problem::{Problem, Reply, json};
use super::schema::{
    CheckRequest, Checked, Game, GenerateRequest, Hint, HintRequest, HintStep, Solution, SolveRequest,
    Strategy, boxes,
};
use super::{Service, Shared, body};
use crate::check::{Expect, Part};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::generate::{Recipe, random_seed};
use crate::grid::Shape;
use crate::jobs::Unobserved;
use crate::jobs::generate::Generate;
use crate::jobs::json::{RecordJson, pair, rows};

use crate::solve::logic::{self, Step};

impl Service {
    /// Runs `work` on one thread away from the async ones, until it ends or its client goes.
    async fn compute<T: Send + 'static>(
        &self,
        gate: &Gate,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let engine = self.settings.engine.clone().strategy(crate::Strategy::Sequential).build()?;
        let _guard = CancelOnDrop(engine.budget.cancel.clone());
        let job = gate.admit()?.start(move || work(&engine)).await?;
        Ok(job.await.map_err(Problem::broken)??)
    }
}

fn read_record(request: &CheckRequest, boxes: Option<Shape>) -> Result<Record> {
    let mut record = request.grid.read(boxes).map_err(|error| error.at("grid"))?;
    if let Some(solution) = &request.solution {
        let solution = solution.read(Some(record.puzzle.shape())).map_err(|error| error.at("solution"))?;
        if record.solution.replace(solution.puzzle).or(solution.solution).is_some() {
            return Err(Error::invalid("there is more than one solution in the request"));
        }
    }
    Ok(record)
}

/// Judge one grid, or a puzzle with its solution. An invalid grid is an answer, not an error.
#[utoipa::path(post, path = "/v1/check", request_body = CheckRequest, responses((status = 200, description = "The verdict", body = Checked)))]
pub(super) async fn check(State(service): Shared, body: Body) -> Reply {
    let request: CheckRequest = body::json(body, &service).await?;
    let (boxes, strategy) = (boxes(request.r#box.as_ref())?, request.strategy.map(|named| named.0));
    let expect = request.expect.map_or(Expect::Consistent, |named| named.0);
    let solution = request.solution.as_ref().map(|solution| solution.classic(boxes));
    let record = match (request.grid.classic(boxes), solution) {
        (Some(puzzle), solution @ (None | Some(Some(_)))) => Record { puzzle, solution: solution.flatten() },
        _ => service.compute(&service.reads, move |_| read_record(&request, boxes)).await?,
    };
    let shape = record.puzzle.shape();
    let by_rules = if expect == Expect::Solved { expect } else { Expect::Consistent };
    let mut verdict = match (strategy, shape) {
        (None | Some(Strategy::Workers), Shape::CLASSIC) => {
            Some(service.desk.check(record.clone(), by_rules).await?)
        }
        (Some(Strategy::Workers), _) => {
            Err(Error::invalid("the one pool of workers is for 9×9 grids; use sequential"))?
        }
        (_, Shape::CLASSIC) => Some(record.judge(&service.quick, by_rules)?),
        _ => None,
    };
    let verdict = match verdict.take_if(|verdict| expect == by_rules || !verdict.is_valid()) {
        Some(settled) => settled,
        None => {
            let record = record.clone();
            service
                .compute(if expect == by_rules { &service.reads } else { &service.searches }, move |engine| {
                    record.judge(engine, expect)
                })
                .await?
        }
    };
    service.metrics.count_records(verdict.status(), 1);
    let grid = record
        .solution
        .as_ref()
        .filter(|_| verdict.part() == Part::Solution)
        .unwrap_or(&record.puzzle)
        .cells();
    json(&Checked {
        record: RecordJson::of_verdict(&verdict, Some((shape, grid))),
        grid: rows(shape, grid),
        r#box: shape.box_name(),
    })
}

/// Solve one puzzle.
#[utoipa::path(post, path = "/v1/solve", request_body = SolveRequest, responses((status = 200, description = "The result", body = Solution)))]
pub(super) async fn solve(State(service): Shared, body: Body) -> Reply {
    let request: SolveRequest = body::json(body, &service).await?;
    let expect = if request.unique == Some(true) { Expect::Unique } else { Expect::Solvable };
    let solved = service
        .compute(&service.searches, move |engine| {
            engine.solve(&request.grid.read(boxes(request.r#box.as_ref())?)?.puzzle, expect)
        })
        .await?;
    service.metrics.count_records(solved.status(), 1);
    json(&Solution {
        status: solved.status().name(),
        solution: solved.solution().map(|grid| rows(grid.shape(), grid.cells())),
    })
}

/// Place one digit, and say why. Where no technique applies, the digit is revealed.
#[utoipa::path(post, path = "/v1/hint", request_body = HintRequest, responses((status = 200, description = "The hint", body = Hint)))]
pub(super) async fn hint(State(service): Shared, body: Body) -> Reply {
    let request: HintRequest = body::json(body, &service).await?;
    let hint = service.compute(&service.searches, move |engine| {
        let puzzle = request.grid.read(None)?.puzzle;
        let solved = engine.solve(&puzzle, Expect::Solvable)?;
        let step = solved
            .solution()
            .and_then(|solution| first_placement(logic::steps(puzzle.view(), solution.cells())));
        Ok(Hint { status: solved.status().name(), step })
    });
    json(&hint.await?)
}

/// The first digit placed, with the eliminations that lead to it.
fn first_placement(steps: impl Iterator<Item = Step>) -> Option<HintStep> {
    let mut taken: Vec<Step> = Vec::new();
    for step in steps {
        let placement = step.placement();
        taken.push(step);
        if let Some((cell, digit)) = placement {
            let technique =
                taken.iter().map(Step::technique).max_by_key(|technique| technique.difficulty())?;
            let relevant =
                if technique == crate::Technique::Reveal { &taken[taken.len() - 1..] } else { &taken };
            let text = relevant.iter().map(Step::to_string).collect::<Vec<_>>().join("; then ");
            return Some(HintStep { technique: technique.name(), cell: pair(cell), digit, text });
        }
    }
    None
}

/// Make a 9×9 puzzle with one solution. A seed gives the same puzzle as on the command line.
#[utoipa::path(post, path = "/v1/generate", request_body = GenerateRequest, responses((status = 200, description = "The puzzle", body = Game)))]
pub(super) async fn generate(State(service): Shared, body: Body) -> Reply {
    let request: GenerateRequest = body::json(body, &service).await?;
    let (shape, seed) = (Shape::CLASSIC, request.seed.unwrap_or_else(random_seed));
    let (difficulty, symmetry) =
        (request.difficulty.map(|named| named.0), request.symmetry.map(|named| named.0).unwrap_or_default());
    let job = Generate {
        recipe: Recipe { difficulty, symmetry, ..Recipe::puzzles(shape, seed) },
        count: 1,
        faulty: 0.0,
    };
    let made = service.compute(&service.searches, move |engine| {
        let mut grids = Default::default();
        job.run(engine, &Unobserved, |made| {
            grids = (made.puzzle.clone(), made.solution.clone());
            Ok(())
        })?;
        Ok(grids)
    });
    let (puzzle, solution) = made.await?;
    json(&Game { puzzle: rows(shape, &puzzle), solution: rows(shape, &solution), seed })
}
