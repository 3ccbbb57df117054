//! The one error type: what went wrong, where, and how to fix it.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::text::printable;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request could not be carried out.
///
/// Its `Display` form names the file, the place in it and the fix, where there are any.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

/// The category of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong, or asks for more than a stated limit.
    Input,
    /// The input was fine but the work failed, as on a full disk.
    Failed,
    /// The caller stopped a `Job`.
    Cancelled,
}

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
    note: Option<String>,
    help: Option<String>,
    io: Option<(PathBuf, Arc<io::Error>)>,
}

/// A point in a user's file, with the text around it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Place {
    /// The file's name as messages show it. A config that was given as text is `config`.
    pub file: String,
    /// The line, counting from 1.
    pub line: usize,
    /// The column in characters, counting from 1.
    pub column: usize,
    #[doc(hidden)]
    pub excerpt: String,
    /// The number of terminal columns from the start of the excerpt to the point.
    #[doc(hidden)]
    pub indent: usize,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = printable(&message.to_string()).into_owned();
        Self(Box::new(Details { kind, message, place: None, note: None, help: None, io: None }))
    }

    #[doc(hidden)]
    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    #[doc(hidden)]
    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    #[doc(hidden)]
    pub fn cancelled(message: impl Display) -> Self {
        Self::new(ErrorKind::Cancelled, message)
    }

    /// A failure to `verb` the file at `path`.
    #[doc(hidden)]
    pub fn io(verb: &str, path: &Path, cause: io::Error) -> Self {
        Self::failed(format!("cannot {verb} {}: {cause}", path.display())).caused_by(path, cause)
    }

    #[doc(hidden)]
    pub fn caused_by(mut self, path: &Path, cause: io::Error) -> Self {
        self.0.io = Some((path.into(), cause.into()));
        self
    }

    /// Adds the fix, which is shown after the place.
    #[must_use]
    pub fn help(mut self, help: impl Display) -> Self {
        let help = help.to_string();
        self.0.help = Some(help.lines().map(printable).collect::<Vec<_>>().join("\n  "));
        self
    }

    /// Adds a fact, which is shown before the fix.
    #[doc(hidden)]
    pub fn note(mut self, note: impl Display) -> Self {
        self.0.note = Some(printable(&note.to_string()).into_owned());
        self
    }

    /// Puts `subject` in front of the message.
    #[doc(hidden)]
    pub fn about(mut self, subject: impl Display) -> Self {
        self.0.message = format!("{}: {}", printable(&subject.to_string()), self.0.message);
        self
    }

    /// Places the error, unless it already has a more exact place.
    #[doc(hidden)]
    pub fn at(mut self, place: Place) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    #[doc(hidden)]
    pub fn message_and_help(&self) -> (&str, Option<&str>) {
        (&self.0.message, self.0.help.as_deref())
    }

    /// Its message, its note and its fix, for where its place is shown in another way.
    #[doc(hidden)]
    pub fn without_place(&self) -> Self {
        Self(Box::new(Details { place: None, ..(*self.0).clone() }))
    }

    /// Its place, its message and its fix, without the excerpt.
    #[doc(hidden)]
    pub fn on_one_line(&self) -> String {
        let Details { message, place, help, .. } = &*self.0;
        let place =
            place.as_ref().map(|place| format!("{}:{}: ", printable(&place.file), place.line));
        let help = help.as_ref().map(|help| format!("; {}", help.replace("\n  ", "; ")));
        format!("{}{message}{}", place.unwrap_or_default(), help.unwrap_or_default())
    }

    /// Where in a file the error is, if it is in one.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The file or folder that could not be used, with the system's reason, if that is the cause.
    pub fn io_cause(&self) -> Option<(&Path, &io::Error)> {
        self.0.io.as_ref().map(|(path, cause)| (&**path, &**cause))
    }

    /// Whether the input or the work is at fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        if let Some(Place { file, line, column, excerpt, indent }) = &self.0.place {
            write!(f, "\n --> {}:{line}:{column} (line {line}, column {column})", printable(file))?;
            write!(f, "\n  | {excerpt}\n  | {:indent$}^", "")?;
        }
        self.0.note.iter().try_for_each(|note| write!(f, "\nnote: {note}"))?;
        match &self.0.help {
            Some(help) => write!(f, "\nhelp: {help}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
