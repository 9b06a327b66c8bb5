//! Terrain as a grid of heights.

mod edit;

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::encoding::{read_materials, read_solidity, write_materials, write_solidity};
use super::input::check_count;
use super::interior::{Interior, Solidity};
use super::materials::Materials;
use super::pieces::{CompositeShape, LocalPiece};
use crate::codec::{Fault, Sink, Source, ensure};
use crate::mass::moments::Moments;
use crate::mass::{MassError, MassProperties};
use crate::math::MAX_LENGTH;
use crate::math::real::Real;
use crate::math::vector::Vector;
use crate::math::wide::wide;
use crate::part::{MAX_PIECES, Part};
use crate::shapes::aabb::{Aabb, resized_box};
use crate::shapes::error::ShapeError;
use crate::shapes::sides::Sides;
use crate::shapes::triangle::Triangle;

/// The length of the runs in which samples and cells are bounded and hashed. An edit reads only its own
/// run again.
pub const RUN: usize = 1024;

/// A surface through a grid of heights along y. Its front is up, and it has no inside unless it is
/// made [`solid`](Self::solid).
///
/// Rows follow one another along z, each runs along x, and the first sample is over the local origin.
/// Cells are numbered row by row. Cell `i` is triangles `2 * i` and `2 * i + 1`, which share the
/// diagonal from its first sample; the even one has the greater z. Clones share their data.
///
/// ```
/// # use collide8_geometry::HeightField;
/// let hill = HeightField::new([[0.0, 1.0, 0.0], [0.0, 2.0, 0.0]], [4.0, 4.0])?;
/// let cave = hill.with_holes([[0, 1]])?;
/// assert_eq!(cave.vertex(1, 1), Some([4.0, 2.0, 4.0]));
/// assert!(cave.is_hole(0, 1) && !cave.is_hole(0, 0) && !cave.is_hole(1, 0));
/// assert!(cave.triangle(1).is_some() && cave.triangle(2).is_none());
/// # Ok::<(), collide8_geometry::ShapeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct HeightField {
    heights: Arc<[f32]>,
    /// The lowest and the highest of each run of them.
    extremes: Arc<[[f32; 2]]>,
    /// A bit for each cell, or none at all.
    holes: Arc<[u64]>,
    hole_count: usize,
    materials: Materials,
    rows: u32,
    columns: u32,
    cell_size: [f32; 2],
    bounds: Aabb<3>,
    sides: Sides,
    interior: Option<Interior>,
}

impl HeightField {
    /// The most cells in a field.
    pub const MAX_CELLS: usize = MAX_PIECES / 2;

    /// The two-sided field of these rows of heights, with cells of `[along x, along z]`.
    ///
    /// # Errors
    ///
    /// If the rows differ in length, a height is out of range, a cell size is not positive, or there
    /// are no cells or too many.
    pub fn new(
        rows: impl IntoIterator<Item = impl AsRef<[f32]>>,
        cell_size: impl Into<[f32; 2]>,
    ) -> Result<Self, ShapeError> {
        let (mut heights, mut count, mut columns) = (Vec::new(), 0, 0);
        let rows = rows.into_iter();
        let promised = rows.size_hint().0;
        for (row, samples) in rows.enumerate() {
            let samples = samples.as_ref();
            if row == 0 {
                columns = samples.len();
            } else if samples.len() != columns {
                return Err(ShapeError::RaggedRow { row, len: samples.len(), expected: columns });
            }
            // Rows that are too short for a cell count too, so that an endless list of them ends.
            let least_cells =
                promised.saturating_sub(1).max(row).max(1).saturating_mul(columns.max(2) - 1);
            check_count(least_cells, Self::MAX_CELLS)?;
            if let Some(column) = samples.iter().position(|&height| !is_height(height)) {
                return Err(ShapeError::InvalidHeight { row, column });
            }
            heights.extend_from_slice(samples);
            count = row + 1;
        }
        let cells = [columns, count].map(|samples| samples.saturating_sub(1));
        check_count(cells[0] * cells[1], Self::MAX_CELLS)?;

        let cell_size: [f32; 2] = cell_size.into();
        let size = [0, 1].map(|k| cells[k] as f32 * cell_size[k]);
        let fits = |k: usize| cell_size[k] >= f32::MIN_POSITIVE && size[k] <= MAX_LENGTH;
        if let Some(index) = (0..2).find(|&k| !fits(k)) {
            return Err(ShapeError::InvalidCellSize { index });
        }
        let extremes: Arc<[_]> = heights.chunks(RUN).map(extremes_of).collect();
        let [low, high] = extremes_of(extremes.as_flattened());
        Ok(Self {
            heights: heights.into(),
            extremes,
            holes: Arc::default(),
            hole_count: 0,
            materials: Materials::default(),
            rows: count as u32,
            columns: columns as u32,
            cell_size,
            bounds: Aabb::new([0.0, low, 0.0], [size[0], high, size[1]]),
            sides: Sides::Both,
            interior: None,
        })
    }

