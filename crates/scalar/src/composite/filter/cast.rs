//! Shape casts at a level.
//!
//! A body that starts a little way into a floor would run into the edge of each next piece. So a
//! sliding cast first finds its contacts at the start, and lifts the body clear of them by the least
//! push. Wherever the lifted body is free, the true one is no deeper than it started. A piece that
//! the plane of a contact covers cannot stop it at all, unless it moves into that plane.
//!
//! A body that may encroach on a plane is cast once more, lifted by that much, at the pieces under it.

use alloc::vec::Vec;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::{self, require};
use collide8_geometry::{CastOptions, QueryError, ShapeHit, StartPolicy};

use super::neighbours::Surroundings;
use super::select::{Candidate, Selection};
use crate::composite::hit::{is_same_touch, stops_at_any_touch, sunk_by};
use crate::composite::pair::{Contact, PiecePair};
use crate::composite::push::least_push;
use crate::composite::scene::Scene;
use crate::convex::{Dim, Dimension};
use crate::precise::vector::Wide;

/// Two pieces with their convex hit.
type PieceHit<'a, const D: usize> = (PiecePair<'a, D>, ShapeHit<D>);

/// The first hit on any piece.
pub fn first_hit<const D: usize>(
    scene: &Scene<'_, D>,
    translation: [f32; D],
    options: &CastOptions,
) -> Result<Option<ShapeHit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    require(Vector(translation).is_in_range(), QueryError::InvalidTranslation)?;
    options.validate()?;
    scene.require_a_solid()?;
    let cast =
        Cast { scene, translation, options: *options, motion: scene.body_motion(translation) };
    let buried = scene.buried_by_all();
    if let (Some(buried), StartPolicy::Report) = (buried, options.start_policy()) {
        return Ok(Some(buried.hit(scene)));
    }
    let margin = scene.start_margin();
    let mut contacts = Selection::new(scene, margin)?;
    let mut encroached = None;
    let touching = cast.still_touching(&contacts, &mut encroached)?;
    if let (Some((pair, hit)), StartPolicy::Report) = (touching, options.start_policy()) {
        return Ok(Some(scene.report_hit(&pair, hit, cast.motion)));
    } else if (touching.is_some() || buried.is_some())
        && let Some(hit) = cast.hit_at_start(&contacts)?
    {
        return Ok(Some(hit));
    }

    let mut slide = cast.slide(&contacts);
    if slide.lift.length() > f64::from(margin) {
        // The lift must not press the body into a piece that was too far away to be seen.
        let wider = 2.0 * slide.lift.length() as f32;
        contacts = Selection::new(scene, wider)?;
        slide = cast.slide(&contacts);
        if slide.lift.length() > f64::from(wider) {
            // The body is squeezed, and so long a lift would take it past what it can hit.
            slide.lift = Wide::ZERO;
        }
    }
    let first_touch = |lift| cast.first_touch(lift, |pair| !slide.passes(pair, lift));
    let mut first = first_touch(slide.lift)?;
    if first.is_some_and(|hit| slide.has_left(cast.motion * f64::from(hit.fraction()))) {
        first = first_touch(Wide::ZERO)?;
    } else if let Some(lifted) = first.filter(|_| slide.is_slight()) {
        first = first_touch(Wide::ZERO)?.filter(|hit| is_same_touch(hit, &lifted)).or(first);
    }
    let encroached = encroached.map(|(pair, hit)| scene.report_hit(&pair, hit, cast.motion));
    let mut hits = Vec::from([encroached, first]);
    if !slide.encroached.is_empty() {
        let rooms = slide.encroached.iter().map(|plane| (plane.contact.normal, plane.room));
        let lift = least_push(&rooms.collect::<Vec<_>>());
        let sunk = cast.first_touch(lift, |pair| slide.sinks_into(pair, lift))?;
        hits.push(sunk.map(|hit| sunk_by(hit, lift)));
    }
    for Candidate { pair, own, .. } in &contacts.candidates {
        if slide.lift.dot(own.normal) < own.depth && !slide.passes(pair, Wide::ZERO) {
            hits.push(scene.hit_if_squeezed((pair, own), slide.lift, (translation, options))?);
        }
    }
    Ok(hits.into_iter().flatten().min_by(|a, b| a.fraction().total_cmp(&b.fraction())))
}

