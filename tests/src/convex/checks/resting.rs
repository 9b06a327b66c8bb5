//! Overlap, distance, penetration and manifolds.
//!
//! Where normals or points tie, any is right. So they are not compared with the oracle's, but
//! tested for what makes them right: a normal shows the whole gap, and a point is on its shape.

use std::collections::HashSet;

use collide8::scalar::Dim;
use collide8::{Distance, Manifold, Penetration};

use super::run::run;
use crate::convex::backend::Backend;
use crate::convex::case::{Case, scene};
use crate::convex::findings::{BAND, Findings, Judge};
use crate::convex::oracle::{Point, Solid, distance_to_point, gap_along, separation};
use crate::convex::space::Space;

/// Rounded edges that are nearly parallel get two points, which under one normal cannot both lie
/// over both cores. They may be a tenth of the radius aside, along each axis across the normal.
const MAX_SKEW: f64 = 0.1 * std::f64::consts::SQRT_2;

/// Checks `overlap`.
pub fn overlap<const D: usize>(cases: &[Case<D>]) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(cases);
    run(
        cases,
        |backend| backend.overlap(&scene),
        size,
        |case, &touches, judge| check_verdict(case, touches, judge),
    )
}

/// Checks `distance`.
pub fn distance<const D: usize>(cases: &[Case<D>]) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(cases);
    run(cases, |backend| backend.distance(&scene), size, check_distance)
}

/// Checks `penetration`.
pub fn penetration<const D: usize>(cases: &[Case<D>]) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(cases);
    run(
        cases,
        |backend| backend.penetration(&scene),
        size,
        |case, answer, judge| {
            check_verdict(case, answer.is_some(), judge);
            answer.iter().for_each(|answer| check_penetration(case, answer, judge));
        },
    )
}

/// Checks `manifold` with this `margin`.
pub fn manifold<const D: usize>(cases: &[Case<D>], margin: f32) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(cases);
    let check =
        |case: &_, answer: &_, judge: &mut Judge<'_>| check_contact(case, answer, margin, judge);
    run(cases, |backend| backend.manifold(&scene, margin), size, check)
}

/// The same with warm caches.
pub fn warm_manifold<const D: usize>(cases: &[Case<D>], margin: f32) -> Findings
where
    Dim<D>: Space<D>,
{
    let scene = scene(cases);
    let check =
        |case: &_, answer: &_, judge: &mut Judge<'_>| check_contact(case, answer, margin, judge);
    run(cases, |backend| backend.warm_manifold(&scene, margin), size, check)
}

fn check_contact<const D: usize>(
    case: &Case<D>,
    answer: &Option<Manifold<D>>,
    margin: f32,
    judge: &mut Judge<'_>,
) {
    let beyond = case.separation().distance - f64::from(margin);
    judge.holds("exact touching counts", answer.is_some() || !case.touches_exactly());
    match answer {
        Some(manifold) => check_manifold(case, manifold, margin.into(), judge),
        None => judge.at_most_zero("manifold: there is one within the margin", -beyond),
    }
}

/// Checks that exchanging A and B keeps the distance and the depth, and turns the normal round.
pub fn symmetry<const D: usize>(cases: &[Case<D>]) -> Findings
where
    Dim<D>: Space<D>,
{
    let swapped: Vec<_> = cases.iter().map(Case::swapped).collect();
    let scenes = [scene(cases), scene(&swapped)];
    let ask = |backend: &mut dyn Backend<D>| {
        let [forward, back] = scenes.each_ref().map(|scene| {
            let answers = backend.distance(scene).into_iter().zip(backend.penetration(scene));
            answers.map(|(gap, depth)| Ok(signed(&gap?, depth?))).collect::<Vec<_>>()
        });
        forward.into_iter().zip(back).map(|(forward, back)| Ok([forward?, back?])).collect()
    };
    run(cases, ask, size, |case, &[(forward, normal), (back, opposite)], judge| {
        judge.is_zero("swap: the separation is the same", forward - back);
        let (Some(normal), Some(opposite)) = (normal, opposite) else { return };
        let truth = case.separation().distance;
        let gap = gap_along(&case.a, &case.b, -opposite);
        judge.at_most_zero("swap: the normal, turned round, shows the gap", truth - gap);
        // Cores that are apart have one normal. To turn it by an angle costs at least this much gap.
        let cores = truth + case.a.radius() + case.b.radius();
        let loss = cores * (normal + opposite).dot(normal + opposite) / 2.0;
        judge.at_most("swap: a unique normal is mirrored", loss, 4.0 * BAND);
    })
}

/// The separation and the normal, from whichever query has them.
fn signed<const D: usize>(
    gap: &Distance<D>,
    depth: Option<Penetration<D>>,
) -> (f64, Option<Point>) {
    match depth {
        Some(depth) => (-f64::from(depth.depth()), Some(depth.normal().into())),
        None => (gap.distance().into(), gap.normal().map(Point::from)),
    }
}

