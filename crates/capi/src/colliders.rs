//! The narrow phase on its own: queries on lists of pairs.

use std::sync::Arc;

use collide8::{
    Colliders, Distance, Executor, Hit, Impact, ImpactOptions, ImpactStatus, Pair, Pose, Shape,
    ShapeHit, SignedDistance, Sweep, WorldError,
};

use crate::contacts::{c8Point, check_distinct};
use crate::dimension::{Either, make, with};
use crate::executor::{self, c8Executor};
use crate::memory::{
    Grows, Writer, c8Output, c8Strided, create, destroy, list, object, object_mut,
};
use crate::shapes::{c8Shape, shapes};
use crate::status::{Failure, Outcome, c8Status, guarded};
use crate::values::{c8Aabb, c8Pair, c8Part, c8Poses, c8Ray, cast_options, padded, padded_or_zero};

/// Posed shapes, to be asked about in pairs of their indices. Normals point from a pair's A to its B.
pub struct c8Colliders(Either<Table<2>, Table<3>>);

struct Table<const D: usize> {
    shapes: Vec<Shape<D>>,
    shape_indices: Vec<u32>,
    poses: Vec<Pose<D>>,
    executor: Arc<dyn Executor>,
}

impl<const D: usize> Table<D> {
    fn placed<'a, P>(&'a self, placements: &'a [P]) -> Outcome<Colliders<'a, D, P>> {
        Ok(Colliders::instanced(&self.shapes, &self.shape_indices, placements)?
            .with_executor(&*self.executor))
    }
}

/// Evaluates an expression for the table behind a pointer and a list of pairs, within a guard.
macro_rules! on_pairs {
    ($table:ident, $pairs:ident, $count:ident => $body:expr) => {
        guarded(|| unsafe {
            let $pairs = list($pairs.cast::<Pair>(), $count, "pairs")?;
            with!(&object($table, "the colliders")?.0, $table => $body)
        })
    };
}

/// The gap between two shapes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct c8Gap {
    /// The piece of A.
    pub part_a: c8Part,
    /// The piece of B.
    pub part_b: c8Part,
    /// Its width. It is infinite beyond a cutoff.
    pub distance: f32,
    /// The unit normal, or zero if there is none.
    pub normal: [f32; 3],
    /// The nearest or deepest point of A.
    pub point_a: [f32; 3],
    /// That of B.
    pub point_b: [f32; 3],
}

/// Where a pair touches with one normal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8PairManifold {
    /// The indices of A and B.
    pub pair: c8Pair,
    /// The deepest piece of A.
    pub part_a: c8Part,
    /// The deepest piece of B.
    pub part_b: c8Part,
    /// The unit normal.
    pub normal: [f32; 3],
    /// Where its points start in their array.
    pub first_point: u32,
    /// Up to 2 in 2D, and 4 in 3D.
    pub point_count: u32,
}

/// Where a ray or a moving shape first touches A.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct c8PairHit {
    /// The piece of A.
    pub part: c8Part,
    /// How much of the translation comes before the touch.
    pub fraction: f32,
    /// Where they touch.
    pub point: [f32; 3],
    /// The unit normal out of A. After a start in overlap it may be zero.
    pub normal: [f32; 3],
    /// If not, the rest is zero.
    pub is_hit: bool,
    /// Whether it started in or on A.
    pub started_in_overlap: bool,
}

/// When two shapes that move and turn first touch.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct c8Impact {
    /// Up to here they are surely apart.
    pub fraction: f32,
    /// Where they touch.
    pub point: [f32; 3],
    /// The unit normal, or zero if there is none.
    pub normal: [f32; 3],
    /// Whether they may touch there. If not, they stay apart.
    pub is_hit: bool,
    /// Whether they start in overlap.
    pub started_in_overlap: bool,
}

impl Grows for c8Gap {}
impl Grows for c8PairManifold {}
impl Grows for c8PairHit {}
impl Grows for c8Impact {}

/// A table of shapes, with no colliders yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_create(
    dimension: u32,
    shapes: *const *const c8Shape,
    count: usize,
    out: *mut *mut c8Colliders,
) -> c8Status {
    unsafe {
        create(out, || {
            Ok(c8Colliders(make!(dimension, {
                Table {
                    shapes: self::shapes::<D>(shapes, count)?,
                    shape_indices: Vec::new(),
                    poses: Vec::new(),
                    executor: executor::none(),
                }
            })))
        })
    }
}

