//! The worlds that the queries are asked of.

use collide8::{Collider, Handle, Pose, Ray, World};
use collide8_benches::Random;
use collide8_benches::pairs::{Kind, RandomPose, Workload};
use collide8_benches::rays::Surface;
use collide8_benches::replay::{Body, Figure, Motion};

use crate::groups::SEED;

/// How high over the ground the shapes and the queries are.
const LAYER: f32 = 8.0;

pub struct Scene {
    pub figures: Vec<Figure<3>>,
    /// The ground is last.
    pub bodies: Vec<Body<3>>,
    pub world: World<3>,
    pub handles: Vec<Handle>,
    ground: Surface,
}

impl Scene {
    /// So many balls, capsules, boxes and hulls over a mesh. In our world only the mesh is fixed.
    pub fn new(ground: Surface, count: usize) -> Self {
        let (pool, random) = (Workload::<3>::new(&Kind::ALL, 0, SEED).pool, &mut Random::new(SEED));
        let mut figures: Vec<Figure<3>> = pool.into_iter().map(Figure::from).collect();
        let mut bodies = Vec::new();
        for _ in 0..count {
            let (position, figure) = (place_over(&ground, random), random.below(figures.len()));
            bodies.push(Body {
                figure,
                pose: Pose::random(random, position),
                motion: Motion::Fixed,
            });
        }
        bodies.push(Body { figure: figures.len(), pose: Pose::IDENTITY, motion: Motion::Fixed });
        figures.push(Figure::Mesh(ground.clone()));

        let (shapes, mut world) =
            (Vec::from_iter(figures.iter().map(Figure::prepared)), World::new());
        let insert = |(index, body): (usize, &Body<3>)| {
            let collider = Collider::new(&shapes[body.figure]).at(body.pose);
            world.insert(if index == count { collider.fixed() } else { collider }).unwrap()
        };
        let handles = bodies.iter().enumerate().map(insert).collect();
        world.update().unwrap();
        Self { figures, bodies, world, handles, ground }
    }

    /// Segments of one length, from among the shapes and in any direction.
    pub fn ways(&self, count: usize, length: f32, random: &mut Random) -> Vec<Ray<3>> {
        let way = |_| Ray::new(place_over(&self.ground, random), random.offset(length, length));
        (0..count).map(way).collect()
    }
}

fn place_over(ground: &Surface, random: &mut Random) -> [f32; 3] {
    let [x, y, z] = ground.vertices[random.below(ground.vertices.len())];
    [x + random.range(-0.5, 0.5), y + random.range(0.5, LAYER), z + random.range(-0.5, 0.5)]
}
