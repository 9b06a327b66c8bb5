//! Meshes to cast rays at, and the rays. Up is y.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};

use collide8::{Aabb, Ray, TriangleMesh};

use crate::random::Random;

/// Vertices, and triangles that index them.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// The corners.
    pub vertices: Vec<[f32; 3]>,
    /// Three corners each.
    pub triangles: Vec<[u32; 3]>,
}

/// The width and the height of a room of a [`level`](Surface::level).
const ROOM: [f32; 2] = [12.0, 4.0];

impl Surface {
    /// Rolling, rough ground of `cells` unit squares each way, with two triangles in each.
    pub fn terrain(cells: u32, random: &mut Random) -> Self {
        // Each has a wave vector, a phase and a height.
        let waves: [_; 6] = from_fn(|octave| {
            let length = 90.0 / 2f32.powi(octave as i32);
            (
                random.direction::<2>().map(|x| x * TAU / length),
                random.range(0.0, TAU),
                length / 14.0,
            )
        });
        let mut terrain = Self::default();
        terrain.add_grid([cells; 2], |[u, v]| {
            let [x, z] = [u, v].map(|share| (share * cells as f32).round());
            let wave = |([a, b], phase, height): &([f32; 2], f32, f32)| {
                height * (a * x + b * z + phase).sin()
            };
            [x, waves.iter().map(wave).sum(), z]
        });
        terrain
    }

    /// A closed floor of `rooms` rooms each way, with doorways, crates and boulders. Its triangles
    /// range from a wall's size to a pebble's, and there are about 900 in a room.
    pub fn level(rooms: u32, random: &mut Random) -> Self {
        let ([width, height], mut level) = (ROOM, Self::default());
        let side = width * rooms as f32;
        level.add_box([0.0; 3], [side, height, side]);
        for room in 0..rooms * rooms {
            let [x, z] = [room % rooms, room / rooms].map(|at| at as f32 * width);
            let door = random.range(1.0, width - 3.0);
            for (from, to, bottom) in
                [(0.0, door, 0.0), (door, door + 2.0, 2.5), (door + 2.0, width, 0.0)]
            {
                level.add_box([x + from, bottom, z], [x + to, height, z + 0.3]);
                level.add_box([x, bottom, z + from], [x + 0.3, height, z + to]);
            }
            for prop in 0..12 {
                let ([u, v], size) = (random.vector(1.5, width - 1.5), random.range(0.2, 0.7));
                let (x, z) = (x + u, z + v);
                if prop < 3 {
                    level.add_boulder([x, size, z], size, 8, random);
                } else {
                    level.add_box([x - size, 0.0, z - size], [x + size, 2.0 * size, z + size]);
                }
            }
        }
        level
    }

    /// Adds a closed, lumpy ball of `4 * rings * rings` triangles, all of which face away from
    /// `center`. Those at its poles are degenerate.
    pub fn add_boulder(&mut self, center: [f32; 3], radius: f32, rings: u32, random: &mut Random) {
        let lumps: [f32; 3] = random.vector(2.0, 6.0);
        self.add_grid([2 * rings, rings], |[u, v]| {
            let (around, across) = (TAU * u.fract(), (PI * v.min(1.0 - v)).sin());
            let outward = [across * around.cos(), -(PI * v).cos(), across * around.sin()];
            let bulge: f32 = (0..3).map(|k| 0.08 * (lumps[k] * outward[k]).sin()).sum();
            from_fn(|k| center[k] + outward[k] * radius * (1.0 + bulge))
        });
    }

    fn add_box(&mut self, min: [f32; 3], max: [f32; 3]) {
        for axis in 0..3 {
            for side in [min[axis], max[axis]] {
                self.add_grid([1; 2], |shares| {
                    from_fn(|k| match (k + 3 - axis) % 3 {
                        0 => side,
                        other if shares[other - 1] == 0.0 => min[k],
                        _ => max[k],
                    })
                });
            }
        }
    }

