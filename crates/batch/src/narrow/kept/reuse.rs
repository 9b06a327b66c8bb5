//! Bringing manifolds up to date from their [anchors](super::anchors), eight at a time.
//!
//! A manifold is refused if its pair has drifted too far, or if its deepest point has crossed zero or
//! the margin. So events, and the end of a contact, are always decided by a query.

use core::hint::select_unpredictable;

use collide8_geometry::Pose;

use super::anchors::head_len;
use super::cull::{PairSet, Verdicts};
use super::entry::Entry;
use super::record::Head;
use crate::buffer::{array_at, first_lanes};
use crate::lanes::{Floats, InstructionSet, Ints, LANES, Lanes, Rows, Task, Vectors, set_bits};
use crate::narrow::block::Poses;

/// What [`reuse`] works on.
pub struct Reuse<'a, P> {
    /// The pairs.
    pub entries: &'a [Entry],
    /// Their records.
    pub words: &'a mut [u32],
    /// Gives the pose of a slot.
    pub pose: P,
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
    task: Reuse<'_, impl Fn(u32) -> &'p Pose<D>>,
) {
    set.run(InLanes(task));
}

struct InLanes<'a, P, const D: usize>(Reuse<'a, P>);

/// One manifold, with the places of its normal, points and anchors among the words.
#[derive(Clone, Copy)]
struct Item<'p, const D: usize> {
    reference: &'p Pose<D>,
    incident: &'p Pose<D>,
    head: Head,
    normal: u32,
    points: u32,
    anchors: u32,
    /// That of its pair.
    position: u32,
}

impl<'p, const D: usize, P: Fn(u32) -> &'p Pose<D>> Task for InLanes<'_, P, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        const BATCH: usize = 8 * LANES;
        let Reuse { entries, words, pose, distance, margin, verdicts } = self.0;
        let Verdicts { due, reusable, .. } = verdicts;
        due.remove_all(reusable);
        let nowhere = &Pose::IDENTITY;
        let (head, normal, points, anchors, position) = Default::default();
        let blank =
            Item { reference: nowhere, incident: nowhere, head, normal, points, anchors, position };
        let (mut items, mut len) = ([blank; BATCH], 0);
        let flush = |items: &mut [Item<'_, D>; BATCH], len: usize, words: &mut _, due: &mut _| {
            let last = items[len - 1];
            items[len..len.next_multiple_of(LANES)].fill(last);
            follow_all::<L, D>(items, len, words, [distance, margin], due);
        };
        reusable.for_each(
            #[inline(always)]
            |position| {
                let entry = &entries[position];
                let (a, b, start) = (pose(entry.a), pose(entry.b), entry.at as usize);
                words[start..start + D].copy_from_slice(&a.position().map(f32::to_bits));
                let end = start + usize::from(entry.len) - D * usize::from(entry.points);
                let mut at = start + D;
                while at < end {
                    let head = Head(words[at]);
                    if !head.has(Head::ANCHORS) {
                        return due.add(position);
                    }
                    let is_flipped = head.has(Head::FLIPPED);
                    items[len % BATCH] = Item {
                        reference: select_unpredictable(is_flipped, b, a),
                        incident: select_unpredictable(is_flipped, a, b),
                        head,
                        normal: at as u32 + 1,
                        points: (at + head.points_start::<D>()) as u32,
                        anchors: (at + head.anchors_start::<D>()) as u32,
                        position: position as u32,
                    };
                    (len, at) = (len + 1, at + head.len::<D>());
                    if len == BATCH {
                        flush(&mut items, core::mem::take(&mut len), words, due);
                    }
                }
            },
        );
        if len > 0 {
            flush(&mut items, len, words, due);
        }
    }
}

