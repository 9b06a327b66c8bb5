//! Worlds 10,000 km from zero, where an `f32` steps by whole metres, against the same scenes at zero.

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Aabb, Ball, Collider, ContactPair, Cuboid, EventKind, FarPose, Handle, Manifold, Moving, Pose,
    Query, Ray, Shape, ShapeCast, VoxelGrid, World, WorldDistance, WorldError, WorldHit,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::{Assortment, Egg};
use collide8_tests::allocations::allocations_in;
use collide8_tests::far::far_away;

use super::setup::{ball, crept, kinds_after_update, pool, touching_balls, xy};
use crate::levels::routes::sliding;

/// A few steps of an `f32` at the 16 m that the scenes reach.
const TOLERANCE: f32 = 1e-5;

#[track_caller]
fn assert_alike(far: &[f32], near: &[f32]) {
    let are_alike = |(far, near): (&f32, &f32)| (far - near).abs() <= TOLERANCE;
    assert!(
        far.len() == near.len() && far.iter().zip(near).all(are_alike),
        "{far:?}, not {near:?}"
    );
}

fn numbers_of<const D: usize>(manifold: &Manifold<D>) -> Vec<f32> {
    let points = manifold.points().flat_map(|it| it.point().into_iter().chain([it.separation()]));
    manifold.normal().into_iter().chain(points).collect()
}

/// One scene, in a world without `f64` and far away. A collider has one handle in both.
struct Twins<const D: usize> {
    near: World<D>,
    far: World<D>,
}

impl<const D: usize> Twins<D>
where
    Dim<D>: Dimension<D>,
{
    /// The far world's own origin is at the scene, or is left at zero.
    fn both_ways(test: impl Fn(Self)) {
        for origin in [far_away(), [0.0; D]] {
            let mut twins = Self { near: World::new(), far: World::new() };
            twins.far.set_origin(origin).unwrap();
            twins.each(|world| world.set_margin(0.02).unwrap());
            test(twins);
        }
    }

    fn each(&mut self, change: impl Fn(&mut World<D>)) {
        [&mut self.near, &mut self.far].into_iter().for_each(change);
    }

    fn insert(&mut self, collider: Collider<D>) -> Handle {
        let pose = FarPose::new(far_away(), collider.pose());
        self.far.insert(collider.clone().at_far(pose)).unwrap();
        self.near.insert(collider).unwrap()
    }

    fn set_pose(&mut self, handle: Handle, pose: Pose<D>) {
        self.near.set_pose(handle, pose).unwrap();
        self.far.set_far_pose(handle, FarPose::new(far_away(), pose)).unwrap();
    }

    /// Updates both, and compares their events, swept hits and separations.
    fn update(&mut self) {
        let loaded = World::from_snapshot_with(&self.far.snapshot().unwrap(), Egg::resolve);
        let mut loaded = loaded.unwrap();
        self.each(|world| _ = world.update().unwrap());
        pool(2).install(|| loaded.update()).unwrap();
        assert_eq!(loaded.checksum(), self.far.checksum());

        let [far, near] = [&self.far, &self.near].map(|world| {
            let events = world.events().iter().map(|it| (it.kind(), it.a(), it.b()));
            let contacts = world.contacts().map(|it| (it.a(), it.b(), it.is_touching()));
            let hits = world.swept_hits().map(|it| (it.a(), it.b()));
            let numbers = world.swept_hits().map(|it| it.fraction());
            let numbers = numbers.chain(world.contacts().filter_map(|it| it.separation()));
            (
                (Vec::from_iter(events), Vec::from_iter(contacts), Vec::from_iter(hits)),
                Vec::from_iter(numbers),
            )
        });
        assert_eq!(far.0, near.0);
        assert_alike(&far.1, &near.1);
    }

    fn compare_manifolds(&self) {
        for (far, near) in self.far.contacts().zip(self.near.contacts()) {
            let far: Vec<_> =
                far.manifolds_relative_to(far_away()).flat_map(|it| numbers_of(&it)).collect();
            assert_alike(&far, &Vec::from_iter(near.manifolds().flat_map(|it| numbers_of(&it))));
        }
    }

    /// Asks each kind of query of both.
    fn compare_queries(&self, shape: &Shape<D>, pose: Pose<D>, way: [f32; D]) -> usize {
        let queries = [self.far.query().relative_to(far_away()), self.near.query()];
        let [far, near] = queries.map(|query| answers(query, shape, pose, way));
        assert_eq!(far.0, near.0);
        assert_alike(&far.1, &near.1);
        near.0.len()
    }

    /// A floor of welded tiles, whose top is at y = 0, from x = -0.3 to 11.7.
    fn lay_tiles(&mut self) -> Vec<Handle> {
        let tile = Collider::new(Cuboid::new([0.3; D])).welded();
        (0..20).map(|i| self.insert(tile.clone().at(Pose::at(xy(0.6 * i as f32, -0.3))))).collect()
    }
}

