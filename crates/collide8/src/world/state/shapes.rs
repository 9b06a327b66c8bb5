//! The shapes of a world's colliders, each kept once.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::hint::select_unpredictable;

use collide8_batch::Shape;
use collide8_batch::internal::short_lists::is_composite;
use collide8_batch::internal::{dispatch, edit_shape};
use collide8_geometry::internal::shapes::{Edit, Footprint, QuickBounds, ShapeView, padded};
use collide8_geometry::{Aabb, Pose};

use super::versions::Stamp;
use crate::world::digest::{Digests, key_of, sum_of_blocks};

/// A collider's shape in one word: the radius of a ball about its position, or with the sign bit the
/// number of any other shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ShapeId(u32);

impl ShapeId {
    pub const POINT: Self = Self(0);
    const SHARED: u32 = 1 << 31;

    /// The id of a ball whose shape has a number in another list, and no radius here.
    #[inline]
    pub fn of_ball(number: usize) -> Self {
        Self(number as u32)
    }

    #[inline]
    pub fn radius(self) -> Option<f32> {
        (self.0 < Self::SHARED).then_some(f32::from_bits(self.0))
    }

    /// The radius of an id that is known to be one.
    #[inline]
    pub fn as_radius(self) -> f32 {
        f32::from_bits(self.0)
    }

    #[inline]
    pub fn number(self) -> usize {
        (self.0 & !Self::SHARED) as usize
    }
}

#[derive(Clone)]
struct Usage {
    digests: Digests,
    references: u32,
}

/// Equal shapes share an entry, so that many colliders of one shape stay in cache.
#[derive(Clone, Default)]
pub struct Shapes<const D: usize> {
    shapes: Vec<Shape<D>>,
    quick_bounds: Vec<QuickBounds<D>>,
    /// The reach of each, close together for the cache.
    reaches: Vec<f32>,
    usages: Vec<Usage>,
    free: Vec<u32>,
    by_digest: BTreeMap<u128, u32>,
    /// Spares the clones of a hull or a composite shape from being read again. Custom shapes are known by this alone.
    by_address: BTreeMap<usize, u32>,
    /// How many are custom shapes.
    custom: usize,
    /// The stamp of the shapes, and that of their counts of references. A change leaves it unknown.
    shapes_stamp: Stamp,
    references_stamp: Stamp,
}

impl<const D: usize> Shapes<D> {
    /// Adds a reference to `shape`, unless that is not valid. The level lends out the shapes of
    /// colliders that are welded, so those are kept whole even if a radius would do.
    pub fn add(&mut self, shape: &Shape<D>, is_welded: bool) -> Option<ShapeId> {
        if let Some(ball) = shape.as_ball().filter(|_| !is_welded)
            && ball.center() == [0.0; D]
        {
            return ball.is_valid().then(|| ShapeId(ball.radius().abs().to_bits()));
        }
        let known = address_of(shape).and_then(|address| self.by_address.get(&address));
        let number = match known {
            Some(&number) => number,
            None => self.find_or_insert(shape, Digests::of(shape))?,
        };
        let shape_id = ShapeId(number | ShapeId::SHARED);
        self.retain(shape_id);
        Some(shape_id)
    }

    /// Replaces a reference to a shape with one to the edited shape. The edit must have been checked.
    pub fn edit(
        &mut self,
        old: ShapeId,
        edit: Edit<'_, D>,
        footprints: &[Footprint<D>],
    ) -> ShapeId {
        let mut blocks: Vec<u32> = footprints.iter().map(|it| it.block).collect();
        blocks.sort_unstable();
        blocks.dedup();
        let touched = |shape: &Shape<D>| sum_of_blocks(shape, blocks.iter().copied());
        let mut shape = self.shared(old).clone();
        let rest = self.digests(old).whole.wrapping_sub(touched(&shape));
        // With the last reference gone, the data is no longer shared and need not be copied.
        self.release(old);
        edit_shape(&mut shape, edit, footprints);
        let digests = Digests::plain(rest.wrapping_add(touched(&shape)));
        let number = self.find_or_insert(&shape, digests).expect("an edit leaves a shape valid");
        let shape_id = ShapeId(number | ShapeId::SHARED);
        self.retain(shape_id);
        shape_id
    }

    /// Adds a reference to a shape that already has one.
    pub fn retain(&mut self, shape_id: ShapeId) {
        if shape_id.radius().is_none() {
            self.usages[shape_id.number()].references += 1;
            self.references_stamp = Stamp::default();
        }
    }

    /// Drops a reference, and frees the shape with the last one.
    pub fn release(&mut self, shape_id: ShapeId) {
        if shape_id.radius().is_some() {
            return;
        }
        let usage = &mut self.usages[shape_id.number()];
        usage.references -= 1;
        self.references_stamp = Stamp::default();
        if usage.references == 0 {
            let shape =
                core::mem::replace(&mut self.shapes[shape_id.number()], dispatch::ball(0.0));
            self.by_digest.remove(&usage.digests.whole);
            self.custom -= usize::from(key_of(&shape).is_some());
            self.shapes_stamp = Stamp::default();
            address_of(&shape).map(|address| self.by_address.remove(&address));
            self.free.push(shape_id.number() as u32);
        }
    }

    /// Gives what has changed a stamp.
    pub fn settle(&mut self, stamp: Stamp) {
        for own in [&mut self.shapes_stamp, &mut self.references_stamp] {
            if !own.is_known() {
                *own = stamp;
            }
        }
    }

