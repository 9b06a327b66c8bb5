//! Shape casts at levels: first how each begins, and then the first touch on its way.

use alloc::vec::Vec;
use core::cell::Cell;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results::require;
use collide8_geometry::{CastOptions, Pose, QueryError, ShapeHit, StartPolicy};
use collide8_scalar::internal::{is_same_touch, sunk_by};
use collide8_scalar::{Dim, Dimension};

use super::collectors::{Collector, FirstTouch, PieceHit};
use super::expand::expand;
use super::filter::{Level, Slide, Welded, for_each_selection, on_open_face};
use super::prefetch::{CompositePairs, prefetched};
use super::trees::Trees;
use crate::buffer::with_scratch;
use crate::lanes::InstructionSet;
use crate::narrow::pairs::{Collider, Placed};
use crate::narrow::queries::CastShapes;
use crate::narrow::query::Answer;

/// How many sliding casts share their lanes.
const SLIDES_IN_A_RUN: usize = 16;

/// The sine of the angle below which a hit grazes.
const GRAZING: f32 = 0.03;

/// Each cast of a run has a margin of its own, and its answer must not depend on those of the others.
const ANY_MARGIN: f32 = f32::INFINITY;

type Found<const D: usize> = Answer<Option<ShapeHit<D>>>;

/// Writes the first hit of each pair at its position.
pub fn cast_shapes<const D: usize>(
    set: InstructionSet,
    cast: &CastShapes<'_, D>,
    pairs: &mut CompositePairs<'_, '_, D, Pose<D>>,
    answers: &mut [Found<D>],
) where
    Dim<D>: Dimension<D>,
{
    let checked_trees = |position: usize, pair| {
        let trees = Trees::of_pair(set, pair)?;
        check(cast.translations[position], &cast.options)?;
        trees.scene.require_a_solid().map(|()| trees)
    };
    let mut pairs = prefetched(set, pairs);
    if !needs_contacts(&cast.options) {
        let mut checked = pairs.map(|(position, pair)| (position, checked_trees(position, pair)));
        let collector = &mut FirstTouch { cast, slides: &[], first: None };
        return expand(set, collector, &mut checked, &mut |position, found| {
            answers[position] = found.map(|(first, trees)| {
                let touch = || {
                    finish(
                        &Level::of_trees(*trees),
                        trees,
                        first,
                        (cast.translations[position], &cast.options),
                    )
                };
                start_inside(trees, &cast.options).or_else(touch)
            });
        });
    }
    let mut run = ArrayVec::<_, SLIDES_IN_A_RUN>::new();
    loop {
        run.clear();
        while !run.is_full()
            && let Some((position, pair)) = pairs.next()
        {
            match checked_trees(position, pair) {
                Ok(trees) => {
                    run.push(Sliding { position, pair, margin: trees.scene.start_margin() })
                }
                Err(error) => answers[position] = Err(error),
            }
        }
        if run.is_empty() {
            return;
        }
        with_scratch(|slides| slide_all(set, cast, &run, slides, answers));
    }
}

/// How the cast of the body at position 0 begins among the colliders that are welded.
pub fn slide_on_welded<const D: usize>(
    set: InstructionSet,
    welded: &dyn Welded<D>,
    cast: &CastShapes<'_, D>,
) -> Answer<Slide<D>>
where
    Dim<D>: Dimension<D>,
{
    let level = Level::welded(set, welded, 0)?;
    check(cast.translations[0], &cast.options)?;
    if !needs_contacts(&cast.options) {
        return Ok(Slide::NONE);
    }
    begin(&level, cast.translations[0], &cast.options, level.trees.scene.start_margin())
}

/// Where that cast hits one of them, which has this number.
pub fn cast_at_welded<const D: usize>(
    set: InstructionSet,
    (welded, slide): (&dyn Welded<D>, &Slide<D>),
    cast: &CastShapes<'_, D>,
    (number, member): (u32, Collider<'_, D, Pose<D>>),
) -> Found<D>
where
    Dim<D>: Dimension<D>,
{
    let level = Level::welded(set, welded, 0)?;
    let with_member = level.with_member(member);
    let touch = first_touch(&with_member, slide, cast)?;
    conclude(&with_member, number, slide, cast, touch)
}

fn check<const D: usize>(translation: [f32; D], options: &CastOptions) -> Answer<()> {
    require(Vector(translation).is_in_range(), QueryError::InvalidTranslation)?;
    options.validate()
}

/// Whether a start in contact is more than a hit at fraction 0.
fn needs_contacts(options: &CastOptions) -> bool {
    options.start_policy() != StartPolicy::Report || options.encroachment() > 0.0
}

/// A checked cast that needs its contacts. Its level is made when it is needed, as a run of those would
/// take much of the stack.
struct Sliding<'a, const D: usize> {
    position: usize,
    pair: Placed<'a, D, Pose<D>>,
    margin: f32,
}

