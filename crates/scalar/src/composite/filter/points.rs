//! The points of the accepted contacts.
//!
//! A body that rests wholly on a flat part of a level touches it at its own vertices, wherever the
//! seams are. Otherwise the points are those of the convex manifolds with the contact's normal.

use alloc::vec::Vec;

use collide8_geometry::QueryError;
use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::results::require;

use super::neighbours::Neighbours;
use super::select::{Candidate, Selection};
use crate::composite::manifolds::Manifolds;
use crate::composite::pair::{Contact, vertex_id};
use crate::composite::piece::Piece;
use crate::composite::reduce::Reducer;
use crate::composite::scene::Scene;
use crate::convex::{ContactPoint, Dim, Dimension};

/// The manifolds of two shapes, of which at least one has many pieces.
pub fn level_manifolds<const D: usize>(
    scene: &Scene<'_, D>,
    margin: f32,
) -> Result<Manifolds<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    require(margin >= 0.0, QueryError::InvalidMargin)?;
    scene.require_a_solid()?;
    Ok(Selection::new(scene, margin)?.manifolds(scene, margin.into()))
}

impl<const D: usize> Selection<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The manifolds, the deepest first.
    pub fn manifolds(&self, scene: &Scene<'_, D>, margin: f64) -> Manifolds<D> {
        let (level, mut reducer) = (&self.surroundings.level, Reducer::default());
        for (index, contact) in &self.accepted {
            let covered = self.candidates.iter().filter(|it| it.is_covered_by(contact));
            let covered: Vec<_> = covered.collect();
            let mut points = Vec::new();
            for under_piece in covered.chunk_by(|a, b| a.pair.body.part == b.pair.body.part) {
                find_points(level, under_piece, contact, margin, &mut points);
            }
            let own = &self.candidates[*index];
            let is_deepest = |(_, point): &(_, ContactPoint<D>)| {
                point.separation <= own.pair.tolerance - contact.depth
            };
            let deepest = points.iter().enumerate().filter(|(_, it)| is_deepest(it));
            match deepest.min_by(|a, b| a.1.1.separation.total_cmp(&b.1.1.separation)) {
                Some((place, _)) => points[place].1.separation = -contact.depth,
                None => {
                    let holds = |point, reach| !level.holding(point, reach).is_empty();
                    points.push((own, own.pair.deepest_point(&own.own, contact, holds)));
                }
            }
            for (candidate, point) in points {
                let separation = point.separation.greater(-contact.depth);
                reducer.add(
                    &candidate.pair.level.heading(&candidate.pair.body, contact.normal),
                    ContactPoint { separation, ..point },
                );
            }
        }
        let mut manifolds = Manifolds::default();
        reducer.finish(&scene.output(), &mut manifolds);
        manifolds
    }
}

/// Adds the points of one piece of the body, which the `covered` candidates share.
fn find_points<'c, 'a, const D: usize>(
    level: &Neighbours<'a, D>,
    covered: &[&'c Candidate<'a, D>],
    contact: &Contact<D>,
    margin: f64,
    points: &mut Vec<(&'c Candidate<'a, D>, ContactPoint<D>)>,
) where
    Dim<D>: Dimension<D>,
{
    let (body, normal) = (&covered[0].pair.body, contact.normal);
    let height = covered.iter().fold(f64::MIN, |top, it| it.pair.level.extent(normal).greater(top));
    let (mut near, mut landed) = (0, 0);
    body.for_each_resting_vertex(-normal, |index, vertex| {
        let rise = vertex.dot(normal) - height;
        let (separation, foot) = (rise - body.radius, vertex - normal * rise);
        if separation > margin {
            return;
        }
        near += 1;
        // Where the body's sides lean inwards, a sunk foot can be under a piece that it does not touch.
        let (first, tolerance) = (&covered[0], covered[0].pair.tolerance);
        let is_flush = |piece: &Piece<'_, D>| piece.extent(normal) <= height + tolerance;
        let is_under_other =
            || separation < 0.0 && level.holding(foot, tolerance).iter().any(is_flush);
        let under = covered.iter().find(|it| it.pair.level.holds(foot, it.pair.tolerance));
        if let Some(under) = under.or_else(|| is_under_other().then_some(first)) {
            let id = vertex_id::<D>(body.part.piece().unwrap_or(0), index);
            points.push((
                under,
                ContactPoint { middle: foot + normal * (0.5 * separation), separation, id },
            ));
            landed += 1;
        }
    });
    let material = |candidate: &Candidate<'_, D>| candidate.pair.level.part.material();
    let is_one_material = covered.iter().all(|it| material(it) == material(covered[0]));
    if landed == 0 || landed < near || !is_one_material {
        for &candidate in covered.iter().filter(|it| it.is_parallel_to(contact)) {
            points.extend(candidate.points.iter().map(|&point| (candidate, point)));
        }
    }
}
