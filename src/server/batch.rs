//! The routes for whole files.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{AdditionalProperties, KnownFormat, ObjectBuilder, Schema, SchemaFormat, Type};

use super::body::Upload;
use super::gate::CancelOnDrop;
use super::problem::{Problem, Reply, typed};
use super::query::{
    self, AuditQuery, CheckQuery, Download, JudgingQuery, RouteQuery, SolveQuery, UploadQuery,
};
use super::reply_lines::ReplyLines;
use super::spool::{Uploads, spool};
use super::{Service, Shared};
use crate::api::wanted;
use crate::engine::{Call, SolveOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::{ReadOptions, ReadSettings, Reader};
use crate::jobs::Counts;
use crate::jobs::audit::AuditJob;
use crate::jobs::check::CheckJob;
use crate::jobs::json::{AuditSummaryJson, SolvedJson, SummaryJson};
use crate::jobs::solve::SolveJob;
use crate::message::Wording;
use crate::parallel::Strategy;

/// The schema of an upload from a form. It may have several files, and the fields that its route's text names.
struct UploadForm;

impl utoipa::ToSchema for UploadForm {}

impl utoipa::PartialSchema for UploadForm {
    fn schema() -> RefOr<Schema> {
        let binary = SchemaFormat::KnownFormat(KnownFormat::Binary);
        let file = ObjectBuilder::new().schema_type(Type::String).format(Some(binary));
        let form = ObjectBuilder::new().property("file", file).required("file");
        form.additional_properties(Some(AdditionalProperties::FreeForm(false))).into()
    }
}

/// Check a file in any format that the command reads, compressed too.
///
/// A form may have the claimed solutions in a field `solutions`.
#[utoipa::path(
    post, path = "/v1/batch/check", operation_id = "batch_check", params(CheckQuery, JudgingQuery, UploadQuery, ReadSettings),
    request_body(content((String = "application/octet-stream"), (UploadForm = "multipart/form-data"))),
    responses((status = 200, description = "The lines of `check --json`, or the file that `output` names. A late fault puts a line of type `error` in place of the summary.", content(("application/x-ndjson"), ("application/octet-stream"))))
)]
pub(super) async fn check(State(service): Shared, query: RawQuery, upload: Upload) -> Reply {
    let job = |(own, asked): (CheckQuery, JudgingQuery),
               Received { uploads, options, call, lines }: Received<'_>| {
        if asked.output == Some(Download::Clean) {
            return Err(Error::invalid("only an audit finds the clean records"));
        }
        let mut job = CheckJob::prepare(asked.reader(uploads, options)?, own.expect.unwrap_or_default())?;
        (job.all, job.options) = (asked.all, asked.options());
        let summary = job.run(call, lines, &mut asked.listeners(lines, &mut &*lines)?)?;
        asked.finish(&summary, SummaryJson::of(&summary, Strategy::Rayon), lines)?;
        Ok(summary.counts)
    };
    run(service, query, upload, &["solutions"], job).await
}

/// Find every fault of a file, and the puzzles that repeat.
///
/// A form may have the claimed solutions in a field `solutions`, and the set that must not leak in `against`.
#[utoipa::path(
    post, path = "/v1/batch/audit", operation_id = "batch_audit", params(AuditQuery, JudgingQuery, UploadQuery, ReadSettings),
    request_body(content((String = "application/octet-stream"), (UploadForm = "multipart/form-data"))),
    responses((status = 200, description = "The lines of `audit --json`, or the file that `output` names. A late fault puts a line of type `error` in place of the summary.", content(("application/x-ndjson"), ("application/octet-stream"))))
)]
pub(super) async fn audit(State(service): Shared, query: RawQuery, upload: Upload) -> Reply {
    let job = |(own, asked): (AuditQuery, JudgingQuery),
               Received { mut uploads, options, call, lines }: Received<'_>| {
        let against = Some(uploads.take_field("against")).filter(|inputs| !inputs.is_empty());
        let job = AuditJob {
            against: against.map(|inputs| Reader::new(inputs, options.for_comparing(None))).transpose()?,
            reader: asked.reader(uploads, options)?,
            grades_difficulty: own.difficulty,
            rates: own.rating,
            minimal: own.minimal,
            options: asked.options(),
        };
        let audit = job.run(call, lines, &mut asked.listeners(lines, &mut &*lines)?)?;
        asked.finish(&audit.summary, AuditSummaryJson::of(&audit), lines)?;
        Ok(audit.summary.counts)
    };
    run(service, query, upload, &["solutions", "against"], job).await
}

