//! Finding the pieces that two sweeps may bring together.

use core::array::from_fn;
use core::ops::ControlFlow::Continue;

use collide8_geometry::internal::math::{Motion, Real, Vector};
use collide8_geometry::{Impact, ImpactOptions, Sweep};
use collide8_scalar::internal::{Scene, VisitPair, earliest_impact};

use super::trees::{Goal, Trees};
use crate::lanes::InstructionSet;
use crate::narrow::pairs::Placed;
use crate::narrow::query::Answer;

/// The earliest impact of a composite pair. Each piece is tried by itself, the nearest
/// first, so that an early hit spares the rest.
pub fn impact_of_composite<const D: usize>(
    set: InstructionSet,
    [a, b]: Placed<'_, D, Sweep<D>>,
    options: &ImpactOptions,
) -> Answer<Impact<D>> {
    let sweeps = [a.1, b.1];
    let find_pairs = |scene: &Scene<'_, D>, visit: &mut VisitPair<'_>| {
        search(&Trees::new(set, *scene, [a.0, b.0]), sweeps, options, visit);
    };
    let find_buried = |scene: &Scene<'_, D>| Trees::new(set, *scene, [a.0, b.0]).buried();
    earliest_impact([a.0.into(), b.0.into()], sweeps, options, (&find_pairs, &find_buried))
}

fn search<const D: usize>(
    trees: &Trees<'_, D>,
    sweeps: [&Sweep<D>; 2],
    options: &ImpactOptions,
    visit: &mut VisitPair<'_>,
) {
    let smaller = trees.scene.smaller;
    let origin = Vector(sweeps[smaller].start().position());
    let motions = sweeps.map(|sweep| Motion::new(sweep, origin));
    let (small, large) = (&motions[smaller], &motions[1 - smaller]);
    // A turn moves a point by at most this much of its distance from the centre.
    let chord = |Motion { quaternions: [from, to], .. }: &Motion<D>| 2.0 * (*to - *from).length();
    let start = small.center - large.center;
    let apart = start.length().greater((start + small.velocity - large.velocity).length());
    let gap = f64::from(options.separation()) + f64::from(options.tolerance());
    let goal = Goal::Along { translation: motions[1].velocity - motions[0].velocity, stops: false };

    let (body, mut limit) = (&trees.scene.shapes[smaller], options.max_fraction());
    let _ = body.numbers().try_for_each(|own| {
        let Some(piece) = body.piece(own) else { return Continue(()) };
        let pair = |other| if smaller == 0 { [own, other] } else { [other, own] };
        let height = |axis| piece.extent(axis) - small.center.dot(axis);
        let half =
            from_fn(|k| height(Vector::along(k, 1.0)).greater(height(Vector::along(k, -1.0))));
        let reach = Vector::<D, f64>(half).length();
        if reach.is_nan() {
            // The convex query names the fault of a user's shape.
            let mut others = trees.scene.shapes[1 - smaller].numbers();
            return others.try_for_each(|other| visit(pair(other)).map_continue(drop));
        }
        let extent =
            |axis| small.center.dot(axis) + (height(axis) + chord(small) * reach).lesser(reach);
        let margin = gap + chord(large) * (apart + reach + gap);
        trees.search(1 - smaller, (extent, margin), (&goal, limit), &mut |other| {
            limit = visit(pair(other))?;
            Continue(limit)
        })
    });
}
