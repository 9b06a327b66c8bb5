//! Fixing a manifold to its two colliders, so that it can follow them.
//!
//! The normal n turns with one, the reference. Each point is anchored on the core of the other, the
//! incident collider, which lets a ball or a capsule roll. With X an anchor as an offset from the
//! reference's position, and r the radius about the incident core,
//!
//! ```text
//! separation = n . X - h                    h is fixed when the manifold is found
//! point      = X - n (r + separation / 2)
//! ```
//!
//! The drift of a pair is how far the position of its smaller collider has moved in the frame of the
//! other, plus their relative turn times its reach. No point of it has moved further.

use collide8_geometry::internal::math::{Matrix, Rotation, Vector, rotation_of};
use collide8_geometry::{Feature, Manifold, Part, Pose};

use crate::narrow::shape::Shape;

/// One collider of a pair.
#[derive(Clone, Copy)]
pub struct Member<'a, const D: usize> {
    /// Where it is.
    pub pose: &'a Pose<D>,
    /// How far it reaches from its position.
    pub reach: f32,
    /// `None` for a ball about its position, whose radius is the reach.
    pub shape: Option<&'a Shape<D>>,
}

/// The words before the anchors of the points, in groups of four that lanes load at once.
///
/// | | First | Second | Third |
/// | --- | --- | --- | --- |
/// | 2D | pivot, lever, r | turn, n | |
/// | 3D | pivot, lever | turn | n, r |
///
/// The pivot is the smaller collider's position in the other's frame, and the lever is its reach,
/// negated if it is the reference. The turn is the incident rotation in the reference's frame, real
/// part first, and n is in that frame too.
pub const fn head_len<const D: usize>() -> usize {
    4 * D
}

/// The words of a manifold's anchors. A point has its anchor in the incident frame, and h.
pub const fn anchors_len<const D: usize>(points: usize) -> usize {
    head_len::<D>() + points * (D + 1)
}

/// Writes the anchors of a manifold at the start of `words`, and says whether B is the reference.
pub fn write_anchors<const D: usize>(
    words: &mut [u32],
    [a, b]: &[Member<'_, D>; 2],
    manifold: &Manifold<D>,
) -> bool {
    let is_flipped = has_normal_of_b([a, b], manifold);
    let (reference, incident, part) =
        if is_flipped { (b, a, manifold.part_a()) } else { (a, b, manifold.part_b()) };
    let [of_reference, of_incident]: [Matrix<D>; 2] =
        [rotation_of(reference.pose).matrix(), rotation_of(incident.pose).matrix()];
    let between = Vector(incident.pose.position()) - Vector(reference.pose.position());
    let normal = Vector(manifold.normal()) * if is_flipped { -1.0 } else { 1.0 };
    let radius = incident.shape.map_or(incident.reach, |shape| radius_of(shape, part));
    let (pivot, lever) = match incident.shape {
        // How a ball turns makes no difference.
        None => (of_reference.unrotate(between), 0.0),
        Some(_) if incident.reach <= reference.reach => {
            (of_reference.unrotate(between), incident.reach)
        }
        Some(_) => (of_incident.unrotate(-between), -reference.reach),
    };

    let turn = relative(rotation_of(reference.pose), rotation_of(incident.pose));
    let (p, v, n) = (pivot, turn.imaginary, of_reference.unrotate(normal));
    let head: &[f32] = if D == 2 {
        &[p[0], p[1], lever, radius, turn.real, v[0], n[0], n[1]]
    } else {
        &[
            p[0],
            p[1],
            p[D - 1],
            lever,
            turn.real,
            v[0],
            v[1],
            v[D - 1],
            n[0],
            n[1],
            n[D - 1],
            radius,
        ]
    };
    let words: &mut [f32] = bytemuck::cast_slice_mut(words);
    words[..head.len()].copy_from_slice(head);

    let origin_of_a = if is_flipped { between } else { Vector::ZERO };
    for (point, words) in manifold.points().zip(words[head.len()..].chunks_exact_mut(D + 1)) {
        let to_core = normal * (radius + 0.5 * point.separation());
        let anchor = match incident.shape {
            Some(_) => origin_of_a + Vector(point.offset()) + to_core,
            None => between,
        };
        words[..D].copy_from_slice(&of_incident.unrotate(anchor - between).0);
        words[D] = normal.dot(anchor) - point.separation();
    }
    is_flipped
}

/// Whether the normal belongs to B: to a surface, or else to the flatter feature of the first point.
#[inline]
fn has_normal_of_b<const D: usize>([a, b]: [&Member<'_, D>; 2], manifold: &Manifold<D>) -> bool {
    let id = manifold.points().next().map(|point| point.id()).unwrap_or_default();
    let rank = |member: &Member<'_, D>, feature: Feature, part: Part| match (member.shape, feature)
    {
        (None, _) => 0,
        _ if part.triangle().is_some() => 4,
        (_, Feature::Vertex(_)) => 1,
        (_, Feature::Edge(_)) => 2,
        _ => 3,
    };
    rank(b, id.b(), manifold.part_b()) > rank(a, id.a(), manifold.part_a())
}

/// The radius about the core of a shape or of a compound's piece. It is zero unless lanes can load that.
#[inline]
fn radius_of<const D: usize>(shape: &Shape<D>, part: Part) -> f32 {
    match part.piece() {
        Some(piece) if shape.as_compound().is_some() => shape.solid_piece(piece).radius(),
        _ => shape.radius(),
    }
}

/// `other` as seen from the frame of `own`, with the bits that lanes give.
#[inline]
fn relative<const D: usize>(own: Rotation<D>, other: Rotation<D>) -> Rotation<D> {
    let (u, v) = (own.imaginary.resized::<3>(), other.imaginary.resized::<3>());
    let imaginary = (v * own.real - u * other.real) - u.cross(v);
    Rotation { real: own.real * other.real + u.dot(v), imaginary: imaginary.resized() }
}
