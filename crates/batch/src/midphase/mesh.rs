//! A mesh with a tree whose leaves are packets of its triangles.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Continue};

use arrayvec::ArrayVec;
use collide8_geometry::internal::shapes::LocalPiece;
use collide8_geometry::{Aabb, TriangleMesh};

use super::packet::Packet;
use super::triangles::Triangles;
use crate::bvh::{Groups, Leaves, Link, Node, Region, Search, Target, Tree, Visit};
use crate::executor::Executor;
use crate::lanes::{InstructionSet, Lanes, Task, prefetch_item};

/// A mesh, ready for searches.
pub struct Mesh {
    pub geometry: TriangleMesh,
    /// None for a mesh at the size it was given.
    scale: Option<[f32; 3]>,
    unscaled: Arc<Unscaled>,
}

/// What every scale of a mesh shares.
struct Unscaled {
    tree: Tree<3>,
    packets: Vec<Packet>,
}

/// A mesh's tree, whose leaves number the packets, and the scale through which to see both.
pub(super) struct Parts<'a> {
    pub tree: &'a Tree<3>,
    pub packets: &'a [Packet],
    pub scale: Option<[f32; 3]>,
}

impl Mesh {
    pub fn new(executor: &dyn Executor, geometry: TriangleMesh) -> Self {
        let (vertices, indices) = (geometry.vertices(), geometry.indices());
        let corners = |[a, b, c]: [u32; 3]| {
            [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
        };
        let groups = Groups::new(
            executor,
            indices.iter().map(|&triangle| LocalPiece::Facet(corners(triangle)).bounds()),
        );
        let mut packets = Vec::with_capacity(groups.count());
        let mut tree = groups.into_leaves(|group| {
            let triangle = |index: u32| (index, corners(indices[index as usize]));
            packets.push(Packet::new(group.iter().map(|item| triangle(item.index))));
            packets.len() as u32 - 1
        });
        InstructionSet::PORTABLE.run(Fit { tree: &mut tree, packets: &packets });
        Self::sharing(geometry, Arc::new(Unscaled { tree, packets }))
    }

    /// `geometry` with this mesh's tree, if the two share their triangles.
    pub fn variant(&self, geometry: &TriangleMesh) -> Option<Self> {
        let is_shared = core::ptr::eq(geometry.indices(), self.geometry.indices());
        is_shared.then(|| Self::sharing(geometry.clone(), self.unscaled.clone()))
    }

    fn sharing(geometry: TriangleMesh, unscaled: Arc<Unscaled>) -> Self {
        let scale = Some(geometry.scale()).filter(|&scale| scale != [1.0; 3]);
        Self { geometry, scale, unscaled }
    }

    pub fn search(
        &self,
        set: InstructionSet,
        target: Target<3>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        let leaves = &*self.unscaled;
        let (tree, scale) = (&leaves.tree, self.scale);
        set.run(Search { tree, leaves, scale, target, visit })
    }

    /// As [`Prepared::step_towards`](super::Prepared::step_towards).
    #[inline(always)]
    pub fn step_towards<L: Lanes>(&self, aabb: &Aabb<3>, from: Link) -> Link {
        let region = Region::<L, 3>::new(aabb, self.geometry.scale());
        let link = self.unscaled.tree.step_towards(&region, from);
        if link.is_leaf() {
            prefetch_item(&self.unscaled.packets, link.index() as usize);
        }
        link
    }

    /// As [`Prepared::triangles_in`](super::Prepared::triangles_in), straight from the packets.
    pub fn triangles_in(
        &self,
        set: InstructionSet,
        aabb: &Aabb<3>,
        list: &mut Triangles,
        drain: &mut dyn FnMut(&mut Triangles) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        set.run(TrianglesIn { mesh: self, aabb, list, drain })
    }

    #[inline(always)]
    pub(super) fn parts(&self) -> Parts<'_> {
        Parts { tree: &self.unscaled.tree, packets: &self.unscaled.packets, scale: self.scale }
    }

    fn collect_triangles<L: Lanes>(
        &self,
        aabb: &Aabb<3>,
        list: &mut Triangles,
        drain: &mut dyn FnMut(&mut Triangles) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (Unscaled { tree, packets }, scale) = (&*self.unscaled, self.geometry.scale());
        let mut open = |leaves: &[u32]| {
            L::enter(
                #[inline(always)]
                || {
                    let region = Region::<L, 3>::new(aabb, scale);
                    for &leaf in leaves {
                        let packet = &packets[leaf as usize];
                        let (node, used) = packet.bounds::<L>();
                        packet.copy_to::<L>(list, scale, region.meets(&node.planes) & used);
                        if list.is_full() {
                            drain(list)?;
                        }
                    }
                    Continue(())
                },
            )
        };
        // Leaves wait, so that their cache misses overlap each other and the rest of the walk.
        let mut leaves = ArrayVec::<u32, 16>::new();
        L::enter(
            #[inline(always)]
            || {
                tree.walk_in(
                    &Region::<L, 3>::new(aabb, scale),
                    #[inline(always)]
                    |leaf| {
                        prefetch_item(packets, leaf as usize);
                        leaves.push(leaf);
                        if leaves.is_full() { open(&leaves.take()) } else { Continue(()) }
                    },
                )
            },
        )?;
        open(&leaves)
    }
}

impl Leaves<3> for Unscaled {
    #[inline(always)]
    fn open<L: Lanes>(&self, leaf: u32) -> Option<(Node<3>, u8)> {
        Some(self.packets[leaf as usize].bounds::<L>())
    }
}

struct TrianglesIn<'a> {
    mesh: &'a Mesh,
    aabb: &'a Aabb<3>,
    list: &'a mut Triangles,
    drain: &'a mut dyn FnMut(&mut Triangles) -> ControlFlow<()>,
}

impl Task for TrianglesIn<'_> {
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(self) -> ControlFlow<()> {
        self.mesh.collect_triangles::<L>(self.aabb, self.list, self.drain)
    }
}

/// Fitting a tree to its packets, in the build's own instructions.
struct Fit<'a> {
    tree: &'a mut Tree<3>,
    packets: &'a [Packet],
}

impl Task for Fit<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        self.tree.fit(|packet| {
            L::enter(
                #[inline(always)]
                || self.packets[packet].bounds::<L>().0.bounds(),
            )
        });
    }
}
