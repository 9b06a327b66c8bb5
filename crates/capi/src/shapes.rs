//! Convex shapes and compounds.

use collide8::{
    Ball, Capsule, Child, Compound, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, Hull, Shape,
    ShapeKind,
};

use crate::dimension::{Either, downcast, make, with};
use crate::memory::{Place, c8Strided, create, destroy, list, object};
use crate::status::{Failure, Outcome, c8Status, guarded};
use crate::values::{c8Aabb, c8Pose};

/// A shape, prepared for queries. It never changes, and any number of colliders may share it.
pub struct c8Shape(pub(crate) Either<Shape<2>, Shape<3>>);

/// A part of a compound.
#[repr(C)]
pub struct c8Child {
    /// A convex shape or a compound.
    pub shape: *const c8Shape,
    /// Its place in the compound.
    pub pose: c8Pose,
    /// Its material.
    pub material: u16,
}

pub(crate) unsafe fn shape<'a, const D: usize>(shape: *const c8Shape) -> Outcome<&'a Shape<D>> {
    unsafe { object(shape, "the shape") }?.0.get("the shape")
}

pub(crate) unsafe fn shapes<const D: usize>(
    all: *const *const c8Shape,
    count: usize,
) -> Outcome<Vec<Shape<D>>> {
    let one =
        |(index, &it)| unsafe { shape(it) }.cloned().map_err(|failure| failure.at("shape", index));
    unsafe { list(all, count, "shapes") }?.iter().enumerate().map(one).collect()
}

pub(crate) unsafe fn vector<const D: usize>(floats: *const f32, name: &str) -> Outcome<[f32; D]> {
    unsafe { object(floats.cast(), name).copied() }
}

pub(crate) unsafe fn create_shape(
    out: *mut *mut c8Shape,
    make: impl FnOnce() -> Outcome<Either<Shape<2>, Shape<3>>>,
) -> c8Status {
    let checked = || match make()? {
        made if with!(&made, it => it.is_valid()) => Ok(c8Shape(made)),
        _ => Err(Failure::invalid("the shape has a negative, NaN or too large size")),
    };
    unsafe { create(out, checked) }
}

/// A ball, or a circle, about the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_ball(
    dimension: u32,
    radius: f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe { create_shape(out, || Ok(make!(dimension, Ball::from_radius(radius).into()))) }
}

/// The points within `radius` of a segment. Each end has a float for each dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_capsule(
    dimension: u32,
    start: *const f32,
    end: *const f32,
    radius: f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(make!(
                dimension,
                Capsule::new(vector::<D>(start, "start")?, vector::<D>(end, "end")?, radius).into()
            ))
        })
    }
}

/// A box about the origin, grown all round by `radius`, which may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_box(
    dimension: u32,
    half_extents: *const f32,
    radius: f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(make!(
                dimension,
                Cuboid::new(vector::<D>(half_extents, "half_extents")?).with_radius(radius).into()
            ))
        })
    }
}

/// The convex hull of some points, grown all round by `radius`, which may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_hull(
    dimension: u32,
    points: c8Strided,
    count: usize,
    radius: f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(make!(
                dimension,
                Hull::new(points.read::<[f32; D]>(count, "points")?)?.with_radius(radius).into()
            ))
        })
    }
}

/// An ellipsoid, or an ellipse, about the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_ellipsoid(
    dimension: u32,
    radii: *const f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(make!(dimension, Ellipsoid::new(vector::<D>(radii, "radii")?).into()))
        })
    }
}

/// All that is behind a plane through the origin, out of which `normal` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_half_space(
    dimension: u32,
    normal: *const f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(make!(dimension, HalfSpace::new(vector::<D>(normal, "normal")?).into()))
        })
    }
}

/// A cylinder about the y axis, in 3D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_cylinder(
    half_height: f32,
    radius: f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe { create_shape(out, || Ok(Either::Spatial(Cylinder::new(half_height, radius).into()))) }
}

/// A cone about the y axis, in 3D. With a top radius above 0 it is truncated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_cone(
    half_height: f32,
    bottom_radius: f32,
    top_radius: f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    let cone = Cone::truncated(half_height, bottom_radius, top_radius);
    unsafe { create_shape(out, || Ok(Either::Spatial(cone.into()))) }
}

/// Several convex shapes as one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_compound(
    dimension: u32,
    children: *const c8Child,
    count: usize,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(make!(dimension, compound(list(children, count, "children")?)?.into()))
        })
    }
}

unsafe fn compound<const D: usize>(children: &[c8Child]) -> Outcome<Compound<D>> {
    let placed = |it: &c8Child| {
        Ok(child(unsafe { shape(it.shape) }?)?.at(it.pose.get()).with_material(it.material))
    };
    let all = children.iter().enumerate();
    let all =
        all.map(|(index, it)| placed(it).map_err(|failure: Failure| failure.at("child", index)));
    Ok(Compound::new(all.collect::<Outcome<Vec<_>>>()?)?)
}

fn child<const D: usize>(shape: &Shape<D>) -> Outcome<Child<D>> {
    let found = match shape.kind() {
        ShapeKind::Ball(&it) => Some(it.into()),
        ShapeKind::Capsule(&it) => Some(it.into()),
        ShapeKind::Cuboid(&it) => Some(it.into()),
        ShapeKind::Ellipsoid(&it) => Some(it.into()),
        ShapeKind::Hull(it) => Some(it.clone().into()),
        ShapeKind::Compound(it) => Some(it.clone().into()),
        ShapeKind::Cylinder(&it) => downcast(&Child::from(it)).cloned(),
        ShapeKind::Cone(&it) => downcast(&Child::from(it)).cloned(),
        _ => None,
    };
    found
        .ok_or_else(|| Failure::invalid("only a bounded convex shape or a compound can be a child"))
}

/// A copy that is scaled along each axis. A negative factor mirrors. A mesh shares the original's tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_create_scaled(
    shape: *const c8Shape,
    factors: *const f32,
    out: *mut *mut c8Shape,
) -> c8Status {
    unsafe {
        create_shape(out, || {
            Ok(match &object(shape, "the shape")?.0 {
                Either::Planar(it) => Either::Planar(it.scaled(vector::<2>(factors, "factors")?)?),
                Either::Spatial(it) => {
                    Either::Spatial(it.scaled(vector::<3>(factors, "factors")?)?)
                }
            })
        })
    }
}

/// The box around a shape at a pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_bounds(
    shape: *const c8Shape,
    pose: c8Pose,
    bounds: *mut c8Aabb,
) -> c8Status {
    guarded(|| unsafe {
        with!(&object(shape, "the shape")?.0, it => {
            let found = it.bounds(&pose.valid()?);
            Place::new(bounds, "bounds")?.put(found.into())
        })
    })
}

/// Destroys a shape. Colliders that have it keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn c8_shape_destroy(shape: *mut c8Shape) {
    unsafe { destroy(shape) }
}
