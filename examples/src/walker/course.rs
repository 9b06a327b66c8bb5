//! A built-in level, cut into many small unwelded triangles so that it is all seams.

use collide8::TriangleMesh;
use glam::{Vec3, vec3};

/// The yard reaches from the origin to this, along x and z.
pub const SIDE: f32 = 16.0;
/// The top of the stairs and the ramp, which rise along x from 4 to 8. The stairs are at z from 0
/// to 3, and the ramp from 3 to 6. The landing goes on to x = 11.
pub const LANDING: f32 = 2.0;

/// A walled yard with stairs, a ramp, a landing, a bank that is too steep and a sharp corner.
pub fn course() -> TriangleMesh {
    let mut corners = Vec::new();
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    let mut panel = |origin, u, v| add_panel(&mut corners, origin, u, v);
    panel(Vec3::ZERO, z * SIDE, x * SIDE);
    for (origin, along) in [(Vec3::ZERO, x), (Vec3::ZERO, z), (z * SIDE, x), (x * SIDE, z)] {
        panel(origin, along * SIDE, y * 5.0);
    }
    for step in 0..8 {
        let (rise, run) = (y * (LANDING / 8.0), x * 0.5);
        let foot = x * 4.0 + (rise + run) * step as f32;
        panel(foot, z * 3.0, rise);
        panel(foot + rise, z * 3.0, run);
    }
    panel(vec3(4.0, 0.0, 3.0), z * 3.0, vec3(4.0, LANDING, 0.0));
    panel(vec3(8.0, LANDING, 0.0), z * 6.0, x * 3.0);
    panel(vec3(13.0, 0.0, 9.0), z * 4.0, vec3(1.5, 3.0, 0.0));
    for spread in [-1.0, 1.0] {
        panel(vec3(9.0, 0.0, 11.0), vec3(-4.0, 0.0, spread), y * 3.0);
    }
    let triangles = (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    TriangleMesh::new(corners, triangles).expect("the corners are finite")
}

/// Adds the parallelogram with sides `u` and `v`, in cells of about a metre.
fn add_panel(corners: &mut Vec<Vec3>, origin: Vec3, u: Vec3, v: Vec3) {
    let [columns, rows] = [u, v].map(|side| side.length().ceil() as usize);
    for cell in 0..columns * rows {
        corners.extend([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[i, j]| {
            let (i, j) = ((cell % columns + i) as f32, (cell / columns + j) as f32);
            origin + u * (i / columns as f32) + v * (j / rows as f32)
        }));
    }
}
