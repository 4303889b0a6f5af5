//! From what a user names to open files.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::text::Stream;
use super::unwrap::{Content, Wrapped};
use super::{Layout, ReadOptions, Reader};
use crate::error::{Error, Result};

/// Where records come from.
pub(crate) enum Input {
    /// A file or a folder.
    Path(PathBuf),
    /// A pipe, or text in memory.
    Stream { name: String, source: Box<dyn Read + Send> },
}

impl Input {
    pub fn stream(name: &str, source: impl Read + Send + 'static) -> Self {
        Self::Stream { name: name.to_owned(), source: Box::new(source) }
    }

    pub fn text(name: &str, text: impl Into<Vec<u8>>) -> Self {
        Self::stream(name, Cursor::new(text.into()))
    }
}

pub(crate) struct Opened {
    pub name: String,
    /// It was found in a folder or an archive, where it may be a README with no records.
    pub is_member: bool,
    pub layout: Layout,
    pub reader: Box<dyn Reader>,
}

/// The files of some inputs, opened one at a time.
pub(crate) struct Sources {
    waiting: VecDeque<(Input, bool)>,
    /// What is left of the archive being read.
    members: VecDeque<(String, Wrapped)>,
    options: ReadOptions,
    /// `None` if there is a stream among them.
    total_bytes: Option<u64>,
    bytes_read: Arc<AtomicU64>,
}

impl Sources {
    /// Lists folders and makes sure that every file exists, so that a typing error does not wait for a long run.
    pub fn new(inputs: Vec<Input>, options: ReadOptions) -> Result<Self> {
        options.fixed_shape()?;
        let mut sources = Self {
            waiting: VecDeque::new(),
            members: VecDeque::new(),
            options,
            total_bytes: Some(0),
            bytes_read: Arc::default(),
        };
        for input in inputs {
            match input {
                Input::Path(path) => sources.add_path(&path).map_err(|error| error.at(path.display()))?,
                stream => {
                    sources.total_bytes = None;
                    sources.waiting.push_back((stream, false));
                }
            }
        }
        Ok(sources)
    }

    fn add_path(&mut self, path: &Path) -> Result<()> {
        let is_folder = fs::metadata(path)?.is_dir();
        let mut paths = vec![path.to_owned()];
        if is_folder {
            paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
            let is_hidden =
                |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            paths.retain(|path| !is_hidden(path) && (path.is_file() || !path.exists()));
            paths.sort();
            if paths.is_empty() {
                return Err(Error::invalid("the folder has no files"));
            }
        }
        for path in paths {
            let length =
                fs::metadata(&path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
            self.total_bytes = self.total_bytes.zip(length).map(|(total, length)| total + length);
            self.waiting.push_back((Input::Path(path), is_folder));
        }
        Ok(())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.waiting.iter().filter_map(|(input, _)| match input {
            Input::Path(path) => Some(path.as_path()),
            Input::Stream { .. } => None,
        })
    }

    /// Reads the files still to come with the shape of another.
    pub fn read_like(&mut self, other: &Layout) {
        (self.options.side, self.options.boxes) = (None, Some(other.shape));
        self.options.symbols_hint = other.symbols.clone();
    }

    pub fn total_bytes(&self) -> Option<u64> {
        self.total_bytes
    }

    /// Counts what has been read in order. Spans that threads read for themselves are not in it.
    pub fn bytes_read(&self) -> &AtomicU64 {
        &self.bytes_read
    }

    pub fn open_next(&mut self) -> Result<Option<Opened>> {
        loop {
            let (name, wrapped, is_member) = if let Some((name, wrapped)) = self.members.pop_front() {
                (name, wrapped, true)
            } else if let Some((input, is_member)) = self.waiting.pop_front() {
                let name = match &input {
                    Input::Path(path) => path.display().to_string(),
                    Input::Stream { name, .. } => name.clone(),
                };
                let wrapped = self.start(input).map_err(|error| error.at(&name))?;
                (name, wrapped, is_member)
            } else {
                return Ok(None);
            };
            match wrapped.open(&self.options).map_err(|error| error.at(&name))? {
                Content::Records(layout, reader) => {
                    return Ok(Some(Opened { name, is_member, layout, reader }));
                }
                Content::Members(members) if members.is_empty() => {
                    return Err(Error::invalid("it is empty").at(name));
                }
                Content::Members(members) => {
                    let named = members
                        .into_iter()
                        .rev()
                        .map(|(member, wrapped)| (format!("{name}/{member}"), wrapped));
                    named.for_each(|member| self.members.push_front(member));
                }
            }
        }
    }

    fn start(&self, input: Input) -> Result<Wrapped> {
        let (source, file): (Box<dyn Read + Send>, _) = match input {
            Input::Stream { source, .. } => (source, None),
            Input::Path(path) => {
                let file = File::open(path)?;
                let seekable = file.metadata()?.is_file().then(|| file.try_clone()).transpose()?;
                (Box::new(file), seekable)
            }
        };
        let stream = Stream::new(Counted { source, count: Arc::clone(&self.bytes_read) });
        Ok(Wrapped { stream, file, layers: 0, origin: None })
    }
}

struct Counted {
    source: Box<dyn Read + Send>,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.source.read(buffer)?;
        self.count.fetch_add(read as u64, Ordering::Relaxed);
        Ok(read)
    }
}
