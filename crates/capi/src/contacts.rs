//! What an update has found.

use collide8::{Event, EventKind, ManifoldPoint, SweptHit, World};

use crate::memory::{Grows, Writer, c8Output, c8Strided};
use crate::status::{Failure, Outcome, c8Status};
use crate::values::{c8Identity, c8Part, padded, padded_or_zero};
use crate::world::{c8World, on_world};

/// Where two colliders touch with one normal. A pair with a large shape may have several in a row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Manifold {
    /// The fixed collider, if there is one.
    pub a: c8Identity,
    /// The other.
    pub b: c8Identity,
    /// The deepest piece of A.
    pub part_a: c8Part,
    /// The deepest piece of B.
    pub part_b: c8Part,
    /// The unit normal from A to B.
    pub normal: [f32; 3],
    /// Where its points start in their array.
    pub first_point: u32,
    /// Up to 2 in 2D, and 4 in 3D.
    pub point_count: u32,
}

/// A point of a manifold.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Point {
    /// Names the two features that make it, and lasts as long as they touch.
    pub id: u64,
    /// Midway between the surfaces.
    pub point: [f32; 3],
    /// That point as an offset from A's position, which stays accurate far from the origin.
    pub offset: [f32; 3],
    /// What was stored for this id, or zeros.
    pub impulse: [f32; 3],
    /// The gap, which is negative in overlap.
    pub separation: f32,
}

/// Two colliders have begun to touch, or have parted. Each begin gets exactly one end.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Event {
    /// The fixed collider, if there is one. At an end it may have been removed.
    pub a: c8Identity,
    /// The other.
    pub b: c8Identity,
    /// If not, it is an end.
    pub is_begin: bool,
    /// Whether either is a sensor.
    pub is_sensor: bool,
}

/// Where a swept collider first ran into another.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8SweptHit {
    /// The fixed collider, if there is one.
    pub a: c8Identity,
    /// The other.
    pub b: c8Identity,
    /// The piece of A.
    pub part_a: c8Part,
    /// The piece of B.
    pub part_b: c8Part,
    /// How much of the way comes before it.
    pub fraction: f32,
    /// Where they touch.
    pub point: [f32; 3],
    /// The unit normal from A to B, or zero if there is none.
    pub normal: [f32; 3],
}

impl Grows for c8Manifold {}
impl Grows for c8Point {}
impl Grows for c8Event {}
impl Grows for c8SweptHit {}

impl c8Point {
    #[inline(always)]
    pub(crate) fn new<const D: usize>(it: ManifoldPoint<D>, impulse: [f32; D]) -> Self {
        let (point, offset, impulse) = (padded(it.point()), padded(it.offset()), padded(impulse));
        Self { id: it.id().to_bits(), point, offset, impulse, separation: it.separation() }
    }
}

/// Lists each `c8Manifold` of the last update, and each `c8Point` of those in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_contacts(
    world: *const c8World,
    manifolds: *mut c8Output,
    points: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        check_distinct(manifolds, points)?;
        list_contacts(world, Writer::new(manifolds, "manifolds")?, Writer::new(points, "points")?)?;
    })
}

/// Two writers on one output would alias its count.
pub(crate) fn check_distinct(one: *mut c8Output, other: *mut c8Output) -> Outcome {
    let is_one = one == other && !one.is_null();
    if is_one { Err(Failure::invalid("manifolds and points need an output each")) } else { Ok(()) }
}

fn list_contacts<const D: usize>(
    world: &World<D>,
    mut manifolds: Writer<'_, c8Manifold>,
    mut points: Writer<'_, c8Point>,
) -> Outcome {
    world.contacts().for_each(|contact| {
        let (a, b, mut impulses) =
            (contact.a().into(), contact.b().into(), contact.impulses().iter());
        for manifold in contact.manifolds() {
            manifolds.push(c8Manifold {
                a,
                b,
                part_a: manifold.part_a().into(),
                part_b: manifold.part_b().into(),
                normal: padded(manifold.normal()),
                first_point: points.len() as u32,
                point_count: manifold.len() as u32,
            });
            manifold
                .points()
                .zip(&mut impulses)
                .for_each(|(it, &impulse)| points.push(c8Point::new(it, impulse)));
        }
    });
    manifolds.report().and(points.report())
}

/// Stores a float for each dimension with each point, in the order of `c8_world_contacts`. The next update
/// carries them to the points with the same ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_store_impulses(
    world: *mut c8World,
    impulses: c8Strided,
    count: usize,
) -> c8Status {
    on_world!(mut world => {
        let mut all = impulses.read::<[f32; D]>(count, "impulses")?;
        let points: usize = world.contacts().map(|contact| contact.impulses().len()).sum();
        if points != count {
            return Err(Failure::invalid(format!("there are {points} points, but {count} impulses")));
        } else if let Some(index) = all.clone().position(|it| it.iter().any(|x| !x.is_finite())) {
            return Err(Failure::invalid("it is infinite or NaN").at("impulse", index));
        }
        world.store_impulses(|_, own| own.iter_mut().zip(&mut all).for_each(|(own, it)| *own = it));
    })
}

/// Lists each `c8Event` of the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_events(world: *const c8World, events: *mut c8Output) -> c8Status {
    fn event<const D: usize>(it: &Event<D>) -> c8Event {
        let is_begin = it.kind() == EventKind::Begin;
        c8Event { a: it.a().into(), b: it.b().into(), is_begin, is_sensor: it.is_sensor() }
    }
    on_world!(world => Writer::new(events, "events")?.write_all(world.events().iter().map(event))?)
}

/// Lists each `c8SweptHit` of the last update, whether or not its pair already touched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_swept_hits(
    world: *const c8World,
    hits: *mut c8Output,
) -> c8Status {
    fn hit<const D: usize>(it: SweptHit<D>) -> c8SweptHit {
        c8SweptHit {
            a: it.a().into(),
            b: it.b().into(),
            part_a: it.part_a().into(),
            part_b: it.part_b().into(),
            fraction: it.fraction(),
            point: padded(it.point()),
            normal: padded_or_zero(it.normal()),
        }
    }
    on_world!(world => Writer::new(hits, "hits")?.write_all(world.swept_hits().map(hit))?)
}
