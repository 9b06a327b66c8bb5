//! Casts of two pieces, between the caller's A and B and the level and the body.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results;
use collide8_geometry::{CastOptions, QueryError, ShapeHit, StartPolicy};

use super::pair::{Contact, PiecePair};
use super::scene::Scene;
use crate::convex::{Dim, Dimension, find_shape_hit};
use crate::precise::vector::{Wide, wide};

/// Whether a cast ends at the first touch of any pieces that face each other. If not, it slides.
#[inline]
pub fn stops_at_any_touch(options: &CastOptions) -> bool {
    matches!(options.start_policy(), StartPolicy::Report | StartPolicy::Deepest)
        && options.encroachment() == 0.0
}

impl<'a, const D: usize> Scene<'a, D> {
    /// Turns a direction out of the level into one from A to B, and back.
    #[inline(always)]
    pub fn towards_b(&self, normal: Wide<D>) -> Wide<D> {
        if self.smaller == 1 { normal } else { Wide::ZERO - normal }
    }

    /// The margin within which a sliding cast looks for what the body starts on. It takes in the
    /// pieces that only rounding parts from it, and those that a usual lift could reach.
    pub fn start_margin(&self) -> f32 {
        (0.02 * self.body().reach() + 16.0 * f64::from(f32::EPSILON) * self.level_size) as f32
    }

    /// How the body moves, as the level sees it, when B moves by `translation`.
    #[inline(always)]
    pub fn body_motion(&self, translation: [f32; D]) -> Wide<D> {
        self.towards_b(wide(translation))
    }

    /// A hit as a contact with the body moved by `travel`, and the tolerance there.
    pub fn contact_of_hit(
        &self,
        pair: &PiecePair<'_, D>,
        hit: &ShapeHit<D>,
        travel: Wide<D>,
    ) -> (Contact<D>, f64) {
        let normal = self.towards_b(wide(hit.normal().unwrap_or([0.0; D])));
        let on_a = wide(hit.offset()) + wide(self.ordered(pair)[0].pose.position());
        let witness = if self.smaller == 1 { on_a } else { on_a + travel };
        let tolerance = pair.tolerance + 4.0 * f64::from(f32::EPSILON) * travel.length();
        (pair.moved(travel).on_edge(normal, witness), tolerance)
    }

    /// The convex hit of two pieces, as that of their shapes.
    pub fn report_hit(
        &self,
        pair: &PiecePair<'_, D>,
        hit: ShapeHit<D>,
        motion: Wide<D>,
    ) -> ShapeHit<D> {
        let face = pair.level.face_towards(pair.body.center + motion * f64::from(hit.fraction()));
        let face = face.map_or(Wide::ZERO, |face| self.towards_b(face));
        let [a, b] = self.ordered(pair);
        self.report(
            results::with_face_normal(hit, face.narrowed()),
            a.pose.position(),
            [a.part, b.part],
        )
    }

    /// A contact as a hit at the start.
    pub fn report_start(&self, pair: &PiecePair<'_, D>, contact: &Contact<D>) -> ShapeHit<D> {
        let (origin, depth) =
            (Vector(self.ordered(pair)[0].pose.position()), contact.depth.greater(0.0));
        let on_body = contact.witness - contact.normal * depth;
        let offset = [on_body, contact.witness][self.smaller] - origin.widened();
        let normal = self.towards_b(contact.normal).narrowed();
        let hit = results::shape_hit(normal, None, origin, offset.narrowed(), depth as f32, 0);
        self.report_hit(pair, hit, Wide::ZERO)
    }
}

impl<const D: usize> Scene<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The convex cast of two pieces.
    pub fn cast(
        &self,
        pair: &PiecePair<'_, D>,
        translation: [f32; D],
        options: &CastOptions,
    ) -> Result<Option<ShapeHit<D>>, QueryError> {
        let [a, b] = self.ordered(pair);
        find_shape_hit(a.form.shape(), &a.pose, b.form.shape(), &b.pose, translation, options)
    }

    /// The hit on a piece that the body is clear of, if `lift` takes it into that. In a gap that is too low no
    /// lift frees the body, and a piece that the lifted body starts in would never stop it.
    pub fn hit_if_squeezed(
        &self,
        (pair, own): (&PiecePair<'_, D>, &Contact<D>),
        lift: Wide<D>,
        (translation, options): ([f32; D], &CastOptions),
    ) -> Result<Option<ShapeHit<D>>, QueryError> {
        if own.depth >= 0.0 || pair.moved(lift).penetration().is_none() {
            return Ok(None);
        }
        let plain = CastOptions::default().with_max_fraction(options.max_fraction());
        let motion = self.body_motion(translation);
        let is_met = |hit: &ShapeHit<D>| {
            !hit.started_in_overlap() && self.faces_after(pair, motion * hit.fraction().into())
        };
        let hit = self.cast(pair, translation, &plain)?.filter(is_met);
        Ok(hit.map(|hit| self.report_hit(pair, hit, motion)))
    }
}

/// The hit of a body that was lifted by as far as it may encroach, as that of the true one.
pub fn sunk_by<const D: usize>(hit: ShapeHit<D>, lift: Wide<D>) -> ShapeHit<D> {
    let normal = wide(hit.normal().unwrap_or([0.0; D]));
    results::with_depth(hit, lift.dot(normal).abs() as f32)
}

/// Whether two hits of one cast are on the same feature, as their normals are within 8 degrees.
pub fn is_same_touch<const D: usize>(a: &ShapeHit<D>, b: &ShapeHit<D>) -> bool {
    a.normal().zip(b.normal()).is_some_and(|(a, b)| Vector(a).dot(Vector(b)) > 0.99)
}
