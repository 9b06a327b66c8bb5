//! Times of impact, piece by piece.

use core::ops::ControlFlow;

use collide8_geometry::internal::math::{Vector, compose, rotation_of};
use collide8_geometry::internal::results::{self, ImpactFields, Moved, Placing, require};
use collide8_geometry::internal::shapes::{LocalPiece, ShapeView};
use collide8_geometry::{
    Ball, Impact, ImpactOptions, ImpactStatus, Part, Pose, QueryError, ShapeRef, Sides, Sweep,
};

use super::inside::Buried;
use super::piece::Form;
use super::scene::Scene;
use crate::convex::find_impact;
use crate::precise::vector::wide;

/// Takes the numbers of a piece of A and one of B, and gives the fraction past which none matter.
pub type VisitPair<'v> = dyn FnMut([u32; 2]) -> ControlFlow<(), f32> + 'v;

/// Visits at least the pairs of pieces that meet, until the visitor breaks. B may be a ball that
/// stands in for the caller's.
pub type FindPairs<'f, const D: usize> = dyn Fn(&Scene<'_, D>, &mut VisitPair<'_>) + 'f;

/// Gives a piece of one shape that is inside the other.
pub type FindBuried<'f, const D: usize> = dyn Fn(&Scene<'_, D>) -> Option<Buried<D>> + 'f;

/// Visits every pair.
pub fn all_pairs<const D: usize>(scene: &Scene<'_, D>, visit: &mut VisitPair<'_>) {
    let [of_a, of_b] = &scene.shapes;
    let mut pairs = of_a.numbers().flat_map(|a| of_b.numbers().map(move |b| [a, b]));
    let _ = pairs.try_for_each(|pair| visit(pair).map_continue(drop));
}

/// The earliest impact of the pieces that `find_pairs` names.
pub fn earliest_impact<'a, const D: usize>(
    [a, b]: [ShapeRef<'a, D>; 2],
    sweeps: [&Sweep<D>; 2],
    options: &ImpactOptions,
    (find_pairs, find_buried): (&FindPairs<'_, D>, &FindBuried<'_, D>),
) -> Result<Impact<D>, QueryError> {
    let impact = earliest([a, b], sweeps, options, (find_pairs, find_buried))?;
    let (ImpactStatus::Overlapped, Some(radius)) = (impact.status(), options.inner_ball()) else {
        return Ok(impact);
    };
    let ball = Ball::new(sweeps[1].local_center(), radius);
    earliest([a, (&ball).into()], sweeps, options, (find_pairs, find_buried))
        .map(results::of_inner_ball)
}

