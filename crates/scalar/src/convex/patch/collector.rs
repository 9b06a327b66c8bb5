//! Gathers the points of a manifold, and keeps the best of them.

use arrayvec::ArrayVec;
use collide8_geometry::FeatureId;
use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::shapes::{Base, SupportEdge};

use crate::convex::pair::{EPSILON, PRECISION, ShapePair};
use crate::precise::vector::{Wide, cross, magnitude};

/// How far outside a patch still counts as inside, relative to the smaller patch. It covers the
/// rounding of positions that are a hundred times that size.
const BIAS: f64 = 1.0 / 65536.0;

/// How far apart sideways two round edges may be at a point of their manifold, relative to their radii.
const MAX_DRIFT: f64 = 0.1;

/// The contact that a manifold is built on.
pub struct Request<'a, const D: usize> {
    pub pair: &'a ShapePair<'a, D>,
    pub normal: Wide<D>,
    /// Of the cores.
    pub separation: f64,
    /// The point of A's core that has this separation, if it is known.
    pub witness: Option<Wide<D>>,
    /// The widest separation of the cores at which a point is kept.
    pub cutoff: f64,
    /// How much too deep the separation may be, beyond this crate's own rounding.
    pub slack: f64,
}

/// A point of a manifold, on the cores.
#[derive(Clone, Copy)]
pub struct ContactPoint<const D: usize> {
    /// Midway between the cores.
    pub middle: Wide<D>,
    /// Along the normal; negative in overlap.
    pub separation: f64,
    /// The features that meet there.
    pub id: FeatureId,
}

/// The points of a manifold.
pub type ContactPoints<const D: usize> = ArrayVec<ContactPoint<D>, 4>;

/// Up to `N` candidates for a manifold.
pub struct Collector<'a, const D: usize, const N: usize> {
    pub request: &'a Request<'a, D>,
    /// The length along the patches that makes no difference to ids.
    pub bias: f64,
    /// For A and B, the base that a face stands in for.
    pub bases: [Option<Base<'a>>; 2],
    /// Whether the patches are edges, of which one or both lie along a curved side.
    pub is_on_sides: bool,
    /// The size of the smaller patch.
    span: f64,
    /// The size of the numbers that the patches are made of.
    size: f64,
    contacts: ArrayVec<ContactPoint<D>, N>,
}

impl<'a, const D: usize, const N: usize> Collector<'a, D, N> {
    /// For patches of these sizes, one of which holds `point`.
    #[inline(always)]
    pub fn new(request: &'a Request<'a, D>, spans: [f64; 2], point: Wide<D>) -> Self {
        let span = spans[0].lesser(spans[1]);
        let size = spans[0]
            .greater(spans[1])
            .greater(magnitude(point))
            .greater(magnitude(request.pair.translation));
        Self {
            request,
            bias: BIAS * span + PRECISION * size,
            bases: [None; 2],
            is_on_sides: false,
            span,
            size,
            contacts: ArrayVec::new(),
        }
    }

    /// How far off a patch a point may lie.
    #[inline(always)]
    pub fn slack(&self) -> f64 {
        (EPSILON * self.size).lesser(self.bias)
    }

    /// Takes a point of each core, unless they are past the cutoff or repeat an earlier two.
    #[inline(always)]
    pub fn offer(&mut self, mut on_a: Wide<D>, mut on_b: Wide<D>, id: FeatureId) {
        let Request { pair, normal, cutoff, .. } = *self.request;
        if D == 3 && self.bases.iter().any(Option::is_some) {
            [on_a, on_b] = self.on_true_surfaces(on_a, on_b);
        }
        let mut along = normal.dot(on_b - on_a);
        // Two edges that are not quite parallel drift apart sideways, which round ones can bear.
        let drift = if D == 2 { Wide::ZERO } else { on_b - on_a - normal * along };
        let mut allowed_drift = 0.0;
        if let Some([of_a, of_b]) = self.is_on_sides.then(|| self.side_radii(on_a, on_b)).flatten()
        {
            // The sides curve away from their support edges, and meet between them.
            let sag = 0.5 * drift.length_squared() / (of_a + of_b);
            let share = of_a / (of_a + of_b);
            (on_a, along) = (on_a + (drift - normal * sag) * share, along + sag);
            allowed_drift = MAX_DRIFT * (of_a + of_b);
        } else if D == 3 {
            on_a = pair.shared_point(on_a, drift);
            if pair.a.radius.lesser(pair.b.radius) > 0.0 {
                allowed_drift = MAX_DRIFT * pair.radii();
            }
        }
        let is_near = along <= cutoff + PRECISION * self.size
            && magnitude(drift) <= allowed_drift + 2.0 * self.slack();
        // The last slot is kept for the witness.
        if is_near && self.contacts.len() + 1 < N {
            let separation = along.clamped(self.request.separation, cutoff);
            self.merge(ContactPoint { middle: on_a + normal * (0.5 * along), separation, id });
        }
    }

