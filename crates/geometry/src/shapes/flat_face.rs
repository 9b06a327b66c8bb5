//! The flat faces that users' shapes may name.

use arrayvec::ArrayVec;

use super::feature::{Corner, MIN_FACING, SupportEdge, SupportFace, flattest};
use crate::math::vector::{Vector, resized};
use crate::math::wide::{Wide, wide};

/// The most corners that are kept.
const MAX_CORNERS: usize = 16;

/// A flat face or a straight edge of a [`Support`](crate::Support) shape, which it can rest on.
#[derive(Clone, Debug, PartialEq)]
pub struct FlatFace<const D: usize> {
    number: u8,
    corners: ArrayVec<[f32; D], MAX_CORNERS>,
}

impl<const D: usize> FlatFace<D> {
    /// The convex polygon of these corners, which go round it either way, or the edge between two. Of
    /// more than 16, that many are kept, evenly spread.
    ///
    /// Feature ids are made of `number` and the order of the corners, so keep both the same for one face.
    pub fn new(number: u8, corners: &[[f32; D]]) -> Self {
        let kept = corners.len().min(MAX_CORNERS);
        Self { number, corners: (0..kept).map(|i| corners[i * corners.len() / kept]).collect() }
    }

    /// The same face with each corner moved.
    pub(super) fn mapped(mut self, map: impl Fn([f32; D]) -> [f32; D]) -> Self {
        self.corners.iter_mut().for_each(|corner| *corner = map(*corner));
        self
    }

    /// The number of a corner and of the edge after it. A support point has those below 2.
    fn number_of(&self, corner: usize) -> u32 {
        2 + u32::from(self.number) * MAX_CORNERS as u32 + corner as u32
    }

    /// Its edge that best faces `direction`. `None` unless it has two corners, and all are in range.
    pub(super) fn support_edge(&self, direction: Wide<D>) -> Option<SupportEdge<D>> {
        let count = self.corners.len();
        (count > 1 && self.corners.iter().all(|&it| Vector(it).is_in_range())).then_some(())?;
        let point = |corner: usize| wide(self.corners[corner % count]);
        let is_farther = |a: usize, b: usize| (point(a) - point(b)).dot(direction) > 0.0;
        let farthest = (1..count).fold(0, |best, it| if is_farther(it, best) { it } else { best });
        let around = [farthest, farthest + count - 1].map(|corner| (corner % count) as u32);
        let along = |edge: u32| point(edge as usize + 1) - point(edge as usize);
        let start = if count == 2 { None } else { flattest(around.into_iter(), along, direction) };
        let start = start.unwrap_or(0) as usize;
        let vertices = [start, (start + 1) % count].map(|corner| self.number_of(corner));
        Some(SupportEdge { ends: [point(start), point(start + 1)], vertices, edge: vertices[0] })
    }

    /// Fills the empty `face`, if this has an area and is not too steep to the unit vector `direction`.
    pub(super) fn support_face(&self, direction: Wide<3>, face: &mut SupportFace) {
        let count = self.corners.len();
        let point = |corner: usize| wide::<3>(resized(self.corners[corner]));
        let fan = (2..count).map(|it| (point(it - 1) - point(0)).cross(point(it) - point(0)));
        let area = fan.fold(Wide::ZERO, |sum, part| sum + part);
        let facing = area.dot(direction);
        if facing.abs() > MIN_FACING * area.length() {
            let is_reversed = facing < 0.0;
            face.index = Some(self.number.into());
            face.normal = if is_reversed { -area } else { area };
            face.corners.extend((0..count).map(|step| {
                let corner = if is_reversed { count - 1 - step } else { step };
                let edge = if is_reversed { (corner + count - 1) % count } else { corner };
                let [vertex, edge] = [corner, edge].map(|it| self.number_of(it));
                Corner { point: point(corner), vertex, edge }
            }));
        }
    }
}
