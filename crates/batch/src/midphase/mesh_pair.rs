//! The triangles of two meshes that may touch, by simultaneous descent of their trees.
//!
//! One box of either tree meets eight of the other along the axes of both frames. At two leaves, each
//! triangle of one meets the eight of the other along their normals and the products of their edges.
//! Every test allows for rounding, and so rules out only what is surely apart.

use core::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Matrix, Real, Vector, Wide, magnitude, wide};

use super::mesh::Mesh;
use super::packet::Packet;
use crate::bvh::{Node, STACK_SIZE, Slot};
use crate::lanes::{Floats, InstructionSet, LANES, Lanes, Matrices, Task, Vectors, set_bits};

/// The share of the meshes' size that rounding may hide.
const ROUNDING: f64 = 32.0 * f32::EPSILON as f64;

/// Takes the number of a triangle of each mesh.
type Visit<'v> = dyn FnMut([u32; 2]) -> ControlFlow<()> + 'v;

impl Mesh {
    /// Visits at least the pairs of triangles that touch, until `visit` breaks. The other mesh has
    /// this rotation and position in the frame of this one.
    pub fn touching_pairs(
        &self,
        set: InstructionSet,
        (other, rotation, position): (&Self, Matrix<3, f64>, Wide<3>),
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let inverse = rotation.relative(&Matrix::identity());
        let reach = |mesh: &Self| {
            let bounds = mesh.geometry.local_bounds();
            magnitude(wide(bounds.min())).greater(magnitude(wide(bounds.max())))
        };
        let size = reach(self) + reach(other) + magnitude(position);
        let sides = [
            Side::new(self, inverse, -inverse.rotate(position)),
            Side::new(other, rotation, position),
        ];
        set.run(Descent { sides, tolerance: (ROUNDING * size) as f32 + f32::MIN_POSITIVE, visit })
    }
}

/// A mesh, and the way from its frame to the other's.
struct Side<'a> {
    mesh: &'a Mesh,
    scale: Vector<3>,
    rotation: Matrix<3>,
    /// The rotation's entries without their signs.
    spread: Matrix<3>,
    position: Vector<3>,
}

/// A box of a tree, scaled.
#[derive(Clone, Copy)]
struct Centered {
    center: Vector<3>,
    half: Vector<3>,
}

impl<'a> Side<'a> {
    fn new(mesh: &'a Mesh, rotation: Matrix<3, f64>, position: Wide<3>) -> Self {
        let (rotation, position) = (Matrix(rotation.0.map(Vector::narrowed)), position.narrowed());
        let spread = Matrix(rotation.0.map(|axis| axis.map(f32::abs)));
        Self { mesh, scale: Vector(mesh.geometry.scale()), rotation, spread, position }
    }

    #[inline(always)]
    fn box_at(&self, slot: Slot) -> Centered {
        let aabb = self.mesh.parts().tree.aabb(slot);
        let center = Vector(aabb.center()).zip(self.scale, |x, scale| x * scale);
        Centered {
            center,
            half: Vector(aabb.half_extents()).zip(self.scale, |x, scale| x * scale.abs()),
        }
    }

    /// A bit for each box of the other mesh's node that one of this mesh may meet.
    #[inline(always)]
    fn meets<L: Lanes>(
        &self,
        own: Centered,
        (other, node): (&Self, &Node<3>),
        tolerance: f32,
    ) -> u8 {
        let own_half = Vectors::<L, 3>::splat(own.half.map(|x| x + tolerance).0);
        let own_center = Matrices::splat(&self.rotation).rotate(Vectors::splat(own.center.0));
        let (mut offset, mut half) =
            (-own_center - Vectors::splat(self.position.0), Vectors::zero());
        for k in 0..3 {
            let (low, high) = (Floats::new(node.planes[k][0]), Floats::new(node.planes[k][1]));
            offset[k] = offset[k] + (low + high) * (0.5 * other.scale[k]);
            half[k] = (high - low) * (0.5 * other.scale[k].abs());
        }
        let spread = Matrices::splat(&self.spread);
        let along_theirs = offset.abs().all_le(half + spread.rotate(own_half));
        let own_offset = Matrices::splat(&self.rotation).unrotate(offset);
        (along_theirs & own_offset.abs().all_le(spread.unrotate(half) + own_half)).bits()
    }
}

