//! From what a caller names to open files, one at a time.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::FileInfo;
use super::added_rules::AddedRules;
use super::open::{self, Content, Member};
use crate::error::{Error, Result};
use crate::formats::ReadOptions;
use crate::formats::grids::chunks::ChunkSource;
use crate::formats::source::folder::{Listing, hidden_note, is_side_file};
use crate::formats::source::{SeekableFile, Source, Spool};

/// Where records come from.
pub(crate) enum Input {
    /// A file or a folder.
    Path(PathBuf),
    /// One file of a folder, read as the folder's reader would: it may be a side file without records.
    #[cfg(feature = "python")]
    FolderMember(PathBuf),
    /// A file that is open already. It may be a pipe.
    File {
        name: String,
        file: File,
    },
    Stream {
        name: String,
        source: Box<dyn Read + Send>,
    },
    /// Text that was given as a grid.
    Text {
        name: String,
        text: String,
    },
    #[cfg(feature = "python")]
    Memory(super::memory::InMemory),
}

impl Input {
    pub fn stream(name: &str, source: impl Read + Send + 'static) -> Self {
        Self::Stream { name: name.to_owned(), source: Box::new(source) }
    }

    /// The same input for two readers. What can be read only once is copied to a temporary file first.
    pub fn twice(self, options: &ReadOptions) -> Result<[Self; 2]> {
        let name = self.name();
        let source: Box<dyn Read> = match self {
            Self::Path(path) if path.is_file() || path.is_dir() || !path.exists() => {
                return Ok([Self::Path(path.clone()), Self::Path(path)]);
            }
            Self::Text { text, .. } => {
                return Ok([text.clone(), text].map(|text| Self::Text { name: name.clone(), text }));
            }
            #[cfg(feature = "python")]
            Self::FolderMember(path) => return Ok([path.clone(), path].map(Self::FolderMember)),
            #[cfg(feature = "python")]
            Self::Memory(table) => return Ok([table.clone(), table].map(Self::Memory)),
            Self::Path(path) => {
                Box::new(File::open(path).map_err(|error| Error::from(error).in_file(&name))?)
            }
            Self::File { file, .. } => Box::new(file),
            Self::Stream { source, .. } => source,
        };
        let copy = Spool::copy_of(source, options.spool_quota).map_err(|error| error.in_file(&name))?;
        Ok([copy.reader(), copy.reader()].map(|reader| Self::stream(&name, reader)))
    }

    fn name(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            #[cfg(feature = "python")]
            Self::FolderMember(path) => path.display().to_string(),
            #[cfg(feature = "python")]
            Self::Memory(table) => table.name.clone(),
            Self::File { name, .. } | Self::Stream { name, .. } | Self::Text { name, .. } => name.clone(),
        }
    }
}

enum Waiting {
    /// The flag says that it was found in a folder.
    Input(Input, bool),
    Member(Member),
    Note(String),
}

/// What comes next among the inputs.
pub(super) enum Next {
    File(Box<FileInfo>, Box<dyn ChunkSource>, Vec<String>),
    /// About something that is not read.
    Note(String),
}

pub(super) struct Queue {
    waiting: VecDeque<Waiting>,
    /// Every file that is read, whether it has been opened or not.
    paths: Vec<PathBuf>,
    pub options: ReadOptions,
    pub total_bytes: Option<u64>,
    /// Counts what has been read in order.
    bytes_read: Arc<AtomicU64>,
    /// The bytes of the files before the current one, and of the current one.
    bytes_before: u64,
    current_length: u64,
    pub skipped_subfolders: bool,
}

impl Queue {
    pub fn new(inputs: Vec<Input>, options: ReadOptions) -> Result<Self> {
        let mut queue = Self {
            waiting: VecDeque::new(),
            paths: Vec::new(),
            options,
            total_bytes: Some(0),
            bytes_read: Arc::default(),
            bytes_before: 0,
            current_length: 0,
            skipped_subfolders: false,
        };
        for input in inputs {
            match input {
                Input::Path(path) => queue.add_path(path)?,
                #[cfg(feature = "python")]
                Input::FolderMember(path) => queue.add_file(path, true),
                other => {
                    queue.total_bytes = None;
                    queue.waiting.push_back(Waiting::Input(other, false));
                }
            }
        }
        Ok(queue)
    }

