//! Small situations that are hard on a filter of contacts, each by every route.

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Capsule, Chain, Child, Compound, Cuboid, Cylinder, HeightField, Hull, Pose, Shape,
    TriangleMesh,
};
use collide8_tests::convex::oracle::{Point, Turn, UP};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

use super::both::{self, is_near};
use super::floors::{block, loose_block};
use super::meshes::{extrusion, octahedron, trench};
use super::routes::{Posed, assert_all, casts, level, manifolds, pushes, sliding, stops, vector};

/// About y, and then about z.
fn turn(yaw: f64, roll: f64) -> Turn {
    Turn::about(Point::Z, roll) * Turn::about(UP, yaw)
}

/// A turned shape whose lowest point is `sunk` below y = 0. It reaches `drop` below its position.
fn sunk_at(shape: Shape<3>, turn: Turn, drop: f64, [x, z]: [f64; 2], sunk: f64) -> Posed<3> {
    (shape, Dim::pose(Point([x, drop - sunk, z]), turn))
}

fn sunk_box(half: [f64; 3], turn: Turn, place: [f64; 2], sunk: f64) -> Posed<3> {
    let up = turn.inverse().apply(UP);
    let drop = (0..3).map(|k| half[k] * up.0[k].abs()).sum();
    sunk_at(Cuboid::new(Point(half).narrowed::<3>()).into(), turn, drop, place, sunk)
}

/// A floor at y = 0 around the origin.
fn floor(columns: u32, column: f64, rows: u32, row: f32) -> Vec<Posed<3>> {
    let x = |i: u32| ((f64::from(i) - f64::from(columns) / 2.0) * column) as f32;
    extrusion(&(0..=columns).map(|i| [x(i), 0.0]).collect::<Vec<_>>(), rows, row)
}

/// Moving the body by `sunk` parts the shapes, so no contact is deeper than that.
#[track_caller]
fn assert_no_deeper<const D: usize>(level: &[Posed<D>], body: &Posed<D>, sunk: f32)
where
    Dim<D>: Dimension<D>,
{
    assert_all(&format!("at most {sunk} deep"), manifolds(level, body, 0.0), |found| {
        found.first().is_some_and(|deepest| -deepest.separation() <= 1.1 * sunk)
    });
}

#[track_caller]
fn assert_slides<const D: usize>(level: &[Posed<D>], body: &Posed<D>, by: [f32; D])
where
    Dim<D>: Dimension<D>,
{
    assert_all("no hit", casts(level, body, by, &sliding()), Option::is_none);
}

#[track_caller]
fn assert_deep_at_any_margin(level: &[Posed<3>], body: &Posed<3>, least: f32) {
    for margin in [0.0, 0.02, 0.25] {
        assert_all(&format!("margin {margin}"), manifolds(level, body, margin), |found| {
            found.first().is_some_and(|deepest| -deepest.separation() >= least)
        });
    }
}

#[test]
fn the_sides_of_a_trench_in_a_mesh_do_not_push_a_plank_across_it() {
    let plank = sunk_box([0.89, 0.08, 0.2], turn(0.11, 0.002), [0.0, 0.5], 0.007);
    assert_no_deeper(&extrusion(&trench(0.35), 1, 6.0), &plank, 0.007);
}

#[test]
fn the_sides_of_a_trench_in_a_chain_do_not_push_a_plank_across_it() {
    let (sin, cos) = 0.002f32.sin_cos();
    let pose = Pose::from_angle([0.0, 0.04 * cos + 1.26 * sin - 0.004], 0.002);
    let plank = (Cuboid::new([1.26, 0.04]).into(), pose);
    assert_no_deeper(&level(Chain::open(trench(0.32)).unwrap()), &plank, 0.004);
}

