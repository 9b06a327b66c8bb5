//! The triangles and edges that a shape is drawn with, in its own frame.

use std::f32::consts::{PI, TAU};

use collide8::{Collider, DrawOptions, Hull, Polygon, Shape, ShapeKind, VoxelGrid, World};
use macroquad::math::{Quat, Vec3, vec3};

use crate::Outcome;
use crate::space::{Placement, lift};

/// The sides of a circle in 2D and in 3D.
const SIDES: [u16; 2] = [64, 24];
const COARSE_SIDES: [u16; 2] = [16, 12];
/// Faces of a curved shape whose normals have a smaller cosine meet at a visible edge.
const CREASE: f32 = 0.8;
/// How much of a half-space is drawn, each way from its origin.
const HALF_SPACE_REACH: [f32; 2] = [100.0, 4.0];

#[derive(Clone, Copy)]
pub struct Corner {
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Default)]
pub struct Model {
    pub triangles: Vec<[Corner; 3]>,
    pub edges: Vec<[Vec3; 2]>,
    /// A mesh or a height field. Its back may be seen, and its edges are the sides of its triangles.
    pub is_surface: bool,
    /// Of its circles.
    sides: u16,
}

impl Model {
    pub fn of<const D: usize>(shape: &Shape<D>) -> Outcome<Self> {
        Self::with_sides(shape, SIDES[D - 2])
    }

    /// With fewer triangles, for one shape of very many.
    pub fn coarse<const D: usize>(shape: &Shape<D>) -> Outcome<Self> {
        Self::with_sides(shape, COARSE_SIDES[D - 2])
    }

    fn with_sides<const D: usize>(shape: &Shape<D>, sides: u16) -> Outcome<Self> {
        let mut model = Self { sides, ..Self::default() };
        let lifted = |points: &[[f32; D]]| points.iter().copied().map(lift).collect::<Vec<_>>();
        match shape.kind() {
            ShapeKind::Ball(it) => model.add_rounded::<D>(&[lift(it.center())], it.radius())?,
            ShapeKind::Capsule(it) => model.add_rounded::<D>(&lifted(it.ends()), it.radius())?,
            ShapeKind::Triangle(it) => {
                model.add_rounded::<D>(&lifted(it.vertices()), it.radius())?
            }
            ShapeKind::Hull(it) => model.add_rounded::<D>(&lifted(it.vertices()), it.radius())?,
            ShapeKind::Cuboid(it) => {
                model.add_rounded::<D>(&box_corners(lift(it.half_extents())), it.radius())?;
            }
            ShapeKind::Ellipsoid(it) => {
                let points = directions::<D>(sides).into_iter().map(|unit| unit * lift(it.radii()));
                model.add_convex::<D>(points.collect(), true)?;
            }
            ShapeKind::Cylinder(it) => model.add_cone(it.half_height(), [it.radius(); 2])?,
            ShapeKind::Cone(it) => {
                model.add_cone(it.half_height(), [it.bottom_radius(), it.top_radius()])?;
            }
            ShapeKind::Mesh(it) => {
                let triangles = (0..it.triangle_count()).filter_map(|index| it.triangle(index));
                model.add_surface(triangles.map(|it| it.vertices().map(lift)));
            }
            ShapeKind::HeightField(it) => {
                let triangles = (0..it.triangle_count()).filter_map(|index| it.triangle(index));
                model.add_surface(triangles.map(|it| it.vertices().map(lift)));
            }
            ShapeKind::VoxelGrid(grid) => model.add_grid(grid),
            ShapeKind::HalfSpace(it) => model.add_half_space::<D>(lift(it.normal()).normalize())?,
            // A chain has no inside to fill, and a compound does not give its children back.
            _ => {}
        }
        if model.triangles.is_empty() {
            model.add_outline(shape)?;
        }
        Ok(model)
    }

