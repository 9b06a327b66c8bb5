//! Half-spaces, against a slab that is too large for its rim to matter.

use std::array::from_fn;

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Aabb, Ball, CastOptions, Chain, Child, Collider, Colliders, Compound, Cuboid, Cylinder,
    DistanceOptions, DrawOptions, EventKind, HalfSpace, ImpactOptions, ImpactStatus, MassError,
    Pose, QueryError, Ray, Shape, ShapeCast, Sides, StartPolicy, Sweep, World,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::Assortment;

use crate::levels::both::{self, PAIR, is_near};
use crate::levels::routes::{assert_all, casts, level, manifolds, pushes, sliding, stops, vector};

fn floor<const D: usize>() -> Shape<D> {
    HalfSpace::new(vector([0.0, 3.0, 0.0])).into()
}

/// The distance, the fraction of a cast and that of an impact, by each crate.
fn measures<const D: usize>(shapes: &[Shape<D>; 2], sweeps: [Sweep<D>; 2]) -> [[f32; 3]; 2]
where
    Dim<D>: Dimension<D>,
{
    let (poses, [a, b]) = (sweeps.map(|it| *it.start()), shapes);
    let step = |side: usize, k: usize| sweeps[side].end().position()[k] - poses[side].position()[k];
    let (by, timing) = (from_fn(|k| step(1, k) - step(0, k)), &ImpactOptions::default());
    let (mut gaps, mut impacts, mut overlaps) = (vec![], vec![], vec![]);
    let colliders = Colliders::new(shapes, &poses).unwrap();
    colliders.overlap(&PAIR, &mut overlaps).unwrap();
    colliders.distance(&PAIR, &mut gaps).unwrap();
    Colliders::new(shapes, &sweeps).unwrap().time_of_impact(&PAIR, timing, &mut impacts).unwrap();
    overlaps.insert(0, scalar::overlap(a, &poses[0], b, &poses[1]));
    gaps.insert(0, scalar::distance(a, &poses[0], b, &poses[1]));
    impacts.insert(0, scalar::time_of_impact(a, &sweeps[0], b, &sweeps[1], timing));
    let hits = both::casts([a, b], poses, by, &CastOptions::default());
    from_fn(|route| {
        let gap = gaps[route].unwrap();
        assert_eq!(overlaps[route].unwrap(), gap.distance() == 0.0);
        let across = from_fn(|k| gap.point_b()[k] - gap.point_a()[k]);
        assert!(is_near(
            across,
            gap.normal().unwrap_or([0.0; D]).map(|x| x * gap.distance()),
            1e-4
        ));
        [
            gap.distance(),
            hits[route].map_or(2.0, |hit| hit.fraction()),
            impacts[route].unwrap().fraction(),
        ]
    })
}

fn answers_as_a_slab_does<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let (random, slab) = (&mut Random::new(1), Shape::from(Cuboid::new([30.0; D])));
    for other in Pose::shapes(random).concat() {
        let is_convex =
            other.as_compound().is_none() && other.bounds(&Pose::IDENTITY).half_extents()[0] < 1.0;
        for trial in 0..20 {
            let place = Pose::random(random, [2.0; D]);
            let under = place.compose(&Pose::at(vector([0.0, -30.0, 0.0])));
            let mut at = |low, high| {
                let local = vector([random.range(-3.0, 3.0), random.range(low, high), 1.0]);
                place.transform_point(local)
            };
            let (from, to) = (at(0.0, if is_convex { 1.5 } else { 7.0 }), at(-2.0, 2.0));
            let start = Pose::random(random, from);
            let sweep = Sweep::new(start, start.spun(random).with_position(to));
            let order = |shape: &Shape<D>, pose: Pose<D>| match trial % 2 {
                0 => ([shape.clone(), other.clone()], [Sweep::still(pose), sweep]),
                _ => ([other.clone(), shape.clone()], [sweep, Sweep::still(pose)]),
            };
            let (own, plain) = (order(&floor(), place), order(&slab, under));
            let right = measures(&plain.0, plain.1)[0];
            for found in measures(&own.0, own.1) {
                assert!(is_near(found, right, 1e-3), "{other:?}: {found:?}, not {right:?}");
            }
            let contacts = |(shapes, sweeps): &([Shape<D>; 2], [Sweep<D>; 2])| {
                both::manifolds(shapes.each_ref(), sweeps.map(|it| *it.start()), 0.1)
            };
            let [right, _] = contacts(&plain);
            for found in contacts(&own) {
                assert_eq!(found.is_empty(), right.is_empty());
                if let (Some(found), Some(right), true) = (found.first(), right.first(), is_convex)
                {
                    assert!(
                        is_near(found.normal(), right.normal(), 1e-3),
                        "{found:?}, not {right:?}"
                    );
                    assert!((found.separation() - right.separation()).abs() < 1e-3);
                }
            }
        }
    }
}

