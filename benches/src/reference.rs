//! The right pairs of scenes that are too large for brute force.

use collide8::scalar::broad::one_axis_sweep;
use collide8::{Aabb, Pair};

/// The overlapping pairs of `boxes`, sorted, by the scalar sweep on small regions of space.
///
/// ```
/// # use {collide8::scalar::broad::brute_force, collide8_benches::*};
/// for layout in Layout::all() {
///     let scene = Scene::<3>::new(layout, 1500, 1);
///     assert_eq!(reference_pairs(scene.boxes()), brute_force(scene.boxes()));
/// }
/// ```
pub fn reference_pairs<const D: usize>(boxes: &[Aabb<D>]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mut regions: Vec<Region<D>> = vec![(0..).zip(boxes.iter().copied()).collect()];
    while let Some(region) = regions.pop() {
        if let Some(halves) = halve(&region) {
            regions.extend(halves);
        } else {
            let (indices, boxes): (Vec<u32>, Vec<_>) = region.into_iter().unzip();
            let original =
                |pair: &Pair| Pair::new(indices[pair.a as usize], indices[pair.b as usize]);
            pairs.extend(one_axis_sweep(&boxes).iter().map(original));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Boxes with their indices, in ascending order.
type Region<const D: usize> = Vec<(u32, Aabb<D>)>;

/// The boxes that touch each side of a plane, if some plane divides them well. No pair is lost,
/// because two boxes that share a point both touch the side that the point is on.
fn halve<const D: usize>(region: &Region<D>) -> Option<[Region<D>; 2]> {
    if region.len() < 500 {
        return None;
    }
    let sample: Vec<_> = region.iter().step_by(region.len() / 64).map(|(_, aabb)| aabb).collect();
    let plane = |axis: usize| {
        let mut starts: Vec<f32> = sample.iter().map(|aabb| aabb.min()[axis]).collect();
        starts.sort_by(f32::total_cmp);
        let (low, high) = (starts[starts.len() / 4], starts[starts.len() * 3 / 4]);
        let mut sizes: Vec<f32> = sample.iter().map(|aabb| aabb.half_extents()[axis]).collect();
        sizes.sort_by(f32::total_cmp);
        let boxes_across = (high - low) / (sizes[sizes.len() / 2] + f32::MIN_POSITIVE);
        (boxes_across, axis, starts[starts.len() / 2])
    };
    let planes = (0..D).map(plane).filter(|(across, _, at)| !(across.is_nan() || at.is_nan()));
    let (_, axis, at) = planes.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let halves: [Region<D>; 2] = [
        region.iter().copied().filter(|(_, aabb)| aabb.min()[axis] <= at).collect(),
        region.iter().copied().filter(|(_, aabb)| aabb.max()[axis] >= at).collect(),
    ];
    halves.iter().all(|half| half.len() < region.len() / 5 * 4).then_some(halves)
}