fn earlier<'a, const D: usize>(
    first: Option<PieceHit<'a, D>>,
    second: Option<PieceHit<'a, D>>,
) -> Option<PieceHit<'a, D>> {
    second
        .filter(|second| first.is_none_or(|first| second.1.fraction() < first.1.fraction()))
        .or(first)
}

/// A contact that the body starts on.
struct Plane<const D: usize> {
    contact: Contact<D>,
    /// The slope that rounding can give it.
    slope: f64,
    /// How deep the body may encroach; zero if it does not move into the plane.
    room: f64,
}

impl<const D: usize> Plane<D> {
    fn new(pair: &PiecePair<'_, D>, contact: Contact<D>, room: f64) -> Self {
        Self { contact, slope: pair.slope_tolerance(), room }
    }
}

/// Whether a plane parts two pieces, of which the body has been moved by `lift`. Pieces that start apart
/// cannot encroach.
fn covers<const D: usize>(planes: &[Plane<D>], pair: &PiecePair<'_, D>, lift: Wide<D>) -> bool {
    let reach = (pair.level.center - pair.body.center).length() + pair.level.span;
    planes.iter().any(|&Plane { contact: Contact { normal, depth, .. }, slope, room }| {
        let (own, slack) = (pair.depth(normal) + lift.dot(normal), pair.tolerance + slope * reach);
        own <= depth + slack && (room == 0.0 || own >= -slack)
    })
}

/// What a body slides along.
struct Slide<const D: usize> {
    /// The contacts that it does not move into.
    planes: Vec<Plane<D>>,
    /// Those that it encroaches on.
    encroached: Vec<Plane<D>>,
    /// The half-spaces that the lift must be in.
    clearances: Vec<(Wide<D>, f64)>,
    lift: Wide<D>,
    /// The widest of its contacts.
    tolerance: f64,
}

impl<const D: usize> Slide<D>
where
    Dim<D>: Dimension<D>,
{
    /// Whether the lift only clears rounding. Even that puts off a hit that grazes.
    fn is_slight(&self) -> bool {
        self.lift != Wide::ZERO && self.lift.length() <= 4.0 * self.tolerance
    }

    /// Whether a touch of two pieces does not stop the body, which has been moved by `lift`.
    fn passes(&self, pair: &PiecePair<'_, D>, lift: Wide<D>) -> bool {
        covers(&self.planes, pair, lift)
            || covers(&self.encroached, pair, lift)
            || !self.encroached.is_empty() && pair.moved(-lift).penetration().is_some()
    }

    /// Whether a piece is under an encroached plane. One that the body starts in has a cast of its own.
    fn sinks_into(&self, pair: &PiecePair<'_, D>, lift: Wide<D>) -> bool {
        covers(&self.encroached, pair, lift)
            && !covers(&self.planes, pair, lift)
            && pair.moved(-lift).penetration().is_none()
    }

    /// Whether a body that was lifted needs no lift after `travel`.
    fn has_left(&self, travel: Wide<D>) -> bool {
        self.lift != Wide::ZERO
            && self
                .clearances
                .iter()
                .all(|&(normal, depth)| travel.dot(normal) >= depth || depth <= 0.0)
    }
}

struct Cast<'c, 'a, const D: usize> {
    scene: &'c Scene<'a, D>,
    /// That of B.
    translation: [f32; D],
    options: CastOptions,
    /// How the body moves, as the level sees it.
    motion: Wide<D>,
}

