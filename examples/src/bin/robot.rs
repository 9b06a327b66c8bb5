//! Finds the self-collisions and the clearance of a robot in 100,000 configurations of its joints.
//!
//! `just example robot panda.urdf`

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use collide8_examples::robot::{Scratch, urdf};

const CONFIGURATIONS: usize = 100_000;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [path] = &arguments[..] else {
        eprintln!("usage: robot ROBOT.urdf");
        return ExitCode::from(2);
    };
    let outcome = survey(path).inspect_err(|cause| eprintln!("error: {}: {cause}", path.display()));
    ExitCode::from(u8::from(outcome.is_err()))
}

fn survey(path: &Path) -> Result<(), Box<dyn Error>> {
    let (robot, mut poses, mut state) = (urdf::read(path)?, Vec::new(), 1u64);
    let mut any_value = |[low, high]: [f32; 2]| {
        // Knuth's linear congruential generator, whose high bits are the good ones.
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (state >> 40) as f32 / (1 << 24) as f32
    };
    (0..CONFIGURATIONS).for_each(|_| robot.place(&mut any_value, &mut poses));

    let (mut clearances, start) = (Vec::new(), Instant::now());
    robot.clearances(&poses, &mut Scratch::default(), &mut clearances)?;
    let time = start.elapsed();

    clearances.sort_by(f32::total_cmp);
    let free = &clearances[clearances.partition_point(|&gap| gap == 0.0)..];
    println!(
        "{} links, and {} pairs of them that may collide",
        robot.shapes().len(),
        robot.pairs().len()
    );
    println!(
        "{CONFIGURATIONS} configurations took {time:.0?}; {} collide",
        CONFIGURATIONS - free.len()
    );
    if let Some(widest) = free.last() {
        println!(
            "the clearance of the rest: {:.4} at the median, {widest:.4} at most",
            free[free.len() / 2]
        );
    }
    Ok(())
}
