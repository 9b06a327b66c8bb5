//! A frame of a game with rollback, whose cost must follow its movers and not its level.

use std::array::from_fn;

use collide8::scalar::{Dim, Dimension};
use collide8::{Ball, Collider, Cuboid, Handle, Pose, World};

use crate::report::{Board, Rival};
use crate::timing::{race, timed};

const MOVERS: usize = 2000;

pub fn run(board: &mut Board) {
    board.start_table("update, clone_from and checksum, with 2,000 movers on 200,000 tiles");
    let speedups = [compare::<2>(board), compare::<3>(board)];
    let speedups: Vec<f64> = speedups.into_iter().flatten().collect();
    board.least_target("Rollback, beside 2,000 tiles", &speedups, 0.5);
}

fn compare<const D: usize>(board: &mut Board) -> Option<f64>
where
    Dim<D>: Dimension<D>,
{
    let name = format!("{D}d rollback");
    board.wants(&name).then(|| {
        let mut games = [100 * MOVERS, MOVERS].map(Game::<D>::new);
        let frame = |side: usize, frame: &mut usize| games[side].frame(*frame);
        let times = race(2, 1.0, &mut 0, |frame| *frame += 1, frame);
        board.row(&name, times[0], vec![Rival::agreeing("2,000 tiles", times[1])])
    })
}

struct Game<const D: usize> {
    world: World<D>,
    /// The worlds of the last frames.
    history: [World<D>; 8],
    movers: Vec<Handle>,
}

impl<const D: usize> Game<D>
where
    Dim<D>: Dimension<D>,
{
    fn new(tiles: usize) -> Self {
        let mut world = World::new();
        let tile = Collider::new(Cuboid::new([0.5; D])).fixed();
        for number in 0..tiles {
            world.insert(tile.clone().at(above_tile(number, [0.0, 0.0]))).unwrap();
        }
        let ball = Collider::new(Ball::from_radius(0.4));
        let movers = (0..MOVERS).map(|_| world.insert(ball.clone()).unwrap()).collect();
        Self { history: from_fn(|_| world.clone()), world, movers }
    }

    /// Each mover hops along a tile of its own.
    fn frame(&mut self, frame: usize) -> f64 {
        let hop = |number: usize| {
            let (sin, cos) = (0.1 * (frame + number) as f32).sin_cos();
            above_tile(number, [0.3 * cos, 0.9 + 0.2 * sin])
        };
        let poses: Vec<_> = (0..MOVERS).map(hop).collect();
        timed(|| {
            self.world.set_poses(&self.movers, &poses).unwrap();
            self.world.update().unwrap();
            self.history[frame % 8].clone_from(&self.world);
            self.world.checksum()
        })
    }
}

/// The tiles lie in rows of 500, which are floors above each other in 2D.
fn above_tile<const D: usize>(number: usize, [x, y]: [f32; 2]) -> Pose<D> {
    let (x, row) = ((number % 500) as f32 + x, (number / 500) as f32);
    let position = if D == 2 { [x, 3.0 * row + y, 0.0] } else { [x, y, row] };
    Pose::at(from_fn(|k| position[k]))
}