    /// The same field with no triangles in these cells, each a `[row, column]`, and no other holes.
    /// A cell that does not exist is an error, and so is leaving none.
    pub fn with_holes(self, cells: impl IntoIterator<Item = [u32; 2]>) -> Result<Self, ShapeError> {
        let total = self.cell_count();
        let mut holes = alloc::vec![0u64; total.div_ceil(64)];
        for [row, column] in cells {
            let cell = self.cell(row, column).ok_or(ShapeError::HoleOutOfRange { row, column })?;
            holes[cell as usize / 64] |= 1 << (cell % 64);
        }
        let count: usize = holes.iter().map(|bits| bits.count_ones() as usize).sum();
        check_count(total - count, Self::MAX_CELLS)?;
        // Without holes it must equal a field that never had any.
        let holes = if count == 0 { Arc::default() } else { holes.into() };
        Ok(Self { holes, hole_count: count, ..self })
    }

    /// The same field with a material for each cell. Any other number of them is an error.
    pub fn with_materials(
        self,
        materials: impl IntoIterator<Item = u16>,
    ) -> Result<Self, ShapeError> {
        Ok(Self { materials: Materials::new(materials, self.cell_count())?, ..self })
    }

    /// The same field, solid from these sides and with no inside.
    #[must_use]
    pub fn with_sides(self, sides: Sides) -> Self {
        Self { sides, interior: None, ..self }
    }

    /// The same field, solid below. What is under it overlaps it, and is led out to the surface.
    ///
    /// The ground reaches as far under the lowest sample as the field's longer side is long, and there
    /// is none under a hole.
    #[must_use]
    pub fn solid(self) -> Self {
        Self { sides: Sides::Both, interior: Some(Interior::Behind), ..self }
    }

    /// The heights, row by row.
    #[inline]
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// How many rows of samples there are: one more than of cells.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// How many samples a row has.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The size of a cell along x and z.
    #[inline]
    pub fn cell_size(&self) -> [f32; 2] {
        self.cell_size
    }

    /// Whether it was made [`solid`](Self::solid).
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.interior.is_some()
    }

    pub(crate) fn solidity(&self) -> Solidity {
        if self.is_solid() { Solidity::Solid } else { self.sides.into() }
    }

    pub(crate) fn with_solidity(self, solidity: Solidity) -> Result<Self, ShapeError> {
        if solidity == Solidity::Solid {
            Ok(self.solid())
        } else {
            Ok(self.with_sides(solidity.sides()))
        }
    }

    /// The sides from which it is solid.
    #[inline]
    pub fn sides(&self) -> Sides {
        self.sides
    }

    /// Where a sample is, if there is one.
    #[inline]
    pub fn vertex(&self, row: u32, column: u32) -> Option<[f32; 3]> {
        (row < self.rows && column < self.columns).then(|| self.sample(row, column))
    }

    /// Whether there is a cell with this first sample, and it is a hole.
    #[inline]
    pub fn is_hole(&self, row: u32, column: u32) -> bool {
        self.cell(row, column).is_some_and(|cell| self.has_hole(cell))
    }

    /// How many triangles there are, counting those of holes.
    #[inline]
    pub fn triangle_count(&self) -> u32 {
        2 * (self.rows - 1) * (self.columns - 1)
    }

    /// A triangle, unless it is in a hole or there is none of this number.
    #[inline]
    pub fn triangle(&self, index: u32) -> Option<Triangle<3>> {
        let cell = index / 2;
        if index >= self.triangle_count() || self.has_hole(cell) {
            return None;
        }
        let (row, column) = (cell / (self.columns - 1), cell % (self.columns - 1));
        let (first, last) = (self.sample(row, column), self.sample(row + 1, column + 1));
        Some(match index % 2 {
            0 => Triangle::new(first, self.sample(row + 1, column), last),
            _ => Triangle::new(first, last, self.sample(row, column + 1)),
        })
    }

    /// How results name a triangle.
    #[inline]
    pub fn part(&self, triangle: u32) -> Part {
        Part::new(triangle % MAX_PIECES as u32, None, self.materials.get(triangle / 2))
    }

    /// The smallest box around the samples.
    #[inline]
    pub fn local_bounds(&self) -> Aabb<3> {
        self.bounds
    }

    fn cell_count(&self) -> usize {
        self.triangle_count() as usize / 2
    }

    #[inline]
    fn cell(&self, row: u32, column: u32) -> Option<u32> {
        (row < self.rows - 1 && column < self.columns - 1)
            .then(|| row * (self.columns - 1) + column)
    }

    #[inline]
    fn has_hole(&self, cell: u32) -> bool {
        self.holes.get(cell as usize / 64).is_some_and(|bits| bits >> (cell % 64) & 1 == 1)
    }

    #[inline]
    fn sample(&self, row: u32, column: u32) -> [f32; 3] {
        let height = self.heights[(row * self.columns + column) as usize];
        [column as f32 * self.cell_size[0], height, row as f32 * self.cell_size[1]]
    }

    /// Writes what no edit changes.
    pub(crate) fn encode_frame(&self, sink: &mut impl Sink) {
        write_solidity(sink, self.solidity());
        sink.words(&[self.rows, self.columns]);
        sink.floats(&self.cell_size);
    }

    pub(crate) fn decode(source: &mut Source<'_>) -> Result<Self, Fault> {
        const FAULT: Fault = "a height field is not valid";
        let (solidity, rows, columns) = (read_solidity(source)?, source.count()?, source.count()?);
        let cell_size = source.floats::<2>()?;
        ensure(columns > 1, FAULT)?;
        let heights = (0..rows.saturating_mul(columns))
            .map(|_| source.float())
            .collect::<Result<Vec<_>, _>>()?;
        let width = columns as u32 - 1;
        let holes = source.list(Source::word)?.into_iter().map(|cell| [cell / width, cell % width]);
        let field = Self::new(heights.chunks(columns), cell_size);
        let field = field.and_then(|field| field.with_solidity(solidity)?.with_holes(holes));
        read_materials(source, field, Self::with_materials, FAULT)
    }
}

