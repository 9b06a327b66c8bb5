//! Seeded cases that are hard on purpose.
//!
//! Shapes are of every kind, often flat or degenerate, from 1e-3 to 1e4 across and up to 10,000
//! times each other's size. They are aligned, parallel or all but parallel, coincident, touching or
//! all but touching, and up to 1e5 from the origin.

use std::sync::Arc;

use collide8::Pose;
use collide8::scalar::Dim;
use rayon::prelude::*;

use super::case::{Case, Cast, Flight};
use super::model::{Kind, Model};
use super::oracle::Point;
use super::random::Random;
use super::space::Space;

const KINDS: [Kind; 7] = [
    Kind::Ball,
    Kind::Capsule,
    Kind::Cuboid,
    Kind::Triangle,
    Kind::Hull,
    Kind::Cloud,
    Kind::Custom,
];

/// `count` results of `draw`, the same on any number of threads.
pub fn many<const D: usize, T: Send>(
    seed: u64,
    count: usize,
    draw: impl Fn(&mut Random<D>) -> T + Sync,
) -> Vec<T> {
    (0..count).into_par_iter().map(|i| draw(&mut Random::new(seed << 32 | i as u64))).collect()
}

impl<const D: usize> Random<D>
where
    Dim<D>: Space<D>,
{
    /// Any two shapes, at rest.
    pub fn case(&mut self) -> Case<D> {
        self.case_with(|random, size, on_grid| random.model(size, on_grid))
    }

    /// Any shape cast at any other.
    pub fn cast(&mut self) -> Cast<D> {
        let case = self.case();
        self.cast_through(case)
    }

    /// A point cast at any shape.
    pub fn ray(&mut self) -> Cast<D> {
        let case = self.case_with(|_, _, _| Model::new(Kind::Ball, vec![[0.0; D]], 0.0));
        self.cast_through(case)
    }

    /// Any two shapes that move and turn, by anything up to nearly half a turn.
    pub fn flight(&mut self) -> Flight<D> {
        let Cast { case, translation } = self.cast();
        let drift = if self.one_in(2) { self.point() * case.size() } else { Point::ZERO };
        let steps = [drift, drift + translation.into()];
        let ends = [0, 1].map(|i| {
            let (pose, angle) =
                (&case.poses[i], [0.0, self.magnitude(1e-6, 1.0), self.between(0.0, 3.1)]);
            let angle = angle[self.below(3)];
            Dim::<D>::pose(
                Point::from(pose.position()) + steps[i],
                self.turn_by(angle) * Dim::<D>::turn(pose),
            )
        });
        let centers = [0, 1].map(|i| {
            if self.one_in(2) {
                self.inside(case.models[i].solid().points()).narrowed()
            } else {
                [0.0; D]
            }
        });
        Flight { case, ends, centers }
    }

    /// Poses two given shapes near each other.
    pub fn case_of(&mut self, models: [Arc<Model<D>>; 2]) -> Case<D> {
        let turn_a = self.hard_turn();
        let turn_b = if self.one_in(4) { self.turn() } else { turn_a * self.hard_turn() };
        let [a, b] =
            [(0, turn_a), (1, turn_b)].map(|(i, turn)| models[i].solid().placed(turn, Point::ZERO));
        let span =
            |points: &[Point]| points.iter().map(|&p| (p - points[0]).length()).fold(0.0, f64::max);
        let extent = (span(a.points()) + span(b.points())) / 2.0 + a.radius() + b.radius();
        let meeting = self.inside(a.points()) - self.inside(b.points());
        let offset = match self.below(8) {
            0 => Point::ZERO,
            1 => turn_a.apply(self.axis()) * (extent * self.between(0.0, 1.5)),
            2 => a.support(self.direction()) - b.support(self.direction()),
            3 => meeting,
            4 => meeting + self.direction() * (extent * self.magnitude(1e-6, 1e3)),
            _ => meeting + self.point() * extent,
        };
        let position = match self.below(6) {
            0 => self.point() * 1e5,
            1 | 2 => self.point() * extent,
            _ => Point::ZERO,
        };
        let poses = [Dim::<D>::pose(position, turn_a), Dim::<D>::pose(position + offset, turn_b)];
        let case = Case::new(models, poses);
        if self.one_in(2) {
            return case;
        }
        let gap =
            if self.one_in(3) { 0.0 } else { self.sign() * extent * self.magnitude(1e-8, 1e-1) };
        let now = case.separation();
        case.moved(now.normal.unwrap_or(Point::ZERO) * (gap - now.distance))
    }

    fn case_with(&mut self, second: impl Fn(&mut Self, f64, bool) -> Model<D>) -> Case<D> {
        if self.one_in(6) {
            let models = [self.model(1.0, true), second(self, 1.0, true)].map(Arc::new);
            let position = self.lattice_point(1) * [0.0, 3.0, 1e5][self.below(3)];
            let positions = [position, position + self.lattice_point(3) * 0.5];
            let mut case = Case::new(models, positions.map(|at| Pose::at(at.narrowed())));
            case.is_exact = true;
            return case;
        }
        let size = if self.one_in(2) { self.magnitude(1e-3, 1e4) } else { 1.0 };
        let other =
            if self.one_in(3) { (size * self.magnitude(1e-4, 1e4)).clamp(1e-3, 1e4) } else { size };
        let (a, b) = (Arc::new(self.model(size, false)), Arc::new(second(self, other, false)));
        let is_twin = self.one_in(12) && b.reach() > 0.0;
        self.case_of(if is_twin { [b.clone(), b] } else { [a, b] })
    }

    fn model(&mut self, size: f64, on_grid: bool) -> Model<D> {
        let kind = KINDS[self.below(KINDS.len())];
        let mut points = if on_grid {
            (0..3 + self.below(8)).map(|_| self.lattice_point(2) * 0.5).collect()
        } else {
            let center = if self.one_in(5) { self.point() * 2.0 } else { Point::ZERO };
            self.cloud(10).into_iter().map(|point| (point + center) * size).collect::<Vec<_>>()
        };
        let some = |count| points.iter().copied().cycle().take(count).collect();
        points = match kind {
            Kind::Ball if self.one_in(2) => vec![Point::ZERO],
            Kind::Ball => some(1),
            Kind::Capsule => some(2),
            Kind::Triangle => some(3),
            Kind::Cuboid if on_grid || self.one_in(3) => vec![Point(points[0].0.map(f64::abs))],
            Kind::Cuboid => vec![self.point_with(|random| random.between(0.2, 1.0)) * size],
            _ => points,
        };
        let is_round = matches!(kind, Kind::Ball | Kind::Capsule) != self.one_in(5);
        let radius = match is_round {
            false => 0.0,
            true if on_grid => 0.25 * (1 + self.below(4)) as f64,
            true if self.one_in(4) => size * self.magnitude(1e-6, 1.0),
            true => size * self.between(0.05, 1.0),
        };
        Model::new(kind, points.into_iter().map(Point::narrowed).collect(), radius as f32)
    }

    /// Backs B off, so that its path leads through or up to where it is in `case`.
    fn cast_through(&mut self, case: Case<D>) -> Cast<D> {
        let (step, before) = if case.is_exact {
            (self.lattice_point(1) * 4.0, self.below(5) as f64 / 4.0)
        } else {
            let any = self.direction();
            let direction = match (self.below(4), case.separation().normal) {
                (0, Some(normal)) => -normal,
                (1, Some(normal)) => any - normal * (any.dot(normal) + self.magnitude(1e-8, 1e-1)),
                (2, _) => Dim::<D>::turn(&case.poses[0]).apply(self.axis()),
                _ => any,
            };
            let length =
                if self.one_in(3) { self.magnitude(1e-3, 1e3) } else { self.between(1.0, 6.0) };
            let before = if self.one_in(8) { self.below(2) as f64 } else { self.between(0.0, 1.1) };
            (direction * (length * case.size()), before)
        };
        Cast { case: case.moved(step * -before), translation: step.narrowed() }
    }

    /// A point in the hull of `points`.
    fn inside(&mut self, points: &[Point]) -> Point {
        let [p, q, r] = [(); 3].map(|()| points[self.below(points.len())]);
        let on_chord = p + (q - p) * self.between(0.0, 1.0);
        on_chord + (r - on_chord) * self.between(0.0, 0.7)
    }
}
