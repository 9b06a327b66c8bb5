//! The separating axis test (SAT), which gives the normal and the depth of cores that overlap.
//!
//! Along a unit axis n, the gap between two cores is min(n . B) - max(n . A). Two polytopes are apart
//! if and only if that is positive for the normal of some face of their Minkowski difference B - A.
//! If they overlap, the widest such gap is minus their depth. Those normals are among the face normals
//! of A and of B and, in 3D, the cross products of an edge of each.
//!
//! Both cores are measured along every axis. So even one that rounding has turned, such as the cross
//! product of two parallel edges, gives a true lower bound on the gap.

mod axis;
mod curved;
mod epa;
mod hull;
mod pair;
mod small;
mod surface;

pub use axis::Axis;
pub use curved::{CurvedContacts, curved_tolerance};
pub use hull::HullSat;
pub use small::{for_each_axis, test_overlap, widest_axis};
