//! The lines of a table, and telling what sort each is.

use collide8_files::text::{self, Line};

use super::cells::Splitter;

/// The lines that say something. Those that a quoted cell runs over count as one.
pub fn lines<'a>(text: &'a str, splitters: &[Splitter]) -> Vec<Line<'a>> {
    let has_lone_quote = |line: &Line| line.text.matches('"').count() % 2 == 1;
    let opens_cell = |line: &Line| {
        comment(line.text).is_none() && splitters.iter().any(|it| it.split(line.text).is_err())
    };
    let start_of = |line: &Line| line.text.as_ptr().addr() - text.as_ptr().addr();

    let (all, mut lines) = (Vec::from_iter(text::lines(text)), Vec::new());
    let mut rest = &all[..];
    while let Some(&(mut line)) = rest.split_off_first() {
        if has_lone_quote(&line)
            && opens_cell(&line)
            && let Some(last) = rest.iter().position(has_lone_quote)
        {
            line.text = &text[start_of(&line)..start_of(&rest[last]) + rest[last].text.len()];
            rest = &rest[last + 1..];
        }
        lines.push(Line { text: unwrapped(line.text), ..line });
    }
    lines.retain(|line| !is_filler(line.text));
    lines
}

/// A spreadsheet that read whole rows into one column saves each of them in quotes.
fn unwrapped(line: &str) -> &str {
    let inner = line.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(line)
}

/// Whether the line is a row of empty cells, a rule drawn across the table, or a Markdown fence.
fn is_filler(line: &str) -> bool {
    let is_rule = line.contains("---") || line.contains("===");
    let is_empty = |c: char| c.is_whitespace() || ",;|\"".contains(c);
    line.starts_with("```") || line.chars().all(|c| is_empty(c) || (is_rule && "-=+:".contains(c)))
}

/// What follows the comment sign, if the line is a comment.
pub fn comment(line: &str) -> Option<&str> {
    let rest = ["#", "//", "%"].iter().find_map(|sign| line.trim_start().strip_prefix(sign))?;
    // A spreadsheet's failed formula, such as #REF! in any language, is a bad cell and no comment.
    let word = rest.split([' ', '\t', ',', ';', '|']).next().unwrap_or_default();
    let is_failure = ["N/A", "NV", "N/D", "N/B"].contains(&word)
        || (word.len() > 1 && word.ends_with(['!', '?']) && !word.contains(char::is_lowercase));
    (!is_failure).then_some(rest)
}

pub fn without_trailing_comment(line: &str) -> &str {
    let starts = [" #", "\t#", " //", "\t//"].into_iter().filter_map(|sign| line.find(sign));
    &line[..starts.min().unwrap_or(line.len())]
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

/// Whether the line is no comment, and has too many numbers to be a title.
pub fn resembles_row(line: &str) -> bool {
    let (numbers, words) = count_numbers(line);
    let are_many = numbers >= 4 || (numbers >= 2 && 2 * numbers >= words);
    comment(line).is_none() && (are_many || (numbers == 1 && words == 1))
}
