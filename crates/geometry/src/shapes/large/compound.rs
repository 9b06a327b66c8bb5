//! Shapes made of convex shapes.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::input::{ShapeError, check_count};
use super::leaf::{Convex, Leaf};
use crate::part::{MAX_CHILDREN, Part};
use crate::pose::{Pose, compose};
use crate::shapes::aabb::Aabb;
use crate::shapes::ball::Ball;
use crate::shapes::capsule::Capsule;
use crate::shapes::cuboid::Cuboid;
use crate::shapes::cylinder::Cylinder;
use crate::shapes::hull::Hull;
use crate::shapes::triangle::Triangle;

/// The union of some convex shapes, each at its own pose. They may touch or overlap.
///
/// A child may itself be a compound, to a depth of [`MAX_DEPTH`](Self::MAX_DEPTH). Its pieces are
/// copied in, so nesting costs a query nothing. Clones share their data.
///
/// ```
/// # use collide8_geometry::{Ball, Child, Compound, Cuboid, Pose};
/// let wheel = |x| Child::from(Ball::from_radius(0.5)).at(Pose::at([x, -0.5])).with_material(1);
/// let cart = Compound::new([Cuboid::new([2.0, 0.5]).into(), wheel(-1.5), wheel(1.5)])?;
/// assert_eq!((cart.part(2).child(), cart.part(2).material()), (Some(2), 1));
/// # Ok::<(), collide8_geometry::ShapeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Compound<const D: usize> {
    leaves: Arc<[Leaf<D>]>,
    bounds: Aabb<D>,
    depth: usize,
}

/// One child of a [`Compound`]. Make it with `From`, of a convex shape or another compound.
#[derive(Clone, Debug, PartialEq)]
pub struct Child<const D: usize> {
    content: Content<D>,
    pose: Pose<D>,
    material: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
enum Content<const D: usize> {
    Convex(Convex<D>),
    Nested(Compound<D>),
}

impl<const D: usize> Compound<D> {
    /// How deeply compounds nest. One of convex children has depth 1.
    pub const MAX_DEPTH: usize = 16;
    /// The most convex pieces in a compound, those of nested ones included.
    pub const MAX_PIECES: usize = MAX_CHILDREN;

    /// The compound of `children`.
    ///
    /// # Errors
    ///
    /// If the shape or pose of a child is not valid, it nests too deeply, or there are no pieces or
    /// too many.
    pub fn new(children: impl IntoIterator<Item = Child<D>>) -> Result<Self, ShapeError> {
        let (mut leaves, mut depth) = (Vec::new(), 1);
        for (child, Child { content, pose, material }) in children.into_iter().enumerate() {
            if !pose.is_valid() {
                return Err(ShapeError::InvalidChildPose { child });
            }
            let mut add = |shape: &Convex<D>, pose: Pose<D>, inner_material: u16| {
                check_count(leaves.len() + 1, Self::MAX_PIECES)?;
                let material = material.unwrap_or(inner_material);
                let part = Part::new(leaves.len() as u32, Some(child as u32), material);
                leaves.push(Leaf::new(shape.clone(), pose, part, child)?);
                Ok(())
            };
            match content {
                Content::Convex(shape) => add(&shape, pose, 0)?,
                Content::Nested(inner) if inner.depth == Self::MAX_DEPTH => {
                    return Err(ShapeError::NestedTooDeeply { child, limit: Self::MAX_DEPTH });
                }
                Content::Nested(inner) => {
                    depth = depth.max(inner.depth + 1);
                    for leaf in inner.leaves.iter() {
                        add(&leaf.shape, compose(&pose, &leaf.pose), leaf.part.material())?;
                    }
                }
            }
        }
        check_count(leaves.len(), Self::MAX_PIECES)?;
        Ok(Self::of_leaves(leaves.into(), depth))
    }

    fn of_leaves(leaves: Arc<[Leaf<D>]>, depth: usize) -> Self {
        let bounds = leaves.iter().fold(Aabb::EMPTY, |bounds, leaf| bounds.union(&leaf.bounds));
        Self { leaves, bounds, depth }
    }

