//! A body that rests or slides keeps a steady patch of support.

use std::f32::consts::TAU;

use collide8::scalar::Dim;
use collide8::{
    Ball, Capsule, CastOptions, Chain, Child, Collider, Compound, Cuboid, Cylinder, Feature, Hull,
    Manifold, ManifoldPoint, Pose, Shape,
};
use collide8_tests::convex::oracle::{Point, Turn, UP};
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

use super::both::is_near;
use super::floors::{self, NamedLevel};
use super::meshes::{extrusion, trench};
use super::routes::{assert_all, casts, level, manifolds, pushes, stops, vector, worlds};

const SUNK: f32 = 0.004;
const STEPS: usize = 25;

fn spatial() -> Vec<NamedLevel<3>> {
    floors::levels(floors::spatial(), floors::spatial_welded())
}

fn planar() -> Vec<NamedLevel<2>> {
    floors::levels(floors::planar(), floors::planar_welded())
}

/// The point of contact over a place of the floor.
fn point_at<const D: usize>(found: &[Manifold<D>], [x, z]: [f32; 2]) -> Option<ManifoldPoint<D>> {
    let mut points = found.iter().flat_map(|manifold| manifold.points());
    points.find(|point| is_near(point.point(), vector([x, -0.5 * SUNK, z]), 1e-4))
}

