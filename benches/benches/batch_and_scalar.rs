//! The batch crate beside the scalar crate: the kernels, the sweep, and the narrow phase.

use std::hint::black_box;
use std::time::{Duration, Instant};

use collide8::scalar::broad::one_axis_sweep;
use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Answers, BatchError, CastOptions, ImpactOptions, Pose, QueryError, Sweep, SweepAndPrune,
};
use collide8_benches::narrow::Prepared;
use collide8_benches::pairs::{Kind, RandomPose, Workload};
use collide8_benches::{Layout, Scene, kernels};
use criterion::{Bencher, Criterion, Throughput};

/// Times `run` alone, on input that `advance` changes every time.
fn time_on_fresh_input<I: ?Sized, T>(
    bencher: &mut Bencher,
    input: &mut I,
    advance: impl Fn(&mut I),
    mut run: impl FnMut(&mut I) -> T,
) {
    let mut once = |_| {
        advance(input);
        let start = Instant::now();
        black_box(run(input));
        start.elapsed()
    };
    bencher.iter_custom(|iterations| (0..iterations).map(&mut once).sum());
}

fn kernels(criterion: &mut Criterion) {
    for (name, mut case) in kernels::cases::<2>().into_iter().chain(kernels::cases::<3>()) {
        let mut group = criterion.benchmark_group(format!("kernels/{name}"));
        group.throughput(Throughput::Elements(kernels::TESTS as u64));
        group.bench_function("batch", |bencher| {
            time_on_fresh_input(
                bencher,
                &mut *case,
                |case| case.refresh(),
                |case| case.run_batch(),
            );
        });
        group.bench_function("scalar", |bencher| {
            time_on_fresh_input(
                bencher,
                &mut *case,
                |case| case.refresh(),
                |case| case.run_scalar(),
            );
        });
    }
}

fn sweep<const D: usize>(criterion: &mut Criterion, count: usize) {
    for layout in Layout::STANDARD {
        let mut group = criterion.benchmark_group(format!("sweep/{D}d {} {count}", layout.name()));
        group.throughput(Throughput::Elements(count as u64));
        let mut scene = Scene::<D>::new(layout, count, 1);
        let mut sweep = SweepAndPrune::new();
        group.bench_function("batch", |bencher| {
            let frame = |scene: &mut Scene<D>| sweep.pairs(scene.boxes()).map(<[_]>::len);
            time_on_fresh_input(bencher, &mut scene, Scene::step, frame);
        });
        group.bench_function("scalar", |bencher| {
            time_on_fresh_input(bencher, &mut scene, Scene::step, |scene| {
                one_axis_sweep(scene.boxes())
            });
        });
    }
}

/// Enough pairs that the branch predictor cannot learn them.
const PAIRS: usize = 10_000;

fn narrow<const D: usize>(criterion: &mut Criterion)
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let lists: [(&str, &[Kind]); 4] = [
        ("capsules", &[Kind::Capsule]),
        ("boxes", &[Kind::Cuboid]),
        ("hulls", &[Kind::Hull]),
        ("mix", &Kind::ALL),
    ];
    for (shapes, kinds) in lists {
        let work = Workload::<D>::new(kinds, PAIRS, 1);
        let (all, Workload { poses, starts, ends, translations, .. }) =
            (Prepared::new(&work), &work);
        let (pairs, name) =
            (all.pairs(0..PAIRS), |query: &str| format!("narrow/{D}d {shapes} {query}"));
        let shape = |collider: usize| work.pool[work.shapes[collider] as usize].shape_ref();
        let sweep = |collider: usize| Sweep::new(starts[collider], ends[collider]);
        let (cast, impact) = (CastOptions::default(), ImpactOptions::default());
        side_by_side(
            criterion,
            name("overlap"),
            |out| all.resting().overlap(pairs, out),
            |a, b| scalar::overlap(shape(a), &poses[a], shape(b), &poses[b]),
        );
        side_by_side(
            criterion,
            name("distance"),
            |out| all.resting().distance(pairs, out),
            |a, b| scalar::distance(shape(a), &poses[a], shape(b), &poses[b]),
        );
        side_by_side(
            criterion,
            name("penetration"),
            |out| all.resting().penetration(pairs, out),
            |a, b| scalar::penetration(shape(a), &poses[a], shape(b), &poses[b]),
        );
        side_by_side(
            criterion,
            name("manifold"),
            |out| all.resting().manifold(pairs, 0.02, out),
            |a, b| scalar::manifold(shape(a), &poses[a], shape(b), &poses[b], 0.02),
        );
        side_by_side(
            criterion,
            name("cast"),
            |out| all.starting().cast_shape(pairs, translations, &cast, out),
            |a, b| {
                scalar::cast_shape(
                    shape(a),
                    &starts[a],
                    shape(b),
                    &starts[b],
                    translations[a / 2],
                    &cast,
                )
            },
        );
        side_by_side(
            criterion,
            name("impact"),
            |out| all.sweeping().time_of_impact(pairs, &impact, out),
            |a, b| scalar::time_of_impact(shape(a), &sweep(a), shape(b), &sweep(b), &impact),
        );
    }
}

/// Times a query on a whole workload, and the same on the two colliders of each pair in turn.
fn side_by_side<T>(
    criterion: &mut Criterion,
    name: String,
    batch: impl Fn(&mut Answers<T>) -> Result<(), BatchError>,
    scalar: impl Fn(usize, usize) -> Result<T, QueryError>,
) {
    let (mut group, mut answers) = (criterion.benchmark_group(name), Vec::new());
    group.throughput(Throughput::Elements(PAIRS as u64));
    group.bench_function("batch", |bencher| bencher.iter(|| batch(black_box(&mut answers))));
    group.bench_function("scalar", |bencher| {
        bencher.iter(|| {
            answers.clear();
            black_box(&mut answers).extend((0..PAIRS).map(|pair| scalar(2 * pair, 2 * pair + 1)));
        });
    });
}

fn main() {
    // Both sides get one thread, unless RAYON_NUM_THREADS says otherwise.
    let threads = usize::from(std::env::var_os("RAYON_NUM_THREADS").is_none());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.use_current_thread().build_global().expect("this is the first pool");

    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    kernels(&mut criterion);
    narrow::<2>(&mut criterion);
    narrow::<3>(&mut criterion);
    for count in [1000, 10_000, 100_000] {
        sweep::<2>(&mut criterion, count);
        sweep::<3>(&mut criterion, count);
    }
    criterion.final_summary();
}
