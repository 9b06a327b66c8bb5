//! Cutting a row into cells.

use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, Terminator};

/// Stands for any run of spaces and tabs.
pub const BLANKS: u8 = b' ';
/// Ends a row, in place of the line break that a quoted cell may hold. No text has it.
const END: u8 = 0;

/// Splits rows at one delimiter. It is kept, since a `csv` reader takes long to make.
pub struct Splitter {
    pub delimiter: u8,
    reader: RefCell<Reader<Cursor<String>>>,
}

impl Splitter {
    /// In order of preference. Blanks are last, since they also occur beside the others.
    pub fn all() -> [Self; 5] {
        [b'\t', b';', b'|', b',', BLANKS].map(|delimiter| {
            let mut options = ReaderBuilder::new();
            options.delimiter(delimiter).terminator(Terminator::Any(END));
            let reader = options.has_headers(false).flexible(true).from_reader(Cursor::default());
            Self { delimiter, reader: reader.into() }
        })
    }

    /// The cells of `row`, without the quotes and blanks around them.
    pub fn split(&self, row: &str) -> Result<Vec<String>, String> {
        let mut row = if self.delimiter == BLANKS {
            // Empty cells are dropped below, but a quoted one is to stay.
            format!(" {} ", row.replace('\t', " ")).replace(r#" "" "#, r#" " " "#)
        } else {
            // To `csv`, a quote after a blank opens no cell.
            let is_padding = |c: char| c == ' ' || (c == '\t' && self.delimiter != b'\t');
            Vec::from_iter(row.split('"').map(|part| part.trim_end_matches(is_padding))).join("\"")
        };
        row.push(END.into());

        let mut reader = self.reader.borrow_mut();
        *reader.get_mut() = Cursor::new(row);
        let rewound = reader.seek_raw(SeekFrom::Start(0), Position::new());
        let record = rewound.and_then(|()| reader.records().next().transpose());
        let record = record.map_err(|error| error.to_string())?.unwrap_or_default();
        if record.as_slice().ends_with(char::from(END)) {
            return Err("a quote is not closed".into());
        }
        let cells = record.iter().filter(|cell| self.delimiter != BLANKS || !cell.is_empty());
        Ok(cells.map(|cell| cell.trim().into()).collect())
    }
}

pub fn without_empty_tail(cells: &[String]) -> &[String] {
    &cells[..cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)]
}