#[test]
fn a_half_space_answers_as_a_slab_does() {
    answers_as_a_slab_does::<2>();
    answers_as_a_slab_does::<3>();
}

fn holds_bodies<const D: usize>()
where
    Dim<D>: Dimension<D>,
{
    let (ground, up) = (level(floor::<D>()), vector([0.0, 1.0, 0.0]));
    let block = (Cuboid::new([0.5; D]).into(), Pose::at(vector([1e4, 0.375, -1e4])));
    assert_all("resting", manifolds(&ground, &block, 0.0), |found| {
        (found.len(), found[0].len()) == (1, 2 * (D - 1)) && pushes(found, up, 0.125)
    });
    assert_all(
        "sliding",
        casts(&ground, &block, vector([5.0, 0.0, 1.0]), &sliding()),
        Option::is_none,
    );
    assert_all("sinking", casts(&ground, &block, vector([5.0, -1.0, 1.0]), &sliding()), |stop| {
        stops(stop, 0.0, up) && stop.unwrap().depth == 0.125
    });
    let ball = (Ball::from_radius(0.5).into(), Pose::at(vector([3.0, 0.375, 0.0])));
    let soft = CastOptions::default().with_encroachment(0.25).with_start_policy(StartPolicy::Miss);
    assert_all("encroaching", casts(&ground, &ball, vector([0.0, -1.0, 0.0]), &soft), |it| {
        stops(it, 0.125, up)
    });

    let wheel = |x: f32, material| {
        Child::from(Ball::from_radius(0.5))
            .at(Pose::at(vector([x, 0.0, 0.0])))
            .with_material(material)
    };
    let cart = Compound::new([wheel(-1.0, 1), wheel(0.0, 2), wheel(1.0, 1)]).unwrap();
    assert_all("materials", manifolds(&ground, &(cart.into(), ball.1), 0.0), |found| {
        let counts: Vec<_> = found.iter().map(|it| (it.part_b().material(), it.len())).collect();
        counts == [(1, 2), (2, 1)] && pushes(found, up, 0.125)
    });
}

#[test]
fn bodies_rest_slide_and_sink_on_a_half_space() {
    holds_bodies::<2>();
    holds_bodies::<3>();
}

#[test]
fn a_drum_has_steady_points_on_a_half_space() {
    let (drum, ground) = (Shape::from(Cylinder::new(0.5, 0.25)), floor::<3>());
    let points = |axis: [f32; 3], angle: f32, height: f32| {
        let pose = Pose::from_axis_angle([0.0, height, 0.0], axis, angle);
        let found = scalar::manifold(&ground, &Pose::IDENTITY, &drum, &pose, 0.0).unwrap().unwrap();
        Vec::from_iter(found.points().map(|point| (point.id(), point.point())))
    };
    let upright = points([1.0, 0.0, 0.0], 0.0, 0.49);
    assert!(upright.len() == 4 && upright.iter().all(|(_, [x, _, z])| x.hypot(*z) == 0.25));
    for axis in [[1.0, 0.0, 0.0], [0.6, 0.0, 0.8], [-0.8, 0.0, 0.6]] {
        let tilted = points(axis, 1e-6, 0.49);
        assert!(tilted.iter().zip(&upright).all(|(a, b)| a.0 == b.0 && is_near(a.1, b.1, 1e-5)));
        assert_eq!(points(axis, std::f32::consts::FRAC_PI_2, 0.24).len(), 2);
    }
    let pose = Pose::from_axis_angle([0.0, 0.49, 0.0], [0.6, 0.0, 0.8], 0.3);
    let found = scalar::manifold(&ground, &Pose::IDENTITY, &drum, &pose, 0.0).unwrap().unwrap();
    assert!((found.separation() - (0.49 - 0.5 * 0.3f32.cos() - 0.25 * 0.3f32.sin())).abs() < 1e-6);
}

