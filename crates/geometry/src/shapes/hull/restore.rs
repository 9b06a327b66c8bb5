//! A hull from the vertices and faces that it was saved as, so that each keeps its number.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::Hull;
use super::planar::axes_across;
use super::topology::{HullEdge, Rings, Topology};
use crate::math::vector::Vector;
use crate::shapes::aabb::Aabb;

/// How far from flat and convex a saved polyhedron may be, as a share of its size. Building is 400
/// times as strict.
const TOLERANCE: f64 = 1e-4;
/// The same for a polygon, which is built exactly convex on a grid that is 500 times as fine.
const SNAP: f64 = 1e-9;
/// How many faces are compared with the whole hull.
const SAMPLED_FACES: usize = 8;

type Point = Vector<3, f64>;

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
    let size = (Vector(bounds.max()).widened() - Vector(bounds.min()).widened()).length();
    // From one of them, so that distance from the origin hides nothing.
    let points: Vec<Point> = cloud.iter().map(|it| it.widened() - cloud[0].widened()).collect();
    let topology = if D == 2 || cloud.len() < 3 {
        let corners: Vec<Vector<2, f64>> = points.iter().map(|it| it.resized()).collect();
        let has_sides = (0..cloud.len()).all(|i| cloud[i] != cloud[(i + 1) % cloud.len()]);
        let is_polygon = cloud.len() == 1 || has_sides && turns_once(&corners, SNAP * size);
        (faces.is_empty() && is_polygon).then(Topology::default)?
    } else {
        if !is_closed(faces, cloud.len()) {
            return None;
        }
        let mut rings = Rings::default();
        for Face { normal, vertices } in faces {
            rings.push(Vector(*normal).widened(), vertices.iter().copied());
        }
        let (_, topology) = Topology::new(&rings, &cloud);
        is_convex(faces, &topology.edges, &points, TOLERANCE * size).then_some(topology)?
    };
    Some(Hull::of_parts(&cloud, topology))
}

/// Whether a polygon bends only to the left, and goes round once.
fn turns_once(corners: &[Vector<2, f64>], tolerance: f64) -> bool {
    let side = |i: usize| corners[(i + 1) % corners.len()] - corners[i % corners.len()];
    let bends_left = (0..corners.len()).all(|i| {
        let (side, next) = (side(i), side(i + 1));
        side.cross(next) >= -tolerance * (side.length() + next.length())
    });
    // Each round goes out and back along each axis. Unlike angles, that is sure at a sliver's tips.
    let reversals = |axis: usize| {
        let steps = (0..corners.len()).map(|i| side(i)[axis]).filter(|it| it.abs() > tolerance);
        let ways = steps.map(|step| step > 0.0);
        ways.clone().zip(ways.cycle().skip(1)).filter(|(way, next)| way != next).count()
    };
    bends_left && reversals(0) <= 2 && reversals(1) <= 2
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

/// Whether a closed surface is convex, in time that is linear in its size.
///
/// Each test follows from the faces being convex polygons with every vertex behind them, so a true
/// hull passes them all.
fn is_convex(faces: &[Face], edges: &[HullEdge], points: &[Point], tolerance: f64) -> bool {
    let corners = |face: usize| faces[face].vertices.iter().map(|&index| points[index as usize]);
    let normal = |face: usize| Vector(faces[face].normal).widened();
    let centers: Vec<Point> = (0..faces.len()).map(|face| mean(corners(face))).collect();
    let height = |point: Point, face: usize| (point - centers[face]).dot(normal(face));
    let is_behind = |point, face| height(point, face) <= tolerance;

    let middle = mean(points.iter().copied());
    let is_sound = |face| {
        let axes = axes_across(normal(face));
        let polygon: Vec<_> =
            corners(face).map(|it| Vector(axes.map(|axis| axis.dot(it)))).collect();
        (normal(face).length() - 1.0).abs() <= TOLERANCE
            && corners(face).all(|corner| height(corner, face).abs() <= tolerance)
            && turns_once(&polygon, tolerance)
            && is_behind(middle, face)
    };
    let is_ridge = |edge: &HullEdge| {
        let [a, b] = edge.faces().map(|face| face as usize);
        is_behind(centers[a], b) && is_behind(centers[b], a)
    };
    // A surface of ridges may still wrap the middle twice. Another layer is then above or below
    // any face.
    let is_alone = |face| {
        points.iter().all(|&point| is_behind(point, face))
            && (0..faces.len()).all(|other| is_behind(centers[face], other))
    };
    (0..faces.len()).all(is_sound)
        && edges.iter().all(is_ridge)
        && (0..faces.len()).step_by(faces.len().div_ceil(SAMPLED_FACES)).all(is_alone)
}

fn mean(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as f64;
    points.fold(Vector::ZERO, |sum, point| sum + point) / count
}
