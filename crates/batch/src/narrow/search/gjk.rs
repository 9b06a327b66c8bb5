//! GJK on eight pairs at once, under a mask of the lanes that are still searching.

use collide8_geometry::PairCache;
use collide8_geometry::internal::{CacheFields, cache_fields, pair_cache};

use super::simplex::Simplex;
use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors, set_bits};
use crate::narrow::block::Block;

/// Few pairs take ten. One that is still searching after this many holds up its block no longer.
const MAX_ITERATIONS: usize = 20;

/// When a lane may stop short of the exact distance.
pub struct Goal<L: Lanes> {
    /// The cores are farther apart than this.
    pub beyond: Floats<L>,
    /// They are no farther apart than this.
    pub within: Floats<L>,
    /// The bounds differ by no more than this times the room between `within` and the lower one.
    pub slack: f32,
}

impl<L: Lanes> Goal<L> {
    /// Stops where the shapes are seen to touch, or their cores to be `beyond` apart.
    #[inline(always)]
    pub fn touch<const D: usize>(block: &Block<'_, L, D>, beyond: Floats<L>) -> Self {
        // Radii that only just reach are left to the scalar crate, which rounds less.
        Self { beyond, within: (block.radii - block.noise).greater(block.noise * 0.5), slack: 0.0 }
    }
}

/// What a search has found out about the cores.
#[derive(Clone, Copy)]
pub struct Reading<L: Lanes, const D: usize> {
    /// From A to B. It is meaningless where the cores touch.
    pub normal: Vectors<L, D>,
    /// The gap along that normal.
    pub lower: Floats<L>,
    pub upper: Floats<L>,
    /// Once finished: a point of A, and the step from there to a point of B.
    pub on_a: Vectors<L, D>,
    pub step: Vectors<L, D>,
    /// Once finished: whether that step bears out the upper bound.
    pub is_proven: Mask<L>,
    /// Once finished: whether rounding cannot turn the normal by more than about 1/4000 radian.
    pub is_steady: Mask<L>,
}

impl<L: Lanes, const D: usize> Reading<L, D> {
    /// Whether a length is enough to take a direction from.
    #[inline(always)]
    pub fn is_wide(block: &Block<'_, L, D>, length: Floats<L>) -> Mask<L> {
        (length * 1024.0).ge(block.size)
    }

    /// The lanes whose cores are proven to be no farther apart than `distance`.
    #[inline(always)]
    pub fn is_within(&self, distance: Floats<L>) -> Mask<L> {
        self.is_proven & self.upper.le(distance)
    }

    /// The lanes whose cores are apart, with the distance and the normal known in full.
    #[inline(always)]
    pub fn is_exact(&self, block: &Block<'_, L, D>) -> Mask<L> {
        let bounds_meet = (self.upper - self.lower).le(block.noise * 2.0);
        self.is_proven & self.is_steady & bounds_meet & self.lower.gt(block.noise)
    }
}

/// The state of eight searches.
pub struct Gjk<L: Lanes, const D: usize> {
    pub reading: Reading<L, D>,
    pub iterations: Ints<L>,
    pub simplex: Simplex<L, D>,
    /// The last support point. With the simplex, it encloses the origin in the `enclosed` lanes.
    apex: Vectors<L, D>,
    apex_id: Ints<L>,
    enclosed: Mask<L>,
    /// Whether the apex is still the support point along the normal.
    is_apex_current: bool,
    weights: [Floats<L>; D],
}

