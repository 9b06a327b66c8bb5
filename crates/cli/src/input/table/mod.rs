//! Tables of boxes or balls, as people and spreadsheets save them.
//!
//! Every line is a comment, a title, the header or a row. What could be read in two ways is an
//! error, because a row that is dropped or misread changes the answer without a sign.

mod cells;
mod header;
mod lines;
mod numbers;
mod rows;

use collide8_files::text::{Line, quoted};
use collide8_files::{Error, Place};

use super::shapes::{Kind, Shapes};
use cells::{BLANKS, Splitter};
use header::{EXPECTED, Header};
use lines::{comment, count_numbers, lines, resembles_row};
pub use numbers::Mark;
use numbers::{Numbers, Verdict};
use rows::Layout;

pub fn read(text: &str, decimal: Option<Mark>) -> Result<Shapes, Error> {
    let splitters = Splitter::all();
    let lines = lines(text, &splitters);
    let table = match find_header(&lines, &splitters) {
        Some((position, header)) => Table::under_header(&lines, position, header, &splitters)?,
        None if uncommented(&lines).next().is_none() => return Ok(Shapes::new(Kind::Boxes, 2)),
        None => Table::without_header(&lines, &splitters)?,
    };
    let mut numbers = Numbers::new(decimal);
    let mut shapes = table.shapes(&mut numbers)?;
    match numbers.verdict(table.layout.splitter.delimiter)? {
        Verdict::Right => {}
        Verdict::Likely(note) => shapes.notes.push(note),
        Verdict::Wrong { decimal } => shapes = table.shapes(&mut Numbers::new(Some(decimal)))?,
    }
    Ok(shapes)
}

struct Table<'a> {
    /// The titles, with the comments among them.
    top: &'a [Line<'a>],
    header: Option<&'a str>,
    /// The rows, likewise.
    body: &'a [Line<'a>],
    layout: Layout<'a>,
}

fn uncommented<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a Line<'a>> {
    lines.iter().filter(|line| comment(line.text).is_none())
}

impl<'a> Table<'a> {
    fn under_header(
        lines: &'a [Line<'a>],
        position: usize,
        header: Header<'a>,
        splitters: &'a [Splitter; 5],
    ) -> Result<Self, Error> {
        let (top, line, body) = (&lines[..position], lines[position], &lines[position + 1..]);
        let columns = header.columns.map_err(|cause| line.error(cause))?;
        // The rows need not have the header's delimiter: NumPy's header is free text.
        let layout = match uncommented(body).find(|row| row.text != line.text) {
            Some(row) => Layout::of_first_row(row, Some(&columns), splitters)
                .map_err(|cause| row.error(cause))?,
            None => Layout { splitter: header.splitter, columns },
        };
        Ok(Self { top, header: Some(line.text), body, layout })
    }

    fn without_header(lines: &'a [Line<'a>], splitters: &'a [Splitter; 5]) -> Result<Self, Error> {
        let start = lines.iter().position(|line| resembles_row(line.text));
        let (top, body) = lines.split_at(start.unwrap_or(lines.len()));
        let Some(row) = body.first() else {
            let line = uncommented(top).next().expect("not all lines are comments");
            return Err(line.error(format!("no row of numbers follows {}", quoted(line.text))));
        };
        let layout =
            Layout::of_first_row(row, None, splitters).map_err(|cause| row.error(cause))?;
        let fills = |line: &&Line| splitters.iter().any(|it| fills_columns(line.text, it, &layout));
        if let Some(line) = uncommented(top).find(fills) {
            let text = quoted(line.text);
            return Err(line.error(format!(
                "{text} is neither a row of numbers nor a known header (start a title with #); {EXPECTED}"
            )));
        }
        Ok(Self { top, header: None, body, layout })
    }

    fn shapes(&self, numbers: &mut Numbers) -> Result<Shapes, Error> {
        let columns = &self.layout.columns;
        let mut shapes = Shapes::new(columns.kind, columns.dimension);
        for Line { number, text } in uncommented(self.top) {
            shapes.notes.push(format!("line {number} is taken as a title: {}", quoted(text)));
        }
        let ignored = columns.ignored();
        if !ignored.is_empty() {
            shapes.notes.push(format!("these columns are not read: {}", ignored.join(", ")));
        }
        // Tables that were joined end to end repeat their header.
        for line in self.body.iter().filter(|line| Some(line.text) != self.header) {
            if comment(line.text).is_none() {
                let row = self.layout.read(line, numbers).map_err(|cause| line.error(cause))?;
                shapes.numbers.extend(row);
                shapes.places.push(Place::Line(line.number));
            } else if self.layout.read(line, &mut Numbers::default()).is_ok() {
                // Its first column is one that is not read, where "# 12" may well be a name.
                return Err(line.error(
                    "this could be a row or a comment; quote its first cell, or remove the line",
                ));
            }
        }
        Ok(shapes)
    }
}

/// The header above the first row, with its position.
fn find_header<'a>(lines: &[Line], splitters: &'a [Splitter]) -> Option<(usize, Header<'a>)> {
    let is_row = |line: &Line| resembles_row(line.text) && count_numbers(line.text).0 >= 3;
    let top = &lines[..lines.iter().position(is_row).unwrap_or(lines.len())];
    let plain = |position: usize| {
        let text = top.get(position)?.text;
        Some((position, Header::of(text, splitters).filter(|_| comment(text).is_none())?))
    };
    if let Some(first) = (0..top.len()).find(|&position| plain(position).is_some()) {
        // A title that mentions x and y can pass for a header, but then the real one follows it.
        return (first..).map_while(plain).last();
    }
    // NumPy and gnuplot files keep their header in a comment, perhaps after "columns:".
    top.iter().enumerate().rev().find_map(|(position, line)| {
        Some((position, Header::of(comment(line.text)?.rsplit(':').next()?, splitters)?))
    })
}

/// Whether a line above the rows has a cell for each column, as a bad row or a strange header would.
fn fills_columns(line: &str, splitter: &Splitter, layout: &Layout) -> bool {
    let mut cells = splitter.split(line).unwrap_or_default();
    cells.retain(|cell| !cell.is_empty());
    // Between blanks, any sentence of the right length would; but it has a word or two in it.
    let is_word = |cell: &&String| cell.len() > 3 && cell.chars().all(char::is_alphabetic);
    let has_some_words = (1..cells.len()).contains(&cells.iter().filter(is_word).count());
    let is_prose =
        splitter.delimiter == BLANKS && (layout.splitter.delimiter != BLANKS || has_some_words);
    cells.len() == layout.columns.wanted.len() && !is_prose
}
