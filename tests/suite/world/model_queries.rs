//! A world's queries against a loop over the model's colliders.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Aabb, Ball, CastOptions, Cuboid, Filter, Handle, Identity, Moving, Pose, Ray, Shape, ShapeCast,
    ShapeKind, World, WorldHit,
};
use collide8_benches::Random;

use super::model::{Item, Model, TOLERANCE, assert_near};
use super::model_distances::check_distances;

/// Asks every kind of query once, with a convex `shape` at `pose`.
pub fn check_queries<const D: usize>(
    (model, world): (&Model<D>, &World<D>),
    random: &mut Random,
    shape: &Shape<D>,
    pose: Pose<D>,
) where
    Dim<D>: Dimension<D>,
{
    let filter = Some(Filter::new(1 << random.below(3), !4)).filter(|_| random.below(2) == 0);
    let sees_sensors = random.below(2) == 0;
    let mut query = filter.map_or(world.query(), |filter| world.query().with_filter(filter));
    if !sees_sensors {
        query = query.without_sensors();
    }
    let seen = model.items.iter().filter(|(_, item)| {
        item.is_enabled
            && filter.is_none_or(|it| it.matches(&item.filter))
            && (sees_sensors || !item.is_sensor)
    });
    let cast_at_all = |cast: &dyn Fn(&Item<D>) -> Option<f32>| -> Vec<_> {
        seen.clone().filter_map(|(&handle, item)| Some((handle, cast(item)?))).collect()
    };
    let (way, mut hits) = (random.offset(0.0, 12.0), Vec::new());

    let ray = Ray::new(pose.position(), way);
    query.cast_ray_all(&ray, &mut hits).unwrap();
    check_hits(
        &hits,
        &cast_at_all(&|item| {
            Some(scalar::cast_ray(&item.shape, &item.pose, &ray).unwrap()?.fraction())
        }),
    );
    assert_eq!(query.cast_ray(&ray), Ok(hits.first().copied()));
    assert_eq!(query.cast_ray_any(&ray), Ok(!hits.is_empty()));
    let any = query.cast_ray_any_hit(&ray).unwrap();
    assert!(any.map_or(hits.is_empty(), |any| hits.contains(&any)));
    for hit in &hits {
        assert_eq!(hit.user_data(), model.items[&hit.handle()].user_data);
        assert_eq!(world.query().only(hit.handle()).cast_ray(&ray), Ok(Some(*hit)));
        assert!(
            (0..D).all(|k| (hit.point()[k] - ray.point_at(hit.fraction())[k]).abs() < TOLERANCE)
        );
    }

    let (cast, options) = (ShapeCast::new(shape, pose, way), CastOptions::default());
    query.cast_shape_all(&cast, &mut hits).unwrap();
    let expected = seen.clone().filter_map(|(&handle, item)| {
        let hit = scalar::cast_shape(&item.shape, &item.pose, shape, &pose, way, &options).unwrap();
        let graze = || {
            let fraction = hits.iter().find(|it| it.handle() == handle)?.fraction();
            let end = pose.with_position(Ray::new(pose.position(), way).point_at(fraction));
            is_tie(item, shape, &pose, &end).then_some(fraction)
        };
        Some((handle, hit.map(|it| it.fraction()).or_else(graze)?))
    });
    check_hits(&hits, &expected.collect::<Vec<_>>());
    assert_eq!(query.cast_shape(&cast), Ok(hits.first().copied()));
    assert!(hits.iter().all(|it| it.face_normal().is_some() || it.normal().is_none()));
    assert_eq!(query.cast_shape_any(&cast), Ok(!hits.is_empty()));
    let any = query.cast_shape_any_hit(&cast).unwrap();
    assert!(any.map_or(hits.is_empty(), |any| {
        hits.iter().any(|first| {
            first.handle() == any.handle() && first.fraction() <= any.fraction() + TOLERANCE
        })
    }));

    let mut by_bounds = Vec::new();
    query.cast_bounds_all(&Moving::new(shape.bounds(&pose), way), 1.0, &mut by_bounds).unwrap();
    for hit in &hits {
        let outer = by_bounds.iter().find(|outer| outer.handle() == hit.handle());
        assert!(outer.is_some_and(|outer| outer.fraction() <= hit.fraction() + TOLERANCE));
    }

    let check_overlaps = |found: &[Identity], shape: &Shape<D>, pose: &Pose<D>| {
        let touching = seen.clone().filter(|&(&handle, it)| {
            let overlaps = scalar::overlap(&it.shape, &it.pose, shape, pose).unwrap();
            let is_found = found.iter().any(|it| it.handle() == handle);
            if is_found != overlaps && is_tie(it, shape, pose, pose) { is_found } else { overlaps }
        });
        let expected: Vec<_> = touching.map(|(&handle, item)| (handle, item.user_data)).collect();
        assert_eq!(
            found.iter().map(|it| (it.handle(), it.user_data())).collect::<Vec<_>>(),
            expected
        );
    };
    let (mut found, half, place) = (Vec::new(), random.vector(0.1, 3.0), Pose::at(pose.position()));
    query.overlap_shape(shape, &pose, &mut found).unwrap();
    check_overlaps(&found, shape, &pose);
    assert_eq!(query.overlap_shape_any(shape, &pose), Ok(!found.is_empty()));
    let mut parts = Vec::new();
    query.overlap_parts(shape, &pose, &mut parts).unwrap();
    parts.dedup_by_key(|it| it.collider());
    assert!(parts.iter().map(|it| it.collider()).eq(found.iter().copied()));
    query.overlap_box(&Aabb::from_center(pose.position(), half), &mut found).unwrap();
    check_overlaps(&found, &Cuboid::new(half).into(), &place);
    query.overlap_point(pose.position(), &mut found).unwrap();
    check_overlaps(&found, &Ball::from_radius(0.0).into(), &place);

    // The loops for distances cost far more than the others.
    let random = &mut Random::new(u64::from(half[0].to_bits()));
    if random.below(8) == 0 {
        let seen: Vec<_> = seen.map(|(&handle, item)| (handle, item)).collect();
        check_distances((&query, &seen), random, (shape, &pose));
    }
}

