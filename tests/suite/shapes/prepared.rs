//! What a prepared shape tells of itself, and the memory that it takes.

use collide8::{Ball, Capsule, Chain, Compound, Cuboid, Cylinder, Hull, Shape, ShapeKind};
use collide8_tests::allocations::bytes_held;
use collide8_tests::convex::random::Random;

#[test]
fn a_shape_tells_its_kind_and_its_data() {
    let (ball, cuboid) = (Ball::from_radius(0.5), Cuboid::new([1.0, 2.0, 3.0]));
    assert!(matches!(Shape::<3>::from(ball).kind(), ShapeKind::Ball(it) if *it == ball));
    assert!(matches!(Shape::from(cuboid).kind(), ShapeKind::Cuboid(it) if *it == cuboid));
    // Lanes take this one for a ball, but it stays what it was made as.
    assert!(matches!(Shape::<2>::from(Capsule::upright(0.0, 1.0)).kind(), ShapeKind::Capsule(_)));
    assert!(
        matches!(Shape::from(Cylinder::new(1.0, 2.0)).kind(), ShapeKind::Cylinder(it) if it.radius() == 2.0)
    );
    let chain = Shape::from(Chain::open([[0.0; 2], [1.0; 2]]).unwrap());
    assert!(matches!(chain.kind(), ShapeKind::Chain(it) if it.segment_count() == 1));
    let compound = Shape::from(Compound::new([ball.into(), cuboid.into()]).unwrap());
    assert!(matches!(compound.kind(), ShapeKind::Compound(it) if it.piece_count() == 2));
}

#[test]
fn a_hull_of_sixteen_vertices_takes_under_three_kibibytes() {
    let mut random = Random::<3>::new(1);
    for _ in 0..100 {
        let points: [[f32; 3]; 16] = std::array::from_fn(|_| random.direction().narrowed());
        let before = bytes_held();
        let shape = Shape::from(Hull::new(points).unwrap());
        assert!(bytes_held() - before <= 3072, "{}", bytes_held() - before);
        assert_eq!(shape.as_hull().unwrap().vertices().len(), 16);
    }
}