/// A shape that reaches 0.25 below its position, with its name and the x and z of its feet.
type Body<const D: usize> = (&'static str, Shape<D>, Vec<[f32; 2]>);

const CORNERS: [[f32; 2]; 4] = [[-0.75, -0.5], [0.75, -0.5], [-0.75, 0.5], [0.75, 0.5]];

fn bodies<const D: usize>() -> [Body<D>; 5] {
    let ends = vec![[-0.75, 0.0], [0.75, 0.0]];
    let ring = |y: f32, size: f32| CORNERS.map(|[x, z]| vector::<D>([size * x, y, size * z]));
    let tub = Hull::new([ring(-0.25, 1.0), ring(0.25, 1.2)].concat()).unwrap();
    let [left, right] = [-0.75, 0.75].map(|x| vector::<D>([x, 0.0, 0.0]));
    let wheel = |center| Child::from(Ball::from_radius(0.25)).at(Pose::at(center));
    [
        ("box", Cuboid::new(vector([0.75, 0.25, 0.5])).into(), CORNERS.into()),
        ("tub", tub.into(), CORNERS.into()),
        ("capsule", Capsule::new(left, right, 0.25).into(), ends.clone()),
        ("two wheels", Compound::new([wheel(left), wheel(right)]).unwrap().into(), ends),
        ("ball", Ball::from_radius(0.25).into(), vec![[0.0; 2]]),
    ]
}

/// Every other step puts the middle or a side of a body exactly on a seam.
fn place(step: usize) -> Point {
    Point([1.5 + 0.125 * step as f64, f64::from(0.25 - SUNK), 2.0 + 0.0625 * step as f64])
}

fn keeps_its_feet<const D: usize>(floors: Vec<NamedLevel<D>>, bodies: &[Body<D>], yaws: &[f64])
where
    Dim<D>: Space<D>,
{
    for ((floor_name, floor), (name, body, feet)) in
        floors.iter().flat_map(|floor| bodies.iter().map(move |body| (floor, body)))
    {
        for turn in yaws.iter().map(|&yaw| Turn::about(UP, yaw)) {
            let mut first_ids = Vec::new();
            for step in 0..STEPS {
                let posed = (body.clone(), Dim::pose(place(step), turn));
                let answers = manifolds(floor, &posed, [0.0, 0.02][step % 2]);
                for (index, (route, found)) in answers.iter().enumerate() {
                    let case = format!("{name} on {floor_name} at {:?} by {route}", posed.1);
                    assert!(pushes(found, vector([0.0, 1.0, 0.0]), SUNK), "{case}: {found:?}");
                    let id_of = |&[x, z]: &[f32; 2]| {
                        let [x, _, z] = (place(step) + turn.apply([x, 0.0, z].into())).narrowed();
                        point_at(found, [x, z]).unwrap_or_else(|| panic!("{case}: {found:?}")).id()
                    };
                    let ids: Vec<_> = feet.iter().map(id_of).collect();
                    first_ids.extend((step == 0).then(|| ids.clone()));
                    assert_eq!(ids, first_ids[index], "{case}");
                }
            }
        }
    }
}

#[test]
fn a_body_slides_on_its_own_feet_and_their_ids_last_across_seams() {
    keeps_its_feet(planar(), &bodies(), &[0.0]);
    keeps_its_feet(spatial(), &bodies(), &[0.0, 0.4]);
}

/// Its sides lean inwards, so a foot can be under a piece that the body does not touch.
#[test]
fn a_pyramid_keeps_its_feet_across_seams() {
    let base = CORNERS.map(|[x, z]| [x, -0.25, z]);
    let pyramid = Hull::new(base.into_iter().chain([[0.0, 0.5, 0.0]])).unwrap();
    keeps_its_feet(spatial(), &[("pyramid", pyramid.into(), CORNERS.into())], &[0.0, 0.4]);
}

#[test]
fn impulses_are_carried_across_the_seams_of_one_shape() {
    for (name, floor) in floors::spatial() {
        for (route, mut world) in worlds(&level(floor)) {
            let body = world.insert(Collider::new(Cuboid::new([0.75, 0.25, 0.5]))).unwrap();
            for step in 0..STEPS {
                world.set_pose(body, Dim::pose(place(step), Turn::IDENTITY)).unwrap();
                world.update().unwrap();
                if step == 0 {
                    world.store_impulses(|_, impulses| impulses.fill([2.5; 3]));
                }
                let impulses = world.contacts().next().unwrap().impulses();
                assert_eq!(impulses, [[2.5; 3]; 4], "{name} by {route}, step {step}");
            }
        }
    }
}

#[test]
fn a_drum_stands_on_a_wide_patch_whose_ids_last() {
    let drum = Shape::from(Cylinder::new(0.25, 0.6));
    for (name, floor) in spatial() {
        let mut seen = vec![Vec::new(); 4];
        for step in (0..STEPS).step_by(3) {
            let [x, y, z] = place(step).narrowed();
            let answers = manifolds(&floor, &(drum.clone(), Pose::at([x, y, z])), 0.02);
            for (index, (route, found)) in answers.iter().enumerate() {
                let case = format!("{name} by {route}, step {step}: {found:?}");
                let points = found.iter().flat_map(|manifold| manifold.points());
                for (sin, cos) in (0..32).map(|i| (TAU * i as f32 / 32.0).sin_cos()) {
                    let reach = |[px, _, pz]: [f32; 3]| (px - x) * cos + (pz - z) * sin;
                    // A square in its rim reaches 0.42 every way.
                    assert!(points.clone().any(|point| reach(point.point()) > 0.4), "{case}");
                }
                // Each welded collider spans its own share, so points on the borders come and go.
                let is_on_rim =
                    |point: &ManifoldPoint<3>| matches!(point.id().b(), Feature::Vertex(_));
                for point in points.filter(|point| floor.len() == 1 || is_on_rim(point)) {
                    let [px, _, pz] = point.point();
                    let (id, spot) = (point.id(), [px - x, pz - z]);
                    match seen[index].iter().find(|(old, _)| *old == id) {
                        Some(&(_, old)) => assert!(is_near(spot, old, 1e-4), "{case}"),
                        None => seen[index].push((id, spot)),
                    }
                }
                assert!(floor.len() > 1 || seen[index].len() == 4, "{case}");
            }
        }
    }
}

fn hangs_over<const D: usize>(floors: Vec<NamedLevel<D>>)
where
    Dim<D>: Space<D>,
{
    for (name, floor) in floors {
        for (x, z) in [(5.5, 3.0), (5.9, 2.3), (6.5, 3.9)] {
            let pose = Pose::at(vector([x, 0.25 - SUNK, z]));
            let body = (Cuboid::new(vector([0.75, 0.25, 0.5])).into(), pose);
            let corners = [x - 0.75, 6.0].map(|x| [[x, z - 0.5], [x, z + 0.5]]).concat();
            assert_all(&format!("{name} at {x}, {z}"), manifolds(&floor, &body, 0.02), |found| {
                pushes(found, vector([0.0, 1.0, 0.0]), SUNK)
                    && corners.iter().all(|&corner| point_at(found, corner).is_some())
                    && found.iter().flat_map(|it| it.points()).all(|it| it.point()[0] < 6.0001)
            });
        }
    }
}

#[test]
fn a_box_that_hangs_over_an_edge_stands_on_all_that_is_under_it() {
    hangs_over(planar());
    hangs_over(spatial());
}

#[test]
fn a_plank_over_a_trench_stands_on_both_its_ends() {
    let plank = (Cuboid::new([1.5, 0.05, 0.25]).into(), Pose::at([0.25, 0.05 - SUNK, 0.1]));
    let corners = [-1.25, 1.75].map(|x| [[x, -0.15], [x, 0.35]]).concat();
    assert_all("mesh", manifolds(&extrusion(&trench(0.5), 4, 0.5), &plank, 0.02), |found| {
        corners.iter().all(|&corner| point_at(found, corner).is_some())
    });
    let plank = (Cuboid::new([1.5, 0.05]).into(), Pose::at([0.25, 0.05 - SUNK]));
    let ground = level(Chain::open(trench(0.5)).unwrap());
    assert_all("chain", manifolds(&ground, &plank, 0.02), |found| {
        corners.iter().all(|&corner| point_at(found, corner).is_some())
    });
}

/// A tip that meets a seam could be parted from the piece there along many normals. The floor has one.
fn lands_upright<const D: usize>(floors: Vec<NamedLevel<D>>)
where
    Dim<D>: Space<D>,
{
    let random = &mut Random::<D>::new(3);
    for ((name, floor), step) in floors.iter().flat_map(|it| (0..24).map(move |step| (it, step))) {
        let ring = CORNERS.map(|[x, z]| vector::<D>([x, 1.0, z]));
        let spike = Hull::new([&ring[..], &[[0.0; D]]].concat()).unwrap();
        let [x, z] = [(); 2].map(|()| (random.between(-8.0, 8.0).round() / 8.0) as f32);
        let target = [2.0 + (step % 3) as f32, 0.0, 2.0 + 0.5 * (step % 4) as f32];
        let start = Pose::at(vector([target[0] - x, 1.0, target[2] - z]));
        let drop = vector([2.0 * x, -2.0, 2.0 * z]);
        let hits = casts(floor, &(spike.into(), start), drop, &CastOptions::default());
        assert_all(&format!("{name} from {start:?}"), hits, |hit| {
            stops(hit, 0.5, vector([0.0, 1.0, 0.0]))
        });
    }
}

#[test]
fn a_tip_that_is_cast_onto_a_seam_has_the_normal_of_the_floor() {
    lands_upright(spatial());
    lands_upright(planar());
}

#[test]
fn a_capsule_rests_on_both_ends_only_while_it_leans_by_under_sixty_degrees() {
    for (name, floor) in spatial() {
        for (degrees, count) in [(55.0_f32, 2), (65.0, 1)] {
            // Both ends are within the margin.
            let (rise, run) = degrees.to_radians().sin_cos();
            let capsule = Capsule::new([0.0; 3], [0.05 * run, 0.05 * rise, 0.0], 0.25);
            let found =
                manifolds(&floor, &(capsule.into(), Pose::at([2.3, 0.25 - SUNK, 2.65])), 0.1);
            assert_all(&format!("{name} at {degrees}"), found, |found| {
                found.iter().map(Manifold::len).sum::<usize>() == count
            });
        }
    }
}
