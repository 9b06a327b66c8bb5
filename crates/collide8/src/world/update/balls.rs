//! The short way for two balls, which needs neither their rotations nor their shapes.

use collide8_batch::internal::buffer::reserved;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Ball, Moving, Part, Sweep};
use collide8_scalar::ball;
use collide8_scalar::internal::ball_manifold;

use super::outcomes::{JobPages, Outcomes, in_place};
use super::setting::Setting;
use crate::world::event::SweptContact;
use crate::world::state::Entry;
use crate::world::state::record::{overwrite_single, single_len, write_single};

/// Gives the entries at some positions their outcomes and the job's first records.
pub fn settle<const D: usize>(
    setting: &Setting<'_, D>,
    positions: &[u32],
    pages: &mut JobPages<'_>,
    outcomes: &mut Outcomes<D>,
) {
    match &setting.slots.far {
        None => settle_at(setting, positions, (pages, outcomes), |_, centers| centers),
        Some(far) => settle_at(setting, positions, (pages, outcomes), |entry, _| {
            [[0.0; D], far.between(entry.a, entry.b).0]
        }),
    }
}

/// `centers` gives those that a pair is tested at, given the positions in its poses.
#[inline(never)]
fn settle_at<const D: usize>(
    setting: &Setting<'_, D>,
    positions: &[u32],
    (pages, outcomes): (&mut JobPages<'_>, &mut Outcomes<D>),
    centers: impl Fn(&Entry, [[f32; D]; 2]) -> [[f32; D]; 2],
) {
    let (olds, margin) = (&outcomes.olds[..outcomes.entries.len()], setting.margin);
    let (bodies, entries) = (&setting.slots.bodies[..], &mut outcomes.entries[..]);
    outcomes.used = positions.len() * single_len::<D>();
    let records = reserved(&mut outcomes.words, outcomes.used).chunks_exact_mut(single_len::<D>());
    for ((&position, record), at) in
        positions.iter().zip(records).zip((0u32..).step_by(single_len::<D>()))
    {
        let entry = &mut entries[position as usize];
        let (a, b) = (&bodies[entry.a as usize], &bodies[entry.b as usize]);
        let [of_a, of_b] = centers(entry, [a.pose.position(), b.pose.position()]);
        let (a, b) =
            (Ball::new(of_a, a.shape_id.as_radius()), Ball::new(of_b, b.shape_id.as_radius()));
        let (normal, offset, separation) = ball_manifold(a, b);
        let (vectors, old) = ([a.center(), normal, offset], &olds[position as usize]);
        if (separation <= margin) & (old.len > 0)
            && overwrite_single(&mut pages.of(old).words[old.words()], vectors, separation)
        {
            entry.flags = in_place(separation <= 0.0);
            continue;
        }
        write_single(record, vectors, separation);
        let has_point = (separation <= margin) & !entry.has(Entry::SENSOR);
        (entry.at, entry.points) = (at * u32::from(has_point), has_point.into());
        entry.len = u16::from(has_point) * single_len::<D>() as u16;
        entry.flags |= Entry::TOUCHING * u8::from(separation <= 0.0);
    }
}

/// Where two balls of these radii first touch.
pub fn first_touch<const D: usize>(
    radii: [f32; 2],
    sweeps: [Sweep<D>; 2],
) -> Option<SweptContact<D>> {
    let [a, b] = [0, 1].map(|side| {
        let (start, end) = (sweeps[side].start().position(), sweeps[side].end().position());
        Moving::new(Ball::new(start, radii[side]), (Vector(end) - Vector(start)).0)
    });
    let hit = ball::cast(&a, &b, 1.0)?;
    Some(SweptContact {
        fraction: hit.fraction(),
        point: hit.point(),
        offset: hit.offset(),
        parts: [Part::WHOLE; 2],
        normal: hit.normal().unwrap_or([0.0; D]),
    })
}
