//! Crowds that walk, jump and dash over hills, among rocks and moving bodies, at zero and far from it.

use std::array::from_fn;
use std::time::Instant;

use collide8::scalar::{self, Dim};
use collide8::{
    BodyHandle, Chain, Character, CharacterOptions, Collider, Cuboid, FarPose, HeightField,
    Movement, Pose, Ray, Shape, World,
};
use collide8_tests::characters::{SKIN, SLACK, shapes};
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;
use collide8_tests::far::far_away;
use rayon::prelude::*;

const CHARACTERS: usize = 20;
const FRAMES: usize = 250;
/// The hills reach this far from the middle, and characters turn back at half of it.
const REACH: usize = 16;
/// A box keeps up to √3 skins at its corners.
const TOUCHING: f32 = 1.75 * SKIN;

/// Says whether about `moves` moves all kept the laws.
pub fn run(moves: usize) -> bool {
    let (start, seeds) = (Instant::now(), moves.div_ceil(2 * CHARACTERS * FRAMES) as u64);
    let both = |seed| [Walk::<2>::new(seed).run(), Walk::<3>::new(seed).run()];
    let faults: Vec<String> =
        (0..seeds).into_par_iter().flat_map(both).filter_map(Result::err).collect();
    println!("walks: {moves} moves on {} levels in {:.0?}", 2 * seeds, start.elapsed());
    faults.iter().take(20).for_each(|fault| println!("{fault}"));
    println!("{} levels had a fault\n", faults.len());
    faults.is_empty()
}

struct Walk<const D: usize> {
    seed: u64,
    random: Random<D>,
    world: World<D>,
    /// All poses here are relative to this.
    origin: [f64; D],
    /// The hills, and then the rocks, which have the shapes of characters.
    level: Vec<Collider<D>>,
    /// Each with the middle of its way.
    bodies: Vec<(BodyHandle, Pose<D>)>,
    /// The colliders of every body, at their local poses.
    parts: [Collider<D>; 2],
}

