//! Queries and drawing, in cases whose answers follow from geometry.

use std::sync::Mutex;

use collide8::{
    Aabb, Ball, Child, Collider, Compound, Cuboid, DrawOptions, Filter, Hull, Identity, LineKind,
    Moving, Pose, QueryRecord, Ray, Shape, ShapeCast, TriangleMesh, World,
};
use collide8_benches::Random;
use collide8_benches::worlds::Assortment;
use collide8_tests::allocations::allocations_in;

use super::setup::{ball, touching_balls};

#[test]
fn queries_see_each_change_at_once() {
    let (mut world, [near, far]) = touching_balls();
    let first = |world: &World<2>| {
        let hit = world.query().cast_ray(&Ray::new([-8.0, 0.0], [16.0, 0.0])).unwrap();
        hit.map(|hit| (hit.handle(), hit.point()[0]))
    };
    assert_eq!(first(&world), Some((near, -1.0)));
    world.remove(near).unwrap();
    assert_eq!((first(&world), world.contacts().count()), (Some((far, 0.5)), 0));
    world.set_pose(far, Pose::at([-4.0, 0.0])).unwrap();
    assert_eq!(first(&world), Some((far, -5.0)));
    world.set_enabled(far, false).unwrap();
    assert_eq!(first(&world), None);
    let new = world.insert(ball(2.0, [8.0, 0.0])).unwrap();
    assert_eq!(first(&world), Some((new, 6.0)));
}

#[test]
fn hits_name_their_triangle_child_and_material() {
    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 0.0, 4.0]];
    let floor =
        TriangleMesh::new(corners, [[0, 2, 1], [1, 2, 3]]).unwrap().with_materials([5, 6]).unwrap();
    let weights =
        [1.0, 3.0].map(|x| Child::from(Ball::new([x, 2.0, 3.0], 0.5)).with_material(x as u16));
    let mut world = World::<3>::new();
    world.insert(Collider::new(floor).fixed().with_user_data(1)).unwrap();
    world.insert(Collider::new(Compound::new(weights).unwrap()).with_user_data(2)).unwrap();
    world.update().unwrap();

    let (from, down, mut hits) = ([3.0, 4.0, 3.0], [0.0, -8.0, 0.0], Vec::new());
    for radius in [0.0, 0.5] {
        let cast = ShapeCast::new(Ball::from_radius(radius), Pose::at(from), down);
        let visits = match radius {
            0.0 => world.query().cast_ray_all(&Ray::new(from, down), &mut hits).unwrap(),
            _ => world.query().cast_shape_all(&cast, &mut hits).unwrap(),
        };
        let names = hits.iter().map(|it| {
            (it.user_data(), it.part().child(), it.part().triangle(), it.part().material())
        });
        assert!(names.eq([(2, Some(1), None, 3), (1, None, Some(1), 6)]));
        for (hit, y) in hits.iter().zip([2.5, 0.0]) {
            assert!(
                (hit.fraction() - (4.0 - y - radius) / 8.0).abs() < 1e-6
                    && (hit.point()[1] - y).abs() < 1e-5
            );
            assert!(hit.normal().unwrap()[1] > 0.9999 && hit.face_normal().unwrap()[1] > 0.9999);
            assert_eq!((hit.visits(), visits.nodes(), visits.leaves()), (visits, 2, 2));
        }
    }
}

#[test]
fn the_default_filter_accepts_even_a_collider_that_meets_nothing() {
    let mut world = World::<2>::new();
    let ghost = world.insert(ball(1.0, [0.0; 2]).with_filter(Filter::new(0, 0))).unwrap();
    let top = world.insert(ball(1.0, [0.0; 2]).with_filter(Filter::new(1 << 63, 1 << 40))).unwrap();
    world.update().unwrap();
    let (everywhere, is_top) =
        (Aabb::new([f32::NEG_INFINITY; 2], [f32::INFINITY; 2]), |it: Identity| it.handle() == top);
    for (query, expected) in [
        (world.query(), &[ghost, top][..]),
        (world.query().with_filter(Filter::new(1 << 40, 1 << 63)), &[top]),
        (world.query().with_filter(Filter::new(1 << 8, 1 << 63)), &[]),
        (world.query().with_predicate(&is_top), &[top]),
        (world.query().excluding(top), &[ghost]),
        (world.query().excluding(ghost).excluding(top), &[ghost]),
    ] {
        let mut found = Vec::new();
        query.overlap_box(&everywhere, &mut found).unwrap();
        assert_eq!(found.iter().map(|it| it.handle()).collect::<Vec<_>>(), expected);
        let closest =
            query.cast_ray(&Ray::new([-4.0, 0.0], [1.0, 0.0]).with_max_fraction(f32::INFINITY));
        assert_eq!(
            closest.unwrap().map(|hit| (hit.handle(), hit.fraction())),
            expected.first().map(|&it| (it, 3.0))
        );
    }
}

