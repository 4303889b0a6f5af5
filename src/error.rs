//! The library's one error type.

use std::{fmt::Display, io};

/// Why a job could not be done. A grid that breaks the rules is a verdict, not an error.
///
/// ```
/// let error = ninefold::Shape::new(7).unwrap_err();
/// assert!(error.to_string().contains("does not split into boxes"));
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// Set if the cause is that a file has no grids, which in a folder or an archive is only a note.
    absence: Option<Absence>,
}

#[derive(Clone, Copy, Debug)]
enum Absence {
    /// The file is about something else.
    NoGrid,
    /// The file is empty, or has only a header.
    NoRecord,
}

/// The broad cause of an [`Error`].
///
/// ```
/// assert_eq!(ninefold::Shape::new(400).unwrap_err().kind(), ninefold::ErrorKind::Limit);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or an option cannot be understood.
    Invalid,
    /// A stated limit was passed.
    Limit,
    /// Reading or writing failed.
    Io(io::ErrorKind),
    /// A thread could not be started, or it panicked.
    Thread,
    /// The caller asked the job to stop.
    Cancelled,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The broad cause, for programs. The message is for people and may change.
    ///
    /// ```
    /// let error = "12345".parse::<ninefold::Grid>().unwrap_err();
    /// assert_eq!(error.kind(), ninefold::ErrorKind::Invalid);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), absence: None }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn limit(message: impl Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn thread_refused(cause: impl Display) -> Self {
        Self::new(ErrorKind::Thread, format_args!("the system refused a new thread: {cause}"))
    }

    /// Nothing in a file resembles a grid. `detail` may be empty.
    pub(crate) fn no_grid(detail: impl Display) -> Self {
        Self { absence: Some(Absence::NoGrid), ..Self::invalid(detail) }
    }

    pub(crate) fn no_record() -> Self {
        Self { absence: Some(Absence::NoRecord), ..Self::invalid("there is no record in it") }
    }

    pub(crate) fn is_no_grid(&self) -> bool {
        self.absence.is_some()
    }

    /// Names the file that could not be read.
    pub(crate) fn in_file(self, name: &str) -> Self {
        let message = match self.absence {
            Some(Absence::NoGrid) if self.message.is_empty() => format!("no Sudoku grid was found in {name}"),
            Some(Absence::NoGrid) => format!("no Sudoku grid was found in {name}: {}", self.message),
            _ => format!("{name}: {}", self.message),
        };
        Self { message, ..self }
    }

    /// Prefixes the message with where it happened: a file, or a line of one.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // Readers stacked on one another can only pass our errors up inside an `io::Error`.
        error.downcast::<Self>().unwrap_or_else(|error| Self::new(ErrorKind::Io(error.kind()), error))
    }
}
