//! Every kind of call, on threads with no more stack than the contracts promise. An overflow aborts
//! the run and names the call.
//!
//! It is a package of its own, so that it is quick to build in each profile. `COLLIDE8_STACK_KIB` sets
//! another size, to find how much is to spare.

use std::array::from_fn;
use std::ops::ControlFlow::Continue;

use collide8::{
    Aabb, Ball, Batch, Bvh, CastGoal, CastOptions, Character, Collider, Colliders, ColumnVec, Dim,
    Dimension, DrawOptions, Hits, Hull, ImpactOptions, InstructionSet, Moving, Pair, Pose, Ray,
    Shape, ShapeCast, StartPolicy, Sweep, SweepAndPrune, World, scalar,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::rays::Surface;
use collide8_benches::worlds::{Assortment, Egg};

const PROMISED_KIB: usize = if cfg!(debug_assertions) { 512 } else { 128 };

/// Runs `call` in a pool of two small threads, so that its parallel work has small stacks too.
fn on_small_stacks<R: Send>(name: &'static str, call: impl FnOnce() -> R + Send) -> R {
    let kib = std::env::var("COLLIDE8_STACK_KIB").map_or(PROMISED_KIB, |kib| kib.parse().unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).stack_size(kib * 1024);
    pool.thread_name(move |_| name.into()).build().unwrap().install(call)
}

/// Several of every kind of shape, in a heap so that most pairs touch.
fn heap<const D: usize>(random: &mut Random) -> (Vec<Shape<D>>, Vec<Pose<D>>)
where
    Pose<D>: Assortment<D>,
{
    let shapes = on_small_stacks("preparing shapes", || {
        let round = Hull::new((0..200).map(|_| random.direction::<D>())).unwrap();
        [Pose::shapes(random).concat(), Pose::shapes(random).concat(), vec![round.into()]].concat()
    });
    let poses = poses_within(0.8, shapes.len(), random);
    (shapes, poses)
}

fn poses_within<const D: usize>(reach: f32, count: usize, random: &mut Random) -> Vec<Pose<D>>
where
    Pose<D>: RandomPose<D>,
{
    let pose = |_| {
        let position = random.vector(-reach, reach);
        Pose::random(random, position)
    };
    (0..count).map(pose).collect()
}

fn rays<const D: usize>(count: usize, random: &mut Random) -> Vec<Ray<D>> {
    (0..count).map(|_| Ray::between(random.offset(4.0, 5.0), random.vector(-0.5, 0.5))).collect()
}

fn lists_of_pairs<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let random = &mut Random::new(1);
    let (shapes, poses) = heap::<D>(random);
    let len = shapes.len() as u32;
    let pairs: &[_] = &Vec::from_iter((0..len * len).map(|i| Pair::new(i / len, i % len)));
    let starts = poses_within(4.0, shapes.len(), random);
    let sweeps: Vec<_> =
        starts.iter().zip(&poses).map(|(&from, &to)| Sweep::new(from, to)).collect();
    let moves: Vec<_> = pairs.iter().map(|_| random.vector(-4.0, 4.0)).collect();
    let (rays, sliding) = (rays(shapes.len(), random), StartPolicy::IgnoreUnlessApproaching);
    let options = CastOptions::default().with_start_policy(sliding);

    for set in InstructionSet::available() {
        let near = Colliders::new(&shapes, &poses).unwrap().with_instruction_set(set);
        let apart = Colliders::new(&shapes, &starts).unwrap().with_instruction_set(set);
        let swept = Colliders::new(&shapes, &sweeps).unwrap().with_instruction_set(set);
        let mut found = Vec::new();
        on_small_stacks("manifolds", || near.manifolds(pairs, 0.1, &mut found)).unwrap();
        assert!(found.len() > pairs.len() / 2);
        on_small_stacks("manifold", || near.manifold(pairs, 0.1, &mut vec![])).unwrap();
        on_small_stacks("penetration", || near.penetration(pairs, &mut vec![])).unwrap();
        on_small_stacks("overlap", || near.overlap(pairs, &mut vec![])).unwrap();
        on_small_stacks("points", || near.overlap_point(pairs, &moves, &mut vec![])).unwrap();
        on_small_stacks("distance", || apart.distance(pairs, &mut vec![])).unwrap();

        on_small_stacks("signed", || near.signed_distance(pairs, 1.0, &mut vec![])).unwrap();
        on_small_stacks("rays", || near.cast_ray(pairs, &rays, &mut vec![])).unwrap();
        for colliders in [near, apart] {
            let cast = || colliders.cast_shape(pairs, &moves, &options, &mut vec![]);
            on_small_stacks("casts", cast).unwrap();
        }
        let impacts = || swept.time_of_impact(pairs, &ImpactOptions::default(), &mut vec![]);
        on_small_stacks("impacts", impacts).unwrap();
        let sweep = || SweepAndPrune::new().manifolds(&near, 0.1).map(<[_]>::len);
        assert!(on_small_stacks("manifolds of a sweep", sweep).unwrap() > 0);
    }
    on_small_stacks("scalar queries", || {
        for (a, b) in pairs.iter().map(|pair| (pair.a as usize, pair.b as usize)).step_by(3) {
            let (one, other) = (&shapes[a], &shapes[b]);
            let _ = scalar::manifolds(one, &poses[a], other, &poses[b], 0.1);
            let _ = scalar::cast_shape(one, &poses[a], other, &poses[b], moves[a], &options);
            let _ = scalar::time_of_impact(one, &sweeps[a], other, &sweeps[b], &Default::default());
        }
    });
}