/// The colliders that queries find, and their numbers.
fn answers<const D: usize>(
    query: Query<'_, D>,
    shape: &Shape<D>,
    pose: Pose<D>,
    way: [f32; D],
) -> (Vec<Handle>, Vec<f32>)
where
    Dim<D>: Dimension<D>,
{
    let (mut handles, mut numbers) = (Vec::new(), Vec::new());
    let (ray, cast) = (Ray::new(pose.position(), way), ShapeCast::new(shape, pose, way));
    let (mut hits, mut of_bounds, mut batch) = (Vec::<WorldHit<D>>::new(), Vec::new(), Vec::new());
    query.cast_ray_all(&ray, &mut hits).unwrap();
    query.cast_rays(&[ray; 9], &mut batch);
    assert_eq!(batch, [query.cast_ray(&ray); 9]);
    hits.extend(query.cast_ray(&ray).unwrap());
    hits.extend(query.cast_shape(&cast).unwrap());
    hits.extend(query.cast_shape(&cast.with_options(sliding())).unwrap());
    let region = Aabb::from_center(pose.position(), [0.3; D]);
    query.cast_bounds_all(&Moving::new(region, way), 1.0, &mut of_bounds).unwrap();
    for hit in hits.iter().chain(&of_bounds) {
        handles.push(hit.handle());
        numbers.extend([hit.fraction()].into_iter().chain(hit.point()).chain(hit.offset()));
    }

    let mut gaps = Vec::<WorldDistance<D>>::new();
    query.nearest_to_shape(shape, &pose, 3, 5.0, &mut gaps).unwrap();
    gaps.extend(query.closest_point(pose.position(), 5.0).unwrap());
    gaps.extend(query.signed_distance(shape, &pose, 5.0).unwrap());
    handles.extend(gaps.iter().map(|it| it.collider().handle()));
    numbers.extend(gaps.iter().map(|it| it.distance()));

    let (mut found, mut manifolds) = ([(); 3].map(|()| Vec::new()), Vec::new());
    query.overlap_point(pose.position(), &mut found[0]).unwrap();
    query.overlap_box(&region, &mut found[1]).unwrap();
    query.overlap_shape(shape, &pose, &mut found[2]).unwrap();
    query.manifolds(shape, &pose, 0.1, &mut manifolds).unwrap();
    handles.extend(found.concat().iter().map(|it| it.handle()));
    numbers.extend(manifolds.iter().flat_map(|it| numbers_of(it.manifold())));
    (handles, numbers)
}

