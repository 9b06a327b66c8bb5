//! Numbers and lists that are checked as they are read. An error continues a sentence about a key.

use std::fmt::{self, Display};
use std::marker::PhantomData;

use collide8_geometry::MAX_LENGTH;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

pub fn must_be(expected: impl Display, found: &str) -> String {
    let shown: String = found.chars().take(60).collect();
    let more = if shown.len() < found.len() { "..." } else { "" };
    format!("must be {expected}, not {shown}{more}")
}

/// A number that the library takes.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "&'de RawValue")]
pub struct Number(pub f32);

impl TryFrom<&RawValue> for Number {
    type Error = String;

    fn try_from(value: &RawValue) -> Result<Self, String> {
        match value.get().parse::<f32>() {
            Ok(number) if number.abs() <= MAX_LENGTH => Ok(Self(number)),
            Ok(_) => Err(must_be(
                format_args!("in the range from -{MAX_LENGTH:e} to {MAX_LENGTH:e}"),
                value.get(),
            )),
            Err(_) => Err(must_be("a number", value.get())),
        }
    }
}

/// One that is zero or more.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Number")]
pub struct Length(pub f32);

impl TryFrom<Number> for Length {
    type Error = String;

    fn try_from(Number(number): Number) -> Result<Self, String> {
        if number < 0.0 { Err(format!("is negative: {number:?}")) } else { Ok(Self(number)) }
    }
}

/// A position in a list. It may be written `3.0`, as by a program that has only floats.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "&'de RawValue")]
pub struct Index(u32);

impl TryFrom<&RawValue> for Index {
    type Error = String;

    fn try_from(value: &RawValue) -> Result<Self, String> {
        match value.get().parse::<f64>() {
            Ok(number) if f64::from(number as u32) == number => Ok(Self(number as u32)),
            _ => Err(must_be("an index: a whole number from 0", value.get())),
        }
    }
}

/// What an [`Array`] holds.
pub trait Item {
    const PLURAL: &str;
    type Value;
    fn value(self) -> Self::Value;
}

impl Item for Number {
    const PLURAL: &str = "numbers";
    type Value = f32;
    fn value(self) -> f32 {
        self.0
    }
}

impl Item for Length {
    const PLURAL: &str = "numbers";
    type Value = f32;
    fn value(self) -> f32 {
        self.0
    }
}

impl Item for Index {
    const PLURAL: &str = "indices";
    type Value = u32;
    fn value(self) -> u32 {
        self.0
    }
}

impl<const D: usize> Item for Vector<D> {
    const PLURAL: &str = "points";
    type Value = [f32; D];
    fn value(self) -> [f32; D] {
        self.0
    }
}

/// The values of just `N` items. Serde itself reads no array whose length is a parameter.
pub struct Array<T: Item, const N: usize>(pub [T::Value; N]);

pub type Vector<const D: usize> = Array<Number, D>;

impl<'de, T: Item + Deserialize<'de>, const N: usize> Deserialize<'de> for Array<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ArrayVisitor(PhantomData))
    }
}

struct ArrayVisitor<T, const N: usize>(PhantomData<T>);

impl<'de, T: Item + Deserialize<'de>, const N: usize> Visitor<'de> for ArrayVisitor<T, N> {
    type Value = Array<T, N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of {N} {}", T::PLURAL)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        let items = Vec::<T>::deserialize(SeqAccessDeserializer::new(items))?;
        let items = <[T; N]>::try_from(items).map_err(|items| {
            Error::custom(format_args!("must have {N} {}, not {}", T::PLURAL, items.len()))
        })?;
        Ok(Array(items.map(T::value)))
    }
}
