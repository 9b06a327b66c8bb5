//! The batch crate beside the scalar crate: the kernels, and the sweep.

use std::hint::black_box;
use std::time::{Duration, Instant};

use collide8::SweepAndPrune;
use collide8::scalar::broad::one_axis_sweep;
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
    for count in [1000, 10_000, 100_000] {
        sweep::<2>(&mut criterion, count);
        sweep::<3>(&mut criterion, count);
    }
    criterion.final_summary();
}
