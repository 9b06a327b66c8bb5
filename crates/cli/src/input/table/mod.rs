//! Tables of boxes or balls, as people and spreadsheets save them.
//!
//! Every line is a comment, a title, the header or a row. What could be read in two ways is an
//! error, because a row that is dropped or misread changes the answer without a sign.

mod cells;
mod header;
mod numbers;
mod rows;

use super::shapes::{Kind, Shapes};
use super::text::{Fault, Line};
use crate::words::quoted;
use cells::{Delimiter, comment, count_numbers, is_filler, resembles_row, unwrapped};
use header::{Columns, EXPECTED, Header};
pub use numbers::Mark;
use numbers::Numbers;
use rows::{choose_delimiter, columns_of, read_row};

pub fn read(lines: &[Line], decimal: Option<Mark>) -> Result<Shapes, Fault> {
    let lines = lines.iter().map(|line| Line { text: unwrapped(line.text), ..*line });
    let lines: Vec<Line> = lines.filter(|line| !is_filler(line.text)).collect();
    let Some(table) = Table::find(&lines)? else { return Ok(Shapes::new(Kind::Boxes, 2)) };
    let mut numbers = Numbers::new(decimal);
    let shapes = table.shapes(&mut numbers)?;
    match numbers.settle()? {
        None => Ok(shapes),
        decimal => table.shapes(&mut Numbers::new(decimal)),
    }
}

struct Table<'a> {
    titles: Vec<Line<'a>>,
    header: Option<&'a str>,
    /// The rows, with the comments among them.
    body: &'a [Line<'a>],
    columns: Columns,
    delimiter: Delimiter,
}

fn uncommented<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Line<'a>> {
    lines.iter().copied().filter(|line| comment(line.text).is_none())
}

impl<'a> Table<'a> {
    /// The table, unless the lines are all comments.
    fn find(lines: &'a [Line<'a>]) -> Result<Option<Self>, Fault> {
        match find_header(lines) {
            Some((position, header)) => Self::under_header(lines, position, header).map(Some),
            None => Self::without_header(lines),
        }
    }

    fn under_header(lines: &'a [Line<'a>], position: usize, header: Header) -> Result<Self, Fault> {
        let columns = header.columns.map_err(|cause| lines[position].fault(cause))?;
        let body = &lines[position + 1..];
        let delimiter = choose_delimiter(uncommented(body), Some((&columns, header.delimiter)));
        let titles = uncommented(&lines[..position]).collect();
        Ok(Self { titles, header: Some(lines[position].text), body, columns, delimiter })
    }

    fn without_header(lines: &'a [Line<'a>]) -> Result<Option<Self>, Fault> {
        let Some(start) =
            lines.iter().position(|line| comment(line.text).is_none() && resembles_row(line.text))
        else {
            let no_rows = |line: Line| {
                Err(line.fault(format!("no row of numbers follows {}", quoted(line.text))))
            };
            return uncommented(lines).next().map_or(Ok(None), no_rows);
        };
        let (titles, body): (Vec<Line>, _) =
            (uncommented(&lines[..start]).collect(), &lines[start..]);
        let delimiter = choose_delimiter(uncommented(body), None);
        let columns = columns_of(&body[0], delimiter).map_err(|cause| body[0].fault(cause))?;
        if let Some(line) = titles.iter().find(|line| fills_columns(line.text, delimiter, &columns))
        {
            let text = quoted(line.text);
            return Err(line.fault(format!(
                "{text} is neither a row of numbers nor a known header (start a title with #); {EXPECTED}"
            )));
        }
        Ok(Some(Self { titles, header: None, body, columns, delimiter }))
    }

    fn shapes(&self, numbers: &mut Numbers) -> Result<Shapes, Fault> {
        let mut shapes = Shapes::new(self.columns.kind, self.columns.dimension);
        let title = |line: &Line| {
            format!("line {} is taken as a title: {}", line.number, quoted(line.text))
        };
        shapes.notes.extend(self.titles.iter().map(title));
        let ignored = self.columns.ignored();
        if !ignored.is_empty() {
            shapes.notes.push(format!("these columns are not read: {}", ignored.join(", ")));
        }
        // Tables that were joined end to end repeat their header.
        for line in self.body.iter().filter(|line| Some(line.text) != self.header) {
            if comment(line.text).is_some() {
                self.check_comment(line)?;
            } else {
                let row = read_row(line, self.delimiter, &self.columns, numbers);
                shapes.numbers.extend(row.map_err(|cause| line.fault(cause))?);
                shapes.lines.push(line.number);
            }
        }
        Ok(shapes)
    }

    /// In a table that starts with an id or a name, "#12,0,0,1" may well be a row.
    fn check_comment(&self, line: &Line) -> Result<(), Fault> {
        let starts_tightly = comment(line.text).is_some_and(|rest| !rest.starts_with(' '));
        if starts_tightly
            && read_row(line, self.delimiter, &self.columns, &mut Numbers::default()).is_ok()
        {
            let cause = "this could be a row or a comment; quote its first cell, or put a space after the sign";
            return Err(line.fault(cause));
        }
        Ok(())
    }
}

/// The header above the first row, with its position.
fn find_header(lines: &[Line]) -> Option<(usize, Header)> {
    let is_row = |line: &Line| {
        comment(line.text).is_none() && resembles_row(line.text) && count_numbers(line.text).0 >= 3
    };
    let top = &lines[..lines.iter().position(is_row).unwrap_or(lines.len())];
    let plain = |position: usize| {
        let text = top.get(position)?.text;
        Some((position, Header::of(text).filter(|_| comment(text).is_none())?))
    };
    if let Some(first) = (0..top.len()).find(|&position| plain(position).is_some()) {
        // A title that mentions x and y can pass for a header, but then the real one follows it.
        return (first..).map_while(plain).last();
    }
    // NumPy and gnuplot files keep their header in a comment, perhaps after "columns:".
    top.iter().enumerate().rev().find_map(|(position, line)| {
        let header = Header::of(comment(line.text)?.rsplit(':').next()?)?;
        Some((position, header))
    })
}

/// Whether a line above the rows has a cell for each column, as a bad row or a strange header would.
fn fills_columns(line: &str, delimiter: Delimiter, columns: &Columns) -> bool {
    Delimiter::ALL.into_iter().any(|candidate| {
        let mut cells = candidate.split(line).unwrap_or_default();
        cells.retain(|cell| !cell.is_empty());
        // Between blanks, any sentence of the right length would; but it has a word or two in it.
        let is_word = |cell: &&&str| cell.len() > 3 && cell.chars().all(char::is_alphabetic);
        let is_prose = candidate == Delimiter::Blanks
            && (delimiter != candidate
                || (1..cells.len()).contains(&cells.iter().filter(is_word).count()));
        cells.len() == columns.wanted.len() && !is_prose
    })
}
