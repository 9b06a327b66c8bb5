//! Arrays of any length, which serde does not cover itself.

use core::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A tuple of `N` numbers.
#[derive(Clone, Copy)]
pub struct Numbers<const N: usize, T = f32>(pub [T; N]);

impl<const N: usize> From<Numbers<N>> for [f32; N] {
    fn from(numbers: Numbers<N>) -> Self {
        numbers.0
    }
}

impl<const N: usize, T: Copy + Default> Default for Numbers<N, T> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<const N: usize, T: Serialize> Serialize for Numbers<N, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        self.0.iter().try_for_each(|number| tuple.serialize_element(number))?;
        tuple.end()
    }
}

impl<'de, const N: usize, T: Copy + Default + Deserialize<'de>> Deserialize<'de> for Numbers<N, T> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        deserializer.deserialize_tuple(N, Self::default())
    }
}

impl<'de, const N: usize, T: Deserialize<'de>> Visitor<'de> for Numbers<N, T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{N} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        for k in 0..N {
            self.0[k] = items.next_element()?.ok_or_else(|| Error::invalid_length(k, &self))?;
        }
        Ok(self)
    }
}
