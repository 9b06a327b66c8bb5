//! Boxes that turn with their pose.

use core::array::from_fn;
use core::hint::select_unpredictable;

use super::aabb::{Aabb, box_edges};
use super::convex::ConvexShape;
use super::feature::{Corner, SupportEdge, SupportFace};
use crate::codec::{Fault, Sink, Source};
use crate::lines::{self, DrawLine};
use crate::mass::moments::{Tensor, of_rounded_box};
use crate::mass::{MassError, MassProperties};
use crate::math::is_length;
use crate::math::vector::Vector;
use crate::math::wide::Wide;

/// A rectangle or box about its local origin. With a [`Pose`](crate::Pose) it is an oriented box.
///
/// ```
/// # use collide8_geometry::Cuboid;
/// let die = Cuboid::new([0.4, 0.4, 0.4]).with_radius(0.1); // 1 wide in all
/// assert!(die.is_valid());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cuboid<const D: usize> {
    half_extents: [f32; D],
    radius: f32,
}

impl<const D: usize> Cuboid<D> {
    /// The box that reaches `half_extents` each way from the origin. They may be zero.
    #[inline]
    pub fn new(half_extents: impl Into<[f32; D]>) -> Self {
        Self { half_extents: half_extents.into(), radius: 0.0 }
    }

    /// This box grown by `radius` all round, which rounds its edges.
    #[inline]
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Half the size along each local axis, without the radius.
    #[inline]
    pub fn half_extents(&self) -> [f32; D] {
        self.half_extents
    }

    /// The rounding radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether every size is from 0 to [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[inline]
    pub fn is_valid(&self) -> bool {
        is_length(self.radius) && self.half_extents.iter().all(|&half| is_length(half))
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let radius = source.float()?;
        Ok(Self::new(source.floats()?).with_radius(radius))
    }
}

impl<const D: usize> ConvexShape<D> for Cuboid<D> {
    fn outline(&self, draw: &mut DrawLine<'_, D>) {
        let half = self.half_extents;
        let corners: [_; 8] = from_fn(|bits| from_fn(|k| [-half[k], half[k]][bits >> k & 1]));
        let core = Aabb::from_center([0.0; D], half);
        lines::rounded(&corners, self.radius, |draw| box_edges(&core, draw), draw);
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let (volume, squares) =
            of_rounded_box(Vector(self.half_extents).widened(), self.radius.into());
        Ok(MassProperties::new(volume, Vector::ZERO, Tensor::diagonal(squares)))
    }

    fn encode(&self, sink: &mut impl Sink) {
        sink.floats(&[self.radius]);
        sink.floats(&self.half_extents);
    }
}

/// The corner of a box that is on the positive side of axis `k` if bit `k` of `index` is set.
#[inline(always)]
pub fn corner<const D: usize>(half: Wide<D>, index: u32) -> Wide<D> {
    Vector(from_fn(|k| half[k] * [-1.0, 1.0][(index >> k & 1) as usize]))
}

/// The index of the corner that is farthest along `direction`.
#[inline(always)]
pub fn support_corner<const D: usize>(direction: Wide<D>) -> u32 {
    (0..D).map(|k| u32::from(direction[k].is_sign_positive()) << k).sum()
}

/// The edge at the support corner that runs along the axis most nearly at right angles to `direction`.
#[inline(always)]
pub fn support_edge<const D: usize>(half: Wide<D>, direction: Wide<D>) -> SupportEdge<D> {
    let flatter = |best: usize, k: usize| {
        select_unpredictable(direction[k].abs() < direction[best].abs(), k, best)
    };
    let (along, top) = ((1..D).fold(0, flatter), support_corner(direction));
    let vertices = [top & !(1 << along), top | 1 << along];
    let edge = if D == 2 {
        2 * (1 - along as u32) + (top >> (1 - along) & 1)
    } else {
        edge_index(along, top)
    };
    SupportEdge { ends: [corner(half, vertices[0]), corner(half, vertices[1])], vertices, edge }
}

/// Fills `face` with the face that best faces `direction`, unless it has no area.
#[inline]
pub fn support_face(half: Wide<3>, direction: Wide<3>, face: &mut SupportFace) {
    let axis =
        (1..3).fold(0, |best, k| if direction[k].abs() > direction[best].abs() { k } else { best });
    let side = u32::from(direction[axis] > 0.0);
    let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
    let (u, v) = if side == 1 { (next, last) } else { (last, next) };
    if half[u] == 0.0 || half[v] == 0.0 {
        return;
    }
    face.index = Some(2 * axis as u32 + side);
    face.normal = Vector::along(axis, 1.0f64.copysign(direction[axis]));
    for (bits, along) in [(0, u), (1 << u, v), (1 << u | 1 << v, u), (1 << v, v)] {
        let vertex = side << axis | bits;
        face.corners.push(Corner {
            point: corner(half, vertex),
            vertex,
            edge: edge_index(along, vertex),
        });
    }
}

/// The index of the edge of a 3D box that runs along an axis through a vertex.
#[inline(always)]
pub const fn edge_index(along: usize, vertex: u32) -> u32 {
    // With the bits repeated, one shift finds those of the next two axes.
    4 * along as u32 + ((vertex | vertex << 3) >> (along + 1) & 3)
}

#[cfg(feature = "serde")]
mod serde_form {
    use serde::{Deserialize, Serialize};

    use super::Cuboid;
    use crate::serde_support::{Numbers, through};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Cuboid", deny_unknown_fields)]
    struct PlainCuboid<const D: usize> {
        half_extents: Numbers<D>,
        #[serde(default)]
        radius: f32,
    }

    through!(
        Cuboid<D> as PlainCuboid<D>,
        |it| PlainCuboid { half_extents: Numbers(it.half_extents()), radius: it.radius() },
        |it| Ok(Cuboid::new(it.half_extents).with_radius(it.radius))
    );
}
