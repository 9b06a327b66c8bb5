//! From the convex manifolds of the pieces to those of the pair.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector, wide};
use collide8_geometry::{Manifold, Pose};
use collide8_scalar::Manifolds;
use collide8_scalar::internal::{ContactPoint, Heading, Output, PARALLEL, Reducer, contact_id};

use super::side::Sides;
use crate::lanes::{Lanes, Task};
use crate::narrow::composite::single::{insert_by_depth, may_oppose, write_single};
use crate::narrow::query::Answer;
use crate::narrow::shape::Shape;

/// The most pairs of pieces within the margin, as each is compared with all others.
const MAX_CANDIDATES: usize = 12;

/// A piece of the level and one of the body.
pub struct PiecePair<'a, const D: usize> {
    pub shapes: [&'a Shape<D>; 2],
    pub poses: [Pose<D>; 2],
    pub numbers: [u32; 2],
}

/// Two pieces that are within the margin.
#[derive(Clone, Copy)]
struct Candidate<'c, 'a, const D: usize> {
    pair: &'c PiecePair<'a, D>,
    manifold: &'c Manifold<D>,
    depth: f32,
    /// The accepted candidate in whose manifold its points are, if any.
    leader: Option<usize>,
    is_covered: bool,
}

/// Adds the manifolds of a pair to `found`. It gives `None` if the general filter is needed.
pub struct Select<'s, 'a, const D: usize> {
    pub sides: &'s Sides<'a, D>,
    /// The position of A in the world.
    pub origin: Vector<D>,
    pub pieces: &'s [PiecePair<'a, D>],
    pub answers: &'s [Answer<Option<Manifold<D>>>],
    pub found: &'s mut Manifolds<D>,
}

impl<const D: usize> Task for Select<'_, '_, D> {
    type Output = Option<()>;

    #[inline]
    fn run<L: Lanes>(mut self) -> Option<()> {
        L::enter(
            #[inline(always)]
            || {
                let mut candidates = ArrayVec::<Candidate<'_, '_, D>, MAX_CANDIDATES>::new();
                for (pair, answer) in self.pieces.iter().zip(self.answers) {
                    let Some(manifold) = answer.as_ref().ok()? else { continue };
                    let (depth, leader, is_covered) = (-manifold.separation(), None, false);
                    let candidate = Candidate { pair, manifold, depth, leader, is_covered };
                    insert_by_depth(&mut candidates, candidate, |it| it.depth)?;
                }
                for index in 0..candidates.len() {
                    if !candidates[index].is_covered {
                        self.accept::<L>(&mut candidates, index)?;
                    }
                }
                self.write(&candidates);
                Some(())
            },
        )
    }
}

impl<const D: usize> Select<'_, '_, D> {
    /// Accepts a contact, and marks the later candidates that it covers. `None` if it is at a seam, or may
    /// pinch the body.
    #[inline(always)]
    fn accept<L: Lanes>(
        &self,
        candidates: &mut [Candidate<'_, '_, D>],
        index: usize,
    ) -> Option<()> {
        let Sides { level, body, tolerance, .. } = self.sides;
        let Candidate { pair, manifold, depth, .. } = candidates[index];
        let (normal, [of_level, of_body]) = (Vector(manifold.normal()), pair.numbers);
        let deepest = manifold.points().find(|point| point.separation() == -depth)?;
        let (middle, step) =
            (Vector(deepest.offset()) + Vector(pair.poses[0].position()), normal * (0.5 * depth));
        let reach = 2.0 * tolerance + 1e-4 * pair.shapes[1].reach();
        if level.is_on_seam::<L>(of_level, middle + step, reach)
            || body.is_on_seam::<L>(of_body, middle - step, reach)
            || self.may_pinch::<L>(&candidates[index])?
        {
            return None;
        }
        candidates[index].leader = Some(index);
        for other in candidates[index + 1..].iter_mut().filter(|other| !other.is_covered) {
            let [on_level, on_body] = other.pair.numbers;
            let overlap =
                level.extent::<L>(on_level, normal)? + body.extent::<L>(on_body, -normal)?;
            let are_neighbours = level.neighbours(of_level) >> on_level & 1 == 1
                || body.neighbours(of_body) >> on_body & 1 == 1;
            // Flush pieces are one face, whose points must not be at the seam.
            if are_neighbours && (overlap - depth).abs() <= *tolerance {
                return None;
            }
            let is_parallel = normal.dot(Vector(other.manifold.normal())) >= PARALLEL as f32;
            other.is_covered = is_parallel || overlap <= depth + tolerance;
            other.leader = is_parallel.then_some(index);
        }
        Some(())
    }

    /// Whether a piece of the level may be just beyond the far side of one of the body.
    #[inline(always)]
    fn may_pinch<L: Lanes>(&self, contact: &Candidate<'_, '_, D>) -> Option<bool> {
        let (Sides { level, body, margin, .. }, normal) =
            (self.sides, Vector(contact.manifold.normal()));
        for (other, answer) in self.pieces.iter().zip(self.answers) {
            let [on_level, on_body] = other.numbers;
            if may_oppose(contact.manifold, answer, *margin, contact.pair.shapes[1].reach()) {
                let ends =
                    body.extent::<L>(on_body, normal)? - body.extent::<L>(on_body, -normal)?;
                if -level.extent::<L>(on_level, -normal)? >= 0.5 * ends {
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    #[inline(always)]
    fn write(&mut self, candidates: &[Candidate<'_, '_, D>]) {
        let mut with_points = candidates.iter().filter(|it| it.leader.is_some());
        match (with_points.next(), with_points.next()) {
            (None, _) => {}
            (Some(only), None) if self.write_one(only) => {}
            _ => self.reduce(candidates),
        }
    }

    /// Writes the manifold of two pieces as it is, unless two of its points would have one id.
    #[inline(always)]
    fn write_one(&mut self, Candidate { pair, manifold, .. }: &Candidate<'_, '_, D>) -> bool {
        let Sides { level, body, is_flipped, .. } = self.sides;
        let shift =
            Vector(pair.poses[0].position()) - if *is_flipped { body } else { level }.position;
        let points = manifold.points().map(|point| {
            let id = contact_id::<D>(point.id(), pair.numbers);
            (Vector(point.offset()) + shift, point.separation(), id)
        });
        let parts = [level.part(pair.numbers[0]), body.part(pair.numbers[1])];
        write_single(
            (Vector(manifold.normal()), self.origin, parts),
            points,
            *is_flipped,
            self.found,
        )
    }

    #[inline(never)]
    fn reduce(&mut self, candidates: &[Candidate<'_, '_, D>]) {
        let (Sides { level, body, is_flipped, .. }, mut reducer) = (self.sides, Reducer::default());
        for Candidate { pair, manifold, leader, .. } in candidates {
            let Some(leader) = leader.map(|index| &candidates[index]) else { continue };
            let heading = Heading {
                normal: wide(leader.manifold.normal()),
                parts: [level.part(pair.numbers[0]), body.part(pair.numbers[1])],
                spacing: (1e-3 * pair.shapes[0].reach().lesser(pair.shapes[1].reach())).into(),
            };
            for point in manifold.points() {
                let middle = wide(point.offset()) + wide(pair.poses[0].position());
                let id = contact_id::<D>(point.id(), pair.numbers);
                reducer.add(
                    &heading,
                    ContactPoint { middle, separation: point.separation().into(), id },
                );
            }
        }
        let position = if *is_flipped { body } else { level }.position.widened();
        reducer
            .finish(&Output { origin: self.origin, position, is_flipped: *is_flipped }, self.found);
    }
}
