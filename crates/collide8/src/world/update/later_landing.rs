//! Where a swept pair with a one-way collider lands, after some of its pieces have passed each other.

use core::ops::ControlFlow::Continue;

use collide8_batch::Shape;
use collide8_batch::internal::dispatch;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, Pose, Sweep};
use collide8_scalar::internal::{ImpactSearch, earliest_impact};
use collide8_scalar::{Dim, Dimension};

use super::landing::Landing;
use super::touches::touch_of;
use crate::prepared;
use crate::world::event::SweptContact;
use crate::world::state::{Entry, Slots};

/// The most parts that a way is searched in, so that a long one looks only at the pieces along it.
const MAX_LEGS: f32 = 256.0;

/// The first touch of any pieces of the pair that is a landing on an open face. A pair that `slides` starts
/// in contact, and lands only on what is lower than that.
#[cold]
pub fn later_landing<const D: usize>(
    slots: &Slots<D>,
    entry: &Entry,
    slides: bool,
) -> Option<SweptContact<D>>
where
    Dim<D>: Dimension<D>,
{
    if slots.rules.is_dropping(entry.a, entry.b) {
        return None;
    }
    let (pair, sweeps) = ([entry.a, entry.b], slots.sweeps(entry.a, entry.b));
    let ids = pair.map(|slot| slots.bodies[slot as usize].shape_id);
    let landings = Landing::of(slots, pair);
    let platform = landings.iter().position(Option::is_some)?;
    let large =
        [platform, 1 - platform].into_iter().find(|&it| !slots.shapes.is_convex(ids[it]))?;
    let shapes = ids.map(|id| slots.shapes.get(id));
    let shapes = [&*shapes[0], &*shapes[1]];
    if shapes.iter().any(|&shape| ShapeView::of(shape).is_half_space()) {
        return None;
    }
    let landing = landings[platform].as_ref()?;
    let step = landing.step() as f32;
    let stops = |normal| landings.iter().flatten().all(|it| it.stops(normal));
    // A piece alone knows no seams, so the contacts of the whole must confirm its touch.
    let is_open = |touch: &SweptContact<D>| {
        let poses @ [a, b] = sweeps.map(|sweep| sweep.pose_at(touch.fraction));
        // The way out of a buried body is costly to find, and it is on no open face.
        let center = shapes[1 - large].bounds(&poses[1 - large]).center();
        let dot = &dispatch::ball(0.0);
        if prepared::overlap(shapes[large], &poses[large], dot, &Pose::at(center)) == Ok(true) {
            return false;
        }
        let found = prepared::manifolds(shapes[0], &a, shapes[1], &b, step).unwrap_or_default();
        found.iter().any(|it| it.separation() >= -step && stops(it.normal()))
    };
    let lands = |touch: &SweptContact<D>| {
        let has_come_down = !slides || landing.descent() * f64::from(touch.fraction) > step.into();
        has_come_down && stops(touch.normal) && is_open(touch)
    };

    let (way, reach) = ([&sweeps[large], &sweeps[1 - large]], slots.shapes.reach(ids[1 - large]));
    let length = (seen_at(way, 1.0) - seen_at(way, 0.0)).length();
    let legs = (length / (4.0 * reach)).greater(1.0).lesser(MAX_LEGS) as u32;
    let mut first = None::<SweptContact<D>>;
    for leg in 0..legs {
        let [from, to] = [leg, leg + 1].map(|it| it as f32 / legs as f32);
        let _ = shapes[large].parts_in(
            &Pose::IDENTITY,
            &leg_bounds(way, [from, to]).grown(reach),
            |part| {
                let touch =
                    part.piece().and_then(|piece| touch_of_piece(shapes, &sweeps, (large, piece)));
                let rank = |it: &SweptContact<D>| (it.fraction, it.parts);
                let is_earlier =
                    |it: &SweptContact<D>| first.is_none_or(|first| rank(it) < rank(&first));
                first = touch.filter(|it| is_earlier(it) && lands(it)).or(first);
                Continue(())
            },
        );
        if first.is_some_and(|first| first.fraction <= to) {
            break;
        }
    }
    first
}

/// Where the other shape is at a fraction, in the large one's own frame.
fn seen_at<const D: usize>([large, other]: [&Sweep<D>; 2], fraction: f32) -> Vector<D> {
    Vector(large.pose_at(fraction).inverse_transform_point(other.pose_at(fraction).position()))
}

/// A box around those places between two fractions.
fn leg_bounds<const D: usize>(way: [&Sweep<D>; 2], [from, to]: [f32; 2]) -> Aabb<D> {
    let [start, middle, end] = [from, 0.5 * (from + to), to].map(|it| seen_at(way, it));
    // A turn of the large shape bends the way.
    let bend = (middle - (start + end) * 0.5).length();
    Aabb::from_points([start.0, end.0]).grown(2.0 * bend)
}

/// The first touch of one piece of A or B with all of the other.
fn touch_of_piece<const D: usize>(
    [a, b]: [&Shape<D>; 2],
    sweeps: &[Sweep<D>; 2],
    (side, piece): (usize, u32),
) -> Option<SweptContact<D>> {
    let find_pairs = |search: &mut ImpactSearch<'_, D>| {
        for other in search.scene.shapes[1 - side].numbers() {
            let numbers = if side == 0 { [piece, other] } else { [other, piece] };
            search.pieces(numbers).inspect(|pieces| search.ask(pieces));
        }
    };
    let (shapes, options) = ([a.into(), b.into()], &Default::default());
    touch_of(&earliest_impact(shapes, sweeps.each_ref(), options, (&find_pairs, &|_| None)))
}
