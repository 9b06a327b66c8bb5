//! How far reused contacts are from exact ones.

use std::fmt;

use collide8::{ContactPair, Manifold, World};

/// The differences of each pair's deepest manifolds.
#[derive(Default)]
pub struct Errors {
    separations: Vec<f32>,
    /// Between the normals.
    degrees: Vec<f32>,
    /// The pairs that have a manifold in only one of the worlds.
    unmatched: usize,
}

impl Errors {
    /// Compares two worlds that have had the same calls.
    pub fn add<const D: usize>(&mut self, reusing: &World<D>, exact: &World<D>) {
        let mut matched = 0;
        for contact in exact.contacts() {
            let other = reusing.contact(contact.a().handle(), contact.b().handle());
            let other = other.expect("the handles are the same").and_then(deepest);
            let Some((right, found)) = deepest(contact).zip(other) else { continue };
            let cosine: f32 = (0..D).map(|k| right.normal()[k] * found.normal()[k]).sum();
            self.separations.push((right.separation() - found.separation()).abs());
            self.degrees.push(cosine.min(1.0).acos().to_degrees());
            matched += 1;
        }
        let count = |world: &World<D>| world.contacts().filter_map(deepest).count();
        self.unmatched += count(reusing) + count(exact) - 2 * matched;
    }
}

fn deepest<const D: usize>(contact: ContactPair<'_, D>) -> Option<Manifold<D>> {
    contact.manifolds().min_by(|a, b| a.separation().total_cmp(&b.separation()))
}

/// The median, the 99th percentile and the greatest.
fn quantiles(values: &[f32]) -> [f32; 3] {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f32::total_cmp);
    [50, 99, 100].map(|percent| sorted[(sorted.len() - 1) * percent / 100])
}

impl fmt::Display for Errors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, percentile, most] = quantiles(&self.separations);
        let degrees = quantiles(&self.degrees)[1];
        let unmatched = 100.0 * self.unmatched as f64 / self.separations.len() as f64;
        write!(
            formatter,
            "separations are off by {median:.6} in the median, {percentile:.5} at the 99th percentile and \
             {most:.4} at most; normals by {degrees:.1} degrees at the 99th percentile; \
             {unmatched:.2}% of the pairs differ"
        )
    }
}
