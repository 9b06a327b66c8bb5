//! Any calls on the C library, with valid pointers to any values.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use collide8_c::*;

use crate::draw::Draw;

/// No call panics, leaks, or touches memory beyond the arrays that it is given.
pub fn c_calls(bytes: &[u8]) {
    let draw = &mut Draw::new(bytes);
    let dimension = 2 + u32::from(draw.flag());
    let mut host = Host { dimension, world: null_mut(), shapes: Vec::new(), ids: vec![0] };
    // SAFETY: here and below, each pointer is null or leads to as many items as its count says.
    unsafe {
        check(c8_world_create(dimension, &mut host.world));
        while !draw.is_spent() {
            host.step(draw);
        }
        c8_world_destroy(host.world);
        host.shapes.into_iter().for_each(|shape| c8_shape_destroy(shape));
    }
}

/// Whether a call went well. The library catches panics, so they show only here.
fn check(status: c8Status) -> bool {
    // SAFETY: the message lasts until the next failure.
    let message = unsafe { CStr::from_ptr(c8_last_error()) };
    assert_ne!(status, c8Status::C8_INTERNAL_ERROR, "{message:?}");
    assert!(status == c8Status::C8_OK || !message.is_empty());
    status == c8Status::C8_OK
}

fn strided<T>(items: &[T]) -> c8Strided {
    c8Strided { data: items.as_ptr().cast(), stride: size_of::<T>() }
}

fn unrotated(positions: &[[f32; 3]]) -> c8Poses {
    c8Poses { positions: strided(positions), rotations: c8Strided { data: null(), stride: 0 } }
}

fn pose(draw: &mut Draw<'_>) -> c8Pose {
    let rotation = if draw.byte() < 224 { [0.0, 0.0, 0.0, 1.0] } else { draw.vector() };
    c8Pose { position: draw.vector(), rotation }
}

/// Has a call fill an array of exactly `capacity` items, so that the sanitizer sees a write past its end.
fn fill<T>(capacity: u8, call: impl FnOnce(&mut c8Output) -> c8Status) -> c8Status {
    let capacity = usize::from(capacity % 8);
    let mut items: Box<[MaybeUninit<T>]> = Box::new_uninit_slice(capacity);
    let (items, item_size) = (items.as_mut_ptr().cast(), size_of::<T>());
    call(&mut c8Output { items, item_size, capacity, count: 0 })
}

struct Host {
    dimension: u32,
    world: *mut c8World,
    shapes: Vec<*mut c8Shape>,
    /// Every id of a collider or a body that was ever given.
    ids: Vec<u64>,
}

impl Host {
    unsafe fn step(&mut self, draw: &mut Draw<'_>) {
        check(unsafe {
            match draw.byte() % 8 {
                0 | 1 => self.create_shape(draw),
                2..5 => self.change(draw),
                5 => self.ask(draw),
                6 => self.ask_pairs(draw),
                _ => self.update(draw),
            }
        });
    }

    fn shape(&self, draw: &mut Draw<'_>) -> *const c8Shape {
        draw.one_of(&self.shapes).unwrap_or(null_mut())
    }

    fn id(&self, draw: &mut Draw<'_>) -> u64 {
        draw.one_of(&self.ids).unwrap_or(0)
    }

    unsafe fn create_shape(&mut self, draw: &mut Draw<'_>) -> c8Status {
        let (dimension, mut shape) = (self.dimension, null_mut());
        let (points, size, radius) = (draw.points::<3>(), draw.vector::<3>(), draw.number());
        let (list, count, out) = (strided(&points), points.len(), &raw mut shape);
        let status = unsafe {
            match draw.byte() % 9 {
                0 => c8_shape_create_ball(dimension, radius, out),
                1 => c8_shape_create_box(dimension, size.as_ptr(), radius, out),
                2 => c8_shape_create_hull(dimension, list, count, radius, out),
                3 => c8_shape_create_chain(list, count, draw.flag(), null(), out),
                4 => {
                    let triangles = [draw.cell::<3>(), draw.cell()];
                    c8_shape_create_mesh(list, count, strided(&triangles), 2, null(), out)
                }
                5 => {
                    let heights = points.as_flattened().as_ptr();
                    c8_shape_create_height_field(heights, count, 3, size[0], size[1], null(), out)
                }
                6 => {
                    let (cells, cell) = (draw.cell::<3>(), c8Cell { at: draw.cell(), material: 1 });
                    c8_shape_create_grid(dimension, cells.as_ptr(), size.as_ptr(), &cell, 1, out)
                }
                7 => {
                    let mut child =
                        || c8Child { shape: self.shape(draw), pose: pose(draw), material: 0 };
                    c8_shape_create_compound(dimension, [child(), child()].as_ptr(), 2, out)
                }
                _ => c8_shape_create_scaled(self.shape(draw), size.as_ptr(), out),
            }
        };
        self.shapes.extend((status == c8Status::C8_OK).then_some(shape));
        status
    }

