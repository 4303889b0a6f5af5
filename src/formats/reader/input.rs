//! From what a caller names to open files, one at a time.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use arrow_array::{ArrayRef, FixedSizeListArray, RecordBatch, UInt8Array};
use arrow_schema::{DataType, Field};

use super::FileInfo;
use super::open::{self, Content, Member};
use crate::error::{Error, Result};
use crate::formats::grids::chunks::ChunkSource;
use crate::formats::grids::tables::open_rows;
use crate::formats::rows::{Rows, TextRows};
use crate::formats::source::folder::{Listing, hidden_note, is_side_file};
use crate::formats::source::{SeekableFile, Source};
use crate::formats::{Format, ReadOptions};
use crate::grid::Shape;

/// Where records come from.
pub(crate) enum Input {
    /// A file or a folder.
    Path(PathBuf),
    /// One file of a folder, read as the folder's reader would: it may be a side file without records.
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
    /// A table in memory.
    Table {
        name: String,
        batches: Vec<TextRows>,
    },
    /// The cells of whole grids in memory, which nobody has checked.
    Cells {
        name: String,
        shape: Shape,
        puzzles: Vec<u8>,
        solutions: Option<Vec<u8>>,
    },
}

impl Input {
    pub fn stream(name: &str, source: impl Read + Send + 'static) -> Self {
        Self::Stream { name: name.to_owned(), source: Box::new(source) }
    }

    fn name(&self) -> String {
        match self {
            Self::Path(path) | Self::FolderMember(path) => path.display().to_string(),
            Self::File { name, .. }
            | Self::Stream { name, .. }
            | Self::Text { name, .. }
            | Self::Table { name, .. }
            | Self::Cells { name, .. } => name.clone(),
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
    File(FileInfo, Box<dyn ChunkSource>, Vec<String>),
    /// About something that is not read.
    Note(String),
}

pub(super) struct Queue {
    waiting: VecDeque<Waiting>,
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
        let metadata = fs::metadata(&path).map_err(|error| Error::from(error).at(path.display()))?;
        if !metadata.is_dir() {
            self.add_file(path, false);
            return Ok(());
        }
        let listing = Listing::of(&path, self.options.recursive)?;
        if listing.files.is_empty() {
            let advice =
                if listing.subfolders.is_empty() { "" } else { "; --recursive reads its subfolders" };
            return Err(Error::invalid(format_args!("the folder has no files{advice}")).at(path.display()));
        }
        for subfolder in listing.subfolders {
            self.skipped_subfolders = true;
            let note =
                format!("{} is a subfolder and was not read; --recursive reads it", subfolder.display());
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
        self.waiting.push_back(Waiting::Input(Input::Path(path), is_in_folder));
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.waiting.iter().filter_map(|waiting| match waiting {
            Waiting::Input(Input::Path(path), _) => Some(path.as_path()),
            _ => None,
        })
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
                    let file = FileInfo { name, layout: opened.layout, is_member };
                    return Ok(Some(Next::File(file, opened.chunks, opened.notes)));
                }
                Ok(Content::Members(members)) if members.is_empty() && !is_member => {
                    return Err(Error::invalid("it is empty").at(name));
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
            Input::Path(path) | Input::FolderMember(path) => self.source_of_file(File::open(path)?)?,
            Input::File { file, .. } => self.source_of_file(file)?,
            Input::Stream { source, .. } => Source::of_reader(self.counted(source)),
            Input::Text { text, .. } => {
                options.is_one_grid = true;
                Source::of_reader(io::Cursor::new(text))
            }
            Input::Table { batches, .. } => {
                return open_table(Format::Arrow, batches.into_iter().map(Rows::Text).collect(), options);
            }
            Input::Cells { shape, puzzles, solutions, .. } => {
                (options.size, options.boxes, options.offset) = (None, Some(shape), Some(0));
                return open_table(Format::Npy, cell_batches(shape, puzzles, solutions)?, options);
            }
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

/// In memory, a table of nothing but `puzzle` and `solution` is grids whatever it holds.
fn open_table(format: Format, batches: Vec<Rows>, mut options: ReadOptions) -> Result<Content> {
    let names = batches.first().map(Rows::names).unwrap_or_default();
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    if options.column_flag().is_none() && matches!(names[..], ["puzzle"] | ["puzzle", "solution"]) {
        if options.answers {
            options.solution_column = names.last().map(|&name| name.to_owned());
        } else {
            options.puzzle_column = Some("puzzle".to_owned());
            options.solution_column = names.get(1).map(|&name| name.to_owned());
        }
    }
    let mut opened = open_rows(format, batches.into_iter(), &options)?;
    if format == Format::Npy {
        opened.layout.puzzle_column = None;
        opened.layout.solution_column = opened.layout.solution_column.map(|_| "second grid".to_owned());
    }
    Ok(Content::Records(opened))
}

/// The cells as a table, without copying them.
fn cell_batches(shape: Shape, puzzles: Vec<u8>, solutions: Option<Vec<u8>>) -> Result<Vec<Rows>> {
    const BATCH_ROWS: usize = 400;
    let item = Arc::new(Field::new_list_field(DataType::UInt8, false));
    let mut columns: Vec<(&str, ArrayRef)> = Vec::new();
    for (name, cells) in [("puzzle", Some(puzzles)), ("solution", solutions)] {
        if let Some(cells) = cells {
            let cells = Arc::new(UInt8Array::from(cells));
            let grids =
                FixedSizeListArray::try_new(Arc::clone(&item), shape.cell_count() as i32, cells, None);
            columns.push((name, Arc::new(grids.map_err(Error::invalid)?)));
        }
    }
    let all = RecordBatch::try_from_iter(columns).map_err(Error::invalid)?;
    let starts = (0..all.num_rows()).step_by(BATCH_ROWS);
    Ok(starts.map(|start| Rows::Arrow(all.slice(start, BATCH_ROWS.min(all.num_rows() - start)))).collect())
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
