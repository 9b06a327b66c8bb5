//! What the convex queries promise beyond agreeing with the oracle.

use std::collections::BTreeSet;

use collide8::scalar::Dim;
use collide8::{
    Ball, Capsule, CastOptions, Cuboid, Feature, FeatureId, Hull, ImpactOptions, PointCloud, Pose,
    QueryError, Ray, ShapeRef, Sweep, Triangle,
};
use collide8_tests::allocations::allocations_in;
use collide8_tests::convex::backend::{Backend, Scalar, Scene};
use collide8_tests::convex::backends::backends;
use collide8_tests::convex::case::scene;
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::generate::many;
use collide8_tests::convex::model::box_corners;
use collide8_tests::convex::oracle::{Point, Turn, UP};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;
use collide8_tests::threads::pool;

fn hull_of(half: [f32; 3]) -> Hull<3> {
    Hull::new(box_corners(half)).unwrap()
}

#[test]
fn a_capsule_lands_on_a_floor_a_kilometre_wide() {
    let half = [500.0, 0.5, 500.0];
    let (slab, hull, capsule) = (Cuboid::new(half), hull_of(half), Capsule::upright(0.6, 0.3));
    let sheet = Triangle::new([-1500.0, 0.5, -500.0], [1500.0, 0.5, -500.0], [0.0, 0.5, 1000.0]);
    let floors = [ShapeRef::from(&slab), (&hull).into(), (&sheet).into()];
    let (mut random, mut scene) = (Random::<3>::new(1), Scene::default());
    let (mut translations, mut drops) = (Vec::new(), Vec::new());
    for index in 0..scaled(3000) {
        let at = Point([
            random.between(-490.0, 490.0),
            random.between(1.5, 4.0),
            random.between(-490.0, 490.0),
        ]);
        let pose = Dim::<3>::pose(at, random.hard_turn());
        let lowest = 0.6 * Dim::<3>::turn(&pose).apply(UP).0[1].abs() + 0.3;
        drops.push(f64::from(pose.position()[1]) - lowest - 0.5);
        let [x, _, z] = (random.lattice_point(1) * random.between(0.0, 5.0)).narrowed();
        translations.push([x, -5.0, z]);
        scene.push(floors[index % 3], Pose::IDENTITY, &capsule, pose);
    }
    for mut backend in backends::<3>() {
        let hits = backend.cast_shape(&scene, &translations, &CastOptions::default());
        for (hit, drop) in hits.into_iter().zip(&drops) {
            let hit = hit.unwrap().expect("the capsule reaches the floor");
            let tilt = (Point::from(hit.normal().unwrap()) - UP).length();
            assert!(tilt.to_degrees() < 0.1, "{} {hit:?}", backend.name());
            assert!(
                (5.0 * f64::from(hit.fraction()) - drop).abs() < 1e-3,
                "{} {hit:?}",
                backend.name()
            );
        }
    }
}

#[test]
fn a_box_that_slides_and_rocks_on_another_keeps_its_four_ids() {
    let (small, large) = ([0.5; 3], [2.0, 0.5, 2.0]);
    let (boxes, hulls) = ([small, large].map(Cuboid::new), [small, large].map(hull_of));
    let forms = |i: usize| [ShapeRef::from(&boxes[i]), (&hulls[i]).into()];
    let mut random = Random::<3>::new(2);
    for (top, base) in forms(0).into_iter().flat_map(|top| forms(1).map(|base| (top, base))) {
        let mut scenes = [Scene::default(), Scene::default()];
        for _ in 0..scaled(100) {
            let at = Point([
                random.between(-1.0, 1.0),
                random.between(0.995, 1.005),
                random.between(-1.0, 1.0),
            ]);
            let (spin, rock) = (random.between(-3.0, 3.0), random.magnitude(1e-8, 1e-2));
            let pose = Dim::<3>::pose(at, random.turn_by(rock) * Turn::about(UP, spin));
            scenes[0].push(base, Pose::IDENTITY, top, pose);
            scenes[1].push(top, pose, base, Pose::IDENTITY);
        }
        for mut backend in backends::<3>() {
            for scene in &scenes {
                let manifolds =
                    backend.manifold(scene, 0.05).into_iter().map(|found| found.unwrap().unwrap());
                let ids: BTreeSet<BTreeSet<_>> = manifolds
                    .map(|found| found.points().map(|point| point.id()).collect())
                    .collect();
                assert!(
                    ids.len() == 1 && ids.iter().all(|ids| ids.len() == 4),
                    "{} {ids:?}",
                    backend.name()
                );
            }
        }
    }
}

/// What the moving queries need beside a scene.
struct Motions<const D: usize> {
    translations: Vec<[f32; D]>,
    rays: Vec<Ray<D>>,
    sweeps: Vec<Sweep<D>>,
}

