//! What a cast makes of the contacts that its body starts in.
//!
//! A body that starts a little way into a floor would run into the edge of each next piece. So a
//! sliding cast lifts it clear of its contacts by the least push. Wherever the lifted body is free,
//! the true one is no deeper than it started. A piece that the plane of a contact covers cannot stop
//! it at all, unless it moves into that plane.
//!
//! A body that may encroach on a plane is cast once more, lifted by that much, at the pieces under it.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{self, Real, Wide};
use collide8_geometry::internal::results;
use collide8_geometry::{CastOptions, ShapeHit, StartPolicy};
use collide8_scalar::internal::{Contact, PiecePair, Scene, least_push, stops_at_any_touch};
use collide8_scalar::{Dim, Dimension};

use super::correct::{Corrector, HalfSpaces};
use super::level::{Level, can_push};
use super::select::Selection;
use crate::narrow::query::Answer;

/// More planes would only spare a few more pieces their casts.
const MAX_PLANES: usize = 6;

/// A contact that the body does not move into, or that it encroaches on.
#[derive(Clone, Copy)]
struct Plane<const D: usize> {
    normal: Wide<D>,
    depth: f64,
    /// The slope that rounding can give it.
    slope: f64,
    /// How deep the body may encroach; zero if it does not move into the plane.
    room: f64,
}

impl<const D: usize> Plane<D> {
    /// Whether it parts two pieces, of which the body has been moved by `lift`. Pieces that start apart
    /// cannot encroach.
    #[inline]
    fn covers(&self, pair: &PiecePair<'_, D>, lift: Wide<D>) -> bool {
        let &Self { normal, depth, slope, room } = self;
        let reach = (pair.level.center - pair.body.center).length() + pair.level.span;
        let (own, slack) = (pair.depth(normal) + lift.dot(normal), pair.tolerance + slope * reach);
        own <= depth + slack && (room == 0.0 || own >= -slack)
    }
}

/// What a cast does about encroachment.
#[derive(Clone, Copy, PartialEq)]
enum Encroaching {
    No,
    /// It passes the pieces that the body encroaches on.
    Passing,
    /// It meets only those, and is lifted by as far as it may sink into them.
    Sunk,
}

/// How a cast begins. Each hit comes with the number of its member.
#[derive(Clone)]
pub struct Slide<const D: usize> {
    /// The hit at the start, which ends the cast.
    pub stopped: Option<(u32, ShapeHit<D>)>,
    /// The first hit that the lifted body cannot find: on a piece that it encroaches on, or is lifted into.
    pub unlifted: Option<(u32, ShapeHit<D>)>,
    /// The least push that takes the body clear of its contacts.
    pub lift: Wide<D>,
    /// The fraction from which the body is clear of its contacts without the lift.
    pub leaves_at: f64,
    /// Whether the lift only clears rounding. Even that puts off a hit that grazes.
    pub is_slight: bool,
    planes: ArrayVec<Plane<D>, MAX_PLANES>,
    encroaching: Encroaching,
}

impl<const D: usize> Slide<D>
where
    Dim<D>: Dimension<D>,
{
    /// That of a body that starts on nothing.
    pub const NONE: Self = Self {
        stopped: None,
        unlifted: None,
        lift: Wide::ZERO,
        leaves_at: f64::INFINITY,
        is_slight: false,
        planes: ArrayVec::new_const(),
        encroaching: Encroaching::No,
    };

    /// Whether a touch of two pieces does not stop the lifted body.
    #[inline]
    pub fn passes(&self, pair: &PiecePair<'_, D>) -> bool {
        if self.encroaching != Encroaching::No {
            return self.passes_encroaching(pair);
        }
        self.planes.iter().any(|plane| plane.covers(pair, self.lift))
    }

    #[cold]
    fn passes_encroaching(&self, pair: &PiecePair<'_, D>) -> bool {
        let covering = self.planes.iter().filter(|plane| plane.covers(pair, self.lift));
        let least_room = covering.map(|plane| plane.room).reduce(f64::lesser);
        let can_stop = match self.encroaching {
            Encroaching::Sunk => least_room.is_some_and(|room| room > 0.0),
            _ => least_room.is_none(),
        };
        // A piece that the body starts in has a cast of its own.
        !can_stop || pair.moved(-self.lift).penetration().is_some()
    }

    /// The cast at the pieces that the body encroaches on, if there are any.
    pub fn sunk(&self) -> Option<Self> {
        (self.encroaching == Encroaching::Passing).then(|| {
            let encroached = self.planes.iter().filter(|plane| plane.room > 0.0);
            let rooms: ArrayVec<_, MAX_PLANES> =
                encroached.map(|it| (it.normal, it.room)).collect();
            Self { lift: least_push(&rooms), encroaching: Encroaching::Sunk, ..self.clone() }
        })
    }

    fn add_plane(&mut self, pair: &PiecePair<'_, D>, contact: &Contact<D>, room: f64) {
        let &Contact { normal, depth, .. } = contact;
        if self.planes.is_full() {
            self.planes.remove(0);
        }
        self.planes.push(Plane { normal, depth, slope: pair.slope_tolerance(), room });
    }

    fn note_unlifted(&mut self, (member, hit): (u32, ShapeHit<D>)) {
        if self.unlifted.is_none_or(|(_, old)| hit.fraction() < old.fraction()) {
            self.unlifted = Some((member, hit));
        }
    }

    /// The same planes, for a body that is not lifted.
    pub fn without_lift(&self) -> Self {
        Self { lift: Wide::ZERO, leaves_at: f64::INFINITY, is_slight: false, ..self.clone() }
    }
}

