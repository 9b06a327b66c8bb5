//! Prints the instruction set in use, and then a hash of the answers to each query and of a world.
//! `just cross` runs it on each platform, and all but the first line must be the same.

mod draw;
mod kernels;
mod narrow;
mod report;
mod search;
mod world;

use collide8::InstructionSet;
use collide8::scalar::{Dim, Dimension};
use collide8_benches::worlds::{GOLDEN_FRAMES, golden_hash};

use draw::{Draw, Space};

fn main() {
    std::panic::set_hook(Box::new(|panic| report::print(&panic.to_string())));
    report::print(&InstructionSet::best().to_string());
    batch_queries::<2>();
    batch_queries::<3>();
    for (dimension, hash) in [(2, golden_hash::<2>()), (3, golden_hash::<3>())] {
        report::print(&format!(
            "{hash:016x} {GOLDEN_FRAMES:>8} frames  {dimension}d golden scene of the world"
        ));
    }
}

fn batch_queries<const D: usize>()
where
    Dim<D>: Dimension<D> + Space<D>,
{
    for draw in &mut [Draw::<D>::anywhere(), Draw::on_a_grid()] {
        kernels::report(draw);
        search::report_sweep(draw);
        search::report_tree(draw);
        narrow::report(draw);
        world::report(draw);
    }
}
