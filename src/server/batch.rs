//! The routes for whole files.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::Serialize;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::gate::CancelOnDrop;
use super::problem::{Problem, Reply, typed};
use super::query::{BatchCheckQuery, BatchSolveQuery};
use super::{Service, Shared, body};
use crate::api::CheckReply;
use crate::engine::{Call, SolveOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::{Input, ReadOptions, Reader};
use crate::jobs::check::CheckJob;
use crate::jobs::json::{self, RecordJson};
use crate::jobs::solve::SolveJob;
use crate::jobs::{GO_ON, Observer, Summary};
use crate::parallel::Strategy;

const PIECE_BYTES: usize = 64 * 1024;
const PROGRESS_EVERY: Duration = Duration::from_millis(200);

/// The lines of a reply. A client that does not read holds the job up, so nothing piles up here.
struct ReplyLines {
    pieces: mpsc::Sender<Result<Bytes>>,
    runtime: Handle,
    deadline: Instant,
    state: Mutex<Unsent>,
}

#[derive(Default)]
struct Unsent {
    buffer: Vec<u8>,
    begun: bool,
    /// When progress was last reported, if it is wanted.
    progress: Option<Instant>,
}

impl ReplyLines {
    fn state(&self) -> MutexGuard<'_, Unsent> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, value: &impl Serialize, at_once: bool) -> Result<()> {
        let mut state = self.state();
        json::write_line(&mut state.buffer, value)?;
        if at_once || state.buffer.len() >= PIECE_BYTES {
            let room = self
                .runtime
                .block_on(async { timeout_at(self.deadline, self.pieces.reserve()).await.ok()?.ok() });
            room.ok_or_else(|| Error::new(ErrorKind::Cancelled, "the client reads no more"))?
                .send(Ok(std::mem::take(&mut state.buffer).into()));
            state.begun = true;
        }
        Ok(())
    }

    /// The last piece after a fault: an HTTP status if nothing is sent yet, and otherwise a line.
    fn fail(&self, error: Error) -> Result<Bytes> {
        let mut state = self.state();
        if !state.begun {
            return Err(error);
        }
        json::write_line(&mut state.buffer, &json!({"type": "error", "message": error.to_string()}))?;
        Ok(std::mem::take(&mut state.buffer).into())
    }
}

impl Observer for ReplyLines {
    fn progress(&self, records: u64, bytes: u64) {
        let due = self
            .state()
            .progress
            .as_mut()
            .filter(|last| last.elapsed() >= PROGRESS_EVERY)
            .map(|last| *last = Instant::now());
        if due.is_some() {
            // A client that has gone cancels the job by itself.
            self.write(&json!({"type": "progress", "records": records, "bytes": bytes}), true).ok();
        }
    }
}

async fn query<T>(
    query: std::result::Result<Query<T>, QueryRejection>,
    body: Body,
    service: &Service,
) -> Reply<(T, Body)> {
    match query {
        Ok(Query(query)) => Ok((query, body)),
        Err(rejection) => {
            body::refuse(
                body,
                &service.settings,
                Problem::new(StatusCode::BAD_REQUEST, rejection.body_text()),
            )
            .await
        }
    }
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
    let (asked, body) = query(asked, body, &service).await?;
    let options = match asked.options() {
        Ok(options) => options,
        Err(error) => return body::refuse(body, &service.settings, error.into()).await,
    };
    let (expect, all) = (asked.expect.map(|named| named.0).unwrap_or_default(), asked.all.0);
    let job = move |reader, call: Call<'_>, lines: &ReplyLines| {
        CheckJob::prepare(reader, expect)?.run(call, all, lines, |checked| {
            let record = RecordJson::of_record(checked, false, lines);
            if asked.grids.0 && checked.fault().is_none() {
                let shape = checked.puzzle().shape();
                let grid = json::rows(shape, checked.judged_grid(&checked.verdict()));
                lines.write(
                    &CheckReply { variant: None, notes: Vec::new(), record, grid, r#box: shape.box_name() },
                    false,
                )?;
            } else {
                lines.write(&record, false)?;
            }
            GO_ON
        })
    };
    run(service, body, options, asked.progress.0, job).await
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
    let (asked, body) = query(asked, body, &service).await?;
    let options = match asked.options() {
        Ok(options) => options,
        Err(error) => return body::refuse(body, &service.settings, error.into()).await,
    };
    let job = move |reader, call: Call<'_>, lines: &ReplyLines| {
        let job = SolveJob::prepare(reader, SolveOptions::one_solution(asked.unique.0))?;
        job.run(call, lines, |solved| lines.write(&RecordJson::of_solved(solved, lines), false))
    };
    run(service, body, ReadOptions { ignore_solutions: true, ..options }, asked.progress.0, job).await
}

