//! Contact reduction in lanes: from the points that a body has on many facets to a few for each patch.

use alloc::vec::Vec;
use core::array::from_fn;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Vector;

use super::contact::Place;
use crate::buffer::{array_at, array_at_mut, reserved};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors};

/// The low bits of a tag name a patch, and the others the place of a facet.
const PATCH_BITS: u32 = 4;
const PATCH_MASK: u32 = (1 << PATCH_BITS) - 1;

/// The tags of the facets of a block, which are in these patches.
#[inline(always)]
pub fn tags_of<L: Lanes>(block: usize, patches: Ints<L>) -> Ints<L> {
    Ints::counting_from(Place::new(block, 0).0) << PATCH_BITS | patches
}

/// A point of the core, with its separation from a facet.
#[derive(Clone, Copy)]
pub struct Point<const D: usize> {
    pub on_core: Vector<D>,
    pub separation: f32,
    /// The bits of its id, with the facet as A.
    pub id: u32,
    pub place: Place,
}

/// The points of one manifold.
pub type Chosen<const D: usize> = ArrayVec<Point<D>, 4>;

/// Points in columns, each of which has room for a block more.
pub struct Points<const D: usize> {
    on_core: [Vec<f32>; D],
    separations: Vec<f32>,
    ids: Vec<u32>,
    tags: Vec<u32>,
    /// What their scores are multiplied by.
    weights: Vec<f32>,
    len: usize,
}

impl<const D: usize> Default for Points<D> {
    fn default() -> Self {
        let (on_core, [separations, weights], [ids, tags]) =
            (from_fn(|_| Vec::new()), Default::default(), Default::default());
        Self { on_core, separations, ids, tags, weights, len: 0 }
    }
}

