//! The swept hits of an update, which include those of pairs that already touched.

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Capsule, Chain, Collider, Cuboid, EventKind, Handle, Pose, Shape, SweptHit, World,
};

use super::setup::{ball, kinds_after_update};
use crate::levels::both::is_near;
use crate::levels::floors::{self, NamedLevel, loose_block};
use crate::levels::meshes::extrusion;
use crate::levels::routes::{level, vector, worlds};

/// Shapes that reach 0.25 below their position, and as far along x.
fn bodies<const D: usize>() -> [Shape<D>; 3] {
    let capsule = Capsule::new([0.0; D], vector([0.0, 0.3, 0.0]), 0.25);
    [Ball::from_radius(0.25).into(), Cuboid::new([0.25; D]).into(), capsule.into()]
}

/// Inserts a swept body, updates, moves it, and updates again.
fn sweep<const D: usize>(world: &mut World<D>, body: &Shape<D>, way: [[f32; 3]; 2]) -> Handle
where
    Dim<D>: Dimension<D>,
{
    let [from, to] = way.map(|position| Pose::at(vector(position)));
    let handle = world.insert(Collider::new(body).at(from).swept()).unwrap();
    world.update().unwrap();
    world.set_pose(handle, to).unwrap();
    world.update().unwrap();
    handle
}

fn hits<const D: usize>(world: &World<D>) -> Vec<SweptHit<D>> {
    world.swept_hits().collect()
}

fn is_hit<const D: usize>(hit: &SweptHit<D>, fraction: f32, normal: [f32; 3]) -> bool {
    (hit.fraction() - fraction).abs() < 1e-3
        && hit.normal().is_some_and(|found| is_near(found, vector(normal), 1e-3))
}

/// Each body with each world of each level, and what a report calls that.
fn trials<const D: usize>(levels: Vec<NamedLevel<D>>) -> Vec<(String, World<D>, Shape<D>)>
where
    Dim<D>: Dimension<D>,
{
    let mut trials = Vec::new();
    for (name, level) in levels {
        for (route, world) in worlds(&level) {
            let trial = |body| (format!("{body:?} on {name} by {route}"), world.clone(), body);
            trials.extend(bodies().map(trial));
        }
    }
    trials
}

fn slides_and_lands<const D: usize>(floors: Vec<NamedLevel<D>>)
where
    Dim<D>: Dimension<D>,
{
    for (case, world, body) in trials(floors) {
        // It just touches, rests as under a solver, sinks a little further, and lifts off.
        for [from, to] in [[0.25, 0.25], [0.248, 0.248], [0.249, 0.245], [0.248, 0.5]] {
            let world = &mut world.clone();
            sweep(world, &body, [[0.5, from, 2.3], [5.5, to, 3.6]]);
            assert_eq!(hits(world), [], "{case}, from {from} to {to}");
        }
        let world = &mut world.clone();
        sweep(world, &body, [[2.5, 1.25, 2.4], [2.5, -2.75, 2.4]]);
        let found = hits(world);
        assert!(
            matches!(found[..], [hit] if is_hit(&hit, 0.25, [0.0, 1.0, 0.0])),
            "{case}: {found:?}"
        );
    }
}

#[test]
fn sliding_along_a_floor_is_no_hit_and_landing_on_it_is() {
    slides_and_lands(floors::levels(floors::planar(), floors::planar_welded()));
    slides_and_lands(floors::levels(floors::spatial(), floors::spatial_welded()));
}

fn runs_into_a_step<const D: usize>(steps: Vec<NamedLevel<D>>)
where
    Dim<D>: Dimension<D>,
{
    for (case, mut world, body) in trials(steps) {
        let handle = sweep(&mut world, &body, [[0.75, 0.248, 2.4], [4.75, 0.248, 2.4]]);
        let found = hits(&world);
        let first = found.iter().min_by(|a, b| a.fraction().total_cmp(&b.fraction())).expect(&case);
        assert!(is_hit(first, 0.5, [-1.0, 0.0, 0.0]), "{case}: {found:?}");
        assert!((first.point()[0] - 3.0).abs() < 1e-3, "{case}: {found:?}");
        assert!(first.b().handle() == handle && world.get(first.a().handle()).unwrap().is_fixed());
    }
}

