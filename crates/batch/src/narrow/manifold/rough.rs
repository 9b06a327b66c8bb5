//! Moving contact points from the planes of bases to the true surfaces of their hulls.
//!
//! Clipping takes a base for one flat face. That is exact at its own vertices, and off by up to its
//! thickness elsewhere.

use collide8_geometry::internal::shapes::base_of;

use super::candidates::{Candidates, View};
use super::support_edge::{EDGE, FACE};
use super::support_face::SupportFaces;
use crate::lanes::{Floats, LANES, Lanes, Mask, set_bits};
use crate::narrow::block::Block;

/// Corrects the candidates of the lanes where a base is thicker than rounding, if there are any.
#[inline(always)]
pub fn settle<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    view: &View<L, D>,
    faces: &[SupportFaces<L, D>; 2],
    candidates: &mut Candidates<L>,
) {
    let mut are_rough = [Mask::none(); 2];
    for side in 0..2 {
        are_rough[side] =
            block.live & faces[side].exists & faces[side].thickness.gt(block.tolerance);
    }
    if (are_rough[0] | are_rough[1]).any() {
        settle_rough(block, view, faces, &are_rough, candidates);
    }
}

#[cold]
fn settle_rough<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    view: &View<L, D>,
    faces: &[SupportFaces<L, D>; 2],
    are_rough: &[Mask<L>; 2],
    candidates: &mut Candidates<L>,
) {
    L::enter(
        #[inline(always)]
        || {
            let directions = [view.normal, block.rotation.unrotate(-view.normal)];
            candidates.raise_surfaces(
                are_rough[0] | are_rough[1],
                #[inline(always)]
                |middle, gap, id| {
                    let (middle, half_gap) = (view.unproject(middle), view.normal * (gap * 0.5));
                    let on_b = block.rotation.unrotate(middle + half_gap - block.translation);
                    let sides = [(&block.a, middle - half_gap, id >> 16), (&block.b, on_b, id)];
                    let mut rises = [[0.0; LANES]; 2];
                    for (side, (cores, point, feature)) in sides.iter().enumerate() {
                        let is_vertex = (*feature & (EDGE | FACE)).eq(0);
                        for lane in set_bits((are_rough[side] & gap.eq(gap) & !is_vertex).bits()) {
                            let (hull, face) = (cores.polytopes[lane], faces[side].indices[lane]);
                            let Some(base) = base_of(hull.hull(), face) else { continue };
                            let ray =
                                [point.lane(lane).resized(), directions[side].lane(lane).resized()];
                            rises[side][lane] = hull.rise_of_base::<L>(
                                &base,
                                ray,
                                2.0 * block.tolerance.lane(lane),
                            );
                        }
                    }
                    [Floats::new(rises[0]), Floats::new(rises[1])]
                },
            );
        },
    );
}
