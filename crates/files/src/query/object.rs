//! JSON objects that are handed to serde key by key, with errors that name the key.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::iter::once;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use super::values::must_be;
use crate::Error;

/// The members of an object that are not yet read. One that is `null` counts as left out.
///
/// They stay text until then, so an id is repeated as it was written and a number is rounded once.
pub struct Object<'a> {
    /// Its key in the line; empty for the line itself.
    name: &'static str,
    members: BTreeMap<String, &'a RawValue>,
    /// The keys that were asked for, to list beside an unknown one.
    known: Vec<&'static str>,
}

impl<'a> Object<'a> {
    pub fn of_line(line: &'a str) -> Result<Self, Error> {
        let value = serde_json::from_str(line).map_err(|error| {
            let (cause, column) = (without_position(&error), error.column());
            let rest = line.get(column.saturating_sub(1)..).unwrap_or_default();
            let near: String = rest.chars().take(12).collect();
            let hint = if line.trim().contains('\r') { "; a line must end in LF" } else { "" };
            Error::new(format!(
                "not one JSON object on a line: {cause} at column {column}, near {near:?}{hint}"
            ))
        })?;
        Self::new("", value)
    }

    pub fn new(name: &'static str, value: &'a RawValue) -> Result<Self, Error> {
        let mut members = BTreeMap::<String, &RawValue>::deserialize(value).map_err(|_| {
            let name = if name.is_empty() { "the line" } else { name };
            Error::new(format!("{name} {}", must_be("an object", value.get())))
        })?;
        members.retain(|_, value| value.get() != "null");
        Ok(Self { name, members, known: Vec::new() })
    }

    /// An error about the value of `key`, whose name starts the sentence.
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        let dot = if self.name.is_empty() || key.is_empty() { "" } else { "." };
        Error::new(format!("{}{dot}{key} {cause}", self.name))
    }

    pub fn take_raw(&mut self, key: &'static str) -> Option<&'a RawValue> {
        self.known.push(key);
        self.members.remove(key)
    }

    pub fn optional<T: Deserialize<'a>>(&mut self, key: &'static str) -> Result<Option<T>, Error> {
        self.take_raw(key).map(|value| self.deserialize(key, value)).transpose()
    }

    pub fn required<T: Deserialize<'a>>(&mut self, key: &'static str) -> Result<T, Error> {
        self.optional(key)?.ok_or_else(|| self.error(key, "is missing"))
    }

    /// The value of `key`, which is one of the `names`.
    pub fn choice(&mut self, key: &'static str, names: &[&str]) -> Result<String, Error> {
        let name: String = self.required(key)?;
        if names.contains(&name.as_str()) {
            return Ok(name);
        }
        let (last, others) = names.split_last().expect("there is a choice");
        let all = format!("{} or {last}", others.join(", "));
        Err(self.error(key, must_be(all, &format!("{name:?}"))))
    }

    /// The remaining members as a struct.
    pub fn rest<T: Deserialize<'a>>(&self) -> Result<T, Error> {
        self.deserialize("", MapDeserializer::new(self.entries()))
    }

    /// The remaining members as the named variant of an enum. With `#[serde(tag)]`, serde would
    /// buffer them, which loses their paths and their text.
    pub fn rest_as_variant<T: Deserialize<'a>>(&self, name: &str) -> Result<T, Error> {
        let variant = once((name, MapDeserializer::new(self.entries())));
        self.deserialize("", MapAccessDeserializer::new(MapDeserializer::new(variant)))
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.members.iter().map(|(key, &value)| (key.as_str(), value))
    }

    fn deserialize<T: Deserialize<'a>>(
        &self,
        key: &str,
        value: impl Deserializer<'a, Error = serde_json::Error>,
    ) -> Result<T, Error> {
        serde_path_to_error::deserialize(value).map_err(|error| {
            let step = |segment: &Segment| match segment {
                Segment::Map { key } => key.clone(),
                Segment::Seq { index } => format!("[{index}]"),
                _ => String::new(),
            };
            let path: String = once(key.to_owned()).chain(error.path().iter().map(step)).collect();
            self.reworded(&path, &without_position(error.inner()))
        })
    }

    /// Puts serde's three messages in the words of the others.
    fn reworded(&self, path: &str, message: &str) -> Error {
        let mismatch = message.strip_prefix("invalid type: ");
        // Keys stand between backticks.
        let mut keys = message.split('`').skip(1).step_by(2);
        if let Some((found, expected)) = mismatch.and_then(|it| it.rsplit_once(", expected ")) {
            self.error(path, must_be(expected.replace("sequence", "list"), found))
        } else if message.starts_with("missing field") {
            self.error(keys.next().unwrap_or(path), "is missing")
        } else if message.starts_with("unknown field") {
            let key = keys.next().unwrap_or(path);
            let known = Vec::from_iter(self.known.iter().copied().chain(keys)).join(", ");
            self.error("", format!("has the unknown key {key:?}; it takes {known}"))
        } else {
            self.error(path, message)
        }
    }
}

fn without_position(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&position).into()
}
