//! Where rays and moving shapes first touch.

use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{
    CastOptions, Hit, Impact, ImpactOptions, Pose, QueryError, Ray, ShapeHit, ShapeRef, Sweep,
};

use crate::composite::filter::first_hit;
use crate::composite::impact::{all_pairs, earliest_impact};
use crate::composite::ray::ray_at_every_piece;
use crate::composite::scene::Scene;
use crate::convex::{Dim, Dimension, are_convex, find_impact, find_ray_hit, find_shape_hit};
use crate::half_space::{HalfSpacePair, has_half_space, impact_on_half_space, ray_at_half_space};

/// Where a ray first touches a shape.
///
/// A ray that grazes the shape or ends on it hits. One that starts in or on it hits at fraction 0,
/// with no normal. A ray of no length is a point query.
///
/// On a surface the normal is the face's own, turned towards the ray, and no ray passes between
/// facets that share an edge or a vertex.
///
/// This tries every piece of a large shape. `collide8::prepared::cast_ray` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let ray = Ray::new([0.0, 0.5, 0.0], [8.0, 0.0, 0.0]);
/// let hit = cast_ray(&Cuboid::new([1.0, 1.0, 1.0]), &Pose::at([5.0, 0.0, 0.0]), &ray)?.unwrap();
/// assert_eq!((hit.fraction(), hit.normal()), (0.5, Some([-1.0, 0.0, 0.0])));
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn cast_ray<'a, const D: usize>(
    shape: impl Into<ShapeRef<'a, D>>,
    pose: &Pose<D>,
    ray: &Ray<D>,
) -> Result<Option<Hit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let shape = shape.into();
    match ShapeView::of(shape) {
        ShapeView::HalfSpace(half_space) => ray_at_half_space(half_space, pose, ray),
        view if view.is_convex() => find_ray_hit(shape, pose, ray),
        large => ray_at_every_piece(large, pose, ray),
    }
}

/// Where B first touches A as it moves by `translation`, without turning.
///
/// Grazing counts, and so does a touch at the maximum fraction. The
/// [`StartPolicy`](collide8_geometry::StartPolicy) says what it means if the shapes touch at the
/// start, which is the only way to hit with no translation.
///
/// A shape that the policy lets slide along a large one is not stopped by the seams between pieces.
///
/// This tries every piece of a large shape. `collide8::prepared::cast_shape` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (floor, block) = (Cuboid::new([9.0, 1.0]), Cuboid::new([0.5, 0.5]));
/// let walk = CastOptions::default().with_start_policy(StartPolicy::IgnoreUnlessApproaching);
/// let cast = |from, by| cast_shape(&floor, &Pose::IDENTITY, &block, &Pose::at(from), by, &walk);
/// assert_eq!(cast([0.0, 2.5], [0.0, -4.0])?.unwrap().fraction(), 0.25);
/// assert_eq!(cast([0.0, 1.5], [3.0, 0.0])?, None); // it slides along the floor
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn cast_shape<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
    translation: impl Into<[f32; D]>,
    options: &CastOptions,
) -> Result<Option<ShapeHit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_shape_hit(a, pose_a, b, pose_b, translation.into(), options);
    } else if has_half_space(a, b) {
        return HalfSpacePair::new(a, pose_a, b, pose_b)?.cast(translation.into(), options);
    }
    first_hit(&Scene::new(a, pose_a, b, pose_b)?, translation.into(), options)
}

/// When two shapes, each on its [`Sweep`], first come within the options' separation.
///
/// Every step is proven free of contact, so nothing tunnels. At a hit the gap is from the separation
/// to a tolerance more, or narrower if it was so at fraction 0. Shapes that touch or overlap at the
/// start are [`Overlapped`](collide8_geometry::ImpactStatus::Overlapped).
///
/// For composite shapes it is the earliest impact of any pieces.
///
/// This tries every piece of a large shape. `collide8::prepared::time_of_impact` uses its tree.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// // A bar swings a quarter turn, and meets a post that is clear of it at both ends of the swing.
/// let (bar, post) = (Cuboid::new([2.0, 0.1]), Ball::from_radius(0.1));
/// let swing = Sweep::new(Pose::IDENTITY, Pose::from_angle([0.0, 0.0], 1.57));
/// let stand = Sweep::still(Pose::at([1.0, 1.0]));
/// let impact = time_of_impact(&bar, &swing, &post, &stand, &ImpactOptions::default())?;
/// assert_eq!(impact.status(), ImpactStatus::Hit);
/// assert!((swing.pose_at(impact.fraction()).angle() - 0.6435).abs() < 1e-4);
/// # Ok::<(), QueryError>(())
/// ```
#[inline]
pub fn time_of_impact<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    sweep_a: &Sweep<D>,
    b: impl Into<ShapeRef<'a, D>>,
    sweep_b: &Sweep<D>,
    options: &ImpactOptions,
) -> Result<Impact<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let (a, b) = (a.into(), b.into());
    if are_convex(a, b) {
        return find_impact(a, sweep_a, b, sweep_b, options);
    } else if has_half_space(a, b) {
        return impact_on_half_space([a, b], [sweep_a, sweep_b], options);
    }
    earliest_impact(
        [a, b],
        [sweep_a, sweep_b],
        options,
        (&all_pairs, &|scene| scene.buried_by_all()),
    )
}
