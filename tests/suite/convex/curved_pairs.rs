//! Curved shapes against every convex kind, at any pose.
//!
//! Two points of the shapes bound their distance from above, and the gap along any direction bounds it
//! from below. So an answer proves itself, given each shape's extent and surface, which are written here.

use collide8::scalar::{self, Dim};
use collide8::{
    Ball, Capsule, CastOptions, Cone, Cuboid, Cylinder, Ellipsoid, Hull, ImpactOptions,
    ImpactStatus, Pose, Ray, Shape, Sweep,
};
use collide8_tests::convex::backend::Scene;
use collide8_tests::convex::backends::backends;
use collide8_tests::convex::findings::{Findings, scaled};
use collide8_tests::convex::generate::many;
use collide8_tests::convex::oracle::{Point, Solid, distance_to_point};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

/// What the manual promises for curved shapes, in epsilons of the size.
const LENGTH_ERROR: f64 = 1e-5 / f32::EPSILON as f64;
const DEPTH_ERROR: f64 = 1e-3 / f32::EPSILON as f64;

#[derive(Debug)]
enum Form {
    /// The half height, and the radii at the bottom and the top.
    Cone([f64; 3]),
    Ellipsoid(Point),
    Flat(Solid),
}

#[derive(Debug)]
struct Body {
    shape: Shape<3>,
    form: Form,
    pose: Pose<3>,
}

impl Body {
    /// The first four kinds are curved.
    fn new(random: &mut Random<3>, kind: usize, size: f64, position: Point) -> Self {
        let [x, y, z] = [(); 3].map(|()| (size * random.magnitude(0.1, 1.0)) as f32);
        let cone = |sizes: [f32; 3]| Form::Cone(sizes.map(f64::from));
        let flat = |points: &[[f32; 3]], radius| Form::Flat(Solid::new(points, radius));
        let (shape, form): (Shape<3>, _) = match kind {
            0 => (Cylinder::new(y, x).into(), cone([y, x, x])),
            1 => (Cone::new(y, x).into(), cone([y, x, 0.0])),
            2 => (Cone::truncated(y, x, z).into(), cone([y, x, z])),
            3 => (Ellipsoid::new([x, y, z]).into(), Form::Ellipsoid([x, y, z].into())),
            4 => (Ball::from_radius(x).into(), flat(&[[0.0; 3]], x)),
            5 => (Capsule::upright(y, x).into(), flat(&[[0.0, y, 0.0], [0.0, -y, 0.0]], x)),
            6 => {
                let corners = [0, 1, 2, 3, 4, 5, 6, 7]
                    .map(|i| [[x, -x][i & 1], [y, -y][i >> 1 & 1], [z, -z][i >> 2]]);
                (Cuboid::new([x, y, z]).into(), flat(&corners, 0.0))
            }
            _ => {
                let points = [(); 7].map(|()| (random.point() * (0.6 * size)).narrowed());
                (Hull::new(points).unwrap().into(), flat(&points, 0.0))
            }
        };
        Self { shape, form, pose: Dim::pose(position, random.hard_turn()) }
    }

    fn position(&self) -> Point {
        self.pose.position().into()
    }

    fn extent(&self, direction: Point) -> f64 {
        let local = Dim::turn(&self.pose).inverse().apply(direction);
        let [x, y, z] = local.0;
        self.position().dot(direction)
            + match &self.form {
                Form::Cone([h, bottom, top]) => {
                    (bottom * x.hypot(z) - h * y).max(top * x.hypot(z) + h * y)
                }
                Form::Ellipsoid(Point([a, b, c])) => Point([a * x, b * y, c * z]).length(),
                Form::Flat(solid) => {
                    let heights = solid.points().iter().map(|point| point.dot(local));
                    heights.fold(f64::MIN, f64::max) + solid.radius()
                }
            }
    }

