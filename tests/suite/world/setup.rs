//! What the cases start from.

use std::array::from_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use collide8::scalar::{Dim, Dimension};
use collide8::{Ball, Collider, EventKind, Handle, Pose, Sweep, UpdateOptions, World};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
pub use collide8_tests::threads::pool;

pub fn ball<const D: usize>(radius: f32, position: [f32; D]) -> Collider<D> {
    Collider::new(Ball::from_radius(radius)).at(Pose::at(position))
}

/// A vector in the plane z = 0.
pub fn xy<const D: usize>(x: f32, y: f32) -> [f32; D] {
    from_fn(|k| [x, y, 0.0][k])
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

/// A pose after a small step and turn. The step is the same each time for one collider.
pub fn crept<const D: usize>(pose: &Pose<D>, handle: Handle) -> Pose<D>
where
    Pose<D>: RandomPose<D>,
{
    let random = &mut Random::new(handle.to_bits());
    let step: [f32; D] = random.offset(0.001, 0.012);
    let turned = Sweep::new(*pose, pose.spun(random)).pose_at(0.01);
    turned.with_position(from_fn(|k| pose.position()[k] + step[k]))
}

/// Takes one from `calls_left`, or unwinds if it is zero. It prints no message.
pub fn count_call(calls_left: &AtomicUsize) {
    if calls_left
        .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1))
        .is_err()
    {
        resume_unwind(Box::new(()));
    }
}

/// Runs an update whose pair filter panics after so many `answers`.
pub fn panic_in_filter<const D: usize>(world: &mut World<D>, answers: usize)
where
    Dim<D>: Dimension<D>,
{
    let calls_left = AtomicUsize::new(answers);
    let filter = |_, _| {
        count_call(&calls_left);
        true
    };
    let update = || world.update_with(&UpdateOptions::default().with_pair_filter(&filter));
    assert!(catch_unwind(AssertUnwindSafe(update)).is_err(), "the filter was not asked so often");
}
