//! All pairs of a few boxes, each against eight at a time. Planning a sweep would take longer.

use collide8_geometry::{Aabb, Pair};

use super::report::{LimitReached, Reporter};
use crate::buffer::{array_at_mut, first_lanes};
use crate::kernels::Boxes;
use crate::lanes::{Ints, LANES, Lanes, Pairs, Rows, Vectors};

/// The most boxes in all.
pub const FEW: usize = 40;

/// Reports the pairs of a box of `first` and one of `second`, which may be the same set.
pub fn find_pairs<L: Lanes, const D: usize>(
    [first, second]: [&[Aabb<D>]; 2],
    mut reporter: Reporter<'_>,
) -> Result<(), LimitReached> {
    let mut found = [Pair::new(0, 0); 2 * FEW + LANES];
    let (found, reporter) = (&mut found, &mut reporter);
    L::enter(
        #[inline(always)]
        || {
            for (eight, start) in second.chunks(LANES).zip((0..).step_by(LANES)) {
                let indices = Ints::<L>::counting_from(start as u32);
                let loaded = indices.lesser((start + eight.len() - 1) as u32).to_array();
                let others = Boxes::<L, D>::read(&Rows::of::<L, _>(second, &loaded).fields());
                let (valid, mut len) = (others.is_valid().bits() & first_lanes(eight.len()), 0);
                let within_one_set = reporter.rules.within_one_set;
                let own = if within_one_set { &first[..start + eight.len()] } else { first };
                for (index, aabb) in own.iter().enumerate().filter(|(_, aabb)| aabb.is_valid()) {
                    let own =
                        Boxes { min: Vectors::splat(aabb.min()), max: Vectors::splat(aabb.max()) };
                    let earlier =
                        if within_one_set { (index + 1).saturating_sub(start) } else { 0 };
                    let bits = own.meets(others).bits() & valid & !first_lanes(earlier);
                    let pairs = Pairs { a: Ints::splat(index as u32), b: indices.packed(bits) };
                    *array_at_mut(found, len) = pairs.to_array();
                    len += bits.count_ones() as usize;
                    if len > 2 * FEW {
                        reporter.report(&mut found[..core::mem::take(&mut len)])?;
                    }
                }
                reporter.report(&mut found[..len])?;
            }
            reporter.count()
        },
    )
}
