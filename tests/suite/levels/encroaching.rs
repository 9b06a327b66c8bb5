//! Casts of a rounded body that may sink into what it starts on.

use collide8::{
    Ball, CastOptions, Child, Compound, Cuboid, HalfSpace, HeightField, Pose, StartPolicy,
};

use super::meshes::extrusion;
use super::routes::{Posed, assert_all, casts, level, stops};

const UP: [f32; 3] = [0.0, 1.0, 0.0];

fn encroaching() -> CastOptions {
    CastOptions::default().with_encroachment(0.2)
}

/// It is 0.01 deep in the ground at y = 0.
fn ball() -> Posed<3> {
    (Ball::from_radius(0.5).into(), Pose::at([0.1, 0.49, 0.2]))
}

fn floors() -> Vec<Vec<Posed<3>>> {
    let field = HeightField::new([[0.0; 13]; 13], [1.0; 2]).unwrap();
    let tile = |x: i8| (Cuboid::new([0.5, 0.5, 3.0]).into(), Pose::at([x.into(), -0.5, 0.0]));
    vec![
        vec![(field.into(), Pose::at([-6.0, 0.0, -6.0]))],
        (-2..7).map(tile).collect(),
        level(HalfSpace::new(UP)),
    ]
}

#[test]
fn a_ball_stops_as_deep_as_it_may_go_on_whichever_piece_it_is_by_then() {
    for (floor, run) in floors().iter().flat_map(|it| [0.0, 0.3, 8.0].map(|run| (it, run))) {
        let hits = casts(floor, &ball(), [run, -0.38, 0.0], &encroaching());
        assert_all(&format!("by {run}"), hits, |hit| {
            stops(hit, 0.5, UP) && (hit.unwrap().depth - 0.2).abs() < 1e-4
        });
    }
}

#[test]
fn a_ball_that_sinks_still_meets_a_kerb_lower_than_it_may_sink() {
    let slab = |half, at| (Cuboid::new(half), Pose::at(at));
    let slabs = [slab([9.0, 1.0, 9.0], [0.0, -1.0, 0.0]), slab([0.1, 0.15, 9.0], [2.0, 0.0, 0.0])];
    let outline = [[-3.0, 0.0], [1.9, 0.0], [1.9, 0.15], [2.1, 0.15], [2.1, 0.0], [6.0, 0.0]];
    for ground in [
        level(Compound::new(slabs.map(|(slab, pose)| Child::from(slab).at(pose))).unwrap()),
        slabs.map(|(slab, pose)| (slab.into(), pose)).to_vec(),
        extrusion(&outline, 4, 1.0),
    ] {
        // The centre comes within 0.5 of the edge at (1.9, 0.15). A lift of 0.01 puts that off by under 0.003.
        let hits = casts(&ground, &ball(), [4.0, -0.01, 0.0], &encroaching());
        assert_all("kerb", hits, |hit| hit.is_some_and(|it| (0.357..0.361).contains(&it.fraction)));
    }
}

#[test]
fn each_child_of_a_compound_starts_by_its_own_contact() {
    let cart = |height: f32| -> Posed<3> {
        let wheel = Child::from(Ball::from_radius(0.5)).at(Pose::at([0.0, 0.49, 0.0]));
        let leg = Child::from(Cuboid::new([0.5; 3])).at(Pose::at([2.0, 0.5 + height, 0.0]));
        (Compound::new([wheel, leg]).unwrap().into(), Pose::IDENTITY)
    };
    let (down, missing) =
        ([0.0, -1.0, 0.0], CastOptions::default().with_start_policy(StartPolicy::Miss));
    for floor in floors() {
        assert_all("missing", casts(&floor, &cart(0.02), down, &missing), |it| stops(it, 0.02, UP));
        // The leg may go as deep as the wheel starts, and no deeper.
        assert_all("clear", casts(&floor, &cart(0.02), down, &encroaching()), |hit| {
            hit.is_some_and(|it| (0.0199..0.0301).contains(&it.fraction))
        });
        let hits = casts(&floor, &cart(-0.005), down, &encroaching());
        assert_all("a box has no radius", hits, |it| stops(it, 0.0, [0.0; 3]));
    }
}
