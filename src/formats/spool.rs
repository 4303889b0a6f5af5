//! A temporary file for what cannot be streamed. It has no name, so it goes with the process.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::ReadOptions;
use crate::error::{Error, Result};

pub(crate) const DEFAULT_QUOTA: u64 = 4 << 30;

pub(super) struct Spool {
    pub file: File,
    quota: u64,
    written: u64,
}

impl Spool {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        Ok(Self { file: temporary_file()?, quota: options.spool_quota, written: 0 })
    }
}

pub(crate) fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(|error| Error::from(error).at("cannot make a temporary file"))
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written + bytes.len() as u64 > self.quota {
            let quota = self.quota >> 20;
            return Err(io::Error::other(Error::limit(format_args!(
                "it needs a temporary file past the quota of {quota} MiB"
            ))));
        }
        self.file.write(bytes).inspect(|&written| self.written += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub(super) fn spool(mut source: impl Read, options: &ReadOptions) -> Result<File> {
    let mut spool = Spool::new(options)?;
    io::copy(&mut source, &mut spool)?;
    spool.file.rewind()?;
    Ok(spool.file)
}
