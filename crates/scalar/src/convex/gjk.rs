//! The distance between two cores, by the method of Gilbert, Johnson and Keerthi.

use collide8_geometry::internal::{CacheFields, Real, Vector, cache_fields, pair_cache};
use collide8_geometry::{PairCache, QueryError};

use super::pair::{Gap, ShapePair};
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
        if self.simplex.vertices().is_empty() {
            let first = pair.support(self.direction)?;
            self.simplex.push(first);
            self.iterations += 1;
        }
        self.size = self
            .simplex
            .vertices()
            .iter()
            .fold(0.0, |size, vertex| size.greater(pair.size_at(vertex)));
        self.direction = self.simplex.reduce(Vector::ZERO, false);
        trace(self);
        let precision = pair.precision();
        // Lengths along `direction` come multiplied by its length, so squares are compared.
        let square = |x: f64| x * x;
        let mut previous = f64::INFINITY;
        for remaining in (0..MAX_ITERATIONS).rev() {
            let squared = self.direction.length_squared();
            if squared <= square(enough + precision * self.size) {
                return Ok(self.touching());
            }
            let vertex = pair.support(self.direction)?;
            self.iterations += 1;
            self.size = self.size.greater(pair.size_at(&vertex));
            let tolerance = precision * self.size;
            let clearance = -self.direction.dot(vertex.difference);
            if clearance * clearance.abs() > square(cutoff + tolerance) * squared {
                return Ok(Proximity::Beyond);
            }
            let doubt = square((squared - clearance).greater(0.0));
            if doubt <= square(tolerance) * squared {
                return Ok(self.apart(squared, enough + tolerance));
            }
            if squared >= previous || remaining == 0 {
                let tolerance = pair.stalled_precision() * self.size;
                if doubt <= square(tolerance) * squared {
                    return Ok(self.apart(squared, enough));
                }
                if squared <= square(tolerance) {
                    return Ok(self.touching());
                }
            }
            previous = previous.lesser(squared);
            self.simplex.push(vertex);
            self.direction = self.simplex.reduce(Vector::ZERO, true);
            trace(self);
        }
        Err(QueryError::NotConverged)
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
