//! Seams give no contacts, and steps do.

use collide8::scalar::{self, Dim};
use collide8::{Capsule, Cuboid, Hull, Pose, TriangleMesh};
use collide8_tests::convex::oracle::{Point, Turn, UP};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

use super::both::{self, is_near};
use super::floors::{self, Named};
use super::routes::{sliding, vector};
use super::sliders::{near_a_seam, sliders};

const SUNK: f32 = 0.01;

fn slide_over<const D: usize>(floors: Vec<Named<D>>)
where
    Dim<D>: Space<D>,
{
    let random = &mut Random::<D>::new(5);
    for ((floor_name, floor), (name, slider)) in
        floors.iter().flat_map(|floor| sliders().map(|one| (floor, one)))
    {
        for round in 0..150 {
            let turn = match round % 3 {
                0 => Turn::IDENTITY,
                1 if D == 3 => Turn::about(UP, random.between(0.0, 6.3)),
                _ => random.hard_turn(),
            };
            let lowest = slider.bounds(&Dim::pose(Point::ZERO, turn)).min()[1];
            let mut place = random.point_with(near_a_seam);
            place.0[1] = f64::from(-lowest - SUNK);
            if place.0[1] < 0.2 {
                continue;
            }
            // The whole scene is turned and moved at times.
            let (tilt, shift) = match round % 4 {
                3 => (random.turn(), random.point() * 10.0),
                _ => (Turn::IDENTITY, Point::ZERO),
            };
            let poses = [Dim::pose(shift, tilt), Dim::pose(shift + tilt.apply(place), tilt * turn)];
            let (up, margin) = (tilt.apply(UP), [0.0, 0.05][random.below(2)]);
            let case = format!("{name} on {floor_name}, margin {margin}, at {poses:?}");

            let forwards =
                both::manifolds([floor, &slider], poses, margin).map(|found| (found, up));
            let backwards = both::manifolds([&slider, floor], [poses[1], poses[0]], margin);
            for (found, normal) in forwards.into_iter().chain(backwards.map(|found| (found, -up))) {
                assert_eq!(found.len(), 1, "{case}: {found:?}");
                assert!(is_near(found[0].normal(), normal.narrowed(), 1e-4), "{case}: {found:?}");
                assert!((found[0].separation() + SUNK).abs() < 1e-5, "{case}: {found:?}");
            }
            let sunk = scalar::penetration(floor, &poses[0], &slider, &poses[1]).unwrap().unwrap();
            assert!(
                is_near(sunk.normal(), up.narrowed(), 1e-4) && (sunk.depth() - SUNK).abs() < 1e-5
            );

            let mut step = random.point_with(near_a_seam) - place;
            step.0[1] = 0.0;
            let hits =
                both::casts([floor, &slider], poses, tilt.apply(step).narrowed(), &sliding());
            assert_eq!(hits, [None; 2], "{case}, by {step:?}");
            for hit in
                both::casts([floor, &slider], poses, tilt.apply(step - UP).narrowed(), &sliding())
            {
                let hit = hit.expect(&case);
                assert!(is_near(hit.normal().unwrap(), up.narrowed(), 1e-3), "{case}: {hit:?}");
                assert!(
                    hit.started_in_overlap() && (hit.depth() - SUNK).abs() < 1e-5,
                    "{case}: {hit:?}"
                );
            }
        }
    }
}

#[test]
fn a_shape_sunk_in_a_flat_floor_sees_only_up() {
    slide_over(floors::spatial());
}

#[test]
fn a_shape_sunk_in_a_flat_line_sees_only_up() {
    slide_over(floors::planar());
}

fn walk_into<const D: usize>(steps: Vec<Named<D>>)
where
    Dim<D>: Space<D>,
{
    let at = |x: f32| [Pose::IDENTITY, Pose::at(vector([x, 0.5 - SUNK, 3.0]))];
    for (step_name, step) in &steps {
        for (name, slider) in sliders() {
            for hit in both::casts([step, &slider], at(1.0), vector([3.0, 0.0, 0.0]), &sliding()) {
                let hit = hit.unwrap_or_else(|| panic!("{name} passes through {step_name}"));
                assert!((hit.fraction() - 0.5).abs() < 1e-5, "{name} at {step_name}: {hit:?}");
                assert!(is_near(hit.normal().unwrap(), vector([-1.0, 0.0, 0.0]), 1e-4), "{hit:?}");
            }
            for found in both::manifolds([step, &slider], at(2.505), 0.0) {
                assert_eq!(found.len(), 2, "{name} at {step_name}: {found:?}");
                assert!(is_near(found[0].normal(), vector([0.0, 1.0, 0.0]), 1e-4), "{found:?}");
                assert!(is_near(found[1].normal(), vector([-1.0, 0.0, 0.0]), 1e-4), "{found:?}");
                assert!((found[1].separation() + 0.005).abs() < 1e-5, "{found:?}");
            }
        }
    }
}

