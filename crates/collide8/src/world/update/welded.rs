//! The contacts of bodies with the level that the welded colliders make.
//!
//! All the pairs of a body with that level are found together. So when a welded collider changes, the
//! bodies near its old and its new place count as changed too.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;
use core::ops::Range;

use collide8_batch::internal::buffer::{clear_and_reserve, reserve_ahead};
use collide8_batch::internal::dispatch::{self, Collider, Welded};
use collide8_batch::{InstructionSet, Shape};
use collide8_geometry::internal::shapes::{ShapeView, padded};
use collide8_geometry::{Aabb, Pose};
use collide8_scalar::aabb;

use super::outcomes::Outcomes;
use super::queues::Setting;
use crate::world::index::Index;
use crate::world::state::record::Record;
use crate::world::state::{Entry, Page, Slots, State};

/// Replaces `changed` with the welded colliders that have changed, and has the bodies near them
/// change too.
pub fn wake_bodies<const D: usize>(
    set: InstructionSet,
    State { slots, pages, margin, .. }: &mut State<D>,
    index: &Index<D>,
    changed: &mut Vec<u32>,
) {
    changed.clear();
    if slots.welds.is_empty() {
        return;
    }
    changed.extend(slots.changes.iter().filter(|&slot| slots.welds.has(slot)));
    for &slot in &*changed {
        let places =
            [slots.welds.old_bounds(slot).unwrap_or(Aabb::EMPTY), slots.bounds_in_level(slot)];
        // The trees hold the other half of the margin.
        let regions = places
            .into_iter()
            .filter(Aabb::is_valid)
            .map(|it| (slot, it.grown(padded(0.5 * *margin))));
        for (_, stand) in index.trees().filter(|&(tree, _)| !Index::<D>::is_fixed(tree)) {
            let _ = stand.tree.meet(set, regions.clone(), |_, body| {
                slots.changes.add(body);
                Continue(())
            });
        }
    }
    if !changed.is_empty() {
        let pages = pages.pages.iter_mut().filter(|page| !page.has_none_buried);
        pages.for_each(|page| wake_buried(slots, page));
    }
}

/// The way out of a body that is deep in the level ends beyond its bounds, so a change at any distance
/// may block it or open a shorter one.
fn wake_buried<const D: usize>(slots: &mut Slots<D>, page: &mut Page) {
    page.has_none_buried = true;
    for entry in &page.entries {
        if !slots.welds.has(entry.a) || slots.changes.has(entry.b) {
            continue;
        }
        let Some(deepest) = Record::<D>::new(&page.words, entry).manifolds().next() else {
            continue;
        };
        let half_extents = slots.bounds(entry.b as usize, 0.0).half_extents();
        if half_extents.iter().any(|&half| -deepest.separation() > half) {
            slots.changes.add(entry.b);
            page.has_none_buried = false;
        }
    }
}

/// Notes where the welded colliders that had changed are now.
pub fn settle<const D: usize>(slots: &mut Slots<D>, changed: &[u32]) {
    for &slot in changed {
        slots.welds.set(slot, slots.bounds_in_level(slot));
    }
}

/// Whether a pair's B meets its A as a part of the level. A surface has no such contacts.
#[inline]
pub fn is_with_level<const D: usize>(slots: &Slots<D>, entry: &Entry) -> bool {
    let shape_id = slots.bodies[entry.b as usize].shape_id;
    slots.welds.has(entry.a)
        && !entry.has(Entry::SENSOR)
        && (shape_id.radius().is_some()
            || ShapeView::of(slots.shapes.shared(shape_id)).sides().is_none())
}

impl<const D: usize> Setting<'_, D> {
    /// Visits the colliders of the level that `body` can meet and whose bounds meet `region`.
    pub fn for_each_welded<'w>(
        &'w self,
        body: u32,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        let (slots, Some((index, changed))) = (self.slots, self.level) else { return };
        index.for_each_welded((self.set, slots), changed.iter().copied(), region, |slot| {
            let is_kept = || {
                self.pair_filter
                    .is_none_or(|keeps| keeps(slots.identity(slot), slots.identity(body)))
            };
            if slots.filters_match(slot, body) && is_kept() {
                visit(slot, slots.welded(slot));
            }
        });
    }
}

