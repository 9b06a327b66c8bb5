//! Saving and loading, and what a checksum notices.

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Collider, Cone, Cuboid, DrawOptions, Ellipsoid, Event, EventKind, FarPose, Filter,
    HalfSpace, Handle, Hull, Pose, Ray, Shape, Sides, SnapshotError, Support, TriangleMesh,
    VoxelGrid, World,
};
use collide8_benches::Random;
use collide8_benches::worlds::{Assortment, Egg};
use collide8_tests::convex::findings::scaled;
use xxhash_rust::xxh3::xxh3_64;

use super::setup::{ball, kinds_after_update, touching_balls, xy};
use crate::levels::floors::{Named, planar_solids, spatial_solids};
use crate::levels::routes::{manifolds_in, pushes, vector};

/// Worlds from [`one_of_everything`], as version 1 of the format saved them. They must never change.
const VERSION_1: [&[u8]; 2] =
    [include_bytes!("version-1-2d.snapshot"), include_bytes!("version-1-3d.snapshot")];

/// The same for [`welded_and_solid`] and version 2.
const VERSION_2: [&[u8]; 2] =
    [include_bytes!("version-2-2d.snapshot"), include_bytes!("version-2-3d.snapshot")];

/// The same for [`with_every_section`].
const EVERY_SECTION: [&[u8]; 2] =
    [include_bytes!("version-2-all-2d.snapshot"), include_bytes!("version-2-all-3d.snapshot")];

/// Every kind of shape with a ball in it, 20 apart along x; and then at y = 50, with user data from
/// 100, a pass that has begun and each kind of pending change.
fn one_of_everything<const D: usize>() -> World<D>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let mut world = World::new();
    world.set_margin(0.125).unwrap();
    for (shape, number) in Pose::shapes(&mut Random::new(1)).concat().into_iter().zip(0..) {
        let position = xy(20.0 * number as f32, 0.0);
        world
            .insert(Collider::new(shape).at(Pose::at(position)).fixed().with_user_data(number))
            .unwrap();
        world.insert(ball(1.5, position)).unwrap();
    }
    let mut add = |x: f32, user_data, kind: fn(Collider<D>) -> _| {
        world.insert(kind(ball(1.0, xy(x, 50.0)).with_user_data(user_data))).unwrap()
    };
    let [_, bullet] = [add(0.0, 100, Collider::sensor), add(-10.0, 101, Collider::swept)];
    let [_, leaver, gone] =
        [add(30.0, 102, |it| it), add(31.0, 103, |it| it), add(60.0, 104, Collider::disabled)];
    world.update().unwrap();
    world.remove(gone).unwrap();
    world.set_pose(bullet, Pose::at(xy(10.0, 50.0))).unwrap();
    world.update().unwrap();
    world.store_impulses(|_, impulses| impulses.fill([2.5; D]));
    world.set_pose(bullet, Pose::at(xy(-6.0, 50.0))).unwrap();
    world.remove(leaver).unwrap();
    world
}

fn loads_version_1<const D: usize>(shapes: usize, checksum: u64)
where
    Dim<D>: Dimension<D>,
{
    let mut world = World::<D>::from_snapshot_with(VERSION_1[D - 2], Egg::resolve).unwrap();
    assert_eq!((world.len(), world.margin(), world.checksum()), (2 * shapes + 3, 0.125, checksum));
    // Saved again, it differs only in the version at the start and the hash at the end.
    let body = |bytes: &[u8]| bytes[12..bytes.len() - 8].to_vec();
    assert_eq!(body(&world.snapshot().unwrap()), body(VERSION_1[D - 2]));
    let summary = |world: &World<D>| -> Vec<_> {
        let fraction =
            |event: &Event<D>| event.swept_hit().map(|hit| (100.0 * hit.fraction()).round());
        world
            .events()
            .iter()
            .map(|it| (it.kind(), it.a().user_data(), it.b().user_data(), fraction(it)))
            .collect()
    };
    assert_eq!(summary(&world), [(EventKind::Begin, 100, 101, Some(40.0))]);

    // Each shape is found to touch its ball again, and keeps the impulses.
    world
        .handles()
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|handle| world.refilter(handle).unwrap());
    world.update().unwrap();
    let expected = [
        (EventKind::End, 100, 101, None),
        (EventKind::Begin, 100, 101, Some(50.0)),
        (EventKind::End, 102, 103, None),
    ];
    assert_eq!(summary(&world), expected);
    assert_eq!(world.contacts().filter(|contact| contact.separation().is_some()).count(), shapes);
    assert!(world.contacts().any(|contact| contact.impulses() == [[2.5; D]]));
    let reused = [(); 2].map(|()| world.insert(ball(1.0, [0.0; D])).unwrap().to_bits());
    assert_eq!(reused, [3, 4].map(|last| 2 << 32 | (2 * shapes as u64 + last)));
}

