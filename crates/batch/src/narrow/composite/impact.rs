//! Times of impact with composite shapes: the pieces that two sweeps may bring together, in lanes.

use alloc::borrow::Cow;
use core::array::from_fn;
use core::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Motion, Real, Vector, resized};
use collide8_geometry::internal::shapes::{LocalPiece, ShapeView};
use collide8_geometry::{Impact, ImpactOptions, Pose, QueryError, Sweep};
use collide8_scalar::internal::{Form, ImpactSearch, Scene, SweptPiece, earliest_impact};
use collide8_scalar::{Dim, Dimension};

use super::cull::Cull;
use super::trees::{Goal, MAX_PAIRS, Trees, shape_of_form};
use crate::lanes::{InstructionSet, LANES, set_bits};
use crate::midphase::Triangles;
use crate::narrow::convex::answer_convex;
use crate::narrow::pairs::{PairSource, Placed};
use crate::narrow::queries::Impacts;
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// For fewer pairs of pieces than this, the scalar crate is quicker than a block of lanes.
const FEWEST_IN_LANES: usize = 2;

/// The earliest impact of a composite pair. The nearest pieces fill a block first, so that an early
/// hit spares the rest.
pub fn impact_of_composite<const D: usize>(
    set: InstructionSet,
    [a, b]: Placed<'_, D, Sweep<D>>,
    options: &ImpactOptions,
) -> Answer<Impact<D>>
where
    Dim<D>: Dimension<D>,
{
    let sweeps = [a.1, b.1];
    let find_pairs = |search: &mut ImpactSearch<'_, D>| {
        let trees = Trees::new(set, search.scene, [a.0, b.0]);
        let _ = Gather { trees: &trees, sweeps, search, waiting: ArrayVec::new() }.run();
    };
    let find_buried = |scene: &Scene<'_, D>| Trees::new(set, *scene, [a.0, b.0]).buried();
    earliest_impact([a.0.into(), b.0.into()], sweeps, options, (&find_pairs, &find_buried))
}

struct Gather<'g, 'a, 's, const D: usize> {
    trees: &'g Trees<'a, D>,
    sweeps: [&'g Sweep<D>; 2],
    search: &'g mut ImpactSearch<'s, D>,
    /// The numbers of a piece of the body and one of the level.
    waiting: ArrayVec<[u32; 2], LANES>,
}

