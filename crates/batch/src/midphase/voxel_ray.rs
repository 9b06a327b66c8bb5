//! A ray's walk through a voxel grid: the digital differential analyser of Amanatides and Woo, "A Fast
//! Voxel Traversal Algorithm for Ray Tracing" (1987), which here also jumps over empty chunks.
//!
//! In units of cells the ray is p + t d. It crosses a border of axis k every 1 / |d_k|, and always steps
//! along the axis whose crossing is next. A ray that runs along a border or through an edge touches more
//! cells than it steps into, so there the walk tests all the cells about a short stretch, and goes on after it.

use core::array::from_fn;
use core::ops::ControlFlow::{self, Break, Continue};

use collide8_geometry::Ray;
use collide8_geometry::internal::math::{Real, Vector, Wide, magnitude, wide};
use collide8_geometry::internal::results;
use collide8_geometry::internal::shapes::{CellRange, Cells, Chunk, Voxels};
use collide8_scalar::internal::ray_at_cell;

use super::limit::widened;
use super::voxel_search::search;
use crate::bvh::{Best, CastGoal, Found, Target};

/// The first stretch, in cells. It is no simple ratio, so that it does not end on a border again.
const FIRST_STRETCH: f64 = 0.38196;
/// The most cells about a stretch. A ray that needs more is left to a search.
const MAX_NEAR: u64 = 512;

/// The first hit of a valid ray.
pub fn cast_ray<const D: usize>(grid: Voxels<'_, D>, ray: &Ray<D>) -> Found<D> {
    let walk = Walk::new(grid, ray);
    let mut next = walk.enter_grid();
    loop {
        match next.and_then(|entry| walk.run(entry)) {
            Ok(found) => return found,
            Err(Grazes(fraction)) => match walk.pass(fraction) {
                Continue(entry) => next = Ok(Some(entry)),
                Break(found) => return found,
            },
        }
    }
}

#[inline(never)]
fn cast_by_search<const D: usize>(grid: Voxels<'_, D>, ray: &Ray<D>) -> Found<D> {
    let mut best = Best::new(CastGoal::Closest, ray.max_fraction());
    let _ = search(grid, Target::of_ray(ray), &mut |number, _| {
        if let Some(hit) = ray_at_cell(&grid.cell(number), ray) {
            best.offer(number, hit);
        }
        best.limit()
    });
    best.found
}

/// At this fraction, the ray comes within rounding of an edge or is on a border.
struct Grazes(f64);

struct Walk<'w, const D: usize> {
    grid: Voxels<'w, D>,
    ray: &'w Ray<D>,
    start: Wide<D>,
    step: Wide<D>,
    /// The fraction that a step of one cell up each axis takes. It is infinite where the ray does not move.
    rate: Wide<D>,
    /// The number of cells that rounding can hide, and the same as a fraction.
    slack: f64,
    tie: f64,
    limit: f64,
}

/// Where the ray enters a cell.
#[derive(Clone, Copy)]
struct Entry<const D: usize> {
    cell: [u32; D],
    fraction: f64,
    /// The axis that it came along, or `D` at its start.
    axis: usize,
}

impl<'w, const D: usize> Walk<'w, D> {
    #[inline(always)]
    fn new(grid: Voxels<'w, D>, ray: &'w Ray<D>) -> Self {
        let [start, step] = [ray.origin(), ray.translation()].map(|it| grid.in_cells(wide(it)));
        // Adding zero makes a negative zero positive.
        let rate = step.map(|x| 1.0 / (x + 0.0));
        let slack = 1e-8 + 1e-14 * magnitude(start);
        let slowest = magnitude(rate.map(|x| if x.is_finite() { x } else { 0.0 }));
        let limit = widened(ray.max_fraction());
        Self { grid, ray, start, step, rate, slack, tie: slack * slowest, limit }
    }

