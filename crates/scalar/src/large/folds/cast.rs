//! Shape casts.

use collide8_geometry::internal::{self, Real, Vector, require};
use collide8_geometry::{CastOptions, QueryError, ShapeHit, StartPolicy};

use super::fold::Fold;
use super::judge::{Meeting, outward};
use crate::convex::{Dim, Dimension, find_manifold, find_shape_hit};
use crate::large::piece::Piece;
use crate::large::scene::{Neighbours, Pieces, Scene};
use crate::large::seams::{TILT, View};
use crate::precise::vector::{Wide, wide};

/// The first hit on any piece, but for ghosts.
pub struct FirstHit<const D: usize> {
    /// The translation of B.
    pub translation: [f32; D],
    options: CastOptions,
    /// Whether any hit will do.
    takes_any: bool,
    first: Option<ShapeHit<D>>,
    /// Whether that is a ghost at the start, for want of anything better.
    is_ghost: bool,
}

impl<const D: usize> FirstHit<D>
where
    Dim<D>: Dimension<D>,
{
    /// For the earliest hit, or if it `takes_any` for the first that it is given.
    pub fn new(translation: [f32; D], options: CastOptions, takes_any: bool) -> Self {
        Self { translation, options, takes_any, first: None, is_ghost: false }
    }

    /// The options for each pair of pieces. What a start in contact means is decided afterwards.
    pub fn piece_options(&self) -> CastOptions {
        CastOptions::default().with_max_fraction(self.options.max_fraction())
    }

    /// Whether the cast ends at the first touch of any pieces that face each other. If not, B may
    /// slide through those that it starts in, and past their seams.
    #[inline]
    pub fn stops_at_any_touch(&self) -> bool {
        matches!(self.options.start_policy(), StartPolicy::Report | StartPolicy::Deepest)
            && self.options.encroachment() == 0.0
    }

    fn cast(
        &self,
        [a, b]: Pieces<'_, '_, D>,
        options: &CastOptions,
    ) -> Result<Option<ShapeHit<D>>, QueryError> {
        find_shape_hit(a.form.shape(), &a.pose, b.form.shape(), &b.pose, self.translation, options)
    }

    /// Whether B moves against a normal out of A by more than the tilt that a seam may keep.
    fn approaches(&self, normal: Wide<D>) -> bool {
        let translation = wide(self.translation);
        normal.dot(translation) < -3.0 * TILT * translation.length()
    }

    /// What the start policy makes of pieces that start in contact, and whether that is a ghost.
    fn at_start(
        &self,
        meeting: &Meeting<'_, '_, D>,
        touch: ShapeHit<D>,
    ) -> Result<Option<(ShapeHit<D>, bool)>, QueryError> {
        let must_approach = match self.options.start_policy() {
            StartPolicy::Miss => return Ok(None),
            StartPolicy::IgnoreUnlessApproaching => true,
            StartPolicy::Deepest => false,
            _ => return Ok(Some((touch, false))),
        };
        let ([a, b], margin) = (meeting.pieces, meeting.noise as f32);
        let manifold = find_manifold(a.form.shape(), &a.pose, b.form.shape(), &b.pose, margin)?;
        let mut patch = meeting.patch(&manifold.ok_or(QueryError::NotConverged)?);
        let mut is_ghost = false;
        match meeting.is_ghost(&patch).then(|| meeting.mended(&patch, meeting.noise)) {
            Some(Some(mended)) => patch = mended,
            Some(None) => is_ghost = true,
            // At a corner there are many normals, and the convex cast knows if all are approached.
            None if must_approach && self.cast(meeting.pieces, &self.options)?.is_none() => {
                return Ok(None);
            }
            None => {}
        }
        let (normal, deepest) = (patch.heading.normal, patch.deepest());
        if must_approach && (is_ghost || !self.approaches(normal)) {
            return Ok(None);
        }
        let origin = Vector(a.pose.position());
        let offset = deepest.middle - normal * (0.5 * deepest.separation) - origin.widened();
        let (depth, steps) = ((-deepest.separation).greater(0.0) as f32, touch.iterations());
        let hit =
            internal::shape_hit(normal.narrowed(), None, origin, offset.narrowed(), depth, steps);
        Ok(Some((hit, is_ghost)))
    }

    /// A hit after the start, unless it is on a piece that B slides over. On a seam it takes the
    /// normal of a face.
    fn under_way(&self, meeting: &Meeting<'_, '_, D>, hit: ShapeHit<D>) -> Option<ShapeHit<D>> {
        let ([a, b], normal) = (meeting.pieces, wide(hit.normal()?));
        if self.stops_at_any_touch() && a.radius + b.radius > 0.0 {
            // The first touch of a round shape has one normal only.
            return Some(hit);
        }
        let travel = wide(self.translation) * f64::from(hit.fraction());
        let noise = meeting.noise + 4.0 * f64::from(f32::EPSILON) * travel.length();
        for side in meeting.seamed_sides() {
            // Each shape is looked at where it started.
            let on_a = wide(hit.offset()) + wide(a.pose.position());
            let on_b = on_a - normal * f64::from(hit.depth()) - travel;
            let (point, eye) = [(on_a, b.center + travel), (on_b, a.center - travel)][side];
            let (view, normal) = (View { eye, noise, ..meeting.view(side) }, outward(side, normal));
            if !view.is_hidden(point, normal, |_| true) {
                continue;
            }
            let slides_along = |face| !self.approaches(outward(side, face));
            if !self.stops_at_any_touch()
                && view
                    .is_hidden(point, normal, |neighbour| view.is_behind(neighbour, slides_along))
            {
                return None;
            }
            // A round shape meets a face and the edge beside it at once, but for rounding. The edge's
            // normal is then right, and this piece's face is round the corner.
            let is_met = |neighbour: &Piece<'_, D>| {
                let mut is_met = false;
                neighbour.for_each_face_seen_from(eye, |_, face, _| {
                    is_met |= face.dot(normal) > 0.999 && !slides_along(face);
                });
                is_met
            };
            if a.radius + b.radius > 0.0 && view.is_hidden(point, normal, is_met) {
                continue;
            }
            let mut mended = hit;
            view.piece.for_each_face_seen_from(eye, |_, face, level| {
                let is_open =
                    || view.piece.corners().is_some() || !view.is_hidden(point, face, |_| true);
                if point.dot(face) >= level - noise && !slides_along(face) && is_open() {
                    mended = internal::with_normal(hit, outward(side, face).narrowed());
                }
            });
            return Some(mended);
        }
        Some(hit)
    }

    #[inline]
    fn is_better(&self, hit: &ShapeHit<D>, is_ghost: bool) -> bool {
        let rank = |hit: &ShapeHit<D>, is_ghost| {
            (hit.fraction(), !hit.started_in_overlap(), is_ghost, -hit.depth())
        };
        self.first.is_none_or(|first| rank(hit, is_ghost) < rank(&first, self.is_ghost))
    }
}

