//! The laws of contact with levels, on seeded landings.

use collide8::scalar::Dim;
use collide8_tests::convex::space::Space;
use collide8_tests::levels::landings::grounds::{self, Ground};
use collide8_tests::levels::landings::{Route, faults};

fn assert_laws<const D: usize>(grounds: &[Ground<D>], route: Route)
where
    Dim<D>: Space<D>,
{
    let taken = grounds.iter().filter(|ground| route.takes(ground));
    let found: Vec<_> = taken.flat_map(|ground| faults(ground, route, 1, 60)).collect();
    assert!(found.is_empty(), "{} faults:\n{}", found.len(), found.join("\n"));
}

#[test]
fn scalar_landings_keep_the_laws() {
    assert_laws(&grounds::planar(1), Route::Scalar);
    assert_laws(&grounds::spatial(1), Route::Scalar);
}

#[test]
fn batch_landings_keep_the_laws() {
    assert_laws(&grounds::planar(2), Route::Batch);
    assert_laws(&grounds::spatial(2), Route::Batch);
}

#[test]
fn landings_in_a_world_keep_the_laws() {
    assert_laws(&grounds::planar(3), Route::World);
    assert_laws(&grounds::spatial(3), Route::World);
}
