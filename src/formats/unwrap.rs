//! Takes off compression and text encodings, until a format that holds grids shows.

use std::fs::File;
use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::text::{self, Stream};
use super::{Format, Layout, ReadOptions, Reader, nested};
use crate::error::{Error, Result};

/// Archives inside archives. An archive can be made to hold itself.
const MOST_LAYERS: usize = 4;

pub(super) struct Wrapped {
    pub stream: Stream,
    /// The file, if the stream is just its bytes.
    pub file: Option<File>,
    pub layers: usize,
    /// The format that the text was made from.
    pub origin: Option<Format>,
}

pub(super) enum Content {
    Records(Layout, Box<dyn Reader>),
    /// The files of an archive, or the sheets of a workbook, by name.
    Members(Vec<(String, Wrapped)>),
}

/// Names the container in the errors of its decoder.
#[cfg(any(feature = "gzip", feature = "zstd"))]
pub(super) struct Named<R>(pub &'static str, pub R);

#[cfg(any(feature = "gzip", feature = "zstd"))]
impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| {
            if error.raw_os_error().is_some() || error.get_ref().is_some_and(|inner| inner.is::<Error>()) {
                return error;
            }
            io::Error::other(Error::invalid(format_args!(
                "the {} archive is cut off or damaged: {error}",
                self.0
            )))
        })
    }
}

impl Wrapped {
    fn inner(source: impl Read + Send + 'static, layers: usize, options: &ReadOptions) -> Self {
        Self {
            stream: Stream::new(options.unpacking.meter(source)),
            file: None,
            layers: layers + 1,
            origin: None,
        }
    }

    pub fn open(mut self, options: &ReadOptions) -> Result<Content> {
        if self.layers > MOST_LAYERS {
            return Err(Error::limit(format_args!("archives nest deeper than the limit of {MOST_LAYERS}")));
        }
        self.stream.fill(1024)?;
        let origin = self.origin;
        let refuse = |what: &str| Err(Error::invalid(format_args!("this is {what}")));
        let (layout, reader) = match self.stream.buffer.as_slice() {
            #[cfg(feature = "gzip")]
            [0x1f, 0x8b, ..] => {
                let decoder = flate2::read::MultiGzDecoder::new(self.stream.into_read());
                return Self::inner(Named("gzip", decoder), self.layers, options).open(options);
            }
            #[cfg(feature = "zstd")]
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                let mut decoder = zstd::Decoder::new(self.stream.into_read())?;
                // A window of 32 MiB covers the levels up to 20, and keeps memory within bounds.
                decoder.window_log_max(25)?;
                return Self::inner(Named("zstd", decoder), self.layers, options).open(options);
            }
            #[cfg(feature = "zip")]
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return self.open_zip(options),
            #[cfg(feature = "parquet")]
            [b'P', b'A', b'R', b'1', ..] => super::binary::parquet::open(self.seekable(options)?, options)?,
            #[cfg(feature = "npy")]
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => super::binary::npy::open(self.stream, options)?,
            #[allow(unreachable_patterns, reason = "reached only without the features above")]
            [0x1f, 0x8b, ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [b'P', b'K', 3, 4, ..]
            | [b'P', b'A', b'R', b'1', ..]
            | [0x93, b'N', ..] => {
                return refuse("a format that this build leaves out; build with the default features");
            }
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..]
            | [0xfd, b'7', b'z', b'X', ..]
            | [b'7', b'z', 0xbc, 0xaf, ..] => {
                return refuse("a bzip2, xz or 7z archive; unpack it into a pipe");
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return refuse("an old or encrypted Office file; save it as .xlsx or CSV");
            }
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return refuse("UTF-32; save it as UTF-8"),
            head if head.get(257..262) == Some(b"ustar") => return refuse("a tar archive; unpack it first"),
            _ => self.open_text(options)?,
        };
        let layout = Layout { format: origin.unwrap_or(layout.format), ..layout };
        match options
            .from
            .filter(|&from| from != layout.format && (from.is_binary() || layout.format.is_binary()))
        {
            Some(from) => {
                Err(Error::invalid(format_args!("--from says {from}, but this is {}", layout.format)))
            }
            None => Ok(Content::Records(layout, reader)),
        }
    }

    fn open_text(self, options: &ReadOptions) -> Result<(Layout, Box<dyn Reader>)> {
        let Self { mut stream, mut file, .. } = self;
        let zeros =
            |first: usize| stream.buffer.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
        let utf16 = match stream.buffer.as_slice() {
            [0xff, 0xfe, ..] => Some(UTF_16LE),
            [0xfe, 0xff, ..] => Some(UTF_16BE),
            head if 4 * zeros(1) > head.len() && 8 * zeros(0) < zeros(1) => Some(UTF_16LE),
            head if 4 * zeros(0) > head.len() && 8 * zeros(1) < zeros(0) => Some(UTF_16BE),
            _ => None,
        };
        if utf16.is_some() {
            let decoder =
                encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(utf16).build(stream.into_read());
            (stream, file) = (Stream::new(decoder), None);
            stream.fill(1024)?;
        }
        let is_control = |byte: &&u8| **byte < b' ' && !byte.is_ascii_whitespace();
        if stream.buffer.iter().filter(is_control).count() > 16.max(stream.buffer.len() / 16) {
            return Err(Error::invalid("this is neither text nor a binary format that holds grids"));
        }
        let mark = if stream.buffer.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        stream.buffer.drain(..mark);
        let options = &ReadOptions { from: options.from.filter(|from| !from.is_binary()), ..options.clone() };
        match options.from {
            Some(Format::Json | Format::Jsonl) => nested::open_json(stream, options),
            None if nested::starts_like_json(&stream.buffer) => nested::open_json(stream, options),
            _ => text::open(stream, file.map(|file| (file, mark as u64)), options),
        }
    }

    #[cfg(any(feature = "zip", feature = "parquet"))]
    fn seekable(self, options: &ReadOptions) -> Result<File> {
        self.file.map_or_else(|| super::spool::spool(self.stream.into_read(), options), Ok)
    }

    #[cfg(feature = "zip")]
    fn open_zip(self, options: &ReadOptions) -> Result<Content> {
        let layers = self.layers;
        let file = self.seekable(options)?;
        let members = super::binary::zip::members(&file)?;
        if members.iter().any(|member| member.name == "content.xml") {
            return Err(Error::invalid("this is an OpenDocument file; save it as .xlsx or CSV"));
        }
        #[cfg(feature = "xlsx")]
        if super::binary::xlsx::is_workbook(&members) {
            let sheet = |(name, text)| {
                (name, Self { origin: Some(Format::Xlsx), ..Self::inner(text, layers, options) })
            };
            return Ok(Content::Members(
                super::binary::xlsx::sheets(file, members, options)?.into_iter().map(sheet).collect(),
            ));
        }
        Ok(Content::Members(
            members
                .into_iter()
                .map(|member| (member.name, Self::inner(member.source, layers, options)))
                .collect(),
        ))
    }
}