#[test]
fn a_wall_of_the_level_that_a_body_rests_on_is_a_hit() {
    let block = |x: u8| [f32::from(x), 2.0];
    let top = |x: u8| if x < 3 { 0.0 } else { 0.75 };
    let welded = vec![("welded", (0..6).map(|x| loose_block(block(x), top(x))).collect())];
    runs_into_a_step(floors::levels(floors::planar_steps(0.75), welded));
    let welded = vec![("welded", (0..6).map(|x| loose_block(block(x), top(x))).collect())];
    runs_into_a_step(floors::levels(floors::spatial_steps(0.75), welded));
}

#[test]
fn a_ball_that_rolls_through_a_thin_wall_has_a_hit_and_no_event() {
    let outline = [[-9.0, 0.0], [0.0, 0.0], [0.0, 3.0], [0.1, 3.0], [0.1, 0.0], [9.0, 0.0]];
    for (route, mut world) in worlds(&extrusion(&outline, 1, 8.0)) {
        sweep(
            &mut world,
            &Ball::from_radius(0.17).into(),
            [[-1.34, 0.168, 0.0], [4.0, 0.168, 0.0]],
        );
        let found = hits(&world);
        assert!(
            matches!(found[..], [hit] if is_hit(&hit, 1.17 / 5.34, [-1.0, 0.0, 0.0])),
            "{found:?}"
        );
        assert!(matches!(found[0].part_a().triangle(), Some(2 | 3)), "{route}: {found:?}");
        assert_eq!(world.events(), []);

        // A hit is state until the next update, like an event.
        let (mut rolled_back, bytes) = (World::new(), world.snapshot().unwrap());
        rolled_back.clone_from(&world);
        for mut copy in [World::from_snapshot(&bytes).unwrap(), world.clone(), rolled_back] {
            assert_eq!((hits(&copy), copy.checksum()), (found.clone(), world.checksum()));
            assert_eq!((kinds_after_update(&mut copy), hits(&copy)), (vec![], vec![]));
        }
    }
}

#[test]
fn a_resting_body_that_is_driven_through_its_floor_has_a_hit() {
    let floors = floors::levels(floors::planar(), floors::planar_welded());
    for (case, mut world, body) in trials(floors) {
        sweep(&mut world, &body, [[2.5, 0.248, 0.0], [2.5, -3.0, 0.0]]);
        let found = hits(&world);
        assert!(
            matches!(found[..], [hit] if is_hit(&hit, 0.0, [0.0, 1.0, 0.0])),
            "{case}: {found:?}"
        );
    }
}

#[test]
fn a_slight_rise_is_followed_and_a_ramp_is_hit() {
    for (rise, count) in [(0.02, 0), (2.0, 1)] {
        let ground = level(Chain::open([[0.0, 0.0], [3.0, 0.0], [6.0, rise]]).unwrap());
        for (case, mut world, body) in trials(vec![("a rise", ground)]) {
            sweep(&mut world, &body, [[1.0, 0.248, 0.0], [5.0, 0.248, 0.0]]);
            assert_eq!(world.swept_hits().len(), count, "{case} of {rise}");
        }
    }
}

#[test]
fn the_hits_of_pairs_that_begin_are_those_of_their_events() {
    let mut world = World::new();
    world.insert(ball(1.0, [5.0, 0.0]).with_user_data(1)).unwrap();
    world.insert(ball(1.0, [2.0, 0.0]).sensor().with_user_data(2)).unwrap();
    let post = Collider::new(Cuboid::new([0.5; 2])).at(Pose::at([8.0, 0.0]));
    world.insert(post.fixed().with_user_data(3)).unwrap();
    sweep(&mut world, &Ball::from_radius(0.5).into(), [[0.0; 3], [10.0, 0.0, 0.0]]);
    let found = hits(&world);
    assert!(world.events().iter().map(|event| event.swept_hit().unwrap()).eq(found.clone()));
    assert!(found.iter().map(|hit| hit.a().user_data()).eq([1, 2, 3]));
    assert!(found.iter().zip([0.35, 0.05, 0.7]).all(|(hit, at)| is_hit(hit, at, [-1.0, 0.0, 0.0])));
    assert_eq!((kinds_after_update(&mut world), hits(&world)), (vec![EventKind::End; 3], vec![]));
}