    /// Adds a sheet of cells. `place` gets the share of the way along each side.
    pub(crate) fn add_grid(
        &mut self,
        [columns, rows]: [u32; 2],
        place: impl Fn([f32; 2]) -> [f32; 3],
    ) {
        for row in 0..=rows {
            for column in 0..=columns {
                let (here, above) = (self.vertices.len() as u32, columns + 1);
                self.vertices
                    .push(place([column as f32 / columns as f32, row as f32 / rows as f32]));
                if row < rows && column < columns {
                    let across = here + above + 1;
                    self.triangles.extend([[here, here + above, across], [here, across, here + 1]]);
                }
            }
        }
    }

    /// The surface as a mesh.
    pub fn to_mesh(&self) -> TriangleMesh {
        TriangleMesh::new(self.vertices.iter().copied(), self.triangles.iter().copied())
            .expect("generated surfaces are valid")
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb<3> {
        Aabb::from_points(self.vertices.iter().copied())
    }
}

fn endless(origin: [f32; 3], direction: [f32; 3]) -> Ray<3> {
    Ray::new(origin, direction).with_max_fraction(f32::MAX)
}

fn point_in(bounds: &Aabb<3>, random: &mut Random) -> [f32; 3] {
    from_fn(|k| random.range(bounds.min()[k], bounds.max()[k]))
}

/// Endless rays from anywhere in `bounds`, in any direction.
pub fn scattered(bounds: &Aabb<3>, count: usize, random: &mut Random) -> Vec<Ray<3>> {
    (0..count).map(|_| endless(point_in(bounds, random), random.direction())).collect()
}

/// Endless rays from anywhere over `bounds`, each through any point in it.
pub fn raining(bounds: &Aabb<3>, count: usize, random: &mut Random) -> Vec<Ray<3>> {
    let ray = |_| {
        let (mut from, to) = (point_in(bounds, random), point_in(bounds, random));
        from[1] = bounds.max()[1] + random.range(1.0, 50.0);
        endless(from, from_fn(|k| to[k] - from[k]))
    };
    (0..count).map(ray).collect()
}

/// The rays of a square picture, row by row, from over the edge of `bounds` towards its middle.
pub fn camera(bounds: &Aabb<3>, side: usize, random: &mut Random) -> Vec<Ray<3>> {
    let ([x, z], middle) = (random.direction(), bounds.center());
    let reach = bounds.half_extents()[0];
    let eye = [middle[0] - x * reach, bounds.max()[1] + 0.3 * reach, middle[2] - z * reach];
    let (forward, right, up) = ([0.8 * x, -0.6, 0.8 * z], [-z, 0.0, x], [0.6 * x, 0.8, 0.6 * z]);
    let ray = |pixel: usize| {
        let [u, v] = [pixel % side, pixel / side].map(|at| (at as f32 + 0.5) / side as f32 - 0.5);
        endless(eye, from_fn(|k| forward[k] + u * right[k] - v * up[k]))
    };
    (0..side * side).map(ray).collect()
}

/// Whole turns of a lidar of 16 beams and 256 steps, each from another place at head height.
pub fn lidar(bounds: &Aabb<3>, turns: usize, random: &mut Random) -> Vec<Ray<3>> {
    let turn = |_| {
        let [x, _, z] = point_in(bounds, random);
        lidar_turn([x, 1.7, z])
    };
    (0..turns).flat_map(turn).collect()
}

/// The same, each at head height over a vertex of `surface`, wherever its ground is.
pub fn lidar_on(surface: &Surface, turns: usize, random: &mut Random) -> Vec<Ray<3>> {
    let turn = |_| {
        let [x, y, z] = surface.vertices[random.below(surface.vertices.len())];
        let [across, along] = random.vector(-0.5, 0.5);
        lidar_turn([x + across, y + 1.7, z + along])
    };
    (0..turns).flat_map(turn).collect()
}

fn lidar_turn(origin: [f32; 3]) -> impl Iterator<Item = Ray<3>> {
    (0..16 * 256).map(move |shot| {
        let (yaw, pitch) = (TAU * (shot / 16) as f32 / 256.0, ((shot % 16) as f32 - 7.5) / 28.0);
        let direction = [pitch.cos() * yaw.cos(), pitch.sin(), pitch.cos() * yaw.sin()];
        Ray::new(origin, direction).with_max_fraction(100.0)
    })
}
