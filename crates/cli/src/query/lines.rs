//! Reading lines in chunks of bounded size.

use std::io::{self, BufRead, BufReader, Read};

/// Several times the text of two hulls of the most points that the library takes.
const MAX_LINE_BYTES: usize = 128 << 20;
const CHUNK_BYTES: usize = 1 << 20;
const CHUNK_LINES: usize = 4096;

/// A line that is not blank.
pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// The text, or why it cannot be read.
    pub text: Result<String, String>,
}

/// The lines of a file.
pub struct Lines<R> {
    input: BufReader<R>,
    count: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::with_capacity(CHUNK_BYTES, input), count: 0 }
    }

    /// Some more lines, unless the input has ended. A chunk also ends when no more input is at
    /// hand, so that a program can write a query and wait for its answer.
    pub fn next_chunk(&mut self) -> io::Result<Option<Vec<Line>>> {
        if self.input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let (mut chunk, mut size) = (Vec::new(), 0);
        while !self.input.buffer().is_empty() && size < CHUNK_BYTES && chunk.len() < CHUNK_LINES {
            let mut bytes = Vec::new();
            size += (&mut self.input).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
            self.count += 1;
            if self.count == 1 && is_utf16(&bytes) {
                return Err(io::Error::other("it is UTF-16 or binary; save it as UTF-8 text"));
            }
            let text = if bytes.len() == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                self.input.skip_until(b'\n')?;
                Err(format!("it is longer than {} MiB", MAX_LINE_BYTES >> 20))
            } else {
                decode(bytes)
            };
            if !text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
                chunk.push(Line { number: self.count, text });
            }
        }
        Ok(Some(chunk))
    }
}

fn is_utf16(first_line: &[u8]) -> bool {
    matches!(first_line, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..])
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let mut text = String::from_utf8(bytes).map_err(|error| {
        format!("byte {} is not valid UTF-8", error.utf8_error().valid_up_to() + 1)
    })?;
    // Files that were joined have a byte order mark on later lines too.
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    text.truncate(text.trim_end().len());
    Ok(text)
}
