//! Shapes, prepared for lanes.

mod prepare;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use collide8_geometry::internal::shapes::{OwnedShape, SharedSupport};
use collide8_geometry::{
    Aabb, Ball, MassError, MassProperties, Pose, ShapeError, ShapeKind, ShapeRef, Support,
};

use super::class::{Class, Family, Kind};
use super::polytope::{Polytope, SmallPolygon};
use crate::midphase::Prepared;
use crate::precompiled;

/// A shape of any kind, prepared for [`Colliders`](crate::Colliders).
///
/// Make one with `From`. Clones share their data, so they are cheap. A reference to one also works in
/// every scalar query, which ignores its tree. An invalid shape makes each query on it an error.
///
/// A mesh, height field, chain or compound gets a tree, so make its shape once and clone that.
///
/// ```
/// # use {collide8_batch::Shape, collide8_geometry::{Ball, Hull}};
/// let rock = Hull::new([[0.0, 0.0], [2.0, 0.0], [1.5, 1.0], [0.5, 1.0]])?;
/// let shapes: [Shape<2>; 2] = [Ball::from_radius(0.5).into(), rock.into()];
/// assert!(shapes.iter().all(Shape::is_valid));
/// # Ok::<(), collide8_geometry::HullError>(())
/// ```
// In this order, all that lanes read is close together.
#[derive(Clone)]
#[repr(C)]
pub struct Shape<const D: usize> {
    /// What lanes load: the first vector of a `CoreSummary`, the radius, the reach and the second.
    pub(super) summary: [f32; 8],
    /// The radius of a ball about the origin that the shape holds; NaN if none is known.
    pub(super) inner: f32,
    pub(super) kind: Kind,
    /// How many vertices a polygon or a hull has. Its polytope knows too, but this spares a load.
    pub(super) vertex_count: u16,
    tables: Tables<D>,
    geometry: OwnedShape<D>,
}

/// What is worked out once, for the shapes that need it. Lanes reach a polygon's vertices by one link.
#[derive(Clone)]
enum Tables<const D: usize> {
    None,
    Polygon(Arc<SmallPolygon>),
    Polytope(Arc<Polytope>),
    Composite(Arc<CompositeTables<D>>),
}

struct CompositeTables<const D: usize> {
    tree: Prepared<D>,
    /// The prepared pieces of a compound, or the one that the cells of a grid share.
    pieces: Vec<Shape<D>>,
}

impl<const D: usize> CompositeTables<D> {
    fn copy_to_edit(&self) -> Option<Self> {
        Some(Self { tree: self.tree.copy_to_edit()?, pieces: self.pieces.clone() })
    }
}

impl<const D: usize> Shape<D> {
    /// A shape of your own. Its pairs are answered one at a time, within the same calls.
    pub fn custom(shape: impl Support<D> + 'static) -> Self {
        Self::other(OwnedShape::Custom(SharedSupport(Arc::new(shape))))
    }

    /// Whether queries accept the shape.
    pub fn is_valid(&self) -> bool {
        ShapeRef::from(self).is_valid()
    }

