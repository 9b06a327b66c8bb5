//! One convex piece of a shape, in the frame of a scene.

use core::array::from_fn;

use collide8_geometry::internal::math::{Matrix, Real, Vector, rotation_of};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, Capsule, Part, Pose, ShapeRef, Triangle};

use crate::convex::{Core, EPSILON, Solid};
use crate::precise::vector::{Wide, cross, magnitude, wide};

/// The shape of a piece.
#[derive(Clone, Copy)]
pub enum Form<'a, const D: usize> {
    /// A facet of a mesh or a height field.
    Triangle(Triangle<D>),
    /// A facet of a chain.
    Segment(Capsule<D>),
    /// A piece of a compound, or all of a convex shape.
    Solid(ShapeView<'a, D>),
}

impl<const D: usize> Form<'_, D> {
    /// The facet with these corners, of which a chain's last is repeated.
    #[inline(always)]
    pub fn facet([a, b, c]: [[f32; D]; 3]) -> Self {
        if D == 2 {
            Self::Segment(Capsule::new(a, b, 0.0))
        } else {
            Self::Triangle(Triangle::new(a, b, c))
        }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> ShapeView<'_, D> {
        match self {
            Self::Triangle(triangle) => ShapeView::Triangle(triangle),
            Self::Segment(segment) => ShapeView::Capsule(segment),
            Self::Solid(view) => *view,
        }
    }

    /// The shape, for a convex query.
    #[inline(always)]
    pub fn shape(&self) -> ShapeRef<'_, D> {
        self.view().into_ref()
    }
}

/// A convex piece at its place.
#[derive(Clone, Copy)]
pub struct Piece<'a, const D: usize> {
    /// Its shape.
    pub form: Form<'a, D>,
    /// The identity for a facet, whose corners are already in place.
    pub pose: Pose<D>,
    /// Its name.
    pub part: Part,
    /// A point well inside.
    pub center: Wide<D>,
    /// The unit normal of a facet. It is zero for a solid, and where rounding leaves no area.
    pub front: Wide<D>,
    /// About how far it reaches from its centre.
    pub span: f64,
    /// Its rounding radius.
    pub radius: f64,
}

/// The unit normal of a facet; zero if it is no wider than the rounding of its corners.
#[inline(always)]
pub fn front_of<const D: usize>([a, b, c]: [Wide<D>; 3]) -> Wide<D> {
    let (normal, base) = match D {
        2 => ((a - b).resized::<2>().perpendicular().resized(), 1.0),
        _ => (cross(b - a, c - a).resized(), magnitude(b - a).greater(magnitude(c - a))),
    };
    let (length, noise) = (normal.length(), f64::from(f32::EPSILON) * magnitude(a));
    if length > noise * base { normal * (1.0 / length) } else { Wide::ZERO }
}

impl<'a, const D: usize> Piece<'a, D> {
    /// The facet with these corners and this normal.
    #[inline(always)]
    pub fn facet([a, b, c]: [Wide<D>; 3], front: Wide<D>, part: Part) -> Self {
        let form = Form::facet([a.narrowed().0, b.narrowed().0, c.narrowed().0]);
        let (center, span) =
            ((a + b + c) * (1.0 / 3.0), magnitude(b - a).greater(magnitude(c - a)));
        Self { form, pose: Pose::IDENTITY, part, center, front, span, radius: 0.0 }
    }

