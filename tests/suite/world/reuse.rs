//! Manifolds that follow their colliders, against plane geometry and against exact ones.

use collide8::EventKind::{Begin, End};
use collide8::scalar::{Dim, Dimension};
use collide8::{Ball, Collider, Cuboid, Handle, Manifold, Pose, Shape, World, WorldError};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::Assortment;

use super::setup::{crept, kinds_after_update};

const DISTANCE: f32 = 0.05;
const MARGIN: f32 = 0.02;

fn reusing<const D: usize>() -> World<D> {
    let mut world = World::new();
    world.set_margin(MARGIN).unwrap();
    world.set_reuse_distance(DISTANCE).unwrap();
    world
}

/// A body on a floor whose top is at y = 0, from x = -5 to 5.
fn on_floor(shape: impl Into<Shape<2>>, pose: Pose<2>) -> (World<2>, Handle) {
    let mut world = reusing();
    world.insert(Collider::new(Cuboid::new([5.0, 1.0])).at(Pose::at([0.0, -1.0])).fixed()).unwrap();
    let body = world.insert(Collider::new(shape).at(pose)).unwrap();
    world.update().unwrap();
    (world, body)
}

fn manifold_at(world: &mut World<2>, body: Handle, pose: Pose<2>) -> Option<Manifold<2>> {
    world.set_pose(body, pose).unwrap();
    world.update().unwrap();
    world.contacts().flat_map(|contact| contact.manifolds()).next()
}

/// Where the points are along x, in order.
fn places(manifold: &Manifold<2>) -> Vec<f32> {
    let mut places: Vec<_> = manifold.points().map(|point| point.point()[0]).collect();
    places.sort_by(f32::total_cmp);
    places
}

#[test]
fn reuse_is_off_until_a_length_is_set() {
    let mut world = World::<2>::new();
    for bad in [-0.1, f32::NAN, f32::INFINITY] {
        assert_eq!(world.set_reuse_distance(bad), Err(WorldError::InvalidReuseDistance));
    }
    assert_eq!(world.reuse_distance(), 0.0);
    let before = world.checksum();
    world.set_reuse_distance(DISTANCE).unwrap();
    assert_ne!(world.checksum(), before);
    let copy = World::<2>::from_snapshot(&world.snapshot().unwrap()).unwrap();
    assert_eq!(copy.reuse_distance(), DISTANCE);
}

#[test]
fn points_go_with_a_box_over_a_ledge_until_it_has_drifted_too_far() {
    let (mut world, block) = on_floor(Cuboid::new([0.5; 2]), Pose::at([4.5 - 0.01, 0.49]));
    world.store_impulses(|_, impulses| impulses.fill([3.0, 1.0]));
    // The exact manifold ends with the floor, at x = 5.
    for (x, y, end) in [(4.52, 0.48, 5.02), (4.53, 0.495, 5.03), (4.55, 0.49, 5.0)] {
        let manifold = manifold_at(&mut world, block, Pose::at([x, y])).unwrap();
        let found = places(&manifold);
        assert!((found[0] - (x - 0.5)).abs() < 1e-5 && (found[1] - end).abs() < 1e-5, "{found:?}");
        assert!(manifold.points().all(|point| (point.separation() - (y - 0.5)).abs() < 1e-6));
        let impulses = world.contacts().next().unwrap().impulses();
        assert!(end == 5.0 || impulses == [[3.0, 1.0]; 2]);
    }
}

#[test]
fn the_point_of_a_rolling_ball_stays_under_it() {
    let rolled = |angle: f32| Pose::from_angle([-0.5 * angle, 0.49], angle);
    // The second is no mere radius to a world.
    for shape in
        [Shape::from(Ball::from_radius(0.5)), Cuboid::new([0.0; 2]).with_radius(0.5).into()]
    {
        let (mut world, ball) = on_floor(shape, rolled(0.0));
        for angle in (1..200).map(|step| 0.01 * step as f32) {
            let manifold = manifold_at(&mut world, ball, rolled(angle)).unwrap();
            assert!(places(&manifold).iter().all(|x| (x + 0.5 * angle).abs() < 1e-5), "{angle}");
            assert!((manifold.separation() + 0.01).abs() < 1e-5 && manifold.normal()[1] > 0.99999);
        }
    }
}

