//! Two shapes in the frame of the first.

use collide8_geometry::internal::math::{Matrix, Vector, rotation_of};
use collide8_geometry::internal::results::require;
use collide8_geometry::internal::shapes::{ShapeView, Solid};
use collide8_geometry::{Pose, QueryError, ShapeRef};

use crate::precise::vector::{Wide, magnitude};

/// The relative length below which a gap between polytopes counts as none. It is far above the
/// rounding of `f64`, so that a wider gap has a reliable direction, and far below that of `f32`.
pub const PRECISION: f64 = 1.0 / (1u64 << 33) as f64;

/// The same for curved cores, which a search never reaches exactly.
const CURVED_PRECISION: f64 = 1.0 / (1u64 << 27) as f64;

/// The rounding of the inputs and the results.
pub const EPSILON: f64 = f32::EPSILON as f64;

/// A point of the Minkowski difference of the cores, A - B.
#[derive(Clone, Copy)]
pub struct Vertex<const D: usize> {
    /// The point of A less the point of B.
    pub difference: Wide<D>,
    /// The point of A.
    pub a: Wide<D>,
    /// Which vertices of A and B those are.
    pub indices: [u32; 2],
}

/// How two cores lie along a direction.
#[derive(Clone, Copy)]
pub struct Gap<const D: usize> {
    /// From A to B, of unit length.
    pub normal: Wide<D>,
    /// Between the cores; negative in overlap.
    pub separation: f64,
    /// The point of A's core. That of B's is `separation` further along the normal.
    pub witness: Wide<D>,
}

/// Two shapes, in A's frame.
pub struct ShapePair<'a, const D: usize> {
    pub a: Solid<'a, D>,
    pub b: Solid<'a, D>,
    /// B's rotation.
    pub rotation: Matrix<D, f64>,
    /// B's position.
    pub translation: Wide<D>,
    /// The rotation from this frame to world axes.
    pub frame: Matrix<D, f64>,
}

impl<'a, const D: usize> ShapePair<'a, D> {
    /// Checks the shapes and their poses.
    #[inline(always)]
    pub fn new(
        a: ShapeRef<'a, D>,
        pose_a: &Pose<D>,
        b: ShapeRef<'a, D>,
        pose_b: &Pose<D>,
    ) -> Result<Self, QueryError> {
        require(are_convex(a, b), QueryError::NotConvex)?;
        let a = valid_solid(a).ok_or(QueryError::InvalidShapeA)?;
        require(pose_a.is_valid(), QueryError::InvalidPoseA)?;
        let b = valid_solid(b).ok_or(QueryError::InvalidShapeB)?;
        require(pose_b.is_valid(), QueryError::InvalidPoseB)?;
        let between = Vector(pose_b.position()).widened() - Vector(pose_a.position()).widened();
        Ok(Self::placed(a, rotation_of(pose_a).matrix(), b, rotation_of(pose_b).matrix(), between))
    }

    /// Two rotated shapes, with B's position `between` away from A's in world axes.
    #[inline(always)]
    pub fn placed(
        a: Solid<'a, D>,
        frame: Matrix<D, f64>,
        b: Solid<'a, D>,
        frame_b: Matrix<D, f64>,
        between: Wide<D>,
    ) -> Self {
        let mut rotation = frame_b;
        for axis in &mut rotation.0 {
            *axis = frame.unrotate(*axis);
        }
        Self { a, b, rotation, translation: frame.unrotate(between), frame }
    }

    /// The gap between the cores at which the shapes touch.
    #[inline(always)]
    pub fn radii(&self) -> f64 {
        self.a.radius + self.b.radius
    }

