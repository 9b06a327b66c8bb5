//! The edge of a core that best faces a direction.

use core::hint::select_unpredictable;

use collide8_geometry::internal::{Real, Vector};
use collide8_geometry::{Feature, Hull};

use crate::convex::pair::EPSILON;
use crate::convex::solid::{Core, corner, cylinder_support, farthest};
use crate::precise::vector::{Wide, cross, magnitude};

/// The cosine of the steepest tilt at which an edge or a face is still a patch.
pub const LEVEL: f64 = 0.5;

/// Of the edges at the farthest vertex, the one most nearly at right angles to the direction.
///
/// If a whole edge is farthest, this is it; if a face is, this is one of its edges. A core without
/// edges has a rim of no length.
#[derive(Clone, Copy)]
pub struct Rim<const D: usize> {
    pub ends: [Wide<D>; 2],
    pub vertices: [u32; 2],
    pub edge: u32,
}

/// Finds the rim of a hull, whose edges are stored differently in each dimension.
pub trait OfHull<const D: usize> {
    fn of_hull(hull: &Hull<D>, direction: Wide<D>) -> Self;
}

impl<const D: usize> Rim<D> {
    /// `None` if a user's shape gives an invalid point.
    #[inline(always)]
    pub fn find(core: &Core<D>, direction: Wide<D>) -> Option<Self>
    where
        Self: OfHull<D>,
    {
        let unlisted = |ends| Self { ends, vertices: [0, 1], edge: 0 };
        Some(match *core {
            Core::Cuboid(half) => Self::of_box(half, direction),
            Core::Points(points @ [_, _]) => Self::listed(points, [0, 1], 0),
            Core::Points(points) => Self::of_cloud(points, direction),
            Core::Hull(hull) if hull.vertices().len() < 3 => {
                Self::of_cloud(hull.vertices(), direction)
            }
            Core::Hull(hull) => Self::of_hull(hull, direction),
            Core::Cylinder { half_height, radius } => {
                let (mut low, mut high) = (direction, direction);
                (low[1], high[1]) = (-1.0, 1.0);
                unlisted([low, high].map(|end| cylinder_support(half_height, radius, end)))
            }
            Core::Point(_) | Core::Custom(_) => unlisted([core.support(direction)?.1; 2]),
        })
    }

    #[inline(always)]
    fn listed(points: &[[f32; D]], vertices: [u32; 2], edge: u32) -> Self {
        let (start, end) =
            (Vector(points[vertices[0] as usize]), Vector(points[vertices[1] as usize]));
        Self { ends: [start.widened(), end.widened()], vertices, edge }
    }

    #[inline(always)]
    fn of_box(half: Wide<D>, direction: Wide<D>) -> Self {
        let flatter = |best: usize, k: usize| {
            select_unpredictable(direction[k].abs() < direction[best].abs(), k, best)
        };
        let along = (1..D).fold(0, flatter);
        let top: u32 = (0..D).map(|k| u32::from(direction[k].is_sign_positive()) << k).sum();
        let vertices = [top & !(1 << along), top | 1 << along];
        let edge = if D == 2 {
            2 * (1 - along as u32) + (top >> (1 - along) & 1)
        } else {
            box_edge(along, top)
        };
        Self { ends: [corner(half, vertices[0]), corner(half, vertices[1])], vertices, edge }
    }

    /// With no edges stored, tries the way to every other point.
    fn of_cloud(points: &[[f32; D]], direction: Wide<D>) -> Self {
        let (top, apex) = farthest(points, direction);
        let offset = |i: u32| Vector(points[i as usize]).widened() - apex;
        let count = points.len() as u32;
        let along = offset(flattest(0..count, offset, direction).unwrap_or(top));
        // Points may lie along the edge, and the farthest one may be among them.
        let on_line = |&i: &u32| {
            let slack = 4.0 * EPSILON * (magnitude(offset(i)) + magnitude(apex)) * magnitude(along);
            magnitude(cross(offset(i), along)) <= slack
        };
        let end = |sign: f64| {
            let farther =
                |best, i| if (offset(i) - offset(best)).dot(along) * sign > 0.0 { i } else { best };
            (0..count).filter(on_line).fold(top, farther)
        };
        let (first, second) = (end(-1.0), end(1.0));
        let (low, high) = (first.min(second), first.max(second));
        let edge = match high - low {
            0 | 1 => low,
            apart if apart == count - 1 => high,
            _ => count.wrapping_mul(low + 1).wrapping_add(high),
        };
        Self::listed(points, [low, high], edge)
    }