impl<const D: usize> Selection<'_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    /// How a cast begins in which B moves by `translation`.
    pub fn slide(&self, translation: [f32; D], options: &CastOptions) -> Answer<Slide<D>> {
        let (mut slide, motion) = (Slide::NONE, self.level.trees.scene.body_motion(translation));
        if self.touches_at_start(&mut slide, translation, options)? && slide.stopped.is_none() {
            slide.stopped = self.hit_at_start(translation, options)?;
        }
        if slide.stopped.is_some() || stops_at_any_touch(options) {
            return Ok(slide);
        }

        // Where half-spaces contradict each other the later win, so those that touch go last.
        let (mut clearances, mut tolerance, mut stays_in) = (HalfSpaces::new(), 0.0, false);
        for &index in &self.ghosts {
            let pair = self.pair(index);
            tolerance = pair.tolerance.greater(tolerance);
            let own = &self.candidates.list[index].own;
            if !approaches(&pair, own.normal, motion) {
                slide.add_plane(&pair, own, 0.0);
            }
        }
        for accepted in self.accepted.iter().rev() {
            let pair = self.pair(accepted.index);
            let contact @ Contact { normal, depth, .. } =
                as_slid_on(&pair, &accepted.contact, motion);
            let room =
                f64::from(options.encroachment()).lesser(pair.level.radius + pair.body.radius);
            tolerance = pair.tolerance.greater(tolerance);
            let is_approached = approaches(&pair, normal, motion);
            let sinks = is_approached && depth >= 0.0;
            let encroaches = sinks && room > depth;
            stays_in |= sinks;
            if encroaches {
                slide.add_plane(&pair, &contact, room);
                slide.encroaching = Encroaching::Passing;
            } else if !is_approached {
                slide.add_plane(&pair, &contact, 0.0);
            }
            if encroaches || !(sinks && options.start_policy() == StartPolicy::Miss) {
                clearances.push((normal, depth + 2.0 * pair.tolerance));
            }
        }
        slide.lift = least_push(&clearances);
        // A piece that the lifted body starts in would never stop it, though it has no contact.
        let list = &self.candidates.list;
        let is_bare = |&index: &usize| list[index].own.depth >= 0.0 && !self.is_covered(index);
        let touching = (0..list.len()).filter(is_bare).filter(|_| !stays_in);
        let others = self.ghosts.iter().copied().chain(touching);
        // Making room for one may lift it into another, so they are gone through twice.
        for index in others.clone().chain(others) {
            if !clearances.is_full()
                && let Some(clearance) =
                    self.pair(index).clearance_after(&list[index].own, slide.lift)
            {
                clearances.insert(0, clearance);
                slide.lift = least_push(&clearances);
            }
        }
        // A plane that the lift crosses says nothing of the lifted body.
        let lift = slide.lift;
        slide.planes.retain(|plane| plane.depth >= 0.0 || lift.dot(plane.normal) >= plane.depth);
        for candidate in list.iter().filter(|it| lift.dot(it.own.normal) < it.own.depth.lesser(0.0))
        {
            let (pair, (member, trees)) =
                (self.pieces.pair(candidate.place), self.pieces.member(candidate.place));
            if !slide.without_lift().passes(&pair)
                && let Some(hit) = trees.scene.hit_if_squeezed(
                    (&pair, &candidate.own),
                    lift,
                    (translation, options),
                )?
            {
                slide.note_unlifted((*member, hit));
            }
        }
        if slide.lift != Wide::ZERO {
            slide.is_slight = slide.lift.length() <= 4.0 * tolerance;
            let leaves_at =
                |&(normal, depth): &(Wide<D>, f64)| depth / normal.dot(motion).greater(0.0);
            slide.leaves_at =
                clearances.iter().filter(|it| it.1 > 0.0).map(leaves_at).fold(0.0, f64::greater);
        }
        Ok(slide)
    }

    /// Whether two pieces start in contact and cannot encroach. It notes the hits of those that can,
    /// and the start itself if that is what the policy reports.
    fn touches_at_start(
        &self,
        slide: &mut Slide<D>,
        translation: [f32; D],
        options: &CastOptions,
    ) -> Answer<bool> {
        let mut touching = self.candidates.list.iter().filter(|it| it.own.depth >= 0.0);
        let reports = options.start_policy() == StartPolicy::Report;
        if options.encroachment() == 0.0 && !reports {
            return Ok(touching.next().is_some());
        }
        let (plain, mut touches) = (options.with_start_policy(StartPolicy::Report), false);
        for candidate in touching {
            let (pair, (member, trees)) =
                (self.pieces.pair(candidate.place), self.pieces.member(candidate.place));
            if self.pieces.pairs[candidate.place].is_exit {
                touches = true;
                continue;
            }
            let Some(hit) = trees.scene.cast(&pair, translation, &plain)? else { continue };
            let motion = trees.scene.body_motion(translation);
            let found = (*member, trees.scene.report_hit(&pair, hit, motion));
            touches |= hit.started_in_overlap();
            if hit.started_in_overlap() && reports {
                slide.stopped = Some(found);
                break;
            } else if !hit.started_in_overlap() {
                slide.note_unlifted(found);
            }
        }
        Ok(touches)
    }

    /// The deepest contact at which the start policy stops the cast.
    fn hit_at_start(
        &self,
        translation: [f32; D],
        options: &CastOptions,
    ) -> Answer<Option<(u32, ShapeHit<D>)>> {
        let (mut deepest, mut hit) = (-1.0, None);
        for accepted in self.accepted.iter().filter(|it| it.contact.depth >= 0.0) {
            let (candidate, contact) = (&self.candidates.list[accepted.index], &accepted.contact);
            let (pair, (member, trees)) =
                (self.pair(accepted.index), self.pieces.member(candidate.place));
            let (scene, policy) = (&trees.scene, options.start_policy());
            let motion = scene.body_motion(translation);
            // At a corner there are many normals, and the convex cast knows if all are approached.
            let stops = contact.depth > deepest
                && (policy == StartPolicy::Deepest
                    || policy == StartPolicy::IgnoreUnlessApproaching
                        && approaches(&pair, as_slid_on(&pair, contact, motion).normal, motion)
                        && (contact.normal != candidate.own.normal
                            || self.pieces.pairs[candidate.place].is_exit
                            || scene.cast(&pair, translation, options)?.is_some()));
            if stops {
                (deepest, hit) =
                    (contact.depth, Some((*member, scene.report_start(&pair, contact))));
            }
        }
        Ok(hit)
    }
}

