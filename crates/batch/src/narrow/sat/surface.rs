//! The closed surface that EPA expands, with eight facets in the lanes.

use collide8_geometry::internal::math::Vector;

use super::axis::unit_cross;
use crate::buffer::array_at;
use crate::lanes::{Floats, Ints, LANES, Lanes, Rows, Vectors};

/// A vertex is a bit of a word. A pair that needs more falls back to the scalar crate.
pub const MAX_VERTICES: usize = 64;
const MAX_FACETS: usize = 2 * MAX_VERTICES;

/// One facet, and its plane.
pub struct Facet<const D: usize> {
    pub slot: usize,
    pub normal: Vector<D>,
    pub offset: f32,
}

/// A closed surface of edges in 2D, or of triangles in 3D.
pub struct Surface {
    points: [[f32; 4]; MAX_VERTICES],
    point_count: usize,
    /// Each facet's normal and offset, by columns. An empty slot has an infinite offset.
    planes: [[f32; MAX_FACETS]; 4],
    /// Counter-clockwise from outside. In 2D the last is unused.
    corners: [[u8; 3]; MAX_FACETS],
    /// The slots that have been used.
    slot_count: usize,
    /// The slots of the facets that the last point sees.
    visible: [u8; MAX_FACETS],
    visible_count: usize,
    /// The first two corners of each facet that is to replace them.
    horizon: [[u8; 2]; MAX_FACETS],
    horizon_count: usize,
    /// For each vertex, a bit for the end of each side of a visible facet that starts there.
    sides: [u64; MAX_VERTICES],
}

