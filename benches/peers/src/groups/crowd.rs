//! Capsules against a terrain mesh, beside parry.

use std::ops::Range;

use collide8::{
    Capsule, CastOptions, Colliders, Pair, PairManifold, Pose, Shape, ShapeHit, scalar,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::rays::Surface;
use parry3d::math::{Pose as PeerPose, Rotation, Vector};
use parry3d::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, QueryDispatcher,
    ShapeCastOptions,
};
use parry3d::shape::{Capsule as PeerCapsule, TriMesh};

use super::SEED;
use super::pair_cases::{PAIRS, race_testers};
use crate::peers::casters::parry_mesh;
use crate::report::Board;
use crate::sides::{MARGIN, PairTester, Tester, Verdict, one_at_a_time};

/// The terrain has 100k triangles, each half a unit square.
const CELLS: u32 = 224;
/// The capsules are the size of a person.
const HALF_HEIGHT: f32 = 0.5;
const RADIUS: f32 = 0.4;
/// The scalar crate visits every triangle, so it checks one pair in this many.
const CHECK_EVERY: usize = 512;

/// Collider 0 is the terrain, and each other a capsule.
struct Crowd {
    shapes: [Shape<3>; 2],
    kinds: Vec<u32>,
    poses: Vec<Pose<3>>,
    pairs: Vec<Pair>,
    steps: Vec<[f32; 3]>,
    peer: TriMesh,
}

impl Crowd {
    /// Capsules in any attitude, with their centres this high above a vertex.
    fn new(heights: [f32; 2]) -> Self {
        let random = &mut Random::new(SEED);
        let terrain = Surface::terrain(CELLS, random);
        let (mut poses, mut steps) = (vec![Pose::IDENTITY], Vec::new());
        for _ in 0..PAIRS {
            let [x, y, z] = terrain.vertices[random.below(terrain.vertices.len())];
            let ([u, v], height) = (random.vector(-0.5, 0.5), random.range(heights[0], heights[1]));
            poses.push(Pose::random(random, [x + u, y + height, z + v]));
            let [u, v] = random.vector(-3.0, 3.0);
            steps.push([u, random.range(-3.0, 0.0), v]);
        }
        Self {
            shapes: [terrain.to_mesh().into(), Capsule::upright(HALF_HEIGHT, RADIUS).into()],
            kinds: (0..=PAIRS).map(|index| u32::from(index > 0)).collect(),
            pairs: (1..=PAIRS as u32).map(|b| Pair { a: 0, b }).collect(),
            peer: parry_mesh(&terrain),
            poses,
            steps,
        }
    }

    fn colliders(&self) -> Colliders<'_, 3> {
        Colliders::instanced(&self.shapes, &self.kinds, &self.poses).expect("the lists match")
    }

    fn peer_pose(&self, pair: usize) -> PeerPose {
        let pose = &self.poses[pair + 1];
        PeerPose::from_parts(pose.position().into(), Rotation::from_array(pose.quaternion()))
    }
}

