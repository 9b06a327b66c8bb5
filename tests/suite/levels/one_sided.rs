//! Surfaces that are solid from the front alone.

use collide8::{
    Ball, Capsule, CastOptions, Chain, Cuboid, HeightField, ImpactStatus, Pose, Ray, Shape, Sides,
    Sweep, TriangleMesh, scalar,
};
use collide8_tests::convex::random::Random;

use super::routes::{assert_all, casts, level, manifolds, pushes, sliding, stops};

#[test]
fn a_chain_faces_to_the_right_of_the_way_it_runs() {
    for [x, y] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
        let chain = Chain::open([[-x, -y], [x, y]]).unwrap().with_sides(Sides::Front);
        let (ground, right) = (level(chain.clone()), [y, -x]);
        for (side, is_front) in [(1.0, true), (-1.0, false)] {
            let (case, out) = (format!("along {x}, {y}"), |far: f32| right.map(|x| side * far * x));
            let ball = |far: f32| (Ball::from_radius(0.5).into(), Pose::at(out(far)));
            assert_all(&case, manifolds(&ground, &ball(0.4), 0.0), |found| {
                if is_front { pushes(found, right, 0.1) } else { found.is_empty() }
            });
            let hits = casts(&ground, &ball(1.5), out(-4.0), &CastOptions::default());
            assert_all(
                &case,
                hits,
                |it| if is_front { stops(it, 0.25, right) } else { it.is_none() },
            );
            let hit = scalar::cast_ray(&chain, &Pose::IDENTITY, &Ray::new(out(1.0), out(-2.0)));
            assert_eq!(hit.unwrap().is_some(), is_front, "{case}");
        }
    }
}

#[test]
fn a_loop_faces_out_if_it_runs_counter_clockwise() {
    let mut square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    for (x, normal) in [(1.4, [1.0, 0.0]), (0.6, [-1.0, 0.0])] {
        let ground = level(Chain::closed(square).unwrap().with_sides(Sides::Front));
        let ball = (Ball::from_radius(0.5).into(), Pose::at([x, 0.0]));
        assert_all("", manifolds(&ground, &ball, 0.0), |found| pushes(found, normal, 0.1));
        square.reverse();
    }
}

/// A ball rises past the rim of a facet, and clips that rim once its centre is above the plane.
#[test]
fn a_body_that_comes_round_from_behind_hits_the_front() {
    let corners = [[0.0, 0.0, -4.0], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0]];
    let facet = level(TriangleMesh::new(corners, [[0, 1, 2]]).unwrap().with_sides(Sides::Front));
    let segment = level(Chain::open([[4.0, 0.0], [0.0, 0.0]]).unwrap().with_sides(Sides::Front));
    let random = &mut Random::<3>::new(1);
    for round in 0..100 {
        let (sin, cos) = (random.between(0.1, 0.6) as f32).sin_cos();
        let rise = random.between(0.7, 1.0) as f32;
        // Half-way along, its centre is one radius from the rim along the normal.
        let (by, [x, y]) = ([4.0, 2.0 * rise], [-0.5 * cos - 2.0, 0.5 * sin - rise]);
        let options = [CastOptions::default(), sliding()][round % 2];
        let case = format!("from {x}, {y} by {by:?}");
        let ball = (Ball::from_radius(0.5).into(), Pose::at([x, y, 0.3]));
        assert_all(&case, casts(&facet, &ball, [by[0], by[1], 0.0], &options), |stop| {
            stops(stop, 0.5, [-cos, sin, 0.0])
        });
        let ball = (Ball::from_radius(0.5).into(), Pose::at([x, y]));
        assert_all(&case, casts(&segment, &ball, by, &options), |it| stops(it, 0.5, [-cos, sin]));
    }
}

#[test]
fn a_body_with_no_thickness_hits_the_front_and_passes_the_back() {
    let field = HeightField::new([[0.0; 3]; 3], [10.0; 2]).unwrap();
    let bodies: [Shape<3>; 3] = [
        Ball::from_radius(0.0).into(),
        Capsule::new([-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], 0.0).into(),
        Cuboid::new([0.5, 0.0, 0.5]).into(),
    ];
    let (front, solid) = (level(field.clone().with_sides(Sides::Front)), level(field.solid()));
    for (body, step) in bodies.iter().flat_map(|body| (0..30).map(move |step| (body, step))) {
        let (height, plain) = (1.0 + 0.0137 * step as f32, &CastOptions::default());
        let [above, below] = [height, -height].map(|y| (body.clone(), Pose::at([7.3, y, 6.1])));
        for ground in [&front, &solid] {
            let hits = casts(ground, &above, [0.0, -7.0, 0.0], plain);
            assert_all(&format!("{above:?}"), hits, |it| stops(it, height / 7.0, [0.0, 1.0, 0.0]));
        }
        assert_all(
            &format!("{below:?}"),
            casts(&front, &below, [0.0, 7.0, 0.0], plain),
            Option::is_none,
        );
    }
}

#[test]
fn a_swept_point_hits_a_tilted_front_and_passes_its_back() {
    let chain = Chain::open([[9.0, 3.0], [-9.0, -3.0]]).unwrap().with_sides(Sides::Front);
    let (still, dot) = (Sweep::still(Pose::at([100.0; 2])), Ball::from_radius(0.0));
    for (step, side) in (0..50).flat_map(|step| [(step, 1.0), (step, -1.0)]) {
        let from = side * (1.0 + 0.0137 * step as f32);
        let way =
            Sweep::new(Pose::at([100.3, 100.0 + from]), Pose::at([100.3, 100.0 - 3.0 * side]));
        let impact =
            scalar::time_of_impact(&chain, &still, &dot, &way, &Default::default()).unwrap();
        assert_eq!(impact.status() == ImpactStatus::Hit, side > 0.0, "from {from}");
    }
}
