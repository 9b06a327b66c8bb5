//! Every kernel equals the scalar crate bit for bit, in every mode and instruction set.

use std::array::from_fn;
use std::fmt::Debug;

use collide8::scalar::{aabb, ball};
use collide8::{
    Aabb, Ball, Batch, BitMask, ColumnVec, Element, InstructionSet, Meets, Moving, Pair, Ray,
    ResultElement, Results,
};
use collide8_benches::Random;

const ODD: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    f32::MIN,
    0.0,
    -0.0,
    1e-42,
    -1e-20,
    1e18,
    -2e18,
    -1.0,
];

/// Draws numbers that are smooth, or on a grid so that shapes often touch, with some odd ones.
struct Numbers {
    random: Random,
    on_grid: bool,
    odd_share: f32,
}

impl Numbers {
    fn next(&mut self, low: f32, high: f32) -> f32 {
        if self.random.unit() < self.odd_share {
            return ODD[self.random.below(ODD.len())];
        }
        let x = self.random.range(low, high);
        if self.on_grid { (x * 2.0).round() / 2.0 } else { x }
    }

    fn vector<const D: usize>(&mut self, reach: f32) -> [f32; D] {
        from_fn(|_| self.next(-reach, reach))
    }

    fn aabb<const D: usize>(&mut self) -> Aabb<D> {
        Aabb::new(from_fn(|_| self.next(-2.0, 0.6)), from_fn(|_| self.next(-0.6, 2.0)))
    }

    fn ball<const D: usize>(&mut self) -> Ball<D> {
        Ball::new(self.vector(1.5), self.next(0.0, 1.5))
    }

    fn ray<const D: usize>(&mut self) -> Ray<D> {
        Ray::new(self.vector(2.0), self.vector(2.0)).with_max_fraction(self.next(0.0, 3.0))
    }

    fn moving<S, const D: usize>(&mut self, shape: fn(&mut Self) -> S) -> Moving<S, D> {
        Moving::new(shape(self), self.vector(2.0))
    }
}

/// Calls `check` with batches of every mode and tail length, and the tests that they stand for.
fn each_batch<A: Element, B: Element>(
    draw_a: impl Fn(&mut Numbers) -> A,
    draw_b: impl Fn(&mut Numbers) -> B,
    mut check: impl FnMut(Batch<A, B>, &[(Pair, A, B)]),
) {
    let styles = [(false, 0.0), (true, 0.0), (true, 0.05), (false, 0.3)];
    for (len, (on_grid, odd_share)) in
        (0..=25).chain([3001]).flat_map(|len| styles.map(|s| (len, s)))
    {
        let numbers = &mut Numbers { random: Random::new(u64::from(len)), on_grid, odd_share };
        let a: Vec<A> = (0..=len).map(|_| draw_a(numbers)).collect();
        let b: Vec<B> = (0..=len).map(|_| draw_b(numbers)).collect();
        let columns_a: ColumnVec<A> = a.iter().copied().take(len as usize).collect();
        let columns_b: ColumnVec<B> = b.iter().copied().take(len as usize).collect();
        let mut index = || numbers.random.below(len as usize) as u32;
        let listed: Vec<Pair> = (0..len).map(|_| Pair::new(index(), index())).collect();
        let all = |pair: fn(u32) -> Pair| (0..len).map(pair).collect::<Vec<_>>();
        for (batch, pairs) in [
            (Batch::zip(&columns_a, &columns_b), all(|i| Pair::new(i, i))),
            (Batch::one_to_many(a[0], &columns_b), all(|i| Pair::new(0, i))),
            (Batch::many_to_one(&columns_a, b[0]), all(|i| Pair::new(i, 0))),
            (Batch::indexed(&columns_a, &columns_b, &listed), listed.clone()),
            (Batch::indexed_slices(&a, &b, &listed), listed.clone()),
        ] {
            let tests: Vec<_> =
                pairs.iter().map(|&p| (p, a[p.a as usize], b[p.b as usize])).collect();
            for set in InstructionSet::available() {
                check(batch.unwrap().with_instruction_set(set), &tests);
            }
        }
    }
}

fn check_yes_or_no<A: Element + Meets<B>, B: Element>(
    draw_a: impl Fn(&mut Numbers) -> A,
    draw_b: impl Fn(&mut Numbers) -> B,
    reference: impl Fn(&A, &B) -> bool,
) {
    let (mut mask, mut list, mut hits) = (BitMask::new(), Vec::new(), 0);
    each_batch(draw_a, draw_b, |batch, tests| {
        let expected: Vec<usize> =
            (0..tests.len()).filter(|&i| reference(&tests[i].1, &tests[i].2)).collect();
        batch.mask(&mut mask);
        batch.list(&mut list);
        assert_eq!(mask.ones().collect::<Vec<_>>(), expected);
        assert_eq!((mask.len(), mask.count_ones()), (tests.len(), expected.len()));
        assert!(expected.iter().all(|&i| mask.get(i)) && !mask.get(tests.len()));
        assert_eq!(list.iter().map(|&i| i as usize).collect::<Vec<_>>(), expected);
        hits += expected.len();
    });
    assert!(hits > 3000, "only {hits} hits were compared");
}

