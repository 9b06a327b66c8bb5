//! `Bvh`, against a loop over its boxes.

use std::ops::ControlFlow::{self, Break, Continue};

use collide8::scalar::aabb;
use collide8::{Aabb, BatchError, Bvh, BvhHit, CastGoal, Hit, InstructionSet, Moving, Ray};
use collide8_benches::{Layout, Random, Scene, rays};
use collide8_tests::allocations::allocations_in;

use super::layouts::{awkward_box, awkward_ray, layouts};
use crate::batch::on_threads;

type Check<const D: usize> = fn(&str, &[Aabb<D>], &Bvh<D>, &mut Random);

/// Checks every layout in every instruction set, as built and then refitted to other boxes.
fn on_every_tree<const D: usize>(check: Check<D>) {
    let random = &mut Random::new(D as u64);
    for (name, mut boxes) in layouts::<D>(random) {
        for set in InstructionSet::available() {
            check(name, &boxes, &Bvh::new(&boxes).unwrap().with_instruction_set(set), random);
        }
        let mut tree = Bvh::new(&boxes).unwrap();
        boxes.fill_with(|| awkward_box(random));
        tree.refit(&boxes).unwrap();
        check(&format!("{name}, refitted"), &boxes, &tree, random);
    }
}

fn those<const D: usize>(boxes: &[Aabb<D>], test: impl Fn(&Aabb<D>) -> bool) -> Vec<u32> {
    (0..boxes.len() as u32).filter(|&index| test(&boxes[index as usize])).collect()
}

type Visitor<'a> = &'a mut dyn FnMut(u32, f32) -> ControlFlow<(), f32>;

