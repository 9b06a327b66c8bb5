//! A crowd of characters that walk and jump, beside Rapier's `KinematicCharacterController`.
//!
//! Each frame both sides move the same capsules from the same places, which are where ours ended.

use std::array::from_fn;

use collide8::{
    Capsule, Character, CharacterOptions, Collider, Dim, Dimension, Pose, Shape, VoxelGrid, World,
};
use collide8_benches::Random;
use collide8_benches::rays::Surface;

use super::SEED;
use crate::report::{Board, Rival};
use crate::timing::{Spread, timed_on_thread};

const COUNT: usize = 500;
/// The frames in which they land, and all frames.
const LEAD_IN: usize = 60;
const FRAMES: usize = 360;
const HALF_HEIGHT: f32 = 0.6;
const RADIUS: f32 = 0.3;
/// In metres a frame, at 60 frames a second.
const STRIDE: f32 = 4.0 / 60.0;
const JUMP: f32 = 4.5 / 60.0;
const GRAVITY: f32 = 10.0 / 3600.0;
const MAP: [u32; 2] = [1024, 64];
const TILE: f32 = 0.5;

/// Where a capsule ends that starts at a place and tries a motion.
type Controller<const D: usize> = Box<dyn Fn([f32; D], [f32; D]) -> [f32; D]>;

/// Rapier's controller with our settings, in a world of one collider.
macro_rules! controller {
    ($rapier:ident, $collider:expr) => {{
        use $rapier::control::CharacterLength::Absolute;
        use $rapier::control::{CharacterAutostep, KinematicCharacterController};
        use $rapier::prelude::{Capsule, ColliderBuilder, PhysicsWorld, Pose, Vector};

        let mut world = PhysicsWorld::new();
        let collider: ColliderBuilder = $collider;
        world.insert_collider(collider, None);
        world.step();
        let ours = CharacterOptions::<2>::default();
        let controller = KinematicCharacterController {
            offset: Absolute(ours.skin()),
            autostep: Some(CharacterAutostep {
                max_height: Absolute(ours.step_height()),
                min_width: Absolute(0.1),
                include_dynamic_bodies: false,
            }),
            max_slope_climb_angle: ours.max_slope(),
            min_slope_slide_angle: ours.max_slope(),
            snap_to_ground: Some(Absolute(ours.snap_distance())),
            ..Default::default()
        };
        let capsule = Capsule::new_y(HALF_HEIGHT, RADIUS);
        Box::new(move |place, motion| {
            let (place, queries) = (Vector::from(place), world.query_pipeline());
            let pose = Pose::from_translation(place);
            let moved =
                controller.move_shape(1.0 / 60.0, &queries, &capsule, &pose, motion.into(), |_| {});
            (place + moved.translation).into()
        })
    }};
}

pub fn run(board: &mut Board, levels: &[(String, Surface)]) {
    board.start_table("a move of each of 500 characters");
    let random = &mut Random::new(SEED);
    let rooms = levels.is_empty().then(|| ("rooms".to_string(), Surface::level(4, random)));
    let terrain = ("terrain".to_string(), Surface::terrain(128, random));
    let mut speedups = Vec::new();
    for (name, surface) in levels.iter().chain(&rooms).chain([&terrain]) {
        speedups.extend(board.wants(name).then(|| on_mesh(board, name, surface)));
    }
    speedups.extend(board.wants("2D tile map").then(|| on_tiles(board)));
    board.mean_target("Beside Rapier", &speedups, 8.0);
    board.least_target("Beside Rapier", &speedups, 5.0);
}

fn on_mesh(board: &mut Board, name: &str, surface: &Surface) -> f64 {
    use rapier3d::math::Vector;
    let vertices = Vec::from_iter(surface.vertices.iter().map(|&it| Vector::from(it)));
    // A triangle is chosen by its area, if it faces up.
    let (mut floors, mut area) = (Vec::new(), 0.0);
    for [a, b, c] in surface.triangles.iter().map(|it| it.map(|k| vertices[k as usize])) {
        let normal = (b - a).cross(c - a);
        if normal.y > 0.7 * normal.length() {
            area += normal.y;
            floors.push((area, [a, b, c]));
        }
    }
    assert!(!floors.is_empty(), "{name} has no triangle that faces up along y");
    let place = |random: &mut Random| {
        let share = random.range(0.0, area);
        let [a, b, c] = floors[floors.partition_point(|it| it.0 < share)].1;
        (a.lerp(b.lerp(c, random.unit()), random.unit().sqrt()) + 1.3 * Vector::Y).into()
    };
    let theirs: Controller<3> = controller!(
        rapier3d,
        ColliderBuilder::trimesh(vertices.clone(), surface.triangles.clone()).unwrap()
    );
    race(board, name, surface.to_mesh().into(), &theirs, &place)
}

