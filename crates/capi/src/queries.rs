//! Batches of queries on a world.

use collide8::{Aabb, Query, QueryOverlap, ShapeCast, World, WorldDistance, WorldHit};

use crate::memory::{
    Grows, Options, Writer, c8Output, c8Strided, list, object, read_options, write_default,
};
use crate::shapes::{c8Shape, shape, shapes};
use crate::status::{Outcome, c8Status};
use crate::values::{
    body, c8Aabb, c8BodyId, c8ColliderId, c8Filter, c8Identity, c8Part, c8Pose, c8Poses, c8Ray,
    cast_options, checked_flags, collider, padded, padded_or_zero, truncated,
};
use crate::world::{c8World, on_world};

/// The query sees only the colliders that match its filter.
pub const C8_QUERY_FILTERED: u32 = 1;
/// It sees no sensors.
pub const C8_QUERY_NO_SENSORS: u32 = 2;

/// Which colliders a query sees. Any call that takes these may be given null, to see all that are enabled.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8QueryOptions {
    /// Set by the default call.
    pub size: usize,
    /// It counts with `C8_QUERY_FILTERED`.
    pub filter: c8Filter,
    /// A collider to leave out, or 0.
    pub excluded: c8ColliderId,
    /// A body whose colliders to leave out, or 0.
    pub excluded_body: c8BodyId,
    /// A double for each dimension, to which all positions in and out are relative. Null is the world's origin.
    pub origin: *const f64,
    /// Any of `C8_QUERY_FILTERED` and `C8_QUERY_NO_SENSORS`.
    pub flags: u32,
}

impl Grows for c8QueryOptions {}

impl Options for c8QueryOptions {
    const DEFAULT: Self = Self {
        size: 0,
        filter: c8Filter { category: !0, mask: !0 },
        excluded: 0,
        excluded_body: 0,
        origin: std::ptr::null(),
        flags: 0,
    };
}

/// Fills in the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_query_options_default(
    options: *mut c8QueryOptions,
    size: usize,
) -> c8Status {
    unsafe { write_default(options, size) }
}

pub(crate) unsafe fn query<const D: usize>(
    world: &World<D>,
    options: *const c8QueryOptions,
) -> Outcome<Query<'_, D>> {
    let (options, mut query) = (unsafe { read_options(options) }?, world.query());
    let has = checked_flags(options.flags, C8_QUERY_FILTERED | C8_QUERY_NO_SENSORS)?;
    if has(C8_QUERY_FILTERED) {
        query = query.with_filter(options.filter.into());
    }
    if has(C8_QUERY_NO_SENSORS) {
        query = query.without_sensors();
    }
    if options.excluded != 0 {
        query = query.excluding(collider(options.excluded)?);
    }
    if options.excluded_body != 0 {
        query = query.excluding_body(body(options.excluded_body)?);
    }
    if !options.origin.is_null() {
        query = query.relative_to(*unsafe { object(options.origin.cast::<[f64; D]>(), "origin") }?);
    }
    Ok(query)
}

/// A shape that moves in a straight line.
#[repr(C)]
pub struct c8ShapeCast {
    /// What moves.
    pub shape: *const c8Shape,
    /// Where it starts.
    pub pose: c8Pose,
    /// The way to its end.
    pub translation: [f32; 3],
    /// One of `C8_START_...`.
    pub start_policy: u32,
}

/// Where a ray or a cast first touches a collider.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct c8Hit {
    /// Its id is 0 for a miss.
    pub collider: c8Identity,
    /// Its piece.
    pub part: c8Part,
    /// How much of the translation comes before the touch.
    pub fraction: f32,
    /// Where they touch.
    pub point: [f32; 3],
    /// The unit normal out of the collider. After a start in overlap it may be zero.
    pub normal: [f32; 3],
    /// That of the face there, which differs on an edge.
    pub face_normal: [f32; 3],
    /// How deep a cast that starts in overlap is, if its policy asks for that.
    pub depth: f32,
    /// Whether it started in or on the collider.
    pub started_in_overlap: bool,
}

/// A collider that one of a batch of boxes or shapes overlaps.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct c8Overlap {
    /// The collider.
    pub collider: c8Identity,
    /// The index of the box or the shape.
    pub query: usize,
}

/// The collider that is nearest to a point or a shape.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct c8Nearest {
    /// Its id is 0 if none is within range.
    pub collider: c8Identity,
    /// Its piece.
    pub part: c8Part,
    /// The gap. In overlap it is 0 for a point, and the negative depth for a shape.
    pub distance: f32,
    /// The collider's nearest point.
    pub point: [f32; 3],
    /// The unit normal out of the collider, or zero for a point that is in it.
    pub normal: [f32; 3],
}

impl Grows for c8Hit {}
impl Grows for c8Overlap {}
impl Grows for c8Nearest {}

