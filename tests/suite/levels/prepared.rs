//! The plain functions on prepared shapes, and the paths that only they and batches take, against the
//! scalar crate's loops.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Ball, Capsule, CastGoal, CastOptions, Child, Collider, Colliders, Compound, Cuboid, HalfSpace,
    Hull, ImpactOptions, InstructionSet, Pair, Pose, QueryError, Ray, Shape, Sides, Sweep,
    TriangleMesh, World, prepared,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::rays::Surface;
use collide8_benches::worlds::Assortment;

/// Far more than the rounding of shapes this small, and far less than any mistake.
const TOLERANCE: f32 = 2e-3;

type Number = Result<Option<f32>, QueryError>;

#[track_caller]
fn assert_same(found: Number, expected: Number) {
    match (found, expected) {
        (Ok(Some(a)), Ok(Some(b))) => assert!((a - b).abs() <= TOLERANCE, "{a} should be {b}"),
        _ => assert_eq!(found, expected),
    }
}

fn pose_within<const D: usize>(random: &mut Random, reach: f32) -> Pose<D>
where
    Pose<D>: RandomPose<D>,
{
    let position = random.offset(0.0, reach);
    Pose::random(random, position)
}

fn agree_on_every_kind<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let random = &mut Random::new(1);
    let [convex, mut large] = Pose::shapes(random);
    large.push(HalfSpace::new([1.0; D]).into());
    let (all, mut touching) = ([&convex[..], &large].concat(), 0);
    for round in 0..600 {
        let (a, b) = (&large[round % large.len()], &all[random.below(all.len())]);
        let (a, b) = [(a, b), (b, a), (b, &convex[round % convex.len()])][random.below(3)];
        let (p, q, way) =
            (pose_within(random, 0.5), pose_within(random, 3.0), random.offset(0.0, 4.0));
        let (cast, impact) = (CastOptions::default(), ImpactOptions::default());
        let (still, sweep) = (Sweep::new(p, p), Sweep::new(q, pose_within(random, 3.0)));
        let ray = Ray::new(q.position(), way);
        macro_rules! compare {
            ($query:ident($($argument:expr),*), $number:expr) => {
                let answers = [prepared::$query($($argument),*), scalar::$query($($argument),*)];
                let [found, expected] = answers.map(|answer| answer.map($number));
                assert_same(found, expected);
            };
        }
        compare!(overlap(a, &p, b, &q), |it| it.then_some(0.0));
        compare!(distance(a, &p, b, &q), |it| Some(it.distance()));
        compare!(signed_distance(a, &p, b, &q, 1.0), |it| it.map(|it| it.distance()));
        compare!(penetration(a, &p, b, &q), |it| it.map(|it| it.depth()));
        compare!(manifolds(a, &p, b, &q, 0.1), |it| it.first().map(|it| it.separation()));
        compare!(cast_ray(a, &p, &ray), |it| it.map(|it| it.fraction()));
        compare!(cast_shape(a, &p, b, &q, way, &cast), |it| it.map(|it| it.fraction()));
        compare!(time_of_impact(a, &still, b, &sweep, &impact), |it| Some(it.fraction()));

        let (shapes, poses, mut answers) = ([a.clone(), b.clone()], [p, q], Vec::new());
        let colliders = Colliders::new(&shapes, &poses).unwrap();
        colliders.signed_distance(&[Pair::new(0, 1)], 1.0, &mut answers).unwrap();
        let [found, expected] = [answers[0], scalar::signed_distance(a, &p, b, &q, 1.0)]
            .map(|answer| answer.map(|it| it.map(|it| it.distance())));
        assert_same(found, expected);
        touching += usize::from(expected.is_ok_and(|it| it.is_some_and(|it| it < 0.0)));
    }
    assert!(touching > 60, "only {touching} pairs touch");
}

#[test]
fn the_plain_functions_agree_with_the_loops() {
    agree_on_every_kind::<2>();
    agree_on_every_kind::<3>();
}

fn boulder(radius: f32, rings: u32, random: &mut Random) -> TriangleMesh {
    let mut surface = Surface::default();
    surface.add_boulder([0.0; 3], radius, rings, random);
    surface.to_mesh()
}