    fn add_path(&mut self, path: PathBuf) -> Result<()> {
        let metadata = fs::metadata(&path).map_err(|error| Error::from(error).in_file(path.display()))?;
        if !metadata.is_dir() {
            self.add_file(path, false);
            return Ok(());
        }
        let listing = Listing::of(&path, self.options.recursive)?;
        if listing.files.is_empty() {
            let advice =
                if listing.subfolders.is_empty() { "" } else { "; `recursive` reads its subfolders" };
            return Err(
                Error::invalid(format_args!("the folder has no files{advice}")).in_file(path.display())
            );
        }
        for subfolder in listing.subfolders {
            self.skipped_subfolders = true;
            let note =
                format!("{} is a subfolder and was not read; `recursive` reads it", subfolder.display());
            self.waiting.push_back(Waiting::Note(note));
        }
        for hidden in listing.hidden {
            self.waiting.push_back(Waiting::Note(hidden_note(hidden.display())));
        }
        listing.files.into_iter().for_each(|file| self.add_file(file, true));
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, is_in_folder: bool) {
        let length = fs::metadata(&path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
        self.total_bytes = self.total_bytes.zip(length).map(|(total, length)| total + length);
        self.paths.push(path.clone());
        self.waiting.push_back(Waiting::Input(Input::Path(path), is_in_folder));
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// How far reading has come. `share` is of the current file, if that is not read in order.
    pub fn position(&self, share: Option<f64>) -> u64 {
        let in_order = || self.bytes_read.load(Ordering::Relaxed);
        self.bytes_before + share.map_or_else(in_order, |share| (share * self.current_length as f64) as u64)
    }

    pub fn next(&mut self) -> Result<Option<Next>> {
        loop {
            let (name, is_member) = match self.waiting.front() {
                None => return Ok(None),
                Some(Waiting::Input(input, is_in_folder)) => (input.name(), *is_in_folder),
                Some(Waiting::Member(member)) => (member.name.clone(), true),
                Some(Waiting::Note(_)) => (String::new(), false),
            };
            let content = match self.waiting.pop_front() {
                None => return Ok(None),
                Some(Waiting::Note(note)) => return Ok(Some(Next::Note(note))),
                Some(Waiting::Input(..) | Waiting::Member(Member { is_file: true, .. }))
                    if is_member && is_side_file(&name) =>
                {
                    return Ok(Some(Next::Note(format!("{name} describes the dataset, and was not read"))));
                }
                Some(Waiting::Input(input, _)) => self.open_input(input, &name),
                Some(Waiting::Member(member)) => (member.open)(&self.options),
            };
            match content {
                Ok(Content::Records(opened)) => {
                    let added_rules = AddedRules::new(&self.options);
                    let file = FileInfo { name, layout: opened.layout, is_member, added_rules };
                    return Ok(Some(Next::File(Box::new(file), opened.chunks, opened.notes)));
                }
                Ok(Content::Members(members)) if members.is_empty() && !is_member => {
                    return Err(Error::invalid("it is empty").in_file(name));
                }
                Ok(Content::Members(members)) => {
                    for member in members.into_iter().rev() {
                        let is_hidden = member.is_file && member.name.split('/').any(is_hidden_name);
                        let name = format!("{name}/{}", member.name);
                        self.waiting.push_front(match is_hidden {
                            true => Waiting::Note(hidden_note(name)),
                            false => Waiting::Member(Member { name, ..member }),
                        });
                    }
                }
                Err(error) if is_member && error.is_no_grid() => {
                    return Ok(Some(Next::Note(format!("{name} holds no record"))));
                }
                Err(error) => return Err(error.in_file(&name)),
            }
        }
    }

    fn open_input(&mut self, input: Input, name: &str) -> Result<Content> {
        self.bytes_before +=
            std::mem::take(&mut self.current_length).max(self.bytes_read.swap(0, Ordering::Relaxed));
        let mut options = self.options.clone();
        let source = match input {
            Input::Path(path) => self.source_of_file(File::open(path)?)?,
            #[cfg(feature = "python")]
            Input::FolderMember(path) => self.source_of_file(File::open(path)?)?,
            Input::File { file, .. } => self.source_of_file(file)?,
            Input::Stream { source, .. } => Source::of_reader(self.counted(source)),
            Input::Text { text, .. } => {
                options.is_one_grid = true;
                Source::of_reader(io::Cursor::new(text))
            }
            #[cfg(feature = "python")]
            Input::Memory(table) => return table.open(options),
        };
        open::open(source, &open::Context { name: name.to_owned(), layers: 0 }, &options)
    }

    fn source_of_file(&mut self, mut file: File) -> Result<Source> {
        // A file of the kernel's has no length, and standard input may be part read already.
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 || file.stream_position()? > 0 {
            return Ok(Source::of_reader(self.counted(file)));
        }
        let file = SeekableFile::new(file)?;
        self.current_length = file.length();
        Ok(Source { file: Some(file.clone()), ..Source::of_reader(self.counted(file.reader())) })
    }

    fn counted<R: Read>(&self, source: R) -> Counted<R> {
        Counted { source, count: Arc::clone(&self.bytes_read) }
    }
}

fn is_hidden_name(name: &str) -> bool {
    name.starts_with('.') && name != "." && name != ".."
}

struct Counted<R> {
    source: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
