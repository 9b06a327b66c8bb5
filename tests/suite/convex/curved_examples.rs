//! Cones, ellipsoids and users' flat faces, where the answers are known by hand.

use std::f32::consts::PI;

use collide8::{
    Child, Collider, Compound, Cone, Cuboid, Cylinder, Ellipsoid, FlatFace, Manifold, Pose,
    QueryError, Ray, Shape, ShapeKind, ShapeRef, Support, World, scalar,
};

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], right: [f32; N]) {
    assert!((0..N).all(|k| (found[k] - right[k]).abs() < 2e-6), "{found:?} is not {right:?}");
}

/// With a floor whose top is at y = 0.
fn on_floor<'a>(shape: impl Into<ShapeRef<'a, 3>>, pose: Pose<3>) -> Manifold<3> {
    let (floor, below) = (Cuboid::new([9.0, 1.0, 9.0]), Pose::at([0.0, -1.0, 0.0]));
    let found = scalar::manifold(&floor, &below, shape.into(), &pose, 0.01).unwrap().unwrap();
    assert_near(found.normal(), [0.0, 1.0, 0.0]);
    found
}

#[test]
fn rays_get_the_exact_normals_of_cones_and_ellipsoids() {
    let hit = |cone: Cone, from: [f32; 3], to: [f32; 3]| {
        let hit = scalar::cast_ray(&cone, &Pose::IDENTITY, &Ray::between(from, to)).unwrap()?;
        let [x, y, z] = hit.normal()?;
        Some([x, y, z, hit.fraction()])
    };
    // Its side rises 4 in 3.
    let cone = Cone::new(2.0, 3.0);
    assert_near(hit(cone, [0.0, 0.0, 3.0], [0.0; 3]).unwrap(), [0.0, 0.6, 0.8, 0.5]);
    assert_near(hit(cone, [1.5, 4.0, 0.0], [1.5, -4.0, 0.0]).unwrap(), [0.8, 0.6, 0.0, 0.5]);
    assert_near(hit(cone, [0.0, 4.0, 0.0], [0.0; 3]).unwrap(), [0.0, 1.0, 0.0, 0.5]);
    assert_near(hit(cone, [1.0, -4.0, 1.0], [1.0, 0.0, 1.0]).unwrap(), [0.0, -1.0, 0.0, 0.5]);
    // These run parallel to the side: one through the far side, and one past it.
    assert_near(hit(cone, [-4.5, 4.0, 0.0], [1.5, -4.0, 0.0]).unwrap(), [-0.8, 0.6, 0.0, 0.5]);
    assert_eq!(hit(cone, [-0.5, 4.0, 0.0], [5.5, -4.0, 0.0]), None);
    assert_eq!(hit(cone, [-1.0, 2.5, 0.0], [1.0, 2.5, 0.0]), None);

    // The ellipse passes through (3, 1.6).
    let ray = Ray::between([3.0, 3.2], [3.0, 0.0]);
    let hit =
        scalar::cast_ray(&Ellipsoid::new([5.0, 2.0]), &Pose::IDENTITY, &ray).unwrap().unwrap();
    assert_near(hit.normal().unwrap(), [0.3, 1.0].map(|x| x / 1.09f32.sqrt()));
    assert_near([hit.fraction()], [0.5]);
}

#[test]
fn a_cone_rests_on_its_rim_its_side_or_its_tip() {
    let cone = Cone::new(2.0, 3.0);
    let standing = on_floor(&cone, Pose::at([0.0, 2.0, 0.0]));
    assert_eq!(standing.len(), 4);
    for [x, y, z] in standing.points().map(|point| point.point()) {
        assert_near([x.hypot(z), y], [3.0, 0.0]);
    }
    // The side is 1.2 from the origin, and 5 long.
    let turn = -PI / 2.0 - 0.6f32.asin();
    let lying = on_floor(&cone, Pose::from_axis_angle([0.0, 1.2, 0.0], [0.0, 0.0, 1.0], turn));
    let ends: Vec<_> = lying.points().map(|point| point.point()[0]).collect();
    assert_near([ends.len() as f32, (ends[0] - ends[1]).abs()], [2.0, 5.0]);
    let on_tip = on_floor(&Cone::truncated(2.0, 0.0, 3.0), Pose::at([1.0, 2.0, 0.0]));
    assert_eq!(on_tip.len(), 1);
    assert_near(on_tip.points().next().unwrap().point(), [1.0, 0.0, 0.0]);
}

/// A pyramid of height 1 on a base of 2 by 2, with corners that a test may spoil.
struct Pyramid(Vec<[f32; 3]>);

const BASE: [[f32; 3]; 4] =
    [[1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0]];

impl Support<3> for Pyramid {
    fn support(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        if y > x.abs() + z.abs() { [0.0, 1.0, 0.0] } else { [x.signum(), 0.0, z.signum()] }
    }

