//! Taking a ray into a shape's frame, and its hit back out.

use collide8_geometry::{Hit, Pose, Ray};

use crate::precise::cast::{Entry, Path};
use crate::precise::vector::{Frame, Wide};

/// Casts a ray at a shape in world coordinates.
#[inline]
pub fn in_world<const D: usize>(
    ray: &Ray<D>,
    cast: impl FnOnce(Path<D>) -> Option<Entry<D>>,
) -> Option<Hit<D>> {
    let path = Path::of(ray)?;
    let entry = cast(path)?;
    entry.hit(ray.max_fraction(), Wide::ZERO, path.at(entry.fraction))
}

/// Casts a ray at a shape in the local coordinates of `pose`.
#[inline]
pub fn in_pose<const D: usize>(
    pose: &Pose<D>,
    ray: &Ray<D>,
    cast: impl FnOnce(Path<D>) -> Option<Entry<D>>,
) -> Option<Hit<D>> {
    let (frame, path) = (Frame::new(pose)?, Path::of(ray)?);
    let local = Path { start: frame.local(path.start), step: frame.axes.unrotate(path.step) };
    let Entry { fraction, normal } = cast(local)?;
    let offset = path.seen_from(frame.position).at(fraction);
    let entry = Entry { fraction, normal: frame.axes.rotate(normal) };
    entry.hit(ray.max_fraction(), frame.position, offset)
}
