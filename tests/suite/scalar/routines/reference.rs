//! A brute-force answer to every query: try each direction that could be the best.

use std::array::from_fn;

use collide8::{Aabb, Ball, Cuboid, Hit, Pose, Triangle};
use collide8_geometry::internal::math::{Vector, rotation_of};

pub type Wide<const D: usize> = Vector<D, f64>;

pub fn wide<const D: usize>(v: [f32; D]) -> Wide<D> {
    Vector(v).widened()
}

/// The points within a radius of the convex hull of some points.
#[derive(Clone, Debug)]
pub struct Body<const D: usize> {
    points: Vec<Wide<D>>,
    /// At least the directions of the hull's edges.
    edges: Vec<Wide<D>>,
    radius: f64,
}

impl<const D: usize> Body<D> {
    pub fn new(points: &[[f32; D]], radius: f32) -> Self {
        let points: Vec<_> = points.iter().copied().map(wide).collect();
        let pairs = (0..points.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let edges = pairs.map(|(i, j)| points[i] - points[j]).collect();
        Self { points, edges, radius: radius.into() }
    }

    pub fn point(point: [f32; D]) -> Self {
        Self::new(&[point], 0.0)
    }

    pub fn ball(ball: &Ball<D>) -> Self {
        Self::new(&[ball.center()], ball.radius())
    }

    pub fn triangle(triangle: &Triangle<D>) -> Self {
        Self::new(triangle.vertices(), triangle.radius())
    }

    pub fn aabb(aabb: &Aabb<D>) -> Self {
        let corner = |i: usize| wide(from_fn(|k| [aabb.min(), aabb.max()][i >> k & 1][k]));
        let edges = (0..D).map(|k| Wide::along(k, 1.0)).collect();
        Self { points: (0..1 << D).map(corner).collect(), edges, radius: 0.0 }
    }

    pub fn cuboid(cuboid: &Cuboid<D>, pose: &Pose<D>) -> Self {
        let core = Self::aabb(&Aabb::from_center([0.0; D], cuboid.half_extents()));
        Self { radius: cuboid.radius().into(), ..core }.placed(pose)
    }

    pub fn placed(mut self, pose: &Pose<D>) -> Self {
        let matrix = rotation_of(pose).matrix::<f64>();
        self.points.iter_mut().chain(&mut self.edges).for_each(|v| *v = matrix.rotate(*v));
        self.moved(wide(pose.position()))
    }

    pub fn moved(&self, by: Wide<D>) -> Self {
        Self { points: self.points.iter().map(|&point| point + by).collect(), ..self.clone() }
    }

    /// All that the body passes through as it moves.
    fn swept(&self, by: Wide<D>) -> Self {
        let mut swept = self.moved(by);
        swept.points.extend(&self.points);
        swept.edges.push(by);
        swept
    }

    /// The lowest and highest heights along a unit vector, above `origin`.
    pub fn shadow(&self, origin: Wide<D>, direction: Wide<D>) -> [f64; 2] {
        let heights = self.points.iter().map(|&point| direction.dot(point - origin));
        let (low, high) = heights.fold((f64::MAX, f64::MIN), |(a, b), x| (a.min(x), b.max(x)));
        [low - self.radius, high + self.radius]
    }

    /// How far `other` is beyond this body along a direction.
    pub fn gap_along(&self, other: &Self, direction: Wide<D>) -> f64 {
        let Some(unit) = direction.normalized() else { return f64::MIN };
        other.shadow(self.points[0], unit)[0] - self.shadow(self.points[0], unit)[1]
    }

    /// The distance to `other`, or minus the depth of their overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        let mut edges: Vec<Wide<3>> =
            self.edges.iter().chain(&other.edges).map(|edge| edge.resized()).collect();
        edges.extend([Wide::along(0, 1.0), Wide::along(2, 1.0)]);
        let mut directions = Vec::new();
        for (i, &edge) in edges.iter().enumerate() {
            directions.extend(edges[..i].iter().map(|&other| edge.cross(other)));
        }
        for between in self.points.iter().flat_map(|&a| other.points.iter().map(move |&b| b - a)) {
            let between = between.resized::<3>();
            directions.push(between);
            directions.extend(edges.iter().map(|&edge| edge.cross(between).cross(edge)));
        }
        let both_ways = directions.into_iter().flat_map(|v| [v.resized(), -v.resized()]);
        both_ways.map(|direction| self.gap_along(other, direction)).fold(f64::MIN, f64::max)
    }
}

/// How wrong an answer may be.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// For lengths, which do not depend on where the shapes are.
    pub length: f64,
    /// For world points, which are rounded where they are.
    pub point: f64,
    /// Shapes with a gap below this must be found to touch.
    pub must_touch: f64,
}

impl Tolerance {
    #[track_caller]
    pub fn check_overlap(self, answer: bool, gap: f64, case: &dyn std::fmt::Debug) {
        let is_right = if answer { gap <= self.length } else { gap > self.must_touch };
        assert!(is_right, "overlap is {answer} at a gap of {gap}: {case:?}");
    }

    /// Checks a cast over fractions 0 to 1 of two bodies with their translations.
    #[track_caller]
    pub fn check_cast<const D: usize>(
        self,
        answer: Option<Hit<D>>,
        (a, move_a): (&Body<D>, [f32; D]),
        (b, move_b): (&Body<D>, [f32; D]),
    ) {
        let case = (answer, a, move_a, b, move_b);
        let step = wide(move_b) - wide(move_a);
        self.check_overlap(answer.is_some(), a.gap(&b.swept(step)), &case);
        let Some(hit) = answer else { return };
        self.check_overlap(hit.started_in_overlap(), a.gap(b), &case);

        let fraction = f64::from(hit.fraction());
        let (a_then, b_then) = (a.moved(wide(move_a) * fraction), b.moved(wide(move_b) * fraction));
        let point = Body::point(hit.point());
        assert!(a_then.gap(&point).max(b_then.gap(&point)) <= self.point, "bad point: {case:?}");
        let Some(normal) = hit.normal().map(wide) else { return assert_eq!(fraction, 0.0) };
        // A plane that parts them, and that B is not leaving, proves that no touch came earlier.
        assert!(a_then.gap(&b_then) <= self.length, "early: {case:?}");
        assert!(a_then.gap_along(&b_then, normal) >= -self.length, "late or askew: {case:?}");
        assert!(normal.dot(step) <= self.length, "leaving: {case:?}");
        assert!((normal.length() - 1.0).abs() < 1e-6, "not a unit normal: {case:?}");
    }
}

#[track_caller]
pub fn assert_near<const D: usize>(actual: [f32; D], expected: [f32; D]) {
    let error = (wide(actual) - wide(expected)).length();
    assert!(error <= 1e-6 * (1.0 + wide(expected).length()), "{actual:?} is not {expected:?}");
}
