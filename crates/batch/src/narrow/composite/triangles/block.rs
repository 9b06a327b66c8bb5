//! Eight triangles in a body's frame, each with its contact with the body alone.

use alloc::vec::Vec;

use collide8_geometry::internal::math::Vector;

use super::body::{Body, LaneCore};
use super::{LONGEST, Point, nearest, sat};
use crate::buffer::first_lanes;
use crate::lanes::{Floats, LANES, Lanes, Mask, Vectors};
use crate::midphase::Triangles;

/// Up to this many blocks are kept whatever they hold, as their triangles may border on a deep contact.
pub const FEW_BLOCKS: usize = 4;

pub type Column = [f32; LANES];

/// Eight vectors in memory.
#[derive(Clone, Copy)]
pub struct Columns([Column; 3]);

impl Columns {
    #[inline(always)]
    pub fn of<L: Lanes>(vectors: Vectors<L, 3>) -> Self {
        Self([vectors[0].to_array(), vectors[1].to_array(), vectors[2].to_array()])
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self) -> Vectors<L, 3> {
        Vectors::from_fn(
            #[inline(always)]
            |k| Floats::new(self.0[k]),
        )
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Point {
        let [x, y, z] = &self.0;
        Vector([x[lane % LANES], y[lane % LANES], z[lane % LANES]])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, point: Point) {
        (0..3).for_each(|k| self.0[k][lane % LANES] = point[k]);
    }
}

/// Eight triangles in registers.
#[derive(Clone, Copy)]
pub struct Facets<L: Lanes> {
    pub corners: [Vectors<L, 3>; 3],
    /// The unit normal by the winding; NaN where there is no area.
    pub front: Vectors<L, 3>,
    /// The length that rounding can hide between each and the body.
    pub tolerance: Floats<L>,
}

impl<L: Lanes> Facets<L> {
    /// Edge `k` goes from corner `k` to the next.
    #[inline(always)]
    pub fn edges(&self) -> [Vectors<L, 3>; 3] {
        let [a, b, c] = self.corners;
        [b - a, c - b, a - c]
    }

    /// The greatest height of each along `direction`.
    #[inline(always)]
    pub fn height(&self, direction: Vectors<L, 3>) -> Floats<L> {
        let [a, b, c] = self.corners;
        a.dot(direction).greater(b.dot(direction)).greater(c.dot(direction))
    }

    /// Those that `point` is over to within `slack`, seen along a unit `normal` that their fronts face.
    #[inline(always)]
    pub fn surround(
        &self,
        point: Vectors<L, 3>,
        normal: Vectors<L, 3>,
        slack: Floats<L>,
    ) -> Mask<L> {
        let (edges, mut is_inside, mut is_near) = (self.edges(), !Mask::none(), !Mask::none());
        for k in 0..3 {
            let inward = normal.cross(edges[k]);
            let clearance = inward.dot(point - self.corners[k]);
            is_inside = is_inside & clearance.gt(0.0);
            is_near = is_near
                & (clearance * clearance.abs()).ge(-slack * slack * inward.length_squared());
        }
        if !(is_near & !is_inside).any() {
            return is_inside;
        }
        // Beyond a sharp corner, a point can be near two edges' lines and yet far away.
        let (step, zero) = (across(point - self.corners[0], normal), Vectors::zero());
        let (second, third) = (across(edges[0], normal), across(-edges[2], normal));
        let in_bounds =
            step.clamped(second.lesser(third).lesser(zero), second.greater(third).greater(zero));
        is_inside | is_near & (step - in_bounds).largest_component().le(slack)
    }

