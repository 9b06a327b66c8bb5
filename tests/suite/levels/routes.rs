//! Asking about a body on a level by every route: the scalar crate, the batch crate and a world.
//!
//! A level is a list of posed shapes. Only a world can answer for several, which it welds.

use std::array::from_fn;

use collide8::scalar::{Dim, Dimension};
use collide8::{CastOptions, Collider, Manifold, Pose, Shape, ShapeCast, StartPolicy, World};

use super::both;

pub type Posed<const D: usize> = (Shape<D>, Pose<D>);
/// Each with the name of its route.
pub type Answers<T> = Vec<(&'static str, T)>;

/// Where a cast ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop<const D: usize> {
    pub fraction: f32,
    /// Zero for none.
    pub normal: [f32; D],
    pub depth: f32,
}

pub fn vector<const D: usize>(xyz: [f32; 3]) -> [f32; D] {
    from_fn(|k| xyz[k])
}

pub fn sliding() -> CastOptions {
    CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching)
}

/// A level of one shape at the origin.
pub fn level<const D: usize>(shape: impl Into<Shape<D>>) -> Vec<Posed<D>> {
    vec![(shape.into(), Pose::IDENTITY)]
}

/// The level in a world as welded colliders, and as a fixed one if it is one shape.
pub fn worlds<const D: usize>(level: &[Posed<D>]) -> Answers<World<D>>
where
    Dim<D>: Dimension<D>,
{
    let world_of = |kind: fn(Collider<D>) -> Collider<D>| {
        let mut world = World::new();
        for (shape, pose) in level {
            world.insert(kind(Collider::new(shape).at(*pose))).unwrap();
        }
        world.update().unwrap();
        world
    };
    let plain = (level.len() == 1).then(|| ("world", world_of(Collider::fixed)));
    plain.into_iter().chain([("welded", world_of(Collider::welded))]).collect()
}

/// The manifolds of all contacts, the deepest first.
pub fn manifolds_in<const D: usize>(world: &World<D>) -> Vec<Manifold<D>> {
    let mut found: Vec<_> = world.contacts().flat_map(|contact| contact.manifolds()).collect();
    found.sort_by(|a, b| a.separation().total_cmp(&b.separation()));
    found
}

/// The manifolds from the level to the body, the deepest first.
pub fn manifolds<const D: usize>(
    level: &[Posed<D>],
    (body, pose): &Posed<D>,
    margin: f32,
) -> Answers<Vec<Manifold<D>>>
where
    Dim<D>: Dimension<D>,
{
    let mut answers = Vec::new();
    if let [(shape, place)] = level {
        let found = both::manifolds([shape, body], [*place, *pose], margin);
        answers.extend(["scalar", "batch"].into_iter().zip(found));
    }
    for (route, mut world) in worlds(level) {
        world.set_margin(margin).unwrap();
        world.insert(Collider::new(body).at(*pose)).unwrap();
        assert_eq!(world.update().unwrap().failures(), 0);
        answers.push((route, manifolds_in(&world)));
    }
    answers
}

pub fn casts<const D: usize>(
    level: &[Posed<D>],
    (body, pose): &Posed<D>,
    by: [f32; D],
    options: &CastOptions,
) -> Answers<Option<Stop<D>>>
where
    Dim<D>: Dimension<D>,
{
    let stop = |fraction, normal: Option<[f32; D]>, depth| Stop {
        fraction,
        normal: normal.unwrap_or([0.0; D]),
        depth,
    };
    let mut answers = Vec::new();
    if let [(shape, place)] = level {
        let hits = both::casts([shape, body], [*place, *pose], by, options);
        let stops = hits.map(|hit| hit.map(|hit| stop(hit.fraction(), hit.normal(), hit.depth())));
        answers.extend(["scalar", "batch"].into_iter().zip(stops));
    }
    let cast = ShapeCast::new(body, *pose, by).with_options(*options);
    for (route, world) in worlds(level) {
        let hit = world.query().cast_shape(&cast).unwrap();
        assert_eq!(world.query().cast_shape_any(&cast).unwrap(), hit.is_some(), "{route}");
        answers.push((route, hit.map(|hit| stop(hit.fraction(), hit.normal(), hit.depth()))));
    }
    answers
}

/// Fails with the answers of all the routes that are wrong.
#[track_caller]
pub fn assert_all<T: std::fmt::Debug>(
    case: &str,
    mut answers: Answers<T>,
    is_right: impl Fn(&T) -> bool,
) {
    answers.retain(|(_, answer)| !is_right(answer));
    assert!(answers.is_empty(), "{case}: {answers:?}");
}

/// Whether there are manifolds, and each is `depth` deep along `normal`.
pub fn pushes<const D: usize>(found: &[Manifold<D>], normal: [f32; D], depth: f32) -> bool {
    let is_right = |manifold: &Manifold<D>| {
        both::is_near(manifold.normal(), normal, 1e-4)
            && (manifold.separation() + depth).abs() < 1e-4
    };
    !found.is_empty() && found.iter().all(is_right)
}

/// Whether a cast ended at `fraction` with `normal`.
pub fn stops<const D: usize>(stop: &Option<Stop<D>>, fraction: f32, normal: [f32; D]) -> bool {
    stop.is_some_and(|stop| {
        (stop.fraction - fraction).abs() < 1e-4 && both::is_near(stop.normal, normal, 1e-3)
    })
}
