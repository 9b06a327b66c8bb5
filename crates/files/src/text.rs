//! From a file's bytes to its numbered lines.

use std::borrow::Cow;

use crate::{Error, Place};

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// What it says.
    pub text: &'a str,
}

impl Line<'_> {
    /// An error on this line.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Place::Line(self.number).error(cause)
    }
}

/// The text of UTF-8, or of UTF-16 with a byte order mark. An 8-bit encoding loses only what is
/// outside ASCII.
///
/// # Errors
///
/// If it has a NUL, as no text does.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Error::new(
            "it is not text, or is UTF-16 without a byte order mark; unpack an archive, or save it \
             as UTF-8 text (a spreadsheet as CSV)",
        ));
    }
    Ok(text)
}

/// The lines that are not blank. They may end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    // Old Windows programs end a file with Ctrl-Z.
    let lines = text.trim_end_matches('\x1a').split('\n');
    let lines = lines.flat_map(|line| line.trim_end_matches('\r').split('\r'));
    // Files that were joined have a byte order mark on later lines too.
    let line = |(number, text)| Line { number, text: str::trim_start_matches(text, '\u{feff}') };
    (1..).zip(lines).map(line).filter(|line| !line.text.trim().is_empty())
}

/// The start of a piece of input as a message shows it: in quotes, with control characters escaped.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