fn size<const D: usize, T>(case: &Case<D>, _: &T) -> f64 {
    case.size()
}

fn check_verdict<const D: usize>(case: &Case<D>, touches: bool, judge: &mut Judge<'_>) {
    let distance = case.separation().distance;
    judge.at_most_zero(
        "yes or no is right outside the band",
        if touches { distance } else { -distance },
    );
    judge.holds("exact touching counts", touches || !case.touches_exactly());
}

fn check_distance<const D: usize>(case: &Case<D>, answer: &Distance<D>, judge: &mut Judge<'_>) {
    let (truth, distance) = (case.separation().distance, f64::from(answer.distance()));
    let (on_a, on_b) = (Point::from(answer.offset_a()), Point::from(answer.offset_b()));
    check_verdict(case, distance == 0.0, judge);
    judge.is_zero("distance: equals the oracle's", distance - truth.max(0.0));
    judge.at_most_zero("distance: the points are in their shapes", outside(case, on_a, on_b));
    judge.holds(
        "distance: a normal comes with a gap",
        answer.normal().is_some() == (distance > 0.0),
    );
    let normal = answer.normal().map_or(Point::ZERO, Point::from);
    judge.is_zero("distance: the points span the gap", (on_b - on_a - normal * distance).length());
    if answer.normal().is_some() {
        judge.is_unit("distance: the normal has length 1", normal.length());
        judge.at_most_zero(
            "distance: the normal shows the gap",
            truth - gap_along(&case.a, &case.b, normal),
        );
    }
}

fn check_penetration<const D: usize>(
    case: &Case<D>,
    answer: &Penetration<D>,
    judge: &mut Judge<'_>,
) {
    let (truth, depth) = (case.separation().distance, f64::from(answer.depth()));
    let [normal, on_a, on_b] =
        [answer.normal(), answer.offset_a(), answer.offset_b()].map(Point::from);
    judge.holds("penetration: the depth is not negative", depth >= 0.0);
    judge.is_zero("penetration: equals the oracle's", depth + truth);
    judge.is_unit("penetration: the normal has length 1", normal.length());
    judge.at_most_zero(
        "penetration: the normal shows the depth",
        truth - gap_along(&case.a, &case.b, normal),
    );
    judge.at_most_zero("penetration: the points are in their shapes", outside(case, on_a, on_b));
    judge
        .is_zero("penetration: the points span the depth", (on_a - on_b - normal * depth).length());
    let moved_out = separation(&case.a, &case.b.moved(normal * depth));
    judge.is_zero("penetration: moving out leaves them touching", moved_out.distance);
}

fn check_manifold<const D: usize>(
    case: &Case<D>,
    manifold: &Manifold<D>,
    margin: f64,
    judge: &mut Judge<'_>,
) {
    let (truth, normal) = (case.separation().distance, Point::from(manifold.normal()));
    let ids: HashSet<_> = manifold.points().map(|point| point.id()).collect();
    judge.holds(
        "manifold: has up to 2 points in 2D and 4 in 3D",
        (1..=2 * (D - 1)).contains(&manifold.len()),
    );
    judge.holds("manifold: the ids are distinct", ids.len() == manifold.len());
    judge.is_unit("manifold: the normal has length 1", normal.length());
    judge.is_zero(
        "manifold: the least separation is the oracle's",
        f64::from(manifold.separation()) - truth,
    );
    judge.at_most_zero(
        "manifold: the normal shows the gap",
        truth - gap_along(&case.a, &case.b, normal),
    );
    let may_be_skew = D == 3 && manifold.len() == 2 && case.a.radius().min(case.b.radius()) > 0.0;
    for point in manifold.points() {
        let (middle, gap) = (Point::from(point.offset()), f64::from(point.separation()));
        judge.at_most_zero("manifold: the points are within the margin", gap - margin);
        for (solid, outward) in [(&case.a, normal), (&case.b, -normal)] {
            let off = off_surface(solid, middle - outward * (gap / 2.0), outward);
            if may_be_skew {
                judge.at_most_zero(
                    "manifold: rounded edges meet near both shapes",
                    off - MAX_SKEW * solid.radius(),
                );
            } else {
                judge.is_zero("manifold: the points are on both shapes", off);
            }
        }
    }
}

/// How far either point is out of its shape.
fn outside<const D: usize>(case: &Case<D>, in_a: Point, in_b: Point) -> f64 {
    distance_to_point(&case.a, in_a).max(distance_to_point(&case.b, in_b))
}

/// How far `point` is from being a point of the core's surface plus the radius along `normal`.
/// All points of a manifold share one normal, so on a tilted rounded shape that is a little inside.
fn off_surface(solid: &Solid, point: Point, normal: Point) -> f64 {
    (distance_to_point(solid, point - normal * solid.radius()) + solid.radius()).abs()
}
