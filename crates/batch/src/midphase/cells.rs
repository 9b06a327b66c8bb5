//! Walking the cells of a height field that a point or a box passes over.

use core::ops::ControlFlow::{self, Continue};
use core::ops::Range;

use collide8_geometry::internal::math::Real;
use collide8_geometry::{Aabb, HeightField};

use super::limit::widened;

/// The columns and then the rows of a rectangle of cells.
pub type Window = [Range<u32>; 2];

/// A box on the move, in `f64`, and a little larger than it is, so that rounding skips no cell.
///
/// Its axes are columns, rows and height.
pub struct Walk {
    low: [f64; 3],
    high: [f64; 3],
    step: [f64; 3],
    /// The axis along which it crosses the most cells: 0 or 1.
    major: usize,
    rate: f64,
}

impl Walk {
    /// The box must be valid.
    #[inline]
    pub fn new(field: &HeightField, aabb: &Aabb<3>, translation: [f32; 3]) -> Self {
        const ROUNDING: f64 = 256.0 * f64::EPSILON;
        let [across, along] = field.cell_size().map(|size| 1.0 / f64::from(size));
        let convert = |point: [f32; 3]| {
            let [x, y, z] = point.map(|x| f64::from(x.clamped(f32::MIN, f32::MAX)));
            [x * across, z * along, y]
        };
        let (mut low, mut high) = (convert(aabb.min()), convert(aabb.max()));
        // Samples stand where `f32` puts them, which is not quite on the grid.
        let drift = |samples: u32| f64::from(samples) * f64::from(2.0 * f32::EPSILON);
        let bounds = field.local_bounds();
        let tallest = f64::from(bounds.max()[1].greater(-bounds.min()[1]));
        let slack = [drift(field.columns()), drift(field.rows()), tallest * ROUNDING];
        for k in 0..3 {
            low[k] -= slack[k] + low[k].abs() * ROUNDING;
            high[k] += slack[k] + high[k].abs() * ROUNDING;
        }
        let step = convert(translation);
        let major = usize::from(step[1].abs() > step[0].abs());
        Self { low, high, step, major, rate: 1.0 / step[major].abs() }
    }

    /// Visits, in the order of travel, the cells of `window` whose heights it may touch by `limit`.
    /// `visit` gets a column, a row and the limit, and may return a lower one.
    #[inline]
    pub fn cells(
        &self,
        field: &HeightField,
        window: &Window,
        mut limit: f32,
        mut visit: impl FnMut([u32; 2], f32) -> ControlFlow<(), f32>,
    ) -> ControlFlow<(), f32> {
        let (major, minor) = (self.major & 1, !self.major & 1);
        for line in self.cells_on(major, [0.0, widened(limit)], &window[major]) {
            let ahead = f64::from(line) - self.high[major];
            let behind = f64::from(line + 1) - self.low[major];
            let [near, far] =
                if self.step[major] < 0.0 { [-behind, -ahead] } else { [ahead, behind] };
            // Standing still on a line gives zero times infinity, which limits nothing.
            let stay = [(near * self.rate).greater(0.0), (far * self.rate).lesser(widened(limit))];
            if stay[0] > stay[1] {
                break;
            }
            let [bottom, top] = self.span(2, stay);
            for other in self.cells_on(minor, stay, &window[minor]) {
                let cell = if major == 0 { [line, other] } else { [other, line] };
                let [lowest, highest] = heights_of(field, cell);
                if f64::from(lowest) <= top && bottom <= f64::from(highest) {
                    limit = visit(cell, limit)?.lesser(limit);
                }
            }
        }
        Continue(limit)
    }

    /// What it covers along an axis between two fractions.
    #[inline(always)]
    fn span(&self, axis: usize, fractions: [f64; 2]) -> [f64; 2] {
        let (from, to) = (self.step[axis] * fractions[0], self.step[axis] * fractions[1]);
        [self.low[axis] + from.lesser(to), self.high[axis] + from.greater(to)]
    }

    /// The same in whole cells, in the order of travel.
    #[inline(always)]
    fn cells_on(
        &self,
        axis: usize,
        fractions: [f64; 2],
        within: &Range<u32>,
    ) -> impl Iterator<Item = u32> + use<> {
        let [low, high] = self.span(axis, fractions);
        let cut = |x: f64| x.clamped(within.start.into(), within.end.into()) as u32;
        let (start, end, backwards) = (cut(low), cut(high + 1.0), self.step[axis] < 0.0);
        (start..end).map(move |cell| if backwards { start + end - 1 - cell } else { cell })
    }
}

/// The lowest and the highest corner of a cell.
#[inline(always)]
pub fn heights_of(field: &HeightField, [column, row]: [u32; 2]) -> [f32; 2] {
    let stride = field.columns() as usize;
    let samples = &field.heights()[row as usize * stride + column as usize..][..stride + 2];
    let (a, b, c, d) = (samples[0], samples[1], samples[stride], samples[stride + 1]);
    [a.lesser(b).lesser(c.lesser(d)), a.greater(b).greater(c.greater(d))]
}
