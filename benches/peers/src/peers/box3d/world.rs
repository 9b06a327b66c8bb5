//! A world of Box3D.

use std::ptr::{null_mut, without_provenance_mut};

use boxddd_sys::ffi::*;
use collide8::{Pair, Pose};
use collide8_benches::rays::Surface;
use collide8_benches::replay::{Body, Figure, Motion};
use parry3d::math::Vector;

use super::{NAME, Shape, convert, from_c, to_c, transform};
use crate::peers::parry::d3::convert_pose;
use crate::sides::{Engine, STEP, SUBSTEPS};

/// Every id in here is live until the world is dropped. A body's user data is its index.
pub struct World {
    pub(super) id: b3WorldId,
    forms: Vec<Form>,
    bodies: Vec<b3BodyId>,
    /// Free bodies of one negative group ignore each other.
    pub(super) group: i32,
}

enum Form {
    Parts(Vec<(Shape, Vector)>),
    Mesh(*mut b3MeshData),
}

impl Engine<3> for World {
    const NAME: &str = NAME;

    fn new(figures: &[Figure<3>]) -> Self {
        let form = |figure: &Figure<3>| match figure {
            Figure::Parts(parts) => Form::Parts(
                parts.iter().map(|(it, at)| (convert(it).0, Vector::from(*at))).collect(),
            ),
            Figure::Mesh(surface) => Form::Mesh(mesh(surface)),
        };
        // SAFETY: the definition is a live local.
        let id = unsafe {
            let (gravity, defaults) = (to_c(-10.0 * Vector::Y), b3DefaultWorldDef());
            b3CreateWorld(&b3WorldDef {
                gravity,
                enableSleep: false,
                enableContinuous: false,
                ..defaults
            })
        };
        Self { id, forms: figures.iter().map(form).collect(), bodies: Vec::new(), group: 0 }
    }

    fn put(&mut self, index: usize, body: &Body<3>) {
        let (kind, velocity, spin) = match body.motion {
            Motion::Fixed => (b3BodyType_b3_staticBody, [0.0; 3], 0.0),
            Motion::Free(velocity) => (b3BodyType_b3_dynamicBody, velocity, 0.0),
            Motion::Turning(spin) => (b3BodyType_b3_kinematicBody, [0.0; 3], spin),
        };
        let b3Transform { p, q } = transform(&convert_pose(&body.pose));
        // SAFETY: the ids are live, the definitions are live locals, and the forms outlive the world.
        unsafe {
            if let Some(&old) = self.bodies.get(index) {
                b3DestroyBody(old);
            }
            let definition = b3BodyDef {
                type_: kind,
                position: p,
                rotation: q,
                linearVelocity: to_c(velocity.into()),
                angularVelocity: to_c(spin * Vector::Z),
                userData: without_provenance_mut(index),
                ..b3DefaultBodyDef()
            };
            let (id, mut material) = (b3CreateBody(self.id, &definition), b3DefaultShapeDef());
            material.filter.groupIndex = if body.motion == Motion::Fixed { 0 } else { self.group };
            attach(id, &material, &self.forms[body.figure]);
            self.bodies.resize(self.bodies.len().max(index + 1), id);
            self.bodies[index] = id;
        }
    }

    fn stop_reuse(&mut self) {
        // SAFETY: the id is live.
        unsafe { b3World_SetContactRecycleDistance(self.id, 0.0) };
    }

    fn step(&mut self) -> f64 {
        let b3Profile { pairs, collide, transforms, refit, .. } = self.advance(STEP);
        1e6 * f64::from(pairs + collide + transforms + refit)
    }

    fn pose(&self, index: usize) -> Pose<3> {
        // SAFETY: the id is live.
        let b3Transform { p, q } = unsafe { b3Body_GetTransform(self.bodies[index]) };
        Pose::from_quaternion(from_c(p), from_c(q.v).extend(q.s))
    }

    fn contacts(&self) -> Vec<Pair> {
        let of_body = |index| self.contacts_of(index).into_iter().map(move |(b, _)| (index, b));
        let all = (0..self.bodies.len()).flat_map(of_body).filter(|(a, b)| a < b);
        all.map(|(a, b)| Pair::new(a as u32, b as u32)).collect()
    }
}