    /// How far a point is outside; for an ellipsoid, to first order. Inside, a curved shape gives less than 0.
    fn beyond(&self, point: Point) -> f64 {
        let local = Dim::turn(&self.pose).inverse().apply(point - self.position());
        let [x, y, z] = local.0;
        match self.form {
            Form::Cone([h, bottom, top]) => {
                let profile = [[-bottom, -h], [bottom, -h], [top, h], [-top, h]];
                let corner = |i: usize| Point([profile[i % 4][0], profile[i % 4][1], 0.0]);
                let point = Point([x.hypot(z), y, 0.0]);
                let gap = |i| {
                    let (side, offset) = (corner(i + 1) - corner(i), point - corner(i));
                    let share = offset.dot(side) / side.dot(side).max(f64::MIN_POSITIVE);
                    (offset - side * share.clamp(0.0, 1.0)).length()
                };
                let is_inside =
                    y.abs() < h && x.hypot(z) < bottom + (top - bottom) * (y + h) / (2.0 * h);
                (0..4).map(gap).fold(f64::MAX, f64::min) * if is_inside { -1.0 } else { 1.0 }
            }
            Form::Ellipsoid(Point([a, b, c])) => {
                let level = Point([x / a, y / b, z / c]).length();
                let gradient = Point([x / (a * a), y / (b * b), z / (c * c)]).length() / level;
                if level > 0.0 { (level - 1.0) / gradient } else { -a.min(b).min(c) }
            }
            Form::Flat(ref solid) => distance_to_point(solid, local),
        }
    }
}

fn gap_along([a, b]: &[Body; 2], normal: Point) -> f64 {
    let normal = normal.unit().unwrap();
    -b.extent(-normal) - a.extent(normal)
}

/// The widest gap that is found by climbing from the best of many directions.
fn widest_gap(pair: &[Body; 2], random: &mut Random<3>) -> f64 {
    let (mut best, mut widest) = (Point::Z, f64::MIN);
    for round in 0..400 {
        let step = if round < 100 { 100.0 } else { random.magnitude(1e-4, 0.3) };
        let next = (best + random.direction() * step).unit().unwrap();
        if gap_along(pair, next) > widest {
            (best, widest) = (next, gap_along(pair, next));
        }
    }
    widest
}

/// Pairs with their sizes. A is at the origin, and one or both are curved.
fn pairs(seed: u64, count: usize) -> Vec<([Body; 2], f64)> {
    many(seed, scaled(count), |random: &mut Random<3>| {
        let (size, mut kinds) = (random.magnitude(1e-3, 1e4), [random.below(4), random.below(8)]);
        kinds.rotate_left(random.below(2));
        let way = if random.one_in(4) { random.axis() } else { random.direction() };
        let position = way * (size * random.between(0.3, 1.6));
        let a = Body::new(random, kinds[0], size, Point::ZERO);
        ([a, Body::new(random, kinds[1], size, position)], size)
    })
}

fn scene_of(pairs: &[([Body; 2], f64)]) -> Scene<'_, 3> {
    let mut scene = Scene::default();
    pairs.iter().for_each(|([a, b], _)| scene.push(&a.shape, a.pose, &b.shape, b.pose));
    scene
}

