//! The internal-edge filter, written plainly.
//!
//! A convex query knows one piece, and may push a box off that piece's edge although the floor goes
//! on. Such a contact is a ghost: the `neighbours` rule its normal out. `select` keeps the other
//! contacts and has `correct` replace the ghosts that matter. A body that is pinched in a gap leaves
//! over its `rim`. `points` spreads each contact over what the body stands on, and a sliding `cast`
//! starts from them.

mod cast;
mod correct;
mod neighbours;
mod points;
mod rim;
mod select;

pub use cast::first_hit;
pub use points::level_manifolds;
