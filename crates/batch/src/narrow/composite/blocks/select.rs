//! From the convex manifolds of the blocks to those of the grid.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Vector, Wide};
use collide8_geometry::internal::shapes::CellRange;
use collide8_geometry::{Feature, FeatureId, Manifold, ManifoldPoint, Part};
use collide8_scalar::Manifolds;
use collide8_scalar::internal::{ContactPoint, Heading, Output, PARALLEL, Reducer, contact_id};

use super::queue::{Block, OnGrid};
use crate::narrow::class::{Class, Family};
use crate::narrow::composite::single::{insert_by_depth, may_oppose, write_single};
use crate::narrow::query::Answer;

/// The most blocks within the margin, as each is compared with all others.
const MAX_CANDIDATES: usize = 24;

/// A block that is within the margin.
#[derive(Clone, Copy)]
struct Candidate<'c, 'a, const D: usize> {
    block: &'c Block<'a, D>,
    manifold: &'c Manifold<D>,
    depth: f32,
    /// The accepted candidate in whose manifold its points are, if any.
    leader: Option<usize>,
    is_covered: bool,
}

impl<const D: usize> Candidate<'_, '_, D> {
    #[inline(always)]
    fn normal(&self) -> Vector<D> {
        Vector(self.manifold.normal())
    }

    /// The axis of the block's face whose normal it has, if any.
    #[inline(always)]
    fn face(&self) -> Option<usize> {
        (0..D).find(|&k| self.normal()[k].abs() >= 1.0 - 4.0 * f32::EPSILON)
    }

    #[inline(always)]
    fn middle(&self, point: ManifoldPoint<D>) -> Vector<D> {
        Vector(point.offset()) + self.block.center
    }

    #[inline(always)]
    fn on_block(&self, point: ManifoldPoint<D>) -> Vector<D> {
        self.middle(point) - self.normal() * (0.5 * point.separation())
    }

    #[inline(always)]
    fn deepest(&self) -> Option<ManifoldPoint<D>> {
        self.manifold.points().find(|point| point.separation() == -self.depth)
    }
}

pub struct Select<'s, 'a, const D: usize> {
    pair: &'s OnGrid<'a, D>,
    /// How near to a point a cell must be to hold it.
    reach: f32,
}

impl<'s, 'a, const D: usize> Select<'s, 'a, D> {
    #[inline(always)]
    pub fn new(pair: &'s OnGrid<'a, D>) -> Self {
        Self { pair, reach: 2.0 * pair.tolerance + 1e-4 * pair.body.reach() }
    }

