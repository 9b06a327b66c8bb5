//! Editing one cell of a large level in a world, beside building that level.

use collide8::{Ball, Collider, Handle, HeightField, Pose, Shape, VoxelGrid, World, WorldError};
use collide8_benches::Random;

use super::SEED;
use crate::allocations::kept_bytes;
use crate::report::{Board, Rival};
use crate::timing::{median, timed};

type Edit = fn(&mut World<3>, Handle, &mut Random) -> Result<(), WorldError>;

pub fn run(board: &mut Board) {
    let random = &mut Random::new(SEED);
    let heights = Vec::from_iter((0..1025).map(|_| random.vector::<1025>(0.0, 1.0)));
    let field =
        || Shape::from(HeightField::new(&heights, [1.0; 2]).expect("the heights are valid"));
    // Every other cell, in no pattern, and of 200 materials: the worst case for memory.
    let cells =
        Vec::from_iter((0..1 << 24).map(|_| Some(random.below(400) as u16).filter(|&it| it < 200)));
    let cell = |[x, y, z]: [u32; 3]| cells[(x + 256 * (y + 256 * z)) as usize];
    let grid =
        || Shape::from(VoxelGrid::from_fn([256; 3], [1.0; 3], cell).expect("the sizes are valid"));
    fn place<const N: usize>(random: &mut Random, len: usize) -> [u32; N] {
        std::array::from_fn(|_| random.below(len) as u32)
    }
    let cases: [(&str, &dyn Fn() -> Shape<3>, Edit); 3] = [
        ("edit a height", &field, |world, level, it| {
            world.set_heights(level, &[(place(it, 1025), it.unit())])
        }),
        ("edit a hole", &field, |world, level, it| {
            world.set_holes(level, &[(place(it, 1024), true)])
        }),
        ("edit a voxel", &grid, |world, level, it| {
            world.set_cells(level, &[(place(it, 256), Some(201))])
        }),
    ];
    board.start_table("an edit and an update, with 1,000 bodies at rest on the level");
    let mut speedups = Vec::new();
    for (name, make, edit) in cases {
        if board.wants(name) {
            let building = median((0..5).map(|_| timed(make)).collect());
            speedups.push(board.row(
                name,
                edits(make(), edit, random),
                vec![Rival::agreeing("building", building)],
            ));
        }
    }
    board.least_target("An edit beside building the shape", &speedups, 100.0);
    if board.wants("edit a voxel") {
        let bytes = kept_bytes(grid) as f64 / cells.iter().flatten().count() as f64;
        board.target("Under 2 bytes a filled cell", &format!("{bytes:.2}"), bytes < 2.0);
    }
}

fn edits(level: Shape<3>, edit: Edit, random: &mut Random) -> f64 {
    let ([width, top, _], mut world) = (level.bounds(&Pose::IDENTITY).max(), World::new());
    let level = world.insert(Collider::new(level).fixed()).expect("the level is valid");
    for _ in 0..1000 {
        let place = Pose::at([random.range(0.0, width), top + 0.45, random.range(0.0, width)]);
        world.insert(Collider::new(Ball::from_radius(0.5)).at(place)).expect("the ball is valid");
    }
    world.update().expect("the scene is within the limits");
    let mut frame = || {
        edit(&mut world, level, random).and_then(|()| world.update()).expect("the edit is valid")
    };
    median((0..201).map(|_| timed(&mut frame)).collect())
}