#[test]
fn a_box_cast_stops_at_bounds_that_a_shape_cast_passes() {
    let (world, [first, _]) = touching_balls();
    let (start, way, mut hits) = ([-2.4, -0.6], [2.0, 2.0], Vec::new());
    world
        .query()
        .cast_bounds_all(&Moving::new(Aabb::from_center(start, [0.05; 2]), way), 1.0, &mut hits)
        .unwrap();
    assert!(
        hits.len() == 1 && hits[0].handle() == first && (hits[0].fraction() - 0.675).abs() < 1e-4
    );
    let exact = ShapeCast::new(Cuboid::new([0.05; 2]), Pose::at(start), way);
    assert_eq!(world.query().cast_shape_any(&exact), Ok(false));
}

#[test]
fn a_query_among_far_outliers_visits_few_nodes() {
    let (mut world, mut random) = (World::<3>::new(), Random::new(1));
    for number in 0..20_000 {
        world
            .insert(ball(0.1, random.vector(0.0, if number % 10 == 0 { 1e9 } else { 30.0 })))
            .unwrap();
    }
    world.update().unwrap();
    let nodes = (0..100).map(|_| {
        world.query().overlap_point(random.vector::<3>(0.0, 30.0), &mut Vec::new()).unwrap().nodes()
    });
    assert!(nodes.sum::<u32>() < 100 * 20);
}

#[test]
fn tagged_queries_are_recorded_and_drawn() {
    let (world, [first, _]) = touching_balls();
    let records = Mutex::new(Vec::new());
    let recorder = |record: QueryRecord<2>| records.lock().unwrap().push(record);
    let rays = [0.0, 5.0].map(|y| Ray::new([-11.0, y], [20.0, 0.0]));
    world.query().recorded("sight", 7, &recorder).cast_rays(&rays, &mut Vec::new());
    world
        .query()
        .recorded("blast", 1, &recorder)
        .overlap_box(&Aabb::new([0.0; 2], [3.0; 2]), &mut Vec::new())
        .unwrap();

    let records = records.into_inner().unwrap();
    let summary =
        records.iter().map(|it| (it.name(), it.id(), it.hits().len(), it.overlaps().len()));
    assert!(summary.eq([("sight", 7, 1, 0), ("sight", 8, 0, 0), ("blast", 1, 0, 2)]));
    let mut lines = Vec::new();
    records[0].draw(|line| {
        lines.push((line.kind(), line.start(), line.end(), line.collider().map(|it| it.handle())))
    });
    let ray = (LineKind::Query, [-11.0, 0.0], [9.0, 0.0], None);
    assert_eq!(lines, [ray, (LineKind::Hit, [-1.0, 0.0], [-3.0, 0.0], Some(first))]);
}

#[test]
fn a_drawing_has_shapes_bounds_and_contacts() {
    let (world, _) = touching_balls();
    let count = |options: DrawOptions<2>, kind| {
        let mut count = 0;
        world.draw(&options, |line| count += usize::from(line.kind() == kind));
        count
    };
    let (kinds, usual) =
        ([LineKind::Shape, LineKind::Bounds, LineKind::Contact], DrawOptions::default());
    assert_eq!(kinds.map(|kind| count(usual, kind)), [64, 0, 1]);
    assert_eq!(
        kinds.map(|kind| count(usual.with_bounds(true).with_shapes(false), kind)),
        [0, 8, 1]
    );
    assert_eq!(
        kinds.map(|kind| count(usual.within(Aabb::new([2.0, 0.0], [3.0; 2])), kind)),
        [32, 0, 0]
    );
    assert_eq!(kinds.map(|kind| count(usual.with_contacts(false), kind)), [64, 0, 0]);

    let settings = |it: DrawOptions<2>| (it.shapes(), it.bounds(), it.contacts(), it.view());
    let view = Aabb::new([0.0; 2], [1.0; 2]);
    let odd = usual.with_bounds(true).with_contacts(false).within(view);
    assert_eq!(
        [usual, odd].map(settings),
        [(true, false, true, None), (true, true, false, Some(view))]
    );
}

