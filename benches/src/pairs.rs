//! Seeded pairs of posed shapes. About half of them overlap, and about half of their casts hit.

use std::array::from_fn;
use std::f32::consts::TAU;

use collide8::{Ball, Capsule, Cuboid, Hull, Pose, ShapeRef};

use crate::random::Random;

/// How many shapes of each kind a workload draws from.
pub const POOL: usize = 256;

/// A kind of shape, about one unit across.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Circles or spheres.
    Ball,
    /// Capsules along y.
    Capsule,
    /// Boxes.
    Cuboid,
    /// Hulls of 8 (2D) or 16 (3D) vertices.
    Hull,
    /// Hulls of mixed sizes, from 3 (2D) or 6 (3D) vertices up to this many.
    HullUpTo(usize),
}

impl Kind {
    /// The standard mix.
    pub const ALL: [Self; 4] = [Self::Ball, Self::Capsule, Self::Cuboid, Self::Hull];

    /// The typical distance between the centres of two such shapes when they first touch.
    fn touching_distance(self, dimension: usize) -> f32 {
        let in_2d_and_3d = match self {
            Self::Ball => [1.0, 1.0],
            Self::Capsule => [1.02, 0.8],
            Self::Cuboid => [1.22, 1.38],
            Self::Hull | Self::HullUpTo(_) => [1.24, 1.14],
        };
        in_2d_and_3d[dimension - 2]
    }
}

/// A shape of any kind, from which the peers also build their own.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "pools are small, and boxing would slow the hulls")]
pub enum Shape<const D: usize> {
    /// A ball about the origin.
    Ball(Ball<D>),
    /// A capsule along y.
    Capsule(Capsule<D>),
    /// A box.
    Cuboid(Cuboid<D>),
    /// A polygon or hull.
    Hull(Hull<D>),
}

impl<const D: usize> Shape<D> {
    fn new(random: &mut Random, kind: Kind) -> Self {
        let size: [f32; D] = random.vector(0.25, 0.75);
        match kind {
            Kind::Ball => Self::Ball(Ball::from_radius(size[0])),
            Kind::Capsule => Self::Capsule(Capsule::upright(size[0], 0.5 * size[1])),
            Kind::Cuboid => Self::Cuboid(Cuboid::new(size)),
            Kind::Hull => Self::hull_of_size(random, size, if D == 2 { 8 } else { 16 }),
            Kind::HullUpTo(most) => {
                let least = 3 * (D - 1);
                let vertices = least + random.below(most - least + 1);
                Self::hull_of_size(random, size, vertices)
            }
        }
    }

    /// A round hull of so many vertices.
    pub fn hull(random: &mut Random, vertices: usize) -> Self {
        let size = random.vector(0.25, 0.75);
        Self::hull_of_size(random, size, vertices)
    }

    fn hull_of_size(random: &mut Random, size: [f32; D], vertices: usize) -> Self {
        let points = points_on_ellipsoid(random, size.map(|x| x + 0.15), vertices);
        Self::Hull(Hull::new(points).expect("the points are few and finite"))
    }

    /// How many vertices it has, if it is a hull; otherwise zero.
    pub fn hull_vertices(&self) -> usize {
        if let Self::Hull(hull) = self { hull.vertices().len() } else { 0 }
    }

    /// This shape as the batch crate and the world take it.
    pub fn prepared(&self) -> collide8::Shape<D> {
        match self.clone() {
            Self::Ball(ball) => ball.into(),
            Self::Capsule(capsule) => capsule.into(),
            Self::Cuboid(cuboid) => cuboid.into(),
            Self::Hull(hull) => hull.into(),
        }
    }

    /// This shape as the queries take it.
    pub fn shape_ref(&self) -> ShapeRef<'_, D> {
        match self {
            Self::Ball(ball) => ball.into(),
            Self::Capsule(capsule) => capsule.into(),
            Self::Cuboid(cuboid) => cuboid.into(),
            Self::Hull(hull) => hull.into(),
        }
    }
}

/// Jittered but well-spread points, so that each is a vertex of their hull.
pub(crate) fn points_on_ellipsoid<const D: usize>(
    random: &mut Random,
    radii: [f32; D],
    count: usize,
) -> Vec<[f32; D]> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let point = |index: usize| {
        let index = index as f32;
        let (angle, z) = if D == 2 {
            ((index + random.range(-0.25, 0.25)) * TAU / count as f32, 0.0)
        } else {
            let angle = index * GOLDEN_ANGLE + random.range(-0.2, 0.2);
            (angle, 1.0 - (index + random.range(0.3, 0.7)) / (0.5 * count as f32))
        };
        let ring = (1.0 - z * z).sqrt();
        let on_sphere = [ring * angle.cos(), ring * angle.sin(), z];
        from_fn(|k| radii[k] * on_sphere[k])
    };
    (0..count).map(point).collect()
}

