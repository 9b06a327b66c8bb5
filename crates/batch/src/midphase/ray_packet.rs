//! A packet of rays from one origin into one octant, which go down a mesh's tree together.
//!
//! Their frustum is tested against each node, which costs what one ray does. For each child that it meets,
//! the slab test picks out the rays that do, eight at a time.
//!
//! With the origin at zero, an edge from a to b spans a plane with the normal a x (b - a). A ray goes
//! through a triangle if its step is on one side of all three such planes. They are the same for all the
//! rays, so each takes three dot products for eight triangles.

use core::cell::RefCell;
use core::ops::ControlFlow::Continue;

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Aabb, Ray};

use super::mesh::{Mesh, Parts};
use super::packet::Packet;
use super::triangle_hit::intersect;
use crate::bvh::{Best, Found, Path, SLACK};
use crate::lanes::{Floats, LANES, Lanes, Mask, Vectors, prefetch_item, set_bits};

const GROUPS: usize = 8;
const SIZE: usize = GROUPS * LANES;
/// A stream is quicker for fewer rays than this.
pub const FEWEST_RAYS: usize = 8;
/// And for steps that differ by more than this share of the longest, on any axis.
const WIDEST: f32 = 0.75;

/// A number for each ray.
type Column = [[f32; LANES]; GROUPS];

/// Up to [`SIZE`] valid rays.
#[repr(align(32))]
pub struct RayPacket {
    steps: [Column; 3],
    /// Negative where there is no ray.
    limits: Column,
    /// The caller's name for each.
    places: [u16; SIZE],
    origin: [f32; 3],
    len: usize,
}

impl RayPacket {
    pub const EMPTY: Self = Self {
        steps: [[[0.0; LANES]; GROUPS]; 3],
        limits: [[0.0; LANES]; GROUPS],
        places: [0; SIZE],
        origin: [0.0; 3],
        len: 0,
    };

    /// Adds a ray with the same origin and signs as the others, to a packet that is not full.
    #[inline(always)]
    pub fn push(&mut self, place: u16, ray: &Ray<3>) {
        let at = self.len % SIZE;
        for k in 0..3 {
            self.steps[k].as_flattened_mut()[at] = ray.translation()[k];
        }
        self.limits.as_flattened_mut()[at] = f32::MAX.lesser(ray.max_fraction());
        (self.places[at], self.len) = (place, at + 1);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len == SIZE
    }

