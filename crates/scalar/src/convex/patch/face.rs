//! The face of a 3D core that best faces a direction.

use core::f64::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use collide8_geometry::Hull;
use collide8_geometry::internal::{Real, Vector};

use super::rim::{LEVEL, Rim, box_edge};
use crate::convex::pair::ShapePair;
use crate::convex::solid::{Core, corner};
use crate::precise::vector::{Wide, magnitude};

/// A face with more corners than this is stood in for by some of them, evenly spread.
pub const MAX_CORNERS: usize = 64;

/// A corner of a face, and the edge that leads on from it.
#[derive(Clone, Copy)]
pub struct Corner {
    pub point: Wide<3>,
    pub vertex: u32,
    pub edge: u32,
}

/// A convex polygon on a core.
pub struct Face {
    /// `None` if the core has no face that is level enough.
    pub index: Option<u32>,
    /// Outward, of any length.
    pub normal: Wide<3>,
    /// Counter-clockwise from outside.
    pub corners: ArrayVec<Corner, MAX_CORNERS>,
}

impl Face {
    #[inline(always)]
    pub fn new() -> Self {
        Self { index: None, normal: Vector::ZERO, corners: ArrayVec::new() }
    }

    /// Becomes the face at `rim` that best faces the unit vector `direction`, in the core's frame.
    #[inline(always)]
    pub fn find(&mut self, core: &Core<3>, rim: &Rim<3>, direction: Wide<3>) {
        match *core {
            Core::Cuboid(half) => self.find_on_box(half, direction),
            Core::Hull(hull) if !hull.faces().is_empty() => self.find_on_hull(hull, rim, direction),
            Core::Points(&[a, b, c]) => self.find_on_triangle([a, b, c], direction),
            Core::Cylinder { half_height, radius } => {
                self.find_on_cylinder(half_height, radius, direction)
            }
            _ => {}
        }
    }

    fn find_on_box(&mut self, half: Wide<3>, direction: Wide<3>) {
        let axis = (1..3)
            .fold(0, |best, k| if direction[k].abs() > direction[best].abs() { k } else { best });
        let side = u32::from(direction[axis] > 0.0);
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        let (u, v) = if side == 1 { (next, last) } else { (last, next) };
        if half[u] == 0.0 || half[v] == 0.0 {
            return;
        }
        self.index = Some(2 * axis as u32 + side);
        self.normal = Vector::along(axis, 1.0f64.copysign(direction[axis]));
        for (bits, along) in [(0, u), (1 << u, v), (1 << u | 1 << v, u), (1 << v, v)] {
            let vertex = side << axis | bits;
            self.corners.push(Corner {
                point: corner(half, vertex),
                vertex,
                edge: box_edge(along, vertex),
            });
        }
    }

    fn find_on_hull(&mut self, hull: &Hull<3>, rim: &Rim<3>, direction: Wide<3>) {
        let normal_of = |face: u32| Vector(hull.faces()[face as usize].normal()).widened();
        let [first, second] = hull.edges()[rim.edge as usize].faces();
        let face = if (normal_of(first) - normal_of(second)).dot(direction) >= 0.0 {
            first
        } else {
            second
        };
        if normal_of(face).dot(direction) < LEVEL {
            return;
        }
        (self.index, self.normal) = (Some(face), normal_of(face));
        let (vertices, edges) = (hull.face_vertices(face), hull.face_edges(face));
        for (&vertex, &edge) in
            vertices.iter().zip(edges).step_by(vertices.len().div_ceil(MAX_CORNERS))
        {
            let point = Vector(hull.vertices()[vertex as usize]).widened();
            self.corners.push(Corner { point, vertex, edge });
        }
    }

    fn find_on_triangle(&mut self, points: [[f32; 3]; 3], direction: Wide<3>) {
        let points = points.map(|point| Vector(point).widened());
        let normal = (points[1] - points[0]).cross(points[2] - points[0]);
        let facing = normal.dot(direction);
        if facing * facing <= LEVEL * LEVEL * normal.length_squared() {
            return;
        }
        (self.index, self.normal) = (Some(0), normal * 1.0f64.copysign(facing));
        let order = if facing > 0.0 { [(0, 0), (1, 1), (2, 2)] } else { [(0, 2), (2, 1), (1, 0)] };
        self.corners.extend(order.map(|(vertex, edge)| Corner {
            point: points[vertex as usize],
            vertex,
            edge,
        }));
    }

    /// An octagon stands in for a cap.
    fn find_on_cylinder(&mut self, half_height: f64, radius: f64, direction: Wide<3>) {
        const SINES: [f64; 8] =
            [0.0, FRAC_1_SQRT_2, 1.0, FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2, -1.0, -FRAC_1_SQRT_2];
        if direction[1].abs() < FRAC_1_SQRT_2 || radius == 0.0 {
            return;
        }
        let (side, sign) = (u32::from(direction[1] > 0.0), 1.0f64.copysign(direction[1]));
        (self.index, self.normal) = (Some(side), Vector::along(1, sign));
        for i in 0..8 {
            let point =
                Vector([sign * radius * SINES[i], sign * half_height, radius * SINES[(i + 2) % 8]]);
            // The rim along the side has taken the first numbers.
            let number = 2 + 8 * side + i as u32;
            self.corners.push(Corner { point, vertex: number, edge: number });
        }
    }

    /// Moves a face of B into A's frame.
    #[inline(always)]
    pub fn place(&mut self, pair: &ShapePair<3>) {
        self.normal = pair.rotation.rotate(self.normal);
        for corner in &mut self.corners {
            corner.point = pair.place(corner.point);
        }
    }

    /// The size of the face, if there is one.
    #[inline(always)]
    pub fn span(&self) -> Option<f64> {
        let first = self.corners.first()?.point;
        Some(
            self.corners
                .iter()
                .fold(0.0, |span, corner| magnitude(corner.point - first).greater(span)),
        )
    }

    /// Each corner, with the point at the other end of its edge.
    #[inline(always)]
    pub fn edges(&self) -> impl Iterator<Item = (&Corner, Wide<3>)> {
        let corners = &self.corners;
        corners
            .iter()
            .enumerate()
            .map(|(i, corner)| (corner, corners.get(i + 1).unwrap_or(&corners[0]).point))
    }
}
