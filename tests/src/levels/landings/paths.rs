//! Asking the scalar crate, the batch crate or a world about a body on a ground.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Ball, CastOptions, Collider, Colliders, Handle, Manifold, Pair, Pose, Shape, ShapeCast, World,
};

use super::grounds::Ground;

const PAIR: [Pair; 1] = [Pair { a: 0, b: 1 }];

/// Who answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// The scalar crate.
    Scalar,
    /// `Colliders`.
    Batch,
    /// A world, which alone can weld colliders.
    World,
}

impl Route {
    /// Every route.
    pub const ALL: [Self; 3] = [Self::Scalar, Self::Batch, Self::World];

    /// Whether it can answer for a ground.
    pub fn takes<const D: usize>(self, ground: &Ground<D>) -> bool {
        self == Self::World || ground.parts.len() == 1
    }
}

/// A ground, ready for questions by one route.
pub struct Path<const D: usize> {
    route: Route,
    level: (Shape<D>, Pose<D>),
    /// One for each margin, since a change of margin makes a world test all its pairs again.
    worlds: Vec<(World<D>, Handle)>,
}

impl<const D: usize> Path<D>
where
    Dim<D>: Dimension<D>,
{
    pub fn new(route: Route, ground: &Ground<D>) -> Self {
        let mut world = World::new();
        for (shape, pose) in &ground.parts {
            let part = Collider::new(shape).at(*pose).fixed();
            world.insert(if ground.parts.len() > 1 { part.welded() } else { part }).unwrap();
        }
        let body = world.insert(Collider::new(Ball::from_radius(1.0)).disabled()).unwrap();
        world.update().unwrap();
        Self { route, level: ground.parts[0].clone(), worlds: vec![(world, body)] }
    }

    /// The manifolds from the ground to the body.
    pub fn manifolds(&mut self, body: &Shape<D>, pose: &Pose<D>, margin: f32) -> Vec<Manifold<D>> {
        let (level, place) = &self.level;
        match self.route {
            Route::Scalar => scalar::manifolds(level, place, body, pose, margin).unwrap().to_vec(),
            Route::Batch => {
                let (shapes, poses, mut found) =
                    ([level.clone(), body.clone()], [*place, *pose], Vec::new());
                Colliders::new(&shapes, &poses)
                    .unwrap()
                    .manifolds(&PAIR, margin, &mut found)
                    .unwrap();
                found.iter().map(|it| it.manifold().unwrap()).collect()
            }
            Route::World => {
                let (world, handle) = self.world_with(margin);
                world.set_shape(*handle, body).unwrap();
                world.set_pose(*handle, *pose).unwrap();
                world.update().unwrap();
                world.contacts().flat_map(|contact| contact.manifolds()).collect()
            }
        }
    }

    /// The fraction at which the body is stopped.
    pub fn cast(
        &self,
        body: &Shape<D>,
        pose: &Pose<D>,
        by: [f32; D],
        options: &CastOptions,
    ) -> Option<f32> {
        let (level, place) = &self.level;
        match self.route {
            Route::Scalar => scalar::cast_shape(level, place, body, pose, by, options)
                .unwrap()
                .map(|it| it.fraction()),
            Route::Batch => {
                let (shapes, poses, mut hits) =
                    ([level.clone(), body.clone()], [*place, *pose], Vec::new());
                Colliders::new(&shapes, &poses)
                    .unwrap()
                    .cast_shape(&PAIR, &[by], options, &mut hits)
                    .unwrap();
                hits[0].unwrap().map(|it| it.fraction())
            }
            Route::World => {
                let cast = ShapeCast::new(body, *pose, by).with_options(*options);
                self.worlds[0].0.query().cast_shape(&cast).unwrap().map(|it| it.fraction())
            }
        }
    }

    /// Whether the body touches the ground. No filter has a part in that.
    pub fn overlaps(&self, body: &Shape<D>, pose: &Pose<D>) -> bool {
        let mut found = Vec::new();
        self.worlds[0].0.query().overlap_shape(body, pose, &mut found).unwrap();
        !found.is_empty()
    }

    /// A world in which the body is enabled. The first stays without it, for queries.
    fn world_with(&mut self, margin: f32) -> &mut (World<D>, Handle) {
        let known = self.worlds.iter().skip(1).position(|(world, _)| world.margin() == margin);
        if known.is_none() {
            let (mut world, body) = self.worlds[0].clone();
            world.set_margin(margin).unwrap();
            world.set_enabled(body, true).unwrap();
            self.worlds.push((world, body));
        }
        let place = known.map_or(self.worlds.len() - 1, |place| place + 1);
        &mut self.worlds[place]
    }
}
