//! The depth where a hull is large: the expanding polytope algorithm (EPA), one pair at a time with
//! eight facets in the lanes. It visits only the axes near the answer.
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

use collide8_geometry::internal::math::Vector;

use super::pair::HullPair;
use super::surface::Surface;
use crate::lanes::{LANES, Lanes, Vectors, set_bits};
use crate::narrow::block::Block;

/// Writes the normal and the gap of each of `lanes` to its row, if they can be proven.
pub fn find_depths<L: Lanes, const D: usize>(
    block: &Block<'_, L, D>,
    lanes: u8,
    rows: &mut [[f32; 4]; LANES],
) {
    L::enter(
        #[inline(always)]
        || {
            let ([starts, _], mut surface) = (first_points(block, lanes), Surface::new());
            for lane in set_bits(lanes) {
                surface.start(
                    &[starts[0].lane(lane), starts[1].lane(lane), starts[2].lane(lane)][..D],
                );
                if let Some((normal, depth)) =
                    expand::<L, D>(&mut surface, &HullPair::new(block, lane))
                {
                    rows[lane] = [normal[0], normal[1], normal[D - 1], -depth];
                }
            }
        },
    );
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

/// The normal and the depth.
#[inline(always)]
fn expand<L: Lanes, const D: usize>(
    surface: &mut Surface,
    pair: &HullPair<'_, D>,
) -> Option<(Vector<D>, f32)> {
    let (mut best, mut depth) = (Vector::ZERO, f32::INFINITY);
    loop {
        let facet = surface.nearest_facet::<L, D>()?;
        let point = pair.support::<L>(facet.normal);
        if point.dot(facet.normal) <= depth {
            (best, depth) = (facet.normal, point.dot(facet.normal));
        }
        if depth - facet.offset <= pair.tolerance {
            return Some((best, depth));
        }
        surface.add_point::<L, D>(&facet, point, pair.tolerance)?;
    }
}
