//! Reading numbers with either decimal mark, without guessing at 1,234.

use collide8_files::Error;
use collide8_files::text::{Line, quoted};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    fn sign(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

/// How a file has used one of the marks.
#[derive(Default)]
struct Use {
    as_decimal: bool,
    between_thousands: bool,
    /// The first number in which it could be either.
    doubt: Option<Error>,
}

/// Whether the first reading of a file took its marks as they were meant.
pub enum Verdict {
    Right,
    /// With a note for the user.
    Likely(String),
    Wrong {
        decimal: Mark,
    },
}

/// Reads the numbers of one file, and learns from them what its marks mean.
#[derive(Default)]
pub struct Numbers {
    decimal: Option<Mark>,
    /// Indexed by `Mark`.
    uses: [Use; 2],
}

impl Numbers {
    pub fn new(decimal: Option<Mark>) -> Self {
        Self { decimal, ..Self::default() }
    }

    /// A reader with the same decimal mark, whose findings do not count.
    pub fn for_trial(&self) -> Self {
        Self::new(self.decimal)
    }

    /// A doubtful mark is read as a decimal one; [`verdict`](Self::verdict) says if that was right.
    pub fn read(&mut self, cell: &str, line: &Line) -> Result<f64, String> {
        let text = cell.trim_matches('\'').replace('−', "-");
        // A comma at either end is a delimiter, and no decimal mark.
        let plain = self.plain(&text, line).filter(|_| text.trim_matches(',') == text);
        let value: Option<f64> = plain.and_then(|plain| plain.parse().ok());
        match value {
            _ if cell.is_empty() => Err("the cell is empty".into()),
            None => Err(format!("{} is not a number", quoted(cell))),
            Some(value)
                if (value as f32).is_infinite() && text.contains(|c: char| c.is_ascii_digit()) =>
            {
                Err(format!("{} is too large for a 32-bit float", quoted(cell)))
            }
            Some(value) => Ok(value),
        }
    }

    /// The number with a decimal point, and with nothing between its thousands.
    fn plain(&mut self, text: &str, line: &Line) -> Option<String> {
        let last = text.rfind(['.', ',']);
        let mut decimal_at = last;
        if let Some(at) = last {
            let mark = if text[at..].starts_with('.') { Mark::Point } else { Mark::Comma };
            let usage = &mut self.uses[mark as usize];
            if !is_grouped(text, mark.sign()) {
                usage.as_decimal = true;
            } else if text[..at].contains(mark.sign()) || self.decimal == Some(mark.other()) {
                decimal_at = None;
            } else if self.decimal.is_none() {
                usage.doubt.get_or_insert_with(|| line.error(doubt(text)));
            }
        }
        let (whole, fraction) = decimal_at.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
        let mut plain = whole.to_owned();
        if let Some(sign) = whole.chars().find(|&c| ".,'’\u{a0}\u{202f}".contains(c)) {
            if !is_grouped(whole, sign) || decimal_at.is_some_and(|at| text[at..].starts_with(sign))
            {
                return None;
            }
            for mark in [Mark::Point, Mark::Comma] {
                self.uses[mark as usize].between_thousands |= sign == mark.sign();
            }
            plain.retain(|c| c != sign);
        }
        if decimal_at.is_some() {
            plain.extend([".", fraction]);
        }
        Some(plain)
    }

    /// What all the numbers say about the doubtful ones, once the file is read.
    pub fn verdict(mut self, delimiter: u8) -> Result<Verdict, Error> {
        for mark in [Mark::Comma, Mark::Point] {
            let Some(doubt) = self.uses[mark as usize].doubt.take() else { continue };
            let (this, other) = (&self.uses[mark as usize], &self.uses[mark.other() as usize]);
            match (this.as_decimal, this.between_thousands) {
                (false, true) => return Ok(Verdict::Wrong { decimal: mark.other() }),
                _ if this.between_thousands || other.as_decimal => return Err(doubt),
                (true, _) => {}
                // Semicolons are what spreadsheets write where points mark thousands.
                _ if mark == Mark::Comma || delimiter == b';' => return Err(doubt),
                _ if delimiter == b',' => {}
                _ => return Ok(Verdict::Likely(format!("points are read as decimal; {doubt}"))),
            }
        }
        Ok(Verdict::Right)
    }
}

fn doubt(text: &str) -> String {
    format!(
        "{} could have decimals or thousands; say which is the decimal mark, with --decimal point or --decimal comma",
        quoted(text)
    )
}

/// Whether `text` is a whole number with `sign` between its thousands.
fn is_grouped(text: &str, sign: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['+', '-']).split_once(sign).is_some_and(|(first, rest)| {
        let starts_well =
            (1..=3).contains(&first.len()) && !first.starts_with('0') && is_digits(first);
        starts_well && rest.split(sign).all(|group| group.len() == 3 && is_digits(group))
    })
}
