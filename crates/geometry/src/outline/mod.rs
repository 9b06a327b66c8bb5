//! Cutting a concave outline with holes into convex parts.
//!
//! The outline and its holes become `rings`. A `sweep` from left to right finds edges that cross, and
//! what lies under each corner. With that the inside is cut into `triangles`, which are then joined
//! into convex `parts`. Each step takes O(n log n) time, and every `turn` is decided exactly.

mod error;
mod parts;
mod rings;
mod sweep;
mod triangles;
mod turn;

pub use error::{OutlineEdge, OutlineError};

use self::rings::Rings;
use crate::shapes::composite::compound::{Child, Compound};
use crate::shapes::hull::Polygon;

impl Compound<2> {
    /// The most points in an outline and its holes together.
    pub const MAX_OUTLINE_POINTS: usize = rings::MAX_POINTS;

    /// The solid inside an outline, which may be concave, as a few convex polygons.
    ///
    /// The outline may run either way round, and may repeat a point, such as its first at the end.
    /// The parts have its points as corners and do not overlap. There is at most one more than twice
    /// the number of its concave corners.
    ///
    /// # Errors
    ///
    /// If two edges cross or touch, a point is out of range, or there are too few points or too many.
    ///
    /// ```
    /// # use collide8_geometry::{Compound, OutlineError};
    /// let ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    /// assert_eq!(Compound::from_outline(ell)?.piece_count(), 2);
    /// let bow = Compound::from_outline([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]);
    /// assert_eq!(
    ///     bow.unwrap_err().to_string(),
    ///     "edge 0 of the outline crosses or touches edge 2 of the outline"
    /// );
    /// # Ok::<(), OutlineError>(())
    /// ```
    pub fn from_outline(
        outline: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Self, OutlineError> {
        Self::from_outline_with_holes(outline, core::iter::empty::<[[f32; 2]; 0]>())
    }

    /// As [`from_outline`](Self::from_outline), less what is inside each of `holes`. The convex corners
    /// of a hole are concave corners of the solid.
    ///
    /// # Errors
    ///
    /// Also if a hole is outside the outline, or inside another.
    pub fn from_outline_with_holes(
        outline: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        holes: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<[f32; 2]>>>,
    ) -> Result<Self, OutlineError> {
        let mut rings = Rings::default();
        rings.add(None, &mut outline.into_iter().map(Into::into))?;
        for (hole, points) in holes.into_iter().enumerate() {
            rings.add(Some(hole), &mut points.into_iter().map(Into::into))?;
        }
        Self::of_rings(&rings)
    }

    fn of_rings(rings: &Rings) -> Result<Self, OutlineError> {
        let triangles = triangles::triangulate(rings, &sweep::sweep(rings)?);
        let parts = parts::convex_parts(rings, &triangles).into_iter();
        let polygons = parts.map(|part| Polygon::new(part).expect("the points were checked"));
        Ok(Self::new(polygons.map(Child::from))
            .expect("there are under twice as many parts as points"))
    }
}
