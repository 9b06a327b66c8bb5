//! Any calls on a world.

use std::collections::BTreeSet;

use collide8::scalar::Dim;
use collide8::{Aabb, Collider, EventKind, Filter, Handle, Ray, ShapeCast, World, WorldError};

use crate::draw::{Draw, Space};

/// No call panics, a refused one changes nothing, events match contacts, and a snapshot goes on as
/// its world does.
pub fn world(bytes: &[u8]) {
    let draw = &mut Draw::new(bytes);
    if draw.byte() % 2 == 0 { check::<2>(draw) } else { check::<3>(draw) }
}

fn check<const D: usize>(draw: &mut Draw<'_>)
where
    Dim<D>: Space<D>,
{
    let mut player = Player::<D>::default();
    while !draw.is_spent() {
        player.step(draw);
    }
    let bytes = player.world.snapshot().expect("no shape is custom");
    let mut copy = World::<D>::from_snapshot(&bytes).expect("the snapshot is whole");
    assert_eq!(copy.update().is_ok(), player.update().is_ok());
    assert_eq!(copy.checksum(), player.world.checksum(), "the snapshot went another way");
}

/// A world, with every handle that it ever gave and the pairs that have begun.
#[derive(Default)]
pub struct Player<const D: usize> {
    pub world: World<D>,
    handles: Vec<Handle>,
    begun: BTreeSet<[Handle; 2]>,
}

impl<const D: usize> Player<D>
where
    Dim<D>: Space<D>,
{
    /// Makes one call.
    pub fn step(&mut self, draw: &mut Draw<'_>) {
        let call = draw.byte() % 16;
        if call < 2 {
            let _ = self.update();
            return;
        }
        let before = self.world.checksum();
        if let Some(Err(_)) = self.call(call, draw) {
            assert_eq!(self.world.checksum(), before, "a refused call changed the world");
        }
    }

    fn call(&mut self, call: u8, draw: &mut Draw<'_>) -> Option<Result<(), WorldError>> {
        let (world, choice) = (&mut self.world, draw.byte());
        let filter = Filter::new(1 << (choice % 3), !u64::from(choice >> 6));
        if call < 6 {
            let mut collider = Collider::new(draw.shape()?).at(Dim::pose(draw)).with_filter(filter);
            for (bit, option) in
                [Collider::fixed, Collider::sensor, Collider::swept].iter().enumerate()
            {
                if choice >> (3 + bit) & 1 == 1 {
                    collider = option(collider);
                }
            }
            return Some(world.insert(collider).map(|handle| self.handles.push(handle)));
        }
        let handle = *self.handles.get(usize::from(draw.byte()) % self.handles.len().max(1))?;
        Some(match call {
            6 | 7 => world.set_pose(handle, Dim::pose(draw)),
            8 => world.teleport(handle, Dim::pose(draw)),
            9 => world.remove(handle).map(drop),
            10 => world.set_shape(handle, draw.shape()?),
            11 => world.set_filter(handle, filter),
            12 => world.set_enabled(handle, choice % 2 == 0),
            13 if choice < 100 => world.set_margin(draw.number()),
            13 if choice < 200 => world.set_reuse_distance(draw.number()),
            13 => {
                world.set_pair_limit(draw.byte().into());
                Ok(())
            }
            _ => ask(world, choice, draw)?,
        })
    }

    fn update(&mut self) -> Result<(), WorldError> {
        self.world.update()?;
        for event in self.world.events() {
            let pair = [event.a().handle(), event.b().handle()];
            let is_news = match event.kind() {
                EventKind::Begin => self.begun.insert(pair),
                _ => self.begun.remove(&pair),
            };
            assert!(is_news, "begins and ends do not alternate");
        }
        let touching = self.world.contacts().filter(|contact| contact.is_touching());
        let touching = touching.map(|contact| [contact.a().handle(), contact.b().handle()]);
        assert_eq!(touching.collect::<BTreeSet<_>>(), self.begun);
        for manifold in self.world.contacts().flat_map(|contact| contact.manifolds()) {
            assert!(manifold.normal().iter().all(|x| x.is_finite()), "{manifold:?}");
            assert!(manifold.separation().is_finite(), "{manifold:?}");
        }
        Ok(())
    }
}

fn ask<const D: usize>(
    world: &World<D>,
    choice: u8,
    draw: &mut Draw<'_>,
) -> Option<Result<(), WorldError>>
where
    Dim<D>: Space<D>,
{
    let (query, mut found) = (world.query(), Vec::new());
    let hit = match choice % 4 {
        0 => query.cast_ray(&Ray::new(draw.vector(), draw.vector())),
        1 => query.cast_shape(&ShapeCast::new(draw.shape::<D>()?, Dim::pose(draw), draw.vector())),
        2 => query.overlap_box(&Aabb::new(draw.vector(), draw.vector()), &mut found).map(|_| None),
        _ => query.overlap_shape(draw.shape::<D>()?, &Dim::pose(draw), &mut found).map(|_| None),
    };
    assert!(found.iter().all(|collider| world.contains(collider.handle())));
    Some(hit.map(|hit| assert!(hit.is_none_or(|hit| (0.0..=1.0).contains(&hit.fraction())))))
}
