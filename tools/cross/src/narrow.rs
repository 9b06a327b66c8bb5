//! Every query of `Colliders`, on every kind of shape.

use std::array::from_fn;
use std::fmt::Debug;

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, BatchError, Capsule, CastGoal, CastOptions, Child, Colliders, Compound, Cuboid,
    DistanceOptions, Hull, ImpactOptions, Pair, PairCache, PairList, Pose, Shape, StartPolicy,
    Support, Sweep, SweepAndPrune, Triangle,
};

use crate::draw::{Draw, Space};

const PAIRS: usize = 4003;
/// How many colliders, all in one heap, go through the sweep.
const HEAP: usize = 60;

pub fn report<const D: usize>(draw: &mut Draw<D>)
where
    Dim<D>: Dimension<D> + Space<D>,
{
    let shapes = draw.many(4, one_of_each).concat();
    let kinds = draw.many(2 * PAIRS, |draw| draw.random.below(shapes.len()) as u32);
    let poses = draw.many(2 * PAIRS, |draw| draw.pose(1.2));
    let sweeps: Vec<_> = poses.iter().map(|&start| Sweep::new(start, draw.pose(1.2))).collect();
    let translations = draw.many(PAIRS, |draw| draw.vector(3.0));
    let points = draw.many(2 * PAIRS, |draw| draw.place(1.0));
    let rays = draw.many(2 * PAIRS, |draw| draw.ray(3.0));
    let pairs: &[Pair] = &Vec::from_iter((0..PAIRS as u32).map(|i| Pair::new(2 * i, 2 * i + 1)));
    let posed = Colliders::instanced(&shapes, &kinds, &poses).expect("each has a pose");
    let swept = Colliders::instanced(&shapes, &kinds, &sweeps).expect("each has a sweep");

    ask(draw, "overlap", |out| posed.overlap(pairs, out));
    ask(draw, "overlap point", |out| posed.overlap_point(pairs, &points, out));
    ask(draw, "distance", |out| posed.distance(pairs, out));
    let near_cores = DistanceOptions::default().with_cutoff(0.5).with_radii(false);
    ask(draw, "distance of near cores", |out| posed.distance_with(pairs, &near_cores, out));
    ask(draw, "penetration", |out| posed.penetration(pairs, out));
    ask(draw, "signed distance", |out| posed.signed_distance(pairs, 0.5, out));
    ask(draw, "manifolds", |out| posed.manifolds(pairs, 0.05, out));
    let mut caches = vec![PairCache::default(); PAIRS];
    for name in ["manifold", "manifold from caches"] {
        ask(draw, name, |out| posed.manifold(PairList::cached(pairs, &mut caches), 0.05, out));
    }
    ask(draw, "ray", |out| posed.cast_ray(pairs, &rays, out));
    for policy in [StartPolicy::Report, StartPolicy::IgnoreUnlessApproaching, StartPolicy::Deepest]
    {
        let options = CastOptions::default().with_start_policy(policy);
        ask(draw, &format!("cast {policy:?}"), |out| {
            posed.cast_shape(pairs, &translations, &options, out)
        });
    }
    ask(draw, "time of impact", |out| swept.time_of_impact(pairs, &ImpactOptions::default(), out));

    for goal in [CastGoal::Closest, CastGoal::Any] {
        let at_shape = |(shape, pose): (&Shape<D>, _)| {
            let mut hits = Vec::new();
            shape.cast_rays(pose, &rays[..203], goal, &mut hits);
            hits
        };
        let hits: Vec<_> = shapes.iter().zip(&poses).map(at_shape).collect();
        draw.report(&format!("rays at each shape, {goal:?}"), &hits);
    }
    let heap =
        Colliders::instanced(&shapes, &kinds[..HEAP], &poses[..HEAP]).expect("each has a pose");
    draw.report("sweep manifolds", &SweepAndPrune::new().manifolds(&heap, 0.05));
    report_made_shapes(draw, &shapes);
}

fn report_made_shapes<const D: usize>(draw: &mut Draw<D>, shapes: &[Shape<D>]) {
    let (scale, mut made) = (draw.vector(2.0), Vec::new());
    for shape in shapes {
        let simplified = shape.as_hull().map(|hull| hull.simplified(6));
        made.push((shape.mass_properties(2.5), shape.scaled(scale), simplified));
    }
    draw.report("mass, scaling and simplifying", &made);
    let skyline = (0..200).map(|i| [i as f32, draw.number(1.0, 9.0)]);
    let cut = Compound::from_outline(Vec::from_iter(skyline.chain([[199.0, 0.0], [0.0, 0.0]])));
    draw.report("outline", &cut);
}

fn ask<const D: usize, T: Debug>(
    draw: &Draw<D>,
    name: &str,
    query: impl FnOnce(&mut Vec<T>) -> Result<(), BatchError>,
) {
    let mut answers = Vec::new();
    query(&mut answers).expect("the indices are in range");
    draw.report(name, &answers);
}

pub fn one_of_each<const D: usize>(draw: &mut Draw<D>) -> Vec<Shape<D>>
where
    Dim<D>: Space<D>,
{
    let hull = |draw: &mut Draw<D>, count| {
        Hull::new(draw.many(count, |draw| draw.vector(0.8))).expect("the points are finite")
    };
    let ball = Ball::from_radius(draw.size());
    let capsule = Capsule::upright(draw.size(), 0.25);
    let cuboid = Cuboid::new(from_fn(|_| draw.size()));
    let triangle = Triangle::new(draw.vector(1.0), draw.vector(1.0), draw.vector(1.0));
    let round_hull =
        Hull::new(draw.many(160, |draw| draw.random.direction())).expect("they are finite");
    let children = [Child::from(ball), capsule.into(), cuboid.into(), hull(draw, 8).into()];
    let compound = Compound::new(children.map(|child| child.at(Pose::at(draw.vector(1.0)))));
    let mut shapes = vec![
        ball.into(),
        capsule.into(),
        cuboid.into(),
        cuboid.with_radius(0.25).into(),
        triangle.into(),
        triangle.with_radius(0.25).into(),
        hull(draw, 8).into(),
        hull(draw, 24).with_radius(0.25).into(),
        round_hull.into(),
        compound.expect("the children are valid").into(),
        Shape::custom(CustomEllipsoid(from_fn(|_| draw.size()))),
    ];
    shapes.extend(Dim::own_shapes(draw));
    shapes
}

struct CustomEllipsoid<const D: usize>([f32; D]);

impl<const D: usize> Support<D> for CustomEllipsoid<D> {
    fn support(&self, direction: [f32; D]) -> [f32; D] {
        let stretched: [f32; D] = from_fn(|k| self.0[k] * direction[k]);
        let length = stretched.iter().map(|x| x * x).sum::<f32>().sqrt();
        from_fn(|k| self.0[k] * stretched[k] / length)
    }
}
