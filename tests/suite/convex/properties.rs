//! Every convex query against the oracle, on seeded hard cases.
//!
//! `COLLIDE8_TEST_SCALE=100` runs a hundred times as many; `--nocapture` shows the worst errors.

use collide8_tests::convex::checks::{moving, resting};
use collide8_tests::convex::findings::scaled;
use collide8_tests::convex::generate::many;
use collide8_tests::convex::random::Random;

#[test]
fn overlap_is_right_outside_the_rounding_band() {
    let flat = resting::overlap::<2>(&many(1, scaled(8000), Random::case));
    flat.join(resting::overlap::<3>(&many(2, scaled(4000), Random::case))).assert_passed();
}

#[test]
fn distances_and_their_witnesses_match_the_oracle() {
    let flat = resting::distance::<2>(&many(3, scaled(8000), Random::case));
    flat.join(resting::distance::<3>(&many(4, scaled(4000), Random::case))).assert_passed();
}

#[test]
fn moving_out_by_the_least_depth_leaves_shapes_just_touching() {
    let flat = resting::penetration::<2>(&many(5, scaled(8000), Random::case));
    flat.join(resting::penetration::<3>(&many(6, scaled(4000), Random::case))).assert_passed();
}

#[test]
fn manifolds_lie_on_both_shapes_and_hold_the_deepest_point() {
    for (seed, margin) in [(7, 0.0), (8, 0.05)] {
        let flat = resting::manifold::<2>(&many(seed, scaled(4000), Random::case), margin);
        flat.join(resting::manifold::<3>(&many(seed, scaled(3000), Random::case), margin))
            .assert_passed();
    }
}

#[test]
fn manifolds_from_warm_caches_lie_on_both_shapes_and_hold_the_deepest_point() {
    for (seed, margin) in [(17, 0.0), (18, 0.05)] {
        let flat = resting::warm_manifold::<2>(&many(seed, scaled(1000), Random::case), margin);
        flat.join(resting::warm_manifold::<3>(&many(seed, scaled(3000), Random::case), margin))
            .assert_passed();
    }
}

#[test]
fn swapping_the_shapes_mirrors_the_answer() {
    let flat = resting::symmetry::<2>(&many(9, scaled(4000), Random::case));
    flat.join(resting::symmetry::<3>(&many(10, scaled(2000), Random::case))).assert_passed();
}

#[test]
fn rays_stop_at_the_first_touch() {
    let flat = moving::rays::<2>(&many(11, scaled(6000), Random::ray));
    flat.join(moving::rays::<3>(&many(12, scaled(4000), Random::ray))).assert_passed();
}

#[test]
fn shape_casts_stop_at_the_first_touch() {
    let flat = moving::casts::<2>(&many(13, scaled(6000), Random::cast));
    flat.join(moving::casts::<3>(&many(14, scaled(3000), Random::cast))).assert_passed();
}

#[test]
fn turning_shapes_never_tunnel() {
    for (seed, separation) in [(15, 0.0), (16, 0.005)] {
        let flat = moving::impacts::<2>(&many(seed, scaled(1500), Random::flight), separation);
        flat.join(moving::impacts::<3>(&many(seed, scaled(600), Random::flight), separation))
            .assert_passed();
    }
}