#[test]
fn two_meshes_overlap_just_if_two_of_their_triangles_do() {
    let (random, mut answers, mut counts) = (&mut Random::new(2), Vec::new(), [0; 2]);
    for scale in [[1.0; 3], [-1.0, 0.4, 1.5], [0.3; 3], [3.0, 3.0, 0.05]] {
        let meshes = [boulder(1.0, 5, random), boulder(0.8, 4, random).with_scale(scale).unwrap()];
        let shapes = meshes.clone().map(Shape::from);
        for _ in 0..60 {
            let poses = [pose_within(random, 0.2), pose_within(random, 2.5)];
            let touches = |i| {
                scalar::overlap(&meshes[0].triangle(i).unwrap(), &poses[0], &meshes[1], &poses[1])
            };
            let expected = (0..meshes[0].triangle_count()).any(|i| touches(i).unwrap());
            for set in InstructionSet::available() {
                let colliders = Colliders::new(&shapes, &poses).unwrap().with_instruction_set(set);
                colliders.overlap(&[Pair::new(0, 1), Pair::new(1, 0)], &mut answers).unwrap();
                assert_eq!(answers, [Ok(expected); 2], "{set}: {poses:?}");
            }
            counts[usize::from(expected)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 40), "{counts:?}");
}

#[test]
fn flat_meshes_overlap_in_their_plane_and_at_a_corner_but_not_across_a_gap() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
    let tile = Shape::from(TriangleMesh::new(corners, [[0, 2, 1], [1, 2, 3]]).unwrap());
    for (place, expected) in [
        ([0.0; 3], true),
        ([0.5, 0.0, 0.25], true),
        ([1.0, 0.0, 1.0], true),
        ([1.001, 0.0, 0.0], false),
        ([0.5, 0.001, 0.25], false),
    ] {
        assert_eq!(
            prepared::overlap(&tile, &Pose::IDENTITY, &tile, &Pose::at(place)),
            Ok(expected)
        );
    }
}

#[test]
fn a_ball_is_as_far_from_a_mesh_as_the_loop_says() {
    let (random, mut touching) = (&mut Random::new(3), 0);
    let rock = boulder(1.0, 6, random);
    let meshes = [
        rock.clone(),
        rock.clone().with_scale([-2.0, 0.5, 1.0]).unwrap(),
        rock.clone().with_sides(Sides::Front),
        rock.solid().unwrap(),
    ];
    for mesh in meshes {
        let (mut world, pose) = (World::new(), pose_within(random, 0.3));
        world.insert(Collider::new(mesh.clone()).at(pose)).unwrap();
        let (query, mut found) = (world.query(), Vec::new());
        for round in 0..150 {
            let ball = Ball::new([0.0, 0.1 * (round % 2) as f32, 0.0], [0.0, 0.05, 0.4][round % 3]);
            let place = pose_within(random, 2.0);
            let expected = scalar::distance(&mesh, &pose, &ball, &place).unwrap().distance();
            query.nearest_to_shape(ball, &place, 1, f32::INFINITY, &mut found).unwrap();
            assert!((found[0].distance() - expected).abs() < 1e-5, "{found:?}, not {expected}");
            assert_eq!(query.overlap_shape_any(ball, &place), Ok(expected == 0.0));
            touching += usize::from(expected == 0.0);
        }
    }
    assert!(touching > 60, "only {touching} balls touch");
}

fn rays_agree_on_a_heap<const D: usize>(reach: f32)
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let random = &mut Random::new(4);
    let kinds: [Child<D>; 4] = [
        Ball::from_radius(0.4).into(),
        Capsule::upright(0.4, 0.2).into(),
        Cuboid::new([0.3; D]).into(),
        Hull::new([(); 10].map(|()| random.offset(0.3, 0.6))).unwrap().into(),
    ];
    let children =
        kinds.iter().cycle().take(120).map(|it| it.clone().at(pose_within(random, reach)));
    let (heap, pose) = (Shape::from(Compound::new(children).unwrap()), pose_within(random, 1.0));
    let ray = |_| Ray::new(random.offset::<D>(0.0, 1.5 * reach), random.offset(0.0, reach));
    let rays: Vec<_> = (0..600).map(ray).collect();
    let [firsts, any] = [CastGoal::Closest, CastGoal::Any].map(|goal| {
        let mut hits = Vec::new();
        heap.cast_rays(&pose, &rays, goal, &mut hits);
        hits
    });
    for (i, ray) in rays.iter().enumerate() {
        let (found, expected) = (firsts[i].unwrap(), scalar::cast_ray(&heap, &pose, ray).unwrap());
        assert_same(Ok(found.map(|it| it.fraction())), Ok(expected.map(|it| it.fraction())));
        assert_eq!(found.map(|it| it.part()), expected.map(|it| it.part()), "{ray:?}");
        assert_eq!(any[i].unwrap().is_some(), expected.is_some());
        assert_eq!(prepared::cast_ray(&heap, &pose, ray), Ok(found));
    }
    assert!(firsts.iter().filter(|it| matches!(it, Ok(Some(_)))).count() > 100);
}

#[test]
fn rays_at_a_compound_agree_with_the_loop() {
    rays_agree_on_a_heap::<2>(12.0);
    rays_agree_on_a_heap::<3>(4.0);
}
