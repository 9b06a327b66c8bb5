//! Splitting a set of boxes in two by the binned surface area heuristic (SAH).
//!
//! The centres go into 16 bins along each axis. The plane between two bins costs
//! `area(below) * groups(below) + area(above) * groups(above)`, where a group is up to eight boxes.

use core::array::from_fn;

use collide8_geometry::Aabb;
use collide8_geometry::internal::math::{Real, Vector};
use wide::f32x4;

use crate::lanes::LANES;

const BINS: usize = 16;

/// Sets of up to about three times this many boxes are binned whole, and larger ones by a sample.
const LEAST_SAMPLE: usize = 96;

/// The axis along which a box's place is its own length. A cut across it parts large from small.
const LENGTH: usize = 3;

/// A box as the build sees it: finite, and with [`LENGTH`] as a fourth axis.
#[derive(Clone, Copy)]
pub struct Item {
    low: [f32; 4],
    high: [f32; 4],
    pub index: u32,
}

impl Item {
    /// An invalid box stands at the origin, so that it has a place if a refit makes it valid.
    #[inline]
    pub fn new<const D: usize>(index: u32, aabb: &Aabb<D>) -> Self {
        const LIMIT: f32 = f32::MAX / 8.0;
        let corners = if aabb.is_valid() { [aabb.min(), aabb.max()] } else { [[0.0; D]; 2] };
        let finite = |corner| Vector(corner).map(|x: f32| x.clamped(-LIMIT, LIMIT)).resized::<4>();
        let (mut low, mut high) = (finite(corners[0]), finite(corners[1]));
        let length = (high - low).0.into_iter().fold(0.0, f32::greater);
        (low[LENGTH], high[LENGTH]) = (length, length);
        Self { low: low.0, high: high.0, index }
    }

    /// Twice the centre, which orders boxes just as well.
    #[inline(always)]
    fn center(&self) -> f32x4 {
        f32x4::from_array(self.low) + f32x4::from_array(self.high)
    }

    #[inline(always)]
    fn center_on(&self, axis: usize) -> f32 {
        self.low[axis] + self.high[axis]
    }

    #[inline(always)]
    pub fn extent(&self) -> Extent {
        Extent { low: f32x4::from_array(self.low), high: f32x4::from_array(self.high) }
    }
}

/// A box around items.
#[derive(Clone, Copy)]
pub struct Extent {
    low: f32x4,
    high: f32x4,
}

impl Extent {
    pub const EMPTY: Self = Self {
        low: f32x4::from_array([f32::INFINITY; 4]),
        high: f32x4::from_array([f32::NEG_INFINITY; 4]),
    };

    /// Nothing here is NaN and no zero's sign matters, so the fast forms agree on every platform.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.fast_min(other.low), high: self.high.fast_max(other.high) }
    }

    #[inline(always)]
    pub fn size(self) -> [f32; 4] {
        (self.high - self.low).abs().to_array()
    }

    fn longest_axis(self) -> usize {
        let size = self.size();
        (1..3).fold(0, |longest, k| if size[k] > size[longest] { k } else { longest })
    }
}

/// Half the surface of a box of this size, which is in proportion to how many rays meet it.
#[inline(always)]
pub fn surface<T: Real, const D: usize>([x, y, z, _]: [T; 4]) -> T {
    if D == 2 { x + y } else { x * y + (x + y) * z }
}

/// The extent of the items, and that of their centres.
#[inline(always)]
fn extents<'a>(items: impl Iterator<Item = &'a Item>) -> [Extent; 2] {
    items.fold([Extent::EMPTY; 2], |[boxes, centers], item| {
        let center = Extent { low: item.center(), high: item.center() };
        [boxes.union(item.extent()), centers.union(center)]
    })
}

/// Reorders more than eight items into two sets that cost little to search, and returns the length
/// of the first. There may be no plane that parts them.
// Its bins must stay out of the frames of the recursion that calls it.
#[inline(never)]
pub fn by_surface<const D: usize>(items: &mut [Item]) -> Option<usize> {
    let [whole, centers] = extents(items.iter());
    let longest = whole.size()[whole.longest_axis()];
    // A large box must be parted from the small ones early, and a sample could miss it.
    let has_large_boxes = whole.high.to_array()[LENGTH] > longest / 3.0;
    // An odd stride does not fall in step with the rows of a grid as easily.
    let stride = (items.len() / (LEAST_SAMPLE + items.len() / 32)).saturating_sub(1) | 1;
    let stride = if has_large_boxes { 1 } else { stride };
    let spread = centers.size();
    let density =
        f32x4::from_array(spread.map(|size| ((BINS as f32 - 0.01) / size).lesser(f32::MAX)));

    let mut bins = [[(Extent::EMPTY, 0); BINS]; 4];
    for item in items.iter().step_by(stride) {
        let places = ((item.center() - centers.low) * density).fast_trunc_int().to_array();
        for k in 0..4 {
            let (extent, count) = &mut bins[k][places[k] as usize % BINS];
            (*extent, *count) = (extent.union(item.extent()), *count + stride);
        }
    }

    // Sizes are in units of the whole, so that no area overflows. A little thickness gives boxes
    // on one line an area. A group costs the same however many of its lanes are in use.
    let unit = f32x4::splat((1.0 / longest).lesser(f32::MAX));
    let cost = |(extent, count): (Extent, usize)| {
        let size = (extent.high - extent.low) * unit + f32x4::splat(1.0 / 1024.0);
        surface::<_, D>(size.to_array()) * count.div_ceil(LANES) as i32 as f32
    };
    let join = |a: (Extent, usize), b: (Extent, usize)| (a.0.union(b.0), a.1 + b.1);
    let (mut least, mut best) = (f32::INFINITY, None);
    for k in (0..D).chain(has_large_boxes.then_some(LENGTH)) {
        let (mut below, mut above) = ((Extent::EMPTY, 0), (Extent::EMPTY, 0));
        let costs_below: [f32; BINS] = from_fn(|bin| {
            below = join(below, bins[k][bin]);
            cost(below)
        });
        for bin in (1..BINS).rev() {
            above = join(above, bins[k][bin]);
            // A side with no items costs infinity times zero, which is never the least.
            let total = costs_below[bin - 1] + cost(above);
            if total < least {
                (least, best) = (total, Some((k, bin)));
            }
        }
    }

    let (axis, bin) = best?;
    let (start, density) = (centers.low.to_array()[axis], density.to_array()[axis]);
    let middle = partition(items, |item| (item.center_on(axis) - start) * density < bin as f32);
    (0 < middle && middle < items.len()).then_some(middle)
}

/// Reorders more than eight items into two sets of about equal length, and returns that of the first.
#[inline(never)]
pub fn in_half(items: &mut [Item]) -> usize {
    let axis = extents(items.iter())[1].longest_axis();
    items.sort_unstable_by(|a, b| {
        a.center_on(axis).total_cmp(&b.center_on(axis)).then(a.index.cmp(&b.index))
    });
    items.len().div_ceil(LANES) / 2 * LANES
}

/// Moves the items that are `first` to the front, without a branch to mispredict, and counts them.
#[inline(always)]
fn partition(items: &mut [Item], first: impl Fn(&Item) -> bool) -> usize {
    let mut count = 0;
    for next in 0..items.len() {
        let is_first = first(&items[next]);
        items.swap(count, next);
        count += usize::from(is_first);
    }
    count
}
