//! Closest hits on meshes beside the fastest mode of Embree, through a shape and through a world.

use collide8::{CastGoal, Collider, Pose, Ray, Shape, World, prepared};
use collide8_benches::Random;
use collide8_benches::rays::{self, Surface};

use super::SEED;
use crate::agreement::agree;
use crate::peers::casters::Caster;
use crate::peers::embree::Embree;
use crate::report::{Board, Rival};
use crate::timing::{race, timed_on_thread};

const RAYS: usize = 1 << 16;

type Draw<'a> = dyn Fn(&mut Random) -> Vec<Ray<3>> + 'a;

pub fn run(board: &mut Board, levels: &[(String, Surface)]) {
    let Some(embree) = Embree::load() else {
        return board
            .remark("Embree 4 is not where the loader looks, so the tracing group is left out.");
    };
    board.start_table("closest hit, a ray");
    let random = &mut Random::new(SEED);
    let own = [
        ("terrain".into(), Surface::terrain(230, random)),
        ("rooms".into(), Surface::level(10, random)),
    ];
    let (mut by_shape, mut by_world) = (Vec::new(), Vec::new());
    for (name, surface) in own.iter().chain(levels) {
        let (bounds, mut contest) = (&surface.bounds(), None);
        let kinds: [(&str, &Draw<'_>); 4] = [
            ("random", &|random| rays::scattered(bounds, RAYS, random)),
            ("camera", &|random| rays::camera(bounds, RAYS.isqrt(), random)),
            ("lidar", &|random| rays::lidar(bounds, RAYS / 4096, random)),
            ("lidar on the ground", &|random| rays::lidar_on(surface, RAYS / 4096, random)),
        ];
        for (kind, draw) in kinds {
            let name = format!("{name} {kind}");
            if board.wants(&name) {
                let contest = contest.get_or_insert_with(|| Contest::new(&embree, surface));
                let [shape, world] = contest.run(board, &name, draw);
                by_shape.push(shape);
                by_world.push(world);
            }
        }
    }
    for (cases, speedups) in [("Rays at a shape", by_shape), ("Rays in a world", by_world)] {
        board.mean_target(cases, &speedups, 1.2);
        board.least_target(cases, &speedups, 0.9);
    }
}

struct Contest {
    shape: Shape<3>,
    world: World<3>,
    peers: Vec<Caster>,
}

impl Contest {
    fn new(embree: &Embree, surface: &Surface) -> Self {
        let (shape, mut world) = (Shape::from(surface.to_mesh()), World::new());
        world.insert(Collider::new(&shape).fixed()).expect("the mesh is valid");
        Self { shape, world, peers: embree.casters(surface) }
    }

    fn run(&self, board: &mut Board, name: &str, draw: &Draw<'_>) -> [f64; 2] {
        let (random, pose) = (&mut Random::new(SEED), &Pose::IDENTITY);
        let (mut rays, mut hits, mut in_world, mut theirs) = (draw(random), vec![], vec![], vec![]);
        self.shape.cast_rays(pose, &rays, CastGoal::Closest, &mut hits);
        self.world.query().cast_rays(&rays, &mut in_world);
        for ((ray, hit), other) in rays.iter().zip(&hits).zip(&in_world) {
            assert_eq!(*hit, prepared::cast_ray(&self.shape, pose, ray), "{name}: {ray:?}");
            assert_eq!(hit.unwrap().map(|it| it.point()), other.unwrap().map(|it| it.point()));
        }
        let differing = |peer: &Caster| {
            theirs.clear();
            (peer.cast)(&rays, &mut theirs);
            let ours =
                hits.iter().map(|hit| hit.unwrap().map_or(f32::INFINITY, |it| it.fraction()));
            ours.zip(&theirs).filter(|&(a, &b)| !agree(a, b, 0.01)).count() as f64 / RAYS as f64
        };
        let differing: Vec<f64> = self.peers.iter().map(differing).collect();
        let advance = |rays: &mut _| *rays = draw(random);
        let times = race(2 + self.peers.len(), 1.0, &mut rays, advance, |side, rays| {
            theirs.clear();
            timed_on_thread(|| match side {
                0 => self.shape.cast_rays(pose, rays, CastGoal::Closest, &mut hits),
                1 => self.world.query().cast_rays(rays, &mut in_world),
                _ => (self.peers[side - 2].cast)(rays, &mut theirs),
            }) / RAYS as f64
        });
        [(0, ""), (1, ", world")].map(|(side, suffix)| {
            let rivals = self.peers.iter().zip(&times[2..]).zip(&differing);
            let rival = |((peer, &nanoseconds), &differing): ((&Caster, _), _)| {
                Rival::new(peer.name, nanoseconds, differing)
            };
            board.row(&format!("{name}{suffix}"), times[side], rivals.map(rival).collect())
        })
    }
}
