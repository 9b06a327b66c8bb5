//! What the batch narrow phase promises beyond agreeing with the oracle.

use std::fmt::Debug;

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Answers, Ball, BatchError, CastOptions, Colliders, Cuboid, DistanceOptions, Filter, Hull,
    ImpactOptions, ImpactStatus, InstructionSet, Pair, PairCache, PairList, Pose, QueryError, Ray,
    Shape, StartPolicy, Sweep, SweepAndPrune, Triangle,
};
use collide8_benches::Random;
use collide8_benches::narrow::Prepared;
use collide8_benches::pairs::{Kind, RandomPose, Workload};
use collide8_tests::allocations::allocations_in;
use collide8_tests::convex::batch::ask;
use collide8_tests::convex::case::scene;
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::generate::many;
use collide8_tests::convex::space::Space;

use super::on_threads;

/// The agreement of batch and scalar on the workloads, whose pairs are up to 3 in size.
const TOLERANCE: f32 = 24.0 * f32::EPSILON;

type Outcome = Result<(), BatchError>;

/// Checks that `query`, given some of the pairs by their positions, always gives each the same bits.
fn check_independent<const D: usize, P: Sync, T: Debug + Send>(
    all: Colliders<'_, D, P>,
    count: usize,
    query: impl Fn(Colliders<'_, D, P>, &[usize], &mut Answers<T>) -> Outcome + Sync,
) {
    let printed = |all, positions: &[usize]| {
        let mut answers = Vec::new();
        query(all, positions, &mut answers).unwrap();
        answers.iter().map(|answer| format!("{answer:?}")).collect::<Vec<_>>()
    };
    let mut order: Vec<usize> = (0..count).collect();
    let expected = on_threads(1, || printed(all, &order));
    let random = &mut Random::new(1);
    for (set, (threads, batch)) in
        InstructionSet::available().cycle().zip([(8, count), (2, count), (1, 13), (1, 200)])
    {
        random.shuffle(&mut order);
        on_threads(threads, || {
            for positions in order.chunks(batch) {
                for (&position, found) in
                    positions.iter().zip(printed(all.with_instruction_set(set), positions))
                {
                    assert_eq!(
                        found, expected[position],
                        "{set}, {threads} threads, {batch} at a time"
                    );
                }
            }
        });
    }
}

fn independence<const D: usize>()
where
    Dim<D>: Space<D>,
{
    let flights = many(11, scaled(2500), collide8_tests::convex::random::Random::<D>::flight);
    let resting = many(12, flights.len(), collide8_tests::convex::random::Random::<D>::case);
    let (moving, resting, count) =
        (scene(flights.iter().map(|flight| &flight.case)), scene(&resting), flights.len());
    let pairs = |some: &[usize]| some.iter().map(|&i| resting.pairs[i]).collect::<Vec<_>>();
    let ends: Vec<Pose<D>> = flights.iter().flat_map(|flight| flight.ends).collect();
    let sweeps: Vec<_> =
        moving.poses.iter().zip(&ends).map(|(&start, &end)| Sweep::new(start, end)).collect();
    let rays: Vec<_> = sweeps
        .iter()
        .map(|sweep| Ray::between(sweep.start().position(), sweep.end().position()))
        .collect();

    ask::<D, _, ()>(&resting, &resting.poses, |all, _| {
        check_independent(all, count, |all, some, out| all.overlap(&pairs(some), out));
        check_independent(all, count, |all, some, out| all.distance(&pairs(some), out));
        check_independent(all, count, |all, some, out| all.penetration(&pairs(some), out));
        check_independent(all, count, |all, some, out| all.manifold(&pairs(some), 0.1, out));
        Ok(())
    });
    ask::<D, _, ()>(&moving, &moving.poses, |all, _| {
        check_independent(all, count, |all, some, out| all.cast_ray(&pairs(some), &rays, out));
        check_independent(all, count, |all, some, out| {
            let translations: Vec<_> =
                some.iter().map(|&i| rays[2 * i + 1].translation()).collect();
            all.cast_shape(&pairs(some), &translations, &CastOptions::default(), out)
        });
        Ok(())
    });
    ask::<D, _, ()>(&moving, &sweeps, |all, _| {
        check_independent(all, count, |all, some, out| {
            all.time_of_impact(&pairs(some), &ImpactOptions::default(), out)
        });
        Ok(())
    });
}

#[test]
fn no_bit_depends_on_order_length_threads_or_instructions_in_2d() {
    independence::<2>();
}

#[test]
fn no_bit_depends_on_order_length_threads_or_instructions_in_3d() {
    independence::<3>();
}

/// The shapes and poses of one pair of a workload.
fn pair_of<'a, const D: usize, P>(
    work: &'a Workload<D>,
    places: &'a [P],
    pair: usize,
) -> [(collide8::ShapeRef<'a, D>, &'a P); 2] {
    [2 * pair, 2 * pair + 1].map(|i| (work.pool[work.shapes[i] as usize].shape_ref(), &places[i]))
}