#[test]
fn the_lines_of_every_shape_lie_on_it_and_span_it() {
    let (dot, pose) = (Shape::from(Ball::from_radius(0.0)), Pose::at([3.0, 2.0, 1.0]));
    for shape in Pose::<3>::shapes(&mut Random::new(3)).concat() {
        let (mut world, mut ends) = (World::new(), Vec::new());
        world.insert(Collider::new(shape.clone()).at(pose)).unwrap();
        world.draw(&DrawOptions::default(), |line| ends.extend([line.start(), line.end()]));
        let gap = |&end| {
            collide8::scalar::distance(&shape, &pose, &dot, &Pose::at(end)).unwrap().distance()
        };
        assert!(ends.iter().all(|end| gap(end) < 1e-3), "{shape:?}");
        let (drawn, whole) = (Aabb::<3>::from_points(ends), shape.bounds(&pose));
        assert!(
            (0..3).all(|k| (drawn.half_extents()[k] - whole.half_extents()[k]).abs() < 1e-3),
            "{shape:?}"
        );
    }
}

#[test]
fn a_cast_at_bounds_ends_at_its_maximum_fraction() {
    let (world, _) = touching_balls();
    let (dot, mut hits) =
        (Moving::new(Aabb::new([-3.0, 0.0], [-3.0, 0.0]), [1.0, 0.0]), Vec::new());
    for (max_fraction, count) in [(1.9, 0), (2.1, 1), (3.4, 1), (f32::INFINITY, 2)] {
        world.query().cast_bounds_all(&dot, max_fraction, &mut hits).unwrap();
        assert_eq!(hits.len(), count);
    }
    for (hit, fraction) in hits.iter().zip([2.0, 3.5]) {
        assert!((hit.fraction() - fraction).abs() < 1e-5 && (hit.offset()[0] + 1.0).abs() < 1e-5);
    }
}

#[test]
fn the_offset_of_a_hit_keeps_what_its_point_rounds_away() {
    let (mut world, mut found) = (World::new(), Vec::new());
    world.insert(ball(0.25, [1e7, 0.0]).with_user_data(3)).unwrap();
    let (query, from, way) = (world.query(), [1e7 - 4.0, 0.0], [8.0, 0.0]);
    query.overlap_shape(Ball::from_radius(1.0), &Pose::at([1e7, 1.0]), &mut found).unwrap();
    let cast = ShapeCast::new(Ball::from_radius(0.5), Pose::at(from), way);
    assert_eq!((cast.shape().bounds(&cast.pose()).center(), cast.translation()), (from, way));
    for hit in [query.cast_ray(&Ray::new(from, way)), query.cast_shape(&cast)] {
        let hit = hit.unwrap().unwrap();
        assert!((hit.offset()[0] + 0.25).abs() < 1e-5 && hit.offset()[1].abs() < 1e-5, "{hit:?}");
        assert_eq!((hit.point()[0], &[hit.identity()][..]), (1e7, &found[..]));
    }
}

#[test]
fn a_query_with_a_prepared_shape_allocates_nothing() {
    let ((world, _), mut found) = (touching_balls(), Vec::with_capacity(2));
    let wedge = Shape::from(Hull::new([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).unwrap());
    let ask = || {
        world.query().overlap_shape(&wedge, &Pose::IDENTITY, &mut found).unwrap();
        world.query().cast_shape(&ShapeCast::new(&wedge, Pose::at([-5.0, 0.0]), [9.0, 0.0]))
    };
    assert_eq!((allocations_in(ask), found.len()), (0, 2));
}
