//! Eight lanes at once. All the crate's `unsafe` code is in here.
//!
//! Kernels are written once, over [`Lanes`]. Everything that a kernel calls must be
//! `#[inline(always)]`, closures included, up to the nearest [`Lanes::enter`]: a function that is
//! left standing is compiled without AVX2, and calls each instruction as a function.
//!
//! The compiler inlines all that before it unrolls anything, so a loop in a small operation is
//! unrolled again at each of thousands of uses. The common operations are therefore written without
//! loops, and without `[value; N]`, which is one.
//!
//! Without optimisation every inlined temporary keeps a stack slot of its own, and a kernel would need
//! half a megabyte. So `build.rs` then sets `unoptimised`, and those operations stay functions.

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
mod results;
mod rotations;
mod scattered;
mod stack_list;
#[cfg(test)]
mod tests;
mod vectors;

pub use backend::{LANES, Lanes};
pub use instruction_set::{InstructionSet, Task};
pub use numbers::{Floats, Ints, Mask, each_lane, set_bits};
pub use pairs::Pairs;
pub use picked::Picked;
pub use prefetch::{prefetch, prefetch_all, prefetch_item};
pub use record::{
    Fields, MAX_FIELDS, Numbered, Record, Rows, Selection, WideRow, fields_of, from_fields,
};
pub use results::{
    LaneAabbs, LaneContacts, LaneDistances, LaneHits, LaneManifolds, LanePenetrations, LaneResult,
    Whole,
};
pub use rotations::{Matrices, Rotations};
pub use scattered::{gather_four, gather_word, scatter};
pub use stack_list::StackList;
pub use vectors::Vectors;
