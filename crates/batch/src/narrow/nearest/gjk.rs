//! The Gilbert-Johnson-Keerthi (GJK) distance algorithm, on eight pairs at once.
//!
//! The distance between two cores is that from the origin to their Minkowski difference B - A. GJK
//! keeps a simplex of its vertices. With n the unit direction to the simplex's nearest point:
//!
//! ```text
//! upper = n . (any point of the simplex)
//! w     = support(B, -n) - support(A, n)     the support point of B - A towards the origin
//! lower = n . w                              the gap between the cores along n
//! ```
//!
//! Each iteration finds w, tests for convergence, and replaces the simplex with its feature at w that
//! is nearest to the origin. A mask holds the lanes that are still live, and the others keep their
//! state. The upper bound trusts n, so `prove` checks it against a point of the simplex afterwards.

use collide8_geometry::PairCache;
use collide8_geometry::internal::results::{CacheFields, cache_fields, pair_cache};

use super::bounds::{DistanceBounds, Termination};
use super::kept_points::KeptPoints;
use super::simplex::Simplex;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors, set_bits};
use crate::narrow::block::Block;
use crate::narrow::class::Class;

/// Few pairs take ten. One that has not converged after this many falls back to the scalar crate.
const MAX_ITERATIONS: usize = 20;
/// On an ellipsoid, an iteration only about halves the error.
const MAX_SMOOTH_ITERATIONS: usize = 32;

/// The state of GJK for eight pairs.
pub struct Gjk<L: Lanes, const D: usize> {
    pub bounds: DistanceBounds<L, D>,
    pub iterations: Ints<L>,
    pub simplex: Simplex<L, D>,
    /// The lanes that started from a cache that was not empty.
    pub is_warm: Mask<L>,
    /// The last support point. With the simplex, it encloses the origin in the `enclosed` lanes.
    support: Vectors<L, D>,
    support_id: Ints<L>,
    enclosed: Mask<L>,
    /// Whether that is still the support point along the normal.
    is_support_current: bool,
    weights: [Floats<L>; D],
    /// For A and B, if they are ellipsoids.
    kept: [KeptPoints<L, D>; 2],
}