impl<const D: usize> Motions<D> {
    fn new(scene: &Scene<'_, D>) -> Self {
        let count = scene.pairs.len();
        let to_origin = |pose: &Pose<D>| Sweep::new(*pose, Pose::IDENTITY);
        Self {
            translations: vec![[-1.0; D]; count],
            rays: vec![Ray::new([2.0; D], [-4.0; D]); count],
            sweeps: scene.poses.iter().map(to_origin).collect(),
        }
    }
}

fn check_allocations<const D: usize>()
where
    Dim<D>: Space<D>,
{
    let cases = many(3, 1000, Random::<D>::case);
    let scene = scene(&cases);
    let Motions { translations, rays, sweeps } = Motions::new(&scene);
    let ask_all = |backend: &mut dyn Backend<D>| {
        (
            (backend.overlap(&scene), backend.distance(&scene), backend.penetration(&scene)),
            (backend.manifold(&scene, 0.1), backend.cast_ray(&scene, &rays)),
            backend.cast_shape(&scene, &translations, &CastOptions::default()),
            backend.time_of_impact(&scene, &sweeps, &ImpactOptions::default()),
        )
    };
    ask_all(&mut Scalar);
    let lists_of_results = 7;
    assert_eq!(allocations_in(|| ask_all(&mut Scalar)), lists_of_results);
}

#[test]
fn scalar_queries_allocate_nothing() {
    let one_thread = pool(1);
    one_thread.install(check_allocations::<2>);
    one_thread.install(check_allocations::<3>);
}

fn errors<T>(answers: Vec<Result<T, QueryError>>) -> Vec<Option<QueryError>> {
    answers.into_iter().map(Result::err).collect()
}

#[test]
fn invalid_input_spoils_only_its_own_pair() {
    use QueryError::{InvalidPoseA, InvalidPoseB, InvalidShapeA, InvalidShapeB};
    let (good, here) = (Cuboid::new([1.0; 3]), Pose::IDENTITY);
    let (ball, capsule) = (Ball::from_radius(-1.0), Capsule::upright(f32::NAN, 1.0));
    let (cuboid, hull) =
        (Cuboid::new([1.0, f32::INFINITY, 1.0]), hull_of([1.0; 3]).with_radius(f32::NAN));
    let (mut scene, mut expected) = (Scene::default(), Vec::new());
    for bad in [
        ShapeRef::from(&ball),
        (&capsule).into(),
        (&cuboid).into(),
        (&hull).into(),
        PointCloud::new(&[]).into(),
    ] {
        scene.push(bad, here, &good, here);
        scene.push(&good, here, &good, here);
        scene.push(&good, here, bad, here);
        expected.extend([Some(InvalidShapeA), None, Some(InvalidShapeB)]);
    }
    for bad in
        [Pose::at([f32::NAN; 3]), Pose::at([2e18; 3]), Pose::from_quaternion([0.0; 3], [0.0; 4])]
    {
        scene.push(&good, bad, &good, here);
        scene.push(&good, here, &good, bad);
        expected.extend([Some(InvalidPoseA), Some(InvalidPoseB)]);
    }
    let Motions { translations, rays, sweeps } = Motions::new(&scene);
    let of_a = expected
        .iter()
        .map(|error| error.filter(|error| matches!(error, InvalidShapeA | InvalidPoseA)));
    for mut backend in backends::<3>() {
        assert_eq!(errors(backend.overlap(&scene)), expected);
        assert_eq!(errors(backend.distance(&scene)), expected);
        assert_eq!(errors(backend.penetration(&scene)), expected);
        assert_eq!(errors(backend.manifold(&scene, 0.0)), expected);
        assert_eq!(errors(backend.cast_ray(&scene, &rays)), of_a.clone().collect::<Vec<_>>());
        assert_eq!(
            errors(backend.cast_shape(&scene, &translations, &CastOptions::default())),
            expected
        );
        assert_eq!(
            errors(backend.time_of_impact(&scene, &sweeps, &ImpactOptions::default())),
            expected
        );
    }
}

#[test]
fn a_capsule_that_slides_over_a_corner_keeps_the_corners_id() {
    let (block, log) =
        (Cuboid::new([1.0; 3]), Capsule::new([-1.0, 1.0, 0.0], [1.0, -1.0, 0.0], 0.5));
    let mut scene = Scene::default();
    for step in 0..200 {
        let slide = step as f32 / 200.0 - 0.5;
        scene.push(&block, Pose::IDENTITY, &log, Pose::at([1.2 + slide, 1.2 - slide, 1.35]));
    }
    for mut backend in backends::<3>() {
        for manifold in backend.manifold(&scene, 0.0) {
            let ids: Vec<_> = manifold.unwrap().unwrap().points().map(|point| point.id()).collect();
            assert_eq!(
                ids,
                [FeatureId::new(Feature::Vertex(7), Feature::Edge(0))],
                "{}",
                backend.name()
            );
        }
    }
}
