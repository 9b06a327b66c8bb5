//! Holding each batch query on a trial to the scalar function of its name.

use collide8::scalar::{self, Dim};
use collide8::{
    Answers, BatchError, CastGoal, CastOptions, Colliders, ImpactOptions, ImpactStatus, Manifold,
    Pair, Pose, ShapeHit, StartPolicy,
};

use super::trial::Trial;
use crate::convex::findings::Findings;
use crate::convex::oracle::Point;
use crate::convex::space::Space;

fn answers<T>(ask: impl FnOnce(&mut Answers<T>) -> Result<(), BatchError>) -> Vec<T> {
    let mut found = Vec::new();
    ask(&mut found).expect("the indices are in range");
    found.into_iter().map(|answer| answer.expect("the trial is valid")).collect()
}

// These two are not generic, so the queries are compiled here and not in each binary.

/// Every query in 2D.
pub fn planar(trial: &Trial<2>) -> Findings {
    all(trial)
}

/// Every query in 3D.
pub fn spatial(trial: &Trial<3>) -> Findings {
    all(trial)
}

fn all<const D: usize>(trial: &Trial<D>) -> Findings
where
    Dim<D>: Space<D>,
{
    let mut findings = Findings::default();
    resting(trial, &mut findings);
    for policy in [StartPolicy::Report, StartPolicy::IgnoreUnlessApproaching] {
        casts(trial, CastOptions::default().with_start_policy(policy), &mut findings);
    }
    rays(trial, &mut findings);
    impacts(trial, &mut findings);
    findings
}

fn resting<const D: usize>(trial: &Trial<D>, findings: &mut Findings)
where
    Dim<D>: Space<D>,
{
    let (all, pairs) = (Colliders::new(&trial.shapes, &trial.poses).unwrap(), &trial.pairs);
    let margin = 0.1 * trial.size;
    let overlaps = answers(|out| all.overlap(pairs, out));
    let gaps = answers(|out| all.distance(pairs, out));
    let depths = answers(|out| all.penetration(pairs, out));
    let deepest = answers(|out| all.manifold(pairs, margin, out));
    let mut listed = Vec::new();
    all.manifolds(pairs, margin, &mut listed).unwrap();
    for (i, pair) in pairs.iter().enumerate() {
        let [(a, at_a), (b, at_b)] =
            [pair.a, pair.b].map(|k| (&trial.shapes[k as usize], &trial.poses[k as usize]));
        let mut judge = findings.judge("resting", trial.reach, &i);
        judge.holds("overlap", Ok(overlaps[i]) == scalar::overlap(a, at_a, b, at_b));
        let gap = scalar::distance(a, at_a, b, at_b).unwrap();
        judge.is_zero("distance", (gaps[i].distance() - gap.distance()).into());
        let depth =
            scalar::penetration(a, at_a, b, at_b).unwrap().map_or(-1.0, |found| found.depth());
        judge.is_zero("depth", (depths[i].map_or(-1.0, |found| found.depth()) - depth).into());

        let own = listed.iter().filter(|it| it.pair() == *pair);
        let own: Vec<_> = own.map(|it| it.manifold().unwrap()).collect();
        let expected = scalar::manifolds(a, at_a, b, at_b, margin).unwrap();
        judge.holds("the one manifold is the first", deepest[i] == own.first().copied());
        let least = |all: &[Manifold<D>]| all.first().map_or(2.0 * margin, Manifold::separation);
        judge.is_zero("least separation", (least(&own) - least(&expected)).into());
        // A manifold takes in normals up to 18 degrees from its own, and a tie may pick either.
        let has_like = |all: &[Manifold<D>], one: &Manifold<D>| {
            all.iter().any(|other| Point::from(other.normal()).dot(one.normal().into()) > 0.95)
        };
        judge.holds("no normal is added", own.iter().all(|one| has_like(&expected, one)));
        judge.holds("no normal is lost", expected.iter().all(|one| has_like(&own, one)));
    }
}

