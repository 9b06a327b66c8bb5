//! The vertices of EPA's polytope.

use arrayvec::ArrayVec;
use collide8_geometry::QueryError;

use super::polytope::{Facet, MAX_VERTICES};
use crate::convex::pair::{ShapePair, Vertex};
use crate::precise::vector::Wide;

/// Few polytopes have more vertices than this.
const KEPT_WHOLE: usize = 32;

/// Only the witness needs more of a vertex than its point. So to spare the stack, the later vertices
/// keep the facet that they were found from, and are found again.
pub struct Vertices<const D: usize> {
    /// The first ones, starting with the simplex.
    pub whole: ArrayVec<Vertex<D>, KEPT_WHOLE>,
    /// Each one's point of A - B, once the simplex is complete.
    pub points: ArrayVec<Wide<D>, MAX_VERTICES>,
    /// For each that is not whole, the corners of the facet along whose normal it is the support.
    facets: ArrayVec<[u16; D], { MAX_VERTICES - KEPT_WHOLE }>,
}

impl<const D: usize> Vertices<D> {
    #[inline]
    pub fn new() -> Self {
        Self { whole: ArrayVec::new(), points: ArrayVec::new(), facets: ArrayVec::new() }
    }

    /// Adds the support point along the normal of `facet`, and says whether there was room.
    #[inline]
    pub fn push(&mut self, vertex: Vertex<D>, facet: &Facet<D>) -> bool {
        let has_room = self.points.try_push(vertex.difference).is_ok();
        if has_room && self.whole.try_push(vertex).is_err() {
            self.facets.push(facet.corners);
        }
        has_room
    }

    #[inline]
    pub fn get(&self, index: usize, pair: &ShapePair<D>) -> Result<Vertex<D>, QueryError> {
        match self.whole.get(index) {
            Some(&vertex) => Ok(vertex),
            None => pair.support(Facet::new(self.facets[index - KEPT_WHOLE], &self.points).normal),
        }
    }
}
