//! Grids and height fields that are edited in place, against worlds that are made anew.

use std::array::from_fn;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Collider, Cuboid, EventKind, Handle, HeightField, Pose, Ray, Shape, ShapeError,
    VoxelGrid, World, WorldError,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_tests::allocations::with_room;

use super::setup::{ball, kinds_after_update};
use crate::levels::routes::{manifolds_in, pushes, vector};

/// A level as collider 0, and bodies all over it that never move.
fn scene<const D: usize>(level: Shape<D>, place: Pose<D>, is_welded: bool) -> (World<D>, Handle)
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let (mut world, random) = (World::new(), &mut Random::new(1));
    world.set_margin(0.1).unwrap();
    let level = Collider::new(level).at(place).fixed();
    let handle = world.insert(if is_welded { level.welded() } else { level }).unwrap();
    for i in 0..60 {
        let [x, z] = if D == 2 { [i, 0] } else { [i % 8, i / 8] }.map(|it| 1.0 + 2.3 * it as f32);
        let at = place.transform_point(vector([x, random.range(0.2, 2.4), z]));
        let shape = [Shape::from(Ball::from_radius(0.4)), Cuboid::new([0.4; D]).into()];
        world.insert(Collider::new(&shape[i % 2]).at(Pose::random(random, at))).unwrap();
    }
    world.update().unwrap();
    (world, handle)
}

/// A body, and the normal and the separation of each of its manifolds.
type Depths<const D: usize> = (Handle, Vec<([f32; D], f32)>);

fn depths<const D: usize>(world: &World<D>) -> Vec<Depths<D>> {
    let manifolds = |it: collide8::ContactPair<'_, D>| {
        (it.b().handle(), it.manifolds().map(|it| (it.normal(), it.separation())).collect())
    };
    world.contacts().map(manifolds).collect()
}

/// `edit` changes the world's level, and gives the shape that it should then have.
fn agrees_with_new_worlds<const D: usize>(
    first: Shape<D>,
    mut edit: impl FnMut(&mut World<D>, Handle, &mut Random) -> Shape<D>,
    is_welded: bool,
) where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let random = &mut Random::new(2);
    let place = Pose::random(random, [5.0; D]);
    let (mut world, level) = scene(first, place, is_welded);
    let (mut spare, mut changes) = (world.clone(), 0);
    for round in 0..30 {
        let before = (round % 3 == 0).then(|| (world.clone(), world.snapshot().unwrap()));
        let old_depths = depths(&world);
        let (fresh, _) = scene(edit(&mut world, level, random), place, is_welded);
        let mut loaded = World::<D>::from_snapshot(&world.snapshot().unwrap()).unwrap();
        spare.clone_from(&world);
        for copy in [&mut loaded, &mut spare] {
            assert_eq!(copy.checksum(), world.checksum());
            copy.update().unwrap();
        }
        world.update().unwrap();
        assert_eq!([loaded.checksum(), spare.checksum()], [world.checksum(); 2]);
        assert_eq!(depths(&world), depths(&fresh), "round {round}");
        changes += usize::from(depths(&world) != old_depths);
        assert!(before.is_none_or(|(clone, bytes)| clone.snapshot().unwrap() == bytes));

        for _ in 0..20 {
            let mut point = |y| {
                place.transform_point(vector([random.range(0.0, 19.0), y, random.range(0.0, 19.0)]))
            };
            let ray = Ray::between(point(5.0), point(-3.0));
            let hit = |world: &World<D>| world.query().only(level).cast_ray(&ray).unwrap();
            assert_eq!(hit(&world), hit(&fresh));
        }
    }
    assert!(changes > 15, "{changes}");
}

fn grid_agrees<const D: usize>(is_welded: bool)
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
{
    let size: [u32; D] = from_fn(|k| if D == 2 { [280, 6][k] } else { [40, 6, 40][k] });
    let index_of = |at: [u32; D]| (0..D).fold(0, |index, k| index * size[k] + at[k]) as usize;
    let make = |cells: &[Option<u16>]| {
        VoxelGrid::from_fn(size, [0.5; D], |at| cells[index_of(at)]).unwrap()
    };
    let layer = if D == 2 { 1 } else { size[D - 1] };
    let count = size.iter().product::<u32>();
    let mut cells: Vec<_> = (0..count).map(|i| (i / layer % 6 < 4).then_some(0)).collect();
    let first = make(&cells).into();
    let edit = |world: &mut World<D>, level, random: &mut Random| {
        for _ in 0..24 {
            let at = size.map(|len| random.below(len as usize) as u32);
            let material = [None, None, Some(0), Some(300)][random.below(4)];
            world.set_cells(level, &[(at, material)]).unwrap();
            cells[index_of(at)] = material;
        }
        make(&cells).into()
    };
    agrees_with_new_worlds(first, edit, is_welded);
}

