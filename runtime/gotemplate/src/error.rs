//! Why a template cannot be parsed or evaluated.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a template failed. Templates and data may hold secrets, so the message quotes only the names of functions and
/// the text given to `fail`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    line: Option<usize>,
    unsupported: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: None, unsupported: false }
    }

    pub(crate) fn unsupported(what: &str) -> Self {
        Self { unsupported: true, ..Self::new(format!("keelgen does not implement {what}")) }
    }

    /// The innermost line wins. The parser gives zero when it knows none.
    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: self.line.or((line > 0).then_some(line)), ..self }
    }

    pub(crate) fn in_function(self, name: &str) -> Self {
        Self { message: format!("`{name}`: {}", self.message), ..self }
    }

    /// Whether the template uses something that Cluster API has and keelgen lacks, and so may well be valid.
    pub fn is_unsupported(&self) -> bool {
        self.unsupported
    }

    /// The template's line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "line {line}: {}", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn fail<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::new(message))
}
