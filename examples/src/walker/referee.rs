//! Judges the moves of walkers by the scalar crate, a triangle at a time.

use std::error::Error;
use std::f32::consts::FRAC_PI_4;

use collide8::{
    Aabb, Capsule, CastOptions, Cuboid, Cylinder, Pose, Ray, Shape, Triangle, TriangleMesh, scalar,
};
use glam::{Vec3, vec3};

use super::{SKIN, STEP_HEIGHT};

/// Of every walker, in metres.
const HALF_WIDTH: f32 = 0.3;
const HALF_HEIGHT: f32 = 0.9;
/// The least `y` of a normal that a walker is set down on.
const MIN_GROUND_NORMAL: f32 = 0.643;
/// Multiples of this spread evenly over 0 to 1.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// The shape of a walker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Capsule,
    Cylinder,
    Cuboid,
}

impl Build {
    /// The three in turn.
    pub fn of(number: usize) -> Self {
        [Self::Capsule, Self::Cylinder, Self::Cuboid][number % 3]
    }

    /// The shape, larger by `growth` on every side.
    pub fn shape(self, growth: f32) -> Shape<3> {
        let (width, height) = (HALF_WIDTH + growth, HALF_HEIGHT + growth);
        match self {
            Self::Capsule => Capsule::upright(height - width, width).into(),
            Self::Cylinder => Cylinder::new(height, width).into(),
            Self::Cuboid => Cuboid::new([width, height, width]).into(),
        }
    }
}

/// The level unit vector at this angle from the x axis.
pub fn towards(heading: f32) -> Vec3 {
    vec3(heading.cos(), 0.0, heading.sin())
}

/// The triangles of a level, each with its bounds.
pub struct Referee(Vec<(Aabb<3>, Triangle<3>)>);

impl Referee {
    pub fn new(mesh: &TriangleMesh) -> Self {
        let triangles = (0..mesh.triangle_count()).filter_map(|index| mesh.triangle(index));
        Self(
            triangles.map(|triangle| (Aabb::from_points(*triangle.vertices()), triangle)).collect(),
        )
    }

    /// The part of the level that is near a place, which is all that one frame needs.
    pub fn near(&self, place: Vec3, reach: f32) -> Self {
        let region = Aabb::from_center(place, [reach + 3.0 * HALF_HEIGHT; 3]);
        Self(self.0.iter().filter(|it| scalar::aabb::overlap(&it.0, &region)).copied().collect())
    }

    /// Places with room to stand, just over triangles that are level enough.
    pub fn starts(&self, count: usize) -> Outcome<Vec<Vec3>> {
        let over = |(_, triangle): &(_, Triangle<3>)| {
            let [a, b, c] = triangle.vertices().map(Vec3::from);
            let is_ground = (b - a).cross(c - a).normalize_or_zero().y >= MIN_GROUND_NORMAL;
            is_ground.then(|| (a + b + c) * (1.0 / 3.0) + Vec3::Y * (HALF_HEIGHT + 0.6))
        };
        let places: Vec<Vec3> = self.0.iter().filter_map(over).collect();
        let mut starts = Vec::new();
        for attempt in 0..20 * count {
            let index = (attempt as f64 * GOLDEN_RATIO).fract() * places.len() as f64;
            let Some(&place) = places.get(index as usize).filter(|_| starts.len() < count) else {
                break;
            };
            if !self.touches(Build::Cuboid, place, SKIN)? {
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
    pub fn fault_of_move(
        &self,
        build: Build,
        from: Vec3,
        to: Vec3,
    ) -> Outcome<Option<&'static str>> {
        let path = Ray::between(from, to);
        if self.0.iter().any(|(_, triangle)| scalar::ray::triangle(triangle, &path).is_some()) {
            return Ok(Some("fell through"));
        }
        Ok(self.touches(build, to, 0.0)?.then_some("sank in"))
    }

    /// Whether a `stride` is free, within 45 degrees of `heading`, a little above the ground.
    pub fn has_way_on(&self, build: Build, from: Vec3, heading: f32, stride: f32) -> Outcome<bool> {
        for turn in [0.0, -FRAC_PI_4, FRAC_PI_4] {
            let ahead = from + towards(heading + turn) * stride + Vec3::Y * (2.0 * SKIN);
            if !self.touches(build, ahead, 2.0 * SKIN)? && !self.blocks(build, from, ahead)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether there is a flat tread straight ahead, low enough and with room over it.
    pub fn has_step(&self, build: Build, from: Vec3, heading: f32, ground: f32) -> Outcome<bool> {
        let top = Vec3 { y: ground + STEP_HEIGHT - SKIN, ..from }
            + towards(heading) * (HALF_WIDTH + 4.0 * SKIN);
        let ray = Ray::between(top, Vec3 { y: ground + 0.1 * STEP_HEIGHT, ..top });
        let is_tread = |(_, triangle): &(_, Triangle<3>)| {
            let hit = scalar::ray::triangle(triangle, &ray);
            hit.and_then(|hit| hit.normal()).is_some_and(|[_, y, _]| y > 0.99)
        };
        let over = top + Vec3::Y * (HALF_HEIGHT + SKIN);
        Ok(self.0.iter().any(is_tread)
            && !self.touches(build, over, SKIN)?
            && !self.touches(build, Vec3 { y: over.y, ..from }, SKIN)?)
    }

    /// Whether the way between two places is blocked, as it is by the end of a wall that a flat side rests on.
    fn blocks(&self, build: Build, from: Vec3, to: Vec3) -> Outcome<bool> {
        let (shape, pose) = (build.shape(0.93 * SKIN), Pose::at(from));
        for (_, triangle) in &self.0 {
            let options = &CastOptions::default();
            if scalar::cast_shape(triangle, &Pose::IDENTITY, &shape, &pose, to - from, options)?
                .is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn touches(&self, build: Build, position: Vec3, growth: f32) -> Outcome<bool> {
        let (shape, pose) = (build.shape(growth), Pose::at(position));
        let region = shape.bounds(&pose);
        for (_, triangle) in self.0.iter().filter(|it| scalar::aabb::overlap(&it.0, &region)) {
            if scalar::overlap(triangle, &Pose::IDENTITY, &shape, &pose)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
