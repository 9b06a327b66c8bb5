//! What the queries of distance, contact and parts find.

use alloc::vec::Vec;

use collide8_geometry::{Distance, Manifold, Part};

use crate::world::error::WorldError;
use crate::world::handle::Identity;

/// Something that one of a batch of queries found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryItem<T> {
    pub(super) query: usize,
    pub(super) item: T,
}

impl<T> QueryItem<T> {
    /// The position of the query in its list.
    #[inline]
    pub fn query(&self) -> usize {
        self.query
    }

    /// What it found.
    #[inline]
    pub fn item(&self) -> &T {
        &self.item
    }
}

/// A collider, and how far a point or a shape is from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldDistance<const D: usize> {
    pub(super) collider: Identity,
    /// That of the gap, and no less than that of the bounds.
    pub(super) distance: f32,
    pub(super) gap: Distance<D>,
}

impl<const D: usize> WorldDistance<D> {
    /// The collider.
    #[inline]
    pub fn collider(&self) -> Identity {
        self.collider
    }

    /// The width of the gap. In overlap it is 0, or for a signed distance the depth as a negative number.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The unit normal out of the collider. In overlap only a signed distance has one.
    #[inline]
    pub fn normal(&self) -> Option<[f32; D]> {
        self.gap.normal()
    }

    /// The collider's nearest point, in the world. In overlap it is a point of both, or for a signed
    /// distance the collider's deepest.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        self.gap.point_a()
    }

    /// That point as an offset from the collider's position, in world axes.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.gap.offset_a()
    }

    /// The point of the query's shape that is the distance from there, along the normal.
    #[inline]
    pub fn query_point(&self) -> [f32; D] {
        self.gap.point_b()
    }

    /// The collider's child or triangle that has the point, with its material.
    #[inline]
    pub fn part(&self) -> Part {
        self.gap.part_a()
    }
}

/// A collider, and one of its manifolds with a query's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldManifold<const D: usize> {
    pub(super) collider: Identity,
    pub(super) manifold: Manifold<D>,
}

impl<const D: usize> WorldManifold<D> {
    /// The collider.
    #[inline]
    pub fn collider(&self) -> Identity {
        self.collider
    }

    /// The manifold. Its A is the collider, so its normal pushes the query's shape out.
    #[inline]
    pub fn manifold(&self) -> &Manifold<D> {
        &self.manifold
    }
}

/// A collider, and one of its parts that a query's shape overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorldPart {
    pub(super) collider: Identity,
    pub(super) part: Part,
}

impl WorldPart {
    /// The collider.
    #[inline]
    pub fn collider(&self) -> Identity {
        self.collider
    }

    /// The triangle, segment, child or cell. A convex shape and the inside of a solid surface are [`Part::WHOLE`].
    #[inline]
    pub fn part(&self) -> Part {
        self.part
    }
}

/// Adds what the query at a position has found to the list of its batch.
#[inline]
pub fn list_items<T: Copy>(query: usize, items: &[T], found: &mut Vec<QueryItem<T>>) {
    found.extend(items.iter().map(|&item| QueryItem { query, item }));
}

/// Has `ask` work with a user's list in place of that which `list_of` picks from its state.
#[inline]
pub fn with_list<S: Default, T, R>(
    list: &mut Vec<T>,
    list_of: impl Fn(&mut S) -> &mut Vec<T>,
    ask: impl FnOnce(&mut S) -> Result<R, WorldError>,
) -> Result<R, WorldError> {
    let state = &mut S::default();
    core::mem::swap(list, list_of(state));
    let outcome = ask(state);
    core::mem::swap(list, list_of(state));
    outcome.inspect_err(|_| list.clear())
}