#[test]
fn an_edited_grid_has_the_contacts_of_a_new_one() {
    for is_welded in [false, true] {
        grid_agrees::<2>(is_welded);
        grid_agrees::<3>(is_welded);
    }
}

#[test]
fn an_edited_field_has_the_contacts_of_a_new_one() {
    for is_solid in [false, true] {
        let (mut heights, mut holes) = ([[1.5; 40]; 40], [[false; 39]; 39]);
        let make = |heights: &[[f32; 40]; 40], holes: &[[bool; 39]; 39]| {
            let all = (0..39 * 39).map(|cell| [cell / 39, cell % 39]);
            let holes = all.filter(|&[row, column]| holes[row as usize][column as usize]);
            let field = HeightField::new(heights, [0.5; 2]).unwrap().with_holes(holes).unwrap();
            Shape::from(if is_solid { field.solid() } else { field })
        };
        let first = make(&heights, &holes);
        let edit = |world: &mut World<3>, level, random: &mut Random| {
            for _ in 0..6 {
                let ([row, column], height) =
                    (from_fn(|_| random.below(39)), random.range(0.5, 2.5));
                let (at, is_hole) = ([row as u32, column as u32], random.below(3) == 0);
                world.set_heights(level, &[(at, 9.0), (at, height)]).unwrap();
                world.set_holes(level, &[(at, true), (at, is_hole)]).unwrap();
                (heights[row][column], holes[row][column]) = (height, is_hole);
            }
            let right = make(&heights, &holes);
            assert_eq!(
                world.get(level).unwrap().shape().as_height_field(),
                right.as_height_field()
            );
            right
        };
        agrees_with_new_worlds(first, edit, false);
    }
}

#[test]
fn an_edit_concerns_only_its_own_collider_and_the_bodies_near_it() {
    let mut world = World::<2>::new();
    let tiles =
        Shape::from(VoxelGrid::from_fn([200, 9], [1.0; 2], |[_, y]| (y < 8).then_some(0)).unwrap());
    let [map, twin] = [0.0, 100.0]
        .map(|y| world.insert(Collider::new(&tiles).at(Pose::at([0.0, y])).fixed()).unwrap());
    for i in 0..100 {
        world.insert(ball(0.25, [2.0 * i as f32 + 0.5, 8.25])).unwrap();
    }
    assert_eq!(world.update().unwrap().contacts(), 100);
    world.set_cells(map, &[([20, 7], None)]).unwrap();
    let stats = world.update().unwrap();
    assert_eq!(
        (stats.changed(), stats.contacts(), world.events()[0].kind()),
        (1, 99, EventKind::End)
    );
    assert_eq!(world.get(twin).unwrap().shape().as_voxel_grid(), tiles.as_voxel_grid());
    world.set_cells(map, &[([20, 7], Some(0))]).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin]);
}

#[test]
fn a_buried_body_follows_an_edit_that_is_far_from_it() {
    let mut world = World::<2>::new();
    let rock = VoxelGrid::from_fn([40, 40], [1.0; 2], |[_, y]| (y < 20).then_some(0)).unwrap();
    let map = world.insert(Collider::new(rock).fixed()).unwrap();
    world.insert(ball(0.25, [20.5, 15.5])).unwrap();
    world.update().unwrap();
    assert!(pushes(&manifolds_in(&world), [0.0, 1.0], 4.75));
    world.set_cells(map, &[([20, 19], None)]).unwrap();
    world.update().unwrap();
    assert!(pushes(&manifolds_in(&world), [0.0, 1.0], 3.75));
}

