use collide8::{Capsule, Character, Collider, World};
use collide8_examples::walker::course::{LANDING, course};
use collide8_examples::walker::tour::tour;
use collide8_examples::walker::{Crowd, SKIN};
use glam::{Vec3, vec3};

const RADIUS: f32 = 0.3;

/// A walker that lands at `[x, z]`, and then keeps to one velocity.
fn after(seconds: f32, [x, z]: [f32; 2], velocity: Vec3) -> Character<3> {
    let (mut world, mut crowd) = (World::new(), Crowd::default());
    world.insert(Collider::new(course()).fixed()).unwrap();
    crowd.add(Capsule::upright(0.6, RADIUS).into(), vec3(x, 1.0, z)).unwrap();
    for (frames, velocity) in [(30, Vec3::ZERO), ((60.0 * seconds) as usize, velocity)] {
        (0..frames).for_each(|_| crowd.walk(&world, &[velocity], 1.0 / 60.0).unwrap());
    }
    crowd.characters.remove(0)
}

fn feet(walker: &Character<3>) -> Vec3 {
    Vec3::from(walker.pose().position()) - Vec3::Y * (0.6 + RADIUS)
}

#[track_caller]
fn assert_stands_at(walker: &Character<3>, expected: Vec3) {
    assert!(walker.ground().is_some() && (feet(walker) - expected).length() < 0.03, "{walker:?}");
}

#[test]
fn seams_of_a_floor_cost_no_speed() {
    assert_stands_at(&after(3.0, [2.0, 2.0], vec3(0.0, 0.0, 4.0)), vec3(2.0, 0.0, 14.0));
}

#[test]
fn a_wall_takes_only_the_motion_into_it() {
    assert_stands_at(&after(3.0, [1.0, 2.0], vec3(-3.0, 0.0, 4.0)), vec3(RADIUS + SKIN, 0.0, 14.0));
}

#[test]
fn stairs_and_ramps_lead_up_and_a_ledge_leads_down() {
    for z in [1.5, 4.5] {
        assert_stands_at(&after(2.0, [2.0, z], vec3(4.0, 0.0, 0.0)), vec3(10.0, LANDING, z));
        let beyond = after(5.0, [2.0, z], vec3(4.0, 0.0, 0.0));
        assert_stands_at(&beyond, vec3(16.0 - RADIUS - SKIN, 0.0, z));
    }
}

#[test]
fn a_steep_bank_is_not_climbed() {
    let feet = feet(&after(3.0, [11.0, 10.5], vec3(4.0, 0.0, 0.0)));
    assert!(feet.x < 13.0 && feet.y < 0.05, "{feet:?}");
}

#[test]
fn a_sharp_corner_stops_the_walker_where_it_fits() {
    // The walls part by 1 in 4 on each side of the tip at x = 9.
    let tip_to_center = (RADIUS + SKIN) * 17.0_f32.sqrt();
    assert_stands_at(
        &after(3.0, [4.0, 11.2], vec3(4.0, 0.0, 0.0)),
        vec3(9.0 - tip_to_center, 0.0, 11.0),
    );
}

#[test]
fn no_speed_passes_through_a_wall() {
    assert_stands_at(
        &after(0.5, [2.0, 8.0], vec3(-6000.0, 0.0, 0.0)),
        vec3(RADIUS + SKIN, 0.0, 8.0),
    );
}

#[test]
fn wanderers_neither_snag_nor_fall_through() {
    let tour = tour(&course(), 10).unwrap();
    assert!(tour.faults.is_empty(), "{:#?}", tour.faults);
    assert_eq!(tour.frames, 10 * 600, "the yard has walls all round");
    assert!(tour.walked > 200.0 && tour.climbed > 2.0 && tour.blocked > 300, "{tour:?}");
}