fn earliest<'a, const D: usize>(
    shapes: [ShapeRef<'a, D>; 2],
    sweeps: [&'a Sweep<D>; 2],
    options: &ImpactOptions,
    (find_pairs, find_buried): (&FindPairs<'_, D>, &FindBuried<'_, D>),
) -> Result<Impact<D>, QueryError> {
    let scene = Scene::new(shapes[0], sweeps[0].start(), shapes[1], sweeps[1].start())?;
    require(sweeps[0].is_valid(), QueryError::InvalidPoseA)?;
    require(sweeps[1].is_valid(), QueryError::InvalidPoseB)?;
    options.validate()?;
    scene.require_a_solid()?;
    if let Some(Buried { center, parts }) = find_buried(&scene) {
        let impact = without_touch(ImpactStatus::Overlapped, 0.0, Vector::ZERO, center.narrowed());
        return Ok(scene.report(impact, [0.0; D], parts));
    }
    let plain = plain_options(options);
    let is_one_sided = scene.level().sides() == Some(Sides::Front);
    let ask = |[i, j]: [u32; 2]| {
        let (a, sweep_a, part_a) = swept_piece(shapes[0], sweeps[0], i)?;
        let (b, sweep_b, part_b) = swept_piece(shapes[1], sweeps[1], j)?;
        let origin = scene.origin();
        let shift = wide(sweep_a.start().position()) - origin.widened();
        let impact = find_impact(a.shape(), &sweep_a, b.shape(), &sweep_b, &plain);
        if let Ok(impact) = &impact
            && is_one_sided
        {
            // The body must be in front when it touches, wherever it started.
            let poses = sweeps.map(|sweep| sweep.pose_at(impact.fraction()));
            let then = Scene::new(shapes[0], &poses[0], shapes[1], &poses[1]).ok()?;
            let (level, body) = if then.smaller == 1 { (i, j) } else { (j, i) };
            if !then.faces(&then.level().piece(level)?, then.body().piece(body)?.center) {
                return None;
            }
        }
        Some(impact.map(|impact| impact.moved(Placing { origin, shift, parts: [part_a, part_b] })))
    };
    let rank = |impact: &Impact<D>| {
        let (status, parts) = (impact.status(), [impact.part_a(), impact.part_b()]);
        let is_free = status == ImpactStatus::Separated;
        (impact.fraction(), is_free, status != ImpactStatus::Overlapped, impact.distance(), parts)
    };

    let mut first = Ok(None::<Impact<D>>);
    find_pairs(&scene, &mut |pair| {
        match (ask(pair), first) {
            (Some(Err(error)), _) => first = Err(error),
            (Some(Ok(impact)), Ok(old)) if old.is_none_or(|old| rank(&impact) < rank(&old)) => {
                first = Ok(Some(impact));
            }
            _ => {}
        }
        match first {
            Ok(None) => ControlFlow::Continue(options.max_fraction()),
            Ok(Some(impact)) if impact.status() != ImpactStatus::Overlapped => {
                ControlFlow::Continue(impact.fraction())
            }
            _ => ControlFlow::Break(()),
        }
    });
    let end = options.max_fraction();
    Ok(first?.unwrap_or(without_touch(ImpactStatus::Separated, end, scene.origin(), Vector::ZERO)))
}

/// The same options with no inner ball.
pub fn plain_options(options: &ImpactOptions) -> ImpactOptions {
    ImpactOptions::default()
        .with_max_fraction(options.max_fraction())
        .with_separation(options.separation())
        .with_tolerance(options.tolerance())
}

/// An outcome that no two pieces gave.
pub fn without_touch<const D: usize>(
    status: ImpactStatus,
    fraction: f32,
    origin: Vector<D>,
    offset: Vector<D>,
) -> Impact<D> {
    results::impact(ImpactFields {
        normal: Vector::ZERO,
        fraction,
        origin,
        offset,
        distance: 0.0,
        distance_iterations: 0,
        iterations: 0,
        status,
        used_inner_ball: false,
    })
}

/// A piece, with the sweep on which it moves as its shape does.
fn swept_piece<'a, const D: usize>(
    shape: ShapeRef<'a, D>,
    sweep: &Sweep<D>,
    index: u32,
) -> Option<(Form<'a, D>, Sweep<D>, Part)> {
    let large = ShapeView::of(shape);
    if large.is_convex() {
        return Some((Form::Solid(large), *sweep, Part::WHOLE));
    }
    let (view, pose) = match large.piece(index)? {
        LocalPiece::Facet(corners) => {
            return Some((Form::facet(corners), *sweep, large.part(index)));
        }
        LocalPiece::Leaf(leaf) => (leaf.shape.view(), leaf.pose),
        LocalPiece::Cell(cell) => {
            (ShapeView::Cuboid(cell.cuboid()), Pose::at(cell.center().narrowed().0))
        }
    };
    let arm = wide(sweep.local_center()) - wide(pose.position());
    let center = rotation_of(&pose).matrix().unrotate(arm).narrowed();
    let own = Sweep::new(compose(sweep.start(), &pose), compose(sweep.end(), &pose));
    Some((Form::Solid(view), own.with_local_center(center.0), large.part(index)))
}
