//! The members of a zip archive, each as a stream.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use zip::{CompressionMethod, ZipArchive};

use super::guarded;
use crate::error::{Error, Result};
use crate::formats::chunk::read_fully_at;
use crate::formats::unwrap::Named;
use crate::words::quoted;

pub(in crate::formats) struct Member {
    pub name: String,
    pub source: Box<dyn Read + Send>,
}

/// In name order, without folders and hidden files.
pub(in crate::formats) fn members(file: &File) -> Result<Vec<Member>> {
    let (mut archive, shared) = (guarded("zip", || ZipArchive::new(file))?, Arc::new(file.try_clone()?));
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = guarded("zip", || archive.by_index_raw(index))?;
        let name = guarded("zip", || entry.name())?.into_owned();
        if entry.is_dir()
            || name.split('/').any(|part| part.starts_with('.') && part.len() > 2 || part == "__MACOSX")
        {
            continue;
        }
        let deflated = entry.compression() == CompressionMethod::Deflated;
        if entry.encrypted() || !deflated && entry.compression() != CompressionMethod::Stored {
            return Err(Error::invalid(format_args!(
                "{} is encrypted, or not packed with deflate; unpack it first",
                quoted(&name)
            )));
        }
        let start = entry.data_start().unwrap_or_default();
        let packed = Slice { file: Arc::clone(&shared), at: start }.take(entry.compressed_size());
        let source = Unpacker { packed: Some(packed), deflated, unpacked: None, checksum: entry.crc32() };
        members.push(Member { name, source: Box::new(Named("zip", source)) });
    }
    members.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(members)
}

/// The archive's own reader borrows the archive, so it cannot be kept between chunks.
struct Slice {
    file: Arc<File>,
    at: u64,
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        read_fully_at(&self.file, buffer, self.at).inspect(|&read| self.at += read as u64)
    }
}

/// Starts on the first read, so that waiting members hold no buffers.
struct Unpacker {
    packed: Option<io::Take<Slice>>,
    deflated: bool,
    unpacked: Option<flate2::CrcReader<Box<dyn Read + Send>>>,
    checksum: u32,
}

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(packed) = self.packed.take() {
            let source: Box<dyn Read + Send> = if self.deflated {
                Box::new(flate2::read::DeflateDecoder::new(packed))
            } else {
                Box::new(packed)
            };
            self.unpacked = Some(flate2::CrcReader::new(source));
        }
        let Some(unpacked) = &mut self.unpacked else { return Ok(0) };
        match unpacked.read(buffer)? {
            0 if !buffer.is_empty() && unpacked.crc().sum() != self.checksum => {
                Err(io::Error::other("its checksum is wrong"))
            }
            read => Ok(read),
        }
    }
}