    /// Adds another model as a part of this one.
    pub fn add(&mut self, part: &Self, at: Placement) {
        let moved = |Corner { point, normal }| Corner {
            point: at.transform(point),
            normal: at.rotation * normal,
        };
        self.triangles.extend(part.triangles.iter().map(|corners| corners.map(moved)));
        self.edges.extend(part.edges.iter().map(|ends| ends.map(|end| at.transform(end))));
    }

    fn add_outline<const D: usize>(&mut self, shape: &Shape<D>) -> Outcome<()> {
        let mut world = World::new();
        world.insert(Collider::new(shape))?;
        world.draw(&DrawOptions::default(), |line| {
            self.edges.push([lift(line.start()), lift(line.end())]);
        });
        Ok(())
    }

    /// The hull of `core`, grown by `radius`.
    fn add_rounded<const D: usize>(&mut self, core: &[Vec3], radius: f32) -> Outcome<()> {
        if radius == 0.0 {
            return self.add_convex::<D>(core.to_vec(), false);
        }
        let mut points = Vec::new();
        for direction in directions::<D>(self.sides) {
            let top = core.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
            // All corners of a face that looks this way are needed to keep it flat.
            let farthest = core.iter().filter(|point| point.dot(direction) >= top - 1e-3 * radius);
            points.extend(farthest.map(|&point| point + direction * radius));
        }
        self.add_convex::<D>(points, true)
    }

    fn add_cone(&mut self, half_height: f32, [bottom, top]: [f32; 2]) -> Outcome<()> {
        let sides = self.sides;
        let rim = |y: f32, radius: f32| {
            circle(sides).map(move |[cos, sin]| vec3(cos * radius, y, sin * radius))
        };
        self.add_convex::<3>(rim(-half_height, bottom).chain(rim(half_height, top)).collect(), true)
    }

    fn add_half_space<const D: usize>(&mut self, normal: Vec3) -> Outcome<()> {
        let reach = HALF_SPACE_REACH[D - 2];
        let depth = if D == 2 { reach } else { 0.05 };
        let turn = match D {
            2 => Quat::from_rotation_z((-normal.x).atan2(normal.y)),
            _ => Quat::from_rotation_arc(Vec3::Y, normal),
        };
        let corners = box_corners(vec3(reach, depth, reach));
        self.add_convex::<D>(corners.map(|it| turn * (it - Vec3::Y * depth)).to_vec(), false)
    }

    fn add_convex<const D: usize>(&mut self, points: Vec<Vec3>, is_curved: bool) -> Outcome<()> {
        let too_large = |cause| format!("a shape is too large to draw: {cause}");
        if D == 2 {
            let polygon =
                Polygon::new(points.into_iter().map(Vec3::truncate)).map_err(too_large)?;
            let ring: Vec<_> = polygon.vertices().iter().copied().map(lift).collect();
            self.add_face(&ring, Vec3::Z);
            self.add_ring(&ring);
        } else {
            self.add_polyhedron(&Hull::new(points).map_err(too_large)?, is_curved);
        }
        Ok(())
    }

    fn add_polyhedron(&mut self, hull: &Hull<3>, is_curved: bool) {
        let point = |vertex: u32| Vec3::from(hull.vertices()[vertex as usize]);
        let normal = |face: u32| Vec3::from(hull.faces()[face as usize].normal());
        let is_smooth = |one: Vec3, other: Vec3| is_curved && one.dot(other) > CREASE;
        // Weighted by this, the flat side of a rounded box outweighs the strips around it.
        let width = |face: u32| {
            let ring = hull.face_vertices(face);
            let [a, b, c] = [0, ring.len() / 3, 2 * ring.len() / 3].map(|k| point(ring[k]));
            (b - a).cross(c - a).length().sqrt()
        };
        for face in 0..hull.faces().len() as u32 {
            let corner = |&vertex: &u32| {
                let edges = hull.vertex_edges(vertex).iter();
                let around = edges.flat_map(|&edge| hull.edges()[edge as usize].faces());
                let smooth = around.filter(|&other| is_smooth(normal(face), normal(other)));
                let sum: Vec3 = smooth.map(|other| normal(other) * width(other)).sum();
                Corner { point: point(vertex), normal: sum.try_normalize().unwrap_or(normal(face)) }
            };
            self.add_fan(&hull.face_vertices(face).iter().map(corner).collect::<Vec<_>>());
        }
        for edge in hull.edges().iter().filter(|_| !hull.faces().is_empty()) {
            let [one, other] = edge.faces().map(normal);
            if !is_smooth(one, other) {
                self.edges.push(edge.vertices().map(point));
            }
        }
    }

