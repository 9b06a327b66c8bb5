//! One landing, held to the laws of contact.
//!
//! A body comes from free space, touches, and goes a little further. What is right follows from that
//! distance, from overlap tests, and from the contacts of convex pairs.

use collide8::scalar::{self, Dim};
use collide8::{CastOptions, Manifold, Pose, StartPolicy};

use super::bodies::Body;
use super::grounds::Ground;
use super::paths::{Path, Route};
use crate::convex::oracle::Point;
use crate::convex::random::Random;
use crate::convex::space::Space;

/// The margins that each landing is tried with, before scaling.
const MARGINS: [f64; 3] = [0.0, 0.02, 0.2];
const DOWN: Point = Point([0.0, -1.0, 0.0]);

/// What the laws read of a manifold.
#[derive(Clone, Copy, Debug)]
struct Contact {
    normal: Point,
    depth: f64,
}

impl Contact {
    fn of<const D: usize>(manifold: &Manifold<D>) -> Self {
        Self { normal: manifold.normal().into(), depth: -f64::from(manifold.separation()) }
    }
}

/// A body that has sunk into a ground.
pub struct Landing<'l, const D: usize> {
    ground: &'l Ground<D>,
    path: &'l mut Path<D>,
    body: Body<D>,
    position: Point,
    /// How far it went after it touched.
    sunk: f64,
}

