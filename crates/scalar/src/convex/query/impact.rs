//! When two shapes that move and turn first touch.

use collide8_geometry::internal::math::{Motion, Real, Vector};
use collide8_geometry::internal::results::{self, ImpactFields, require};
use collide8_geometry::internal::shapes::{Core, Solid};
use collide8_geometry::{Impact, ImpactOptions, ImpactStatus, QueryError, ShapeRef, Sweep};

use crate::convex::advance::{Instant, Spin};
use crate::convex::gjk::{Gjk, Proximity};
use crate::convex::pair::{EPSILON, PRECISION, ShapePair, valid_solid};
use crate::precise::vector::{Wide, magnitude};

/// A hit takes about five steps. Shapes that roll along each other, a few tolerances apart, can
/// take thousands.
const MAX_STEPS: u16 = 30_000;

/// After this many steps, each tries harder to be long.
const QUICK_STEPS: u16 = 8;

/// [`time_of_impact`](crate::time_of_impact) for shapes that are known to be convex.
pub fn find_impact<'a, const D: usize>(
    a: ShapeRef<'a, D>,
    sweep_a: &Sweep<D>,
    b: ShapeRef<'a, D>,
    sweep_b: &Sweep<D>,
    options: &ImpactOptions,
) -> Result<Impact<D>, QueryError> {
    let a = valid_solid(a).ok_or(QueryError::InvalidShapeA)?;
    require(sweep_a.is_valid(), QueryError::InvalidPoseA)?;
    let b = valid_solid(b).ok_or(QueryError::InvalidShapeB)?;
    require(sweep_b.is_valid(), QueryError::InvalidPoseB)?;
    options.validate()?;
    let origin = Vector(sweep_a.start().position());
    let motions = [Motion::new(sweep_a, origin), Motion::new(sweep_b, origin)];

    let mut found = advance(a, b, &motions, options, origin)?;
    if let (ImpactStatus::Overlapped, Some(radius)) = (found.status, options.inner_ball()) {
        let ball = Solid { core: Core::Point(motions[1].local_center), radius: radius.into() };
        found =
            ImpactFields { used_inner_ball: true, ..advance(a, ball, &motions, options, origin)? };
    }
    Ok(results::impact(found))
}

/// Measures the gap and steps safely on, in turn.
fn advance<const D: usize>(
    a: Solid<D>,
    b: Solid<D>,
    motions: &[Motion<D>; 2],
    options: &ImpactOptions,
    origin: Vector<D>,
) -> Result<ImpactFields<D>, QueryError> {
    let spins = [
        Spin::new(&a.core, &motions[0]).ok_or(QueryError::InvalidShapeA)?,
        Spin::new(&b.core, &motions[1]).ok_or(QueryError::InvalidShapeB)?,
    ];
    let reach = (spins[0].reach + a.radius).greater(spins[1].reach + b.radius);
    let target = a.radius + b.radius + f64::from(options.separation());
    let travel = magnitude(motions[1].velocity - motions[0].velocity);
    // About a centre on its surface, a shape reaches twice as far as it does from its position.
    let rounding = 2.0 * EPSILON * reach.greater(options.separation().into());
    let tolerance = rounding.greater(PRECISION * travel).greater(options.tolerance().into());
    let end = f64::from(options.max_fraction());
    let never_near =
        closest_approach(motions, end) > spins[0].reach + spins[1].reach + target + tolerance;

    let place = |time: f64| {
        let ((frame_a, at_a), (frame_b, at_b)) =
            (motions[0].frame_at(time), motions[1].frame_at(time));
        (ShapePair::placed(a, frame_a, b, frame_b, at_b - at_a), at_a)
    };
    let (mut time, mut iterations) = (0.0, 1);
    let (mut pair, mut position) = place(time);
    let mut gjk = Gjk::new(&pair);
    let (mut normal, mut point, mut distance) = (Vector::ZERO, Vector::ZERO, 0.0);
    let status = loop {
        let gap = match gjk.run(&pair, 0.0, f64::INFINITY) {
            Ok(Proximity::Apart(gap)) => gap,
            Ok(Proximity::Touching(witness, _)) => {
                (point, distance) = (witness, 0.0);
                break if iterations == 1 { ImpactStatus::Overlapped } else { ImpactStatus::Hit };
            }
            Ok(Proximity::Beyond) | Err(QueryError::NotConverged) => break ImpactStatus::Failed,
            Err(error) => return Err(error),
        };
        (normal, distance) = (gap.normal, pair.surface_separation(gap.separation));
        if distance <= 0.0 && iterations == 1 {
            point = pair.shared_point(gap.witness, normal * gap.separation);
            break ImpactStatus::Overlapped;
        }
        point = gap.witness + normal * (a.radius + 0.5 * distance);
        // Aiming a little short leaves a gap that GJK can see at the hit, and so a normal.
        let short = (rounding / 8.0).greater(2.0 * pair.precision() * gjk.size);
        if gap.separation <= target + tolerance.greater(2.0 * short) {
            break ImpactStatus::Hit;
        }
        if never_near {
            break ImpactStatus::Separated;
        }
        let instant = Instant::new(&pair, motions, &spins, time);
        let step = instant.safe_step(
            &gap,
            &gjk.simplex,
            target + short,
            end - time,
            iterations > QUICK_STEPS,
        )?;
        if step >= end - time {
            break ImpactStatus::Separated;
        }
        if time + step == time {
            // No number lies between now and the contact.
            break ImpactStatus::Hit;
        }
        if iterations == MAX_STEPS {
            break ImpactStatus::Failed;
        }
        (time, iterations) = (time + step, iterations + 1);
        let (next, next_position) = place(time);
        for vertex in gjk.simplex.vertices_mut() {
            vertex.difference = vertex.a - next.place(pair.unplace(vertex.a - vertex.difference));
        }
        (pair, position) = (next, next_position);
    };

    let has_normal = matches!(status, ImpactStatus::Hit | ImpactStatus::Failed);
    Ok(ImpactFields {
        status,
        fraction: if status == ImpactStatus::Separated {
            options.max_fraction()
        } else {
            round_down(time)
        },
        normal: if has_normal { pair.to_world(normal) } else { Vector::ZERO },
        origin,
        offset: (position + pair.frame.rotate(point)).narrowed(),
        distance: distance.greater(0.0) as f32,
        iterations,
        distance_iterations: gjk.iterations,
        used_inner_ball: false,
    })
}

/// The least distance between the centres up to time `end`.
#[inline(always)]
fn closest_approach<const D: usize>([a, b]: &[Motion<D>; 2], end: f64) -> f64 {
    let (start, velocity): (Wide<D>, Wide<D>) = (b.center - a.center, b.velocity - a.velocity);
    let time = (-start.dot(velocity) / velocity.length_squared()).clamped(0.0, end);
    (start + velocity * time).length()
}

/// The last `f32` that is not later than `time`.
#[inline(always)]
fn round_down(time: f64) -> f32 {
    let nearest = time as f32;
    if f64::from(nearest) > time { nearest.next_down() } else { nearest }
}
