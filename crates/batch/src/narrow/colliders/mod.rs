//! [`Colliders`] and its queries. `sharing` cuts their lists into jobs.

mod sharing;

use alloc::vec::Vec;

use collide8_geometry::{
    Aabb, CastOptions, Distance, DistanceOptions, Hit, Impact, ImpactOptions, Manifold,
    Penetration, Pose, QueryError, Ray, ShapeHit, SignedDistance, Sweep,
};
use collide8_scalar::{Dim, Dimension};

use super::manifold_list::PairManifold;
use super::pair_list::PairList;
use super::queries::{
    CastRays, CastShapes, Distances, DistancesWith, Impacts, Manifolds, Overlaps, Penetrations,
};
use super::shape::Shape;
use super::table::{Others, Table};
use crate::bvh::CastGoal;
use crate::error::{BatchError, check_length};
use crate::executor::{DEFAULT, Executor};
use crate::jobs::Joiner;
use crate::lanes::InstructionSet;
use crate::precompiled;

/// One result for each pair, in the order of the pairs.
pub type Answers<T> = Vec<Result<T, QueryError>>;

type Outcome = Result<(), BatchError>;

/// The narrow phase: borrowed shapes with their poses, to ask about many pairs of them at once.
///
/// Each query is the batch form of the scalar function of its name, and agrees with it to 8 `f32`
/// epsilons of the pair's size; [`overlap_point`](Self::overlap_point) is `overlap` with a ball of no
/// radius. The pairs may mix all kinds of shapes in any order. They are sorted by kind and tested
/// eight at a time, in the caller's rayon pool if there are many.
///
/// A pair's answer does not depend on the other pairs, the threads or the instruction set. It
/// replaces what `answers` held, and convex pairs allocate nothing else.
///
/// ```
/// # use {collide8_batch::{Colliders, Shape}, collide8_geometry::{Ball, Cuboid, Pair, Pose}};
/// let shapes: [Shape<2>; 2] = [Cuboid::new([5.0, 0.5]).into(), Ball::from_radius(0.5).into()];
/// let poses = [Pose::IDENTITY, Pose::at([1.0, 0.75])];
/// let mut manifolds = Vec::new();
/// Colliders::new(&shapes, &poses)?.manifold(&[Pair::new(0, 1)], 0.0, &mut manifolds)?;
/// let resting = manifolds[0].unwrap().unwrap();
/// assert_eq!((resting.normal(), resting.separation()), ([0.0, 1.0], -0.25));
/// # Ok::<(), collide8_batch::BatchError>(())
/// ```
///
/// # Errors
///
/// An invalid shape, pose or option is a [`QueryError`] in the answers that it spoils. An index out
/// of range, or a list of the wrong length, fails the whole call and leaves `answers` empty.
#[derive(Debug)]
pub struct Colliders<'a, const D: usize, P = Pose<D>> {
    table: Table<'a, D, P>,
    instruction_set: InstructionSet,
    goal: CastGoal,
    executor: &'a dyn Executor,
}

impl<const D: usize, P> Clone for Colliders<'_, D, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<const D: usize, P> Copy for Colliders<'_, D, P> {}

impl<'a, const D: usize, P> Colliders<'a, D, P> {
    /// Collider `i` is `shapes[i]` at `placements[i]`, which are [`Pose`]s, or [`Sweep`]s for a time
    /// of impact. Unequal lengths are an error.
    pub fn new(shapes: &'a [Shape<D>], placements: &'a [P]) -> Result<Self, BatchError> {
        check_length("the list of poses", placements.len(), shapes.len())?;
        Ok(Self::of_table(Table { shapes, shape_indices: None, placements }))
    }

    /// Collider `i` is `shapes[shape_indices[i]]` at `placements[i]`. A few shapes that many
    /// colliders share stay in cache.
    pub fn instanced(
        shapes: &'a [Shape<D>],
        shape_indices: &'a [u32],
        placements: &'a [P],
    ) -> Result<Self, BatchError> {
        check_length("the list of poses", placements.len(), shape_indices.len())?;
        Ok(Self::of_table(Table { shapes, shape_indices: Some(shape_indices), placements }))
    }

