//! Rays, shape casts and times of impact.
//!
//! A grazing hit has no well-defined fraction, so errors are measured as distances: the shapes
//! touch at the fraction, and nowhere before it do they overlap. The size is the larger of the
//! pair's at the start and at the fraction.

use collide8::scalar::Dim;
use collide8::{CastOptions, Hit, Impact, ImpactOptions, ImpactStatus, ShapeHit};

use super::run::run;
use crate::convex::backend::Backend;
use crate::convex::case::{Cast, Flight, scene};
use crate::convex::findings::{Findings, Judge};
use crate::convex::oracle::{Point, Solid, distance_to_point, gap_along, separation};
use crate::convex::space::Space;

/// The steps in which the oracle follows a sweep, if the shapes are near all the way.
const TIME_STEPS: f64 = 200.0;

/// What a ray's hit and a shape's have in common.
#[derive(Debug)]
struct Touch {
    fraction: f32,
    /// `None` after a start in overlap.
    normal: Option<Point>,
    offset: Point,
}

impl Touch {
    fn new<const D: usize>(fraction: f32, normal: Option<[f32; D]>, offset: [f32; D]) -> Self {
        Self { fraction, normal: normal.map(Point::from), offset: offset.into() }
    }
}

/// Checks `cast_ray`, for casts whose B is a point at its position.
pub fn rays<const D: usize>(casts: &[Cast<D>]) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(casts.iter().map(|cast| &cast.case));
    let rays: Vec<_> = casts.iter().map(Cast::ray).collect();
    let touch = |hit: Hit<D>| Touch::new(hit.fraction(), hit.normal(), hit.offset());
    let ask = |backend: &mut dyn Backend<D>| {
        backend.cast_ray(&scene, &rays).into_iter().map(|hit| Ok(hit?.map(touch))).collect()
    };
    run(casts, ask, cast_size, check_cast)
}

/// Checks `cast_shape`.
pub fn casts<const D: usize>(casts: &[Cast<D>]) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(casts.iter().map(|cast| &cast.case));
    let translations: Vec<_> = casts.iter().map(|cast| cast.translation).collect();
    let touch = |hit: ShapeHit<D>| Touch::new(hit.fraction(), hit.normal(), hit.offset());
    let ask = |backend: &mut dyn Backend<D>| {
        let hits = backend.cast_shape(&scene, &translations, &CastOptions::default());
        hits.into_iter().map(|hit| Ok(hit?.map(touch))).collect()
    };
    run(casts, ask, cast_size, check_cast)
}

/// Checks `time_of_impact`, stopping at a gap of `target`.
pub fn impacts<const D: usize>(flights: &[Flight<D>], target: f32) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(flights.iter().map(|flight| &flight.case));
    let sweeps: Vec<_> = flights.iter().flat_map(Flight::sweeps).collect();
    let options = ImpactOptions::default().with_separation(target);
    run(
        flights,
        |backend| backend.time_of_impact(&scene, &sweeps, &options),
        |flight, impact| {
            // The point is an offset from A's first position, so A's own travel counts too.
            let ([a, _], apart) = flight.at(impact.fraction().into());
            flight.case.size().max(apart).max(a.reach_from(Point::ZERO))
        },
        |flight, impact, judge| check_impact(flight, impact, target.into(), judge),
    )
}

fn cast_size<const D: usize>(cast: &Cast<D>, touch: &Option<Touch>) -> f64 {
    let fraction = touch.as_ref().map_or(0.0, |touch| touch.fraction.into());
    cast.case.size().max((cast.case.offset() + Point::from(cast.translation) * fraction).length())
}