    /// What kind of shape it is, with its data.
    pub fn kind(&self) -> ShapeKind<'_, D> {
        ShapeRef::from(self).kind()
    }

    /// The volume, centre of mass and inertia, as [`ShapeRef::mass_properties`] gives them.
    ///
    /// # Errors
    ///
    /// If the shape or the density is not valid, or the shape is a surface that is not solid.
    pub fn mass_properties(&self, density: f32) -> Result<MassProperties<D>, MassError> {
        precompiled!(|shape: &Shape<D>, density: f32| -> Result<MassProperties<D>, MassError> {
            ShapeRef::from(shape).mass_properties(density)
        })(self, density)
    }

    /// This shape with each coordinate multiplied by `scale`. A negative one mirrors it.
    ///
    /// A scaled mesh shares this one's tree. A scaled [`Support`] has no key, so it cannot be saved.
    ///
    /// # Errors
    ///
    /// If a scale is zero or takes the shape out of range, if it would stretch a radius more along one
    /// axis than another, or if the shape is not valid or is a height field, chain or grid.
    ///
    /// ```
    /// # use {collide8_batch::Shape, collide8_geometry::{Ball, Cuboid, ShapeError}};
    /// let plank = Shape::from(Cuboid::new([0.5; 3])).scaled([4.0, 0.25, -1.0])?;
    /// assert_eq!(plank.as_cuboid().unwrap().half_extents(), [2.0, 0.125, 0.5]);
    /// let egg = Shape::from(Ball::from_radius(0.5)).scaled([1.0, 2.0, 1.0]);
    /// assert_eq!(egg.unwrap_err(), ShapeError::UnevenScale);
    /// # Ok::<(), ShapeError>(())
    /// ```
    pub fn scaled(&self, scale: impl Into<[f32; D]>) -> Result<Self, ShapeError> {
        precompiled!(|shape: &Shape<D>, scale: [f32; D]| -> Result<Shape<D>, ShapeError> {
            let scaled =
                match (shape.geometry.scaled(scale)?, Shape::<3>::in_dimension(shape.clone())) {
                    (OwnedShape::Mesh(mesh), Some(own)) => {
                        Shape::in_dimension(own.with_mesh(Arc::unwrap_or_clone(mesh)))
                    }
                    (scaled, _) => Shape::of_owned(scaled),
                };
            Ok(scaled.expect("scaling keeps the dimension"))
        })(self, scale.into())
    }

    /// A box around the shape at `pose`, as [`ShapeRef::bounds`] gives it.
    pub fn bounds(&self, pose: &Pose<D>) -> Aabb<D> {
        precompiled!(|shape: &Shape<D>, pose: &Pose<D>| -> Aabb<D> {
            ShapeRef::from(shape).bounds(pose)
        })(self, pose)
    }

    #[inline(always)]
    pub(super) fn polytope(&self) -> &Polytope {
        match &self.tables {
            Tables::Polytope(polytope) => polytope,
            Tables::Polygon(polygon) if D == 2 => &polygon.polytope,
            _ => Polytope::NONE,
        }
    }

    #[inline(always)]
    pub(super) fn polygon(&self) -> &SmallPolygon {
        match &self.tables {
            Tables::Polygon(polygon) => polygon,
            _ => SmallPolygon::NONE,
        }
    }

    /// The rounding radius of a shape that lanes can load; zero for another.
    #[inline(always)]
    pub(super) fn radius(&self) -> f32 {
        self.summary[D]
    }

    /// How far a shape that lanes can load reaches from its position; zero for another.
    #[inline(always)]
    pub(super) fn reach(&self) -> f32 {
        self.summary[D] + self.summary[D + 1]
    }

    /// The coordinates of a triangle's vertices.
    #[inline(always)]
    pub(super) fn corners(&self) -> &[f32] {
        match &self.geometry {
            OwnedShape::Triangle(triangle) => triangle.vertices().as_flattened(),
            _ => &[0.0; 9][..3 * D],
        }
    }

    /// The tree of a composite shape.
    #[inline(always)]
    pub(super) fn prepared(&self) -> Option<&Prepared<D>> {
        match &self.tables {
            Tables::Composite(tables) => Some(&tables.tree),
            _ => None,
        }
    }

    /// Whether it has pieces, or is a half-space.
    #[inline(always)]
    pub(super) fn is_composite(&self) -> bool {
        self.kind == Kind::new(Family::Composite, false)
    }

    /// The points within `growth` of a convex shape or a compound.
    pub(super) fn grown(&self, growth: f32) -> Option<Self> {
        Self::of_owned(self.geometry.grown(growth)?)
    }

    /// A piece of a compound or a grid, which must exist, or all of a convex shape.
    #[inline(always)]
    pub(super) fn solid_piece(&self, index: u32) -> &Self {
        match &self.tables {
            Tables::Composite(tables) => {
                &tables.pieces[(index as usize).min(tables.pieces.len() - 1)]
            }
            _ => self,
        }
    }

    /// As `from` gives it for a valid ball about the origin, with nothing to check or measure.
    #[inline(always)]
    pub(super) fn of_radius(radius: f32) -> Self {
        let summary = core::array::from_fn(|field| if field == D { radius } else { 0.0 });
        let kind = Kind::new(Family::Lanes(Class::Point), radius > 0.0);
        let geometry = OwnedShape::Ball(Ball::from_radius(radius));
        Self { summary, inner: radius, kind, vertex_count: 0, geometry, tables: Tables::None }
    }

    /// Has `change` edit the tree of a height field or a grid, and give its geometry. What no
    /// clone shares is not copied.
    pub(super) fn change_prepared(
        &mut self,
        change: impl FnOnce(&mut Prepared<D>) -> OwnedShape<D>,
    ) {
        // The geometry goes first, as it shares its data with the tree.
        let Self { geometry, tables, .. } = core::mem::replace(self, Self::of_radius(0.0));
        drop(geometry);
        let own = match tables {
            Tables::Composite(tables) => {
                Arc::try_unwrap(tables).map_or_else(|shared| shared.copy_to_edit(), Some)
            }
            _ => None,
        };
        let CompositeTables { mut tree, pieces } = own.expect("the shape takes edits");
        *self = Self::composite(change(&mut tree), tree, pieces);
    }
}

impl<'a, const D: usize> From<&'a Shape<D>> for ShapeRef<'a, D> {
    #[inline]
    fn from(shape: &'a Shape<D>) -> Self {
        shape.geometry.view().into_ref()
    }
}

impl<const D: usize> fmt::Debug for Shape<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Shape").field(&ShapeRef::from(self)).finish()
    }
}
