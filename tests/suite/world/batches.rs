//! Each batch of queries against single ones, to the bit.

use std::fmt::Debug;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Aabb, CastOptions, Collider, HalfSpace, Handle, InstructionSet, Pose, Query, QueryItem,
    QueryOverlap, Ray, Shape, ShapeCast, StartPolicy, World, WorldError, WorldHit,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::{Assortment, Egg};
use rayon::prelude::*;

use super::setup::pool;

const COLLIDERS: usize = 400;
/// More than one job has.
const QUERIES: usize = 300;

struct Inputs<const D: usize> {
    points: Vec<[f32; D]>,
    boxes: Vec<Aabb<D>>,
    rays: Vec<Ray<D>>,
    shapes: Vec<Shape<D>>,
    poses: Vec<Pose<D>>,
    casts: Vec<ShapeCast<D>>,
}

/// The answers to each kind of query, as text that keeps every bit.
type Answers = Vec<(&'static str, Vec<String>)>;

fn texts<T: Debug>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|it| format!("{it:?}")).collect()
}

/// All of a hit but its visits, which follow the trees and the order of the search.
fn opened<const D: usize>(answer: Result<Option<WorldHit<D>>, WorldError>) -> impl Debug {
    let hit = answer.unwrap();
    hit.map(|it| {
        (it.collider(), it.fraction(), it.point(), it.normal(), it.face_normal(), it.part())
    })
}

/// What `ask` lists for each query, with the query's position.
fn listed<T: Debug, V>(ask: impl Fn(usize, &mut Vec<T>) -> Result<V, WorldError>) -> Vec<String> {
    let own = |position| {
        let mut found = Vec::new();
        ask(position, &mut found).unwrap();
        found.into_iter().map(move |it| (position, it))
    };
    texts((0..QUERIES).flat_map(own))
}

fn filled<T>(ask: impl FnOnce(&mut Vec<T>)) -> Vec<T> {
    let mut found = Vec::new();
    ask(&mut found);
    found
}

fn items<T: Debug>(
    ask: impl FnOnce(&mut Vec<QueryItem<T>>) -> Result<(), WorldError>,
) -> Vec<String> {
    texts(filled(|found| ask(found).unwrap()).iter().map(|it| (it.query(), it.item())))
}

fn overlaps(ask: impl FnOnce(&mut Vec<QueryOverlap>) -> Result<(), WorldError>) -> Vec<String> {
    texts(filled(|found| ask(found).unwrap()).iter().map(|it| (it.query(), it.collider())))
}

impl<const D: usize> Inputs<D>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    fn new(random: &mut Random, side: f32) -> Self {
        let [mut kinds, large] = Pose::shapes(random);
        kinds.extend(large.into_iter().filter(|it| it.as_compound().is_some()));
        let points: Vec<[f32; D]> = (0..QUERIES).map(|_| random.vector(0.0, side)).collect();
        let shapes: Vec<_> = kinds.iter().cycle().take(QUERIES).cloned().collect();
        let poses: Vec<_> = points.iter().map(|&point| Pose::random(random, point)).collect();
        let options = [
            CastOptions::default(),
            CastOptions::default().with_max_fraction(2.0),
            CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching),
        ];
        let cast = |i: usize| {
            let cast = ShapeCast::new(&shapes[i], poses[i], random.offset(0.0, 3.0));
            cast.with_options(options[random.below(3)]).with_skin([0.0, 0.05][i / 7 % 2])
        };
        Self {
            casts: (0..QUERIES).map(cast).collect(),
            boxes: points.iter().map(|&point| Aabb::from_center(point, [0.5; D])).collect(),
            rays: points.iter().map(|&point| Ray::new(point, random.offset(0.0, 6.0))).collect(),
            points,
            shapes,
            poses,
        }
    }

    fn one_by_one(&self, query: Query<'_, D>) -> Answers {
        let Self { points, boxes, rays, shapes, poses, casts } = self;
        let bodies = || shapes.iter().zip(poses);
        vec![
            ("rays", texts(rays.iter().map(|it| opened(query.cast_ray(it))))),
            ("any ray", texts(rays.iter().map(|it| query.cast_ray_any(it)))),
            ("any ray's hit", texts(rays.iter().map(|it| opened(query.cast_ray_any_hit(it))))),
            ("casts", texts(casts.iter().map(|it| opened(query.cast_shape(it))))),
            ("any cast", texts(casts.iter().map(|it| query.cast_shape_any(it)))),
            ("any cast's hit", texts(casts.iter().map(|it| opened(query.cast_shape_any_hit(it))))),
            ("points", listed(|i, found| query.overlap_point(points[i], found))),
            ("boxes", listed(|i, found| query.overlap_box(&boxes[i], found))),
            ("shapes", listed(|i, found| query.overlap_shape(&shapes[i], &poses[i], found))),
            ("any shape", texts(bodies().map(|(it, at)| query.overlap_shape_any(it, at)))),
            ("parts", listed(|i, found| query.overlap_parts(&shapes[i], &poses[i], found))),
            ("closest", texts(points.iter().map(|&it| query.closest_point(it, 1.5)))),
            ("signed", texts(bodies().map(|(it, at)| query.signed_distance(it, at, 0.5)))),
            ("near points", listed(|i, found| query.nearest_to_point(points[i], 3, 4.0, found))),
            (
                "near shapes",
                listed(|i, found| query.nearest_to_shape(&shapes[i], &poses[i], 2, 1.0, found)),
            ),
            ("manifolds", listed(|i, found| query.manifolds(&shapes[i], &poses[i], 0.1, found))),
        ]
    }

    /// In the same order.
    fn in_batches(&self, query: Query<'_, D>) -> Vec<Vec<String>> {
        let Self { points, boxes, rays, shapes, poses, casts } = self;
        let hits = |ask: &dyn Fn(&mut Vec<_>)| texts(filled(ask).into_iter().map(opened::<D>));
        vec![
            hits(&|found| query.cast_rays(rays, found)),
            texts(filled(|found| query.cast_rays_any(rays, found))),
            hits(&|found| query.cast_rays_any_hit(rays, found)),
            hits(&|found| query.cast_shapes(casts, found)),
            texts(filled(|found| query.cast_shapes_any(casts, found))),
            hits(&|found| query.cast_shapes_any_hit(casts, found)),
            overlaps(|found| query.overlap_points(points, found)),
            overlaps(|found| query.overlap_boxes(boxes, found)),
            overlaps(|found| query.overlap_shapes(shapes, poses, found)),
            texts(filled(|found| query.overlap_shapes_any(shapes, poses, found).unwrap())),
            items(|found| query.overlap_parts_of_shapes(shapes, poses, found)),
            texts(filled(|found| query.closest_points(points, 1.5, found))),
            texts(filled(|found| query.signed_distances(shapes, poses, 0.5, found).unwrap())),
            items(|found| query.nearest_to_points(points, 3, 4.0, found)),
            items(|found| query.nearest_to_shapes(shapes, poses, 2, 1.0, found)),
            items(|found| query.manifolds_of_shapes(shapes, poses, 0.1, found)),
        ]
    }
}

