//! Sweeping each row of a grid against itself and the rows after it.

use core::ops::Range;

use collide8_geometry::Ball;

use super::found::Found;
use super::grid::Grid;
use super::sorted::Sorted;
use crate::buffer::{array_at, first_lanes};
use crate::columns::Contacts;
use crate::kernels::{Balls, Kernel, Touch};
use crate::lanes::{Floats, Ints, LANES, Lanes, Numbered, Pairs, Rows, Vectors};

/// Adds the contacts whose earlier ball is in one of `rows`.
pub fn sweep<L: Lanes, const D: usize>(
    grid: &Grid<D>,
    sorted: &Sorted<D>,
    rows: Range<usize>,
    found: &mut Found,
    contacts: &mut Contacts<D>,
) {
    let (width, layer) = (grid.cells[0] as usize, grid.cells[1] as usize);
    let later_rows = &[1, layer - 1, layer, layer + 1][..if D == 2 { 1 } else { 4 }];
    let (balls, start) = (&sorted.balls[..], |cell: usize| sorted.starts[cell] as usize);
    L::enter(
        #[inline(always)]
        || {
            let mut len = 0;
            for row in rows {
                // A row that has balls has an empty border, so every cell that is named here exists.
                let end = start((row + 1) * width - 1);
                for first in (start(row * width)..end).step_by(LANES) {
                    let eight: &[_; LANES] = array_at(balls, first);
                    let own = Balls::<L, D>::read(&Rows::of_eight(eight).fields());
                    let (present, places) =
                        (first_lanes(end - first), Ints::<L>::counting_from(first as u32));
                    let [left, right] = [0, (end - first).min(LANES) - 1]
                        .map(|lane| grid.cell_in_row(eight[lane].item.center()[0]));
                    for offset in 0..=later_rows.len() {
                        let other_row =
                            if offset == 0 { row } else { row + later_rows[offset - 1] };
                        let cell = other_row * width;
                        let from = if offset == 0 { first + 1 } else { start(cell + left - 1) };
                        let others = from..start(cell + (right + 2).min(width - 1));
                        // Within the row, each ball meets only those before it.
                        let mut lanes: u32 = if offset == 0 { 1 } else { u32::MAX };
                        for (place, other) in others.clone().zip(&balls[others]) {
                            if len >= Found::CAPACITY - LANES {
                                add_contacts::<L, D>(
                                    balls,
                                    found,
                                    core::mem::take(&mut len),
                                    contacts,
                                );
                            }
                            let other = Balls {
                                center: Vectors::splat(other.item.center()),
                                radius: Floats::splat(other.item.radius()),
                            };
                            let bits = own.reaches(other).bits() & present & lanes as u8;
                            len = found.write(
                                len,
                                places.packed(bits),
                                Ints::splat(place as u32),
                                bits,
                            );
                            lanes = lanes << 1 | 1;
                        }
                    }
                }
            }
            add_contacts::<L, D>(balls, found, len, contacts);
        },
    );
}

/// Computes the contacts of the first `len` pairs of places in `found`.
#[cold]
fn add_contacts<L: Lanes, const D: usize>(
    balls: &[Numbered<Ball<D>>],
    found: &mut Found,
    len: usize,
    contacts: &mut Contacts<D>,
) {
    L::enter(
        #[inline(always)]
        || {
            found.write::<L>(len, Ints::splat(0), Ints::splat(0), 0);
            for first in (0..len).step_by(LANES) {
                let mut a = Rows::of::<L, _>(balls, array_at(&found.a, first)).fields::<L>();
                let mut b = Rows::of::<L, _>(balls, array_at(&found.b, first)).fields::<L>();
                let (number_a, number_b) = (a[D + 1].to_bits(), b[D + 1].to_bits());
                let lower = number_a.lesser(number_b);
                for k in 0..=D {
                    let in_order = lower.eq(number_a);
                    (a[k], b[k]) = (in_order.select(a[k], b[k]), in_order.select(b[k], a[k]));
                }
                let (_, values) = <Touch as Kernel<Ball<D>, Ball<D>>>::test(Touch, &a, &b);
                contacts.push_lanes(
                    first_lanes(len - first),
                    Pairs { a: lower, b: number_a ^ number_b ^ lower },
                    &values,
                );
            }
        },
    );
}