#[test]
fn two_banks_of_cubes_do_not_push_a_plank_across_them() {
    let place = |i: usize| {
        let x = (0.6 + 0.5 * (i / 2 % 4) as f32) * [1.0, -1.0][i % 2];
        Pose::at([x, -0.25, 0.5 * (i / 8) as f32 - 1.25])
    };
    let cube = Cuboid::new([0.25; 3]);
    let banks = Compound::new((0..48).map(|i| Child::from(cube).at(place(i)))).unwrap();
    let plank = sunk_box([1.2, 0.05, 0.15], turn(0.1, 0.002), [0.0, 0.2], 0.005);
    assert_no_deeper(&level(banks), &plank, 0.005);
    assert_no_deeper(&(0..48).map(|i| (cube.into(), place(i))).collect::<Vec<_>>(), &plank, 0.005);
}

#[test]
fn a_box_on_the_very_edge_of_a_ledge_hops_inwards() {
    let ledge =
        extrusion(&[[-2.0, 0.0], [-0.5, 0.0], [0.0, 0.0], [0.0, -0.5], [0.0, -2.0]], 8, 0.5);
    for body in [
        sunk_box([0.32, 0.52, 0.36], turn(0.24, 0.0), [0.04, -0.88], 0.007),
        sunk_box([0.31, 0.83, 0.38], turn(0.67, 0.0), [0.15, 0.18], 0.003),
    ] {
        assert_slides(&ledge, &body, [-0.3, 0.1, 0.0]);
    }
}

#[test]
fn a_leaning_tip_beside_a_seam_is_pushed_straight_up() {
    let (h, w, lean) = (0.39, 0.08, turn(0.28, -1.1));
    let points = [[h, 0.0, 0.0], [-h, w, w], [-h, w, -w], [-h, -w, w], [-h, -w, -w]].map(Point);
    let drop = points.iter().map(|&point| -lean.apply(point).dot(UP)).fold(f64::MIN, f64::max);
    let pyramid = Hull::new(points.map(Point::narrowed::<3>)).unwrap();
    let body = sunk_at(pyramid.into(), lean, drop, [2.33, 2.17], 0.006);
    let field = level(HeightField::new([[0.0; 9]; 9], [0.5; 2]).unwrap());
    assert_all("up alone", manifolds(&field, &body, 0.0), |found| {
        found.len() == 1 && pushes(found, [0.0, 1.0, 0.0], 0.006)
    });
}

#[test]
fn a_vertex_of_a_straight_ridge_does_not_push_a_wheel_along_it() {
    let (half_height, radius, bearing) = (0.2, 0.4, 4.89f64);
    let lean = Turn::about(Point([bearing.sin(), 0.0, bearing.cos()]), 0.57);
    let axis = lean.apply(UP);
    let lowest = axis.cross(axis.cross(UP)).unit().unwrap() * radius - axis * half_height;
    let pose = Dim::pose(Point([0.0, -0.008, -0.004]) - lowest, lean);
    let wheel = (Cylinder::new(half_height as f32, radius as f32).into(), pose);
    let ridge = extrusion(&[[-3.0, -1.0], [0.0, 0.0], [3.0, -1.0]], 2, 3.0);
    assert_all("normals across the ridge", manifolds(&ridge, &wheel, 0.0), |found| {
        !found.is_empty() && found.iter().all(|manifold| manifold.normal()[2].abs() <= 0.03)
    });
}

#[test]
fn a_capsule_walks_across_long_narrow_boards() {
    let walker =
        sunk_at(Capsule::upright(0.5, 0.27).into(), Turn::IDENTITY, 0.77, [0.138, -0.96], 0.002);
    assert_slides(&floor(20, 0.1, 1, 10.0), &walker, [0.1, 0.0, 0.0]);
}

#[test]
fn bodies_that_have_all_but_settled_slide_on() {
    let (sin, cos) = 0.0006f64.sin_cos();
    let (drum, drop) = (Cylinder::new(0.36, 0.25), 0.36 * cos + 0.25 * sin);
    for body in [
        sunk_at(drum.into(), turn(0.0, 0.0006), drop, [0.08, 1.0], 1e-6),
        sunk_box([0.28, 0.3, 0.57], turn(1.65, 0.0001), [0.65, 0.53], 1e-4),
    ] {
        assert_slides(&floor(16, 0.5, 16, 0.5), &body, [0.8, 0.0, 0.3]);
    }
}