/// One thread's memory for the pairs with the level.
#[derive(Default)]
pub struct WeldedPairs<const D: usize> {
    /// The position of each among the job's entries, and its A.
    pub pairs: Vec<(u32, u32)>,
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
    /// Gives the pairs their outcomes, and adds the positions of those that fail to `unanswered`.
    pub fn find_manifolds(
        &mut self,
        setting: &Setting<'_, D>,
        outcomes: &mut Outcomes<D>,
        unanswered: &mut Vec<u32>,
    ) {
        let (slots, body_of) =
            (setting.slots, |pair: &(u32, u32)| outcomes.entries[pair.0 as usize].b);
        clear_and_reserve(&mut self.bodies, self.pairs.len());
        for own in self.pairs.chunk_by(|one, next| body_of(one) == body_of(next)) {
            let (slot, first) =
                (body_of(&own[0]), self.bodies.last().map_or(0, |last| last.pairs.end));
            let ball = slots.bodies[slot as usize].shape_id.radius().map(dispatch::ball);
            self.bodies.push(Body { slot, pairs: first..first + own.len(), ball });
        }
        let level = &Level { setting, pairs: self };
        dispatch::welded_manifolds(
            setting.set,
            level,
            self.bodies.len(),
            setting.margin,
            &mut |body, found| {
                let pairs = &self.pairs[self.bodies[body].pairs.clone()];
                let Ok((slot, touches, manifolds)) = found else {
                    reserve_ahead(unanswered, pairs.len());
                    return unanswered.extend(pairs.iter().map(|pair| pair.0));
                };
                let position = pairs[pairs.partition_point(|pair| pair.1 < slot)].0;
                if !manifolds.is_empty() {
                    outcomes.write(
                        position,
                        slots.bodies[slot as usize].pose.position(),
                        manifolds,
                    );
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
    pairs: &'l WeldedPairs<D>,
}

impl<const D: usize> Welded<D> for Level<'_, D> {
    fn body(&self, position: usize) -> Collider<'_, D, Pose<D>> {
        let (slots, Body { slot, ball, .. }) = (self.setting.slots, &self.pairs.bodies[position]);
        let body = &slots.bodies[*slot as usize];
        (ball.as_ref().unwrap_or_else(|| slots.shapes.shared(body.shape_id)), &body.pose)
    }

    fn for_each_near<'w>(
        &'w self,
        position: usize,
        _: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        for &(_, slot) in &self.pairs.pairs[self.pairs.bodies[position].pairs.clone()] {
            visit(slot, self.setting.slots.welded(slot));
        }
    }

    fn for_each_in<'w>(
        &'w self,
        position: usize,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32, Collider<'w, D, Pose<D>>),
    ) {
        let (slots, body) = (self.setting.slots, self.pairs.bodies[position].slot);
        let bounds = slots.bounds(body as usize, self.setting.margin);
        // A tile that is within the bounds but out of the body's reach has no pair.
        let is_paired = bounds.union(region) == bounds && is_within_reach(slots, body, region);
        if !is_paired {
            return self.setting.for_each_welded(body, region, visit);
        }
        self.for_each_near(position, region, &mut |slot, member| {
            if aabb::overlap(&slots.bounds(slot as usize, 0.0), region) {
                visit(slot, member);
            }
        });
    }
}

/// Whether all of a region is as near to a collider's position as its shape reaches.
fn is_within_reach<const D: usize>(slots: &Slots<D>, slot: u32, region: &Aabb<D>) -> bool {
    let body = &slots.bodies[slot as usize];
    let farthest =
        |k: usize| (region.center()[k] - body.pose.position()[k]).abs() + region.half_extents()[k];
    let reach = slots.shapes.reach(body.shape_id);
    (0..D).map(|k| farthest(k) * farthest(k)).sum::<f32>() <= reach * reach
}
