//! The reply of a batch route, sent piece by piece.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::Bytes;
use serde::Serialize;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::api::CheckReply;
use crate::error::{Error, ErrorKind, Result};
use crate::jobs::json::{self, RecordJson};
use crate::jobs::{CheckedRecord, Flow, GO_ON, Observer};

const PIECE_BYTES: usize = 64 * 1024;
const PROGRESS_EVERY: Duration = Duration::from_millis(200);

/// The lines of a reply. A client that does not read holds the job up, so nothing piles up here.
pub(super) struct ReplyLines {
    pieces: mpsc::Sender<Result<Bytes>>,
    runtime: Handle,
    pub deadline: Instant,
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
    pub fn new(
        pieces: mpsc::Sender<Result<Bytes>>,
        runtime: Handle,
        deadline: Instant,
        with_progress: bool,
    ) -> Self {
        let state = Mutex::new(Unsent { progress: with_progress.then(Instant::now), ..Unsent::default() });
        Self { pieces, runtime, deadline, state }
    }

    pub fn write_record<'a>(&self, json: RecordJson<'a>, record: CheckedRecord<'a>, with_grid: bool) -> Flow {
        if with_grid && record.fault().is_none() {
            self.write(&CheckReply::of_batch(json, record), false)?;
        } else {
            self.write(&json, false)?;
        }
        GO_ON
    }

    fn state(&self) -> MutexGuard<'_, Unsent> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self, value: &impl Serialize, at_once: bool) -> Result<()> {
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
    pub fn fail(&self, error: Error) -> Result<Bytes> {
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
