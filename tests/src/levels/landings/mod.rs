//! Bodies that land on levels and sink a little further, held to the laws of contact.

mod bodies;
pub mod grounds;
mod laws;
mod paths;
mod survey;

pub use laws::faults;
pub use paths::Route;
pub use survey::{Survey, survey};
