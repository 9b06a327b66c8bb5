//! Shapes made of convex shapes.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::encoding::read_material;
use super::input::{check_count, promises_more};
use super::leaf::Leaf;
use super::pieces::{CompositeShape, LocalPiece};
use crate::codec::{Fault, Sink, Source};
use crate::mass::{MassError, MassProperties};
use crate::part::{MAX_CHILDREN, Part};
use crate::pose::{Pose, compose};
use crate::shapes::aabb::Aabb;
use crate::shapes::any::{OwnedShape, tag};
use crate::shapes::error::ShapeError;
use crate::shapes::shape_ref::ShapeRef;
use crate::shapes::sides::Sides;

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
#[derive(Clone, Debug)]
pub struct Compound<const D: usize> {
    leaves: Arc<[Leaf<D>]>,
    bounds: Aabb<D>,
    depth: usize,
}

/// Compounds of the same pieces are equal, however deeply those were nested.
impl<const D: usize> PartialEq for Compound<D> {
    fn eq(&self, other: &Self) -> bool {
        self.leaves == other.leaves
    }
}

/// One child of a [`Compound`]. Make it with `From`, of a convex shape or another compound.
#[derive(Clone, Debug, PartialEq)]
pub struct Child<const D: usize> {
    shape: OwnedShape<D>,
    pose: Pose<D>,
    material: Option<u16>,
}

// A child is never a custom shape, which alone may not be unwind safe.
impl<const D: usize> UnwindSafe for Child<D> {}
impl<const D: usize> RefUnwindSafe for Child<D> {}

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
        let (children, mut leaves, mut depth) = (children.into_iter(), Vec::new(), 1);
        if promises_more(&children, Self::MAX_PIECES) {
            return Err(ShapeError::TooManyPieces { limit: Self::MAX_PIECES });
        }
        for (child, Child { shape, pose, material }) in children.enumerate() {
            if !pose.is_valid() {
                return Err(ShapeError::InvalidChildPose { child });
            }
            check_count(leaves.len() + shape.view().piece_count() as usize, Self::MAX_PIECES)?;
            let mut add = |shape: &OwnedShape<D>, pose: Pose<D>, inner_material: u16| {
                let material = material.unwrap_or(inner_material);
                let part = Part::new(leaves.len() as u32, Some(child as u32), material);
                leaves.push(Leaf::new(shape.clone(), pose, part, child)?);
                Ok(())
            };
            match shape {
                OwnedShape::Compound(inner) if inner.depth == Self::MAX_DEPTH => {
                    return Err(ShapeError::NestedTooDeeply { child, limit: Self::MAX_DEPTH });
                }
                OwnedShape::Compound(inner) => {
                    depth = depth.max(inner.depth + 1);
                    for leaf in inner.leaves.iter() {
                        add(&leaf.shape, compose(&pose, &leaf.pose), leaf.part.material())?;
                    }
                }
                convex => add(&convex, pose, 0)?,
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

    /// The convex shape of a piece, and its pose in the compound's frame. [`Part::piece`] gives the number.
    ///
    /// ```
    /// # use collide8_geometry::{Ball, Child, Compound, Pose, ShapeKind};
    /// let wheel = Compound::new([Child::from(Ball::from_radius(0.5)).at(Pose::at([0.0, -1.0]))])?;
    /// let cart = Compound::new([Child::from(wheel).at(Pose::at([2.0, 0.0]))])?;
    /// let (shape, pose) = cart.piece(0).unwrap();
    /// assert!(matches!(shape.kind(), ShapeKind::Ball(_)) && pose.position() == [2.0, -1.0]);
    /// assert!(cart.piece(1).is_none());
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    pub fn piece(&self, piece: u32) -> Option<(ShapeRef<'_, D>, Pose<D>)> {
        self.leaves.get(piece as usize).map(|leaf| (leaf.shape.view().into_ref(), leaf.pose))
    }

    /// A box around the pieces.
    #[inline]
    pub fn local_bounds(&self) -> Aabb<D> {
        self.bounds
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        let mut pieces = Vec::<Piece<D>>::new();
        for _ in 0..source.count()? {
            let (child, material, pose) = (source.word()?, read_material(source)?, source.pose()?);
            let shape = match source.word()? {
                tag::SAME_HULL => {
                    let earlier = pieces.get(source.word()? as usize);
                    earlier.ok_or("a piece names a later one")?.shape.clone()
                }
                tag => OwnedShape::decode_convex(tag, source)?,
            };
            pieces.push(Piece { shape, pose, child, material });
        }
        compound_of_pieces(pieces, 1).map_err(|_| "a compound is not valid")
    }
}

impl<const D: usize> CompositeShape<D> for Compound<D> {
    #[inline]
    fn piece_count(&self) -> u32 {
        self.leaves.len() as u32
    }

    #[inline(always)]
    fn piece(&self, index: u32) -> Option<LocalPiece<'_, D>> {
        self.leaves.get(index as usize).map(LocalPiece::Leaf)
    }

    #[inline]
    fn solid_sides(&self) -> Option<Sides> {
        None
    }

    #[inline]
    fn bounds(&self) -> Aabb<D> {
        self.bounds
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        let of_leaf = |leaf: &Leaf<D>| Ok(leaf.shape.view().mass()?.at(&leaf.pose));
        self.leaves[1..]
            .iter()
            .try_fold(of_leaf(&self.leaves[0])?, |sum, it| Ok(sum + of_leaf(it)?))
    }

    fn encode(&self, sink: &mut impl Sink) {
        // Equal hulls are written once whether or not they share memory, so equal compounds hash alike.
        let (mut by_address, mut by_bytes) = (BTreeMap::new(), BTreeMap::new());
        sink.list(self.leaves.iter().enumerate(), |sink, (piece, leaf)| {
            sink.words(&[leaf.part.child().unwrap_or(0), leaf.part.material().into()]);
            sink.pose(&leaf.pose);
            let first_equal = || {
                let mut bytes = Vec::new();
                leaf.shape.view().encode(&mut bytes);
                *by_bytes.entry(bytes).or_insert(piece)
            };
            let address = leaf.shape.view().shared_address();
            let first_use =
                address.map_or(piece, |it| *by_address.entry(it).or_insert_with(first_equal));
            if first_use < piece {
                sink.words(&[tag::SAME_HULL, first_use as u32]);
            } else {
                leaf.shape.view().encode(sink);
            }
        });
    }
}

/// The convex pieces of a compound.
#[inline]
pub fn leaves_of<const D: usize>(compound: &Compound<D>) -> &[Leaf<D>] {
    &compound.leaves
}

/// How deeply a compound was nested.
pub fn depth_of<const D: usize>(compound: &Compound<D>) -> usize {
    compound.depth
}

/// A convex piece as it is saved.
pub struct Piece<const D: usize> {
    pub shape: OwnedShape<D>,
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

    pub(crate) fn new(shape: OwnedShape<D>) -> Self {
        Self { shape, pose: Pose::IDENTITY, material: None }
    }
}