fn check_cast<const D: usize>(cast: &Cast<D>, touch: &Option<Touch>, judge: &mut Judge<'_>) {
    let (case, step) = (&cast.case, Point::from(cast.translation));
    let nearest_until =
        |fraction: f64| separation(&case.a, &case.b.swept(step * fraction)).distance;
    let Some(touch) = touch else {
        let nearest = nearest_until(1.0);
        judge.at_most_zero("cast: a miss never overlaps", -nearest);
        judge.holds("exact touching counts", !case.is_exact || nearest > 1e-12 * case.size());
        return;
    };
    let fraction = f64::from(touch.fraction);
    let b = case.b.moved(step * fraction);
    judge.holds("cast: the fraction is in range", (0.0..=1.0).contains(&fraction));
    judge.at_most_zero("cast: the shapes touch at the hit", separation(&case.a, &b).distance);
    let outside = distance_to_point(&case.a, touch.offset).max(distance_to_point(&b, touch.offset));
    judge.at_most_zero("cast: the point is in both shapes", outside);
    let Some(normal) = touch.normal else {
        return judge.holds("cast: a start in overlap is at fraction 0", fraction == 0.0);
    };
    judge.holds("exact touching counts", !case.touches_exactly());
    judge.at_most_zero("cast: they do not overlap before the hit", -nearest_until(fraction));
    judge.is_unit("cast: the normal has length 1", normal.length());
    judge.at_most_zero("cast: the normal separates them", -gap_along(&case.a, &b, normal));
    judge.at_most_zero("cast: the normal opposes the motion", normal.dot(step) * fraction);
}

fn check_impact<const D: usize>(
    flight: &Flight<D>,
    impact: &Impact<D>,
    target: f64,
    judge: &mut Judge<'_>,
) where
    Dim<D>: Space<D>,
{
    let (status, fraction) = (impact.status(), f64::from(impact.fraction()));
    let start = flight.case.separation().distance;
    judge.holds("impact: the search does not give up", status != ImpactStatus::Failed);
    judge.holds("impact: the fraction is in range", (0.0..=1.0).contains(&fraction));
    if status == ImpactStatus::Overlapped {
        judge.at_most_zero("impact: an overlapped start touches", start);
        return judge.holds("impact: an overlapped start is at fraction 0", fraction == 0.0);
    }
    // A start that is already nearer than the target is a hit at once.
    let floor = if fraction == 0.0 { 0.0 } else { target };
    judge.at_most_zero("impact: nothing tunnels", floor - nearest_until(flight, fraction, floor));
    if status == ImpactStatus::Separated {
        judge.holds("impact: a separated sweep runs to its end", fraction == 1.0);
    } else if status == ImpactStatus::Hit {
        check_hit(&flight.at(fraction).0, impact, target, judge);
    }
}

fn check_hit<const D: usize>(
    [a, b]: &[Solid; 2],
    impact: &Impact<D>,
    target: f64,
    judge: &mut Judge<'_>,
) {
    let gap = separation(a, b).distance;
    judge.at_most_zero("impact: the gap has closed at the hit", gap - target);
    judge.is_zero("impact: the distance is the gap", f64::from(impact.distance()) - gap);
    let point = Point::from(impact.offset());
    let farther = distance_to_point(a, point).max(distance_to_point(b, point));
    judge.at_most_zero("impact: the point is midway", farther - gap.max(0.0) / 2.0);
    let normal = impact.normal().map_or(Point::ZERO, Point::from);
    judge.is_unit("impact: the normal has length 1", normal.length());
    judge.at_most_zero("impact: the normal shows the gap", gap - gap_along(a, b, normal));
}

/// The least separation seen up to `end`, in dense steps wherever it could fall below `floor`.
fn nearest_until<const D: usize>(flight: &Flight<D>, end: f64, floor: f64) -> f64
where
    Dim<D>: Space<D>,
{
    let (speed, mut time, mut nearest) = (flight.top_speed(), 0.0, f64::INFINITY);
    loop {
        let ([a, b], _) = flight.at(time);
        let gap = separation(&a, &b).distance;
        nearest = nearest.min(gap);
        if time >= end {
            return nearest;
        }
        time = end.min(time + ((gap - floor) / speed).max(end / TIME_STEPS));
    }
}
