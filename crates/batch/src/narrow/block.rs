//! Eight pairs in lanes.

use collide8_geometry::{Pose, Sweep};

use super::class::Class;
use super::cores::Cores;
use super::pairs::{Collider, JOB_SIZE};
use super::route::LaneRoute;
use crate::lanes::{
    Floats, Ints, LANES, Lanes, Mask, Matrices, Picked, Rotations, Rows, Vectors, fields_of,
};

/// Pairs outside this range of sizes would overflow or underflow the sixth powers in GJK.
const SIZES: [f32; 2] = [1e-5, 5e5];

/// Where a collider is: a [`Pose`], or a [`Sweep`] that starts at one.
pub trait Placement<const D: usize>: Sync {
    /// Whether the query places the shapes itself, as they move.
    const MOVES: bool;

    fn pose(&self) -> &Pose<D>;
}

impl<const D: usize> Placement<D> for Pose<D> {
    const MOVES: bool = false;

    #[inline(always)]
    fn pose(&self) -> &Self {
        self
    }
}

impl<const D: usize> Placement<D> for Sweep<D> {
    const MOVES: bool = true;

    #[inline(always)]
    fn pose(&self) -> &Pose<D> {
        self.start()
    }
}

/// The caller's A and B of each pair of a job. A pair's tag is the index of the one that lanes
/// take as A, so it is odd if the two are exchanged.
pub type Entries<'a, const D: usize, P> = [Collider<'a, D, P>];

/// Eight poses.
#[derive(Clone, Copy)]
pub struct Poses<L: Lanes, const D: usize> {
    pub position: Vectors<L, D>,
    pub rotation: Rotations<L, D>,
}

impl<L: Lanes, const D: usize> Poses<L, D> {
    #[inline(always)]
    pub fn load<'a>(pose: impl Fn(usize) -> &'a Pose<D>) -> Self {
        let rows = Rows::from_fn(
            #[inline(always)]
            |lane| fields_of(pose(lane)),
        );
        let (head, tail) = (rows.four(0), rows.four(2 * D - 3));
        let imaginary = if D == 2 { Vectors::along(0, head[3]) } else { Vectors::read(&tail[1..]) };
        Self { position: Vectors::read(&head), rotation: Rotations { imaginary, real: head[D] } }
    }

    #[inline(always)]
    pub fn is_valid(&self) -> Mask<L> {
        self.position.is_in_range() & self.rotation.is_valid()
    }
}

/// Eight pairs of one kind, in the frame of A. Here A is the shape of the later class, which is the
/// caller's B in the `flipped` lanes.
pub struct Block<'a, L: Lanes, const D: usize> {
    pub route: LaneRoute,
    pub a: Cores<'a, L, D>,
    pub b: Cores<'a, L, D>,
    /// B's rotation and position.
    pub rotation: Matrices<L, D>,
    pub translation: Vectors<L, D>,
    /// The rotation from this frame to world axes.
    pub frame: Matrices<L, D>,
    /// The position of the caller's A, and this frame's offset from it.
    pub origin: Vectors<L, D>,
    pub shift: Vectors<L, D>,
    pub flipped: Mask<L>,
    pub radii: Floats<L>,
    /// The largest of the shapes' reaches and the distance between them.
    pub size: Floats<L>,
    /// The length that rounding can hide at that size: two epsilons of it, as a rule.
    pub tolerance: Floats<L>,
    /// The lanes that hold a pair that lanes can answer.
    pub live: Mask<L>,
    pub tags: Ints<L>,
    /// Where shapes that move start.
    pub starts: [Poses<L, D>; 2],
}

impl<'a, L: Lanes, const D: usize> Block<'a, L, D> {
    #[inline(always)]
    pub fn new() -> Self {
        let (zero, none) = (Vectors::zero(), Mask::none());
        let rotation = Rotations { imaginary: zero, real: Floats::zero() };
        Self {
            route: LaneRoute::new::<D>(Class::Point, Class::Point, false),
            a: Cores::new(),
            b: Cores::new(),
            rotation: Matrices([zero; D]),
            translation: zero,
            frame: Matrices([zero; D]),
            origin: zero,
            shift: zero,
            flipped: none,
            radii: Floats::zero(),
            size: Floats::zero(),
            tolerance: Floats::zero(),
            live: none,
            tags: Ints::splat(0),
            starts: [Poses { position: zero, rotation }; 2],
        }
    }

    /// Loads the pairs that `tags` name, of which those in the `present` lanes count.
    ///
    /// Without `CORES` it loads what bounding balls need: sizes and positions, in world axes.
    pub fn load<P: Placement<D>, const CORES: bool>(
        &mut self,
        entries: &Entries<'a, D, P>,
        tags: &[u32; LANES],
        present: u8,
    ) {
        L::enter(
            #[inline(always)]
            || {
                self.tags = Ints::new(*tags);
                let (own, others) =
                    (Picked::new(entries, self.tags), Picked::new(entries, self.tags ^ 1));
                let (a, b) = (Self::poses_of(&own), Self::poses_of(&others));
                let between = b.position - a.position;
                if P::MOVES {
                    self.starts = [a, b];
                } else if CORES {
                    let relative = a.rotation.relative(b.rotation);
                    self.place(a.rotation.matrices(), relative.matrices(), between);
                } else {
                    self.translation = between;
                }
                self.flipped = (self.tags & 1).eq(1);
                self.origin = Vectors::select(self.flipped, b.position, a.position);
                self.shift = (-between).only(self.flipped);
                self.live = Mask::from_bits(present) & a.is_valid() & b.is_valid();
                let distance = between.length();
                // The shapes come last, to fill the wait for the roots and quotients above.
                Self::load_cores::<P, CORES>(&mut self.a, &own);
                Self::load_cores::<P, CORES>(&mut self.b, &others);
                self.radii = self.a.radius + self.b.radius;
                self.size = (self.a.reach + self.a.radius).greater(self.b.reach + self.b.radius);
                self.grow_to(distance);
            },
        );
    }

