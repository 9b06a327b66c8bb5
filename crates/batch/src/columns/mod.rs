//! Structure-of-arrays storage for the kernels' input and output.

mod bit_mask;
mod borrowed;
mod owned;
mod results;
mod store;

pub use bit_mask::BitMask;
pub use borrowed::{Columns, Element};
pub use owned::ColumnVec;
pub use results::{Contacts, Hits, ResultElement, Results};
