//! A world's contacts as two flat lists.

use alloc::vec::Vec;
use core::ops::Range;

use collide8_batch::precompiled;
use collide8_geometry::{FeatureId, Part};

use super::api::World;
use super::handle::Identity;

/// All the manifolds of a world and all their points, for a solver that works on arrays. Keep it between frames.
///
/// ```
/// # use collide8::{Collider, Cuboid, FlatContacts, Pose, d2};
/// let (mut world, mut flat) = (d2::World::new(), FlatContacts::default());
/// world.insert(Collider::new(Cuboid::new([9.0, 0.5])).fixed())?;
/// world.insert(Collider::new(Cuboid::new([0.5, 0.5])).at(Pose::at([0.0, 0.75])))?;
/// world.update()?;
/// world.flatten_contacts(&mut flat);
/// let points = &flat.points()[flat.manifolds()[0].points()];
/// assert!(points.len() == 2 && points.iter().all(|point| point.separation() == -0.25));
///
/// // The points are in the order in which a world takes impulses.
/// let mut solved = flat.points().iter().map(|_| [4.9, 0.0]);
/// world.store_impulses(|_, impulses| impulses.fill_with(|| solved.next().unwrap()));
/// # Ok::<(), collide8::WorldError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FlatContacts<const D: usize> {
    manifolds: Vec<FlatManifold<D>>,
    points: Vec<FlatPoint<D>>,
}

impl<const D: usize> FlatContacts<D> {
    /// The manifolds, in the order of [`World::contacts`].
    #[inline]
    pub fn manifolds(&self) -> &[FlatManifold<D>] {
        &self.manifolds
    }

    /// The points of each in turn.
    #[inline]
    pub fn points(&self) -> &[FlatPoint<D>] {
        &self.points
    }
}

/// A manifold of [`FlatContacts`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatManifold<const D: usize> {
    colliders: [Identity; 2],
    parts: [Part; 2],
    normal: [f32; D],
    points: [u32; 2],
}

impl<const D: usize> FlatManifold<D> {
    /// Collider A.
    #[inline]
    pub fn a(&self) -> Identity {
        self.colliders[0]
    }

    /// Collider B.
    #[inline]
    pub fn b(&self) -> Identity {
        self.colliders[1]
    }

    /// The deepest piece of A.
    #[inline]
    pub fn part_a(&self) -> Part {
        self.parts[0]
    }

    /// The deepest piece of B.
    #[inline]
    pub fn part_b(&self) -> Part {
        self.parts[1]
    }

    /// The unit normal from A to B.
    #[inline]
    pub fn normal(&self) -> [f32; D] {
        self.normal
    }

    /// Where its points are in [`FlatContacts::points`].
    #[inline]
    pub fn points(&self) -> Range<usize> {
        self.points[0] as usize..self.points[1] as usize
    }
}

/// A [`ManifoldPoint`](crate::ManifoldPoint) with its impulses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatPoint<const D: usize> {
    point: [f32; D],
    offset: [f32; D],
    impulse: [f32; D],
    separation: f32,
    id: FeatureId,
}

impl<const D: usize> FlatPoint<D> {
    /// The point midway between the surfaces, in the world.
    #[inline]
    pub fn point(&self) -> [f32; D] {
        self.point
    }

    /// That point as an offset from A's position, in world axes.
    #[inline]
    pub fn offset(&self) -> [f32; D] {
        self.offset
    }

    /// The gap there, which is negative in overlap.
    #[inline]
    pub fn separation(&self) -> f32 {
        self.separation
    }

    /// The features that make it.
    #[inline]
    pub fn id(&self) -> FeatureId {
        self.id
    }

    /// What a solver has [stored](World::store_impulses) for it.
    #[inline]
    pub fn impulse(&self) -> [f32; D] {
        self.impulse
    }
}

impl<const D: usize> World<D> {
    /// Replaces `flat` with the manifolds of the last update.
    pub fn flatten_contacts(&self, flat: &mut FlatContacts<D>) {
        precompiled!(|world: &World<D>, flat: &mut FlatContacts<D>| { world.flatten(flat) })(
            self, flat,
        );
    }

    fn flatten(&self, FlatContacts { manifolds, points }: &mut FlatContacts<D>) {
        manifolds.clear();
        points.clear();
        self.contacts().for_each(|contact| {
            let (colliders, mut impulses) = ([contact.a(), contact.b()], contact.impulses().iter());
            for manifold in contact.manifolds() {
                let first = points.len() as u32;
                points.extend(manifold.points().zip(&mut impulses).map(|(it, &impulse)| {
                    let (point, offset, separation) = (it.point(), it.offset(), it.separation());
                    FlatPoint { point, offset, impulse, separation, id: it.id() }
                }));
                manifolds.push(FlatManifold {
                    colliders,
                    parts: [manifold.part_a(), manifold.part_b()],
                    normal: manifold.normal(),
                    points: [first, points.len() as u32],
                });
            }
        });
    }
}
