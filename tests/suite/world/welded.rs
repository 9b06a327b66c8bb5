//! Welded colliders that come, go and move.

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Capsule, Collider, Cuboid, EventKind, Filter, Handle, Identity, InstructionSet, Manifold,
    Pose, Query, Shape, ShapeCast, UpdateOptions, World,
};
use collide8_benches::Random;
use collide8_tests::allocations::allocations_in;

use super::setup::{kinds_after_update, pool};
use crate::levels::floors::loose_block;
use crate::levels::routes::{manifolds_in, pushes, sliding, vector};

const UP: [f32; 2] = [0.0, 1.0];
const LEFT: [f32; 2] = [-1.0, 0.0];

/// A welded [`loose_block`].
fn tile<const D: usize>(corner: [f32; 2], top: f32) -> Collider<D> {
    let (shape, pose) = loose_block(corner, top);
    Collider::new(shape).at(pose).welded()
}

/// A box that is 0.01 deep in the floor and reaches 0.001 into the tile from x = 1 on.
fn box_at_the_border() -> Collider<2> {
    Collider::new(Cuboid::new([0.25; 2])).at(Pose::at([0.751, 0.24]))
}

/// The box is pushed up while the tile under it is there, and else off the side of the next.
#[track_caller]
fn assert_held(world: &World<2>, is_held: bool) {
    let found = manifolds_in(world);
    assert!(
        if is_held { pushes(&found, UP, 0.01) } else { pushes(&found, LEFT, 0.001) },
        "{found:?}"
    );
}

#[test]
fn a_resting_body_follows_each_change_of_a_neighbour_in_the_next_update() {
    type Change = fn(&mut World<2>, &mut Handle);
    let changes: [[Change; 2]; 5] = [
        [
            |world, it| drop(world.remove(*it).unwrap()),
            |world, it| *it = world.insert(tile([0.0; 2], 0.0)).unwrap(),
        ],
        [
            |world, it| world.set_pose(*it, Pose::at([-40.0, 9.0])).unwrap(),
            |world, it| world.set_pose(*it, Pose::at([0.5, -0.5])).unwrap(),
        ],
        [
            |world, it| world.set_enabled(*it, false).unwrap(),
            |world, it| world.set_enabled(*it, true).unwrap(),
        ],
        [
            |world, it| world.set_shape(*it, Ball::from_radius(0.1)).unwrap(),
            |world, it| world.set_shape(*it, Cuboid::new([0.5; 2])).unwrap(),
        ],
        [
            |world, it| world.set_filter(*it, Filter::new(0, 0)).unwrap(),
            |world, it| world.set_filter(*it, Filter::ALL).unwrap(),
        ],
    ];
    for is_saved in [false, true] {
        let mut world = World::new();
        let [mut under, _] = [0.0, 1.0].map(|x| world.insert(tile([x, 0.0], 0.0)).unwrap());
        world.insert(box_at_the_border()).unwrap();
        world.update().unwrap();
        for (change, is_held) in changes.iter().flat_map(|pair| pair.iter().zip([false, true])) {
            change(&mut world, &mut under);
            if is_saved {
                world = World::from_snapshot(&world.snapshot().unwrap()).unwrap();
            }
            // The pair with the other tile touches all along.
            let kind = if is_held { EventKind::Begin } else { EventKind::End };
            assert_eq!(kinds_after_update(&mut world), [kind]);
            assert_held(&world, is_held);
        }
    }
}

#[test]
fn a_neighbour_that_the_body_cannot_meet_hides_nothing() {
    let mut world = World::new();
    world.insert(tile([0.0; 2], 0.0).sensor()).unwrap();
    world.insert(tile([0.0; 2], 0.0).with_user_data(7)).unwrap();
    world.insert(tile([1.0, 0.0], 0.0)).unwrap();
    let body = world.insert(box_at_the_border()).unwrap();
    let filter = |a: Identity, _: Identity| a.user_data() != 7;
    world.update_with(&UpdateOptions::default().with_pair_filter(&filter)).unwrap();
    assert_held(&world, false);
    world.refilter(body).unwrap();
    world.update().unwrap();
    assert_held(&world, true);
}

#[test]
fn a_cast_sees_the_level_as_it_is_now_and_as_the_query_narrows_it() {
    let mut world = World::new();
    let [under, next] = [0.0, 1.0].map(|x| world.insert(tile([x, 0.0], 0.0)).unwrap());
    let cast = ShapeCast::new(Cuboid::new([0.25; 2]), Pose::at([0.5, 0.24]), [1.0, 0.0]);
    let cast = cast.with_options(sliding());
    let stopper = |query: Query<'_, 2>| query.cast_shape(&cast).unwrap().map(|it| it.handle());
    assert_eq!(stopper(world.query()), None);
    world.update().unwrap();
    assert_eq!(stopper(world.query()), None);
    assert_eq!(stopper(world.query().excluding(under)), Some(next));
    world.remove(under).unwrap();
    assert_eq!(stopper(world.query()), Some(next));
}

