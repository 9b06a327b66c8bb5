//! The mass of a polygon or a polyhedron, which may be rounded.
//!
//! The normals at a vertex fill a spherical polygon. Its area Ω is 2π less the angles of the faces
//! there. It has an arc for each edge, which lies across the unit vector a along that edge into the
//! vertex. By the divergence theorem,
//!
//! ```text
//! ∫ n    = ½ Σ a (the arc's length)
//! ∫ n nᵀ = ⅓ Ω I + ⅓ Σ a (the integral of n along the arc)ᵀ
//! ```

use core::f64::consts::TAU;

use super::Hull;
use crate::mass::MassProperties;
use crate::mass::moments::{Moments, Tensor, outer};
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, unit_or_x, wide};
use crate::shapes::capsule::Capsule;

const Z: Wide<3> = Vector([0.0, 0.0, 1.0]);

impl<const D: usize> Hull<D> {
    /// At density 1.
    pub(crate) fn unit_mass(&self) -> MassProperties<D> {
        if let Some([start, end]) = self.as_rod() {
            return Capsule::new(start, end, self.radius).unit_mass();
        }
        let solid = Centered { hull: self, origin: self.middle(), radius: self.radius.into() };
        let moments = if D == 2 { solid.polygon() } else { solid.polyhedron() };
        moments.solid(solid.origin)
    }

    /// Its ends, if it is a point or a segment, or is rounded and straight but for rounding. The faces of such
    /// a needle have no true normals.
    fn as_rod(&self) -> Option<[[f32; D]; 2]> {
        if let [start, end] | [start @ end] = *self.vertices() {
            return Some([start, end]);
        } else if self.radius == 0.0 {
            return None;
        }
        let farthest_from = |point: Wide<D>| {
            let distance = |it: &[f32; D]| (wide(*it) - point).length_squared();
            self.vertices.iter().copied().max_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let start = farthest_from(self.middle())?;
        let end = farthest_from(wide(start))?;
        let (axis, width) = (unit_or_x(wide(end) - wide(start)), 16.0 * self.rounding());
        let is_on_axis = |&vertex: &[f32; D]| {
            let offset = wide(vertex) - wide(start);
            (offset - axis * offset.dot(axis)).length()
                <= width.lesser(1e-3 * f64::from(self.radius))
        };
        self.vertices.iter().all(is_on_axis).then_some([start, end])
    }
}

/// A hull as seen from a point inside, so that distance from its own origin costs no accuracy.
struct Centered<'a, const D: usize> {
    hull: &'a Hull<D>,
    origin: Wide<D>,
    radius: f64,
}

impl<const D: usize> Centered<'_, D> {
    fn vertex(&self, index: usize) -> Wide<3> {
        (wide(self.hull.vertices[index]) - self.origin).resized()
    }

    fn normal(&self, face: usize) -> Wide<3> {
        unit_or_x(wide(self.hull.topology.faces[face].normal()))
    }

    fn polygon(&self) -> Moments {
        let count = self.hull.vertices.len();
        let at_side = |first: usize| {
            let [start, end, next] = [0, 1, 2].map(|step| self.vertex((first + step) % count));
            let [normal, after] = [end - start, next - end].map(|side| unit_or_x(side.cross(Z)));
            let sector = Moments::of_sector(&Moments::of_arc(normal, after, Z), self.radius);
            Moments::under_side([start, end])
                + Moments::of_segment(start, end).swept(&self.thickness(normal))
                + Moments::of_point(end).swept(&sector)
        };
        (0..count).map(at_side).sum()
    }

    fn polyhedron(&self) -> Moments {
        let faces = 0..self.hull.topology.faces.len();
        let triangles = || faces.clone().flat_map(|face| self.fan(face).map(move |it| (face, it)));
        // The two faces of a flat hull would differ by their rounding.
        let core = triangles().filter(|_| faces.len() > 2).map(|(_, it)| Moments::under_facet(it));
        if self.radius == 0.0 {
            return core.sum();
        }
        let slabs = triangles().map(|(face, corners)| {
            let slab = Moments::of_triangle(corners).swept(&self.thickness(self.normal(face)));
            (0..3).map(|k| self.less_angle(corners, k)).fold(slab, |all, corner| all + corner)
        });
        let wedges = (0..self.hull.topology.edges.len()).map(|edge| self.at_edge(edge));
        let turns = (0..self.hull.vertices.len()).map(|it| self.of_area(self.vertex(it), TAU));
        core.chain(slabs).chain(wedges).chain(turns).sum()
    }

    fn fan(&self, face: usize) -> impl Iterator<Item = [Wide<3>; 3]> {
        let ring = self.hull.topology.face_vertices(face);
        ring[1..].windows(2).map(|it| [ring[0], it[0], it[1]].map(|it| self.vertex(it as usize)))
    }

    fn thickness(&self, normal: Wide<3>) -> Moments {
        Moments::of_segment(Vector::ZERO, normal * self.radius)
    }

    /// The wedge along an edge, and the terms that its arc gives to the cones at both ends.
    fn at_edge(&self, edge: usize) -> Moments {
        let edge = self.hull.topology.edges[edge];
        let [start, end] = edge.vertices().map(|vertex| self.vertex(vertex as usize));
        let [from, to] = edge.faces().map(|face| self.normal(face as usize));
        let along = unit_or_x(end - start);
        let arc = Moments::of_arc(from, to, along);
        let at_end = |vertex: Wide<3>, inward: Wide<3>| {
            let (first, second) = (inward * (0.5 * arc.measure), outer(inward, arc.first / 3.0));
            self.cone(vertex, &Moments { measure: 0.0, first, second })
        };
        Moments::of_segment(start, end).swept(&Moments::of_sector(&arc, self.radius))
            + at_end(start, -along)
            + at_end(end, along)
    }

    /// Takes the angle at one corner of a triangle from the area of that vertex's normals.
    fn less_angle(&self, corners: [Wide<3>; 3], k: usize) -> Moments {
        let [u, v] = [1, 2].map(|step| corners[(k + step) % 3] - corners[k]);
        self.of_area(corners[k], -libm::atan2(u.cross(v).length(), u.dot(v)))
    }

    /// The terms of a cone that go with its area.
    fn of_area(&self, vertex: Wide<3>, area: f64) -> Moments {
        let second = Tensor::diagonal(Vector([area / 3.0; 3]));
        self.cone(vertex, &Moments { measure: area, first: Vector::ZERO, second })
    }

    fn cone(&self, vertex: Wide<3>, normals: &Moments) -> Moments {
        Moments::of_point(vertex).swept(&Moments::of_cone(normals, self.radius))
    }
}
