//! Welded colliders have no ghosts at their borders.

use collide8::scalar::Dim;
use collide8::{
    Ball, Capsule, CastOptions, Collider, Cuboid, HeightField, Manifold, Pose, Shape, ShapeCast,
    World,
};
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

use super::both::is_near;
use super::floors::{self, NamedLevel, loose_block};
use super::routes::{Posed, assert_all, casts, level, manifolds, pushes, sliding, stops, vector};
use super::sliders::{near_a_seam, sliders};

const SUNK: f32 = 0.01;

fn slide_over<const D: usize>(floors: Vec<NamedLevel<D>>)
where
    Dim<D>: Space<D>,
{
    let (random, up) = (&mut Random::<D>::new(7), vector([0.0, 1.0, 0.0]));
    for ((floor_name, floor), (name, slider)) in
        floors.iter().flat_map(|floor| sliders().map(|one| (floor, one)))
    {
        for round in 0..40 {
            let [mut from, mut to] = [(); 2].map(|()| random.point_with(near_a_seam));
            [from.0[1], to.0[1]] = [f64::from(0.5 - SUNK); 2];
            let body = (slider.clone(), Pose::at(from.narrowed()));
            let case = format!("{name} on {floor_name} from {from:?} to {to:?}");
            let found = manifolds(floor, &body, [0.0, 0.05][round % 2]);
            assert_all(&case, found, |found| pushes(found, up, SUNK));
            let hits = casts(floor, &body, (to - from).narrowed(), &sliding());
            assert_all(&case, hits, Option::is_none);
            let hits = casts(floor, &body, (to - from - Point::from(up)).narrowed(), &sliding());
            assert_all(&case, hits, |stop| stops(stop, 0.0, up));
            let above = (slider.clone(), Pose::at((from + Point::from(up)).narrowed()));
            let hits = casts(floor, &above, up.map(|x| -2.0 * x), &CastOptions::default());
            assert_all(&case, hits, |stop| stops(stop, 0.5 * (1.0 - SUNK), up));
        }
    }
}

#[test]
fn a_shape_on_a_welded_floor_sees_only_up() {
    slide_over(floors::planar_welded());
    slide_over(floors::spatial_welded());
}

#[test]
fn a_box_that_just_touches_two_tiles_slides_over_their_border() {
    let tiles = [-0.5, 0.5].map(|x| loose_block([x, 0.0], 0.0));
    let body = (Cuboid::new([0.25; 2]).into(), Pose::at([0.0, 0.25]));
    assert_all("no hit", casts(&tiles, &body, [1.0, 0.0], &sliding()), Option::is_none);
}

/// A round body may also reach the next block, less deeply.
fn is_held_by<const D: usize>(found: &[Manifold<D>], normal: [f32; D], depth: f32) -> bool {
    pushes(&found[..found.len().min(1)], normal, depth)
        && found.iter().all(|manifold| is_near(manifold.normal(), normal, 1e-4))
}

fn walk_into_a_wall<const D: usize>(floors: Vec<NamedLevel<D>>)
where
    Dim<D>: Space<D>,
{
    let (up, back) = (vector([0.0, 1.0, 0.0]), vector([-1.0, 0.0, 0.0]));
    for (floor_name, mut floor) in floors {
        // The wall has borders of its own, at the height of the sliders' middles and beside them.
        let corners = if D == 2 { &[[4.0, 0.0]][..] } else { &[[4.0, 2.0], [4.0, 3.0]] };
        floor.extend(corners.iter().flat_map(|&it| [0.5, 1.5].map(|top| loose_block(it, top))));
        for (name, slider) in sliders() {
            let case = format!("{name} on {floor_name}");
            let at = |x: f32| (slider.clone(), Pose::at(vector([x, 0.5 - SUNK, 2.99])));
            let hits = casts(&floor, &at(1.5), vector([4.0, 0.0, 0.0]), &sliding());
            assert_all(&case, hits, |stop| stops(stop, 0.5, back));
            assert_all(&case, casts(&floor, &at(3.505), up, &sliding()), Option::is_none);
            assert_all(&case, manifolds(&floor, &at(3.505), 0.0), |found| {
                let (ground, wall) = found.iter().partition::<Vec<_>, _>(|it| it.normal()[1] > 0.5);
                is_held_by(&ground, up, SUNK) && is_held_by(&wall, back, 0.005)
            });
        }
    }
}

