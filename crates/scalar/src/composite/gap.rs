//! Overlap and distance, over every pair of pieces.

use collide8_geometry::{Distance, DistanceOptions, PairCache, QueryError};

use super::pair::PiecePair;
use super::scene::Scene;
use crate::convex::{find_distance_with, find_overlap};

/// Whether any two pieces touch.
pub fn any_overlap<const D: usize>(scene: &Scene<'_, D>) -> Result<bool, QueryError> {
    for body in scene.body().pieces() {
        let region = scene.level().box_around(|axis| body.extent(axis), 0.0);
        for level in scene.level().pieces_in(region) {
            let pair = scene.pair(level, body);
            let [a, b] = scene.ordered(&pair);
            if find_overlap(a.form.shape(), &a.pose, b.form.shape(), &b.pose)? {
                return Ok(true);
            }
        }
    }
    Ok(scene.buried_by_all().is_some())
}

/// The narrowest gap between any two pieces.
pub fn least_gap<const D: usize>(
    scene: &Scene<'_, D>,
    options: &DistanceOptions,
) -> Result<Option<Distance<D>>, QueryError> {
    options.validate()?;
    if let Some(buried) = scene.buried_by_all() {
        return Ok(Some(buried.gap(scene)));
    }
    let mut least = None::<Distance<D>>;
    for pair in every_pair(scene) {
        let [a, b] = scene.ordered(&pair);
        let options = options.with_cutoff(least.map_or(options.cutoff(), |gap| gap.distance()));
        let cache = &mut PairCache::default();
        let gap =
            find_distance_with(a.form.shape(), &a.pose, b.form.shape(), &b.pose, &options, cache)?;
        if let Some(gap) =
            gap.filter(|gap| least.is_none_or(|least| gap.distance() < least.distance()))
        {
            least = Some(scene.report(gap, a.pose.position(), [a.part, b.part]));
            if gap.distance() == 0.0 {
                break;
            }
        }
    }
    Ok(least)
}

fn every_pair<'a, const D: usize>(scene: &Scene<'a, D>) -> impl Iterator<Item = PiecePair<'a, D>> {
    let against = move |body| scene.level().pieces().map(move |level| scene.pair(level, body));
    scene.body().pieces().flat_map(against)
}
