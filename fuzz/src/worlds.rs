//! Any calls on a world.

use std::collections::BTreeSet;

use collide8::scalar::Dim;
use collide8::{BodyHandle, Collider, EventKind, Filter, Handle, Identity, World, WorldError};

use crate::draw::{Draw, Space};
use crate::queries::ask;

/// No call panics, a refused one changes nothing, events match contacts, and a snapshot goes on as
/// its world does.
pub fn world(bytes: &[u8]) {
    let draw = &mut Draw::new(bytes);
    if draw.flag() { check::<3>(draw) } else { check::<2>(draw) }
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
    bodies: Vec<BodyHandle>,
    begun: BTreeSet<[Handle; 2]>,
}

impl<const D: usize> Player<D>
where
    Dim<D>: Space<D>,
{
    /// Makes one call.
    pub fn step(&mut self, draw: &mut Draw<'_>) {
        let call = draw.byte() % 24;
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
            collider = match draw.byte() % 8 {
                0 | 1 => collider.welded(),
                2 => collider.one_way(draw.vector()),
                3 => collider.at_far(draw.far_pose()),
                _ => collider,
            };
            return Some(world.insert(collider).map(|handle| self.handles.push(handle)));
        }
        let handle = draw.one_of(&self.handles)?;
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
            14 if choice < 128 => world.set_fixed(handle, draw.flag()),
            14 => world.set_sensor(handle, draw.flag()),
            15 if choice < 128 => {
                world.set_ignored(handle, draw.one_of(&self.handles)?, draw.flag())
            }
            15 => world.drop_through(handle, draw.one_of(&self.handles)?),
            16 if choice < 64 => world.set_origin(draw.far_position()),
            16 => world.set_far_pose(handle, draw.far_pose()),
            17 => world.set_cells(handle, &[(draw.cell(), draw.flag().then_some(2))]),
            18 | 19 => self.call_on_body(choice, handle, draw)?,
            _ => ask(world, choice, draw)?,
        })
    }

    fn call_on_body(
        &mut self,
        choice: u8,
        handle: Handle,
        draw: &mut Draw<'_>,
    ) -> Option<Result<(), WorldError>> {
        let (world, bodies) = (&mut self.world, &mut self.bodies);
        Some(match choice % 8 {
            0 => world.insert_body(Dim::pose(draw)).map(|body| bodies.push(body)),
            1 | 2 => world.attach(handle, draw.one_of(bodies)?, Dim::pose(draw)),
            3 => world.detach(handle),
            4 => world.set_body_pose(draw.one_of(bodies)?, Dim::pose(draw)),
            5 => world.teleport_body_far(draw.one_of(bodies)?, draw.far_pose()),
            6 => world.set_bodies_ignored(draw.one_of(bodies)?, draw.one_of(bodies)?, draw.flag()),
            _ => world.remove_body(draw.one_of(bodies)?),
        })
    }

    fn update(&mut self) -> Result<(), WorldError> {
        self.world.update()?;
        for event in self.world.events() {
            let pair = sorted(event.a(), event.b());
            let is_news = match event.kind() {
                EventKind::Begin => self.begun.insert(pair),
                _ => self.begun.remove(&pair),
            };
            assert!(is_news, "begins and ends do not alternate");
        }
        let touching = self.world.contacts().filter(|contact| contact.is_touching());
        let touching = touching.map(|contact| sorted(contact.a(), contact.b()));
        assert_eq!(touching.collect::<BTreeSet<_>>(), self.begun);
        for manifold in self.world.contacts().flat_map(|contact| contact.manifolds()) {
            assert!(manifold.normal().iter().all(|x| x.is_finite()), "{manifold:?}");
            assert!(manifold.separation().is_finite(), "{manifold:?}");
        }
        assert!(self.world.swept_hits().all(|hit| (0.0..=1.0).contains(&hit.fraction())));
        Ok(())
    }
}

/// `set_fixed` can swap A and B between a begin and its end.
fn sorted(a: Identity, b: Identity) -> [Handle; 2] {
    [a.handle().min(b.handle()), a.handle().max(b.handle())]
}