impl Surface {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            points: [[0.0; 4]; MAX_VERTICES],
            point_count: 0,
            planes: [
                [0.0; MAX_FACETS],
                [0.0; MAX_FACETS],
                [0.0; MAX_FACETS],
                [f32::INFINITY; MAX_FACETS],
            ],
            corners: [[0; 3]; MAX_FACETS],
            slot_count: 0,
            visible: [0; MAX_FACETS],
            visible_count: 0,
            horizon: [[0; 2]; MAX_FACETS],
            horizon_count: 0,
            sides: [0; MAX_VERTICES],
        }
    }

    /// Makes one if there is none. Out of line, so that its temporary is in no caller's frame.
    #[inline(never)]
    pub fn put_in(place: &mut Option<Self>) {
        place.get_or_insert_with(Self::new);
    }

    /// Starts anew on `D` points, which are to be two facets back to back.
    #[inline(always)]
    pub fn start<const D: usize>(&mut self, points: &[Vector<D>]) {
        self.planes[3] = [f32::INFINITY; MAX_FACETS];
        for (own, point) in self.points.iter_mut().zip(points) {
            *own = point.resized().0;
        }
        (self.point_count, self.slot_count, self.visible_count) = (D, 0, 0);
        (self.horizon[0], self.horizon[1], self.horizon_count) = ([0, 1], [1, 0], 2);
    }

    /// The facet whose plane is nearest to the origin, once [`add_cone`](Self::add_cone) has closed the surface.
    #[inline(always)]
    pub fn nearest_facet<L: Lanes, const D: usize>(&self) -> Facet<D> {
        let slot = self.nearest::<L>();
        let normal = Vector(core::array::from_fn(|k| self.planes[k][slot]));
        Facet { slot, normal, offset: self.planes[3][slot] }
    }

    /// Adds the support point beyond a facet. `None` if there is no room, or rounding has spoiled it.
    #[inline(always)]
    pub fn add_point<L: Lanes, const D: usize>(
        &mut self,
        facet: &Facet<D>,
        point: Vector<D>,
        tolerance: f32,
    ) -> Option<()> {
        *self.points.get_mut(self.point_count)? = point.resized().0;
        self.point_count += 1;
        if const { D == 2 } {
            let ([from, to, _], new) = (self.corners[facet.slot], self.point_count as u8 - 1);
            (self.visible[0], self.visible_count) = (facet.slot as u8, 1);
            (self.horizon[0], self.horizon[1]) = ([from, new], [new, to]);
            return Some(());
        }
        self.find_visible::<L, D>(point, tolerance);
        self.find_horizon()
    }

    /// How many points it has.
    #[inline(always)]
    pub fn point_count(&self) -> usize {
        self.point_count
    }

    /// The numbers and the places of the corners of a facet.
    #[inline(always)]
    pub fn corners<const D: usize>(&self, slot: usize) -> [(usize, Vector<D>); D] {
        core::array::from_fn(|corner| {
            let number = usize::from(self.corners[slot][corner]) % MAX_VERTICES;
            (number, Vector(self.points[number]).resized())
        })
    }

    /// The slots of the facets whose planes are no farther than `offset`.
    #[inline(always)]
    pub fn facets_within(&self, offset: f32) -> impl Iterator<Item = usize> {
        (0..self.slot_count).filter(move |&slot| self.planes[3][slot] <= offset)
    }

    /// The slot of the facet with the least offset.
    #[inline(always)]
    fn nearest<L: Lanes>(&self) -> usize {
        let (mut least, mut firsts) = (Floats::<L>::splat(f32::INFINITY), Ints::splat(0));
        for first in (0..self.slot_count).step_by(LANES) {
            let offsets = Floats::<L>::new(*array_at(&self.planes[3], first));
            firsts = offsets.lt(least).select_ints(first as u32, firsts);
            least = offsets.lesser(least);
        }
        let lane = (-least).lane_of_greatest();
        (firsts.lane(lane) as usize + lane) % MAX_FACETS
    }

    /// A facet whose plane holds the point counts, or a point in line with its side would make one
    /// of no area.
    #[inline(always)]
    fn find_visible<L: Lanes, const D: usize>(&mut self, point: Vector<D>, tolerance: f32) {
        let (point, mut bits) = (Vectors::<L, D>::splat(point.0), [0; MAX_FACETS / LANES]);
        for block in 0..self.slot_count.div_ceil(LANES) {
            let normals = Vectors::from_fn(
                #[inline(always)]
                |k| Floats::new(*array_at(&self.planes[k], LANES * block)),
            );
            let offsets = Floats::new(*array_at(&self.planes[3], LANES * block));
            bits[block] = (normals.dot(point) - offsets).gt(-0.125 * tolerance).bits();
        }
        let (mut bits, mut count) = (u128::from_le_bytes(bits), 0);
        while bits != 0 {
            self.visible[count % MAX_FACETS] = bits.trailing_zeros() as u8;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        self.visible_count = count;
    }

    /// Lists the sides of visible facets that no visible facet runs back along. `None` if rounding
    /// has made that border touch itself.
    #[inline(always)]
    fn find_horizon(&mut self) -> Option<()> {
        let (visible, facets) = (&self.visible[..self.visible_count], &self.corners);
        let sides_of = |slot: u8| {
            let [a, b, c] = facets[usize::from(slot) % MAX_FACETS];
            let [a, b, c] = [
                usize::from(a) % MAX_VERTICES,
                usize::from(b) % MAX_VERTICES,
                usize::from(c) % MAX_VERTICES,
            ];
            [(a, b), (b, c), (c, a)]
        };
        for &slot in visible {
            for (from, to) in sides_of(slot) {
                self.sides[from] |= 1 << to;
            }
        }
        let (mut count, mut starts) = (0, 0_u64);
        for &slot in visible {
            for (from, to) in sides_of(slot) {
                let is_border = !self.sides[to] >> from & 1;
                self.horizon[count % MAX_FACETS] = [from as u8, to as u8];
                (count, starts) = (count + is_border as usize, starts | is_border << from);
            }
        }
        self.sides = [0; MAX_VERTICES];
        self.horizon_count = count;
        (count >= 3 && starts.count_ones() as usize == count).then_some(())
    }

    /// Replaces the visible facets with one from each side of the horizon to the last point. `None` if
    /// there is no room, or one has no area.
    #[inline(always)]
    pub fn add_cone<L: Lanes, const D: usize>(&mut self) -> Option<()> {
        let (count, apex) = (self.horizon_count, self.point_count - 1);
        for &slot in &self.visible[count.min(self.visible_count)..self.visible_count] {
            self.planes[3][usize::from(slot) % MAX_FACETS] = f32::INFINITY;
        }
        for index in self.visible_count..count {
            (self.slot_count < MAX_FACETS).then_some(())?;
            self.visible[index % MAX_FACETS] = self.slot_count as u8;
            self.slot_count += 1;
        }
        for first in (0..count).step_by(LANES) {
            let (start, end) = (self.horizon_ends::<L, D>(first, 0), self.horizon_ends(first, 1));
            let along = (end - start).surely_normalized();
            let normal = match D {
                2 => -along.perpendicular(),
                _ => {
                    unit_cross(along, Vectors::splat(Vector(self.points[apex]).resized().0) - start)
                }
            };
            let (offset, len) = (normal.dot(start), LANES.min(count - first));
            (offset.eq(offset).bits().trailing_ones() as usize >= len).then_some(())?;
            let planes = Floats::to_rows([normal[0], normal[1], normal[D - 1], offset]);
            for lane in 0..len {
                let index = (first + lane) % MAX_FACETS;
                let (slot, [from, to]) =
                    (usize::from(self.visible[index]) % MAX_FACETS, self.horizon[index]);
                self.corners[slot] = [from, to, apex as u8];
                (0..4).for_each(|k| self.planes[k][slot] = planes[lane][k]);
            }
        }
        Some(())
    }

    /// One end of eight sides of the horizon.
    #[inline(always)]
    fn horizon_ends<L: Lanes, const D: usize>(&self, first: usize, end: usize) -> Vectors<L, D> {
        let sides: &[[u8; 2]; LANES] = array_at(&self.horizon, first);
        let rows = Rows::from_fn(
            #[inline(always)]
            |lane| &self.points[usize::from(sides[lane][end]) % MAX_VERTICES],
        );
        Vectors::read(&rows.four(0))
    }
}