    /// A valid convex shape at a valid pose. The span is NaN if a user's shape fails.
    #[inline]
    pub fn solid(view: ShapeView<'a, D>, pose: Pose<D>, part: Part) -> Self {
        let Solid { core, radius } = view.solid().expect("a piece is convex");
        let (middle, reach) = match core {
            Core::Point(point) => (point, 0.0),
            Core::Cuboid(half) => (Wide::ZERO, half.length()),
            Core::Curved(curved) => {
                let ([start, end], radius) = curved.bounding_capsule();
                ((start + end) * 0.5, 0.5 * (end - start).length() + radius)
            }
            Core::Points(points) => spread(points.iter().map(|&point| wide(point))),
            Core::Hull(hull) => spread(hull.vertices().iter().map(|&point| wide(point))),
            Core::Custom(_) => spread((0..2 * D).map(|k| {
                let found = core.support(Wide::along(k / 2, [-1.0, 1.0][k % 2]));
                found.map_or(Vector([f64::NAN; D]), |(_, point)| point)
            })),
        };
        let mut center = wide(pose.position());
        if middle != Wide::ZERO {
            center = center + rotation_of(&pose).matrix().rotate(middle);
        }
        let (form, front, span) = (Form::Solid(view), Wide::ZERO, reach + radius);
        Self { form, pose, part, center, front, span, radius }
    }

    /// The same piece, moved.
    pub fn moved(&self, step: Wide<D>) -> Self {
        if let Some(corners) = self.corners() {
            return Self::facet(corners.map(|corner| corner + step), self.front, self.part);
        }
        let position = (wide(self.pose.position()) + step).narrowed();
        Self { pose: self.pose.with_position(position.0), center: self.center + step, ..*self }
    }

    /// A box around it in its scene, wider by `margin` and by more than any query's rounding.
    pub fn bounds(&self, margin: f64) -> Aabb<D> {
        let margin = margin + 16.0 * EPSILON * (self.reach() + margin);
        let side =
            |sign: f64| from_fn(|k| (sign * (self.extent(Wide::along(k, sign)) + margin)) as f32);
        Aabb::new(side(-1.0), side(1.0))
    }

    /// The corners of a facet; `None` for a solid.
    #[inline(always)]
    pub fn corners(&self) -> Option<[Wide<D>; 3]> {
        let [a, b, c] = match self.form {
            Form::Triangle(triangle) => *triangle.vertices(),
            Form::Segment(segment) => [segment.ends()[0], segment.ends()[1], segment.ends()[1]],
            Form::Solid(_) => return None,
        };
        Some([wide(a), wide(b), wide(c)])
    }

    /// The size of the numbers that place it.
    #[inline(always)]
    pub fn reach(&self) -> f64 {
        magnitude(self.center) + self.span
    }

    /// Its rotation.
    #[inline]
    pub fn frame(&self) -> Matrix<D, f64> {
        rotation_of(&self.pose).matrix()
    }

    /// The greatest height of any of its points along a unit vector.
    #[inline]
    pub fn extent(&self, direction: Wide<D>) -> f64 {
        match self.corners() {
            Some([a, b, c]) => a.dot(direction).greater(b.dot(direction)).greater(c.dot(direction)),
            None => self.extent_in(&self.frame(), direction),
        }
    }

    /// The same, given its [`frame`](Self::frame).
    #[inline]
    pub fn extent_in(&self, frame: &Matrix<D, f64>, direction: Wide<D>) -> f64 {
        self.form.view().extent(frame.unrotate(direction))
            + wide(self.pose.position()).dot(direction)
    }

    /// Whether it is a facet, and this is exactly its normal, either way.
    #[inline]
    pub fn has_face_normal(&self, normal: Wide<D>) -> bool {
        self.front != Wide::ZERO && (normal == self.front || normal == -self.front)
    }

    /// The normal of the side of a facet that `point` is on, if it has sides.
    #[inline(always)]
    pub fn face_towards(&self, point: Wide<D>) -> Option<Wide<D>> {
        let is_behind = self.front.dot(point - self.center) < 0.0;
        (self.front != Wide::ZERO)
            .then(|| if is_behind { Wide::ZERO - self.front } else { self.front })
    }
}

/// The mean of some points, and how far they reach from it.
#[inline(always)]
fn spread<const D: usize>(
    points: impl ExactSizeIterator<Item = Wide<D>> + Clone,
) -> (Wide<D>, f64) {
    let mean = points.clone().fold(Wide::ZERO, |sum, point| sum + point) / points.len() as f64;
    (mean, points.map(|point| (point - mean).length_squared()).fold(0.0, f64::greater).root())
}