#[test]
fn distances_and_depths_are_proven_by_their_points_and_normals() {
    let (pairs, mut findings) = (pairs(1, 1500), Findings::default());
    let (scene, random) = (scene_of(&pairs), &mut Random::new(1));
    let widest: Vec<_> = pairs.iter().map(|(pair, _)| widest_gap(pair, random)).collect();
    for mut backend in backends::<3>() {
        let (overlaps, gaps, depths) =
            (backend.overlap(&scene), backend.distance(&scene), backend.penetration(&scene));
        for (i, (pair @ [a, b], size)) in pairs.iter().enumerate() {
            let subject = (pair, overlaps[i], gaps[i], depths[i]);
            let (mut judge, slack) = (findings.judge(backend.name(), *size, &subject), 1e-5 * size);
            let (Ok(overlap), Ok(gap), Ok(depth)) = (overlaps[i], gaps[i], depths[i]) else {
                judge.holds("every query is answered", false);
                continue;
            };
            let (on_a, on_b) = (Point::from(gap.point_a()), Point::from(gap.point_b()));
            let distance = f64::from(gap.distance());
            judge.at_most(
                "its points are on the shapes",
                a.beyond(on_a).max(b.beyond(on_b)),
                LENGTH_ERROR,
            );
            judge.at_most(
                "and that far apart",
                ((on_b - on_a).length() - distance).abs(),
                LENGTH_ERROR,
            );
            if let Some(normal) = gap.normal() {
                judge.at_most(
                    "the gap is that wide",
                    distance - gap_along(pair, normal.into()),
                    LENGTH_ERROR,
                );
            }
            judge.holds("overlap", distance < slack || !overlap && depth.is_none());
            judge
                .holds("depth", distance > 0.0 || widest[i] > -slack || overlap && depth.is_some());
            if let Some(found) = depth {
                let (depth, along) =
                    (f64::from(found.depth()), gap_along(pair, found.normal().into()));
                judge.at_most("the depth parts them", (depth + along).abs(), LENGTH_ERROR);
                judge.at_most("no way is shorter", depth + widest[i], DEPTH_ERROR);
            }
        }
    }
    findings.assert_passed();
}

#[test]
fn the_points_of_a_manifold_are_on_both_shapes() {
    let (mut pairs, mut findings) = (pairs(2, 1500), Findings::default());
    let random = &mut Random::<3>::new(2);
    // Manifolds are for shallow contacts, so B is moved until it is nearly resting.
    for (pair, size) in &mut pairs {
        let [a, b] = &*pair;
        let found = scalar::manifold(&a.shape, &a.pose, &b.shape, &b.pose, 1e5);
        let Ok(Some(found)) = found else { continue };
        let step = *size * random.between(-0.005, 0.005) - f64::from(found.separation());
        let position = b.position() + Point::from(found.normal()) * step;
        pair[1].pose = b.pose.with_position(position.narrowed::<3>());
    }
    for mut backend in backends::<3>() {
        let found = backend.manifold(&scene_of(&pairs), 1e3);
        for ((pair @ [a, b], size), found) in pairs.iter().zip(found) {
            let subject = (pair, found);
            let mut judge = findings.judge(backend.name(), *size, &subject);
            let Ok(Some(manifold)) = found else {
                judge.holds("there is a manifold", false);
                continue;
            };
            let normal = Point::from(manifold.normal());
            let excess = f64::from(manifold.separation()) - gap_along(pair, normal);
            judge.at_most("separation", excess.abs(), LENGTH_ERROR);
            for point in manifold.points() {
                let (middle, step) =
                    (Point::from(point.point()), normal * f64::from(0.5 * point.separation()));
                let beyond = a.beyond(middle - step).max(b.beyond(middle + step));
                judge.at_most("points", beyond, DEPTH_ERROR);
            }
        }
    }
    findings.assert_passed();
}

