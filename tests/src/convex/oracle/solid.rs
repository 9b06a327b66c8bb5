//! Convex shapes as lists of features.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::point::{Point, Turn};

/// The hull of some points (its core), grown by a radius.
#[derive(Clone, Debug)]
pub struct Solid {
    pub(super) dimension: usize,
    pub(super) points: Vec<Point>,
    pub(super) radius: f64,
    features: Arc<Features>,
}

/// Segments and triangles in the core, among which are all of its edges and faces.
#[derive(Debug, Default)]
struct Features {
    edges: Vec<[usize; 2]>,
    triangles: Vec<[usize; 3]>,
}

impl Solid {
    /// Finds the surface by trying every line or plane through the points.
    pub fn new<const D: usize>(cloud: &[[f32; D]], radius: f32) -> Self {
        let mut points: Vec<Point> = Vec::new();
        for &point in cloud {
            if !points.contains(&point.into()) {
                points.push(point.into());
            }
        }
        let count = points.len();
        let pairs = || (0..count).flat_map(|i| (i + 1..count).map(move |j| [i, j]));
        let slack = 1e-13 * points.iter().map(|&p| (p - points[0]).length()).fold(0.0, f64::max);
        let supports = |origin: usize, u: Point, v: Point| {
            u.common_normal(v).is_some_and(|normal| {
                let mut heights = points.iter().map(|&p| (p - points[origin]).dot(normal));
                heights.clone().all(|height| height <= slack) || heights.all(|h| h >= -slack)
            })
        };

        let mut features = Features::default();
        if D == 2 {
            features
                .edges
                .extend(pairs().filter(|&[i, j]| supports(i, points[j] - points[i], Point::Z)));
        } else {
            let triples = pairs().flat_map(|[i, j]| (j + 1..count).map(move |k| [i, j, k]));
            features
                .triangles
                .extend(triples.filter(|&[i, j, k]| {
                    supports(i, points[j] - points[i], points[k] - points[i])
                }));
            let sides = features.triangles.iter().flat_map(|&[i, j, k]| [[i, j], [j, k], [i, k]]);
            features.edges.extend(sides.collect::<BTreeSet<_>>());
        }
        // Points on a line, even only to rounding, have no planes to find their ends by.
        let length = |&[i, j]: &[usize; 2]| (points[j] - points[i]).length();
        features
            .edges
            .push(pairs().max_by(|p, q| length(p).total_cmp(&length(q))).unwrap_or([0, 0]));
        Self { dimension: D, points, radius: radius.into(), features: Arc::new(features) }
    }

    /// Turned about the origin, then moved.
    pub fn placed(&self, turn: Turn, position: Point) -> Self {
        let points = self.points.iter().map(|&point| turn.apply(point) + position).collect();
        Self { points, features: self.features.clone(), ..*self }
    }

    /// Moved by `step`.
    pub fn moved(&self, step: Point) -> Self {
        self.placed(Turn::IDENTITY, step)
    }

    /// All that this covers on its way along `step`.
    pub fn swept(&self, step: Point) -> Self {
        let count = self.points.len();
        let Features { edges, triangles } = &*self.features;
        let mut swept = Features::default();
        swept.edges.extend((0..count).map(|i| [i, i + count]));
        swept.triangles.extend(triangles.iter().flat_map(|&t| [t, t.map(|i| i + count)]));
        for &[i, j] in edges {
            swept.edges.extend([[i, j], [i + count, j + count]]);
            if self.dimension == 3 {
                swept.triangles.extend([[i, j, j + count], [i, j + count, i + count]]);
            }
        }
        let points = [self.points.clone(), self.moved(step).points].concat();
        Self { points, features: Arc::new(swept), ..*self }
    }

    /// The points of the core.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The rounding radius.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// How far it reaches from `center`.
    pub fn reach_from(&self, center: Point) -> f64 {
        self.points.iter().map(|&point| (point - center).length()).fold(0.0, f64::max) + self.radius
    }

    /// The point of the core that is farthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Point) -> Point {
        let (mut best, mut highest) = (Point::ZERO, f64::NEG_INFINITY);
        for &point in &self.points {
            let height = point.dot(direction);
            if height > highest {
                (best, highest) = (point, height);
            }
        }
        best
    }

    pub(super) fn edges(&self) -> Vec<[Point; 2]> {
        self.features.edges.iter().map(|&[i, j]| [self.points[i], self.points[j]]).collect()
    }

    pub(super) fn triangles(&self) -> Vec<[Point; 3]> {
        let corners = |&[i, j, k]: &[usize; 3]| [self.points[i], self.points[j], self.points[k]];
        self.features.triangles.iter().map(corners).collect()
    }

    /// A single point in the same dimension.
    pub(super) fn point_like(&self, point: Point) -> Self {
        let features = Arc::new(Features { edges: vec![[0, 0]], triangles: Vec::new() });
        Self { dimension: self.dimension, points: vec![point], radius: 0.0, features }
    }
}