/// Colliders of every kind, of which some are fixed or welded and a third have moved since the update.
fn changed_world<const D: usize>(random: &mut Random, side: f32) -> World<D>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let (kinds, mut world) = (Pose::shapes(random).concat(), World::new());
    let mut anywhere = || {
        let position = random.vector(0.0, side);
        Pose::random(random, position)
    };
    let insert = |(i, shape): (usize, &Shape<D>)| {
        let collider = Collider::new(shape).at(anywhere());
        let kind = [Collider::fixed, Collider::welded]
            .get(i % 7)
            .map_or(collider.clone(), |kind| kind(collider));
        world.insert(kind).unwrap()
    };
    let handles: Vec<Handle> =
        kinds.iter().cycle().take(COLLIDERS).enumerate().map(insert).collect();
    for tilt in [0.0, 0.1] {
        let normal = std::array::from_fn::<_, D, _>(|k| if k == 1 { 1.0 } else { tilt });
        world.insert(Collider::new(HalfSpace::new(normal)).at(Pose::at([0.5; D])).fixed()).unwrap();
    }
    world.update().unwrap();
    handles.iter().step_by(3).for_each(|&it| world.set_pose(it, anywhere()).unwrap());
    world
}

fn agree<const D: usize>(side: f32)
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let random = &mut Random::new(D as u64);
    let (world, inputs) = (changed_world::<D>(random, side), Inputs::new(random, side));
    let mut updated = world.clone();
    updated.update().unwrap();
    let expected = inputs.one_by_one(updated.query());
    assert!(expected.iter().all(|(_, answers)| answers.len() > 10));

    let mut copy = World::from_snapshot_with(&world.snapshot().unwrap(), Egg::resolve).unwrap();
    copy.set_instruction_set(InstructionSet::PORTABLE);
    let singly = inputs.one_by_one(world.query()).into_iter().map(|it| it.1).collect();
    for (way, found) in [
        ("singly before the update", singly),
        ("after the update", pool(1).install(|| inputs.in_batches(updated.query()))),
        ("before it, on 4 threads", pool(4).install(|| inputs.in_batches(world.query()))),
        ("in a copy on portable lanes", pool(1).install(|| inputs.in_batches(copy.query()))),
    ] {
        for ((kind, expected), found) in expected.iter().zip(found) {
            let difference = expected.iter().zip(&found).find(|(a, b)| a != b);
            assert_eq!((difference, found.len()), (None, expected.len()), "{kind}, {way}");
        }
    }
}

#[test]
fn batches_give_what_single_queries_give_in_2d() {
    agree::<2>(50.0);
}

#[test]
fn batches_give_what_single_queries_give_in_3d() {
    agree::<3>(14.0);
}

#[test]
fn threads_that_all_ask_first_after_a_move_see_it() {
    let random = &mut Random::new(4);
    let (mut world, rays) = (changed_world::<2>(random, 50.0), Inputs::new(random, 50.0).rays);
    let handles: Vec<_> = world.handles().collect();
    for _ in 0..5 {
        let poses: Vec<_> = handles.iter().map(|_| Pose::at(random.vector(0.0, 50.0))).collect();
        world.set_poses(&handles, &poses).unwrap();
        let cast = |world: &World<2>, ray| format!("{:?}", opened(world.query().cast_ray(ray)));
        let found: Vec<_> =
            pool(4).install(|| rays.par_iter().map(|it| cast(&world, it)).collect());
        world.update().unwrap();
        assert!(rays.iter().map(|it| cast(&world, it)).eq(found));
    }
}
