//! The job of one tile: cutting it into columns, and sweeping each.

use alloc::vec::Vec;
use core::array::from_fn;
use core::ops::Range;

use collide8_geometry::Aabb;

use super::cell::{CellStack, Corner, cut_all, members_of};
use super::column::Sorter;
use super::confirm::{Confirmer, Context, HitMasks};
use super::plan::{MAX_COLUMN, MAX_DEPTH, next_step};
use super::report::{LimitReached, Reporter};
use super::scan::{scan_between, scan_within};
use super::tiles::{Chunk, TILE_SIZE, needs_copies};
use crate::buffer::{array_at_mut, reserve_tightly};
use crate::lanes::Lanes;

/// One thread's scratch memory, with a part for each set.
#[derive(Default)]
pub struct Worker<const D: usize> {
    pub stacks: [CellStack; 2],
    tile: [Copies<D>; 2],
    sorters: [Sorter<D>; 2],
    masks: HitMasks,
}

/// The boxes of a tile, side by side so that they stay in cache, and the caller's index for each.
#[derive(Default)]
struct Copies<const D: usize> {
    boxes: Vec<Aabb<D>>,
    caller_indices: Vec<u32>,
}

impl<const D: usize> Copies<D> {
    /// Empties the list, and reserves space for `len` boxes.
    fn reset(&mut self, len: usize) {
        self.boxes.clear();
        self.caller_indices.clear();
        reserve_tightly(&mut self.boxes, len);
        reserve_tightly(&mut self.caller_indices, len);
    }
}

impl<const D: usize> Worker<D> {
    /// Reserves space for a large tile, so that chance in the cutting does not cause allocations later.
    pub fn prepare(&mut self, sets: &[&[Aabb<D>]]) {
        for (set, boxes) in sets.iter().enumerate() {
            let len = boxes.len().min(TILE_SIZE);
            self.stacks[set].bottom(2 * len);
            self.tile[set].reset(if needs_copies(boxes) { TILE_SIZE + TILE_SIZE / 8 } else { 0 });
            self.sorters[set].reserve(len.min(MAX_COLUMN));
        }
    }

    pub fn sweep_tile<L: Lanes, const SETS: usize>(
        &mut self,
        sets: [&[Aabb<D>]; SETS],
        chunks: [&[Chunk<D>]; SETS],
        tile: usize,
        corner: Corner<D>,
        reporter: Reporter<'_>,
    ) -> Result<(), LimitReached> {
        reporter.rules.check_limit()?;
        let is_copied = sets.map(needs_copies);
        let cells = from_fn(|set| {
            let runs = chunks[set].iter().map(|chunk| chunk.indices(tile));
            let len = runs.clone().map(<[_]>::len).sum();
            let (mut members, copies) =
                (&mut self.stacks[set].bottom(len)[..len], &mut self.tile[set]);
            if is_copied[set] {
                copies.reset(len);
                runs.for_each(|run| copies.caller_indices.extend_from_slice(run));
                chunks[set]
                    .iter()
                    .for_each(|chunk| copies.boxes.extend_from_slice(chunk.copies(tile)));
                members.iter_mut().enumerate().for_each(|(index, slot)| *slot = index as u32);
            } else {
                for run in runs {
                    members[..run.len()].copy_from_slice(run);
                    members = &mut members[run.len()..];
                }
            }
            0..len
        });
        let mut job = Job::<D, SETS> {
            boxes: from_fn(
                |set| if is_copied[set] { &self.tile[set].boxes[..] } else { sets[set] },
            ),
            caller_indices: from_fn(|set| {
                is_copied[set].then_some(&self.tile[set].caller_indices[..])
            }),
            stacks: array_at_mut(&mut self.stacks, 0),
            sorters: &mut self.sorters,
            masks: &mut self.masks,
            reporter,
        };
        job.sweep_cell::<L>(cells, corner, 0)?;
        job.reporter.count()
    }
}

struct Job<'a, 'r, const D: usize, const SETS: usize> {
    boxes: [&'a [Aabb<D>]; SETS],
    /// The caller's index for each of the boxes, if they are copies.
    caller_indices: [Option<&'a [u32]>; SETS],
    stacks: &'a mut [CellStack; SETS],
    sorters: &'a mut [Sorter<D>; 2],
    masks: &'a mut HitMasks,
    reporter: Reporter<'r>,
}

impl<const D: usize, const SETS: usize> Job<'_, '_, D, SETS> {
    fn sweep_cell<L: Lanes>(
        &mut self,
        cells: [Range<usize>; SETS],
        corner: Corner<D>,
        depth: u32,
    ) -> Result<(), LimitReached> {
        if cells.iter().any(Range::is_empty) {
            return Ok(());
        }
        let members = members_of(self.stacks, self.boxes, &cells);
        let step = next_step::<L, D, SETS>(&members, [1.0; SETS], &corner);
        if let Some(plane) = step.cut.filter(|_| depth < MAX_DEPTH) {
            let [below, above] = cut_all::<L, D, SETS>(self.stacks, self.boxes, &cells, plane);
            self.sweep_cell::<L>(above, corner.above(plane), depth + 1)?;
            return self.sweep_cell::<L>(below, corner, depth + 1);
        }

        let mut sorters = self.sorters.iter_mut();
        let columns: [_; SETS] = from_fn(|set| {
            let sorter = sorters.next().expect("there is one for each set");
            sorter.sort::<L>(&members[set], (set, self.caller_indices[set]), &step.scales)
        });
        for set in 0..SETS {
            let (column, others) = (columns[set], &columns[SETS - 1 - set]);
            let (own, reporter) = (column.entries, &mut self.reporter);
            let mut context = Context { own, others: others.entries, corner, reporter };
            L::enter(
                #[inline(always)]
                || {
                    let confirmer = &mut Confirmer::new(self.masks, &mut context);
                    match SETS {
                        1 => scan_within::<L, D>(column, confirmer),
                        // Boxes that start in one bucket are paired by the first set's scan alone.
                        _ => scan_between::<L, D>(column, *others, set, confirmer),
                    }
                },
            )?;
        }
        Ok(())
    }
}
