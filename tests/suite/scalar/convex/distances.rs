//! Distance options, the cache, the trace, and penetration in two steps.

use collide8::scalar::{
    deep_penetration, distance, distance_traced, distance_with, penetration, shallow_penetration,
};
use collide8::{
    Ball, Cylinder, DistanceOptions, Hull, PairCache, Pose, QueryError, ShallowPenetration,
    ShapeRef, Triangle,
};
use collide8_benches::pairs::{Kind, Workload};
use collide8_tests::convex::model::box_corners;

use super::{Globe, HERE, assert_near, cube, floor};

fn workload() -> Workload<3> {
    Workload::new(&Kind::ALL, 2000, 1)
}

/// The shapes and poses of each pair.
fn pairs(work: &Workload<3>) -> impl Iterator<Item = [(ShapeRef<'_, 3>, &Pose<3>); 2]> {
    let collider = |i: usize| (work.pool[work.shapes[i] as usize].shape_ref(), &work.poses[i]);
    (0..work.shapes.len() / 2).map(move |pair| [collider(2 * pair), collider(2 * pair + 1)])
}

#[test]
fn the_cutoff_is_closed_and_radii_can_be_left_out() {
    let (ball, pose) = (Ball::from_radius(0.5), Pose::at([0.0, 2.5, 0.0]));
    let gap = |options| {
        let found =
            distance_with(&floor(), &HERE, &ball, &pose, &options, &mut PairCache::default());
        found.unwrap().map(|gap| gap.distance())
    };
    let options = DistanceOptions::default();
    assert_eq!(gap(options.with_cutoff(1.0)), Some(1.0));
    assert_eq!(gap(options.with_cutoff(1.0f32.next_down())), None);
    assert_eq!(gap(options.with_radii(false)), Some(1.5));
    assert_eq!(gap(options.with_radii(false).with_cutoff(1.25)), None);
}

#[test]
fn a_foreign_cache_changes_no_answer_and_its_own_saves_work() {
    let (options, mut cache) = (DistanceOptions::default(), PairCache::default());
    for [(a, pose_a), (b, pose_b)] in pairs(&workload()) {
        let cold = distance(a, pose_a, b, pose_b).unwrap();
        let depth = penetration(a, pose_a, b, pose_b).unwrap().map_or(-1.0, |found| found.depth());
        let resumed = deep_penetration(a, pose_a, b, pose_b, &cache).unwrap();
        assert_near([resumed.map_or(-1.0, |found| found.depth())], [depth], 2e-7);
        let foreign = distance_with(a, pose_a, b, pose_b, &options, &mut cache).unwrap().unwrap();
        let own = distance_with(a, pose_a, b, pose_b, &options, &mut cache).unwrap().unwrap();
        assert_near([foreign.distance(), own.distance()], [cold.distance(); 2], 2e-7);
        assert!(own.iterations() <= 1 || cold.distance() == 0.0);
    }
}

#[test]
fn the_trace_closes_in_on_the_witnesses() {
    let options = DistanceOptions::default().with_radii(false);
    for [(a, pose_a), (b, pose_b)] in pairs(&workload()) {
        let (mut steps, mut cache) = (Vec::new(), PairCache::default());
        let gap =
            distance_traced(a, pose_a, b, pose_b, &options, &mut cache, |step| steps.push(*step));
        let (gap, last) = (gap.unwrap().unwrap(), steps[steps.len() - 1]);
        assert!(steps.is_sorted_by(|earlier, later| earlier.distance() >= later.distance()));
        let blend = |points: &[[f32; 3]]| {
            [0, 1, 2].map(|k| {
                points.iter().zip(last.weights()).map(|(point, weight)| point[k] * weight).sum()
            })
        };
        assert_near([last.distance()], [gap.distance()], 1e-6);
        assert_near(blend(last.offsets_a()), gap.offset_a(), 1e-6);
        assert_near(blend(last.offsets_b()), gap.offset_b(), 1e-6);
    }
}

#[test]
fn the_two_steps_of_penetration_agree_with_the_whole() {
    let mut outcomes = [0; 3];
    for [(a, pose_a), (b, pose_b)] in pairs(&workload()) {
        let (outcome, found) = match shallow_penetration(a, pose_a, b, pose_b).unwrap() {
            ShallowPenetration::Colliding(found) => (0, Some(found)),
            ShallowPenetration::Indeterminate(start) => {
                (1, deep_penetration(a, pose_a, b, pose_b, &start).unwrap())
            }
            _ => (2, None),
        };
        outcomes[outcome] += 1;
        let whole = penetration(a, pose_a, b, pose_b).unwrap();
        let [found, whole] =
            [found, whole].map(|found| [found.map_or(-1.0, |found| found.depth())]);
        assert_near(found, whole, 2e-7);
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_round_core_meets_its_tolerance_or_says_that_it_did_not() {
    let globe = ShapeRef::custom(&Globe(1.0));
    let gap = distance(globe, &HERE, globe, &Pose::at([3.0, 0.0, 4.0])).unwrap();
    assert_near([gap.distance()], [3.0], 1e-6);
    let sunk = penetration(globe, &HERE, globe, &Pose::at([0.6, 0.0, 0.8])).unwrap().unwrap();
    assert_near([sunk.depth()], [1.0], 1e-6);
    assert_near(sunk.normal(), [0.6, 0.0, 0.8], 2e-3);
    assert_eq!(penetration(globe, &HERE, globe, &HERE), Err(QueryError::NotConverged));
}

#[test]
fn coincident_cylinders_part_sideways() {
    let pipe = Cylinder::new(2.0, 0.5);
    let found = penetration(&pipe, &HERE, &pipe, &HERE).unwrap().unwrap();
    assert_near([found.depth(), found.normal()[1]], [1.0, 0.0], 1e-6);
}

#[test]
fn a_hull_and_a_box_that_touch_exactly_get_the_face_normal() {
    let hull = Hull::new(box_corners([0.5; 3])).unwrap();
    let found = penetration(&cube(), &HERE, &hull, &Pose::at([0.25, 0.0, -1.0])).unwrap().unwrap();
    assert_eq!((found.depth(), found.normal()), (0.0, [0.0, 0.0, -1.0]));
}

#[test]
fn a_speck_through_a_large_triangle_shares_a_point_with_it() {
    let sheet = Triangle::new([-26.0, 0.0, 23.0], [-24.0, 0.0, -17.0], [26.0, 0.0, -4.0]);
    let speck = Triangle::new([0.0, -3e-7, 0.0], [1e-5, 4e-7, 7e-6], [-9e-5, 2e-7, 1e-4]);
    for step in 0..200 {
        let pose = Pose::from_axis_angle([0.0; 3], [1.0, 2.0, 3.0], 0.03 * step as f32);
        let shared = distance(&sheet, &pose, &speck, &pose).unwrap().point_a();
        let gap = distance(&speck, &pose, &Ball::from_radius(0.0), &Pose::at(shared)).unwrap();
        assert!(gap.distance() <= 3e-6, "{gap:?}");
    }
}