fn hit<const D: usize>(found: Option<WorldHit<D>>) -> c8Hit {
    found.map_or_else(c8Hit::default, |it| c8Hit {
        collider: it.collider().into(),
        part: it.part().into(),
        fraction: it.fraction(),
        point: padded(it.point()),
        normal: padded_or_zero(it.normal()),
        face_normal: padded_or_zero(it.face_normal()),
        depth: it.depth(),
        started_in_overlap: it.started_in_overlap(),
    })
}

fn overlap(it: QueryOverlap) -> c8Overlap {
    c8Overlap { collider: it.collider().into(), query: it.query() }
}

fn nearest<const D: usize>(found: Option<WorldDistance<D>>) -> c8Nearest {
    found.map_or_else(c8Nearest::default, |it| c8Nearest {
        collider: it.collider().into(),
        part: it.part().into(),
        distance: it.distance(),
        point: padded(it.point()),
        normal: padded_or_zero(it.normal()),
    })
}

/// Gives the closest `c8Hit` of each ray. One that is not valid misses, and makes the call fail after the others
/// have been answered. That holds for casts, closest points and signed distances too, except that a null shape
/// or an unknown start policy fails the call at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_cast_rays(
    world: *const c8World,
    options: *const c8QueryOptions,
    rays: *const c8Ray,
    count: usize,
    hits: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        let rays = Vec::from_iter(list(rays, count, "rays")?.iter().map(c8Ray::get));
        let mut answers = Vec::new();
        let hits = Writer::new(hits, "hits")?.require_room(count)?;
        query(world, options)?.cast_rays(&rays, &mut answers);
        hits.write_answers("ray", answers, hit)?;
    })
}

/// Gives the closest `c8Hit` of each cast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_cast_shapes(
    world: *const c8World,
    options: *const c8QueryOptions,
    casts: *const c8ShapeCast,
    count: usize,
    hits: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        let cast = |it: &c8ShapeCast| -> Outcome<ShapeCast<D>> {
            let translation: [f32; D] = truncated(it.translation);
            let cast = ShapeCast::new(shape::<D>(it.shape)?, it.pose.get(), translation);
            Ok(cast.with_options(cast_options(it.start_policy)?))
        };
        let casts = list(casts, count, "casts")?.iter().map(cast).collect::<Outcome<Vec<_>>>()?;
        let hits = Writer::new(hits, "hits")?.require_room(count)?;
        let mut answers = Vec::new();
        query(world, options)?.cast_shapes(&casts, &mut answers);
        hits.write_answers("cast", answers, hit)?;
    })
}

/// Lists a `c8Overlap` for each collider whose shape each box meets. A box may be a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_overlap_boxes(
    world: *const c8World,
    options: *const c8QueryOptions,
    boxes: *const c8Aabb,
    count: usize,
    overlaps: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        let boxes: Vec<Aabb<D>> = list(boxes, count, "boxes")?.iter().map(c8Aabb::get).collect();
        let overlaps = Writer::new(overlaps, "overlaps")?;
        let mut found = Vec::new();
        query(world, options)?.overlap_boxes(&boxes, &mut found)?;
        overlaps.write_all(found.into_iter().map(overlap))?;
    })
}

/// The same for posed shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_overlap_shapes(
    world: *const c8World,
    options: *const c8QueryOptions,
    shapes: *const *const c8Shape,
    poses: c8Poses,
    count: usize,
    overlaps: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        let overlaps = Writer::new(overlaps, "overlaps")?;
        let (mut placed, mut found) = (Vec::new(), Vec::new());
        poses.read(count, &mut placed)?;
        query(world, options)?.overlap_shapes(&self::shapes(shapes, count)?, &placed, &mut found)?;
        overlaps.write_all(found.into_iter().map(overlap))?;
    })
}

/// Gives the `c8Nearest` of each point, within a range. A point is a float for each dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_closest_points(
    world: *const c8World,
    options: *const c8QueryOptions,
    points: c8Strided,
    count: usize,
    range: f32,
    nearest: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        let points = Vec::from_iter(points.read::<[f32; D]>(count, "points")?);
        let mut answers = Vec::new();
        let output = Writer::new(nearest, "nearest")?.require_room(count)?;
        query(world, options)?.closest_points(&points, range, &mut answers);
        output.write_answers("point", answers, self::nearest)?;
    })
}

/// Gives the `c8Nearest` of each posed shape, within a cutoff: the collider of the least signed distance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_world_signed_distances(
    world: *const c8World,
    options: *const c8QueryOptions,
    shapes: *const *const c8Shape,
    poses: c8Poses,
    count: usize,
    cutoff: f32,
    nearest: *mut c8Output,
) -> c8Status {
    on_world!(world => {
        let (mut placed, mut answers) = (Vec::new(), Vec::new());
        poses.read(count, &mut placed)?;
        let output = Writer::new(nearest, "nearest")?.require_room(count)?;
        query(world, options)?.signed_distances(&self::shapes(shapes, count)?, &placed, cutoff, &mut answers)?;
        output.write_answers("shape", answers, self::nearest)?;
    })
}
