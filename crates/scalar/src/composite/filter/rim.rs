//! The way out of a gap that is too narrow for the body.

use alloc::vec::Vec;

use collide8_geometry::internal::math::Real;

use super::neighbours::Surroundings;
use crate::composite::pair::{Contact, PiecePair};
use crate::composite::pinch::{FAR_SIDE, RIM_DEPTH};
use crate::convex::{Dim, Dimension};
use crate::precise::vector::Wide;

impl<'a, const D: usize> Surroundings<'a, D>
where
    Dim<D>: Dimension<D>,
{
    /// The contact of least depth on the rim of a gap, if the push of `contact` leads into its far side.
    pub fn over_rim(&self, pair: &PiecePair<'_, D>, contact: &Contact<D>) -> Option<Contact<D>> {
        let reach = FAR_SIDE * pair.body.span;
        let far = self.side(-contact.normal, reach);
        let room = far.iter().map(|it| it.1).reduce(f64::lesser)?;
        if contact.depth <= room + 2.0 * pair.tolerance {
            return None;
        }
        let mut best = None::<Contact<D>>;
        for (side, pairs) in
            [(contact.normal, self.side(contact.normal, reach)), (-contact.normal, far)]
        {
            let mut try_normal = |normal: Wide<D>| {
                let pairs = pairs.iter().map(|it| &it.0);
                let highest = pairs.max_by(|a, b| a.depth(normal).total_cmp(&b.depth(normal)));
                let limit = best.map_or(RIM_DEPTH * pair.body.span, |it| it.depth - pair.tolerance);
                if let Some(highest) = highest.filter(|it| it.depth(normal) < limit) {
                    best = Some(highest.on_rim(normal, side, contact.witness));
                }
            };
            pairs.iter().for_each(|(pair, _)| pair.for_each_normal_across(side, &mut try_normal));
        }
        best
    }

    /// The pairs that push along `normal` or would within `reach`, and the gap of each.
    fn side(&self, normal: Wide<D>, reach: f64) -> Vec<(PiecePair<'a, D>, f64)> {
        let pressed = Surroundings::new(&self.scene.moved(normal * -reach), 0.0).pairs(0.0);
        let released = |pair: PiecePair<'a, D>| {
            Some((pair.moved(normal * reach), reach - pair.depth_on_side(normal)?))
        };
        pressed.into_iter().filter_map(released).collect()
    }
}