    fn add_surface(&mut self, triangles: impl Iterator<Item = [Vec3; 3]>) {
        self.is_surface = true;
        for [a, b, c] in triangles {
            self.add_face(&[a, b, c], (b - a).cross(c - a).normalize_or_zero());
        }
    }

    /// Only the sides of cells that face an empty one.
    fn add_grid<const D: usize>(&mut self, grid: &VoxelGrid<D>) {
        let size = lift(grid.cell_size());
        for (cell, _) in grid.cells() {
            let center = (lift(cell.map(|index| index as f32)) + 0.5) * size;
            let square = |center: Vec3, normal_axis: usize| {
                let [u, v] = [1, 2].map(|k| Vec3::AXES[(normal_axis + k) % 3] * size * 0.5);
                [center - u - v, center + u - v, center + u + v, center - u + v]
            };
            if D == 2 {
                self.add_face(&square(center, 2), Vec3::Z);
            }
            for (axis, step) in (0..D).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let mut neighbour = cell;
                neighbour[axis] = cell[axis].wrapping_add_signed(step);
                if grid.get(neighbour).is_none() {
                    let normal = Vec3::AXES[axis] * step as f32;
                    let side = square(center + normal * size * 0.5, axis);
                    if D == 2 {
                        self.edges.push([side[0], side[2]]);
                    } else {
                        self.add_face(&side, normal);
                        self.add_ring(&side);
                    }
                }
            }
        }
    }

    fn add_face(&mut self, ring: &[Vec3], normal: Vec3) {
        self.add_fan(&ring.iter().map(|&point| Corner { point, normal }).collect::<Vec<_>>());
    }

    fn add_fan(&mut self, ring: &[Corner]) {
        self.triangles.extend(ring.windows(2).skip(1).map(|side| [ring[0], side[0], side[1]]));
    }

    fn add_ring(&mut self, ring: &[Vec3]) {
        self.edges.extend((0..ring.len()).map(|k| [ring[k], ring[(k + 1) % ring.len()]]));
    }
}

/// Bit `axis` of a corner's index is set if it is on the high side.
pub fn box_corners(half: Vec3) -> [Vec3; 8] {
    let sign = |index: usize, axis: usize| if index >> axis & 1 == 1 { 1.0 } else { -1.0 };
    std::array::from_fn(|index| half * vec3(sign(index, 0), sign(index, 1), sign(index, 2)))
}

/// The cosine and sine of each corner.
pub fn circle(sides: u16) -> impl Iterator<Item = [f32; 2]> + Clone {
    let angles = (0..sides).map(move |side| TAU * f32::from(side) / f32::from(sides));
    angles.map(|angle| [angle.cos(), angle.sin()])
}

/// Unit vectors all round a circle or a sphere, with the axes among them.
fn directions<const D: usize>(sides: u16) -> Vec<Vec3> {
    if D == 2 {
        return circle(sides).map(lift).collect();
    }
    let parallel = |ring: u16| {
        let (radius, y) = (PI * f32::from(ring) / f32::from(sides / 2)).sin_cos();
        circle(sides).map(move |[cos, sin]| vec3(cos * radius, y, sin * radius))
    };
    (1..sides / 2).flat_map(parallel).chain([Vec3::Y, Vec3::NEG_Y]).collect()
}