fn assert_close(found: Option<f32>, expected: Option<f32>, tolerance: f32) {
    let is_close = |(found, expected): (f32, f32)| (found - expected).abs() <= tolerance;
    assert!(
        found.zip(expected).map_or(found == expected, is_close),
        "{found:?} is not {expected:?}"
    );
}

fn options<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let work = Workload::<D>::new(&Kind::ALL, 2000, 3);
    let prepared = Prepared::new(&work);
    let (all, pairs) = (prepared.resting(), prepared.pairs(0..2000));

    let mut distances = Vec::new();
    let near = DistanceOptions::default().with_cutoff(0.25);
    for options in [near, near.with_radii(false)] {
        all.distance_with(pairs, &options, &mut distances).unwrap();
        for (i, found) in distances.iter().enumerate() {
            let [(a, at_a), (b, at_b)] = pair_of(&work, &work.poses, i);
            let expected =
                scalar::distance_with(a, at_a, b, at_b, &options, &mut PairCache::default());
            let [found, expected] =
                [found, &expected].map(|gap| gap.unwrap().map(|gap| gap.distance()));
            assert_close(found, expected, TOLERANCE);
        }
    }

    // Half of these casts start in contact.
    let (mut hits, plain) = (Vec::new(), CastOptions::default());
    let policies = [StartPolicy::Miss, StartPolicy::Deepest, StartPolicy::IgnoreUnlessApproaching];
    let limits = [
        plain.with_max_fraction(0.02),
        plain.with_max_fraction(f32::INFINITY),
        plain.with_encroachment(0.1),
    ];
    for options in policies.map(|policy| plain.with_start_policy(policy)).into_iter().chain(limits)
    {
        all.cast_shape(pairs, &work.translations, &options, &mut hits).unwrap();
        for (i, found) in hits.iter().enumerate() {
            let [(a, at_a), (b, at_b)] = pair_of(&work, &work.poses, i);
            let expected = scalar::cast_shape(a, at_a, b, at_b, work.translations[i], &options);
            let [found, expected] =
                [found, &expected].map(|hit| hit.unwrap().map(|hit| hit.fraction() - hit.depth()));
            assert_close(found, expected, 1e-4);
        }
    }

    let sweeps: Vec<_> = work
        .poses
        .iter()
        .zip(&work.ends)
        .map(|(&start, &end)| Sweep::new(start, end).with_local_center([0.1; D]))
        .collect();
    let shapes: Vec<Shape<D>> =
        work.shapes.iter().map(|&index| prepared.shapes()[index as usize].clone()).collect();
    let (mut impacts, plain) = (Vec::new(), ImpactOptions::default());
    for options in
        [plain.with_separation(0.05), plain.with_max_fraction(0.3), plain.with_inner_ball(0.05)]
    {
        Colliders::new(&shapes, &sweeps)
            .unwrap()
            .time_of_impact(pairs, &options, &mut impacts)
            .unwrap();
        for (i, found) in impacts.iter().enumerate() {
            let [(a, at_a), (b, at_b)] = pair_of(&work, &sweeps, i);
            let (found, expected) =
                (found.unwrap(), scalar::time_of_impact(a, at_a, b, at_b, &options).unwrap());
            assert_ne!(found.status(), ImpactStatus::Failed);
            assert_eq!(
                (found.status(), found.used_inner_ball()),
                (expected.status(), expected.used_inner_ball())
            );
            assert_close(Some(found.fraction()), Some(expected.fraction()), 1e-3);
        }
    }
}