#[test]
fn no_margin_hides_a_box_under_the_foot_of_a_ramp() {
    let vertices = [[0.0, 0.0, -4.0], [0.0, 0.0, 4.0], [-2.0, 0.0, 0.0], [2.0, 1.0, 0.0]];
    let ramp = level(TriangleMesh::new(vertices, [[0, 2, 1], [0, 1, 3]]).unwrap());
    let pose = Pose::from_axis_angle([-0.2, 0.5, 0.0], [1.0; 3], -1.1);
    assert_deep_at_any_margin(&ramp, &(Cuboid::new([0.5, 0.3, 0.4]).into(), pose), 0.1);
}

#[test]
fn no_margin_hides_the_tip_of_an_octahedron_in_a_bar() {
    let bar = (Cuboid::new([1.0, 0.125, 0.5]).into(), Pose::at([0.1875 - 2.0, 0.0, 0.0625]));
    assert_deep_at_any_margin(&level(octahedron()), &bar, 0.5 * 0.1875);
}

#[test]
fn a_box_that_just_touches_the_rim_of_a_sheet_is_not_deep() {
    let vertices = [[-1.0, -1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, 1.0], [-1.0, 1.0, 1.0]];
    let square = level(TriangleMesh::new(vertices, [[0, 1, 2], [0, 2, 3]]).unwrap());
    let body = (Cuboid::new([0.125, 0.5, 1.0]).into(), Pose::at([-1.125, -0.5, 1.5625]));
    assert_no_deeper(&square, &body, 1e-6);
}

#[test]
fn a_capsule_that_just_touches_a_chain_slides_over_a_vertex() {
    let ground = level(Chain::open([[-0.5, 0.0], [0.5, 0.0], [1.5, 0.0]]).unwrap());
    let body = (Capsule::upright(0.25, 0.25).into(), Pose::at([0.4999, 0.5]));
    assert_slides(&ground, &body, [0.1, 0.0]);
}

#[test]
fn the_way_out_of_a_tile_is_not_through_the_next() {
    let corners = [[-0.5, 0.0], [0.5, 0.0]];
    let tiles = level(Compound::new(corners.map(|corner| block(corner, 0.0))).unwrap());
    let ball = (Ball::from_radius(0.3).into(), Pose::at([0.4, -0.2]));
    for tiles in [tiles, corners.map(|corner| loose_block(corner, 0.0)).to_vec()] {
        assert_all("up", manifolds(&tiles, &ball, 0.0), |found| {
            pushes(&found[..found.len().min(1)], [0.0, 1.0], 0.5)
        });
    }
}

#[test]
fn a_capsule_that_slides_off_one_sliver_is_stopped_by_the_next() {
    let corners = [
        [-1.707457, 7.539046],
        [-1.707457, 7.492457],
        [-0.189916, 7.522141],
        [-0.189916, 7.586403],
        [-0.189916, 7.522141],
        [5.400997, 7.522141],
    ];
    let slivers = TriangleMesh::new(corners.map(|[x, y]| [x, y, 4.851665]), [[0, 1, 2], [3, 4, 5]]);
    let pose = Pose::from_quaternion(
        [-0.21579324, 7.532642, 4.9184556],
        [-0.95535415, -0.16791275, 0.12786086, 0.20677373],
    );
    let capsule = (Capsule::upright(0.13929254, 0.054580674).into(), pose);
    let by = [0.14317295, 0.047126364, 0.02248902];
    assert_all("a hit", casts(&level(slivers.unwrap()), &capsule, by, &sliding()), |stop| {
        stop.is_some_and(|stop| (stop.fraction - 0.0956574).abs() < 1e-4)
    });
}

