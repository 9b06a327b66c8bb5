//! The contact of the body with one facet: where it acts, and whether a neighbour hides it.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Manifold, Pose};
use collide8_scalar::internal::{Form, find_manifold};
use collide8_scalar::{Dim, Dimension};

use super::block::FEW_BLOCKS;
use super::select::Selection;
use crate::lanes::{Floats, LANES, Lanes, Vectors};
use crate::narrow::composite::body_core::Core;

/// A facet's block and lane.
#[derive(Clone, Copy, PartialEq)]
pub struct Place(pub u32);

impl Place {
    #[inline(always)]
    pub fn new(block: usize, lane: usize) -> Self {
        Self((block * LANES + lane) as u32)
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// A plane that parts the body from a facet once it has moved by its depth.
#[derive(Clone, Copy)]
pub struct Contact<const D: usize> {
    pub place: Place,
    pub normal: Vector<D>,
    pub depth: f32,
    /// The point that is this deep, unless the contact is on the facet's face.
    pub witness: Option<Vector<D>>,
}

impl<L: Lanes, const D: usize> Selection<'_, L, D> {
    /// The point of the core that is deepest along a normal.
    #[inline(always)]
    pub fn lowest(&self, normal: Vector<D>) -> Vector<D> {
        self.body.core.support::<L>(-normal).1
    }

    /// The greatest height of a facet along a normal.
    #[inline(always)]
    pub fn height(&self, place: Place, normal: Vector<D>) -> f32 {
        self.block(place).facets.load::<L>().height(Vectors::splat(normal.0)).lane(place.lane())
    }

    #[inline(always)]
    pub fn tolerance(&self, place: Place) -> f32 {
        self.block(place).facets.tolerance[place.lane()]
    }

    #[inline(always)]
    pub fn on_face(&self, place: Place) -> Contact<D> {
        let (block, lane) = (self.block(place), place.lane());
        Contact {
            place,
            normal: block.face(lane),
            depth: block.own.face_depth[lane],
            witness: None,
        }
    }

    /// Whether a facet can push along `normal`: not out of its back if it has none.
    #[inline(always)]
    pub fn can_push(&self, place: Place, normal: Vector<D>) -> bool {
        self.body.has_back || normal.dot(self.block(place).facets.front.lane(place.lane())) > -1e-3
    }

    /// Whether all the facets at a point are in the blocks, though it may be outside the core.
    #[inline]
    pub fn is_at_hand(&self, point: Vector<D>) -> bool {
        let body = self.body;
        let in_level = body.axes.rotate(point) + body.position[0];
        let is_in_region =
            (0..D).all(|k| (body.region.min()[k]..=body.region.max()[k]).contains(&in_level[k]));
        let is_in_box =
            |half: Vector<D>| (0..D).all(|k| point[k].abs() <= half[k] + 0.5 * body.slack);
        is_in_region && self.blocks.len() < FEW_BLOCKS
            || matches!(body.core, Core::Cuboid(half) if is_in_box(half))
    }

    /// How near to a point of a facet a neighbour must be to hold it.
    #[inline(always)]
    pub fn neighbour_reach(&self, place: Place) -> f32 {
        2.0 * self.tolerance(place) + 1e-4 * self.body.reach
    }

    /// Whether a facet holds a point of the one at `place`, and rises above it along `normal`.
    #[inline(always)]
    pub fn rises_at(&self, place: Place, point: Vector<D>, normal: Vector<D>) -> bool {
        L::enter(
            #[inline(always)]
            move || {
                let height =
                    self.height(place, normal).greater(point.dot(normal)) + self.tolerance(place);
                let (reach, mut hiding) = (self.neighbour_reach(place), 0);
                for block in &*self.blocks {
                    let rises =
                        block.facets.load::<L>().height(Vectors::splat(normal.0)).gt(height);
                    hiding |= (rises & block.facets.hold(point, reach)).bits() & block.present;
                }
                hiding != 0
            },
        )
    }

    /// The point of a facet that a polytope touches once it has moved by their depth. There is none if
    /// that is only a bound.
    #[inline(always)]
    pub fn locate(&self, place: Place) -> Option<Vector<D>> {
        L::enter(
            #[inline(always)]
            move || {
                let (block, lane) = (self.block(place), place.lane());
                let (normal, corners) = (block.own.normal.lane(lane), block.facets.get(lane));
                let gap = normal * (self.body.radius - block.own.depth[lane]);
                let is_on_face = block.own.on_faces >> lane & 1 == 1;
                if self.body.core.plane_blocks() == 0 {
                    return None;
                } else if is_on_face {
                    let foot = self.lowest(normal) - gap;
                    if block.facets.hold::<L>(foot, 0.0).bits() >> lane & 1 == 1 {
                        return Some(foot);
                    }
                }
                // Off its face, a triangle can touch only with the edge across from its lowest corner.
                let mut low = 0;
                for k in 1..if D == 2 { 0 } else { D } {
                    low = if corners[k].dot(normal) < corners[low].dot(normal) { k } else { low };
                }
                for side in low + 1..low + 1 + if is_on_face && D == 3 { 3 } else { 1 } {
                    let (start, end) = (corners[side % D], corners[(side + 1) % D]);
                    let tolerance = self.tolerance(place);
                    let Some([first, last]) =
                        self.part_in_core([start + gap, end + gap], 2.0 * tolerance)
                    else {
                        continue;
                    };
                    let slope = (end - start).dot(normal);
                    return Some(match () {
                        _ if (first == 0.0) & (slope < -tolerance) => start,
                        _ if (last == 1.0) & (slope > tolerance) => end,
                        _ => start + (end - start) * (0.5 * (first + last)),
                    });
                }
                None
            },
        )
    }

    /// The shares of a segment at which it enters and leaves a polytope that is wider by `slack`, by
    /// Cyrus-Beck clipping.
    #[inline(always)]
    fn part_in_core(&self, [start, end]: [Vector<D>; 2], slack: f32) -> Option<[f32; 2]> {
        let (mut enters, mut leaves) = (Floats::<L>::zero(), Floats::<L>::splat(1.0));
        for block in 0..self.body.core.plane_blocks() {
            let (normal, offset) = self.body.core.planes::<L>(block);
            let from = normal.dot(Vectors::splat(start.0)) - (offset + slack);
            let to = normal.dot(Vectors::splat(end.0)) - (offset + slack);
            let (starts_outside, ends_outside) = (!from.le(0.0), !to.le(0.0));
            let share = (starts_outside & ends_outside).select(2.0, from / (from - to));
            enters = share.only(starts_outside).greater(enters);
            leaves = ends_outside.select(share, 1.0).lesser(leaves);
        }
        let (first, last) = (enters.greatest().first(), leaves.least().first());
        (first <= last).then_some([first, last])
    }

    /// Replaces a facet's plane with the scalar crate's contact, and opens it again if that is within
    /// the margin. This is for slivers, and for a vertex that is nearest to an edge.
    #[cold]
    #[inline(never)]
    pub fn ask_scalar(&mut self, place: Place) -> Option<()>
    where
        Dim<D>: Dimension<D>,
    {
        let (body, block, lane) = (self.body, &mut self.blocks[place.block()], place.lane());
        let (corners, origin) = (block.facets.get(lane), &Pose::IDENTITY);
        let facet = Form::facet([corners[0].0, corners[1].0, corners[D - 1].0]);
        let found =
            find_manifold(facet.shape(), origin, body.shape.into(), origin, body.margin).ok()?;
        let deepest = |found: Manifold<D>| {
            let point = found.points().min_by(|a, b| a.separation().total_cmp(&b.separation()))?;
            Some((Vector(found.normal()), Vector(point.offset()), point.separation()))
        };
        let Some((normal, middle, separation)) = found.and_then(deepest) else {
            block.near &= !(1 << lane);
            return Some(());
        };
        block.own.depth[lane] = -separation;
        block.own.normal.set(lane, normal);
        block.own.witness.set(lane, middle - normal * (0.5 * separation));
        block.own.on_faces &= !(1 << lane);
        block.open |= 1 << lane;
        Some(())
    }
}
