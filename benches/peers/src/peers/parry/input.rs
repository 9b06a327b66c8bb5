//! A workload's poses in parry's types, and the loops that put a peer's function to work on them.
//!
//! The peers answer in A's frame, so the loops go there and back. Box2D and Box3D use them too, as
//! their own functions for that are in C headers.

use std::rc::Rc;

use collide8_benches::pairs::Workload;

use super::parry::math::{Pose, Vector};
use super::parry::query::Sweep;
use super::{D, convert_pose};
use crate::sides::{MARGIN, Tester, Verdict, one_at_a_time};

/// The answer to a distance or penetration query.
pub struct Gap {
    pub separation: f32,
    pub normal: Vector,
    pub points: [Vector; 2],
}

#[derive(Clone, Copy, Default)]
pub struct PatchPoint {
    pub point: Vector,
    pub separation: f32,
    #[expect(dead_code, reason = "it is delivered, but ids cannot be compared between libraries")]
    pub id: u32,
}

/// A manifold, with room for as many points as ours has.
#[derive(Default)]
pub struct Patch {
    normal: Vector,
    points: [PatchPoint; 2 * (D - 1)],
    count: usize,
}

impl Patch {
    /// Where there are too many points the deepest is kept, which is the least a user could do.
    #[inline]
    pub fn new(normal: Vector, points: impl Iterator<Item = PatchPoint>) -> Self {
        let mut patch = Self { normal, ..Self::default() };
        for point in points {
            if patch.count < patch.points.len() {
                patch.points[patch.count] = point;
                patch.count += 1;
            } else if point.separation < patch.points[0].separation {
                patch.points[0] = point;
            }
        }
        patch
    }

    /// The same manifold with A and B swapped.
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    #[inline]
    pub fn transformed(mut self, pose: &Pose) -> Self {
        self.normal = pose.rotation * self.normal;
        for contact in &mut self.points[..self.count] {
            contact.point = pose.transform_point(contact.point);
        }
        self
    }

    pub fn verdict(&self) -> Verdict {
        Some(self.deepest()?.separation).filter(|&x| x <= MARGIN)
    }

    fn deepest(&self) -> Option<&PatchPoint> {
        self.points[..self.count].iter().min_by(|a, b| a.separation.total_cmp(&b.separation))
    }
}

/// The answer to a cast or a time of impact.
pub struct Strike {
    pub fraction: f32,
    pub normal: Vector,
    pub point: Vector,
}

/// The indices of A's and B's shapes in the pool.
pub type Shapes = [usize; 2];

pub struct Input {
    shapes: Vec<u32>,
    poses: Vec<Pose>,
    starts: Vec<Pose>,
    ends: Vec<Pose>,
    translations: Vec<Vector>,
}

impl Input {
    pub fn new(work: &Workload<D>) -> Rc<Self> {
        let [poses, starts, ends] = [&work.poses, &work.starts, &work.ends]
            .map(|poses| poses.iter().map(convert_pose).collect());
        let translations = work.translations.iter().map(|&vector| vector.into()).collect();
        Rc::new(Self { shapes: work.shapes.clone(), poses, starts, ends, translations })
    }

    #[inline]
    fn shapes(&self, pair: usize) -> Shapes {
        [0, 1].map(|side| self.shapes[2 * pair + side] as usize)
    }

    pub fn overlap(
        self: &Rc<Self>,
        name: &'static str,
        test: impl Fn(Shapes, &Pose) -> bool + 'static,
    ) -> Tester<'static> {
        let input = self.clone();
        let answer = move |pair| test(input.shapes(pair), &frames(&input.poses, pair).1);
        one_at_a_time(name, answer, |overlaps| overlaps.then_some(0.0))
    }

    pub fn gap(
        self: &Rc<Self>,
        name: &'static str,
        mut test: impl FnMut(Shapes, &Pose) -> Option<Gap> + 'static,
    ) -> Tester<'static> {
        let input = self.clone();
        let answer = move |pair| {
            let (a, b_in_a) = frames(&input.poses, pair);
            test(input.shapes(pair), &b_in_a).map(|gap| Gap {
                normal: a.rotation * gap.normal,
                points: gap.points.map(|point| a.transform_point(point)),
                ..gap
            })
        };
        one_at_a_time(name, answer, |gap| Some(gap.as_ref()?.separation))
    }

    pub fn manifold(
        self: &Rc<Self>,
        name: &'static str,
        mut test: impl FnMut(Shapes, &Pose) -> Patch + 'static,
    ) -> Tester<'static> {
        let input = self.clone();
        let answer = move |pair| {
            let (a, b_in_a) = frames(&input.poses, pair);
            test(input.shapes(pair), &b_in_a).transformed(a)
        };
        one_at_a_time(name, answer, Patch::verdict)
    }

    /// Penetration as the deepest point of a manifold, which can be quicker than EPA.
    pub fn deepest_point(
        self: &Rc<Self>,
        name: &'static str,
        mut test: impl FnMut(Shapes, &Pose) -> Patch + 'static,
    ) -> Tester<'static> {
        self.gap(name, move |shapes, b_in_a| {
            let patch = test(shapes, b_in_a);
            let &PatchPoint { point, separation, .. } = patch.deepest()?;
            let points = [point, point + patch.normal * separation];
            (separation <= 0.0).then_some(Gap { separation, normal: patch.normal, points })
        })
    }

    pub fn cast(
        self: &Rc<Self>,
        name: &'static str,
        test: impl Fn(Shapes, &Pose, Vector) -> Option<Strike> + 'static,
    ) -> Tester<'static> {
        let input = self.clone();
        let answer = move |pair| {
            let (a, b_in_a) = frames(&input.starts, pair);
            let translation = a.rotation.inverse() * input.translations[pair];
            test(input.shapes(pair), &b_in_a, translation).map(|strike| Strike {
                normal: a.rotation * strike.normal,
                point: a.transform_point(strike.point),
                ..strike
            })
        };
        one_at_a_time(name, answer, |strike| Some(strike.as_ref()?.fraction))
    }

    /// Unlike the others, `test` works in world axes.
    pub fn impact(
        self: &Rc<Self>,
        name: &'static str,
        test: impl Fn(Shapes, [Sweep; 2]) -> Option<Strike> + 'static,
    ) -> Tester<'static> {
        let input = self.clone();
        let answer = move |pair| {
            let sweep =
                |i: usize| Sweep::from_poses(&input.starts[i], &input.ends[i], Vector::ZERO);
            test(input.shapes(pair), [sweep(2 * pair), sweep(2 * pair + 1)])
        };
        one_at_a_time(name, answer, |strike| Some(strike.as_ref()?.fraction))
    }
}

/// A's pose, and B's pose in A's frame.
#[inline]
fn frames(poses: &[Pose], pair: usize) -> (&Pose, Pose) {
    let a = &poses[2 * pair];
    (a, a.inv_mul(&poses[2 * pair + 1]))
}