fn worlds<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let random = &mut Random::new(2);
    let ((shapes, poses), rays) = (heap::<D>(random), rays(200, random));
    let moved = poses_within(3.0, shapes.len(), random);
    for set in InstructionSet::available() {
        let mut world = World::<D>::new();
        world.set_instruction_set(set);
        on_small_stacks("updates", || {
            let insert = |(index, shape): (usize, &Shape<D>)| {
                let collider = Collider::new(shape).at(moved[index]).swept();
                world.insert(if index % 5 == 0 { collider.sensor() } else { collider }).unwrap()
            };
            let handles: Vec<_> = shapes.iter().enumerate().map(insert).collect();
            for position in (0..3000).map(|_| random.vector(5.0, 15.0)) {
                world.insert(Collider::new(Ball::from_radius(0.3)).at(Pose::at(position))).unwrap();
            }
            world.update().unwrap();
            world.set_poses(&handles, &poses).unwrap();
            assert!(world.update().unwrap().contacts() > shapes.len());
        });
        on_small_stacks("queries", || {
            world.query().cast_rays(&rays, &mut vec![]);
            for (shape, ray) in shapes.iter().zip(&rays) {
                let cast = ShapeCast::new(shape, Pose::at(ray.origin()), ray.translation());
                // A surface that is cast at a surface is an error.
                let _ = world.query().cast_shape_all(&cast, &mut vec![]);
                world.query().overlap_shape(shape, &Pose::IDENTITY, &mut vec![]).unwrap();
            }
        });
        on_small_stacks("batches of queries", || batches_of_queries(&mut world, &shapes, &rays));
        on_small_stacks("snapshots and drawing", || {
            let copy = World::<D>::from_snapshot_with(&world.snapshot().unwrap(), Egg::resolve);
            assert_eq!(copy.unwrap().checksum(), world.clone().checksum());
            world.draw(&DrawOptions::default(), |_| {});
        });
    }
}

/// The first of them builds a tree of the moved colliders.
fn batches_of_queries<const D: usize>(world: &mut World<D>, shapes: &[Shape<D>], rays: &[Ray<D>])
where
    Dim<D>: Dimension<D>,
{
    let handles: Vec<_> = world.handles().skip(shapes.len()).collect();
    handles
        .iter()
        .for_each(|&it| world.set_pose(it, Pose::at([20.0 + it.index() as f32; D])).unwrap());
    let (query, poses) = (world.query(), vec![Pose::IDENTITY; shapes.len()]);
    let points: Vec<_> = rays.iter().map(Ray::origin).collect();
    query.closest_points(&points, f32::INFINITY, &mut vec![]);
    query.overlap_points(&points, &mut vec![]).unwrap();
    let fan: Vec<_> = points.iter().map(|it| Ray::between([4.0; D], it.map(|x| 0.1 * x))).collect();
    query.cast_rays(&fan, &mut vec![]);
    let sliding = CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching);
    for options in [CastOptions::default(), sliding] {
        let cast = |(shape, ray): (&Shape<D>, &Ray<D>)| {
            ShapeCast::new(shape, Pose::at(ray.origin()), ray.translation()).with_options(options)
        };
        query.cast_shapes(&Vec::from_iter(shapes.iter().zip(rays).map(cast)), &mut vec![]);
    }
    query.overlap_shapes(shapes, &poses, &mut vec![]).unwrap();
    query.overlap_parts_of_shapes(shapes, &poses, &mut vec![]).unwrap();
    query.nearest_to_shapes(shapes, &poses, 3, 9.0, &mut vec![]).unwrap();
    query.signed_distances(shapes, &poses, 1.0, &mut vec![]).unwrap();
    let walker = |(shape, &at)| Character::new(shape, Pose::at(at), Default::default()).ok();
    let crowd = Vec::from_iter(shapes.iter().zip(&points).filter_map(walker));
    query.move_characters(&crowd, &points[..crowd.len()], &mut vec![]).unwrap();
    crowd.iter().for_each(|it| _ = query.move_character(it, [-1.0; D]));
    // Two surfaces have no manifolds.
    let _ = query.manifolds_of_shapes(shapes, &poses, 0.1, &mut vec![]);
}

