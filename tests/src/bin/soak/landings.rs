//! Landings on every ground by every route, held to the laws of contact.

use std::time::Instant;

use collide8_tests::levels::landings::{grounds, survey};

/// The grounds are random too, so they are made again from this many seeds.
const SEEDS: u64 = 8;

/// Says whether at least `count` landings all kept the laws. A third of them are in 2D.
pub fn run(count: usize) -> bool {
    let start = Instant::now();
    let planar: Vec<_> = (0..SEEDS).flat_map(grounds::planar).collect();
    let spatial: Vec<_> = (0..SEEDS).flat_map(grounds::spatial).collect();
    let surveys = [("2D", survey(&planar, count / 3)), ("3D", survey(&spatial, count - count / 3))];
    for (name, survey) in &surveys {
        println!("landings in {name}: {survey}");
    }
    println!("the landings took {:.0?}\n", start.elapsed());
    surveys.iter().all(|(_, survey)| survey.passed())
}