struct Descent<'a, 'v> {
    sides: [Side<'a>; 2],
    tolerance: f32,
    visit: &'a mut Visit<'v>,
}

impl Task for Descent<'_, '_> {
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(mut self) -> ControlFlow<()> {
        L::enter(
            #[inline(always)]
            || self.descend::<L>(),
        )
    }
}

impl Descent<'_, '_> {
    #[inline(always)]
    fn descend<L: Lanes>(&mut self) -> ControlFlow<()> {
        let trees = [self.sides[0].mesh.parts().tree, self.sides[1].mesh.parts().tree];
        // Pairs of slots that may meet. Each step goes one level down the larger.
        let mut stack = ArrayVec::<[Slot; 2], { 2 * STACK_SIZE + LANES * LANES }>::new();
        for root in (0..LANES).map(|lane| Slot::new(0, lane)) {
            let [a, b] = &self.sides;
            let bits = b.meets::<L>(b.box_at(root), (a, &trees[0].nodes()[0]), self.tolerance);
            stack.extend(set_bits(bits).map(|lane| [Slot::new(0, lane), root]));
        }
        while let Some(slots) = stack.pop() {
            let links = [trees[0].link(slots[0]), trees[1].link(slots[1])];
            let boxes = [self.sides[0].box_at(slots[0]), self.sides[1].box_at(slots[1])];
            if links[0].is_leaf() & links[1].is_leaf() {
                self.test_leaves::<L>([links[0].index(), links[1].index()], boxes[0])?;
                continue;
            }
            let is_larger = boxes[1].half.length_squared() > boxes[0].half.length_squared();
            let opened = usize::from(links[0].is_leaf() | (links[1].is_node() & is_larger));
            let (node, kept) = (links[opened].index(), 1 - opened);
            let target = (&self.sides[opened], &trees[opened].nodes()[node as usize]);
            for lane in set_bits(self.sides[kept].meets::<L>(boxes[kept], target, self.tolerance)) {
                let child = Slot::new(node, lane);
                stack.push(if opened == 0 { [child, slots[1]] } else { [slots[0], child] });
            }
        }
        Continue(())
    }

    /// Works in the frame of the first mesh, whose leaf has this box.
    #[inline(always)]
    fn test_leaves<L: Lanes>(&mut self, leaves: [u32; 2], bounds: Centered) -> ControlFlow<()> {
        let ([a, b], tolerance) = (&self.sides, self.tolerance);
        let packets: [&Packet; 2] = [
            &a.mesh.parts().packets[leaves[0] as usize],
            &b.mesh.parts().packets[leaves[1] as usize],
        ];
        let (rotation, position) =
            (Matrices::<L, 3>::splat(&b.rotation), Vectors::splat(b.position.0));
        let mut theirs = packets[1].corners::<L>(b.scale.0);
        for corner in &mut theirs {
            *corner = rotation.rotate(*corner) + position;
        }
        let [low, high] = bounds_of(theirs, tolerance);
        let near = low.all_le(Vectors::splat((bounds.center + bounds.half).0))
            & Vectors::splat((bounds.center - bounds.half).0).all_le(high);

        let own = packets[0].corners::<L>(a.scale.0);
        let [own_low, own_high] = bounds_of(own, 0.0);
        for lane in set_bits(near.bits()) {
            let mut bits =
                (own_low.all_le(high.repeated(lane)) & low.repeated(lane).all_le(own_high)).bits();
            if bits != 0 {
                let other =
                    [theirs[0].repeated(lane), theirs[1].repeated(lane), theirs[2].repeated(lane)];
                bits = without_separated(own, other, tolerance, bits);
            }
            for own_lane in set_bits(bits) {
                (self.visit)([packets[0].number(own_lane), packets[1].number(lane)])?;
            }
        }
        Continue(())
    }
}

/// The lowest and the highest corners of boxes around triangles. Those of spare lanes are NaN.
#[inline(always)]
fn bounds_of<L: Lanes>([a, b, c]: [Vectors<L, 3>; 3], growth: f32) -> [Vectors<L, 3>; 2] {
    let growth = Vectors::splat([growth; 3]);
    [a.lesser(b).lesser(c) - growth, a.greater(b).greater(c) + growth]
}

/// Clears the bits of the pairs that a normal or the cross product of two edges separates.
#[inline(always)]
fn without_separated<L: Lanes>(
    a: [Vectors<L, 3>; 3],
    b: [Vectors<L, 3>; 3],
    tolerance: f32,
    mut bits: u8,
) -> u8 {
    let (own, other) = ([a[1] - a[0], a[2] - a[0]], [b[0] - a[0], b[1] - a[0], b[2] - a[0]]);
    let separated_by = {
        #[inline(always)]
        |axis: Vectors<L, 3>| {
            let (p, q) = (own[0].dot(axis), own[1].dot(axis));
            let (u, v, w) = (other[0].dot(axis), other[1].dot(axis), other[2].dot(axis));
            let above = u.lesser(v).lesser(w) - p.greater(q).greater(0.0);
            let below = p.lesser(q).lesser(0.0) - u.greater(v).greater(w);
            // An overflow gives a gap that is NaN or infinite, and neither counts.
            let (gap, least) = (above.greater(below), axis.largest_component() * (2.0 * tolerance));
            (gap.gt(least + f32::MIN_POSITIVE) & (p + q + u + v + w).abs().le(f32::MAX)).bits()
        }
    };
    let (edges, others) = ([own[0], a[2] - a[1], own[1]], [b[1] - b[0], b[2] - b[1], b[0] - b[2]]);
    bits &= !(separated_by(edges[0].cross(edges[1])) | separated_by(others[0].cross(others[1])));
    for pair in 0..9 {
        if bits == 0 {
            break;
        }
        bits &= !separated_by(edges[pair / 3].cross(others[pair % 3]));
    }
    bits
}
