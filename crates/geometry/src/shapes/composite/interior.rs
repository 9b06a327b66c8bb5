//! Surfaces that enclose a solid.
//!
//! A point is inside if the line straight up from it crosses the surface an odd number of times.

use alloc::vec::Vec;

use crate::math::real::Real;
use crate::math::wide::{Wide, cross, wide};
use crate::shapes::error::ShapeError;
use crate::shapes::sides::Sides;

/// What of a surface is solid. Snapshots and serde save its first variants as they would [`Sides`], so
/// their order is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Sides")
)]
pub enum Solidity {
    #[default]
    Both,
    Front,
    /// All that it encloses.
    Solid,
}

impl Solidity {
    /// Nothing meets a solid's surface from within, so it needs no culling of back faces.
    #[inline]
    pub fn sides(self) -> Sides {
        if self == Self::Front { Sides::Front } else { Sides::Both }
    }
}

impl From<Sides> for Solidity {
    fn from(sides: Sides) -> Self {
        match sides {
            Sides::Both => Self::Both,
            Sides::Front => Self::Front,
        }
    }
}

/// On which side of its facets a solid surface has its inside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interior {
    /// Behind them, as is usual.
    Behind,
    /// In front, as they wind the other way.
    InFront,
}

impl Interior {
    /// Of a closed surface with this signed volume or area.
    pub(super) fn of_volume(volume: f64) -> Self {
        if volume < 0.0 { Self::InFront } else { Self::Behind }
    }
}

/// Checks that as many triangles run along each edge one way as the other. Vertices in one place
/// count as one.
pub(super) fn check_closed(
    vertices: &[[f32; 3]],
    triangles: &[[u32; 3]],
) -> Result<(), ShapeError> {
    // Adding zero makes a negative zero positive.
    let place = |vertex: u32| vertices[vertex as usize].map(|x| (x + 0.0).to_bits());
    let ends = |corner: u32| {
        let (triangle, k) = (triangles[corner as usize / 3], corner as usize % 3);
        [triangle[k], triangle[(k + 1) % 3]]
    };
    let edge = |&corner: &u32| {
        let [from, to] = ends(corner).map(place);
        (from.min(to), from.max(to))
    };
    let direction = |&corner: &u32| place(ends(corner)[0]).cmp(&place(ends(corner)[1])) as i64;
    let mut corners: Vec<u32> = (0..3 * triangles.len() as u32).collect();
    corners.sort_unstable_by_key(edge);
    let alike = corners.chunk_by(|one, next| edge(one) == edge(next));
    let open = alike.filter(|alike| alike.iter().map(direction).sum::<i64>() != 0);
    match open.flatten().min() {
        Some(&corner) => {
            Err(ShapeError::OpenEdge { triangle: corner as usize / 3, vertices: ends(corner) })
        }
        None => Ok(()),
    }
}

/// Whether the line straight up from `point`, along y, crosses a facet. Where facets meet, it crosses
/// just one of those that lie side by side.
#[inline]
pub fn is_under<const D: usize>(point: Wide<D>, corners: [[f32; D]; 3]) -> bool {
    let [a, b, c] = corners.map(wide);
    let across = if D == 2 { 0 } else { 2 };
    // Both facets at an edge take its ends in the same order, and so get the same answer.
    let passes = |from: Wide<D>, to: Wide<D>| {
        let (low, high) = if from[across] < to[across] { (from, to) } else { (to, from) };
        let (edge, offset) = (high - low, point - low);
        let beyond = if D == 2 { 1 } else { 0 };
        (low[across]..high[across]).contains(&point[across])
            && edge[beyond] * offset[across] > offset[beyond] * edge[across]
    };
    if D == 2 {
        return passes(a, b);
    }
    let normal = cross(b - a, c - a);
    let is_below_plane = normal.dot((point - a).resized()) * normal[1] < 0.0;
    (passes(a, b) ^ passes(b, c) ^ passes(c, a))
        && point[1] < a[1].greater(b[1]).greater(c[1])
        && (is_below_plane || point[1] < a[1].lesser(b[1]).lesser(c[1]))
}
