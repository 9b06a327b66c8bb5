//! Signed areas.

use crate::precise::polygon::ConvexPolygon;
use crate::precise::vector::checked;

/// Twice the area of a triangle: positive if it runs counter-clockwise, zero if it is degenerate.
///
/// It subtracts before it multiplies, so distance from the origin costs no accuracy.
///
/// ```
/// # use collide8_scalar::planar;
/// assert_eq!(planar::twice_signed_area([0.0, 0.0], [0.0, 3.0], [2.0, 0.0]), Some(-6.0));
/// ```
#[inline]
pub fn twice_signed_area(
    a: impl Into<[f32; 2]>,
    b: impl Into<[f32; 2]>,
    c: impl Into<[f32; 2]>,
) -> Option<f32> {
    let a = checked(a)?;
    Some((checked(b)? - a).cross(checked(c)? - a) as f32)
}

/// Whether one signed area is positive and the other negative. Zero and NaN are on neither side.
///
/// ```
/// # use collide8_scalar::planar;
/// assert!(planar::are_on_opposite_sides(1e-30, -1e-30)); // their product is zero
/// assert!(!planar::are_on_opposite_sides(0.0, -1.0));
/// ```
#[inline]
pub fn are_on_opposite_sides(a: f32, b: f32) -> bool {
    have_opposite_signs(a.into(), b.into())
}

#[inline]
pub(super) fn have_opposite_signs(a: f64, b: f64) -> bool {
    (a < 0.0 && b > 0.0) || (a > 0.0 && b < 0.0)
}

/// The area of a polygon, which need not be convex: positive if it runs counter-clockwise.
///
/// It is zero for fewer than three vertices and for collinear ones. It is summed relative to the
/// first vertex, so distance from the origin costs no accuracy.
///
/// ```
/// # use collide8_scalar::planar;
/// let tile = [[1e6, 1e6], [1e6 + 2.0, 1e6], [1e6 + 2.0, 1e6 + 0.5], [1e6, 1e6 + 0.5]];
/// assert_eq!(planar::signed_area(&tile), Some(1.0));
/// ```
pub fn signed_area(polygon: &[[f32; 2]]) -> Option<f32> {
    if polygon.is_empty() {
        return Some(0.0);
    }
    ConvexPolygon::new(polygon).map(|polygon| (0.5 * polygon.twice_area) as f32)
}
