//! The routes for whole files.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::Serialize;
use serde_json::json;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::gate::CancelOnDrop;
use super::problem::{Problem, Reply, typed};
use super::schema::{BatchCheckQuery, BatchSolveQuery, Checked};
use super::{Service, Shared, body};
use crate::engine::{Ask, Engine};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::{Input, ReadOptions, Sources};
use crate::jobs::check::Check;
use crate::jobs::json::{self, RecordJson};
use crate::jobs::solve::Solve;
use crate::jobs::{Observer, Summary};
use crate::parallel::Strategy;

const PIECE_BYTES: usize = 64 * 1024;
const PROGRESS_EVERY: Duration = Duration::from_millis(200);

/// The lines of a reply. A client that does not read holds the job up, so nothing piles up here.
struct Lines {
    pieces: mpsc::Sender<Result<Bytes>>,
    /// What is not sent yet, and when progress was last reported, if that is wanted.
    state: Mutex<(Vec<u8>, Option<Instant>)>,
}

impl Lines {
    fn write(&self, value: &impl Serialize, at_once: bool) -> Result<()> {
        let (buffer, _) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        json::write_line(buffer, value)?;
        if at_once || buffer.len() >= PIECE_BYTES {
            let gone = |_| Error::new(ErrorKind::Cancelled, "the client has gone");
            self.pieces.blocking_send(Ok(std::mem::take(buffer).into())).map_err(gone)?;
        }
        Ok(())
    }
}

impl Observer for Lines {
    fn progress(&self, records: u64, bytes: u64) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let due = state
            .1
            .as_mut()
            .filter(|last| last.elapsed() >= PROGRESS_EVERY)
            .map(|last| *last = Instant::now());
        drop(state);
        // A client that has gone cancels the job by itself.
        due.map(|()| self.write(&json!({"type": "progress", "records": records, "bytes": bytes}), true));
    }
}

async fn query<T>(query: std::result::Result<Query<T>, QueryRejection>, body: Body) -> Reply<(T, Body)> {
    match query {
        Ok(Query(query)) => Ok((query, body)),
        Err(rejection) => refuse(body, Problem::new(StatusCode::BAD_REQUEST, rejection.body_text())).await,
    }
}

async fn refuse<T>(body: Body, problem: Problem) -> Reply<T> {
    body::discard(body).await;
    Err(problem)
}

/// Check a file in any format that the command reads, compressed too.
#[utoipa::path(
    post, path = "/v1/batch/check", operation_id = "batch_check", params(BatchCheckQuery),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 200, description = "The lines of `check --json`. A late fault puts a line of type `error` in place of the summary.", content_type = "application/x-ndjson"))
)]
pub(super) async fn check(
    State(service): Shared,
    asked: std::result::Result<Query<BatchCheckQuery>, QueryRejection>,
    body: Body,
) -> Reply {
    let (asked, body) = query(asked, body).await?;
    let (expect, all) = (asked.expect.map(|named| named.0).unwrap_or_default(), asked.all == Some(true));
    let job = move |sources, engine: &Engine, lines: &Lines| {
        Check::prepare(sources, expect)?.run(engine, all, lines, |outcome| {
            let (record, shape) = (RecordJson::of_outcome(outcome, false), outcome.shape());
            if asked.grids != Some(true) || outcome.message().is_some() {
                return lines.write(&record, false);
            }
            let grid = json::rows(shape, outcome.grid(outcome.verdict().part()));
            lines.write(&Checked { record, grid, r#box: shape.box_name() }, false)
        })
    };
    run(service, body, ReadOptions::default(), asked.progress, job).await
}

/// Solve a file in any format that the command reads, compressed too.
#[utoipa::path(
    post, path = "/v1/batch/solve", operation_id = "batch_solve", params(BatchSolveQuery),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 200, description = "The lines of `solve --json`. A late fault puts a line of type `error` in place of the summary.", content_type = "application/x-ndjson"))
)]
pub(super) async fn solve(
    State(service): Shared,
    asked: std::result::Result<Query<BatchSolveQuery>, QueryRejection>,
    body: Body,
) -> Reply {
    let (asked, body) = query(asked, body).await?;
    let job = move |sources, engine: &Engine, lines: &Lines| {
        let job = Solve::prepare(sources, Ask::solution(asked.unique == Some(true)))?;
        job.run(engine, lines, |answer| lines.write(&RecordJson::of_answer(answer), false))
    };
    run(service, body, ReadOptions { ignore_solutions: true, ..ReadOptions::default() }, asked.progress, job)
        .await
}

async fn run(
    service: Arc<Service>,
    body: Body,
    options: ReadOptions,
    progress: Option<bool>,
    job: impl FnOnce(Sources, &Engine, &Lines) -> Result<Summary> + Send + 'static,
) -> Reply {
    let ticket = match service.batches.admit() {
        Ok(ticket) => ticket,
        Err(busy) => return refuse(body, busy).await,
    };
    let settings = &service.settings;
    let input = Input::stream("-", body::spool(body, settings).await?);
    // Always rayon: a pool of workers would let a client start 675 threads with one large grid.
    let engine = settings.engine.clone().strategy(Strategy::Rayon).build()?;
    let options = ReadOptions { level: engine.level, spool_quota: settings.max_body, ..options }
        .unpacking_at_most(settings.max_unpacked);
    let (cancel, batch_time, (pieces, mut reply)) =
        (engine.budget.cancel.clone(), settings.batch_time, mpsc::channel(4));
    let guard = CancelOnDrop(cancel.clone());

    let shared = Arc::clone(&service);
    let work = move || {
        let lines = Lines {
            pieces,
            state: Mutex::new((Vec::new(), progress.filter(|&wanted| wanted).map(|_| Instant::now()))),
        };
        let finished = Sources::new(vec![input], options)
            .and_then(|sources| job(sources, &engine, &lines))
            .and_then(|summary| {
                summary.counts.iter().for_each(|(status, count)| shared.metrics.count_records(status, count));
                lines.write(&json::summary(&summary), true)
            });
        let late = || {
            Error::limit(format_args!(
                "the batch took longer than the limit of {} s",
                batch_time.as_secs_f64()
            ))
        };
        finished
            .or_else(|error| {
                lines.pieces.blocking_send(Err(if error.kind() == ErrorKind::Cancelled {
                    late()
                } else {
                    error
                }))
            })
            .ok();
    };
    let running = ticket.start(work).await?;
    tokio::spawn(async move { tokio::time::timeout(batch_time, running).await.map_err(|_| cancel.set()) });

    // Until the first piece, a fault can still be an HTTP status.
    let first = reply.recv().await.ok_or_else(|| Problem::broken("the job ended without a word"))??;
    let rest = ReceiverStream::new(reply).map(move |piece| {
        let _until_the_reply_ends = &guard;
        piece.unwrap_or_else(|error| {
            format!("{}\n", json!({"type": "error", "message": error.to_string()})).into()
        })
    });
    let pieces = tokio_stream::once(first).chain(rest).map(Ok::<_, std::convert::Infallible>);
    Ok(typed("application/x-ndjson", Body::from_stream(pieces)))
}