fn check_in_full<A: Element + Meets<B>, B: Element, T: ResultElement + Debug>(
    draw_a: impl Fn(&mut Numbers) -> A,
    draw_b: impl Fn(&mut Numbers) -> B,
    reference: impl Fn(&A, &B) -> Option<T>,
    kernel: impl Fn(&Batch<A, B>, &mut Results<T>),
) {
    let mut results = Results::new();
    each_batch(&draw_a, &draw_b, |batch, tests| {
        kernel(&batch, &mut results);
        let expected: Vec<_> =
            tests.iter().filter_map(|(p, a, b)| Some((*p, reference(a, b)?))).collect();
        assert_eq!(results.len(), expected.len());
        for (found, expected) in results.iter().zip(expected) {
            // Printing shows every bit, the sign of a zero included.
            let found = format!("{found:?}");
            assert_eq!(found, format!("{expected:?}"));
            assert!(!found.contains("NaN"), "{found}");
        }
    });
    check_yes_or_no(draw_a, draw_b, |a, b| reference(a, b).is_some());
}

fn overlaps<const D: usize>() {
    check_yes_or_no(Numbers::aabb::<D>, Numbers::aabb::<D>, aabb::overlap);
    check_yes_or_no(Numbers::ball::<D>, Numbers::ball::<D>, ball::overlap);
    check_yes_or_no(Numbers::ball::<D>, Numbers::aabb::<D>, ball::overlap_aabb);
}

#[test]
fn overlaps_equal_the_scalar_crate() {
    overlaps::<2>();
    overlaps::<3>();
}

fn contacts<const D: usize>() {
    check_in_full(Numbers::aabb::<D>, Numbers::aabb::<D>, aabb::contact, |batch, out| {
        batch.contacts(out)
    });
    check_in_full(Numbers::ball::<D>, Numbers::ball::<D>, ball::contact, |batch, out| {
        batch.contacts(out)
    });
}

#[test]
fn contacts_equal_the_scalar_crate() {
    contacts::<2>();
    contacts::<3>();
}

fn rays<const D: usize>() {
    check_in_full(Numbers::aabb::<D>, Numbers::ray::<D>, aabb::cast_ray, |batch, out| {
        batch.hits(out)
    });
    check_in_full(Numbers::ball::<D>, Numbers::ray::<D>, ball::cast_ray, |batch, out| {
        batch.hits(out)
    });
}

#[test]
fn rays_equal_the_scalar_crate() {
    rays::<2>();
    rays::<3>();
}

fn casts<const D: usize>() {
    let boxes = |numbers: &mut Numbers| numbers.moving::<_, D>(Numbers::aabb::<D>);
    let balls = |numbers: &mut Numbers| numbers.moving::<_, D>(Numbers::ball::<D>);
    check_in_full(boxes, boxes, |a, b| aabb::cast(a, b, 1.0), |batch, out| batch.hits(1.0, out));
    check_in_full(balls, balls, |a, b| ball::cast(a, b, 1.0), |batch, out| batch.hits(1.0, out));

    let mut hits = Results::new();
    for limit in [0.0, f32::INFINITY, -1.0, f32::NAN] {
        each_batch(boxes, boxes, |batch, tests| {
            batch.hits(limit, &mut hits);
            assert!(
                hits.iter()
                    .eq(tests.iter().filter_map(|(p, a, b)| Some((*p, aabb::cast(a, b, limit)?))))
            );
        });
        each_batch(balls, balls, |batch, tests| {
            batch.hits(limit, &mut hits);
            assert!(
                hits.iter()
                    .eq(tests.iter().filter_map(|(p, a, b)| Some((*p, ball::cast(a, b, limit)?))))
            );
        });
    }
}

#[test]
fn casts_equal_the_scalar_crate() {
    casts::<2>();
    casts::<3>();
}

#[test]
fn nan_in_one_lane_spoils_that_lane_alone() {
    let mut mask = BitMask::new();
    for (lane, field) in (0..11).flat_map(|lane| (0..6).map(move |field| (lane, field))) {
        let mut numbers = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
        let unit = Aabb::new([0.0; 3], [1.0; 3]);
        numbers[field] = f32::NAN;
        let mut boxes: ColumnVec<_> = [unit; 11].into_iter().collect();
        boxes.set(lane, Aabb::new(from_fn(|k| numbers[k]), from_fn(|k| numbers[3 + k])));
        for set in InstructionSet::available() {
            Batch::one_to_many(unit, &boxes).unwrap().with_instruction_set(set).mask(&mut mask);
            assert!(mask.ones().eq((0..11).filter(|&other| other != lane)));
        }
    }
}
