//! Holds stacks of 20 one-metre boxes still with an impulse solver, and shows what ids are for.
//!
//! `just example stack`

use std::error::Error;

use collide8_examples::solver::stack::{Layout, Memory, STEPS, watch};

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "{:<24}{:>14}{:>22}{:>22}",
        "",
        "settles by",
        format!("moves in {STEPS} steps"),
        "new points"
    );
    let modes = [
        (Memory::Impulses, "with ids"),
        (Memory::Manifolds, "with reuse"),
        (Memory::None, "without ids"),
    ];
    for (memory, mode) in modes {
        for layout in [Layout::Flush, Layout::Untidy] {
            let stacks = [("2D", watch::<2>(layout, memory)?), ("3D", watch::<3>(layout, memory)?)];
            for (dimension, stack) in stacks {
                println!(
                    "{:<24}{:>11.2} mm{:>19.3} mm{:>22}",
                    format!("{dimension} {layout:?}, {mode}"),
                    1000.0 * stack.settling,
                    1000.0 * stack.drift,
                    format!("{} of {}", stack.new_points, stack.points),
                );
            }
        }
    }
    Ok(())
}
