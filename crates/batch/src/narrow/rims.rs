//! The support points of eight cones or cylinders.
//!
//! A rim is taken as a polygon of 32,764 corners, which is within a sixteenth of an epsilon of its circle.
//! So its points have numbers as a polytope's vertices do, and GJK can keep, compare and cache them. The
//! corners are evenly spread on the square |x| + |z| = 1, which needs no trigonometry.

use crate::lanes::{Floats, Ints, Lanes, Mask, Vectors};

/// The corners in a quarter of a rim.
const QUARTER: f32 = 8191.0;
/// A number has the place along x above two flags.
const IS_TOP: u32 = 1;
const IS_BEHIND: u32 = 2;
pub const LAST: u32 = (2 * QUARTER as u32) << 2 | IS_BEHIND | IS_TOP;

/// The radius at the bottom, the half height, and the radius at the top.
pub type Sizes<L> = Vectors<L, 3>;

/// The corner that is farthest along `direction`, and its number.
pub fn support<L: Lanes>(sizes: &Sizes<L>, direction: &Vectors<L, 3>) -> (Vectors<L, 3>, Ints<L>) {
    L::enter(
        #[inline(always)]
        || {
            let ([x, y, z], [bottom, half_height, top]) = (direction.0, sizes.0);
            let share = (x / (x.abs() + z.abs())).clamped(-1.0, 1.0);
            let (place, is_behind) = ((share * QUARTER + (QUARTER + 0.5)).truncate(), z.lt(0.0));
            let outward = outward(place, is_behind);
            let across = x * outward[0] + z * outward[1];
            let is_top = ((top - bottom) * across + half_height * y * 2.0).ge(0.0);
            let flags = Ints::splat(IS_BEHIND).only(is_behind) | Ints::splat(IS_TOP).only(is_top);
            (corner(sizes, outward, is_top), place << 2 | flags)
        },
    )
}

/// The corner with this number, which is at most [`LAST`].
pub fn vertex<L: Lanes>(sizes: &Sizes<L>, number: &Ints<L>) -> Vectors<L, 3> {
    L::enter(
        #[inline(always)]
        || {
            let (is_behind, is_top) = (!(*number & IS_BEHIND).eq(0), !(*number & IS_TOP).eq(0));
            corner(sizes, outward(*number >> 2, is_behind), is_top)
        },
    )
}

/// The unit vector from the axis to a corner, in x and z.
#[inline(always)]
fn outward<L: Lanes>(place: Ints<L>, is_behind: Mask<L>) -> [Floats<L>; 2] {
    let x = place.to_floats() - QUARTER;
    let z = (x.abs() - QUARTER).negated_where(!is_behind);
    let length = (x * x + z * z).sqrt();
    [x / length, z / length]
}

#[inline(always)]
fn corner<L: Lanes>(sizes: &Sizes<L>, [x, z]: [Floats<L>; 2], is_top: Mask<L>) -> Vectors<L, 3> {
    let radius = is_top.select(sizes[2], sizes[0]);
    Vectors([x * radius, sizes[1].negated_where(!is_top), z * radius])
}