    /// Those that are within `reach` of `point`.
    #[inline(always)]
    pub fn hold(&self, point: Vectors<L, 3>, reach: Floats<L>) -> Mask<L> {
        let is_in_plane = self.front.dot(point - self.corners[0]).abs().le(reach);
        if is_in_plane.any() {
            is_in_plane & self.surround(point, self.front, reach)
        } else {
            is_in_plane
        }
    }
}

/// The planes that part eight triangles from a core.
pub struct Planes<L: Lanes> {
    /// Out of the triangle.
    pub normal: Vectors<L, 3>,
    /// The true one, or less if the shapes are apart and no `witness` is known.
    pub separation: Floats<L>,
    /// The triangle's nearest point, or NaN.
    pub witness: Vectors<L, 3>,
}

/// The side of each triangle that a core is least deep in.
#[derive(Clone, Copy)]
pub struct Faces<L: Lanes> {
    pub is_back: Mask<L>,
    pub normal: Vectors<L, 3>,
    /// Minus infinity where there is no area.
    pub separation: Floats<L>,
}

impl<L: Lanes> Faces<L> {
    #[inline(always)]
    fn of(core: LaneCore<'_>, facets: &Facets<L>) -> Self {
        let (front, plane) = (facets.front, facets.front.dot(facets.corners[0]));
        let (low, high) = sat::extents(core, front);
        let (ahead, behind) = (low - plane, plane - high);
        let is_back = behind.gt(ahead);
        let separation = is_back.select(behind, ahead).greater(f32::NEG_INFINITY);
        Self { is_back, normal: front.negated_where(is_back), separation }
    }

    #[inline(always)]
    pub fn planes(&self) -> Planes<L> {
        Planes {
            normal: self.normal,
            separation: self.separation,
            witness: Vectors::splat([f32::NAN; 3]),
        }
    }
}

/// The faces and the planes of the triangles. Those that are not `wanted`, or not within `margin`, may
/// get any bound.
#[inline(always)]
pub fn planes_of<L: Lanes>(
    body: &Body<'_>,
    facets: &Facets<L>,
    wanted: u8,
    margin: f32,
) -> (Faces<L>, Planes<L>) {
    let faces = Faces::of(body.lanes, facets);
    let cutoff = facets.tolerance + (margin + body.radius);
    let wanted = faces.separation.le(cutoff).bits() & wanted;
    let planes = match body.lanes {
        _ if wanted == 0 => faces.planes(),
        LaneCore::Point(point) => nearest::to_point(point, facets, &faces),
        LaneCore::Segment(ends) => nearest::to_segment(ends, facets, &faces, wanted),
        LaneCore::Cuboid(half) => sat::with_cuboid(half, facets, &faces),
        LaneCore::Hull(hull) => sat::with_hull(hull, facets, &faces, wanted, cutoff),
    };
    (faces, planes)
}

/// Eight triangles and their contacts.
#[derive(Clone, Copy)]
pub struct Block {
    pub corners: [Columns; 3],
    pub front: Columns,
    /// The front in the level's frame, in which that of a level floor is exact.
    pub level_front: Columns,
    pub tolerance: Column,
    pub numbers: [u32; LANES],
    pub normal: Columns,
    pub witness: Columns,
    /// The true one, or more for a triangle that is apart.
    pub depth: Column,
    /// That along the normal of its face.
    pub face_depth: Column,
    /// A bit for each accepted contact that covers it.
    pub marks: [u32; LANES],
    /// These have a bit for each lane: whether it holds a triangle,
    pub present: u8,
    /// whether that is within the margin rather than only a neighbour,
    pub near: u8,
    /// whether it is still to be judged,
    pub open: u8,
    /// whether the body is behind it,
    pub backs: u8,
    /// whether its contact is on its face,
    pub on_faces: u8,
    /// and whether it is too thin for `f32` to give its front.
    pub slivers: u8,
}

impl Block {
    /// Adds the triangles from `first` on, unless none is near the body. `None` if one is too large.
    #[inline(never)]
    pub fn append<L: Lanes>(
        blocks: &mut Vec<Self>,
        list: &Triangles,
        first: usize,
        body: &Body<'_>,
    ) -> Option<()> {
        L::enter(
            #[inline(always)]
            || {
                let present = first_lanes(list.len() - first);
                let given = [list.eight::<L>(first, 0), list.eight(first, 1), list.eight(first, 2)];
                let (level_front, is_sliver) = front_of(given);
                let (facets, size) = in_frame_of(body, given, level_front);
                if size.lt(LONGEST).bits() & present != present {
                    return None;
                }
                let is_behind =
                    facets.front.dot(Vectors::splat(body.center.0) - facets.corners[0]).lt(0.0);
                let facing = if body.has_back { present } else { present & !is_behind.bits() };
                let (faces, planes) = planes_of(body, &facets, facing, body.margin);

                // Where only rounding tells the depths apart, the face is the better normal.
                let is_tie = (planes.separation - faces.separation).le(facets.tolerance * 0.25);
                let is_on_face = is_tie & planes.normal.dot(faces.normal).gt(0.99);
                let depth = -planes.separation + body.radius;
                let neighbour_reach = facets.tolerance * 4.0 + 2e-4 * body.reach;
                let is_far = (depth + neighbour_reach).lt(-body.slack).bits() | !present == u8::MAX;
                if is_far && blocks.len() >= FEW_BLOCKS {
                    return Some(());
                }
                let open = depth.ge(-body.margin).bits() & facing;
                let [a, b, c] = facets.corners;
                blocks.push(Self {
                    corners: [Columns::of(a), Columns::of(b), Columns::of(c)],
                    front: Columns::of(facets.front),
                    level_front: Columns::of(level_front),
                    tolerance: facets.tolerance.to_array(),
                    numbers: list.numbers(first),
                    normal: Columns::of(Vectors::select(is_on_face, faces.normal, planes.normal)),
                    witness: Columns::of(planes.witness),
                    depth: depth.to_array(),
                    near: open,
                    face_depth: (-faces.separation + body.radius).to_array(),
                    marks: [0; LANES],
                    present,
                    open,
                    backs: faces.is_back.bits(),
                    on_faces: is_on_face.bits(),
                    slivers: is_sliver.bits(),
                });
                Some(())
            },
        )
    }

