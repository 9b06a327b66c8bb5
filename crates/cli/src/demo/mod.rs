//! `collide8 demo`: the contacts of a moving scene, by the batch crate, the scalar crate and a world.

mod mixed;
mod picture;
mod primitives;
mod report;
mod scene;
mod swarm;
mod timing;
mod world;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{ValueEnum, value_parser};
use collide8::scalar::{Dim, Dimension};
use collide8::{Aabb, Ball, Pose, SweepAndPrune};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::failure::Failure;
use crate::threads::{self, Threads};
use crate::words::counted;
use mixed::{Mixed, Turning};
use picture::Picture;
use primitives::Primitives;
use report::print_times;
use scene::{Reference, Scene};
use timing::{Runner, time_frames};
use world::SceneWorld;

/// Beyond this a single frame of the one-axis sweep takes seconds.
const MOST_FOR_SCALAR_SWEEP: usize = 200_000;
const MOST_IN_PICTURE: usize = 100_000;

/// Times the batch path beside the scalar reference on a moving scene, and then a whole world
#[derive(clap::Args)]
#[group(id = "demo")]
pub struct Arguments {
    /// The shapes
    #[arg(long, default_value = "balls")]
    scene: SceneName,
    /// How many shapes, up to 2 million [default: 50000, or 400 with --svg]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=2_000_000))]
    count: Option<u32>,
    /// The dimension, 2 or 3
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(2..=3))]
    dim: u8,
    /// How many frames to run, up to a million
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    #[command(flatten)]
    threads: Threads,
    /// The same seed gives the same scene
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Draw the last frame's shapes and contacts to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SceneName {
    /// Circles or spheres
    #[value(aliases = ["circles", "spheres"])]
    Balls,
    /// Axis-aligned boxes
    Boxes,
    /// Turning balls, capsules, boxes, triangles and hulls
    Mixed,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    if arguments.dim == 2 { run_in::<2>(arguments) } else { run_in::<3>(arguments) }
}

fn run_in<const D: usize>(arguments: &Arguments) -> Result<(), Failure>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Turning<D>,
{
    let count =
        arguments.count.unwrap_or(if arguments.svg.is_some() { 400 } else { 50_000 }) as usize;
    // A picture that cannot be made is refused before the run, and not after it.
    let svg = arguments.svg.as_deref().map(|path| create_picture(path, count)).transpose()?;
    let mut pools = vec![arguments.threads.pool()?];
    if pools[0].current_num_threads() > 1 {
        pools.push(threads::pool(1)?);
    }
    let references: &[_] = if count <= MOST_FOR_SCALAR_SWEEP {
        &[Reference::Grid, Reference::Sweep]
    } else {
        &[Reference::Grid]
    };
    let mut scene = build::<D>(arguments.scene, count, arguments.seed);
    let runner = |pool| {
        let world = SceneWorld::new(&*scene, count)?;
        Ok(Runner { pool, sweep: SweepAndPrune::new(), world })
    };
    let mut runners = pools.into_iter().map(runner).collect::<Result<Vec<_>, Failure>>()?;

    let outcome = time_frames(&mut *scene, arguments.frames, &mut runners, references)?;
    if let Some((path, mut file)) = svg {
        let mut picture = Picture::of(&*scene);
        runners[0].world.add_contacts(&mut picture);
        picture.write(&mut file).map_err(|error| unwritable(path, &error))?;
    }
    let mut output = io::stdout().lock();
    let (shapes, contacts) =
        (counted(count, scene.noun()), counted(outcome.last.contacts(), "contact"));
    let frames = counted(arguments.frames as usize, "frame");
    writeln!(
        output,
        "{shapes} moving in {}D for {frames}, with {contacts} in the last\n",
        arguments.dim
    )?;
    Ok(print_times(&outcome, &mut output)?)
}

fn build<const D: usize>(name: SceneName, count: usize, seed: u64) -> Box<dyn Scene<D>>
where
    Dim<D>: Dimension<D>,
    Pose<D>: Turning<D>,
{
    let random = &mut Pcg64Mcg::seed_from_u64(seed);
    match name {
        SceneName::Balls => Box::new(Primitives::<Ball<D>, D>::new(count, random)),
        SceneName::Mixed => Box::new(Mixed::<D>::new(count, random)),
        SceneName::Boxes => Box::new(Primitives::<Aabb<D>, D>::new(count, random)),
    }
}

fn create_picture(path: &Path, count: usize) -> Result<(&Path, BufWriter<File>), Failure> {
    if count > MOST_IN_PICTURE {
        let most = counted(MOST_IN_PICTURE, "shape");
        return Err(Failure::Refused(format!("--svg draws at most {most}; lower --count")));
    }
    Ok((path, BufWriter::new(File::create(path).map_err(|error| unwritable(path, &error))?)))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Refused(format!("cannot write {}: {error}", path.display()))
}
