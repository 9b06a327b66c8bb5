//! Eight lanes at once. All the crate's `unsafe` code is in here.
//!
//! Kernels are written once, over [`Lanes`]. Everything that a kernel calls must be
//! `#[inline(always)]`, closures included, up to the nearest [`Lanes::enter`]: a function that is
//! left standing is compiled without AVX2, and calls each instruction as a function.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod backend;
mod instruction_set;
mod numbers;
mod pairs;
mod picked;
mod portable;
mod prefetch;
mod record;
mod rotations;
mod stack_list;
#[cfg(test)]
mod tests;
mod vectors;
mod words;

pub use backend::{LANES, Lanes};
pub use instruction_set::{InstructionSet, Task};
pub use numbers::{Floats, Ints, Mask, set_bits};
pub use pairs::Pairs;
pub use picked::Picked;
pub use prefetch::{prefetch, prefetch_item};
pub use record::{Fields, MAX_FIELDS, Numbered, Record, Rows, Selection, fields_of, from_fields};
pub use rotations::{Matrices, Rotations};
pub use stack_list::StackList;
pub use vectors::Vectors;
pub use words::{Plain, Words};