async fn run(
    service: Arc<Service>,
    body: Body,
    options: ReadOptions,
    progress: bool,
    job: impl FnOnce(Reader, Call<'_>, &ReplyLines) -> Result<Summary> + Send + 'static,
) -> Reply {
    let ticket = match service.batches.admit() {
        Ok(ticket) => ticket,
        Err(busy) => return body::refuse(body, &service.settings, busy).await,
    };
    let settings = &service.settings;
    let input = Input::File { name: "-".to_owned(), file: body::spool(body, settings).await? };
    // Always rayon: a pool of workers would let a client start 675 threads with one large grid.
    let engine = settings.engine.clone().strategy(Strategy::Rayon).build()?;
    let options = ReadOptions { level: engine.level, spool_quota: settings.max_body, ..options }
        .unpacking_at_most(settings.max_unpacked);
    let batch_time = settings.batch_time;
    let (pieces, mut reply) = mpsc::channel(5);
    let guard = CancelOnDrop::default();
    let (cancel, job_cancel) = (guard.flag(), guard.flag());
    // Reserve room for the summary line, so that a job can end although its client does not read.
    let last_place = pieces.clone().try_reserve_owned().map_err(Problem::broken)?;

    let (shared, runtime) = (Arc::clone(&service), Handle::current());
    let work = move || {
        let state = Mutex::new(Unsent { progress: progress.then(Instant::now), ..Unsent::default() });
        let lines = ReplyLines { pieces, runtime, deadline: Instant::now() + batch_time, state };
        let finished = Reader::new(vec![input], options)
            .and_then(|reader| job(reader, engine.call(&job_cancel), &lines));
        let finished = finished.and_then(|summary| {
            summary.counts.iter().for_each(|(status, count)| shared.metrics.count_records(status, count));
            lines
                .write(&json::summary(&summary, Strategy::Rayon), true)
                .inspect(|()| tracing::info!(records = summary.counts.total(), "batch done"))
        });
        if let Err(mut error) = finished {
            if error.kind() == ErrorKind::Cancelled
                && Instant::now() >= lines.deadline - Duration::from_millis(50)
            {
                error = Error::limit(format_args!(
                    "the batch took longer than the limit of {} s",
                    batch_time.as_secs_f64()
                ));
            }
            tracing::info!(cause = %error, "batch stopped");
            last_place.send(lines.fail(error));
        }
    };
    let running = ticket.start(work).await?;
    tokio::spawn(async move { tokio::time::timeout(batch_time, running).await.map_err(|_| cancel.set()) });

    let first = reply.recv().await.ok_or_else(|| Problem::broken("the job ended without a word"))?;
    let first = first.map_err(|error| match error.kind() {
        ErrorKind::Limit => Problem::new(StatusCode::PAYLOAD_TOO_LARGE, error),
        _ => error.into(),
    })?;
    let rest = ReceiverStream::new(reply).map(move |piece| {
        let _until_the_reply_ends = &guard;
        piece
    });
    Ok(typed("application/x-ndjson", Body::from_stream(tokio_stream::once(Ok(first)).chain(rest))))
}
