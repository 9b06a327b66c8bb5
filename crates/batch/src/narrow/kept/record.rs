//! A contact's manifolds as words, of which two balls take a third of what a `Manifold` would.
//!
//! A record is A's position, the manifolds, and `D` impulses for each point. A manifold is its head,
//! its normal, its parts, each point's offset, separation and id, its anchors and its simplex. The head
//! says whether it has parts, anchors and a simplex.

use core::array::from_fn;

use collide8_geometry::internal::codec::{feature_id, feature_word, part_of_words, part_words};
use collide8_geometry::internal::math::Vector;
use collide8_geometry::internal::results::{
    CacheFields, Moved, Placing, all_points, cache_fields, manifold, origin_of, pair_cache,
};
use collide8_geometry::{Manifold, PairCache, Part};

use super::anchors::{Member, anchors_len, write_anchors};
use super::entry::Entry;

/// The first word of a manifold: its number of points, and some flags.
#[derive(Clone, Copy, Default)]
pub(super) struct Head(pub u32);

impl Head {
    pub const COUNT: u32 = 7;
    pub const PARTS: u32 = 1 << 3;
    pub const ANCHORS: u32 = 1 << 4;
    /// With anchors, that B is the reference.
    pub const FLIPPED: u32 = 1 << 5;
    /// With anchors, that the deepest point touches.
    pub const TOUCHES: u32 = 1 << 6;
    /// It ends with the vertices of GJK's last simplex, that of A in the high half, and its direction.
    pub const SIMPLEX: u32 = 1 << 7;

    #[inline(always)]
    pub const fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline(always)]
    const fn count(self) -> usize {
        (self.0 & Self::COUNT) as usize
    }

    #[inline(always)]
    pub const fn points_start<const D: usize>(self) -> usize {
        1 + D + 4 * self.has(Self::PARTS) as usize
    }

    #[inline(always)]
    pub const fn anchors_start<const D: usize>(self) -> usize {
        self.points_start::<D>() + self.count() * (D + 2)
    }

    /// The words of the whole manifold.
    #[inline(always)]
    pub const fn len<const D: usize>(self) -> usize {
        self.anchors_start::<D>()
            + anchors_len::<D>(self.count()) * self.has(Self::ANCHORS) as usize
            + 2 * D * self.has(Self::SIMPLEX) as usize
    }
}

/// An empty slot of a simplex.
const NO_VERTICES: u32 = u32::MAX;

/// The most points in a record.
pub const MOST_POINTS: usize = 4 * collide8_scalar::Manifolds::<3>::MAX;

/// The words in the record of one point on convex shapes.
pub const fn single_len<const D: usize>() -> usize {
    4 * D + 3
}

/// Writes the record of one point between two vertices.
#[inline(always)]
pub fn write_single<const D: usize>(words: &mut [u32], vectors: [[f32; D]; 3], separation: f32) {
    let words = &mut words[..single_len::<D>()];
    write_point(words, vectors, separation);
    // The head: one point, and no flags.
    words[D] = 1;
    // The id and the impulses.
    words[3 * D + 2..].fill(0);
}

/// Writes such a point over an old `record`, if that is of the same kind, and says whether it was. The
/// impulses stay.
#[inline(always)]
pub fn overwrite_single<const D: usize>(
    record: &mut [u32],
    vectors: [[f32; D]; 3],
    separation: f32,
) -> bool {
    let is_alike = record.len() == single_len::<D>() && record[D] == 1 && record[3 * D + 2] == 0;
    if is_alike {
        write_point(record, vectors, separation);
    }
    is_alike
}

#[inline(always)]
fn write_point<const D: usize>(
    words: &mut [u32],
    [origin, normal, offset]: [[f32; D]; 3],
    separation: f32,
) {
    for k in 0..D {
        words[k] = origin[k].to_bits();
        words[D + 1 + k] = normal[k].to_bits();
        words[2 * D + 1 + k] = offset[k].to_bits();
    }
    words[3 * D + 1] = separation.to_bits();
}

/// The most words that [`write`] needs for so many manifolds.
pub const fn most_words<const D: usize>(manifolds: usize) -> usize {
    let each = Head(Head::PARTS | Head::ANCHORS | Head::SIMPLEX | 4).len::<D>();
    D + manifolds * (each + 4 * D)
}

