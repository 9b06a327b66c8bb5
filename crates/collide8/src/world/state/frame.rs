//! The colliders as seen from an origin of their own, for queries that ask for them one by one.

use alloc::boxed::Box;
use core::cell::{Cell, OnceCell};

use collide8_batch::Shape;
use collide8_batch::internal::buffer::with_scratch;
use collide8_geometry::internal::math::{Real, Vector, Wide, wide};
use collide8_geometry::{Aabb, Pose};
use collide8_scalar::aabb;

use super::slots::Slots;

/// The poses in the first block of an arena. Each further block has twice as many as the last.
const FIRST_BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub struct Frame<'a, const D: usize> {
    slots: &'a Slots<D>,
    /// There is none for the world's own frame.
    origin: Option<(Wide<D>, &'a Arena<D>)>,
}

impl<'a, const D: usize> Frame<'a, D> {
    /// Lends `work` the frame at `origin`, or else the world's own.
    #[inline]
    pub fn with<R>(
        slots: &Slots<D>,
        origin: Option<Wide<D>>,
        work: impl FnOnce(Frame<'_, D>) -> R,
    ) -> R {
        let Some(origin) = origin else { return work(Frame { slots, origin: None }) };
        with_scratch(|arena: &mut Arena<D>| {
            arena.clear();
            work(Frame { slots, origin: Some((origin, arena)) })
        })
    }

    /// The frame at the position of a collider, unless this is the world's own.
    #[inline]
    pub fn at(self, slot: u32) -> Self {
        let origin =
            self.origin.map(|(_, arena)| (self.slots.far_pose(slot as usize).position, arena));
        Self { origin, ..self }
    }

    #[inline]
    pub fn pose(self, slot: u32) -> &'a Pose<D> {
        match self.origin {
            None => &self.slots.bodies[slot as usize].pose,
            Some((origin, arena)) => {
                arena.add(self.slots.far_pose(slot as usize).relative_to(origin.0))
            }
        }
    }

    /// The shape and the pose of a welded collider.
    #[inline]
    pub fn welded(self, slot: u32) -> (&'a Shape<D>, &'a Pose<D>) {
        (self.slots.shapes.shared(self.slots.bodies[slot as usize].shape_id), self.pose(slot))
    }

    #[inline]
    pub fn bounds(self, slot: u32, margin: f32) -> Aabb<D> {
        let (slots, slot) = (self.slots, slot as usize);
        let Some((origin, _)) = self.origin else { return slots.bounds(slot, margin) };
        let pose = slots.far_pose(slot).relative_to(origin.0);
        slots.shapes.bounds(slots.bodies[slot].shape_id, &pose, margin)
    }

    /// A box of the world's frame that holds a region of this one.
    #[inline]
    pub fn cover(self, region: &Aabb<D>) -> Aabb<D> {
        self.origin.map_or(*region, |(origin, _)| self.slots.cover(origin, region))
    }

    /// Whether a collider that meets the [`cover`](Self::cover) of a region may meet the region.
    #[inline]
    pub fn confirms(self, slot: u32, region: &Aabb<D>) -> bool {
        self.origin.is_none() || aabb::overlap(&self.bounds(slot, 0.0), region)
    }
}

impl<const D: usize> Slots<D> {
    /// A box of the world's frame that holds a region which is relative to `origin`. It is larger by half a step
    /// of `f32` for its own rounding, and half a step for that of a collider's bounds.
    #[inline]
    pub fn cover(&self, origin: Wide<D>, region: &Aabb<D>) -> Aabb<D> {
        let side = |corner: [f32; D], sign: f64| {
            let outward = |x: f64| x * (1.0 + f64::from(f32::EPSILON).copysign(x * sign));
            (wide(corner) + (origin - self.origin())).map(outward).narrowed().0
        };
        Aabb::new(side(region.min(), -1.0), side(region.max(), 1.0))
    }

    /// A box of the world's frame with what rounding may have taken from it, if positions are rounded.
    pub fn loosened(&self, region: &Aabb<D>) -> Aabb<D> {
        if self.far.is_some() { rounded_outward(region) } else { *region }
    }
}

/// A box grown by what its coordinates and those of a collider's bounds may have been rounded by, so
/// that no hit comes before the entry into those bounds, and no gap is narrower than theirs.
#[inline]
pub fn rounded_outward<const D: usize>(aabb: &Aabb<D>) -> Aabb<D> {
    let spacing = |x: f32| x.abs() * (2.0 * f32::EPSILON);
    let min = Vector(aabb.min()).map(|x| (x - spacing(x)).lesser(x));
    Aabb::new(min.0, Vector(aabb.max()).map(|x| (x + spacing(x)).greater(x)).0)
}

/// Poses that stay where they are while more are added, as the filter of contacts borrows them.
#[derive(Default)]
struct Arena<const D: usize> {
    blocks: [OnceCell<Box<[OnceCell<Pose<D>>]>>; 26],
    len: Cell<usize>,
}

impl<const D: usize> Arena<D> {
    fn add(&self, pose: Pose<D>) -> &Pose<D> {
        let place = FIRST_BLOCK + self.len.replace(self.len.get() + 1);
        let number = (place / FIRST_BLOCK).ilog2() as usize;
        let size = FIRST_BLOCK << number;
        let block =
            self.blocks[number].get_or_init(|| (0..size).map(|_| OnceCell::new()).collect());
        block[place - size].get_or_init(|| pose)
    }

    fn clear(&mut self) {
        let cells = self.blocks.iter_mut().map_while(OnceCell::get_mut).flatten();
        cells.take(self.len.take()).for_each(|cell| *cell = OnceCell::new());
    }
}