fn a_crowd_is_alike<const D: usize>(reuse_distance: f32)
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    Twins::<D>::both_ways(|mut twins| {
        let random = &mut Random::new(5);
        let [convex, large] = Pose::<D>::shapes(random);
        let any_pose = |random: &mut Random| {
            let position = random.vector(1.0, if D == 2 { 15.0 } else { 7.0 });
            Pose::random(random, position)
        };
        twins.each(|world| world.set_reuse_distance(reuse_distance).unwrap());
        for shape in large {
            twins.insert(Collider::new(shape).at(any_pose(random)).fixed());
        }
        let kinds = [Collider::swept, Collider::sensor, |it| it];
        let movers: Vec<_> = (0..60)
            .map(|i| {
                let collider = Collider::new(&convex[i % convex.len()]).at(any_pose(random));
                twins.insert(kinds[(i % 11).min(2)](collider))
            })
            .collect();
        let (mut contacts, mut hits, mut found) = (0, 0, 0);
        for frame in 0..30 {
            for (i, &handle) in movers.iter().enumerate() {
                let pose = twins.near.pose(handle).unwrap();
                twins.set_pose(
                    handle,
                    if i % 11 == 0 { any_pose(random) } else { crept(&pose, handle) },
                );
            }
            let shape = &convex[frame % convex.len()];
            found += twins.compare_queries(shape, any_pose(random), random.offset(1.0, 6.0));
            twins.update();
            twins.compare_manifolds();
            found += twins.compare_queries(shape, any_pose(random), random.offset(1.0, 6.0));
            (contacts, hits) =
                (contacts + twins.far.contacts().count(), hits + twins.far.swept_hits().len());
        }
        assert!(
            contacts > 500 && hits > 100 && found > 500,
            "too few to tell: {contacts} {hits} {found}"
        );
    });
}

#[test]
fn contacts_sweeps_and_queries_are_as_at_the_origin() {
    a_crowd_is_alike::<2>(0.0);
    a_crowd_is_alike::<3>(0.0);
}

#[test]
fn reused_contacts_are_as_at_the_origin() {
    a_crowd_is_alike::<2>(0.05);
    a_crowd_is_alike::<3>(0.05);
}

fn slides_over_tiles<const D: usize>(reuse_distance: f32)
where
    Dim<D>: Dimension<D>,
{
    Twins::<D>::both_ways(|mut twins| {
        twins.each(|world| world.set_reuse_distance(reuse_distance).unwrap());
        let tiles = twins.lay_tiles();
        let (block, at) = (Shape::from(Cuboid::new([0.2; D])), |x| Pose::at(xy(x, 0.195)));
        let wall =
            twins.insert(Collider::new(Cuboid::new([0.3; D])).at(Pose::at(xy(9.0, 0.3))).welded());
        let walker = twins.insert(Collider::new(&block).at(at(0.0)));
        let runner = twins.insert(Collider::new(&block).at(at(4.05)).swept());
        // At 0.1 m/s and 60 updates a second.
        for frame in 0..400 {
            twins.set_pose(walker, at(0.0004 + frame as f32 / 600.0));
            twins.update();
            let own = twins.far.contacts_of(walker).unwrap().flat_map(|it| it.manifolds());
            let pushes: Vec<_> = own.map(|it| [it.normal()[1], it.separation()]).collect();
            assert!(!pushes.is_empty());
            pushes.iter().for_each(|push| assert_alike(push, &[1.0, -0.005]));
        }

        let cast = ShapeCast::new(&block, at(4.5), xy(8.0, 0.0)).with_options(sliding());
        let hit = twins.far.query().relative_to(far_away()).cast_shape(&cast).unwrap().unwrap();
        assert_eq!(hit.handle(), wall);
        assert_alike(&[hit.fraction(), hit.point()[0]], &[0.5, 8.7]);
        twins.set_pose(runner, at(8.75));
        twins.update();
        let [hit] = twins.far.swept_hits().collect::<Vec<_>>()[..] else { panic!("not one hit") };
        assert_alike(&[hit.fraction(), hit.offset()[0]], &[4.45 / 4.7, -0.3]);

        // Without its tile, the walker meets the side of the next.
        twins.set_pose(walker, at(0.101));
        twins.update();
        twins.each(|world| _ = world.remove(tiles[0]).unwrap());
        twins.update();
        let contact = twins.far.contact(tiles[1], walker).unwrap().unwrap();
        assert_alike(&[contact.separation().unwrap()], &[-0.001]);
    });
}