    /// How the sides curve at a point of each core, unless both are sharp there.
    fn side_radii(&self, on_a: Wide<D>, on_b: Wide<D>) -> Option<[f64; 2]> {
        let pair = self.request.pair;
        let of_a = pair.a.core.side_radius(on_a) + pair.a.radius;
        let of_b = pair.b.core.side_radius(pair.unplace(on_b)) + pair.b.radius;
        (of_a + of_b > 0.0).then_some([of_a, of_b])
    }

    /// Moves points along the normal, from the planes of bases to the faces under them.
    #[inline(never)]
    fn on_true_surfaces(&self, on_a: Wide<D>, on_b: Wide<D>) -> [Wide<D>; 2] {
        let (&Request { pair, normal, .. }, slack) = (self.request, 2.0 * EPSILON * self.size);
        let (in_b, towards_a) = (pair.unplace(on_b), pair.rotation.unrotate(-normal));
        let of_a = self.bases[0].map(|base| pair.a.core.rise_of_base(&base, on_a, normal, slack));
        let of_b =
            self.bases[1].map(|base| pair.b.core.rise_of_base(&base, in_b, towards_a, slack));
        [on_a + normal * of_a.unwrap_or(0.0), on_b - normal * of_b.unwrap_or(0.0)]
    }

    #[inline(always)]
    fn merge(&mut self, contact: ContactPoint<D>) {
        let is_near = |other: &&mut ContactPoint<D>| {
            magnitude(other.middle - contact.middle) <= 2.0 * self.bias
        };
        match self.contacts.iter_mut().find(is_near) {
            // The earlier id stays, but a separation holds only at its own place.
            Some(earlier) if contact.separation < earlier.separation => {
                *earlier = ContactPoint { id: earlier.id, ..contact }
            }
            Some(_) => {}
            None => self.contacts.push(contact),
        }
    }

    /// Adds the witness if no point is as deep, naming it by the patches' `edges` and `faces`, and
    /// moves the best points to `chosen`. With no witness to add, it chooses none.
    #[inline(always)]
    pub fn finish(
        &mut self,
        [a, b]: &[SupportEdge<D>; 2],
        faces: [Option<u32>; 2],
        chosen: &mut ContactPoints<D>,
    ) {
        let Request { normal, separation, witness, slack, .. } = *self.request;
        let tolerance = 4.0 * EPSILON * self.size + slack;
        // A round shape can rest exactly on a corner or an edge of a patch, where rounding would pick
        // among the names that clipping gives. The witness has the true one.
        if self.contacts.len() == 1 && witness.is_some() && self.request.pair.radii() > 0.0 {
            self.contacts.clear();
        }
        let mut least = self
            .contacts
            .iter()
            .fold(f64::INFINITY, |least, contact| contact.separation.lesser(least));
        if least > separation + tolerance {
            let Some(on_a) = witness else { return };
            let on_b = on_a + normal * separation;
            let id = FeatureId::new(
                a.feature_at(on_a, tolerance, faces[0]),
                b.feature_at(on_b, tolerance, faces[1]),
            );
            let contact =
                ContactPoint { middle: on_a + normal * (0.5 * separation), separation, id };
            if self.contacts.is_empty() {
                return chosen.push(contact);
            }
            // On a curved core, the witness may share its features with another point.
            self.contacts.retain(|other| other.id != id);
            self.merge(contact);
            least = separation;
        }
        // Of points that only rounding tells apart, the first is the deepest in every frame.
        let tie = least + 2.0 * EPSILON * self.span;
        let deepest =
            self.contacts.iter().position(|contact| contact.separation <= tie).unwrap_or(0);
        self.contacts[deepest].separation = separation;
        if self.contacts.len() <= 2 * (D - 1) {
            self.contacts.iter().for_each(|&contact| chosen.push(contact));
        } else {
            reduce_points(&self.contacts, deepest, normal, chosen);
        }
    }
}

/// Keeps the deepest point, the farthest from it, and in 3D the two that then add the most area.
pub fn reduce_points<const D: usize>(
    contacts: &[ContactPoint<D>],
    deepest: usize,
    normal: Wide<D>,
    chosen: &mut ContactPoints<D>,
) {
    let mut take_best = |score: &dyn Fn(Wide<D>) -> f64| {
        let (mut best, mut to_beat) = (None, 0.0);
        for contact in contacts {
            let score = score(contact.middle);
            if score > to_beat {
                // A later point must be clearly better, or rounding would pick among equals.
                (best, to_beat) = (Some(contact), score * 1.001);
            }
        }
        chosen.extend(best.copied());
        best.map(|contact| contact.middle)
    };
    let area = |a: Wide<D>, b: Wide<D>, c: Wide<D>| cross(b - a, c - a).dot(normal.resized());
    let first = contacts[deepest].middle;
    take_best(&|point| f64::from(point == first));
    let Some(second) = take_best(&|point| cross(point - first, normal).length_squared()) else {
        return;
    };
    if D == 2 {
        return;
    }
    let Some(third) = take_best(&|point| area(first, second, point).abs()) else { return };
    let [a, b] = if area(first, second, third) > 0.0 { [first, second] } else { [second, first] };
    take_best(&|point| {
        area(b, a, point).greater(area(third, b, point)).greater(area(a, third, point))
    });
}
