//! A convex body, and the way between its frame and that of its level.

use collide8_geometry::internal::math::{
    Matrix, Real, Rotation, Vector, Wide, magnitude, rotation_of, wide,
};

use collide8_geometry::{Aabb, Pose, ShapeRef};
use collide8_scalar::internal::Output;

use super::{LONGEST, Point};
use crate::lanes::Lanes;
use crate::narrow::class::{Class, Family};
use crate::narrow::pairs::Collider;
use crate::narrow::polytope::Polytope;

/// A body without its radius, as lanes take it.
#[derive(Clone, Copy)]
pub enum LaneCore<'a> {
    Point(Point),
    Segment([Point; 2]),
    /// Its half extents.
    Cuboid(Point),
    Hull(&'a Polytope),
}

pub struct Body<'a> {
    pub lanes: LaneCore<'a>,
    pub shape: ShapeRef<'a, 3>,
    pub radius: f32,
    /// A point well inside.
    pub center: Point,
    /// How far it reaches from its position.
    pub reach: f32,
    pub margin: f32,
    /// How far from it all triangles are at hand, which is at least the margin.
    pub slack: f32,
    /// The box of the level's frame in which they were looked for.
    pub region: Aabb<3>,
    /// Whether the level's triangles push from behind too.
    pub has_back: bool,
    /// Its position in the level's frame, and what rounding took from that.
    pub position: [Point; 2],
    /// Its axes in the level's frame.
    pub axes: Matrix<3, f32>,
    /// The size of the numbers that place the level near it.
    pub level_size: f32,
    frame: Matrix<3, f32>,
    level_frame: Option<Matrix<3, f64>>,
    /// The positions of the level and of the body in the world.
    origins: [Point; 2],
}

impl<'a> Body<'a> {
    /// `None` unless lanes take the shape, and both poses are valid.
    #[inline]
    pub fn new(
        (shape, pose): Collider<'a, 3, Pose<3>>,
        level_pose: &Pose<3>,
        margin: f32,
        has_back: bool,
    ) -> Option<Self> {
        let [x, y, z, radius, _, u, v, w] = shape.summary;
        let (first, second) = (Vector([x, y, z]), Vector([u, v, w]));
        let Family::Lanes(class) = shape.kind.family() else { return None };
        let (lanes, center) = match class {
            Class::Point => (LaneCore::Point(first), first),
            Class::Segment => (LaneCore::Segment([first, second]), (first + second) * 0.5),
            // The separating axes of a flat core are others.
            Class::Box if x.lesser(y).lesser(z) > 0.0 => (LaneCore::Cuboid(first), Vector::ZERO),
            Class::Hull if shape.polytope().faces.len() > 3 => {
                (LaneCore::Hull(shape.polytope()), first)
            }
            _ => return None,
        };
        let reach = shape.reach();
        if !(pose.is_valid() && level_pose.is_valid() && (1.0 / LONGEST..LONGEST).contains(&reach))
        {
            return None;
        }
        // Most levels are not turned.
        let level_rotation = Some(rotation_of(level_pose)).filter(|it| *it != Rotation::IDENTITY);
        let (frame, level_frame) =
            (rotation_of(pose).matrix::<f32>(), level_rotation.map(Rotation::matrix::<f64>));
        let offset = wide(pose.position()) - wide(level_pose.position());
        let position = level_frame.as_ref().map_or(offset, |level| level.unrotate(offset));
        let axes = level_frame.as_ref().map_or(frame, |level| {
            let [x, y, z] = frame.0;
            let seen = |axis: Point| level.unrotate(axis.widened()).narrowed();
            Matrix([seen(x), seen(y), seen(z)])
        });
        let rounded = position.narrowed();
        Some(Self {
            lanes,
            shape: shape.into(),
            slack: margin.greater(0.02 * reach),
            region: Aabb::new(rounded.0, rounded.0),
            radius,
            center,
            reach,
            margin,
            has_back,
            position: [rounded, (position - rounded.widened()).narrowed()],
            axes,
            level_size: magnitude(offset) as f32,
            frame,
            level_frame,
            origins: [Vector(level_pose.position()), Vector(pose.position())],
        })
    }

    /// The number and the place of a vertex of the core that is farthest along `direction`.
    #[inline(always)]
    pub fn support<L: Lanes>(&self, direction: Point) -> (u32, Point) {
        match self.lanes {
            LaneCore::Point(point) => (0, point),
            LaneCore::Segment(ends) => {
                let end = usize::from((ends[1] - ends[0]).dot(direction) > 0.0);
                (end as u32, ends[end])
            }
            LaneCore::Cuboid(half) => {
                let bit = |k: usize| u32::from(direction[k] > 0.0) << k;
                let corner = half.zip(direction, |half, way| if way > 0.0 { half } else { -half });
                (bit(0) | bit(1) | bit(2), corner)
            }
            LaneCore::Hull(hull) => {
                let vertex = hull.support::<L, 3>(direction);
                (vertex, hull.vertex(vertex as usize))
            }
        }
    }

    /// A box of the level's frame that holds the triangles within the slack, and their neighbours there.
    pub fn bounds<L: Lanes>(&self) -> Aabb<3> {
        let size = self.reach + self.margin + self.level_size;
        let padding = self.radius + self.slack + 2e-4 * self.reach + 32.0 * f32::EPSILON * size;
        L::enter(
            #[inline(always)]
            || {
                let (mut low, mut high) = (self.position[0].0, self.position[0].0);
                for k in 0..3 {
                    let Matrix([x, y, z]) = &self.axes;
                    let axis = Vector([x[k], y[k], z[k]]);
                    low[k] += self.support::<L>(-axis).1.dot(axis) - padding;
                    high[k] += self.support::<L>(axis).1.dot(axis) + padding;
                }
                Aabb::new(low, high)
            },
        )
    }

    /// A vector of its frame in the world's axes.
    #[inline(always)]
    pub fn to_world(&self, vector: Point) -> Wide<3> {
        self.frame.rotate(vector).widened()
    }

    /// The same for a vector of the level's frame. Adding zero clears the sign of a zero.
    #[inline(always)]
    pub fn level_to_world(&self, vector: Point) -> Wide<3> {
        let vector = vector.widened();
        self.level_frame.as_ref().map_or(vector, |level| level.rotate(vector)) + Wide::ZERO
    }

    /// How offsets from its position become manifolds from A to B.
    #[inline]
    pub fn output(&self, is_flipped: bool) -> Output<3> {
        let origin = self.origins[usize::from(is_flipped)];
        Output { origin, position: origin.widened() - self.origins[1].widened(), is_flipped }
    }
}
