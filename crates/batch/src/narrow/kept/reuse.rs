//! Bringing manifolds up to date from their [anchors](super::anchors), eight at a time.
//!
//! A manifold is refused if its pair has drifted too far, or if its deepest point has crossed zero or
//! the margin. So events, and the end of a contact, are always decided by a query.

use collide8_geometry::Pose;
use collide8_geometry::internal::math::Wide;

use super::anchors::head_len;
use super::cull::{PairSet, Verdicts};
use super::entry::Entry;
use super::record::Head;
use crate::buffer::{array_at, first_lanes};
use crate::lanes::{
    Floats, InstructionSet, Ints, LANES, Lanes, Mask, Rotations, Task, Vectors, gather_four,
    gather_word, scatter, set_bits,
};
use crate::narrow::block::Poses;

/// How many pairs are listed before lanes take them.
const BATCH: usize = 32 * LANES;

/// What [`reuse`] works on.
pub struct Reuse<'a, P, const D: usize> {
    /// The pairs.
    pub entries: &'a [Entry],
    /// Their records.
    pub words: &'a mut [u32],
    /// Gives the pose of a slot.
    pub pose: P,
    /// Each slot's position in `f64`, if those replace the poses' own. A record then has A at zero.
    pub positions: Option<&'a [Wide<D>]>,
    /// The drift up to which a manifold is kept.
    pub distance: f32,
    /// The separation up to which it is.
    pub margin: f32,
    /// The reusable pairs are no longer due afterwards, unless they are refused.
    pub verdicts: &'a mut Verdicts,
}

/// Moves the manifolds of the reusable pairs with their colliders. Those of a refused pair are spoilt,
/// but for their ids and impulses.
pub fn reuse<'p, const D: usize>(
    set: InstructionSet,
    task: Reuse<'_, impl Fn(u32) -> &'p Pose<D>, D>,
) {
    set.run(InLanes(task));
}

struct InLanes<'a, P, const D: usize>(Reuse<'a, P, D>);

impl<'p, const D: usize, P: Fn(u32) -> &'p Pose<D>> Task for InLanes<'_, P, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Reuse { entries, words, pose, positions: far, distance, margin, verdicts } = self.0;
        let Verdicts { due, reusable, .. } = verdicts;
        due.remove_all(reusable);
        let words = bytemuck::cast_slice_mut(words);
        let mut follower = Follower { entries, words, pose, far, distance, margin };
        let (mut positions, mut len) = ([0; BATCH], 0);
        reusable.for_each(
            #[inline(always)]
            |position| {
                positions[len % BATCH] = position as u32;
                len += 1;
                if len == BATCH {
                    follower.follow_all::<L>(&mut positions, core::mem::take(&mut len), due);
                }
            },
        );
        if len > 0 {
            follower.follow_all::<L>(&mut positions, len, due);
        }
    }
}

struct Follower<'a, P, const D: usize> {
    entries: &'a [Entry],
    words: &'a mut [f32],
    pose: P,
    far: Option<&'a [Wide<D>]>,
    distance: f32,
    margin: f32,
}

/// Where the pieces of eight manifolds with anchors are among the words.
struct Layouts<L: Lanes> {
    heads: Ints<L>,
    normals: Ints<L>,
    points: Ints<L>,
    anchors: Ints<L>,
    ends: Ints<L>,
}

impl<L: Lanes> Layouts<L> {
    /// As [`Head`] works them out for one.
    #[inline(always)]
    fn at<const D: usize>(words: &[f32], starts: Ints<L>) -> Self {
        let (heads, d) = (gather_word(words, starts), D as u32);
        let counts = heads & Head::COUNT;
        let points = starts + (1 + d) + Ints::splat(4).only(has(heads, Head::PARTS));
        let anchors = points + counts * (d + 2);
        let simplex = Ints::splat(2 * d).only(has(heads, Head::SIMPLEX));
        let ends = anchors + head_len::<D>() as u32 + counts * (d + 1) + simplex;
        Self { heads, normals: starts + 1, points, anchors, ends }
    }
}

