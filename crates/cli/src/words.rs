//! Numbers and text as messages show them.

use std::time::Duration;

use indicatif::HumanCount;

/// "1 box" or "4,221 boxes".
pub fn counted(count: usize, singular: &str) -> String {
    let ending = match count {
        1 => "",
        _ if singular.ends_with('x') => "es",
        _ => "s",
    };
    format!("{} {singular}{ending}", HumanCount(count as u64))
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1e3)
}

/// What a ball is called in this dimension.
pub fn ball_noun(dimension: usize) -> &'static str {
    if dimension == 2 { "circle" } else { "sphere" }
}
