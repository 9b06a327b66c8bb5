//! All the manifolds of a world: by its own update, or a pair at a time by the scalar crate.

use std::time::Instant;

use collide8::scalar::{self, broad};
use collide8::{Collider, Dim, Dimension, Handle, Manifold, QueryError, UpdateOptions, World};

use crate::Outcome;
use crate::picture::Picture;
use crate::timing::{Method, Timing};

#[derive(Default)]
pub struct Contacts<const D: usize> {
    /// Each with its A and B.
    pub manifolds: Vec<([Handle; 2], Manifold<D>)>,
    /// The pairs that the broad phase found.
    candidates: usize,
    /// The colliders that were worked on. A world passes over those that have not changed.
    changed: usize,
}

impl<const D: usize> Contacts<D>
where
    Dim<D>: Dimension<D>,
{
    pub fn find(world: &mut World<D>, timing: &mut Timing) -> Outcome<Self> {
        match timing.method() {
            Method::Scalar => Self::by_pairs(world, timing),
            Method::Batch => Self::by_update(world, timing),
        }
    }

    pub fn show(&self, picture: &mut Picture) {
        self.manifolds.iter().for_each(|(_, manifold)| picture.mark_manifold(manifold));
        picture.note("colliders updated", self.changed);
        picture.note("candidate pairs", self.candidates);
        picture.note("manifolds", self.manifolds.len());
        picture.note("points", self.manifolds.iter().map(|(_, it)| it.len()).sum::<usize>());
    }

    fn by_update(world: &mut World<D>, timing: &mut Timing) -> Outcome<Self> {
        let start = Instant::now();
        let stats = world.update_with(&UpdateOptions::default().with_clock(&|| start.elapsed()))?;
        timing.record("bounds", stats.bounds_time());
        timing.record("sweep", stats.sweep_time());
        timing.record("contacts", stats.contacts_time());
        timing.record("trees", stats.trees_time());
        let manifolds = world.contacts().flat_map(|contact| {
            let pair = [contact.a().handle(), contact.b().handle()];
            contact.manifolds().map(move |manifold| (pair, manifold))
        });
        Ok(Self {
            manifolds: manifolds.collect(),
            candidates: stats.candidates(),
            changed: stats.changed(),
        })
    }

    /// It sees one pair at a time, so it knows nothing of welds or of one-way colliders.
    fn by_pairs(world: &World<D>, timing: &mut Timing) -> Outcome<Self> {
        let mut colliders = Vec::new();
        for handle in world.handles() {
            colliders.push((handle, world.get(handle)?));
        }
        colliders.retain(|(_, it)| it.is_enabled() && !it.is_sensor());
        // As in a world, A is the fixed collider, or else that of the lower index.
        colliders.sort_by_key(|(handle, it)| (!it.is_fixed(), handle.index()));

        let margin = world.margin();
        let bounds_of = |it: &Collider<D>| it.shape().bounds(&it.pose()).grown(margin);
        let boxes: Vec<_> =
            timing.time("bounds", || colliders.iter().map(|(_, it)| bounds_of(it)).collect());
        let pairs = timing.time("sweep", || broad::one_axis_sweep(&boxes));
        timing.time("contacts", || {
            let mut contacts = Self { changed: colliders.len(), ..Self::default() };
            for pair in pairs {
                let [a, b] =
                    [pair.a.min(pair.b), pair.a.max(pair.b)].map(|it| &colliders[it as usize]);
                if may_meet(world, a, b)? {
                    contacts.add_pair(a, b, margin)?;
                }
            }
            Ok(contacts)
        })
    }

    fn add_pair(
        &mut self,
        (handle_a, a): &(Handle, Collider<D>),
        (handle_b, b): &(Handle, Collider<D>),
        margin: f32,
    ) -> Outcome<()> {
        self.candidates += 1;
        match scalar::manifolds(a.shape(), &a.pose(), b.shape(), &b.pose(), margin) {
            // A world gives such a pair no manifolds either.
            Err(QueryError::TwoSurfaces) => {}
            found => {
                self.manifolds.extend(found?.into_iter().map(|it| ([*handle_a, *handle_b], it)))
            }
        }
        Ok(())
    }
}

fn may_meet<const D: usize>(
    world: &World<D>,
    (handle_a, a): &(Handle, Collider<D>),
    (handle_b, b): &(Handle, Collider<D>),
) -> Outcome<bool> {
    if (a.is_fixed() && b.is_fixed()) || !a.filter().matches(&b.filter()) {
        return Ok(false);
    }
    let are_bodies_parted = match (world.body_of(*handle_a)?, world.body_of(*handle_b)?) {
        (Some(one), Some(other)) => one == other || world.are_bodies_ignored(one, other)?,
        _ => false,
    };
    Ok(!are_bodies_parted && !world.is_ignored(*handle_a, *handle_b)?)
}
