//! The routes for whole files.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::body::Upload;
use super::gate::CancelOnDrop;
use super::problem::{Problem, Reply, typed};
use super::query::{BatchAuditQuery, BatchCheckQuery, BatchQuery, BatchSolveQuery, Reading};
use super::reply_lines::ReplyLines;
use super::spool::spool;
use super::{Service, Shared};
use crate::engine::{Call, SolveOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::{ReadOptions, Reader};
use crate::jobs::audit::{AuditJob, Finding};
use crate::jobs::check::CheckJob;
use crate::jobs::json::{self, RecordJson};
use crate::jobs::solve::SolveJob;
use crate::jobs::{GO_ON, Summary};
use crate::parallel::Strategy;

/// An upload from a form. It may have several files.
#[derive(serde::Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it is only described")]
struct Form {
    #[schema(format = Binary)]
    file: String,
}

type Asked<T> = std::result::Result<Query<T>, QueryRejection>;

/// The query, and what it says about reading.
async fn settings_of<T: BatchQuery>(asked: Asked<T>, upload: &mut Upload) -> Reply<(T, Reading)> {
    let asked = asked.map_err(|rejection| Problem::new(StatusCode::BAD_REQUEST, rejection.body_text()));
    match asked.and_then(|Query(asked)| Ok((asked.reading()?, asked))) {
        Ok((reading, asked)) => Ok((asked, reading)),
        Err(problem) => Err(upload.refuse(problem).await),
    }
}

/// Check a file in any format that the command reads, compressed too.
#[utoipa::path(
    post, path = "/v1/batch/check", operation_id = "batch_check", params(BatchCheckQuery),
    request_body(content((String = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "The lines of `check --json`. A late fault puts a line of type `error` in place of the summary.", content_type = "application/x-ndjson"))
)]
pub(super) async fn check(
    State(service): Shared,
    asked: Asked<BatchCheckQuery>,
    mut upload: Upload,
) -> Reply {
    let (asked, reading) = settings_of(asked, &mut upload).await?;
    let (expect, all) = (asked.expect.map(|named| named.0).unwrap_or_default(), asked.all.0);
    let job = move |reader, call: Call<'_>, lines: &ReplyLines| {
        let summary = CheckJob::prepare(reader, expect)?.run(call, all, lines, |checked| {
            lines.write_record(RecordJson::of_record(checked, false, lines), checked, asked.grids.0)
        })?;
        Ok((json::summary(&summary, Strategy::Rayon), summary))
    };
    run(service, upload, reading, job).await
}

/// Find every fault of a file, and the puzzles that repeat.
#[utoipa::path(
    post, path = "/v1/batch/audit", operation_id = "batch_audit", params(BatchAuditQuery),
    request_body(content((String = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "The lines of `audit --json`. A late fault puts a line of type `error` in place of the summary.", content_type = "application/x-ndjson"))
)]
pub(super) async fn audit(
    State(service): Shared,
    asked: Asked<BatchAuditQuery>,
    mut upload: Upload,
) -> Reply {
    let (asked, reading) = settings_of(asked, &mut upload).await?;
    let job = move |reader, call: Call<'_>, lines: &ReplyLines| {
        let job =
            AuditJob { reader, against: None, grades_difficulty: asked.difficulty.0, rates: asked.rating.0 };
        let report = |finding: Finding<'_>| match asked.all.0 || !finding.is_clean() {
            true => lines.write_record(RecordJson::of_finding(finding, lines), finding.record, asked.grids.0),
            false => GO_ON,
        };
        let audit = job.run(call, lines, |_, _| Ok(()), report)?;
        Ok((json::audit_summary(&audit), audit.summary))
    };
    run(service, upload, reading, job).await
}

/// Solve a file in any format that the command reads, compressed too.
#[utoipa::path(
    post, path = "/v1/batch/solve", operation_id = "batch_solve", params(BatchSolveQuery),
    request_body(content((String = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "The lines of `solve --json`. A late fault puts a line of type `error` in place of the summary.", content_type = "application/x-ndjson"))
)]
pub(super) async fn solve(
    State(service): Shared,
    asked: Asked<BatchSolveQuery>,
    mut upload: Upload,
) -> Reply {
    let (asked, mut reading) = settings_of(asked, &mut upload).await?;
    reading.options.ignore_solutions = true;
    let job = move |reader, call: Call<'_>, lines: &ReplyLines| {
        let job = SolveJob::prepare(reader, SolveOptions::one_solution(asked.unique.0))?;
        let summary =
            job.run(call, lines, |solved| lines.write(&RecordJson::of_solved(solved, lines), false))?;
        Ok((json::summary(&summary, Strategy::Rayon), summary))
    };
    run(service, upload, reading, job).await
}

/// `job` returns the last line of the reply, and the counts in it.
async fn run(
    service: Arc<Service>,
    mut upload: Upload,
    Reading { options, name, progress }: Reading,
    job: impl FnOnce(Reader, Call<'_>, &ReplyLines) -> Result<(json::Object, Summary)> + Send + 'static,
) -> Reply {
    let settings = &service.settings;
    let received = async {
        let ticket = service.batches.admit()?;
        Ok((ticket, spool(&mut upload, name.as_deref(), settings.max_body).await?))
    };
    let (ticket, inputs) = match received.await {
        Ok(received) => received,
        Err(problem) => return Err(upload.refuse(problem).await),
    };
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
        let lines = ReplyLines::new(pieces, runtime, Instant::now() + batch_time, progress);
        let finished =
            Reader::new(inputs, options).and_then(|reader| job(reader, engine.call(&job_cancel), &lines));
        let finished = finished.and_then(|(last_line, summary)| {
            summary.counts.iter().for_each(|(status, count)| shared.metrics.count_records(status, count));
            lines
                .write(&last_line, true)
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