impl<L: Lanes, const D: usize> Gjk<L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        let (zero, none) = (Vectors::zero(), Mask::none());
        let (lower, upper) = (Floats::zero(), Floats::zero());
        Self {
            bounds: DistanceBounds {
                normal: zero,
                lower,
                upper,
                on_a: zero,
                step: zero,
                is_proven: none,
                is_steady: none,
            },
            iterations: Ints::splat(0),
            simplex: Simplex::empty(),
            is_warm: none,
            support: zero,
            support_id: Ints::splat(0),
            enclosed: none,
            is_support_current: false,
            weights: [Floats::zero(); D],
            kept: [KeptPoints::new(); 2],
        }
    }

    /// Starts on a new block, from the caches if there are any.
    #[inline(always)]
    pub fn start(&mut self, block: &Block<'_, L, D>, caches: Option<&[PairCache<D>]>) {
        (self.simplex, self.iterations, self.support_id) =
            (Simplex::empty(), Ints::splat(0), Ints::splat(0));
        (self.bounds.normal, self.is_support_current) = (Vectors::unit(0), false);
        self.aim(block.place_point(block.b.center) - block.a.center);
        if let Some(caches) = caches {
            self.warm_start(block, caches);
        }
    }

    /// Looks first along `direction`, in the lanes where that is one.
    #[inline(always)]
    pub fn aim(&mut self, direction: Vectors<L, D>) {
        let squared = direction.length_squared();
        let is_direction = squared.ge(f32::MIN_POSITIVE) & squared.le(f32::MAX);
        self.bounds.normal =
            Vectors::select(is_direction, direction / squared.sqrt(), self.bounds.normal);
    }

    /// Takes the direction and the simplex that each pair ended with last time.
    fn warm_start(&mut self, block: &Block<'_, L, D>, caches: &[PairCache<D>]) {
        L::enter(
            #[inline(always)]
            || {
                let cache = |lane: usize| cache_fields(&caches[block.position(lane)]);
                let direction = Vectors::from_fn(
                    #[inline(always)]
                    |k| {
                        Floats::from_fn(
                            #[inline(always)]
                            |lane| cache(lane).direction[k],
                        )
                    },
                );
                self.aim(direction);
                self.is_warm = direction.length_squared().gt(0.0);
                if block.a.class == Class::Ellipsoid {
                    return;
                }
                let count = Ints::<L>::from_fn(
                    #[inline(always)]
                    |lane| cache(lane).count,
                );
                for slot in 0..D {
                    // Any two vertices give a point of B - A, so a foreign cache does no harm.
                    let of_a = Ints::from_fn(
                        #[inline(always)]
                        |lane| cache(lane).vertices[slot][0],
                    )
                    .lesser(block.a.last);
                    let of_b = Ints::from_fn(
                        #[inline(always)]
                        |lane| cache(lane).vertices[slot][1],
                    )
                    .lesser(block.b.last);
                    let is_empty = count.lesser(slot as u32).eq(count);
                    self.simplex.ids[slot] = of_a << 16 | of_b | is_empty.to_ints();
                }
                self.simplex.max_len = D;
                self.follow(block);
            },
        );
    }

    /// The point of A in a point of the simplex. An empty slot gives some vertex.
    #[inline(always)]
    pub fn vertex_of_a(&self, block: &Block<'_, L, D>, id: Ints<L>) -> Vectors<L, D> {
        self.kept[0].vertex(&block.a, id >> 16)
    }

    /// Moves the simplex to where its vertices now are.
    pub fn follow(&mut self, block: &Block<'_, L, D>) {
        L::enter(
            #[inline(always)]
            || {
                for slot in 0..D {
                    let id = self.simplex.ids[slot];
                    let (of_a, of_b) =
                        (self.vertex_of_a(block, id), self.kept[1].vertex(&block.b, id & 0xFFFF));
                    self.simplex.points[slot] =
                        (block.place_point(of_b) - of_a).nan_where(!self.simplex.is_filled(slot));
                }
            },
        );
    }

    /// Follows B as it moves by `step` in the `live` lanes, each of which stopped on a lower bound.
    #[inline(always)]
    pub fn shift(&mut self, step: Vectors<L, D>, live: Mask<L>) {
        for point in &mut self.simplex.points {
            *point = Vectors::select(live, *point + step, *point);
        }
        (self.support, self.is_support_current) =
            (Vectors::select(live, self.support + step, self.support), true);
    }

    /// The gap along the normal. The next run starts from the support point that gives it.
    #[inline(always)]
    pub fn look_along_normal(&mut self, block: &Block<'_, L, D>) -> Floats<L> {
        self.find_support_point(block, self.bounds.normal, block.live);
        self.is_support_current = true;
        self.bounds.normal.dot(self.support)
    }

    /// Iterates from the current simplex and normal, in the `live` lanes.
    pub fn run(&mut self, block: &Block<'_, L, D>, live: Mask<L>, termination: &Termination<L>) {
        L::enter(
            #[inline(always)]
            || {
                let mut live = live;
                // The shapes may have moved, so the old simplex bounds nothing until it is solved again.
                self.bounds.upper = live.select(f32::INFINITY, self.bounds.upper);
                self.enclosed = self.enclosed & !live;
                // Of any length, so that finding a support point need not wait for a square root.
                let mut direction = self.bounds.normal;
                let is_smooth = block.a.class == Class::Ellipsoid;
                let most = if is_smooth { MAX_SMOOTH_ITERATIONS } else { MAX_ITERATIONS };
                for iteration in 0..most {
                    if !core::mem::take(&mut self.is_support_current) {
                        self.find_support_point(block, direction, live);
                    }
                    let lower = self.update_lower_bound(live);

                    live = live & termination.is_open(lower, self.bounds.upper, block.tolerance);
                    // A support point that comes again cannot bring the simplex nearer.
                    if iteration > 0 {
                        live = live & !self.simplex.holds(self.support_id);
                    }
                    if !live.any() || iteration + 1 == most {
                        break;
                    }

                    let enclosed = self.update_simplex(block, lower, live);
                    (live, direction) = (live & !enclosed, self.simplex.direction());
                    let upper = self.update_upper_bound(direction, live, enclosed);
                    live = live & upper.gt(termination.within);
                    if !live.any() {
                        break;
                    }
                }
            },
        );
    }

    /// Finds the vertex of B - A that is lowest along `direction`.
    #[inline(always)]
    fn find_support_point(
        &mut self,
        block: &Block<'_, L, D>,
        direction: Vectors<L, D>,
        live: Mask<L>,
    ) {
        let mut of_a = block.a.support(direction, live.bits());
        let mut of_b = block.b.support(block.rotation.unrotate(-direction), live.bits());
        if block.a.class == Class::Ellipsoid {
            of_a.index = self.kept[0].keep(&of_a.point, &self.simplex, live);
            if block.b.class == Class::Ellipsoid {
                of_b.index = self.kept[1].keep(&of_b.point, &self.simplex, live);
            }
        }
        let point = block.place_point(of_b.point) - of_a.point;
        self.support = Vectors::select(live, point, self.support);
        self.support_id = live.select_ints(of_a.index << 16 | of_b.index, self.support_id);
    }

    /// Measures the gap along the normal, and counts the iteration.
    #[inline(always)]
    fn update_lower_bound(&mut self, live: Mask<L>) -> Floats<L> {
        let lower = self.bounds.normal.dot(self.support);
        self.bounds.lower = live.select(lower, self.bounds.lower);
        self.iterations = self.iterations.tally(live);
        lower
    }

    /// Adds the support point to the simplex, and returns the lanes where they enclose the origin.
    #[inline(always)]
    fn update_simplex(
        &mut self,
        block: &Block<'_, L, D>,
        lower: Floats<L>,
        live: Mask<L>,
    ) -> Mask<L> {
        // Cores that an axis parts do not overlap, whatever a thin simplex says.
        let may_enclose = lower.le(block.tolerance);
        let enclosed =
            self.simplex.add(self.support, self.support_id, live, may_enclose, block.tolerance);
        self.enclosed = self.enclosed | enclosed;
        if cfg!(feature = "check-invariants") {
            self.simplex.check(live & !enclosed, self.support_id);
        }
        enclosed
    }

    /// Turns the normal to `direction`, and measures the simplex along it.
    #[inline(always)]
    fn update_upper_bound(
        &mut self,
        direction: Vectors<L, D>,
        live: Mask<L>,
        enclosed: Mask<L>,
    ) -> Floats<L> {
        let (bounds, normal) = (&mut self.bounds, direction.surely_normalized());
        // With the origin on the simplex there is no direction, and the NaN becomes 0.
        let upper = normal.dot(self.simplex.points[0]).greater(0.0);
        bounds.upper = live.select(upper, bounds.upper.only(!enclosed));
        bounds.normal = Vectors::select(live & upper.gt(0.0), normal, bounds.normal);
        // A lower bound belongs to the normal that it was measured along.
        bounds.lower = live.select(f32::NEG_INFINITY, bounds.lower);
        upper
    }

    /// Checks the upper bound against a point of the simplex, and updates the caches.
    pub fn prove(&mut self, block: &Block<'_, L, D>, caches: Option<&mut [PairCache<D>]>) {
        L::enter(
            #[inline(always)]
            || {
                let (bounds, simplex) = (&mut self.bounds, &self.simplex);
                let target = bounds.normal * bounds.upper;
                let (weights, thickness) = simplex.weights(self.support, self.enclosed, target);
                let mut step = simplex.points[0];
                for i in 0..D {
                    let point = if i + 1 < D { simplex.points[i + 1] } else { self.support };
                    step =
                        step + ((point - simplex.points[0]) * weights[i]).only(weights[i].gt(0.0));
                }
                (self.weights, bounds.step) = (weights, step);
                bounds.is_proven = block.live & (step - target).length().le(block.tolerance * 1.5);
                bounds.is_steady =
                    DistanceBounds::<L, D>::is_wide(block, bounds.upper.greater(thickness));
                if let Some(caches) = caches {
                    self.store_caches(block, caches);
                }
            },
        );
    }

    /// Finds the point of A that goes with the step that was proven.
    pub fn find_witness(&mut self, block: &Block<'_, L, D>) {
        L::enter(
            #[inline(always)]
            || {
                let first = self.vertex_of_a(block, self.simplex.ids[0]);
                self.bounds.on_a = first;
                for i in 0..D {
                    let id = if i + 1 < D { self.simplex.ids[i + 1] } else { self.support_id };
                    self.bounds.on_a =
                        self.bounds.on_a + (self.vertex_of_a(block, id) - first) * self.weights[i];
                }
            },
        );
    }

    #[inline(always)]
    fn store_caches(&self, block: &Block<'_, L, D>, caches: &mut [PairCache<D>]) {
        for lane in set_bits(block.live.bits()) {
            let mut fields = CacheFields {
                count: 0,
                vertices: [[0; 2]; D],
                direction: self.bounds.normal.lane(lane),
            };
            for slot in 0..D {
                let id = self.simplex.ids[slot].lane(lane);
                fields.vertices[slot] = [id >> 16, id & 0xFFFF];
                fields.count += u32::from(id != u32::MAX);
            }
            caches[block.position(lane)] = pair_cache(fields);
        }
    }
}
