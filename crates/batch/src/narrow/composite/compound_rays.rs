//! Rays at compounds. Many go through the tree as a wavefront, and their pieces are culled in lanes.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::results::hit_on;
use collide8_geometry::internal::shapes::leaves_of;
use collide8_geometry::{Compound, Hit, Ray};
use collide8_scalar::{Dim, Dimension};

use crate::buffer::with_scratch;
use crate::bvh::{Candidate, CastGoal, Seeker, Target, Tree, search_alone, search_together};
use crate::lanes::{InstructionSet, set_bits};
use crate::narrow::query::Answer;
use crate::narrow::rays::{RayPair, cull_rays, ray_at_convex};
use crate::narrow::shape::Shape;

/// A compound with its prepared pieces and its tree. Rays and hits are in its own frame.
#[derive(Clone, Copy)]
pub struct CompoundTarget<'a, const D: usize> {
    set: InstructionSet,
    shape: &'a Shape<D>,
    compound: &'a Compound<D>,
    tree: &'a Tree<D>,
    goal: CastGoal,
}

/// The first hit or failure of a ray, under its rank and its piece.
type First<const D: usize> = Option<((f32, u32), Answer<Hit<D>>)>;

#[derive(Default)]
struct Scratch<const D: usize> {
    seekers: Vec<Seeker<D>>,
    firsts: Vec<First<D>>,
}

impl<'a, const D: usize> CompoundTarget<'a, D>
where
    Dim<D>: Dimension<D>,
{
    /// `None` for any other shape.
    pub fn of(set: InstructionSet, shape: &'a Shape<D>, goal: CastGoal) -> Option<Self> {
        let (compound, tree) = shape.prepared()?.compound()?;
        Some(Self { set, shape, compound, tree, goal })
    }

    /// The hit of a valid ray.
    pub fn cast_ray(&self, ray: &Ray<D>) -> Answer<Option<Hit<D>>> {
        let (mut seeker, mut first) = (Seeker::new(Target::of_ray(ray)), None);
        search_alone(self.set, self.tree, &mut seeker, &mut |candidate, seeker| {
            self.test(candidate, ray, seeker, &mut first);
        });
        first.map(|(_, hit)| hit).transpose()
    }

    /// The same for each ray whose maximum fraction is not negative.
    pub fn cast_rays(
        &self,
        rays: &[Ray<D>],
        answer: &mut dyn FnMut(usize, Answer<Option<Hit<D>>>),
    ) {
        with_scratch(|Scratch { seekers, firsts }: &mut Scratch<D>| {
            seekers.clear();
            seekers.extend(rays.iter().map(|ray| Seeker::new(Target::of_ray(ray))));
            firsts.clear();
            firsts.resize(rays.len(), None);
            search_together(self.set, (self.tree, &[]), seekers, &mut |candidates, seekers| {
                const RUN: usize = u64::BITS as usize;
                for run in candidates.chunks(RUN) {
                    let pair = |it: &Candidate| self.pair(it.number, &rays[it.seeker as usize]);
                    let pairs: ArrayVec<_, RUN> = run.iter().map(pair).collect();
                    for place in set_bits(cull_rays(self.set, &pairs) as u64) {
                        let own = run[place].seeker as usize;
                        self.test(
                            run[place],
                            pairs[place].ray,
                            &mut seekers[own],
                            &mut firsts[own],
                        );
                    }
                }
            });
            for (number, first) in
                firsts.iter().enumerate().filter(|it| rays[it.0].max_fraction() >= 0.0)
            {
                answer(number, first.map(|(_, hit)| hit).transpose());
            }
        });
    }

    fn pair<'p>(&'p self, piece: u32, ray: &'p Ray<D>) -> RayPair<'p, D> {
        let pose = &leaves_of(self.compound)[piece as usize].pose;
        RayPair { shape: self.shape.solid_piece(piece), pose, ray }
    }

    fn test(
        &self,
        candidate: Candidate,
        ray: &Ray<D>,
        seeker: &mut Seeker<D>,
        first: &mut First<D>,
    ) {
        let Candidate { number: piece, measure, .. } = candidate;
        if measure > seeker.limit() {
            return;
        }
        let Some(hit) = ray_at_convex(self.set, self.pair(piece, ray)).transpose() else { return };
        // Where any hit will do, it is on the piece whose bounds come first, in any order of search.
        let rank = match hit {
            Ok(hit) if self.goal == CastGoal::Closest => hit.fraction().greater(measure),
            _ => measure,
        };
        if first.is_none_or(|(old, _)| (rank, piece) < old) {
            *first = Some(((rank, piece), hit.map(|hit| hit_on(hit, self.compound.part(piece)))));
            seeker.lower_limit(rank);
        }
    }
}