impl<'a, const D: usize> Sliding<'a, D>
where
    Dim<D>: Dimension<D>,
{
    fn level(&self, set: InstructionSet) -> Level<'a, D> {
        Level::of_trees(Trees::of_pair(set, self.pair).expect("the pair has been checked"))
    }
}

/// Writes the hits of a run of them. `slides` is scratch.
#[inline(never)]
fn slide_all<const D: usize>(
    set: InstructionSet,
    cast: &CastShapes<'_, D>,
    run: &[Sliding<'_, D>],
    slides: &mut Vec<Slide<D>>,
    answers: &mut [Found<D>],
) where
    Dim<D>: Dimension<D>,
{
    let translations: ArrayVec<_, SLIDES_IN_A_RUN> =
        run.iter().map(|it| cast.translations[it.position]).collect();
    let cast = &CastShapes { translations: &translations, ..*cast };
    begin_all(set, cast, run, slides, answers);

    let answers = Cell::from_mut(answers).as_slice_of_cells();
    let answer = |index: usize| &answers[run[index].position];
    let goes_on = |&index: &usize| answer(index).get().is_ok() && slides[index].stopped.is_none();
    let lifted = |index: usize| (index, Ok(run[index].level(set).moved(slides[index].lift).trees));
    let collector = &mut FirstTouch { cast, slides, first: None };
    expand(set, collector, &mut (0..run.len()).filter(goes_on).map(lifted), &mut |index, found| {
        answer(index).set(found.map(|(first, trees)| {
            finish(&Level::of_trees(*trees), trees, first, (translations[index], &cast.options))
        }));
    });
    for (index, (own, slide)) in run.iter().zip(&*slides).enumerate() {
        let cast = &CastShapes { translations: &translations[index..], ..*cast };
        answer(index).update(|touch| conclude(&own.level(set), 0, slide, cast, touch?));
    }
}

/// Replaces `slides` with how each cast of a run begins, and writes a miss or an error as its answer.
#[inline(never)]
fn begin_all<const D: usize>(
    set: InstructionSet,
    CastShapes { translations, options, .. }: &CastShapes<'_, D>,
    run: &[Sliding<'_, D>],
    slides: &mut Vec<Slide<D>>,
    answers: &mut [Found<D>],
) where
    Dim<D>: Dimension<D>,
{
    let mut keep = |index: usize, slide: Answer<Slide<D>>| {
        answers[run[index].position] = slide.as_ref().map(|_| None).map_err(|&error| error);
        slide.unwrap_or(Slide::NONE)
    };
    slides.clear();
    let requests =
        &mut run.iter().enumerate().map(|(index, it)| (index, Ok(it.level(set)), it.margin));
    for_each_selection(set, ANY_MARGIN, requests, &mut |index, selection| {
        slides.push(keep(index, selection.and_then(|it| it.slide(translations[index], options))));
    });
    for (index, (own, slide)) in run.iter().zip(slides).enumerate() {
        if let Some(margin) = wider_margin(slide, own.margin) {
            *slide =
                keep(index, begin_again(&own.level(set), translations[index], options, margin));
        }
    }
}

/// A lift must not press the body into a piece that was too far away to be seen.
fn wider_margin<const D: usize>(slide: &Slide<D>, margin: f32) -> Option<f32> {
    Some(slide.lift.length() as f32).filter(|&lift| lift > margin).map(|lift| 2.0 * lift)
}

/// How one cast begins.
fn begin<const D: usize>(
    level: &Level<'_, D>,
    translation: [f32; D],
    options: &CastOptions,
    margin: f32,
) -> Answer<Slide<D>>
where
    Dim<D>: Dimension<D>,
{
    let slide = slide_within(level, translation, options, margin)?;
    wider_margin(&slide, margin)
        .map_or(Ok(slide), |wider| begin_again(level, translation, options, wider))
}

/// The same within a wider margin. A body whose lift outgrows that too is squeezed, and is not lifted, as
/// that would take it past what it can hit.
fn begin_again<const D: usize>(
    level: &Level<'_, D>,
    translation: [f32; D],
    options: &CastOptions,
    margin: f32,
) -> Answer<Slide<D>>
where
    Dim<D>: Dimension<D>,
{
    let slide = slide_within(level, translation, options, margin)?;
    Ok(if wider_margin(&slide, margin).is_some() { slide.without_lift() } else { slide })
}

fn slide_within<const D: usize>(
    level: &Level<'_, D>,
    translation: [f32; D],
    options: &CastOptions,
    margin: f32,
) -> Answer<Slide<D>>
where
    Dim<D>: Dimension<D>,
{
    let (mut slide, request) = (Ok(Slide::NONE), &mut core::iter::once((0, Ok(*level), margin)));
    for_each_selection(level.trees.set, ANY_MARGIN, request, &mut |_, selection| {
        slide = selection.and_then(|selection| selection.slide(translation, options));
    });
    slide
}

/// The first touch of one lifted body on the member of `level` that its trees hold.
fn first_touch<const D: usize>(
    level: &Level<'_, D>,
    slide: &Slide<D>,
    cast: &CastShapes<'_, D>,
) -> Found<D>
where
    Dim<D>: Dimension<D>,
{
    if slide.stopped.is_some() {
        return Ok(None);
    }
    let (level, translation) = (&level.moved(slide.lift), cast.translations[0]);
    let (trees, scene) = (&level.trees, &level.trees.scene);
    let collector = &mut FirstTouch { cast, slides: core::slice::from_ref(slide), first: None };
    if trees.shapes.iter().all(|shape| shape.prepared().is_none())
        && let Some((piece, body)) = scene.level().piece(0).zip(scene.body().piece(0))
    {
        // One convex pair would fill one lane of eight, so the scalar crate is quicker.
        let (pair, plain) = (
            scene.pair(piece, body),
            CastOptions::default().with_max_fraction(cast.options.max_fraction()),
        );
        if collector.needs(0, || pair) {
            collector.take(0, scene, || pair, &scene.cast(&pair, translation, &plain)?);
        }
        return Ok(finish(level, trees, collector.finish(), (translation, &cast.options)));
    }
    let mut touch = Ok(None);
    expand(trees.set, collector, &mut core::iter::once((0, Ok(*trees))), &mut |_, found| {
        touch =
            found.map(|(first, trees)| finish(level, trees, first, (translation, &cast.options)));
    });
    touch
}

/// The hit of one cast on the member with this number, given the first touch of its lifted body.
fn conclude<const D: usize>(
    level: &Level<'_, D>,
    number: u32,
    slide: &Slide<D>,
    cast: &CastShapes<'_, D>,
    mut touch: Option<ShapeHit<D>>,
) -> Found<D>
where
    Dim<D>: Dimension<D>,
{
    if let Some(hit) = start_inside(&level.trees, &cast.options) {
        return Ok(Some(hit));
    } else if touch.is_some_and(|touch| f64::from(touch.fraction()) >= slide.leaves_at) {
        touch = first_touch(level, &slide.without_lift(), cast)?;
    } else if let Some(lifted) = touch.filter(|_| slide.is_slight) {
        let exact = first_touch(level, &slide.without_lift(), cast)?;
        touch = exact.filter(|hit| is_same_touch(hit, &lifted)).or(touch);
    }
    let mut sunk = None;
    if let Some(slide) = &slide.sunk() {
        sunk = first_touch(level, slide, cast)?.map(|hit| sunk_by(hit, slide.lift));
    }
    let early = slide.stopped.or(slide.unlifted).filter(|it| it.0 == number).map(|it| it.1);
    Ok([early, touch, sunk]
        .into_iter()
        .flatten()
        .min_by(|a, b| a.fraction().total_cmp(&b.fraction())))
}

/// The hit of a body that starts inside a solid surface, if the policy reports that as it is.
#[inline]
fn start_inside<const D: usize>(
    trees: &Trees<'_, D>,
    options: &CastOptions,
) -> Option<ShapeHit<D>> {
    let buried = (options.start_policy() == StartPolicy::Report).then(|| trees.buried())??;
    Some(buried.hit(&trees.scene))
}

/// The hit of two pieces as that of their shapes.
#[inline]
fn finish<'a, const D: usize>(
    level: &Level<'a, D>,
    trees: &Trees<'a, D>,
    first: Option<PieceHit<'a, D>>,
    (translation, options): ([f32; D], &CastOptions),
) -> Option<ShapeHit<D>>
where
    Dim<D>: Dimension<D>,
{
    let ((pair, mut hit), scene) = (first?, &trees.scene);
    let (motion, way) = (scene.body_motion(translation), Vector(translation));
    // A slanted approach turns the rounding of the lanes into a long way, so it is cast again in `f64`.
    if hit.normal().is_some_and(|normal| Vector(normal).dot(way).abs() < GRAZING * way.length())
        && hit.fraction() > 0.0
    {
        let plain = CastOptions::default().with_max_fraction(options.max_fraction());
        let exact = scene.cast(&pair, translation, &plain).ok().flatten();
        hit = exact.filter(|exact| !exact.started_in_overlap()).unwrap_or(hit);
    }
    Some(scene.report_hit(&pair, on_open_face(level, scene, &pair, (hit, motion)), motion))
}
