//! The gap between two cores that are segments or points, in closed form.

use collide8_geometry::internal::Real;

use super::gjk::Proximity;
use super::pair::{Gap, PRECISION, ShapePair};
use super::solid::{cross, magnitude};

/// As GJK would answer, if both cores are segments or points.
#[inline(always)]
pub fn proximity<const D: usize>(
    pair: &ShapePair<D>,
    enough: f64,
    cutoff: f64,
) -> Option<Proximity<D>> {
    let ([start_a, end_a], [start_b, end_b]) =
        (pair.a.core.as_segment()?, pair.b.core.as_segment()?);
    let (along_a, along_b) = (end_a - start_a, pair.rotation.rotate(end_b - start_b));
    let between = pair.place(start_b) - start_a;

    // Start where the lines are nearest. Cross products keep that accurate for nearly parallel
    // lines; for parallel lines and points the clamp turns 0 / 0 into a start that will do.
    let across = cross(along_a, along_b);
    let on_lines = if D == 2 {
        cross(between, along_b)[2] / across[2]
    } else {
        cross(between, along_b).dot(across) / across.length_squared()
    };
    let (inverse_a, inverse_b) = (1.0 / along_a.length_squared(), 1.0 / along_b.length_squared());
    let on_a = on_lines.clamped(0.0, 1.0);
    let on_b = ((along_a * on_a - between).dot(along_b) * inverse_b).clamped(0.0, 1.0);
    let to_b = between + along_b * on_b;
    let to_a = along_a * (to_b.dot(along_a) * inverse_a).clamped(0.0, 1.0);

    let (witness, step) = (start_a + to_a, to_b - to_a);
    let size =
        magnitude(pair.translation) + magnitude(start_a) + magnitude(along_a) + magnitude(along_b);
    let (tolerance, separation) = (PRECISION * size, step.length());
    Some(if separation > cutoff + tolerance {
        Proximity::Beyond
    } else if separation <= enough + tolerance {
        Proximity::Touching(witness, step)
    } else {
        Proximity::Apart(Gap { normal: step / separation, separation, witness })
    })
}
