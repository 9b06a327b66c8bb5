//! From a file's bytes to its numbered lines.

use std::io::{self, Read};

/// A line without its ending, numbered from 1.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// What is wrong with a line.
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Line<'_> {
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { line: self.number, cause: cause.into() }
    }
}

/// The text of a file in UTF-8 or UTF-16. Other 8-bit encodings lose only letters outside ASCII.
pub fn read(mut source: impl Read) -> io::Result<String> {
    // The start tells a binary file from text, however long the rest is.
    let mut bytes = Vec::new();
    source.by_ref().take(4096).read_to_end(&mut bytes)?;
    decode(&bytes)?;
    source.read_to_end(&mut bytes)?;
    decode(&bytes)
}

fn decode(bytes: &[u8]) -> io::Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    if text.contains('\0') {
        return Err(io::Error::other(
            "it is not text; unpack an archive, or save a spreadsheet as CSV",
        ));
    }
    Ok(text)
}

/// The lines that are not blank. They may end in LF, CRLF or CR.
pub fn lines(text: &str) -> Vec<Line<'_>> {
    // Old Windows programs end a file with Ctrl-Z.
    let lines = text.trim_end_matches('\x1a').split('\n');
    let lines = lines.flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let line = |(number, text)| Line { number, text: str::trim_start_matches(text, '\u{feff}') };
    (1..).zip(lines).map(line).filter(|line| !line.text.trim().is_empty()).collect()
}
