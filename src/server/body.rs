//! Reading request bodies, within their limits of size and time.

use std::fs::File;
use std::io::Seek;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, timeout_at};

use super::problem::{Problem, Reply};
use super::{Service, Settings};
use crate::formats::{RECORD_LIMIT, temporary_file};

/// An upload earns one more second for each this many bytes, so a large file may take long and a trickle may not.
const SLOWEST_UPLOAD: u64 = 1 << 20;

struct Upload {
    body: Body,
    limit: u64,
    received: u64,
    deadline: Instant,
}

impl Upload {
    fn new(body: Body, limit: u64, settings: &Settings) -> Self {
        Self { body, limit, received: 0, deadline: Instant::now() + settings.body_time }
    }

    async fn next(&mut self) -> Reply<Option<Bytes>> {
        if self.body.is_end_stream() && self.received <= self.limit {
            return Ok(None);
        }
        if self.received.saturating_add(self.body.size_hint().lower()) > self.limit {
            return Err(self.refuse().await);
        }
        let deadline = self.deadline + Duration::from_secs(self.received / SLOWEST_UPLOAD);
        let frame = timeout_at(deadline, self.body.frame()).await;
        let frame =
            frame.map_err(|_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"))?;
        let frame = frame.transpose().map_err(|error| Problem::new(StatusCode::BAD_REQUEST, error))?;
        let bytes = frame.map(|frame| frame.into_data().unwrap_or_default());
        self.received += bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
        Ok(bytes)
    }

    async fn refuse(&mut self) -> Problem {
        discard(std::mem::take(&mut self.body), self.deadline.saturating_duration_since(Instant::now()))
            .await;
        Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body is past the limit of {} MiB", self.limit >> 20),
        )
    }
}

/// Reads on before a refusal. A client that is still sending would otherwise see its
/// connection reset, and never the reason.
async fn discard(mut body: Body, patience: Duration) {
    let drain = async { while let Some(Ok(_)) = body.frame().await {} };
    tokio::time::timeout(patience, drain).await.ok();
}

/// A JSON object of up to one record's size.
pub(super) async fn json<T: DeserializeOwned>(body: Body, service: &Service) -> Reply<T> {
    const USUAL_SIZE: usize = 16 * 1024;
    let (settings, mut place) = (&service.settings, None);
    let (mut upload, mut bytes) = (Upload::new(body, RECORD_LIMIT as u64, settings), Vec::new());
    while let Some(more) = upload.next().await? {
        bytes.extend_from_slice(&more);
        if bytes.len() > USUAL_SIZE && place.is_none() {
            place = Some(service.large_bodies.try_acquire().map_err(|_| Problem::busy())?);
        }
    }
    // serde would also fill a struct from an array.
    if !bytes.trim_ascii_start().starts_with(b"{") {
        return Err(Problem::new(StatusCode::BAD_REQUEST, "the body must be a JSON object"));
    }
    serde_json::from_slice(&bytes).map_err(|error| Problem::new(StatusCode::BAD_REQUEST, error))
}

/// The whole body, in a temporary file. Many clients read nothing until they have sent everything, so a
/// reply that began earlier would have to be stored instead, and can be far larger.
pub(super) async fn spool(body: Body, settings: &Settings) -> Reply<File> {
    let mut upload = Upload::new(body, settings.max_body, settings);
    let mut file = tokio::fs::File::from_std(temporary_file()?);
    while let Some(more) = upload.next().await? {
        file.write_all(&more).await.map_err(Problem::broken)?;
    }
    file.flush().await.map_err(Problem::broken)?;
    let mut file = file.into_std().await;
    file.rewind().map_err(Problem::broken)?;
    Ok(file)
}

pub(super) async fn refuse<T>(body: Body, settings: &Settings, problem: Problem) -> Reply<T> {
    discard(body, settings.body_time).await;
    Err(problem)
}