#[test]
fn options_mean_what_they_do_in_the_scalar_crate() {
    options::<2>();
    options::<3>();
}

fn caches<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let work = Workload::<D>::new(&[Kind::Cuboid, Kind::Hull], 3000, 4);
    let prepared = Prepared::new(&work);
    let (all, pairs) = (prepared.starting(), prepared.pairs(0..3000));
    let (mut caches, mut answers) = (vec![PairCache::default(); 3000], Vec::new());
    let mut iterations_with = |caches: &mut [PairCache<D>]| {
        all.distance(PairList::cached(pairs, caches), &mut answers).unwrap();
        for (i, found) in answers.iter().enumerate() {
            let [(a, at_a), (b, at_b)] = pair_of(&work, &work.starts, i);
            assert_close(
                Some(found.unwrap().distance()),
                Some(scalar::distance(a, at_a, b, at_b).unwrap().distance()),
                TOLERANCE,
            );
        }
        answers.iter().map(|found| found.unwrap().iterations()).sum::<u32>()
    };
    let (cold, warm) = (iterations_with(&mut caches), iterations_with(&mut caches));
    assert!(warm <= 2 * 3000 + 100 && warm < cold, "{warm} warm, {cold} cold");
    caches.rotate_left(1);
    iterations_with(&mut caches);
}

#[test]
fn caches_save_steps_and_foreign_ones_do_no_harm() {
    caches::<2>();
    caches::<3>();
}

#[test]
fn manifolds_have_the_scalar_crates_ids() {
    let work = Workload::<3>::new(&Kind::ALL, 5000, 5);
    let (prepared, mut manifolds) = (Prepared::new(&work), Vec::new());
    prepared.resting().manifold(prepared.pairs(0..5000), 0.02, &mut manifolds).unwrap();
    let ids = |manifold: Option<collide8::Manifold<3>>| {
        manifold
            .iter()
            .flat_map(|manifold| manifold.points())
            .map(|point| point.id())
            .collect::<std::collections::BTreeSet<_>>()
    };
    let differs = |&(i, found): &(usize, _)| {
        let [(a, at_a), (b, at_b)] = pair_of(&work, &work.poses, i);
        ids(found) != ids(scalar::manifold(a, at_a, b, at_b, 0.02).unwrap())
    };
    // Only a point that is within rounding of two features may be named for either.
    let differing =
        manifolds.iter().map(|found| found.unwrap()).enumerate().filter(differs).count();
    assert!(differing <= 5, "{differing}");
}

#[test]
fn hulls_of_any_size_work() {
    let random = &mut Random::new(6);
    let hulls = [4, 9, 33, 64, 65, 500, 17_000]
        .map(|count| Hull::new((0..count).map(|_| random.direction::<3>())).unwrap());
    let mut shapes: Vec<Shape<3>> = hulls.into_iter().map(Shape::from).collect();
    shapes.push(Cuboid::new([0.7; 3]).into());
    let poses: Vec<_> = shapes
        .iter()
        .map(|_| random.vector(-1.2, 1.2))
        .collect::<Vec<_>>()
        .into_iter()
        .map(|at| Pose::random(random, at))
        .collect();
    let pairs: Vec<_> =
        (0..8).flat_map(|a| (0..8).filter(move |&b| b != a).map(move |b| Pair { a, b })).collect();
    let mut manifolds = Vec::new();
    Colliders::new(&shapes, &poses).unwrap().manifold(&pairs, 9.0, &mut manifolds).unwrap();
    for (pair, found) in pairs.iter().zip(manifolds) {
        let (a, b) = (pair.a as usize, pair.b as usize);
        let expected = scalar::manifold(&shapes[a], &poses[a], &shapes[b], &poses[b], 9.0);
        let [found, expected] = [found, expected]
            .map(|manifold| manifold.unwrap().map(|manifold| manifold.separation()));
        assert_close(found, expected, TOLERANCE);
    }
}