impl<const D: usize> Points<D> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Makes room for this many blocks more.
    #[inline(always)]
    pub fn reserve(&mut self, blocks: usize) {
        let len = self.len + LANES * (blocks + 1);
        if self.tags.len() < len {
            self.grow(len);
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        for column in self.on_core.iter_mut().chain([&mut self.separations, &mut self.weights]) {
            reserved(column, len);
        }
        reserved(&mut self.ids, len);
        reserved(&mut self.tags, len);
    }

    #[inline(always)]
    pub fn push(&mut self, patch: usize, point: &Point<D>) {
        self.reserve(1);
        let index = self.len;
        (0..D).for_each(|k| self.on_core[k][index] = point.on_core[k]);
        (self.separations[index], self.ids[index]) = (point.separation, point.id);
        self.tags[index] = point.place.0 << PATCH_BITS | patch as u32;
        self.len += 1;
    }

    /// Adds the lanes whose bit is set, for which there must be room.
    #[inline(always)]
    pub fn extend<L: Lanes>(
        &mut self,
        bits: u8,
        on_core: Vectors<L, D>,
        separations: Floats<L>,
        ids: Ints<L>,
        tags: Ints<L>,
    ) {
        let first = self.len;
        for k in 0..D {
            *array_at_mut(&mut self.on_core[k], first) = on_core[k].packed(bits).to_array();
        }
        *array_at_mut(&mut self.separations, first) = separations.packed(bits).to_array();
        *array_at_mut(&mut self.ids, first) = ids.packed(bits).to_array();
        *array_at_mut(&mut self.tags, first) = tags.packed(bits).to_array();
        self.len = first + bits.count_ones() as usize;
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Point<D> {
        let mut on_core = Vector::ZERO;
        (0..D).for_each(|k| on_core[k] = self.on_core[k][index]);
        let place = Place(self.tags[index] >> PATCH_BITS);
        Point { on_core, separation: self.separations[index], id: self.ids[index], place }
    }

    /// Ends the list, and weighs its points so that rounding does not pick among those that would tie:
    /// deeper ones win, then vertices of the body, then the first of its features.
    #[inline(always)]
    pub fn weigh<L: Lanes>(&mut self, least_separation: f32, reach: f32) {
        *array_at_mut(&mut self.tags, self.len) = [PATCH_MASK; LANES];
        for first in (0..self.len).step_by(LANES) {
            let ids = Ints::<L>::new(*array_at(&self.ids, first));
            let rank = (ids & 15 | ids >> 10 & 0x30).to_floats();
            let rise = Floats::<L>::new(*array_at(&self.separations, first)) - least_separation;
            let loss = rank * 2e-4 + (rise * (0.25 / reach)).clamped(0.0, 0.25);
            *array_at_mut(&mut self.weights, first) = (-loss + 1.0).to_array();
        }
    }

    /// The point of a patch with the best score above `least`. `score` also gets the separations.
    #[inline(always)]
    fn best<L: Lanes>(
        &self,
        patch: usize,
        least: f32,
        score: impl Fn(Vectors<L, D>, Floats<L>) -> Floats<L>,
    ) -> Option<Point<D>> {
        let (mut best, mut firsts, mut any) =
            (Floats::<L>::splat(least), Ints::splat(0), Mask::none());
        for first in (0..self.len).step_by(LANES) {
            let points = Vectors::from_fn(
                #[inline(always)]
                |k| Floats::new(*array_at(&self.on_core[k], first)),
            );
            let score = score(points, Floats::new(*array_at(&self.separations, first)))
                * Floats::new(*array_at(&self.weights, first));
            let is_in = (Ints::new(*array_at(&self.tags, first)) & PATCH_MASK).eq(patch as u32);
            let wins = is_in & score.gt(best);
            (best, firsts) = (wins.select(score, best), wins.select_ints(first as u32, firsts));
            any = any | wins;
        }
        let lane = best.lane_of_greatest();
        any.any().then(
            #[inline(always)]
            || self.get(firsts.lane(lane) as usize + lane),
        )
    }

    /// The point of a patch that is farthest from `anchor`, among those at most `separation` apart.
    #[inline(always)]
    pub fn farthest<L: Lanes>(
        &self,
        patch: usize,
        anchor: Vector<D>,
        separation: f32,
        least: f32,
    ) -> Option<Point<D>> {
        self.best::<L>(
            patch,
            least * least,
            #[inline(always)]
            |points, separations| {
                (points - Vectors::splat(anchor.0))
                    .length_squared()
                    .only(separations.le(separation))
            },
        )
    }

    /// Adds to the one point of `chosen` those of a patch that span the most with it. Points that are
    /// closer than `spacing` are one.
    #[inline(always)]
    pub fn span<L: Lanes>(
        &self,
        patch: usize,
        normal: Vector<D>,
        spacing: f32,
        chosen: &mut Chosen<D>,
    ) -> Option<()> {
        let a = chosen.first()?.on_core;
        chosen.push(self.farthest::<L>(patch, a, f32::INFINITY, spacing)?);
        if const { D == 2 } {
            return None;
        }
        // The deepest point may lie between two others, so the third is the farthest from a segment.
        let b = chosen[1].on_core;
        let (along, per_share) = (Vectors::splat((b - a).0), 1.0 / (b - a).length_squared());
        chosen.push(self.best::<L>(
            patch,
            spacing * spacing,
            #[inline(always)]
            |points, _| {
                let offset = points - Vectors::splat(a.0);
                (offset - along * (offset.dot(along) * per_share).clamped(0.0, 1.0))
                    .length_squared()
            },
        )?);

        let c = chosen[2].on_core;
        let across = |edge: Vector<D>| edge.resized::<3>().cross(normal.resized()).resized::<D>();
        let turn = if across(b - a).dot(c - a) > 0.0 { -1.0 } else { 1.0 };
        let outward = [across(b - a) * turn, across(c - b) * turn, across(a - c) * turn];
        chosen.push(self.best::<L>(
            patch,
            spacing * (b - a).length(),
            #[inline(always)]
            |points, _| {
                let (from_a, from_b) = (points - Vectors::splat(a.0), points - Vectors::splat(b.0));
                let areas = [
                    from_a.dot(Vectors::splat(outward[0].0)),
                    from_b.dot(Vectors::splat(outward[1].0)),
                    from_a.dot(Vectors::splat(outward[2].0)),
                ];
                areas[0].greater(areas[1]).greater(areas[2])
            },
        )?);
        Some(())
    }
}
