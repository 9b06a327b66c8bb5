//! The points of the accepted contacts.
//!
//! A body that rests wholly on a flat part of a level touches it at its own vertices, wherever the
//! seams are. Otherwise the points are those of the convex manifolds with the contact's normal.

use core::ops::Range;

use collide8_geometry::internal::math::Real;
use collide8_scalar::internal::{Contact, ContactPoint, PARALLEL, Reducer, vertex_id};
use collide8_scalar::{Dim, Dimension, Manifolds};

use super::select::{Accepted, Selection};
use crate::lanes::LANES;

impl<const D: usize> Selection<'_, '_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Visits the number of each member that is within the margin, whether it touches the body, and
    /// its manifolds. There may be none on a member that others cover.
    pub fn report_members(&mut self, visit: &mut dyn FnMut(u32, bool, &Manifolds<D>)) {
        self.points.clear();
        (0..self.accepted.len()).for_each(|number| self.find_points(number));

        let (pieces, list) = (self.pieces, &self.candidates.list);
        let member_of = |index: usize| pieces.pairs[list[index].place].member;
        let (mut reducer, mut manifolds) = (Reducer::default(), Manifolds::default());
        let mut next = (0..list.len()).map(member_of).min();
        while let Some(member) = next {
            for &(index, number, point) in self.points.iter().filter(|it| member_of(it.0) == member)
            {
                let (place, normal) = (list[index].place, self.accepted[number].contact.normal);
                reducer.add(&pieces.level(place).heading(pieces.body(place), normal), point);
            }
            let (number, trees) = &pieces.members[member as usize];
            reducer.finish(&trees.scene.output(), &mut manifolds);
            let touches = (0..list.len())
                .any(|index| member_of(index) == member && list[index].own.depth >= 0.0);
            visit(*number, touches, &manifolds);
            next = (0..list.len()).map(member_of).filter(|&other| other > member).min();
        }
    }

    /// Lists the points of one accepted contact. The deepest has its depth.
    fn find_points(&mut self, number: usize) {
        let (Accepted { index, contact, .. }, first) = (self.accepted[number], self.points.len());
        let (mut start, count) = (0, self.candidates.list.len());
        while start < count {
            let body_of = |index: usize| self.pieces.pairs[self.candidates.list[index].place].body;
            let is_same_to_end = body_of(count - 1) == body_of(start);
            let end = if is_same_to_end {
                count
            } else {
                (start..count).find(|&it| body_of(it) != body_of(start)).unwrap_or(count)
            };
            self.find_points_under(start..end, number);
            start = end;
        }

        let mut deepest = None::<&mut ContactPoint<D>>;
        for (_, _, point) in &mut self.points[first..] {
            point.separation = point.separation.greater(-contact.depth);
            if deepest.as_ref().is_none_or(|deepest| point.separation < deepest.separation) {
                deepest = Some(point);
            }
        }
        match deepest
            .filter(|it| it.separation <= self.candidates.list[index].tolerance - contact.depth)
        {
            Some(deepest) => deepest.separation = -contact.depth,
            None => self.points.push((index, number, self.deepest_point(index, &contact))),
        }
    }

    fn deepest_point(&self, index: usize, contact: &Contact<D>) -> ContactPoint<D> {
        let level_holds = |point, reach| {
            let mut is_held = false;
            self.level.for_each_holder(point, reach, &mut |_| is_held = true);
            is_held
        };
        self.pair(index).deepest_point(&self.candidates.list[index].own, contact, level_holds)
    }

    /// Lists those of one piece of the body, which the candidates at `indices` share.
    fn find_points_under(&mut self, indices: Range<usize>, number: usize) {
        let Self { level, pieces, candidates, points, margin, .. } = self;
        let (Accepted { contact, mark, .. }, set) = (self.accepted[number], level.trees.set);
        let (list, normal) = (&candidates.list, contact.normal);
        let is_covered = |index: usize| candidates.marks(index) & mark != 0;
        let covered = || indices.clone().filter(|&index| is_covered(index));
        let Some(first) = covered().next() else { return };
        let kind = |index: usize| {
            (
                pieces.pairs[list[index].place].member,
                pieces.level(list[index].place).part.material(),
            )
        };
        let (mut height, mut is_of_one_kind) = (f64::MIN, true);
        for index in covered() {
            height = pieces.level(list[index].place).extent(normal).greater(height);
            is_of_one_kind &= kind(index) == kind(first);
        }

        let (body, blocks) =
            (pieces.body(list[first].place), indices.start / LANES..indices.end.div_ceil(LANES));
        let (mut near, mut landed) = (0, 0);
        body.for_each_resting_vertex(-normal, |vertex, place| {
            let rise = place.dot(normal) - height;
            let (separation, foot) = (rise - body.radius, place - normal * rise);
            if separation > *margin {
                return;
            }
            let is_under = |index: usize, is_held: bool| {
                indices.contains(&index)
                    && is_covered(index)
                    && (is_held
                        || pieces.level(list[index].place).holds(foot, list[index].tolerance))
            };
            near += 1;
            // Where the body's sides lean inwards, a sunk foot can be under a piece that it does not touch.
            let is_under_other = || {
                let (tolerance, mut is_flush) = (list[first].tolerance, false);
                level.for_each_holder(foot, tolerance, &mut |piece| {
                    is_flush |= piece.extent(normal) <= height + tolerance
                });
                is_flush
            };
            let under = candidates.find_near(set, foot, 0.0, blocks.clone(), is_under);
            if let Some(index) =
                under.or_else(|| (separation < 0.0 && is_under_other()).then_some(first))
            {
                let id = vertex_id::<D>(body.part.piece().unwrap_or(0), vertex);
                points.push((
                    index,
                    number,
                    ContactPoint { middle: foot + normal * (0.5 * separation), separation, id },
                ));
                landed += 1;
            }
        });
        if landed > 0 && landed == near && is_of_one_kind {
            return;
        }
        for index in covered().filter(|&index| list[index].own.normal.dot(normal) >= PARALLEL) {
            if let Ok(Some(manifold)) = &pieces.answers[list[index].place]
                && !pieces.pairs[list[index].place].is_exit
            {
                let pair = pieces.pair(list[index].place);
                points.extend(pair.points(manifold).map(|point| (index, number, point)));
            }
        }
    }
}
