//! Mass properties, against textbook formulas and against counting the points that are inside.

use std::array::from_fn;
use std::f64::consts::PI;

use collide8::scalar::{self, Dim};
use collide8::{
    Ball, Capsule, Chain, Child, Compound, Cuboid, Cylinder, HeightField, Hull, MassError,
    MassProperties, PointCloud, Pose, ShapeRef, Support, Triangle, TriangleMesh,
};
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

#[derive(Debug)]
struct Measures {
    mass: f64,
    center: Point,
    /// In 2D only its last entry is filled.
    inertia: [[f64; 3]; 3],
}

impl From<MassProperties<2>> for Measures {
    fn from(it: MassProperties<2>) -> Self {
        let inertia = diagonal([0.0, 0.0, it.inertia().into()]);
        Self { mass: it.mass().into(), center: it.center_of_mass().into(), inertia }
    }
}

impl From<MassProperties<3>> for Measures {
    fn from(it: MassProperties<3>) -> Self {
        let inertia = it.inertia().map(|row| row.map(f64::from));
        Self { mass: it.mass().into(), center: it.center_of_mass().into(), inertia }
    }
}

/// A body that has its centre at the origin, and these moments about the axes.
fn centered(mass: f64, moments: [f64; 3]) -> Measures {
    Measures { mass, center: Point::ZERO, inertia: diagonal(moments) }
}

fn diagonal(entries: [f64; 3]) -> [[f64; 3]; 3] {
    from_fn(|i| from_fn(|j| if i == j { entries[i] } else { 0.0 }))
}

fn of<'a, const D: usize>(shape: impl Into<ShapeRef<'a, D>>) -> MassProperties<D> {
    shape.into().mass_properties(1.0).unwrap()
}

#[track_caller]
fn assert_near(found: impl Into<Measures>, expected: impl Into<Measures>, tolerance: f64) {
    let (found, expected): (Measures, Measures) = (found.into(), expected.into());
    let trace: f64 = (0..3).map(|k| expected.inertia[k][k]).sum();
    let size = (trace / expected.mass).sqrt() + 1e-7 / tolerance * expected.center.length();
    let mut entries = found.inertia.as_flattened().iter().zip(expected.inertia.as_flattened());
    let is_near = (found.mass - expected.mass).abs() <= tolerance * expected.mass
        && (found.center - expected.center).length() <= tolerance * size
        && entries.all(|(a, b)| (a - b).abs() <= tolerance * trace);
    assert!(is_near, "{found:?} is not {expected:?}");
}

/// Sums over the points of a Kronecker sequence that overlap the shape.
fn counted<const D: usize>(shape: ShapeRef<'_, D>) -> Measures
where
    Dim<D>: Space<D>,
{
    const SAMPLES: usize = 20_000;
    let bounds = shape.bounds(&Pose::IDENTITY);
    let (low, extent) =
        (Point::from(bounds.min()), Point::from(bounds.max()) - bounds.min().into());
    let root: f64 = if D == 2 { 1.324_717_957_244_746 } else { 1.220_744_084_605_759_6 };
    let sample = |i: usize| {
        low + Point(from_fn(|k| extent.0[k] * (0.5 + i as f64 / root.powi(k as i32 + 1)).fract()))
    };
    let holds = |point: &Point| {
        scalar::overlap(
            shape,
            &Pose::IDENTITY,
            &Ball::from_radius(0.0),
            &Pose::at(point.narrowed()),
        )
        .unwrap()
    };
    let inside: Vec<Point> = (0..SAMPLES).map(sample).filter(holds).collect();
    let weight = extent.0[..D].iter().product::<f64>() / SAMPLES as f64;
    let center =
        inside.iter().fold(Point::ZERO, |sum, &it| sum + it) * (inside.len() as f64).recip();
    let entry = |i: usize, j: usize| {
        let term = |arm: Point| f64::from(i == j) * arm.dot(arm) - arm.0[i] * arm.0[j];
        let sum: f64 = inside.iter().map(|&it| term(it - center)).sum();
        if D == 3 || [i, j] == [2, 2] { weight * sum } else { 0.0 }
    };
    let inertia = from_fn(|i| from_fn(|j| entry(i, j)));
    Measures { mass: weight * inside.len() as f64, center, inertia }
}

#[track_caller]
fn assert_counted<'a, const D: usize>(shape: impl Into<ShapeRef<'a, D>> + Copy)
where
    Dim<D>: Space<D>,
    Measures: From<MassProperties<D>>,
{
    assert_near(of(shape), counted(shape.into()), 0.015);
}