impl<const D: usize> Walk<D>
where
    Dim<D>: Space<D>,
{
    /// Odd seeds are far away, and two in four weld their level.
    fn new(seed: u64) -> Self {
        let (mut random, mut world) = (Random::new(seed), World::new());
        let origin = far_away::<D>().map(|x| x * (seed % 2) as f64);
        let mut level = vec![hills(&mut random)];
        for shape in shapes().iter().cycle().take(4 * D * D) {
            let place = Point([random.between(-8.0, 8.0), 0.3, random.between(-8.0, 8.0)]);
            level.push(Collider::new(shape).at(Dim::pose(place, random.turn())));
        }
        for solid in &level {
            let solid = match seed % 2 {
                0 => solid.clone(),
                _ => solid.clone().at_far(FarPose::new(origin, solid.pose())),
            };
            let solid = if seed % 4 < 2 { solid.fixed() } else { solid.welded() };
            world.insert(solid).expect("it is valid");
        }
        let parts =
            [(upright(1.0, 0.1), upright(0.0, 0.0)), (upright(0.2, 0.5), upright(0.5, 0.5))]
                .map(|(half, place)| Collider::new(Cuboid::new(half)).at(Pose::at(place)));
        let body = |_| {
            let place = Point([random.between(-8.0, 8.0), 0.8, random.between(-8.0, 8.0)]);
            let body = world.insert_body(Pose::IDENTITY).expect("it is valid");
            for part in &parts {
                let handle = world.insert(part.clone()).expect("it is valid");
                world.attach(handle, body, part.pose()).expect("both are live");
            }
            (body, Pose::at(place.narrowed::<D>()))
        };
        let bodies = (0..2 * D - 2).map(body).collect();
        Self { seed, random, world, origin, level, bodies, parts }
    }

    fn run(mut self) -> Result<(), String> {
        let options = CharacterOptions::default().with_skin(SKIN);
        let mut crowd = Vec::from_iter(shapes().iter().cycle().take(CHARACTERS).map(|shape| {
            let place = [self.random.between(-8.0, 8.0), 4.0, self.random.between(-8.0, 8.0)];
            Character::new(shape, Pose::at(from_fn(|k| place[k] as f32)), options)
                .expect("it is valid")
        }));
        let (mut motions, mut answers) = (vec![[0.0; D]; CHARACTERS], Vec::new());
        for frame in 0..FRAMES {
            let poses = self.move_bodies(frame);
            crowd
                .iter()
                .zip(&mut motions)
                .for_each(|(character, motion)| self.steer(character, motion));
            let query = self.world.query().relative_to(self.origin);
            query.move_characters(&crowd, &motions, &mut answers).expect("the lists are as long");
            for ((character, &motion), answer) in crowd.iter_mut().zip(&motions).zip(&answers) {
                let fault = |law| format!("{D}D seed {}, frame {frame}: {law}", self.seed);
                let movement = answer.as_ref().map_err(|error| fault(error.to_string()))?;
                if frame % 8 == 0 && *answer != query.move_character(character, motion) {
                    return Err(fault("alone, it moves otherwise".into()));
                }
                self.check(character, movement, &poses).map_err(fault)?;
                character.apply(movement);
            }
        }
        Ok(())
    }

    /// Swings each body to and fro and up and down, and gives their poses.
    fn move_bodies(&mut self, frame: usize) -> Vec<Pose<D>> {
        let swing = |k: usize| [2.0, 0.5, 1.0][k] * (frame as f32 * [0.02, 0.05, 0.03][k]).sin();
        let pose_of = |&(body, middle): &(_, Pose<D>)| {
            let pose = middle.with_position(from_fn(|k| middle.position()[k] + swing(k)));
            match self.seed % 2 {
                0 => self.world.set_body_pose(body, pose),
                _ => self.world.set_body_far_pose(body, FarPose::new(self.origin, pose)),
            }
            .expect("it is live");
            pose
        };
        let poses = self.bodies.iter().map(pose_of).collect();
        // Queries see the moves with or without an update.
        if frame.is_multiple_of(3) {
            self.world.update().expect("the pairs are few");
        }
        poses
    }

    /// Gravity, and now and then a jump or a new course, from a crawl to a dash.
    fn steer(&mut self, character: &Character<D>, motion: &mut [f32; D]) {
        let is_grounded = character.ground().is_some();
        let jumps = is_grounded && self.random.between(0.0, 1.0) < 0.02;
        let rise = if jumps {
            0.15
        } else if is_grounded {
            -0.005
        } else {
            motion[1] - 0.005
        };
        if self.random.between(0.0, 1.0) < 0.05 {
            let speed = 10f64.powf(self.random.between(-2.5, 0.0));
            *motion = (self.random.direction() * speed).narrowed::<D>();
        }
        for (step, place) in motion.iter_mut().zip(character.pose().position()) {
            if place.abs() > 0.5 * REACH as f32 {
                *step = step.copysign(-place);
            }
        }
        motion[1] = rise;
    }

    /// It ends over the hills, and a skin from all. Only a body can squeeze it, and then it reports any overlap.
    fn check(
        &self,
        character: &Character<D>,
        movement: &Movement<D>,
        bodies: &[Pose<D>],
    ) -> Result<(), String> {
        let (pose, hills, depth) = (movement.pose(), &self.level[0], movement.depth());
        let down = Ray::new(pose.position(), upright(0.0, -100.0));
        if scalar::cast_ray(hills.shape(), &hills.pose(), &down).is_ok_and(|hit| hit.is_none()) {
            return Err(format!("it is under the hills, at {pose:?}"));
        }
        let (gap, is_squeezed) = self.least_gap(character.shape(), &pose, bodies);
        let is_right = if depth > 0.0 {
            // It may have walked on, so this asks where it would be had it stood still.
            let query = self.world.query().relative_to(self.origin);
            let still = query.move_character(character, [0.0; D]).expect("it has moved before");
            is_squeezed || self.least_gap(character.shape(), &still.pose(), bodies).1
        } else {
            gap > if is_squeezed { 0.0 } else { SKIN - SLACK }
        };
        is_right
            .then_some(())
            .ok_or_else(|| format!("it is {gap} from a solid and {depth} deep, at {pose:?}"))
    }

    /// The least gap to any solid, and whether the shape touches a body and something else.
    fn least_gap(&self, shape: &Shape<D>, pose: &Pose<D>, bodies: &[Pose<D>]) -> (f32, bool) {
        let gap = |solid: &Collider<D>, place: Pose<D>| {
            scalar::distance(solid.shape(), &place, shape, pose).expect("both are valid").distance()
        };
        let mut gaps = Vec::from_iter(self.level.iter().map(|solid| gap(solid, solid.pose())));
        for body in bodies {
            gaps.extend(self.parts.iter().map(|part| gap(part, body.compose(&part.pose()))));
        }
        let touched = |gaps: &[f32]| gaps.iter().filter(|&&gap| gap < TOUCHING).count();
        let is_squeezed = touched(&gaps[self.level.len()..]) > 0 && touched(&gaps) > 1;
        (gaps.into_iter().fold(f32::INFINITY, f32::min), is_squeezed)
    }
}

/// A vector with `y` on that axis, and `across` on the others.
fn upright<const D: usize>(across: f32, y: f32) -> [f32; D] {
    from_fn(|k| if k == 1 { y } else { across })
}

/// From nearly flat to too steep to walk.
fn hills<const D: usize>(random: &mut Random<D>) -> Collider<D>
where
    Dim<D>: Space<D>,
{
    let highest = random.between(0.01, 1.5);
    let mut row = || from_fn::<_, { 2 * REACH + 1 }, _>(|_| random.between(0.0, highest) as f32);
    let shape = if D == 2 {
        let points = (0..).zip(row()).map(|(x, y)| [x as f32, y]);
        Dim::<D>::planar(Chain::open(points).expect("it is valid"))
    } else {
        let heights: [_; 2 * REACH + 1] = from_fn(|_| row());
        Dim::<D>::spatial(HeightField::new(heights, [1.0; 2]).expect("it is valid"))
    };
    Collider::new(shape).at(Pose::at(upright(-(REACH as f32), 0.0)))
}
