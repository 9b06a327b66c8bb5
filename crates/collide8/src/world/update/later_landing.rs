//! Where a swept collider lands on a large one-way shape, after it has passed through some of that.

use core::ops::ControlFlow::Continue;

use collide8_batch::Shape;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Aabb, Pose, Sweep};
use collide8_scalar::internal::{ImpactSearch, earliest_impact};
use collide8_scalar::{Dim, Dimension};

use super::landing::{Landing, STEP};
use super::touches::touch_of;
use crate::prepared;
use crate::world::event::SweptContact;
use crate::world::state::{Entry, Slots};

/// The first touch of any piece of the pair's one-way shape that is a landing on an open face.
#[cold]
pub fn later_landing<const D: usize>(slots: &Slots<D>, entry: &Entry) -> Option<SweptContact<D>>
where
    Dim<D>: Dimension<D>,
{
    let (pair, sweeps) = ([entry.a, entry.b], slots.sweeps(entry.a, entry.b));
    let ids = pair.map(|slot| slots.bodies[slot as usize].shape_id);
    let landings = Landing::of(slots, pair);
    let level =
        (0..2).find(|&side| landings[side].is_some() && !slots.shapes.is_convex(ids[side]))?;
    let shapes = ids.map(|id| slots.shapes.get(id));
    let shapes = [&*shapes[0], &*shapes[1]];
    if shapes.iter().any(|&shape| ShapeView::of(shape).is_half_space()) {
        return None;
    }
    let stops = |normal| landings.iter().flatten().all(|it| it.stops(normal));
    let step = (STEP * landings[level].as_ref()?.height) as f32;
    // A piece alone knows no seams, so the contacts of the whole must confirm its touch.
    let is_open = |touch: &SweptContact<D>| {
        let [a, b] = sweeps.map(|sweep| sweep.pose_at(touch.fraction));
        let found = prepared::manifolds(shapes[0], &a, shapes[1], &b, step).unwrap_or_default();
        found.iter().any(|it| it.separation() >= -step && stops(it.normal()))
    };

    let region =
        way_in_frame(&sweeps[level], &sweeps[1 - level], slots.shapes.reach(ids[1 - level]));
    let mut first = None::<SweptContact<D>>;
    let _ = shapes[level].parts_in(&Pose::IDENTITY, &region, |part| {
        let touch = part.piece().and_then(|piece| touch_of_piece(shapes, &sweeps, (level, piece)));
        let rank = |it: &SweptContact<D>| (it.fraction, it.parts);
        let is_earlier = |it: &SweptContact<D>| first.is_none_or(|first| rank(it) < rank(&first));
        first = touch.filter(|it| is_earlier(it) && stops(it.normal) && is_open(it)).or(first);
        Continue(())
    });
    first
}

/// A box in the level's own frame, around all that a body of this reach passes.
fn way_in_frame<const D: usize>(level: &Sweep<D>, body: &Sweep<D>, reach: f32) -> Aabb<D> {
    let seen_at = |fraction: f32| {
        Vector(level.pose_at(fraction).inverse().transform_point(body.pose_at(fraction).position()))
    };
    let [start, middle, end] = [0.0, 0.5, 1.0].map(seen_at);
    // A level that turns bends the way.
    let bend = (middle - (start + end) * 0.5).length();
    Aabb::new(start.zip(end, f32::lesser).0, start.zip(end, f32::greater).0)
        .grown(reach + 2.0 * bend)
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
