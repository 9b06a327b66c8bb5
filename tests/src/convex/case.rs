//! Two posed shapes, and what the oracle says of them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use collide8::scalar::Dim;
use collide8::{Pose, Ray, Sweep};

use super::backend::Scene;
use super::model::Model;
use super::oracle::{Point, Separation, Solid, Turn, separation};
use super::space::Space;

/// A pair to ask about.
pub struct Case<const D: usize> {
    /// A and B.
    pub models: [Arc<Model<D>>; 2],
    /// Their poses.
    pub poses: [Pose<D>; 2],
    /// A as posed, measured from its position.
    pub a: Solid,
    /// B as posed, measured from A's position.
    pub b: Solid,
    /// Whether it is unrotated on a coarse grid, where touching must count with no band of doubt.
    pub is_exact: bool,
    separation: OnceLock<Separation>,
}

impl<const D: usize> Case<D>
where
    Dim<D>: Space<D>,
{
    /// The case of A and B at these poses.
    pub fn new(models: [Arc<Model<D>>; 2], poses: [Pose<D>; 2]) -> Self {
        let [a, b] = [0, 1].map(|i| {
            let position = Point::from(poses[i].position()) - poses[0].position().into();
            models[i].solid().placed(Dim::<D>::turn(&poses[i]), position)
        });
        Self { models, poses, a, b, is_exact: false, separation: OnceLock::new() }
    }

    /// The same with A and B exchanged.
    pub fn swapped(&self) -> Self {
        let ([a, b], [pose_a, pose_b]) = (self.models.clone(), self.poses);
        Self { is_exact: self.is_exact, ..Self::new([b, a], [pose_b, pose_a]) }
    }

    /// The same with B moved by about `step`.
    pub fn moved(&self, step: Point) -> Self {
        let [a, b] = self.poses;
        let b = b.with_position((Point::from(b.position()) + step).narrowed());
        Self { is_exact: self.is_exact, ..Self::new(self.models.clone(), [a, b]) }
    }
}

impl<const D: usize> Case<D> {
    /// From A's position to B's.
    pub fn offset(&self) -> Point {
        Point::from(self.poses[1].position()) - self.poses[0].position().into()
    }

    /// The largest of the two reaches and the offset's length. Tolerances are relative to it.
    pub fn size(&self) -> f64 {
        self.offset().length().max(self.models[0].reach()).max(self.models[1].reach())
    }

    /// The oracle's answer.
    pub fn separation(&self) -> Separation {
        *self.separation.get_or_init(|| separation(&self.a, &self.b))
    }

    /// Whether it touches in a way that no rounding excuses missing.
    pub fn touches_exactly(&self) -> bool {
        self.is_exact && self.separation().distance <= 1e-12 * self.size()
    }
}

impl<const D: usize> fmt::Debug for Case<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([a, b], [pose_a, pose_b]) = (&self.models, &self.poses);
        write!(
            f,
            "\n  A {a:?} at {pose_a:?}\n  B {b:?} at {pose_b:?}\n  oracle {:?}\n ",
            self.separation()
        )
    }
}

/// The scene with one pair for each case.
pub fn scene<'a, const D: usize>(cases: impl IntoIterator<Item = &'a Case<D>>) -> Scene<'a, D> {
    let mut scene = Scene::default();
    for Case { models: [a, b], poses, .. } in cases {
        scene.push(a.shape(), poses[0], b.shape(), poses[1]);
    }
    scene
}

/// A case in which B moves in a straight line.
#[derive(Debug)]
pub struct Cast<const D: usize> {
    /// At fraction 0.
    pub case: Case<D>,
    /// B's step to fraction 1.
    pub translation: [f32; D],
}

impl<const D: usize> Cast<D> {
    /// The path of B's position.
    pub fn ray(&self) -> Ray<D> {
        Ray::new(self.case.poses[1].position(), self.translation)
    }
}

/// A case in which both shapes move and turn.
#[derive(Debug)]
pub struct Flight<const D: usize> {
    /// At fraction 0.
    pub case: Case<D>,
    /// The poses at fraction 1.
    pub ends: [Pose<D>; 2],
    /// The local points that move in straight lines.
    pub centers: [[f32; D]; 2],
}

impl<const D: usize> Flight<D>
where
    Dim<D>: Space<D>,
{
    /// For the library.
    pub fn sweeps(&self) -> [Sweep<D>; 2] {
        let Self { case, ends, centers } = self;
        [0, 1].map(|i| Sweep::new(case.poses[i], ends[i]).with_local_center(centers[i]))
    }

    /// A and B at `time`, measured from A's first position, and the distance of their positions.
    pub fn at(&self, time: f64) -> ([Solid; 2], f64) {
        let [(a, at_a), (b, at_b)] = [0, 1].map(|i| {
            let ([first, last], [from, to]) = self.path(i);
            let turn = first.blend(last, time);
            let position = from + (to - from) * time - turn.apply(self.centers[i].into());
            (self.case.models[i].solid().placed(turn, position), position)
        });
        ([a, b], (at_b - at_a).length())
    }

    /// No point of one shape moves faster than this relative to the other.
    pub fn top_speed(&self) -> f64 {
        let [(step_a, spin_a), (step_b, spin_b)] = [0, 1].map(|i| {
            let ([first, last], [from, to]) = self.path(i);
            let between = last * first.inverse();
            // A blend turns fastest in the middle, at 4 tan(angle / 4).
            let rate = 4.0 * between.imaginary.length() / (1.0 + between.real.abs());
            (to - from, rate * self.case.models[i].solid().reach_from(self.centers[i].into()))
        });
        (step_b - step_a).length() + spin_a + spin_b
    }

    /// The first and last rotations of a shape, and the places of its centre.
    fn path(&self, shape: usize) -> ([Turn; 2], [Point; 2]) {
        let poses = [self.case.poses[shape], self.ends[shape]];
        let turns = poses.map(|pose| Dim::<D>::turn(&pose));
        let origin = Point::from(self.case.poses[0].position());
        let center = |i: usize| {
            Point::from(poses[i].position()) - origin + turns[i].apply(self.centers[shape].into())
        };
        (turns, [center(0), center(1)])
    }
}
