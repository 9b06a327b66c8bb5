//! The distance between two cores: the Gilbert-Johnson-Keerthi algorithm (GJK).
//!
//! That distance is the one from the origin to the Minkowski difference A - B. A simplex of support
//! points stands in for the difference. With d the step from the simplex's nearest point to the
//! origin, and w the support point along d,
//!
//! ```text
//! -d · w / |d|  <=  distance  <=  |d|
//! ```
//!
//! Each iteration finds the support point, tests whether the bounds have met, and adds the point to
//! the simplex, which then drops the vertices that its nearest point does not need.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::{CacheFields, cache_fields, pair_cache};
use collide8_geometry::{PairCache, QueryError};

use super::pair::{Gap, ShapePair, Vertex};
use super::simplex::Simplex;
use crate::precise::vector::Wide;

/// Polytopes take about five iterations, and curved cores some tens.
pub const MAX_ITERATIONS: u32 = 256;

/// How near two cores are.
#[derive(Clone, Copy)]
pub enum Proximity<const D: usize> {
    /// Farther apart than the cutoff.
    Beyond,
    /// Apart by this gap.
    Apart(Gap<D>),
    /// Touching, or as near as was asked: a point of A's core, and the step from it to B's.
    Touching(Wide<D>, Wide<D>),
}

/// A search for the point of A - B that is nearest to the origin.
pub struct Gjk<const D: usize> {
    pub simplex: Simplex<D>,
    /// From the simplex to the origin, which is also from A to B.
    pub direction: Wide<D>,
    /// The size of the largest numbers met, which tolerances are relative to.
    pub size: f64,
    pub iterations: u32,
}

impl<const D: usize> Gjk<D> {
    /// A search that starts along the line between the positions.
    #[inline(always)]
    pub fn new(pair: &ShapePair<D>) -> Self {
        Self { simplex: Simplex::EMPTY, direction: pair.translation, size: 0.0, iterations: 0 }
    }

    /// Starts where a cached search ended. Vertices are looked up afresh, so whatever the cache
    /// holds, the simplex lies in A - B.
    #[inline(always)]
    pub fn resume(&mut self, pair: &ShapePair<D>, cache: &PairCache<D>) {
        let cache = cache_fields(cache);
        if cache.direction != Vector::ZERO && cache.direction.is_in_range() {
            self.direction = cache.direction.widened();
        }
        for &indices in cache.vertices.iter().take(cache.count as usize) {
            if let Some(vertex) = pair.vertex(indices) {
                self.simplex.push(vertex);
            }
        }
    }

    /// What a later search needs in order to resume from here.
    #[inline(always)]
    pub fn cache(&self) -> PairCache<D> {
        let direction = self.direction.normalized().unwrap_or(Vector::ZERO).narrowed();
        let mut fields = CacheFields { count: 0, vertices: [[0; 2]; D], direction };
        for (slot, vertex) in fields.vertices.iter_mut().zip(self.simplex.vertices()) {
            *slot = vertex.indices;
            fields.count += 1;
        }
        pair_cache(fields)
    }

    /// Searches until the distance is known, or is known to be at most `enough` or above `cutoff`.
    pub fn run(
        &mut self,
        pair: &ShapePair<D>,
        enough: f64,
        cutoff: f64,
    ) -> Result<Proximity<D>, QueryError> {
        self.run_traced(pair, enough, cutoff, |_| {})
    }

    /// As [`run`](Self::run), calling `trace` after each change to the simplex.
    #[inline(always)]
    pub fn run_traced(
        &mut self,
        pair: &ShapePair<D>,
        enough: f64,
        cutoff: f64,
        mut trace: impl FnMut(&Self),
    ) -> Result<Proximity<D>, QueryError> {
        self.start(pair)?;
        trace(self);
        let precision = pair.precision();
        let mut least_squared = f64::INFINITY;
        for remaining in (0..MAX_ITERATIONS).rev() {
            let squared = self.direction.length_squared();
            if squared <= square(enough + precision * self.size) {
                return Ok(self.touching());
            }

            let vertex = self.support_point(pair)?;
            let bounds =
                DistanceBounds { squared, scaled_lower: -self.direction.dot(vertex.difference) };
            let tolerance = precision * self.size;
            if bounds.are_above(cutoff + tolerance) {
                return Ok(Proximity::Beyond);
            }
            if bounds.meet(tolerance) {
                return Ok(self.apart(squared, enough + tolerance));
            }

            // Exact arithmetic gets nearer each time. Where rounding does not, settle for less.
            if squared >= least_squared || remaining == 0 {
                let tolerance = pair.stalled_precision() * self.size;
                if bounds.meet(tolerance) {
                    return Ok(self.apart(squared, enough));
                }
                if squared <= square(tolerance) {
                    return Ok(self.touching());
                }
            }
            least_squared = least_squared.lesser(squared);

            self.update_simplex(vertex);
            trace(self);
        }
        Err(QueryError::NotConverged)
    }

    /// Finds the nearest point of the cached simplex, or of a first support point.
    #[inline(always)]
    fn start(&mut self, pair: &ShapePair<D>) -> Result<(), QueryError> {
        if self.simplex.vertices().is_empty() {
            self.simplex.push(pair.support(self.direction)?);
            self.iterations += 1;
        }
        let sizes = self.simplex.vertices().iter().map(|vertex| pair.size_at(vertex));
        self.size = sizes.fold(0.0, f64::greater);
        self.direction = self.simplex.reduce(Vector::ZERO, false);
        Ok(())
    }

    /// The point of A - B that is farthest towards the origin, as seen from the simplex.
    #[inline(always)]
    fn support_point(&mut self, pair: &ShapePair<D>) -> Result<Vertex<D>, QueryError> {
        let vertex = pair.support(self.direction)?;
        self.iterations += 1;
        self.size = self.size.greater(pair.size_at(&vertex));
        Ok(vertex)
    }

    #[inline(always)]
    fn update_simplex(&mut self, vertex: Vertex<D>) {
        self.simplex.push(vertex);
        self.direction = self.simplex.reduce(Vector::ZERO, true);
    }

    #[inline(always)]
    fn touching(&self) -> Proximity<D> {
        Proximity::Touching(self.simplex.witness(), self.direction)
    }

    #[inline(always)]
    fn apart(&self, squared: f64, enough: f64) -> Proximity<D> {
        let separation = squared.root();
        if separation <= enough {
            return self.touching();
        }
        let normal = self.direction / separation;
        Proximity::Apart(Gap { normal, separation, witness: self.simplex.witness() })
    }
}

/// Both bounds on the distance, multiplied by |d| so that no root is needed.
struct DistanceBounds {
    /// d · d, the upper one.
    squared: f64,
    /// -d · w, the lower one.
    scaled_lower: f64,
}

impl DistanceBounds {
    /// Whether the distance is surely more than `limit`.
    #[inline(always)]
    fn are_above(&self, limit: f64) -> bool {
        self.scaled_lower * self.scaled_lower.abs() > square(limit) * self.squared
    }

    /// Whether they are within `tolerance` of each other.
    #[inline(always)]
    fn meet(&self, tolerance: f64) -> bool {
        square((self.squared - self.scaled_lower).greater(0.0)) <= square(tolerance) * self.squared
    }
}

#[inline(always)]
fn square(x: f64) -> f64 {
    x * x
}