#[test]
fn a_buried_body_takes_the_way_out_that_is_open_now() {
    // A column of tiles in a wall, with the ball in the top one of the column.
    let mut world = World::new();
    for (x, top) in (0..7).flat_map(|x| (0..5).map(move |y| (x as f32, -y as f32))) {
        world.insert(tile([x, 0.0], top)).unwrap();
    }
    world.insert(Collider::new(Ball::from_radius(0.1)).at(Pose::at([3.5, -0.5]))).unwrap();
    let is_led_up = |world: &mut World<2>, depth: f32| {
        world.update().unwrap();
        let found = manifolds_in(world);
        assert!(pushes(&found, UP, depth), "{depth}: {found:?}");
    };
    is_led_up(&mut world, 0.6);
    let lid = world.insert(tile([3.0, 0.0], 1.0)).unwrap();
    is_led_up(&mut world, 1.6);
    world.remove(lid).unwrap();
    is_led_up(&mut world, 0.6);
}

/// Bodies on a rough floor of tiles, of which both change at random.
#[derive(Clone)]
struct Scene<const D: usize> {
    world: World<D>,
    tiles: Vec<Handle>,
    bodies: Vec<Handle>,
    /// `Collider::welded` or `Collider::fixed`.
    kind: fn(Collider<D>) -> Collider<D>,
    width: usize,
}

impl<const D: usize> Scene<D>
where
    Dim<D>: Dimension<D>,
{
    fn new(kind: fn(Collider<D>) -> Collider<D>, width: usize, bodies: usize) -> Self {
        let mut scene =
            Self { world: World::new(), tiles: Vec::new(), bodies: Vec::new(), kind, width };
        let random = &mut Random::new(1);
        scene.world.set_margin(0.02).unwrap();
        for cell in 0..width.pow(D as u32 - 1) {
            scene.tiles.push(scene.world.insert(scene.tile(cell, random)).unwrap());
        }
        let shapes: [Shape<D>; 3] = [
            Ball::from_radius(0.3).into(),
            Cuboid::new([0.3; D]).into(),
            Capsule::upright(0.1, 0.2).into(),
        ];
        for i in 0..bodies {
            let body = Collider::new(&shapes[i % 3]).at(scene.place(random));
            let body = if i % 8 == 0 { body.swept() } else { body };
            scene.bodies.push(scene.world.insert(body.with_filter(Filter::new(1, 2))).unwrap());
        }
        scene
    }

    fn tile(&self, cell: usize, random: &mut Random) -> Collider<D> {
        let corner = [cell % self.width, cell / self.width].map(|k| k as f32);
        let (shape, pose) = loose_block(corner, [0.0, 0.0, 0.0, 0.25, -0.5][random.below(5)]);
        (self.kind)(Collider::new(shape).at(pose))
    }

    fn place(&self, random: &mut Random) -> Pose<D> {
        let [x, z] = random.vector(0.0, self.width as f32);
        Pose::at(vector([x, random.range(0.27, 0.31), z]))
    }

    fn edit(&mut self, frame: u64) {
        let random = &mut Random::new(2 + frame);
        for _ in 0..1 + self.tiles.len() / 16 {
            let cell = random.below(self.tiles.len());
            let (old, new) = (self.tiles[cell], self.tile(cell, random));
            match random.below(3) {
                0 => self.world.set_pose(old, new.pose()).unwrap(),
                1 => self.world.set_enabled(old, random.below(2) == 0).unwrap(),
                _ => {
                    self.world.remove(old).unwrap();
                    self.tiles[cell] = self.world.insert(new).unwrap();
                }
            }
        }
        for _ in 0..self.bodies.len() / 16 {
            let body = self.bodies[random.below(self.bodies.len())];
            let [x, z] = random.vector(-0.5, 0.5);
            let position = self.world.pose(body).unwrap().position();
            let moved = std::array::from_fn(|k| position[k] + [x, 0.0, z][k]);
            self.world.set_pose(body, Pose::at(moved)).unwrap();
        }
    }
}

fn contacts<const D: usize>(world: &World<D>) -> Vec<([Identity; 2], Vec<Manifold<D>>)> {
    let all = world.contacts().map(|it| ([it.a(), it.b()], it.manifolds().collect::<Vec<_>>()));
    all.filter(|(_, manifolds)| !manifolds.is_empty()).collect()
}

fn stays_right<const D: usize>(width: usize)
where
    Dim<D>: Dimension<D>,
{
    let [mut scene, mut unwelded] =
        [Collider::welded, Collider::fixed].map(|kind| Scene::<D>::new(kind, width, 48));
    for frame in 0..40 {
        for scene in [&mut scene, &mut unwelded] {
            scene.edit(frame);
            assert_eq!(scene.world.update().unwrap().failures(), 0);
        }
        assert_eq!(scene.world.events(), unwelded.world.events(), "frame {frame}");
        let mut afresh = scene.world.clone();
        scene.bodies.iter().for_each(|&body| afresh.refilter(body).unwrap());
        afresh.update().unwrap();
        assert_eq!(contacts(&scene.world), contacts(&afresh), "frame {frame}");
    }
}

