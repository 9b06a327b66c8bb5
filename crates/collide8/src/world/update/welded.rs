//! The contacts of bodies with the level that the welded colliders make.
//!
//! All the pairs of a body with that level are found together.

use alloc::vec::Vec;
use core::ops::Range;

use collide8_batch::Shape;
use collide8_batch::internal::buffer::clear_and_reserve;
use collide8_batch::internal::dispatch::{self, Collider, Welded};
use collide8_batch::internal::kept::Verdicts;
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, Pose};
use collide8_scalar::aabb;

use super::outcomes::Outcomes;
use super::setting::Setting;
use crate::world::state::{Entry, Frame, Slots, Tag};

/// Has each body keep all its contacts with the level, or none. It keeps them if it has manifolds, all
/// of them have been reused, and the level has not changed. Its other pairs then stay as they are.
#[inline(never)]
pub fn reuse_by_body<const D: usize>(
    Setting { slots, changed_welds, .. }: &Setting<'_, D>,
    entries: &[Entry],
    Verdicts { candidates, due, reusable }: &mut Verdicts,
) {
    let mut first = 0;
    for own in entries.chunk_by(|one, next| one.b == next.b) {
        let numbered = (first..).zip(own);
        first += own.len();
        let is_sensor = |slot: u32| slots.tags[slot as usize].has(Tag::SENSOR);
        let pairs =
            numbered.filter(|(_, entry)| is_with_level(slots, entry) && !is_sensor(entry.a));
        let mut recorded = pairs.clone().filter(|(_, entry)| entry.len > 0).peekable();
        let is_kept = changed_welds.slots.is_empty()
            && pairs.clone().all(|(_, entry)| !entry.has(Entry::PASSED | Entry::FAILED))
            && recorded.peek().is_some()
            && recorded.all(|(position, _)| reusable.has(position) && !due.has(position));
        for (position, _) in pairs.filter(|&(position, _)| candidates.has(position)) {
            if is_kept { due.remove(position) } else { due.add(position) }
        }
    }
}

/// Whether a pair's B meets its A as a part of the level. A surface or a half-space has no such contacts.
#[inline]
pub fn is_with_level<const D: usize>(slots: &Slots<D>, entry: &Entry) -> bool {
    let shape_id = slots.bodies[entry.b as usize].shape_id;
    let is_body = |view: ShapeView<'_, D>| view.sides().is_none() && !view.is_half_space();
    slots.is_joined(entry.a)
        && !entry.has(Entry::SENSOR)
        && (shape_id.radius().is_some() || is_body(ShapeView::of(slots.shapes.shared(shape_id))))
}

impl<const D: usize> Setting<'_, D> {
    /// Visits the colliders of the level that `body` can meet and whose bounds meet `region`.
    pub fn for_each_welded<'w>(
        &'w self,
        (frame, body): (Frame<'w, D>, u32),
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        let (slots, Some(trees)) = (self.slots, self.trees) else { return };
        let cover = &frame.cover(region);
        trees.for_each_welded(
            (self.set, slots),
            &|visit| self.changed_welds.for_each_in(self.set, cover, visit),
            cover,
            |slot| {
                let is_kept = || {
                    self.pair_filter
                        .is_none_or(|keeps| keeps(slots.identity(slot), slots.identity(body)))
                };
                let may_meet =
                    slots.filters_match(slot, body) && !slots.rules.keep_apart(slot, body);
                if may_meet && frame.confirms(slot, region) && is_kept() {
                    visit(slot, frame.welded(slot));
                }
            },
        );
    }
}

/// A pair of a body with a collider of the level.
pub struct WeldedPair {
    /// Its position among the job's entries.
    pub position: u32,
    /// The slot of the welded collider.
    pub a: u32,
}

/// One thread's memory for the pairs with the level.
#[derive(Default)]
pub struct WeldedPairs<const D: usize> {
    pub pairs: Vec<WeldedPair>,
    bodies: Vec<Body<D>>,
}

struct Body<const D: usize> {
    slot: u32,
    /// Its places among the pairs.
    pairs: Range<usize>,
    /// Its shape, if the world keeps that as a radius alone.
    ball: Option<Shape<D>>,
}

