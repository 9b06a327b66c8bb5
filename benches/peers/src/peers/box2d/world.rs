//! A world of Box2D.

use std::ptr::without_provenance_mut;

use boxdd_sys::ffi::*;
use collide8::{Pair, Pose};
use collide8_benches::replay::{Body, Figure, Motion};
use parry2d::math::Vector;

use super::{NAME, Shape, convert, from_c, to_c, transform};
use crate::peers::parry::d2::convert_pose;
use crate::sides::{Engine, STEP, SUBSTEPS};

/// Every id in here is live until the world is dropped. A body's user data is its index.
pub struct World {
    id: b2WorldId,
    forms: Vec<Vec<Shape>>,
    bodies: Vec<b2BodyId>,
}

impl Engine<2> for World {
    const NAME: &str = NAME;

    fn new(figures: &[Figure<2>]) -> Self {
        let form = |figure: &Figure<2>| match figure {
            Figure::Parts(parts) => {
                parts.iter().map(|(it, at)| shifted(convert(it), Vector::from(*at))).collect()
            }
            Figure::Mesh(_) => unreachable!("meshes are 3D"),
        };
        // SAFETY: the definition is a live local.
        let id = unsafe {
            let (gravity, defaults) = (to_c(-10.0 * Vector::Y), b2DefaultWorldDef());
            b2CreateWorld(&b2WorldDef {
                gravity,
                enableSleep: false,
                enableContinuous: false,
                ..defaults
            })
        };
        Self { id, forms: figures.iter().map(form).collect(), bodies: Vec::new() }
    }

    fn put(&mut self, index: usize, body: &Body<2>) {
        let (kind, velocity, spin) = match body.motion {
            Motion::Fixed => (b2BodyType_b2_staticBody, [0.0; 2], 0.0),
            Motion::Free(velocity) => (b2BodyType_b2_dynamicBody, velocity, 0.0),
            Motion::Turning(spin) => (b2BodyType_b2_kinematicBody, [0.0; 2], spin),
        };
        let b2Transform { p, q } = transform(&convert_pose(&body.pose));
        // SAFETY: the ids are live, and every pointer is made from a reference to what is copied.
        unsafe {
            if let Some(&old) = self.bodies.get(index) {
                b2DestroyBody(old);
            }
            let definition = b2BodyDef {
                type_: kind,
                position: p,
                rotation: q,
                linearVelocity: to_c(velocity.into()),
                angularVelocity: spin,
                userData: without_provenance_mut(index),
                ..b2DefaultBodyDef()
            };
            let (id, material) = (b2CreateBody(self.id, &definition), b2DefaultShapeDef());
            for shape in &self.forms[body.figure] {
                match shape {
                    Shape::Circle(it) => b2CreateCircleShape(id, &material, it),
                    Shape::Capsule(it) => b2CreateCapsuleShape(id, &material, it),
                    Shape::Polygon(it) => b2CreatePolygonShape(id, &material, it),
                };
            }
            self.bodies.resize(self.bodies.len().max(index + 1), id);
            self.bodies[index] = id;
        }
    }

    fn stop_reuse(&mut self) {
        // SAFETY: the id is live.
        unsafe { b2World_SetContactRecycleDistance(self.id, 0.0) };
    }

    fn step(&mut self) -> f64 {
        // SAFETY: the id is live.
        let b2Profile { pairs, collide, transforms, refit, .. } = unsafe {
            b2World_Step(self.id, STEP, SUBSTEPS);
            b2World_GetProfile(self.id)
        };
        1e6 * f64::from(pairs + collide + transforms + refit)
    }

    fn pose(&self, index: usize) -> Pose<2> {
        // SAFETY: the id is live.
        let b2Transform { p, q } = unsafe { b2Body_GetTransform(self.bodies[index]) };
        Pose::from_cos_sin(from_c(p), [q.c, q.s])
    }

    fn contacts(&self) -> Vec<Pair> {
        let (mut pairs, mut found) = (Vec::new(), Vec::<b2ContactData>::new());
        for (index, &id) in (0..).zip(&self.bodies) {
            // SAFETY: the ids are live. Box2D writes at most `room` contacts, and says how many.
            unsafe {
                let room = b2Body_GetContactCapacity(id);
                found.reserve(room as usize);
                let count = b2Body_GetContactData(id, found.as_mut_ptr(), room);
                found.set_len(count as usize);
                let shapes = found.drain(..).flat_map(|it| [it.shapeIdA, it.shapeIdB]);
                let bodies = shapes.map(|it| b2Body_GetUserData(b2Shape_GetBody(it)).addr() as u32);
                pairs.extend(bodies.filter(|&other| other > index).map(|b| Pair::new(index, b)));
            }
        }
        pairs
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: the id is live.
        unsafe { b2DestroyWorld(self.id) };
    }
}

fn shifted(shape: Shape, offset: Vector) -> Shape {
    let moved = |point: b2Vec2| to_c(from_c(point) + offset);
    match shape {
        Shape::Circle(it) => Shape::Circle(b2Circle { center: moved(it.center), ..it }),
        Shape::Capsule(it) => Shape::Capsule(b2Capsule {
            center1: moved(it.center1),
            center2: moved(it.center2),
            ..it
        }),
        Shape::Polygon(it) => Shape::Polygon(b2Polygon {
            vertices: it.vertices.map(moved),
            centroid: moved(it.centroid),
            ..it
        }),
    }
}
