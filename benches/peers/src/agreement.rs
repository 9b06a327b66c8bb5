//! How far the answers of two sides agree.

use collide8::Pair;

use crate::sides::Verdict;

/// How far off a peer may be without differing. It allows for their slop of 5 mm.
pub const PEER_TOLERANCE: f32 = 0.01;
pub const OUR_TOLERANCE: f32 = 0.001;

/// The pairs that are missing, extra or repeated, as a share of the sorted `expected` ones.
pub fn differing_pairs(found: &[Pair], expected: &[Pair]) -> f64 {
    let key = |pair: &Pair| u64::from(pair.a.min(pair.b)) << 32 | u64::from(pair.a.max(pair.b));
    let mut found: Vec<u64> = found.iter().map(key).collect();
    found.sort_unstable();
    let mut rest = found.iter().peekable();
    let is_found = |wanted: &u64| {
        while rest.next_if(|&key| key < wanted).is_some() {}
        rest.next_if_eq(&wanted).is_some()
    };
    let shared = expected.iter().map(key).filter(is_found).count();
    (found.len() + expected.len() - 2 * shared) as f64 / expected.len() as f64
}

/// The share of the `expected` verdicts that are not found to within `tolerance`.
pub fn differing_verdicts(found: &[Verdict], expected: &[Verdict], tolerance: f32) -> f64 {
    let agrees = |both: &(&Verdict, &Verdict)| match both {
        (Some(found), Some(expected)) => (found - expected).abs() <= tolerance,
        (found, expected) => found == expected,
    };
    1.0 - found.iter().zip(expected).filter(agrees).count() as f64 / expected.len() as f64
}

/// Whether two fractions are equal to within a relative `tolerance`. Two misses are.
pub fn agree(found: f32, expected: f32, tolerance: f32) -> bool {
    found == expected || (found - expected).abs() <= tolerance * found.min(expected)
}
