//! The positions in `f64` of a world that has been given any.
//!
//! Its colliders keep their poses, rounded and relative to its origin. Those serve the user and the trees. A
//! pair's queries get poses relative to its A instead, which are subtracted in `f64`.

use alloc::vec::Vec;

use collide8_geometry::internal::math::{Vector, Wide, pose, rotation_of, wide};
use collide8_geometry::internal::results::origin_of;
use collide8_geometry::{Aabb, Pose, Sweep};

use super::State;
use super::history::History;
use super::record::Record;
use super::slots::{Body, Slots, Tag};
use super::versions::Differences;
use crate::world::far_pose::{FarPose, narrowed};

#[derive(Clone)]
pub struct Far<const D: usize> {
    pub origin: Wide<D>,
    pub positions: Vec<Wide<D>>,
    /// Those of the slots' `starts`.
    pub starts: Vec<Wide<D>>,
}

impl<const D: usize> Far<D> {
    /// From the position of A to that of B.
    #[inline(always)]
    pub fn between(&self, a: u32, b: u32) -> Vector<D> {
        (self.positions[b as usize] - self.positions[a as usize]).narrowed()
    }

    /// The poses of A and B, relative to the position of A.
    #[inline(always)]
    pub fn pair(&self, bodies: &[Body<D>], a: u32, b: u32) -> [Pose<D>; 2] {
        let rotation = |slot: u32| rotation_of(&bodies[slot as usize].pose);
        [pose(Vector::ZERO, rotation(a)), pose(self.between(a, b), rotation(b))]
    }

    /// The bounds that `of_pose` gives for a pose with this rotation and position, in the world's frame.
    ///
    /// Each side is rounded once, from `f64`. Rounding keeps order, so it cannot part two bounds that meet.
    #[inline(always)]
    pub fn bounds(
        &self,
        (turned, position): (&Pose<D>, Wide<D>),
        of_pose: impl FnOnce(&Pose<D>) -> Aabb<D>,
    ) -> Aabb<D> {
        shifted(&of_pose(&turned.with_position([0.0; D])), position - self.origin)
    }

    pub fn roll_back(&mut self, source: &Self, differences: &Differences) {
        self.origin = source.origin;
        differences.copy(&mut self.positions, &source.positions);
        differences.copy(&mut self.starts, &source.starts);
    }
}

#[inline(always)]
pub fn shifted<const D: usize>(aabb: &Aabb<D>, step: Wide<D>) -> Aabb<D> {
    Aabb::new((wide(aabb.min()) + step).narrowed().0, (wide(aabb.max()) + step).narrowed().0)
}

impl<const D: usize> Slots<D> {
    /// What the world's own poses are relative to.
    #[inline]
    pub fn origin(&self) -> Wide<D> {
        self.far.as_ref().map_or(Vector::ZERO, |far| far.origin)
    }

    #[inline(always)]
    pub fn far_pose(&self, slot: usize) -> FarPose<D> {
        let pose = &self.bodies[slot].pose;
        let position = self.far.as_ref().map_or(wide(pose.position()), |far| far.positions[slot]);
        FarPose { position, rotation: rotation_of(pose) }
    }

    /// Sets the position of a slot, if the world keeps those, and notes no change.
    pub fn put_position(&mut self, slot: usize, position: Wide<D>) {
        let Some(far) = &mut self.far else { return };
        far.positions.resize(self.tags.len(), Vector::ZERO);
        far.positions[slot] = position;
        let pose = &mut self.bodies[slot].pose;
        *pose = pose.with_position(narrowed(position - far.origin).0);
    }

    /// The same for the start of a swept one.
    pub fn put_start(&mut self, slot: usize, position: Wide<D>) {
        let Some(far) = &mut self.far else { return };
        far.starts.resize(self.starts.len(), Vector::ZERO);
        far.starts[slot] = position;
        self.starts[slot] = self.starts[slot].with_position(narrowed(position - far.origin).0);
    }

    /// Where a collider is at the start of its way, if the world keeps positions.
    pub fn far_start(&self, slot: usize) -> Option<Wide<D>> {
        let far = self.far.as_ref()?;
        Some(if self.tags[slot].has(Tag::UNDER_WAY) {
            far.starts[slot]
        } else {
            far.positions[slot]
        })
    }

    /// The sweeps of A and B. If the world keeps positions, they are relative to A's start.
    #[inline]
    pub fn sweeps(&self, a: u32, b: u32) -> [Sweep<D>; 2] {
        let Some((far, origin)) = self.far.as_ref().zip(self.far_start(a as usize)) else {
            return [self.sweep(a as usize), self.sweep(b as usize)];
        };
        [a as usize, b as usize].map(|slot| {
            let (sweep, end) = (self.sweep(slot), far.positions[slot]);
            let place = |pose: &Pose<D>, at: Wide<D>| pose.with_position(narrowed(at - origin).0);
            Sweep::new(
                place(sweep.start(), self.far_start(slot).unwrap_or(end)),
                place(sweep.end(), end),
            )
        })
    }

    /// Gives each collider the position that its pose has from `origin`.
    pub fn keep_positions(&mut self, origin: Wide<D>) {
        let positions =
            self.bodies.iter().map(|body| origin + wide(body.pose.position())).collect();
        let starts = self.starts.iter().map(|start| origin + wide(start.position())).collect();
        self.far = Some(Far { origin, positions, starts });
    }
}

impl<const D: usize> State<D> {
    /// Keeps positions in `f64` from now on.
    #[inline]
    pub fn go_far(&mut self) {
        if self.slots.far.is_none() {
            self.become_far();
        }
    }

    /// Makes the world's poses, and the points of its swept hits, relative to another origin.
    pub fn set_origin(&mut self, origin: Wide<D>) {
        self.go_far();
        let slots = &mut self.slots;
        let Some(far) = slots.far.as_mut().filter(|far| far.origin != origin) else { return };
        let step = core::mem::replace(&mut far.origin, origin) - origin;
        for slot in 0..slots.len() {
            if let Some(start) =
                slots.far_start(slot).filter(|_| slots.tags[slot].has(Tag::UNDER_WAY))
            {
                slots.put_start(slot, start);
            }
            slots.put_position(slot, slots.far_pose(slot).position);
        }
        slots.edit_all();
        slots.chunks.renew_all();
        let of_events = self.events.iter_mut().filter_map(|event| event.swept_hit.as_mut());
        for contact in of_events.chain(self.swept_hits.iter_mut().map(|hit| &mut hit.contact)) {
            contact.point = narrowed(wide(contact.point) + step).0;
        }
    }

    #[cold]
    fn become_far(&mut self) {
        let slots = &mut self.slots;
        slots.keep_history();
        slots.history.iter_mut().for_each(History::keep_positions);
        slots.keep_positions(Vector::ZERO);
        // From now on a contact takes A's position from the history, and some may have moved since.
        for (page, entry) in self.pages.contacts().filter(|(_, it)| slots.changes.has(it.a)) {
            let first = Record::<D>::new(&page.words, entry).manifolds().next();
            if let Some((history, manifold)) = slots.history.as_mut().zip(first) {
                history.positions[entry.a as usize] = origin_of(&manifold).widened();
            }
        }
        slots.edit_all();
        slots.chunks.renew_all();
    }
}