#[inline(always)]
fn has<L: Lanes>(heads: Ints<L>, flag: u32) -> Mask<L> {
    (heads & flag).eq(flag)
}

impl<P, const D: usize> Follower<'_, P, D> {
    /// Follows the pairs at the first `len` positions, and adds those that are refused to `due`.
    #[inline(never)]
    fn follow_all<'p, L: Lanes>(
        &mut self,
        positions: &mut [u32; BATCH],
        len: usize,
        due: &mut PairSet,
    ) where
        P: Fn(u32) -> &'p Pose<D>,
    {
        let last = positions[len - 1];
        positions[len..len.next_multiple_of(LANES)].fill(last);
        let (entries, words, pose) = (self.entries, &mut *self.words, &self.pose);
        let (far, limits) = (self.far, [self.distance, self.margin]);
        L::enter(
            #[inline(always)]
            || {
                for first in (0..len).step_by(LANES) {
                    let block: &[u32; LANES] = array_at(positions, first);
                    let mut own = [&entries[0]; LANES];
                    for lane in 0..LANES {
                        own[lane] = &entries[block[lane] as usize];
                    }
                    let holds = follow_pairs::<L, D>(own, words, (pose, far), limits);
                    for lane in set_bits(!holds.bits() & first_lanes(len - first)) {
                        due.add(block[lane % LANES] as usize);
                    }
                }
            },
        );
    }
}

/// Rewrites the records of eight pairs, and gives the lanes in which all the manifolds hold.
#[inline(always)]
fn follow_pairs<'p, L: Lanes, const D: usize>(
    entries: [&Entry; LANES],
    words: &mut [f32],
    (pose, far): (&impl Fn(u32) -> &'p Pose<D>, Option<&[Wide<D>]>),
    limits: [f32; 2],
) -> Mask<L> {
    let mut a = Poses::<L, D>::load(
        #[inline(always)]
        |lane| pose(entries[lane].a),
    );
    let mut b = Poses::<L, D>::load(
        #[inline(always)]
        |lane| pose(entries[lane].b),
    );
    if let Some(positions) = far {
        let mut between = [[0.0; LANES]; D];
        for (lane, entry) in entries.into_iter().enumerate() {
            let own = (positions[entry.b as usize] - positions[entry.a as usize]).narrowed();
            (0..D).for_each(|k| between[k][lane] = own[k]);
        }
        for k in 0..D {
            (a.position[k], b.position[k]) = (Floats::zero(), Floats::new(between[k]));
        }
    }
    let starts = Ints::<L>::from_fn(
        #[inline(always)]
        |lane| entries[lane].at,
    );
    let status = Ints::<L>::from_fn(
        #[inline(always)]
        |lane| entries[lane].status(),
    );
    let impulses = starts + (status & 0xFFFF) - (status >> 16 & 0xFF) * D as u32;
    scatter(words, starts, columns(a.position, Floats::zero()), D);

    let (mut at, mut holds) = (starts + D as u32, !Mask::none());
    loop {
        let layouts = Layouts::at::<D>(words, at);
        // Only a forged snapshot has such a record.
        if (!has(layouts.heads, Head::ANCHORS)).any() {
            return Mask::none();
        }
        holds = holds & follow_manifolds(&layouts, [&a, &b], words, limits);
        let has_more = holds & !layouts.ends.eq(impulses);
        if !has_more.any() {
            return holds;
        }
        // A lane with fewer manifolds than others does its last again.
        at = has_more.select_ints(layouts.ends, at);
    }
}

/// A vector and then a number.
#[inline(always)]
fn columns<L: Lanes, const D: usize>(vector: Vectors<L, D>, number: Floats<L>) -> [Floats<L>; 4] {
    [vector[0], vector[1], if D == 2 { number } else { vector[D - 1] }, number]
}

