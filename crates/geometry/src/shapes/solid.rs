//! Convex shapes as a core and a radius, in their own frame. Convex queries see nothing else.

use core::any::Any;

use super::cap::inscribe_octagon;
use super::cone::Cone;
use super::convex::Curved;
use super::cylinder::Cylinder;
use super::ellipsoid::Ellipsoid;
use super::feature::{Disc, SupportEdge, SupportFace};
use super::hull::Hull;
use super::hull::bases::Base;
use super::support::Support;
use super::{cuboid, point_cloud, triangle};
use crate::math::vector::resized;
use crate::math::wide::{Wide, unit_or_x, wide};

/// The points within `radius` of `core`: their Minkowski sum with a ball.
#[derive(Clone, Copy)]
pub struct Solid<'a, const D: usize> {
    /// The shape without its radius.
    pub core: Core<'a, D>,
    /// The radius.
    pub radius: f64,
}

/// How a convex set is searched. Many shapes may share one kind of core.
#[derive(Clone, Copy)]
pub enum Core<'a, const D: usize> {
    /// One point.
    Point(Wide<D>),
    /// The hull of some points, with no stored edges.
    Points(&'a [[f32; D]]),
    /// A polytope with its edges and faces.
    Hull(&'a Hull<D>),
    /// A box about the origin, by its half extents.
    Cuboid(Wide<D>),
    /// One of the library's curved shapes.
    Curved(CurvedCore<'a, D>),
    /// A user's shape, whose points must be checked.
    Custom(&'a dyn Support<D>),
}

/// A core that implements [`Curved`]. Behind a `dyn`, a cylinder's searches take a tenth longer.
#[derive(Clone, Copy)]
pub enum CurvedCore<'a, const D: usize> {
    /// A cylinder.
    Cylinder(&'a Cylinder),
    /// A cone.
    Cone(&'a Cone),
    /// An ellipsoid.
    Ellipsoid(&'a Ellipsoid<D>),
}

/// Evaluates an expression with the pattern bound to the shape of a [`CurvedCore`].
macro_rules! with_shape {
    ($core:expr, $shape:pat => $body:expr) => {
        match $core {
            CurvedCore::Cylinder($shape) => $body,
            CurvedCore::Cone($shape) => $body,
            CurvedCore::Ellipsoid($shape) => $body,
        }
    };
}

impl<const D: usize> CurvedCore<'_, D> {
    /// As [`Curved::bounding_capsule`].
    #[inline]
    pub fn bounding_capsule(self) -> ([Wide<D>; 2], f64) {
        with_shape!(self, shape => shape.bounding_capsule())
    }
}

impl<const D: usize> Solid<'_, D> {
    /// How far the shape reaches along a unit vector; NaN if a user's shape gives an invalid point.
    #[inline(always)]
    pub fn extent(&self, direction: Wide<D>) -> f64 {
        let of_core = match self.core {
            Core::Point(point) => point.dot(direction),
            Core::Points(points) => point_cloud::extent(points, direction),
            Core::Hull(hull) => hull.support(direction).1.dot(direction),
            Core::Cuboid(half) => half.dot(direction.map(f64::abs)),
            Core::Curved(curved) => with_shape!(curved, shape => shape.extent(direction)),
            Core::Custom(custom) => {
                custom.checked_support(direction).map_or(f64::NAN, |point| point.dot(direction))
            }
        };
        of_core + self.radius
    }
}

impl<'a, const D: usize> Core<'a, D> {
    /// Whether the core may have no end of vertices, so that searches only approach their answer.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        matches!(self, Self::Curved(_) | Self::Custom(_))
    }

    /// The index and place of a vertex that is farthest along `direction`, which may have any
    /// length. `None` if a user's shape gives an invalid point.
    #[inline(always)]
    pub fn support(&self, direction: Wide<D>) -> Option<(u32, Wide<D>)> {
        Some(match *self {
            Self::Point(point) => (0, point),
            Self::Points(points) => point_cloud::support(points, direction),
            Self::Hull(hull) => hull.support(direction),
            Self::Cuboid(half) => {
                (cuboid::support_corner(direction), half.zip(direction, f64::copysign))
            }
            Self::Curved(curved) => (0, with_shape!(curved, shape => shape.support(direction))),
            Self::Custom(custom) => (0, custom_support(custom, direction)?),
        })
    }

    /// The edge that best faces `direction`. `None` if a user's shape gives an invalid point.
    #[inline(always)]
    pub fn support_edge(&self, direction: Wide<D>) -> Option<SupportEdge<D>> {
        let only_edge = |ends| SupportEdge { ends, vertices: [0, 1], edge: 0 };
        Some(match *self {
            Self::Point(point) => only_edge([point; 2]),
            Self::Points(&[start, end]) => only_edge([wide(start), wide(end)]),
            Self::Points(points) => point_cloud::support_edge(points, direction),
            Self::Hull(hull) => hull.support_edge(direction),
            Self::Cuboid(half) => cuboid::support_edge(half, direction),
            Self::Curved(curved) => {
                only_edge(with_shape!(curved, shape => shape.support_edge(direction)))
            }
            Self::Custom(custom) => custom_support_edge(custom, direction)?,
        })
    }

    /// The vertex with this index, if there is one.
    #[inline(always)]
    pub fn vertex(&self, index: u32) -> Option<Wide<D>> {
        let listed = |points: &[[f32; D]]| Some(wide(*points.get(index as usize)?));
        match *self {
            Self::Point(point) => (index == 0).then_some(point),
            Self::Points(points) => listed(points),
            Self::Hull(hull) => listed(hull.vertices()),
            Self::Cuboid(half) => (index < 1 << D).then(|| cuboid::corner(half, index)),
            Self::Curved(_) | Self::Custom(_) => None,
        }
    }

    /// The ends of a core that is a segment or a point.
    #[inline(always)]
    pub fn as_segment(&self) -> Option<[Wide<D>; 2]> {
        match *self {
            Self::Point(point) => Some([point; 2]),
            Self::Points(&[start, end]) => Some([wide(start), wide(end)]),
            _ => None,
        }
    }

    /// Fills the empty `face` with the one at the support `edge` that best faces the unit vector
    /// `direction`, if there is one. There is none in 2D.
    #[inline(always)]
    pub fn support_face(&self, edge: &SupportEdge<D>, direction: Wide<D>, face: &mut SupportFace) {
        let direction = direction.resized();
        match *self {
            _ if D == 2 => {}
            Self::Points(&[a, b, c]) => {
                triangle::support_face([resized(a), resized(b), resized(c)], direction, face)
            }
            Self::Hull(_) => {
                if let Some(hull) = self.as_polyhedron() {
                    hull.support_face(edge.edge, direction, face);
                }
            }
            Self::Cuboid(half) => cuboid::support_face(half.resized(), direction, face),
            Self::Curved(_) => {
                self.support_disc(direction).inspect(|disc| inscribe_octagon(disc, face));
            }
            Self::Custom(custom) => {
                let flat = custom.flat_face(direction.resized().narrowed().0);
                flat.inspect(|flat| flat.support_face(direction, face));
            }
            Self::Point(_) | Self::Points(_) => {}
        }
    }

    /// The hull, if it is one in 3D.
    #[inline(always)]
    pub fn as_polyhedron(&self) -> Option<&'a Hull<3>> {
        let Self::Hull(hull) = *self else { return None };
        (hull as &dyn Any).downcast_ref()
    }

    /// Widens a support face of a hull to the base that it is part of, if there is one.
    #[inline(always)]
    pub fn widen_to_base(&self, face: &mut SupportFace) -> Option<Base<'a>> {
        self.as_polyhedron()?.widen_to_base(face)
    }

    /// How far a hull's surface is along a unit vector from a point in the plane of its `base`.
    /// Points that are outside by up to `slack` count as on the rim.
    pub fn rise_of_base(
        &self,
        base: &Base<'_>,
        point: Wide<D>,
        direction: Wide<D>,
        slack: f64,
    ) -> f64 {
        let (point, direction) = (point.resized(), direction.resized());
        self.as_polyhedron().map_or(0.0, |hull| hull.rise_of_base(base, point, direction, slack))
    }

    /// As [`Curved::support_disc`].
    #[inline(always)]
    pub fn support_disc(&self, direction: Wide<3>) -> Option<Disc> {
        let Self::Curved(curved) = *self else { return None };
        with_shape!(curved, shape => Curved::<D>::support_disc(shape, direction))
    }

    /// Whether it has a curved side with straight lines on it.
    #[inline(always)]
    pub fn has_ruled_side(&self) -> bool {
        matches!(self, Self::Curved(CurvedCore::Cylinder(_) | CurvedCore::Cone(_)))
    }

    /// As [`Curved::side_radius`]; zero for a core that is not one of the library's curved ones.
    #[inline(always)]
    pub fn side_radius(&self, point: Wide<D>) -> f64 {
        let Self::Curved(curved) = *self else { return 0.0 };
        with_shape!(curved, shape => shape.side_radius(point))
    }
}

/// Out of line, so that the normalisation is not copied into every search.
#[inline(never)]
fn custom_support<const D: usize>(shape: &dyn Support<D>, direction: Wide<D>) -> Option<Wide<D>> {
    shape.checked_support(unit_or_x(direction))
}

/// An edge of the shape's flat face, or else its support point twice.
#[inline(never)]
fn custom_support_edge<const D: usize>(
    shape: &dyn Support<D>,
    direction: Wide<D>,
) -> Option<SupportEdge<D>> {
    match shape.flat_face(unit_or_x(direction).narrowed().0) {
        Some(face) => face.support_edge(direction),
        None => {
            let ends = [custom_support(shape, direction)?; 2];
            Some(SupportEdge { ends, vertices: [0, 1], edge: 0 })
        }
    }
}
