//! An outline and its holes as linked corners, with the solid on the left of every edge.

use alloc::vec::Vec;

use super::error::{OutlineEdge, OutlineError};
use super::turn::{Point, turn};
use crate::math::vector::Vector;
use crate::shapes::hull::Polygon;

/// A convex outline becomes one polygon.
pub const MAX_POINTS: usize = Polygon::MAX_POINTS;

/// A corner. Its number is also that of the edge to the next.
pub struct Corner {
    pub point: Point,
    pub previous: usize,
    pub next: usize,
    /// What the user calls that edge.
    pub name: OutlineEdge,
}

/// A point, and its number as it was given.
struct Numbered {
    point: Point,
    index: usize,
}

#[derive(Default)]
pub struct Rings {
    pub corners: Vec<Corner>,
    /// The leftmost corner of each hole.
    pub hole_starts: Vec<usize>,
    /// How many points were read, repeated ones included.
    given: usize,
}

impl Rings {
    /// Adds the outline or a hole.
    pub fn add(
        &mut self,
        hole: Option<usize>,
        points: &mut dyn Iterator<Item = Point>,
    ) -> Result<(), OutlineError> {
        let mut ring = self.read(hole, points)?;
        let (first, len) = (self.corners.len(), ring.len());
        if len < 3 {
            return Err(OutlineError::TooFewPoints { hole });
        }
        // The leftmost corner is convex, so the ring turns as that does.
        let further_left =
            |best: usize, i: usize| if ring[i].point < ring[best].point { i } else { best };
        let mut leftmost = (0..len).fold(0, further_left);
        let [before, at, after] = [len - 1, 0, 1].map(|step| ring[(leftmost + step) % len].point);
        if turn(before, at, after).is_gt() == hole.is_some() {
            let names: Vec<usize> = ring.iter().map(|it| it.index).collect();
            // Each edge now starts at its other end.
            (0..len).for_each(|i| ring[(i + 1) % len].index = names[i]);
            ring.reverse();
            leftmost = len - 1 - leftmost;
        }
        self.hole_starts.extend(hole.map(|_| first + leftmost));
        self.corners.extend(ring.into_iter().enumerate().map(|(i, Numbered { point, index })| {
            Corner {
                point,
                previous: first + (i + len - 1) % len,
                next: first + (i + 1) % len,
                name: OutlineEdge { hole, index },
            }
        }));
        Ok(())
    }

    /// The points with their numbers, without those that equal the next.
    fn read(
        &mut self,
        hole: Option<usize>,
        points: &mut dyn Iterator<Item = Point>,
    ) -> Result<Vec<Numbered>, OutlineError> {
        let too_many = OutlineError::TooManyPoints { limit: MAX_POINTS };
        if points.size_hint().0 > MAX_POINTS - self.given {
            return Err(too_many);
        }
        let mut ring = Vec::<Numbered>::new();
        for (index, point) in points.enumerate() {
            if self.given == MAX_POINTS {
                return Err(too_many);
            } else if !Vector(point).is_in_range() {
                return Err(OutlineError::InvalidPoint { hole, point: index });
            }
            self.given += 1;
            ring.pop_if(|last| last.point == point);
            // Adding zero clears the sign of a negative zero, which sorting would heed.
            ring.push(Numbered { point: point.map(|x| x + 0.0), index });
        }
        if ring.len() > 1 && ring[0].point == ring[ring.len() - 1].point {
            ring.pop();
        }
        Ok(ring)
    }

    pub fn point(&self, corner: usize) -> Point {
        self.corners[corner].point
    }

    /// Whether an edge runs to the right, and so has the solid above it.
    pub fn is_floor(&self, edge: usize) -> bool {
        self.point(edge) < self.point(self.corners[edge].next)
    }

    /// Whether a path through three corners turns strictly left.
    pub fn turns_left(&self, [a, b, c]: [usize; 3]) -> bool {
        turn(self.point(a), self.point(b), self.point(c)).is_gt()
    }

    /// Whether it turns strictly right.
    pub fn turns_right(&self, [a, b, c]: [usize; 3]) -> bool {
        self.turns_left([c, b, a])
    }

    /// Whether the solid fills more than half a turn at a corner.
    pub fn is_concave(&self, corner: usize) -> bool {
        self.turns_right([self.corners[corner].previous, corner, self.corners[corner].next])
    }
}
