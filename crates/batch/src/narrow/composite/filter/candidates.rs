//! The pairs of pieces that are within the margin, eight to a block.

use alloc::vec::Vec;

use collide8_geometry::internal::math::Wide;
use collide8_scalar::internal::{Contact, PARALLEL, Piece};

use crate::lanes::{Floats, InstructionSet, Ints, LANES, Lanes, Mask, Task, Vectors, set_bits};

type Column = [f32; LANES];

/// Two pieces with the answer of their convex query.
#[derive(Clone, Copy)]
pub struct Candidate<const D: usize> {
    /// The place of the pair in the queue.
    pub place: usize,
    /// The deepest contact of the two alone.
    pub own: Contact<D>,
    pub tolerance: f64,
    /// Whether the normal is that of a facet's face, which needs no search for neighbours.
    pub is_on_face: bool,
}

/// What lanes read of eight candidates.
#[derive(Clone, Copy)]
struct Block<const D: usize> {
    /// Of a facet. Those of a solid are zero.
    corners: [[Column; D]; 3],
    front: [Column; D],
    normal: [Column; D],
    /// NaN in a spare lane.
    depth: Column,
    tolerance: Column,
    /// A bit for each contact that covers the candidate, and [`JUDGED`].
    marks: [u32; LANES],
    /// A bit for each lane whose piece of the level is a solid.
    solids: u8,
    on_faces: u8,
}

/// The mark of a candidate whose normal has been tested.
pub const JUDGED: u32 = 1 << 31;

/// The candidates of one body.
#[derive(Default)]
pub struct Candidates<const D: usize> {
    pub list: Vec<Candidate<D>>,
    blocks: Vec<Block<D>>,
}

impl<const D: usize> Candidates<D> {
    pub fn clear(&mut self) {
        self.list.clear();
        self.blocks.clear();
    }

    /// Adds a candidate with its piece of the level.
    #[inline]
    pub fn push(&mut self, candidate: Candidate<D>, piece: &Piece<'_, D>) {
        let (index, lane) = (self.list.len() / LANES, self.list.len() % LANES);
        if lane == 0 {
            let (zero, zeros) = ([0.0; LANES], [[0.0; LANES]; D]);
            self.blocks.push(Block {
                corners: [zeros; 3],
                front: zeros,
                normal: zeros,
                depth: [f32::NAN; LANES],
                tolerance: zero,
                marks: [0; LANES],
                solids: 0,
                on_faces: 0,
            });
        }
        let block = &mut self.blocks[index];
        let write = |columns: &mut [Column; D], vector: Wide<D>| {
            (0..D).for_each(|k| columns[k][lane] = vector[k] as f32);
        };
        match piece.corners() {
            Some(corners) => (0..3).for_each(|i| write(&mut block.corners[i], corners[i])),
            None => block.solids |= 1 << lane,
        }
        write(&mut block.front, piece.front);
        write(&mut block.normal, candidate.own.normal);
        (block.depth[lane], block.tolerance[lane]) =
            (candidate.own.depth as f32, candidate.tolerance as f32);
        block.on_faces |= u8::from(candidate.is_on_face) << lane;
        self.list.push(candidate);
    }

    #[inline]
    pub fn marks(&self, index: usize) -> u32 {
        self.blocks[index / LANES].marks[index % LANES]
    }

    #[inline]
    pub fn mark(&mut self, index: usize, mark: u32) {
        self.blocks[index / LANES].marks[index % LANES] |= mark;
    }

    /// The first of the deepest candidates that have none of `marks`.
    #[inline]
    pub fn deepest(&self, set: InstructionSet, marks: u32, must_be_on_face: bool) -> Option<usize> {
        set.run(Deepest { blocks: &self.blocks, marks, must_be_on_face })
    }

    /// Gives `mark` to the candidates that `contact` covers: those whose pieces its plane parts, and
    /// those with its normal that are no deeper.
    #[inline]
    pub fn cover(
        &mut self,
        set: InstructionSet,
        contact: &Contact<D>,
        mark: u32,
        solids: Solids<'_>,
    ) {
        let (normal, depth) = (contact.normal.narrowed().0, contact.depth as f32);
        set.run(Cover { blocks: &mut self.blocks, normal, depth, mark, solids });
    }

    /// The first candidate that `accepts` takes, among the facets that hold `point` to within `reach`
    /// or their tolerance, and all solids. It is told which are such facets.
    #[inline]
    pub fn find_near(
        &self,
        set: InstructionSet,
        point: Wide<D>,
        reach: f32,
        blocks: core::ops::Range<usize>,
        mut accepts: impl FnMut(usize, bool) -> bool,
    ) -> Option<usize> {
        blocks.into_iter().find_map(|index| {
            let block = &self.blocks[index];
            let facets = set.run(Hold { block, point: point.narrowed().0, reach });
            let mut near = set_bits(facets | block.solids);
            near.find(|&lane| accepts(index * LANES + lane, facets >> lane & 1 == 1))
                .map(|lane| index * LANES + lane)
        })
    }
}

