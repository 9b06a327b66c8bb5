//! Times of impact, piece by piece.

use core::ops::ControlFlow;

use collide8_geometry::internal::math::{self, Vector, rotation_of};
use collide8_geometry::internal::results::{self, ImpactFields, Moved, Placing, require};
use collide8_geometry::internal::shapes::{LocalPiece, ShapeView};
use collide8_geometry::{
    Ball, Impact, ImpactOptions, ImpactStatus, Pose, QueryError, ShapeRef, Sides, Sweep,
};

use super::inside::Buried;
use super::piece::Form;
use super::scene::{CAST_ACCURACY, Scene, touches_front};
use crate::convex::{EPSILON, find_impact};
use crate::precise::vector::{magnitude, wide};

/// Gives the search at least the pairs of pieces that meet, until it breaks. Its B may be a ball that
/// stands in for the caller's.
pub type FindPairs<'f, const D: usize> = dyn Fn(&mut ImpactSearch<'_, D>) + 'f;

/// Gives a piece of one shape that is inside the other.
pub type FindBuried<'f, const D: usize> = dyn Fn(&Scene<'_, D>) -> Option<Buried<D>> + 'f;

/// A piece, with the sweep on which it moves as its shape does.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct SweptPiece<'a, const D: usize> {
    pub form: Form<'a, D>,
    pub sweep: Sweep<D>,
    pub index: u32,
}

