//! The depth where a hull is large: the expanding polytope algorithm (EPA), with eight facets of one
//! pair in the lanes. It visits only the axes near the answer.
//!
//! A closed surface of support points grows inside the Minkowski difference A - B. With n the normal
//! of the facet whose plane is nearest to the origin, and w the support point along it,
//!
//! ```text
//! the plane's offset  <=  depth  <=  n . w
//! ```
//!
//! Each step replaces the facets that w sees with a cone from w. The lower bound needs only that the
//! surface is closed, so rounding that dents it can stall the search, but cannot make it wrong.

use core::hint::select_unpredictable;

use collide8_geometry::internal::math::Vector;

use super::pair::HullPair;
use super::surface::{Facet, Surface};
use crate::lanes::{LANES, Lanes, Vectors, set_bits};
use crate::narrow::block::Block;

/// A step is one long chain of roots, quotients and searches across lanes. So this many pairs take each part of
/// it in turn, and the processor overlaps their chains.
const INTERLEAVED: usize = 4;

/// Scratch memory, of which each is made when it is first needed.
pub type Surfaces = [Option<Surface>; INTERLEAVED];

/// The search on one pair.
struct Search<'a, const D: usize> {
    lane: usize,
    pair: HullPair<'a, D>,
    /// The facet that is nearest to the origin, and the support point beyond it.
    facet: Facet<D>,
    point: Vector<D>,
    /// The least upper bound so far.
    normal: Vector<D>,
    depth: f32,
}

/// Writes the normal and the gap of each of `lanes` to its row, if they can be proven.
pub fn find_depths<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    lanes: u8,
    surfaces: &mut Surfaces,
    rows: &mut [[f32; 4]; LANES],
) {
    surfaces.iter_mut().take(lanes.count_ones() as usize).for_each(Surface::put_in);
    L::enter(
        #[inline(always)]
        || {
            let ([starts, _], mut waiting) = (first_points(block, lanes), set_bits(lanes));
            let mut searches = [const { None::<Search<'_, D>> }; INTERLEAVED];
            loop {
                for (search, surface) in searches.iter_mut().zip(surfaces.iter_mut().flatten()) {
                    if search.is_none()
                        && let Some(lane) = waiting.next()
                    {
                        surface.start(
                            &[starts[0].lane(lane), starts[1].lane(lane), starts[2].lane(lane)]
                                [..D],
                        );
                        *search = Some(Search::new(lane, HullPair::new(block, lane)));
                    }
                }
                if searches.iter().all(Option::is_none) {
                    return;
                }
                step(
                    &mut searches,
                    surfaces,
                    #[inline(always)]
                    |_, surface| surface.add_cone::<L, D>(),
                );
                step(
                    &mut searches,
                    surfaces,
                    #[inline(always)]
                    |search, surface| {
                        search.facet = surface.nearest_facet::<L, D>();
                        Some(())
                    },
                );
                step(
                    &mut searches,
                    surfaces,
                    #[inline(always)]
                    |search, _| {
                        search.point = search.pair.support::<L>(search.facet.normal);
                        Some(())
                    },
                );
                step(
                    &mut searches,
                    surfaces,
                    #[inline(always)]
                    |search, surface| {
                        if search.converges() {
                            let Search { lane, normal, depth, .. } = *search;
                            rows[lane % LANES] = [normal[0], normal[1], normal[D - 1], -depth];
                            return None;
                        }
                        surface.add_point::<L, D>(
                            &search.facet,
                            search.point,
                            search.pair.tolerance,
                        )
                    },
                );
            }
        },
    );
}

/// Takes each search through one part of a step, and ends those for which that gives `None`.
#[inline(always)]
fn step<'a, const D: usize>(
    searches: &mut [Option<Search<'a, D>>; INTERLEAVED],
    surfaces: &mut Surfaces,
    mut part: impl FnMut(&mut Search<'a, D>, &mut Surface) -> Option<()>,
) {
    for (slot, surface) in searches.iter_mut().zip(surfaces) {
        if let (Some(search), Some(surface)) = (&mut *slot, surface)
            && part(search, surface).is_none()
        {
            *slot = None;
        }
    }
}

impl<'a, const D: usize> Search<'a, D> {
    #[inline(always)]
    fn new(lane: usize, pair: HullPair<'a, D>) -> Self {
        let facet = Facet { slot: 0, normal: Vector::ZERO, offset: 0.0 };
        Self { lane, pair, facet, point: Vector::ZERO, normal: Vector::ZERO, depth: f32::INFINITY }
    }

    /// Takes in the upper bound of the support point, and says whether the bounds have met.
    #[inline(always)]
    fn converges(&mut self) -> bool {
        let upper = self.point.dot(self.facet.normal);
        let is_better = upper <= self.depth;
        (self.normal, self.depth) =
            select_unpredictable(is_better, (self.facet.normal, upper), (self.normal, self.depth));
        self.depth - self.facet.offset <= self.pair.tolerance
    }
}

/// Support points both ways along the line of centres, and in 3D one across the line that joins those.
/// Their points of A come second.
#[inline(always)]
pub fn first_points<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    lanes: u8,
) -> [[Vectors<L, D>; 3]; 2] {
    let between = block.place_point(block.b.center) - block.a.center;
    let mut direction =
        Vectors::select(between.largest_component().gt(0.0), between, Vectors::unit(0));
    let [mut points, mut of_a] = [[Vectors::zero(); 3]; 2];
    for i in 0..D {
        let of_b = block.b.support(block.rotation.unrotate(-direction), lanes);
        of_a[i] = block.a.support(direction, lanes).point;
        points[i] = of_a[i] - block.place_point(of_b.point);
        direction = if i == 0 {
            -direction
        } else {
            let line = points[1] - points[0];
            line.cross(Vectors::select(
                line[0].abs().lt(line[1].abs()),
                Vectors::unit(0),
                Vectors::unit(1),
            ))
        };
    }
    [points, of_a]
}