/// Destroys a table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_destroy(colliders: *mut c8Colliders) {
    unsafe { destroy(colliders) }
}

/// Shares out long lists on your threads. With null, they stay on the calling one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_set_executor(
    colliders: *mut c8Colliders,
    executor: *const c8Executor,
) -> c8Status {
    guarded(|| unsafe {
        with!(&mut object_mut(colliders, "the colliders")?.0, it => it.executor = executor::read(executor)?);
        Ok(())
    })
}

/// Replaces the colliders. Each has a pose, and the index of its shape as a `uint32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_set(
    colliders: *mut c8Colliders,
    shape_indices: c8Strided,
    poses: c8Poses,
    count: usize,
) -> c8Status {
    guarded(|| unsafe {
        with!(&mut object_mut(colliders, "the colliders")?.0, it => {
            let indices = Vec::from_iter(shape_indices.read::<u32>(count, "shape_indices")?);
            let mut placed = Vec::new();
            poses.read(count, &mut placed)?;
            if let Some(index) = indices.iter().position(|&shape| shape as usize >= it.shapes.len()) {
                return Err(Failure::invalid("its shape index is out of range").at("collider", index));
            } else if let Some(index) = placed.iter().position(|pose| !pose.is_valid()) {
                return Err(Failure::from(WorldError::InvalidNewPose).at("collider", index));
            }
            (it.shape_indices, it.poses) = (indices, placed);
            Ok(())
        })
    })
}

/// Gives the `c8Aabb` of each collider, for a sweep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_bounds(
    colliders: *const c8Colliders,
    bounds: *mut c8Output,
) -> c8Status {
    guarded(|| unsafe {
        with!(&object(colliders, "the colliders")?.0, it => {
            let all = it.shape_indices.iter().zip(&it.poses);
            let all = all.map(|(&shape, pose)| c8Aabb::from(it.shapes[shape as usize].bounds(pose)));
            Writer::new(bounds, "bounds")?.write_all(all)
        })
    })
}

/// Gives a `bool` for each pair: whether it overlaps or touches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_overlap(
    colliders: *const c8Colliders,
    pairs: *const c8Pair,
    count: usize,
    answers: *mut c8Output,
) -> c8Status {
    on_pairs!(colliders, pairs, count => {
        let output = Writer::new(answers, "answers")?.require_room(count)?;
        let mut found = Vec::new();
        colliders.placed(&colliders.poses)?.overlap(pairs, &mut found)?;
        output.write_answers("pair", found, |it| it)
    })
}

/// The gap of a `Distance` or a `SignedDistance`.
macro_rules! gap {
    ($it:ident, $normal:expr) => {
        c8Gap {
            part_a: $it.part_a().into(),
            part_b: $it.part_b().into(),
            distance: $it.distance(),
            normal: $normal,
            point_a: padded($it.point_a()),
            point_b: padded($it.point_b()),
        }
    };
}

/// Gives the `c8Gap` of each pair, which is 0 in overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_distance(
    colliders: *const c8Colliders,
    pairs: *const c8Pair,
    count: usize,
    gaps: *mut c8Output,
) -> c8Status {
    on_pairs!(colliders, pairs, count => {
        let output = Writer::new(gaps, "gaps")?.require_room(count)?;
        let mut found = Vec::new();
        colliders.placed(&colliders.poses)?.distance(pairs, &mut found)?;
        output.write_answers("pair", found, |it: Distance<D>| gap!(it, padded_or_zero(it.normal())))
    })
}

/// Gives the `c8Gap` of each pair up to a cutoff, which is the negative depth in overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_signed_distance(
    colliders: *const c8Colliders,
    pairs: *const c8Pair,
    count: usize,
    cutoff: f32,
    gaps: *mut c8Output,
) -> c8Status {
    let far = c8Gap { distance: f32::INFINITY, ..c8Gap::default() };
    on_pairs!(colliders, pairs, count => {
        let output = Writer::new(gaps, "gaps")?.require_room(count)?;
        let mut found = Vec::new();
        colliders.placed(&colliders.poses)?.signed_distance(pairs, cutoff, &mut found)?;
        let gap = |it: SignedDistance<D>| gap!(it, padded(it.normal()));
        output.write_answers("pair", found, |it| it.map_or(far, gap))
    })
}

