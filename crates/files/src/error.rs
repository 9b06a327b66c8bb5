//! Why a file cannot be read.

use std::fmt;

/// Where something is in a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of text.
    Line(usize),
    /// A triangle of a binary STL file.
    Facet(usize),
}

impl Place {
    /// An error here.
    pub fn error(self, cause: impl fmt::Display) -> Error {
        Error { place: Some(self), cause: cause.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Facet(number) => write!(f, "facet {number}"),
        }
    }
}

/// Why a file cannot be read. It prints as the place and the cause, without the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    place: Option<Place>,
    cause: String,
}

impl Error {
    /// An error of the input as a whole.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { place: None, cause: cause.to_string() }
    }

    /// Where it is, unless it concerns the input as a whole.
    pub fn place(&self) -> Option<Place> {
        self.place
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some(place) => write!(f, "{place}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}
