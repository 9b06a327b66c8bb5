//! Cylinders and curved `Support` shapes against answers in closed form.

use collide8::scalar::{self, Dim};
use collide8::{Ball, CastOptions, Cuboid, Cylinder, Pose, Ray, ShapeRef, Support};
use collide8_tests::convex::backend::Scene;
use collide8_tests::convex::backends::backends;
use collide8_tests::convex::findings::{Findings, scaled};
use collide8_tests::convex::generate::many;
use collide8_tests::convex::oracle::{Point, Turn, UP};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

/// An ellipse or ellipsoid as a user would write it, by its half axes.
#[derive(Debug)]
struct Ellipsoid(Point);

impl Ellipsoid {
    fn stretch(&self, point: Point) -> Point {
        Point([0, 1, 2].map(|k| self.0.0[k] * point.0[k]))
    }
}

impl<const D: usize> Support<D> for Ellipsoid {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        self.stretch(self.stretch(direction.into()).unit().unwrap()).narrowed()
    }
}

/// A, about the origin, and a posed B, whose signed distance is known wherever B is moved to.
trait Analytic<const D: usize>: std::fmt::Debug {
    fn shapes(&self) -> [ShapeRef<'_, D>; 2];
    fn poses(&self) -> [Pose<D>; 2];
    fn reach(&self) -> f64;
    fn separation(&self, position_b: Point) -> f64;
}

/// Checks the resting queries, and a cast of B to the origin. If B is a point, a ray too.
fn check<const D: usize>(cases: &[impl Analytic<D>], b_is_a_point: bool)
where
    Dim<D>: Space<D>,
{
    let (mut scene, mut findings) = (Scene::default(), Findings::default());
    for case in cases {
        scene.push(case.shapes()[0], case.poses()[0], case.shapes()[1], case.poses()[1]);
    }
    let rays: Vec<_> =
        cases.iter().map(|case| Ray::between(case.poses()[1].position(), [0.0; D])).collect();
    let translations: Vec<_> = rays.iter().map(Ray::translation).collect();
    for mut backend in backends::<D>() {
        let (overlaps, gaps, depths) =
            (backend.overlap(&scene), backend.distance(&scene), backend.penetration(&scene));
        let casts = backend.cast_shape(&scene, &translations, &CastOptions::default());
        let ray_hits = backend.cast_ray(&scene, &rays);
        for (i, case) in cases.iter().enumerate() {
            let start = Point::from(rays[i].origin());
            let (truth, answers) =
                (case.separation(start), (overlaps[i], gaps[i], depths[i], casts[i], ray_hits[i]));
            let subject = (case, truth, answers);
            let mut judge =
                findings.judge(backend.name(), case.reach().max(start.length()), &subject);
            let (Ok(overlap), Ok(gap), Ok(depth), Ok(Some(cast)), Ok(Some(ray_hit))) = answers
            else {
                judge.holds("every query is answered, and what moves to the centre hits", false);
                continue;
            };
            judge.at_most_zero("overlap", if overlap { truth } else { -truth });
            judge.is_zero("distance", f64::from(gap.distance()) - truth.max(0.0));
            judge.is_zero(
                "depth",
                f64::from(depth.map_or(0.0, |found| found.depth())) + truth.min(0.0),
            );
            let gap_at = |fraction: f32| {
                let gap = case.separation(start * (1.0 - f64::from(fraction)));
                if fraction == 0.0 { gap.max(0.0) } else { gap }
            };
            judge.is_zero("cast", gap_at(cast.fraction()));
            if b_is_a_point {
                judge.is_zero("ray", gap_at(ray_hit.fraction()));
            }
        }
    }
    findings.assert_passed();
}

/// The signed distance of a point that is `radial` outside a cylinder's side and `axial` outside its caps.
fn beyond_cylinder(radial: f64, axial: f64) -> f64 {
    radial.max(0.0).hypot(axial.max(0.0)) + radial.max(axial).min(0.0)
}

fn cylinder(random: &mut Random<3>, size: f64) -> Cylinder {
    let [half_height, radius] = [(); 2].map(|()| (size * random.magnitude(0.03, 1.0)) as f32);
    Cylinder::new(half_height, radius)
}

#[derive(Debug)]
struct CylinderAndBall {
    cylinder: Cylinder,
    ball: Ball<3>,
    poses: [Pose<3>; 2],
}

impl CylinderAndBall {
    fn new(random: &mut Random<3>, roundness: f64) -> Self {
        let (size, turn) = (random.magnitude(1e-3, 1e4), random.hard_turn());
        let ball = Ball::from_radius((size * roundness * random.between(0.0, 1.0)) as f32);
        let way = if random.one_in(4) { random.lattice_point(1) } else { random.point() };
        let position = turn.apply(way) * (size * random.magnitude(0.03, 2.0));
        let poses = [Dim::<3>::pose(Point::ZERO, turn), Pose::at(position.narrowed())];
        Self { cylinder: cylinder(random, size), ball, poses }
    }
}

impl Analytic<3> for CylinderAndBall {
    fn shapes(&self) -> [ShapeRef<'_, 3>; 2] {
        [(&self.cylinder).into(), (&self.ball).into()]
    }

    fn poses(&self) -> [Pose<3>; 2] {
        self.poses
    }

    fn reach(&self) -> f64 {
        self.cylinder.radius().hypot(self.cylinder.half_height()).max(self.ball.radius()).into()
    }