impl<const D: usize> Fold<D> for FirstHit<D>
where
    Dim<D>: Dimension<D>,
{
    type Answer = Option<ShapeHit<D>>;
    type Output = Option<ShapeHit<D>>;

    #[inline]
    fn start(&mut self, scene: &Scene<'_, D>) -> Result<(), QueryError> {
        self.first = None;
        require(Vector(self.translation).is_in_range(), QueryError::InvalidTranslation)?;
        self.options.validate()?;
        scene.require_a_solid()
    }

    fn ask(&self, pieces: Pieces<'_, '_, D>) -> Result<Self::Answer, QueryError> {
        self.cast(pieces, &self.piece_options())
    }

    #[inline]
    fn take(
        &mut self,
        scene: &Scene<'_, D>,
        pieces: Pieces<'_, '_, D>,
        answer: &Self::Answer,
        neighbours: &dyn Neighbours<D>,
    ) -> Result<(), QueryError> {
        let matters = |hit: &ShapeHit<D>| self.limit().is_some_and(|limit| hit.fraction() <= limit);
        let Some(mut hit) = answer.filter(|hit| matters(hit) && scene.face_each_other(pieces))
        else {
            return Ok(());
        };
        if hit.started_in_overlap() && self.options.encroachment() > 0.0 {
            let options = self.options.with_start_policy(StartPolicy::Report);
            let Some(deeper) = self.cast(pieces, &options)? else { return Ok(()) };
            hit = deeper;
        }
        let meeting = Meeting::new(scene, pieces, neighbours);
        let found = match hit.started_in_overlap() {
            true => self.at_start(&meeting, hit)?,
            false => self.under_way(&meeting, hit).map(|hit| (hit, false)),
        };
        let Some((hit, is_ghost)) = found.filter(|(hit, is_ghost)| self.is_better(hit, *is_ghost))
        else {
            return Ok(());
        };
        let ([a, b], side) = (pieces, 1 - scene.smaller);
        let travel = outward(side, wide(self.translation)) * f64::from(hit.fraction());
        let face = pieces[side].face_towards(pieces[1 - side].center + travel);
        let hit =
            internal::with_face_normal(hit, outward(side, face.unwrap_or(Wide::ZERO)).narrowed());
        self.first = Some(scene.report(hit, a.pose.position(), [a.part, b.part]));
        self.is_ghost = is_ghost;
        Ok(())
    }

    #[inline]
    fn limit(&self) -> Option<f32> {
        match &self.first {
            None => Some(self.options.max_fraction()),
            Some(hit) => (hit.normal().is_some() && !self.takes_any).then_some(hit.fraction()),
        }
    }

    #[inline]
    fn finish(&mut self, _: &Scene<'_, D>) -> &Self::Output {
        &self.first
    }
}