    #[inline(always)]
    pub fn places(&self) -> &[u16] {
        &self.places[..self.len]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Tells `answer` the closest hit of each ray, unless they are too few or too far apart. The
    /// result is then false.
    pub fn cast<L: Lanes>(
        &mut self,
        mesh: &Mesh,
        origin: [f32; 3],
        mut answer: impl FnMut(u16, Found<3>),
    ) -> bool {
        if self.len < FEWEST_RAYS {
            return false;
        }
        self.origin = origin;
        // The spare lanes repeat a step, which leaves the frustum as it is.
        for column in self.steps.iter_mut().map(|column| column.as_flattened_mut()) {
            let first = column[0];
            column[self.len..].fill(first);
        }
        self.limits.as_flattened_mut()[self.len..].fill(-1.0);
        L::enter(
            #[inline(always)]
            || {
                let [shortest, longest] = self.range_of_steps::<L>();
                let longest_step = longest.0.into_iter().fold(0.0, f32::greater);
                if (longest - shortest).0.iter().any(|&spread| spread > WIDEST * longest_step) {
                    return false;
                }
                let mut bests = [const { Best::NONE }; SIZE];
                self.trace::<L>(mesh, [shortest, longest], longest_step, &mut bests);
                for (&place, best) in self.places().iter().zip(&bests) {
                    answer(place, best.found);
                }
                true
            },
        )
    }

    /// The least and the greatest size of any step, on each axis.
    #[inline(always)]
    fn range_of_steps<L: Lanes>(&self) -> [Vector<3>; 2] {
        let (mut shortest, mut longest) = (Vector::ZERO, Vector::ZERO);
        for k in 0..3 {
            let (mut least, mut most) = (Floats::<L>::splat(f32::MAX), Floats::zero());
            for &group in &self.steps[k] {
                let sizes = Floats::new(group).abs();
                (least, most) = (sizes.lesser(least), sizes.greater(most));
            }
            (shortest[k], longest[k]) = (least.least().first(), most.greatest().first());
        }
        [shortest, longest]
    }

    #[inline(always)]
    fn trace<L: Lanes>(
        &mut self,
        mesh: &Mesh,
        [shortest, longest]: [Vector<3>; 2],
        longest_step: f32,
        bests: &mut [Best<3>; SIZE],
    ) {
        let Parts { tree, packets, scale } = mesh.parts();
        let signs = Vector(self.ray(0).translation());
        let range = [shortest.zip(signs, f32::copysign).0, longest.zip(signs, f32::copysign).0];
        let slabs = Slabs::<L>::of(self, mesh.geometry.scale());
        let (frustum, limit) =
            (Path::of_frustum(self.origin, range, scale), self.greatest_limit::<L>());
        let own = RefCell::new(self);
        let _ = tree.walk_some_nearest::<L>(
            &frustum,
            limit,
            #[inline(always)]
            |slot| slabs.rays_in(&tree.aabb(slot), &own.borrow().limits) != 0,
            #[inline(always)]
            |leaf, limit| {
                prefetch_item(packets, leaf.number as usize);
                let own = &mut *own.borrow_mut();
                let rays = slabs.rays_in(&tree.aabb(leaf.slot), &own.limits);
                if rays == 0 {
                    return Continue(limit);
                }
                own.test_leaf::<L>(mesh, &packets[leaf.number as usize], rays, longest_step, bests);
                Continue(own.greatest_limit::<L>())
            },
        );
    }

    #[inline(always)]
    fn test_leaf<L: Lanes>(
        &mut self,
        mesh: &Mesh,
        triangles: &Packet,
        rays: u64,
        longest_step: f32,
        bests: &mut [Best<3>; SIZE],
    ) {
        let planes =
            EdgePlanes::<L>::of(triangles, mesh.geometry.scale(), self.origin, longest_step);
        let (mut left, mut count) = ([(0u8, 0u16); SIZE], 0);
        for at in set_bits(rays) {
            let candidates = planes.cull(self.ray(at).translation());
            left[count % SIZE] = (at as u8, candidates);
            count += usize::from(candidates != 0);
        }
        for &(at, candidates) in &left[..count] {
            let (at, ray) = (usize::from(at) % SIZE, self.ray(at.into()));
            let (best, limit) = (&mut bests[at], &mut self.limits.as_flattened_mut()[at]);
            best.fraction = *limit;
            intersect(&mesh.geometry, triangles, &ray, candidates, best);
            *limit = best.fraction;
        }
    }

    /// One ray, without its limit.
    #[inline(always)]
    fn ray(&self, at: usize) -> Ray<3> {
        let step = |k: usize| self.steps[k].as_flattened()[at % SIZE];
        Ray::new(self.origin, [step(0), step(1), step(2)])
    }

    #[inline(always)]
    fn greatest_limit<L: Lanes>(&self) -> f32 {
        let mut most = Floats::<L>::zero();
        for &group in &self.limits {
            most = Floats::new(group).greater(most);
        }
        most.greatest().first()
    }
}

/// The slab test of [`Path`], with a ray to a lane.
struct Slabs<L: Lanes> {
    entry_rates: [Vectors<L, 3>; GROUPS],
    exit_rates: [Vectors<L, 3>; GROUPS],
    origin: [f32; 3],
    scale: [f32; 3],
    near_side: [bool; 3],
}

impl<L: Lanes> Slabs<L> {
    #[inline(always)]
    fn of(packet: &RayPacket, scale: [f32; 3]) -> Self {
        let (rates, origin) = ([Vectors::zero(); GROUPS], packet.origin);
        let mut slabs =
            Self { entry_rates: rates, exit_rates: rates, origin, scale, near_side: [false; 3] };
        for k in 0..3 {
            slabs.near_side[k] = packet.steps[k][0][0].is_sign_negative() != (scale[k] < 0.0);
            for group in 0..GROUPS {
                let steps = Floats::<L>::new(packet.steps[k][group]);
                let (rates, most) =
                    (Floats::splat(1.0) / steps, steps.eq(0.0).select(f32::INFINITY, f32::MAX));
                slabs.entry_rates[group][k] = rates.clamped(-most, most) * (1.0 - SLACK);
                slabs.exit_rates[group][k] = rates * (1.0 + SLACK);
            }
        }
        slabs
    }