#[test]
fn plain_solids_have_their_textbook_values() {
    let at_origin = |mass: f64, squares: [f64; 3]| centered(mass, squares.map(|it| mass * it));
    assert_near(of(&Ball::<3>::from_radius(2.0)), at_origin(32.0 * PI / 3.0, [1.6; 3]), 1e-7);
    assert_near(of(&Ball::<2>::from_radius(2.0)), at_origin(4.0 * PI, [0.0, 0.0, 2.0]), 1e-7);
    assert_near(of(&Cuboid::new([3.0, 6.0, 1.5])), at_origin(216.0, [12.75, 3.75, 15.0]), 1e-7);
    assert_near(of(&Cuboid::new([3.0, 6.0])), at_origin(72.0, [0.0, 0.0, 15.0]), 1e-7);
    assert_near(of(&Cylinder::new(3.0, 2.0)), at_origin(24.0 * PI, [4.0, 2.0, 4.0]), 1e-7);
    // A cylinder of height 2 and radius 1, and two half balls.
    let (side, ends) = (2.0 * PI, 4.0 * PI / 3.0);
    let (about, across) = (0.5 * side + 0.4 * ends, 7.0 / 12.0 * side + (0.4 + 1.0 + 0.75) * ends);
    let capsule = centered(side + ends, [across, about, across]);
    assert_near(of(&Capsule::<3>::upright(1.0, 1.0)), capsule, 1e-7);
    let ramp = Measures {
        center: Point([1.0, 4.0 / 3.0, 0.0]),
        ..centered(6.0, [0.0, 0.0, 6.0 * 50.0 / 36.0])
    };
    assert_near(of(&Triangle::new([0.0, 0.0], [0.0, 4.0], [3.0, 0.0])), ramp, 1e-6);

    let heavy = ShapeRef::from(&Cuboid::new([3.0, 6.0])).mass_properties(2.5).unwrap();
    assert_eq!([heavy.volume(), heavy.mass(), heavy.inertia()], [72.0, 180.0, 2700.0]);
}

/// The two are summed in different ways: by axes, and by faces, edges and vertices.
fn check_boxes_as_hulls<const D: usize>()
where
    Dim<D>: Space<D>,
    Measures: From<MassProperties<D>>,
{
    let mut random = Random::<D>::new(1);
    for _ in 0..scaled(300) {
        let radius = if random.one_in(4) { 0.0 } else { random.magnitude(0.01, 10.0) as f32 };
        let half = random
            .point_with(|it| if radius > 0.0 && it.one_in(4) { 0.0 } else { it.between(0.2, 1.0) });
        let (turn, position) = (random.turn(), random.point());
        let corner = |bits: usize| Point(from_fn(|k| half.0[k] * [-1.0, 1.0][bits >> k & 1]));
        let hull = Hull::<D>::new((0..8).map(|it| (turn.apply(corner(it)) + position).narrowed()));
        let cuboid = of(&Cuboid::new(half.narrowed()).with_radius(radius));
        assert_near(
            of(&hull.unwrap().with_radius(radius)),
            cuboid.at(&Dim::<D>::pose(position, turn)),
            2e-5,
        );
    }
}

#[test]
fn a_rounded_box_weighs_the_same_as_a_hull_however_flat() {
    check_boxes_as_hulls::<2>();
    check_boxes_as_hulls::<3>();
}

fn check_convex<const D: usize>()
where
    Dim<D>: Space<D>,
    Measures: From<MassProperties<D>>,
{
    let mut random = Random::<D>::new(2);
    for _ in 0..scaled(2) {
        let points: Vec<[f32; D]> =
            (0..9).map(|_| (random.point() + Point([3.0; 3])).narrowed()).collect();
        assert_counted(&Capsule::new(points[0], points[1], 0.4));
        assert_counted(&Triangle::new(points[0], points[1], points[2]).with_radius(0.4));
        assert_counted(PointCloud::new(&points));
        assert_counted(&Hull::new(points).unwrap().with_radius(0.3));
        let mut child =
            |shape: Child<D>, x: f64| shape.at(Dim::<D>::pose(Point([x, 0.0, 0.0]), random.turn()));
        let children = [
            child(Cuboid::new(from_fn(|k| 0.3 + 0.2 * k as f32)).into(), -1.0),
            child(Capsule::upright(0.4, 0.5).into(), 1.0),
        ];
        assert_counted(&Compound::new(children).unwrap());
    }
}

#[test]
fn convex_shapes_and_compounds_weigh_what_is_inside_them() {
    check_convex::<2>();
    check_convex::<3>();
}

