//! A limit on what files may unpack to, for callers that do not trust them.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result};

/// Its clones draw on the same bytes.
#[derive(Clone, Debug)]
pub(crate) struct Allowance {
    limit: u64,
    used: Arc<AtomicU64>,
}

impl Allowance {
    pub fn new(limit: u64) -> Self {
        Self { limit, used: Arc::default() }
    }

    pub fn spend(&self, bytes: u64) -> Result<()> {
        if self.used.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes) > self.limit {
            return Err(Error::limit(format_args!("it unpacks past the limit of {} MiB", self.limit >> 20)));
        }
        Ok(())
    }

    pub fn meter<R: Read>(&self, source: R) -> impl Read + use<R> {
        Metered(source, self.clone())
    }
}

struct Metered<R>(R, Allowance);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.spend(read as u64).map(|()| read).map_err(io::Error::other)
    }
}