/// Whether a shape that has come from `start` to `end` touches a collider to within the promised accuracy,
/// so that yes and no are both right.
fn is_tie<const D: usize>(item: &Item<D>, shape: &Shape<D>, start: &Pose<D>, end: &Pose<D>) -> bool
where
    Dim<D>: Dimension<D>,
{
    use ShapeKind::{Cone, Custom, Cylinder, Ellipsoid};
    let is_curved =
        |it: &Shape<D>| matches!(it.kind(), Cone(_) | Custom(_) | Cylinder(_) | Ellipsoid(_));
    let accuracy =
        if is_curved(&item.shape) || is_curved(shape) { 1e-5 } else { 8.0 * f32::EPSILON };
    let offsets = (0..D).map(|k| (item.pose.position()[k] - start.position()[k]).abs());
    let most = accuracy * offsets.fold(0.0, f32::max);
    let gap = scalar::signed_distance(&item.shape, &item.pose, shape, end, most).unwrap();
    gap.is_some_and(|it| it.distance() >= -most)
}

/// `expected` is in the order of its handles.
fn check_hits<const D: usize>(hits: &[WorldHit<D>], expected: &[(Handle, f32)]) {
    assert!(hits.is_sorted_by_key(|hit| (hit.fraction(), hit.handle())));
    let mut hits = hits.to_vec();
    hits.sort_by_key(WorldHit::handle);
    assert!(
        hits.iter().map(WorldHit::handle).eq(expected.iter().map(|hit| hit.0)),
        "{hits:?} {expected:?}"
    );
    hits.iter()
        .zip(expected)
        .for_each(|(hit, (_, at))| assert_near(Some(hit.fraction()), Some(*at)));
}
