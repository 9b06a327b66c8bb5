//! Hard convex queries in bulk. Batch and scalar answer each, and the oracle judges both wherever
//! they differ, and a sample of the rest.

use std::time::Instant;

use collide8::scalar::Dim;
use collide8::{CastOptions, ImpactOptions, ImpactStatus, Pose, Sweep};
use collide8_tests::convex::backend::{Answers, Backend};
use collide8_tests::convex::backends::backends;
use collide8_tests::convex::case::{Case, Cast, Flight, scene};
use collide8_tests::convex::checks::{moving, resting};
use collide8_tests::convex::findings::{BAND, Findings};
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;
use rayon::prelude::*;

/// Drawing a hard case costs far more than a query, so each is asked in this many nearby poses.
const VARIANTS: usize = 32;
const ROUND: usize = 32 * VARIANTS;
/// One in so many goes to the oracle though the two agree.
const SAMPLE: usize = 512;

/// The order is part of the seeds.
#[derive(Clone, Copy, PartialEq)]
enum Query {
    Overlap,
    Distance,
    Penetration,
    Manifold,
    Ray,
    ShapeCast,
    Impact,
}

const QUERIES: [(Query, &str); 7] = [
    (Query::Overlap, "overlap"),
    (Query::Distance, "distance"),
    (Query::Penetration, "penetration"),
    (Query::Manifold, "manifold"),
    (Query::Ray, "ray"),
    (Query::ShapeCast, "shape cast"),
    (Query::Impact, "time of impact"),
];

/// Runs at least `count` queries, prints what the oracle found, and says whether all passed.
pub fn run(count: usize) -> bool {
    let (rounds, mut passed) = (count.div_ceil(2 * QUERIES.len() * ROUND), true);
    for (query, name) in QUERIES {
        let start = Instant::now();
        let both = |seed| round::<2>(query, seed).join(round::<3>(query, seed));
        let findings = (0..rounds).into_par_iter().map(both);
        let findings = findings.reduce(Findings::default, Findings::join);
        println!("{name}: {} queries in {:.0?}\n{findings}", 2 * rounds * ROUND, start.elapsed());
        passed &= findings.passed();
    }
    passed
}

/// What two answers are compared by. A miss has none.
struct Gist {
    /// A separation or a fraction.
    number: f32,
    normal: Point,
    is_finite: bool,
}

impl Gist {
    fn new<const D: usize>(number: f32, normal: Option<[f32; D]>, points: &[[f32; D]]) -> Self {
        let normal = normal.unwrap_or([0.0; D]);
        let is_finite = points.iter().chain([&normal]).flatten().all(|x| x.is_finite());
        Self { number, normal: normal.into(), is_finite: is_finite && number.is_finite() }
    }
}

fn round<const D: usize>(query: Query, seed: usize) -> Findings
where
    Dim<D>: Space<D>,
{
    let random = &mut Random::<D>::new(((query as u64 + 100) << 40) + seed as u64);
    match query {
        Query::Overlap | Query::Distance | Query::Penetration | Query::Manifold => {
            at_rest(query, random)
        }
        Query::Ray | Query::ShapeCast => in_a_line(query == Query::Ray, random),
        Query::Impact => turning(random),
    }
}

fn at_rest<const D: usize>(query: Query, random: &mut Random<D>) -> Findings
where
    Dim<D>: Space<D>,
{
    let cases = variants(random, Random::case, nudged);
    let margin = if random.one_in(2) { 0.0 } else { 0.05 };
    let ask = |backend: &mut dyn Backend<D>, cases: &[Case<D>]| match (query, &scene(cases)) {
        (Query::Overlap, scene) => {
            gists(backend.overlap(scene), |hit| hit.then(|| Gist::new::<D>(0.0, None, &[])))
        }
        (Query::Distance, scene) => gists(backend.distance(scene), |gap| {
            Some(Gist::new(gap.distance(), gap.normal(), &[gap.offset_a(), gap.offset_b()]))
        }),
        (Query::Penetration, scene) => gists(backend.penetration(scene), |found| {
            found
                .map(|it| Gist::new(it.depth(), Some(it.normal()), &[it.offset_a(), it.offset_b()]))
        }),
        (_, scene) => gists(backend.manifold(scene, margin), |found| {
            let points: Vec<_> = found?.points().map(|point| point.offset()).collect();
            Some(Gist::new(found?.separation(), Some(found?.normal()), &points))
        }),
    };
    let cases = disputed(cases, ask, |case, _| 1.0 / case.size());
    match query {
        Query::Overlap => resting::overlap(&cases),
        Query::Distance => resting::distance(&cases),
        Query::Penetration => resting::penetration(&cases),
        _ => resting::manifold(&cases, margin),
    }
}

