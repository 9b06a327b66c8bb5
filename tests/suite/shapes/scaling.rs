//! A scaled shape holds just the scaled points of the shape.

use std::array::from_fn;

use collide8::scalar::{self, Dim};
use collide8::{
    Ball, Capsule, Chain, Child, Compound, Cuboid, Cylinder, Hull, Pose, Shape, ShapeError,
    Support, Triangle, TriangleMesh,
};
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::oracle::{Point, Turn};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

/// The nearest point of a shape stays on it when both are scaled, and a point outside stays outside.
fn check<const D: usize>(shape: &Shape<D>, scale: Point, random: &mut Random<D>)
where
    Dim<D>: Space<D>,
{
    let result = shape.scaled(scale.narrowed()).unwrap();
    let gap = |shape: &Shape<D>, point: Point| {
        scalar::distance(
            shape,
            &Pose::IDENTITY,
            &Ball::from_radius(0.0),
            &Pose::at(point.narrowed()),
        )
        .unwrap()
    };
    let stretched = |point: Point| Point(from_fn(|k| point.0[k] * scale.0[k]));
    let least = scale.0[..D].iter().fold(f64::MAX, |least, it| least.min(it.abs()));
    for _ in 0..30 {
        let point = random.point() * 3.0;
        let before = gap(shape, point);
        let outside = f64::from(gap(&result, stretched(point)).distance());
        assert!(outside >= least * f64::from(before.distance()) - 1e-4, "{shape:?} by {scale:?}");
        let nearest = stretched(before.point_a().into());
        assert!(gap(&result, nearest).distance() < 1e-4, "{shape:?} by {scale:?}");
    }
}

struct Diamond;

impl<const D: usize> Support<D> for Diamond {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        let axis = (0..D).max_by(|&i, &j| direction[i].abs().total_cmp(&direction[j].abs()));
        from_fn(|k| if Some(k) == axis { 0.5 + direction[k].signum() } else { 0.5 })
    }
}

fn check_all<const D: usize>()
where
    Dim<D>: Space<D>,
{
    let mut random = Random::<D>::new(1);
    for _ in 0..scaled(60) {
        let (is_even, size) = (random.one_in(2), random.magnitude(0.3, 3.0));
        let scale =
            random.point_with(|it| it.sign() * if is_even { size } else { it.magnitude(0.3, 3.0) });
        let (radius, points) =
            (if is_even { 0.25 } else { 0.0 }, [(); 7].map(|()| random.point().narrowed::<D>()));
        let (ball, capsule) =
            (Ball::new(points[0], radius), Capsule::new(points[1], points[2], radius));
        let cuboid = Cuboid::new(points[3].map(f32::abs)).with_radius(radius);
        let triangle = Triangle::new(points[4], points[5], points[6]).with_radius(radius);
        let hull = Hull::new(points).unwrap().with_radius(radius);
        let children = [
            Child::from(ball),
            capsule.into(),
            cuboid.into(),
            triangle.into(),
            hull.clone().into(),
        ];
        let placed =
            children.map(|it| it.at(Dim::<D>::pose(random.point() * 2.0, random.hard_turn())));
        let compound = Compound::new(placed).unwrap();
        for shape in [
            ball.into(),
            capsule.into(),
            cuboid.into(),
            triangle.into(),
            hull.into(),
            compound.into(),
            Shape::custom(Diamond),
        ] {
            check(&shape, scale, &mut random);
        }
    }
}

#[test]
fn convex_shapes_and_compounds_are_scaled_mirrored_and_sheared() {
    check_all::<2>();
    check_all::<3>();
}

#[test]
fn a_wheel_is_scaled_along_its_axle_and_keeps_its_part() {
    let on_its_side =
        Dim::<3>::pose(Point([1.0, 0.5, 0.0]), Turn::about(Point::Z, std::f64::consts::FRAC_PI_2));
    let wheel = Child::from(Cylinder::new(0.2, 1.0)).at(on_its_side).with_material(7);
    let cart = Compound::new([Cuboid::new([0.5; 3]).into(), wheel]).unwrap();
    check(&cart.clone().into(), Point([-3.0, 0.5, -0.5]), &mut Random::new(2));
    assert_eq!(cart.scaled([-3.0, 0.5, -0.5]).unwrap().part(1), cart.part(1));
    assert!(matches!(
        cart.scaled([1.0, 2.0, 1.0]),
        Err(ShapeError::UnevenChildScale { child: 1, .. })
    ));
}

#[test]
fn a_mesh_is_scaled_on_top_of_its_own_scale() {
    let mesh =
        TriangleMesh::new([[0.0; 3], [1.0, 0.0, 0.5], [0.0, 1.0, 0.0]], [[0, 1, 2]]).unwrap();
    check(
        &mesh.with_scale([2.0, 1.0, -1.0]).unwrap().into(),
        Point([-0.5, 2.0, 3.0]),
        &mut Random::new(3),
    );
}

#[test]
fn errors_name_the_cause() {
    let error = |shape: Shape<2>, scale: [f32; 2]| shape.scaled(scale).unwrap_err();
    let tile = Cuboid::new([2.0; 2]);
    for bad in [0.0, f32::NAN, f32::INFINITY, 1e18] {
        assert!(matches!(error(tile.into(), [1.0, bad]), ShapeError::InvalidScale { axis: 1, .. }));
    }
    assert_eq!(error(tile.with_radius(0.1).into(), [1.0, 2.0]), ShapeError::UnevenScale);
    assert_eq!(error(Cuboid::new([-1.0; 2]).into(), [1.0; 2]), ShapeError::InvalidShape);
    assert_eq!(
        error(Chain::open([[0.0; 2], [1.0; 2]]).unwrap().into(), [1.0; 2]),
        ShapeError::NotScalable
    );
}
