//! Paths against boxes, sharp or rounded, in the box's own axes.

use core::array::from_fn;

use collide8_geometry::internal::math::Vector;

use super::cast::{Clip, Entry, Path, earliest};
use super::nearest;
use super::round::{enter_capsule, is_within};
use super::vector::Wide;

/// Where a path first comes within `radius` of the box between two corners.
#[inline]
pub fn cast<const D: usize>(corners: [Wide<D>; 2], radius: f64, path: Path<D>) -> Option<Entry<D>> {
    if is_within(radius, nearest::on_box(corners, path.start), path.start) {
        return Some(Entry::START);
    }
    let [low, high] = corners.map(|corner| corner - path.start);
    let mut clip = Clip::WHOLE;
    for k in 0..D {
        clip.slab(Wide::along(k, 1.0), [low[k] - radius, high[k] + radius], path.step[k]);
    }
    let entry = clip.entry()?;
    // The grown box has the rounded box's flat faces. A path that enters it elsewhere can only go on
    // to meet a rounded edge or corner.
    let reached = path.step * entry.fraction;
    let is_on_face =
        (0..D).all(|k| entry.normal[k] != 0.0 || (low[k]..=high[k]).contains(&reached[k]));
    if radius == 0.0 || (is_on_face && !entry.is_start()) {
        return Some(entry);
    }
    earliest(edges(corners).filter_map(|edge| enter_capsule(edge, radius, path)))
}

/// The 4 or 12 edges of a box.
#[inline]
pub fn edges<const D: usize>(corners: [Wide<D>; 2]) -> impl Iterator<Item = [Wide<D>; 2]> {
    // Bit k of a corner's index chooses its side along axis k.
    let corner = move |index: usize| Vector(from_fn(|k| corners[(index >> k) & 1][k]));
    (0..D).flat_map(move |k| {
        let starts = (0..1 << D).filter(move |index| index & (1 << k) == 0);
        starts.map(move |index| [corner(index), corner(index | (1 << k))])
    })
}