#[test]
fn solid_surfaces_weigh_what_is_inside_them_whichever_way_they_wind() {
    let ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    assert_counted(&Chain::closed(ell.into_iter().rev()).unwrap().solid().unwrap());
    assert_near(
        of(&Chain::closed(ell).unwrap().solid().unwrap()),
        of(&Compound::from_outline(ell).unwrap()),
        1e-6,
    );
    let corners = [[1.0, 0.0, 0.0], [3.0, 0.0, 1.0], [1.0, 2.0, 0.0], [0.0, 1.0, 2.0]];
    let sides = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let hull = Hull::new(corners).unwrap().scaled([-1.0, 2.0, 0.5]).unwrap();
    for sides in [sides, sides.map(|[a, b, c]| [b, a, c])] {
        let mesh = TriangleMesh::new(corners, sides).unwrap().solid().unwrap();
        assert_near(of(&mesh.with_scale([-1.0, 2.0, 0.5]).unwrap()), of(&hull), 1e-6);
    }
    let hills =
        HeightField::new([[0.0, 3.0, 1.0], [2.0, 0.5, 4.0], [1.0, 1.0, 0.0]], [1.0, 1.5]).unwrap();
    assert_counted(&hills.with_holes([[1, 0]]).unwrap().solid());
}

struct Ellipsoid([f32; 3]);

impl Support<3> for Ellipsoid {
    fn support(&self, direction: [f32; 3]) -> [f32; 3] {
        let stretched = Point(from_fn(|k| f64::from(self.0[k] * direction[k])));
        from_fn(|k| self.0[k] * (stretched.0[k] / stretched.length()) as f32)
    }
}

#[test]
fn a_custom_shape_is_measured_from_inside() {
    let mass = 8.0 * PI;
    let exact = centered(mass, [13.0, 10.0, 5.0].map(|it| mass * it / 5.0));
    let found = of(ShapeRef::custom(&Ellipsoid([1.0, 2.0, 3.0])));
    assert!((0.997..1.0).contains(&(f64::from(found.volume()) / mass)), "{found:?}");
    assert_near(found, exact, 3e-3);
}

#[test]
fn principal_axes_give_the_tensor_back() {
    let mut random = Random::<3>::new(3);
    for _ in 0..scaled(300) {
        let half = random.point_with(|it| if it.one_in(2) { 1.0 } else { it.magnitude(0.01, 3.0) });
        let placed = of(&Cuboid::new(half.narrowed()))
            .at(&Dim::<3>::pose(random.point(), random.hard_turn()));
        let (frame, moments) = placed.principal_inertia();
        let expected = centered(placed.mass().into(), moments.map(f64::from));
        let seen = Measures::from(placed.at(&frame.inverse()));
        assert!(seen.center.length() < 1e-6);
        assert_near(Measures { center: Point::ZERO, ..seen }, expected, 1e-6);
    }
}

#[test]
fn distance_from_the_origin_costs_no_accuracy() {
    let far =
        Hull::new((0..8).map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { 1e6 } else { 1e6 + 1.0 })));
    assert_near(of(&far.unwrap()), of(&Cuboid::new([0.5; 3])).at(&Pose::at([1e6 + 0.5; 3])), 1e-7);
}

#[test]
fn what_has_no_mass_says_why() {
    let flat = of(&Triangle::new([0.0; 3], [3.0, 0.0, 0.0], [0.0, 3.0, 1.5]));
    assert_eq!(
        (flat.mass(), flat.center_of_mass(), flat.inertia()),
        (0.0, [1.0, 1.0, 0.5], [[0.0; 3]; 3])
    );
    let ball = Ball::<2>::from_radius(1.0);
    for density in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(ShapeRef::from(&ball).mass_properties(density), Err(MassError::InvalidDensity));
    }
    assert_eq!(
        ShapeRef::from(&Ball::<2>::from_radius(-1.0)).mass_properties(1.0),
        Err(MassError::InvalidShape)
    );
    assert_eq!(
        ShapeRef::custom(&Ellipsoid([f32::NAN; 3])).mass_properties(1.0),
        Err(MassError::InvalidShape)
    );
    let pen = Chain::closed([[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]]).unwrap();
    assert_eq!(ShapeRef::from(&pen).mass_properties(1.0), Err(MassError::NotSolid));
}

#[test]
fn a_rounded_hull_that_is_straight_but_for_rounding_weighs_as_a_capsule() {
    let rod = Hull::new([
        [-17.277431, 11.81593, -4.2987227],
        [-16.904146, 11.772135, -3.9689648],
        [-16.157576, 11.684542, -3.309449],
        [-15.784291, 11.640746, -2.979691],
    ]);
    let volume =
        ShapeRef::from(&rod.unwrap().with_radius(0.2)).mass_properties(1.0).unwrap().volume();
    // Its ends are 2 apart.
    assert!((volume - std::f32::consts::PI * (0.08 + 0.032 / 3.0)).abs() < 1e-5, "{volume}");
}
