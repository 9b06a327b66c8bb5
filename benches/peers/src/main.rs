//! The scoreboard: collide8 beside the fastest of its peers, timed in one process.

// A group that is left out is never called, and so costs no time to build.
#![cfg_attr(not(feature = "default"), allow(dead_code))]

mod agreement;
mod allocations;
mod files;
mod groups;
mod peers;
mod reference;
mod report;
mod sides;
mod timing;

use std::path::PathBuf;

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
    /// An OBJ file in metres, for the levels group to press boxes against in place of its own link.
    #[arg(long, value_name = "FILE")]
    part: Option<PathBuf>,
    /// More hulls for the hulls group: an OBJ file, or clouds as a little-endian u32 count and then that
    /// many f32 triples. It can be given more than once.
    #[arg(long, value_name = "FILE")]
    hulls: Vec<PathBuf>,
    /// An OBJ level for the tracing, queries and characters groups. It can be given more than once.
    #[arg(long, value_name = "FILE")]
    level: Vec<PathBuf>,
    /// A URDF file, whose clearances the robot group finds.
    #[arg(long, value_name = "FILE")]
    robot: Option<PathBuf>,
    /// An OBJ or STL mesh for the robot group to test against the others, in place of its own link. It can
    /// be given more than once.
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// The batch kernels beside the scalar crate.
    #[cfg(feature = "kernels")]
    Kernels,
    /// All pairs of the standard scenes, and the contacts of equal circles.
    #[cfg(feature = "broad")]
    Broad,
    /// All pairs of towers, diagonals, shells, outliers, rods, two scales and tiles.
    #[cfg(feature = "broad")]
    Awkward,
    /// Two threads beside one.
    #[cfg(feature = "broad")]
    Threads,
    /// Time and memory as scenes grow.
    #[cfg(feature = "broad")]
    Scaling,
    /// The convex queries on lists of pairs, and the same on two threads.
    #[cfg(feature = "narrow")]
    Narrow,
    /// The same queries on hulls of 8 to 2,000 vertices, and the time and memory to prepare them.
    #[cfg(feature = "hulls")]
    Hulls,
    /// Distances and manifolds of cylinders and cones.
    #[cfg(feature = "shapes")]
    Curved,
    /// Manifolds and rays on voxel grids, and the cost of editing grids and height fields.
    #[cfg(feature = "shapes")]
    Voxels,
    /// Manifolds on meshes with the peers' caches warm, and preparing a mesh for contacts.
    #[cfg(feature = "levels")]
    Levels,
    /// Closest hits of rays on meshes and among boxes, and preparing a mesh.
    #[cfg(feature = "rays")]
    Rays,
    /// Random, camera and lidar rays on meshes beside Embree, if that is installed.
    #[cfg(feature = "rays")]
    Tracing,
    /// The world's queries beside those of Box3D and Rapier, and between a move and an update.
    #[cfg(feature = "queries")]
    Queries,
    /// Meshes against meshes, and the clearances of a robot, beside parry.
    #[cfg(feature = "robot")]
    Robot,
    /// 500 characters on levels, terrain and a tile map, beside Rapier's controller.
    #[cfg(feature = "characters")]
    Characters,
    /// A frame through the C library, beside the same in Rust.
    #[cfg(feature = "hosts")]
    Hosts,
    /// The scalar crate's convex queries, one pair at a time.
    #[cfg(feature = "scalar")]
    Scalar,
    /// Whole frames of the world beside Rapier, on two threads, with one mover, and its memory.
    #[cfg(feature = "world")]
    World,
    /// Each stage of a frame beside the time to move its bytes, and the share that is serial.
    #[cfg(feature = "world")]
    Stages,
    /// Calls on 10, 100 and 1,000 boxes, pairs or colliders, beside the peers and the scalar crate.
    #[cfg(feature = "world")]
    Small,
    /// The world following simulations by Box2D and Box3D, beside their own collision stages.
    #[cfg(feature = "replay")]
    Replay,
    /// A heap of balls that ignore each other, with some or all moving, and one filter or hundreds.
    #[cfg(feature = "replay")]
    Filters,
    /// A frame with `clone_from` and `checksum`, on a large level beside a small one.
    #[cfg(feature = "replay")]
    Rollback,
}

