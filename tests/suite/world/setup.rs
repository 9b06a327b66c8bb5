//! What the cases start from.

use collide8::scalar::{Dim, Dimension};
use collide8::{Ball, Collider, EventKind, Handle, Pose, World};

pub fn ball<const D: usize>(radius: f32, position: [f32; D]) -> Collider<D> {
    Collider::new(Ball::from_radius(radius)).at(Pose::at(position))
}

pub fn kinds_after_update<const D: usize>(world: &mut World<D>) -> Vec<EventKind>
where
    Dim<D>: Dimension<D>,
{
    world.update().unwrap();
    world.events().iter().map(|event| event.kind()).collect()
}

/// Unit balls at x = 0 and 1.5, with user data 10 and 11, that have just begun.
pub fn touching_balls() -> (World<2>, [Handle; 2]) {
    let mut world = World::new();
    let handles = [(0.0, 10), (1.5, 11)]
        .map(|(x, data)| world.insert(ball(1.0, [x, 0.0]).with_user_data(data)).unwrap());
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin]);
    (world, handles)
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}
