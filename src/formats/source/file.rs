//! A regular file that any thread can read at any offset.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::words::grouped;

/// It keeps the length that it had when opened, and ending before that is an error. It is not mapped into
/// memory, since a map dies of SIGBUS when the file shrinks.
#[derive(Clone, Debug)]
pub(in crate::formats) struct SeekableFile {
    file: Arc<File>,
    length: u64,
}

impl SeekableFile {
    pub fn new(file: File) -> Result<Self> {
        Ok(Self { length: file.metadata()?.len(), file: Arc::new(file) })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Fills `buffer` from `offset` on, or as much of it as the file has. Returns how much that is.
    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let wanted = self.length.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let mut filled = 0;
        while filled < wanted {
            match self.read_some(&mut buffer[filled..wanted], offset + filled as u64) {
                Ok(0) => return Err(self.shrunk()),
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }

    #[cfg(unix)]
    fn read_some(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        std::os::unix::fs::FileExt::read_at(&*self.file, buffer, offset)
    }

    #[cfg(windows)]
    fn read_some(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        std::os::windows::fs::FileExt::seek_read(&*self.file, buffer, offset)
    }

    fn shrunk(&self) -> io::Error {
        let length = grouped(self.length);
        io::Error::other(Error::invalid(format_args!(
            "the file had {length} bytes when it was opened, and shrank while it was read"
        )))
    }

    /// A reader of some of its bytes, with a position of its own.
    pub fn slice(&self, bytes: Range<u64>) -> FileSlice {
        FileSlice { file: self.clone(), position: bytes.start, end: bytes.end }
    }

    pub fn reader(&self) -> FileSlice {
        self.slice(0..self.length)
    }
}

pub(in crate::formats) struct FileSlice {
    file: SeekableFile,
    position: u64,
    end: u64,
}

impl Read for FileSlice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.end.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let count = self.file.read_at(&mut buffer[..wanted], self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// Positions count from the start of the file.
impl Seek for FileSlice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.end.checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or_else(|| io::Error::other("it points to before its start"))?;
        Ok(self.position)
    }
}
