//! The support edge of a core: the one that best faces a direction.

use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors};
use crate::narrow::block::Block;
use crate::narrow::class::Class;
use crate::narrow::cores::{Cores, box_support};

/// The cosine of the steepest tilt at which an edge or a face is still a patch.
pub const LEVEL: f32 = 0.5;

// A feature is its kind above 14 bits of index, as in a `FeatureId`.
pub const VERTEX: u32 = 0;
pub const EDGE: u32 = 1 << 14;
pub const FACE: u32 = 2 << 14;

#[inline(always)]
pub fn feature<L: Lanes>(kind: u32, index: Ints<L>) -> Ints<L> {
    index & (EDGE - 1) | kind
}

#[inline(always)]
pub fn feature_id<L: Lanes>(of_a: Ints<L>, of_b: Ints<L>) -> Ints<L> {
    of_a << 16 | of_b
}

/// Of the edges at the farthest vertex, the one most nearly at right angles to the direction.
#[derive(Clone, Copy)]
pub struct SupportEdges<L: Lanes, const D: usize> {
    pub ends: [Vectors<L, D>; 2],
    /// The features of the ends, and of the edge.
    pub vertices: [Ints<L>; 2],
    pub edge: Ints<L>,
    /// The edge's index in a hull, in full.
    pub index: [u32; LANES],
}

impl<L: Lanes, const D: usize> SupportEdges<L, D> {
    /// The support edges in their cores' own frames. A point has one of no length.
    #[inline(always)]
    pub fn find(cores: &Cores<'_, L, D>, direction: Vectors<L, D>) -> Self {
        if cores.class.is_linear() {
            return Self::of_segments(cores);
        }
        L::enter(
            #[inline(always)]
            || {
                let (vertices, edge) = match cores.class {
                    Class::Cone | Class::Ellipsoid => {
                        unreachable!("the scalar crate clips curved cores")
                    }
                    Class::Box => of_boxes(direction),
                    Class::Hull => of_hulls(cores, direction),
                    Class::Point | Class::Segment | Class::Triangle | Class::Polygon => {
                        of_lists(cores, direction)
                    }
                };
                let ends = [cores.vertex(vertices[0]), cores.vertex(vertices[1])];
                Self { ends, vertices, edge: feature(EDGE, edge), index: edge.to_array() }
            },
        )
    }

    #[inline(always)]
    pub fn of_segments(cores: &Cores<'_, L, D>) -> Self {
        let (ends, zero) = ([cores.points[0], cores.points[1]], Ints::splat(0));
        Self { ends, vertices: [zero, cores.last], edge: zero | EDGE, index: [0; LANES] }
    }

    /// The edges of B, in A's frame.
    #[inline(always)]
    pub fn placed(&self, block: &Block<'_, L, D>) -> Self {
        Self { ends: [block.place_point(self.ends[0]), block.place_point(self.ends[1])], ..*self }
    }

    /// Whether two support edges are level and, seen along the normal, nearly parallel.
    #[inline(always)]
    pub fn runs_along(&self, other: &Self, normal: Vectors<L, D>) -> Mask<L> {
        const MAX_SINE: f32 = 0.1;
        let are_level = self.is_level(normal) & other.is_level(normal);
        if D == 2 {
            return are_level;
        }
        let (own, others) = (normal.cross(self.along()), normal.cross(other.along()));
        let limit = own.length_squared() * others.length_squared() * (MAX_SINE * MAX_SINE);
        are_level & own.cross(others).length_squared().le(limit)
    }

    #[inline(always)]
    pub fn along(&self) -> Vectors<L, D> {
        self.ends[1] - self.ends[0]
    }

    #[inline(always)]
    pub fn span(&self) -> Floats<L> {
        self.along().largest_component()
    }

    /// Whether the support edge has a length, and is not too steep to be a patch.
    #[inline(always)]
    pub fn is_level(&self, normal: Vectors<L, D>) -> Mask<L> {
        let rise = self.along().dot(normal);
        (rise * rise).lt(self.along().length_squared() * (1.0 - LEVEL * LEVEL))
    }