#[test]
fn points_are_in_polygons_triangles_and_boxes_up_to_their_outlines() {
    let diamond = Hull::new([[2.0, 0.0], [0.0, 2.0], [-2.0, 0.0], [0.0, -2.0]]).unwrap();
    let shapes = [
        diamond.into(),
        Triangle::new([0.0, 0.0], [0.0, 2.0], [2.0, 0.0]).into(),
        Cuboid::new([2.0, 1.0]).into(),
    ];
    let holds: [fn(f32, f32) -> bool; 3] = [
        |x, y| x.abs() + y.abs() <= 2.0,
        |x, y| x >= 0.0 && y >= 0.0 && x + y <= 2.0,
        |x, y| x.abs() <= 2.0 && y.abs() <= 1.0,
    ];
    let mut points: Vec<_> =
        (0..21 * 21).map(|i| [(i % 21) as f32 / 4.0 - 2.5, (i / 21) as f32 / 4.0 - 2.5]).collect();
    let pairs: Vec<_> = (0..3).flat_map(|a| (0..21 * 21).map(move |b| Pair { a, b })).collect();
    let (all, mut answers) = (Colliders::new(&shapes, &[Pose::IDENTITY; 3]).unwrap(), Vec::new());
    points[5][0] = f32::NAN;
    all.overlap_point(&pairs, &points, &mut answers).unwrap();
    for (pair, found) in pairs.iter().zip(answers) {
        let [x, y] = points[pair.b as usize];
        let expected = if pair.b == 5 {
            Err(QueryError::InvalidPoseB)
        } else {
            Ok(holds[pair.a as usize](x, y))
        };
        assert_eq!(found, expected, "{pair:?}");
    }
}

#[test]
fn bad_lists_are_errors_that_name_the_fault() {
    let (shapes, poses) = ([Shape::from(Ball::<2>::from_radius(1.0))], [Pose::IDENTITY; 3]);
    let all = Colliders::instanced(&shapes, &[0, 0, 7], &poses).unwrap();
    let message = |outcome: Outcome| outcome.unwrap_err().to_string();
    let (mut pairs, mut answers) = (vec![Pair::new(0, 1); 3000], vec![Ok(true)]);
    pairs[2500].b = 3;
    assert_eq!(
        message(all.overlap(&pairs, &mut answers)),
        "pair 2500 refers to index 3, but there are only 3"
    );
    assert!(answers.is_empty());
    pairs[2500].b = 2;
    assert_eq!(
        message(all.overlap(&pairs, &mut answers)),
        "collider 2 refers to shape 7, but there are only 1"
    );
    assert!(SweepAndPrune::new().manifolds(&all, 0.0).is_err());
    assert_eq!(
        message(all.overlap_point(&pairs[..1], &[[0.0; 2]], &mut answers)),
        "pair 0 refers to index 1, but there are only 1"
    );
    assert!(all.overlap(PairList::cached(&pairs[..1], &mut []), &mut answers).is_err());
    assert!(all.cast_shape(&pairs[..1], &[], &CastOptions::default(), &mut Vec::new()).is_err());
    assert!(Colliders::new(&shapes, &poses).is_err());

    let mut manifolds = Vec::new();
    all.manifold(&pairs[..1], -1.0, &mut manifolds).unwrap();
    assert_eq!(manifolds, [Err(QueryError::InvalidMargin)]);
}

#[test]
fn the_sweep_gives_the_manifolds_of_all_pairs() {
    let random = &mut Random::new(7);
    let work = Workload::<2>::new(&Kind::ALL, 350, 7);
    let prepared = Prepared::new(&work);
    let mut poses: Vec<_> = (0..700)
        .map(|_| {
            let at = random.vector(0.0, 12.0);
            Pose::random(random, at)
        })
        .collect();
    poses[5] = Pose::at([f32::NAN; 2]);
    let all = Colliders::instanced(prepared.shapes(), &work.shapes, &poses).unwrap();
    let (pairs, mut answers): (Vec<_>, _) =
        ((0..700).flat_map(|a| (a + 1..700).map(move |b| Pair { a, b })).collect(), Vec::new());
    all.manifold(&pairs, 0.3, &mut answers).unwrap();
    let mut expected: Vec<_> = pairs
        .iter()
        .zip(answers)
        .filter_map(|(&pair, found)| Some((pair, Ok(found.ok()??))))
        .collect();

    let mut sweep = SweepAndPrune::new();
    let found = on_threads(1, || sweep.manifolds(&all, 0.3).unwrap().to_vec());
    assert!(on_threads(8, || sweep.manifolds(&all, 0.3).unwrap() == found));
    let mut found: Vec<_> = found.iter().map(|it| (it.pair(), it.manifold())).collect();
    found.sort_by_key(|(pair, _)| *pair);
    assert!(found == expected && found.len() > 4000);
    assert_eq!(sweep.skipped(), [5]);
    on_threads(1, || assert_eq!(allocations_in(|| sweep.manifolds(&all, 0.3).unwrap().len()), 0));

    let filters: Vec<_> = (0..700).map(|i| Filter::new(1 << (i % 2), 2 >> (i % 2))).collect();
    expected.retain(|(pair, _)| (pair.a + pair.b) % 2 == 1);
    assert_eq!(sweep.manifolds_filtered(&all, &filters, 0.3).unwrap().len(), expected.len());
    assert_eq!(sweep.manifolds(&all, f32::NAN), Err(BatchError::InvalidMargin));
}