/// The most words in the record of a convex pair, with or without anchors.
pub const fn convex_len<const D: usize>(has_anchors: bool) -> usize {
    let points = 2 * (D - 1);
    let head = Head(points as u32 | Head::SIMPLEX | if has_anchors { Head::ANCHORS } else { 0 });
    D + head.len::<D>() + D * points
}

/// What a record keeps for later updates, besides its manifolds.
#[derive(Clone, Copy)]
pub struct Memory<'a, const D: usize> {
    /// A and B, if the manifolds are to be reused.
    pub members: Option<&'a [Member<'a, D>; 2]>,
    /// Where the search on a convex pair ended.
    pub cache: Option<&'a PairCache<D>>,
}

impl<'a, const D: usize> Memory<'a, D> {
    /// The cache, unless no search has filled it.
    #[inline(always)]
    fn simplex(self) -> Option<&'a CacheFields<D>> {
        self.cache.map(cache_fields).filter(|cache| cache.direction != Vector::ZERO)
    }
}

/// Writes the manifold of a convex pair over its old `record`, if that has the same form, and says
/// whether it touches. The impulses stay where they are, so if it `has_impulses` the ids must match.
#[inline(always)]
pub fn overwrite<const D: usize>(
    record: &mut [u32],
    has_impulses: bool,
    manifold: &Manifold<D>,
    memory: Memory<'_, D>,
) -> Option<bool> {
    let head = Head(
        manifold.len() as u32 & Head::COUNT
            | (Head::ANCHORS * u32::from(memory.members.is_some()))
            | (Head::SIMPLEX * u32::from(memory.simplex().is_some())),
    );
    let is_alike = record.len() == D + head.len::<D>() + D * head.count()
        && record[D] & !(Head::FLIPPED | Head::TOUCHES) == head.0;
    if !is_alike {
        return None;
    }
    let (origin, words) = record.split_at_mut(D);
    if has_impulses {
        let old = words[head.points_start::<D>()..head.anchors_start::<D>()].chunks_exact(D + 2);
        let (_, _, ids) = all_points(manifold);
        if old.zip(ids).any(|(point, &id)| point[D + 1] != feature_word(id)) {
            return None;
        }
    }
    origin.copy_from_slice(&origin_of(manifold).0.map(f32::to_bits));
    let (_, touches) = write_manifold(words, (manifold, [Part::WHOLE; 2]), memory);
    Some(touches)
}

/// Writes the record of some manifolds, whose offsets are from `origin`, at the start of `words`. It
/// gives `entry` its length and its points, and sets its `TOUCHING` flag if one touches.
#[inline(always)]
pub fn write<const D: usize>(
    words: &mut [u32],
    entry: &mut Entry,
    (origin, manifolds): ([f32; D], &[Manifold<D>]),
    memory: Memory<'_, D>,
) {
    words[..D].copy_from_slice(&origin.map(f32::to_bits));
    let (mut len, mut points, mut touches) = (D, 0, false);
    for manifold in manifolds {
        let with_parts = (manifold, [manifold.part_a(), manifold.part_b()]);
        let (head, own_touches) = write_manifold(&mut words[len..], with_parts, memory);
        (len, points, touches) =
            (len + head.len::<D>(), points + head.count(), touches | own_touches);
    }
    // Zeros for four points at a time, of which the next record writes over the spare ones.
    (0..manifolds.len()).for_each(|i| words[len + 4 * D * i..][..4 * D].fill(0));
    (entry.len, entry.points) = ((len + D * points) as u16, points as u8);
    entry.flags |= Entry::TOUCHING * u8::from(touches);
}

