//! Sends walkers all over a level, and checks each of their steps by other queries than their casts.

use std::f32::consts::FRAC_PI_4;

use collide8::{Aabb, Capsule, Pose, Ray, Shape, Triangle, TriangleMesh, scalar};

use super::{HALF_HEIGHT, MIN_GROUND_NORMAL, Outcome, RADIUS, SKIN, STEP_HEIGHT, Walker};
use crate::vector::{Vec3, vec3};

const SPEED: f32 = 4.0;
const FRAME: f32 = 1.0 / 60.0;
const FRAMES_A_WALK: usize = 600;
const FRAMES_A_HEADING: usize = 100;
/// Multiples of these spread evenly, over 0 to 1 and around a circle.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
const GOLDEN_ANGLE: f32 = 2.399_963;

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
    /// Each frame in which a walker snagged, sank or fell through, in words.
    pub faults: Vec<String>,
}

/// Drops `walkers` on level ground, and has each wander for ten seconds or until it falls off.
pub fn tour(mesh: &TriangleMesh, walkers: usize) -> Outcome<Tour> {
    let (level, referee) = (Shape::from(mesh.clone()), Referee::new(mesh));
    let mut tour = Tour::default();
    for (number, start) in referee.starts(walkers)?.into_iter().enumerate() {
        let mut walker = Walker::new(&level, start);
        for frame in 0..FRAMES_A_WALK {
            let heading = GOLDEN_ANGLE * (7 * number + frame / FRAMES_A_HEADING) as f32;
            let (from, ground) = (walker.position, walker.ground);
            walker.walk(towards(heading) * SPEED, FRAME)?;
            let moved = walker.position - from;
            let covered = moved.across(Vec3::UP).length();

            let mut fault = referee.trespass(from, walker.position)?;
            if let Some(ground) = ground
                && covered < 0.25 * SPEED * FRAME
                && (referee.has_way_on(from, heading)?
                    || referee.has_step(from, heading, ground)?)
            {
                fault = fault.or(Some("snagged"));
            }
            tour.faults
                .extend(fault.map(|fault| format!("{fault} from {from:?}, heading {heading}")));
            tour.frames += 1;
            tour.walked += if ground.is_some() { covered } else { 0.0 };
            tour.climbed += moved.y.max(0.0);
            tour.blocked += usize::from(covered < 0.98 * SPEED * FRAME);
            if walker.position.y < mesh.local_bounds().min()[1] - 1.0 {
                break;
            }
        }
    }
    Ok(tour)
}

fn towards(heading: f32) -> Vec3 {
    vec3(heading.cos(), 0.0, heading.sin())
}

/// Judges by the scalar crate, a triangle at a time.
struct Referee(Vec<(Aabb<3>, Triangle<3>)>);

impl Referee {
    fn new(mesh: &TriangleMesh) -> Self {
        let triangles = (0..mesh.triangle_count()).filter_map(|index| mesh.triangle(index));
        Self(
            triangles.map(|triangle| (Aabb::from_points(*triangle.vertices()), triangle)).collect(),
        )
    }

    /// Places with room to stand, just over triangles that are level enough.
    fn starts(&self, count: usize) -> Outcome<Vec<Vec3>> {
        let over = |(_, triangle): &(_, Triangle<3>)| {
            let [a, b, c] = triangle.vertices().map(Vec3::from);
            let is_ground = (b - a).cross(c - a).normalized().y >= MIN_GROUND_NORMAL;
            is_ground.then(|| (a + b + c) * (1.0 / 3.0) + Vec3::UP * (HALF_HEIGHT + 3.0 * RADIUS))
        };
        let places: Vec<Vec3> = self.0.iter().filter_map(over).collect();
        let mut starts = Vec::new();
        for attempt in 0..20 * count {
            let index = (attempt as f64 * GOLDEN_RATIO).fract() * places.len() as f64;
            let Some(&place) = places.get(index as usize).filter(|_| starts.len() < count) else {
                break;
            };
            if !self.touches(place, RADIUS + SKIN)? {
                starts.push(place);
            }
        }
        if starts.is_empty() {
            return Err(
                "there is no ground to stand on: y must be up, and a unit about a metre".into()
            );
        }
        Ok(starts)
    }

    /// What is wrong with a move, if anything.
    fn trespass(&self, from: Vec3, to: Vec3) -> Outcome<Option<&'static str>> {
        let (path, bounds) = (Ray::between(from, to), Aabb::from_points([from, to]));
        if self.near(bounds).any(|triangle| scalar::ray::triangle(triangle, &path).is_some()) {
            return Ok(Some("fell through"));
        }
        Ok(self.touches(to, RADIUS - SKIN)?.then_some("sank in"))
    }

    /// Whether a frame's walk is free, within 45 degrees of `heading`, a little above the ground.
    fn has_way_on(&self, from: Vec3, heading: f32) -> Outcome<bool> {
        for turn in [0.0, -FRAC_PI_4, FRAC_PI_4] {
            let ahead = from + towards(heading + turn) * (SPEED * FRAME) + Vec3::UP * (2.0 * SKIN);
            if !self.touches(ahead, RADIUS + SKIN)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether there is a flat tread straight ahead, low enough and with room over it.
    fn has_step(&self, from: Vec3, heading: f32, ground: f32) -> Outcome<bool> {
        let top = Vec3 { y: ground + STEP_HEIGHT - SKIN, ..from }
            + towards(heading) * (RADIUS + 4.0 * SKIN);
        let bottom = Vec3 { y: ground + 0.1 * STEP_HEIGHT, ..top };
        let is_tread = |triangle| {
            let hit = scalar::ray::triangle(triangle, &Ray::between(top, bottom));
            hit.and_then(|hit| hit.normal()).is_some_and(|[_, y, _]| y > 0.99)
        };
        let over = top + Vec3::UP * (HALF_HEIGHT + RADIUS + SKIN);
        Ok(self.near(Aabb::from_points([top, bottom])).any(is_tread)
            && !self.touches(over, RADIUS + SKIN)?
            && !self.touches(Vec3 { y: over.y, ..from }, RADIUS + SKIN)?)
    }

    fn touches(&self, position: Vec3, radius: f32) -> Outcome<bool> {
        let (capsule, pose) = (Capsule::upright(HALF_HEIGHT, radius), Pose::at(position));
        for triangle in
            self.near(Aabb::from_center(position, [radius, HALF_HEIGHT + radius, radius]))
        {
            if scalar::overlap(triangle, &Pose::IDENTITY, &capsule, &pose)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn near(&self, region: Aabb<3>) -> impl Iterator<Item = &Triangle<3>> {
        let near = self.0.iter().filter(move |(bounds, _)| scalar::aabb::overlap(bounds, &region));
        near.map(|(_, triangle)| triangle)
    }
}
