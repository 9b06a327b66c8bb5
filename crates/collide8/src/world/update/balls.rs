//! The short way for two balls, which needs neither their rotations nor their shapes.

use core::array::from_fn;

use collide8_batch::internal::buffer::{reserved, set_bits};
use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Ball, Moving, Part, Sweep};
use collide8_scalar::ball;
use collide8_scalar::internal::ball_manifold;

use super::outcomes::{JobPages, Outcomes, in_place};
use super::queues::{RUN, bits_of_run};
use super::setting::Setting;
use crate::world::event::SweptContact;
use crate::world::state::Entry;
use crate::world::state::record::{overwrite_single, single_len, write_single};

type Column = [f32; RUN];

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
    let (olds, margin) = (&outcomes.olds[..], setting.margin);
    let (bodies, entries) = (&setting.slots.bodies[..], &mut outcomes.entries[..]);
    let (words, mut used) = (reserved(&mut outcomes.words, positions.len() * single_len::<D>()), 0);
    let mut run = Run::<D>::ZERO;
    for positions in positions.chunks(RUN) {
        for (index, &position) in positions.iter().enumerate() {
            let entry = &entries[position as usize];
            let (a, b) = (&bodies[entry.a as usize], &bodies[entry.b as usize]);
            let centers = centers(entry, [a.pose.position(), b.pose.position()]);
            run.set(index, centers, [a.shape_id.as_radius(), b.shape_id.as_radius()]);
        }
        run.find_contacts(positions.len());
        let mut others = 0_u64;
        for (index, &position) in positions.iter().enumerate() {
            let lasts = (run.separations[index] <= margin) & (olds[position as usize].len > 0);
            others |= u64::from(!lasts) << index;
        }
        for index in set_bits(!others & bits_of_run(positions.len())) {
            let (position, separation) = (positions[index] as usize, run.separations[index]);
            let record = &mut pages.of(&olds[position]).words[olds[position].words()];
            if overwrite_single(record, run.vectors(index), separation) {
                entries[position].flags = in_place(separation <= 0.0);
            } else {
                others |= 1 << index;
            }
        }
        for index in set_bits(others) {
            let (entry, separation) =
                (&mut entries[positions[index] as usize], run.separations[index]);
            write_single(&mut words[used..], run.vectors(index), separation);
            let has_point = (separation <= margin) & !entry.has(Entry::SENSOR);
            (entry.at, entry.points) = (used as u32 * u32::from(has_point), has_point.into());
            entry.len = u16::from(has_point) * single_len::<D>() as u16;
            entry.flags |= Entry::TOUCHING * u8::from(separation <= 0.0);
            used += single_len::<D>();
        }
    }
    outcomes.used = used;
}

/// Pairs of balls and their contacts, in columns. A contact is a long chain through a root and a quotient,
/// and only a loop with nothing else in it overlaps those of many pairs.
struct Run<const D: usize> {
    centers: [[Column; D]; 2],
    radii: [Column; 2],
    normals: [Column; D],
    offsets: [Column; D],
    separations: Column,
}

impl<const D: usize> Run<D> {
    const ZERO: Self = Self {
        centers: [[[0.0; RUN]; D]; 2],
        radii: [[0.0; RUN]; 2],
        normals: [[0.0; RUN]; D],
        offsets: [[0.0; RUN]; D],
        separations: [0.0; RUN],
    };

    #[inline(always)]
    fn set(&mut self, index: usize, centers: [[f32; D]; 2], radii: [f32; 2]) {
        for side in 0..2 {
            (0..D).for_each(|k| self.centers[side][k][index] = centers[side][k]);
            self.radii[side][index] = radii[side];
        }
    }

    #[inline(never)]
    fn find_contacts(&mut self, len: usize) {
        for index in 0..len.next_multiple_of(4).min(RUN) {
            let ball =
                |side: usize| Ball::new(row(&self.centers[side], index), self.radii[side][index]);
            let (normal, offset, separation) = ball_manifold(ball(0), ball(1));
            for k in 0..D {
                (self.normals[k][index], self.offsets[k][index]) = (normal[k], offset[k]);
            }
            self.separations[index] = separation;
        }
    }

    /// The position of A, the normal and the offset.
    #[inline(always)]
    fn vectors(&self, index: usize) -> [[f32; D]; 3] {
        [row(&self.centers[0], index), row(&self.normals, index), row(&self.offsets, index)]
    }
}

#[inline(always)]
fn row<const D: usize>(columns: &[Column; D], index: usize) -> [f32; D] {
    from_fn(|k| columns[k][index % RUN])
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
