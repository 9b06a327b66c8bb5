//! The batch crate as a backend.

use std::collections::HashMap;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, CastOptions, Colliders, Distance, Hit, Hull, Impact, ImpactOptions, Manifold, Pair,
    PairCache, PairList, Penetration, Pose, Ray, Shape, ShapeHit, ShapeRef, Support, Sweep,
};
use collide8_geometry::internal::shapes::ShapeView;

use super::backend::{Answers, Backend, Scene};

/// Eight pairs at a time, through [`Colliders`].
pub struct Batch;

/// Each shape of a scene in its owned form. A shape that the scene repeats is prepared once.
///
/// # Safety
///
/// The shapes must be dropped before the scene's borrow ends.
unsafe fn prepare<const D: usize>(scene: &Scene<'_, D>) -> Vec<Shape<D>> {
    let (mut hulls, mut clouds) = (HashMap::new(), HashMap::new());
    let spatial = |shape: Shape<3>| {
        (&shape as &dyn std::any::Any).downcast_ref::<Shape<D>>().expect("the shape is 3D").clone()
    };
    let prepare = |shape: &ShapeRef<'_, D>| match ShapeView::of(*shape) {
        ShapeView::Ball(&ball) => ball.into(),
        ShapeView::Capsule(&capsule) => capsule.into(),
        ShapeView::Cuboid(&cuboid) => cuboid.into(),
        ShapeView::Triangle(&triangle) => triangle.into(),
        ShapeView::Hull(hull) => hulls
            .entry(std::ptr::from_ref(hull))
            .or_insert_with(|| Shape::from(hull.clone()))
            .clone(),
        ShapeView::Points(cloud) => clouds
            .entry((std::ptr::from_ref(cloud.points()), cloud.radius().to_bits()))
            .or_insert_with(|| match Hull::new(cloud.points().iter().copied()) {
                Ok(hull) => hull.with_radius(cloud.radius()).into(),
                Err(_) => Shape::from(Ball::from_radius(f32::NAN)),
            })
            .clone(),
        ShapeView::Cylinder(&cylinder) => spatial(cylinder.into()),
        ShapeView::Cone(&cone) => spatial(cone.into()),
        ShapeView::Ellipsoid(&ellipsoid) => ellipsoid.into(),
        // SAFETY: the caller drops the shape in time.
        ShapeView::Custom(custom) => Shape::custom(Lent(unsafe {
            std::mem::transmute::<&dyn Support<D>, &'static dyn Support<D>>(custom)
        })),
        ShapeView::Mesh(_)
        | ShapeView::HeightField(_)
        | ShapeView::Chain(_)
        | ShapeView::Compound(_)
        | ShapeView::Voxels(_)
        | ShapeView::HalfSpace(_) => unreachable!("the shape is convex"),
    };
    scene.shapes.iter().map(prepare).collect()
}

struct Lent<const D: usize>(&'static dyn Support<D>);

impl<const D: usize> Support<D> for Lent<D> {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        self.0.support(direction)
    }

    fn radius(&self) -> f32 {
        self.0.radius()
    }
}

/// The answers that `query` gives for the scene's shapes at `places`.
pub fn ask<const D: usize, P, T>(
    scene: &Scene<'_, D>,
    places: &[P],
    query: impl FnOnce(Colliders<'_, D, P>, &mut Answers<T>) -> Result<(), collide8::BatchError>,
) -> Answers<T> {
    // SAFETY: they are dropped on return.
    let (shapes, mut answers) = (unsafe { prepare(scene) }, Vec::new());
    query(Colliders::new(&shapes, places).expect("a place for each"), &mut answers)
        .expect("the pairs are in range");
    answers
}

impl<const D: usize> Backend<D> for Batch
where
    Dim<D>: Dimension<D>,
{
    fn name(&self) -> &'static str {
        "batch"
    }

    fn overlap(&mut self, scene: &Scene<'_, D>) -> Answers<bool> {
        ask(scene, &scene.poses, |all, answers| all.overlap(&scene.pairs, answers))
    }

    fn distance(&mut self, scene: &Scene<'_, D>) -> Answers<Distance<D>> {
        ask(scene, &scene.poses, |all, answers| all.distance(&scene.pairs, answers))
    }

    fn penetration(&mut self, scene: &Scene<'_, D>) -> Answers<Option<Penetration<D>>> {
        ask(scene, &scene.poses, |all, answers| all.penetration(&scene.pairs, answers))
    }

    fn manifold(&mut self, scene: &Scene<'_, D>, margin: f32) -> Answers<Option<Manifold<D>>> {
        ask(scene, &scene.poses, |all, answers| all.manifold(&scene.pairs, margin, answers))
    }

    /// The caches come from a frame in which each B was a little further from its A, or a little
    /// nearer. Half of them are then used once where the shapes are.
    fn warm_manifold(&mut self, scene: &Scene<'_, D>, margin: f32) -> Answers<Option<Manifold<D>>> {
        let mut earlier = scene.poses.clone();
        for (pair, factor) in scene.pairs.iter().zip([1.05, 1.001, 0.99].into_iter().cycle()) {
            let [a, b] = [pair.a, pair.b].map(|index| scene.poses[index as usize].position());
            let place = std::array::from_fn(|k| a[k] + factor * (b[k] - a[k]));
            earlier[pair.b as usize] = earlier[pair.b as usize].with_position(place);
        }
        let (count, mut caches) =
            (scene.pairs.len(), vec![PairCache::default(); scene.pairs.len()]);
        let mut frame = |poses: &[Pose<D>], count: usize| {
            let pairs = PairList::cached(&scene.pairs[..count], &mut caches[..count]);
            ask(scene, poses, |all, answers| all.manifold(pairs, margin, answers))
        };
        frame(&earlier, count);
        frame(&scene.poses, count / 2);
        frame(&scene.poses, count)
    }

    fn cast_ray(&mut self, scene: &Scene<'_, D>, rays: &[Ray<D>]) -> Answers<Option<Hit<D>>> {
        let pairs: Vec<Pair> =
            (0..).zip(&scene.pairs).map(|(ray, pair)| Pair::new(pair.a, ray)).collect();
        ask(scene, &scene.poses, |all, answers| all.cast_ray(&pairs, rays, answers))
    }

    fn cast_shape(
        &mut self,
        scene: &Scene<'_, D>,
        translations: &[[f32; D]],
        options: &CastOptions,
    ) -> Answers<Option<ShapeHit<D>>> {
        ask(scene, &scene.poses, |all, answers| {
            all.cast_shape(&scene.pairs, translations, options, answers)
        })
    }

    fn time_of_impact(
        &mut self,
        scene: &Scene<'_, D>,
        sweeps: &[Sweep<D>],
        options: &ImpactOptions,
    ) -> Answers<Impact<D>> {
        ask(scene, sweeps, |all, answers| all.time_of_impact(&scene.pairs, options, answers))
    }
}