#[test]
fn a_flat_mesh_far_from_the_origin_pushes_straight_up() {
    const FAR: f32 = 4096.0;
    let corner = |i: u32| [FAR + 0.25 * (i % 9) as f32, 0.0, FAR + 0.25 * (i / 9) as f32];
    let cells = (0..64).map(|i| i / 8 * 9 + i % 8);
    let triangles = cells.flat_map(|k| [[k, k + 9, k + 10], [k, k + 10, k + 1]]);
    let ground = level(TriangleMesh::new((0..81).map(corner), triangles).unwrap());
    let (random, capsule) = (&mut Random::<3>::new(1), Capsule::upright(0.5, 0.3).into());
    // The fault that this looks for shows in one place of a thousand.
    for round in 0..4000 {
        let [x, z] = [(); 2].map(|()| FAR + random.between(0.5, 1.5) as f32);
        let pose = Pose::at([x, 0.75, z]);
        let found = if round % 16 == 0 {
            manifolds(&ground, &(Shape::clone(&capsule), pose), 0.0)
        } else {
            let found = both::manifolds([&ground[0].0, &capsule], [Pose::IDENTITY, pose], 0.0);
            ["scalar", "batch"].into_iter().zip(found).collect()
        };
        assert_all(&format!("at {x}, {z}"), found, |found| {
            !found.is_empty() && found.iter().all(|it| is_near(it.normal(), [0.0, 1.0, 0.0], 1e-4))
        });
    }
}

#[test]
fn a_capsule_sunk_through_the_edge_of_a_shelf_leaves_by_the_shortest_way() {
    // The back of the slope is nearer than its front, but 0.302 away. Up is 0.078 + 0.211.
    let outline = [[-0.5, -0.375], [0.0, 0.0], [0.5, 0.0], [1.5, -0.16]];
    let flat = (Capsule::new([-0.116, 0.027], [0.764, -0.078], 0.211).into(), Pose::IDENTITY);
    let found = manifolds(&level(Chain::open(outline).unwrap()), &flat, 0.0);
    assert_all("in 2D", found, |found| pushes(found, [0.0, 1.0], 0.289));
    let solid = Capsule::new([-0.116, 0.027, 0.0], [0.764, -0.078, 0.0], 0.211);
    let found = manifolds(&extrusion(&outline, 1, 8.0), &(solid.into(), Pose::IDENTITY), 0.0);
    assert_all("in 3D", found, |found| pushes(found, [0.0, 1.0, 0.0], 0.289));
}

#[test]
fn a_body_that_is_too_tall_for_its_gap_does_not_jump_through_the_ceiling() {
    // It is 0.1 deep in the floor and 0.05 under the ceiling, so no lift frees it.
    let outline = [[-4.0, 0.0], [4.0, 0.0], [4.0, 0.95], [-4.0, 0.95]];
    let (start, jump) = ([0.3, 0.4, 0.2], [0.0, 2.0, 0.0]);
    let tunnel = level(Chain::open(outline).unwrap());
    for body in [Shape::from(Ball::from_radius(0.5)), Cuboid::new([0.5; 2]).into()] {
        let found = casts(&tunnel, &(body, Pose::at(vector(start))), vector(jump), &sliding());
        assert_all("in 2D", found, |stop| stops(stop, 0.025, [0.0, -1.0]));
    }
    let slab = |y: f32| (Cuboid::new([4.0, 0.1, 4.0]).into(), Pose::at([0.0, y, 0.0]));
    for tunnel in [extrusion(&outline, 1, 8.0), vec![slab(-0.1), slab(1.05)]] {
        for body in [Shape::from(Ball::from_radius(0.5)), Cuboid::new([0.5; 3]).into()] {
            let found = casts(&tunnel, &(body, Pose::at(start)), jump, &sliding());
            assert_all("in 3D", found, |stop| stops(stop, 0.025, [0.0, -1.0, 0.0]));
        }
    }
}