#[test]
fn a_version_1_snapshot_loads_and_goes_on() {
    loads_version_1::<2>(14, 0xa0cc_0990_777c_a6ad);
    loads_version_1::<3>(15, 0xc524_d32d_854b_adb7);
}

/// Along x: welded tiles with a box on their border (user data 1), a welded ball, solids with a ball
/// in each (2), and a bullet (3) that has just hit a post. One tile has been moved and one removed since.
fn welded_and_solid<const D: usize>(solids: Vec<Named<D>>) -> World<D>
where
    Dim<D>: Dimension<D>,
{
    let (mut world, at) = (World::new(), |x: f32, y: f32| Pose::at(vector([x, y, 0.5])));
    let mut add = |collider: Collider<D>, x, y| world.insert(collider.at(at(x, y))).unwrap();
    let [under, _, gone] =
        [0.5, 1.5, 2.5].map(|x| add(Collider::new(Cuboid::new([0.5; D])).welded(), x, -0.5));
    add(Collider::new(Cuboid::new([0.25; D])).with_user_data(1), 0.751, 0.24);
    add(ball(1.0, [0.0; D]).welded(), 10.0, 0.0);
    add(ball(1.0, [0.0; D]).fixed(), 20.0, 0.0);
    let bullet = add(ball(1.0, [0.0; D]).swept().with_user_data(3), 16.0, 0.0);
    for ((_, solid), x) in solids.into_iter().zip([30.0, 40.0, 50.0, 60.0]) {
        world.insert(Collider::new(solid).at(at(x, 0.0)).fixed()).unwrap();
        world.insert(ball(0.25, vector([x + 3.0, -1.0, 3.5])).with_user_data(2)).unwrap();
    }
    world.update().unwrap();
    world.set_pose(bullet, at(24.0, 0.0)).unwrap();
    world.update().unwrap();
    world.set_pose(under, at(0.5, -9.0)).unwrap();
    world.remove(gone).unwrap();
    world
}

fn loads_version_2<const D: usize>(solids: Vec<Named<D>>, checksum: u64)
where
    Dim<D>: Dimension<D>,
{
    let (count, made) = (solids.len(), welded_and_solid(solids));
    let loaded = World::<D>::from_snapshot(VERSION_2[D - 2]).unwrap();
    assert_eq!((loaded.checksum(), &loaded.snapshot().unwrap()[..]), (checksum, VERSION_2[D - 2]));
    for mut world in [loaded, made] {
        let is_welded = |handle: &Handle| world.get(*handle).unwrap().is_welded();
        assert_eq!(world.handles().filter(is_welded).count(), 3);
        let hits = world.swept_hits().map(|hit| (hit.b().user_data(), hit.fraction()));
        assert_eq!(hits.collect::<Vec<_>>(), [(3, 0.25)]);

        // The box has lost the tile under it, and each ball is found to be in its solid again.
        let handles: Vec<_> = world.handles().collect();
        for handle in handles {
            if world.get(handle).unwrap().user_data() == 2 {
                world.refilter(handle).unwrap();
            }
        }
        assert_eq!(kinds_after_update(&mut world), [EventKind::End; 2]);
        let found = manifolds_in(&world);
        assert!(pushes(&found[..count], vector([0.0, 1.0, 0.0]), 1.25), "{found:?}");
        assert!(pushes(&found[count..], vector([-1.0, 0.0, 0.0]), 0.001), "{found:?}");
    }
}

#[test]
fn a_version_2_snapshot_loads_and_goes_on() {
    loads_version_2::<2>(planar_solids(), 0xa3bf_344f_21d5_27fb);
    loads_version_2::<3>(spatial_solids(), 0x5a2b_5927_2673_a2d8);
}

