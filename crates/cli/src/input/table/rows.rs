//! How a table's rows are laid out, and reading one.

use collide8_files::text::{self, Line, quoted};

use super::cells::{BLANKS, Splitter, without_empty_tail};
use super::header::Columns;
use super::lines::without_trailing_comment;
use super::numbers::Numbers;
use crate::words::counted;

const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];

pub struct Layout<'a> {
    pub splitter: &'a Splitter,
    pub columns: Columns,
}

impl<'a> Layout<'a> {
    /// The layout that reads the table's first row. All rows have the same.
    pub fn of_first_row(
        row: &Line,
        header: Option<&Columns>,
        splitters: &'a [Splitter; 5],
    ) -> Result<Self, String> {
        let cells = |splitter: &Splitter| splitter.split(without_trailing_comment(row.text));
        let layout = |splitter: &'a Splitter| -> Result<Self, String> {
            let columns = header.cloned().map_or_else(|| Columns::of_row(&cells(splitter)?), Ok)?;
            let layout = Self { splitter, columns };
            layout.read(row, &mut Numbers::default()).map(|_| layout)
        };
        // If none reads it, the most helpful error is from one that fits the header and finds numbers.
        let fit = |splitter: &&Splitter| {
            let cells = splitter.split(&row.text.replace('"', "")).unwrap_or_default();
            let numbers = cells.iter().filter(|cell| Numbers::default().read(cell, row).is_ok());
            (header.is_some_and(|header| header.names.len() == cells.len()), numbers.count())
        };
        let [tabs, .., blanks] = splitters;
        let found = splitters.iter().find_map(|splitter| layout(splitter).ok());
        let Some(found) = found else {
            return layout(splitters.iter().rev().max_by_key(fit).unwrap_or(blanks));
        };
        let Columns { names, wanted, .. } = &found.columns;
        let between_tabs =
            cells(tabs).unwrap_or_default().iter().filter(|it| !it.is_empty()).count();
        match found.splitter.delimiter {
            // Four cells such as "1 200" are not the six numbers of a 3D box.
            BLANKS if header.is_none() && wanted.len() == 6 && between_tabs == 4 => layout(tabs),
            // Typed tables mix tabs and spaces, which is safe to allow if every cell is a number.
            b'\t' if names.len() == wanted.len() => Ok(Self { splitter: blanks, ..found }),
            _ => Ok(found),
        }
    }

    /// A shape's numbers, in the order that the columns want them.
    pub fn read(&self, row: &Line, numbers: &mut Numbers) -> Result<Vec<f64>, String> {
        // Two stray quotes would make one cell of the rows between them.
        let is_row = |part: &Line| {
            self.read_cells(&part.text.replace('"', ""), row, &mut Numbers::default()).is_ok()
        };
        if row.text.contains(['\n', '\r']) && text::lines(row.text).filter(is_row).count() > 1 {
            return Err("a quote is not closed before the next row".into());
        }
        // A name may hold a '#', so a comment is looked for only if the whole does not read.
        // That trial must not learn a decimal mark from the comment's punctuation.
        let bare = without_trailing_comment(row.text);
        if bare != row.text
            && let Err(cause) = self.read_cells(row.text, row, &mut numbers.for_trial())
        {
            return self.read_cells(bare, row, numbers).or(Err(cause));
        }
        self.read_cells(row.text, row, numbers)
    }

    fn read_cells(
        &self,
        text: &str,
        row: &Line,
        numbers: &mut Numbers,
    ) -> Result<Vec<f64>, String> {
        let (cells, Columns { names, wanted, has_header, .. }) =
            (self.splitter.split(text)?, &self.columns);
        let (filled, width) = (without_empty_tail(&cells).len(), names.len());
        // A cell too many or too few would shift the rest into the wrong columns.
        if filled > width || cells.len() < width {
            let (found, source) =
                (counted(filled, "cell"), if *has_header { "header" } else { "first row" });
            return Err(format!("the row has {found}, but the {source} has {width}"));
        }
        if !has_header && cells[..wanted[0]].iter().any(|cell| !cell.is_empty()) {
            return Err("the row starts in an earlier column than the first row does".into());
        }
        if cells.iter().any(|cell| TOTALS.iter().any(|total| cell.eq_ignore_ascii_case(total))) {
            return Err("this looks like a row of totals; remove it, or rename the shape".into());
        }
        let number = |&column: &usize| {
            numbers.read(&cells[column], row).map_err(|cause| match &*names[column] {
                "" => format!("in column {}, {cause}", column + 1),
                name => format!("in column {}, {cause}", quoted(name)),
            })
        };
        wanted.iter().map(number).collect()
    }
}