fn lands_on_a_border<const D: usize>(floors: Vec<NamedLevel<D>>)
where
    Dim<D>: Dimension<D>,
{
    for (case, world, body) in trials(floors) {
        // It comes down steeply or skims, either way, on the border at x = 2 and just short of it.
        for (short, way) in [0.0, 0.25, 0.3].into_iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
            for drop in [0.5, 0.004] {
                let (world, x) = (&mut world.clone(), 2.0 - way * short);
                sweep(world, &body, [[x - way, 0.25 + drop, 2.4], [x + way, 0.25 - drop, 2.4]]);
                let (found, case) = (hits(world), format!("{case}, at {x} by {way}, {drop}"));
                let is_up = |hit: &SweptHit<D>| hit.normal().is_some_and(|normal| normal[1] > 0.99);
                assert!(
                    found.iter().any(|it| is_hit(it, 0.5, [0.0, 1.0, 0.0])),
                    "{case}: {found:?}"
                );
                assert!(found.iter().all(is_up), "{case}: {found:?}");
            }
        }
    }
}

#[test]
fn a_landing_on_a_border_has_the_normal_of_the_floor() {
    lands_on_a_border(floors::levels(floors::planar(), floors::planar_welded()));
    lands_on_a_border(floors::levels(floors::spatial(), floors::spatial_welded()));
}

#[test]
fn a_body_on_one_welded_collider_hits_a_wall_that_is_another() {
    let mut level = level(Chain::open([[0.0, 0.0], [6.0, 0.0]]).unwrap());
    level.push(loose_block([3.0, 0.0], 1.0));
    for (case, mut world, body) in trials(vec![("a chain and a block", level)]) {
        sweep(&mut world, &body, [[0.75, 0.248, 0.0], [4.75, 0.248, 0.0]]);
        let found = hits(&world);
        assert!(
            matches!(found[..], [hit] if is_hit(&hit, 0.5, [-1.0, 0.0, 0.0])),
            "{case}: {found:?}"
        );
    }
}

#[test]
fn bodies_that_touch_have_a_hit_only_if_they_close_in() {
    for (ends, count) in [([5.0, 6.99], 0), ([-3.0, 5.0], 0), ([4.0, -4.0], 1)] {
        let mut world = World::new();
        let pair = [0.0, 1.99].map(|x| world.insert(ball(1.0, [x, 0.0]).swept()).unwrap());
        world.update().unwrap();
        world.set_poses(&pair, &ends.map(|x| Pose::at([x, 0.0]))).unwrap();
        world.update().unwrap();
        let found = hits(&world);
        assert_eq!(found.len(), count, "to {ends:?}");
        assert!(found.iter().all(|hit| is_hit(hit, 0.0, [1.0, 0.0, 0.0])), "{found:?}");
    }
}

#[test]
fn a_bar_that_only_turns_hits_a_floor() {
    for (name, level) in floors::levels(floors::planar(), floors::planar_welded()) {
        for (route, mut world) in worlds(&level) {
            let bar = Collider::new(Capsule::new([0.0; 2], [2.0, 0.0], 0.1)).swept();
            let bar = world.insert(bar.at(Pose::at([0.7, 1.1]))).unwrap();
            world.set_pose(bar, Pose::from_angle([0.7, 1.1], -0.6)).unwrap();
            world.update().unwrap();
            let is_up = |hit: SweptHit<2>| is_near(hit.normal().unwrap(), [0.0, 1.0], 1e-3);
            assert!(world.swept_hits().any(is_up), "{name} by {route}: {:?}", hits(&world));
        }
    }
}

#[test]
fn a_bullet_hits_each_welded_wall_on_its_way() {
    let (_, mut world) = worlds(&[2.0, 6.0].map(|x| loose_block::<2>([x, 0.0], 0.5))).remove(0);
    sweep(&mut world, &Ball::from_radius(0.25).into(), [[-0.25, 0.0, 0.0], [9.75, 0.0, 0.0]]);
    let found = hits(&world);
    assert_eq!(found.len(), 2);
    assert!(found.iter().zip([0.2, 0.6]).all(|(hit, at)| is_hit(hit, at, [-1.0, 0.0, 0.0])));
}
