//! A frame through the C library, beside the same frame in Rust.

use std::mem::offset_of;
use std::ptr::{null, null_mut};

use collide8::{Ball, Collider, Cuboid, Dim, Dimension, FlatContacts, Pose, World};
use collide8_benches::Random;
use collide8_c::c8Status::C8_OK;
use collide8_c::*;

use super::SEED;
use crate::report::{Board, Rival};
use crate::timing::{median, timed_on_thread};

const COUNT: usize = 20_000;
const FRAMES: usize = 101;

/// An engine's own struct.
#[repr(C)]
struct Entity<const D: usize> {
    position: [f32; D],
    velocity: [f32; D],
    id: u64,
}

pub fn run(board: &mut Board) {
    board.start_table("a frame of 20,000 colliders through C: poses in, contacts and events out");
    let mut ratios = Vec::new();
    for (kind, has_boxes) in [("balls", false), ("balls and boxes", true)] {
        ratios.extend(frames::<2>(board, &format!("2D {kind}"), has_boxes));
        ratios.extend(frames::<3>(board, &format!("3D {kind}"), has_boxes));
    }
    board.least_target("At most 5% longer than in Rust", &ratios, 1.0 / 1.05);
}

fn output<T>(list: &mut Vec<T>) -> c8Output {
    let items = list.as_mut_ptr().cast();
    c8Output { items, item_size: size_of::<T>(), capacity: list.capacity(), count: 0 }
}

/// Both sides start from the engine's structs, and end with flat lists.
fn frames<const D: usize>(board: &mut Board, name: &str, has_boxes: bool) -> Option<f64>
where
    Dim<D>: Dimension<D>,
{
    if !board.wants(name) {
        return None;
    }
    let (random, width) = (&mut Random::new(SEED), (3.0 * COUNT as f32).powf(1.0 / D as f32));
    let (mut rust, mut handles, mut entities) = (World::<D>::new(), Vec::new(), Vec::new());
    let (mut world, mut shapes) = (null_mut(), [null_mut(); 2]);
    // SAFETY: Each pointer is to a local, or to what the library has made.
    unsafe {
        assert_eq!(c8_world_create(D as u32, &mut world), C8_OK);
        assert_eq!(c8_shape_create_ball(D as u32, 0.5, &mut shapes[0]), C8_OK);
        assert_eq!(c8_shape_create_box(D as u32, [0.4; D].as_ptr(), 0.0, &mut shapes[1]), C8_OK);
        for is_box in (0..COUNT).map(|index| has_boxes && index % 2 == 1) {
            let (shape, mut id) = (shapes[usize::from(is_box)], 0);
            assert_eq!(c8_world_insert(world, shape, c8Pose::default(), null(), &mut id), C8_OK);
            let (ball, cuboid) = (Ball::from_radius(0.5), Cuboid::new([0.4; D]));
            let collider = if is_box { Collider::new(cuboid) } else { Collider::new(ball) };
            handles.push(rust.insert(collider).unwrap());
            let (position, velocity) = (random.vector(0.0, width), random.offset(0.02, 0.1));
            entities.push(Entity::<D> { position, velocity, id });
        }
    }

    let (mut poses, mut flat, mut events) = (Vec::new(), FlatContacts::default(), Vec::new());
    let mut manifolds = Vec::<c8Manifold>::with_capacity(8 * COUNT);
    let mut points = Vec::<c8Point>::with_capacity(32 * COUNT);
    let mut listed = Vec::<c8Event>::with_capacity(8 * COUNT);
    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..FRAMES {
        for Entity { position, velocity, .. } in &mut entities {
            (0..D).for_each(|k| position[k] = (position[k] + velocity[k]).rem_euclid(width));
        }
        let field = |offset: usize| c8Strided {
            data: entities.as_ptr().wrapping_byte_add(offset).cast(),
            stride: size_of::<Entity<D>>(),
        };
        let rotations = c8Strided { data: null(), stride: 0 };
        let strided = c8Poses { positions: field(offset_of!(Entity<D>, position)), rotations };
        let (mut out_manifolds, mut out_points, mut out_events) =
            (output(&mut manifolds), output(&mut points), output(&mut listed));
        for side in [frame % 2, 1 - frame % 2] {
            times[side].push(timed_on_thread(|| match side {
                // SAFETY: The fields and the outputs are those of live vectors.
                0 => unsafe {
                    let ids = field(offset_of!(Entity<D>, id));
                    assert_eq!(c8_world_set_poses(world, ids, strided, COUNT), C8_OK);
                    assert_eq!(c8_world_update(world), C8_OK);
                    assert_eq!(
                        c8_world_contacts(world, &mut out_manifolds, &mut out_points),
                        C8_OK
                    );
                    assert_eq!(c8_world_events(world, &mut out_events), C8_OK);
                },
                _ => {
                    poses.clear();
                    poses.extend(entities.iter().map(|it| Pose::at(it.position)));
                    rust.set_poses(&handles, &poses).unwrap();
                    rust.update().unwrap();
                    rust.flatten_contacts(&mut flat);
                    events.clear();
                    events.extend(rust.events().iter().map(|it| (it.a(), it.b(), it.kind())));
                }
            }));
        }
        assert_eq!((out_points.count, out_events.count), (flat.points().len(), events.len()));
    }

    let mut checksum = 0;
    // SAFETY: The library has made these, and nothing uses them after.
    unsafe {
        assert_eq!(c8_world_checksum(world, &mut checksum), C8_OK);
        shapes.into_iter().for_each(|shape| c8_shape_destroy(shape));
        c8_world_destroy(world);
    }
    assert_eq!(checksum, rust.checksum(), "{name}: the two worlds differ");
    let [through_c, in_rust] = times.map(median);
    Some(board.row(name, through_c, vec![Rival::agreeing("Rust", in_rust)]))
}