/// Random rotations, which each dimension draws in its own way.
pub trait RandomPose<const D: usize> {
    /// A pose at `position`, uniform over all rotations.
    fn random(random: &mut Random, position: [f32; D]) -> Self;

    /// This pose turned in place, by up to one radian about any axis.
    fn spun(&self, random: &mut Random) -> Self;
}

impl RandomPose<2> for Pose<2> {
    fn random(random: &mut Random, position: [f32; 2]) -> Self {
        Self::from_cos_sin(position, random.direction())
    }

    fn spun(&self, random: &mut Random) -> Self {
        Self::from_angle(self.position(), self.angle() + random.range(-1.0, 1.0))
    }
}

impl RandomPose<3> for Pose<3> {
    fn random(random: &mut Random, position: [f32; 3]) -> Self {
        Self::from_quaternion(position, random.direction())
    }

    fn spun(&self, random: &mut Random) -> Self {
        let (sine, d) = (0.5 * random.unit()).sin_cos();
        let [a, b, c] = random.offset(sine, sine);
        let [x, y, z, w] = self.quaternion();
        let product = [
            d * x + a * w + b * z - c * y,
            d * y + b * w + c * x - a * z,
            d * z + c * w + a * y - b * x,
            d * w - a * x - b * y - c * z,
        ];
        Self::from_quaternion(self.position(), product)
    }
}

/// Pairs of colliders. Pair `i` is colliders `2 * i` (A) and `2 * i + 1` (B).
///
/// ```
/// # use collide8_benches::pairs::{Kind, Workload};
/// let work = Workload::<3>::new(&[Kind::Cuboid], 100, 1);
/// assert_eq!((work.poses.len(), work.translations.len()), (200, 100));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Workload<const D: usize> {
    /// The shapes.
    pub pool: Vec<Shape<D>>,
    /// Each collider's shape, as an index into the pool.
    pub shapes: Vec<u32>,
    /// Each collider's world pose for the queries without motion.
    pub poses: Vec<Pose<D>>,
    /// Each collider's pose at the start of a cast or sweep, where the pairs are apart.
    pub starts: Vec<Pose<D>>,
    /// Each collider's pose at the end of a sweep: both have spun, and B has moved.
    pub ends: Vec<Pose<D>>,
    /// How far each pair's B moves in a cast or sweep.
    pub translations: Vec<[f32; D]>,
}

impl<const D: usize> Workload<D>
where
    Pose<D>: RandomPose<D>,
{
    /// `count` pairs, whose shapes are each of any of `kinds`.
    pub fn new(kinds: &[Kind], count: usize, seed: u64) -> Self {
        Self::with_pool(kinds, POOL, count, seed)
    }

    /// The same with a pool of so many shapes of `each` kind.
    pub fn with_pool(kinds: &[Kind], each: usize, count: usize, seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let pool = (0..kinds.len() * each).map(|i| Shape::new(random, kinds[i / each]));
        let mut work = Self { pool: pool.collect(), ..Self::default() };
        for _ in 0..count {
            let shapes = [(); 2].map(|()| random.below(work.pool.len()));
            let [a, b] = shapes.map(|shape| kinds[shape / each].touching_distance(D));
            work.shapes.extend(shapes.map(|shape| shape as u32));
            work.place_pair(random, 0.5 * (a + b));
        }
        work
    }

    /// `count` pairs, each of a shape of the first pool and one of the second. They should be about
    /// one unit across.
    pub fn of_pools([first, second]: [&[Shape<D>]; 2], count: usize, seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let mut work = Self { pool: [first, second].concat(), ..Self::default() };
        for _ in 0..count {
            let shapes = [random.below(first.len()), first.len() + random.below(second.len())];
            work.shapes.extend(shapes.map(|shape| shape as u32));
            work.place_pair(random, Kind::Hull.touching_distance(D));
        }
        work
    }

    fn place_pair(&mut self, random: &mut Random, touching: f32) {
        let origin: [f32; D] = random.vector(-10.0, 10.0);
        let mut beside = |nearest: f32, farthest: f32| -> [f32; D] {
            let offset: [f32; D] = random.offset(nearest, farthest);
            from_fn(|k| origin[k] + offset[k])
        };
        let position = beside(0.5 * touching, 1.5 * touching);
        let start = beside(3.0, 3.0);
        let end = beside(0.5 * touching, if D == 2 { 3.1 } else { 2.2 } * touching);

        let (a, b) = (Pose::random(random, origin), Pose::random(random, position));
        self.poses.extend([a, b]);
        self.starts.extend([a, b.with_position(start)]);
        self.ends.extend([a.spun(random), b.spun(random).with_position(end)]);
        self.translations.push(from_fn(|k| end[k] - start[k]));
    }
}