/// Writes a manifold. It gives the head, and whether the manifold touches.
#[inline(always)]
fn write_manifold<const D: usize>(
    words: &mut [u32],
    (manifold, parts): (&Manifold<D>, [Part; 2]),
    memory: Memory<'_, D>,
) -> (Head, bool) {
    let (mut head, mut touches) = (Head(manifold.len() as u32 & Head::COUNT), false);
    words[1..=D].copy_from_slice(&manifold.normal().map(f32::to_bits));
    if parts != [Part::WHOLE; 2] {
        words[1 + D..][..4].copy_from_slice(parts.map(part_words).as_flattened());
        head.0 |= Head::PARTS;
    }
    let (offsets, separations, ids) = all_points(manifold);
    let places = &mut words[head.points_start::<D>()..head.anchors_start::<D>()];
    // The number of points cannot be predicted, so the last is written again for each that is missing.
    for i in (0..2 * (D - 1)).map(|i| i.min(head.count().wrapping_sub(1))) {
        let point = &mut places[i * (D + 2)..][..D + 2];
        point[..D].copy_from_slice(&offsets[i].0.map(f32::to_bits));
        (point[D], point[D + 1]) = (separations[i].to_bits(), feature_word(ids[i]));
        touches |= separations[i] <= 0.0;
    }
    if let Some(members) = memory.members {
        let is_flipped = write_anchors(&mut words[head.anchors_start::<D>()..], members, manifold);
        head.0 |= Head::ANCHORS
            | (Head::FLIPPED * u32::from(is_flipped))
            | (Head::TOUCHES * u32::from(touches));
    }
    if let Some(cache) = memory.simplex() {
        let simplex = &mut words[head.len::<D>()..][..2 * D];
        for (slot, [of_a, of_b]) in cache.vertices.into_iter().enumerate() {
            let is_filled = slot < cache.count as usize;
            simplex[slot] = if is_filled { of_a << 16 | of_b & 0xFFFF } else { NO_VERTICES };
        }
        simplex[D..].copy_from_slice(&cache.direction.0.map(f32::to_bits));
        head.0 |= Head::SIMPLEX;
    }
    words[0] = head.0;
    (head, touches)
}

/// Where the last search on `entry`'s pair ended, if its record has that.
#[inline]
pub fn cache_of<const D: usize>(words: &[u32], entry: &Entry) -> PairCache<D> {
    let record = &words[entry.words()];
    let head = Head(record.get(D).copied().unwrap_or(0));
    if !head.has(Head::SIMPLEX) {
        return PairCache::default();
    }
    let (ids, direction) = record[head.len::<D>() - D..][..2 * D].split_at(D);
    pair_cache(CacheFields {
        count: ids.iter().map(|&id| u32::from(id != NO_VERTICES)).sum(),
        vertices: from_fn(|slot| [ids[slot] >> 16, ids[slot] & 0xFFFF]),
        direction: vector(direction),
    })
}

/// One contact's words.
#[derive(Clone, Copy)]
pub struct Record<'a, const D: usize> {
    /// Empty without manifolds.
    origin: &'a [u32],
    manifolds: &'a [u32],
    /// Those of each point.
    pub impulses: &'a [[f32; D]],
}

impl<'a, const D: usize> Record<'a, D> {
    /// The record of `entry`, which is within `words`.
    #[inline]
    pub fn new(words: &'a [u32], entry: &Entry) -> Self {
        let words = &words[entry.words()];
        let (rest, impulses) = words.split_at(words.len() - D * usize::from(entry.points));
        let (origin, manifolds) = rest.split_at(D.min(rest.len()));
        Self { origin, manifolds, impulses: bytemuck::cast_slice(impulses).as_chunks().0 }
    }

    /// Its manifolds.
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
            let head = Head(*rest.first()?);
            let own = rest.split_off(..head.len::<D>())?;
            Some(own[1..head.anchors_start::<D>()].split_at(head.points_start::<D>() - 1))
        })
    }
}

/// Whether `entry`'s record, which is within `words`, has the form that `write` gives.
pub fn is_sound<const D: usize>(words: &[u32], entry: &Entry) -> bool {
    let (len, points) = (usize::from(entry.len), usize::from(entry.points));
    if points == 0 || points > MOST_POINTS || len < D + D * points {
        return len == 0 && points == 0;
    }
    let (mut rest, mut points_read) = (Record::<D>::new(words, entry).manifolds, 0);
    while let Some(head) = rest.first().copied().map(Head) {
        let is_known = head.0 < 2 * Head::SIMPLEX && (1..=4).contains(&head.count());
        if !is_known || rest.split_off(..head.len::<D>()).is_none() {
            return false;
        }
        points_read += head.count();
    }
    points_read == points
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