/// Hills of tiles, with steps too high to walk up, and ledges to bump into.
fn on_tiles(board: &mut Board) -> f64 {
    let ground =
        |x: u32| (12.0 + 5.0 * (0.05 * x as f32).sin() + 1.5 * (0.21 * x as f32).sin()) as u32;
    let is_filled = |[x, y]: [u32; 2]| {
        y < ground(x) || x == 0 || x == MAP[0] - 1 || (x % 16 < 5 && y == ground(x / 16 * 16) + 7)
    };
    let grid = VoxelGrid::from_fn(MAP, [TILE; 2], |at| is_filled(at).then_some(0)).unwrap();
    let keys = Vec::from_iter(grid.cells().map(|(at, _)| at.map(|it| it as i32).into()));
    let theirs: Controller<2> =
        controller!(rapier2d, ColliderBuilder::voxels(Vector::splat(TILE), &keys));
    let place = |random: &mut Random| {
        let x = random.range(2.0, MAP[0] as f32 - 2.0);
        [x * TILE, ground(x as u32) as f32 * TILE + 1.5]
    };
    race(board, "2D tile map", grid.into(), &theirs, &place)
}

fn race<const D: usize>(
    board: &mut Board,
    name: &str,
    level: Shape<D>,
    theirs: &Controller<D>,
    place: &dyn Fn(&mut Random) -> [f32; D],
) -> f64
where
    Dim<D>: Dimension<D>,
{
    let (mut world, bottom) = (World::new(), level.bounds(&Pose::IDENTITY).min()[1]);
    world.insert(Collider::new(level).fixed()).unwrap();
    world.update().unwrap();
    let random = &mut Random::new(SEED);
    let spawn = |random: &mut Random| {
        let capsule = Capsule::upright(HALF_HEIGHT, RADIUS);
        let mut tries = (0..10_000)
            .map(|_| Character::new(capsule, Pose::at(place(random)), Default::default()).unwrap());
        let found = tries.find(|it| world.query().has_room(it).unwrap());
        found.unwrap_or_else(|| panic!("{name} has no floor with room for a character"))
    };
    let mut crowd = Vec::from_iter((0..COUNT).map(|_| spawn(random)));
    let (mut motions, mut answers, mut ends) = (vec![[0.0; D]; COUNT], Vec::new(), Vec::new());
    let (mut times, mut differing) = ([Vec::new(), Vec::new()], 0);
    for frame in 0..FRAMES {
        for (character, motion) in crowd.iter_mut().zip(&mut motions) {
            if character.pose().position()[1] < bottom {
                (*character, motion[1]) = (spawn(random), 0.0);
            }
            steer(motion, character.ground().is_some(), frame == 0, random);
        }
        for side in [frame % 2, 1 - frame % 2] {
            let time = timed_on_thread(|| match side {
                0 => world.query().move_characters(&crowd, &motions, &mut answers).unwrap(),
                _ => {
                    let moves = crowd.iter().zip(&motions);
                    ends.clear();
                    ends.extend(moves.map(|(it, &motion)| theirs(it.pose().position(), motion)));
                }
            });
            times[side].extend((frame >= LEAD_IN).then_some(time / COUNT as f64));
        }
        for ((character, answer), end) in crowd.iter_mut().zip(&answers).zip(&ends) {
            character.apply(answer.as_ref().unwrap());
            let ours = character.pose().position();
            differing += usize::from((0..D).any(|k| (ours[k] - end[k]).abs() > 0.5 * STRIDE));
        }
    }
    let [ours, theirs] = times.map(Spread::of);
    let differing = differing as f64 / (COUNT * FRAMES) as f64;
    board.frames_row(name, ours, vec![Rival::over_frames("Rapier", theirs, differing)])
}

/// A character takes a new heading every two seconds, and jumps every four, on average.
fn steer<const D: usize>(motion: &mut [f32; D], stands: bool, is_new: bool, random: &mut Random) {
    if is_new || random.below(120) == 0 {
        let [x, z] = random.direction();
        let heading = if D == 2 { [x.signum(), 0.0, 0.0] } else { [x, 0.0, z] };
        *motion = from_fn(|k| if k == 1 { motion[1] } else { STRIDE * heading[k] });
    }
    if stands {
        motion[1] = if random.below(240) == 0 { JUMP } else { 0.0 };
    }
    motion[1] -= GRAVITY;
}
