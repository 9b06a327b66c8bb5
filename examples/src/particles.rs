//! A particle system that keeps its own arrays and its own threads, and lends both to the kernels.
//!
//! A [`Batch`] runs on the calling thread and copies nothing, so it fits inside any job system: cut
//! the arrays into chunks, and give each chunk a buffer for its answers.

use std::ops::Range;

use collide8::{Aabb, Ball, Batch, BatchError, BitMask, Columns, Hits, Ray};
use rayon::prelude::*;

/// The particles of one job. Their numbers fit in a core's second-level cache.
const CHUNK: usize = 8192;

/// Balls in a room, as an array for each of their numbers.
#[derive(Default)]
pub struct Particles {
    /// The x, y and z of the centres.
    pub centers: [Vec<f32>; 3],
    /// The radii.
    pub radii: Vec<f32>,
}

/// The memory of one job. Keep a list of them between frames, and nothing is allocated.
#[derive(Default)]
pub struct Scratch {
    mask: BitMask,
    list: Vec<u32>,
    hits: Hits<3>,
}

impl Particles {
    /// Spreads `count` particles evenly through a room from the origin to `side` on each axis.
    pub fn spread(count: usize, side: f32) -> Self {
        let column = |rate: f64, scale: f32| {
            (0..count).map(|i| scale * (i as f64 * rate).fract() as f32).collect()
        };
        let centers =
            [0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9].map(|rate| column(rate, side));
        Self { centers, radii: column(0.618_033_988_7, 0.25) }
    }

    /// Takes a point of `health` from each particle that a blast touches.
    pub fn damage(
        &self,
        blast: Ball<3>,
        health: &mut [u8],
        scratch: &mut Vec<Scratch>,
    ) -> Result<(), BatchError> {
        self.jobs(scratch).zip(health.par_chunks_mut(CHUNK)).try_for_each(
            |((range, scratch), health)| {
                Batch::one_to_many(blast, self.balls(range)?)?.list(&mut scratch.list);
                for &index in &scratch.list {
                    health[index as usize] = health[index as usize].saturating_sub(1);
                }
                Ok(())
            },
        )
    }

    /// How many particles touch a region.
    pub fn count_in(
        &self,
        region: Aabb<3>,
        scratch: &mut Vec<Scratch>,
    ) -> Result<usize, BatchError> {
        let count = |(range, scratch): (_, &mut Scratch)| {
            Batch::many_to_one(self.balls(range)?, region)?.mask(&mut scratch.mask);
            Ok(scratch.mask.count_ones())
        };
        self.jobs(scratch).map(count).sum()
    }

    /// The first particle that a ray hits, and the fraction of the ray that comes before it.
    pub fn pick(
        &self,
        ray: Ray<3>,
        scratch: &mut Vec<Scratch>,
    ) -> Result<Option<(usize, f32)>, BatchError> {
        let earlier = |a: (usize, f32), b: (usize, f32)| if b.1 < a.1 { b } else { a };
        let first_of_chunk = |(range, scratch): (Range<usize>, &mut Scratch)| {
            Batch::many_to_one(self.balls(range.clone())?, ray)?.hits(&mut scratch.hits);
            let hits = scratch.hits.iter();
            Ok(hits
                .map(|(pair, hit)| (range.start + pair.a as usize, hit.fraction()))
                .reduce(earlier))
        };
        let firsts = self.jobs(scratch).map(first_of_chunk);
        firsts.try_reduce(|| None, |a, b| Ok(a.into_iter().chain(b).reduce(earlier)))
    }

    /// A view of some of the particles.
    pub fn balls(&self, range: Range<usize>) -> Result<Columns<'_, Ball<3>>, BatchError> {
        let centers = self.centers.each_ref().map(|column| &column[range.clone()]);
        Columns::balls(centers, &self.radii[range])
    }

    fn jobs<'a>(
        &self,
        scratch: &'a mut Vec<Scratch>,
    ) -> impl IndexedParallelIterator<Item = (Range<usize>, &'a mut Scratch)> {
        let count = self.radii.len();
        scratch.resize_with(count.div_ceil(CHUNK), Scratch::default);
        let range = move |job: usize| job * CHUNK..count.min((job + 1) * CHUNK);
        scratch.par_iter_mut().enumerate().map(move |(job, scratch)| (range(job), scratch))
    }
}
