//! The scoreboard: collide8 beside the fastest of its peers, timed in one process.

mod allocations;
mod groups;
mod peers;
mod reference;
mod report;
mod sides;
mod timing;

use clap::{Parser, ValueEnum};
use collide8::InstructionSet;

use report::Board;

/// Times collide8 beside other collision libraries, and says which targets it meets.
#[derive(Parser)]
struct Arguments {
    /// Run this group only. It can be given more than once.
    #[arg(long)]
    group: Vec<Group>,
    /// Run only the cases whose names contain this, such as "3d uniform" or "pile 10000". A number at its
    /// end must match whole. It can be given more than once.
    #[arg(long, value_name = "SUBSTRING")]
    case: Vec<String>,
    /// Print one JSON object a case. Targets then go to standard error.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// The batch kernels beside the scalar crate.
    #[cfg(feature = "kernels")]
    Kernels,
    /// All pairs of the standard scenes, and the contacts of equal circles.
    Broad,
    /// All pairs of towers, diagonals, shells, outliers, rods, two scales and tiles.
    Awkward,
    /// Two threads beside one.
    Threads,
    /// Time and memory as scenes grow.
    Scaling,
    /// The convex queries on lists of pairs, and the same on two threads.
    Narrow,
    /// Closest hits of rays on meshes and among boxes, and preparing a mesh.
    Rays,
    /// The scalar crate's convex queries, one pair at a time.
    Scalar,
}

fn main() {
    let arguments = Arguments::parse();
    let chosen =
        if arguments.group.is_empty() { Group::value_variants() } else { &arguments.group };
    let build = if cfg!(target_feature = "avx2") { "built for AVX2" } else { "default build" };
    let mut board = Board::new(arguments.json, arguments.case);
    board.remark(&format!("collide8 on {}, {build}", InstructionSet::best()));

    timing::pool(1).install(|| {
        for group in chosen {
            board.start_group(group.to_possible_value().expect("no group is hidden").get_name());
            match group {
                #[cfg(feature = "kernels")]
                Group::Kernels => groups::kernels::run(&mut board),
                Group::Broad => groups::broad::standard(&mut board),
                Group::Awkward => groups::broad::awkward(&mut board),
                Group::Threads => groups::threads::run(&mut board),
                Group::Scaling => groups::scaling::run(&mut board),
                Group::Narrow => groups::narrow::run(&mut board),
                Group::Rays => groups::rays::run(&mut board),
                Group::Scalar => groups::scalar::run(&mut board),
            }
        }
    });
    if board.is_empty() {
        eprintln!("error: no case matches --case");
        std::process::exit(2);
    }
}