fn casts<const D: usize>(trial: &Trial<D>, options: CastOptions, findings: &mut Findings)
where
    Dim<D>: Space<D>,
{
    let starts: Vec<Pose<D>> = trial.sweeps.iter().map(|sweep| *sweep.start()).collect();
    let all = Colliders::new(&trial.shapes, &starts).unwrap();
    let [closest, any] = [CastGoal::Closest, CastGoal::Any].map(|goal| {
        answers(|out| {
            all.with_goal(goal).cast_shape(&trial.pairs, &trial.translations, &options, out)
        })
    });
    for (i, pair) in trial.pairs.iter().enumerate() {
        let ([a, b], step) = ([pair.a, pair.b].map(|k| k as usize), trial.translations[i]);
        let (shapes, subject) = (&trial.shapes, (i, options.start_policy()));
        let expected =
            scalar::cast_shape(&shapes[a], &starts[a], &shapes[b], &starts[b], step, &options);
        let (expected, mut judge) =
            (expected.unwrap(), findings.judge("casts", trial.reach, &subject));
        let outcome = |hit: Option<ShapeHit<D>>| hit.map(|hit| hit.started_in_overlap());
        judge.holds("hit, miss or start", outcome(closest[i]) == outcome(expected));
        judge.holds("any hit", any[i].is_some() == expected.is_some());
        if let (Some(found), Some(expected)) = (closest[i], expected) {
            // A slanted approach turns a small gap into a long way, so the gap is what is judged.
            let closing =
                |hit: ShapeHit<D>| Point::from(hit.normal().unwrap_or([0.0; D])).dot(step.into());
            let speed = closing(found).abs().min(closing(expected).abs());
            judge.is_zero("fraction", f64::from(found.fraction() - expected.fraction()) * speed);
        }
    }
}

fn rays<const D: usize>(trial: &Trial<D>, findings: &mut Findings)
where
    Dim<D>: Space<D>,
{
    let (level, pose) = (&trial.shapes[0], &trial.poses[0]);
    let pairs: Vec<_> = (0..trial.rays.len() as u32).map(|b| Pair { a: 0, b }).collect();
    let all = Colliders::new(&trial.shapes, &trial.poses).unwrap();
    let paired = answers(|out| all.cast_ray(&pairs, &trial.rays, out));
    let (mut closest, mut any) = (Vec::new(), Vec::new());
    level.cast_rays(pose, &trial.rays, CastGoal::Closest, &mut closest);
    level.cast_rays(pose, &trial.rays, CastGoal::Any, &mut any);
    for (i, ray) in trial.rays.iter().enumerate() {
        let expected = scalar::cast_ray(level, pose, ray).unwrap();
        let mut judge = findings.judge("rays", trial.reach, ray);
        judge.holds("the same bits in each batch", closest[i] == Ok(paired[i]));
        match (level.as_compound(), paired[i], expected) {
            // The children of a compound take a closed form here, and a search in the scalar crate.
            (Some(_), Some(found), Some(expected)) => {
                let step = Point::from(ray.translation()).length();
                judge.is_zero("fraction", f64::from(found.fraction() - expected.fraction()) * step);
                judge.is_zero(
                    "point",
                    (Point::from(found.offset()) - Point::from(expected.offset())).length(),
                );
                let [a, b] =
                    [found, expected].map(|hit| Point::from(hit.normal().unwrap_or([0.0; D])));
                judge.is_zero("normal", (a - b).length() * trial.reach);
                judge.holds("part", found.part() == expected.part());
            }
            _ => judge.holds("the same bits", paired[i] == expected),
        }
        judge.holds("any hit", any[i].map(|hit| hit.is_some()) == Ok(expected.is_some()));
    }
}

fn impacts<const D: usize>(trial: &Trial<D>, findings: &mut Findings)
where
    Dim<D>: Space<D>,
{
    let (Trial { shapes, sweeps, .. }, options) = (trial, ImpactOptions::default());
    let all = Colliders::new(shapes, sweeps).unwrap();
    let found = answers(|out| all.time_of_impact(&trial.pairs, &options, out));
    for (i, pair) in trial.pairs.iter().enumerate() {
        let [a, b] = [pair.a, pair.b].map(|k| k as usize);
        let expected =
            scalar::time_of_impact(&shapes[a], &sweeps[a], &shapes[b], &sweeps[b], &options);
        let (expected, mut judge) = (expected.unwrap(), findings.judge("impacts", trial.reach, &i));
        judge.holds("status", found[i].status() == expected.status());
        // Lanes and the loop may stop at different steps, but nothing must happen between the two.
        let gap_at = |fraction: f32| {
            let [at_a, at_b] = [a, b].map(|k| sweeps[k].pose_at(fraction));
            let gap = scalar::signed_distance(&shapes[a], &at_a, &shapes[b], &at_b, f32::INFINITY);
            f64::from(gap.unwrap().expect("there is no cutoff").distance())
        };
        let (own, other) = (found[i].fraction(), expected.fraction());
        // The gap of a body that is behind a one-sided level may jump, even where it hardly moves.
        let way = f64::from(own - other).abs() * Point::from(trial.translations[i]).length();
        let change = |fraction: f32| (gap_at(fraction) - gap_at(other)).abs().min(way);
        judge.is_zero("the gap at the fraction", change(own));
        judge.is_zero("the gap between the fractions", change(own.midpoint(other)));
        judge.holds("no failure", expected.status() != ImpactStatus::Failed);
    }
}
