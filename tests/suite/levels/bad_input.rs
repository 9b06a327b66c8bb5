//! Errors name the element at fault, and odd meshes are ordinary.

use collide8::{
    Ball, CastOptions, Chain, Child, Colliders, Compound, Cuboid, HeightField, Pair, Pose,
    QueryError, Shape, ShapeError, TriangleMesh, scalar,
};

use super::both;

const CORNERS: [[f32; 3]; 3] = [[0.0; 3], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0]];

#[test]
fn a_bad_mesh_or_chain_names_its_element() {
    assert!(matches!(
        TriangleMesh::new(CORNERS, [[0, 1, 2], [0, 3, 2]]),
        Err(ShapeError::VertexOutOfRange { triangle: 1, vertex: 3, len: 3, .. })
    ));
    assert_eq!(TriangleMesh::new(CORNERS, []), Err(ShapeError::Empty));
    assert_eq!(Chain::closed([[0.0, 0.0]]), Err(ShapeError::Empty));
    let mesh = TriangleMesh::new(CORNERS, [[0, 1, 2]]).unwrap();
    for bad in [f32::NAN, f32::INFINITY, -2e18] {
        assert!(matches!(
            TriangleMesh::new([[0.0; 3], [bad; 3]], [[0; 3]]),
            Err(ShapeError::InvalidVertex { vertex: 1, .. })
        ));
        assert!(matches!(
            Chain::open([[0.0; 2], [0.0, bad]]),
            Err(ShapeError::InvalidVertex { vertex: 1, .. })
        ));
    }
    for bad in [0.0, -0.0, f32::NAN, f32::INFINITY, 1e18] {
        assert!(matches!(
            mesh.clone().with_scale([1.0, 1.0, bad]),
            Err(ShapeError::InvalidScale { axis: 2, .. })
        ));
    }
    assert!(matches!(
        mesh.with_materials([1, 2]),
        Err(ShapeError::WrongMaterialCount { len: 2, expected: 1, .. })
    ));
}

#[test]
fn a_bad_height_field_names_its_element() {
    assert!(matches!(
        HeightField::new([vec![0.0; 2], vec![0.0]], [1.0; 2]),
        Err(ShapeError::RaggedRow { row: 1, len: 1, expected: 2, .. })
    ));
    assert!(matches!(
        HeightField::new([[0.0; 2], [f32::NAN, 0.0]], [1.0; 2]),
        Err(ShapeError::InvalidHeight { row: 1, column: 0, .. })
    ));
    assert_eq!(HeightField::new([[0.0; 5]], [1.0; 2]), Err(ShapeError::Empty));
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(
            HeightField::new([[0.0; 2]; 2], [1.0, bad]),
            Err(ShapeError::InvalidCellSize { index: 1, .. })
        ));
    }
    let field = HeightField::new([[0.0; 2]; 2], [1.0; 2]).unwrap();
    assert!(matches!(
        field.clone().with_holes([[0, 1]]),
        Err(ShapeError::HoleOutOfRange { row: 0, column: 1, .. })
    ));
    assert_eq!(field.with_holes([[0, 0]]), Err(ShapeError::Empty));
}

#[test]
fn a_bad_compound_names_its_child_and_nesting_has_a_limit() {
    let ball = |radius| Child::<2>::from(Ball::from_radius(radius));
    assert!(matches!(
        Compound::new([ball(1.0), ball(-1.0)]),
        Err(ShapeError::InvalidChildShape { child: 1, .. })
    ));
    let lost = ball(1.0).at(Pose::at([f32::NAN, 0.0]));
    assert!(matches!(Compound::new([lost]), Err(ShapeError::InvalidChildPose { child: 0, .. })));
    let limit = Compound::<2>::MAX_DEPTH;
    let deepest = (0..limit).fold(ball(1.0), |child, _| Compound::new([child]).unwrap().into());
    assert!(
        matches!(Compound::new([ball(1.0), deepest]), Err(ShapeError::NestedTooDeeply { child: 1, limit: named, .. }) if named == limit)
    );
}

#[test]
fn a_bad_partner_spoils_only_its_own_pair() {
    let mesh = TriangleMesh::new(CORNERS, [[0, 1, 2]]).unwrap();
    let ball = |radius| Shape::from(Ball::from_radius(radius));
    let shapes = [mesh.into(), ball(1.0), ball(-1.0), ball(1.0)];
    let poses = [0.0, 0.5, 0.5, f32::NAN].map(|y| Pose::at([0.0, y, 0.0]));
    let (pairs, mut found) =
        ([(0, 1), (2, 0), (0, 3), (1, 0)].map(|(a, b)| Pair { a, b }), Vec::new());
    Colliders::new(&shapes, &poses).unwrap().overlap(&pairs, &mut found).unwrap();
    assert_eq!(
        found,
        [Ok(true), Err(QueryError::InvalidShapeA), Err(QueryError::InvalidPoseB), Ok(true)]
    );
    let ([a, b, ..], [at_a, at_b, ..]) = (&shapes, &poses);
    assert_eq!(scalar::manifolds(a, at_a, b, at_b, -1.0), Err(QueryError::InvalidMargin));
    assert_eq!(scalar::shallow_penetration(a, at_a, b, at_b), Err(QueryError::NotConvex));
}

#[test]
fn coincident_and_degenerate_triangles_are_ordinary() {
    let triangles =
        [[0, 0, 0], [0, 1, 1]].into_iter().chain(std::iter::repeat_n([0, 1, 2], 20_000));
    let pile = TriangleMesh::new(CORNERS, triangles).unwrap().into();
    let (ball, at) = (Ball::from_radius(0.5).into(), |y| [Pose::IDENTITY, Pose::at([1.0, y, 1.0])]);
    for hit in both::casts([&pile, &ball], at(2.5), [0.0, -4.0, 0.0], &CastOptions::default()) {
        let hit = hit.unwrap();
        assert!((hit.fraction() - 0.5).abs() < 1e-6 && hit.part_a().triangle() >= Some(2));
    }
    let needle = TriangleMesh::new(CORNERS, [[0, 1, 1]]).unwrap().into();
    let poses = [Pose::IDENTITY, Pose::at([0.0, 0.25, 2.0])];
    for found in both::manifolds([&needle, &Cuboid::new([0.5; 3]).into()], poses, 0.0) {
        assert!((found[0].separation() + 0.25).abs() < 1e-6, "{found:?}");
    }
}
