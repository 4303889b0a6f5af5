//! Standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::numbered::NumberedPictures;
use super::staging::{DraftFile, Staged};
use crate::error::{Error, Result};
use crate::formats::Reader;
use crate::formats::write::{Encoder, WriteOptions, writer};
use crate::jobs::RecordWriter;
use crate::words::printable;

const BUFFER_BYTES: usize = 1 << 16;

enum Target {
    Direct(Box<dyn Write + Send>),
    Draft(DraftFile),
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Direct(out) => out.write(bytes),
            Self::Draft(draft) => draft.file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Direct(out) => out.flush(),
            Self::Draft(draft) => draft.file.flush(),
        }
    }
}

/// Dropped without [`finish`](Self::finish), a file is left as it was.
pub(super) struct Output {
    name: String,
    out: BufWriter<Target>,
    pub is_terminal: bool,
    pub has_colour: bool,
    escapes_controls: bool,
    /// For a file for each picture: the pattern of their names, and those that are written.
    numbered: Option<(PathBuf, Staged)>,
}

impl Output {
    /// Opens it before the long run, so that a bad path fails at once. It may not be one of the inputs.
    pub fn open(path: Option<&Path>, inputs: &[&Reader]) -> Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            refuse_input(Handle::stdout().ok(), inputs).map_err(|error| error.about("standard output"))?;
            let is_terminal = io::stdout().is_terminal();
            let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
            // `anstream` makes colours work in older Windows consoles. Without colour it would strip bytes
            // from binary formats.
            let stdout: Box<dyn Write + Send> =
                if has_colour { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
            let capacity = if is_terminal { 0 } else { BUFFER_BYTES };
            return Ok(Self {
                is_terminal,
                has_colour,
                ..Self::new("standard output", Target::Direct(stdout), capacity)
            });
        };
        let target = target_at(path, inputs).map_err(|error| error.in_file(path.display()))?;
        Ok(Self::new(path.display(), target, BUFFER_BYTES))
    }

    /// A file for each picture. It takes nothing but what its [`writer`](Self::writer) gets.
    pub fn numbered(pattern: &Path) -> Self {
        Self {
            numbered: Some((pattern.to_owned(), Staged::default())),
            ..Self::new(pattern.display(), Target::Direct(Box::new(io::sink())), 0)
        }
    }

    fn new(name: impl ToString, target: Target, capacity: usize) -> Self {
        let (name, out) = (name.to_string(), BufWriter::with_capacity(capacity, target));
        Self { name, out, is_terminal: false, has_colour: false, escapes_controls: false, numbered: None }
    }

    /// For results that come slowly: a run that is interrupted has then printed those that it had. Nothing may
    /// have been written yet.
    pub fn line_by_line(self) -> Self {
        let capacity = if matches!(self.out.get_ref(), Target::Direct(_)) { 0 } else { self.out.capacity() };
        Self { out: BufWriter::with_capacity(capacity, self.out.into_parts().0), ..self }
    }

    /// For a further output, beside the results.
    pub fn open_file(path: &Path, inputs: &[&Reader]) -> Result<Self> {
        if path == Path::new("-") {
            return Err(Error::invalid("standard output is taken by the results; name a file in place of -"));
        }
        Self::open(Some(path), inputs)
    }

    pub fn open_if(path: &Option<PathBuf>, inputs: &[&Reader]) -> Result<Option<Self>> {
        path.as_deref().map(|path| Self::open_file(path, inputs)).transpose()
    }

    /// Two outputs in one file would leave only the one that is finished last. `main` is standard output
    /// unless it names a file.
    pub fn require_distinct(
        main: &Option<PathBuf>,
        others: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<()> {
        let mut seen = Vec::from_iter(FileIdentity::of(main.as_deref()));
        for path in others {
            let path = path.as_ref();
            let Some(identity) = FileIdentity::of(Some(path)) else { continue };
            if seen.contains(&identity) {
                return Err(Error::invalid("two outputs would be written to it").in_file(path.display()));
            }
            seen.push(identity);
        }
        Ok(())
    }

    /// Records written here hold users' text, which a terminal must not act on.
    pub fn writer(&mut self, options: WriteOptions) -> Result<RecordWriter<'_>> {
        if self.is_terminal && options.format.is_binary() {
            return Err(Error::invalid(format_args!(
                "{} is binary; write it to a file with -o",
                options.format
            )));
        }
        self.escapes_controls = self.is_terminal;
        let writer = match self {
            Self { numbered: Some((pattern, staged)), .. } => {
                Box::new(NumberedPictures { pattern, options, exhibits: Vec::new(), staged })
            }
            _ => writer(options, self)?,
        };
        Ok(RecordWriter::new(writer, Encoder(options)))
    }

    /// Ends one of several outputs. It appears when `staged` is published.
    pub fn stage(mut self, staged: &mut Staged) -> Result<()> {
        self.flush()?;
        if let Some((_, files)) = self.numbered {
            staged.add_all(files);
        }
        let Target::Draft(draft) = self.out.into_parts().0 else { return Ok(()) };
        staged.add(draft).map_err(|error| Error::from(error).in_file(&self.name))
    }

    pub fn stage_text(mut self, text: &str, staged: &mut Staged) -> Result<()> {
        self.write_all(text.as_bytes())?;
        self.stage(staged)
    }

    /// Ends the last output of a run, which appears together with the others.
    pub fn finish_with(self, mut others: Staged) -> Result<()> {
        self.stage(&mut others)?;
        others.publish()
    }

    /// Ends the only output of a run.
    pub fn finish(self) -> Result<()> {
        self.finish_with(Staged::default())
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write to {}: {error}", self.name))
    }
}

