//! Any composite shape, ready for searches.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::internal::math::{Vector, resized, resized_box};
use collide8_geometry::internal::results;
use collide8_geometry::internal::shapes::{
    Edit, Footprint, LocalPiece, OwnedShape, ShapeView, Voxels,
};
use collide8_geometry::{
    Aabb, Chain, Compound, HeightField, Moving, Part, Ray, Sides, TriangleMesh, VoxelGrid,
};
use collide8_scalar::aabb;

use super::child_boxes::ChildBoxes;
use super::height_field::Field;
use super::mesh::Mesh;
use super::mesh_rays::spatial;
use super::triangles::Triangles;
use super::{facet, voxel_ray, voxel_search};
use crate::bvh::{Best, Bvh, CastGoal, Found, Link, Region, Target, Tree, Visit};
use crate::executor::Executor;
use crate::lanes::{InstructionSet, Lanes, prefetch_item};

/// A composite shape with its tree. Pieces have the numbers of [`ShapeView::piece`].
pub struct Prepared<const D: usize>(Form<D>);

enum Form<const D: usize> {
    /// `D` is 3.
    Mesh(Mesh),
    /// `D` is 3.
    Field(Field),
    /// `D` is 2.
    Chain(Chain, Bvh<D>),
    Compound(Compound<D>, Bvh<D>, Option<ChildBoxes<D>>),
    Voxels(VoxelGrid<D>),
}

/// What contacts need to know of a surface that is not solid.
#[derive(Clone, Copy)]
pub struct Surface {
    pub sides: Sides,
    pub has_materials: bool,
}

impl Prepared<3> {
    pub fn of_mesh(executor: &dyn Executor, mesh: TriangleMesh) -> Self {
        Self(Form::Mesh(Mesh::new(executor, mesh)))
    }
}

impl From<HeightField> for Prepared<3> {
    fn from(field: HeightField) -> Self {
        Self(Form::Field(Field::new(field)))
    }
}

impl From<Chain> for Prepared<2> {
    fn from(chain: Chain) -> Self {
        let tree = tree_of(ShapeView::Chain(&chain));
        Self(Form::Chain(chain, tree))
    }
}

impl<const D: usize> From<Compound<D>> for Prepared<D> {
    fn from(compound: Compound<D>) -> Self {
        let tree = tree_of(ShapeView::Compound(&compound));
        let boxes = ChildBoxes::of(&compound);
        Self(Form::Compound(compound, tree, boxes))
    }
}

impl<const D: usize> From<VoxelGrid<D>> for Prepared<D> {
    fn from(grid: VoxelGrid<D>) -> Self {
        Self(Form::Voxels(grid))
    }
}

fn tree_of<const D: usize>(shape: ShapeView<'_, D>) -> Bvh<D> {
    let bounds = |index| shape.piece(index).map_or(Aabb::EMPTY, |piece| piece.bounds());
    Bvh::of(&(0..shape.piece_count()).map(bounds).collect::<Vec<_>>())
}

impl Prepared<3> {
    /// `mesh` with this shape's tree, if it is a clone of this shape's mesh. Its scale, sides and
    /// materials may differ.
    pub fn variant(&self, mesh: &TriangleMesh) -> Option<Self> {
        let Form::Mesh(own) = &self.0 else { return None };
        own.variant(mesh).map(|mesh| Self(Form::Mesh(mesh)))
    }
}

