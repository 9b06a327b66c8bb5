//! How deeply two shapes overlap.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results;
use collide8_geometry::{
    PairCache, Penetration, Pose, QueryError, ShallowPenetration, ShapeRef, SignedDistance,
};

use crate::convex::dimension::{Dim, Dimension};
use crate::convex::gjk::{Gjk, Proximity};
use crate::convex::pair::{Gap, ShapePair};
use crate::convex::proximity::{closed_form, gjk_then_epa, signed_gap};

/// [`penetration`](crate::penetration) for shapes that are known to be convex.
pub fn find_penetration<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    pose_a: &Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &Pose<D>,
) -> Result<Option<Penetration<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = ShapePair::new(a, pose_a, b, pose_b)?;
    Ok(signed_gap(&pair, pair.core_cutoff(0.0))?.and_then(|gap| report(&pair, pose_a, &gap)))
}

/// [`signed_distance`](crate::signed_distance) for shapes that are known to be convex.
pub fn find_signed_distance<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    pose_a: &Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &Pose<D>,
    cutoff: f32,
) -> Result<Option<SignedDistance<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = ShapePair::new(a, pose_a, b, pose_b)?;
    results::require(cutoff >= 0.0, QueryError::InvalidCutoff)?;
    // A gap that rounds down to the cutoff is within it.
    let reach = pair.core_cutoff(cutoff.next_up().into());
    let gap = match closed_form(&pair, reach) {
        Some(Proximity::Beyond) => None,
        Some(Proximity::Apart(gap)) => Some(gap),
        Some(Proximity::Touching(..)) | None => gjk_then_epa(&pair, &mut Gjk::new(&pair), reach)?,
    };
    Ok(gap.and_then(|gap| {
        let separation = pair.surface_separation(gap.separation) as f32;
        let offsets = pair.surface_points(&gap).map(|point| pair.to_world(point));
        let (normal, origin) = (pair.to_world(gap.normal), Vector(pose_a.position()));
        (separation <= cutoff)
            .then(|| results::signed_distance(normal, separation, origin, offsets))
    }))
}

/// The first, cheap step of [`penetration`](crate::penetration): GJK on the cores. It settles all
/// but the pairs whose cores touch, which [`deep_penetration`] finishes.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (floor, ball) = (Cuboid::new([9.0, 1.0]), Ball::from_radius(0.5));
/// let step = |y| shallow_penetration(&floor, &Pose::IDENTITY, &ball, &Pose::at([0.0, y]));
/// assert_eq!(step(2.0)?, ShallowPenetration::Apart);
/// assert!(matches!(step(1.25)?, ShallowPenetration::Colliding(found) if found.depth() == 0.25));
/// assert!(matches!(step(0.75)?, ShallowPenetration::Indeterminate(_)));
/// # Ok::<(), QueryError>(())
/// ```
pub fn shallow_penetration<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
) -> Result<ShallowPenetration<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = ShapePair::new(a.into(), pose_a, b.into(), pose_b)?;
    let mut gjk = Gjk::new(&pair);
    Ok(match gjk.run(&pair, 0.0, pair.core_cutoff(0.0))? {
        Proximity::Beyond => ShallowPenetration::Apart,
        Proximity::Apart(gap) => report(&pair, pose_a, &gap)
            .map_or(ShallowPenetration::Apart, ShallowPenetration::Colliding),
        Proximity::Touching(..) => ShallowPenetration::Indeterminate(gjk.cache()),
    })
}

/// The second step of [`penetration`](crate::penetration): completes the simplex that
/// [`shallow_penetration`] left in `start`, and expands it by EPA. With any other start it is slower,
/// and as right.
///
/// ```
/// # use {collide8_geometry::*, collide8_scalar::*};
/// let (floor, ball) = (Cuboid::new([9.0, 1.0]), Ball::from_radius(0.5));
/// let (here, there) = (Pose::IDENTITY, Pose::at([0.0, 0.75]));
/// let ShallowPenetration::Indeterminate(start) = shallow_penetration(&floor, &here, &ball, &there)?
/// else {
///     panic!("the ball's centre is in the floor");
/// };
/// assert_eq!(deep_penetration(&floor, &here, &ball, &there, &start)?.unwrap().depth(), 0.75);
/// # Ok::<(), QueryError>(())
/// ```
pub fn deep_penetration<'a, const D: usize>(
    a: impl Into<ShapeRef<'a, D>>,
    pose_a: &Pose<D>,
    b: impl Into<ShapeRef<'a, D>>,
    pose_b: &Pose<D>,
    start: &PairCache<D>,
) -> Result<Option<Penetration<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = ShapePair::new(a.into(), pose_a, b.into(), pose_b)?;
    let mut gjk = Gjk::new(&pair);
    gjk.resume(&pair, start);
    Ok(gjk_then_epa(&pair, &mut gjk, pair.core_cutoff(0.0))?
        .and_then(|gap| report(&pair, pose_a, &gap)))
}

#[inline(always)]
fn report<const D: usize>(
    pair: &ShapePair<D>,
    pose_a: &Pose<D>,
    gap: &Gap<D>,
) -> Option<Penetration<D>> {
    let separation = pair.surface_separation(gap.separation);
    (separation <= 0.0).then(|| {
        let offsets = pair.surface_points(gap).map(|point| pair.to_world(point));
        let depth = (-separation).greater(0.0) as f32;
        results::penetration(pair.to_world(gap.normal), depth, Vector(pose_a.position()), offsets)
    })
}
