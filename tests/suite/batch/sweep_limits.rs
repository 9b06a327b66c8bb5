//! The sweep on extreme input, and what it allocates.

use collide8::{
    Aabb, Ball, Batch, BatchError, BitMask, Colliders, ColumnVec, Contacts, Pair, Pose, Shape,
    SweepAndPrune,
};
use collide8_benches::{Layout, Scene};
use collide8_tests::allocations::allocations_in;

use super::{on_threads, sorted};

#[test]
fn tiles_on_one_x_interval_pair_with_their_neighbours_and_with_giants() {
    let count = 100_000;
    let mut boxes: Vec<_> =
        (0..count).map(|i| Aabb::new([0.0, i as f32], [1.0, (i + 1) as f32])).collect();
    boxes.push(Aabb::new([f32::NEG_INFINITY; 2], [f32::INFINITY; 2]));
    boxes.push(Aabb::new([f32::MIN; 2], [f32::MAX; 2]));
    boxes.push(Aabb::new([1e10; 2], [1e10; 2]));
    let mut expected: Vec<_> = (1..count).map(|i| Pair::new(i - 1, i)).collect();
    expected.extend((0..count).flat_map(|i| [Pair::new(i, count), Pair::new(i, count + 1)]));
    expected.extend([(0, 1), (0, 2), (1, 2)].map(|(a, b)| Pair::new(count + a, count + b)));
    assert!(sorted(SweepAndPrune::new().pairs(&boxes).unwrap()) == sorted(&expected));
}

#[test]
fn the_pair_limit_is_exact_and_leaves_the_sweep_usable() {
    let scene = Scene::<2>::new(Layout::Pile, 40_000, 1);
    let mut sweep = SweepAndPrune::new();
    let expected = sweep.pairs(scene.boxes()).unwrap().to_vec();
    for threads in [1, 8] {
        on_threads(threads, || {
            for limit in [0, expected.len() / 2, expected.len() - 1] {
                sweep.set_pair_limit(limit);
                let error = sweep.contacts(scene.boxes()).unwrap_err();
                assert!(matches!(error, BatchError::TooManyPairs { limit: l, .. } if l == limit));
            }
            sweep.set_pair_limit(expected.len());
            assert!(sweep.pairs(scene.boxes()).unwrap() == expected);
        });
    }
}

#[test]
fn boxes_in_one_place_are_refused_at_the_default_limit() {
    let boxes = vec![Aabb::new([0.0; 3], [1.0; 3]); 200_000];
    let error = SweepAndPrune::new().pairs(&boxes).unwrap_err();
    assert_eq!(error.to_string(), "more than 134217728 pairs overlap, which is the pair limit");
}

#[test]
fn a_crowd_in_one_set_costs_nothing_between_sets() {
    let crowd = vec![Aabb::new([0.0; 2], [1.0; 2]); 200_000];
    let targets = [Aabb::new([5.0; 2], [6.0; 2]), Aabb::new([1.0; 2], [2.0; 2])];
    let mut sweep = SweepAndPrune::new();
    let pairs = sorted(sweep.pairs_between(&crowd, &targets).unwrap());
    assert!(pairs.into_iter().eq((0..200_000).map(|a| Pair::new(a, 1))));
}

#[test]
fn a_warm_frame_allocates_nothing() {
    on_threads(1, || {
        for (layout, count) in Layout::all().flat_map(|layout| [(layout, 900), (layout, 20_000)]) {
            let mut scene = Scene::<3>::new(layout, count, 1);
            let mut sweep = SweepAndPrune::new();
            for frame in 0..8 {
                scene.step();
                let balls = scene.balls(if layout == Layout::Uniform { 0.5 } else { 0.002 });
                let made = allocations_in(|| {
                    sweep.contacts(scene.boxes()).unwrap();
                    sweep.contacts(&balls).unwrap();
                });
                assert!(frame < 3 || made == 0, "{made} in frame {frame} of {count} {layout:?}");
            }
        }
    });
}

#[test]
fn warm_kernels_allocate_nothing() {
    let boxes: ColumnVec<_> =
        Scene::<2>::new(Layout::Pile, 100, 1).boxes().iter().copied().collect();
    let (mut mask, mut list, mut contacts) = (BitMask::new(), Vec::new(), Contacts::new());
    let mut run = || {
        let batch = Batch::zip(&boxes, &boxes).unwrap();
        batch.mask(&mut mask);
        batch.list(&mut list);
        batch.contacts(&mut contacts);
    };
    assert!(allocations_in(&mut run) > 0);
    assert_eq!(allocations_in(&mut run), 0);
}

#[test]
fn a_clone_has_the_settings_and_nothing_of_the_last_call() {
    let mut sweep = SweepAndPrune::<2>::new();
    assert_eq!(sweep.pair_limit(), SweepAndPrune::<2>::DEFAULT_PAIR_LIMIT);
    sweep.set_pair_limit(2);
    sweep.pairs(&[Aabb::EMPTY]).unwrap();
    let mut clone = sweep.clone();
    assert_eq!((clone.pair_limit(), clone.skipped().len(), sweep.skipped()), (2, 0, &[0][..]));
    let three = [Aabb::new([0.0; 2], [1.0; 2]); 3];
    assert!(matches!(clone.pairs(&three), Err(BatchError::TooManyPairs { limit: 2, .. })));
}

#[test]
fn a_refused_call_has_skipped_nothing() {
    let (shapes, poses) = ([Shape::from(Ball::from_radius(1.0))], [Pose::<2>::IDENTITY]);
    let mut sweep = SweepAndPrune::new();
    for (shape, margin) in [(0, -1.0), (1, 0.0)] {
        sweep.pairs_between(&[Aabb::EMPTY], &[Aabb::EMPTY]).unwrap();
        assert_eq!([sweep.skipped(), sweep.skipped_second()], [[0], [0]]);
        let indices = [shape];
        let colliders = Colliders::instanced(&shapes, &indices, &poses).unwrap();
        assert!(sweep.manifolds(&colliders, margin).is_err());
        assert!(sweep.skipped().is_empty() && sweep.skipped_second().is_empty());
    }
}