    fn of_table(table: Table<'a, D, P>) -> Self {
        let instruction_set = InstructionSet::best();
        Self { table, instruction_set, goal: CastGoal::Closest, executor: DEFAULT }
    }

    /// The same colliders, to be tested in other instructions than the best.
    #[must_use]
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// The same colliders, whose long lists are shared out on an executor in place of rayon.
    #[must_use]
    pub fn with_executor(self, executor: &'a dyn Executor) -> Self {
        Self { executor, ..self }
    }

    /// The same colliders, whose rays and shape casts give this kind of hit on a large shape. They
    /// start with the closest.
    #[must_use]
    pub fn with_goal(self, goal: CastGoal) -> Self {
        Self { goal, ..self }
    }

    /// How many colliders there are.
    pub fn len(&self) -> usize {
        self.table.placements.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<const D: usize> Colliders<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Whether each pair shares a point.
    pub fn overlap<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        answers: &mut Answers<bool>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      answers: &mut Answers<bool>|
         -> Outcome { colliders.answer_pairs(list, answers, |_| Overlaps) })(
            self,
            pairs.into(),
            answers,
        )
    }

    /// The gap of each pair, with the points that span it.
    pub fn distance<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        answers: &mut Answers<Distance<D>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      answers: &mut Answers<Distance<D>>|
         -> Outcome { colliders.answer_pairs(list, answers, |_| Distances) })(
            self,
            pairs.into(),
            answers,
        )
    }

    /// As [`distance`](Self::distance), but `None` past the cutoff of `options`.
    pub fn distance_with<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        options: &DistanceOptions,
        answers: &mut Answers<Option<Distance<D>>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      options: DistanceOptions,
                      answers: &mut Answers<Option<Distance<D>>>|
         -> Outcome {
            colliders.answer_pairs(list, answers, |_| DistancesWith(options))
        })(self, pairs.into(), *options, answers)
    }

    /// The gap of each pair, or its depth as a negative one; `None` if it is more than `cutoff` apart.
    pub fn signed_distance<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        cutoff: f32,
        answers: &mut Answers<Option<SignedDistance<D>>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      cutoff: f32,
                      answers: &mut Answers<Option<SignedDistance<D>>>|
         -> Outcome {
            colliders.answer_signed_distances(list, cutoff, answers)
        })(self, pairs.into(), cutoff, answers)
    }

    /// The depth of each pair; `None` if it is apart.
    pub fn penetration<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        answers: &mut Answers<Option<Penetration<D>>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      answers: &mut Answers<Option<Penetration<D>>>|
         -> Outcome {
            colliders.answer_pairs(list, answers, |_| Penetrations)
        })(self, pairs.into(), answers)
    }

    /// The contact points of each pair; `None` if it is more than `margin` apart. With a large
    /// shape it is the deepest of the [`manifolds`](Self::manifolds).
    pub fn manifold<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        margin: f32,
        answers: &mut Answers<Option<Manifold<D>>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      margin: f32,
                      answers: &mut Answers<Option<Manifold<D>>>|
         -> Outcome {
            colliders.answer_pairs(list, answers, |_| Manifolds::new(margin))
        })(self, pairs.into(), margin, answers)
    }

    /// All the manifolds of the pairs that are within `margin`, in the order of the pairs. A convex
    /// pair has one, and a pair with a large shape a few, the deepest first. A pair whose query
    /// fails is listed with its error.
    ///
    /// ```
    /// # use {collide8_batch::{Colliders, Shape}, collide8_geometry::{Ball, Chain, Pair, Pose}};
    /// let corner = Chain::open([[0.0, 4.0], [0.0, 0.0], [4.0, 0.0]]).unwrap();
    /// let shapes: [Shape<2>; 2] = [corner.into(), Ball::from_radius(0.5).into()];
    /// let (poses, mut found) = ([Pose::IDENTITY, Pose::at([0.5, 0.25])], Vec::new());
    /// Colliders::new(&shapes, &poses)?.manifolds(&[Pair::new(0, 1)], 0.1, &mut found)?;
    /// let normals: Vec<_> = found.iter().map(|it| it.manifold().unwrap().normal()).collect();
    /// assert_eq!(normals, [[0.0, 1.0], [1.0, 0.0]]);
    /// # Ok::<(), collide8_batch::BatchError>(())
    /// ```
    pub fn manifolds<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        margin: f32,
        found: &mut Vec<PairManifold<D>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      margin: f32,
                      found: &mut Vec<PairManifold<D>>|
         -> Outcome {
            found.clear();
            list.check_caches()?;
            colliders.table.check_pairs(list.pairs, Others::Colliders)?;
            colliders.list_manifolds(list, margin, &mut Joiner::default(), found);
            Ok(())
        })(self, pairs.into(), margin, found)
    }

    /// Where the B of each pair first touches its A. There is one translation for each pair.
    pub fn cast_shape<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        translations: &[[f32; D]],
        options: &CastOptions,
        answers: &mut Answers<Option<ShapeHit<D>>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      translations: &[[f32; D]],
                      options: CastOptions,
                      answers: &mut Answers<Option<ShapeHit<D>>>|
         -> Outcome {
            check_length("the list of translations", translations.len(), list.pairs.len())
                .inspect_err(|_| answers.clear())?;
            colliders.answer_pairs(list, answers, |first| CastShapes {
                translations: &translations[first..],
                options,
                goal: colliders.goal,
            })
        })(self, pairs.into(), translations, *options, answers)
    }

    /// Where rays first touch colliders. In each pair `a` indexes the colliders and `b` the rays.
    pub fn cast_ray<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        rays: &[Ray<D>],
        answers: &mut Answers<Option<Hit<D>>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      rays: &[Ray<D>],
                      answers: &mut Answers<Option<Hit<D>>>|
         -> Outcome {
            let pairs = list.pairs;
            let query = |first| CastRays { rays, pairs: &pairs[first..], goal: colliders.goal };
            colliders.answer_points(list, rays, Ray::origin, answers, query)
        })(self, pairs.into(), rays, answers)
    }

    /// Whether points are in or on colliders. In each pair `a` indexes the colliders and `b` the
    /// points. A point that is NaN or too large is an invalid pose of B.
    pub fn overlap_point<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        points: &[[f32; D]],
        answers: &mut Answers<bool>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D>,
                      list: PairList<'_, D>,
                      points: &[[f32; D]],
                      answers: &mut Answers<bool>|
         -> Outcome {
            colliders.answer_points(list, points, |&point| point, answers, |_| Overlaps)
        })(self, pairs.into(), points, answers)
    }

    /// Checks that every collider has a shape.
    pub(crate) fn check_shapes(&self) -> Result<(), BatchError> {
        self.table.check_shapes(0..self.len() as u32)
    }

    /// The bounds of collider `index`; empty if it is invalid or has no shape.
    pub(crate) fn bounds(&self, index: usize) -> Aabb<D> {
        self.table.get(index as u32).map_or(Aabb::EMPTY, |(shape, pose)| shape.bounds(pose))
    }
}

impl<const D: usize> Colliders<'_, D, Sweep<D>>
where
    Dim<D>: Dimension<D>,
{
    /// When each pair first touches, as its shapes move and turn.
    pub fn time_of_impact<'p>(
        &self,
        pairs: impl Into<PairList<'p, D>>,
        options: &ImpactOptions,
        answers: &mut Answers<Impact<D>>,
    ) -> Result<(), BatchError> {
        precompiled!(|colliders: &Colliders<'_, D, Sweep<D>>,
                      list: PairList<'_, D>,
                      options: ImpactOptions,
                      answers: &mut Answers<Impact<D>>|
         -> Outcome {
            colliders.answer_pairs(list, answers, |_| Impacts(options))
        })(self, pairs.into(), *options, answers)
    }
}