    #[inline(always)]
    fn run(&self, mut next: Option<Entry<D>>) -> Result<Found<D>, Grazes> {
        let cells = self.grid.cells();
        while let Some(entry) =
            next.filter(|it| it.fraction <= self.limit && cells.range().holds(it.cell))
        {
            next = Some(match cells.chunk_of(entry.cell) {
                None => self.leave_chunk(entry.cell)?,
                Some(chunk) => match self.step_through(chunk, entry)? {
                    (last, true) => return Ok(self.hit(last)),
                    (last, false) => last,
                },
            });
        }
        Ok(None)
    }

    /// Tests the cells about the ray from a graze on, until it hits one or is clear of all borders.
    #[inline(never)]
    fn pass(&self, mut from: f64) -> ControlFlow<Found<D>, Entry<D>> {
        let mut stretch = FIRST_STRETCH / magnitude(self.step);
        loop {
            let to = (from + stretch).lesser(self.limit);
            // Hits whose fractions round alike must all be seen.
            let beyond = to * (1.0 + 2.0 * f64::from(f32::EPSILON)) + self.tie;
            let range = self.cells_between((from - self.tie).greater(0.0), beyond);
            if range.count() > MAX_NEAR {
                return Break(cast_by_search(self.grid, self.ray));
            }
            let mut best = Best::new(CastGoal::Closest, self.ray.max_fraction().lesser(to as f32));
            for number in self.grid.cells().numbers_in(range) {
                if let Some(hit) = ray_at_cell(&self.grid.cell(number), self.ray) {
                    best.offer(number, hit);
                }
            }
            if best.found.is_some() || to >= self.limit || range.is_empty() {
                return Break(best.found);
            } else if let Ok(entry) = self.entry_at(to, D, 0) {
                return Continue(entry);
            }
            (from, stretch) = (to, 2.0 * stretch);
        }
    }

    /// The cells that the box around a part of the ray touches.
    fn cells_between(&self, from: f64, to: f64) -> CellRange<D> {
        let (start, step) = (wide(self.ray.origin()), wide(self.ray.translation()));
        let (first, last) = (start + step * from, start + step * to);
        self.grid.range_in([first.zip(last, f64::lesser), first.zip(last, f64::greater)])
    }

    #[inline(always)]
    fn enter_grid(&self) -> Result<Option<Entry<D>>, Grazes> {
        let size = self.grid.cells().range().end;
        let (mut fraction, mut axis, mut exit) = (0.0, D, self.limit);
        for k in 0..D {
            let sides = [-self.slack, f64::from(size[k]) + self.slack];
            let [near, far] = if self.step[k] < 0.0 { [1, 0] } else { [0, 1] };
            exit = ((sides[far] - self.start[k]) * self.rate[k]).lesser(exit);
            if self.step[k] == 0.0 && self.start[k] < sides[0] {
                return Ok(None);
            }
            let crossing = (f64::from(size[k] * near as u32) - self.start[k]) * self.rate[k];
            if self.step[k] != 0.0 && crossing > fraction {
                (fraction, axis) = (crossing, k);
            }
        }
        if fraction > exit + self.tie {
            return Ok(None);
        }
        let first = |k: usize| if self.step[k] < 0.0 { size[k] - 1 } else { 0 };
        self.entry_at(fraction, axis, if axis < D { first(axis) } else { 0 }).map(Some)
    }

    /// Where the ray is at a fraction at which it comes into `layer` along `axis`.
    #[inline(always)]
    fn entry_at(&self, fraction: f64, axis: usize, layer: u32) -> Result<Entry<D>, Grazes> {
        let (point, mut is_clear) = (self.start + self.step * fraction, true);
        let cell = from_fn(|k| {
            let whole = point[k] as i32;
            let is_inner = (point[k] - f64::from(whole) - 0.5).abs() < 0.5 - self.slack;
            is_clear &= is_inner | (k == axis);
            if k == axis { layer } else { whole as u32 }
        });
        if is_clear { Ok(Entry { cell, fraction, axis }) } else { Err(Grazes(fraction)) }
    }

    /// The fraction at which the ray crosses the far border of a layer of cells.
    #[inline(always)]
    fn crossing(&self, axis: usize, layer: u32) -> f64 {
        let border = f64::from(layer + u32::from(self.step[axis] >= 0.0));
        (border - self.start[axis]) * self.rate[axis]
    }

