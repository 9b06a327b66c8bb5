//! A hash of the state, made of the hashes of its parts. Those of resting parts are kept.

use arrayvec::ArrayVec;
use collide8_batch::internal::buffer::set_bits;
use collide8_geometry::internal::codec::Sink;
use xxhash_rust::xxh3::xxh3_64;

use super::{bodies, far, rules, write};
use crate::world::digest::Hasher;
use crate::world::state::{RigidBody, Rule, Slots, State};

/// The bytes of one slot.
struct SlotBytes(ArrayVec<u8, 192>);

impl Sink for SlotBytes {
    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8]) {
        self.0.try_extend_from_slice(bytes).expect("a slot fits, with a digest for its shape");
    }
}

pub fn checksum<const D: usize>(state: &State<D>) -> u64 {
    let (mut hasher, slots) = (Hasher::default(), &state.slots);
    write::settings(&mut hasher, state);
    hasher.word(slots.len() as u32);
    let of_chunks = (0..slots.len().div_ceil(64)).map(|chunk| of_chunk(slots, chunk));
    hasher.long(of_chunks.fold(0, u64::wrapping_add));
    write::free_slots(&mut hasher, slots);
    hasher.word(state.pages.count as u32);
    for page in state.pages.pages.iter().filter(|page| page.summary.contacts > 0) {
        hasher.long(page.version.hash(|| hash_of(|hasher| write::page(hasher, page))));
    }
    write::ending(&mut hasher, state);
    // A world without rules hashes nothing for them, whether or not it once had some.
    if let sum @ 1.. = slots.rules.of_slots.hash(of_rule) {
        hasher.long(sum);
    }
    bodies::write_around(&mut hasher, slots, |hasher| {
        hasher.long(slots.rules.bodies.table.hash(of_body))
    });
    rules::write_passages(&mut hasher, slots);
    far::write(&mut hasher, slots);
    hasher.0.digest()
}

fn of_body<const D: usize>(row: u32, body: &RigidBody<D>) -> u64 {
    hash_of(|hasher| {
        hasher.word(row);
        bodies::write_body(hasher, body);
    })
}

fn of_rule<const D: usize>(slot: u32, rule: &Rule<D>) -> u64 {
    if !rules::is_saved(rule) { 0 } else { hash_of(|hasher| rules::write_rule(hasher, slot, rule)) }
}

/// A sum does not depend on which slots are active, so neither does the checksum.
#[inline]
fn of_chunk<const D: usize>(slots: &Slots<D>, chunk: usize) -> u64 {
    let all = u64::MAX >> (64 - (slots.len() - 64 * chunk).min(64));
    let (active, changed) = (slots.chunks.active[chunk], slots.changes.words()[chunk]);
    if changed & !active != 0 {
        return of_slots(slots, chunk, all);
    }
    let of_rest = slots.chunks.versions[chunk].hash(|| of_slots(slots, chunk, all & !active));
    if active == 0 { of_rest } else { of_rest.wrapping_add(of_slots(slots, chunk, active)) }
}

#[inline(never)]
fn of_slots<const D: usize>(slots: &Slots<D>, chunk: usize, bits: u64) -> u64 {
    let of_slot = |slot: usize| {
        let mut bytes = SlotBytes(ArrayVec::new());
        bytes.word(slot as u32);
        write::slot(&mut bytes, slots, slot, &mut |bytes, shape_id| {
            bytes.bytes(&slots.shapes.digests(shape_id).whole.to_le_bytes())
        });
        xxh3_64(&bytes.0)
    };
    set_bits(bits).map(|bit| of_slot(64 * chunk + bit)).fold(0, u64::wrapping_add)
}

fn hash_of(write: impl FnOnce(&mut Hasher)) -> u64 {
    let mut hasher = Hasher::default();
    write(&mut hasher);
    hasher.0.digest()
}
