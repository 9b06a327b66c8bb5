//! The geometry of a body that has entered a gap which is too narrow for it.
//!
//! Such a body is *pinched*: the two sides of the gap push against each other, so no push along their normals
//! frees it. Its way out is across those normals, back over the *rim*: the edge at which a side begins.

use super::pair::{Contact, PiecePair};
use crate::convex::{Dim, Dimension};
use crate::precise::vector::{Wide, cross, unit};

/// The greatest cosine between the normals of two sides of a gap.
pub const OPPOSED: f64 = -0.9;
/// The greatest cosine between one of those and a way out.
const ACROSS: f64 = 0.5;
/// The far side counts within this share of the body's span, whatever the margin. A solver closes a wider
/// gap by pushing the body off the near side.
pub const FAR_SIDE: f64 = 1e-3;
/// Past this share of its span, a body is in the gap and no longer at its rim.
pub const RIM_DEPTH: f64 = 0.1;

impl<const D: usize> PiecePair<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Whether a contact of this pair touches, and is shallow enough to be at a rim.
    #[inline]
    pub fn may_be_at_rim(&self, contact: &Contact<D>) -> bool {
        (0.0..RIM_DEPTH * self.body.span).contains(&contact.depth)
    }

    /// The depth of the pair, if its level is the side of a gap that pushes along `normal`.
    pub fn depth_on_side(&self, normal: Wide<D>) -> Option<f64> {
        if self.level.extent(normal) > self.body.center.dot(normal) {
            return None;
        }
        self.penetration().filter(|(own, _)| own.dot(normal) > -OPPOSED).map(|(_, depth)| depth)
    }

    /// Visits the unit normals that run across `side`, of the faces of the pieces' Minkowski difference and
    /// of its shadow along `side`.
    pub fn for_each_normal_across(&self, side: Wide<D>, mut visit: impl FnMut(Wide<D>)) {
        let mut visit = |normal: Wide<D>| {
            if normal.dot(side).abs() < ACROSS {
                visit(normal);
            }
        };
        self.level.for_each_face(&mut visit);
        self.body.for_each_face(|face| visit(-face));
        self.level.for_each_edge(|ends @ [start, end]| {
            self.for_each_crossing(ends, &mut visit);
            let edge = if D == 2 { Wide::along(2, 1.0) } else { (end - start).resized::<3>() };
            if let Some(normal) = unit(cross(side.resized(), edge)) {
                [normal, -normal].into_iter().for_each(|normal| visit(normal.resized()));
            }
        });
    }

    /// The contact along `normal` on the rim of the side that pushes along `side`, near a point.
    pub fn on_rim(&self, normal: Wide<D>, side: Wide<D>, near: Wide<D>) -> Contact<D> {
        self.on_edge(normal, self.level.support_near(normal, self.body.support_near(-side, near)))
    }
}
