//! The laws of contact with levels, on seeded landings.

use collide8::scalar::{self, Dim};
use collide8::{Hull, Pose};
use collide8_tests::convex::space::Space;
use collide8_tests::levels::landings::grounds::{self, Ground};
use collide8_tests::levels::landings::{Route, faults};

use super::both::is_near;
use super::routes::{assert_all, manifolds};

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

fn named<const D: usize>(grounds: Vec<Ground<D>>, name: &str) -> Ground<D> {
    grounds.into_iter().find(|ground| ground.name == name).unwrap()
}

/// These runs end with a landing that comes once in thousands.
#[test]
fn landings_on_the_seams_of_stairs_keep_the_laws() {
    let (flat, solid) =
        (named(grounds::planar(1), "stairs"), named(grounds::spatial(11), "stairs, compound"));
    for route in [Route::Scalar, Route::Batch] {
        assert_eq!(faults(&flat, route, 1, 6349), [""; 0]);
        assert_eq!(faults(&solid, route, 11, 102), [""; 0]);
    }
}

fn assert_as_uncut<const D: usize>(ground: Ground<D>, spike: Hull<D>, pose: Pose<D>)
where
    Dim<D>: Space<D>,
{
    let whole = ground.whole.as_ref().unwrap();
    let right = scalar::manifold(whole, &Pose::IDENTITY, &spike, &pose, 0.0).unwrap().unwrap();
    assert_all(&ground.name, manifolds(&ground.parts, &(spike.into(), pose), 0.0), |found| {
        is_near(found[0].normal(), right.normal(), 0.02)
            && (found[0].separation() / right.separation() - 1.0).abs() < 0.1
    });
}

#[test]
fn a_slim_tip_beside_an_edge_leaves_as_it_would_from_the_uncut_solid() {
    let spike = Hull::new([[-0.1, 0.39064702], [0.0, -0.5859705], [0.1, 0.39064702]]).unwrap();
    let pose = Pose::from_cos_sin([2.3337433, -0.829369], [-0.81837696, -0.57468176]);
    assert_as_uncut(named(grounds::planar(3), "slab with slivers"), spike, pose);

    let spike = |top: f32| {
        let base = [[0.1, top, 0.1], [-0.1, top, 0.1], [0.1, top, -0.1], [-0.1, top, -0.1]];
        Hull::new(base.into_iter().chain([[0.0, -1.5 * top, 0.0]])).unwrap()
    };
    let turn = [-0.00013270356, -0.0071168724, 0.0061292415, 0.9999559];
    let pose = Pose::from_quaternion([-0.40066093, 1.6706393, 1.997869], turn);
    assert_as_uncut(named(grounds::spatial(3), "slab, mirrored"), spike(0.44905224), pose);
    let turn = [-0.003142534, 0.4450723, 0.0009782284, -0.8954886];
    let pose = Pose::from_quaternion([1.7317325, 0.6000766, 0.9884524], turn);
    assert_as_uncut(named(grounds::spatial(7), "gem"), spike(0.34870583), pose);
}