    fn separation(&self, position: Point) -> f64 {
        let [x, y, z] = Dim::<3>::turn(&self.poses[0]).inverse().apply(position).0;
        let (radial, axial) = (
            x.hypot(z) - f64::from(self.cylinder.radius()),
            y.abs() - f64::from(self.cylinder.half_height()),
        );
        beyond_cylinder(radial, axial) - f64::from(self.ball.radius())
    }
}

/// Their difference is a cylinder too.
#[derive(Debug)]
struct UprightCylinders {
    cylinders: [Cylinder; 2],
    pose_b: Pose<3>,
}

impl Analytic<3> for UprightCylinders {
    fn shapes(&self) -> [ShapeRef<'_, 3>; 2] {
        self.cylinders.each_ref().map(ShapeRef::from)
    }

    fn poses(&self) -> [Pose<3>; 2] {
        [Pose::IDENTITY, self.pose_b]
    }

    fn reach(&self) -> f64 {
        self.cylinders.iter().map(|c| c.radius().hypot(c.half_height())).fold(0.0, f32::max).into()
    }

    fn separation(&self, Point([x, y, z]): Point) -> f64 {
        let sum = |part: fn(&Cylinder) -> f32| {
            self.cylinders.iter().map(|c| f64::from(part(c))).sum::<f64>()
        };
        beyond_cylinder(x.hypot(z) - sum(Cylinder::radius), y.abs() - sum(Cylinder::half_height))
    }
}

/// The floor is wide enough that only its top matters.
#[derive(Debug)]
struct EllipsoidOnFloor<const D: usize> {
    floor: Cuboid<D>,
    ellipsoid: Ellipsoid,
    pose_b: Pose<D>,
}

impl<const D: usize> EllipsoidOnFloor<D>
where
    Dim<D>: Space<D>,
{
    fn new(random: &mut Random<D>) -> Self {
        let size = random.magnitude(1e-3, 1e4);
        let axes = random.point_with(|random| random.magnitude(0.1, 1.0)) * size;
        let position = (UP * 4.5 + random.point() * 0.6) * size;
        let floor = Cuboid::new((Point([4.0; 3]) * size).narrowed());
        let pose_b = Dim::<D>::pose(position, random.hard_turn());
        Self { floor, ellipsoid: Ellipsoid(axes), pose_b }
    }
}

impl<const D: usize> Analytic<D> for EllipsoidOnFloor<D>
where
    Dim<D>: Space<D>,
{
    fn shapes(&self) -> [ShapeRef<'_, D>; 2] {
        [(&self.floor).into(), ShapeRef::custom(&self.ellipsoid)]
    }

    fn poses(&self) -> [Pose<D>; 2] {
        [Pose::IDENTITY, self.pose_b]
    }

    fn reach(&self) -> f64 {
        Point::from(self.floor.half_extents()).length()
    }

    fn separation(&self, position: Point) -> f64 {
        let below =
            self.ellipsoid.stretch(Dim::<D>::turn(&self.pose_b).inverse().apply(UP)).length();
        position.dot(UP) - below - f64::from(self.floor.half_extents()[1])
    }
}

#[test]
fn a_cylinder_meets_a_ball_at_its_side_rim_or_cap() {
    check(&many(1, scaled(1000), |random| CylinderAndBall::new(random, 1.0)), false);
}

#[test]
fn a_cylinder_meets_a_point_or_a_ray_at_its_surface() {
    check(&many(2, scaled(1000), |random| CylinderAndBall::new(random, 0.0)), true);
}

#[test]
fn upright_cylinders_meet_side_to_side_or_cap_to_cap() {
    let draw = |random: &mut Random<3>| {
        let size = random.magnitude(1e-3, 1e4);
        let way = if random.one_in(4) { random.lattice_point(1) } else { random.point() };
        let spin = Turn::about(UP, random.between(0.0, 6.0));
        let pose = Dim::<3>::pose(way * (size * random.magnitude(0.03, 2.0)), spin);
        UprightCylinders { cylinders: [(); 2].map(|()| cylinder(random, size)), pose_b: pose }
    };
    check(&many(3, scaled(1000), draw), false);
}

#[test]
fn an_ellipsoid_meets_a_floor_at_its_lowest_point() {
    check(&many(4, scaled(1000), EllipsoidOnFloor::<2>::new), false);
    check(&many(5, scaled(1000), EllipsoidOnFloor::<3>::new), false);
}

#[test]
fn a_ray_gets_the_exact_normal_of_a_thin_rod() {
    let mut random = Random::<3>::new(7);
    for _ in 0..scaled(200) {
        let radius = random.magnitude(1e-4, 1.0) as f32;
        let aside = radius * random.between(-0.99, 0.99) as f32;
        let ray = Ray::new([2.0, random.between(-1.0, 1.0) as f32, aside], [-4.0, 0.5, 0.0]);
        let hit =
            scalar::cast_ray(&Cylinder::new(3.0, radius), &Pose::IDENTITY, &ray).unwrap().unwrap();
        let sine = f64::from(aside) / f64::from(radius);
        let error =
            Point::from(hit.normal().unwrap()) - Point([(1.0 - sine * sine).sqrt(), 0.0, sine]);
        assert!(error.length() < 1e-6, "{hit:?}");
    }
}
