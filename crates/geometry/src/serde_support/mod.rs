//! The `serde` feature.
//!
//! Each type is written as a plain struct of its own, so that the format does not follow private
//! fields, and is read back through its constructor, so that the checks there hold. The form of
//! a convex shape is in that shape's file.

mod any_shape;
mod composite;
mod numbers;
mod placing;

pub use numbers::Numbers;

/// Implements both traits for a type, by a conversion to its plain form and a fallible one back.
macro_rules! through {
    ($own:ident $(<$d:ident>)? as $plain:ty, $write:expr, $read:expr) => {
        impl$(<const $d: usize>)? serde::Serialize for $own$(<$d>)? {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(&Self) -> $plain = $write;
                write(self).serialize(serializer)
            }
        }

        impl<'de $(, const $d: usize)?> serde::Deserialize<'de> for $own$(<$d>)? {
            fn deserialize<S: serde::Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
                let read: fn($plain) -> Result<Self, alloc::boxed::Box<dyn core::error::Error>> = $read;
                read(<$plain>::deserialize(deserializer)?).map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use through;