    #[inline(always)]
    fn poses_of<P: Placement<D>>(colliders: &Picked<'_, Collider<'a, D, P>>) -> Poses<L, D> {
        Poses::load(
            #[inline(always)]
            |lane| colliders.get(lane).1.pose(),
        )
    }

    #[inline(always)]
    fn load_cores<P, const CORES: bool>(
        cores: &mut Cores<'a, L, D>,
        colliders: &Picked<'_, Collider<'a, D, P>>,
    ) {
        if CORES {
            cores.load(
                #[inline(always)]
                |lane| colliders.get(lane).0,
            );
        } else {
            cores.load_sizes(
                #[inline(always)]
                |lane| colliders.get(lane).0,
            );
        }
    }

    /// Loads what separating axes and manifolds need beyond the vertices.
    #[inline(always)]
    pub fn load_normals(&mut self) {
        self.a.load_normals();
        self.b.load_normals();
    }

    /// Turns A by `frame` and B by `rotation` within it, and puts B at `between` from A in world axes.
    #[inline(always)]
    pub fn place(
        &mut self,
        frame: Matrices<L, D>,
        rotation: Matrices<L, D>,
        between: Vectors<L, D>,
    ) {
        (self.frame, self.rotation, self.translation) = (frame, rotation, frame.unrotate(between));
    }

    /// Counts `length` into the size.
    #[inline(always)]
    pub fn grow_to(&mut self, length: Floats<L>) {
        self.size = self.size.greater(length);
        self.tolerance = self.size * self.route.relative_tolerance();
        self.live = self.live & self.size.ge(SIZES[0]) & self.size.le(SIZES[1]);
    }

    /// Where a point of B's frame is.
    #[inline(always)]
    pub fn place_point(&self, point_of_b: Vectors<L, D>) -> Vectors<L, D> {
        self.rotation.rotate(point_of_b) + self.translation
    }

    /// The gap between the cores along `normal`, in the given lanes.
    pub fn gap_along(&self, normal: Vectors<L, D>, lanes: Mask<L>) -> Floats<L> {
        L::enter(
            #[inline(always)]
            || {
                let of_b = self.b.support(self.rotation.unrotate(-normal), lanes.bits());
                normal
                    .dot(self.place_point(of_b.point) - self.a.support(normal, lanes.bits()).point)
            },
        )
    }

    /// The least and the greatest height of B's core along `axis`.
    #[inline(always)]
    pub fn extent_of_b(&self, axis: Vectors<L, D>) -> [Floats<L>; 2] {
        let ([low, high], offset) =
            (self.b.extent(self.rotation.unrotate(axis)), axis.dot(self.translation));
        [low + offset, high + offset]
    }

    /// A direction from A to B, as the caller knows them, in world axes.
    #[inline(always)]
    pub fn world_normal(&self, normal: Vectors<L, D>) -> Vectors<L, D> {
        // One step of Newton's method undoes what rounding has done to the length on the way.
        let turned = self.frame.rotate(normal);
        (turned * (turned.length_squared() * -0.5 + 1.5)).negated_where(self.flipped)
    }

    /// A point as an offset from the caller's A, in world axes.
    #[inline(always)]
    pub fn world_offset(&self, point: Vectors<L, D>) -> Vectors<L, D> {
        self.frame.rotate(point) + self.shift
    }

    /// The offsets of a point on each shape, in the caller's order.
    #[inline(always)]
    pub fn world_offsets(&self, on_a: Vectors<L, D>, on_b: Vectors<L, D>) -> [Vectors<L, D>; 2] {
        let (on_a, on_b) = (self.world_offset(on_a), self.world_offset(on_b));
        [Vectors::select(self.flipped, on_b, on_a), Vectors::select(self.flipped, on_a, on_b)]
    }

    /// A point of both shapes, given a point of A's core and a step to B's that the radii span.
    #[inline(always)]
    pub fn shared_point(&self, on_a: Vectors<L, D>, step: Vectors<L, D>) -> Vectors<L, D> {
        on_a + step * (self.a.radius / self.radii).greater(0.0)
    }

    /// The positions of the pairs in their job.
    #[inline(always)]
    pub fn positions(&self) -> [u32; LANES] {
        (self.tags >> 1).to_array()
    }

    /// The position in its job of the pair in a lane.
    #[inline(always)]
    pub fn position(&self, lane: usize) -> usize {
        (self.tags.lane(lane) >> 1) as usize % JOB_SIZE
    }
}