fn keeps_every_shape<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let (mut world, mut random) = (one_of_everything::<D>(), Random::new(2));
    // Flat, thin, tiny and far hulls, on a grid so that many points are collinear or coplanar.
    for trial in 0..300 {
        let scales = [(); D].map(|()| [1.0, 1.0, 1.0, 0.0, 1e-6, 1e5][random.below(6)]);
        let shift = [0.0, 1e3][trial % 2];
        let point = |_| scales.map(|scale| shift + scale * 0.1 * random.below(5) as f32);
        world
            .insert(Collider::new(Hull::new((0..1 + trial % 40).map(point)).unwrap()).disabled())
            .unwrap();
    }
    let copy = World::<D>::from_snapshot_with(&world.snapshot().unwrap(), Egg::resolve).unwrap();
    for handle in world.handles() {
        // A compound forgets only how deeply it was nested.
        let describe =
            |world: &World<D>| format!("{:?}", world.get(handle)).replace("depth: 2", "depth: 1");
        assert_eq!(describe(&copy), describe(&world));
    }
    assert_eq!((copy.checksum(), copy.events()), (world.checksum(), world.events()));
}

#[test]
fn a_snapshot_keeps_every_shape_down_to_the_numbers_of_its_faces() {
    keeps_every_shape::<2>();
    keeps_every_shape::<3>();
}

#[test]
fn scaled_copies_of_a_mesh_are_saved_once() {
    let vertices = (0..3000).map(|i| [(i / 2) as f32, 1.0, (i % 2) as f32]);
    let strip = TriangleMesh::new(vertices, (0..2998).map(|i| [i, i + 1, i + 2])).unwrap();
    let (mut world, mut lens) = (World::<3>::new(), Vec::new());
    for (scale, sides) in [(2.0, Sides::Front), (1.0, Sides::Both), (-3.0, Sides::Both)] {
        let copy = strip.clone().with_sides(sides).with_scale([1.0, scale, 1.0]).unwrap();
        world.insert(Collider::new(copy).fixed()).unwrap();
        lens.push(world.snapshot().unwrap().len());
    }
    assert!(lens[0] > 50_000 && lens[2] - lens[0] < 300, "{lens:?}");

    let copy = World::<3>::from_snapshot(&world.snapshot().unwrap()).unwrap();
    assert_eq!((copy.checksum(), copy.snapshot()), (world.checksum(), world.snapshot()));
    for (handle, height) in copy.handles().zip([2.0, 1.0, -3.0]).skip(1) {
        let down = Ray::new([7.3, 5.0, 0.5], [0.0, -10.0, 0.0]);
        let hit = copy.query().only(handle).cast_ray(&down).unwrap().unwrap();
        assert!((hit.point()[1] - height).abs() < 1e-5);
    }
}

#[test]
fn a_truncated_corrupt_or_newer_snapshot_is_a_clear_error() {
    let load = |bytes: &[u8]| World::<3>::from_snapshot_with(bytes, Egg::resolve).unwrap_err();
    let whole = VERSION_1[1];
    for len in 0..whole.len() {
        assert!(matches!(load(&whole[..len]), SnapshotError::Truncated { .. }), "{len}");
    }
    let message = format!("the snapshot is truncated: it has 100 bytes, and needs {}", whole.len());
    assert_eq!(load(&whole[..100]).to_string(), message);
    for index in 0..whole.len() {
        let mut bytes = whole.to_vec();
        bytes[index] ^= 1 << (index % 8);
        let error = load(&bytes);
        assert!(index < 24 || error == SnapshotError::Corrupt, "{index}: {error}");
    }
    let newer = load(&[&whole[..8], &3u32.to_le_bytes(), b"anything"].concat());
    assert_eq!(
        newer.to_string(),
        "the snapshot is of format version 3, and this release reads up to 2"
    );
    assert_eq!(load(b"v 1.0 2.0 3.0"), SnapshotError::NotASnapshot);
    assert_eq!(load(&[whole, b"\n"].concat()), SnapshotError::TrailingBytes(1));
    assert_eq!(load(VERSION_1[0]).to_string(), "the snapshot is of a 2D world, not of a 3D one");
}

fn nudge_all<const D: usize>(world: &mut World<D>) {
    for handle in world.handles().collect::<Vec<_>>() {
        let pose = world.pose(handle).unwrap();
        world.set_pose(handle, pose.with_position(pose.position().map(|x| x + 0.001))).unwrap();
    }
}

/// A snapshot whose contacts have anchors.
fn with_reuse<const D: usize>() -> Vec<u8>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let mut world = one_of_everything::<D>();
    world.set_reuse_distance(0.05).unwrap();
    world.update().unwrap();
    world.snapshot().unwrap()
}