/// Solve a file in any format that the command reads, compressed too.
#[utoipa::path(
    post, path = "/v1/batch/solve", operation_id = "batch_solve", params(SolveQuery, UploadQuery, ReadSettings),
    request_body(content((String = "application/octet-stream"), (UploadForm = "multipart/form-data"))),
    responses((status = 200, description = "The lines of `solve --json`. A late fault puts a line of type `error` in place of the summary.", content_type = "application/x-ndjson"))
)]
pub(super) async fn solve(State(service): Shared, query: RawQuery, upload: Upload) -> Reply {
    let job = |asked: SolveQuery, Received { uploads, options, call, lines }: Received<'_>| {
        let wanted = wanted(asked.count, asked.candidates)?;
        let reader = Reader::new(uploads.files, ReadOptions { ignore_solutions: true, ..options })?;
        let job = SolveJob::prepare(reader, SolveOptions { unique: asked.unique, wanted })?;
        let summary = job.run(call, lines, |solved| {
            lines.write_record(SolvedJson::of(solved, Wording::Keywords), solved.record, false)
        })?;
        lines.write_summary(SummaryJson::of(&summary, Strategy::Rayon))?;
        Ok(summary.counts)
    };
    run(service, query, upload, &[], job).await
}

/// What a route's job works with.
struct Received<'a> {
    uploads: Uploads,
    options: ReadOptions,
    call: Call<'a>,
    lines: &'a ReplyLines,
}

/// `fields` are those of a form that the route takes beside its files. `job` gets the route's own parameters,
/// writes the whole reply, and returns the counts for the metrics.
async fn run<Q: RouteQuery>(
    service: Arc<Service>,
    RawQuery(query): RawQuery,
    mut upload: Upload,
    fields: &[&'static str],
    job: impl FnOnce(Q, Received<'_>) -> Result<Counts> + Send + 'static,
) -> Reply {
    let settings = &service.settings;
    let (asked, UploadQuery { name, only, progress }, options) =
        match query::parse::<Q>(&query.unwrap_or_default()) {
            Ok(parsed) => parsed,
            Err(problem) => return Err(upload.refuse(problem).await),
        };
    let received = async {
        let admission = service.batches.admit()?;
        Ok((admission, spool(&mut upload, name.as_deref(), fields, settings.max_body).await?))
    };
    let (admission, uploads) = match received.await {
        Ok(received) => received,
        Err(problem) => return Err(upload.refuse(problem).await),
    };
    let options =
        ReadOptions { level: service.engine.level, only, spool_quota: settings.max_body, ..options }
            .unpacking_at_most(settings.max_unpacked);
    let (batch_time, is_download) = (settings.batch_time, asked.is_download());
    let (pieces, mut reply) = mpsc::channel(5);
    let guard = CancelOnDrop::default();
    let (cancel, job_cancel) = (guard.flag(), guard.flag());
    // Reserve room for an error, so that a job can end although its client does not read.
    let last_place = pieces.clone().try_reserve_owned().map_err(Problem::broken)?;

    let (shared, runtime) = (Arc::clone(&service), Handle::current());
    let work = move || {
        let lines = ReplyLines::new(pieces, runtime, Instant::now() + batch_time, progress, is_download);
        let finished = shared.runners.run(|engine| {
            job(asked, Received { uploads, options, call: engine.call(&job_cancel), lines: &lines })
        });
        let finished = finished.map(|counts| {
            counts.iter().for_each(|(status, count)| shared.metrics.count_records(status, count));
            tracing::info!(records = counts.total(), "batch done");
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
    let running = admission.start(work).await?;
    tokio::spawn(async move { tokio::time::timeout(batch_time, running).await.map_err(|_| cancel.set()) });

    let first = reply.recv().await.ok_or_else(|| Problem::broken("the job ended without a reply"))?;
    let first = first.map_err(|error| match error.kind() {
        ErrorKind::Limit => Problem::new(StatusCode::PAYLOAD_TOO_LARGE, error.message()),
        _ => error.into(),
    })?;
    let rest = ReceiverStream::new(reply).map(move |piece| {
        let _until_the_reply_ends = &guard;
        piece
    });
    // A browser must not show a report as a page of this service.
    let kind = if is_download { "application/octet-stream" } else { "application/x-ndjson" };
    Ok(typed(kind, Body::from_stream(tokio_stream::once(Ok(first)).chain(rest))))
}