impl<const D: usize> CompositeShape<D> for HeightField {
    #[inline]
    fn piece_count(&self) -> u32 {
        self.triangle_count()
    }

    #[inline(always)]
    fn piece(&self, index: u32) -> Option<LocalPiece<'_, D>> {
        self.triangle(index).map(LocalPiece::of_triangle)
    }

    #[inline]
    fn has_materials(&self) -> bool {
        self.materials.are_given()
    }

    #[inline]
    fn solid_sides(&self) -> Option<Sides> {
        Some(self.sides)
    }

    #[inline]
    fn interior(&self) -> Option<Interior> {
        self.interior
    }

    #[inline]
    fn bounds(&self) -> Aabb<D> {
        let ([x, low, z], max) = (self.bounds.min(), self.bounds.max());
        let depth = if self.is_solid() { max[0].greater(max[2]) } else { 0.0 };
        resized_box(&Aabb::new([x, low - depth, z], max))
    }

    fn mass(&self) -> Result<MassProperties<D>, MassError> {
        self.interior.ok_or(MassError::NotSolid)?;
        let bounds: Aabb<3> = self.bounds();
        let origin = wide([bounds.center()[0], bounds.min()[1], bounds.center()[2]]);
        let area = 0.5 * f64::from(self.cell_size[0]) * f64::from(self.cell_size[1]);
        // The prism under a triangle is three tetrahedra, each with one of its upright edges.
        let prism = |triangle: Triangle<3>| {
            let [a, b, c] = triangle.vertices().map(|vertex| wide(vertex) - origin);
            let [under_a, under_b, under_c] = [a, b, c].map(|it| Vector([it[0], 0.0, it[2]]));
            Moments::of_simplex([a, under_a, under_b, under_c], area * a[1] / 3.0)
                + Moments::of_simplex([a, b, under_b, under_c], area * b[1] / 3.0)
                + Moments::of_simplex([a, b, c, under_c], area * c[1] / 3.0)
        };
        let triangles = (0..self.triangle_count()).filter_map(|index| self.triangle(index));
        Ok(triangles.map(prism).sum::<Moments>().solid(origin.resized()))
    }

    fn encode(&self, sink: &mut impl Sink) {
        self.encode_frame(sink);
        sink.floats(&self.heights);
        let cells = 0..self.triangle_count() / 2;
        let holes = cells.clone().filter(|&cell| self.has_hole(cell));
        sink.word(holes.clone().count() as u32);
        holes.for_each(|cell| sink.word(cell));
        write_materials(sink, cells.map(|cell| self.part(2 * cell)));
    }
}

#[inline]
fn is_height(height: f32) -> bool {
    (-MAX_LENGTH..=MAX_LENGTH).contains(&height)
}

/// The lowest and the highest of some heights.
fn extremes_of(heights: &[f32]) -> [f32; 2] {
    let widen = |[low, high]: [f32; 2], &next: &f32| [low.lesser(next), high.greater(next)];
    heights.iter().fold([f32::INFINITY, f32::NEG_INFINITY], widen)
}
