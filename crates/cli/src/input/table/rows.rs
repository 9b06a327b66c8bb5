//! How a table's rows are laid out, and reading one.

use super::cells::{Delimiter, without_empty_tail, without_trailing_comment};
use super::header::Columns;
use super::numbers::Numbers;
use crate::input::text::Line;
use crate::words::{counted, quoted};

const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];

/// The delimiter that the first `rows` use. A header's own is tried first.
pub fn choose_delimiter<'a>(
    rows: impl Iterator<Item = Line<'a>>,
    header: Option<(&Columns, Delimiter)>,
) -> Delimiter {
    let sample: Vec<Line> = rows.take(20).collect();
    let candidates = header.map(|(_, delimiter)| delimiter).into_iter().chain(Delimiter::ALL);
    let reads = |delimiter: Delimiter, line: &Line| {
        let read = |columns| read_row(line, delimiter, columns, &mut Numbers::default()).is_ok();
        // Reading by tabs falls back on blanks, which must not count in favour of tabs.
        (delimiter != Delimiter::Character('\t') || line.text.contains('\t'))
            && match header {
                Some((columns, _)) => read(columns),
                None => columns_of(line, delimiter).as_ref().is_ok_and(read),
            }
    };
    // If none fits, the one that finds the most numbers gives the most helpful error.
    let numbers = |delimiter: Delimiter, line: &Line| {
        let cells = delimiter.split(line.text).unwrap_or_default();
        cells.iter().filter(|cell| Numbers::default().read(cell, line).is_ok()).count()
    };
    let fitting =
        candidates.clone().find(|&delimiter| sample.iter().any(|line| reads(delimiter, line)));
    let total =
        |&delimiter: &Delimiter| sample.iter().map(|line| numbers(delimiter, line)).sum::<usize>();
    fitting.or_else(|| candidates.rev().max_by_key(total)).unwrap_or(Delimiter::Blanks)
}

/// The columns of a table that has no header, and starts with this row.
pub fn columns_of(line: &Line, delimiter: Delimiter) -> Result<Columns, String> {
    let text = without_trailing_comment(line.text).unwrap_or(line.text);
    let columns = Columns::of_row(&delimiter.split(text)?);
    match delimiter {
        Delimiter::Character('\t') => {
            columns.or_else(|cause| columns_of(line, Delimiter::Blanks).or(Err(cause)))
        }
        _ => columns,
    }
}

/// A shape's numbers, in the order that `columns` wants them.
pub fn read_row(
    line: &Line,
    delimiter: Delimiter,
    columns: &Columns,
    numbers: &mut Numbers,
) -> Result<Vec<f32>, String> {
    let mut read =
        |text, delimiter: Delimiter| read_cells(&delimiter.split(text)?, line, columns, numbers);
    read(line.text, delimiter).or_else(|cause| {
        // A name may hold a '#', so a comment is looked for only now.
        let text = without_trailing_comment(line.text).unwrap_or(line.text);
        // Typed tables mix tabs and spaces, which is safe to allow if every cell is a number.
        let is_typed =
            delimiter == Delimiter::Character('\t') && columns.names.len() == columns.wanted.len();
        read(text, if is_typed { Delimiter::Blanks } else { delimiter }).or(Err(cause))
    })
}

fn read_cells(
    cells: &[&str],
    line: &Line,
    columns: &Columns,
    numbers: &mut Numbers,
) -> Result<Vec<f32>, String> {
    let (filled, width) = (without_empty_tail(cells).len(), columns.names.len());
    // A cell too many or too few would shift the rest into the wrong columns.
    if filled > width || cells.len() < width {
        let source = if columns.has_header { "header" } else { "first row" };
        return Err(format!(
            "the row has {}, but the {source} has {width}",
            counted(filled, "cell")
        ));
    }
    if !columns.has_header && cells[..columns.wanted[0]].iter().any(|cell| !cell.is_empty()) {
        return Err("the row starts in an earlier column than the first row does".into());
    }
    if cells.iter().any(|cell| TOTALS.iter().any(|total| cell.eq_ignore_ascii_case(total))) {
        return Err("this looks like a row of totals; remove it, or rename the shape".into());
    }
    let number = |&column: &usize| {
        numbers.read(cells[column], line).map_err(|cause| match &*columns.names[column] {
            "" => format!("in column {}, {cause}", column + 1),
            name => format!("in column {}, {cause}", quoted(name)),
        })
    };
    columns.wanted.iter().map(number).collect()
}