    /// How many convex pieces there are, those of nested compounds included.
    #[inline]
    pub fn piece_count(&self) -> u32 {
        self.leaves.len() as u32
    }

    /// How results name a piece; [`Part::WHOLE`] if there is none of this number.
    #[inline]
    pub fn part(&self, piece: u32) -> Part {
        self.leaves.get(piece as usize).map_or(Part::WHOLE, |leaf| leaf.part)
    }

    /// A box around the pieces.
    #[inline]
    pub fn local_bounds(&self) -> Aabb<D> {
        self.bounds
    }
}

/// The convex pieces of a compound.
#[inline]
pub fn leaves_of<const D: usize>(compound: &Compound<D>) -> &[Leaf<D>] {
    &compound.leaves
}

/// How deeply a compound was nested.
#[cfg(feature = "serde")]
pub fn depth_of<const D: usize>(compound: &Compound<D>) -> usize {
    compound.depth
}

/// A convex piece as it is saved.
#[allow(missing_docs)]
pub struct Piece<const D: usize> {
    pub shape: Convex<D>,
    pub pose: Pose<D>,
    pub child: u32,
    pub material: u16,
}

/// The compound that was saved as these pieces.
pub fn compound_of_pieces<const D: usize>(
    pieces: Vec<Piece<D>>,
    depth: usize,
) -> Result<Compound<D>, ShapeError> {
    check_count(pieces.len(), MAX_CHILDREN)?;
    let leaf = |(piece, Piece { shape, pose, child, material }): (usize, Piece<D>)| {
        check_count(child.saturating_add(1) as usize, MAX_CHILDREN)?;
        Leaf::new(shape, pose, Part::new(piece as u32, Some(child), material), piece)
    };
    let leaves = pieces.into_iter().enumerate().map(leaf).collect::<Result<_, _>>()?;
    Ok(Compound::of_leaves(leaves, depth.clamp(1, Compound::<D>::MAX_DEPTH)))
}

impl<const D: usize> Child<D> {
    /// The same child at `pose` in the compound's frame. It starts at the identity.
    #[must_use]
    pub fn at(self, pose: Pose<D>) -> Self {
        Self { pose, ..self }
    }

    /// The same child with a material, which replaces those of a nested compound.
    #[must_use]
    pub fn with_material(self, material: u16) -> Self {
        Self { material: Some(material), ..self }
    }

    fn new(content: Content<D>) -> Self {
        Self { content, pose: Pose::IDENTITY, material: None }
    }
}

impl<const D: usize> From<Ball<D>> for Child<D> {
    fn from(ball: Ball<D>) -> Self {
        Self::new(Content::Convex(Convex::Ball(ball)))
    }
}

impl<const D: usize> From<Capsule<D>> for Child<D> {
    fn from(capsule: Capsule<D>) -> Self {
        Self::new(Content::Convex(Convex::Capsule(capsule)))
    }
}

impl<const D: usize> From<Cuboid<D>> for Child<D> {
    fn from(cuboid: Cuboid<D>) -> Self {
        Self::new(Content::Convex(Convex::Cuboid(cuboid)))
    }
}

impl<const D: usize> From<Triangle<D>> for Child<D> {
    fn from(triangle: Triangle<D>) -> Self {
        Self::new(Content::Convex(Convex::Triangle(triangle)))
    }
}

impl<const D: usize> From<Hull<D>> for Child<D> {
    fn from(hull: Hull<D>) -> Self {
        Self::new(Content::Convex(Convex::Hull(Arc::new(hull))))
    }
}

impl From<Cylinder> for Child<3> {
    fn from(cylinder: Cylinder) -> Self {
        Self::new(Content::Convex(Convex::Cylinder(cylinder)))
    }
}

impl<const D: usize> From<Compound<D>> for Child<D> {
    fn from(compound: Compound<D>) -> Self {
        Self::new(Content::Nested(compound))
    }
}
