//! Triangles.

use super::convex::ConvexShape;
use super::feature::{Corner, MIN_FACING, SupportFace};
use super::point_cloud::PointCloud;
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// A filled triangle of either winding. With collinear or repeated vertices it is what they span.
///
/// ```
/// # use collide8_geometry::Triangle;
/// let ramp = Triangle::new([0.0, 0.0], [4.0, 0.0], [4.0, 1.0]);
/// assert_eq!(ramp.vertices()[2], [4.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle<const D: usize> {
    vertices: [[f32; D]; 3],
    radius: f32,
}

impl<const D: usize> Triangle<D> {
    /// The triangle of three points.
    #[inline]
    pub fn new(a: impl Into<[f32; D]>, b: impl Into<[f32; D]>, c: impl Into<[f32; D]>) -> Self {
        Self { vertices: [a.into(), b.into(), c.into()], radius: 0.0 }
    }

    /// This triangle grown by `radius` all round.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The vertices, as given.
    #[inline]
    pub fn vertices(&self) -> &[[f32; D]; 3] {
        &self.vertices
    }

    /// The rounding radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the radius is not negative and all is within [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.radius) && self.vertices.iter().all(|&vertex| Vector(vertex).is_in_range())
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let radius = source.float()?;
        Ok(Self::new(source.floats()?, source.floats()?, source.floats()?).with_radius(radius))
    }
}

impl<const D: usize> ConvexShape<D> for Triangle<D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        lines::rounded_ring(&self.vertices, self.radius, draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        PointCloud::new(&self.vertices).with_radius(self.radius).mass()
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.radius]);
        sink.floats(self.vertices.as_flattened());
    }
}

/// Fills `face` with the side of a triangle that faces the unit vector `direction`, if one does.
#[inline]
pub fn support_face(points: [[f32; 3]; 3], direction: Wide<3>, face: &mut SupportFace) {
    let points = points.map(|point| Vector(point).widened());
    let normal = (points[1] - points[0]).cross(points[2] - points[0]);
    let facing = normal.dot(direction);
    if facing * facing <= MIN_FACING * MIN_FACING * normal.length_squared() {
        return;
    }
    (face.index, face.normal) = (Some(0), normal * 1.0f64.copysign(facing));
    let order = if facing > 0.0 { [(0, 0), (1, 1), (2, 2)] } else { [(0, 2), (2, 1), (1, 0)] };
    face.corners.extend(order.map(|(vertex, edge)| Corner {
        point: points[vertex as usize],
        vertex,
        edge,
    }));
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::Triangle;
    use crate::serde_support::{Numbers, through};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Triangle", deny_unknown_fields)]
    struct PlainTriangle<const D: usize> {
        vertices: [Numbers<D>; 3],
        #[serde(default)]
        radius: f32,
    }

    through!(
        Triangle<D> as PlainTriangle<D>,
        |it| PlainTriangle { vertices: it.vertices().map(Numbers), radius: it.radius() },
        |PlainTriangle { vertices: [a, b, c], radius }| Ok(Triangle::new(a, b, c).with_radius(radius))
    );
}