/// How far the pieces that lanes do not hold reach towards each other along a normal.
pub enum Solids<'s> {
    /// There is only a convex body, which reaches this far.
    Body(f32),
    /// That of each candidate's piece of the body, and of its piece of the level if that is a solid.
    Each(&'s mut dyn FnMut(usize) -> f32),
}

#[inline(always)]
fn load<L: Lanes, const D: usize>(columns: &[Column; D]) -> Vectors<L, D> {
    Vectors::from_fn(
        #[inline(always)]
        |k| Floats::new(columns[k]),
    )
}

struct Deepest<'b, const D: usize> {
    blocks: &'b [Block<D>],
    marks: u32,
    must_be_on_face: bool,
}

impl<const D: usize> Task for Deepest<'_, D> {
    type Output = Option<usize>;

    #[inline]
    fn run<L: Lanes>(self) -> Option<usize> {
        L::enter(
            #[inline(always)]
            || {
                let (mut best, mut places) =
                    (Floats::<L>::splat(f32::NEG_INFINITY), Ints::splat(0));
                for (index, block) in self.blocks.iter().enumerate() {
                    let allowed = Mask::from_bits(if self.must_be_on_face {
                        block.on_faces
                    } else {
                        u8::MAX
                    });
                    let is_open = allowed & (Ints::new(block.marks) & self.marks).eq(0);
                    let is_deeper = is_open & Floats::new(block.depth).gt(best);
                    best = is_deeper.select(Floats::new(block.depth), best);
                    places =
                        is_deeper.select_ints(Ints::counting_from((index * LANES) as u32), places);
                }
                let winners = best.eq(best.greatest()) & best.gt(f32::NEG_INFINITY);
                set_bits(winners.bits()).map(|lane| places.lane(lane) as usize).min()
            },
        )
    }
}

struct Cover<'b, 's, const D: usize> {
    blocks: &'b mut [Block<D>],
    normal: [f32; D],
    depth: f32,
    mark: u32,
    solids: Solids<'s>,
}

impl<const D: usize> Task for Cover<'_, '_, D> {
    type Output = ();

    #[inline]
    fn run<L: Lanes>(mut self) {
        L::enter(
            #[inline(always)]
            || {
                let normal = Vectors::<L, D>::splat(self.normal);
                for (index, block) in self.blocks.iter_mut().enumerate() {
                    let allowed = Floats::new(block.tolerance) + self.depth;
                    // No plane parts two pieces by less than their own depth.
                    let may_be = Floats::new(block.depth).le(allowed);
                    let is_parallel = load(&block.normal).dot(normal).ge(PARALLEL as f32);
                    let reaches = match &mut self.solids {
                        Solids::Body(reach) => [*reach; LANES],
                        Solids::Each(reach) => {
                            let mut reaches = [0.0; LANES];
                            for lane in set_bits((may_be & !is_parallel).bits()) {
                                reaches[lane % LANES] = reach(index * LANES + lane);
                            }
                            reaches
                        }
                    };
                    let [a, b, c] = &block.corners;
                    let height = load(a)
                        .dot(normal)
                        .greater(load(b).dot(normal))
                        .greater(load(c).dot(normal));
                    let is_covered =
                        may_be & (is_parallel | (height + Floats::new(reaches)).le(allowed));
                    block.marks = (Ints::new(block.marks)
                        | Ints::splat(self.mark).only(is_covered))
                    .to_array();
                }
            },
        );
    }
}

struct Hold<'b, const D: usize> {
    block: &'b Block<D>,
    point: [f32; D],
    reach: f32,
}

impl<const D: usize> Task for Hold<'_, D> {
    type Output = u8;

    #[inline]
    fn run<L: Lanes>(self) -> u8 {
        L::enter(
            #[inline(always)]
            || {
                let Self { block, point, reach } = self;
                let (point, front) = (Vectors::<L, D>::splat(point), load(&block.front));
                let corners =
                    [load(&block.corners[0]), load(&block.corners[1]), load(&block.corners[2])];
                let ([a, b, c], tolerance) = (corners, Floats::new(block.tolerance).greater(reach));
                // Beyond a sharp corner, a point can be near two edges' lines and yet far away.
                let in_bounds = point.clamped(a.lesser(b).lesser(c), a.greater(b).greater(c));
                let mut holds = (point - in_bounds).largest_component().le(tolerance)
                    & front.length_squared().gt(0.0)
                    & front.dot(point - a).abs().le(tolerance);
                for i in 0..if D == 3 { 3 } else { 0 } {
                    let inward = front.cross(corners[(i + 1) % 3] - corners[i]);
                    holds = holds & inward.dot(point - corners[i]).ge(-tolerance * inward.length());
                }
                holds.bits()
            },
        )
    }
}