#[test]
fn rays_stop_where_they_first_reach_the_surface() {
    let cases = many(3, scaled(1500), |random: &mut Random<3>| {
        let (size, kind) = (random.magnitude(1e-3, 1e4), random.below(4));
        let body = Body::new(random, kind, size, Point::ZERO);
        let [from, to] = [2.0, 0.3].map(|reach| {
            let place = if random.one_in(3) { random.lattice_point(1) } else { random.point() };
            Dim::turn(&body.pose).apply(place * (reach * size)).narrowed::<3>()
        });
        (body, Ray::between(from, to), size)
    });
    let (mut scene, mut findings) = (Scene::default(), Findings::default());
    cases.iter().for_each(|(it, ..)| scene.push(&it.shape, it.pose, &it.shape, it.pose));
    let rays: Vec<_> = cases.iter().map(|case| case.1).collect();
    for mut backend in backends::<3>() {
        for (case @ (body, ray, size), hit) in cases.iter().zip(backend.cast_ray(&scene, &rays)) {
            let (subject, hit) = ((case, hit), hit.unwrap());
            let mut judge = findings.judge(backend.name(), 4.0 * size, &subject);
            let at =
                |share: f64| Point::from(ray.origin()) + Point::from(ray.translation()) * share;
            let end = hit.map_or(1.0, |hit| hit.fraction().into());
            if let Some(normal) = hit.and_then(|hit| Point::from(hit.normal()?).unit()) {
                judge.is_zero("on the surface", body.beyond(at(end)));
                judge.is_zero(
                    "the normal's plane is tangent there",
                    body.extent(normal) - at(end).dot(normal),
                );
            }
            let before = (0..100).map(|step| body.beyond(at(end * f64::from(step) / 100.0)));
            let deepest = before.fold(f64::MAX, f64::min);
            judge.at_most_zero("free until then", if end == 0.0 { deepest } else { -deepest });
        }
    }
    findings.assert_passed();
}

/// The distances that judge these are proven above.
#[test]
fn casts_and_impacts_stop_at_the_first_touch() {
    let (pairs, mut findings, random) =
        (pairs(4, 400), Findings::default(), &mut Random::<3>::new(4));
    let scene = scene_of(&pairs);
    let steps: Vec<[f32; 3]> = pairs
        .iter()
        .map(|([_, b], size)| (random.point() * (0.5 * size) - b.position()).narrowed())
        .collect();
    let moved = |pose: &Pose<3>, step: [f32; 3], share: f32| {
        (Point::from(pose.position()) + Point::from(step) * f64::from(share)).narrowed::<3>()
    };
    let mut sweeps = Vec::new();
    for (([a, b], _), &step) in pairs.iter().zip(&steps) {
        let turn = random.turn_by(1.0) * Dim::turn(&b.pose);
        let end = Dim::pose(moved(&b.pose, step, 1.0).into(), turn);
        sweeps.extend([Sweep::still(a.pose), Sweep::new(b.pose, end)]);
    }
    for mut backend in backends::<3>() {
        let casts = backend.cast_shape(&scene, &steps, &CastOptions::default());
        let impacts = backend.time_of_impact(&scene, &sweeps, &ImpactOptions::default());
        for (i, (pair @ [a, b], size)) in pairs.iter().enumerate() {
            let (cast, impact) = (casts[i].unwrap(), impacts[i].unwrap());
            let subject = (pair, steps[i], cast, impact);
            let mut judge = findings.judge(backend.name(), 2.0 * size, &subject);
            judge.holds("an impact is found", impact.status() != ImpactStatus::Failed);
            let cast_at = |share| b.pose.with_position(moved(&b.pose, steps[i], share));
            let swept_at = |share| sweeps[2 * i + 1].pose_at(share);
            let impact = (impact.status() != ImpactStatus::Separated).then(|| impact.fraction());
            let ways: [(&dyn Fn(f32) -> Pose<3>, _); 2] =
                [(&cast_at, cast.map(|hit| hit.fraction())), (&swept_at, impact)];
            for (pose_at, stop) in ways {
                if let Some(stop) = stop {
                    let gap =
                        scalar::distance(&a.shape, &a.pose, &b.shape, &pose_at(stop)).unwrap();
                    judge.at_most("they touch", gap.distance().into(), LENGTH_ERROR);
                }
                for share in
                    (1..=8).map(|k| stop.unwrap_or(1.0) * k as f32 / 8.0).filter(|&it| it > 0.0)
                {
                    let depth = scalar::penetration(&a.shape, &a.pose, &b.shape, &pose_at(share));
                    let depth = depth.unwrap().map_or(0.0, |found| found.depth());
                    judge.at_most("and not before", depth.into(), LENGTH_ERROR);
                }
            }
        }
    }
    findings.assert_passed();
}
