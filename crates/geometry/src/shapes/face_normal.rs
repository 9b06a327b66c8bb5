//! The face of a convex shape that a contact is on.

use super::any::ShapeView;
use super::solid::Core;
use crate::math::vector::Vector;
use crate::math::wide::{Wide, cross, wide};

impl<const D: usize> ShapeView<'_, D> {
    /// The outward unit normal of the face that is touched along the local unit vector `normal`. At
    /// an edge or a corner it is that of a face there. A smooth shape has `normal` itself.
    pub fn face_normal(self, normal: Wide<D>) -> Wide<D> {
        let better = |a: Wide<D>, b: Wide<D>| if b.dot(normal) > a.dot(normal) { b } else { a };
        let outward = |axis: Wide<D>| better(axis, Wide::ZERO - axis);
        let Some(core) = self.solid().map(|solid| solid.core) else { return normal };
        // The normal of the support edge that is nearest to `normal`.
        let across_edge = || {
            let along = core.support_edge(normal)?.vector();
            (normal * along.length_squared() - along * along.dot(normal)).normalized()
        };
        let face = match core {
            Core::Cuboid(_) => (0..D).map(|k| outward(Vector::along(k, 1.0))).reduce(better),
            Core::Points([_, _, _, ..]) | Core::Hull(_) if D == 2 => across_edge(),
            Core::Points(&[a, b, c]) => {
                cross(wide(b) - wide(a), wide(c) - wide(a)).resized().normalized().map(outward)
            }
            Core::Hull(_) => core.as_polyhedron().and_then(|hull| {
                let edge = hull.edges().get(core.support_edge(normal)?.edge as usize)?;
                let faces = edge.faces().map(|face| hull.faces().get(face as usize));
                let normals = faces.into_iter().flatten().map(|it| wide(it.normal()).resized());
                normals.reduce(better)
            }),
            Core::Curved(_) if core.has_ruled_side() => {
                let cap = outward(Vector::along(1, 1.0));
                Some(self.side_normal(normal).map_or(cap, |side| better(side, cap)))
            }
            Core::Point(_) | Core::Points(_) | Core::Curved(_) | Core::Custom(_) => None,
        };
        face.unwrap_or(normal)
    }

    /// The normal of the side of a cylinder or a cone, on the same bearing as `normal`.
    fn side_normal(self, normal: Wide<D>) -> Option<Wide<D>> {
        let radial = (normal - Vector::along(1, normal[1])).normalized()?;
        let Self::Cone(cone) = self else { return Some(radial) };
        let taper = f64::from(cone.bottom_radius()) - f64::from(cone.top_radius());
        (radial * (2.0 * f64::from(cone.half_height())) + Vector::along(1, taper)).normalized()
    }
}