    #[inline(always)]
    fn leave_chunk(&self, cell: [u32; D]) -> Result<Entry<D>, Grazes> {
        let within = Cells::<D>::SIDE - 1;
        let last = |k: usize| if self.step[k] < 0.0 { cell[k] & !within } else { cell[k] | within };
        let crossings: [f64; D] = from_fn(|k| self.crossing(k, last(k)));
        let axis = (1..D).fold(0, |best, k| if crossings[k] < crossings[best] { k } else { best });
        let layer = last(axis).wrapping_add_signed(if self.step[axis] < 0.0 { -1 } else { 1 });
        // Once the ray has ended or left the grid, where it is does not matter.
        let (fraction, size) = (crossings[axis], self.grid.cells().range().end);
        let point = self.start + self.step * fraction;
        let is_outside =
            |k: usize| (point[k] - 0.5 * f64::from(size[k])).abs() > 0.5 * f64::from(size[k]) + 0.5;
        if fraction > self.limit || (0..D).any(is_outside) {
            return Ok(Entry { cell, fraction: f64::INFINITY, axis });
        }
        self.entry_at(fraction, axis, layer)
    }

    /// Steps up to a filled cell, or else out of the chunk or past the limit. Says whether it found one.
    #[inline(always)]
    fn step_through(&self, chunk: &Chunk, mut at: Entry<D>) -> Result<(Entry<D>, bool), Grazes> {
        let mut crossings: [f64; D] = from_fn(|k| self.crossing(k, at.cell[k]));
        let (strides, first) = (self.rate.map(f64::abs), at.cell);
        let signs: [u32; D] = from_fn(|k| if self.step[k] < 0.0 { u32::MAX } else { 1 });
        while !chunk.is_filled(Cells::place(at.cell)) {
            let fraction = crossings.into_iter().fold(f64::INFINITY, f64::lesser);
            let (mut crossed, mut moved) = (0, 0);
            // Which axis is next cannot be predicted, so each takes a step of one or of none.
            for k in 0..D {
                let is_next = crossings[k] <= fraction + self.tie;
                let mask = u64::from(is_next).wrapping_neg();
                crossings[k] += f64::from_bits(strides[k].to_bits() & mask);
                at.cell[k] = at.cell[k].wrapping_add(signs[k] & mask as u32);
                (crossed, moved) =
                    (crossed | u32::from(is_next) << k, moved | at.cell[k] ^ first[k]);
            }
            (at.fraction, at.axis) = (fraction, crossed.trailing_zeros() as usize);
            if (fraction > self.limit) | !crossed.is_power_of_two() | (moved >= Cells::<D>::SIDE) {
                let is_clear = fraction > self.limit || crossed.is_power_of_two();
                return if is_clear { Ok((at, false)) } else { Err(Grazes(fraction)) };
            }
        }
        Ok((at, true))
    }

    #[inline(always)]
    fn hit(&self, Entry { cell, axis, .. }: Entry<D>) -> Found<D> {
        let (number, origin) = (self.grid.cells().number(cell), Vector(self.ray.origin()));
        if axis >= D {
            return Some((number, results::hit_at_start(Vector::ZERO, origin)));
        }
        // The fraction is found again in the grid's own units, as the scalar crate has it.
        let (step, is_backwards) = (wide(self.ray.translation()), self.step[axis] < 0.0);
        let side = f64::from(cell[axis] + u32::from(is_backwards))
            * f64::from(self.grid.0.cell_size()[axis]);
        let fraction = (side - f64::from(origin[axis])) / step[axis];
        let mut point = origin.widened() + step * fraction;
        point[axis] = side;
        let normal = Vector::along(axis, if is_backwards { 1.0 } else { -1.0 });
        let hit = results::hit(normal, fraction as f32, Vector::ZERO, point.narrowed());
        (hit.fraction() <= self.ray.max_fraction()).then_some((number, hit))
    }
}
