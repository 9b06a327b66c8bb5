//! The pieces of a small compound as rounded boxes, which lanes test all at once.
//!
//! A rounded box holds a ball or an unturned box exactly, so few pieces pass that do not touch.

use alloc::vec::Vec;
use core::array::from_fn;

use collide8_geometry::Compound;
use collide8_geometry::internal::math::{Matrix, Real, Vector, magnitude};
use collide8_geometry::internal::shapes::leaves_of;

use crate::lanes::{Floats, LANES, Lanes, Vectors};

/// The most pieces, each of which has a bit in a set.
const MAX_PIECES: usize = u32::BITS as usize;

/// The points within `radius` of an axis-aligned box.
#[derive(Clone, Copy)]
pub struct RoundedBox<const D: usize> {
    pub center: Vector<D>,
    pub half: Vector<D>,
    pub radius: f32,
}

/// Eight of them. A spare lane has a radius of NaN.
struct Block<const D: usize> {
    center: [[f32; LANES]; D],
    half: [[f32; LANES]; D],
    radius: [f32; LANES],
}

pub struct ChildBoxes<const D: usize> {
    pub boxes: Vec<RoundedBox<D>>,
    blocks: Vec<Block<D>>,
    /// For each piece, a bit for each other that may touch it.
    pub neighbours: Vec<u32>,
    /// How far any reaches from the compound's position, along an axis.
    pub reach: f32,
}

impl<const D: usize> ChildBoxes<D> {
    /// `None` for a compound of too many pieces.
    pub fn of(compound: &Compound<D>) -> Option<Self> {
        let leaves = Some(leaves_of(compound)).filter(|leaves| leaves.len() <= MAX_PIECES)?;
        let boxes: Vec<_> = (leaves.iter())
            .map(|leaf| {
                let radius = leaf.shape.view().solid().map_or(0.0, |solid| solid.radius as f32);
                let half = Vector(leaf.bounds.half_extents()).map(|x| (x - radius).greater(0.0));
                RoundedBox { center: Vector(leaf.bounds.center()), half, radius }
            })
            .collect();
        let corners = [compound.local_bounds().min(), compound.local_bounds().max()];
        let [low, high] = corners.map(|corner| magnitude(Vector(corner).widened()) as f32);
        let reach = low.greater(high);
        let neighbours_of = |own: usize| {
            let others = (0..boxes.len()).filter(|&other| other != own);
            let near = others.filter(|&other| boxes[own].gap_to(&boxes[other]) <= 1e-3 * reach);
            near.fold(0, |bits, other| bits | 1 << other)
        };
        let neighbours = (0..boxes.len()).map(neighbours_of).collect();
        let blocks = boxes.chunks(LANES).map(Block::of).collect();
        Some(Self { boxes, blocks, neighbours, reach })
    }

    /// A bit for each piece that may be within `distance` of another box, whose centre and `axes` are in
    /// the compound's frame. The gap is bounded along the axes of both.
    #[inline(always)]
    pub fn near_box<L: Lanes>(
        &self,
        other: &RoundedBox<D>,
        axes: &Matrix<D>,
        distance: f32,
    ) -> u32 {
        let spread = Matrix(axes.0.map(|axis| axis.map(f32::abs)));
        let (other_half, mut bits) = (Vectors::<L, D>::splat(spread.rotate(other.half).0), 0);
        for (index, block) in self.blocks.iter().enumerate() {
            let (offset, half) =
                (load(&block.center) - Vectors::splat(other.center.0), load(&block.half));
            let along_other = Vectors::<L, D>::from_fn(
                #[inline(always)]
                |k| {
                    let own_half = half.dot(Vectors::splat(spread.0[k].0));
                    offset.dot(Vectors::splat(axes.0[k].0)).abs() - own_half - other.half[k]
                },
            );
            let square = outside(offset.abs() - half - other_half).greater(outside(along_other));
            let most = Floats::new(block.radius) + (other.radius + distance);
            bits |= u32::from(square.le(most * most).bits()) << (LANES * index);
        }
        bits
    }

    /// The same for a point.
    #[inline(always)]
    pub fn near_point<L: Lanes>(&self, point: Vector<D>, distance: f32) -> u32 {
        let mut bits = 0;
        for (index, block) in self.blocks.iter().enumerate() {
            let offset = load::<L, D>(&block.center) - Vectors::splat(point.0);
            let most = Floats::new(block.radius) + distance;
            let is_near = outside(offset.abs() - load(&block.half)).le(most * most);
            bits |= u32::from(is_near.bits()) << (LANES * index);
        }
        bits
    }
}

impl<const D: usize> RoundedBox<D> {
    fn gap_to(&self, other: &Self) -> f32 {
        let gaps = (self.center - other.center).map(f32::abs) - self.half - other.half;
        gaps.map(|gap| gap.greater(0.0)).length() - self.radius - other.radius
    }
}

impl<const D: usize> Block<D> {
    fn of(boxes: &[RoundedBox<D>]) -> Self {
        let column = |field: &dyn Fn(&RoundedBox<D>) -> f32| {
            from_fn(|lane| boxes.get(lane).map_or(f32::NAN, field))
        };
        Self {
            center: from_fn(|k| column(&|it| it.center[k])),
            half: from_fn(|k| column(&|it| it.half[k])),
            radius: column(&|it| it.radius),
        }
    }
}

/// The squared distance between boxes with these gaps along their axes.
#[inline(always)]
fn outside<L: Lanes, const D: usize>(gaps: Vectors<L, D>) -> Floats<L> {
    gaps.greater(Vectors::zero()).length_squared()
}

#[inline(always)]
fn load<L: Lanes, const D: usize>(columns: &[[f32; LANES]; D]) -> Vectors<L, D> {
    Vectors::from_fn(
        #[inline(always)]
        |k| Floats::new(columns[k]),
    )
}
