//! A contact's manifolds as words, of which two balls take a third of what a `Manifold` would.
//!
//! A record is A's position, the manifolds, and `D` impulses for each point. A manifold is its number
//! of points, its normal, its parts if it has any, and each point's offset, separation and id.

use core::array::from_fn;

use collide8_geometry::internal::codec::{feature_id, feature_word, part_of_words, part_words};
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results::{Moved, Placing, manifold};
use collide8_geometry::{Manifold, Part};

use super::pages::Entry;

/// Beside a manifold's number of points, that its parts follow the normal.
const HAS_PARTS: u32 = 8;

/// The most points in a record.
pub const MOST_POINTS: usize = 4 * collide8_scalar::Manifolds::<3>::MAX;

/// The words in the record of one point on convex shapes.
pub const fn single_len<const D: usize>() -> usize {
    4 * D + 3
}

/// Writes the record of one point between two vertices.
#[inline(always)]
pub fn write_single<const D: usize>(
    words: &mut [u32],
    [origin, normal, offset]: [[f32; D]; 3],
    separation: f32,
) {
    let words = &mut words[..single_len::<D>()];
    for k in 0..D {
        words[k] = origin[k].to_bits();
        words[D + 1 + k] = normal[k].to_bits();
        words[2 * D + 1 + k] = offset[k].to_bits();
        words[3 * D + 3 + k] = 0;
    }
    (words[D], words[3 * D + 1], words[3 * D + 2]) = (1, separation.to_bits(), 0);
}

/// The most words that `write` needs for so many manifolds.
pub const fn most_words<const D: usize>(manifolds: usize) -> usize {
    D + manifolds * (D + 5 + 4 * (2 * D + 2))
}

/// Writes the record of some manifolds, whose offsets are from `origin`, at the start of `words`. It
/// gives `entry` its length and its points, and says whether it touches.
#[inline(always)]
pub fn write<const D: usize>(
    words: &mut [u32],
    entry: &mut Entry,
    origin: [f32; D],
    manifolds: &[Manifold<D>],
) {
    let (mut len, mut points, mut touches) = (0, 0, false);
    let mut put = |some: &[u32]| {
        words[len..len + some.len()].copy_from_slice(some);
        len += some.len();
    };
    put(&origin.map(f32::to_bits));
    for manifold in manifolds {
        let parts = [manifold.part_a(), manifold.part_b()];
        let has_parts = parts != [Part::WHOLE; 2];
        put(&[manifold.len() as u32 | (HAS_PARTS * u32::from(has_parts))]);
        put(&manifold.normal().map(f32::to_bits));
        if has_parts {
            put(parts.map(part_words).as_flattened());
        }
        for point in manifold.points() {
            put(&point.offset().map(f32::to_bits));
            put(&[point.separation().to_bits(), feature_word(point.id())]);
            touches |= point.separation() <= 0.0;
        }
        points += manifold.len();
    }
    // Zeros for four points at a time, of which the next record writes over the spare ones.
    (0..manifolds.len()).for_each(|i| words[len + 4 * D * i..][..4 * D].fill(0));
    (entry.len, entry.points) = ((len + D * points) as u16, points as u8);
    entry.flags |= Entry::TOUCHING * u8::from(touches);
}

/// One contact's words.
#[derive(Clone, Copy)]
pub struct Record<'a, const D: usize> {
    /// Empty without manifolds.
    origin: &'a [u32],
    manifolds: &'a [u32],
    pub impulses: &'a [[f32; D]],
}

impl<'a, const D: usize> Record<'a, D> {
    #[inline]
    pub fn new(words: &'a [u32], entry: &Entry) -> Self {
        let words = &words[entry.words()];
        let (rest, impulses) = words.split_at(words.len() - D * usize::from(entry.points));
        let (origin, manifolds) = rest.split_at(D.min(rest.len()));
        Self { origin, manifolds, impulses: bytemuck::cast_slice(impulses).as_chunks().0 }
    }

    #[inline]
    pub fn manifolds(self) -> impl Iterator<Item = Manifold<D>> + Clone + 'a {
        self.split().map(move |(head, points)| {
            let origin = vector(self.origin);
            let points = points
                .chunks_exact(D + 2)
                .map(|point| (vector(point), f32::from_bits(point[D]), feature_id(point[D + 1])));
            let whole = manifold(vector(head), origin, points);
            let [a, b, c, d] = head[D..] else { return whole };
            let parts = [[a, b], [c, d]].map(part_of_words);
            // Adding a negative zero changes no bit.
            whole.moved(Placing { origin, shift: -Vector::ZERO, parts })
        })
    }

    /// The feature id of each point.
    #[inline]
    pub fn ids(self) -> impl Iterator<Item = u32> + 'a {
        self.split().flat_map(|(_, points)| points.chunks_exact(D + 2).map(|point| point[D + 1]))
    }

    /// Each manifold's normal with its parts, and its points.
    #[inline]
    fn split(self) -> impl Iterator<Item = (&'a [u32], &'a [u32])> + Clone {
        let mut rest = self.manifolds;
        core::iter::from_fn(move || {
            let count = *rest.split_off_first()?;
            let head = rest.split_off(..if count & HAS_PARTS == 0 { D } else { D + 4 })?;
            Some((head, rest.split_off(..((count & !HAS_PARTS) as usize).checked_mul(D + 2)?)?))
        })
    }
}

/// Whether `entry`'s record, which is within `words`, has the form that `write` gives.
pub fn is_sound<const D: usize>(words: &[u32], entry: &Entry) -> bool {
    let (len, points) = (usize::from(entry.len), usize::from(entry.points));
    if points == 0 || points > MOST_POINTS || len < D + D * points {
        return len == 0 && points == 0;
    }
    let (record, mut words_read, mut points_read) = (Record::<D>::new(words, entry), 0, 0);
    let are_sound = record.split().all(|(head, points)| {
        words_read += 1 + head.len() + points.len();
        points_read += points.len() / (D + 2);
        (1..=4).contains(&(points.len() / (D + 2)))
    });
    are_sound && words_read == record.manifolds.len() && points_read == points
}

/// The impulses in `entry`'s record.
#[inline]
pub fn impulses_mut<'a, const D: usize>(words: &'a mut [u32], entry: &Entry) -> &'a mut [[f32; D]] {
    let end = entry.words().end;
    bytemuck::cast_slice_mut(&mut words[end - D * usize::from(entry.points)..end]).as_chunks_mut().0
}

/// Gives each point of `entry` the impulses of an `old` point with its id. None is given twice.
#[inline]
pub fn carry_impulses<const D: usize>(old: Record<'_, D>, words: &mut [u32], entry: &Entry) {
    let mut sources = [None; MOST_POINTS];
    let mut taken = 0u64;
    for (source, id) in sources.iter_mut().zip(Record::<D>::new(words, entry).ids()) {
        *source = (0u8..)
            .zip(old.ids())
            .position(|(i, old_id)| old_id == id && taken >> i & 1 == 0)
            .map(|i| i as u8);
        taken |= source.map_or(0, |i| 1 << i);
    }
    for (impulses, source) in impulses_mut::<D>(words, entry).iter_mut().zip(sources) {
        *impulses = source.map_or([0.0; D], |i| old.impulses[usize::from(i)]);
    }
}

#[inline(always)]
fn vector<const D: usize>(words: &[u32]) -> Vector<D> {
    Vector(from_fn(|k| f32::from_bits(words[k])))
}
