//! Parts, materials, holes, sides, scales and pairs of surfaces.

use collide8::{
    Ball, CastOptions, Chain, Child, Colliders, Compound, Cuboid, HeightField, ImpactOptions,
    ImpactStatus, Pair, Pose, QueryError, Ray, Shape, Sides, Sweep, scalar,
};

use super::both::{self, is_near};
use super::floors::{quads, tile};

const HERE: Pose<3> = Pose::IDENTITY;

fn rain(x: f32, z: f32) -> Ray<3> {
    Ray::new([x, 2.0, z], [0.0, -4.0, 0.0])
}

#[test]
fn hits_name_their_triangle_and_material_and_holes_are_open() {
    let field = HeightField::new([[0.0; 4]; 2], [1.0; 2]).unwrap();
    let field = field.with_holes([[0, 1]]).unwrap().with_materials([4, 5, 6]).unwrap();
    let part = scalar::cast_ray(&field, &HERE, &rain(2.9, 0.1)).unwrap().unwrap().part();
    assert_eq!((part.triangle(), part.child(), part.material()), (Some(5), None, 6));
    assert_eq!(scalar::cast_ray(&field, &HERE, &rain(1.5, 0.5)), Ok(None));

    // A ball that clips the rim of the hole is turned aside by a level face.
    let (shapes, options) =
        ([&field.into(), &Ball::from_radius(0.25).into()], CastOptions::default());
    for hit in both::casts(shapes, [HERE, Pose::at([1.15, 2.0, 0.5])], [0.0, -4.0, 0.0], &options) {
        let hit = hit.unwrap();
        assert!(is_near(hit.normal().unwrap(), [0.6, 0.8, 0.0], 1e-4), "{hit:?}");
        assert_eq!((hit.face_normal(), hit.part_a().material()), (Some([0.0, 1.0, 0.0]), 4));
    }
}

#[test]
fn a_nested_compound_names_the_outer_child_and_composes_poses() {
    let ball = |x: f32| Child::from(Ball::from_radius(0.5)).at(Pose::at([x, 0.0]));
    let pair = Compound::new([ball(0.0), ball(2.0).with_material(9)]).unwrap();
    let turned = Child::from(pair).at(Pose::from_cos_sin([5.0, 0.0], [0.0, 1.0]));
    let all = Compound::new([ball(0.0), turned]).unwrap();
    let hit = scalar::cast_ray(&all, &Pose::IDENTITY, &Ray::new([5.0, 4.5], [0.0, -4.0]));
    let (fraction, part) = hit.unwrap().map(|hit| (hit.fraction(), hit.part())).unwrap();
    assert_eq!((fraction, part.child(), part.piece(), part.material()), (0.5, Some(1), Some(2), 9));
}

#[test]
fn a_one_sided_floor_keeps_its_front_when_mirrored() {
    let mesh = quads([tile([-1.0; 2], 2.0, 0.0)]).with_sides(Sides::Front);
    let (floor, ball) =
        (mesh.with_scale([-2.0, 1.0, 1.0]).unwrap().into(), Ball::from_radius(0.5).into());
    for (side, is_solid) in [(1.0, true), (-1.0, false)] {
        let (at, step) = (|y: f32| [HERE, Pose::at([1.5, side * y, 0.0])], [0.0, -4.0 * side, 0.0]);
        let hits = both::casts([&floor, &ball], at(2.0), step, &CastOptions::default());
        assert_eq!(hits.map(|hit| hit.is_some()), [is_solid; 2]);
        assert_eq!(
            both::manifolds([&floor, &ball], at(0.4), 0.0).map(|all| all.len() == 1),
            [is_solid; 2]
        );
        let ray = Ray::new(at(2.0)[1].position(), step);
        assert_eq!(scalar::cast_ray(&floor, &HERE, &ray).unwrap().is_some(), is_solid);
    }
}

#[test]
fn two_surfaces_answer_overlap_and_distance_and_name_the_rest() {
    let hill = HeightField::new([[0.0; 3], [0.0, 1.0, 0.0], [0.0; 3]], [1.0; 2]).unwrap();
    let shapes: [Shape<3>; 2] = [hill.into(), quads([tile([0.0; 2], 2.0, 0.0)]).into()];
    let (pairs, [a, b]) = ([Pair::new(0, 1)], &shapes);
    for (height, gap) in [(0.5, 0.0), (1.0, 0.0), (3.0, 2.0)] {
        let poses = [HERE, Pose::at([0.0, height, 0.0])];
        let all = Colliders::new(&shapes, &poses).unwrap();
        let (mut overlaps, mut gaps, mut manifolds) = (Vec::new(), Vec::new(), Vec::new());
        all.overlap(&pairs, &mut overlaps).unwrap();
        all.distance(&pairs, &mut gaps).unwrap();
        all.manifold(&pairs, 0.0, &mut manifolds).unwrap();
        assert_eq!([overlaps[0], scalar::overlap(a, &HERE, b, &poses[1])], [Ok(gap == 0.0); 2]);
        for found in [gaps[0], scalar::distance(a, &HERE, b, &poses[1])] {
            assert!((found.unwrap().distance() - gap).abs() < 1e-6);
        }
        assert_eq!(manifolds[0], Err(QueryError::TwoSurfaces));
        assert_eq!(scalar::penetration(a, &HERE, b, &poses[1]), Err(QueryError::TwoSurfaces));
    }
}

#[test]
fn a_child_swings_about_the_centre_of_its_compound() {
    let tip = Child::from(Ball::from_radius(0.1)).at(Pose::from_angle([2.0, 0.0], 1.0));
    let (arm, wall) = (Compound::new([tip]).unwrap(), Cuboid::new([9.0, 0.9]));
    let swing = Sweep::new(Pose::IDENTITY, Pose::from_angle([0.0, 0.0], 1.5));
    let stand = Sweep::still(Pose::at([0.0, 2.0]));
    let impact =
        scalar::time_of_impact(&arm, &swing, &wall, &stand, &ImpactOptions::default()).unwrap();
    assert_eq!((impact.status(), impact.part_a().child()), (ImpactStatus::Hit, Some(0)));
    assert!((swing.pose_at(impact.fraction()).angle() - 0.5f32.asin()).abs() < 1e-5);
    assert!(is_near(impact.point(), [3f32.sqrt(), 1.1], 1e-5));
}

#[test]
fn manifolds_iterate_deepest_first_by_reference_and_by_value() {
    let corner = Chain::open([[0.0, 4.0], [0.0, 0.0], [4.0, 0.0]]).unwrap();
    let (ball, pose) = (Ball::from_radius(0.5), Pose::at([0.5, 0.25]));
    let found = scalar::manifolds(&corner, &Pose::IDENTITY, &ball, &pose, 0.1).unwrap();
    let normals = [[0.0, 1.0], [1.0, 0.0]];
    assert!((&found).into_iter().map(|it| it.normal()).eq(normals));
    let owned = found.into_iter();
    assert!(owned.len() == 2 && owned.map(|it| it.normal()).eq(normals));
}
