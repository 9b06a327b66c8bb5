//! The steps that are written once for each dimension.

use collide8_geometry::QueryError;

use super::boxes::Boxes;
use super::epa;
use super::epa::polygon::Polygon;
use super::epa::polyhedron::Polyhedron;
use super::gjk::Gjk;
use super::pair::{Gap, ShapePair};
use super::patch::{self, ContactPoints, Request};
use super::polygons;

/// A dimension as a type. Code that is generic over `D` needs `where Dim<D>: Dimension<D>`.
///
/// ```
/// # use {collide8_geometry::{Ball, Pose}, collide8_scalar::{Dim, Dimension, overlap}};
/// fn holds_origin<const D: usize>(ball: &Ball<D>) -> bool
/// where
///     Dim<D>: Dimension<D>,
/// {
///     overlap(ball, &Pose::IDENTITY, &Ball::from_radius(0.0), &Pose::IDENTITY) == Ok(true)
/// }
/// assert!(holds_origin(&Ball::new([1.0, 0.0], 1.0)));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Dim<const D: usize>;

/// Implemented by [`Dim<2>`] and [`Dim<3>`], and sealed.
pub trait Dimension<const D: usize>: Steps<D> {}

impl Dimension<2> for Dim<2> {}
impl Dimension<3> for Dim<3> {}

/// Cannot be named outside the crate, which seals [`Dimension`].
pub trait Steps<const D: usize> {
    /// The gap of the cores, or `Some(None)` past the cutoff. `None` if separating axes do not settle it.
    fn gap_by_axes(
        pair: &ShapePair<D>,
        cutoff: f64,
        segments_touch: bool,
    ) -> Option<Option<Gap<D>>>;

    /// The depth of cores that `gjk` found to touch.
    fn depth(pair: &ShapePair<D>, gjk: &Gjk<D>) -> Result<Gap<D>, QueryError>;

    /// Fills `contacts` with the points of a manifold.
    fn contacts(request: &Request<D>, contacts: &mut ContactPoints<D>) -> Result<(), QueryError>;
}

impl Steps<2> for Dim<2> {
    #[inline(always)]
    fn gap_by_axes(
        pair: &ShapePair<2>,
        cutoff: f64,
        segments_touch: bool,
    ) -> Option<Option<Gap<2>>> {
        if let Some(boxes) = Boxes::new(pair) {
            return Some(boxes.best_axis(cutoff).map(|axis| {
                if axis.separation > 0.0 {
                    boxes.gap_of_rectangles()
                } else {
                    boxes.overlap_of_rectangles(axis)
                }
            }));
        }
        polygons::gap(pair, cutoff, segments_touch)
    }

    fn depth(pair: &ShapePair<2>, gjk: &Gjk<2>) -> Result<Gap<2>, QueryError> {
        epa::depth::<2, Polygon>(pair, gjk)
    }

    #[inline(always)]
    fn contacts(request: &Request<2>, contacts: &mut ContactPoints<2>) -> Result<(), QueryError> {
        patch::contacts_in_plane(request, contacts)
    }
}

impl Steps<3> for Dim<3> {
    #[inline(always)]
    fn gap_by_axes(pair: &ShapePair<3>, cutoff: f64, _: bool) -> Option<Option<Gap<3>>> {
        let boxes = Boxes::new(pair)?;
        match boxes.best_axis(cutoff) {
            None => Some(None),
            Some(axis) if axis.separation <= 0.0 => boxes.overlap_of_boxes(axis).map(Some),
            Some(_) => None,
        }
    }

    fn depth(pair: &ShapePair<3>, gjk: &Gjk<3>) -> Result<Gap<3>, QueryError> {
        epa::depth::<3, Polyhedron>(pair, gjk)
    }

    #[inline(always)]
    fn contacts(request: &Request<3>, contacts: &mut ContactPoints<3>) -> Result<(), QueryError> {
        patch::contacts_in_space(request, contacts)
    }
}
