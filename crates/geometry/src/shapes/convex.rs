//! What the file of a convex shape provides, beside its data and its `is_valid`.

use super::feature::Disc;
use crate::codec::Sink;
use crate::lines::DrawLine;
use crate::mass::{MassError, MassProperties};
use crate::math::wide::Wide;

/// Implemented by every convex shape.
pub trait ConvexShape<const D: usize> {
    /// Draws the shape in its own frame.
    fn outline(&self, draw: &mut DrawLine<'_, D>);

    /// The mass of the valid shape at density 1.
    fn mass(&self) -> Result<MassProperties<D>, MassError>;

    /// Writes what follows the shape's tag in a snapshot.
    fn encode(&self, sink: &mut impl Sink);
}

/// The core of a shape that is not a polytope. All is in the shape's frame.
pub trait Curved<const D: usize> {
    /// A point that is farthest along `direction`, which may have any length.
    fn support(&self, direction: Wide<D>) -> Wide<D>;

    /// How far the core reaches along a unit vector.
    fn extent(&self, direction: Wide<D>) -> f64;

    /// The ends of the straight edge that best faces `direction`, or a support point twice.
    fn support_edge(&self, direction: Wide<D>) -> [Wide<D>; 2];

    /// The round, flat face towards the unit vector `direction`, if there is one.
    fn support_disc(&self, direction: Wide<3>) -> Option<Disc>;

    /// The radius of curvature across the support edge, at a point of it. Zero if there is no such edge.
    fn side_radius(&self, point: Wide<D>) -> f64;

    /// The ends and the radius of a capsule that holds the core, and whose middle the core holds.
    fn bounding_capsule(&self) -> ([Wide<D>; 2], f64);
}