/// Lists each `c8PairManifold` of the pairs that are within `margin`, and each `c8Point` of those in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_manifolds(
    colliders: *const c8Colliders,
    pairs: *const c8Pair,
    count: usize,
    margin: f32,
    manifolds: *mut c8Output,
    points: *mut c8Output,
) -> c8Status {
    on_pairs!(colliders, pairs, count => {
        check_distinct(manifolds, points)?;
        let mut manifolds = Writer::new(manifolds, "manifolds")?;
        let mut points = Writer::new(points, "points")?;
        let mut found = Vec::new();
        colliders.placed(&colliders.poses)?.manifolds(pairs, margin, &mut found)?;
        for (Pair { a, b }, manifold) in found.iter().map(|it| (it.pair(), it.manifold())) {
            let manifold = manifold.map_err(|error| Failure::from(error).at(&format!("colliders {a} and"), b as usize))?;
            manifolds.push(c8PairManifold {
                pair: c8Pair { a, b },
                part_a: manifold.part_a().into(),
                part_b: manifold.part_b().into(),
                normal: padded(manifold.normal()),
                first_point: points.len() as u32,
                point_count: manifold.len() as u32,
            });
            manifold.points().for_each(|it| points.push(c8Point::new(it, [0.0; D])));
        }
        manifolds.report().and(points.report())
    })
}

/// The hit of a `Hit` or a `ShapeHit`.
macro_rules! hit {
    ($it:ident, $part:ident) => {
        c8PairHit {
            part: $it.$part().into(),
            fraction: $it.fraction(),
            point: padded($it.point()),
            normal: padded_or_zero($it.normal()),
            is_hit: true,
            started_in_overlap: $it.started_in_overlap(),
        }
    };
}

/// Gives the `c8PairHit` of each pair, whose B moves by its translation: a float for each dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_cast_shapes(
    colliders: *const c8Colliders,
    pairs: *const c8Pair,
    translations: c8Strided,
    count: usize,
    start_policy: u32,
    hits: *mut c8Output,
) -> c8Status {
    on_pairs!(colliders, pairs, count => {
        let translations = Vec::from_iter(translations.read::<[f32; D]>(count, "translations")?);
        let output = Writer::new(hits, "hits")?.require_room(count)?;
        let mut found = Vec::new();
        let placed = colliders.placed(&colliders.poses)?;
        placed.cast_shape(pairs, &translations, &cast_options(start_policy)?, &mut found)?;
        let hit = |it: ShapeHit<D>| hit!(it, part_a);
        output.write_answers("pair", found, |it| it.map(hit).unwrap_or_default())
    })
}

/// Gives the `c8PairHit` of each pair, whose A is a collider and whose B is one of the rays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_cast_rays(
    colliders: *const c8Colliders,
    pairs: *const c8Pair,
    count: usize,
    rays: *const c8Ray,
    ray_count: usize,
    hits: *mut c8Output,
) -> c8Status {
    on_pairs!(colliders, pairs, count => {
        let rays = Vec::from_iter(list(rays, ray_count, "rays")?.iter().map(c8Ray::get));
        let output = Writer::new(hits, "hits")?.require_room(count)?;
        let mut found = Vec::new();
        colliders.placed(&colliders.poses)?.cast_ray(pairs, &rays, &mut found)?;
        let hit = |it: Hit<D>| hit!(it, part);
        output.write_answers("pair", found, |it| it.map(hit).unwrap_or_default())
    })
}

/// Gives the `c8Impact` of each pair, as every collider goes from its pose to the one at its index in `ends`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_colliders_time_of_impact(
    colliders: *const c8Colliders,
    ends: c8Poses,
    pairs: *const c8Pair,
    count: usize,
    impacts: *mut c8Output,
) -> c8Status {
    on_pairs!(colliders, pairs, count => {
        let output = Writer::new(impacts, "impacts")?.require_room(count)?;
        let (mut last, mut found) = (Vec::new(), Vec::new());
        ends.read(colliders.poses.len(), &mut last)?;
        let moves = colliders.poses.iter().zip(last);
        let sweeps = Vec::from_iter(moves.map(|(&start, end)| Sweep::new(start, end)));
        colliders.placed(&sweeps)?.time_of_impact(pairs, &ImpactOptions::default(), &mut found)?;
        output.write_answers("pair", found, |it: Impact<D>| c8Impact {
            fraction: it.fraction(),
            point: padded(it.point()),
            normal: padded_or_zero(it.normal()),
            is_hit: it.status() != ImpactStatus::Separated,
            started_in_overlap: it.status() == ImpactStatus::Overlapped,
        })
    })
}
