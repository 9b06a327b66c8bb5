//! The contact that stands in for one whose normal is not admissible.
//!
//! Few bodies need one, so this goes a piece at a time and asks the trees for its neighbours.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Wide;
use collide8_scalar::internal::{Contact, Piece, PiecePair, Scene, Wedge, least_push};
use collide8_scalar::{Dim, Dimension};

use super::level::{Level, can_push};
use crate::narrow::composite::limits::{CLEARANCE, MAX_ACCEPTED, MAX_GHOSTS, MAX_PUSHES};

/// The most pieces that the way out of a solid is followed through.
const MAX_STEPS: usize = 4096;

/// Unit normals, each with the depth that a push along it must have.
pub type HalfSpaces<const D: usize> = ArrayVec<(Wide<D>, f64), { MAX_ACCEPTED + MAX_GHOSTS }>;

/// Two pieces among their neighbours.
pub struct Corrector<'c, 'a, const D: usize> {
    pub level: &'c Level<'a, D>,
    /// That of the pair's member.
    pub scene: &'c Scene<'a, D>,
    pub pair: PiecePair<'a, D>,
}

impl<const D: usize> Corrector<'_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Whether `normal` is admissible on both shapes anywhere about the overlap at `near`.
    pub fn is_admissible_near(&self, normal: Wide<D>, near: Wide<D>) -> bool {
        let Self { level, scene, pair } = self;
        let is_on_face = pair.level.has_face_normal(normal);
        // In an inner corner a face is hidden at the overlap itself, and open towards the other piece.
        let level_is_open =
            |near| level.rising(pair, pair.level.support_near(normal, near), normal).is_none();
        let body_is_open =
            |near| !level.body_hides(pair, || pair.body.support_near(-normal, near), -normal);
        can_push(scene, &pair.level, normal)
            && (is_on_face || level_is_open(near) || level_is_open(pair.body.center))
            && (body_is_open(near) || body_is_open(pair.level.center))
    }

    /// The admissible contact of least depth below `most`, for pieces that overlap at `near`: on a face
    /// of the level, on one of its edges, or on one of its vertices. An earlier one wins a tie.
    pub fn least_admissible(&self, near: Wide<D>, most: f64) -> Option<Contact<D>> {
        let (pair, mut best) = (&self.pair, None::<Contact<D>>);
        let limit = |best: Option<Contact<D>>| best.map_or(most, |it| it.depth - pair.tolerance);
        let is_better = |normal, best| {
            pair.depth(normal) < limit(best) && self.is_admissible_near(normal, near)
        };
        pair.level.for_each_face(|normal| {
            if is_better(normal, best) {
                best = Some(pair.on_face(normal));
            }
        });
        pair.level
            .for_each_edge(|ends| best = self.least_on_edge(ends, near, limit(best)).or(best));
        let mut try_vertex = |normal: Wide<D>| {
            if is_better(normal, best) {
                best = Some(pair.on_edge(normal, pair.level.support_near(normal, near)));
            }
        };
        pair.body.for_each_face(|face| try_vertex(-face));
        if pair.body.is_curved() || pair.body.radius > 0.0 {
            pair.level.for_each_vertex(|at| {
                pair.normal_at_vertex(at).into_iter().for_each(&mut try_vertex)
            });
        }
        best
    }

    fn least_on_edge(&self, ends: [Wide<D>; 2], near: Wide<D>, limit: f64) -> Option<Contact<D>> {
        let (pair, PiecePair { level, body, tolerance }) = (&self.pair, &self.pair);
        let mut wedge = Wedge::new(ends, near, *tolerance);
        let (point, core_limit) = (wedge.point, limit - level.radius - body.radius);
        wedge.cut(*tolerance, |normal| level.support(normal).1 - point);
        // An edge that cannot win by itself needs no search for its neighbours.
        wedge.least_depth(body, core_limit, *tolerance)?;
        self.level.for_each_holder(point, pair.neighbour_reach(), &mut |other| {
            let growth = other.radius - level.radius;
            wedge.cut(*tolerance, |normal| other.support(normal).1 + normal * growth - point);
        });
        let normal = wedge.least_depth(body, core_limit, 0.25 * tolerance)?;
        if !self.level.body_hides(pair, || body.support_near(-normal, near), -normal) {
            return Some(pair.on_edge(normal, point + normal * level.radius))
                .filter(|it| can_push(self.scene, level, normal) && it.depth < limit);
        }
        // That normal comes from a seam of the body. An edge that runs on across the seam may be open.
        let mut best = None::<Contact<D>>;
        pair.for_each_crossing(ends, |normal| {
            if pair.depth(normal) < best.map_or(limit, |best| best.depth)
                && self.is_admissible_near(normal, near)
            {
                best = Some(pair.on_edge(normal, level.support_near(normal, near)));
            }
        });
        best
    }

    /// The admissible contact of least depth below `limit` that parts the pair, among those of all the
    /// pieces that near. A slim tip can leave over the edge of a piece that it does not touch.
    #[cold]
    pub fn least_nearby(&self, near: Wide<D>, limit: f64) -> Option<Contact<D>> {
        let (&Self { level, ref pair, .. }, mut best) = (self, None::<Contact<D>>);
        level.for_each_piece((&|axis| pair.body.extent(axis), limit), &mut |scene, piece| {
            let other = Corrector { level, scene, pair: scene.pair(piece, pair.body) };
            let found = other.least_admissible(near, best.map_or(limit, |best| best.depth));
            best = found.filter(|it| pair.depth(it.normal) <= it.depth + pair.tolerance).or(best);
        });
        best
    }

    /// The length of a push that is found to free the body, if that is below `limit`. It starts from these
    /// half-spaces and that of `first`. Each round adds that of the piece which the push leaves the
    /// body deepest in.
    pub fn leads_out(
        &self,
        mut half_spaces: HalfSpaces<D>,
        first: &Contact<D>,
        limit: f64,
    ) -> Option<f64> {
        let clearance = f64::from(CLEARANCE) * self.pair.tolerance;
        half_spaces.push((first.normal, first.depth + clearance));
        for _ in 0..MAX_PUSHES {
            let push = least_push(&half_spaces);
            if push.length() >= limit {
                return None;
            }
            match deepest_overlap(&self.level.moved(push)) {
                Some((normal, depth)) if depth > 0.25 * self.pair.tolerance => {
                    half_spaces.push((normal, depth + push.dot(normal) + clearance));
                }
                _ => return Some(push.length()),
            }
        }
        None
    }

    /// The shortest way out for a body in a piece that has no open face: along the normal of one of
    /// its faces, through all the pieces in line.
    pub fn way_through(&self) -> Option<Contact<D>> {
        let (pair, mut best) = (&self.pair, None::<Contact<D>>);
        pair.level.for_each_face(|normal| {
            let (center, mut last) = (pair.body.center, *pair);
            let above = |piece: &Piece<'_, D>| {
                center + normal * (piece.extent(normal) - center.dot(normal))
            };
            let limit = best.map_or(f64::MAX, |best| best.depth - pair.tolerance);
            for _ in 0..MAX_STEPS {
                if last.depth(normal) >= limit {
                    return;
                }
                let Some(next) = self.level.rising(&last, above(&last.level), normal) else {
                    break;
                };
                last.level = next;
            }
            best = Some(last.on_face(normal));
        });
        best
    }
}

/// The normal and the depth of the two pieces that overlap most.
fn deepest_overlap<const D: usize>(level: &Level<'_, D>) -> Option<(Wide<D>, f64)>
where
    Dim<D>: Dimension<D>,
{
    let mut deepest = None::<(Wide<D>, f64)>;
    level.for_each_pair(&mut |pair| {
        deepest =
            pair.penetration().filter(|new| deepest.is_none_or(|old| new.1 > old.1)).or(deepest);
    });
    deepest
}
