//! Eight boxes side by side, and what each stands for.

use core::array::from_fn;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::Real;

use crate::lanes::{Ints, LANES, Lanes};

/// What is inside one box of a node: another node, a leaf, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(pub(super) u32);

impl Link {
    pub const NONE: Self = Self(u32::MAX);
    const LEAF: u32 = 1 << 31;

    pub fn to_node(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn to_leaf(index: u32) -> Self {
        Self(index | Self::LEAF)
    }

    #[inline(always)]
    pub fn is_node(self) -> bool {
        self.0 < Self::LEAF
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        !self.is_node() && self != Self::NONE
    }

    /// The number of the node or the leaf.
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 & !Self::LEAF
    }
}

/// One lane of one node.
#[derive(Clone, Copy)]
pub struct Slot(pub u32);

impl Slot {
    #[inline(always)]
    pub fn new(node: u32, lane: usize) -> Self {
        Self(node * LANES as u32 + lane as u32)
    }

    #[inline(always)]
    pub fn node(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// For each axis, the low planes and then the high planes of eight boxes.
pub type Planes<const D: usize> = [[[f32; LANES]; 2]; D];

/// Up to eight children. Every box is valid or [`Aabb::EMPTY`], so no plane is NaN.
#[derive(Clone, Debug, PartialEq)]
#[repr(C, align(32))]
pub struct Node<const D: usize> {
    pub planes: Planes<D>,
    pub links: [Link; LANES],
}

impl<const D: usize> Node<D> {
    pub const EMPTY: Self = Self {
        planes: [[[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]]; D],
        links: [Link::NONE; LANES],
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb<D> {
        let corner = |side: usize| from_fn::<_, D, _>(|k| self.planes[k][side][lane]);
        Aabb::new(corner(0), corner(1))
    }

    #[inline]
    pub fn set(&mut self, lane: usize, aabb: &Aabb<D>) {
        let aabb = if aabb.is_valid() { aabb } else { &Aabb::EMPTY };
        for k in 0..D {
            (self.planes[k][0][lane], self.planes[k][1][lane]) = (aabb.min()[k], aabb.max()[k]);
        }
    }

    /// The links. With `own_number`, each leaf goes by the number of its [`Slot`].
    #[inline(always)]
    pub fn links_in_lanes<L: Lanes>(&self, own_number: Option<u32>) -> Ints<L> {
        let links = Ints::<L>::from_fn(
            #[inline(always)]
            |lane| self.links[lane].0,
        );
        let Some(node) = own_number else { return links };
        let slots = Ints::counting_from(Link::to_leaf(Slot::new(node, 0).0).0);
        (links & Link::LEAF).eq(0).select_ints(links, slots)
    }

    /// The box around all eight.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        let min: [f32; D] = from_fn(|k| fold(self.planes[k][0], f32::lesser));
        Aabb::new(min, from_fn(|k| fold(self.planes[k][1], f32::greater)))
    }
}

/// Combines eight values by halves, which the compiler does four at a time.
#[inline(always)]
fn fold(values: [f32; LANES], combine: impl Fn(f32, f32) -> f32) -> f32 {
    let [a, b, c, d] = from_fn(|i| combine(values[i], values[i + 4]));
    combine(combine(a, c), combine(b, d))
}

/// Whether `inner` is within `outer`. An empty box is within any.
#[inline]
pub fn holds<const D: usize>(outer: &Aabb<D>, inner: &Aabb<D>) -> bool {
    (0..D).fold(true, |all, k| {
        all & (outer.min()[k] <= inner.min()[k]) & (inner.max()[k] <= outer.max()[k])
    })
}
