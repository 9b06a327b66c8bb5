//! Paths against convex hulls.

use core::any::Any;

use collide8_geometry::Hull;
use collide8_geometry::internal::math::Real;

use super::cast::{Entry, Path, earliest};
use super::polygon::ConvexPolygon;
use super::triangle::{self, Passage};
use super::vector::{Wide, unit, wide};

/// Where a path first touches a hull, with its radius.
pub fn cast<const D: usize>(hull: &Hull<D>, path: Path<D>) -> Option<Entry<D>> {
    let radius = f64::from(hull.radius());
    // Only a hull in 3D has faces. The test of the type is made at compile time.
    match (hull as &dyn Any).downcast_ref::<Hull<3>>() {
        Some(solid) => cast_solid(solid, radius, path.resized()).map(Entry::resized),
        None => {
            ConvexPolygon::new(hull.vertices())?.cast(radius, path.resized()).map(Entry::resized)
        }
    }
}

/// The faces' planes are rounded to `f32`, and so meet far from the tip of a needle. This uses the
/// faces' vertices instead, which are exact.
fn cast_solid(hull: &Hull<3>, radius: f64, path: Path<3>) -> Option<Entry<3>> {
    if hull.faces().is_empty() {
        let (start, end) = (wide(*hull.vertices().first()?), wide(*hull.vertices().last()?));
        return triangle::cast([start, end, end], radius, path);
    }
    let sharp = triangle::cast_along_line(path, |line| passage(hull, line));
    if radius == 0.0 || sharp.is_some_and(|entry| entry.is_start()) {
        return sharp;
    }
    earliest(triangles(hull).filter_map(|(vertices, _)| triangle::cast(vertices, radius, path)))
}

/// A line is in the hull from its first touch of the surface to its last.
fn passage(hull: &Hull<3>, line: Path<3>) -> Option<Passage<3>> {
    let (mut whole, mut front) = (None::<Passage<3>>, None);
    for (vertices, normal) in triangles(hull) {
        let Some(part) = triangle::passage(vertices, line) else { continue };
        // A grazing line also touches faces that look away from it, which give no normal.
        if normal.dot(line.step) < 0.0 {
            front = earliest(front.into_iter().chain([Entry { normal, ..part.entry }]));
        }
        let whole = whole.get_or_insert(part);
        whole.entry = earliest([whole.entry, part.entry])?;
        (whole.exit, whole.error) =
            (part.exit.greater(whole.exit), part.error.greater(whole.error));
    }
    let mut whole = whole?;
    if let Some(front) = front {
        whole.entry.normal = front.normal;
    }
    Some(whole)
}

/// The surface as triangles, each with its outward normal. The edges of a flat hull count as well,
/// since a line in its plane enters through them.
fn triangles(hull: &Hull<3>) -> impl Iterator<Item = ([Wide<3>; 3], Wide<3>)> {
    let vertex = |index: u32| wide(hull.vertices()[index as usize]);
    let normal = |face: usize| wide(hull.faces()[face].normal());
    let fans = (0..hull.faces().len()).flat_map(move |face| {
        let ring = hull.face_vertices(face as u32);
        ring[1..]
            .windows(2)
            .map(move |next| ([ring[0], next[0], next[1]].map(vertex), normal(face)))
    });
    let boundary = if hull.faces().len() == 2 { hull.edges() } else { &[] };
    fans.chain(boundary.iter().filter_map(move |edge| {
        let [from, to] = edge.vertices().map(vertex);
        Some(([from, to, to], unit((to - from).cross(normal(edge.faces()[0] as usize)))?))
    }))
}
