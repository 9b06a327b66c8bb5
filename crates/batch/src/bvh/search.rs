//! The front end to every tree: what to look for, and the search that calls back with what it finds.

use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::internal::math::{Real, resized, resized_box};
use collide8_geometry::{Aabb, Moving, Ray};

use super::node::Node;
use super::probe::{Path, Probe, Region};
use super::tree::Tree;
use super::walk::Reached;
use crate::lanes::{LANES, Lanes, Mask, Task, set_bits};

/// What to look for.
#[derive(Clone, Copy)]
pub enum Target<const D: usize> {
    /// What meets a box.
    In(Aabb<D>),
    /// What is within a distance of a box.
    Near(Aabb<D>, f32),
    /// What a moving box meets by a fraction.
    Along(Moving<Aabb<D>, D>, f32),
}

impl<const D: usize> Target<D> {
    /// What a ray meets.
    #[inline]
    pub fn of_ray(ray: &Ray<D>) -> Self {
        let start =
            if ray.is_valid() { Aabb::new(ray.origin(), ray.origin()) } else { Aabb::EMPTY };
        Self::Along(Moving::new(start, ray.translation()), ray.max_fraction())
    }

    /// The same target, for code that knows what `D` is.
    #[inline]
    pub fn resized<const N: usize>(self) -> Target<N> {
        match self {
            Self::In(region) => Target::In(resized_box(&region)),
            Self::Near(region, limit) => Target::Near(resized_box(&region), limit),
            Self::Along(moving, limit) => {
                let start = resized_box::<D, N>(moving.shape());
                Target::Along(Moving::new(start, resized(moving.translation())), limit)
            }
        }
    }
}

/// Takes the number of what was found, and the limit so far, and gives the limit from now on.
/// [`Target::In`] has none.
pub type Visit<'a> = dyn FnMut(u32, f32) -> ControlFlow<(), f32> + 'a;

/// The leaves of a tree.
pub trait Leaves<const D: usize> {
    /// The things in a leaf and a bit for each of them; `None` if the leaf is itself the thing.
    fn open<L: Lanes>(&self, leaf: u32) -> Option<(Node<D>, u8)>;
}

/// Leaves that are single boxes.
pub struct Single;

impl<const D: usize> Leaves<D> for Single {
    #[inline(always)]
    fn open<L: Lanes>(&self, _: u32) -> Option<(Node<D>, u8)> {
        None
    }
}

/// One search. An invalid target finds nothing.
pub struct Search<'a, 'v, T, const D: usize> {
    pub tree: &'a Tree<D>,
    pub leaves: &'a T,
    pub scale: Option<[f32; D]>,
    pub target: Target<D>,
    pub visit: &'a mut Visit<'v>,
}

impl<'a, 'v, const D: usize> Search<'a, 'v, Single, D> {
    /// A search of an unscaled tree of boxes.
    pub fn of_boxes(tree: &'a Tree<D>, target: Target<D>, visit: &'a mut Visit<'v>) -> Self {
        Self { tree, leaves: &Single, scale: None, target, visit }
    }
}

impl<T: Leaves<D>, const D: usize> Task for Search<'_, '_, T, D> {
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(self) -> ControlFlow<()> {
        let scale = self.scale.unwrap_or([1.0; D]);
        match self.target {
            Target::In(aabb) if aabb.is_valid() => L::enter(
                #[inline(always)]
                || self.all_in(&Region::<L, D>::new(&aabb, scale)),
            ),
            Target::Near(aabb, limit) if aabb.is_valid() && limit >= 0.0 => L::enter(
                #[inline(always)]
                || self.nearest(&Region::<L, D>::new(&aabb, scale), limit),
            ),
            Target::Along(moving, limit) if limit >= 0.0 => L::enter(
                #[inline(always)]
                || match Path::of_box(&moving, self.scale) {
                    Some(path) => self.nearest::<L>(&path, limit),
                    None => Continue(()),
                },
            ),
            _ => Continue(()),
        }
    }
}

impl<T: Leaves<D>, const D: usize> Search<'_, '_, T, D> {
    #[inline(always)]
    fn all_in<L: Lanes>(self, region: &Region<L, D>) -> ControlFlow<()> {
        self.tree.walk_in(
            region,
            #[inline(always)]
            |leaf| {
                let Some((node, used)) = self.leaves.open::<L>(leaf) else {
                    return (self.visit)(leaf, 0.0).map_continue(drop);
                };
                for lane in set_bits(region.meets(&node.planes) & used) {
                    (self.visit)(node.links[lane % LANES].index(), 0.0)?;
                }
                Continue(())
            },
        )
    }

    #[inline(always)]
    fn nearest<L: Lanes>(self, probe: &impl Probe<L, D>, limit: f32) -> ControlFlow<()> {
        self.tree.walk_nearest(
            probe,
            limit,
            #[inline(always)]
            |Reached { number: leaf, .. }, mut limit| {
                let Some((node, used)) = self.leaves.open::<L>(leaf) else {
                    return (self.visit)(leaf, limit);
                };
                let (measures, found) = probe.measure(&node.planes, limit);
                let mut bits = found.bits() & used;
                while bits != 0 {
                    let lane = Mask::from_bits(bits).select(-measures, f32::NEG_INFINITY);
                    let lane = lane.lane_of_greatest();
                    limit = (self.visit)(node.links[lane].index(), limit)?.lesser(limit);
                    bits &= !(1 << lane) & measures.le(limit).bits();
                }
                Continue(limit)
            },
        )
    }
}
