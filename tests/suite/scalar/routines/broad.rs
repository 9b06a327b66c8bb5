//! The reference broad phases against brute force, and the walk through a grid.

use std::array::from_fn;

use collide8::scalar::broad::{self, GridError};
use collide8::scalar::{aabb, ball};
use collide8::{Aabb, Ball, Pair, Ray};
use collide8_benches::Random;

const INF: f32 = f32::INFINITY;

fn sorted(mut pairs: Vec<Pair>) -> Vec<Pair> {
    pairs.sort();
    pairs
}

#[track_caller]
fn assert_all_find<const D: usize>(boxes: &[Aabb<D>], expected: &[Pair]) {
    assert_eq!(sorted(broad::one_axis_sweep(boxes)), expected);
    assert_eq!(sorted(broad::orthant_tree(boxes)), expected);
    assert_eq!(broad::bit_grid(boxes), expected);
    for cell_size in [1e-40, 0.7, 2.0, f32::MAX] {
        assert_eq!(sorted(broad::uniform_grid(boxes, cell_size).unwrap()), expected);
    }
}

#[test]
fn every_broad_phase_equals_brute_force() {
    fn check<const D: usize>(seed: u64) {
        let mut random = Random::new(seed);
        let odd = [-INF, INF, f32::NAN, f32::MAX, f32::MIN, 1e30, -1e9, -0.0, 1e-40];
        let boxes: Vec<Aabb<D>> = (0..random.below(300))
            .map(|_| {
                let (center, half) = (random.vector::<D>(-9.0, 9.0), random.vector::<D>(0.0, 1.5));
                let aabb = Aabb::from_center(center, half);
                // Whole numbers make boxes touch each other, the cells and the splits.
                let snap = |x: f32| if seed.is_multiple_of(2) { x.round() } else { x };
                let mut corners = [aabb.min(), aabb.max()].map(|corner| corner.map(snap));
                while random.below(4) == 0 {
                    let (k, value) = (random.below(D), odd[random.below(odd.len())]);
                    corners[random.below(2)][k] = value;
                    corners[random.below(2)][k] = value;
                }
                Aabb::new(corners[0], corners[1])
            })
            .collect();
        assert_all_find(&boxes, &broad::brute_force(&boxes));
    }
    (0..60).for_each(check::<2>);
    (0..60).for_each(check::<3>);
}

#[test]
fn every_bit_of_a_word_gives_its_pair() {
    let all: Vec<_> = (0..130).flat_map(|a| (a + 1..130).map(move |b| Pair::new(a, b))).collect();
    assert_all_find(&[Aabb::new([1.0; 3], [1.0; 3]); 130], &all);
    assert_all_find(&[Aabb::new([-INF; 2], [INF; 2]); 130], &all);
    assert_all_find::<2>(&[], &[]);
}

#[test]
fn boxes_at_every_scale_do_not_deepen_the_tree() {
    let boxes: Vec<_> = (-140..120)
        .map(|i| Aabb::new([f64::from(i).exp2() as f32; 2], [f64::from(i + 1).exp2() as f32; 2]))
        .collect();
    let chain: Vec<_> = (1..260).map(|b| Pair::new(b - 1, b)).collect();
    assert_all_find(&boxes, &chain);
}

#[test]
fn a_ball_that_only_touches_a_split_straddles_it() {
    // Wherever a split falls in this lattice, it cuts a ball or runs between two that touch.
    let balls: Vec<_> =
        (0..400).map(|i| Ball::new([(i % 20) as f32, (i / 20) as f32], 0.5)).collect();
    let pairs = sorted(broad::orthant_tree_of_balls(&balls));
    assert_eq!(pairs.len(), 2 * 20 * 19);
    assert!(pairs.is_sorted_by(|a, b| a < b));
    assert!(pairs.iter().all(|p| ball::overlap(&balls[p.a as usize], &balls[p.b as usize])));
}

fn cells<const D: usize>(start: [f32; D], end: [f32; D]) -> Vec<[i32; D]> {
    broad::cells_on_segment([start, end], 1.0).unwrap().collect()
}

#[test]
fn negative_coordinates_are_floored() {
    assert_eq!(cells([-0.5, -1.0], [-0.5, -1.0]), [[-1, -1]]);
    assert_eq!(cells([-1e-30, -0.0], [0.0, 0.0]), [[-1, 0], [0, 0]]);
}

#[test]
fn the_first_boundary_depends_on_the_direction() {
    assert_eq!(cells([0.9, 0.5], [1.9, 1.5]), [[0, 0], [1, 0], [1, 1]]);
    assert_eq!(cells([0.9, 0.5], [-0.1, -0.5]), [[0, 0], [0, -1], [-1, -1]]);
}

#[test]
fn a_segment_along_a_grid_line_stays_in_one_row() {
    assert_eq!(cells([1.0, 2.0, 0.0], [1.0, -0.5, 0.0]), [2, 1, 0, -1].map(|y| [1, y, 0]));
}

#[test]
fn a_huge_segment_is_walked_lazily_or_refused() {
    let walk = broad::cells_on_segment([[-2e9, 0.5], [2e9, 0.5]], 1.0).unwrap();
    assert!(walk.take(2).eq([[-2_000_000_000, 0], [-1_999_999_999, 0]]));
    for x in [3e9, -3e9, INF, f32::NAN] {
        assert_eq!(
            broad::cells_on_segment([[0.0; 2], [x, 0.0]], 1.0).err(),
            Some(GridError::OutOfRange)
        );
    }
}

#[test]
fn a_bad_cell_size_is_an_error() {
    for size in [0.0, -1.0, INF, f32::NAN] {
        assert_eq!(broad::uniform_grid::<2>(&[], size), Err(GridError::InvalidCellSize));
        let walk = broad::cells_on_segment([[0.0; 3]; 2], size);
        assert_eq!(walk.err(), Some(GridError::InvalidCellSize));
    }
}

#[test]
fn a_walk_lists_the_cells_that_the_slab_test_hits_in_order() {
    fn check<const D: usize>(seed: u64) {
        let mut random = Random::new(seed);
        let ends = [(); 2].map(|()| random.vector::<D>(-4.0, 4.0));
        let ray = Ray::between(ends[0], ends[1]);
        let mut expected: Vec<(f32, [i32; D])> = (0..8_i32.pow(D as u32))
            .filter_map(|number| {
                let cell = from_fn(|k| (number >> (3 * k) & 7) - 4);
                let aabb = Aabb::new(cell.map(|i| i as f32), cell.map(|i| (i + 1) as f32));
                Some((aabb::ray_interval(&aabb, &ray)?[0], cell))
            })
            .collect();
        expected.sort_by(|a, b| a.0.total_cmp(&b.0));
        let size = (random.below(24) as f32 - 10.0).exp2();
        let walk = broad::cells_on_segment(ends.map(|end| end.map(|x| x * size)), size).unwrap();
        assert!(walk.eq(expected.into_iter().map(|(_, cell)| cell)), "{ends:?}");
    }
    (0..500).for_each(check::<2>);
    (0..500).for_each(check::<3>);
}