fn target_at(path: &Path, inputs: &[&Reader]) -> Result<Target> {
    if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(Error::invalid("this names a folder, not a file"));
    }
    // A path such as /dev/stdout is appended to: whoever opened it has already truncated it, or chosen not to.
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    match fs::metadata(path) {
        // A device or a pipe cannot be replaced, so it is written directly. For a folder, opening fails.
        Ok(metadata) if !metadata.is_file() || is_descriptor => {
            let file = File::options().append(true).open(path)?;
            refuse_input(file.try_clone().and_then(Handle::from_file).ok(), inputs)?;
            Ok(Target::Direct(Box::new(file)))
        }
        Ok(_) => {
            refuse_input(Handle::from_path(path).ok(), inputs)?;
            // Through a link, it is the target that is replaced.
            Ok(Target::Draft(DraftFile::for_path(&fs::canonicalize(path)?)?))
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        Err(_) => match fs::read_link(path) {
            Ok(target) => target_at(&path.with_file_name("").join(target), inputs),
            Err(_) => Ok(Target::Draft(DraftFile::for_path(path)?)),
        },
    }
}

/// What two outputs have in common if they are one file.
#[derive(PartialEq)]
enum FileIdentity {
    Existing(Handle),
    New(PathBuf),
}

impl FileIdentity {
    /// `None` for a device or a pipe, which any number of outputs may share.
    fn of(path: Option<&Path>) -> Option<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Handle::stdout().ok().filter(is_regular_file).map(Self::Existing);
        };
        if path.exists() {
            return path.is_file().then(|| Handle::from_path(path).ok().map(Self::Existing))?;
        }
        if let Ok(target) = fs::read_link(path) {
            // A loop of links is no file, and opening it says so.
            let is_dangling = fs::metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
            return is_dangling.then(|| Self::of(Some(&path.with_file_name("").join(target))))?;
        }
        let path = std::path::absolute(path).ok()?;
        Some(Self::New(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?)))
    }
}

fn is_regular_file(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

fn refuse_input(output: Option<Handle>, inputs: &[&Reader]) -> Result<()> {
    let Some(output) = output.filter(is_regular_file) else { return Ok(()) };
    let files =
        inputs.iter().flat_map(|reader| reader.paths()).filter(|path| path.is_file()).map(Handle::from_path);
    if files.chain([Handle::stdin()]).flatten().any(|input| input == output) {
        return Err(Error::invalid("the output is also an input; write to another file"));
    }
    Ok(())
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = if self.escapes_controls {
            let lines: Vec<String> = String::from_utf8_lossy(bytes).split('\n').map(printable).collect();
            self.out.write_all(lines.join("\n").as_bytes()).map(|()| bytes.len())
        } else {
            self.out.write(bytes)
        };
        written.map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.named(error))
    }
}
