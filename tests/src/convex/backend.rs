//! The ways in which the library answers a list of queries.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    CastOptions, Distance, Hit, Impact, ImpactOptions, Manifold, Pair, Penetration, Pose,
    QueryError, Ray, ShapeHit, ShapeRef, Sweep,
};

/// Posed shapes, and the pairs of them to ask about.
#[derive(Default)]
pub struct Scene<'a, const D: usize> {
    /// The shapes.
    pub shapes: Vec<ShapeRef<'a, D>>,
    /// A pose for each shape.
    pub poses: Vec<Pose<D>>,
    /// Indices into both.
    pub pairs: Vec<Pair>,
}

impl<'a, const D: usize> Scene<'a, D> {
    /// Adds two shapes, and their pair.
    pub fn push(
        &mut self,
        a: impl Into<ShapeRef<'a, D>>,
        pose_a: Pose<D>,
        b: impl Into<ShapeRef<'a, D>>,
        pose_b: Pose<D>,
    ) {
        let first = self.shapes.len() as u32;
        self.shapes.extend([a.into(), b.into()]);
        self.poses.extend([pose_a, pose_b]);
        self.pairs.push(Pair::new(first, first + 1));
    }
}

/// One result for each pair, in order.
pub type Answers<T> = Vec<Result<T, QueryError>>;

/// A way to answer every query. Each method is the list form of the scalar function of its name.
pub trait Backend<const D: usize> {
    /// What reports call it.
    fn name(&self) -> &'static str;
    /// Whether each pair touches.
    fn overlap(&mut self, scene: &Scene<'_, D>) -> Answers<bool>;
    /// The gap of each pair.
    fn distance(&mut self, scene: &Scene<'_, D>) -> Answers<Distance<D>>;
    /// The depth of each pair.
    fn penetration(&mut self, scene: &Scene<'_, D>) -> Answers<Option<Penetration<D>>>;
    /// The contact points of each pair.
    fn manifold(&mut self, scene: &Scene<'_, D>, margin: f32) -> Answers<Option<Manifold<D>>>;
    /// The same with caches from earlier frames, if it takes any.
    fn warm_manifold(&mut self, scene: &Scene<'_, D>, margin: f32) -> Answers<Option<Manifold<D>>> {
        self.manifold(scene, margin)
    }
    /// Casts one ray for each pair, at its A.
    fn cast_ray(&mut self, scene: &Scene<'_, D>, rays: &[Ray<D>]) -> Answers<Option<Hit<D>>>;
    /// Casts B at A, with one translation for each pair.
    fn cast_shape(
        &mut self,
        scene: &Scene<'_, D>,
        translations: &[[f32; D]],
        options: &CastOptions,
    ) -> Answers<Option<ShapeHit<D>>>;
    /// Sweeps each pair, with one sweep for each shape in place of its pose.
    fn time_of_impact(
        &mut self,
        scene: &Scene<'_, D>,
        sweeps: &[Sweep<D>],
        options: &ImpactOptions,
    ) -> Answers<Impact<D>>;
}

/// The reference, one pair at a time.
pub struct Scalar;

impl<const D: usize> Backend<D> for Scalar
where
    Dim<D>: Dimension<D>,
{
    fn name(&self) -> &'static str {
        "scalar"
    }

    fn overlap(&mut self, scene: &Scene<'_, D>) -> Answers<bool> {
        each_pair(scene, &scene.poses, |_, a, at_a, b, at_b| scalar::overlap(a, at_a, b, at_b))
    }

    fn distance(&mut self, scene: &Scene<'_, D>) -> Answers<Distance<D>> {
        each_pair(scene, &scene.poses, |_, a, at_a, b, at_b| scalar::distance(a, at_a, b, at_b))
    }

    fn penetration(&mut self, scene: &Scene<'_, D>) -> Answers<Option<Penetration<D>>> {
        each_pair(scene, &scene.poses, |_, a, at_a, b, at_b| scalar::penetration(a, at_a, b, at_b))
    }

    fn manifold(&mut self, scene: &Scene<'_, D>, margin: f32) -> Answers<Option<Manifold<D>>> {
        each_pair(scene, &scene.poses, |_, a, at_a, b, at_b| {
            scalar::manifold(a, at_a, b, at_b, margin)
        })
    }

    fn cast_ray(&mut self, scene: &Scene<'_, D>, rays: &[Ray<D>]) -> Answers<Option<Hit<D>>> {
        each_pair(scene, &scene.poses, |i, a, at_a, _, _| scalar::cast_ray(a, at_a, &rays[i]))
    }

    fn cast_shape(
        &mut self,
        scene: &Scene<'_, D>,
        translations: &[[f32; D]],
        options: &CastOptions,
    ) -> Answers<Option<ShapeHit<D>>> {
        each_pair(scene, &scene.poses, |i, a, at_a, b, at_b| {
            scalar::cast_shape(a, at_a, b, at_b, translations[i], options)
        })
    }

    fn time_of_impact(
        &mut self,
        scene: &Scene<'_, D>,
        sweeps: &[Sweep<D>],
        options: &ImpactOptions,
    ) -> Answers<Impact<D>> {
        each_pair(scene, sweeps, |_, a, at_a, b, at_b| {
            scalar::time_of_impact(a, at_a, b, at_b, options)
        })
    }
}

/// Calls `query` with each pair's index, and its two shapes with their `places`.
fn each_pair<'a, const D: usize, P, T>(
    scene: &Scene<'a, D>,
    places: &[P],
    query: impl Fn(usize, ShapeRef<'a, D>, &P, ShapeRef<'a, D>, &P) -> T,
) -> Vec<T> {
    let ask = |(index, pair): (usize, &Pair)| {
        let (a, b) = (pair.a as usize, pair.b as usize);
        query(index, scene.shapes[a], &places[a], scene.shapes[b], &places[b])
    };
    scene.pairs.iter().enumerate().map(ask).collect()
}
