//! Cutting a line into cells, and telling what sort of line it is.

#[derive(Clone, Copy, PartialEq)]
pub enum Delimiter {
    Character(char),
    /// Any run of spaces and tabs.
    Blanks,
}

impl Delimiter {
    /// In order of preference. Blanks are last, since they also occur beside the others.
    pub const ALL: [Self; 5] = [
        Self::Character('\t'),
        Self::Character(';'),
        Self::Character('|'),
        Self::Character(','),
        Self::Blanks,
    ];

    /// The cells of `line`, without the quotes and blanks around them.
    pub fn split(self, line: &str) -> Result<Vec<&str>, String> {
        let is_delimiter = |c: char| match self {
            Self::Character(delimiter) => c == delimiter,
            Self::Blanks => c.is_ascii_whitespace(),
        };
        let (mut cells, mut rest) =
            (Vec::new(), if self == Self::Blanks { line.trim() } else { line });
        loop {
            rest = rest.trim_start_matches(|c: char| {
                c.is_whitespace() && (self == Self::Blanks || !is_delimiter(c))
            });
            let quoted = if rest.starts_with('"') { quoted_length(rest)? } else { 0 };
            let end = rest[quoted..].find(is_delimiter).map_or(rest.len(), |at| quoted + at);
            let cell = rest[..end].trim_end();
            cells.push(if quoted > 0 && cell.len() == quoted {
                cell[1..quoted - 1].trim()
            } else {
                cell
            });
            match rest.get(end + 1..) {
                Some(next) => rest = next,
                None => return Ok(cells),
            }
        }
    }
}

/// The length of the quoted text that `text` starts with. A doubled quote does not end it.
fn quoted_length(text: &str) -> Result<usize, String> {
    let mut length = 0;
    while text[length..].starts_with('"') {
        length += 2 + text[length + 1..].find('"').ok_or("a quote is not closed on this line")?;
    }
    Ok(length)
}

pub fn without_empty_tail<'a, 'b>(cells: &'a [&'b str]) -> &'a [&'b str] {
    &cells[..cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)]
}

/// A spreadsheet that read whole rows into one column saves each of them in quotes.
pub fn unwrapped(line: &str) -> &str {
    let inner = line.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(line)
}

/// Whether the line is a row of empty cells, a rule drawn across the table, or a Markdown fence.
pub fn is_filler(line: &str) -> bool {
    let is_rule = line.contains("---") || line.contains("===");
    line.starts_with("```")
        || line
            .chars()
            .all(|c| c.is_whitespace() || ",;|\"".contains(c) || (is_rule && "-=+:".contains(c)))
}

/// What follows the comment sign, if the line is a comment.
pub fn comment(line: &str) -> Option<&str> {
    // What a spreadsheet writes for a failed formula is a bad cell, and no comment.
    const FAILURES: [&str; 7] =
        ["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    let line = line.trim_start();
    if FAILURES.iter().any(|failure| line.starts_with(failure)) {
        return None;
    }
    ["#", "//", "%"].iter().find_map(|sign| line.strip_prefix(sign))
}

pub fn without_trailing_comment(line: &str) -> Option<&str> {
    [" #", "\t#", " //", "\t//"]
        .iter()
        .filter_map(|sign| line.find(sign))
        .min()
        .map(|at| &line[..at])
}

/// How many of a line's words are meant as numbers, well formed or not, and how many it has.
pub fn count_numbers(line: &str) -> (usize, usize) {
    let words = line
        .split(|c: char| c.is_whitespace() || ",;|\"'()[]".contains(c))
        .filter(|word| !word.is_empty());
    let is_number = |word: &&str| {
        let digits = word.trim_start_matches(['+', '-', '−', '.']);
        let is_date_or_time = digits.contains([':', '/']) || digits.matches('-').count() == 2;
        word.parse::<f32>().is_ok()
            || (digits.starts_with(|c: char| c.is_ascii_digit()) && !is_date_or_time)
    };
    (words.clone().filter(is_number).count(), words.count())
}

/// Whether the line has too many numbers to be a title.
pub fn resembles_row(line: &str) -> bool {
    let (numbers, words) = count_numbers(line);
    numbers >= 4 || (numbers >= 2 && 2 * numbers >= words) || (numbers == 1 && words == 1)
}
