//! One ray against the planes of a hull or a polygon, eight at a time: Cyrus-Beck clipping.
//!
//! A ray at the height h over a plane, and rising at the rate r, crosses it after -h / r. It is inside
//! from the last crossing inwards to the first outwards. Planes are rounded, so this decides only a miss
//! by a margin, and a hit that is well inside its face.

use collide8_geometry::Hit;
use collide8_geometry::internal::math::{Real, Vector, rotation_of, wide};
use collide8_geometry::internal::results;

use super::RayPair;
use crate::lanes::{Floats, InstructionSet, Ints, Lanes, Task, Vectors};
use crate::narrow::class::{Class, Family};
use crate::narrow::polytope::Polytope;

/// With more blocks of planes than this, a search by support points is quicker.
const MOST_BLOCKS: usize = 24;
/// The share of a hull's size that rounding may hide.
const ROUNDING: f32 = 32.0 * f32::EPSILON;

/// The hit or the miss, unless the shape is no solid hull or the planes cannot tell.
pub fn clip<const D: usize>(set: InstructionSet, pair: RayPair<'_, D>) -> Option<Option<Hit<D>>> {
    let RayPair { shape, pose, ray } = pair;
    let is_hull = matches!(shape.kind.family(), Family::Lanes(Class::Polygon | Class::Hull));
    let hull = is_hull.then(|| shape.polytope())?;
    if hull.face_count::<D>() <= D || hull.plane_blocks::<D>() > MOST_BLOCKS {
        return None;
    }
    let (frame, position) = (rotation_of(pose).matrix::<f64>(), Vector(pose.position()));
    let (offset, way) = (wide(ray.origin()) - position.widened(), wide(ray.translation()));
    let (start, step) = (frame.unrotate(offset), frame.unrotate(way));
    // The lanes start from just outside the hull, so that a long way there costs them no accuracy.
    let (heading, reach) = (step.normalized()?, f64::from(shape.reach()));
    let near = start + heading * (-start.dot(heading) - 1.5 * reach).greater(0.0);
    let margin = ROUNDING * (near.length() + reach) as f32 + f32::MIN_POSITIVE;
    let (start_near, heading) = (near.narrowed(), heading.narrowed());
    let (normal, plane) =
        match set.run(Clip { hull, radius: shape.radius(), start: start_near, heading, margin })? {
            Outcome::Miss => return Some(None),
            Outcome::Inside => {
                return Some(Some(results::hit_at_start(position, offset.narrowed())));
            }
            Outcome::Face(normal, plane) => (normal.widened(), f64::from(plane)),
        };
    let fraction = (plane - normal.dot(start)) / normal.dot(step);
    let (normal, point) = (frame.rotate(normal).narrowed(), (offset + way * fraction).narrowed());
    let is_within = fraction as f32 <= f32::MAX.lesser(ray.max_fraction());
    Some(is_within.then(|| results::hit(normal, fraction as f32, position, point)))
}

enum Outcome<const D: usize> {
    Miss,
    Inside,
    /// The normal and the offset of the plane by which the ray enters.
    Face(Vector<D>, f32),
}

struct Clip<'a, const D: usize> {
    hull: &'a Polytope,
    radius: f32,
    start: Vector<D>,
    heading: Vector<D>,
    margin: f32,
}

impl<const D: usize> Task for Clip<'_, D> {
    type Output = Option<Outcome<D>>;

    fn run<L: Lanes>(self) -> Self::Output {
        L::enter(
            #[inline(always)]
            || self.clip::<L>(),
        )
    }
}

impl<const D: usize> Clip<'_, D> {
    #[inline(always)]
    fn clip<L: Lanes>(&self) -> Option<Outcome<D>> {
        let Self { hull, radius, margin, .. } = *self;
        let (start, heading) =
            (Vectors::<L, D>::splat(self.start.0), Vectors::splat(self.heading.0));
        // The stretch within the planes moved out, and the last crossing of the planes themselves.
        let (mut entry, mut exit) = (Floats::<L>::zero(), Floats::splat(f32::MAX));
        let (mut last, mut blocks) = (Floats::<L>::splat(f32::NEG_INFINITY), Ints::splat(0));
        let mut highest = last;
        for block in 0..hull.plane_blocks::<D>() {
            let (normals, offsets) = hull.planes::<L, D>(block);
            let (heights, per_height) =
                (normals.dot(start) - offsets, Floats::splat(-1.0) / normals.dot(heading));
            let (falls, outer) = (per_height.gt(0.0), (heights - (radius + margin)) * per_height);
            entry = outer.nan_where(!falls).greater(entry);
            exit = outer.nan_where(falls).lesser(exit);
            let crossing = (heights * per_height).nan_where(!falls);
            blocks = crossing.gt(last).select_ints(block as u32, blocks);
            (last, highest) = (crossing.greater(last), heights.greater(highest));
        }
        if entry.greatest().gt(exit.least()).any() {
            return Some(Outcome::Miss);
        } else if !highest.ge(-margin).any() {
            return Some(Outcome::Inside);
        } else if radius > 0.0 {
            return None;
        }
        let lane = last.lane_of_greatest();
        let (normals, offsets) = hull.planes::<L, D>(blocks.lane(lane) as usize);
        let (normal, offset, way) = (normals.lane(lane), offsets.lane(lane), last.lane(lane));
        let is_clear = normal.dot(self.start) - offset > margin
            && way > 0.0
            && self.is_well_inside::<L>(self.start + self.heading * way, normal);
        is_clear.then_some(Outcome::Face(normal, offset))
    }

    /// Whether a point is behind every plane by the margin, but for that of its own face.
    #[inline(always)]
    fn is_well_inside<L: Lanes>(&self, point: Vector<D>, own: Vector<D>) -> bool {
        let (point, own, mut bits) =
            (Vectors::<L, D>::splat(point.0), Vectors::splat(own.0), u8::MAX);
        for block in 0..self.hull.plane_blocks::<D>() {
            let (normals, offsets) = self.hull.planes::<L, D>(block);
            let is_own = (normals - own).largest_component().eq(0.0);
            bits &= (is_own | (normals.dot(point) - offsets).lt(-self.margin)).bits();
        }
        bits == u8::MAX
    }
}
