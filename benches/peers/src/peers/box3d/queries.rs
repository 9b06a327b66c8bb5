//! The queries of a world of Box3D.

use std::ffi::{c_int, c_void};
use std::ptr::from_mut;

use boxddd_sys::ffi::*;
use collide8::Ray;
use collide8_benches::replay::{Body, Figure};

use super::{NAME, World, to_c};
use crate::sides::{BALL_RADIUS, CAPSULE_HALF_HEIGHT, CAPSULE_RADIUS, Engine, Scenery};

impl World {
    /// A world of fixed bodies, with its tree built afresh.
    pub fn for_queries(figures: &[Figure<3>], bodies: &[Body<3>]) -> Self {
        let mut world = Self::new(figures);
        bodies.iter().enumerate().for_each(|(index, body)| world.put(index, body));
        // SAFETY: the id is live.
        unsafe { b3World_RebuildStaticTree(world.id) };
        world
    }
}

impl Scenery for World {
    fn name(&self) -> &'static str {
        NAME
    }

    fn cast_ray(&self, ray: &Ray<3>) -> f32 {
        let [origin, way] = [ray.origin(), ray.translation()].map(|it| to_c(it.into()));
        // SAFETY: the id is live.
        let found = unsafe { b3World_CastRayClosest(self.id, origin, way, b3DefaultQueryFilter()) };
        if found.hit { found.fraction } else { f32::INFINITY }
    }

    fn cast_capsule(&self, way: &Ray<3>) -> f32 {
        unsafe extern "C" fn keep(
            _: b3ShapeId,
            _: b3Pos,
            _: b3Vec3,
            fraction: f32,
            _: u64,
            _: c_int,
            _: c_int,
            least: *mut c_void,
        ) -> f32 {
            // SAFETY: the context is the local below.
            unsafe { *least.cast() = fraction };
            fraction
        }
        let ends =
            [-CAPSULE_HALF_HEIGHT, CAPSULE_HALF_HEIGHT].map(|y| b3Vec3 { x: 0.0, y, z: 0.0 });
        let proxy = b3ShapeProxy { points: ends.as_ptr(), count: 2, radius: CAPSULE_RADIUS };
        let ([origin, way], mut least) =
            ([way.origin(), way.translation()].map(|it| to_c(it.into())), f32::INFINITY);
        // SAFETY: the id is live, and the pointers are to live locals.
        unsafe {
            b3World_CastShape(
                self.id,
                origin,
                &proxy,
                way,
                b3DefaultQueryFilter(),
                Some(keep),
                from_mut(&mut least).cast(),
            );
        }
        least
    }

    fn overlap_ball(&self, center: [f32; 3], found: &mut Vec<u32>) {
        unsafe extern "C" fn list(shape: b3ShapeId, found: *mut c_void) -> bool {
            // SAFETY: the context is the caller's list.
            unsafe { (*found.cast::<Vec<u32>>()).push(shape.index1 as u32) };
            true
        }
        let proxy = b3ShapeProxy {
            points: &b3Vec3 { x: 0.0, y: 0.0, z: 0.0 },
            count: 1,
            radius: BALL_RADIUS,
        };
        // SAFETY: the id is live, and the pointers are to live values.
        unsafe {
            b3World_OverlapShape(
                self.id,
                to_c(center.into()),
                &proxy,
                b3DefaultQueryFilter(),
                Some(list),
                from_mut(found).cast(),
            );
        }
    }
}
