//! Telling the outside of a shape from the seams between its pieces.
//!
//! A convex query knows one piece, and may push a box off that piece's edge although the floor goes
//! on. Such a ghost shows itself at its contact point, which is hidden by a neighbour: one that holds
//! the point and reaches further along the normal, or a facet that lies between the point and the
//! other shape's centre. Only positions count, so unwelded vertices, T-junctions and the flush faces
//! of solids need no preparation.

use collide8_geometry::internal::Real;
use collide8_geometry::{Ball, Pose};

use super::piece::Piece;
use super::scene::Neighbours;
use crate::convex::find_distance;
use crate::precise::vector::{Wide, cross};

/// The angle by which rounding may tilt the normal of a contact.
pub const TILT: f64 = 1e-4;

/// A piece of a large shape, as seen from a piece of the other shape.
pub struct View<'v, 'a, const D: usize> {
    pub neighbours: &'v dyn Neighbours<D>,
    /// Which shape `piece` belongs to.
    pub side: usize,
    pub piece: &'v Piece<'a, D>,
    /// The centre of the other piece.
    pub eye: Wide<D>,
    pub noise: f64,
}

impl<const D: usize> View<'_, '_, D> {
    /// Whether a neighbour that `counts` hides a point of the piece with this outward normal.
    #[inline]
    pub fn is_hidden(
        &self,
        point: Wide<D>,
        normal: Wide<D>,
        counts: impl Fn(&Piece<'_, D>) -> bool,
    ) -> bool {
        let is_facet = self.piece.corners().is_some();
        let ends = [point, if is_facet { self.eye } else { point }];
        self.neighbours.any(self.side, ends, self.noise, &mut |neighbour| {
            neighbour.part != self.piece.part
                && self.hides(neighbour, point, normal)
                && counts(neighbour)
        })
    }

    #[inline(always)]
    fn hides(&self, neighbour: &Piece<'_, D>, point: Wide<D>, normal: Wide<D>) -> bool {
        let height = neighbour.front.dot(point - neighbour.center);
        if height.abs() > self.noise {
            let eye_height = neighbour.front.dot(self.eye - neighbour.center);
            let crossing = || point + (self.eye - point) * (height / (height - eye_height));
            return height * eye_height < 0.0 && holds(neighbour, crossing(), self.noise);
        }
        let level = self.piece.extent(normal).greater(point.dot(normal));
        neighbour.extent(normal) > level + self.noise + TILT * neighbour.span
            && holds(neighbour, point, self.noise)
    }

    /// The place on the rim of a face that a point on it stands for, if the normal is not the face's.
    /// Under a normal that is barely tilted, points well short of the rim are as high as it is.
    #[inline]
    pub fn at_rim(&self, point: Wide<D>, normal: Wide<D>) -> Option<Wide<D>> {
        let mut found = None;
        self.piece.for_each_face_seen_from(self.eye, |_, face, level| {
            let (height, lean) = (point.dot(face) - level, normal - face * normal.dot(face));
            let slope = lean.length_squared();
            if height.abs() <= self.noise && slope > TILT * TILT && normal.dot(face) > 0.9 {
                let foot = point - face * height;
                let shortfall = self.piece.extent(normal) - foot.dot(normal);
                found = Some(foot + lean * (shortfall / slope));
            }
        });
        found
    }

    /// Whether all of the piece is behind a face of `neighbour` that the eye sees and that `counts`.
    pub fn is_behind(&self, neighbour: &Piece<'_, D>, counts: impl Fn(Wide<D>) -> bool) -> bool {
        let mut is_behind = false;
        neighbour.for_each_face_seen_from(self.eye, |_, normal, height| {
            let allowed = height + self.noise + TILT * self.piece.span;
            is_behind |= self.piece.extent(normal) <= allowed && counts(normal);
        });
        is_behind
    }
}

/// Whether a point is within `noise` of a solid, or of the column through a facet with an area.
#[inline]
pub fn holds<const D: usize>(piece: &Piece<'_, D>, point: Wide<D>, noise: f64) -> bool {
    let Some([a, b, c]) = piece.corners() else {
        let (dot, place) = (Ball::from_radius(0.0), Pose::at(point.narrowed().0));
        let gap = find_distance(piece.form.shape(), &piece.pose, (&dot).into(), &place);
        return gap.is_ok_and(|gap| f64::from(gap.distance()) <= noise);
    };
    let is_past = |corner: Wide<D>, inward: Wide<D>| {
        let depth = inward.dot(point - corner);
        depth >= 0.0 || depth * depth <= noise * noise * inward.length_squared()
    };
    let is_inside = |from, to| is_past(from, cross(piece.front, to - from).resized());
    piece.front != Wide::ZERO
        && match D {
            2 => is_past(a, b - a) && is_past(b, a - b),
            _ => is_inside(a, b) && is_inside(b, c) && is_inside(c, a),
        }
}