#[test]
fn a_real_step_blocks() {
    walk_into(floors::spatial_steps(0.75));
    walk_into(floors::planar_steps(0.75));
}

#[test]
fn a_step_of_a_millimetre_blocks_a_box() {
    let (slider, start) = (Cuboid::new([0.5; 3]).into(), Pose::at([1.0, 0.5 - SUNK, 3.0]));
    for (name, step) in floors::spatial_steps(0.001) {
        for hit in
            both::casts([&step, &slider], [Pose::IDENTITY, start], [3.0, 0.0, 0.0], &sliding())
        {
            assert!((hit.expect(name).fraction() - 0.5).abs() < 1e-5, "{name}: {hit:?}");
        }
    }
}

#[test]
fn the_wall_under_a_ledge_does_not_hold_a_shape_back() {
    let at = |x: f32| [Pose::IDENTITY, Pose::at([x, 0.5 - SUNK, 2.9])];
    for (ledge_name, ledge) in floors::spatial_steps(-0.75) {
        for (name, slider) in sliders() {
            let hits = both::casts([&ledge, &slider], at(1.0), [4.0, 0.0, 0.0], &sliding());
            assert_eq!(hits, [None; 2], "{name} on {ledge_name}");
            for x in [2.495, 2.505, 2.7, 2.95] {
                for found in both::manifolds([&ledge, &slider], at(x), 0.02).concat() {
                    assert!(found.normal()[0] > -1e-4, "{name} on {ledge_name} at {x}: {found:?}");
                }
            }
        }
    }
}

#[test]
fn a_box_on_many_triangles_rests_on_its_four_corners() {
    let slider = Cuboid::new([0.7; 3]).into();
    for (name, floor) in floors::spatial() {
        let poses = [Pose::IDENTITY, Pose::at([3.1, 0.7 - SUNK, 2.8])];
        for found in both::manifolds([&floor, &slider], poses, 0.0) {
            for corner in floors::tile([2.4, 2.1], 1.4, -0.5 * SUNK) {
                let mut points = found[0].points();
                assert!(
                    points.any(|point| is_near(point.point(), corner, 1e-4)),
                    "{name}: {found:?}"
                );
            }
        }
    }
}

/// The deepest point of the floor's edge is then outside the spike, on a triangle that it misses.
#[test]
fn a_neighbour_that_is_not_touched_still_hides_a_seam() {
    let corners = [[-9.0, 0.0, 0.0], [0.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
    let floor = TriangleMesh::new(corners, [[0, 2, 1], [1, 2, 3]]).unwrap().into();
    let random = &mut Random::<3>::new(1);
    for _ in 0..2000 {
        let spike = Hull::new([(); 4].map(|()| random.point().narrowed::<3>())).unwrap().into();
        let poses = [Pose::IDENTITY, Pose::at((random.point() * 0.5).narrowed::<3>())];
        let [alone, batch] = both::manifolds([&floor, &spike], poses, 0.0)
            .map(|found| found.first().map_or(1.0, |deepest| deepest.separation()));
        assert!((alone - batch).abs() < 1e-5, "{alone} and {batch} for {spike:?} at {poses:?}");
    }
}

#[test]
fn a_capsule_that_meets_a_wall_at_its_outer_corner_gets_that_walls_normal() {
    let corners = [[25.0, 0.0, -75.0], [25.0, 5.0, -75.0], [25.0, 0.0, -70.0], [30.0, 5.0, -75.0]];
    let walls = TriangleMesh::new(corners, [[0, 1, 2], [0, 3, 1]]).unwrap().into();
    let capsule = Capsule::upright(0.6, 0.3).into();
    for step in 0..200 {
        let poses = [Pose::IDENTITY, Pose::at([24.695, 1.0, -74.985 + 1.54e-5 * step as f32])];
        for hit in both::casts([&walls, &capsule], poses, [0.02, 0.0, -0.064], &sliding()) {
            assert!(is_near(hit.unwrap().normal().unwrap(), [-1.0, 0.0, 0.0], 0.01), "{hit:?}");
        }
    }
}
