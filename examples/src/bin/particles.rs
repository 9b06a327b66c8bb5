//! Runs the kernels over a million particles, in an engine's own arrays and its own rayon pool.
//!
//! `just example particles`

use std::error::Error;
use std::time::{Duration, Instant};

use collide8::{Aabb, Ball, BatchError, InstructionSet, Ray};
use collide8_examples::particles::Particles;
use rayon::ThreadPoolBuilder;

const COUNT: usize = 1_000_000;
const FRAMES: u32 = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let pool = ThreadPoolBuilder::new().thread_name(|index| format!("engine {index}")).build()?;
    let (threads, set) = (pool.current_num_threads(), InstructionSet::best());
    println!("{COUNT} particles on {threads} threads of the engine's, in {set}");
    // Whatever is called in here uses this pool: `SweepAndPrune`, `Colliders` and a world do too.
    Ok(pool.install(play)?)
}

fn play() -> Result<(), BatchError> {
    let particles = Particles::spread(COUNT, 100.0);
    let (mut health, mut scratch) = (vec![3; COUNT], Vec::new());
    let (mut seen, mut picked, mut times) = (0, 0, [Duration::ZERO; 3]);
    for frame in 0..FRAMES {
        let focus = [frame as f32, 50.0, 50.0];
        let (blast, view) = (Ball::new(focus, 5.0), Aabb::from_center(focus, [20.0; 3]));
        let ray = Ray::between([50.0, 50.0, -10.0], focus);
        timed(&mut times[0], || particles.damage(blast, &mut health, &mut scratch))?;
        seen += timed(&mut times[1], || particles.count_in(view, &mut scratch))?;
        picked += timed(&mut times[2], || particles.pick(ray, &mut scratch))?.iter().count();
    }
    let destroyed = health.iter().filter(|&&health| health == 0).count();
    let [blast, view, ray] = times.map(|time| time / FRAMES);
    println!("a blast: {blast:>8.0?}   {FRAMES} destroyed {destroyed} particles");
    println!("a view:  {view:>8.0?}   it held {} on average", seen / FRAMES as usize);
    println!("a ray:   {ray:>8.0?}   {picked} of {FRAMES} hit");
    Ok(())
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let outcome = work();
    *total += start.elapsed();
    outcome
}
