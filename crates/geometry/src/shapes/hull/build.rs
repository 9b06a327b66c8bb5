//! The steps from a cloud to a hull, and their tolerances.

use alloc::vec::Vec;

use super::grid::{Grid, Plane, Site, best, normal_of};
use super::planar::planar_hull;
use super::quickhull::{Facet, quickhull};
use super::topology::{Rings, Topology};
use super::{merge, prune};
use crate::math::vector::Vector;

/// How far a dropped point may stand out of a face, in `f32` epsilons of the cloud's size.
const ABOVE_FACE: f64 = 1.5;
/// How far it may stand out of that face's boundary. The two are at right angles, so together they
/// come to less than 2.
const BEYOND_EDGE: f64 = 1.0;
/// How far a corner may be below the plane of its face.
const BELOW_FACE: f64 = 2.0;

const Z: Vector<3, f64> = Vector([0.0, 0.0, 1.0]);

/// The vertices of a cloud in the plane z = 0, counter-clockwise.
pub fn polygon(cloud: &[Vector<3>]) -> Vec<Vector<3>> {
    let Grid { sites, epsilon, .. } = Grid::new(cloud);
    points_of(&planar_hull(&sites, Z, BEYOND_EDGE * epsilon), cloud)
}

/// The vertices of a cloud, and how they are joined.
pub fn polyhedron(cloud: &[Vector<3>]) -> (Vec<Vector<3>>, Topology) {
    let Grid { mut sites, epsilon, .. } = Grid::new(cloud);
    let (thickness, tolerance) = (ABOVE_FACE * epsilon, BEYOND_EDGE * epsilon);
    let mut facets = match wrap(&sites, thickness) {
        Wrapped::Flat(normal) => {
            return flat(planar_hull(&sites, normal, tolerance), normal, cloud);
        }
        Wrapped::Solid(facets) => facets,
    };
    let corners = prune::corners(&sites, &facets, thickness, tolerance);
    // A closed surface of V vertices has 2V - 4 triangles.
    if 2 * corners.len() < facets.len() + 4 {
        sites = corners;
        // The tolerances are spent, so this time nothing more may be dropped.
        facets = match wrap(&sites, 0.0) {
            Wrapped::Flat(normal) => return flat(planar_hull(&sites, normal, 0.0), normal, cloud),
            Wrapped::Solid(facets) => facets,
        };
    }
    Topology::new(&merge::faces(&sites, &facets, BELOW_FACE * epsilon), cloud)
}

enum Wrapped {
    /// The unit normal of a plane that holds the sites.
    Flat(Vector<3, f64>),
    Solid(Vec<Facet>),
}

/// The triangles around `sites`, unless they fit in a slab of `thickness`.
fn wrap(sites: &[Site], thickness: f64) -> Wrapped {
    let a = best(sites, |site| site.offset_from(sites[0]).length_squared());
    let b = best(sites, |site| site.offset_from(sites[a]).length_squared());
    let line = sites[b].offset_from(sites[a]);
    let c = best(sites, |site| normal_of([sites[a], sites[b], site]).length_squared());
    let triangle = [sites[a], sites[b], sites[c]];
    let plane = Plane::of(triangle);
    let Some(normal) = plane.normal.normalized() else {
        let across = line.cross(Vector::along(best(&line.0, |x| -x.abs()), 1.0));
        return Wrapped::Flat(across.normalized().unwrap_or(Z));
    };

    let height = |site| plane.height(site, || triangle);
    let (top, bottom) = (best(sites, height), best(sites, |site| -height(site)));
    let (above, below) = (height(sites[top]), -height(sites[bottom]));
    if above + below <= thickness * plane.normal.length() {
        return Wrapped::Flat(normal);
    }
    Wrapped::Solid(quickhull(sites, if below > above { [a, b, c, bottom] } else { [b, a, c, top] }))
}

/// A polygon with a face on either side, or a segment or a point with none.
fn flat(
    corners: Vec<Site>,
    normal: Vector<3, f64>,
    cloud: &[Vector<3>],
) -> (Vec<Vector<3>>, Topology) {
    if corners.len() < 3 {
        return (points_of(&corners, cloud), Topology::default());
    }
    let (mut rings, ring) = (Rings::default(), corners.iter().map(|corner| corner.index));
    rings.push(normal, ring.clone());
    rings.push(-normal, ring.rev());
    Topology::new(&rings, cloud)
}

fn points_of(sites: &[Site], cloud: &[Vector<3>]) -> Vec<Vector<3>> {
    sites.iter().map(|site| cloud[site.index as usize]).collect()
}
