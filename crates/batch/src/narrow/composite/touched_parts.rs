//! All the parts of a shape that another touches.

use collide8_geometry::{Part, Pose};
use collide8_scalar::internal::{HalfSpacePair, PiecePair, Scene};
use collide8_scalar::{Dim, Dimension};

use super::collectors::Collector;
use super::expand::expand;
use super::half_space::{half_space_pair, has_half_space};
use super::inside::is_inside;
use super::prefetch::{CompositePairs, prefetched};
use super::trees::{Goal, Trees};
use crate::lanes::InstructionSet;
use crate::narrow::pairs::Placed;
use crate::narrow::queries::Overlaps;
use crate::narrow::query::{Answer, Query};

/// Takes the position of a pair, and a part of its A.
pub type ReportPart<'r> = dyn Fn(usize, Answer<Part>) + 'r;

/// Reports each part of each A that its B touches, once for each piece of B that does. The inside of a
/// solid surface is [`Part::WHOLE`].
pub fn touched_parts<const D: usize>(
    set: InstructionSet,
    pairs: &mut CompositePairs<'_, '_, D, Pose<D>>,
    report: &ReportPart<'_>,
) where
    Dim<D>: Dimension<D>,
{
    let has_pieces = |&(position, pair): &(usize, _)| {
        if has_half_space(pair) {
            let outcome = parts_at_half_space(pair, &|part| report(position, Ok(part)));
            outcome.unwrap_or_else(|error| report(position, Err(error)));
        }
        !has_half_space(pair)
    };
    let checked = &mut prefetched(set, pairs)
        .filter(has_pieces)
        .map(|(position, pair)| (position, Trees::of_pair(set, pair)));
    expand(set, &mut EveryOverlap(report), checked, &mut |position, found| match found {
        Ok(((), trees)) => buried_parts(trees, &|part| report(position, Ok(part))),
        Err(error) => report(position, Err(error)),
    });
}

/// A half-space has no bounds to search a tree with, so it is tested against each piece.
fn parts_at_half_space<const D: usize>(
    pair: Placed<'_, D, Pose<D>>,
    report: &dyn Fn(Part),
) -> Answer<()> {
    let [a, b] = pair;
    if a.0.prepared().is_none() {
        return half_space_pair(pair)?.overlap().map(|touches| {
            if touches {
                report(Part::WHOLE)
            }
        });
    }
    let [own, other] = Scene::new(a.0.into(), a.1, b.0.into(), b.1)?.shapes;
    let pose = b.1.with_position(other.position.narrowed().0);
    for piece in own.pieces() {
        if HalfSpacePair::new(piece.form.shape(), &piece.pose, b.0.into(), &pose)?.overlap()? {
            report(piece.part);
        }
    }
    Ok(())
}

fn buried_parts<const D: usize>(trees: &Trees<'_, D>, report: &dyn Fn(Part)) {
    let shapes = &trees.scene.shapes;
    let inside_of = |side: usize| {
        let solid = trees.shapes[side].prepared().filter(|_| shapes[side].is_solid_surface());
        solid.into_iter().flat_map(move |solid| {
            let pieces = shapes[1 - side].pieces();
            pieces
                .filter(move |piece| is_inside(trees.set, solid, shapes[side].local(piece.center)))
        })
    };
    inside_of(0).take(1).for_each(|_| report(Part::WHOLE));
    inside_of(1).for_each(|piece| report(piece.part));
}

struct EveryOverlap<'r>(&'r ReportPart<'r>);

impl<'a, const D: usize> Collector<'a, D> for EveryOverlap<'_>
where
    Dim<D>: Dimension<D>,
{
    type Answer = bool;
    type Output = ();

    fn goal(&self, _: usize) -> (Goal<D>, f32) {
        (Goal::Within, 0.0)
    }

    fn query(&self, _: &[[f32; D]]) -> impl Query<D, Placement = Pose<D>, Answer = Answer<bool>> {
        Overlaps
    }

    fn take(
        &mut self,
        position: usize,
        scene: &Scene<'a, D>,
        pair: impl FnOnce() -> PiecePair<'a, D>,
        touches: &bool,
    ) -> Option<f32> {
        if *touches {
            (self.0)(position, Ok(scene.ordered(&pair())[0].part));
        }
        Some(0.0)
    }

    fn finish(&mut self) {}
}