impl World {
    /// A step, whose profile is in milliseconds. One of no length only finds contacts.
    pub(super) fn advance(&mut self, seconds: f32) -> b3Profile {
        // SAFETY: the id is live.
        unsafe {
            b3World_Step(self.id, seconds, SUBSTEPS);
            b3World_GetProfile(self.id)
        }
    }

    pub(super) fn set_pose(&mut self, index: usize, pose: &Pose<3>) {
        let b3Transform { p, q } = transform(&convert_pose(pose));
        // SAFETY: the id is live.
        unsafe { b3Body_SetTransform(self.bodies[index], p, q) };
    }

    /// The index of the other body and the least separation, for each contact of a body.
    pub(super) fn contacts_of(&self, index: usize) -> Vec<(usize, f32)> {
        let id = self.bodies[index];
        // SAFETY: the ids are live. Box3D writes at most `room` contacts and says how many, and
        // their manifolds last until the next step.
        unsafe {
            let room = b3Body_GetContactCapacity(id);
            let mut found = Vec::<b3ContactData>::with_capacity(room as usize);
            let count = b3Body_GetContactData(id, found.as_mut_ptr(), room);
            found.set_len(count as usize);
            let summary = |contact: &b3ContactData| {
                let [a, b] = [contact.shapeIdA, contact.shapeIdB]
                    .map(|shape| b3Body_GetUserData(b3Shape_GetBody(shape)).addr());
                let manifolds =
                    (0..contact.manifoldCount as usize).map(|k| &*contact.manifolds.add(k));
                let points = manifolds.flat_map(|it| &it.points[..it.pointCount as usize]);
                let least = points.map(|point| point.separation).reduce(f32::min)?;
                Some((if a == index { b } else { a }, least))
            };
            found.iter().filter_map(summary).collect()
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: the id is live, and no shape refers to a mesh once the world is gone.
        unsafe {
            b3DestroyWorld(self.id);
            for form in &self.forms {
                if let Form::Mesh(mesh) = form {
                    b3DestroyMesh(*mesh);
                }
            }
        }
    }
}

fn mesh(surface: &Surface) -> *mut b3MeshData {
    let mut vertices: Vec<_> = surface.vertices.iter().map(|&it| to_c(it.into())).collect();
    let mut indices: Vec<_> = surface.triangles.iter().flatten().map(|&it| it as i32).collect();
    let definition = b3MeshDef {
        vertices: vertices.as_mut_ptr(),
        indices: indices.as_mut_ptr(),
        materialIndices: null_mut(),
        weldTolerance: 0.0,
        vertexCount: vertices.len() as i32,
        triangleCount: surface.triangles.len() as i32,
        weldVertices: false,
        useMedianSplit: false,
        identifyEdges: true,
    };
    // SAFETY: the pointers and counts are those of live vectors, which are copied.
    let mesh = unsafe { b3CreateMesh(&definition, null_mut(), 0) };
    assert!(!mesh.is_null(), "the surface has triangles");
    mesh
}

/// # Safety
///
/// The body must be live, and a mesh must outlive it.
unsafe fn attach(body: b3BodyId, material: &b3ShapeDef, form: &Form) {
    let unscaled = to_c(Vector::ONE);
    let parts = match form {
        Form::Parts(parts) => parts,
        Form::Mesh(mesh) => {
            // SAFETY: the caller vouches for the body and the mesh.
            unsafe { b3CreateMeshShape(body, material, *mesh, unscaled) };
            return;
        }
    };
    for &(ref shape, offset) in parts {
        let moved = |point: b3Vec3| to_c(from_c(point) + offset);
        // SAFETY: the caller vouches for the body, and hulls live for ever.
        unsafe {
            match *shape {
                Shape::Sphere(it) => b3CreateSphereShape(
                    body,
                    material,
                    &b3Sphere { center: moved(it.center), ..it },
                ),
                Shape::Capsule(it) => {
                    let [center1, center2] = [it.center1, it.center2].map(moved);
                    b3CreateCapsuleShape(body, material, &b3Capsule { center1, center2, ..it })
                }
                Shape::Hull(it) if offset == Vector::ZERO => b3CreateHullShape(body, material, it),
                Shape::Hull(it) => {
                    let place = transform(&parry3d::math::Pose::from_translation(offset));
                    b3CreateTransformedHullShape(body, material, it, place, unscaled)
                }
            }
        };
    }
}
