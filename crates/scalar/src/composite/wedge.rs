//! The normals of an edge, and the one among them along which a convex body is least deep.
//!
//! On the Gauss map an edge is an arc of normals n at right angles to it. With p on the edge, the
//! body is f(n) = max (p - b) · n deep, over its points b. The support points at the ends of an arc
//! bound f from below, so probing where that bound is least closes in on the minimum, as GJK and EPA
//! do in the plane.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Real;

use super::piece::Piece;
use crate::precise::vector::{Wide, cross, unit, unit_or_x};

/// A polytope needs a few probes, and a curved body halves its arc with each.
const MAX_PROBES: u32 = 16;
const MAX_CUTS: usize = 8;

/// The normals of one edge that no piece has ruled out.
pub struct Wedge<const D: usize> {
    /// A point of the edge.
    pub point: Wide<D>,
    /// The unit vector along the edge, which in 2D is z.
    axis: Wide<3>,
    /// Each turns about the axis by up to a quarter.
    arcs: ArrayVec<[Wide<D>; 2], 4>,
}

impl<const D: usize> Wedge<D> {
    /// All the normals of an edge, at its point nearest to `near` that is clear of its ends.
    pub fn new([start, end]: [Wide<D>; 2], near: Wide<D>, tolerance: f64) -> Self {
        let (length, along) = ((end - start).length(), unit_or_x(end - start));
        let clearance = (8.0 * tolerance).greater(1e-3 * length).lesser(0.5 * length);
        let point =
            start + along * (near - start).dot(along).clamped(clearance, length - clearance);
        let axis: Wide<3> = if D == 2 { Wide::along(2, 1.0) } else { along.resized() };
        let u = unit_or_x(axis.cross(Wide::along(usize::from(axis[1].abs() < 0.7), 1.0)));
        let [u, v] = [u, axis.cross(u)].map(Wide::resized);
        Self { point, axis, arcs: [[u, v], [v, -u], [-u, -v], [-v, u]].into() }
    }

    /// Rules out the normals along which a convex set rises above the edge by more than
    /// `tolerance`. `step` gives the way from the edge to the set's support point.
    pub fn cut(&mut self, tolerance: f64, step: impl Fn(Wide<D>) -> Wide<D>) {
        let axis = self.axis;
        self.arcs.retain(|arc| {
            for end in 0..2 {
                for _ in 0..MAX_CUTS {
                    let (rising, other) = (step(arc[end]), arc[1 - end]);
                    if rising.dot(arc[end]) <= tolerance {
                        break;
                    } else if rising.dot(other) > tolerance {
                        return false;
                    }
                    let level = unit_or_x(axis.cross(rising.resized())).resized::<D>();
                    let level = if level.dot(arc[end] + other) < 0.0 { -level } else { level };
                    arc[end] = if rising.dot(other) >= 0.0 { other } else { level };
                }
            }
            true
        });
    }

    /// The normal along which the core of `body` is least deep, if that is less than `limit`.
    pub fn least_depth(&self, body: &Piece<'_, D>, limit: f64, tolerance: f64) -> Option<Wide<D>> {
        let mut search = ArcSearch { wedge: self, body, tolerance, depth: limit, normal: None };
        for &[first, last] in &self.arcs {
            let ends = [search.probe(first), search.probe(last)];
            search.refine(ends, MAX_PROBES);
        }
        search.normal
    }
}

/// A normal, and the support point of the Minkowski difference along it.
#[derive(Clone, Copy)]
struct Probe<const D: usize> {
    normal: Wide<D>,
    support: Wide<D>,
}

/// The least depth so far.
struct ArcSearch<'s, 'a, const D: usize> {
    wedge: &'s Wedge<D>,
    body: &'s Piece<'a, D>,
    tolerance: f64,
    depth: f64,
    normal: Option<Wide<D>>,
}

impl<const D: usize> ArcSearch<'_, '_, D> {
    fn probe(&mut self, normal: Wide<D>) -> Probe<D> {
        let support = self.wedge.point - self.body.support(-normal).1;
        if support.dot(normal) < self.depth {
            (self.depth, self.normal) = (support.dot(normal), Some(normal));
        }
        Probe { normal, support }
    }

    fn refine(&mut self, [first, last]: [Probe<D>; 2], probes_left: u32) {
        let axis = self.wedge.axis;
        let turned = |v: Wide<D>| axis.cross(v.resized()).resized::<D>();
        let is_between = |&normal: &Wide<D>| {
            cross(first.normal, normal).dot(axis) > 0.0
                && cross(normal, last.normal).dot(axis) > 0.0
        };
        let bound = |normal: Wide<D>| first.support.dot(normal).greater(last.support.dot(normal));
        // The bound is least where the two points tie, or straight away from one of them.
        let tie = turned(first.support - last.support);
        let choices = [tie, turned(turned(first.support)), turned(turned(last.support))];
        let choices = choices.into_iter().filter_map(unit).filter(is_between);
        let Some(normal) = choices.min_by(|&a, &b| bound(a).total_cmp(&bound(b))) else { return };
        if probes_left > 0 && bound(normal) < self.depth - self.tolerance {
            let middle = self.probe(normal);
            self.refine([first, middle], probes_left - 1);
            self.refine([middle, last], probes_left - 1);
        }
    }
}
