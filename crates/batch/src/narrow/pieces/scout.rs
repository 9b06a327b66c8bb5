//! Bringing into cache what the searches of the next pairs will read.
//!
//! A search in a large level waits for one node after another. Those of different pairs do not
//! depend on each other, so taking them down a level in turn makes the waits overlap.

use arrayvec::ArrayVec;
use collide8_geometry::{Aabb, Pose};

use crate::bvh::Link;
use crate::lanes::Lanes;
use crate::narrow::block::Collider;

/// How many pairs are scouted together.
pub const PARTY: usize = 16;
/// The tree of fewer pieces than this stays in cache by itself.
const FEWEST_PIECES: u32 = 8192;

/// Changes no answer.
pub fn scout<L: Lanes, const D: usize>(pairs: &[(usize, [Collider<'_, D, Pose<D>>; 2])]) {
    let mut ways = ArrayVec::<_, PARTY>::new();
    for &(_, [a, b]) in pairs {
        let [(level, frame), (body, pose)] = if a.0.kind < b.0.kind { [b, a] } else { [a, b] };
        if let Some(tree) = level.prepared()
            && tree.large().piece_count() >= FEWEST_PIECES
        {
            let center = frame.inverse_transform_point(pose.position());
            ways.push((tree, Aabb::from_center(center, [body.reach(); D]), Link::to_node(0)));
        }
    }
    L::enter(
        #[inline(always)]
        || {
            while ways.iter().any(|way| way.2.is_node()) {
                for (tree, aabb, link) in &mut ways {
                    if link.is_node() {
                        *link = tree.step_towards::<L>(aabb, *link);
                    }
                }
            }
        },
    );
}
