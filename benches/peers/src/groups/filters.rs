//! A heap of balls that ignore each other, which must cost no more than its few real pairs.

use collide8::{Ball, Collider, Cuboid, Filter, Handle, Pose, World};
use collide8_benches::Random;

use super::SEED;
use crate::report::{Board, Rival};
use crate::timing::{race, timed};

const BALLS: usize = 8000;
/// The layer of the floor, which every ball meets.
const FLOOR: u64 = 1;

pub fn run(board: &mut Board) {
    board.start_table("8,000 balls in one place that ignore each other");
    let mut speedups = Vec::new();
    for filters in [1, 500] {
        let sides = [Heap::new(filters, 5), Heap::new(filters, 1)];
        speedups.extend(compare(
            board,
            &format!("a fifth moving, filters {filters}"),
            sides,
            "all",
        ));
    }
    board.least_target("Moving a fifth, beside moving all", &speedups, 1.0);
    let sides = [Heap::new(500, 1), Heap::new(1, 1)];
    let speedup = compare(board, "all moving, filters 500", sides, "one filter");
    board.least_target("500 filters, beside one", speedup.as_slice(), 0.5);
}

fn compare(board: &mut Board, name: &str, mut sides: [Heap; 2], other: &str) -> Option<f64> {
    board.wants(name).then(|| {
        let frame = |side: usize, random: &mut Random| sides[side].frame(random);
        let times = race(2, 0.5, &mut Random::new(SEED), |_| (), frame);
        board.row(name, times[0], vec![Rival::agreeing(other, times[1])])
    })
}

struct Heap {
    world: World<3>,
    movers: Vec<Handle>,
}

impl Heap {
    /// One ball in `rarity` moves.
    fn new(filters: usize, rarity: usize) -> Self {
        let (mut world, random) = (World::new(), &mut Random::new(SEED));
        let floor = Collider::new(Cuboid::new([9.0, 1.0, 9.0])).at(Pose::at([0.0, -2.45, 0.0]));
        world.insert(floor.fixed().with_filter(Filter::new(FLOOR, !FLOOR))).unwrap();
        let ball = |index: usize| {
            let filter = Filter::new((1 + (index % filters) as u64) << 1, FLOOR);
            let ball = Collider::new(Ball::from_radius(0.5)).with_filter(filter);
            world.insert(ball.at(any_place(random))).unwrap()
        };
        let balls: Vec<_> = (0..BALLS).map(ball).collect();
        world.update().unwrap();
        Self { world, movers: balls.into_iter().step_by(rarity).collect() }
    }

    fn frame(&mut self, random: &mut Random) -> f64 {
        let poses: Vec<_> = self.movers.iter().map(|_| any_place(random)).collect();
        timed(|| {
            self.world.set_poses(&self.movers, &poses).unwrap();
            assert!(self.world.update().unwrap().contacts() > 0);
        })
    }
}

fn any_place(random: &mut Random) -> Pose<3> {
    Pose::at(random.vector(-1.0, 1.0))
}
