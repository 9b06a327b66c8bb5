//! A mixed scene whose hash must be the same on every machine, instruction set and thread count.
//!
//! It needs no threads, files or clock.

use std::array::from_fn;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Collider, Filter, Handle, Identity, Pose, Ray, Shape, ShapeCast, Sweep, UpdateOptions,
    World, WorldError,
};

use super::assortment::Assortment;
use crate::pairs::RandomPose;
use crate::random::Random;

/// How many frames the scene runs for.
pub const GOLDEN_FRAMES: usize = 500;

const BODIES: usize = 160;
/// For a few frames a cloud of balls passes through, large enough for every stage to use threads.
const CLOUD: usize = 18_000;
const CLOUD_FRAMES: std::ops::Range<usize> = 300..303;
/// In these frames the bodies are slow enough for their pairs to be kept.
const SLOW_FRAMES: std::ops::Range<usize> = 100..260;
const SLOWNESS: usize = 16;
/// And in these, contacts are reused.
const REUSE_FRAMES: std::ops::Range<usize> = 180..320;

/// The hash of the scene's checksums and query answers over all its frames.
pub fn golden_hash<const D: usize>() -> u64
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    golden_hash_with::<D>(|_, _| {})
}

/// As [`golden_hash`]. Between each frame's changes and its update, `visit` gets the frame's number and
/// the world, which it may set to other instructions or replace by a copy.
pub fn golden_hash_with<const D: usize>(mut visit: impl FnMut(usize, &mut World<D>)) -> u64
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let mut run = || {
        let mut scene = Scene::<D>::new()?;
        for frame in 0..GOLDEN_FRAMES {
            scene.change(frame)?;
            visit(frame, &mut scene.world);
            scene.update()?;
        }
        Ok::<_, WorldError>(scene.hash)
    };
    run().expect("the scene is valid")
}

/// A collider that swings between two poses, and rests for a while after each swing.
struct Body<const D: usize> {
    handle: Handle,
    swing: Sweep<D>,
    period: usize,
}

struct Scene<const D: usize> {
    world: World<D>,
    random: Random,
    shapes: Vec<Shape<D>>,
    bodies: Vec<Body<D>>,
    cloud: Vec<Handle>,
    /// The time, in slow frames.
    ticks: usize,
    hash: u64,
}

impl<const D: usize> Scene<D>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    const SIDE: f32 = if D == 2 { 18.0 } else { 8.0 };

    fn new() -> Result<Self, WorldError> {
        let mut random = Random::new(8);
        let [shapes, large] = Pose::shapes(&mut random);
        let (bodies, cloud) = (Vec::new(), Vec::new());
        let mut scene =
            Self { world: World::new(), random, shapes, bodies, cloud, ticks: 0, hash: 0 };
        scene.world.set_margin(0.05)?;
        for shape in large {
            let pose = scene.any_pose();
            scene.world.insert(Collider::new(shape).at(pose).fixed())?;
        }
        (0..BODIES).try_for_each(|_| scene.add_body())?;
        Ok(scene)
    }

    fn any_pose(&mut self) -> Pose<D> {
        let position = self.random.vector(0.0, Self::SIDE);
        Pose::random(&mut self.random, position)
    }

    fn any_shape(&mut self) -> Shape<D> {
        self.shapes[self.random.below(self.shapes.len())].clone()
    }

    fn add_body(&mut self) -> Result<(), WorldError> {
        let swing = Sweep::new(self.any_pose(), self.any_pose());
        let user_data = self.random.below(64) as u64;
        let collider = Collider::new(self.any_shape()).at(*swing.start()).with_user_data(user_data);
        let (collider, period) = match self.random.below(16) {
            0 => (collider.swept().with_filter(Filter::new(2, 1)), 6),
            1 => (collider.sensor(), 90),
            _ => (collider, 40 + self.random.below(200)),
        };
        self.bodies.push(Body { handle: self.world.insert(collider)?, swing, period });
        Ok(())
    }

    fn change(&mut self, frame: usize) -> Result<(), WorldError> {
        self.world.set_reuse_distance(if REUSE_FRAMES.contains(&frame) { 0.05 } else { 0.0 })?;
        self.ticks += if SLOW_FRAMES.contains(&frame) { 1 } else { SLOWNESS };
        for Body { handle, swing, period } in &self.bodies {
            let period = SLOWNESS * period;
            let phase = (self.ticks % (4 * period)) as f32 / period as f32;
            self.world.set_pose(*handle, swing.pose_at(1.5 - (phase - 1.5).abs()))?;
        }
        let chosen = self.random.below(self.bodies.len());
        let (handle, shape) = (self.bodies[chosen].handle, self.any_shape());
        match self.random.below(6) {
            0 => self.world.set_shape(handle, shape)?,
            1 => self.world.set_enabled(handle, self.random.below(2) == 0)?,
            2 => self.world.set_filter(handle, Filter::new(1 << self.random.below(3), 5))?,
            _ => {
                self.world.remove(self.bodies.swap_remove(chosen).handle)?;
                self.add_body()?;
            }
        }
        self.change_cloud(frame)
    }

    fn change_cloud(&mut self, frame: usize) -> Result<(), WorldError> {
        if frame == CLOUD_FRAMES.start {
            let speck = Collider::new(Ball::from_radius(0.5));
            self.cloud =
                (0..CLOUD).map(|_| self.world.insert(speck.clone())).collect::<Result<_, _>>()?;
        } else if frame == CLOUD_FRAMES.end {
            self.cloud.drain(..).try_for_each(|speck| self.world.remove(speck).map(drop))?;
        }
        let side = if D == 2 { 200.0 } else { 40.0 };
        let poses: Vec<_> =
            self.cloud.iter().map(|_| Pose::at(self.random.vector(0.0, side))).collect();
        self.world.set_poses(&self.cloud, &poses)
    }

    fn update(&mut self) -> Result<(), WorldError> {
        let are_strangers =
            |a: Identity, b: Identity| a.user_data() == 0 || a.user_data() != b.user_data();
        self.world.update_with(&UpdateOptions::default().with_pair_filter(&are_strangers))?;
        self.world.store_impulses(|contact, impulses| {
            impulses
                .iter_mut()
                .for_each(|impulse| impulse[0] -= contact.separation().unwrap_or(0.0));
        });

        let (from, to, shape) = (self.any_pose(), self.any_pose(), self.any_shape());
        let way: [f32; D] = from_fn(|k| to.position()[k] - from.position()[k]);
        let (query, mut found) = (self.world.query(), Vec::new());
        query.overlap_shape(&shape, &to, &mut found)?;
        let hits = [
            query.cast_ray(&Ray::new(from.position(), way))?,
            query.cast_shape(&ShapeCast::new(&shape, from, way))?,
        ];
        let hits = hits
            .into_iter()
            .flatten()
            .flat_map(|hit| [hit.handle().to_bits(), hit.fraction().to_bits().into()]);
        let found = found.iter().map(|collider| collider.handle().to_bits());
        for number in hits.chain(found).chain([self.world.checksum()]) {
            self.hash = (self.hash.rotate_left(23) ^ number).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        Ok(())
    }
}
