//! A hull from the vertices and faces that it was saved as, so that each keeps its number.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::Hull;
use super::grid::Site;
use super::merge::Ring;
use super::topology::Topology;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::shapes::aabb::Aabb;

/// How far from flat and convex a saved hull may be, as a share of its reach. Building is far stricter.
const TOLERANCE: f64 = 1e-4;

/// A saved face.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Face {
    /// The unit normal.
    pub normal: [f32; 3],
    /// Counter-clockwise from outside.
    pub vertices: Vec<u32>,
}

/// The hull with these vertices and faces, if they make one. It has no faces in 2D.
pub fn hull_of_faces<const D: usize>(vertices: Vec<[f32; D]>, faces: &[Face]) -> Option<Hull<D>> {
    let cloud: Vec<Vector<3>> = vertices.iter().map(|&vertex| Vector(vertex).resized()).collect();
    if !(1..=Hull::<D>::MAX_POINTS).contains(&cloud.len())
        || !cloud.iter().all(|it| it.is_in_range())
    {
        return None;
    }
    let bounds = Aabb::<D>::from_points(vertices.iter().copied());
    let reach = Vector(bounds.min()).widened().length() + Vector(bounds.max()).widened().length();
    let topology = if D == 2 || cloud.len() < 3 {
        (faces.is_empty() && turns_left(&cloud, reach)).then(Topology::default)?
    } else {
        if !(is_closed(faces, cloud.len()) && is_convex(faces, &cloud, reach)) {
            return None;
        }
        let ring = |face: &Face| Ring {
            corners: face.vertices.iter().map(|&index| Site { at: [0; 3], index }).collect(),
            normal: Vector(face.normal).widened(),
        };
        Topology::new(&faces.iter().map(ring).collect::<Vec<_>>(), &cloud).1
    };
    Some(Hull { vertices, radius: 0.0, topology })
}

/// Whether a polygon has sides of some length, and no corner that bends the wrong way.
fn turns_left(cloud: &[Vector<3>], reach: f64) -> bool {
    let corner = |index: usize| cloud[index % cloud.len()].widened();
    cloud.len() == 1
        || (0..cloud.len()).all(|i| {
            let (side, next) = (corner(i + 1) - corner(i), corner(i + 2) - corner(i + 1));
            side != Vector::ZERO && side.cross(next)[2] >= -TOLERANCE * reach * side.length()
        })
}

/// Whether the faces use every vertex, and join as those of a sphere do.
fn is_closed(faces: &[Face], vertex_count: usize) -> bool {
    let (mut sides, mut is_used) = (BTreeSet::new(), alloc::vec![false; vertex_count]);
    for Face { vertices, .. } in faces {
        for (&from, &to) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
            match is_used.get_mut(from as usize) {
                Some(is_used) if from != to && sides.insert((from, to)) => *is_used = true,
                _ => return false,
            }
        }
    }
    faces.iter().all(|face| face.vertices.len() >= 3)
        && is_used.iter().all(|&is_used| is_used)
        && sides.iter().all(|&(from, to)| sides.contains(&(to, from)))
        && vertex_count + faces.len() == sides.len() / 2 + 2
}

/// Whether each face is flat across its normal, and has the middle of the hull behind it.
fn is_convex(faces: &[Face], cloud: &[Vector<3>], reach: f64) -> bool {
    let middle =
        cloud.iter().fold(Vector::ZERO, |sum, point| sum + point.widened()) / cloud.len() as f64;
    faces.iter().all(|face| {
        let normal = Vector(face.normal).widened();
        let heights =
            face.vertices.iter().map(|&index| cloud[index as usize].widened().dot(normal));
        let top = heights.clone().fold(middle.dot(normal), f64::greater);
        (normal.length() - 1.0).abs() <= TOLERANCE
            && heights.into_iter().all(|it| top - it <= TOLERANCE * reach)
    })
}
