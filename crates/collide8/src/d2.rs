//! The world and its types in 2D.

/// A [`World`](crate::World) in 2D.
pub type World = crate::World<2>;
/// A [`Collider`](crate::Collider) in 2D.
pub type Collider = crate::Collider<2>;
/// A [`Shape`](crate::Shape) in 2D.
pub type Shape = crate::Shape<2>;
/// A [`Pose`](crate::Pose) in 2D.
pub type Pose = crate::Pose<2>;
/// An [`Event`](crate::Event) in 2D.
pub type Event = crate::Event<2>;
