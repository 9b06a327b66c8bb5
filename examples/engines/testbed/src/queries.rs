//! Each query on two shapes, by the scalar crate or by `Colliders`, against the clock.

use collide8::{
    Answers, Ball, BatchError, CastOptions, Colliders, Dim, Dimension, Distance, Hit, Impact,
    ImpactOptions, Manifold, Pair, Penetration, Pose, QueryError, Ray, Shape, ShapeHit,
    SignedDistance, Sweep, scalar,
};

use crate::Outcome;
use crate::timing::{Method, Timing};

const STAGE: &str = "queries";

pub struct Queries<'a, const D: usize> {
    /// A and B.
    pub shapes: [Shape<D>; 2],
    pub poses: [Pose<D>; 2],
    /// How often a question about the pair is asked. Once would leave seven lanes idle.
    pub copies: usize,
    pub timing: &'a mut Timing,
}

impl<const D: usize> Queries<'_, D>
where
    Dim<D>: Dimension<D>,
{
    pub fn overlap(&mut self) -> Outcome<bool> {
        self.of_pair(
            |[a, b], [pose_a, pose_b]| scalar::overlap(a, pose_a, b, pose_b),
            |colliders, pairs, answers| colliders.overlap(pairs, answers),
        )
    }

    pub fn distance(&mut self) -> Outcome<Distance<D>> {
        self.of_pair(
            |[a, b], [pose_a, pose_b]| scalar::distance(a, pose_a, b, pose_b),
            |colliders, pairs, answers| colliders.distance(pairs, answers),
        )
    }

    pub fn penetration(&mut self) -> Outcome<Option<Penetration<D>>> {
        self.of_pair(
            |[a, b], [pose_a, pose_b]| scalar::penetration(a, pose_a, b, pose_b),
            |colliders, pairs, answers| colliders.penetration(pairs, answers),
        )
    }

    pub fn manifolds(&mut self, margin: f32) -> Outcome<Vec<Manifold<D>>> {
        let ([a, b], [pose_a, pose_b], pairs) = (&self.shapes, &self.poses, self.pairs());
        let mut all = Vec::new();
        if self.timing.method() == Method::Scalar {
            self.timing.time(STAGE, || {
                pairs.iter().try_for_each(|_| {
                    scalar::manifolds(a, pose_a, b, pose_b, margin).map(|found| all.extend(found))
                })
            })?;
        } else {
            let (colliders, mut found) = (Colliders::new(&self.shapes, &self.poses)?, Vec::new());
            self.timing.time(STAGE, || colliders.manifolds(&pairs, margin, &mut found))?;
            all = found.iter().map(|it| it.manifold()).collect::<Result<_, _>>()?;
        }
        all.truncate(all.len() / self.copies);
        Ok(all)
    }

    pub fn cast_shape(
        &mut self,
        way: [f32; D],
        options: &CastOptions,
    ) -> Outcome<Option<ShapeHit<D>>> {
        let ways = vec![way; self.copies];
        self.of_pair(
            |[a, b], [pose_a, pose_b]| scalar::cast_shape(a, pose_a, b, pose_b, way, options),
            |colliders, pairs, answers| colliders.cast_shape(pairs, &ways, options, answers),
        )
    }

    /// A stays, and B follows its sweep.
    pub fn time_of_impact(&mut self, sweep: Sweep<D>) -> Outcome<Impact<D>> {
        let (shapes, options) = (self.shapes.clone(), ImpactOptions::default());
        let sweeps = [Sweep::still(self.poses[0]), sweep];
        self.of_pair(
            |[a, b], _| scalar::time_of_impact(a, &sweeps[0], b, &sweeps[1], &options),
            |_, pairs, answers| {
                Colliders::new(&shapes, &sweeps)?.time_of_impact(pairs, &options, answers)
            },
        )
    }

    /// The nearest hit of each ray on the first `targets` shapes.
    pub fn cast_rays(&mut self, rays: &[Ray<D>], targets: usize) -> Outcome<Vec<Option<Hit<D>>>> {
        let hits = self.of_each(
            STAGE,
            &each_on_each(targets, rays.len()),
            |shapes, poses, [shape, ray]| {
                scalar::cast_ray(&shapes[shape], &poses[shape], &rays[ray])
            },
            |colliders, pairs, answers| colliders.cast_ray(pairs, rays, answers),
        )?;
        let nearest = |hits: &[Option<Hit<D>>]| {
            hits.iter().flatten().copied().min_by(|a, b| a.fraction().total_cmp(&b.fraction()))
        };
        Ok(hits.chunks(targets).map(nearest).collect())
    }

    /// Whether each point is in A.
    pub fn overlap_points(&mut self, points: &[[f32; D]]) -> Outcome<Vec<bool>> {
        let dot = Ball::from_radius(0.0);
        self.of_each(
            "points",
            &each_on_each(1, points.len()),
            |[a, _], [pose, _], [_, point]| {
                scalar::overlap(a, pose, &dot, &Pose::at(points[point]))
            },
            |colliders, pairs, answers| colliders.overlap_point(pairs, points, answers),
        )
    }

    pub fn signed_distance(&mut self) -> Outcome<Option<SignedDistance<D>>> {
        self.of_pair(
            |[a, b], [pose_a, pose_b]| scalar::signed_distance(a, pose_a, b, pose_b, f32::INFINITY),
            |colliders, pairs, answers| colliders.signed_distance(pairs, f32::INFINITY, answers),
        )
    }

    fn pairs(&self) -> Vec<Pair> {
        vec![Pair::new(0, 1); self.copies]
    }

    fn of_pair<T>(
        &mut self,
        scalar: impl Fn(&[Shape<D>; 2], &[Pose<D>; 2]) -> Result<T, QueryError>,
        batch: impl FnOnce(&Colliders<D>, &[Pair], &mut Answers<T>) -> Result<(), BatchError>,
    ) -> Outcome<T> {
        let scalar = |shapes: &_, poses: &_, _| scalar(shapes, poses);
        Ok(self.of_each(STAGE, &self.pairs(), scalar, batch)?.swap_remove(0))
    }

    fn of_each<T>(
        &mut self,
        stage: &'static str,
        pairs: &[Pair],
        scalar: impl Fn(&[Shape<D>; 2], &[Pose<D>; 2], [usize; 2]) -> Result<T, QueryError>,
        batch: impl FnOnce(&Colliders<D>, &[Pair], &mut Answers<T>) -> Result<(), BatchError>,
    ) -> Outcome<Vec<T>> {
        let mut answers = Vec::with_capacity(pairs.len());
        if self.timing.method() == Method::Scalar {
            let answer =
                |pair: &Pair| scalar(&self.shapes, &self.poses, [pair.a as usize, pair.b as usize]);
            self.timing.time(stage, || answers.extend(pairs.iter().map(answer)));
        } else {
            let colliders = Colliders::new(&self.shapes, &self.poses)?;
            self.timing.time(stage, || batch(&colliders, pairs, &mut answers))?;
        }
        Ok(answers.into_iter().collect::<Result<_, _>>()?)
    }
}

/// Sorted by the ray or point, which is `b`.
fn each_on_each(shapes: usize, probes: usize) -> Vec<Pair> {
    (0..probes as u32).flat_map(|b| (0..shapes as u32).map(move |a| Pair::new(a, b))).collect()
}
