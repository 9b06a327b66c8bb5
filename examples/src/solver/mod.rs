//! An impulse solver for 2D and 3D. Each step finds the manifolds once and solves them in substeps.
//!
//! A tall stack stands still only if each contact starts from its impulse of the step before, and a
//! point's [`FeatureId`] is what finds that impulse again.

mod body;
mod contact;
mod space;
pub mod stack;

use std::collections::BTreeMap;
use std::error::Error;

use collide8::scalar::{Dim, Dimension};
use collide8::{Collider, Cuboid, FeatureId, Handle, Pair, Part, Pose, Shape, World, WorldError};
use glam::{Vec3, vec3};

pub use body::{Body, Moved};
use contact::Contact;
use space::{from_3d, to_3d};

const GRAVITY: Vec3 = vec3(0.0, -10.0, 0.0);
const STEP: f32 = 1.0 / 60.0;
/// An impulse travels up a stack by one contact a pass, so tall stacks need many.
const SUBSTEPS: usize = 32;
/// Points this near are in the manifold already, so that a box does not rock between its corners.
const MARGIN: f32 = 0.02;

/// Two bodies, and the part of each one's shape that a manifold is on.
type Pieces = (Pair, [Part; 2]);

/// Bodies under gravity. Each list has an entry for each body.
pub struct Simulation<const D: usize> {
    /// How each body moves.
    pub bodies: Vec<Body>,
    /// Where each body's own frame is, which is at its centre of mass.
    pub poses: Vec<Pose<D>>,
    /// Where each shape is in the frame of its body.
    mounts: Vec<Pose<D>>,
    /// The user data of each collider is the index of its body.
    handles: Vec<Handle>,
    world: World<D>,
    /// Sorted, so that the order of solving is the same from step to step.
    contacts: BTreeMap<(Pieces, FeatureId), Contact>,
}

/// The contact points of a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Points {
    /// How many there were.
    pub count: usize,
    /// How many had an id that the step before did not.
    pub new: usize,
}

impl<const D: usize> Simulation<D>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Moved<D>,
{
    /// A floor at height 0, which is body 0, and a unit box at each pose.
    pub fn of_boxes(
        poses: impl IntoIterator<Item = Pose<D>>,
        reuse_distance: f32,
    ) -> Result<Self, Box<dyn Error>> {
        let mut world = World::new();
        world.set_margin(MARGIN)?;
        world.set_reuse_distance(reuse_distance)?;
        let (bodies, mounts, handles, contacts) = Default::default();
        let mut simulation = Self { bodies, poses: Vec::new(), mounts, handles, world, contacts };
        let floor = Cuboid::new(from_3d(vec3(20.0, 1.0, 20.0)));
        simulation.push(
            floor.into(),
            Pose::at(from_3d(Vec3::NEG_Y)),
            (Body::default(), Pose::IDENTITY),
        )?;
        for pose in poses {
            simulation.add(Cuboid::new([0.5; D]).into(), pose, 1.0)?;
        }
        Ok(simulation)
    }

    /// Adds a body of any solid shape, which is at `pose`.
    pub fn add(
        &mut self,
        shape: Shape<D>,
        pose: Pose<D>,
        density: f32,
    ) -> Result<(), Box<dyn Error>> {
        let mass = shape.mass_properties(density)?;
        if mass.mass() == 0.0 {
            return Err("a body needs a volume and a density".into());
        }
        Ok(self.push(shape, pose, Body::new(&mass))?)
    }

    fn push(
        &mut self,
        shape: Shape<D>,
        pose: Pose<D>,
        (body, frame): (Body, Pose<D>),
    ) -> Result<(), WorldError> {
        let collider = Collider::new(shape).at(pose).with_user_data(self.bodies.len() as u64);
        let collider = if body.inverse_mass > 0.0 { collider } else { collider.fixed() };
        self.handles.push(self.world.insert(collider)?);
        self.mounts.push(frame.inverse());
        self.poses.push(pose.compose(&frame));
        self.bodies.push(body);
        Ok(())
    }

    /// Where the shape of a body is.
    pub fn shape_pose(&self, body: usize) -> Pose<D> {
        self.poses[body].compose(&self.mounts[body])
    }

    /// Advances by a sixtieth of a second.
    pub fn step(&mut self) -> Result<Points, WorldError> {
        let points = self.find_contacts()?;
        self.solve();
        Ok(points)
    }

    /// Replaces the contacts with those at the present poses. Each starts from its last impulse.
    fn find_contacts(&mut self) -> Result<Points, WorldError> {
        let shape_poses: Vec<_> = (0..self.bodies.len()).map(|it| self.shape_pose(it)).collect();
        self.world.set_poses(&self.handles, &shape_poses)?;
        self.world.update()?;
        let (mut contacts, mut points) = (BTreeMap::new(), Points::default());
        let all =
            self.world.contacts().flat_map(|found| found.manifolds().map(move |it| (found, it)));
        for (found, manifold) in all {
            let pair = Pair::new(found.a().user_data() as u32, found.b().user_data() as u32);
            let poses = [pair.a, pair.b].map(|i| &self.poses[i as usize]);
            let normal = to_3d(manifold.normal());
            let pieces = (pair, [manifold.part_a(), manifold.part_b()]);
            let known = self.contacts.range((pieces, FeatureId::default())..);
            // Two boxes can meet at eight corners. A manifold has four of them, and not always the
            // same four, so hold on to a point for as long as it bears a load.
            for (&key, old) in known.take_while(|((its, _), _)| *its == pieces) {
                contacts.extend(old.carried_over(poses, normal).map(|contact| (key, contact)));
            }
            for point in manifold.points() {
                let old = self.contacts.get(&(pieces, point.id()));
                let impulse = old.map(|old| old.impulse).unwrap_or_default();
                let shape_of_a = &shape_poses[pair.a as usize];
                let contact = Contact::new(pair, poses, shape_of_a, normal, &point, impulse);
                contacts.insert((pieces, point.id()), contact);
                points.count += 1;
                points.new += usize::from(old.is_none());
            }
        }
        self.contacts = contacts;
        Ok(points)
    }

    /// Solves the contacts in substeps, and moves the bodies.
    fn solve(&mut self) {
        self.bodies.iter_mut().zip(&self.poses).for_each(|(body, pose)| body.orient(pose));
        let mut contacts: Vec<_> = self.contacts.values_mut().collect();
        for _ in 0..SUBSTEPS {
            substep(&mut self.bodies, &mut contacts, STEP / SUBSTEPS as f32);
        }
        for (pose, body) in self.poses.iter_mut().zip(&mut self.bodies) {
            *pose = pose.moved(body.shift, body.turn);
            (body.shift, body.turn) = (Vec3::ZERO, Vec3::ZERO);
        }
    }

    /// Drops the points of the last step, as if they had no ids to be known again by.
    pub fn forget_contacts(&mut self) {
        self.contacts.clear();
    }
}

fn substep(bodies: &mut [Body], contacts: &mut [&mut Contact], time: f32) {
    for body in bodies.iter_mut().filter(|body| body.inverse_mass > 0.0) {
        body.velocity += GRAVITY * time;
    }
    contacts.iter().for_each(|contact| contact.warm_start(bodies));
    contacts.iter_mut().for_each(|contact| contact.solve(bodies, time, true));
    for body in bodies.iter_mut() {
        body.shift += body.velocity * time;
        body.turn += body.spin * time;
    }
    contacts.iter_mut().for_each(|contact| contact.solve(bodies, time, false));
}
