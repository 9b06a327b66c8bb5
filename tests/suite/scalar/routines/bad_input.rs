//! Invalid input misses, and extreme input gives no NaN.

use std::array::from_fn;

use collide8::scalar::{aabb, ball, closest, moving, planar, ray, solid};
use collide8::{
    Aabb, Ball, Capsule, Cuboid, Cylinder, Hull, Moving, Plane, Pose, Ray, Sides, Triangle,
};
use collide8_benches::Random;

/// What a number is used as.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Coordinate,
    /// Of an `Aabb`, or a plane's offset: these may be beyond the range of coordinates.
    Bound,
    Length,
    MaxFraction,
    Rotation,
}

/// Builds arguments from numbers that the test can replace one by one.
struct Input<'a>(&'a mut dyn FnMut(Role, f32) -> f32);

impl Input<'_> {
    fn point<const D: usize>(&mut self, usual: [f32; 3]) -> [f32; D] {
        from_fn(|k| self.0(Role::Coordinate, usual[k]))
    }

    fn length(&mut self) -> f32 {
        self.0(Role::Length, 1.0)
    }

    fn max(&mut self) -> f32 {
        self.0(Role::MaxFraction, 1.0)
    }

    fn ends<const D: usize>(&mut self) -> [[f32; D]; 2] {
        [self.point([0.0, -1.0, 0.0]), self.point([0.0, 1.0, 0.0])]
    }

    fn vertices<const D: usize>(&mut self) -> [[f32; D]; 3] {
        [[-1.0, -1.0, 0.0], [2.0, -1.0, 0.0], [-1.0, 2.0, 0.0]].map(|vertex| self.point(vertex))
    }

    fn triangle(&mut self) -> Triangle<3> {
        self.any_triangle()
    }

    fn any_triangle<const D: usize>(&mut self) -> Triangle<D> {
        let [a, b, c] = self.vertices::<D>();
        Triangle::new(a, b, c).with_radius(self.0(Role::Length, 0.0))
    }

    fn ball<const D: usize>(&mut self) -> Ball<D> {
        Ball::new(self.point([0.0; 3]), self.length())
    }

    fn aabb<const D: usize>(&mut self) -> Aabb<D> {
        Aabb::new(from_fn(|_| self.0(Role::Bound, -1.0)), from_fn(|_| self.0(Role::Bound, 1.0)))
    }

    fn cuboid(&mut self) -> Cuboid<3> {
        Cuboid::new(from_fn(|_| self.length())).with_radius(self.length())
    }

    fn pose(&mut self) -> Pose<3> {
        let quaternion = [0.0, 0.0, 0.0, 1.0].map(|x| self.0(Role::Rotation, x));
        Pose::from_quaternion(self.point([0.0; 3]), quaternion)
    }

    fn plane(&mut self, normal: [f32; 3]) -> Plane<3> {
        Plane::new(self.point(normal), self.0(Role::Bound, 0.0))
    }

    fn ray<const D: usize>(&mut self) -> Ray<D> {
        Ray::new(self.point([3.0; 3]), self.point([-6.0; 3])).with_max_fraction(self.max())
    }

    fn moving<S, const D: usize>(&mut self, shape: fn(&mut Self) -> S) -> Moving<S, D> {
        Moving::new(shape(self), self.point([1.0; 3]))
    }
}

fn shown(answer: Option<impl std::fmt::Debug>) -> Option<String> {
    answer.map(|answer| format!("{answer:?}"))
}

fn yes(answer: bool) -> Option<String> {
    answer.then(String::new)
}

fn tetrahedron() -> Hull<3> {
    Hull::new([[-1.0; 3], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0]]).unwrap()
}