#[test]
fn only_the_answers_take_memory() {
    let work = Workload::<3>::new(&Kind::ALL, 5000, 8);
    let prepared = Prepared::new(&work);
    let (all, pairs) = (prepared.resting(), prepared.pairs(0..5000));
    let mut lists =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let rays = vec![Ray::new([0.0; 3], [1.0; 3]); 10_000];
    let mut ask_all = || {
        all.overlap(pairs, &mut lists.0).unwrap();
        all.distance(pairs, &mut lists.1).unwrap();
        all.penetration(pairs, &mut lists.2).unwrap();
        all.manifold(pairs, 0.1, &mut lists.3).unwrap();
        all.cast_ray(pairs, &rays, &mut lists.4).unwrap();
        all.cast_shape(pairs, &work.translations, &CastOptions::default(), &mut lists.5).unwrap();
        prepared.sweeping().time_of_impact(pairs, &ImpactOptions::default(), &mut lists.6).unwrap();
    };
    on_threads(1, || {
        assert_eq!([allocations_in(&mut ask_all), allocations_in(&mut ask_all)], [7, 0])
    });
}

/// The square of the search's direction is subnormal for some of these.
#[test]
fn specks_that_all_but_touch_have_unit_normals() {
    let (half, random) = (1e-5, &mut Random::new(1));
    let shapes = [Cuboid::new([half; 3]).into(), Cuboid::new([half; 3]).into()];
    for _ in 0..500 {
        let (gap, slide) = (half * 2f32.powf(random.range(-18.0, -12.0)), random.range(0.0, half));
        let poses = [Pose::IDENTITY, Pose::at([2.0 * half + gap, 2.0 * half + 2.0 * gap, slide])];
        let mut found = Vec::new();
        Colliders::new(&shapes, &poses).unwrap().distance(&[Pair::new(0, 1)], &mut found).unwrap();
        let normal = found[0].unwrap().normal().unwrap().map(f64::from);
        let length = normal.iter().map(|x| x * x).sum::<f64>().sqrt();
        assert!((length - 1.0).abs() <= 4.0 * f64::from(f32::EPSILON), "{normal:?} at {gap}");
    }
}

#[test]
fn listed_manifolds_use_and_update_caches_as_single_ones_do() {
    let work = Workload::<3>::new(&Kind::ALL, 5000, 9);
    let prepared = Prepared::new(&work);
    let (all, pairs) = (prepared.resting(), prepared.pairs(0..5000));
    let cold = vec![PairCache::default(); pairs.len()];
    let (mut caches, mut own_caches) = (cold.clone(), cold.clone());
    let (mut answers, mut found) = (Vec::new(), Vec::new());
    for threads in [4, 1] {
        all.manifold(PairList::cached(pairs, &mut caches), 0.1, &mut answers).unwrap();
        let list = PairList::cached(pairs, &mut own_caches);
        on_threads(threads, || all.manifolds(list, 0.1, &mut found)).unwrap();
        let touching =
            pairs.iter().zip(&answers).filter_map(|(&pair, it)| Some((pair, it.transpose()?)));
        assert!(touching.eq(found.iter().map(|it| (it.pair(), it.manifold()))));
        assert!(own_caches == caches && caches != cold);
    }
    let outcome = all.manifolds(PairList::cached(pairs, &mut caches[1..]), 0.1, &mut found);
    assert!(
        matches!(outcome, Err(BatchError::UnequalLengths { found: 4999, .. })) && found.is_empty()
    );
}
