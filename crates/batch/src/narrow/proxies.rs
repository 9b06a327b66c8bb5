//! Lower bounds on the gaps and the casts of convex pairs, eight of any kinds at a time.
//!
//! Each core is stood in for by a segment or a box, cut by the ball of its reach. That is exact for balls,
//! capsules and cuboids. The gap along any axis is a true bound, so a rough guess at the nearest points
//! will do, and a few steps of conservative advancement come close to the time of a touch.

use collide8_geometry::Pose;

use super::block::Poses;
use super::class::{Class, Family, Kind};
use super::pairs::Placed;
use super::shape::Shape;
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Matrices, Rows, Task, Vectors};

/// The share of a pair's size by which a bound stays short: far more than any query's rounding.
const MARGIN: f32 = 64.0 * f32::EPSILON;
const ADVANCEMENTS: usize = 3;

/// What stands in for eight shapes, in their own frames.
pub struct Proxies<L: Lanes, const D: usize> {
    pub center: Vectors<L, D>,
    /// Half of a segment through the centre. It is zero for a box.
    pub segment: Vectors<L, D>,
    /// The half extents of a box. They are zero for a segment.
    pub half: Vectors<L, D>,
    pub reach: Floats<L>,
    pub radius: Floats<L>,
    pub is_linear: Mask<L>,
    /// The shapes that lanes cannot load have no proxy.
    pub is_known: Mask<L>,
}

impl<L: Lanes, const D: usize> Proxies<L, D> {
    #[inline(always)]
    pub fn load<'a>(shape: impl Fn(usize) -> &'a Shape<D>) -> Self {
        let summaries = Rows::from_fn(
            #[inline(always)]
            |lane| &shape(lane).summary,
        )
        .fields::<L>();
        let (first, second) = (Vectors::read(&summaries), Vectors::read(&summaries[D + 2..]));
        let (radius, reach) = (summaries[D], summaries[D + 1]);
        let kinds = Ints::<L>::from_fn(
            #[inline(always)]
            |lane| shape(lane).kind.0.into(),
        );
        let class = |class| u32::from(Kind::new(Family::Lanes(class), false).0);
        let classes = kinds & !1;
        let is_linear = classes.eq(class(Class::Point)) | classes.eq(class(Class::Segment));
        let is_hull = classes.eq(class(Class::Polygon)) | classes.eq(class(Class::Hull));
        let half = Vectors::select(is_hull, second, Vectors([reach; D]));
        Self {
            center: ((first + second) * 0.5).only(is_linear),
            segment: ((second - first) * 0.5).only(is_linear),
            half: Vectors::select(classes.eq(class(Class::Box)), first, half).only(!is_linear),
            reach,
            radius,
            is_linear,
            is_known: kinds.to_floats().lt(f32::from(Kind::new(Family::Scalar, false).0)),
        }
    }

    /// How far a core reaches from its centre along a unit vector, either way.
    #[inline(always)]
    fn extent(&self, axis: Vectors<L, D>) -> Floats<L> {
        (axis.abs().dot(self.half) + axis.dot(self.segment).abs()).lesser(self.reach)
    }
}

/// Eight pairs, in the frame of A.
struct ProxyPairs<L: Lanes, const D: usize> {
    a: Proxies<L, D>,
    b: Proxies<L, D>,
    frame: Matrices<L, D>,
    rotation: Matrices<L, D>,
    /// From A's centre to B's.
    offset: Vectors<L, D>,
    /// The halves of both segments, each with what turns a vector into its share of that.
    segments: [[Vectors<L, D>; 2]; 2],
    /// The radii and the margin.
    padding: Floats<L>,
}

