//! The way out of a gap that is too narrow for the body.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Wide};
use collide8_scalar::internal::{Contact, FAR_SIDE, PiecePair, RIM_DEPTH};
use collide8_scalar::{Dim, Dimension};

use super::correct::Corrector;

/// The most normals that are tried on one side. A straight rim has one.
const MAX_NORMALS: usize = 16;

impl<const D: usize> Corrector<'_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The contact of least depth on the rim of a gap, if the push of `contact` leads into its far side.
    #[inline(never)]
    pub fn over_rim(&self, contact: &Contact<D>) -> Option<Contact<D>> {
        let (pair, mut room) = (&self.pair, f64::MAX);
        self.for_each_on_side(-contact.normal, &mut |_, gap| room = room.lesser(gap));
        if contact.depth <= room + 2.0 * pair.tolerance {
            return None;
        }
        let limit = RIM_DEPTH * pair.body.span;
        let near = self.least_across(contact.normal, contact.witness, limit);
        let limit = near.map_or(limit, |near| near.depth - pair.tolerance);
        self.least_across(-contact.normal, contact.witness, limit).or(near)
    }

    /// The contact of least depth below `limit` that parts the body from all of one side.
    #[cold]
    fn least_across(&self, side: Wide<D>, near: Wide<D>, limit: f64) -> Option<Contact<D>> {
        let mut normals = ArrayVec::<(Wide<D>, f64), MAX_NORMALS>::new();
        self.for_each_on_side(side, &mut |pair, _| {
            pair.for_each_normal_across(side, |normal| {
                let is_new = normals.iter().all(|(old, _)| (*old - normal).length() > 1e-6);
                if is_new && !normals.is_full() && pair.depth(normal) < limit {
                    normals.push((normal, 0.0));
                }
            });
        });
        self.for_each_on_side(side, &mut |pair, _| {
            normals
                .iter_mut()
                .for_each(|(normal, depth)| *depth = pair.depth(*normal).greater(*depth));
        });
        let least =
            normals.into_iter().filter(|it| it.1 < limit).min_by(|a, b| a.1.total_cmp(&b.1));
        let ((normal, depth), mut rim) = (least?, None);
        self.for_each_on_side(side, &mut |pair, _| {
            if pair.depth(normal) == depth {
                rim = Some(pair.on_rim(normal, side, near));
            }
        });
        rim
    }

    /// Visits the pairs that push along `normal` or nearly touch so, and the gap of each.
    fn for_each_on_side(&self, normal: Wide<D>, visit: &mut dyn FnMut(&PiecePair<'_, D>, f64)) {
        let reach = FAR_SIDE * self.pair.body.span;
        self.level.moved(normal * -reach).for_each_pair(&mut |pair| {
            if let Some(depth) = pair.depth_on_side(normal) {
                visit(&pair.moved(normal * reach), reach - depth);
            }
        });
    }
}