impl<L: Lanes, const D: usize> Gjk<L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        let (zero, none) = (Vectors::zero(), Mask::none());
        let (lower, upper) = (Floats::zero(), Floats::zero());
        Self {
            reading: Reading {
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
            apex: zero,
            apex_id: Ints::splat(0),
            enclosed: none,
            is_apex_current: false,
            weights: [Floats::zero(); D],
        }
    }

    /// Readies a search of a new block.
    #[inline(always)]
    pub fn start(&mut self, block: &Block<'_, L, D>, caches: Option<&[PairCache<D>]>) {
        (self.simplex, self.iterations, self.apex_id) =
            (Simplex::empty(), Ints::splat(0), Ints::splat(0));
        (self.reading.normal, self.is_apex_current) = (Vectors::unit(0), false);
        self.aim(block.place_point(block.b.center) - block.a.center);
        if let Some(caches) = caches {
            self.resume(block, caches);
        }
    }

    /// Looks first along `direction`, in the lanes where that is one.
    #[inline(always)]
    pub fn aim(&mut self, direction: Vectors<L, D>) {
        let squared = direction.length_squared();
        let is_direction = squared.ge(f32::MIN_POSITIVE) & squared.le(f32::MAX);
        self.reading.normal =
            Vectors::select(is_direction, direction / squared.sqrt(), self.reading.normal);
    }

    fn resume(&mut self, block: &Block<'_, L, D>, caches: &[PairCache<D>]) {
        L::enter(
            #[inline(always)]
            || {
                let cache = |lane: usize| cache_fields(&caches[block.position(lane)]);
                self.aim(Vectors::from_fn(
                    #[inline(always)]
                    |k| {
                        Floats::from_fn(
                            #[inline(always)]
                            |lane| cache(lane).direction[k],
                        )
                    },
                ));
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
                self.simplex.most = D;
                self.follow(block);
            },
        );
    }

    /// The point of A in a point of the simplex. An empty slot gives some vertex.
    #[inline(always)]
    pub fn vertex_of_a(block: &Block<'_, L, D>, id: Ints<L>) -> Vectors<L, D> {
        block.a.vertex((id >> 16).lesser(block.a.last))
    }

    /// Moves the simplex to where its vertices now are.
    pub fn follow(&mut self, block: &Block<'_, L, D>) {
        L::enter(
            #[inline(always)]
            || {
                for slot in 0..D {
                    let id = self.simplex.ids[slot];
                    let (of_a, of_b) = (
                        Self::vertex_of_a(block, id),
                        block.b.vertex((id & 0xFFFF).lesser(block.b.last)),
                    );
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
        (self.apex, self.is_apex_current) =
            (Vectors::select(live, self.apex + step, self.apex), true);
    }

    /// Searches on from the simplex and the normal, in the `live` lanes.
    pub fn run(&mut self, block: &Block<'_, L, D>, live: Mask<L>, goal: &Goal<L>) {
        L::enter(
            #[inline(always)]
            || {
                let (reading, mut live) = (&mut self.reading, live);
                // The shapes may have moved, so the old simplex bounds nothing until it is solved again.
                reading.upper = live.select(f32::INFINITY, reading.upper);
                self.enclosed = self.enclosed & !live;
                // Of any length, so that the search for support points need not wait for a root.
                let mut direction = reading.normal;
                for iteration in 0..MAX_ITERATIONS {
                    let (normal, bits) = (reading.normal, live.bits());
                    if !core::mem::take(&mut self.is_apex_current) {
                        let of_a = block.a.farthest(direction, bits);
                        let of_b = block.b.farthest(block.rotation.unrotate(-direction), bits);
                        self.apex = Vectors::select(
                            live,
                            block.place_point(of_b.point) - of_a.point,
                            self.apex,
                        );
                        self.apex_id =
                            live.select_ints(of_a.index << 16 | of_b.index, self.apex_id);
                    }
                    let lower = normal.dot(self.apex);
                    (reading.lower, self.iterations) =
                        (live.select(lower, reading.lower), self.iterations.tally(live));

                    let allowance = ((lower - goal.within) * goal.slack).greater(block.noise * 0.5);
                    live = live & lower.le(goal.beyond) & (reading.upper - lower).gt(allowance);
                    if iteration > 0 {
                        live = live & !self.simplex.holds(self.apex_id);
                    }
                    if !live.any() || iteration + 1 == MAX_ITERATIONS {
                        break;
                    }

                    let enclosed = self.simplex.add(
                        self.apex,
                        self.apex_id,
                        live,
                        lower.le(block.noise),
                        block.noise,
                    );
                    (self.enclosed, live) = (self.enclosed | enclosed, live & !enclosed);
                    direction = self.simplex.direction();
                    let normal = direction.surely_normalized();
                    // With the origin on the simplex there is no direction, and the NaN becomes 0.
                    let upper = normal.dot(self.simplex.points[0]).greater(0.0);
                    reading.upper = live.select(upper, reading.upper.only(!enclosed));
                    reading.normal = Vectors::select(live & upper.gt(0.0), normal, reading.normal);
                    // A lower bound belongs to the normal that it was measured along.
                    reading.lower = live.select(f32::NEG_INFINITY, reading.lower);
                    live = live & upper.gt(goal.within);
                    if !live.any() {
                        break;
                    }
                }
            },
        );
    }

    /// Checks the upper bound against a point of the simplex, and updates the caches.
    pub fn prove(&mut self, block: &Block<'_, L, D>, caches: Option<&mut [PairCache<D>]>) {
        L::enter(
            #[inline(always)]
            || {
                let (reading, simplex) = (&mut self.reading, &self.simplex);
                let target = reading.normal * reading.upper;
                let (weights, thickness) = simplex.weights(self.apex, self.enclosed, target);
                let mut step = simplex.points[0];
                for i in 0..D {
                    let point = if i + 1 < D { simplex.points[i + 1] } else { self.apex };
                    step =
                        step + ((point - simplex.points[0]) * weights[i]).only(weights[i].gt(0.0));
                }
                (self.weights, reading.step) = (weights, step);
                reading.is_proven = block.live & (step - target).length().le(block.noise * 1.5);
                reading.is_steady =
                    Reading::<L, D>::is_wide(block, reading.upper.greater(thickness));
                if let Some(caches) = caches {
                    self.remember(block, caches);
                }
            },
        );
    }

    /// Finds the point of A that goes with the step that was proven.
    pub fn find_witness(&mut self, block: &Block<'_, L, D>) {
        L::enter(
            #[inline(always)]
            || {
                let first = Self::vertex_of_a(block, self.simplex.ids[0]);
                self.reading.on_a = first;
                for i in 0..D {
                    let id = if i + 1 < D { self.simplex.ids[i + 1] } else { self.apex_id };
                    self.reading.on_a = self.reading.on_a
                        + (Self::vertex_of_a(block, id) - first) * self.weights[i];
                }
            },
        );
    }

    #[inline(always)]
    fn remember(&self, block: &Block<'_, L, D>, caches: &mut [PairCache<D>]) {
        for lane in set_bits(block.live.bits()) {
            let mut fields = CacheFields {
                count: 0,
                vertices: [[0; 2]; D],
                direction: self.reading.normal.lane(lane),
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
