//! Only tests: `tests` has the conversions, and the examples of this page need glam and nalgebra.
#![doc = include_str!("../../../../docs/maths.md")]
