//! Rapier's query pipeline, on colliders without bodies.

use collide8_benches::replay::{Body, Figure};
use parry3d::query::{DefaultQueryDispatcher, ShapeCastOptions};
use rapier3d::prelude::*;

use super::d3::{convert_pose, ground_shape, narrow};
use crate::sides::{BALL_RADIUS, CAPSULE_HALF_HEIGHT, CAPSULE_RADIUS, Scenery};

pub struct Rapier {
    tree: parry3d::partitioning::Bvh,
    bodies: RigidBodySet,
    colliders: ColliderSet,
}

impl Rapier {
    /// Each figure is a mesh or one convex shape. The tree is built by the surface area heuristic.
    pub fn new(figures: &[Figure<3>], bodies: &[Body<3>]) -> Self {
        let shape = |figure: &Figure<3>| match figure {
            Figure::Parts(parts) => narrow::convert(&parts[0].0),
            Figure::Mesh(surface) => ground_shape(surface),
        };
        let (shapes, mut colliders) =
            (Vec::from_iter(figures.iter().map(shape)), ColliderSet::new());
        for body in bodies {
            colliders.insert(
                ColliderBuilder::new(shapes[body.figure].clone())
                    .position(convert_pose(&body.pose)),
            );
        }
        let bounds: Vec<_> =
            colliders.iter().map(|(_, collider)| collider.compute_aabb()).collect();
        let tree = parry3d::partitioning::Bvh::from_leaves(
            parry3d::partitioning::BvhBuildStrategy::Binned,
            &bounds,
        );
        Self { tree, bodies: RigidBodySet::new(), colliders }
    }

    /// The distance to the closest point within `range`, or infinity.
    pub fn closest_point(&self, point: [f32; 3], range: f32) -> f32 {
        let found = self.pipeline().project_point(point.into(), range, true);
        found.map_or(f32::INFINITY, |(_, closest)| closest.point.distance(point.into()))
    }

    fn pipeline(&self) -> QueryPipeline<'_> {
        let Self { tree, bodies, colliders } = self;
        QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh: tree,
            bodies,
            colliders,
            filter: QueryFilter::default(),
        }
    }
}

impl Scenery for Rapier {
    fn name(&self) -> &'static str {
        "rapier"
    }

    fn cast_ray(&self, ray: &collide8::Ray<3>) -> f32 {
        let own = Ray::new(ray.origin().into(), ray.translation().into());
        let found = self.pipeline().cast_ray_and_get_normal(&own, ray.max_fraction(), true);
        found.map_or(f32::INFINITY, |(_, hit)| hit.time_of_impact)
    }

    fn cast_capsule(&self, way: &collide8::Ray<3>) -> f32 {
        let (start, capsule) = (
            Pose::from_translation(way.origin().into()),
            Capsule::new_y(CAPSULE_HALF_HEIGHT, CAPSULE_RADIUS),
        );
        let options = ShapeCastOptions {
            compute_impact_geometry_on_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let found = self.pipeline().cast_shape(&start, way.translation().into(), &capsule, options);
        found.map_or(f32::INFINITY, |(_, hit)| hit.time_of_impact)
    }

    fn overlap_ball(&self, center: [f32; 3], found: &mut Vec<u32>) {
        let (pipeline, ball) = (self.pipeline(), Ball::new(BALL_RADIUS));
        let all = pipeline.intersect_shape(Pose::from_translation(center.into()), &ball);
        found.extend(all.map(|(handle, _)| handle.into_raw_parts().0));
    }
}
