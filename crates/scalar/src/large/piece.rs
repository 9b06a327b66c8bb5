//! One convex piece of a shape, in the frame of a scene.

use collide8_geometry::internal::{Matrix, Real, ShapeView, Vector, faces_of, rotation_of};
use collide8_geometry::{Capsule, Part, Pose, ShapeRef, Triangle};

use crate::convex::{Core, Solid};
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
    fn kind(&self) -> ShapeView<'_, D> {
        match self {
            Self::Triangle(triangle) => ShapeView::Triangle(triangle),
            Self::Segment(segment) => ShapeView::Capsule(segment),
            Self::Solid(kind) => *kind,
        }
    }

    /// The shape, for a convex query.
    #[inline(always)]
    pub fn shape(&self) -> ShapeRef<'_, D> {
        self.kind().into_ref()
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
    pub fn solid(kind: ShapeView<'a, D>, pose: Pose<D>, part: Part) -> Self {
        let Solid { core, radius } = kind.solid().expect("a piece is convex");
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
        let (form, front, span) = (Form::Solid(kind), Wide::ZERO, reach + radius);
        Self { form, pose, part, center, front, span, radius }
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
        self.form.kind().extent(frame.unrotate(direction))
            + wide(self.pose.position()).dot(direction)
    }

    /// Visits the number and place of each vertex of its core. A curved core shows only the point
    /// that is farthest along `direction`.
    #[inline]
    pub(super) fn for_each_vertex(&self, direction: Wide<D>, mut visit: impl FnMut(u32, Wide<D>)) {
        let (core, frame) =
            (self.form.kind().solid().expect("a piece is convex").core, self.frame());
        let mut visit =
            |index, vertex| visit(index, frame.rotate(vertex) + wide(self.pose.position()));
        if !core.is_curved() {
            (0..)
                .map_while(|i| Some((i, core.vertex(i)?)))
                .for_each(|(i, vertex)| visit(i, vertex));
        } else if let Some((index, vertex)) = core.support(frame.unrotate(direction)) {
            visit(index, vertex);
        }
    }

    /// Visits the number and outward normal of each flat face that has `point` in front of it, and
    /// its height along that normal.
    #[inline]
    pub(super) fn for_each_face_seen_from(
        &self,
        point: Wide<D>,
        mut visit: impl FnMut(u32, Wide<D>, f64),
    ) {
        let Form::Solid(kind) = self.form else {
            if let Some(normal) = self.face_towards(point) {
                visit(0, normal, self.center.dot(normal));
            }
            return;
        };
        let frame = self.frame();
        let mut offer = |index: usize, local: Wide<D>| {
            let normal = frame.rotate(local);
            let height = kind.extent(local) + wide(self.pose.position()).dot(normal);
            if local != Wide::ZERO && point.dot(normal) > height {
                visit(index as u32, normal, height);
            }
        };
        let side = |k: usize| Wide::along(k / 2, [-1.0, 1.0][k % 2]);
        let outline = match kind {
            ShapeView::Cuboid(_) => return (0..2 * D).for_each(|k| offer(k, side(k))),
            ShapeView::Cylinder(_) => return (2..4).for_each(|k| offer(k, side(k))),
            ShapeView::Hull(hull) if D == 3 => {
                let faces = faces_of(hull).iter().enumerate();
                return faces.for_each(|(k, face)| offer(k, wide(face.normal()).resized()));
            }
            ShapeView::Hull(hull) => hull.vertices(),
            ShapeView::Triangle(triangle) => triangle.vertices(),
            ShapeView::Capsule(capsule) if D == 2 => capsule.ends(),
            _ => return,
        };
        // An edge in the plane, like a triangle in space, has a side each way.
        let corner = |k: usize| wide(outline[k % outline.len()]);
        for k in 0..if D == 2 { outline.len() } else { 1 } {
            let normal = front_of([corner(k), corner(k + 1), corner(k + 2)]);
            for normal in [normal, -normal] {
                if D == 3 || (corner(k + 2) - corner(k)).dot(normal) <= 0.0 {
                    offer(k, normal);
                }
            }
        }
    }

    /// The normal of the side of a facet that `point` is on, if it has sides.
    #[inline(always)]
    pub(super) fn face_towards(&self, point: Wide<D>) -> Option<Wide<D>> {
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
