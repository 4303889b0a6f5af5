//! Reading request bodies, within their limits of size and time.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, StatusCode, header};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use super::Service;
use super::problem::{Problem, Reply};
use crate::formats::RECORD_LIMIT;

/// An upload earns one more second for each this many bytes, so a large file may take long and a trickle may not.
const SLOWEST_UPLOAD: u64 = 1 << 20;

/// A body that is yet to be read.
pub(super) struct Upload {
    pub headers: HeaderMap,
    body: Body,
    /// The client sends nothing until `100 Continue`, which goes out when the body is first read.
    is_held_back: bool,
    received: u64,
    deadline: Instant,
    /// How long to read on before a refusal.
    patience: Duration,
}

impl FromRequest<Arc<Service>> for Upload {
    type Rejection = Infallible;

    async fn from_request(request: Request, service: &Arc<Service>) -> Result<Self, Infallible> {
        let (head, body) = request.into_parts();
        let expectation = head.headers.get(header::EXPECT);
        let is_held_back =
            expectation.is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"100-continue"));
        let patience = service.settings.body_time;
        Ok(Self {
            headers: head.headers,
            body,
            is_held_back,
            received: 0,
            deadline: Instant::now() + patience,
            patience,
        })
    }
}

impl Upload {
    /// The next bytes of a body that may have `limit` in all.
    pub async fn next(&mut self, limit: u64) -> Reply<Option<Bytes>> {
        if self.received.saturating_add(self.body.size_hint().lower()) > limit {
            let fault = format!("the body is past the limit of {} MiB", limit >> 20);
            return Err(self.refuse(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, fault)).await);
        }
        if self.body.is_end_stream() {
            return Ok(None);
        }
        self.is_held_back = false;
        let deadline = self.deadline + Duration::from_secs(self.received / SLOWEST_UPLOAD);
        let Ok(frame) = timeout_at(deadline, self.body.frame()).await else {
            self.body = Body::empty();
            return Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"));
        };
        let frame = frame.transpose().map_err(|error| Problem::new(StatusCode::BAD_REQUEST, error))?;
        let bytes = frame.map(|frame| frame.into_data().unwrap_or_default());
        self.received += bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
        Ok(bytes)
    }

    /// Reads on before a refusal. A client that is still sending would otherwise see its connection reset, and
    /// never the reason.
    pub async fn refuse(&mut self, problem: Problem) -> Problem {
        let mut body = std::mem::take(&mut self.body);
        if !self.is_held_back {
            let drain = async { while let Some(Ok(_)) = body.frame().await {} };
            tokio::time::timeout(self.patience, drain).await.ok();
        }
        problem
    }

    /// A JSON object of up to one record's size.
    pub async fn json<T: DeserializeOwned>(mut self, service: &Service) -> Reply<T> {
        const USUAL_SIZE: usize = 16 * 1024;
        let (mut bytes, mut place) = (Vec::new(), None);
        while let Some(more) = self.next(RECORD_LIMIT as u64).await? {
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
}