#[test]
fn a_welded_wall_blocks_and_can_be_climbed() {
    walk_into_a_wall(floors::planar_welded());
    walk_into_a_wall(floors::spatial_welded());
}

#[test]
fn hills_in_chunks_give_the_contacts_of_the_whole() {
    let height = |x: usize, z: usize| 0.3 * (0.7 * x as f32).sin() * (0.5 * z as f32).cos();
    let field = |[x, z]: [usize; 2], cells: usize| -> Posed<3> {
        let row = |j| (x..=x + cells).map(|i| height(i, j)).collect::<Vec<_>>();
        let field = HeightField::new((z..=z + cells).map(row), [0.5; 2]).unwrap();
        (field.into(), Pose::at([0.5 * x as f32, 0.0, 0.5 * z as f32]))
    };
    let whole = level(field([0, 0], 12).0);
    let chunks: Vec<_> = (0..9).map(|i| field([i % 3 * 4, i / 3 * 4], 4)).collect();
    let random = &mut Random::<3>::new(2);
    let shapes: [Shape<3>; 3] = [
        Ball::from_radius(0.4).into(),
        Capsule::upright(0.4, 0.2).into(),
        Cuboid::new([0.5, 0.2, 0.3]).into(),
    ];
    for shape in shapes.iter().cycle().take(90) {
        let [x, z] = [2.0, 4.0].map(|border| border + random.between(-0.4, 0.4));
        let start = (shape.clone(), Dim::pose(Point([x, 2.0, z]), random.turn()));
        let fall = casts(&whole, &start, [0.0, -3.0, 0.0], &CastOptions::default())[0].1.unwrap();
        let sunk = [x as f32, 2.0 - 3.0 * fall.fraction - SUNK, z as f32];
        let body = (shape.clone(), start.1.with_position(sunk));
        let right = manifolds(&whole, &body, 0.02)[0].1[0];
        assert_all(&format!("{body:?} has {right:?}"), manifolds(&chunks, &body, 0.02), |found| {
            (found[0].separation() - right.separation()).abs() < 1e-5
                && is_near(found[0].normal(), right.normal(), 1e-3)
        });
    }
}

#[test]
fn a_collider_that_is_only_fixed_keeps_its_own_edges() {
    let mut world = World::new();
    let [first, second] = [0.0, 1.0].map(|x| loose_block([x, 0.0], 0.0));
    world.insert(Collider::new(first.0).at(first.1).welded()).unwrap();
    let apart = world.insert(Collider::new(second.0).at(second.1).fixed()).unwrap();
    let cast = ShapeCast::new(Cuboid::new([0.25; 2]), Pose::at([0.5, 0.25 - SUNK]), [1.0, 0.0]);
    let hit = world.query().cast_shape(&cast.with_options(sliding())).unwrap().unwrap();
    assert_eq!((hit.handle(), hit.fraction(), hit.normal()), (apart, 0.25, Some([-1.0, 0.0])));
}

#[test]
fn a_raft_on_a_thousand_tiles_rests_and_slides() {
    let corner = |i: u16| [i % 40, i / 40].map(f32::from);
    let tiles: Vec<_> = (0..1600).map(|i| loose_block(corner(i), 0.0)).collect();
    let raft = (Cuboid::new([16.0, 0.5, 16.0]).into(), Pose::at([18.001, 0.5 - SUNK, 19.3]));
    assert_all("rest", manifolds(&tiles, &raft, 0.0), |it| pushes(it, [0.0, 1.0, 0.0], SUNK));
    assert_all("slide", casts(&tiles, &raft, [3.0, 0.0, 1.0], &sliding()), Option::is_none);
}
