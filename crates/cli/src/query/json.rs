//! JSON values that know where they are, so that an error can name its key.
//!
//! Values stay text until they are asked for. An id is thus echoed as it was written, and a number
//! is rounded to `f32` once.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use collide8::MAX_LENGTH;
use serde_json::value::RawValue;

/// What is wrong with a line.
pub type Problem = String;

/// The way from the top of a line to a value.
#[derive(Clone, Copy)]
enum Path<'a> {
    Top,
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Top => write!(f, "the line"),
            Self::Key(Self::Top, key) => write!(f, "{key}"),
            Self::Key(parent, key) => write!(f, "{parent}.{key}"),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// A value that is valid JSON.
#[derive(Clone, Copy)]
pub struct Field<'path, 'text> {
    path: Path<'path>,
    text: &'text str,
}

impl<'path, 'text> Field<'path, 'text> {
    /// The value of a whole line.
    pub fn of_line(line: &'text str) -> Result<Self, Problem> {
        let value: &RawValue = serde_json::from_str(line).map_err(|error| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            let column = error.column();
            let rest = line.get(column.saturating_sub(1)..).unwrap_or_default();
            let near: String = rest.chars().take(12).collect();
            format!("not one JSON object on a line: {cause} at column {column}, near {near:?}")
        })?;
        Ok(Self { path: Path::Top, text: value.get() })
    }

    /// As it was written.
    pub fn text(&self) -> &'text str {
        self.text
    }

    /// A problem with this value.
    pub fn problem(&self, cause: impl Display) -> Problem {
        format!("{} {cause}", self.path)
    }

    /// The problem that this value is not `what` it must be.
    pub fn is_not(&self, what: impl Display) -> Problem {
        let shown: String = self.text.chars().take(60).collect();
        let more = if shown.len() < self.text.len() { "..." } else { "" };
        self.problem(format_args!("must be {what}, not {shown}{more}"))
    }

    pub fn object(self) -> Result<Object<'path, 'text>, Problem> {
        let members = serde_json::from_str(self.text).map_err(|_| self.is_not("an object"))?;
        Ok(Object { path: self.path, members })
    }

    pub fn string(self) -> Result<String, Problem> {
        serde_json::from_str(self.text).map_err(|_| self.is_not("a string"))
    }

    /// A list, with each item read by `read`.
    pub fn list<T>(
        self,
        read: impl Fn(Field<'_, 'text>) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.text).map_err(|_| self.is_not("a list"))?;
        let field = |index, item: &'text RawValue| Field {
            path: Path::Index(&self.path, index),
            text: item.get(),
        };
        items.into_iter().enumerate().map(|(index, item)| read(field(index, item))).collect()
    }

    /// A list of `N` items, which a message calls `noun`.
    pub fn array<T, const N: usize>(
        self,
        noun: &str,
        read: impl Fn(Field<'_, 'text>) -> Result<T, Problem>,
    ) -> Result<[T; N], Problem> {
        if !self.text.starts_with('[') {
            return Err(self.is_not(format_args!("a list of {N} {noun}")));
        }
        let wrong_length =
            |items: Vec<T>| self.problem(format_args!("must have {N} {noun}, not {}", items.len()));
        self.list(read)?.try_into().map_err(wrong_length)
    }

    /// A number that the library takes.
    pub fn number(self) -> Result<f32, Problem> {
        match self.text.parse::<f32>() {
            Ok(number) if number.abs() <= MAX_LENGTH => Ok(number),
            Ok(_) => {
                Err(self
                    .is_not(format_args!("in the range from -{MAX_LENGTH:e} to {MAX_LENGTH:e}")))
            }
            Err(_) => Err(self.is_not("a number")),
        }
    }

    /// A position in a list.
    pub fn index(self) -> Result<u32, Problem> {
        let whole = |x: &f64| x.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(x);
        let index = self.text().parse().ok().filter(whole);
        index.map(|x| x as u32).ok_or_else(|| self.is_not("an index: a whole number from 0"))
    }

    /// A number that is zero or more.
    pub fn length(self) -> Result<f32, Problem> {
        let number = self.number()?;
        if number < 0.0 {
            Err(self.problem(format_args!("is negative: {number:?}")))
        } else {
            Ok(number)
        }
    }

    pub fn vector<const N: usize>(self) -> Result<[f32; N], Problem> {
        self.array("numbers", |item| item.number())
    }
}

/// The members of an object. One that is `null` counts as left out.
pub struct Object<'path, 'text> {
    path: Path<'path>,
    members: BTreeMap<String, &'text RawValue>,
}

impl<'text> Object<'_, 'text> {
    pub fn optional<'a>(&'a self, key: &'a str) -> Option<Field<'a, 'text>> {
        let text = self.members.get(key)?.get();
        (text != "null").then_some(Field { path: Path::Key(&self.path, key), text })
    }

    pub fn required<'a>(&'a self, key: &'a str) -> Result<Field<'a, 'text>, Problem> {
        self.optional(key).ok_or_else(|| format!("{} is missing", Path::Key(&self.path, key)))
    }

    /// Refuses any other key, since a misspelt one would change the answer unseen.
    pub fn allow_only(&self, keys: &[&str]) -> Result<(), Problem> {
        let is_unknown =
            |key: &&String| !keys.contains(&key.as_str()) && self.optional(key).is_some();
        match self.members.keys().find(is_unknown) {
            Some(key) => Err(format!(
                "{} has the unknown key {key:?}; it takes {}",
                self.path,
                keys.join(", ")
            )),
            None => Ok(()),
        }
    }
}