fn in_a_line<const D: usize>(are_rays: bool, random: &mut Random<D>) -> Findings
where
    Dim<D>: Space<D>,
{
    let draw = if are_rays { Random::ray } else { Random::cast };
    let casts =
        variants(random, draw, |random, cast| Cast { case: nudged(random, &cast.case), ..*cast });
    let ask = |backend: &mut dyn Backend<D>, casts: &[Cast<D>]| {
        let scene = scene(casts.iter().map(|cast| &cast.case));
        if are_rays {
            let hits = backend.cast_ray(&scene, &casts.iter().map(Cast::ray).collect::<Vec<_>>());
            return gists(hits, |hit| {
                Some(Gist::new(hit?.fraction(), hit?.normal(), &[hit?.offset()]))
            });
        }
        let steps: Vec<_> = casts.iter().map(|cast| cast.translation).collect();
        let hits = backend.cast_shape(&scene, &steps, &CastOptions::default());
        gists(hits, |hit| Some(Gist::new(hit?.fraction(), hit?.normal(), &[hit?.offset()])))
    };
    // A slanted approach turns a small gap into a long way, so the gap is what is compared.
    let closing = |cast: &Cast<D>, normal: Point| match normal.dot(cast.translation.into()) {
        0.0 => Point::from(cast.translation).length(),
        speed => speed.abs(),
    };
    let casts = disputed(casts, ask, |cast, normal| closing(cast, normal) / cast.case.size());
    if are_rays { moving::rays(&casts) } else { moving::casts(&casts) }
}

fn turning<const D: usize>(random: &mut Random<D>) -> Findings
where
    Dim<D>: Space<D>,
{
    let vary = |random: &mut _, flight: &Flight<D>| Flight {
        case: nudged(random, &flight.case),
        ..*flight
    };
    let flights = variants(random, Random::flight, vary);
    let separation = if random.one_in(2) { 0.0 } else { 0.005 };
    let ask = |backend: &mut dyn Backend<D>, flights: &[Flight<D>]| {
        let scene = scene(flights.iter().map(|flight| &flight.case));
        let sweeps: Vec<Sweep<D>> = flights.iter().flat_map(Flight::sweeps).collect();
        let options = ImpactOptions::default().with_separation(separation);
        gists(backend.time_of_impact(&scene, &sweeps, &options), |it| match it.status() {
            ImpactStatus::Separated => None,
            ImpactStatus::Failed => Some(Gist::new::<D>(f32::NAN, None, &[])),
            _ => Some(Gist::new(it.fraction(), it.normal(), &[it.offset()])),
        })
    };
    let flights = disputed(flights, ask, |flight, _| flight.top_speed() / flight.case.size());
    moving::impacts(&flights, separation)
}

/// A round of cases: some that are drawn, and those that `vary` makes of each.
fn variants<const D: usize, C>(
    random: &mut Random<D>,
    draw: impl Fn(&mut Random<D>) -> C,
    vary: impl Fn(&mut Random<D>, &C) -> C,
) -> Vec<C> {
    let mut cases = Vec::with_capacity(ROUND);
    while cases.len() < ROUND {
        let drawn = draw(random);
        cases.extend((1..VARIANTS).map(|_| vary(random, &drawn)));
        cases.push(drawn);
    }
    cases
}

/// The case with B moved, and perhaps turned, by anything from a rounding error to its size.
fn nudged<const D: usize>(random: &mut Random<D>, case: &Case<D>) -> Case<D>
where
    Dim<D>: Space<D>,
{
    let ([a, b], amount) = (case.poses, random.magnitude(1e-8, 1.0));
    let position = Point::from(b.position()) + random.point() * (amount * case.size());
    let b: Pose<D> = match random.one_in(2) {
        true => Dim::pose(position, random.turn_by(amount) * Dim::turn(&b)),
        false => b.with_position(position.narrowed()),
    };
    Case::new(case.models.clone(), [a, b])
}

fn gists<T>(answers: Answers<T>, gist: impl Fn(T) -> Option<Gist>) -> Answers<Option<Gist>> {
    answers.into_iter().map(|answer| answer.map(&gist)).collect()
}

/// The cases on which the backends do not plainly agree, and a sample of the others. `rate` turns a
/// difference in the answers' numbers into a share of the pair's size, given a normal.
fn disputed<const D: usize, C>(
    cases: Vec<C>,
    ask: impl Fn(&mut dyn Backend<D>, &[C]) -> Answers<Option<Gist>>,
    rate: impl Fn(&C, Point) -> f64,
) -> Vec<C>
where
    Dim<D>: Space<D>,
{
    let answers: Vec<_> =
        backends().iter_mut().map(|backend| ask(&mut **backend, &cases)).collect();
    let agree = |i: usize, case: &C| match (&answers[0][i], &answers[1][i]) {
        (Ok(None), Ok(None)) => true,
        (Ok(Some(scalar)), Ok(Some(batch))) => {
            let difference = f64::from(scalar.number - batch.number).abs();
            let is_unit = |gist: &Gist| {
                let length = gist.normal.length();
                length == 0.0 || (length - 1.0).abs() <= 4.0 * f64::from(f32::EPSILON)
            };
            let is_close = difference == 0.0
                || difference * rate(case, scalar.normal) <= BAND * f64::from(f32::EPSILON);
            is_close && [scalar, batch].iter().all(|gist| gist.is_finite && is_unit(gist))
        }
        _ => false,
    };
    let is_referred = |(i, case): &(usize, C)| i % SAMPLE == 0 || !agree(*i, case);
    cases.into_iter().enumerate().filter(is_referred).map(|(_, case)| case).collect()
}