impl<'l, const D: usize> Landing<'l, D>
where
    Dim<D>: Space<D>,
{
    /// Sends a body at the ground. There is no landing if it misses, or starts inside.
    pub fn attempt(
        ground: &'l Ground<D>,
        path: &'l mut Path<D>,
        random: &mut Random<D>,
    ) -> Option<Self> {
        let draw = if ground.has_curved_bodies { Body::curved } else { Body::random };
        let (body, scale) = (draw(random, ground.scale), ground.scale);
        let way = if random.one_in(2) { DOWN } else { random.direction() };
        let target = ground.targets[random.below(ground.targets.len())];
        let target = target + random.direction() * random.between(0.0, 0.4 * scale);
        let sunk = random.between(0.001, 0.008) * scale;
        let mut landing = Self { ground, path, body, position: Point::ZERO, sunk };
        landing.position =
            landing.first_touch(target - way * (1.8 * scale), way * (2.5 * scale))? + way * sunk;
        landing.overlaps(landing.position).then_some(landing)
    }

    /// The first law that the landing breaks, and how.
    pub fn fault(&mut self, random: &mut Random<D>) -> Option<String> {
        let found = MARGINS.map(|margin| self.contacts(self.position, margin));
        let depths =
            found.each_ref().map(|found| found.first().map_or(-1.0, |deepest| deepest.depth));
        let touches = depths[1] >= -self.ground.tolerance
            && self.is_near(depths[1], depths[0].max(0.0))
            && self.is_near(depths[2], depths[1]);
        let law = if !touches {
            "touch".into()
        } else if depths.iter().any(|&depth| depth > 1.1 * self.sunk + self.ground.tolerance) {
            "depth".into()
        } else if let Some(right) = self.differs_from_whole(found[1][0]) {
            format!("cut, where the whole gives {right:?}")
        } else if let Some(way_out) = self.way_out() {
            self.slides_deeper(way_out, random).or_else(|| self.snags(random))?
        } else {
            "way out".into()
        };
        let (Body { name, shape, .. }, pose) = (&self.body, self.pose(self.position));
        let shape = if self.body.name == "rock" { String::new() } else { format!("{shape:?}") };
        Some(format!("{law}: {name} {shape} at {pose:?}, sunk {}, has {:?}", self.sunk, found[1]))
    }

    fn pose(&self, position: Point) -> Pose<D> {
        Dim::pose(position, self.body.turn)
    }

    fn is_near(&self, depth: f64, right: f64) -> bool {
        (depth - right).abs() <= 0.1 * right.abs() + self.ground.tolerance
    }

    fn overlaps(&mut self, position: Point) -> bool {
        self.path.overlaps(&self.body.shape, &self.pose(position))
    }

    fn overlaps_whole(&self, position: Point) -> bool {
        let (body, pose) = (&self.body.shape, self.pose(position));
        self.ground
            .whole
            .as_ref()
            .is_some_and(|whole| scalar::overlap(whole, &Pose::IDENTITY, body, &pose).unwrap())
    }

    /// One for each manifold, the deepest first.
    fn contacts(&mut self, position: Point, margin: f64) -> Vec<Contact> {
        let margin = (margin * self.ground.scale) as f32;
        let found = self.path.manifolds(&self.body.shape, &self.pose(position), margin);
        let mut found: Vec<_> = found.iter().map(Contact::of).collect();
        found.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        found
    }

    fn cast(&mut self, from: Point, by: Point, policy: StartPolicy) -> Option<f64> {
        let options = CastOptions::default().with_start_policy(policy);
        self.path.cast(&self.body.shape, &self.pose(from), by.narrowed(), &options).map(f64::from)
    }

    fn first_touch(&mut self, from: Point, by: Point) -> Option<Point> {
        let fraction = self.cast(from, by, StartPolicy::Report)?;
        (fraction > 0.01 && !self.overlaps_whole(from)).then(|| from + by * fraction)
    }

    /// The contact of the uncut shapes, if the deepest contact is not as deep or does not part them.
    fn differs_from_whole(&self, Contact { normal, depth }: Contact) -> Option<Contact> {
        let (ground, body) = (self.ground.whole.as_ref()?, self.body.whole.as_ref()?);
        let right =
            scalar::manifold(ground, &Pose::IDENTITY, body, &self.pose(self.position), 0.02);
        let right = Contact::of(&right.unwrap()?);
        let out = self.position + normal * (1.1 * right.depth + 2.0 * self.ground.tolerance);
        (!self.is_near(depth, right.depth) || self.overlaps_whole(out)).then_some(right)
    }

    /// How far the manifolds push the body, if they free it soon and close by.
    fn way_out(&mut self) -> Option<f64> {
        let (mut position, tolerance) = (self.position, self.ground.tolerance);
        for _ in 0..6 {
            let (found, mut push) = (self.contacts(position, MARGINS[1]), Point::ZERO);
            for &Contact { normal, depth } in found.iter().cycle().take(40 * found.len()) {
                push = push + normal * (depth + 2.0 * tolerance - push.dot(normal)).max(0.0);
            }
            position = position + push;
            if !self.overlaps(position) {
                let moved = (position - self.position).length();
                return (moved <= 3.0 * self.sunk + 30.0 * tolerance).then_some(moved);
            }
        }
        None
    }

    /// Slides along the deepest contact. Where that ends, the body must be no harder to free.
    fn slides_deeper(&mut self, way_out: f64, random: &mut Random<D>) -> Option<String> {
        let (normal, aside) =
            (self.contacts(self.position, MARGINS[1])[0].normal, random.direction());
        let by = (aside - normal * aside.dot(normal)) * (0.5 * self.ground.scale);
        let fraction = self.cast(self.position, by, StartPolicy::IgnoreUnlessApproaching);
        let end = self.contacts(self.position + by * fraction.unwrap_or(1.0), 0.0);
        let is_deeper =
            end.first().is_some_and(|it| it.depth > 1.1 * way_out + 4.0 * self.ground.tolerance);
        is_deeper.then(|| format!("slide by {by:?} ends at {fraction:?} with {end:?}"))
    }

    /// Rests the body on a flat top, and slides it along.
    fn snags(&mut self, random: &mut Random<D>) -> Option<String> {
        let level = |point: Point| Point([point.0[0], 0.0, point.0[2]]);
        let over = self.ground.flat? + level(random.point()) - DOWN * 2.0;
        let rest = self.first_touch(over, DOWN * 3.0).expect("the top is there");
        let rest = rest + DOWN * random.magnitude(3e-8, 6e-3);
        let by = level(random.direction()) * 0.5;
        let fraction = self.cast(rest, by, StartPolicy::IgnoreUnlessApproaching)?;
        Some(format!("slide from {rest:?} by {by:?} snags at {fraction}"))
    }
}

/// The faults in `count` landings.
pub fn faults<const D: usize>(
    ground: &Ground<D>,
    route: Route,
    seed: u64,
    count: usize,
) -> Vec<String>
where
    Dim<D>: Space<D>,
{
    let path = &mut Path::new(route, ground);
    let (random, mut faults, mut landed) = (&mut Random::new(seed), Vec::new(), 0);
    while landed < count {
        if let Some(mut landing) = Landing::attempt(ground, path, random) {
            faults.extend(
                landing.fault(random).map(|fault| format!("{}: {fault} [{route:?}]", ground.name)),
            );
            landed += 1;
        }
    }
    faults
}