impl<const D: usize> Gather<'_, '_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    fn run(&mut self) -> ControlFlow<()> {
        let origin = Vector(self.sweeps[self.trees.scene.smaller].start().position());
        let motions = self.sweeps.map(|sweep| Motion::new(sweep, origin));
        let mut untested = Triangles::new();
        for own in self.trees.scene.body().numbers() {
            self.gather_for(own, &motions, &mut untested)?;
        }
        self.answer()
    }

    /// Finds the pieces of the level for one of the body.
    fn gather_for(
        &mut self,
        own: u32,
        motions: &[Motion<D>; 2],
        untested: &mut Triangles,
    ) -> ControlFlow<()> {
        let (trees, scene) = (self.trees, &self.trees.scene);
        let Some(piece) = scene.body().piece(own) else { return Continue(()) };
        let (small, large) = (&motions[scene.smaller], &motions[1 - scene.smaller]);
        let frame = piece.frame();
        let height = |axis| piece.extent_in(&frame, axis) - small.center.dot(axis);
        let half =
            from_fn(|k| height(Vector::along(k, 1.0)).greater(height(Vector::along(k, -1.0))));
        let reach = Vector::<D, f64>(half).length();
        if reach.is_nan() {
            // The convex query names the fault of a user's shape.
            return scene.level().numbers().try_for_each(|other| self.keep([own, other]));
        }

        // A turn moves a point by at most this much of its distance from the centre.
        let chord =
            |Motion { quaternions: [from, to], .. }: &Motion<D>| 2.0 * (*to - *from).length();
        let start = small.center - large.center;
        let apart = start.length().greater((start + small.velocity - large.velocity).length());
        let gap = f64::from(self.search.options.separation())
            + f64::from(self.search.options.tolerance());
        let margin = gap + chord(large) * (apart + reach + gap);
        let extent =
            |axis| small.center.dot(axis) + (height(axis) + chord(small) * reach).lesser(reach);

        let (side, translation) = (1 - scene.smaller, motions[1].velocity - motions[0].velocity);
        let cull = Cull::new(scene.level(), &piece, trees.seen_from(side, translation));
        let cull = (&cull, (margin + chord(small) * reach) as f32);
        let surface = scene.level().composite().filter(|large| D == 3 && large.sides().is_some());
        let goal = (&Goal::Along { translation, stops: false }, self.search.limit()?);
        trees.search(side, (extent, margin), goal, &mut |other| {
            match surface.and_then(|surface| surface.piece(other)) {
                Some(LocalPiece::Facet(corners)) => untested.push(other, corners.map(resized)),
                _ => self.keep([own, other])?,
            }
            if untested.len() == LANES {
                self.admit(own, untested, cull)?;
            }
            self.search.limit()
        })?;
        self.admit(own, untested, cull)
    }

    /// Keeps the triangles that come within a margin of the piece as it moves without turning.
    fn admit(
        &mut self,
        own: u32,
        untested: &mut Triangles,
        (cull, margin): (&Cull, f32),
    ) -> ControlFlow<()> {
        if untested.len() > 0 {
            let kept = cull.test(self.trees.set, untested, 0, margin, self.search.limit()?).kept;
            set_bits(kept).try_for_each(|lane| self.keep([own, untested.numbers(0)[lane]]))?;
        }
        untested.clear();
        Continue(())
    }

    fn keep(&mut self, pieces: [u32; 2]) -> ControlFlow<()> {
        self.waiting.push(pieces);
        if self.waiting.is_full() { self.answer() } else { Continue(()) }
    }

    /// Gives the search the impacts of the pairs that wait.
    #[inline(never)]
    fn answer(&mut self) -> ControlFlow<()> {
        let (smaller, waiting) = (self.trees.scene.smaller, self.waiting.take());
        let ordered = waiting
            .iter()
            .map(|&[own, other]| if smaller == 0 { [own, other] } else { [other, own] });
        let mut pairs: ArrayVec<_, LANES> =
            ordered.filter_map(|it| self.search.pieces(it)).collect();
        if pairs.len() < FEWEST_IN_LANES {
            pairs.iter().for_each(|pieces| self.search.ask(pieces));
            return self.search.limit().map_continue(drop);
        }
        pairs.iter_mut().for_each(|pieces| self.recenter(&mut pieces[1 - smaller]));
        let shapes = pairs
            .iter()
            .map(|pieces| [0, 1].map(|side| self.shape_of(side, &pieces[side])))
            .collect();
        let answers = &mut [Err(QueryError::NotConverged); LANES][..pairs.len()];
        let query = Impacts(self.search.options);
        answer_convex(self.trees.set, &query, &Block { pairs: &pairs, shapes }, None, answers);
        pairs.iter().zip(answers).for_each(|(pieces, answer)| self.search.take(pieces, *answer));
        self.search.limit().map_continue(drop)
    }

    /// Puts a facet of a level at rest in the frame of the body's start, so that the rounding of the
    /// lanes follows the body's size and not the level's.
    fn recenter(&self, piece: &mut SweptPiece<'_, D>) {
        let scene = &self.trees.scene;
        let form = match scene.level().piece(piece.index).map(|placed| placed.form) {
            _ if piece.sweep.start() != piece.sweep.end() => return,
            Some(Form::Triangle(triangle)) => Form::Triangle(triangle),
            Some(Form::Segment(segment)) => Form::Segment(segment),
            _ => return,
        };
        let start = Vector(self.sweeps[scene.smaller].start().position()) - self.search.origin;
        (piece.form, piece.sweep) = (form, Sweep::still(Pose::at(start.0)));
    }

    fn shape_of(&self, side: usize, piece: &SweptPiece<'_, D>) -> Cow<'_, Shape<D>> {
        match piece.form {
            // It may be the inner ball, which is no piece of the caller's shape.
            Form::Solid(ShapeView::Ball(ball)) => Cow::Owned((*ball).into()),
            form => shape_of_form(&form, self.trees.shapes[side], piece.index),
        }
    }
}

/// Pairs of pieces, with their shapes as lanes take them.
struct Block<'b, 'a, const D: usize> {
    pairs: &'b [[SweptPiece<'a, D>; 2]],
    shapes: ArrayVec<[Cow<'b, Shape<D>>; 2], LANES>,
}

impl<const D: usize> PairSource<D, Sweep<D>, MAX_PAIRS> for Block<'_, '_, D> {
    fn count(&self) -> usize {
        self.pairs.len()
    }

    #[inline(always)]
    fn get(&self, position: usize) -> Option<Placed<'_, D, Sweep<D>>> {
        let (shapes, pieces) = (&self.shapes[position], &self.pairs[position]);
        Some([(&shapes[0], &pieces[0].sweep), (&shapes[1], &pieces[1].sweep)])
    }
}
