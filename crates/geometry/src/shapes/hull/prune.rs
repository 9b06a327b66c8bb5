//! Telling a hull's corners from the points that rounding pushed out of its faces and edges.

use alloc::vec;
use alloc::vec::Vec;

use super::grid::Site;
use super::outline::outline;
use super::quickhull::{Facet, largest_first};

/// Splits the surface into patches no thicker than `thickness`, and keeps the corners of each
/// one's outline. A dropped vertex is then within `thickness` across its patch, and `tolerance`
/// along it, of the hull of those that stay.
pub fn corners(sites: &[Site], facets: &[Facet], thickness: f64, tolerance: f64) -> Vec<Site> {
    let mut is_taken = vec![false; facets.len()];
    let mut is_corner = vec![false; sites.len()];
    let (mut stack, mut patch) = (Vec::new(), Vec::new());
    for seed in largest_first(facets) {
        if is_taken[seed] {
            continue;
        }
        let (origin, normal) = (sites[facets[seed].corners[0]], facets[seed].normal.unit());
        let is_level =
            |&corner: &usize| sites[corner].offset_from(origin).dot(normal) >= -thickness;
        is_taken[seed] = true;
        stack.push(seed);
        patch.clear();
        while let Some(facet) = stack.pop() {
            patch.extend(facets[facet].corners.map(|corner| sites[corner]));
            for neighbour in facets[facet].neighbours {
                if !is_taken[neighbour] && facets[neighbour].corners.iter().all(is_level) {
                    is_taken[neighbour] = true;
                    stack.push(neighbour);
                }
            }
        }
        for corner in outline(&patch, normal, tolerance) {
            is_corner[corner.index as usize] = true;
        }
    }
    sites.iter().copied().filter(|site| is_corner[site.index as usize]).collect()
}
