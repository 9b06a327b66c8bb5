//! Contacts are where the shapes are, however deep a body is, and however far from the origin.

use std::array::from_fn;

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Ball, Capsule, Child, Compound, Cuboid, Hull, Pose, Shape, Sweep, VoxelGrid, prepared,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::worlds::Assortment;
use collide8_tests::convex::findings::scaled;

use super::both::manifolds;

const MARGIN: f32 = 0.3;

/// Visits random bodies of about one unit, thin ones too, in and around each kind of level.
fn for_each_pair<const D: usize>(mut visit: impl FnMut([&Shape<D>; 2], [Pose<D>; 2]))
where
    Pose<D>: Assortment<D>,
{
    for seed in 0..scaled(20) {
        let random = &mut Random::new(seed as u64);
        let [mut bodies, levels] = Pose::shapes(random);
        let in_sliver = |_| from_fn(|k| random.range(-0.6, 0.6) * if k == 0 { 1.0 } else { 0.05 });
        let sliver = Hull::<D>::new((0..6).map(in_sliver)).unwrap();
        bodies.extend([sliver.into(), Capsule::upright(0.6, 0.02).into()]);
        for (level, body) in levels.iter().flat_map(|it| bodies.iter().map(move |body| (it, body)))
        {
            let around = level.bounds(&Pose::IDENTITY).grown(0.5);
            for _ in 0..10 {
                let position = from_fn(|k| random.range(around.min()[k], around.max()[k]));
                visit([level, body], [Pose::IDENTITY, Pose::random(random, position)]);
            }
        }
    }
}

fn keeps_points_by_both_shapes<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let (dot, mut count) = (Ball::from_radius(0.0), 0);
    for_each_pair::<D>(|shapes, poses| {
        for manifold in manifolds(shapes, poses, 0.0).concat() {
            for (point, side) in manifold.points().flat_map(|it| [(it, 0), (it, 1)]) {
                let at = &Pose::at(point.point());
                let gap =
                    scalar::distance(shapes[side], &poses[side], &dot, at).unwrap().distance();
                let most = 0.1 - point.separation();
                assert!(gap <= most, "{point:?} is {gap} from {side} of {shapes:?} at {poses:?}");
                count += 1;
            }
        }
    });
    assert!(count > 10_000, "too few points to tell: {count}");
}

#[test]
fn a_point_is_no_farther_from_either_shape_than_about_its_depth() {
    keeps_points_by_both_shapes::<2>();
    keeps_points_by_both_shapes::<3>();
}

fn is_no_nearer_than_the_level<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let mut count = 0;
    for_each_pair::<D>(|shapes @ [level, body], poses| {
        let gap = scalar::distance(level, &poses[0], body, &poses[1]).unwrap().distance();
        if (1e-3..MARGIN - 1e-3).contains(&gap) {
            for found in manifolds(shapes, poses, MARGIN) {
                let error = found[0].separation() - gap;
                assert!(
                    error.abs() < 1e-3,
                    "{found:?} is not {gap} apart: {shapes:?} at {poses:?}"
                );
            }
            count += 1;
        }
    });
    assert!(count > 1000, "too few gaps to tell: {count}");
}

#[test]
fn the_first_manifold_across_a_gap_has_the_distance_of_the_shapes() {
    is_no_nearer_than_the_level::<2>();
    is_no_nearer_than_the_level::<3>();
}

#[test]
fn the_impact_of_a_child_or_a_cell_is_as_exact_far_from_the_origin() {
    let bead = Ball::from_radius(0.01);
    let pin =
        Shape::from(Compound::new([Child::from(bead).at(Pose::at([0.03, 0.0, 0.0]))]).unwrap());
    let cell = VoxelGrid::from_fn([1; 3], [0.3; 3], |_| Some(0)).unwrap();
    // The bead comes from x = 2.03 to 1.03, at a face that is 1.5 or 1.3 along.
    for (wall, fraction) in [(Shape::from(Cuboid::new([0.5; 3])), 0.52), (cell.into(), 0.72)] {
        for x in [0.0, 1e4, 1e6] {
            let still = &Sweep::still(Pose::at([x + 1.0, -0.1, -0.1]));
            let way = &Sweep::new(Pose::at([x + 2.0, 0.0, 0.0]), Pose::at([x + 1.0, 0.0, 0.0]));
            let options = &Default::default();
            let alone = scalar::time_of_impact(&wall, still, &pin, way, options);
            for impact in [alone, prepared::time_of_impact(&wall, still, &pin, way, options)] {
                let impact = impact.unwrap();
                assert!((impact.fraction() - fraction).abs() < 1e-5, "{impact:?} at {x}");
                assert!((impact.offset()[0] - (1.02 - fraction)).abs() < 1e-5, "{impact:?} at {x}");
            }
        }
    }
}
