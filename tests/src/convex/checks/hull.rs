//! A hull is convex, closed, and holds its points.

use collide8::{Hull, Polygon};

use crate::convex::findings::{Findings, Judge};
use crate::convex::oracle::{Point, Solid, distance_to_point};

/// The builder's tolerance, in epsilons of the hull's size.
const TOLERANCE: f64 = 2.0;

/// Checks the polygon of `cloud`.
pub fn polygon(cloud: &[[f32; 2]], findings: &mut Findings) {
    let hull = Polygon::new(cloud.iter().copied()).expect("the cloud is valid");
    let mut judge = findings.judge("hull", cloud_size(cloud), &cloud);
    holds_its_points(&hull, cloud, &mut judge);
    let ring: Vec<Point> = hull.vertices().iter().map(|&vertex| vertex.into()).collect();
    if ring.len() > 2 {
        judge.holds("a polygon is strictly convex", deepest_dent(&ring, Point::Z) < 0.0);
    }
}

/// Checks the polyhedron of `cloud`.
pub fn polyhedron(cloud: &[[f32; 3]], findings: &mut Findings) {
    let hull = Hull::new(cloud.iter().copied()).expect("the cloud is valid");
    let mut judge = findings.judge("hull", cloud_size(cloud), &cloud);
    holds_its_points(&hull, cloud, &mut judge);
    judge.holds("the surface is closed", is_closed(&hull));
    for (index, face) in hull.faces().iter().enumerate() {
        let corner = |&vertex: &u32| Point::from(hull.vertices()[vertex as usize]);
        let ring: Vec<Point> = hull.face_vertices(index as u32).iter().map(corner).collect();
        let normal = Point::from(face.normal());
        judge.is_unit("a face's normal has length 1", normal.length());
        // Turns are exact on the builder's grid, whose cells are about 1e-5 epsilons wide.
        judge.at_most("a face is convex", deepest_dent(&ring, normal), 1e-4);

        let heights = || ring.iter().map(|corner| corner.dot(normal));
        let top = heights().fold(f64::MIN, f64::max);
        let highest = cloud.iter().map(|&p| Point::from(p).dot(normal)).fold(f64::MIN, f64::max);
        // Rounding the normal to f32 tilts it by up to half an epsilon, across twice the size.
        let limit = TOLERANCE + 1.0;
        judge.at_most("a face is planar", top - heights().fold(f64::MAX, f64::min), limit);
        judge.at_most("no point is above a face", highest - top, limit);
        judge.holds("a face's offset is its height", face.offset() == top as f32);
    }
}

/// Whether faces, edges and vertices agree on which of them meet, and make a sphere.
pub fn is_closed(hull: &Hull<3>) -> bool {
    let (vertices, edges, faces) = (hull.vertices().len(), hull.edges(), hull.faces().len());
    if faces == 0 {
        return vertices <= 2 && edges.is_empty();
    }
    let mut uses = vec![[0; 2]; edges.len()];
    for face in 0..faces {
        let ring = hull.face_vertices(face as u32);
        for (i, &edge) in hull.face_edges(face as u32).iter().enumerate() {
            let ([start, end], owners) =
                (edges[edge as usize].vertices(), edges[edge as usize].faces());
            let side = usize::from(owners[0] as usize != face);
            if owners[side] as usize != face
                || [[start, end], [end, start]][side] != [ring[i], ring[(i + 1) % ring.len()]]
            {
                return false;
            }
            uses[edge as usize][side] += 1;
        }
    }
    let mut ends: Vec<(u32, u32)> =
        edges.iter().zip(0..).flat_map(|(edge, i)| edge.vertices().map(|v| (v, i))).collect();
    let mut listed: Vec<(u32, u32)> = (0..vertices as u32)
        .flat_map(|v| hull.vertex_edges(v).iter().map(move |&e| (v, e)))
        .collect();
    ends.sort_unstable();
    listed.sort_unstable();
    ends == listed && uses.iter().all(|&uses| uses == [1, 1]) && vertices + faces == edges.len() + 2
}

fn holds_its_points<const D: usize>(hull: &Hull<D>, cloud: &[[f32; D]], judge: &mut Judge<'_>) {
    judge.holds(
        "the vertices are among the points",
        hull.vertices().iter().all(|v| cloud.contains(v)),
    );
    let solid = Solid::new(hull.vertices(), 0.0);
    for &point in cloud.iter().filter(|point| !hull.vertices().contains(point)) {
        judge.at_most(
            "the vertices hold every point",
            distance_to_point(&solid, point.into()),
            TOLERANCE,
        );
    }
}

/// The width of the widest triangle of a side and a corner that turns right: negative if every
/// corner is to the left of every side that it is not on.
fn deepest_dent(ring: &[Point], normal: Point) -> f64 {
    let at = |i: usize| ring[i % ring.len()];
    let dent = move |i, j| {
        let (side, corner) = (at(i + 1) - at(i), at(i + j) - at(i));
        corner.cross(side).dot(normal) / side.length().max(corner.length())
    };
    let dents = (0..ring.len()).flat_map(|i| (2..ring.len()).map(move |j| dent(i, j)));
    dents.reduce(f64::max).unwrap_or(f64::INFINITY)
}

/// The lesser of the diagonal of its bounds and its reach from the origin.
fn cloud_size<const D: usize>(cloud: &[[f32; D]]) -> f64 {
    let points = || cloud.iter().map(|&point| Point::from(point));
    let highest = |k: usize, sign: f64| points().map(|p| p.0[k] * sign).fold(f64::MIN, f64::max);
    let diagonal = Point([0, 1, 2].map(|k| highest(k, 1.0) + highest(k, -1.0))).length();
    diagonal.min(points().map(Point::length).fold(0.0, f64::max))
}
