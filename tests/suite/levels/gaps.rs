//! Bodies in gaps that are too small for them, by every route.

use collide8::{Capsule, Chain, Child, Compound, Cuboid, Cylinder, Pose, Shape, VoxelGrid};

use super::both::is_near;
use super::meshes::{extrusion, trench};
use super::routes::{Posed, assert_all, casts, level, manifolds, pushes, sliding};

const MARGINS: [f32; 3] = [0.0, 0.02, 0.2];

/// Ground at y = 0 with a slot from x = -0.25 to 0.25, in each kind of level.
fn slots() -> Vec<Vec<Posed<3>>> {
    let bank = |x: f32| (Cuboid::new([0.5, 0.5, 1.0]), Pose::at([x, -0.5, 0.0]));
    let banks = [bank(-0.75), bank(0.75)];
    let compound = Compound::new(banks.map(|(bank, pose)| Child::from(bank).at(pose))).unwrap();
    let grid = VoxelGrid::from_fn([5, 2, 4], [0.5; 3], |at| (at[0] != 2).then_some(0)).unwrap();
    vec![
        extrusion(&trench(0.25), 5, 0.4),
        level(compound),
        banks.map(|(bank, pose)| (bank.into(), pose)).to_vec(),
        vec![(grid.into(), Pose::at([-1.25, -1.0, -1.0]))],
    ]
}

#[test]
fn a_body_that_is_wider_than_a_slot_is_pushed_up_out_of_it() {
    let bodies: [Shape<3>; 2] =
        [Cylinder::new(0.25, 0.2504).into(), Cuboid::new([0.2504, 0.25, 0.1]).into()];
    // It overlaps both sides, or only one and is 0.05 mm from the other.
    for (slot, x) in slots().iter().flat_map(|slot| [0.0, 0.00045, -0.00045].map(|x| (slot, x))) {
        for (body, margin) in bodies.iter().flat_map(|body| MARGINS.map(|margin| (body, margin))) {
            let found = manifolds(slot, &(body.clone(), Pose::at([x, 0.244, 0.05])), margin);
            assert_all(&format!("{body:?} at {x}, margin {margin}"), found, |found| {
                pushes(found, [0.0, 1.0, 0.0], 0.006)
            });
        }
    }
}

#[test]
fn a_body_that_fits_a_slot_is_pushed_off_its_side() {
    for slot in slots() {
        let body = (Cuboid::new([0.2499, 0.25, 0.1]).into(), Pose::at([-0.0003, 0.244, 0.05]));
        assert_all("sideways", manifolds(&slot, &body, 0.0), |found| {
            pushes(found, [1.0, 0.0, 0.0], 0.0002)
        });
    }
}

#[test]
fn a_crate_that_is_too_tall_for_a_door_is_pushed_back_from_its_lintel() {
    let floor = (Cuboid::new([4.0, 0.5]), Pose::at([0.0, -0.5]));
    let lintel = (Cuboid::new([1.0, 0.5]), Pose::at([1.0, 1.5]));
    let door = Compound::new([floor, lintel].map(|(it, pose)| Child::from(it).at(pose))).unwrap();
    // It is 1 mm too tall, and 8 mm into the door.
    for (y, margin) in
        [0.5, 0.5005, 0.4994].into_iter().flat_map(|y| MARGINS.map(|margin| (y, margin)))
    {
        let body = (Cuboid::new([0.5, 0.5005]).into(), Pose::at([-0.492, y]));
        assert_all(
            &format!("at {y}, margin {margin}"),
            manifolds(&level(door.clone()), &body, margin),
            |found| {
                pushes(&found[..1], [-1.0, 0.0], 0.008)
                    && found.iter().all(|it| it.normal()[1] > -0.5)
            },
        );
    }
}

#[test]
fn a_body_deep_in_the_floor_of_a_narrow_wedge_does_not_jump_through_its_ceiling() {
    // The way out along the wedge is 20 long. The ceiling is 0.1 above the body, and slopes by 0.01.
    let wedge = Chain::open([[40.0, 0.0], [-40.0, 0.0], [-40.0, 0.4], [40.0, 1.2]]).unwrap();
    let body = (Capsule::upright(0.0, 0.5).into(), Pose::at([0.0, 0.2]));
    assert_all("the ceiling", casts(&level(wedge), &body, [0.0, 1.0], &sliding()), |stop| {
        stop.is_some_and(|it| {
            (it.fraction - 0.1).abs() < 1e-3 && is_near(it.normal, [0.01, -1.0], 1e-3)
        })
    });
}

#[test]
fn a_tilted_body_leaves_a_slot_along_its_own_face() {
    // Its base passes 2 mm under the left rim, and falls to the right, where it touches a tall wall.
    let slot =
        Chain::open([[-4.0, 0.0], [0.0, 0.0], [0.0, -2.0], [0.75, -2.0], [0.75, 2.0]]).unwrap();
    let (sin, cos) = (-0.01f32).sin_cos();
    let ([along, up], half) = ([[cos, sin], [-sin, cos]], [0.3735, 0.2]);
    let center = [0, 1].map(|k| along[k] * (half[0] - 0.0005) + up[k] * (half[1] - 0.002));
    let body = (Cuboid::new(half).into(), Pose::from_cos_sin(center, along));
    assert_all("2 mm", manifolds(&level(slot), &body, 0.0), |found| pushes(&found[..1], up, 0.002));
}
