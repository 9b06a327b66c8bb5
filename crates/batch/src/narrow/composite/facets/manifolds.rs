//! From the points of the patches to manifolds in the world's axes.

use arrayvec::ArrayVec;
use collide8_geometry::internal::codec::{feature_id, feature_word};
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::results;
use collide8_geometry::{Manifold, Part};
use collide8_scalar::internal::{SKEW, contact_id, ranked_id};

use super::contact::Contact;
use super::patches::{MAX_PATCHES, Patch, Patches};
use super::points::Points;
use super::select::Selection;
use crate::buffer::array_at;
use crate::lanes::{Floats, Ints, LANES, Lanes, set_bits};
use crate::midphase::Prepared;
use crate::narrow::composite::body_core::Core;

/// The manifolds of one pair, the deepest first.
pub type Found<const D: usize> = ArrayVec<Manifold<D>, MAX_PATCHES>;

const MAX_POINTS: usize = 4 * MAX_PATCHES;

impl<L: Lanes, const D: usize> Selection<'_, L, D> {
    /// Replaces `found`. `None` if the general filter is needed.
    #[inline(always)]
    pub fn write(
        &mut self,
        level: &Prepared<D>,
        points: &mut Points<D>,
        found: &mut Found<D>,
    ) -> Option<()> {
        found.clear();
        if self.accepted.is_empty() {
            return Some(());
        }
        let patches = &mut Patches::new();
        self.group(level, patches)?;
        points.clear();
        if !matches!(self.body.core, Core::Point(_)) {
            self.find_points(patches, points)?;
        }
        if !points.is_empty() {
            self.reduce(patches, points);
        }
        self.place_in_world(level, patches, found);
        Some(())
    }

    /// Chooses for each patch a deepest point, and those that span the most area with it.
    #[inline(always)]
    fn reduce(&self, patches: &mut Patches<D>, points: &mut Points<D>) {
        L::enter(
            #[inline(always)]
            || {
                let (radius, reach) = (self.body.radius, self.body.reach);
                points.weigh::<L>(radius - self.accepted[0].contact.depth, reach);
                // On level ground all are as deep but for rounding, and one at the rim spans the most.
                let outside = Vector(SKEW).narrowed().resized() * (2.0 * reach);
                for (number, patch) in patches.iter_mut().enumerate() {
                    if patch.chosen.is_empty() {
                        let contact = &self.accepted[patch.deepest].contact;
                        let most = radius - contact.depth + 2.0 * self.tolerance(contact.place);
                        patch.chosen.push(match points.farthest::<L>(number, outside, most, 0.0) {
                            Some(point) => point,
                            None => self.deepest_point(contact),
                        });
                        points.span::<L>(number, contact.normal, 1e-3 * reach, &mut patch.chosen);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn place_in_world(&self, level: &Prepared<D>, patches: &mut Patches<D>, found: &mut Found<D>) {
        let (body, ids) = (self.body, &mut Ids::new());
        // From the position of A to that of the body.
        let shift =
            body.origins[usize::from(!body.is_flipped)].widened() - body.origins[0].widened();
        let skew = body.frame.unrotate(Vector(SKEW).narrowed().resized());
        for Patch { deepest, chosen, .. } in patches.iter_mut() {
            let contact = &self.accepted[*deepest].contact;
            if chosen.is_empty() {
                chosen.push(self.deepest_point(contact));
            }
            for point in &*chosen {
                let number = self.block(point.place).numbers[point.place.lane()];
                let id = contact_id::<D>(feature_id(point.id), [number, 0]);
                ids.push(feature_word(id), (point.on_core + contact.normal * body.reach).dot(skew));
            }
        }
        ids.number_repeats::<L>();

        let mut ids = ids.words.iter().map(|&word| feature_id(word));
        for Patch { deepest, chosen, .. } in &*patches {
            let contact @ &Contact { normal, depth, .. } = &self.accepted[*deepest].contact;
            let is_deeper = |a: usize, b: usize| chosen[b].separation < chosen[a].separation;
            let lowest = (1..chosen.len()).fold(0, |a, b| if is_deeper(a, b) { b } else { a });
            let points = chosen.iter().enumerate().zip(&mut ids).map(|((index, point), id)| {
                let separation = (point.separation - body.radius).greater(-depth);
                let separation = if index == lowest { -depth } else { separation };
                let middle = point.on_core - normal * (body.radius + 0.5 * separation);
                let offset = (body.frame.rotate(middle).widened() + shift).narrowed();
                (offset, separation, if body.is_flipped { id.flipped() } else { id })
            });
            let place = chosen[lowest].place;
            let mut parts = [Part::WHOLE; 2];
            parts[usize::from(body.is_flipped)] =
                level.part(self.block(place).numbers[place.lane()]);
            let manifold =
                results::manifold(self.normal_towards_b(contact), body.origins[0], points);
            found.push(results::with_parts(manifold, parts));
        }
    }

    /// In the world's axes. Adding zero clears the sign of a zero.
    #[inline(always)]
    fn normal_towards_b(&self, &Contact { place, normal, witness, .. }: &Contact<D>) -> Vector<D> {
        let (body, block, lane) = (self.body, self.block(place), place.lane());
        let normal = match witness {
            Some(_) => body.frame.rotate(normal),
            None => body.level_to_world(block.facets.level_front.lane(lane) * block.side(lane)),
        };
        normal * if body.is_flipped { -1.0 } else { 1.0 } + Vector::ZERO
    }
}

/// The ids of all the points of a pair, each with a key that follows where the point is.
struct Ids {
    words: [u32; MAX_POINTS],
    keys: [f32; MAX_POINTS],
    len: usize,
}

impl Ids {
    #[inline(always)]
    fn new() -> Self {
        Self { words: [0; MAX_POINTS], keys: [0.0; MAX_POINTS], len: 0 }
    }

    #[inline(always)]
    fn push(&mut self, word: u32, key: f32) {
        (self.words[self.len], self.keys[self.len]) = (word, key);
        self.len += 1;
    }

    /// One feature of the body can touch the level twice, as a corner does a floor and a wall. Such
    /// points are numbered in the order of their keys.
    #[inline(always)]
    fn number_repeats<L: Lanes>(&mut self) {
        if self.len < 2 {
            return;
        }
        let given = self.words;
        for first in (0..self.len).step_by(LANES) {
            let (words, keys) = (
                Ints::<L>::new(*array_at(&given, first)),
                Floats::new(*array_at(&self.keys, first)),
            );
            let (indices, mut ranks) =
                (Ints::counting_from(first as u32).to_floats(), Ints::splat(0));
            for (index, (&word, &key)) in given.iter().zip(&self.keys).take(self.len).enumerate() {
                let is_later = keys.gt(key) | keys.eq(key) & indices.gt(index as f32);
                ranks = ranks.tally(words.eq(word) & is_later);
            }
            for lane in set_bits((!ranks.eq(0)).bits()) {
                let word = &mut self.words[(first + lane) % MAX_POINTS];
                *word = feature_word(ranked_id(feature_id(*word), ranks.lane(lane)));
            }
        }
    }
}