#[test]
fn an_edit_copies_nothing_that_is_not_shared() {
    let mut world = World::<3>::new();
    let field =
        HeightField::new(vec![[0.0; 513]; 513], [1.0; 2]).unwrap().with_holes([[0, 0]]).unwrap();
    let field = world.insert(Collider::new(field).fixed()).unwrap();
    let grid = VoxelGrid::from_fn([96; 3], [1.0; 3], |[x, ..]| Some(x as u16)).unwrap();
    let grid = world.insert(Collider::new(grid).fixed()).unwrap();
    world.update().unwrap();
    with_room(30_000, || {
        world.set_heights(field, &[([7, 9], 3.0)]).unwrap();
        world.set_holes(field, &[([7, 9], true)]).unwrap();
    });
    let clone = world.clone();
    with_room(50_000, || world.set_cells(grid, &[([7, 8, 9], None)]).unwrap());
    let len = |world: &World<3>| world.get(grid).unwrap().shape().as_voxel_grid().unwrap().len();
    assert_eq!(len(&clone), len(&world) + 1);
}

#[test]
fn a_bad_edit_names_its_cause_and_changes_nothing() {
    let mut world = World::<3>::new();
    let field =
        world.insert(Collider::new(HeightField::new([[0.0; 3]; 2], [1.0; 2]).unwrap())).unwrap();
    let other = world.insert(ball(1.0, [0.0; 3])).unwrap();
    let checksum = world.checksum();
    let cause = |outcome| match outcome {
        Err(WorldError::InvalidEdit(_, cause)) => ShapeError::to_string(&cause),
        other => panic!("{other:?}"),
    };
    assert_eq!(cause(world.set_cells(field, &[])), "the shape is not a voxel grid");
    assert_eq!(cause(world.set_heights(other, &[])), "the shape is not a height field");
    let edits = [([0, 0], 1.0), ([2, 0], 1.0)];
    assert_eq!(cause(world.set_heights(field, &edits)), "there is no sample in row 2, column 0");
    assert!(cause(world.set_heights(field, &[([1, 2], f32::NAN)])).contains("row 1, column 2"));
    assert!(cause(world.set_holes(field, &[([1, 0], true)])).contains("no cell in row 1"));
    assert!(
        cause(world.set_holes(field, &[([0, 0], true), ([0, 1], true)])).contains("at least one")
    );
    assert_eq!(world.checksum(), checksum);
}

#[test]
fn digging_under_a_passenger_ends_its_reused_contact_in_any_order_of_calls() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut world = World::new();
        world.set_reuse_distance(0.05).unwrap();
        let deck = VoxelGrid::from_fn([16, 4], [1.0; 2], |[_, y]| (y == 0).then_some(0)).unwrap();
        let ship = world.insert(Collider::new(deck).fixed()).unwrap();
        let passenger = world.insert(ball(0.25, [7.5, 1.24])).unwrap();
        world.update().unwrap();
        for call in order {
            match call {
                0 => world.set_pose(ship, Pose::at([0.0, 4.0])).unwrap(),
                1 => world.set_pose(passenger, Pose::at([7.5, 5.24])).unwrap(),
                _ => world.set_cells(ship, &[([7, 0], None)]).unwrap(),
            }
        }
        assert_eq!(kinds_after_update(&mut world), [EventKind::End], "{order:?}");
    }
}

#[test]
fn filling_a_welded_chunk_closes_the_way_out_of_a_body_in_the_next() {
    for reuse in [0.0, 0.05] {
        let mut world = World::new();
        world.set_reuse_distance(reuse).unwrap();
        let chunk = |is_filled: fn(u32) -> bool| {
            let grid = VoxelGrid::from_fn([16; 2], [1.0; 2], |[_, y]| is_filled(y).then_some(0));
            Collider::new(grid.unwrap()).welded()
        };
        world.insert(chunk(|_| true)).unwrap();
        let cave = world.insert(chunk(|y| y == 0 || y == 15).at(Pose::at([16.0, 0.0]))).unwrap();
        let buried = world.insert(ball(0.25, [15.0, 12.5])).unwrap();
        world.update().unwrap();
        assert!(pushes(&manifolds_in(&world), [1.0, 0.0], 1.25));
        world.set_pose(buried, Pose::at([15.0 + 0.02 * reuse, 12.5])).unwrap();
        let rock = Vec::from_iter((0..256).map(|cell| ([cell % 16, cell / 16], Some(0))));
        world.set_cells(cave, &rock).unwrap();
        world.update().unwrap();
        assert!(pushes(&manifolds_in(&world), [0.0, 1.0], 3.75));
    }
}