/// Bodies, rules, a drop, positions in `f64`, reuse, and a collider just fixed. Then, from x = 100, each shape
/// that version 2 added, with a box sunk 0.125 into its top. A cone is given in 3D.
fn with_every_section<const D: usize>(cone: Option<Shape<D>>) -> World<D>
where
    Dim<D>: Dimension<D>,
{
    let mut world = World::<D>::new();
    world.set_reuse_distance(0.05).unwrap();
    let bodies = [(); 3].map(|()| world.insert_body(Pose::IDENTITY).unwrap());
    let kinds = [
        Collider::welded,
        Collider::swept,
        |it: Collider<D>| it.one_way([1.0; D]),
        |it| it,
        |it| it,
    ];
    let near = ball(1.0, [0.0; D]).with_filter(Filter::new(1, 1));
    let colliders = kinds.map(|kind| world.insert(kind(near.clone())).unwrap());
    for (number, &collider) in colliders[1..].iter().enumerate() {
        world.attach(collider, bodies[number % 2], Pose::at([0.1 * number as f32; D])).unwrap();
    }
    world.set_ignored(colliders[0], colliders[3], true).unwrap();
    world.set_origin([1e7; D]).unwrap();
    let grid = VoxelGrid::from_fn([2; D], [0.5; D], |cell| Some(cell[0] as u16)).unwrap();
    let plane = HalfSpace::new(vector([0.0, 1.0, 0.0]));
    let shapes = [(grid.into(), 1.0), (Ellipsoid::new([1.0; D]).into(), 1.0), (plane.into(), 0.0)];
    for (number, (shape, top)) in (0..).zip(shapes.into_iter().chain(cone.zip(Some(1.0)))) {
        let at = |y| Pose::at(vector([100.0 + 10.0 * number as f32, y, 0.0]));
        let own = Filter::new(2 << number, 2 << number);
        world.insert(Collider::new(shape).at(at(0.0)).fixed().with_filter(own)).unwrap();
        let block = Collider::new(Cuboid::new([0.5; D])).at(at(top + 0.375));
        world.insert(block.with_filter(own).with_user_data(1)).unwrap();
    }
    world.update().unwrap();
    world.set_bodies_ignored(bodies[0], bodies[1], true).unwrap();
    world.remove_body(bodies[2]).unwrap();
    world.drop_through(colliders[1], colliders[2]).unwrap();
    world.set_fixed(colliders[4], true).unwrap();
    world.set_body_far_poses(&bodies[..1], &[FarPose::at([0.25; D])]).unwrap();
    world
}

fn loads_every_section<const D: usize>(cone: Option<Shape<D>>)
where
    Dim<D>: Dimension<D>,
{
    let (blocks, made) = (3 + cone.iter().len(), with_every_section(cone));
    let loaded = World::<D>::from_snapshot(EVERY_SECTION[D - 2]).unwrap();
    assert_eq!(loaded.snapshot().unwrap(), EVERY_SECTION[D - 2]);
    for mut world in [made, loaded] {
        let (all, bodies) = (Vec::from_iter(world.handles()), Vec::from_iter(world.bodies()));
        assert_eq!((world.origin(), world.reuse_distance(), bodies.len()), ([1e7; D], 0.05, 2));
        assert_eq!(world.body_of(all[3]), Ok(Some(bodies[0])));
        assert_eq!(world.far_pose(all[1]).unwrap().position(), [0.25; D]);
        assert_eq!(world.is_ignored(all[0], all[3]), Ok(true));
        assert_eq!(world.are_bodies_ignored(bodies[0], bodies[1]), Ok(true));
        assert!(world.one_way_direction(all[2]).unwrap().is_some());

        // The blocks go a little deeper, which reuses their contacts.
        for &block in all[6..].iter().step_by(2) {
            let lower =
                Pose::at(vector([0.0, -0.0078125, 0.0])).compose(&world.pose(block).unwrap());
            world.set_pose(block, lower).unwrap();
        }
        world.update().unwrap();
        let of_blocks = world.contacts().filter(|contact| contact.b().user_data() == 1);
        let depths = Vec::from_iter(of_blocks.map(|contact| -contact.separation().unwrap()));
        assert_eq!(depths.len(), blocks);
        assert!(depths.iter().all(|depth| (depth - 0.1328125).abs() < 1e-4), "{depths:?}");
    }
}

#[test]
fn a_version_2_snapshot_with_every_section_and_new_shape_loads_and_goes_on() {
    loads_every_section::<2>(None);
    loads_every_section::<3>(Some(Cone::truncated(1.0, 1.0, 0.75).into()));
}

