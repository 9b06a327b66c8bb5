//! Closest hits of rays on one thread, and what it costs to prepare a mesh.

use std::array::from_fn;

use collide8::scalar::{aabb, ray};
use collide8::{Aabb, Bvh, CastGoal, Hit, Pose, Ray, Shape};
use collide8_benches::rays::{self, Surface};
use collide8_benches::{Layout, Random, Scene};

use super::SEED;
use crate::agreement::agree;
use crate::allocations::kept_bytes;
use crate::peers::casters::{self, Caster};
use crate::report::{Board, Rival};
use crate::timing::{race, timed};

const RAYS: usize = 1 << 16;

/// How many rays of a case are checked against every triangle or box.
const CHECKED: usize = 64;

type Draw = fn(&Aabb<3>, &mut Random) -> Vec<Ray<3>>;

pub fn run(board: &mut Board) {
    board.start_table("closest hit, a ray");
    let random = &mut Random::new(SEED);
    let on_terrain: [(_, Draw); 3] = [
        ("terrain 100k random", |bounds, random| rays::scattered(bounds, RAYS, random)),
        ("terrain 100k from above", |bounds, random| rays::raining(bounds, RAYS, random)),
        ("terrain 100k camera", |bounds, random| rays::camera(bounds, RAYS.isqrt(), random)),
    ];
    let mut speedups = on_surface(board, &Surface::terrain(224, random), &on_terrain);
    let fans: Draw = |bounds, random| rays::lidar(bounds, RAYS / 4096, random);
    speedups.extend(on_surface(board, &Surface::level(10, random), &[("level lidar", fans)]));
    speedups.extend(among_boxes(board, "boxes 100k random"));
    board.mean_target("Rays", &speedups, 1.5);
    board.least_target("Rays", &speedups, 1.1);
    build(board, "terrain 1M build");
}

fn on_surface(board: &mut Board, surface: &Surface, cases: &[(&str, Draw)]) -> Vec<f64> {
    let cases: Vec<_> = cases.iter().filter(|(name, _)| board.wants(name)).collect();
    if cases.is_empty() {
        return Vec::new();
    }
    let (mesh, peers) = (surface.to_mesh(), casters::on_surface(surface));
    let shape = Shape::from(mesh.clone());
    let contest = Contest {
        bounds: surface.bounds(),
        ours: &|rays, hits| shape.cast_rays(&Pose::IDENTITY, rays, CastGoal::Closest, hits),
        hit_of: |answer| answer.expect("the rays are valid").map(|hit| hit.fraction()),
        piece_count: mesh.triangle_count(),
        on_piece: &|index, ray| ray::triangle(&mesh.triangle(index)?, ray),
        peers,
    };
    cases.iter().map(|(name, draw)| contest.run(board, name, *draw)).collect()
}

fn among_boxes(board: &mut Board, name: &str) -> Option<f64> {
    board.wants(name).then(|| {
        let scene = Scene::<3>::new(Layout::Uniform, 100_000, SEED);
        let tree = Bvh::new(scene.boxes()).expect("there are few enough boxes");
        let contest = Contest {
            bounds: tree.bounds(),
            ours: &|rays, hits| tree.cast_rays(rays, CastGoal::Closest, hits),
            hit_of: |answer| answer.map(|found| found.hit().fraction()),
            piece_count: tree.len() as u32,
            on_piece: &|index, ray| aabb::cast_ray(&scene.boxes()[index as usize], ray),
            peers: casters::among_boxes(scene.boxes()),
        };
        contest.run(board, name, |bounds, random| rays::scattered(bounds, RAYS, random))
    })
}

type Cast<'a, A> = dyn Fn(&[Ray<3>], &mut Vec<A>) + 'a;
type CastOnPiece<'a> = dyn Fn(u32, &Ray<3>) -> Option<Hit<3>> + 'a;

/// Everyone's way to cast rays at one thing. Our answers are of type `A`.
struct Contest<'a, A> {
    bounds: Aabb<3>,
    ours: &'a Cast<'a, A>,
    hit_of: fn(&A) -> Option<f32>,
    piece_count: u32,
    on_piece: &'a CastOnPiece<'a>,
    peers: Vec<Caster>,
}

impl<A> Contest<'_, A> {
    fn run(&self, board: &mut Board, name: &str, draw: Draw) -> f64 {
        let random = &mut Random::new(SEED);
        let (mut rays, mut answers, mut theirs) =
            (draw(&self.bounds, random), Vec::new(), Vec::new());
        (self.ours)(&rays, &mut answers);
        let ours: Vec<f32> =
            answers.iter().map(|answer| (self.hit_of)(answer).unwrap_or(f32::INFINITY)).collect();
        for (ray, &found) in rays.iter().zip(&ours).step_by(RAYS / CHECKED + 1) {
            let hits = (0..self.piece_count).filter_map(|index| (self.on_piece)(index, ray));
            let expected = hits.map(|hit| hit.fraction()).fold(f32::INFINITY, f32::min);
            assert!(agree(found, expected, f32::EPSILON), "{name}: {ray:?} hits at {expected}");
        }
        let differing = |peer: &Caster| {
            theirs.clear();
            (peer.cast)(&rays, &mut theirs);
            let count = ours.iter().zip(&theirs).filter(|(a, b)| !agree(**a, **b, 0.01)).count();
            count as f64 / RAYS as f64
        };
        let differing: Vec<f64> = self.peers.iter().map(differing).collect();

        let advance = |rays: &mut _| *rays = draw(&self.bounds, random);
        let times = race(1 + self.peers.len(), 5.0, &mut rays, advance, |side, rays| {
            theirs.clear();
            timed(|| match side {
                0 => (self.ours)(rays, &mut answers),
                _ => (self.peers[side - 1].cast)(rays, &mut theirs),
            }) / RAYS as f64
        });
        let rivals = (self.peers.iter().zip(&times[1..]).zip(differing))
            .map(|((peer, &nanoseconds), differing)| Rival::new(peer.name, nanoseconds, differing));
        board.row(name, times[0], rivals.collect())
    }
}

fn build(board: &mut Board, name: &str) {
    if !board.wants(name) {
        return;
    }
    board.start_table("preparing a mesh");
    let mut surface = Surface::terrain(708, &mut Random::new(SEED));
    let ours = |surface: &Surface| Shape::from(surface.to_mesh());
    let times = race(
        2,
        3.0,
        &mut surface,
        |_| {},
        |side, surface| {
            // What was built is dropped after the clock stops.
            let mut built = (None, None);
            timed(|| match side {
                0 => built.0 = Some(ours(surface)),
                _ => built.1 = Some(casters::parry_mesh(surface)),
            })
        },
    );
    let speedup = board.row(name, times[0], vec![Rival::agreeing("parry", times[1])]);
    board.least_target("A million triangles", &[speedup], 1.0);

    let bytes = [kept_bytes(|| ours(&surface)), kept_bytes(|| casters::parry_mesh(&surface))];
    let [own, parry] = from_fn(|side| bytes[side] as f64 / surface.triangles.len() as f64);
    let measured = format!("{own:.1} (parry takes {parry:.1})");
    board.target("At most 80 bytes a triangle, geometry included", &measured, own <= 80.0);
}