fn approaches<const D: usize>(pair: &PiecePair<'_, D>, normal: Wide<D>, motion: Wide<D>) -> bool {
    normal.dot(motion) < -pair.slope_tolerance() * motion.length()
}

/// A contact, or the face beside it if the motion only approaches the contact.
fn as_slid_on<const D: usize>(
    pair: &PiecePair<'_, D>,
    contact: &Contact<D>,
    motion: Wide<D>,
) -> Contact<D> {
    let face =
        approaches(pair, contact.normal, motion).then(|| pair.face_beside(contact)).flatten();
    face.filter(|face| !approaches(pair, face.normal, motion)).unwrap_or(*contact)
}

/// A polytope that lands on a seam has many normals there. It takes that of an open face.
pub fn on_open_face<'a, const D: usize>(
    level: &Level<'a, D>,
    scene: &Scene<'a, D>,
    pair: &PiecePair<'a, D>,
    (hit, motion): (ShapeHit<D>, Wide<D>),
) -> ShapeHit<D>
where
    Dim<D>: Dimension<D>,
{
    let is_on_face = |normal| math::wide(normal).dot(pair.level.front).abs() > 1.0 - 1e-7;
    let has_one_normal = pair.level.radius + pair.body.radius > 0.0;
    if has_one_normal
        || hit
            .normal()
            .is_none_or(|normal| is_on_face(normal) && scene.body().composite().is_none())
    {
        return hit;
    }
    let travel = motion * f64::from(hit.fraction());
    let (Contact { mut normal, depth, witness, .. }, tolerance) =
        scene.contact_of_hit(pair, &hit, travel);
    let (level, pair) = (&level.moved(travel), PiecePair { tolerance, ..pair.moved(travel) });
    if can_push(scene, &pair.level, normal)
        && level.rising(&pair, witness, normal).is_none()
        && !level.body_hides(&pair, || witness - normal * depth, -normal)
    {
        return hit;
    }
    let (corrector, mut least) = (Corrector { level, scene, pair }, depth + 8.0 * tolerance);
    pair.level.for_each_face(|face| {
        if face.dot(motion) < 0.0
            && pair.depth(face) < least
            && corrector.is_admissible_near(face, witness)
        {
            (normal, least) = (face, pair.depth(face));
        }
    });
    results::with_normal(hit, scene.towards_b(normal).narrowed())
}