#[test]
fn edits_leave_no_stale_contact_and_the_events_are_those_of_unwelded_tiles() {
    stays_right::<2>(32);
    stays_right::<3>(6);
}

fn has_one_history<const D: usize>(width: usize)
where
    Dim<D>: Dimension<D>,
{
    let start = Scene::<D>::new(Collider::welded, width, 1200);
    let history = |threads: usize, copy: &(dyn Fn(u64, &mut World<D>) + Sync)| {
        let mut scene = start.clone();
        let step = |frame: u64| {
            scene.edit(frame);
            copy(frame, &mut scene.world);
            scene.world.update().unwrap();
            copy(frame + 1, &mut scene.world);
            scene.world.checksum()
        };
        pool(threads).install(|| (0..6).map(step).collect::<Vec<_>>())
    };
    let expected = history(1, &|_, _| {});
    let portable = |_, world: &mut World<D>| world.set_instruction_set(InstructionSet::PORTABLE);
    assert_eq!(history(3, &portable), expected, "on portable lanes and 3 threads");
    let copies = |frame: u64, world: &mut World<D>| match frame % 3 {
        0 => *world = world.clone(),
        1 => *world = World::from_snapshot(&world.snapshot().unwrap()).unwrap(),
        _ => {
            // A rollback, into a world with other welds and used scratch memory.
            let mut other = Scene::<D>::new(Collider::welded, 3, 8).world;
            other.update().unwrap();
            other.clone_from(world);
            *world = other;
        }
    };
    assert_eq!(history(8, &copies), expected, "across copies, on 8 threads");
}

#[test]
fn a_welded_level_has_the_same_bits_on_any_threads_and_across_copies() {
    has_one_history::<2>(400);
    has_one_history::<3>(20);
}

#[test]
fn an_edit_outlasts_an_update_that_fails() {
    let mut world = World::new();
    let [under, _] = [0.0, 1.0].map(|x| world.insert(tile([x, 0.0], 0.0)).unwrap());
    world.insert(box_at_the_border()).unwrap();
    world.update().unwrap();
    world.remove(under).unwrap();
    world.set_pair_limit(0);
    world.update().unwrap_err();
    world.set_pair_limit(9);
    for mut world in [World::from_snapshot(&world.snapshot().unwrap()).unwrap(), world] {
        assert_eq!(kinds_after_update(&mut world), [EventKind::End]);
        assert_held(&world, false);
    }
}

#[test]
fn a_slot_that_is_used_again_is_not_welded() {
    let mut world = World::new();
    for is_seen in [false, true] {
        let old = world.insert(tile::<2>([0.0; 2], 0.0)).unwrap();
        if is_seen {
            world.update().unwrap();
        }
        assert!(world.remove(old).unwrap().is_welded());
        world.update().unwrap();
        let new = world.insert(box_at_the_border()).unwrap();
        assert_eq!(new.index(), old.index());
        assert!(!world.remove(new).unwrap().is_welded());
    }
}

#[test]
fn frames_on_a_welded_level_allocate_nothing_once_warm() {
    pool(1).install(|| {
        let mut scene = Scene::<3>::new(Collider::welded, 6, 48);
        let (random, mut places) = (&mut Random::new(3), Vec::new());
        places.resize_with(2, || {
            scene.bodies.iter().map(|_| scene.place(random)).collect::<Vec<_>>()
        });
        let mut frames = || {
            for poses in places.iter().cycle().take(6) {
                scene.world.refilter(scene.tiles[0]).unwrap();
                scene.world.set_poses(&scene.bodies, poses).unwrap();
                scene.world.update().unwrap();
            }
        };
        frames();
        assert_eq!(allocations_in(frames), 0);
    });
}

#[test]
fn many_tiles_that_move_together_still_hide_their_seams() {
    let mut world = World::new();
    let tile = Collider::new(Cuboid::new([0.5; 2])).welded();
    let tiles = Vec::from_iter((0..400).map(|_| world.insert(tile.clone()).unwrap()));
    let ball = Collider::new(Ball::from_radius(0.4)).swept();
    let place = |index: usize, x: f32, y: f32| Pose::at([8.0 * index as f32 + x, y]);
    let balls = Vec::from_iter(
        (0..50).map(|it| world.insert(ball.clone().at(place(it, 0.45, 0.89))).unwrap()),
    );
    for shift in [0.0, 0.005, 0.01] {
        let poses = Vec::from_iter((0..400).map(|index| Pose::at([index as f32 - shift, 0.0])));
        world.set_poses(&tiles, &poses).unwrap();
        world
            .set_poses(&balls, &Vec::from_iter((0..50).map(|it| place(it, 0.45 + shift, 0.89))))
            .unwrap();
        world.update().unwrap();
        let found = manifolds_in(&world);
        assert!(found.len() >= 50 && pushes(&found, [0.0, 1.0], 0.01), "{found:?}");
        assert_eq!(world.swept_hits().count(), 0);
    }
}