fn boxes_and_balls<const D: usize>() {
    let random = &mut Random::new(3);
    // Sizes that double make a deep tree, and deep cuts in a sweep.
    let place = |index: i32| {
        let scale = 2f32.powi(index % 50);
        Ball::<D>::new(from_fn(|_| random.range(30.0, 60.0) * scale), 0.3 * scale)
    };
    let balls: Vec<_> = (0..20_000).map(place).collect();
    let equal: Vec<_> = balls.iter().map(|_| Ball::new(random.vector(0.0, 60.0), 0.3)).collect();
    let (boxes, rays) = (Vec::from_iter(balls.iter().map(Ball::bounds)), rays(100, random));
    for set in InstructionSet::available() {
        on_small_stacks("sweeps", || {
            let mut sweep = SweepAndPrune::new();
            sweep.set_instruction_set(set);
            assert!(!sweep.contacts(&balls).unwrap().is_empty());
            assert!(!sweep.contacts(&equal).unwrap().is_empty());
            assert!(!sweep.pairs_between(&boxes, &boxes).unwrap().is_empty());
        });
        on_small_stacks("trees", || {
            let tree = Bvh::new(&boxes).unwrap().with_instruction_set(set);
            tree.cast_rays(&rays, CastGoal::Closest, &mut vec![]);
            let _ = tree.overlapping_pairs(&tree, |_| Continue(()));
            let _ = tree.near(&Aabb::new([0.0; D], [1.0; D]), 1e9, |_, limit| Continue(limit));
        });
        on_small_stacks("kernels", || {
            let moving = |ball: &Ball<D>| Moving::new(*ball, [1.0; D]);
            let (moving, mut hits) = (ColumnVec::from_iter(equal.iter().map(moving)), Hits::new());
            Batch::zip(&moving, &moving).unwrap().with_instruction_set(set).hits(1.0, &mut hits);
            assert_eq!(hits.len(), equal.len());
        });
    }
}

#[test]
fn lists_of_pairs_fit() {
    lists_of_pairs::<2>();
    lists_of_pairs::<3>();
}

#[test]
fn worlds_fit() {
    worlds::<2>();
    worlds::<3>();
}

#[test]
fn sweeps_trees_and_kernels_fit() {
    boxes_and_balls::<2>();
    boxes_and_balls::<3>();
}

#[test]
fn a_large_level_fits() {
    let random = &mut Random::new(4);
    let terrain = Surface::terrain(80, random);
    let level = on_small_stacks("preparing a mesh", || Shape::from(terrain.to_mesh()));
    let (rain, mut hits) =
        (collide8_benches::rays::raining(&terrain.bounds(), 3000, random), vec![]);
    on_small_stacks("rays at a mesh", || {
        level.cast_rays(&Pose::IDENTITY, &rain, CastGoal::Closest, &mut hits);
    });

    // A body over more triangles than are answered at once.
    let hit = hits.iter().find_map(|hit| hit.unwrap()).unwrap();
    let shapes = [level, collide8::Cuboid::new([8.0, 1.0, 8.0]).into()];
    let (poses, mut found) = ([Pose::IDENTITY, Pose::at(hit.point())], Vec::new());
    for set in InstructionSet::available() {
        let colliders = Colliders::new(&shapes, &poses).unwrap().with_instruction_set(set);
        let manifolds = || colliders.manifolds(&[Pair::new(0, 1)], 0.1, &mut found);
        on_small_stacks("manifolds with a mesh", manifolds).unwrap();
        assert!(!found.is_empty());
    }
}