    /// Whether either core is curved.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        self.a.core.is_curved() || self.b.core.is_curved()
    }

    /// The relative error at which a search ends.
    #[inline(always)]
    pub fn precision(&self) -> f64 {
        if self.is_curved() { CURVED_PRECISION } else { PRECISION }
    }

    /// The relative error that is accepted once rounding keeps a search from getting any closer.
    #[inline(always)]
    pub fn stalled_precision(&self) -> f64 {
        self.precision() * 512.0
    }

    /// The size of the numbers that went into a vertex, which its rounding is relative to.
    #[inline(always)]
    pub fn size_at(&self, vertex: &Vertex<D>) -> f64 {
        magnitude(self.translation) + magnitude(vertex.a) + magnitude(vertex.difference)
    }

    /// Where a point of B's frame is.
    #[inline(always)]
    pub fn place(&self, point_of_b: Wide<D>) -> Wide<D> {
        self.rotation.rotate(point_of_b) + self.translation
    }

    /// The point of B's frame that is at `point`.
    #[inline(always)]
    pub fn unplace(&self, point: Wide<D>) -> Wide<D> {
        self.rotation.unrotate(point - self.translation)
    }

    /// A vector of this frame in world axes.
    #[inline(always)]
    pub fn to_world(&self, v: Wide<D>) -> Vector<D> {
        self.frame.rotate(v).narrowed()
    }

    /// The point of A - B that is farthest along `direction`.
    #[inline(always)]
    pub fn support(&self, direction: Wide<D>) -> Result<Vertex<D>, QueryError> {
        self.support_apart(direction, direction)
    }

    /// The difference of A's farthest point along one direction and B's against another.
    #[inline(always)]
    pub fn support_apart(
        &self,
        along_a: Wide<D>,
        against_b: Wide<D>,
    ) -> Result<Vertex<D>, QueryError> {
        let (index_a, a) = self.a.core.support(along_a).ok_or(QueryError::InvalidShapeA)?;
        let along_b = self.rotation.unrotate(-against_b);
        let (index_b, b) = self.b.core.support(along_b).ok_or(QueryError::InvalidShapeB)?;
        Ok(Vertex { difference: a - self.place(b), a, indices: [index_a, index_b] })
    }

    /// The difference of two vertices, if the cores have them.
    #[inline(always)]
    pub fn vertex(&self, indices: [u32; 2]) -> Option<Vertex<D>> {
        let (a, b) = (self.a.core.vertex(indices[0])?, self.b.core.vertex(indices[1])?);
        Some(Vertex { difference: a - self.place(b), a, indices })
    }

    /// A point of both shapes, given a point of A's core and a step to B's that the radii span.
    #[inline(always)]
    pub fn shared_point(&self, witness: Wide<D>, step: Wide<D>) -> Wide<D> {
        if self.a.radius > 0.0 { witness + step * (self.a.radius / self.radii()) } else { witness }
    }

    /// The points of the two surfaces across a gap.
    #[inline(always)]
    pub fn surface_points(&self, gap: &Gap<D>) -> [Wide<D>; 2] {
        [
            gap.witness + gap.normal * self.a.radius,
            gap.witness + gap.normal * (gap.separation - self.b.radius),
        ]
    }

    /// The separation of the surfaces, given that of the cores. Rounding does not part shapes that
    /// touch by their radii.
    #[inline(always)]
    pub fn surface_separation(&self, core_separation: f64) -> f64 {
        let separation = core_separation - self.radii();
        if separation.abs() <= PRECISION * self.radii() { 0.0 } else { separation }
    }

    /// The gap between the cores past which the surfaces are surely more than `distance` apart.
    #[inline(always)]
    pub fn core_cutoff(&self, distance: f64) -> f64 {
        (self.radii() + distance) * (1.0 + PRECISION)
    }
}

/// Whether neither shape is a composite one.
#[inline(always)]
pub fn are_convex<const D: usize>(a: ShapeRef<'_, D>, b: ShapeRef<'_, D>) -> bool {
    ShapeView::of(a).is_convex() && ShapeView::of(b).is_convex()
}

/// The core and radius of a shape, unless it is invalid or not convex.
#[inline(always)]
pub fn valid_solid<const D: usize>(shape: ShapeRef<'_, D>) -> Option<Solid<'_, D>> {
    if shape.is_valid() { ShapeView::of(shape).solid() } else { None }
}
