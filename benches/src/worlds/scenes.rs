//! The scenes of the scoreboard's `world` group.

use std::array::from_fn;

use collide8::{Cuboid, Filter, Pose, Sweep};

use crate::pairs::{Kind, RandomPose, Shape, Workload};
use crate::random::Random;
use crate::rays::Surface;
use crate::scenes::{Layout, Scene};

/// What is in a [`WorldScene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    /// Balls of many sizes, spread and moving as the uniform layout.
    Balls,
    /// The same with balls, capsules, boxes and hulls, which also spin.
    Mixed,
    /// Unit boxes in the pile layout, each rocking a little and touching all its 8 or 26 neighbours.
    Pile,
    /// As `Mixed`, but only a fixed 2% move.
    Sleepy,
    /// Small balls that fly half a unit a frame and ignore each other, among 2% of mixed targets.
    Bullets,
    /// Mixed shapes that roam over fixed rolling ground, and are sunk a little into it.
    Mesh,
}

impl Cast {
    /// Every scene, with one lower-case word for tables and flags.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Balls, "balls"),
        (Self::Mixed, "mixed"),
        (Self::Pile, "pile"),
        (Self::Sleepy, "sleepy"),
        (Self::Bullets, "bullets"),
        (Self::Mesh, "mesh"),
    ];
}

/// A collider that is not fixed.
#[derive(Clone, Copy, Debug)]
pub struct Actor<const D: usize> {
    /// Its shape, as an index into the pool.
    pub shape: usize,
    /// Its layers.
    pub filter: Filter,
    /// It turns to and fro between the rotations of these poses.
    spin: Sweep<D>,
}

/// Colliders that move from frame to frame, in an order that has nothing to do with where they are.
#[derive(Clone, Debug)]
pub struct WorldScene<const D: usize> {
    /// The shapes.
    pub pool: Vec<Shape<D>>,
    /// The colliders.
    pub actors: Vec<Actor<D>>,
    /// Where each is now.
    pub poses: Vec<Pose<D>>,
    /// The indices of those that move.
    pub moving: Vec<usize>,
    /// Unit cells of fixed ground. In 2D the vertices are a chain in x and y, without triangles.
    pub ground: Option<Surface>,
    paths: Paths<D>,
    frame: u32,
}

#[derive(Clone, Debug)]
enum Paths<const D: usize> {
    /// The centres of a standard scene's boxes.
    Standard(Scene<D>),
    /// Straight on at these velocities, to bounce in a cube of this side.
    Straight(Vec<[f32; D]>, f32),
}

impl<const D: usize> WorldScene<D>
where
    Pose<D>: RandomPose<D>,
{
    /// A scene of exactly `count` actors.
    pub fn new(cast: Cast, count: usize, seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let mut pool = match cast {
            Cast::Balls => Workload::new(&[Kind::Ball], 0, seed).pool,
            Cast::Pile => vec![Shape::Cuboid(Cuboid::new([0.5; D]))],
            _ => Workload::new(&Kind::ALL, 0, seed).pool,
        };
        // The bullet's shape comes after all those that actors draw from.
        let bullet = pool.len();
        pool.push(Shape::Ball(collide8::Ball::from_radius(0.1)));
        let actor = |_| {
            let turn = Pose::random(random, [0.0; D]);
            let (shape, filter, spin) =
                (random.below(bullet), Filter::ALL, Sweep::new(turn, turn.spun(random)));
            match cast {
                Cast::Balls => Actor { shape, filter, spin: Sweep::still(Pose::IDENTITY) },
                Cast::Pile => {
                    let tilt =
                        Sweep::new(Pose::IDENTITY, Pose::IDENTITY.spun(random)).pose_at(0.005);
                    Actor { shape, filter, spin: Sweep::new(Pose::IDENTITY, tilt) }
                }
                Cast::Bullets if random.below(50) > 0 => Actor {
                    shape: bullet,
                    filter: Filter::new(2, 1),
                    spin: Sweep::still(Pose::IDENTITY),
                },
                _ => Actor { shape, filter, spin },
            }
        };
        let actors: Vec<_> = (0..count).map(actor).collect();

        let standard = |layout| Paths::Standard(Scene::new(layout, count, seed));
        let mut straight = |side: f32| {
            let speed =
                |actor: &Actor<D>| if actor.shape == bullet { [0.5; 2] } else { [0.0, 0.05] };
            Paths::Straight(
                actors.iter().map(speed).map(|[low, high]| random.offset(low, high)).collect(),
                side,
            )
        };
        let paths = match cast {
            Cast::Balls | Cast::Mixed => standard(Layout::Uniform),
            Cast::Pile => standard(Layout::Pile),
            Cast::Sleepy => standard(Layout::Sleepy),
            Cast::Bullets => straight((count as f32 / 4.0).powf(1.0 / D as f32)),
            Cast::Mesh => straight((3.0 * count as f32).powf(1.0 / (D - 1) as f32).ceil()),
        };
        let (moving, side) = match &paths {
            Paths::Standard(scene) => (scene.moving().map(|index| index as usize).collect(), 0.0),
            Paths::Straight(_, side) => ((0..count).collect(), *side),
        };
        let ground = (cast == Cast::Mesh).then(|| ground::<D>(side as u32, random));
        let poses = (0..count).map(|_| Pose::at(random.vector(0.0, side))).collect();
        let mut scene = Self { pool, actors, poses, moving, ground, paths, frame: 0 };
        (0..count).for_each(|index| scene.place(index));
        scene
    }

    /// Moves on one frame.
    pub fn step(&mut self) {
        self.frame += 1;
        if let Paths::Standard(scene) = &mut self.paths {
            scene.step();
        }
        (0..self.moving.len()).for_each(|mover| self.place(self.moving[mover]));
    }

    fn place(&mut self, index: usize) {
        let mut position = match &mut self.paths {
            Paths::Standard(scene) => scene.boxes()[index].center(),
            Paths::Straight(velocities, side) => from_fn(|k| {
                let (from, speed) = (self.poses[index].position()[k], &mut velocities[index][k]);
                if !(0.0..*side).contains(&(from + *speed)) {
                    *speed = -*speed;
                }
                from + *speed
            }),
        };
        if let Some(ground) = &self.ground {
            position[1] = height_at(ground, position) + 0.2;
        }
        let phase = (self.frame % 64) as f32 / 32.0;
        self.poses[index] =
            self.actors[index].spin.pose_at(1.0 - (phase - 1.0).abs()).with_position(position);
    }
}

fn ground<const D: usize>(cells: u32, random: &mut Random) -> Surface {
    if D == 3 {
        return Surface::terrain(cells, random);
    }
    let hill = |x: f32| [x, 2.0 * (x / 9.0).sin() + random.range(-0.1, 0.1), 0.0];
    Surface { vertices: (0..=cells).map(|x| x as f32).map(hill).collect(), triangles: Vec::new() }
}

/// The height of the ground, blended between the corners of the cell under a position.
fn height_at<const D: usize>(ground: &Surface, position: [f32; D]) -> f32 {
    let width = if D == 2 { ground.vertices.len() } else { ground.vertices.len().isqrt() };
    let cell = |x: f32| ((x as usize).min(width - 2), x - (x as usize).min(width - 2) as f32);
    let ((column, u), (row, v)) = (cell(position[0]), cell(position[D - 1]));
    let along = |row: usize| {
        let [left, right] =
            [column, column + 1].map(|column| ground.vertices[row * width + column][1]);
        left + (right - left) * u
    };
    if D == 2 { along(0) } else { along(row) + (along(row + 1) - along(row)) * v }
}