    /// The same support edges, each with the end that is lower along `direction` first.
    #[inline(always)]
    pub fn ordered_along(&self, direction: Vectors<L, D>) -> Self {
        let (mut ordered, is_reversed) = (*self, self.along().dot(direction).lt(0.0));
        for end in 0..2 {
            ordered.ends[end] = Vectors::select(is_reversed, self.ends[1 - end], self.ends[end]);
            ordered.vertices[end] =
                is_reversed.select_ints(self.vertices[1 - end], self.vertices[end]);
        }
        ordered
    }

    /// The end that holds `point` to within `tolerance`, or else the edge; and whether the support edge holds it.
    #[inline(always)]
    pub fn feature_at(&self, point: Vectors<L, D>, tolerance: Floats<L>) -> (Ints<L>, Mask<L>) {
        let (along, offset) = (self.along(), point - self.ends[0]);
        let at_start = offset.largest_component().le(tolerance) | self.span().eq(0.0);
        let at_end = (offset - along).largest_component().le(tolerance);
        let feature =
            at_start.select_ints(self.vertices[0], at_end.select_ints(self.vertices[1], self.edge));
        let is_on_line = offset.cross(along).largest_component().le(tolerance * self.span());
        (feature, at_start | at_end | is_on_line)
    }
}

/// The index of the edge of a 3D box through `vertex`, along the axis whose bit is `axis_bit`.
#[inline(always)]
pub fn box_edge<L: Lanes>(axis_bit: Ints<L>, vertex: Ints<L>) -> Ints<L> {
    let twice = vertex | vertex << 3;
    let sides =
        axis_bit.eq(1).select_ints(twice >> 1, axis_bit.eq(2).select_ints(twice >> 2, vertex));
    (axis_bit >> 1) << 2 | sides & 3
}

#[inline(always)]
fn of_boxes<L: Lanes, const D: usize>(direction: Vectors<L, D>) -> ([Ints<L>; 2], Ints<L>) {
    let (mut along, mut least) = (Ints::splat(1), direction[0].abs());
    for k in 1..D {
        along = direction[k].abs().lt(least).select_ints(1 << k, along);
        least = direction[k].abs().lesser(least);
    }
    let top = box_support(direction);
    let edge =
        if D == 2 { along.eq(1).select_ints(top >> 1 | 2, top & 1) } else { box_edge(along, top) };
    ([(top | along) ^ along, top | along], edge)
}

#[inline(always)]
fn of_lists<L: Lanes, const D: usize>(
    cores: &Cores<'_, L, D>,
    direction: Vectors<L, D>,
) -> ([Ints<L>; 2], Ints<L>) {
    let (mut edge, mut best) = (Ints::splat(0), Floats::splat(f32::NEG_INFINITY));
    let top = if D == 2 { best } else { cores.extent(direction)[1] };
    for i in 0..cores.len {
        // In a polygon, the edge that looks most nearly that way is at the farthest vertex anyway.
        let score = if D == 2 {
            cores.normals[i].dot(direction)
        } else {
            let (start, end) = (cores.points[i].dot(direction), cores.points[i + 1].dot(direction));
            let slope = (end - start) * (end - start)
                / (cores.points[i + 1] - cores.points[i]).length_squared();
            (-slope).nan_where(start.greater(end).lt(top))
        };
        (edge, best) = (score.gt(best).select_ints(i as u32, edge), score.greater(best));
    }
    ([edge, (edge + 1).only(!edge.eq(cores.last))], edge)
}

#[inline(always)]
fn of_hulls<L: Lanes, const D: usize>(
    cores: &Cores<'_, L, D>,
    direction: Vectors<L, D>,
) -> ([Ints<L>; 2], Ints<L>) {
    let (mut found, tops) = ([[0; LANES]; 3], cores.support(direction, u8::MAX).index);
    for lane in 0..LANES {
        let (hull, direction) = (cores.polytopes[lane], direction.lane(lane));
        let edge = match D {
            2 => hull.flatter_side(tops.lane(lane), direction.resized().0).0,
            _ => hull.flattest_edge(tops.lane(lane), direction.resized()),
        };
        let [start, end] = hull.ends_of::<D>(edge);
        (found[0][lane], found[1][lane], found[2][lane]) = (start, end, edge);
    }
    ([Ints::new(found[0]), Ints::new(found[1])], Ints::new(found[2]))
}
