//! Racing narrow phases over the frames of a scene on a mesh.

use collide8::PairManifold;
use collide8_benches::levels::MeshScene;

use crate::agreement::{OUR_TOLERANCE, PEER_TOLERANCE, differing_verdicts};
use crate::report::{Board, Rival};
use crate::sides::{MeshTester, Verdict};
use crate::timing::{Spread, timed};

/// Frames before the timing, for caches to fill and buffers to grow.
const WARM_UP: usize = 3;
const FRAMES: usize = 44;
/// The scalar crate visits every triangle, so it checks about this many bodies.
const CHECKED: usize = 64;

/// One case. The first side is ours.
pub struct Contest<'a> {
    name: String,
    scene: &'a MeshScene,
    /// Each with its time a pair in every frame.
    sides: Vec<(Box<dyn MeshTester + 'a>, Vec<f64>)>,
}

impl<'a> Contest<'a> {
    pub fn new(name: String, scene: &'a MeshScene) -> Self {
        Self { name, scene, sides: Vec::new() }.beside(Ours { scene, found: Vec::new() })
    }

    pub fn beside(mut self, tester: impl MeshTester + 'a) -> Self {
        self.sides.push((Box::new(tester), Vec::new()));
        self
    }

    /// Times all sides of all contests, interleaved.
    pub fn race(contests: &mut [Self]) {
        contests.iter_mut().for_each(Self::check);
        for frame in 0..WARM_UP + FRAMES {
            for Self { scene, sides, .. } in &mut *contests {
                let count = sides.len();
                // Whoever goes first finds the poses out of cache, so that turn goes round.
                for side in (0..count).map(|turn| (frame + turn) % count) {
                    let (tester, times) = &mut sides[side];
                    let time = tester.frame(frame) / scene.body_count() as f64;
                    times.extend((frame >= WARM_UP).then_some(time));
                }
            }
        }
    }

    fn check(&mut self) {
        let ours = &mut self.sides[0].0;
        ours.frame(0);
        let found = ours.verdicts();
        for body in (0..found.len()).step_by((found.len() / CHECKED) | 1) {
            let (found, right) = (found[body], self.scene.reference_separation(0, body));
            let [a, b] = [found, right].map(|it| it.unwrap_or(self.scene.margin));
            let is_right = (a - b).abs() <= 0.1 * OUR_TOLERANCE;
            assert!(is_right, "body {body} of {} is at {found:?}, not {right:?}", self.name);
        }
    }

    pub fn median(&self, side: usize) -> f64 {
        self.spread(side).median
    }

    fn spread(&self, side: usize) -> Spread {
        Spread::of(self.sides[side].1.clone())
    }

    /// Prints the row, and returns how many times faster we are than the fastest peer.
    pub fn report(&self, board: &mut Board) -> f64 {
        let (ours, tolerance) = (self.sides[0].0.verdicts(), PEER_TOLERANCE.min(self.scene.margin));
        let rival = |side: usize| {
            let peer = &self.sides[side].0;
            let differing = differing_verdicts(&peer.verdicts(), &ours, tolerance);
            Rival::over_frames(peer.name(), self.spread(side), differing)
        };
        board.frames_row(&self.name, self.spread(0), (1..self.sides.len()).map(rival).collect())
    }
}

struct Ours<'a> {
    scene: &'a MeshScene,
    found: Vec<PairManifold<3>>,
}

impl MeshTester for Ours<'_> {
    fn name(&self) -> &'static str {
        "collide8"
    }

    fn frame(&mut self, frame: usize) -> f64 {
        timed(|| self.scene.manifolds(frame, &mut self.found))
    }

    fn verdicts(&self) -> Vec<Verdict> {
        let mut least = vec![None; self.scene.body_count()];
        // A pair's deepest manifold is its first.
        for found in self.found.iter().rev() {
            let manifold = found.manifold().expect("the scene is valid");
            least[found.pair().b as usize - 1] = Some(manifold.separation());
        }
        least
    }
}