/// Every routine, with arguments that hit unless a number is replaced.
const ROUTINES: &[fn(&mut Input) -> Option<String>] = &[
    |i| yes(aabb::overlap::<3>(&i.aabb(), &i.aabb())),
    |i| shown(aabb::contact::<3>(&i.aabb(), &i.aabb())),
    |i| shown(aabb::ray_interval::<3>(&i.aabb(), &i.ray())),
    |i| shown(aabb::cast_ray::<3>(&i.aabb(), &i.ray())),
    |i| shown(aabb::cast::<3>(&i.moving(Input::aabb), &i.moving(Input::aabb), i.max())),
    |i| shown(ball::contact::<3>(&i.ball(), &i.ball())),
    |i| shown(closest::aabb_in_ball::<3>(&i.aabb(), &i.ball())),
    |i| shown(ball::cast_ray::<3>(&i.ball(), &i.ray())),
    |i| shown(ball::cast::<3>(&i.moving(Input::ball), &i.moving(Input::ball), i.max())),
    |i| shown(closest::on_aabb::<3>(&i.aabb(), i.point([3.0; 3]))),
    |i| shown(closest::on_cuboid(&i.cuboid(), &i.pose(), i.point([3.0; 3]))),
    |i| shown(closest::on_segment::<3>(i.ends(), i.point([3.0; 3]))),
    |i| shown(closest::between_segments::<3>(i.ends(), i.ends())),
    |i| shown(closest::on_triangle(&i.triangle(), i.point([3.0; 3]))),
    |i| shown(closest::triangle_in_ball(&i.triangle(), &i.ball())),
    |i| shown(ray::hollow_ball::<3>(&i.ball(), &i.ray())),
    |i| {
        shown(ray::capsule::<3>(
            &Capsule::new(i.point([0.0; 3]), i.point([1.0; 3]), i.length()),
            &i.ray(),
        ))
    },
    |i| shown(ray::cylinder(&Cylinder::new(i.length(), i.length()), &i.pose(), &i.ray())),
    |i| shown(ray::cuboid(&i.cuboid(), &i.pose(), &i.ray())),
    |i| shown(ray::hull(&tetrahedron().with_radius(i.length()), &i.pose(), &i.ray())),
    |i| shown(ray::triangle(&i.triangle(), &i.ray())),
    |i| shown(ray::line_triangle::<3>(i.vertices(), i.point([3.0; 3]), i.point([1.0; 3]))),
    |i| shown(ray::polygon(&i.vertices(), &i.ray())),
    |i| shown(planar::twice_signed_area(i.point([0.0; 3]), i.point([1.0; 3]), i.point([2.0; 3]))),
    |i| shown(planar::signed_area(&i.vertices())),
    |i| yes(planar::point_in_triangle(i.vertices(), i.point([0.0; 3]))),
    |i| yes(planar::polygon_meets_segment(&i.vertices(), i.ends())),
    |i| shown(planar::segment_crossing(i.ends(), [i.point([-1.0; 3]), i.point([1.0; 3])])),
    |i| shown(planar::polygon_contact(&i.vertices(), &i.vertices())),
    |i| shown(planar::triangle_aabb_contact(&i.any_triangle(), &i.aabb())),
    |i| yes(solid::aabb_meets_plane(&i.aabb(), &i.plane([1.0; 3]))),
    |i| yes(solid::cuboid_meets_plane(&i.cuboid(), &i.pose(), &i.plane([1.0; 3]))),
    |i| {
        let [a, b, c] = [[1.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|normal| i.plane(normal));
        shown(solid::three_planes_point(&a, &b, &c))
    },
    |i| yes(solid::cuboids_overlap(&i.cuboid(), &i.pose(), &i.cuboid(), &i.pose())),
    |i| yes(solid::triangle_aabb_overlap(&i.triangle(), &i.aabb())),
    |i| yes(solid::triangles_overlap(&i.triangle(), &i.triangle())),
    |i| shown(solid::triangle_ball_contact(&i.triangle(), &i.ball())),
    |i| shown(moving::aabb_ball::<3>(&i.moving(Input::aabb), &i.moving(Input::ball), i.max())),
    |i| {
        let (triangle, ball) = (i.moving(Input::triangle), i.moving(Input::ball));
        shown(moving::triangle_ball(&triangle, &ball, Sides::Both, i.max()))
    },
    |i| {
        shown(moving::polygon_ball(
            &i.moving(Input::vertices::<2>),
            &i.moving(Input::ball),
            i.max(),
        ))
    },
    |i| {
        let [a, b] = [(); 2].map(|()| i.moving(Input::vertices::<2>));
        shown(moving::polygons(&a, &b, i.max()))
    },
];

#[test]
fn one_bad_number_anywhere_gives_a_miss() {
    for (number, routine) in ROUTINES.iter().enumerate() {
        let mut roles = Vec::new();
        let answer = routine(&mut Input(&mut |role, usual| {
            roles.push(role);
            usual
        }));
        assert!(answer.is_some(), "routine {number} misses on good input");
        for (spoilt, role) in roles.into_iter().enumerate() {
            let bad: &[f32] = match role {
                Role::Coordinate => &[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 2e18],
                Role::Bound => &[f32::NAN],
                Role::Length => &[f32::NAN, f32::INFINITY, -1e-30, -1.0],
                Role::MaxFraction => &[f32::NAN, -1.0],
                Role::Rotation => &[f32::NAN, f32::INFINITY, 0.5, 2.0],
            };
            for &value in bad {
                let mut places = 0..;
                let mut supply =
                    |_, usual| if places.next() == Some(spoilt) { value } else { usual };
                let answer = routine(&mut Input(&mut supply));
                assert_eq!(answer, None, "routine {number}, {value} as {role:?} {spoilt}");
            }
        }
    }
}

#[test]
fn extreme_numbers_give_no_nan() {
    let extremes = [0.0, 1e-45, 1e-30, 1e-19, 1.0, 1e9, 1e18, f32::MAX, f32::INFINITY];
    let mut random = Random::new(2);
    for (number, routine) in ROUTINES.iter().enumerate() {
        for round in 0..3000 {
            let mut numbers = Vec::new();
            let answer = routine(&mut Input(&mut |role, usual| {
                let is_unlimited = matches!(role, Role::Bound | Role::MaxFraction);
                let size = extremes[random.below(if is_unlimited { 9 } else { 7 })];
                let is_signed = matches!(role, Role::Coordinate | Role::Bound);
                let extreme = if is_signed && random.below(2) == 0 { -size } else { size };
                let is_kept = role == Role::Rotation || random.below(4) > round % 4;
                numbers.push(if is_kept { usual } else { extreme });
                numbers[numbers.len() - 1]
            }));
            let answer = answer.unwrap_or_default();
            assert!(!answer.contains("NaN"), "routine {number} on {numbers:?}: {answer}");
        }
    }
}

#[test]
fn a_polygon_with_no_vertices_meets_nothing() {
    let (none, point) = (Moving::still([[0.0; 2]; 0]), Moving::still([[0.0; 2]]));
    assert_eq!(planar::polygon_contact(none.shape(), point.shape()), None);
    assert_eq!(ray::polygon(none.shape(), &Ray::new([0.0; 2], [1.0; 2])), None);
    assert_eq!(moving::polygons(&point, &none, 1.0), None);
    assert_eq!(moving::polygon_ball(&none, &Moving::still(Ball::from_radius(1.0)), 1.0), None);
}