#[test]
fn two_half_spaces_meet_unless_they_face_each_other() {
    let (ground, origin) = (floor::<2>(), Pose::IDENTITY);
    let gap = |normal: [f32; 2], y| {
        scalar::distance(&ground, &origin, &HalfSpace::new(normal), &Pose::at([5.0, y])).unwrap()
    };
    assert_eq!((gap([0.0, -1.0], 3.0).distance(), gap([0.0, -1.0], -3.0).distance()), (3.0, 0.0));
    for normal @ [x, y] in [[0.0, 1.0], [1.0, 0.0], [0.1, -1.0]] {
        let shared = gap(normal, 3.0).point_a();
        assert!(
            shared[1] <= 1e-5 && x * (shared[0] - 5.0) + y * (shared[1] - 3.0) <= 1e-5,
            "{shared:?}"
        );
    }
    assert_eq!(
        scalar::manifold(&ground, &origin, &ground, &origin, 0.0),
        Err(QueryError::TwoSurfaces)
    );
    assert_eq!(ground.mass_properties(1.0), Err(MassError::Unbounded));
    let (flat, ball) = (HalfSpace::new([0.0; 2]), Ball::from_radius(1.0));
    assert_eq!(scalar::overlap(&ball, &origin, &flat, &origin), Err(QueryError::InvalidShapeB));
}

#[test]
fn a_turning_half_space_meets_a_far_ball() {
    let swing = Sweep::new(Pose::IDENTITY, Pose::from_angle([0.0; 2], 1.0));
    let (ball, stand) = (Ball::from_radius(1.0), Sweep::still(Pose::at([100.0, 50.0])));
    let impact =
        scalar::time_of_impact(&floor(), &swing, &ball, &stand, &ImpactOptions::default()).unwrap();
    let right = 0.5f32.atan() - (1.0 / 100f32.hypot(50.0)).asin();
    assert_eq!(impact.status(), ImpactStatus::Hit);
    assert!((swing.pose_at(impact.fraction()).angle() - right).abs() < 1e-4, "{impact:?}");
}

fn bounds_a_world<const D: usize>()
where
    Dim<D>: Dimension<D>,
{
    let (mut world, random) = (World::<D>::new(), &mut Random::new(2));
    let slope = Collider::new(HalfSpace::new(vector([-0.6, 0.8, 0.0])))
        .at(Pose::at(vector([50.0, 0.0, 0.0])));
    let planes = [Collider::new(floor()), slope].map(|it| world.insert(it.fixed()).unwrap());
    let heights = |at: [f32; D]| [at[1], 0.8 * at[1] - 0.6 * (at[0] - 50.0)];
    let mut places: Vec<[f32; D]> =
        (0..300).map(|i| vector([i as f32 * 2.0 - 500.0, 1.0, 1e3])).collect();
    let ball = Collider::new(Ball::from_radius(0.5));
    let balls: Vec<_> =
        places.iter().map(|&at| world.insert(ball.clone().at(Pose::at(at))).unwrap()).collect();
    for frame in 0..40 {
        for (place, &handle) in places.iter_mut().zip(&balls).step_by([1, 1, 20][frame % 3]) {
            place[1] += random.range(-0.2, 0.2) * if frame < 20 { 1.0 } else { 0.05 };
            world.set_pose(handle, Pose::at(*place)).unwrap();
        }
        if frame % 10 == 9 {
            world = World::from_snapshot(&world.snapshot().unwrap()).unwrap();
        }
        let right = places.iter().flat_map(|&at| heights(at)).filter(|&it| it <= 0.5).count();
        assert_eq!(world.update().unwrap().contacts(), right);
    }

    let (query, mut found) = (world.query(), Vec::new());
    let hit = query
        .cast_ray(&Ray::new(vector([-1e6, 8.0, 0.0]), vector([0.0, -16.0, 0.0])))
        .unwrap()
        .unwrap();
    assert_eq!((hit.handle(), hit.fraction()), (planes[0], 0.5));
    let cast = ShapeCast::new(
        Ball::from_radius(0.8),
        Pose::at(vector([0.0, 4.0, 0.0])),
        vector([108.0, 0.0, 0.0]),
    );
    let hit = query.cast_shape(&cast).unwrap().unwrap();
    assert!(hit.handle() == planes[1] && (hit.fraction() - 0.5).abs() < 1e-5, "{hit:?}");
    query.overlap_point(vector([1e5, 3.0, 0.0]), &mut found).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.handle())), [planes[1]]);
    query
        .overlap_box(&Aabb::new(vector([700.0, 2.0, 0.0]), [f32::INFINITY; D]), &mut found)
        .unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.handle())), [planes[1]]);
    query.overlap_shape(floor(), &Pose::at(vector([0.0, 9.0, 0.0])), &mut found).unwrap();
    assert_eq!(found.len(), 302);
    world.draw(&DrawOptions::default().with_bounds(true), |line| {
        assert!(line.start().iter().chain(&line.end()).all(|x| x.is_finite()), "{line:?}");
    });

    let bullet = world.insert(ball.at(Pose::at(vector([0.0, 10.5, 0.0]))).swept()).unwrap();
    world.update().unwrap();
    world.set_pose(bullet, Pose::at(vector([0.0, -29.5, 0.0]))).unwrap();
    world.update().unwrap();
    assert!(world.events().iter().all(|event| event.kind() == EventKind::Begin));
    let hit = world.swept_hits().next().unwrap();
    assert!(hit.a().handle() == planes[0] && (hit.fraction() - 0.25).abs() < 1e-4, "{hit:?}");
}

