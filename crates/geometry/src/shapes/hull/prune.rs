//! Telling a hull's corners from the points that rounding pushed out of its faces and edges.

use alloc::vec;
use alloc::vec::Vec;

use super::grid::{DIAMETER, Site};
use super::planar::planar_hull;
use super::quickhull::Facet;
use crate::math::real::Real;
use crate::math::vector::Vector;

/// Rounding tilts a small facet away from its face, so the rest of the face is looked for this
/// many thicknesses below its plane.
const SEARCH_DEPTH: f64 = 4.0;

/// Splits the surface into patches no thicker than `thickness`, and keeps the corners of each
/// one's boundary. A dropped vertex is then within `thickness` across its patch, and `tolerance`
/// along it, of the hull of those that stay.
pub fn corners(sites: &[Site], facets: &[Facet], thickness: f64, tolerance: f64) -> Vec<Site> {
    let is_taken = vec![false; facets.len()];
    let mut patch = Patch { sites, facets, is_taken, members: Vec::new() };
    let mut is_corner = vec![false; sites.len()];
    for seed in 0..facets.len() {
        if patch.is_taken[seed] {
            continue;
        }
        patch.grow(seed, SEARCH_DEPTH * thickness);
        // Most patches are one triangle, too wide to lose a corner.
        if patch.members.len() == 1 && facets[seed].twice_area > 2.0 * tolerance * DIAMETER {
            facets[seed].corners.iter().for_each(|&it| is_corner[sites[it].index as usize] = true);
            continue;
        }
        let normal = patch.mean_normal().filter(|&normal| patch.thickness(normal) <= thickness);
        let normal = normal.unwrap_or_else(|| {
            patch.release();
            patch.grow(seed, thickness);
            facets[seed].normal
        });
        if patch.vertices().all(|vertex| is_corner[vertex.index as usize]) {
            continue;
        }
        for corner in planar_hull(&patch.vertices().collect::<Vec<_>>(), normal, tolerance) {
            is_corner[corner.index as usize] = true;
        }
    }
    sites.iter().copied().filter(|site| is_corner[site.index as usize]).collect()
}

/// The latest patch, and which facets belong to any.
struct Patch<'a> {
    sites: &'a [Site],
    facets: &'a [Facet],
    is_taken: Vec<bool>,
    members: Vec<usize>,
}

impl Patch<'_> {
    /// Starts anew from `seed`, and takes the free facets that join it within `depth` of its plane.
    fn grow(&mut self, seed: usize, depth: f64) {
        let Self { sites, facets, .. } = *self;
        let (origin, normal) = (sites[facets[seed].corners[0]], facets[seed].normal);
        let is_level = |&corner: &usize| sites[corner].offset_from(origin).dot(normal) >= -depth;
        self.members.clear();
        self.members.push(seed);
        self.is_taken[seed] = true;
        let mut visited = 0;
        while let Some(&member) = self.members.get(visited) {
            visited += 1;
            for neighbour in facets[member].neighbours {
                if !self.is_taken[neighbour] && facets[neighbour].corners.iter().all(is_level) {
                    self.is_taken[neighbour] = true;
                    self.members.push(neighbour);
                }
            }
        }
    }

    /// Each as often as it is a corner of a member.
    fn vertices(&self) -> impl Iterator<Item = Site> + Clone {
        self.members.iter().flat_map(|&it| self.facets[it].corners).map(|it| self.sites[it])
    }

    fn release(&mut self) {
        for &member in &self.members {
            self.is_taken[member] = false;
        }
    }

    fn mean_normal(&self) -> Option<Vector<3, f64>> {
        let normals =
            self.members.iter().map(|&it| self.facets[it].normal * self.facets[it].twice_area);
        normals.fold(Vector::ZERO, |sum, normal| sum + normal).normalized()
    }

    fn thickness(&self, normal: Vector<3, f64>) -> f64 {
        let origin = self.sites[self.facets[self.members[0]].corners[0]];
        let heights = self.vertices().map(|vertex| vertex.offset_from(origin).dot(normal));
        heights.clone().fold(0.0, f64::greater) - heights.fold(0.0, f64::lesser)
    }
}
