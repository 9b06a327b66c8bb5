//! Each bad argument is named by the error.

use collide8::scalar::{cast_shape, distance, distance_with, manifold, overlap, time_of_impact};
use collide8::{
    Aabb, CastOptions, DistanceOptions, ImpactOptions, PairCache, PointCloud, Pose, QueryError,
    ShapeRef, Sweep,
};

use super::{Globe, HERE, cube};

#[test]
fn a_bad_shape_is_named_on_either_side_and_has_no_bounds() {
    let (cube, hollow, still) = (cube(), cube().with_radius(-1.0), Sweep::still(HERE));
    for bad in [ShapeRef::custom(&Globe(f32::NAN)), PointCloud::new(&[]).into(), (&hollow).into()] {
        assert_eq!(bad.bounds(&HERE), Aabb::EMPTY);
        assert_eq!(overlap(bad, &HERE, &cube, &HERE), Err(QueryError::InvalidShapeA));
        assert_eq!(distance(&cube, &HERE, bad, &HERE), Err(QueryError::InvalidShapeB));
        assert_eq!(manifold(&cube, &HERE, bad, &HERE, 0.0), Err(QueryError::InvalidShapeB));
        let impact = time_of_impact(bad, &still, &cube, &still, &ImpactOptions::default());
        assert_eq!(impact, Err(QueryError::InvalidShapeA));
    }
}

#[test]
fn a_bad_pose_is_named_on_either_side() {
    let cube = cube();
    for bad in [Pose::at([f32::INFINITY; 3]), Pose::from_quaternion([0.0; 3], [0.0; 4])] {
        assert_eq!(overlap(&cube, &bad, &cube, &HERE), Err(QueryError::InvalidPoseA));
        let impact = time_of_impact(
            &cube,
            &Sweep::still(HERE),
            &cube,
            &Sweep::new(HERE, bad),
            &ImpactOptions::default(),
        );
        assert_eq!(impact, Err(QueryError::InvalidPoseB));
    }
}

#[test]
fn a_bad_option_is_named() {
    let (cube, still) = (cube(), Sweep::still(HERE));
    let cast = |by, options| cast_shape(&cube, &HERE, &cube, &HERE, [by; 3], &options).unwrap_err();
    let impact = |options| time_of_impact(&cube, &still, &cube, &still, &options).unwrap_err();
    let (casting, sweeping) = (CastOptions::default(), ImpactOptions::default());
    assert_eq!(cast(f32::NAN, casting), QueryError::InvalidTranslation);
    assert_eq!(impact(sweeping.with_max_fraction(1.5)), QueryError::InvalidMaxFraction);
    for bad in [-1.0, f32::NAN] {
        let options = DistanceOptions::default().with_cutoff(bad);
        let gap = distance_with(&cube, &HERE, &cube, &HERE, &options, &mut PairCache::default());
        assert_eq!(gap, Err(QueryError::InvalidCutoff));
        assert_eq!(manifold(&cube, &HERE, &cube, &HERE, bad), Err(QueryError::InvalidMargin));
        assert_eq!(cast(1.0, casting.with_max_fraction(bad)), QueryError::InvalidMaxFraction);
        assert_eq!(cast(1.0, casting.with_encroachment(bad)), QueryError::InvalidEncroachment);
        assert_eq!(impact(sweeping.with_separation(bad)), QueryError::InvalidSeparation);
        assert_eq!(impact(sweeping.with_tolerance(bad)), QueryError::InvalidTolerance);
        assert_eq!(impact(sweeping.with_inner_ball(bad)), QueryError::InvalidInnerBall);
    }
}