    unsafe fn change(&mut self, draw: &mut Draw<'_>) -> c8Status {
        let (world, ids, mut new_id) = (self.world, [self.id(draw), self.id(draw)], 0);
        let positions = [draw.vector::<3>(), draw.vector()];
        let poses = unrotated(&positions);
        let status = unsafe {
            match draw.byte() % 12 {
                0..3 => c8_world_insert(world, self.shape(draw), pose(draw), null(), &mut new_id),
                3 => c8_world_remove(world, ids[0]),
                4 => c8_world_set_poses(world, strided(&ids), poses, 2),
                5 => c8_world_set_shape(world, ids[0], self.shape(draw)),
                6 => c8_world_set_flag(world, ids[0], 1 << (draw.byte() % 6), draw.flag()),
                7 => c8_world_insert_body(world, pose(draw), &mut new_id),
                8 => c8_world_attach(world, ids[0], ids[1], pose(draw)),
                9 => c8_world_set_body_poses(world, strided(&ids), poses, 1),
                10 => c8_world_set_origin(world, draw.far_position::<3>().as_ptr()),
                _ => {
                    let cell = c8Cell { at: draw.cell(), material: (draw.byte() as i8).into() };
                    c8_world_set_cells(world, ids[0], &cell, 1)
                }
            }
        };
        self.ids.extend((new_id != 0).then_some(new_id));
        status
    }

    /// Updates, reads all that came of it, and goes on from a snapshot if that fits its array.
    unsafe fn update(&mut self, draw: &mut Draw<'_>) -> c8Status {
        let (world, room) = (self.world, draw.word().to_le_bytes());
        let mut bytes = vec![0; 32 * usize::from(draw.byte())];
        let (mut size, mut copy) = (0, null_mut());
        unsafe {
            check(c8_world_update(world));
            check(fill::<c8Event>(room[0], |events| c8_world_events(world, events)));
            check(fill::<c8SweptHit>(room[1], |hits| c8_world_swept_hits(world, hits)));
            check(fill::<c8Manifold>(room[2], |manifolds| {
                fill::<c8Point>(room[3], |points| c8_world_contacts(world, manifolds, points))
            }));
            let status = c8_world_snapshot(world, bytes.as_mut_ptr(), bytes.len(), &mut size);
            if check(status) {
                let loaded =
                    c8_world_create_from_snapshot(self.dimension, bytes.as_ptr(), size, &mut copy);
                assert!(check(loaded), "a whole snapshot was refused");
                c8_world_destroy(std::mem::replace(&mut self.world, copy));
            }
            status
        }
    }

    unsafe fn ask(&self, draw: &mut Draw<'_>) -> c8Status {
        let (world, room, points) = (self.world, draw.byte(), draw.points::<3>());
        let (shape, pose, translation) = (self.shape(draw), pose(draw), draw.vector());
        unsafe {
            match draw.byte() % 4 {
                0 => {
                    let rays =
                        Vec::from_iter(points.iter().map(|&origin| c8Ray { origin, translation }));
                    fill::<c8Hit>(room, |hits| {
                        c8_world_cast_rays(world, null(), rays.as_ptr(), rays.len(), hits)
                    })
                }
                1 => {
                    let cast = c8ShapeCast {
                        shape,
                        pose,
                        translation,
                        start_policy: u32::from(draw.byte() % 5),
                    };
                    fill::<c8Hit>(room, |hits| c8_world_cast_shapes(world, null(), &cast, 1, hits))
                }
                2 => fill::<c8Nearest>(room, |nearest| {
                    c8_world_closest_points(
                        world,
                        null(),
                        strided(&points),
                        points.len(),
                        2.0,
                        nearest,
                    )
                }),
                _ => {
                    let mut character = null_mut();
                    check(c8_character_create(shape, pose, null(), &mut character));
                    let status = fill::<c8Movement>(room, |movements| {
                        c8_world_move_characters(
                            world,
                            null(),
                            &character,
                            strided(&[translation]),
                            1,
                            movements,
                        )
                    });
                    c8_character_destroy(character);
                    status
                }
            }
        }
    }

    unsafe fn ask_pairs(&self, draw: &mut Draw<'_>) -> c8Status {
        let (positions, room, mut colliders) = (draw.points::<3>(), draw.byte(), null_mut());
        let poses = unrotated(&positions);
        let kinds = Vec::from_iter(positions.iter().map(|_| u32::from(draw.byte() % 4)));
        let pairs = [draw.cell(), draw.cell()].map(|[a, b]| c8Pair { a, b });
        let shapes = [(); 3].map(|()| self.shape(draw));
        unsafe {
            check(c8_colliders_create(self.dimension, shapes.as_ptr(), 3, &mut colliders));
            check(c8_colliders_set(colliders, strided(&kinds), poses, kinds.len()));
            check(fill::<c8Gap>(room, |gaps| {
                c8_colliders_distance(colliders, pairs.as_ptr(), 2, gaps)
            }));
            let status = fill::<c8PairManifold>(room, |manifolds| {
                fill::<c8Point>(room / 8, |points| {
                    c8_colliders_manifolds(colliders, pairs.as_ptr(), 2, 0.1, manifolds, points)
                })
            });
            c8_colliders_destroy(colliders);
            status
        }
    }
}
