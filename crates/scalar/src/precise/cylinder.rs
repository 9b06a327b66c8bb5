//! Paths against cylinders, in the cylinder's own axes.

use collide8_geometry::Cylinder;
use collide8_geometry::internal::math::{Real, Vector};

use super::cast::{Clip, Entry, Path};
use super::round::{chord, is_within};
use super::vector::Wide;

/// Where a path first touches a cylinder: it is between the caps, and in a disc as seen along the axis.
pub fn cast(cylinder: &Cylinder, path: Path<3>) -> Option<Entry<3>> {
    let (half_height, radius) = (f64::from(cylinder.half_height()), f64::from(cylinder.radius()));
    let mut clip = Clip::WHOLE;
    let caps = [-half_height, half_height].map(|cap| cap - path.start[1]);
    clip.slab(Wide::along(1, 1.0), caps, path.step[1]);

    let [start, step] = [path.start, path.step].map(|Vector([x, _, z])| Vector([x, 0.0, z]));
    let starts_within = is_within(radius, Wide::ZERO, start);
    match chord(radius, Path { start, step }) {
        Some([entry, exit]) if !starts_within => {
            clip.enter(entry.fraction, entry.normal);
            clip.leave(exit.fraction);
        }
        Some([_, exit]) => clip.leave(exit.fraction.greater(0.0)),
        None => starts_within.then_some(())?,
    }
    clip.entry()
}
