//! Which way three points turn, exactly, by Shewchuk's expansions.

use core::cmp::Ordering;

use arrayvec::ArrayVec;

use crate::math::wide::wide;

/// Points are compared by x and then by y, as if the plane were sheared a little. So no edge is upright.
pub type Point = [f32; 2];

/// `Greater` if the path from `a` by `b` to `c` turns left, and `Less` if it turns right.
pub fn turn(a: Point, b: Point, c: Point) -> Ordering {
    let [a, b, c] = [a, b, c].map(wide);
    let (left, right) = ((b[0] - a[0]) * (c[1] - a[1]), (b[1] - a[1]) * (c[0] - a[0]));
    if (left - right).abs() > 4.0 * f64::EPSILON * (left.abs() + right.abs()) {
        return left.total_cmp(&right);
    }
    // The product of two `f32`s is exact in `f64`.
    let terms = [(a, b), (b, c), (c, a)].map(|(p, q)| [p[0] * q[1], -p[1] * q[0]]);
    sign_of_sum(terms.as_flattened())
}

fn sign_of_sum(terms: &[f64]) -> Ordering {
    // These add up to the terms so far. They grow in size, and share no binary digit.
    let mut expansion = ArrayVec::<f64, 6>::new();
    for &term in terms {
        let mut carry = term;
        for part in &mut expansion {
            let sum = carry + *part;
            let taken = sum - carry;
            (*part, carry) = ((carry - (sum - taken)) + (*part - taken), sum);
        }
        expansion.push(carry);
    }
    expansion.iter().rfind(|&&part| part != 0.0).map_or(Ordering::Equal, |it| it.total_cmp(&0.0))
}