#[test]
fn a_slow_walk_and_a_run_over_welded_tiles_catch_on_no_border() {
    for reuse_distance in [0.0, 0.05] {
        slides_over_tiles::<2>(reuse_distance);
        slides_over_tiles::<3>(reuse_distance);
    }
}

#[test]
fn an_edit_and_a_one_way_platform_work_far_away() {
    Twins::<2>::both_ways(|mut twins| {
        let cells =
            VoxelGrid::from_fn([64, 8], [0.125; 2], |[_, y]| (y == 0 || y == 7).then_some(0));
        let map = twins.insert(Collider::new(cells.unwrap()).fixed());
        (0..64).for_each(|i| _ = twins.insert(ball(0.03, [0.125 * (i as f32 + 0.5), 0.15])));
        twins.update();
        for x in 1..63 {
            twins.each(|world| world.set_cells(map, &[([x, 0], None)]).unwrap());
            twins.update();
            assert!(twins.far.events().iter().map(|it| it.kind()).eq([EventKind::End]));
        }

        twins.insert(
            Collider::new(Cuboid::new([1.0, 0.05])).at(Pose::at([0.0, 4.95])).one_way([0.0, 1.0]),
        );
        let jumper = twins.insert(ball(0.1, [0.0, 4.0]));
        for (height, events) in [(4.9, 0), (5.099, 0), (5.2, 0), (5.09, 1)] {
            twins.set_pose(jumper, Pose::at([0.0, height]));
            twins.update();
            assert_eq!(twins.far.events().len(), events);
        }
    });
}

#[test]
fn a_body_far_away_keeps_its_local_poses() {
    let mut world = World::<2>::new();
    let (body, wheel) =
        (world.insert_body(Pose::IDENTITY).unwrap(), world.insert(ball(0.1, [0.0; 2])).unwrap());
    world.attach(wheel, body, Pose::at([0.25, 0.0])).unwrap();
    let pose = FarPose::new([1e7, 0.0], Pose::from_cos_sin([0.125, 0.0], [-1.0, 0.0]));
    world.set_body_far_pose(body, pose).unwrap();
    assert_eq!(world.far_pose(wheel).unwrap().position(), [1e7 - 0.125, 0.0]);
    assert_eq!(
        world.query().relative_to([1e7, 0.0]).pose_of(wheel).unwrap().position(),
        [-0.125, 0.0]
    );
    world.set_origin([1e7, 0.0]).unwrap();
    assert_eq!(world.body_pose(body).unwrap().position(), [0.125, 0.0]);
    world.set_body_pose(body, Pose::at([0.5, 0.0])).unwrap();
    assert_eq!(world.get(wheel).unwrap().far_pose(), Some(FarPose::at([1e7 + 0.75, 0.0])));
}

