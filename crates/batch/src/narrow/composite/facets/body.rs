//! A convex body, and the way between its frame and that of its level.

use collide8_geometry::internal::math::{
    Matrix, Real, Rotation, Vector, magnitude, rotation_of, wide,
};
use collide8_geometry::{Aabb, Pose, Sides};

use crate::lanes::Lanes;
use crate::midphase::Surface;
use crate::narrow::composite::body_core::Core;
use crate::narrow::composite::limits::LONGEST;
use crate::narrow::pairs::Placed;
use crate::narrow::shape::Shape;

pub struct Body<'a, const D: usize> {
    pub core: Core<'a, D>,
    pub shape: &'a Shape<D>,
    pub radius: f32,
    /// A point well inside.
    pub center: Vector<D>,
    /// How far it reaches from its position.
    pub reach: f32,
    pub margin: f32,
    /// How far from it all facets are at hand, which is at least the margin.
    pub slack: f32,
    /// The box of the level's frame in which they were looked for.
    pub region: Aabb<D>,
    /// Whether the level's facets push from behind too.
    pub has_back: bool,
    pub has_materials: bool,
    /// Its position in the level's frame, and what rounding took from that.
    pub position: [Vector<D>; 2],
    /// Its axes in the level's frame.
    pub axes: Matrix<D>,
    /// The size of the numbers that place the level near it.
    pub level_size: f32,
    /// Its axes in the world, and those of a level that is turned.
    pub frame: Matrix<D>,
    level_frame: Option<Matrix<D, f64>>,
    /// The positions of A and B.
    pub origins: [Vector<D>; 2],
    /// Whether the level is B.
    pub is_flipped: bool,
}

impl<'a, const D: usize> Body<'a, D> {
    /// `None` unless lanes take the shape, and the poses and the margin are valid.
    #[inline(always)]
    pub fn new(
        pair: &Placed<'a, D, Pose<D>>,
        is_flipped: bool,
        surface: Surface,
        margin: f32,
    ) -> Option<Self> {
        let ((shape, pose), (_, level_pose)) =
            (pair[usize::from(!is_flipped)], pair[usize::from(is_flipped)]);
        let (radius, reach, (core, center)) = (shape.radius(), shape.reach(), Core::of(shape)?);
        let is_in_range =
            (1.0 / LONGEST..LONGEST).contains(&reach) & (0.0..LONGEST).contains(&margin);
        if !(is_in_range && pose.is_valid() && level_pose.is_valid()) {
            return None;
        }
        let frame = rotation_of(pose).matrix::<f32>();
        let offset = wide(pose.position()) - wide(level_pose.position());
        let (mut position, mut axes, mut level_frame) = (offset, frame, None);
        // Most levels are not turned.
        if rotation_of(level_pose) != Rotation::IDENTITY {
            let level = rotation_of(level_pose).matrix::<f64>();
            axes = Matrix(frame.0.map(|axis| level.unrotate(axis.widened()).narrowed()));
            (position, level_frame) = (level.unrotate(offset), Some(level));
        }
        let rounded = position.narrowed();
        Some(Self {
            core,
            shape,
            radius,
            center,
            reach,
            margin,
            slack: margin.greater(0.02 * reach),
            region: Aabb::EMPTY,
            has_back: surface.sides == Sides::Both,
            has_materials: surface.has_materials,
            position: [rounded, (position - rounded.widened()).narrowed()],
            axes,
            level_size: magnitude(offset) as f32,
            frame,
            level_frame,
            origins: [Vector(pair[0].1.position()), Vector(pair[1].1.position())],
            is_flipped,
        })
    }

    /// A box of the level's frame that holds the facets within the slack, and their neighbours there.
    #[inline(always)]
    pub fn bounds<L: Lanes>(&self) -> Aabb<D> {
        let (low, high) = self.core.bounds::<L>(&self.axes);
        let size = self.reach + self.margin + self.level_size;
        let padding = self.radius + self.slack + 2e-4 * self.reach + 32.0 * f32::EPSILON * size;
        let (low, high) = (low.map(|x| x - padding), high.map(|x| x + padding));
        Aabb::new((self.position[0] + low).0, (self.position[0] + high).0)
    }

    /// A vector of the level's frame in the world's axes.
    #[inline(always)]
    pub fn level_to_world(&self, vector: Vector<D>) -> Vector<D> {
        self.level_frame.as_ref().map_or(vector, |level| level.rotate(vector.widened()).narrowed())
    }
}
