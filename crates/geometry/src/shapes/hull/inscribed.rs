//! Polytopes inside a convex set, which grow towards it where they fall short the most.

use alloc::vec::Vec;

use super::Hull;
use super::planar::axes_across;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, unit_or_x, wide};

/// A point that is farthest along a unit vector, if the set has a valid one.
pub type Farthest<'a, const D: usize> = dyn Fn(Wide<D>) -> Option<[f32; D]> + 'a;

impl<const D: usize> Hull<D> {
    /// The hull of some farthest points of a set. It grows in rounds until it is the whole set, or
    /// until one more point would take its `size` past `limit`.
    ///
    /// A side falls short by the ratio of the set's reach to its own, as seen from `center` or else
    /// from the hull's middle. That does not change when the set is stretched.
    pub(crate) fn inscribed(
        farthest: &Farthest<'_, D>,
        center: Option<Wide<D>>,
        size: fn(&Self) -> usize,
        limit: usize,
    ) -> Option<Self> {
        let mut hull = Self::new(first_simplex(farthest)?).ok()?;
        // Large rounds keep the time near n log n, and small ones choose better.
        let mut most_added = usize::MAX;
        loop {
            let wanted = hull.vertices.len().div_ceil(8).min(most_added);
            let added =
                hull.shortfalls(farthest, center.unwrap_or_else(|| hull.middle()), wanted)?;
            let grown = Self::new(hull.vertices.iter().chain(&added).copied()).ok()?;
            if size(&grown) > limit && added.len() > 1 {
                most_added = added.len() / 2;
            } else if size(&grown) > limit || grown.vertices.len() <= hull.vertices.len() {
                return Some(hull);
            } else {
                hull = grown;
            }
        }
    }

    /// Up to `wanted` farthest points, beyond the sides that fall short the most.
    fn shortfalls(
        &self,
        farthest: &Farthest<'_, D>,
        center: Wide<D>,
        wanted: usize,
    ) -> Option<Vec<[f32; D]>> {
        let mut found = Vec::new();
        for (normal, corner) in self.sides() {
            let point = farthest(normal)?;
            let (gain, own) = (normal.dot(wide(point) - corner), normal.dot(corner - center));
            if gain > 4.0 * f64::from(f32::EPSILON) * (wide(point) - center).length() {
                // A side that does not have the centre behind it comes first.
                found.push((own / gain, point));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(found.into_iter().take(wanted).map(|(_, point)| point).collect())
    }

    /// The unit normal and a corner of each face, or in 2D of each edge.
    pub(super) fn sides(&self) -> impl Iterator<Item = (Wide<D>, Wide<D>)> {
        let count = if D == 2 { self.vertices.len() } else { self.topology.faces.len() };
        (0..count).map(move |side| {
            if D == 2 {
                return (self.edge_normal(side).resized(), wide(self.vertices[side]));
            }
            let corner = self.vertices[self.topology.face_vertices(side)[0] as usize];
            (wide(self.topology.faces[side].normal()).resized(), wide(corner))
        })
    }
}

/// `D + 1` farthest points that span as much of space as the set does.
fn first_simplex<const D: usize>(farthest: &Farthest<'_, D>) -> Option<Vec<[f32; D]>> {
    let widest = |directions: &[Wide<3>]| {
        let mut best = None::<(f64, [[f32; D]; 2])>;
        for direction in directions.iter().map(|it| it.resized()).filter(|&it| it != Vector::ZERO) {
            let ends = [farthest(direction)?, farthest(-direction)?];
            let width = direction.dot(wide(ends[0]) - wide(ends[1]));
            best = best.filter(|best| best.0 >= width).or(Some((width, ends)));
        }
        Some(best?.1)
    };
    let mut points = Vec::from(widest(&[0, 1, 2].map(|k| Vector::along(k, 1.0)))?);
    while points.len() <= D {
        let from_first = |point: [f32; D]| (wide(point) - wide(points[0])).resized::<3>();
        let line = unit_or_x(from_first(points[1]));
        let across = match points.get(2) {
            _ if D == 2 => [line.cross(Vector::along(2, 1.0)); 2],
            None => axes_across(line),
            Some(&third) => [unit_or_x(line.cross(from_first(third))); 2],
        };
        let aside = |point| across.iter().map(|it| it.dot(from_first(point)).abs()).sum::<f64>();
        let [first, second] = widest(&across)?;
        points.push(if aside(first) >= aside(second) { first } else { second });
    }
    Some(points)
}