    fn flat_face(&self, direction: [f32; 3]) -> Option<FlatFace<3>> {
        (direction[1] < -0.5).then(|| FlatFace::new(0, &self.0))
    }
}

#[test]
fn a_users_shape_rests_on_the_face_that_it_names() {
    for base in [BASE.to_vec(), BASE.into_iter().rev().collect()] {
        let pyramid = Shape::custom(Pyramid(base));
        for (shape, half) in [(pyramid.scaled([2.0; 3]).unwrap(), 2.0), (pyramid, 1.0)] {
            let found = on_floor(&shape, Pose::IDENTITY);
            assert_eq!(found.len(), 4);
            found.points().for_each(|it| assert_near(it.point().map(f32::abs), [half, 0.0, half]));
        }
    }
    let (floor, here) = (Cuboid::new([9.0, 1.0, 9.0]), Pose::IDENTITY);
    for base in [vec![BASE[0]], vec![BASE[0], [f32::NAN; 3], BASE[2]]] {
        let (pyramid, above) = (Shape::custom(Pyramid(base)), Pose::at([0.0, 1.0, 0.0]));
        let found = scalar::manifold(&floor, &here, &pyramid, &above, 0.01);
        assert_eq!(found, Err(QueryError::InvalidShapeB));
    }
}

#[test]
fn cones_and_ellipsoids_have_the_textbook_masses() {
    let summary = |shape: Shape<3>| {
        let mass = shape.mass_properties(1.0).unwrap();
        let [x, y, z] = [0, 1, 2].map(|k| mass.inertia()[k][k] / mass.mass());
        [mass.volume() / PI, mass.center_of_mass()[1], x, y, z]
    };
    let across = 3.0 / 20.0 * 0.25 + 3.0 / 80.0 * 4.0;
    assert_near(summary(Cone::new(1.0, 0.5).into()), [1.0 / 6.0, -0.5, across, 0.075, across]);
    assert_near(
        summary(Cone::truncated(1.0, 0.5, 0.5).into()),
        summary(Cylinder::new(1.0, 0.5).into()),
    );
    assert_near(summary(Ellipsoid::new([0.5, 1.0, 1.5]).into()), [1.0, 0.0, 0.65, 0.5, 0.25]);
    let ellipse = Shape::from(Ellipsoid::new([0.5, 1.0])).mass_properties(1.0).unwrap();
    assert_near([ellipse.volume() / PI, ellipse.inertia() / ellipse.mass()], [0.5, 1.25 / 4.0]);

    // A truncated cone and the tip that it lacks make the whole.
    let tip = Child::from(Cone::new(0.25, 0.125)).at(Pose::at([0.0, 0.75, 0.0]));
    let rest = Child::from(Cone::truncated(0.75, 0.5, 0.125)).at(Pose::at([0.0, -0.25, 0.0]));
    assert_near(
        summary(Compound::new([tip, rest]).unwrap().into()),
        summary(Cone::new(1.0, 0.5).into()),
    );
}

#[test]
fn cones_and_ellipsoids_are_scaled_and_mirrored() {
    let (cone, egg) = (Shape::from(Cone::new(1.0, 0.5)), Shape::from(Ellipsoid::new([1.0, 2.0])));
    let mirrored = cone.scaled([2.0, -3.0, -2.0]).unwrap();
    assert!(
        matches!(mirrored.kind(), ShapeKind::Cone(it) if *it == Cone::truncated(3.0, 0.0, 1.0))
    );
    assert!(cone.scaled([1.0, 1.0, 2.0]).is_err());
    let stretched = egg.scaled([-3.0, 0.5]).unwrap();
    assert!(matches!(stretched.kind(), ShapeKind::Ellipsoid(it) if it.radii() == [3.0, 1.0]));
}

#[test]
fn cones_and_ellipsoids_come_back_from_snapshots_and_serde() {
    let (cone, egg) = (Cone::truncated(1.0, 0.5, 0.25), Ellipsoid::new([0.5, 1.0, 1.5]));
    let both = Compound::new([Child::from(cone), Child::from(egg)]).unwrap();
    for shape in [Shape::from(cone), egg.into(), both.into()] {
        let text = serde_json::to_string(&shape).unwrap();
        let read: Shape<3> = serde_json::from_str(&text).unwrap();
        assert_eq!(format!("{read:?}"), format!("{shape:?}"));

        let mut world = World::new();
        let handle = world.insert(Collider::new(&shape)).unwrap();
        let loaded = World::<3>::from_snapshot(&world.snapshot().unwrap()).unwrap();
        assert_eq!(format!("{:?}", loaded.get(handle).unwrap().shape()), format!("{shape:?}"));
    }
    let cone = serde_json::to_string(&Shape::from(cone)).unwrap();
    assert!(serde_json::from_str::<Shape<2>>(&cone).is_err());
}
