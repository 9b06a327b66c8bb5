//! Any composite shape, ready for searches.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::internal::math::{Vector, resized, resized_box};
use collide8_geometry::internal::results;
use collide8_geometry::internal::shapes::{LocalPiece, ShapeView};
use collide8_geometry::{
    Aabb, Chain, Compound, HeightField, Moving, Part, Ray, Sides, TriangleMesh,
};

use super::child_boxes::ChildBoxes;
use super::facet;
use super::height_field::Field;
use super::mesh::Mesh;
use super::triangles::Triangles;
use crate::bvh::{Best, Bvh, CastGoal, Found, Link, Region, Target, Tree, Visit};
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
}

/// What contacts need to know of a surface that is not solid.
#[derive(Clone, Copy)]
pub struct Surface {
    pub sides: Sides,
    pub has_materials: bool,
}

impl From<TriangleMesh> for Prepared<3> {
    fn from(mesh: TriangleMesh) -> Self {
        Self(Form::Mesh(Mesh::new(mesh)))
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
            Form::Field(_) | Form::Compound(..) => Link::NONE,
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
        }
    }

    /// The piece of a surface that a valid ray hits, and the hit, whose offset is its point.
    /// A compound is no surface: search along the ray for its pieces.
    #[inline]
    pub fn cast_ray(&self, set: InstructionSet, ray: &Ray<D>, goal: CastGoal) -> Found<D> {
        match &self.0 {
            Form::Mesh(mesh) if D == 3 => found_in(mesh.cast_ray(set, &spatial(ray), goal)),
            Form::Field(field) if D == 3 => found_in(field.cast_ray(set, &spatial(ray), goal)),
            Form::Chain(chain, tree) if D == 2 => {
                self.cast_ray_at_chain(set, tree, chain.sides(), ray, goal)
            }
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

/// The same ray, for code that knows `D` to be 3.
#[inline(always)]
fn spatial<const D: usize>(ray: &Ray<D>) -> Ray<3> {
    Ray::new(resized(ray.origin()), resized(ray.translation()))
        .with_max_fraction(ray.max_fraction())
}

/// The way back for its answer.
#[inline(always)]
fn found_in<const D: usize>(found: Found<3>) -> Found<D> {
    let (piece, hit) = found?;
    let (normal, point) = (resized(hit.normal().unwrap_or_default()), resized(hit.offset()));
    Some((piece, results::hit(Vector(normal), hit.fraction(), Vector::ZERO, Vector(point))))
}