fn main() {
    let arguments = Arguments::parse();
    let chosen =
        if arguments.group.is_empty() { Group::value_variants() } else { &arguments.group };
    #[cfg(feature = "levels")]
    let part = arguments.part.as_deref().map(files::read_mesh);
    #[cfg(feature = "hulls")]
    let clouds = files::read_clouds(&arguments.hulls);
    #[cfg(any(feature = "rays", feature = "queries", feature = "characters"))]
    let levels = files::read_meshes(&arguments.level);
    #[cfg(feature = "robot")]
    let links = files::read_meshes(&arguments.link);
    #[cfg(feature = "robot")]
    let robot = arguments.robot.as_deref().map(files::read_robot);
    let build = if cfg!(target_feature = "avx2") { "built for AVX2" } else { "default build" };
    let mut board = Board::new(arguments.json, arguments.case);
    board.remark(&format!("collide8 on {}, {build}", InstructionSet::best()));
    if !option_env!("CFLAGS").is_some_and(|flags| flags.contains("NDEBUG")) {
        board.remark("Box2D and Box3D have their asserts on. Build with CFLAGS=\"-O3 -DNDEBUG\".");
    }

    timing::pool(1).install(|| {
        for group in chosen {
            board.start_group(group.to_possible_value().expect("no group is hidden").get_name());
            match group {
                #[cfg(feature = "kernels")]
                Group::Kernels => groups::kernels::run(&mut board),
                #[cfg(feature = "broad")]
                Group::Broad => groups::broad::standard(&mut board),
                #[cfg(feature = "broad")]
                Group::Awkward => groups::broad::awkward(&mut board),
                #[cfg(feature = "broad")]
                Group::Threads => groups::threads::run(&mut board),
                #[cfg(feature = "broad")]
                Group::Scaling => groups::scaling::run(&mut board),
                #[cfg(feature = "narrow")]
                Group::Narrow => groups::narrow::run(&mut board),
                #[cfg(feature = "hulls")]
                Group::Hulls => groups::hulls::run(&mut board, &clouds),
                #[cfg(feature = "shapes")]
                Group::Curved => groups::curved::run(&mut board),
                #[cfg(feature = "shapes")]
                Group::Voxels => groups::voxels::run(&mut board),
                #[cfg(feature = "levels")]
                Group::Levels => groups::levels::run(&mut board, part.as_ref()),
                #[cfg(feature = "rays")]
                Group::Rays => groups::rays::run(&mut board),
                #[cfg(feature = "rays")]
                Group::Tracing => groups::tracing::run(&mut board, &levels),
                #[cfg(feature = "queries")]
                Group::Queries => groups::queries::run(&mut board, &levels),
                #[cfg(feature = "robot")]
                Group::Robot => groups::robot::run(&mut board, &links, robot.as_ref()),
                #[cfg(feature = "characters")]
                Group::Characters => groups::characters::run(&mut board, &levels),
                #[cfg(feature = "hosts")]
                Group::Hosts => groups::hosts::run(&mut board),
                #[cfg(feature = "scalar")]
                Group::Scalar => groups::scalar::run(&mut board),
                #[cfg(feature = "world")]
                Group::World => groups::world::run(&mut board),
                #[cfg(feature = "world")]
                Group::Stages => groups::stages::run(&mut board),
                #[cfg(feature = "world")]
                Group::Small => groups::small::run(&mut board),
                #[cfg(feature = "replay")]
                Group::Replay => groups::replay::run(&mut board),
                #[cfg(feature = "replay")]
                Group::Filters => groups::filters::run(&mut board),
                #[cfg(feature = "replay")]
                Group::Rollback => groups::rollback::run(&mut board),
            }
        }
    });
    if board.matches_no_case() {
        eprintln!("error: no case matches --case");
        std::process::exit(2);
    }
}