impl<L: Lanes, const D: usize> ProxyPairs<L, D> {
    #[inline(always)]
    fn load(pairs: &[Placed<'_, D, Pose<D>>]) -> Self {
        let mut eight = [&pairs[0]; LANES];
        for lane in 1..LANES {
            eight[lane] = &pairs[lane.min(pairs.len() - 1)];
        }
        let side = {
            #[inline(always)]
            |side: usize| {
                let poses = Poses::<L, D>::load(
                    #[inline(always)]
                    |lane| eight[lane][side].1,
                );
                let proxies = Proxies::<L, D>::load(
                    #[inline(always)]
                    |lane| eight[lane][side].0,
                );
                (poses, proxies)
            }
        };
        let ((at_a, a), (at_b, b)) = (side(0), side(1));
        let (frame, rotation) =
            (at_a.rotation.matrices(), at_a.rotation.relative(at_b.rotation).matrices());
        let between = at_b.position - at_a.position;
        let offset = frame.unrotate(between) + rotation.rotate(b.center) - a.center;
        let (radii, turned) = (a.radius + b.radius, rotation.rotate(b.segment));
        let size = between.largest_component() + a.reach + b.reach + radii;
        let padding =
            (radii + size * MARGIN + f32::MIN_POSITIVE).nan_where(!(a.is_known & b.is_known));
        let segments = [
            [a.segment, a.segment * a.segment.inverse_square()],
            [turned, turned * turned.inverse_square()],
        ];
        Self { a, b, frame, rotation, offset, segments, padding }
    }

    /// How near along a unit vector the centres can be without a touch. It is NaN without proxies.
    #[inline(always)]
    fn width(&self, axis: Vectors<L, D>) -> Floats<L> {
        self.a.extent(axis) + self.b.extent(self.rotation.unrotate(axis)) + self.padding
    }

    /// About the direction of the gap, with B's centre at `offset`; NaN if there is none.
    #[inline(always)]
    fn direction(&self, offset: Vectors<L, D>) -> Vectors<L, D> {
        let [[of_a, dual_a], [of_b, dual_b]] = self.segments;
        let on_a = offset.clamped(-self.a.half, self.a.half)
            + of_a * offset.dot(dual_a).clamped(-1.0, 1.0);
        let on_b = offset + of_b * (on_a - offset).dot(dual_b).clamped(-1.0, 1.0);
        let on_a =
            on_b.clamped(-self.a.half, self.a.half) + of_a * on_b.dot(dual_a).clamped(-1.0, 1.0);
        unit(on_b - on_a)
    }

    #[inline(always)]
    fn least_gaps(&self) -> Floats<L> {
        let (axis, to_center) = (self.direction(self.offset), unit(self.offset));
        let gap = (axis.dot(self.offset) - self.width(axis)).greater(0.0);
        (to_center.dot(self.offset) - self.width(to_center)).greater(gap)
    }

    /// The fraction before which B does not touch A; infinite if it never does.
    #[inline(always)]
    fn earliest_touches(&self, translation: Vectors<L, D>) -> Floats<L> {
        let velocity = self.frame.unrotate(translation);
        let (mut entry, mut exit) = (Floats::zero(), Floats::splat(f32::INFINITY));
        for step in 0..=ADVANCEMENTS {
            let axis = match step {
                // That across the way parts most of the pairs that only pass each other.
                0 => unit(
                    self.offset
                        - velocity * (self.offset.dot(velocity) * velocity.inverse_square()),
                ),
                _ => self.direction(self.offset + velocity * entry),
            };
            let (speed, width) = (axis.dot(velocity), self.width(axis));
            let ahead = -axis.dot(self.offset).flipped_by(speed);
            entry = ((ahead - width) / speed.abs()).greater(entry);
            exit = ((ahead + width) / speed.abs()).lesser(exit);
        }
        entry.gt(exit).select(f32::INFINITY, entry)
    }
}

/// The unit vector along `v`, or NaN where its square underflows or overflows.
#[inline(always)]
fn unit<L: Lanes, const D: usize>(v: Vectors<L, D>) -> Vectors<L, D> {
    let square = v.length_squared();
    v * (Floats::splat(1.0) / square.sqrt()).nan_where(!(square.gt(1e-30) & square.lt(f32::MAX)))
}

/// A bound for each valid pair: on its gap, or given a translation for each B, on its first touch.
pub struct LowerBounds<'b, 'a, const D: usize> {
    pub pairs: &'b [Placed<'a, D, Pose<D>>],
    pub translations: Option<&'b [[f32; D]]>,
    /// Eight for each eight pairs or fewer.
    pub bounds: &'b mut [[f32; LANES]],
}

impl<const D: usize> Task for LowerBounds<'_, '_, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        L::enter(
            #[inline(always)]
            || {
                for (block, pairs) in self.pairs.chunks(LANES).enumerate() {
                    let (proxies, last) = (ProxyPairs::<L, D>::load(pairs), pairs.len() - 1);
                    self.bounds[block] = match self.translations {
                        None => proxies.least_gaps(),
                        Some(all) => proxies.earliest_touches(Vectors::from_fn(
                            #[inline(always)]
                            |k| {
                                Floats::from_fn(
                                    #[inline(always)]
                                    |lane| all[LANES * block + lane.min(last)][k],
                                )
                            },
                        )),
                    }
                    .to_array();
                }
            },
        );
    }
}