impl<'a, const D: usize> Cast<'_, 'a, D>
where
    Dim<D>: Dimension<D>,
{
    /// Two pieces that start in contact and cannot encroach. Of those that can, the first to stop
    /// goes to `encroached`.
    fn still_touching(
        &self,
        contacts: &Selection<'a, D>,
        encroached: &mut Option<PieceHit<'a, D>>,
    ) -> Result<Option<PieceHit<'a, D>>, QueryError> {
        let (options, mut touching) = (self.options.with_start_policy(StartPolicy::Report), None);
        for Candidate { pair, .. } in contacts.candidates.iter().filter(|it| it.own.depth >= 0.0) {
            if self.scene.level().encloses(pair.body.center) {
                continue;
            }
            match self.scene.cast(pair, self.translation, &options)? {
                Some(hit) if hit.started_in_overlap() => touching = touching.or(Some((*pair, hit))),
                hit => *encroached = earlier(*encroached, hit.map(|hit| (*pair, hit))),
            }
        }
        Ok(touching)
    }

    fn approaches(&self, pair: &PiecePair<'_, D>, contact: &Contact<D>) -> bool {
        contact.normal.dot(self.motion) < -pair.slope_tolerance() * self.motion.length()
    }

    /// A contact, or the face beside it if the motion only approaches the contact.
    fn as_slid_on(&self, pair: &PiecePair<'_, D>, contact: &Contact<D>) -> Contact<D> {
        let face = pair.face_beside(contact);
        let slides =
            |face: &Contact<D>| self.approaches(pair, contact) && !self.approaches(pair, face);
        face.filter(slides).unwrap_or(*contact)
    }

    /// The deepest contact at which the start policy stops the cast.
    fn hit_at_start(&self, contacts: &Selection<'_, D>) -> Result<Option<ShapeHit<D>>, QueryError> {
        let mut deepest = None::<(&PiecePair<'_, D>, &Contact<D>)>;
        for (index, contact) in contacts.accepted.iter().filter(|it| it.1.depth >= 0.0) {
            let Candidate { pair, own, .. } = &contacts.candidates[*index];
            let stops = match self.options.start_policy() {
                StartPolicy::Deepest => true,
                StartPolicy::IgnoreUnlessApproaching
                    if self.approaches(pair, &self.as_slid_on(pair, contact)) =>
                {
                    // At a corner there are many normals, and the convex cast knows if all are approached.
                    contact.normal != own.normal
                        || self.scene.level().encloses(pair.body.center)
                        || self.scene.cast(pair, self.translation, &self.options)?.is_some()
                }
                _ => false,
            };
            if stops && deepest.is_none_or(|(_, deepest)| contact.depth > deepest.depth) {
                deepest = Some((pair, contact));
            }
        }
        Ok(deepest.map(|(pair, contact)| self.scene.report_start(pair, contact)))
    }

    fn slide(&self, contacts: &Selection<'_, D>) -> Slide<D> {
        let mut slide = Slide {
            planes: Vec::new(),
            encroached: Vec::new(),
            clearances: Vec::new(),
            lift: Wide::ZERO,
            tolerance: 0.0,
        };
        if stops_at_any_touch(&self.options) {
            return slide;
        }
        let mut stays_in = false;
        // Where half-spaces contradict each other the later win, so those that touch go last.
        for (index, contact) in contacts.accepted.iter().rev() {
            let pair = &contacts.candidates[*index].pair;
            let contact @ Contact { normal, depth, .. } = self.as_slid_on(pair, contact);
            let room =
                f64::from(self.options.encroachment()).lesser(pair.level.radius + pair.body.radius);
            let approaches = self.approaches(pair, &contact);
            slide.tolerance = slide.tolerance.greater(pair.tolerance);
            if !approaches {
                slide.planes.push(Plane::new(pair, contact, 0.0));
            }
            let sinks = approaches && depth >= 0.0;
            let has_room = sinks && room > depth;
            stays_in |= sinks;
            if has_room {
                slide.encroached.push(Plane::new(pair, contact, room));
            }
            if has_room || !(sinks && self.options.start_policy() == StartPolicy::Miss) {
                slide.clearances.push((normal, depth + 2.0 * pair.tolerance));
            }
        }
        slide.lift = least_push(&slide.clearances);
        // A piece that the lifted body starts in would never stop it, though it has no contact.
        let is_bare = |&index: &usize| {
            contacts.candidates[index].own.depth >= 0.0 && !contacts.is_covered(index)
        };
        let touching = (0..contacts.candidates.len()).filter(is_bare).filter(|_| !stays_in);
        let others: Vec<usize> = contacts.ghosts_apart.iter().copied().chain(touching).collect();
        // Making room for one may lift it into another, so they are gone through twice.
        for &index in others.iter().chain(&others) {
            let Candidate { pair, own, .. } = &contacts.candidates[index];
            if let Some(clearance) = pair.clearance_after(own, slide.lift) {
                slide.clearances.insert(0, clearance);
                slide.lift = least_push(&slide.clearances);
            }
        }
        for &index in &contacts.ghosts_apart {
            let Candidate { pair, own, .. } = &contacts.candidates[index];
            slide.tolerance = slide.tolerance.greater(pair.tolerance);
            // A plane that the lift crosses says nothing of the lifted body.
            if !self.approaches(pair, own) && slide.lift.dot(own.normal) >= own.depth {
                slide.planes.push(Plane::new(pair, *own, 0.0));
            }
        }
        slide
    }

    /// The first touch after the start, of the body moved by `lift`, among the pieces that can stop it.
    fn first_touch(
        &self,
        lift: Wide<D>,
        can_stop: impl Fn(&PiecePair<'_, D>) -> bool,
    ) -> Result<Option<ShapeHit<D>>, QueryError> {
        let (scene, mut first) = (&self.scene.moved(lift), None);
        let options = CastOptions::default().with_max_fraction(self.options.max_fraction());
        let way = self.motion * f64::from(self.options.max_fraction().lesser(f32::MAX));
        for body in scene.body().pieces() {
            let path = scene
                .level()
                .box_around(|axis| body.extent(axis) + way.dot(axis).greater(0.0), 0.0);
            let pairs = scene.level().pieces_in(path).map(|piece| scene.pair(piece, body));
            for pair in pairs.filter(&can_stop) {
                let is_met = |hit: &ShapeHit<D>| {
                    (stops_at_any_touch(&self.options) || !hit.started_in_overlap())
                        && scene.faces_after(&pair, self.motion * hit.fraction().into())
                };
                let hit = scene.cast(&pair, self.translation, &options)?.filter(is_met);
                first = earlier(first, hit.map(|hit| (pair, hit)));
            }
        }
        Ok(first.map(|(pair, hit)| {
            scene.report_hit(&pair, self.on_open_face(scene, &pair, hit), self.motion)
        }))
    }

    /// A polytope that lands on a seam has many normals there. It takes that of an open face.
    fn on_open_face(
        &self,
        scene: &Scene<'_, D>,
        pair: &PiecePair<'_, D>,
        hit: ShapeHit<D>,
    ) -> ShapeHit<D> {
        if pair.level.radius + pair.body.radius > 0.0 {
            return hit;
        }
        let travel = self.motion * f64::from(hit.fraction());
        let (contact, tolerance) = scene.contact_of_hit(pair, &hit, travel);
        let pair = PiecePair { tolerance, ..pair.moved(travel) };
        let surroundings = Surroundings::new(&scene.moved(travel), 0.0);
        if surroundings.admit(&pair, &contact) {
            return hit;
        }
        let (mut normal, mut least) = (contact.normal, contact.depth + 8.0 * tolerance);
        pair.level.for_each_face(|face| {
            if face.dot(self.motion) < 0.0
                && pair.depth(face) < least
                && surroundings.admit_near(&pair, face, contact.witness)
            {
                (normal, least) = (face, pair.depth(face));
            }
        });
        results::with_normal(hit, scene.towards_b(normal).narrowed())
    }
}