impl<const D: usize> WeldedPairs<D> {
    /// Gives the pairs their outcomes.
    pub fn find_manifolds(&mut self, setting: &Setting<'_, D>, outcomes: &mut Outcomes<D>) {
        let (slots, body_of) =
            (setting.slots, |pair: &WeldedPair| outcomes.entries[pair.position as usize].b);
        clear_and_reserve(&mut self.bodies, self.pairs.len());
        for own in self.pairs.chunk_by(|one, next| body_of(one) == body_of(next)) {
            let (slot, first) =
                (body_of(&own[0]), self.bodies.last().map_or(0, |last| last.pairs.end));
            let ball = slots.bodies[slot as usize].shape_id.radius().map(dispatch::ball);
            self.bodies.push(Body { slot, pairs: first..first + own.len(), ball });
        }
        let origin = slots.far.as_ref().map(|far| far.origin);
        Frame::with(slots, origin, |frame| {
            self.answer(&Level { setting, frame, pairs: self }, outcomes)
        });
    }

    fn answer(&self, level: &Level<'_, D>, outcomes: &mut Outcomes<D>) {
        let setting = level.setting;
        dispatch::welded_manifolds(
            setting.set,
            level,
            self.bodies.len(),
            setting.margin,
            &mut |body, found| {
                let pairs = &self.pairs[self.bodies[body].pairs.clone()];
                let Ok((slot, touches, manifolds)) = found else {
                    let fail = |pair: &WeldedPair| {
                        outcomes.entries[pair.position as usize].flags |= Entry::FAILED
                    };
                    return pairs.iter().for_each(fail);
                };
                let position = pairs[pairs.partition_point(|pair| pair.a < slot)].position;
                if !manifolds.is_empty() {
                    outcomes.write(setting, position, manifolds, None);
                }
                // The pair touches as it would alone, whichever collider holds the body up.
                let flags = &mut outcomes.entries[position as usize].flags;
                *flags = *flags & !Entry::TOUCHING | (Entry::TOUCHING * u8::from(touches));
            },
        );
    }
}

/// The level, as the bodies of one job meet it.
struct Level<'l, const D: usize> {
    setting: &'l Setting<'l, D>,
    frame: Frame<'l, D>,
    pairs: &'l WeldedPairs<D>,
}

impl<'l, const D: usize> Level<'l, D> {
    /// With positions in `f64`, each body sees the level from its own.
    fn frame_of(&self, position: usize) -> Frame<'l, D> {
        self.frame.at(self.pairs.bodies[position].slot)
    }
}

impl<const D: usize> Welded<D> for Level<'_, D> {
    fn body(&self, position: usize) -> Collider<'_, D, Pose<D>> {
        let (slots, Body { slot, ball, .. }) = (self.setting.slots, &self.pairs.bodies[position]);
        let shared = || slots.shapes.shared(slots.bodies[*slot as usize].shape_id);
        (ball.as_ref().unwrap_or_else(shared), self.frame_of(position).pose(*slot))
    }

    fn for_each_near<'w>(
        &'w self,
        position: usize,
        _: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        let frame = self.frame_of(position);
        for &WeldedPair { a: slot, .. } in
            &self.pairs.pairs[self.pairs.bodies[position].pairs.clone()]
        {
            visit(slot, frame.welded(slot));
        }
    }

    fn for_each_in<'w>(
        &'w self,
        position: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        let (slots, body) = (self.setting.slots, self.pairs.bodies[position].slot);
        let frame = self.frame_of(position);
        let bounds = frame.bounds(body, self.setting.margin);
        let reach = slots.shapes.reach(slots.bodies[body as usize].shape_id);
        // A tile that is within the bounds but out of the body's reach has no pair.
        let is_paired =
            bounds.union(region) == bounds && is_within_reach(frame.pose(body), reach, region);
        if !is_paired {
            return self.setting.for_each_welded((frame, body), region, visit);
        }
        self.for_each_near(position, region, &mut |slot, member| {
            if aabb::overlap(&frame.bounds(slot, 0.0), region) {
                visit(slot, member);
            }
        });
    }
}

/// Whether all of a region is as near to a collider's position as its shape reaches.
fn is_within_reach<const D: usize>(pose: &Pose<D>, reach: f32, region: &Aabb<D>) -> bool {
    let farthest =
        |k: usize| (region.center()[k] - pose.position()[k]).abs() + region.half_extents()[k];
    (0..D).map(|k| farthest(k) * farthest(k)).sum::<f32>() <= reach * reach
}