#[inline(always)]
fn select_poses<L: Lanes, const D: usize>(
    mask: Mask<L>,
    yes: &Poses<L, D>,
    no: &Poses<L, D>,
) -> Poses<L, D> {
    let real = mask.select(yes.rotation.real, no.rotation.real);
    let imaginary = Vectors::select(mask, yes.rotation.imaginary, no.rotation.imaginary);
    let position = Vectors::select(mask, yes.position, no.position);
    Poses { position, rotation: Rotations { real, imaginary } }
}

/// Rewrites eight manifolds, and gives the lanes that hold.
#[inline(always)]
fn follow_manifolds<L: Lanes, const D: usize>(
    &Layouts { heads, normals, points, anchors, .. }: &Layouts<L>,
    [a, b]: [&Poses<L, D>; 2],
    words: &mut [f32],
    [distance, margin]: [f32; 2],
) -> Mask<L> {
    let is_flipped = has(heads, Head::FLIPPED);
    let (reference, incident) = (select_poses(is_flipped, b, a), select_poses(is_flipped, a, b));
    let (first, second) = (gather_four(words, anchors), gather_four(words, anchors + 4));
    let third = match D {
        2 => [second[2], second[3], first[3], first[3]],
        _ => gather_four(words, anchors + 8),
    };
    let (pivot, lever, radius) = (Vectors::<L, D>::read(&first), first[D], third[3]);
    let (of_reference, of_incident) = (reference.rotation.matrices(), incident.rotation.matrices());
    let between = incident.position - reference.position;

    let angle = angle_from(second, reference.rotation.relative(incident.rotation));
    let old_between =
        Vectors::select(lever.lt(0.0), -of_incident.rotate(pivot), of_reference.rotate(pivot));
    let drift = (between - old_between).length() + angle * lever.abs();

    let normal = of_reference.rotate(Vectors::read(&third));
    scatter(words, normals, columns(normal.negated_where(is_flipped), Floats::zero()), D);

    // A lane with fewer points than others does its last again.
    let (lasts, of_points) = ((heads & Head::COUNT) - 1, anchors + head_len::<D>() as u32);
    let (origin_of_a, mut least) = (between.only(is_flipped), Floats::splat(f32::INFINITY));
    for point in 0..2 * (D as u32 - 1) {
        let numbers = lasts.lesser(point);
        // In 2D the fourth word is not its own, but impulses always follow.
        let anchor = gather_four(words, of_points + numbers * (D as u32 + 1));
        let on_core = of_incident.rotate(Vectors::read(&anchor)) + between;
        let separation = normal.dot(on_core) - anchor[D];
        let offset = on_core - normal * (radius + separation * 0.5) - origin_of_a;
        scatter(words, points + numbers * (D as u32 + 2), columns(offset, separation), D + 1);
        least = separation.lesser(least);
        if numbers.eq(lasts).bits() == u8::MAX {
            break;
        }
    }
    let was_apart = !has(heads, Head::TOUCHES);
    drift.lt(distance) & least.le(margin) & (least.le(0.0) ^ was_apart)
}

/// About the angle from an `old` rotation, real part first, to a new one: its chord.
#[inline(always)]
fn angle_from<L: Lanes, const D: usize>(old: [Floats<L>; 4], new: Rotations<L, D>) -> Floats<L> {
    let new = [new.real, new.imaginary[0], new.imaginary[1], new.imaginary[D - 1]];
    let (mut apart, mut opposed) = (Floats::zero(), Floats::zero());
    for k in 0..2 * (D - 1) {
        let (difference, sum) = (new[k] - old[k], new[k] + old[k]);
        (apart, opposed) = (apart + difference * difference, opposed + sum * sum);
    }
    // A quaternion holds half the angle, and its negative is the same rotation.
    if D == 2 { apart.sqrt() } else { apart.lesser(opposed).sqrt() * 2.0 }
}
