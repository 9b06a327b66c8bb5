//! Eight cores of one class, each in its own frame, and their support functions.

use super::class::Class;
use super::polytope::{MEDIUM_HULL, Polytope, SMALL_HULL, SMALL_POLYGON, SmallPolygon};
use super::rims;
use super::shape::Shape;
use crate::lanes::{Floats, Ints, LANES, Lanes, Rows, Vectors, each_lane, set_bits};

/// One side of a block.
pub struct Cores<'a, L: Lanes, const D: usize> {
    pub class: Class,
    pub radius: Floats<L>,
    /// How far each core reaches from its origin.
    pub reach: Floats<L>,
    pub center: Vectors<L, D>,
    /// The half extents of a box, the radii of an ellipsoid, or the [sizes](rims::Sizes) of a cone.
    pub half: Vectors<L, D>,
    /// The vertices of a point, segment, triangle or polygon. Past a lane's own, up to and
    /// including slot `len`, each is the first again.
    pub points: [Vectors<L, D>; SMALL_POLYGON + 1],
    /// In 2D, the normal of the edge from each of those. In 3D, the first is a triangle's normal.
    pub normals: [Vectors<L, D>; SMALL_POLYGON],
    /// The most vertices in any lane.
    pub len: usize,
    /// The index of each lane's last vertex.
    pub last: Ints<L>,
    /// The tables of hulls, and those of polygons.
    pub polytopes: [&'a Polytope; LANES],
    pub polygons: [&'a SmallPolygon; LANES],
}

/// A vertex of each core, and its index.
#[derive(Clone, Copy)]
pub struct SupportPoints<L: Lanes, const D: usize> {
    pub point: Vectors<L, D>,
    pub index: Ints<L>,
}

impl<'a, L: Lanes, const D: usize> Cores<'a, L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        let zero = Vectors::zero();
        Self {
            class: Class::Point,
            radius: Floats::zero(),
            reach: Floats::zero(),
            center: zero,
            half: zero,
            points: [zero; SMALL_POLYGON + 1],
            normals: [zero; SMALL_POLYGON],
            len: 1,
            last: Ints::splat(0),
            polytopes: [Polytope::NONE; LANES],
            polygons: [SmallPolygon::NONE; LANES],
        }
    }

    /// Loads only the radius and the reach.
    #[inline(always)]
    pub fn load_sizes(&mut self, shape: impl Fn(usize) -> &'a Shape<D>) {
        let rows = Rows::from_fn(
            #[inline(always)]
            |lane| &shape(lane).summary,
        );
        [self.radius, self.reach, _, _] = rows.four(D);
    }

    /// Loads the shapes that `shape` gives for each lane, all of this class.
    #[inline(always)]
    pub fn load(&mut self, shape: impl Fn(usize) -> &'a Shape<D>) {
        let rows = Rows::from_fn(
            #[inline(always)]
            |lane| &shape(lane).summary,
        );
        let head = rows.four(0);
        let first = Vectors::read(&head);
        (self.radius, self.reach) = (head[D], if D == 2 { head[3] } else { rows.four(4)[0] });
        match self.class {
            Class::Point => {
                (self.points[0], self.points[1], self.center) = (first, first, first);
                (self.len, self.last) = (1, Ints::splat(0));
            }
            Class::Segment => {
                let second = Vectors::read(&rows.four(4)[D - 2..]);
                (self.points[0], self.points[1], self.points[2]) = (first, second, first);
                (self.center, self.len, self.last) = ((first + second) * 0.5, 2, Ints::splat(1));
            }
            Class::Box | Class::Cone | Class::Ellipsoid => {
                (self.center, self.half) = (Vectors::zero(), first);
                self.last =
                    Ints::splat(if self.class == Class::Cone { rims::LAST } else { (1 << D) - 1 });
            }
            Class::Triangle => {
                let second = Vectors::read(&rows.four(4)[D - 2..]);
                (self.center, self.normals[0], self.len, self.last) =
                    (first, second, 3, Ints::splat(2));
                let corners = Rows::from_fn(
                    #[inline(always)]
                    |lane| shape(lane).corners(),
                )
                .fields();
                for i in 0..4 {
                    self.points[i] = Vectors::read(&corners[i % 3 * D..]);
                }
                for i in 0..if D == 2 { 3 } else { 0 } {
                    self.normals[i] = self.direction(i).perpendicular() * -second[0];
                }
            }
            Class::Polygon if D == 2 => {
                self.center = first;
                self.count_vertices(&shape);
                for lane in 0..LANES {
                    self.polygons[lane] = shape(lane).polygon();
                }
                self.load_listed(0);
                self.points[SMALL_POLYGON] = self.points[0];
            }
            Class::Polygon | Class::Hull => {
                self.center = first;
                self.count_vertices(&shape);
                for lane in 0..LANES {
                    self.polytopes[lane] = shape(lane).polytope();
                }
            }
        }
    }

    #[inline(always)]
    fn count_vertices(&mut self, shape: &impl Fn(usize) -> &'a Shape<D>) {
        let counts = each_lane(
            #[inline(always)]
            |lane| u32::from(shape(lane).vertex_count),
        );
        self.last = Ints::new(counts) - 1;
        self.len = counts.into_iter().fold(0, u32::max) as usize;
    }

    /// Loads the normals of polygons, which GJK does without.
    #[inline(always)]
    pub fn load_normals(&mut self) {
        if D == 2 && self.class == Class::Polygon {
            self.load_listed(1);
        }
    }

    /// Loads one half of what polygons list: 0 for the vertices, and 1 for the normals.
    #[inline(always)]
    fn load_listed(&mut self, half: usize) {
        let lists = Rows::from_fn(
            #[inline(always)]
            |lane| self.polygons[lane].listed[half].as_flattened(),
        );
        let vectors = if half == 0 { &mut self.points[..] } else { &mut self.normals };
        for i in 0..SMALL_POLYGON / 2 {
            let two = lists.four(4 * i);
            (vectors[2 * i], vectors[2 * i + 1]) = (Vectors::read(&two), Vectors::read(&two[2..]));
        }
    }

    /// Copies one lane of `other`, which holds no hulls, to all eight.
    #[inline(always)]
    pub fn repeat(&mut self, other: &Self, lane: usize) {
        (self.class, self.len, self.half) = (other.class, other.len, other.half.repeated(lane));
        let len = if other.len > 4 { SMALL_POLYGON } else { 4 };
        for i in 0..if other.class == Class::Box { 0 } else { len } {
            (self.points[i], self.normals[i]) =
                (other.points[i].repeated(lane), other.normals[i].repeated(lane));
        }
    }

    /// The support point: the vertex farthest along `direction`. A hull is searched only in the `live` lanes.
    #[inline(always)]
    pub fn support(&self, direction: Vectors<L, D>, live: u8) -> SupportPoints<L, D> {
        match self.class {
            Class::Box => {
                let point = Vectors::from_fn(
                    #[inline(always)]
                    |k| self.half[k].flipped_by(direction[k]),
                );
                SupportPoints { point, index: box_support(direction) }
            }
            Class::Hull if self.len <= SMALL_HULL => self.support_of_blocks::<2>(&direction),
            Class::Hull if self.len <= MEDIUM_HULL => self.support_of_blocks::<4>(&direction),
            Class::Hull => self.support_of_hulls(&direction, live),
            Class::Cone if D == 3 => {
                let (point, index) = rims::support(&self.half.resized(), &direction.resized());
                SupportPoints { point: point.resized(), index }
            }
            Class::Ellipsoid => {
                let point = self.stretched(self.stretched(direction).surely_normalized());
                SupportPoints { point, index: Ints::splat(0) }
            }
            Class::Point | Class::Cone => SupportPoints { point: self.points[0], index: self.last },
            Class::Segment => self.support_of::<2>(direction),
            Class::Polygon if D == 2 && self.len > 4 => self.support_of::<SMALL_POLYGON>(direction),
            Class::Triangle | Class::Polygon => self.support_of::<4>(direction),
        }
    }

    /// The map that makes an ellipsoid of the unit ball.
    #[inline(always)]
    fn stretched(&self, vector: Vectors<L, D>) -> Vectors<L, D> {
        Vectors::from_fn(
            #[inline(always)]
            |k| vector[k] * self.half[k],
        )
    }

    /// A function of its own, so that its loop has the registers to itself.
    fn support_of_hulls(&self, direction: &Vectors<L, D>, live: u8) -> SupportPoints<L, D> {
        L::enter(
            #[inline(always)]
            || {
                let mut indices = [0; LANES];
                for lane in set_bits(live) {
                    indices[lane % LANES] =
                        self.polytopes[lane % LANES].support::<L, D>(direction.lane(lane));
                }
                SupportPoints { point: self.stored_vertex(&indices), index: Ints::new(indices) }
            },
        )
    }

    /// The same answers with no branch, for hulls of up to `N` blocks of vertices. That is worth the idle
    /// lanes, whose count cannot be predicted.
    fn support_of_blocks<const N: usize>(&self, direction: &Vectors<L, D>) -> SupportPoints<L, D> {
        L::enter(
            #[inline(always)]
            || {
                let envelopes = each_lane(
                    #[inline(always)]
                    |lane| self.polytopes[lane].envelope::<L, D, N>(direction.repeated(lane)),
                );
                let tops = Floats::greatest_of_each(each_lane(
                    #[inline(always)]
                    |lane| envelopes[lane].heights,
                ));
                let indices = each_lane(
                    #[inline(always)]
                    |lane| envelopes[lane].vertex_at(tops.lane(lane).into()),
                );
                let columns = Rows::from_fn(
                    #[inline(always)]
                    |lane| &self.polytopes[lane].rows[indices[lane] as usize],
                )
                .four(0);
                let index = if D == 2 { Ints::new(indices) } else { columns[3].to_bits() };
                SupportPoints { point: Vectors::read(&columns), index }
            },
        )
    }

    /// A count that is known lets the loop unroll. The padding never wins.
    #[inline(always)]
    fn support_of<const N: usize>(&self, direction: Vectors<L, D>) -> SupportPoints<L, D> {
        let mut best = SupportPoints { point: self.points[0], index: Ints::splat(0) };
        let mut height = best.point.dot(direction);
        for i in 1..N {
            let next = self.points[i].dot(direction);
            let is_higher = next.gt(height);
            best.point = Vectors::select(is_higher, self.points[i], best.point);
            best.index = is_higher.select_ints(i as u32, best.index);
            height = next.greater(height);
        }
        best
    }

    /// The vertex at `index`, which is at most `last`. An ellipsoid has none, and gives its centre.
    #[inline(always)]
    pub fn vertex(&self, index: Ints<L>) -> Vectors<L, D> {
        match self.class {
            Class::Cone if D == 3 => rims::vertex(&self.half.resized(), &index).resized(),
            Class::Point | Class::Segment | Class::Cone => {
                Vectors::select(index.eq(0), self.points[0], self.points[1])
            }
            Class::Polygon if D == 2 => {
                let (mut points, mut len) = (self.points, SMALL_POLYGON);
                // Each bit of the index halves the choice.
                for bit in 0..SMALL_POLYGON.ilog2() {
                    let is_even = (index & 1 << bit).eq(0);
                    len /= 2;
                    for i in 0..len {
                        points[i] = Vectors::select(is_even, points[2 * i], points[2 * i + 1]);
                    }
                }
                points[0]
            }
            Class::Triangle => {
                let later = Vectors::select(index.eq(1), self.points[1], self.points[2]);
                Vectors::select(index.eq(0), self.points[0], later)
            }
            Class::Box => self.box_vertex(index),
            Class::Ellipsoid => self.center,
            Class::Polygon | Class::Hull => self.stored_vertex(&index.to_array()),
        }
    }

    #[inline(always)]
    pub fn box_vertex(&self, index: Ints<L>) -> Vectors<L, D> {
        Vectors::from_fn(
            #[inline(always)]
            |k| (-self.half[k]).flipped_by((index << (31 - k as u32)).as_floats()),
        )
    }

    #[inline(always)]
    pub fn stored_vertex(&self, indices: &[u32; LANES]) -> Vectors<L, D> {
        let rows = Rows::from_fn(
            #[inline(always)]
            |lane| &self.polytopes[lane].rows[indices[lane] as usize],
        );
        Vectors::read(&rows.four(0))
    }

    /// The least and the greatest height of a core along `axis`. Hulls and curved cores are not measured this way.
    #[inline(always)]
    pub fn extent(&self, axis: Vectors<L, D>) -> [Floats<L>; 2] {
        match self.class {
            Class::Box => {
                let high = self.half.dot(axis.abs());
                [-high, high]
            }
            Class::Point | Class::Segment => self.extent_of::<2>(axis),
            Class::Polygon if D == 2 && self.len > 4 => self.extent_of::<SMALL_POLYGON>(axis),
            Class::Triangle | Class::Polygon if D == 2 => self.extent_of::<4>(axis),
            Class::Triangle | Class::Polygon => self.extent_of::<3>(axis),
            Class::Hull | Class::Cone | Class::Ellipsoid => has_no_axes(),
        }
    }

    #[inline(always)]
    pub fn extent_of<const N: usize>(&self, axis: Vectors<L, D>) -> [Floats<L>; 2] {
        let [mut low, mut high] = [self.points[0].dot(axis); 2];
        for i in 1..N {
            let height = self.points[i].dot(axis);
            (low, high) = (height.lesser(low), height.greater(high));
        }
        [low, high]
    }

    /// How many directions the edges of a small polytope run in.
    #[inline(always)]
    pub fn direction_count(&self) -> usize {
        match self.class {
            Class::Point => 0,
            Class::Segment => 1,
            Class::Triangle | Class::Box => 3,
            Class::Polygon => self.len,
            Class::Hull | Class::Cone | Class::Ellipsoid => has_no_axes(),
        }
    }

    /// One of those directions, of unit length.
    #[inline(always)]
    pub fn direction(&self, index: usize) -> Vectors<L, D> {
        match self.class {
            Class::Box => Vectors::unit(index),
            Class::Point | Class::Segment | Class::Triangle | Class::Polygon => {
                (self.points[index + 1] - self.points[index]).normalized()
            }
            Class::Hull | Class::Cone | Class::Ellipsoid => has_no_axes(),
        }
    }

    /// Whether each of the `normals` is the outward one of the edge from the same one of the `points`.
    #[inline(always)]
    pub fn has_edge_normals(&self) -> bool {
        match self.class {
            Class::Triangle | Class::Polygon => D == 2,
            Class::Point
            | Class::Segment
            | Class::Box
            | Class::Hull
            | Class::Cone
            | Class::Ellipsoid => false,
        }
    }

    /// How many directions the faces of a small polytope look in, counting opposites once.
    #[inline(always)]
    pub fn normal_count(&self) -> usize {
        match self.class {
            Class::Point => 0,
            Class::Segment => 3 - D,
            Class::Box => D,
            Class::Triangle if D == 3 => 1,
            Class::Triangle | Class::Polygon => self.len,
            Class::Hull | Class::Cone | Class::Ellipsoid => has_no_axes(),
        }
    }

    /// One of those directions, of unit length.
    #[inline(always)]
    pub fn normal(&self, index: usize) -> Vectors<L, D> {
        match self.class {
            Class::Segment => self.direction(0).perpendicular(),
            Class::Box => Vectors::unit(index),
            Class::Point | Class::Triangle | Class::Polygon => self.normals[index],
            Class::Hull | Class::Cone | Class::Ellipsoid => has_no_axes(),
        }
    }
}

#[cold]
fn has_no_axes() -> ! {
    unreachable!("the routes of hulls and curved cores list no axes across pairs")
}

/// One bit for each axis, set where `direction` is not negative: the farthest vertex of a box.
#[inline(always)]
pub fn box_support<L: Lanes, const D: usize>(direction: Vectors<L, D>) -> Ints<L> {
    let mut below = Ints::splat(0);
    for k in 0..D {
        below = below | (direction[k].to_bits() >> 31) << k as u32;
    }
    below ^ ((1 << D) - 1)
}