    /// The size of the rim.
    #[inline(always)]
    pub fn span(&self) -> f64 {
        magnitude(self.ends[1] - self.ends[0])
    }

    /// Whether the rim has a length, and is not too steep to be a patch.
    #[inline(always)]
    pub fn is_level(&self, normal: Wide<D>) -> bool {
        let along = self.ends[1] - self.ends[0];
        let rise = along.dot(normal);
        rise * rise < (1.0 - LEVEL * LEVEL) * along.length_squared()
    }

    /// The feature that holds `point`, to within `noise`: an end, the rim, or else `face`.
    #[inline(always)]
    pub fn feature_at(&self, point: Wide<D>, noise: f64, face: Option<u32>) -> Feature {
        let (along, offset) = (self.ends[1] - self.ends[0], point - self.ends[0]);
        let (from_start, from_end) = (magnitude(offset), magnitude(offset - along));
        let inside = match face {
            Some(face) if magnitude(cross(offset, along)) > noise * magnitude(along) => {
                Feature::Face(face)
            }
            _ => Feature::Edge(self.edge),
        };
        let end = Feature::Vertex(self.vertices[usize::from(from_end < from_start)]);
        select_unpredictable(
            (from_start.lesser(from_end) <= noise) | (along == Vector::ZERO),
            end,
            inside,
        )
    }
}

/// The index of the edge of a 3D box that runs along an axis through a vertex.
#[inline(always)]
pub fn box_edge(along: usize, vertex: u32) -> u32 {
    4 * along as u32 + ((vertex | vertex << 3) >> (along + 1) & 3)
}

/// The first of `edges` that slopes least along `direction`, leaving out those of no length.
#[inline(always)]
fn flattest<const D: usize>(
    edges: impl Iterator<Item = u32>,
    vector_of: impl Fn(u32) -> Wide<D>,
    direction: Wide<D>,
) -> Option<u32> {
    let mut best = (None, f64::INFINITY);
    for edge in edges {
        let along = vector_of(edge);
        let rise = along.dot(direction);
        let slope = rise * rise / along.length_squared();
        best = select_unpredictable(slope < best.1, (Some(edge), slope), best);
    }
    best.0
}

impl OfHull<2> for Rim<2> {
    #[inline(always)]
    fn of_hull(hull: &Hull<2>, direction: Wide<2>) -> Self {
        let points = hull.vertices();
        let (last, top) = (points.len() as u32 - 1, farthest(points, direction).0);
        let rim = |edge: u32| {
            Self::listed(points, [edge, select_unpredictable(edge == last, 0, edge + 1)], edge)
        };
        let (after, before) =
            (rim(top), rim(select_unpredictable(top == 0, last, top.wrapping_sub(1))));
        let [along_after, along_before] = [after, before].map(|rim| rim.ends[1] - rim.ends[0]);
        let squared_rise = |along: Wide<2>| along.dot(direction) * along.dot(direction);
        let is_before_flatter = squared_rise(along_before) * along_after.length_squared()
            < squared_rise(along_after) * along_before.length_squared();
        rim(select_unpredictable(is_before_flatter, before.edge, after.edge))
    }
}

impl OfHull<3> for Rim<3> {
    fn of_hull(hull: &Hull<3>, direction: Wide<3>) -> Self {
        let rim =
            |edge: u32| Self::listed(hull.vertices(), hull.edges()[edge as usize].vertices(), edge);
        let edges = hull.vertex_edges(farthest(hull.vertices(), direction).0);
        let vector_of = |edge| rim(edge).ends[1] - rim(edge).ends[0];
        rim(flattest(edges.iter().copied(), vector_of, direction).unwrap_or(0))
    }
}