    #[inline(always)]
    pub fn facets<L: Lanes>(&self) -> Facets<L> {
        let [a, b, c] = &self.corners;
        Facets {
            corners: [a.load(), b.load(), c.load()],
            front: self.front.load(),
            tolerance: Floats::new(self.tolerance),
        }
    }

    #[inline(always)]
    pub fn triangle(&self, lane: usize) -> [Point; 3] {
        let [a, b, c] = &self.corners;
        [a.lane(lane), b.lane(lane), c.lane(lane)]
    }

    /// One if the body is in front of a triangle, and minus one if it is behind.
    #[inline(always)]
    pub fn side(&self, lane: usize) -> f32 {
        if self.backs >> lane & 1 == 1 { -1.0 } else { 1.0 }
    }

    /// The normal of the side of a triangle that the body is on.
    #[inline(always)]
    pub fn face(&self, lane: usize) -> Point {
        self.front.lane(lane) * self.side(lane)
    }
}

/// The unit normals of triangles, and those that cancellation spoils.
#[inline(always)]
fn front_of<L: Lanes>([a, b, c]: [Vectors<L, 3>; 3]) -> (Vectors<L, 3>, Mask<L>) {
    let (ab, bc, ca) = (b - a, c - b, a - c);
    // The corner with the widest angle loses the fewest digits.
    let is_ab_longer = ab.length_squared().gt(ca.length_squared());
    let (first, second) =
        (Vectors::select(is_ab_longer, bc, ab), Vectors::select(is_ab_longer, ca, bc));
    let normal = first.cross(second);
    let is_sound =
        normal.length_squared().gt(first.length_squared() * second.length_squared() * 4e-4);
    let front = normal.surely_normalized();
    (front, !(is_sound & front[0].eq(front[0])))
}

/// Triangles of the level's frame in the body's, and the size of their numbers there.
#[inline(always)]
fn in_frame_of<L: Lanes>(
    body: &Body<'_>,
    [a, b, c]: [Vectors<L, 3>; 3],
    front: Vectors<L, 3>,
) -> (Facets<L>, Floats<L>) {
    let [position, rest] = [Vectors::splat(body.position[0].0), Vectors::splat(body.position[1].0)];
    let (a, b, c) = (a - position - rest, b - position - rest, c - position - rest);
    let size = a.abs().greater(b.abs()).greater(c.abs()).largest_component().greater(body.reach);
    let tolerance = (size * 24.0 + 2.0 * body.level_size) * f32::EPSILON;
    let corners = [unrotated(body, a), unrotated(body, b), unrotated(body, c)];
    (Facets { corners, front: unrotated(body, front), tolerance }, size)
}

#[inline(always)]
fn unrotated<L: Lanes>(body: &Body<'_>, vector: Vectors<L, 3>) -> Vectors<L, 3> {
    Vectors::from_fn(
        #[inline(always)]
        |k| vector.dot(Vectors::splat(body.axes.0[k].0)),
    )
}

/// The part of `vector` at right angles to a unit `normal`.
#[inline(always)]
fn across<L: Lanes>(vector: Vectors<L, 3>, normal: Vectors<L, 3>) -> Vectors<L, 3> {
    vector - normal * normal.dot(vector)
}
