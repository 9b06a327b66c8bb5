//! The world and its types in 3D.

/// A [`World`](crate::World) in 3D.
pub type World = crate::World<3>;
/// A [`Collider`](crate::Collider) in 3D.
pub type Collider = crate::Collider<3>;
/// A [`Shape`](crate::Shape) in 3D.
pub type Shape = crate::Shape<3>;
/// A [`Pose`](crate::Pose) in 3D.
pub type Pose = crate::Pose<3>;
/// An [`Event`](crate::Event) in 3D.
pub type Event = crate::Event<3>;
