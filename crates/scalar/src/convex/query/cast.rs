//! Rays and shapes that move in a straight line.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results::{self, require};
use collide8_geometry::{
    Ball, CastOptions, Hit, Pose, QueryError, Ray, ShapeHit, ShapeKind, ShapeRef, StartPolicy,
};

use crate::convex::dimension::{Dim, Dimension};
use crate::convex::gjk::Gjk;
use crate::convex::pair::{EPSILON, Gap, ShapePair};
use crate::convex::proximity::gjk_then_epa;
use crate::convex::raycast::{Stop, first_touch};
use crate::precise::cast::{Entry, Path};
use crate::precise::curved::{cast_cone, cast_cylinder, cast_ellipsoid};
use crate::precise::vector::{Wide, unit_or_x};

/// Where a ray first touches a convex shape.
pub fn find_ray_hit<const D: usize>(
    shape: ShapeRef<'_, D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
) -> Result<Option<Hit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    require(ray.is_valid(), QueryError::InvalidRay)?;
    let point = Ball::from_radius(0.0);
    let pair = ShapePair::new(shape, pose, (&point).into(), &Pose::at(ray.origin()))?;
    let translation = pair.frame.unrotate(Vector(ray.translation()).widened());
    let path = Path { start: pair.translation, step: translation };
    let stop = match enter_curved(shape, path) {
        Some(entry) => {
            entry.filter(|entry| entry.is_within(ray.max_fraction())).map(|entry| Stop {
                fraction: (!entry.is_start()).then_some(entry.fraction),
                normal: entry.normal,
                point: path.at(entry.fraction),
                iterations: 0,
            })
        }
        None => first_touch(&pair, translation, ray.max_fraction(), pair.radii())?,
    };
    Ok(stop.map(|stop| {
        let (normal, offset) = (pair.to_world(stop.normal), pair.to_world(stop.point));
        results::hit(normal, stop.fraction.unwrap_or(0.0) as f32, Vector(pose.position()), offset)
    }))
}

/// The closed form for a curved shape that has one. A search would find the place, but not the normal.
fn enter_curved<const D: usize>(shape: ShapeRef<'_, D>, path: Path<D>) -> Option<Option<Entry<D>>> {
    Some(match shape.kind() {
        ShapeKind::Cylinder(cylinder) if cylinder.radius() > 0.0 => {
            cast_cylinder(cylinder, path.resized()).map(Entry::resized)
        }
        ShapeKind::Cone(cone)
            if cone.half_height() > 0.0 && cone.bottom_radius() + cone.top_radius() > 0.0 =>
        {
            cast_cone(cone, path.resized()).map(Entry::resized)
        }
        ShapeKind::Ellipsoid(ellipsoid) if !ellipsoid.radii().contains(&0.0) => {
            cast_ellipsoid(ellipsoid, path)
        }
        _ => return None,
    })
}

/// [`cast_shape`](crate::cast_shape) for shapes that are known to be convex.
pub fn find_shape_hit<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    pose_a: &Pose<D>,
    b: ShapeRef<'a, D>,
    pose_b: &Pose<D>,
    translation: [f32; D],
    options: &CastOptions,
) -> Result<Option<ShapeHit<D>>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = ShapePair::new(a, pose_a, b, pose_b)?;
    let translation = Vector(translation);
    require(translation.is_in_range(), QueryError::InvalidTranslation)?;
    options.validate()?;
    let translation = pair.frame.unrotate(translation.widened());

    let Some(mut stop) = first_touch(&pair, translation, options.max_fraction(), pair.radii())?
    else {
        return Ok(None);
    };
    let mut depth = 0.0;
    if stop.fraction.is_none() {
        match from_contact(&pair, translation, options, stop)? {
            Some(outcome) => (stop, depth) = outcome,
            None => return Ok(None),
        }
    }
    let (normal, offset) = (pair.to_world(stop.normal), pair.to_world(stop.point));
    let (fraction, origin) =
        (stop.fraction.map(|fraction| fraction as f32), Vector(pose_a.position()));
    Ok(Some(results::shape_hit(normal, fraction, origin, offset, depth as f32, stop.iterations)))
}

/// The stop and the depth of a cast that starts in contact, at `start`.
fn from_contact<const D: usize>(
    pair: &ShapePair<D>,
    translation: Wide<D>,
    options: &CastOptions,
    start: Stop<D>,
) -> Result<Option<(Stop<D>, f64)>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let encroachment = f64::from(options.encroachment()).lesser(pair.radii());
    if encroachment > 0.0 {
        match first_touch(pair, translation, options.max_fraction(), pair.radii() - encroachment)? {
            Some(Stop { fraction: None, .. }) => {}
            stop => return Ok(stop.map(|stop| (stop, encroachment))),
        }
    }
    let policy = options.start_policy();
    match policy {
        StartPolicy::Miss => return Ok(None),
        StartPolicy::Deepest | StartPolicy::IgnoreUnlessApproaching => {}
        _ => return Ok(Some((start, 0.0))),
    }
    let (gap, size) = contact(pair)?;
    if policy == StartPolicy::IgnoreUnlessApproaching {
        // The separation is convex along the motion: if it does not fall at first, it never does.
        // At a corner the start has many normals, so a moment later decides.
        let moment = unit_or_x(translation) * (8.0 * EPSILON * size);
        let later = ShapePair { translation: pair.translation + moment, ..*pair };
        let approaches =
            |gap: &Gap<D>| gap.normal.dot(translation) < -8.0 * EPSILON * translation.length();
        if !(approaches(&gap) && approaches(&contact(&later)?.0)) {
            return Ok(None);
        }
    }
    let stop = Stop { normal: gap.normal, point: pair.surface_points(&gap)[0], ..start };
    Ok(Some((stop, (-pair.surface_separation(gap.separation)).greater(0.0))))
}

/// The gap or overlap of the cores, and the size of the pair.
fn contact<const D: usize>(pair: &ShapePair<D>) -> Result<(Gap<D>, f64), QueryError>
where
    Dim<D>: Dimension<D>,
{
    let mut gjk = Gjk::new(pair);
    let gap = gjk_then_epa(pair, &mut gjk, f64::INFINITY)?.ok_or(QueryError::NotConverged)?;
    Ok((gap, gjk.size))
}
