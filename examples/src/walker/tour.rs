//! Sends walkers all over a level, and checks each of their steps by other queries than their casts.

use collide8::{Character, Collider, TriangleMesh, World};
use glam::Vec3;

use super::Crowd;
use super::referee::{Build, Outcome, Referee, towards};

const SPEED: f32 = 4.0;
const FRAME: f32 = 1.0 / 60.0;
const STRIDE: f32 = SPEED * FRAME;
const FRAMES_A_WALK: usize = 600;
const FRAMES_A_HEADING: usize = 100;
const FRAMES_A_JUMP: usize = 277;
/// Multiples of this spread evenly around a circle.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// The frames for which a walker may be in the air and not move.
const LONGEST_HOVER: usize = 10;

/// What the walkers did.
#[derive(Clone, Debug, Default)]
pub struct Tour {
    /// Frames, of all walkers together.
    pub frames: usize,
    /// Metres covered on the ground.
    pub walked: f32,
    /// Metres of height gained.
    pub climbed: f32,
    /// Frames in which something turned a walker aside or stopped it.
    pub blocked: usize,
    /// Each frame in which a walker stuck, hung in the air, sank or fell through, in words.
    pub faults: Vec<String>,
}

/// Drops capsules, cylinders and boxes on level ground, and has each wander and jump for ten seconds.
pub fn tour(mesh: &TriangleMesh, walkers: usize) -> Outcome<Tour> {
    let (mut world, mut crowd, referee) = (World::new(), Crowd::default(), Referee::new(mesh));
    world.insert(Collider::new(mesh.clone()).fixed())?;
    world.update()?;
    for (number, start) in referee.starts(walkers)?.into_iter().enumerate() {
        crowd.add(Build::of(number).shape(0.0), start)?;
    }
    let (count, bottom) = (crowd.characters.len(), mesh.local_bounds().min()[1] - 1.0);
    let (mut tour, mut hovers, mut snags) = (Tour::default(), vec![0; count], vec![0; count]);
    for frame in 0..FRAMES_A_WALK {
        let heading = |number: usize| GOLDEN_ANGLE * (7 * number + frame / FRAMES_A_HEADING) as f32;
        let jumps = |number: &usize| (frame + 31 * number).is_multiple_of(FRAMES_A_JUMP);
        (0..count).filter(jumps).for_each(|number| crowd.jump(number));
        let last_frame = crowd.characters.clone();
        let velocities: Vec<Vec3> = (0..count).map(|it| towards(heading(it)) * SPEED).collect();
        crowd.walk(&world, &velocities, FRAME)?;

        for (number, (before, after)) in last_frame.iter().zip(&crowd.characters).enumerate() {
            let (from, to) = (place(before), place(after));
            if from.y < bottom {
                continue;
            }
            let step = Step { build: Build::of(number), heading: heading(number), before, after };
            let is_hovering = after.ground().is_none() && from == to;
            hovers[number] = if is_hovering { hovers[number] + 1 } else { 0 };
            let referee = referee.near(from, (to - from).length());
            snags[number] = if step.is_snagged(&referee)? { snags[number] + 1 } else { 0 };
            // The last millimetre of a wall rightly holds a flat side for a frame.
            let is_stuck = snags[number] > usize::from(step.build == Build::Cuboid);
            let is_hung = hovers[number] == LONGEST_HOVER;
            let stall = is_stuck.then_some("stuck").or(is_hung.then_some("hung"));
            if let Some(fault) = referee.fault_of_move(step.build, from, to)?.or(stall) {
                let Step { build, heading, .. } = step;
                tour.faults.push(format!("{build:?} {fault} from {from:?}, heading {heading}"));
            }
            let covered = (to - from).reject_from_normalized(Vec3::Y).length();
            tour.frames += 1;
            tour.walked += if before.ground().is_some() { covered } else { 0.0 };
            tour.climbed += if after.ground().is_some() { (to.y - from.y).max(0.0) } else { 0.0 };
            tour.blocked += usize::from(covered < 0.98 * STRIDE);
        }
    }
    Ok(tour)
}

fn place(character: &Character<3>) -> Vec3 {
    character.pose().position().into()
}

/// One frame of a walker.
struct Step<'s> {
    build: Build,
    heading: f32,
    before: &'s Character<3>,
    after: &'s Character<3>,
}

impl Step<'_> {
    /// Whether it has hardly moved, although there is a way on.
    fn is_snagged(&self, referee: &Referee) -> Outcome<bool> {
        let &Self { build, heading, before, after } = self;
        let Some(ground) = before.ground().filter(|_| after.ground().is_some()) else {
            return Ok(false);
        };
        let from = place(before);
        Ok((place(after) - from).reject_from_normalized(Vec3::Y).length() < 0.25 * STRIDE
            && (referee.has_way_on(build, from, heading, STRIDE)?
                || referee.has_step(build, from, heading, ground.point()[1])?))
    }
}
