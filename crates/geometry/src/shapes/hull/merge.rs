//! Joining triangles into convex faces.

use alloc::vec;
use alloc::vec::Vec;

use super::grid::{Site, normal_of};
use super::quickhull::{Facet, side_from};
use super::topology::Rings;

/// Grows each face from the largest facet left, whose plane it keeps: no site is above that plane.
/// A facet joins if it adds one corner, no more than `thickness` below the plane, and the face
/// stays strictly convex. Faces are thus discs, and every vertex remains a corner.
pub fn faces(sites: &[Site], facets: &[Facet], thickness: f64) -> Rings {
    let mut is_taken = vec![false; facets.len()];
    // The face being grown, as links between its corners.
    let (mut next, mut previous) = (vec![0; sites.len()], vec![0; sites.len()]);
    let (mut rings, mut open_sides) = (Rings::with_capacity(facets.len()), Vec::new());
    for seed in 0..facets.len() {
        if is_taken[seed] {
            continue;
        }
        is_taken[seed] = true;
        let Facet { corners, neighbours, normal, .. } = facets[seed];
        let first = corners[0];
        for side in 0..3 {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            (next[from], previous[to]) = (to, from);
            open_sides.push((from, neighbours[side]));
        }
        let turns_left =
            |path: [usize; 3]| normal_of(path.map(|corner| sites[corner])).dot(normal) > 0.0;

        while let Some((from, beyond)) = open_sides.pop() {
            let (to, facet) = (next[from], &facets[beyond]);
            let side = side_from(facet.corners, from);
            let tip = facet.corners[(side + 1) % 3];
            let joins = !is_taken[beyond]
                && sites[tip].offset_from(sites[first]).dot(normal) >= -thickness
                && turns_left([previous[from], from, tip])
                && turns_left([from, tip, to])
                && turns_left([tip, to, next[to]]);
            if joins {
                is_taken[beyond] = true;
                (next[from], next[tip], previous[tip], previous[to]) = (tip, to, from, tip);
                open_sides.push((from, facet.neighbours[side]));
                open_sides.push((tip, facet.neighbours[(side + 1) % 3]));
            }
        }

        let after = |&corner: &usize| Some(next[corner]).filter(|&corner| corner != first);
        let corners = core::iter::successors(Some(first), after);
        rings.push(normal, corners.map(|corner| sites[corner].index));
    }
    rings
}