#[test]
fn a_new_origin_shifts_what_is_reported_and_moves_nothing() {
    let (mut world, [left, right]) = touching_balls();
    let bullet = world.insert(ball(0.5, [0.0, 9.0]).swept()).unwrap();
    world.set_pose(bullet, Pose::at([0.0, -9.0])).unwrap();
    world.update().unwrap();
    world.store_impulses(|_, impulses| impulses.fill([2.0; 2]));
    let x_of = |contact: ContactPair<2>| {
        contact.manifolds().next().unwrap().points().next().unwrap().point()[0]
    };

    // Contacts stay those of the last update, whatever has moved since.
    world.set_pose(left, Pose::at([0.25, 0.0])).unwrap();
    world.set_origin([100.0, 0.0]).unwrap();
    assert_eq!(world.pose(right), Ok(Pose::at([-98.5, 0.0])));
    assert_eq!(x_of(world.contact(left, right).unwrap().unwrap()), -99.25);
    assert_alike(&world.swept_hits().next().unwrap().point(), &[-100.0, 1.0]);
    assert_eq!(world.query().closest_point([-96.5, 0.0], 9.0).unwrap().unwrap().distance(), 1.0);

    world.update().unwrap();
    assert!(
        world.events().iter().all(|it| it.b().handle() == bullet && it.kind() == EventKind::End)
    );
    let contact = world.contact(left, right).unwrap().unwrap();
    assert_eq!((x_of(contact), contact.impulses()), (-99.125, &[[2.0; 2]][..]));

    world.set_pose(bullet, Pose::at([-98.5, -9.0])).unwrap();
    world.update().unwrap();
    world.set_pose(bullet, Pose::at([-98.5, 9.0])).unwrap();
    world.update().unwrap();
    let hit = world.swept_hits().find(|it| it.a().handle() == right).unwrap();
    assert_alike(&hit.point(), &[-98.5, -1.0]);
    world.update().unwrap();
    world.teleport_far(bullet, FarPose::at([1.5, -9.0])).unwrap();
    assert_eq!(kinds_after_update(&mut world), []);
}

#[test]
fn a_query_may_name_an_origin_in_a_world_without_f64() {
    let (world, [left, _]) = touching_balls();
    let query = world.query().relative_to([-4.0, 0.0]);
    let hit = query.cast_ray(&Ray::new([0.0; 2], [6.0, 0.0])).unwrap().unwrap();
    assert_eq!((hit.handle(), hit.point(), query.origin()), (left, [3.0, 0.0], [-4.0, 0.0]));
    let contact = world.contacts().next().unwrap();
    let manifold = contact.manifolds_relative_to([-4.0, 0.0]).next().unwrap();
    assert_eq!(manifold.points().next().unwrap().point(), [4.75, 0.0]);
}

#[test]
fn bad_positions_and_origins_are_errors() {
    let (mut world, [left, right]) = touching_balls();
    world.insert(ball(1.0, [0.0; 2]).welded()).unwrap();
    let before = world.snapshot();
    for position in [[f64::NAN, 0.0], [0.0, f64::INFINITY], [2e18, 0.0]] {
        let (good, bad) = (FarPose::at([1.0; 2]), FarPose::at(position));
        assert_eq!(world.set_origin(position), Err(WorldError::InvalidOrigin));
        assert_eq!(world.insert(ball(1.0, [0.0; 2]).at_far(bad)), Err(WorldError::InvalidNewPose));
        assert_eq!(
            world.set_far_poses(&[left, right], &[good, bad]),
            Err(WorldError::InvalidPose(right))
        );
        let (query, mut answers) = (world.query().relative_to(position), Vec::new());
        let cast = ShapeCast::new(Ball::from_radius(1.0), Pose::IDENTITY, [1.0; 2]);
        query.cast_shapes(&vec![cast; 9], &mut answers);
        assert_eq!(answers, [Err(WorldError::InvalidOrigin); 9]);
        assert_eq!(query.pose_of(left), Err(WorldError::InvalidOrigin));
    }
    assert_eq!(world.snapshot(), before);
}

#[test]
fn a_steady_far_scene_allocates_nothing() {
    pool(1).install(|| {
        Twins::<3>::both_ways(|mut twins| {
            twins.far.set_reuse_distance(0.01).unwrap();
            twins.lay_tiles();
            let blocks = [(); 10].map(|()| twins.insert(Collider::new(Cuboid::new([0.2; 3]))));
            let mut frame = |number: usize| {
                for (i, &block) in blocks.iter().enumerate() {
                    twins.set_pose(
                        block,
                        Pose::at([i as f32 + 0.004 * (number % 8) as f32, 0.195, 0.0]),
                    );
                }
                assert!(twins.far.update().unwrap().contacts() >= 10);
            };
            (0..32).for_each(&mut frame);
            assert_eq!(allocations_in(|| (32..64).for_each(frame)), 0);
        });
    });
}