fn survives_forgery<const D: usize>(whole: &[u8])
where
    Dim<D>: Dimension<D>,
{
    let (mut random, mut outcomes) = (Random::new(3), [0; 2]);
    for at in (24..whole.len() - 8).step_by(4).cycle().take(scaled(1000.max(whole.len() / 4))) {
        let mut bytes = whole[..whole.len() - 8].to_vec();
        let old = u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        let choices =
            [0, old.wrapping_add(1), old ^ 1 << random.below(32), u32::MAX, 1e18f32.to_bits()];
        bytes[at..at + 4].copy_from_slice(&choices[random.below(5)].to_le_bytes());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let loaded = World::<D>::from_snapshot_with(&bytes, Egg::resolve);
        outcomes[usize::from(loaded.is_ok())] += 1;
        let Ok(mut world) = loaded else { continue };
        world.draw(&DrawOptions::default().with_shapes(false), |_| {});
        let _ = world.query().cast_ray(&Ray::new([0.0; D], xy(400.0, 0.0)));
        let handles: Vec<_> = world.handles().collect();
        nudge_all(&mut world);
        for body in world.bodies().collect::<Vec<_>>() {
            world.set_body_pose(body, world.body_pose(body).unwrap().with_position([0.0; D])).ok();
        }
        let _ = world.update();
        handles.iter().for_each(|&handle| world.refilter(handle).unwrap());
        let _ = world.update();
        handles.iter().for_each(|&handle| drop(world.remove(handle).unwrap()));
        world.set_pair_limit(0);
        assert_eq!(world.update().unwrap().contacts(), 0);
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_wrong_word_under_a_right_checksum_is_refused_or_harmless() {
    let reusing = [&with_reuse::<2>()[..], &with_reuse::<3>()];
    for [planar, spatial] in [VERSION_1, VERSION_2, reusing, EVERY_SECTION] {
        survives_forgery::<2>(planar);
        survives_forgery::<3>(spatial);
    }
}

#[test]
fn custom_shapes_are_saved_by_their_keys() {
    struct Nameless;
    impl Support<2> for Nameless {
        fn support(&self, _: [f32; 2]) -> [f32; 2] {
            [0.0; 2]
        }
    }
    let mut world = World::<2>::new();
    for _ in 0..2 {
        world.insert(Collider::new(Shape::custom(Egg))).unwrap();
    }
    let (bytes, mut asked) = (world.snapshot().unwrap(), Vec::new());
    let mut copy = World::<2>::from_snapshot_with(&bytes, |key| {
        Egg::resolve(key).inspect(|_| asked.push(key))
    })
    .unwrap();
    assert_eq!((asked, kinds_after_update(&mut copy)), (vec![Egg::KEY], vec![EventKind::Begin]));
    let unknown = Some(SnapshotError::UnknownKey(Egg::KEY));
    assert_eq!(World::<2>::from_snapshot(&bytes).err(), unknown);
    assert_eq!(World::from_snapshot_with(&bytes, |_| Some(Shape::custom(Nameless))).err(), unknown);
    let nameless = world.insert(Collider::new(Shape::custom(Nameless))).unwrap();
    assert_eq!(world.snapshot(), Err(SnapshotError::NoKey(nameless)));
}

#[test]
fn the_checksum_notices_each_kind_of_difference() {
    let changes: [fn(&mut World<2>, [Handle; 2]); 12] = [
        |_, _| {},
        |world, [a, _]| world.set_pose(a, Pose::at([f32::MIN_POSITIVE, 0.0])).unwrap(),
        |world, [a, _]| world.set_shape(a, Ball::from_radius(1f32.next_up())).unwrap(),
        |world, [a, _]| world.set_shape(a, Cuboid::new([1.0, 5.0])).unwrap(),
        |world, [a, _]| world.set_shape(a, Cuboid::new([1.0, 6.0])).unwrap(),
        |world, [a, _]| world.set_filter(a, Filter::new(1, 1)).unwrap(),
        |world, [a, _]| world.set_user_data(a, 1 << 40).unwrap(),
        |world, [a, _]| world.set_swept(a, true).unwrap(),
        |world, [a, b]| world.impulses_mut(a, b).unwrap()[0][1] = 1.0,
        |world, _| world.set_margin(0.5).unwrap(),
        |world, _| world.set_pair_limit(9),
        |world, _| drop(world.insert(ball(1.0, [9.0; 2])).and_then(|it| world.remove(it))),
    ];
    let checksums = changes.map(|change| {
        let (mut world, handles) = touching_balls();
        change(&mut world, handles);
        world.update().unwrap();
        world.checksum()
    });
    assert_eq!(std::collections::BTreeSet::from(checksums).len(), changes.len());
}