    /// Becomes `source`, and copies only what may differ.
    pub fn roll_back(&mut self, source: &Self) {
        if !self.shapes_stamp.is_like(source.shapes_stamp) {
            *self = source.clone();
        } else if !self.references_stamp.is_like(source.references_stamp) {
            self.usages.clone_from(&source.usages);
            self.references_stamp = source.references_stamp;
        }
    }

    /// Whether any shape runs a user's code.
    pub fn has_custom(&self) -> bool {
        self.custom > 0
    }

    /// The shape of any id.
    #[inline]
    pub fn get(&self, shape_id: ShapeId) -> Cow<'_, Shape<D>> {
        match shape_id.radius() {
            Some(radius) => Cow::Owned(dispatch::ball(radius)),
            None => Cow::Borrowed(self.shared(shape_id)),
        }
    }

    /// The shape of an id that is not a radius.
    #[inline]
    pub fn shared(&self, shape_id: ShapeId) -> &Shape<D> {
        &self.shapes[shape_id.number()]
    }

    /// Whether the shape of any id is one bounded convex set.
    #[inline]
    pub fn is_convex(&self, shape_id: ShapeId) -> bool {
        shape_id.radius().is_some() || ShapeView::of(self.shared(shape_id)).is_convex()
    }

    /// Whether the shape of any id has pieces, or is a half-space.
    #[inline(always)]
    pub fn is_composite(&self, shape_id: ShapeId) -> bool {
        // A radius is no number, and is not looked up.
        let number = select_unpredictable(shape_id.radius().is_some(), 0, shape_id.number());
        self.shapes.get(number).is_some_and(is_composite) & shape_id.radius().is_none()
    }

    /// The shapes that are not radii, by their numbers.
    #[inline]
    pub fn all_shared(&self) -> &[Shape<D>] {
        &self.shapes
    }

    /// The digests of an id that is not a radius.
    pub fn digests(&self, shape_id: ShapeId) -> Digests {
        self.usages[shape_id.number()].digests
    }

    /// How far a shape reaches from its position, to within rounding. It takes no branch on the id.
    #[inline(always)]
    pub fn reach(&self, shape_id: ShapeId) -> f32 {
        let is_ball = shape_id.radius().is_some();
        let shared = self.reaches.get(select_unpredictable(is_ball, 0, shape_id.number()));
        f32::from_bits(select_unpredictable(
            is_ball,
            shape_id.0,
            shared.map_or(0, |reach| reach.to_bits()),
        ))
    }

    /// How far from its position a turn moves anything of a shape: its reach, or zero for a ball.
    #[inline(always)]
    pub fn lever(&self, shape_id: ShapeId) -> f32 {
        let bits = self.reach(shape_id).to_bits();
        f32::from_bits(select_unpredictable(shape_id.radius().is_some(), 0, bits))
    }

    /// Bounds that meet those of anything within `margin`, if that has the same margin.
    #[inline(always)]
    pub fn bounds(&self, shape_id: ShapeId, pose: &Pose<D>, margin: f32) -> Aabb<D> {
        match shape_id.radius() {
            Some(radius) => Aabb::from_center(pose.position(), [padded(radius + 0.5 * margin); D]),
            None => self.quick_bounds[shape_id.number()].at(
                self.shared(shape_id),
                pose,
                padded(0.5 * margin),
            ),
        }
    }

    /// The same relative to the pose's position.
    #[inline(always)]
    pub fn turned_bounds(&self, shape_id: ShapeId, pose: &Pose<D>, margin: f32) -> Aabb<D> {
        match shape_id.radius() {
            Some(_) => self.bounds(shape_id, &Pose::IDENTITY, margin),
            None => self.bounds(shape_id, &pose.with_position([0.0; D]), margin),
        }
    }

    /// Bounds that hold the shape at `pose`, however it turns.
    pub fn bounds_of_any_turn(&self, shape_id: ShapeId, pose: &Pose<D>, margin: f32) -> Aabb<D> {
        Aabb::from_center(pose.position(), [padded(self.reach(shape_id) + 0.5 * margin); D])
    }

    fn find_or_insert(&mut self, shape: &Shape<D>, digests: Digests) -> Option<u32> {
        let is_custom = key_of(shape).is_some();
        if let Some(&number) = self.by_digest.get(&digests.whole) {
            return Some(number);
        }
        let (bounds, usage) = (QuickBounds::of(shape.into())?, Usage { digests, references: 0 });
        let number = self.free.pop().unwrap_or(self.shapes.len() as u32);
        put(&mut self.shapes, number, shape.clone());
        put(&mut self.reaches, number, bounds.reach);
        put(&mut self.quick_bounds, number, bounds);
        put(&mut self.usages, number, usage);
        if !is_custom {
            self.by_digest.insert(digests.whole, number);
        }
        (self.custom, self.shapes_stamp) = (self.custom + usize::from(is_custom), Stamp::default());
        address_of(shape).map(|address| self.by_address.insert(address, number));
        Some(number)
    }
}

/// Replaces an item, or adds it at the end.
fn put<T>(items: &mut Vec<T>, index: u32, item: T) {
    match items.get_mut(index as usize) {
        Some(place) => *place = item,
        None => items.push(item),
    }
}

/// Where the data is that the clones of a shape share, if there is any.
fn address_of<const D: usize>(shape: &Shape<D>) -> Option<usize> {
    ShapeView::of(shape).shared_address()
}