#[test]
fn half_spaces_bound_a_world() {
    bounds_a_world::<2>();
    bounds_a_world::<3>();
}

#[test]
fn a_distance_without_radii_is_to_the_lowest_core() {
    // The large ball has the lowest surface, and the small one the lowest centre.
    let ball = |radius, center| Child::from(Ball::from_radius(radius)).at(Pose::at(center));
    let balls = Compound::new([ball(2.0, [0.0, 1.0]), ball(0.25, [4.0, 0.0])]).unwrap();
    let cores = &DistanceOptions::default().with_radii(false);
    for (body, x) in [(Shape::from(Ball::from_radius(1.0)), 0.0), (balls.into(), 4.0)] {
        let (shapes, poses) = ([floor(), body], [Pose::IDENTITY, Pose::at([0.0, 3.0])]);
        let (colliders, mut listed) = (Colliders::new(&shapes, &poses).unwrap(), Vec::new());
        colliders.distance_with(&PAIR, cores, &mut listed).unwrap();
        let alone = scalar::distance_with(
            &shapes[0],
            &poses[0],
            &shapes[1],
            &poses[1],
            cores,
            &mut Default::default(),
        );
        for found in [alone, listed[0]].map(|it| it.unwrap().unwrap()) {
            assert_eq!(
                (found.distance(), found.point_a(), found.point_b()),
                (3.0, [x, 0.0], [x, 3.0])
            );
        }
    }
}

#[test]
fn a_one_sided_surface_that_falls_on_a_half_space_hits_it() {
    let fall = Sweep::new(Pose::at([0.0, 2.0]), Pose::at([0.0, -2.0]));
    for ends in [[[5.0, 0.0], [-5.0, 0.0]], [[-5.0, 0.0], [5.0, 0.0]]] {
        let chain = Chain::open(ends).unwrap().with_sides(Sides::Front);
        for [.., fraction] in
            measures(&[floor(), chain.into()], [Sweep::still(Pose::IDENTITY), fall])
        {
            assert!((fraction - 0.5).abs() < 1e-4, "{fraction}");
        }
    }
}

#[test]
fn the_inner_ball_of_a_half_space_overlaps_a_solid_that_it_is_in() {
    let room = Chain::closed([[-1.0, -1.0], [1.0, -1.0], [0.0, 2.0]]).unwrap().solid().unwrap();
    let (still, options) =
        (Sweep::still(Pose::IDENTITY), ImpactOptions::default().with_inner_ball(0.1));
    let impact = scalar::time_of_impact(&room, &still, &floor::<2>(), &still, &options).unwrap();
    assert_eq!(impact.status(), ImpactStatus::Overlapped);
}

#[test]
fn an_endless_box_overlaps_a_half_space_only_if_its_nearest_corner_does() {
    let (mut world, mut found) = (World::new(), Vec::new());
    world.insert(Collider::new(HalfSpace::new([1.0, 1.0]))).unwrap();
    for far in [10.0, 1e9, f32::INFINITY] {
        for (near, count) in [([5.0, 5.0], 0), ([5.0, -4.99], 0), ([5.0, -5.0], 1)] {
            world.query().overlap_box(&Aabb::new(near, [far; 2]), &mut found).unwrap();
            assert_eq!(found.len(), count, "{near:?} to {far}");
        }
    }
}