/// What a search visits when its limit stays, in order.
fn visits(search: impl FnOnce(Visitor) -> ControlFlow<()>) -> Vec<u32> {
    let mut found = Vec::new();
    let outcome = search(&mut |index, limit| {
        found.push(index);
        Continue(limit)
    });
    assert!(outcome.is_continue());
    found
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

fn opened<const D: usize>(found: BvhHit<D>) -> (u32, Hit<D>) {
    (found.index(), found.hit())
}

fn closest<const D: usize>(boxes: &[Aabb<D>], ray: &Ray<D>) -> Option<(u32, Hit<D>)> {
    let hits = (0..).zip(boxes).filter_map(|(i, aabb)| Some((i, aabb::cast_ray(aabb, ray)?)));
    hits.reduce(|best, next| if next.1.fraction() < best.1.fraction() { next } else { best })
}

#[test]
fn a_box_finds_exactly_the_boxes_that_it_meets() {
    fn check<const D: usize>(name: &str, boxes: &[Aabb<D>], tree: &Bvh<D>, random: &mut Random) {
        let everything = Aabb::new([f32::NEG_INFINITY; D], [f32::INFINITY; D]);
        for region in (0..100).map(|_| awkward_box(random)).chain([everything, Aabb::EMPTY]) {
            let found =
                visits(|visit| tree.overlapping(&region, |i| visit(i, 0.0).map_continue(drop)));
            let expected = those(boxes, |aabb| aabb::overlap(aabb, &region));
            assert_eq!(sorted(found), expected, "{name}: {region:?}");
        }
    }
    on_every_tree::<2>(check);
    on_every_tree::<3>(check);
}

#[test]
fn two_trees_find_exactly_the_pairs_that_meet() {
    fn check<const D: usize>(name: &str, boxes: &[Aabb<D>], tree: &Bvh<D>, random: &mut Random) {
        let awkward: Vec<Aabb<D>> = (0..150).map(|_| awkward_box(random)).collect();
        for others in [&awkward[..], &boxes[..boxes.len().min(150)]] {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            let _ = tree.overlapping_pairs(&Bvh::new(others).unwrap(), |pair| {
                found.push((pair.a, pair.b));
                Continue(())
            });
            for (a, own) in (0..).zip(boxes) {
                expected.extend(those(others, |b| aabb::overlap(own, b)).iter().map(|&b| (a, b)));
            }
            assert!(sorted(found) == expected, "{name}");
        }
    }
    on_every_tree::<2>(check);
    on_every_tree::<3>(check);
}

#[test]
fn rays_hit_what_the_scalar_loop_hits_bit_for_bit() {
    fn check<const D: usize>(name: &str, boxes: &[Aabb<D>], tree: &Bvh<D>, random: &mut Random) {
        let mut rays: Vec<Ray<D>> = (0..300).map(|_| awkward_ray(random)).collect();
        rays[7] = Ray::new([f32::NAN; D], [1.0; D]);
        rays[8] = rays[8].with_max_fraction(-1.0);
        let (mut firsts, mut anys) = (Vec::new(), Vec::new());
        tree.cast_rays(&rays, CastGoal::Closest, &mut firsts);
        tree.cast_rays(&rays, CastGoal::Any, &mut anys);
        for (i, ray) in rays.iter().enumerate() {
            assert_eq!(firsts[i].map(opened), closest(boxes, ray), "{name}: {ray:?}");
            assert_eq!(anys[i].is_some(), firsts[i].is_some(), "{name}: {ray:?}");
            if let Some((index, hit)) = anys[i].map(opened) {
                assert_eq!(aabb::cast_ray(&boxes[index as usize], ray), Some(hit));
            }
        }
    }
    on_every_tree::<2>(check);
    on_every_tree::<3>(check);
}

#[test]
fn rays_and_casts_visit_once_each_box_that_they_touch() {
    fn check<const D: usize>(name: &str, boxes: &[Aabb<D>], tree: &Bvh<D>, random: &mut Random) {
        for _ in 0..60 {
            let ray = awkward_ray::<D>(random);
            let (moving, limit) =
                (Moving::new(awkward_box(random), ray.translation()), ray.max_fraction());
            let by_ray = those(boxes, |aabb| aabb::cast_ray(aabb, &ray).is_some());
            let by_cast =
                those(boxes, |aabb| aabb::cast(&Moving::still(*aabb), &moving, limit).is_some());
            for (found, touched) in [
                (sorted(visits(|visit| tree.along_ray(&ray, visit))), by_ray),
                (sorted(visits(|visit| tree.along_cast(&moving, limit, visit))), by_cast),
            ] {
                assert!(found.is_sorted_by(|a, b| a < b), "{name}");
                assert!(found.iter().all(|&index| boxes[index as usize].is_valid()), "{name}");
                let is_found = |index| found.binary_search(index).is_ok();
                assert!(touched.iter().all(is_found), "{name}: {ray:?}, {moving:?}");
            }
        }
    }
    on_every_tree::<2>(check);
    on_every_tree::<3>(check);
}

#[test]
fn a_shrinking_distance_ends_at_the_nearest_box() {
    fn check<const D: usize>(name: &str, boxes: &[Aabb<D>], tree: &Bvh<D>, random: &mut Random) {
        for _ in 0..50 {
            let point = random.vector::<D>(-20.0, 20.0);
            let distance = |index: u32| {
                let aabb = boxes[index as usize];
                let gap =
                    |k: usize| f64::from(point[k] - point[k].clamp(aabb.min()[k], aabb.max()[k]));
                (0..D).map(|k| gap(k).powi(2)).sum::<f64>().sqrt() as f32
            };
            let mut nearest = f32::INFINITY;
            let _ = tree.near(&Aabb::new(point, point), nearest, |index, _| {
                nearest = nearest.min(distance(index));
                Continue(nearest)
            });
            let all = those(boxes, Aabb::is_valid).into_iter().map(distance);
            assert_eq!(nearest, all.fold(f32::INFINITY, f32::min), "{name}");
        }
    }
    on_every_tree::<2>(check);
    on_every_tree::<3>(check);
}

#[test]
fn a_row_of_boxes_is_visited_nearest_first_until_the_limit() {
    let row: Vec<_> =
        (0..1000).map(|i| Aabb::new([i as f32, 0.0], [i as f32 + 0.5, 1.0])).collect();
    let (tree, ray) = (Bvh::new(&row).unwrap(), Ray::new([1000.0, 0.5], [-1000.0, 0.0]));
    assert!(visits(|visit| tree.along_ray(&ray, visit)).into_iter().eq((0..1000).rev()));
    let cut_short = visits(|visit| tree.along_ray(&ray, |index, _| visit(index, 0.003)));
    assert_eq!(cut_short, [999, 998, 997]);
    assert!(tree.along_ray(&ray, |_, _| Break(())).is_break());
}

#[test]
fn threads_instruction_sets_and_neighbours_change_no_answer() {
    let scene = Scene::<3>::new(Layout::Mixed, 20_000, 1);
    let run = |threads, set| {
        on_threads(threads, || {
            let tree = Bvh::new(scene.boxes()).unwrap().with_instruction_set(set);
            let rays = rays::scattered(&tree.bounds(), 5000, &mut Random::new(1));
            let (mut hits, mut alone) = (Vec::new(), Vec::new());
            tree.cast_rays(&rays, CastGoal::Any, &mut hits);
            for (ray, hit) in rays.iter().zip(&hits).step_by(50) {
                tree.cast_rays(&[*ray], CastGoal::Any, &mut alone);
                assert_eq!(alone, [*hit]);
            }
            (hits, visits(|visit| tree.near(&tree.bounds(), 0.0, visit)))
        })
    };
    let first = run(1, InstructionSet::PORTABLE);
    assert_eq!(first.1.len(), 20_000);
    assert!(InstructionSet::available().all(|set| run(8, set) == first));
}

#[test]
fn a_million_coincident_boxes_are_all_found() {
    let cube = Aabb::new([0.0; 3], [1.0; 3]);
    let (tree, ray) = (Bvh::new(&vec![cube; 1_000_000]).unwrap(), Ray::new([-1.0; 3], [2.0; 3]));
    assert_eq!(visits(|visit| tree.along_ray(&ray, visit)).len(), 1_000_000);
    let mut hits = Vec::new();
    tree.cast_rays(&[ray], CastGoal::Closest, &mut hits);
    assert_eq!((hits.len(), hits[0].map(opened)), (1, closest(&[cube], &ray)));
}

#[test]
fn searches_and_refits_do_not_allocate() {
    let scene = Scene::<3>::new(Layout::Uniform, 1000, 1);
    let (mut tree, mut hits) = (Bvh::new(scene.boxes()).unwrap(), Vec::with_capacity(100));
    let rays = rays::scattered(&tree.bounds(), 100, &mut Random::new(1));
    let work = || {
        tree.refit(scene.boxes()).unwrap();
        tree.cast_rays(&rays, CastGoal::Closest, &mut hits);
        let _ = tree.overlapping(&tree.bounds(), |_| Continue(()));
        let _ = tree.overlapping_pairs(&tree, |_| Continue(()));
        tree.along_ray(&rays[0], |_, limit| Continue(limit))
    };
    assert_eq!(allocations_in(work), 0);
}

#[test]
fn a_refit_of_another_length_is_an_error_that_changes_nothing() {
    let square = Aabb::new([0.0; 2], [1.0; 2]);
    let mut tree = Bvh::new(&[square]).unwrap();
    let outcome = tree.refit(&[Aabb::EMPTY; 2]);
    assert!(matches!(outcome, Err(BatchError::UnequalLengths { expected: 1, found: 2, .. })));
    assert_eq!(tree.bounds(), square);
}