impl<const D: usize> Prepared<D> {
    /// The plain shape.
    #[inline(always)]
    pub fn view(&self) -> ShapeView<'_, D> {
        match &self.0 {
            Form::Mesh(mesh) => ShapeView::Mesh(&mesh.geometry),
            Form::Field(field) => ShapeView::HeightField(&field.geometry),
            Form::Chain(chain, _) => ShapeView::Chain(chain),
            Form::Compound(compound, ..) => ShapeView::Compound(compound),
            Form::Voxels(grid) => ShapeView::Voxels(grid),
        }
    }

    /// A copy, if it is of a kind that takes edits.
    pub fn copy_to_edit(&self) -> Option<Self> {
        match &self.0 {
            Form::Field(field) => Some(Self(Form::Field(field.clone()))),
            Form::Voxels(grid) => Some(Self(Form::Voxels(grid.clone()))),
            Form::Mesh(_) | Form::Chain(..) | Form::Compound(..) => None,
        }
    }

    /// Makes an edit that has been checked, and gives the plain shape after it.
    pub fn edited(&mut self, edit: Edit<'_, D>, footprints: &[Footprint<D>]) -> OwnedShape<D> {
        const CHECKED: &str = "the edit has been checked";
        match (&mut self.0, edit) {
            (Form::Voxels(grid), Edit::Cells(edits)) => {
                grid.set_cells(edits).expect(CHECKED);
                OwnedShape::Voxels(grid.clone().into())
            }
            (Form::Field(field), Edit::Heights(edits)) => {
                field.geometry.set_heights(edits).expect(CHECKED);
                // Samples that come together are mostly near each other, and share their tiles.
                for run in footprints.chunk_by(|a, b| aabb::overlap(&a.region, &b.region)) {
                    let region = run.iter().fold(Aabb::EMPTY, |all, it| all.union(&it.region));
                    field.refit(&resized_box(&region));
                }
                OwnedShape::HeightField(field.geometry.clone().into())
            }
            (Form::Field(field), Edit::Holes(edits)) => {
                field.geometry.set_holes(edits).expect(CHECKED);
                OwnedShape::HeightField(field.geometry.clone().into())
            }
            _ => unreachable!("{CHECKED}"),
        }
    }

    /// `None` for a shape with an inside.
    #[inline(always)]
    pub fn surface(&self) -> Option<Surface> {
        let view = self.view();
        let surface = Surface { sides: view.sides()?, has_materials: view.has_materials() };
        view.interior().is_none().then_some(surface)
    }

    /// A compound of few pieces, with their boxes.
    #[inline(always)]
    pub fn small_compound(&self) -> Option<(&Compound<D>, &ChildBoxes<D>)> {
        let Form::Compound(compound, _, Some(boxes)) = &self.0 else { return None };
        Some((compound, boxes))
    }

    /// A compound, with the tree of its pieces.
    #[inline(always)]
    pub fn compound(&self) -> Option<(&Compound<D>, &Tree<D>)> {
        let Form::Compound(compound, bvh, _) = &self.0 else { return None };
        Some((compound, &bvh.tree))
    }

    /// A mesh, with its tree.
    #[inline(always)]
    pub fn mesh(&self) -> Option<&Mesh> {
        if let Form::Mesh(mesh) = &self.0 { Some(mesh) } else { None }
    }

    /// How results name a piece.
    #[inline(always)]
    pub fn part(&self, piece: u32) -> Part {
        self.view().part(piece)
    }

    /// Visits exactly the pieces whose bounds meet `aabb`.
    pub fn pieces_in(
        &self,
        set: InstructionSet,
        aabb: &Aabb<D>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search(set, Target::In(*aabb), &mut |piece, _| visit(piece).map_continue(|()| 0.0))
    }

    /// Goes one level down from a node towards `aabb`, and starts to bring what is there into cache.
    #[inline(always)]
    pub fn step_towards<L: Lanes>(&self, aabb: &Aabb<D>, from: Link) -> Link {
        match &self.0 {
            Form::Mesh(mesh) => mesh.step_towards::<L>(&resized_box(aabb), from),
            Form::Chain(chain, bvh) => {
                let link = bvh.tree.step_towards(&Region::<L, D>::unscaled(aabb), from);
                if link.is_leaf() {
                    prefetch_item(chain.vertices(), link.index() as usize);
                }
                link
            }
            Form::Field(_) | Form::Compound(..) | Form::Voxels(_) => Link::NONE,
        }
    }

    /// Adds the facets of a surface whose bounds meet `aabb` to `list`, and has `drain` empty it
    /// whenever it is full. A segment is the first side of its triangle.
    pub fn triangles_in(
        &self,
        set: InstructionSet,
        aabb: &Aabb<D>,
        list: &mut Triangles,
        drain: &mut dyn FnMut(&mut Triangles) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Form::Mesh(mesh) = &self.0 {
            return mesh.triangles_in(set, &resized_box(aabb), list, drain);
        }
        self.pieces_in(set, aabb, |index| {
            if let Some(LocalPiece::Facet(corners)) = self.view().piece(index) {
                list.push(index, corners.map(resized));
            }
            if list.is_full() { drain(list) } else { Continue(()) }
        })
    }

    /// Visits the pieces that a moving box may touch, as [`Bvh::along_cast`] does.
    pub fn pieces_along(
        &self,
        set: InstructionSet,
        moving: &Moving<Aabb<D>, D>,
        max_fraction: f32,
        mut visit: impl FnMut(u32, f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        self.search(set, Target::Along(*moving, max_fraction), &mut visit)
    }

    /// Visits the pieces that may be within a distance of a box, as [`Bvh::near`] does.
    pub fn pieces_near(
        &self,
        set: InstructionSet,
        aabb: &Aabb<D>,
        max_distance: f32,
        mut visit: impl FnMut(u32, f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        self.search(set, Target::Near(*aabb, max_distance), &mut visit)
    }

    /// Visits the pieces that a target may find.
    pub fn search(
        &self,
        set: InstructionSet,
        target: Target<D>,
        visit: &mut Visit<'_>,
    ) -> ControlFlow<()> {
        match &self.0 {
            Form::Mesh(mesh) => mesh.search(set, target.resized(), visit),
            Form::Field(field) => field.search(set, target.resized(), visit),
            Form::Chain(_, tree) | Form::Compound(_, tree, _) => tree.search(set, target, visit),
            Form::Voxels(grid) => voxel_search::search(Voxels(grid), target, visit),
        }
    }

    /// The piece of a surface or a grid that a valid ray hits, and the hit, whose offset is its point.
    /// A compound has none: search along the ray for its pieces.
    #[inline]
    pub fn cast_ray(&self, set: InstructionSet, ray: &Ray<D>, goal: CastGoal) -> Found<D> {
        match &self.0 {
            Form::Mesh(mesh) if D == 3 => found_in(mesh.cast_ray(set, &spatial(ray), goal)),
            Form::Field(field) if D == 3 => found_in(field.cast_ray(set, &spatial(ray), goal)),
            Form::Chain(chain, tree) if D == 2 => {
                self.cast_ray_at_chain(set, tree, chain.sides(), ray, goal)
            }
            Form::Voxels(grid) => voxel_ray::cast_ray(Voxels(grid), ray),
            _ => None,
        }
    }

    /// As [`cast_ray`](Self::cast_ray) for each ray, in any order. On a mesh that is much faster.
    /// A ray with a negative maximum fraction is left out, and the others must be valid.
    pub fn cast_rays(
        &self,
        set: InstructionSet,
        goal: CastGoal,
        rays: &[Ray<D>],
        answer: impl Fn(usize, Found<D>),
    ) {
        // As a constant, the test keeps the stream from being compiled for 2D.
        if const { D == 3 }
            && let Form::Mesh(mesh) = &self.0
        {
            return mesh.cast_rays(
                set,
                goal,
                rays,
                #[inline(always)]
                |number, found| answer(number, found_in(found)),
            );
        }
        for (number, ray) in rays.iter().enumerate().filter(|(_, ray)| ray.max_fraction() >= 0.0) {
            answer(number, self.cast_ray(set, ray, goal));
        }
    }

    fn cast_ray_at_chain(
        &self,
        set: InstructionSet,
        tree: &Bvh<D>,
        sides: Sides,
        ray: &Ray<D>,
        goal: CastGoal,
    ) -> Found<D> {
        let mut best = Best::new(goal, ray.max_fraction());
        let _ = tree.search(set, Target::of_ray(ray), &mut |index, _| {
            if let Some(LocalPiece::Facet(corners)) = self.view().piece(index) {
                facet::cast(index, corners, sides, ray, &mut best);
            }
            best.limit()
        });
        best.found
    }
}

/// The answer to a [`spatial`] ray, in `D` dimensions again.
#[inline(always)]
fn found_in<const D: usize>(found: Found<3>) -> Found<D> {
    let (piece, hit) = found?;
    let (normal, point) = (resized(hit.normal().unwrap_or_default()), resized(hit.offset()));
    Some((piece, results::hit(Vector(normal), hit.fraction(), Vector::ZERO, Vector(point))))
}