    /// A bit for each ray that may meet a box by its limit.
    #[inline(always)]
    fn rays_in(&self, aabb: &Aabb<3>, limits: &Column) -> u64 {
        let (mut near, mut far) = (Vectors::<L, 3>::zero(), Vectors::<L, 3>::zero());
        for k in 0..3 {
            let (planes, side) = ([aabb.min()[k], aabb.max()[k]], usize::from(self.near_side[k]));
            near[k] = Floats::splat(planes[side]) * self.scale[k] - self.origin[k];
            far[k] = Floats::splat(planes[1 - side]) * self.scale[k] - self.origin[k];
        }
        let mut rays = 0;
        for group in 0..GROUPS {
            let (mut entry, mut exit) =
                (Floats::splat(-f32::MIN_POSITIVE), Floats::new(limits[group]));
            for k in 0..3 {
                entry = (near[k] * self.entry_rates[group][k]).greater(entry);
                exit = (far[k] * self.exit_rates[group][k]).lesser(exit);
            }
            rays |= u64::from(entry.le(exit).bits()) << (LANES * group);
        }
        rays
    }
}

/// The planes through the origin and the edges of eight triangles.
struct EdgePlanes<L: Lanes> {
    /// They point into the cone of the rays that hit, if the origin's side is known.
    normals: [Vectors<L, 3>; 3],
    /// A bound on the rounding of a normal's product with a step.
    error: Floats<L>,
    /// The triangles whose planes the origin is too near for its side to be known.
    is_edge_on: Mask<L>,
    used: u8,
}

impl<L: Lanes> EdgePlanes<L> {
    /// Each component of a normal is out by 4 epsilons of distance times width, and is at most twice
    /// that product. Its three products with a step and their sum bring that to 21.
    const ROUNDING: f32 = 24.0 * f32::EPSILON;

    #[inline(always)]
    fn of(triangles: &Packet, scale: [f32; 3], origin: [f32; 3], longest_step: f32) -> Self {
        let ([a, b, c], origin) = (triangles.corners::<L>(scale), Vectors::splat(origin));
        let (edges, [a, b, c]) = ([b - a, c - b, a - c], [a - origin, b - origin, c - origin]);
        let distance = a.abs().greater(b.abs()).greater(c.abs()).largest_component();
        let width =
            edges[0].abs().greater(edges[1].abs()).greater(edges[2].abs()).largest_component();
        let normals = [a.cross(edges[0]), b.cross(edges[1]), c.cross(edges[2])];
        // The bound overflows before any term does, and then nothing is ruled out.
        let size = (distance * width + f32::MIN_POSITIVE) * 8.0;
        let error = {
            #[inline(always)]
            |length: Floats<L>| size * length * (Self::ROUNDING / 8.0) + f32::MIN_POSITIVE
        };
        let volume = normals[0].dot(edges[1]);
        let is_behind = volume.lt(0.0);
        Self {
            normals: [
                normals[0].negated_where(is_behind),
                normals[1].negated_where(is_behind),
                normals[2].negated_where(is_behind),
            ],
            error: error(longest_step.into()),
            is_edge_on: !volume.abs().gt(error(width)),
            used: triangles.used::<L>(),
        }
    }

    /// A bit for each triangle that a ray may hit, and above those, a bit for each that it surely crosses.
    #[inline(always)]
    fn cull(&self, step: [f32; 3]) -> u16 {
        let step = Vectors::splat(step);
        let [a, b, c] =
            [self.normals[0].dot(step), self.normals[1].dot(step), self.normals[2].dot(step)];
        let (least, most) = (a.lesser(b).lesser(c), a.greater(b).greater(c));
        let misses = least.lt(-self.error) & (!self.is_edge_on | most.gt(self.error));
        u16::from_le_bytes([!misses.bits() & self.used, least.gt(self.error).bits()])
    }
}