#[test]
fn a_toppling_box_lifts_one_corner_and_lands_on_the_next() {
    // It turns about its lower right corner, which stays 0.001 deep at x = 0.
    let tipped = |angle: f32| {
        let arm = Pose::from_angle([0.0; 2], -angle).transform_vector([-0.5, 0.5]);
        Pose::from_angle([arm[0], arm[1] - 0.001], -angle)
    };
    let (mut world, block) = on_floor(Cuboid::new([0.5; 2]), tipped(0.0));
    for angle in (1..=157).map(|step| 0.01 * step as f32) {
        let manifold = manifold_at(&mut world, block, tipped(angle)).unwrap();
        for point in manifold.points() {
            let x = point.point()[0];
            let height = if x < -0.5 {
                angle.sin()
            } else if x > 0.5 {
                angle.cos()
            } else {
                0.0
            };
            assert!((point.separation() - (height - 0.001)).abs() < 1e-5, "{angle}: {point:?}");
        }
    }
    // The corner that lands is found no later than the reuse distance allows.
    let landed = manifold_at(&mut world, block, tipped(1.57 + DISTANCE)).unwrap();
    assert!(places(&landed).iter().any(|&x| x > 0.9));
}

#[test]
fn events_and_edits_do_not_wait_for_the_drift() {
    let (mut world, block) = on_floor(Cuboid::new([0.5; 2]), Pose::at([0.0, 0.501]));
    for (y, events, contacts) in [(0.499, &[Begin][..], 1), (0.502, &[End], 1), (0.521, &[], 0)] {
        world.set_pose(block, Pose::at([0.0, y])).unwrap();
        assert_eq!(kinds_after_update(&mut world), events);
        assert_eq!(world.contacts().count(), contacts);
    }
    manifold_at(&mut world, block, Pose::at([0.0, 0.49])).unwrap();
    world.set_shape(block, Cuboid::new([0.25, 0.5])).unwrap();
    let narrower = manifold_at(&mut world, block, Pose::at([0.0, 0.491])).unwrap();
    assert!((places(&narrower)[1] - 0.25).abs() < 1e-5);
}

#[test]
fn a_body_on_welded_tiles_is_held_up_all_the_way_and_notices_an_edit() {
    let mut world = reusing();
    let tile = |x: usize| Collider::new(Cuboid::new([0.5; 2])).at(Pose::at([x as f32, -0.5]));
    let tiles: Vec<_> = (0..4).map(|x| world.insert(tile(x).welded()).unwrap()).collect();
    let block = world.insert(Collider::new(Cuboid::new([0.25; 2]))).unwrap();
    for step in 0..=300 {
        manifold_at(&mut world, block, Pose::at([0.01 * step as f32, 0.24])).unwrap();
        for manifold in world.contacts().flat_map(|contact| contact.manifolds()) {
            assert!(manifold.normal()[1] > 0.99999 && (manifold.separation() + 0.01).abs() < 1e-5);
        }
    }
    world.remove(tiles[3]).unwrap();
    assert!(manifold_at(&mut world, block, Pose::at([3.001, 0.24])).is_none());
}

/// A drift changes both the true separation and the reused one by no more than itself.
fn stays_near_exact<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let (random, mut worlds) = (&mut Random::new(4), [reusing::<D>(), reusing()]);
    worlds[1].set_reuse_distance(0.0).unwrap();
    let [shapes, _] = Pose::<D>::shapes(random);
    for shape in shapes.iter().cycle().take(150) {
        let position = random.vector(0.0, 200f32.powf(1.0 / D as f32));
        let collider = Collider::new(shape).at(Pose::random(random, position));
        worlds.iter_mut().for_each(|world| _ = world.insert(collider.clone()).unwrap());
    }
    let (handles, mut errors): (Vec<_>, _) = (worlds[0].handles().collect(), Vec::new());
    for _ in 0..40 {
        for world in &mut worlds {
            let moved = |&handle: &Handle| crept(&world.pose(handle).unwrap(), handle);
            world.set_poses(&handles, &handles.iter().map(moved).collect::<Vec<_>>()).unwrap();
            world.update().unwrap();
        }
        for (own, other) in [(&worlds[0], &worlds[1]), (&worlds[1], &worlds[0])] {
            for contact in own.contacts() {
                let same = other.contact(contact.a().handle(), contact.b().handle()).unwrap();
                let gap = same.and_then(|it| it.separation()).unwrap_or(MARGIN);
                errors.extend(contact.separation().map(|separation| (separation - gap).abs()));
            }
        }
    }
    errors.sort_by(f32::total_cmp);
    let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
    assert!(median < DISTANCE / 100.0, "{median}");
    // With no error to speak of, nothing would have been reused.
    assert!((DISTANCE / 100.0..=2.0 * DISTANCE).contains(&worst), "{worst}");
}

#[test]
fn reused_separations_of_convex_shapes_stay_near_the_exact_ones() {
    stays_near_exact::<2>();
    stays_near_exact::<3>();
}
