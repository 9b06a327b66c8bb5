//! A world's distances and contacts with a shape, against a loop over the model's colliders.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{Ball, Handle, Pose, Query, Shape, WorldDistance};
use collide8_benches::Random;

use super::model::{Item, TOLERANCE, assert_near};

/// The colliders that a query sees, in the order of their handles.
pub type Seen<'a, const D: usize> = [(Handle, &'a Item<D>)];

/// Asks each kind once, with a convex `shape` at `pose`.
pub fn check_distances<const D: usize>(
    (query, seen): (&Query<'_, D>, &Seen<'_, D>),
    random: &mut Random,
    (shape, pose): (&Shape<D>, &Pose<D>),
) where
    Dim<D>: Dimension<D>,
{
    let (dot, place) = (Shape::from(Ball::from_radius(0.0)), Pose::at(pose.position()));
    let range = [0.3, 2.0, f32::INFINITY][random.below(3)];
    let (count, mut found) = ([0, 1, 3, 20, usize::MAX][random.below(5)], Vec::new());
    let gaps = |shape: &Shape<D>, pose: &Pose<D>| {
        ranked(seen, |it| scalar::distance(&it.shape, &it.pose, shape, pose).unwrap().distance())
    };

    let expected = gaps(&dot, &place);
    let closest = query.closest_point(pose.position(), range).unwrap();
    check_ranks(closest.as_slice(), &expected, 1, range);
    query.nearest_to_point(pose.position(), count, range, &mut found).unwrap();
    check_ranks(&found, &expected, count, range);
    for it in closest.iter().chain(found.iter().take(3)) {
        check_points(it, seen, (&dot, &place));
    }

    query.nearest_to_shape(shape, pose, count, range, &mut found).unwrap();
    check_ranks(&found, &gaps(shape, pose), count, range);
    found.iter().take(3).for_each(|it| check_points(it, seen, (shape, pose)));

    let expected = ranked(seen, |it| {
        let gap = scalar::distance(&it.shape, &it.pose, shape, pose).unwrap().distance();
        let overlap = || scalar::penetration(&it.shape, &it.pose, shape, pose).unwrap();
        if gap > 0.0 { gap } else { overlap().map_or(0.0, |it| -it.depth()) }
    });
    let signed = query.signed_distance(shape, pose, range).unwrap();
    check_ranks(signed.as_slice(), &expected, 1, range);
    if let Some(signed) = signed {
        let (normal, [from, to]) =
            (signed.normal().unwrap(), [signed.point(), signed.query_point()]);
        assert!(
            (0..D).all(|k| (from[k] + normal[k] * signed.distance() - to[k]).abs() < TOLERANCE)
        );
    }

    check_manifolds((query, seen), random.range(0.0, 0.3), (shape, pose));
}

/// Each collider with its distance, the nearest first.
fn ranked<const D: usize>(
    seen: &Seen<'_, D>,
    distance: impl Fn(&Item<D>) -> f32,
) -> Vec<(Handle, f32)> {
    let mut all: Vec<_> = seen.iter().map(|&(handle, item)| (handle, distance(item))).collect();
    all.sort_by(|a, b| a.1.total_cmp(&b.1));
    all
}

/// What is found is the first `count` of `all` within `range`, but for ties within the tolerance.
fn check_ranks<const D: usize>(
    found: &[WorldDistance<D>],
    all: &[(Handle, f32)],
    count: usize,
    range: f32,
) {
    let within = |range: f32| all.partition_point(|it| it.1 <= range).min(count);
    let counts = within(range - TOLERANCE)..=within(range + TOLERANCE);
    assert!(counts.contains(&found.len()), "{} found, not {counts:?}", found.len());
    assert!(found.is_sorted_by(
        |a, b| (a.distance(), a.collider().handle()) < (b.distance(), b.collider().handle())
    ));
    for (it, (_, of_rank)) in found.iter().zip(all) {
        let own = all.iter().find(|(handle, _)| *handle == it.collider().handle());
        assert_near(Some(it.distance()), own.map(|own| own.1));
        assert_near(Some(it.distance()), Some(*of_rank));
    }
}

/// Each point lies on its shape, and they are the distance apart.
fn check_points<const D: usize>(
    found: &WorldDistance<D>,
    seen: &Seen<'_, D>,
    (shape, pose): (&Shape<D>, &Pose<D>),
) where
    Dim<D>: Dimension<D>,
{
    let (_, item) = seen.iter().find(|it| it.0 == found.collider().handle()).unwrap();
    let [from, to] = [found.point(), found.query_point()];
    for (shape, pose, point) in [(&item.shape, &item.pose, from), (shape, pose, to)] {
        let gap = scalar::distance(shape, pose, &Ball::from_radius(0.0), &Pose::at(point));
        assert_near(Some(gap.unwrap().distance()), Some(0.0));
    }
    let length = (0..D).map(|k| (to[k] - from[k]).powi(2)).sum::<f32>().sqrt();
    assert_near(Some(length), Some(found.distance()));
    assert!(
        (0..D).all(|k| (item.pose.position()[k] + found.offset()[k] - from[k]).abs() < TOLERANCE)
    );
}

fn check_manifolds<const D: usize>(
    (query, seen): (&Query<'_, D>, &Seen<'_, D>),
    margin: f32,
    (shape, pose): (&Shape<D>, &Pose<D>),
) where
    Dim<D>: Dimension<D>,
{
    let mut found = Vec::new();
    query.manifolds(shape, pose, margin, &mut found).unwrap();
    assert!(found.is_sorted_by_key(|it| it.collider().handle()));
    assert!(found.iter().all(|it| seen.iter().any(|own| own.0 == it.collider().handle())));
    for (handle, item) in seen {
        let deepest = found.iter().find(|it| it.collider().handle() == *handle);
        let deepest = deepest.map(|it| it.manifold().separation());
        let expected = scalar::manifolds(&item.shape, &item.pose, shape, pose, margin).unwrap();
        let expected = expected.first().map(|it| it.separation());
        if !deepest.xor(expected).is_some_and(|separation| separation > margin - TOLERANCE) {
            assert_near(deepest, expected);
        }
    }
}
