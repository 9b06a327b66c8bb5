//! The laws of contact with levels, on seeded landings.

use collide8::scalar::{self, Dim};
use collide8::{Chain, Child, Compound, Cuboid, Hull, Pose, Shape};
use collide8_tests::convex::space::Space;
use collide8_tests::levels::landings::grounds::{self, Ground};
use collide8_tests::levels::landings::{Route, faults, survey};

use super::both::is_near;
use super::routes::{assert_all, casts, level, manifolds, sliding};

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

#[test]
fn cones_and_ellipsoids_keep_the_laws() {
    let flat: Vec<_> = grounds::planar(4).iter().map(Ground::with_curved_bodies).collect();
    let solid: Vec<_> = grounds::spatial(4).iter().map(Ground::with_curved_bodies).collect();
    for found in [survey(&flat, 500), survey(&solid, 500)] {
        assert!(found.passed(), "{found}");
    }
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

/// `body` is cut from `whole`, or is the same.
fn assert_as_uncut<const D: usize>(ground: &Ground<D>, [body, whole]: [&Shape<D>; 2], pose: Pose<D>)
where
    Dim<D>: Space<D>,
{
    let solid = ground.whole.as_ref().unwrap();
    let right = scalar::manifold(solid, &Pose::IDENTITY, whole, &pose, 0.0).unwrap().unwrap();
    assert_all(&ground.name, manifolds(&ground.parts, &(body.clone(), pose), 0.0), |found| {
        is_near(found[0].normal(), right.normal(), 0.02)
            && (found[0].separation() / right.separation() - 1.0).abs() < 0.1
    });
}

fn spike(top: f32) -> Shape<3> {
    let base = [[0.1, top, 0.1], [-0.1, top, 0.1], [0.1, top, -0.1], [-0.1, top, -0.1]];
    Hull::new(base.into_iter().chain([[0.0, -1.5 * top, 0.0]])).unwrap().into()
}

#[test]
fn a_slim_tip_beside_an_edge_leaves_as_it_would_from_the_uncut_solid() {
    let flat =
        Hull::new([[-0.1, 0.39064702], [0.0, -0.5859705], [0.1, 0.39064702]]).unwrap().into();
    let pose = Pose::from_cos_sin([2.3337433, -0.829369], [-0.81837696, -0.57468176]);
    assert_as_uncut(&named(grounds::planar(3), "slab with slivers"), [&flat; 2], pose);

    for ((seed, name), top, position, turn) in [
        (
            (3, "slab, mirrored"),
            0.44905224,
            [-0.40066093, 1.6706393, 1.997869],
            [-0.00013270356, -0.0071168724, 0.0061292415, 0.9999559],
        ),
        (
            (7, "gem"),
            0.34870583,
            [1.7317325, 0.6000766, 0.9884524],
            [-0.003142534, 0.4450723, 0.0009782284, -0.8954886],
        ),
        (
            (6, "gem"),
            0.32860243,
            [-0.42775667, 0.82001036, -1.9226743],
            [0.0, 0.9810019, 0.0, 0.19399807],
        ),
        (
            (4, "gem"),
            0.44680732,
            [1.1860827, 1.3556765, 1.4563793],
            [0.0, 0.7596132, 0.0, -0.65037507],
        ),
    ] {
        let pose = Pose::from_quaternion(position, turn);
        assert_as_uncut(&named(grounds::spatial(seed), name), [&spike(top); 2], pose);
    }
}

#[test]
fn an_edge_that_meets_a_body_at_its_seam_pushes_as_on_the_uncut_body() {
    let [x, y, z] = [0.16085231, 0.22077471, 0.15509556];
    let turn = [-0.50526845, -0.025281621, 0.2917197, 0.81176615];
    let pose = Pose::from_quaternion([-2.1487677, 1.1902763, -1.2721303], turn);
    let ground = named(grounds::spatial(0), "slab, mirrored");
    assert_as_uncut(&ground, [&halves([x, y, z]), &Cuboid::new([2.0 * x, y, z]).into()], pose);
}

fn halves([x, y, z]: [f32; 3]) -> Shape<3> {
    let half = |x: f32| Child::from(Cuboid::new([x.abs(), y, z])).at(Pose::at([x, 0.0, 0.0]));
    Compound::new([half(-x), half(x)]).unwrap().into()
}

#[test]
fn a_slim_tip_or_a_body_with_a_seam_that_slides_ends_no_deeper_than_it_began() {
    for ((seed, name), body, position, turn, by) in [
        (
            (0, "hills"),
            spike(0.26057234),
            [4.4987044, 0.2612561, 2.4989328],
            [5.7261717e-5, 0.70088243, 2.9072708e-5, -0.7132768],
            [-0.18968637, 0.081936896, -0.4296423],
        ),
        (
            (5, "rubble, field"),
            spike(0.22784409),
            [1.5137627, 0.29869118, 4.7016873],
            [-0.11961707, 0.7735039, -0.52602583, 0.33268642],
            [-0.48591775, -0.013808875, -0.07322724],
        ),
        (
            (0, "hills, field"),
            spike(0.41882667),
            [3.5217679, 0.27408943, 1.4394974],
            [0.3675576, 0.6870643, 0.1975971, 0.5948105],
            [-0.49640945, -0.0333666, 0.00443886],
        ),
        (
            (0, "stairs, compound"),
            halves([0.16068763, 0.4396747, 0.33172724]),
            [3.079316, 0.035899162, 1.0909594],
            [-0.00039132842, 0.96362704, 0.0034316408, 0.26722836],
            [-0.47954765, 0.0009313924, -0.11701124],
        ),
        (
            (0, "stairs, compound"),
            halves([0.10228069, 0.2731528, 0.15883523]),
            [4.322063, -0.9439931, 1.1018509],
            [0.06511899, -0.036737327, -0.00069451175, 0.9972008],
            [-0.28484392, 0.04040018, -0.30771646],
        ),
    ] {
        let (level, pose) =
            (named(grounds::spatial(seed), name).parts, Pose::from_quaternion(position, turn));
        let depth_at = |fraction: f32| {
            let pose = pose.with_position([0, 1, 2].map(|k| position[k] + by[k] * fraction));
            let found = manifolds(&level, &(body.clone(), pose), 0.0);
            found.iter().flat_map(|it| &it.1).fold(0.0, |most, it| f32::max(most, -it.separation()))
        };
        assert_all(name, casts(&level, &(body.clone(), pose), by, &sliding()), |stop| {
            depth_at(stop.map_or(1.0, |stop| stop.fraction)) <= 1.1 * depth_at(0.0)
        });
    }
}

#[test]
fn a_tilted_box_whose_corner_is_sunk_beside_a_sliver_slides_on() {
    let floor = level(Chain::open([-2.0, -1.059, -1.058, 2.0].map(|x| [x, 1.0])).unwrap());
    let body =
        (Cuboid::new([0.2705, 0.18354]).into(), Pose::from_angle([-0.79068, 1.17996], 8.7e-4));
    assert_all("a hit", casts(&floor, &body, [0.4, 0.0], &sliding()), Option::is_none);
}