pub fn run(board: &mut Board) {
    board.start_table("a capsule against a mesh of 100k triangles");
    let capsule = PeerCapsule::new_y(HALF_HEIGHT, RADIUS);
    let mut speedups = Vec::new();

    let name = "3d mesh capsule cast";
    if board.wants(name) {
        let crowd = &Crowd::new([1.5, 2.5]);
        let peer = |pair: usize| {
            let (step, options) =
                (Vector::from(crowd.steps[pair]), ShapeCastOptions::with_max_time_of_impact(1.0));
            DefaultQueryDispatcher.cast_shapes(
                &crowd.peer_pose(pair),
                step,
                &crowd.peer,
                &capsule,
                options,
            )
        };
        let peer = one_at_a_time("parry", peer, |hit| Some(hit.ok()??.time_of_impact));
        let reference = |pair: usize| {
            let ([mesh, body], pose) = (&crowd.shapes, &crowd.poses[pair + 1]);
            let hit = scalar::cast_shape(
                mesh,
                &Pose::IDENTITY,
                body,
                pose,
                crowd.steps[pair],
                &CastOptions::default(),
            );
            Some(hit.ok()??.fraction())
        };
        speedups.push(race(
            board,
            name,
            Box::new(Casts { crowd, hits: Vec::new() }),
            peer,
            reference,
        ));
    }

    let name = "3d mesh capsule manifolds";
    if board.wants(name) {
        let crowd = &Crowd::new([0.6, 1.0]);
        let mut found = Vec::<ContactManifold<(), ()>>::new();
        // Each pair starts cold, as ours do. Unlike ours, these are neither filtered nor merged.
        let peer = |pair: usize| {
            found.clear();
            let (pose, mesh) = (crowd.peer_pose(pair), &crowd.peer);
            let outcome = DefaultQueryDispatcher
                .contact_manifolds(&pose, mesh, &capsule, MARGIN, &mut found, &mut None);
            outcome.expect("the pair is supported");
            let gaps = found.iter().flat_map(|manifold| &manifold.points).map(|point| point.dist);
            gaps.filter(|&gap| gap <= MARGIN).reduce(f32::min)
        };
        let peer = one_at_a_time("parry", peer, |least| *least);
        let reference = |pair: usize| {
            let ([mesh, body], pose) = (&crowd.shapes, &crowd.poses[pair + 1]);
            Some(scalar::manifold(mesh, &Pose::IDENTITY, body, pose, MARGIN).ok()??.separation())
        };
        let ours = Box::new(Manifolds { crowd, window: 0..0, found: Vec::new() });
        speedups.push(race(board, name, ours, peer, reference));
    }
    board.least_target("Against a mesh", &speedups, 3.0);
}

fn race<'a>(
    board: &mut Board,
    name: &str,
    mut ours: Tester<'a>,
    peer: Tester<'a>,
    reference: impl Fn(usize) -> Verdict,
) -> f64 {
    ours.run(0..PAIRS);
    let expected = ours.verdicts();
    for pair in (0..PAIRS).step_by(CHECK_EVERY) {
        let [found, right] =
            [expected[pair], reference(pair)].map(|verdict| verdict.unwrap_or(2.0));
        assert!((found - right).abs() < 1e-4, "pair {pair} of {name} is wrong");
    }
    let (time, rivals) = race_testers(name, vec![ours, peer], &expected);
    board.row(name, time, rivals)
}

struct Casts<'a> {
    crowd: &'a Crowd,
    hits: collide8::Answers<Option<ShapeHit<3>>>,
}

impl PairTester for Casts<'_> {
    fn name(&self) -> &'static str {
        "collide8"
    }

    fn run(&mut self, window: Range<usize>) {
        let (pairs, steps) = (&self.crowd.pairs[window.clone()], &self.crowd.steps[window]);
        let outcome = self.crowd.colliders().cast_shape(
            pairs,
            steps,
            &CastOptions::default(),
            &mut self.hits,
        );
        outcome.expect("the indices are in range");
    }

    fn verdicts(&self) -> Vec<Verdict> {
        self.hits.iter().map(|hit| Some(hit.expect("the crowd is valid")?.fraction())).collect()
    }
}

struct Manifolds<'a> {
    crowd: &'a Crowd,
    window: Range<usize>,
    found: Vec<PairManifold<3>>,
}

impl PairTester for Manifolds<'_> {
    fn name(&self) -> &'static str {
        "collide8"
    }

    fn run(&mut self, window: Range<usize>) {
        self.window = window.clone();
        let outcome =
            self.crowd.colliders().manifolds(&self.crowd.pairs[window], MARGIN, &mut self.found);
        outcome.expect("the indices are in range");
    }

    fn verdicts(&self) -> Vec<Verdict> {
        let mut least = vec![None; self.window.len()];
        for found in self.found.iter().rev() {
            least[found.pair().b as usize - 1 - self.window.start] =
                Some(found.manifold().expect("the crowd is valid").separation());
        }
        least
    }
}
