//! A uniform grid of cells one ball wide, in rows along x.

use collide8_geometry::internal::math::Real;
use collide8_geometry::{Ball, MAX_LENGTH};

use crate::kernels::Balls;
use crate::lanes::{Ints, LANES, Lanes, Vectors};

/// Fewer balls than this, or rows of fewer cells, would leave most lanes empty.
const LEAST_BALLS: usize = 512;
const LEAST_CELLS_IN_A_ROW: u32 = 16;
/// Cells are wider than a ball by more than the rounding of a coordinate, up to this many an axis.
const WIDTH: f32 = 2.0 * (1.0 + 1.0 / 256.0);
const MOST_CELLS_AN_AXIS: f32 = 8192.0;
/// In a scene that is emptier than this, planned cuts do better.
const MOST_CELLS_A_BALL: usize = 8;

/// Cells that hold the balls' centres, with empty ones all round.
pub struct Grid<const D: usize> {
    low: [f32; D],
    per_unit: f32,
    pub cells: [u32; D],
}

impl<const D: usize> Grid<D> {
    /// The grid of valid balls of about one size, unless it would be mostly empty.
    pub fn new<L: Lanes>(balls: &[Ball<D>]) -> Option<Self> {
        // Checking the first few spares most other scenes a pass over all the balls.
        let largest = balls.iter().take(LANES).map(Ball::radius).fold(0.0, f32::greater);
        if balls.len() < LEAST_BALLS
            || balls[..LANES].iter().any(|ball| 2.0 * ball.radius() < largest)
        {
            return None;
        }
        let (low, high, [least, greatest]) = extremes::<L, D>(balls)?;
        let per_unit = 1.0 / (WIDTH * greatest);
        let spans: [f32; D] = core::array::from_fn(|k| (high[k] - low[k]) * per_unit);
        if 2.0 * least < greatest
            || greatest < 1e3 / MAX_LENGTH
            || spans.iter().any(|&span| span >= MOST_CELLS_AN_AXIS)
        {
            return None;
        }
        let cells = spans.map(|span| span as u32 + 3);
        let total: u64 = cells.iter().map(|&count| u64::from(count)).product();
        let most = (MOST_CELLS_A_BALL as u64 * balls.len() as u64).min(1 << 31);
        (cells[0] >= LEAST_CELLS_IN_A_ROW && total <= most).then_some(Self { low, per_unit, cells })
    }

    pub fn row_count(&self) -> usize {
        self.cells[1..].iter().map(|&count| count as usize).product()
    }

    /// Where along its row a ball is. A row's first and last cells are empty.
    #[inline(always)]
    pub fn cell_in_row(&self, x: f32) -> usize {
        ((x - self.low[0]) * self.per_unit) as u32 as usize + 1
    }

    #[inline(always)]
    pub fn cell_of<L: Lanes>(&self, centers: Vectors<L, D>) -> Ints<L> {
        let places = (centers - Vectors::splat(self.low)) * self.per_unit;
        let mut cell = Ints::splat(0);
        for k in (0..D).rev() {
            cell = cell * self.cells[k] + places[k].truncate() + 1;
        }
        cell
    }
}

/// The corners of the centres' bounds, and the least and greatest radius; `None` if a ball is invalid.
fn extremes<L: Lanes, const D: usize>(balls: &[Ball<D>]) -> Option<([f32; D], [f32; D], [f32; 2])> {
    L::enter(
        #[inline(always)]
        || {
            let mut low = Balls::<L, D>::load(balls.last_chunk()?);
            let (mut high, mut valid) = (low, low.is_valid());
            for eight in balls.as_chunks().0 {
                let next = Balls::load(eight);
                low = Balls {
                    center: low.center.lesser(next.center),
                    radius: low.radius.lesser(next.radius),
                };
                high = Balls {
                    center: high.center.greater(next.center),
                    radius: high.radius.greater(next.radius),
                };
                valid = valid & next.is_valid();
            }
            let mut corners = [[0.0; D]; 2];
            for k in 0..D {
                (corners[0][k], corners[1][k]) =
                    (low.center[k].least().first(), high.center[k].greatest().first());
            }
            let radii = [low.radius.least().first(), high.radius.greatest().first()];
            (valid.bits() == u8::MAX).then_some((corners[0], corners[1], radii))
        },
    )
}
