//! Snapshots that are damaged, and those that are damaged under a right hash.

use collide8::World;
use collide8::scalar::Dim;
use xxhash_rust::xxh3::xxh3_64;

use crate::draw::{Draw, Space};
use crate::worlds::Player;

/// Any bytes are an error, or a world that works.
pub fn snapshot(bytes: &[u8]) {
    let draw = &mut Draw::new(bytes);
    if draw.flag() {
        check::<3>(draw)
    } else {
        check::<2>(draw)
    }
    let (planar, spatial) = (World::<2>::from_snapshot(bytes), World::<3>::from_snapshot(bytes));
    assert!(planar.is_err() || spatial.is_err(), "a snapshot has one dimension");
}

fn check<const D: usize>(draw: &mut Draw<'_>)
where
    Dim<D>: Space<D>,
{
    let mut player = Player::<D>::default();
    (0..draw.byte() % 16).for_each(|_| player.step(draw));
    let whole = player.world.snapshot().expect("no shape is custom");
    let mut bytes = whole.clone();
    let (hashed, _) = bytes.split_last_chunk_mut::<8>().expect("it ends with its hash");
    let words = hashed.as_chunks_mut::<4>().0;
    while !draw.is_spent() {
        let place = usize::from(u16::from_le_bytes([draw.byte(), draw.byte()])) % words.len();
        let word = match draw.byte() {
            bit @ 0..32 => u32::from_le_bytes(words[place]) ^ 1 << bit,
            32..64 => draw.word(),
            small => u32::from(small % 16),
        };
        words[place] = word.to_le_bytes();
    }
    assert_eq!(World::<D>::from_snapshot(&bytes).is_ok(), bytes == whole, "damage went unseen");

    let (hashed, hash) = bytes.split_last_chunk_mut::<8>().expect("it ends with its hash");
    *hash = xxh3_64(hashed).to_le_bytes();
    let Ok(mut world) = World::<D>::from_snapshot(&bytes) else { return };
    let _ = world.update();
    for handle in world.handles().collect::<Vec<_>>() {
        world
            .contacts_of(handle)
            .expect("the handle is live")
            .for_each(|pair| _ = pair.separation());
        world.remove(handle).expect("the handle is live");
    }
    world.update().expect("no pairs are left");
    assert_eq!(world.contacts().count(), 0);
    World::<D>::from_snapshot(&world.snapshot().expect("it is empty")).expect("it is whole");
}
