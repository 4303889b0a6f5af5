//! gzip and zstd.

use std::io::{self, Read};

use crate::error::Error;

/// Names the container in the errors of its decoder.
pub(super) struct NamedErrors<R> {
    pub container: &'static str,
    pub decoder: R,
}

impl<R: Read> Read for NamedErrors<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let is_ours = error.get_ref().is_some_and(|inner| inner.is::<Error>());
            if is_ours || error.raw_os_error().is_some() {
                return error;
            }
            let container = self.container;
            io::Error::other(if error.to_string().contains("too much memory") {
                Error::limit(
                    "its zstd window is past the limit of 32 MiB; unpack it into a pipe with zstd -dc --long=31",
                )
            } else {
                Error::invalid(format_args!("the {container} archive is cut off or damaged: {error}"))
            })
        })
    }
}

#[cfg(feature = "zstd")]
pub(in crate::formats) fn unzstd(source: impl Read) -> io::Result<impl Read> {
    let mut decoder = zstd::Decoder::new(source)?;
    // A window of 32 MiB covers the levels up to 20, and keeps memory within bounds.
    decoder.window_log_max(25)?;
    Ok(NamedErrors { container: "zstd", decoder })
}

#[cfg(feature = "gzip")]
pub(in crate::formats) fn gunzip(source: impl Read) -> impl Read {
    let first = flate2::bufread::GzDecoder::new(io::BufReader::with_capacity(1 << 16, source));
    NamedErrors { container: "gzip", decoder: GzipMembers { current: Some(first) } }
}

/// Reads member after member. Tapes and block devices pad a file with zeros, which `gzip` passes over and
/// `MultiGzDecoder` refuses.
#[cfg(feature = "gzip")]
struct GzipMembers<R> {
    current: Option<flate2::bufread::GzDecoder<R>>,
}

#[cfg(feature = "gzip")]
impl<R: io::BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.current {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let finished = self.current.take().filter(|_| has_more);
            self.current = finished.map(|member| flate2::bufread::GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Returns whether anything follows them.
#[cfg(feature = "gzip")]
fn skip_zeros(source: &mut impl io::BufRead) -> io::Result<bool> {
    loop {
        let buffered = source.fill_buf()?;
        let zeros = buffered.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(!buffered.is_empty());
        }
        source.consume(zeros);
    }
}