/// The earliest impact so far, among the pairs of pieces of two shapes.
pub struct ImpactSearch<'a, const D: usize> {
    /// The shapes at their starts.
    pub scene: Scene<'a, D>,
    /// Those to ask two pieces with.
    pub options: ImpactOptions,
    /// The point of the world that the sweeps of pieces are measured from.
    pub origin: Vector<D>,
    /// Whether the level lets through a body that is behind it.
    pub(crate) has_only_fronts: bool,
    shapes: [ShapeRef<'a, D>; 2],
    sweeps: [&'a Sweep<D>; 2],
    first: Result<Option<Impact<D>>, QueryError>,
}

impl<'a, const D: usize> ImpactSearch<'a, D> {
    /// The piece of A and the piece of B with these numbers, unless one is a hole.
    pub fn pieces(&self, [a, b]: [u32; 2]) -> Option<[SweptPiece<'a, D>; 2]> {
        let piece = |side: usize, index| {
            let (form, sweep) =
                swept_piece(self.shapes[side], (self.sweeps[side], self.origin), index)?;
            Some(SweptPiece { form, sweep, index })
        };
        Some([piece(0, a)?, piece(1, b)?])
    }

    /// Finds the impact of two pieces, and takes it.
    pub fn ask(&mut self, pieces: &[SweptPiece<'_, D>; 2]) {
        let [a, b] = pieces;
        self.take(
            pieces,
            find_impact(a.form.shape(), &a.sweep, b.form.shape(), &b.sweep, &self.options),
        );
    }

    /// Keeps the impact of two pieces, if it is the earliest.
    pub fn take(&mut self, pieces: &[SweptPiece<'_, D>; 2], impact: Result<Impact<D>, QueryError>) {
        self.first = self.first.and_then(|old| {
            let (impact, origin) = (impact?, self.scene.origin());
            let start = wide(pieces[0].sweep.start().position());
            let shift = start + (self.origin.widened() - origin.widened());
            let parts =
                [0, 1].map(|side| ShapeView::of(self.shapes[side]).part(pieces[side].index));
            let impact = impact.moved(Placing { origin, shift, parts });
            let is_first = old.is_none_or(|old| rank(&impact) < rank(&old))
                && self.is_in_front(pieces, impact.fraction()) == Some(true);
            Ok(if is_first { Some(impact) } else { old })
        });
    }

    /// The fraction past which no pieces matter, unless the search is over.
    pub fn limit(&self) -> ControlFlow<(), f32> {
        match &self.first {
            Ok(None) => ControlFlow::Continue(self.options.max_fraction()),
            Ok(Some(impact)) if impact.status() != ImpactStatus::Overlapped => {
                ControlFlow::Continue(impact.fraction())
            }
            _ => ControlFlow::Break(()),
        }
    }

    /// The body must be in front of a level with `Sides::Front` when it touches, wherever it started.
    fn is_in_front(&self, pieces: &[SweptPiece<'_, D>; 2], fraction: f32) -> Option<bool> {
        if !self.has_only_fronts {
            return Some(true);
        }
        let poses = self.sweeps.map(|sweep| sweep.pose_at(fraction));
        let then = Scene::new(self.shapes[0], &poses[0], self.shapes[1], &poses[1]).ok()?;
        let (level, body) = (pieces[1 - then.smaller].index, pieces[then.smaller].index);
        let height_in = |scene: &Scene<'_, D>| {
            let pair = scene.pair(scene.level().piece(level)?, scene.body().piece(body)?);
            Some((pair.center_height(), pair.tolerance))
        };
        let ((at_start, _), (at_touch, tolerance)) = (height_in(&self.scene)?, height_in(&then)?);
        let rounding = 4.0 * EPSILON * magnitude(then.body().world_position());
        let slack = tolerance
            + rounding
            + CAST_ACCURACY * at_start.abs()
            + f64::from(self.options.tolerance());
        Some(touches_front([at_start, at_touch], slack))
    }
}

fn rank<const D: usize>(impact: &Impact<D>) -> impl PartialOrd + use<D> {
    let (status, parts) = (impact.status(), [impact.part_a(), impact.part_b()]);
    let is_free = status == ImpactStatus::Separated;
    (impact.fraction(), is_free, status != ImpactStatus::Overlapped, impact.distance(), parts)
}

/// Asks every pair.
pub fn all_pairs<const D: usize>(search: &mut ImpactSearch<'_, D>) {
    let [of_a, of_b] = search.scene.shapes;
    let mut pairs = of_a.numbers().flat_map(|a| of_b.numbers().map(move |b| [a, b]));
    let _ = pairs.try_for_each(|pair| {
        search.pieces(pair).inspect(|pieces| search.ask(pieces));
        search.limit().map_continue(drop)
    });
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
    // A child or a cell gets a pose of its own, which far from the world's origin would be rounded.
    let has_children =
        scene.shapes.iter().any(|it| it.composite().is_some() && it.sides().is_none());
    let origin =
        if has_children { Vector(sweeps[scene.smaller].start().position()) } else { Vector::ZERO };
    let mut search = ImpactSearch {
        scene,
        options: plain_options(options),
        origin,
        has_only_fronts: scene.level().sides() == Some(Sides::Front),
        shapes,
        sweeps,
        first: Ok(None),
    };
    find_pairs(&mut search);
    let (first, end) = (search.first, options.max_fraction());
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

/// A piece with its sweep, which is measured from `origin`.
fn swept_piece<'a, const D: usize>(
    shape: ShapeRef<'a, D>,
    (sweep, origin): (&Sweep<D>, Vector<D>),
    index: u32,
) -> Option<(Form<'a, D>, Sweep<D>)> {
    let (large, ends) = (ShapeView::of(shape), [sweep.start(), sweep.end()]);
    let from_origin = |end: &Pose<D>| wide(end.position()) - origin.widened();
    let whole = |form: Form<'a, D>| {
        let [start, end] =
            ends.map(|end| math::pose(from_origin(end).narrowed(), rotation_of(end)));
        Some((form, Sweep::new(start, end).with_local_center(sweep.local_center())))
    };
    if large.is_convex() {
        return whole(Form::Solid(large));
    }
    let (view, pose) = match large.piece(index)? {
        LocalPiece::Facet(corners) => return whole(Form::facet(corners)),
        LocalPiece::Leaf(leaf) => (leaf.shape.view(), leaf.pose),
        LocalPiece::Cell(cell) => {
            (ShapeView::Cuboid(cell.cuboid()), Pose::at(cell.center().narrowed().0))
        }
    };
    let [start, end] = ends.map(|end| {
        let position = from_origin(end) + rotation_of(end).matrix().rotate(wide(pose.position()));
        math::pose(position.narrowed(), rotation_of(end).after(rotation_of(&pose)))
    });
    let arm = wide(sweep.local_center()) - wide(pose.position());
    let center = rotation_of(&pose).matrix().unrotate(arm).narrowed();
    Some((Form::Solid(view), Sweep::new(start, end).with_local_center(center.0)))
}
