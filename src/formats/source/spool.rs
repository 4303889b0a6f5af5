//! A temporary file for what cannot be streamed. It has no name, so it goes with the process.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};

use super::SeekableFile;
use crate::error::{Error, Result};

pub(crate) fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(|error| Error::from(error).about("cannot make a temporary file"))
}

pub(in crate::formats) struct Spool {
    file: BufWriter<File>,
    quota: u64,
    written: u64,
}

impl Spool {
    pub fn new(quota: u64) -> Result<Self> {
        Ok(Self { file: BufWriter::with_capacity(1 << 16, temporary_file()?), quota, written: 0 })
    }

    pub fn copy_of(mut source: impl Read, quota: u64) -> Result<SeekableFile> {
        let mut spool = Self::new(quota)?;
        io::copy(&mut source, &mut spool)?;
        spool.finish()
    }

    pub fn finish(self) -> Result<SeekableFile> {
        SeekableFile::new(self.file.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written.saturating_add(bytes.len() as u64) > self.quota {
            let quota = self.quota >> 20;
            return Err(io::Error::other(Error::limit(format_args!(
                "it needs a temporary file past the quota of {quota} MiB"
            ))));
        }
        let count = self.file.write(bytes)?;
        self.written += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
