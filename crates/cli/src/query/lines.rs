//! Reading lines in chunks of bounded size.

use std::io::{self, BufRead, BufReader, Read};

use collide8_files::{Error, text};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Several times the text of two hulls of the most points that the library takes.
const MAX_LINE_BYTES: usize = 128 << 20;
const CHUNK_BYTES: usize = 1 << 20;
const CHUNK_LINES: usize = 4096;

/// A line that is not blank.
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// The text, or why it cannot be read.
    pub text: Result<String, Error>,
}

/// The lines of a file.
pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    count: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        // UTF-16 becomes UTF-8. That itself is checked line by line, since an id must come back unchanged.
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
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
            let text = if bytes.len() == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                self.input.skip_until(b'\n')?;
                Err(Error::new(format!("it is longer than {} MiB", MAX_LINE_BYTES >> 20)))
            } else {
                decode(&bytes)
            };
            if !text.as_ref().is_ok_and(|text| text.is_empty()) {
                chunk.push(Line { number: self.count, text });
            }
        }
        Ok(Some(chunk))
    }
}

fn decode(line: &[u8]) -> Result<String, Error> {
    match str::from_utf8(line) {
        Ok(_) => Ok(text::decode(line)?.trim_end().into()),
        Err(error) => {
            Err(Error::new(format!("byte {} is not valid UTF-8", error.valid_up_to() + 1)))
        }
    }
}
