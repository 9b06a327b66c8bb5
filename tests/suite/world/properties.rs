//! Worlds agree with brute force, and with their copies, through long runs of random operations.

use std::array::from_fn;

use collide8::Pose;
use collide8::scalar::{Dim, Dimension};
use collide8_benches::worlds::Assortment;
use collide8_tests::convex::findings::scaled;

use super::run::{Layers, Pace, Run};

fn agrees_with_the_model<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let kinds = [
        (12, Layers::Few),
        (100, Layers::One),
        (450, Layers::One),
        (450, Layers::Few),
        (450, Layers::Many),
    ];
    let mut counts = [0; 2];
    for (seed, (count, layers)) in (0..).zip(kinds.into_iter().cycle().take(scaled(kinds.len()))) {
        let mut run = Run::<D>::new(seed, count, layers, Pace::Jumping);
        (0..50 - 10 * D).for_each(|_| run.frame());
        counts = from_fn(|k| counts[k] + run.model.counts[k]);
    }
    assert!(counts[0] > 1000 && counts[1] > 100, "too few begins and passes to tell: {counts:?}");
}

#[test]
fn a_2d_world_agrees_with_brute_force() {
    agrees_with_the_model::<2>();
}

#[test]
fn a_3d_world_agrees_with_brute_force() {
    agrees_with_the_model::<3>();
}

fn creeps<const D: usize>(pace: Pace)
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let kinds = [(40, Layers::Few), (120, Layers::One), (300, Layers::Many)];
    let mut events = 0;
    for (seed, (count, layers)) in (0..).zip(kinds.into_iter().cycle().take(scaled(kinds.len()))) {
        let mut run = Run::<D>::new(seed, count, layers, pace);
        for _ in 0..150 {
            run.frame();
            events += run.world.events().len();
        }
    }
    assert!(events > 1000, "too few events to tell: {events}");
}

#[test]
fn a_slow_2d_world_that_keeps_its_pairs_agrees_with_brute_force() {
    creeps::<2>(Pace::Creeping);
}

#[test]
fn a_slow_3d_world_that_keeps_its_pairs_agrees_with_brute_force() {
    creeps::<3>(Pace::Creeping);
}

#[test]
fn a_world_that_reuses_contacts_agrees_with_its_copies_and_its_events() {
    creeps::<2>(Pace::Reusing);
    creeps::<3>(Pace::Reusing);
}

/// In every other run the world goes over to positions in `f64` midway.
fn follows_rules<const D: usize>()
where
    Dim<D>: Dimension<D>,
    Pose<D>: Assortment<D>,
{
    let kinds = [(Pace::Jumping, 300, 30), (Pace::Creeping, 100, 120), (Pace::Reusing, 100, 120)];
    let (runs, mut with_ignored) = (scaled(6), 0);
    for (seed, (pace, count, frames)) in (0..).zip(kinds.into_iter().cycle().take(runs)) {
        let mut run = Run::<D>::new(seed, count / 2, Layers::One, pace);
        run.has_rules = true;
        (0..count / 2).for_each(|_| run.insert());
        let mut events = 0;
        for frame in 0..frames {
            if seed % 2 == 0 && frame == frames / 4 {
                run.world.set_origin([0.0; D]).unwrap();
            }
            run.frame();
            events += run.world.events().len();
        }
        assert!(events > 100, "too few events to tell: {events}");
        with_ignored += usize::from(!run.model.ignored.is_empty());
    }
    assert!(10 * with_ignored >= 9 * runs, "too few runs end with an ignored pair: {with_ignored}");
}

#[test]
fn a_2d_world_with_bodies_and_rules_agrees_with_brute_force() {
    follows_rules::<2>();
}

#[test]
fn a_3d_world_with_bodies_and_rules_agrees_with_brute_force() {
    follows_rules::<3>();
}