/// Follows the first `len` items, whose last block is padded.
#[inline(never)]
fn follow_all<L: Lanes, const D: usize>(
    items: &[Item<'_, D>],
    len: usize,
    words: &mut [u32],
    limits: [f32; 2],
    due: &mut PairSet,
) {
    let words: &mut [f32] = bytemuck::cast_slice_mut(words);
    L::enter(
        #[inline(always)]
        || {
            for first in (0..len).step_by(LANES) {
                let block = array_at(items, first);
                let holds = follow::<L, D>(block, words, limits);
                for lane in set_bits(!holds & first_lanes(len - first)) {
                    due.add(block[lane % LANES].position as usize);
                }
            }
        },
    );
}

/// Rewrites eight manifolds, and gives a bit for each that holds.
#[inline(always)]
fn follow<L: Lanes, const D: usize>(
    items: &[Item<'_, D>; LANES],
    words: &mut [f32],
    [distance, margin]: [f32; 2],
) -> u8 {
    let reference = Poses::<L, D>::load(
        #[inline(always)]
        |lane| items[lane].reference,
    );
    let incident = Poses::<L, D>::load(
        #[inline(always)]
        |lane| items[lane].incident,
    );
    let heads = Ints::<L>::from_fn(
        #[inline(always)]
        |lane| items[lane].head.0,
    );
    let rows = Rows::from_fn(
        #[inline(always)]
        |lane| &words[items[lane].anchors as usize..][..head_len::<D>()],
    );
    let (first, second) = (rows.four::<L>(0), rows.four::<L>(4));
    let third = if D == 2 { [second[2], second[3], first[3], first[3]] } else { rows.four(8) };
    let (pivot, lever, radius) = (Vectors::<L, D>::read(&first), first[D], third[3]);
    let (of_reference, of_incident) = (reference.rotation.matrices(), incident.rotation.matrices());
    let between = incident.position - reference.position;

    let turn = reference.rotation.relative(incident.rotation);
    let turn = [turn.real, turn.imaginary[0], turn.imaginary[1], turn.imaginary[D - 1]];
    let (mut apart, mut opposed) = (Floats::zero(), Floats::zero());
    for k in 0..2 * (D - 1) {
        let (difference, sum) = (turn[k] - second[k], turn[k] + second[k]);
        (apart, opposed) = (apart + difference * difference, opposed + sum * sum);
    }
    // A quaternion holds half the angle, and its negative is the same rotation.
    let angle = if D == 2 { apart.sqrt() } else { apart.lesser(opposed).sqrt() * 2.0 };
    let old_between =
        Vectors::select(lever.lt(0.0), -of_incident.rotate(pivot), of_reference.rotate(pivot));
    let drift = (between - old_between).length() + angle * lever.abs();

    let is_flipped = !(heads & Head::FLIPPED).eq(0);
    let normal = of_reference.rotate(Vectors::read(&third));
    let from_a = normal.negated_where(is_flipped);
    let normals = Floats::to_rows([from_a[0], from_a[1], from_a[D - 1], from_a[0]]);
    for lane in 0..LANES {
        words[items[lane].normal as usize..][..D].copy_from_slice(&normals[lane][..D]);
    }

    // A lane with fewer points than others does its last again.
    let lasts = (heads & Head::COUNT) - 1;
    let (origin_of_a, mut least) = (between.only(is_flipped), Floats::splat(f32::INFINITY));
    for point in 0..2 * (D as u32 - 1) {
        let numbers = lasts.lesser(point).to_array();
        // In 2D the fourth word is not its own, but impulses always follow.
        let anchor = Rows::from_fn(
            #[inline(always)]
            |lane| {
                let own = head_len::<D>() + numbers[lane] as usize * (D + 1);
                array_at::<_, 4>(words, items[lane].anchors as usize + own)
            },
        )
        .four::<L>(0);
        let on_core = of_incident.rotate(Vectors::read(&anchor)) + between;
        let separation = normal.dot(on_core) - anchor[D];
        let offset = on_core - normal * (radius + separation * 0.5) - origin_of_a;
        let third = if D == 2 { separation } else { offset[D - 1] };
        let rows = Floats::to_rows([offset[0], offset[1], third, separation]);
        for lane in 0..LANES {
            let at = items[lane].points as usize + numbers[lane] as usize * (D + 2);
            words[at..][..D + 1].copy_from_slice(&rows[lane][..D + 1]);
        }
        least = separation.lesser(least);
        if lasts.lesser(point).eq(lasts).bits() == u8::MAX {
            break;
        }
    }
    let was_apart = (heads & Head::TOUCHES).eq(0);
    (drift.lt(distance) & least.le(margin) & (least.le(0.0) ^ was_apart)).bits()
}