    /// Adds the manifolds to `found`. `None` if the general filter is needed.
    #[inline(never)]
    pub fn run(
        &self,
        blocks: &[Block<'_, D>],
        answers: &[Answer<Option<Manifold<D>>>],
        found: &mut Manifolds<D>,
    ) -> Option<()> {
        let mut candidates = ArrayVec::<_, MAX_CANDIDATES>::new();
        for (block, answer) in blocks.iter().zip(answers) {
            let Some(manifold) = answer.as_ref().ok()? else { continue };
            let (depth, leader, is_covered) = (-manifold.separation(), None, false);
            let candidate = Candidate { block, manifold, depth, leader, is_covered };
            insert_by_depth(&mut candidates, candidate, |it| it.depth)?;
        }
        for index in 0..candidates.len() {
            if !candidates[index].is_covered {
                let contact = &candidates[index];
                let pinches =
                    blocks.iter().zip(answers).any(|other| self.may_pinch(contact, other));
                (!pinches && self.is_admissible(contact)?).then_some(())?;
                self.accept(&mut candidates, index);
            }
        }
        let mut with_points = candidates.iter().filter(|it| it.leader.is_some());
        match (with_points.next(), with_points.next()) {
            (None, _) => {}
            (Some(only), None) if self.write_one(only, found)? => {}
            _ => self.reduce(&candidates, found)?,
        }
        Some(())
    }

    /// Whether a block may be just beyond the far side of the body from a contact.
    #[inline(always)]
    fn may_pinch(
        &self,
        contact: &Candidate<'_, '_, D>,
        (block, answer): (&Block<'_, D>, &Answer<Option<Manifold<D>>>),
    ) -> bool {
        let OnGrid { body, center, margin, .. } = self.pair;
        may_oppose(contact.manifold, answer, *margin, body.reach())
            && -block.extent(-contact.normal()) >= center.dot(contact.normal())
    }

    /// The cells that hold a point.
    #[inline(always)]
    fn holders(&self, point: Vector<D>) -> CellRange<D> {
        let (point, reach) = (self.pair.position + point.widened(), Vector([self.reach.into(); D]));
        self.pair.grid.range_in([point - reach, point + reach])
    }

    #[inline(always)]
    fn is_admissible(&self, candidate: &Candidate<'_, '_, D>) -> Option<bool> {
        let (block, normal) = (candidate.block, candidate.normal());
        let is_open = |point| self.is_open(block, point, normal);
        // In an inner corner a face is hidden at the overlap itself, and open under the body's centre.
        let is_open_under_center = |axis: usize| {
            let inner = block.half.map(|half| half - 2.0 * self.reach);
            let mut offset =
                (self.pair.center - block.center).zip(inner, |x, most| x.clamped(-most, most));
            offset[axis] = block.half[axis].copysign(normal[axis]);
            is_open(block.center + offset)
        };
        Some(
            is_open(candidate.on_block(candidate.deepest()?))
                || candidate.face().is_some_and(is_open_under_center),
        )
    }

    /// Whether no filled cell holds a point of a block and rises above the block along `normal`.
    #[inline(always)]
    fn is_open(&self, block: &Block<'_, D>, point: Vector<D>, normal: Vector<D>) -> bool {
        let OnGrid { grid, position, tolerance, .. } = self.pair;
        let (height, normal) =
            (block.extent(normal).greater(point.dot(normal)) + tolerance, normal.widened());
        let rises = |cell: [u32; D]| {
            let [low, high] = grid.corners(&CellRange::of(cell)).map(|corner| corner - *position);
            (0..D).map(|k| (low[k] * normal[k]).greater(high[k] * normal[k])).sum::<f64>()
                > height.into()
        };
        let mut others = self.holders(point).cells().filter(|&cell| !block.cells.holds(cell));
        !others.any(|cell| grid.cells().is_filled(cell) && rises(cell))
    }

    /// Accepts a contact, and marks the later candidates that it covers.
    #[inline(always)]
    fn accept(&self, candidates: &mut [Candidate<'_, '_, D>], index: usize) {
        let (normal, block) = (candidates[index].normal(), candidates[index].block);
        let is_ball = self.pair.body.kind.family() == Family::Lanes(Class::Point);
        let height = block.extent(normal) + self.pair.tolerance;
        candidates[index].leader = Some(index);
        for other in candidates[index + 1..].iter_mut().filter(|other| !other.is_covered) {
            let is_parallel = normal.dot(other.normal()) >= PARALLEL as f32;
            other.is_covered = is_parallel || other.block.extent(normal) <= height;
            other.leader = (is_parallel && !is_ball).then_some(index);
        }
    }

    /// The cell of a block that is nearest to a point.
    #[inline(always)]
    fn cell_at(&self, block: &Block<'_, D>, point: Vector<D>) -> [u32; D] {
        let at = self.pair.grid.in_cells(self.pair.position + point.widened());
        core::array::from_fn(|k| {
            (at[k] as u32).min(block.cells.end[k] - 1).max(block.cells.start[k])
        })
    }

    /// A corner of a block is named by its cell, as the block's other end depends on where the body is.
    #[inline(always)]
    fn id_of(&self, candidate: &Candidate<'_, '_, D>, point: ManifoldPoint<D>) -> FeatureId {
        let number = match point.id().a() {
            Feature::Vertex(_) => self
                .pair
                .grid
                .cells()
                .number(self.cell_at(candidate.block, candidate.on_block(point))),
            _ => 0,
        };
        contact_id::<D>(point.id(), [number, 0])
    }

    #[inline(always)]
    fn parts_of(&self, candidate: &Candidate<'_, '_, D>) -> Option<[Part; 2]> {
        let cell = self.cell_at(candidate.block, candidate.on_block(candidate.deepest()?));
        Some([self.pair.grid.part(cell), Part::WHOLE])
    }

    #[inline(always)]
    fn in_world(&self, vector: Vector<D>) -> Wide<D> {
        self.pair.frame.as_ref().map_or(vector.widened(), |frame| frame.rotate(vector.widened()))
    }

    #[inline(always)]
    fn write_one(&self, only: &Candidate<'_, '_, D>, found: &mut Manifolds<D>) -> Option<bool> {
        let OnGrid { origin, shift, is_flipped, .. } = *self.pair;
        let points = only.manifold.points().map(|point| {
            let offset = (self.in_world(only.middle(point)) + shift).narrowed();
            (offset, point.separation(), self.id_of(only, point))
        });
        let normal = self.in_world(only.normal()).narrowed();
        Some(write_single((normal, origin, self.parts_of(only)?), points, is_flipped, found))
    }

    /// Whether a point of a face is only there because the block ends, while the face goes on.
    fn is_on_seam(
        &self,
        candidate: &Candidate<'_, '_, D>,
        point: ManifoldPoint<D>,
        part: Part,
    ) -> bool {
        let is_on_rim = !matches!(point.id().b(), Feature::Vertex(_));
        let Some(axis) = candidate.face().filter(|_| is_on_rim) else { return false };
        let on_block = candidate.on_block(point);
        let (mut holders, layer) =
            (self.holders(on_block), self.cell_at(candidate.block, on_block)[axis]);
        (holders.start[axis], holders.end[axis]) = (layer, layer + 1);
        holders.cells().any(|cell| !candidate.block.cells.holds(cell))
            && holders.cells().all(|cell| self.pair.grid.0.get(cell) == Some(part.material()))
    }

    #[inline(never)]
    fn reduce(&self, candidates: &[Candidate<'_, '_, D>], found: &mut Manifolds<D>) -> Option<()> {
        let (OnGrid { body, origin, shift, is_flipped, tolerance, .. }, mut reducer) =
            (self.pair, Reducer::default());
        for (index, leader) in candidates.iter().enumerate().filter(|it| it.1.leader == Some(it.0))
        {
            let (normal, spacing) = (self.in_world(leader.normal()), (1e-3 * body.reach()).into());
            let mut add = |candidate: &Candidate<'_, '_, D>, point: ManifoldPoint<D>, parts| {
                let (middle, id) =
                    (self.in_world(candidate.middle(point)), self.id_of(candidate, point));
                let point = ContactPoint { middle, separation: point.separation().into(), id };
                reducer.add(&Heading { normal, parts, spacing }, point);
            };
            let group = || candidates[index..].iter().filter(|it| it.leader == Some(index));
            let (is_alone, mut depth) = (group().count() == 1, f32::NEG_INFINITY);
            for candidate in group() {
                let parts = self.parts_of(candidate)?;
                for point in candidate.manifold.points() {
                    if is_alone || !self.is_on_seam(candidate, point, parts[0]) {
                        depth = depth.greater(-point.separation());
                        add(candidate, point, parts);
                    }
                }
            }
            if depth < leader.depth - tolerance {
                add(leader, leader.deepest()?, self.parts_of(leader)?);
            }
        }
        let position = -*shift;
        reducer.finish(&Output { origin: *origin, position, is_flipped: *is_flipped }, found);
        Some(())
    }
}
