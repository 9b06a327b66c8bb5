//! Two moving convex polygons, by swept separating axes.

use collide8_geometry::{Hit, Moving};

use super::motion::Motion;
use crate::precise::cast::Clip;
use crate::precise::polygon::ConvexPolygon;
use crate::precise::polygon_pair::{contact_point, shared_point, slabs};

/// When two convex polygons of either winding first touch. The point is the middle of the touch.
///
/// Polygons that slide along each other touch. A degenerate polygon is the segment or point that it
/// spans, and one with no vertices misses.
///
/// ```
/// # use {collide8_geometry::Moving, collide8_scalar::moving};
/// let floor = Moving::still([[-9.0, -1.0], [9.0, -1.0], [9.0, 0.0], [-9.0, 0.0]]);
/// let dart = Moving::new([[0.0, 1.0], [1.0, 3.0], [-1.0, 3.0]], [8.0, -4.0]);
/// let hit = moving::polygons(&floor, &dart, 1.0).unwrap();
/// assert_eq!((hit.fraction(), hit.point()), (0.25, [2.0, 0.0]));
/// ```
pub fn polygons(
    a: &Moving<impl AsRef<[[f32; 2]]>, 2>,
    b: &Moving<impl AsRef<[[f32; 2]]>, 2>,
    max_fraction: f32,
) -> Option<Hit<2>> {
    let motion = Motion::new(a, b, max_fraction)?;
    let (a, b) = (ConvexPolygon::new(a.shape().as_ref())?, ConvexPolygon::new(b.shape().as_ref())?);
    // They touch while their projections meet on every axis at once.
    let mut clip = Clip::WHOLE;
    for (axis, shifts) in slabs(a, b) {
        clip.slab(axis, shifts, axis.dot(motion.relative));
    }
    let entry = clip.entry()?;
    let shift = motion.relative * entry.fraction;
    let point = if entry.is_start() {
        shared_point(a, b)
    } else {
        contact_point(a, b, shift, entry.normal)
    };
    motion.hit(entry, point)
}
