//! Each batch kernel in each mode, beside a plain loop over the scalar crate with the same output.

mod case;
mod outputs;
mod samples;

use collide8::scalar::{aabb, ball};
use collide8::{Aabb, Ball, Batch, BitMask, Contacts, Hits, Meets, Moving, Ray};

pub use case::KernelCase;
use case::{Mode, case};
use outputs::Output;
pub use outputs::TESTS;
use samples::Sample;

/// Every case of one dimension with its name, such as "2d ball-box mask zip".
pub fn cases<const D: usize>() -> Vec<(String, Box<dyn KernelCase>)> {
    // Being generic, the cases are compiled only by the crates that run them.
    Cases::<D>::all()
}

const SHAPE_MODES: [Mode; 4] =
    [Mode::Zip, Mode::OneToMany, Mode::IndexedColumns, Mode::IndexedSlices];
const RAY_MODES: [Mode; 4] =
    [Mode::Zip, Mode::ManyToOne, Mode::IndexedColumns, Mode::IndexedSlices];

struct Cases<const D: usize>(Vec<(String, Box<dyn KernelCase>)>);

impl<const D: usize> Cases<D> {
    fn all() -> Vec<(String, Box<dyn KernelCase>)> {
        let mut cases = Self(Vec::new());
        cases.add_yes_or_no("box-box", SHAPE_MODES, aabb::overlap::<D>);
        cases.add_yes_or_no("ball-ball", SHAPE_MODES, ball::overlap::<D>);
        cases.add_yes_or_no("ball-box", SHAPE_MODES, ball::overlap_aabb::<D>);
        cases.add_yes_or_no("box-ray", RAY_MODES, |aabb: &Aabb<D>, ray: &Ray<D>| {
            aabb::ray_interval(aabb, ray).is_some()
        });

        let kernel = |batch: &Batch<Aabb<D>, Aabb<D>>, out: &mut Contacts<D>| batch.contacts(out);
        cases.add("box-box contacts", SHAPE_MODES, kernel, aabb::contact);
        let kernel = |batch: &Batch<Ball<D>, Ball<D>>, out: &mut Contacts<D>| batch.contacts(out);
        cases.add("ball-ball contacts", SHAPE_MODES, kernel, ball::contact);

        let kernel = |batch: &Batch<Aabb<D>, Ray<D>>, out: &mut Hits<D>| batch.hits(out);
        cases.add("box-ray hits", RAY_MODES, kernel, aabb::cast_ray);
        let kernel = |batch: &Batch<Ball<D>, Ray<D>>, out: &mut Hits<D>| batch.hits(out);
        cases.add("ball-ray hits", RAY_MODES, kernel, ball::cast_ray);

        type Swept<'a, S, const D: usize> = Batch<'a, Moving<S, D>, Moving<S, D>>;
        let kernel = |batch: &Swept<Aabb<D>, D>, out: &mut Hits<D>| batch.hits(1.0, out);
        cases.add("swept boxes", SHAPE_MODES, kernel, |a, b| aabb::cast(a, b, 1.0));
        let kernel = |batch: &Swept<Ball<D>, D>, out: &mut Hits<D>| batch.hits(1.0, out);
        cases.add("swept balls", SHAPE_MODES, kernel, |a, b| ball::cast(a, b, 1.0));
        cases.0
    }

    fn add_yes_or_no<A: Sample + Meets<B>, B: Sample>(
        &mut self,
        name: &str,
        modes: [Mode; 4],
        scalar: impl Fn(&A, &B) -> bool + Copy + 'static,
    ) {
        let mask = |batch: &Batch<A, B>, out: &mut BitMask| batch.mask(out);
        self.add(&format!("{name} mask"), modes, mask, scalar);
        let list = |batch: &Batch<A, B>, out: &mut Vec<u32>| batch.list(out);
        self.add(&format!("{name} list"), modes, list, scalar);
    }

    fn add<A: Sample, B: Sample, O: Output>(
        &mut self,
        name: &str,
        modes: [Mode; 4],
        kernel: impl Fn(&Batch<A, B>, &mut O) + Copy + 'static,
        scalar: impl Fn(&A, &B) -> O::Answer + Copy + 'static,
    ) {
        let named =
            |mode: Mode| (format!("{D}d {name} {}", mode.name()), case(mode, kernel, scalar));
        self.0.extend(modes.map(named));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_agree_and_both_outcomes_are_common() {
        for (name, mut case) in cases::<2>() {
            let round = |_| {
                case.refresh();
                case.check().unwrap_or_else(|| panic!("{name}: the outputs differ"))
            };
            let share = (0..8).map(round).sum::<usize>() as f32 / (8 * TESTS) as f32;
            assert!((0.2..0.75).contains(&share), "{name}: {share} of the tests hit");
        }
    }
}
