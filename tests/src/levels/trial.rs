//! Small shapes, scattered over a large one.

use collide8::scalar::Dim;
use collide8::{
    Ball, Capsule, Child, Compound, Cuboid, Hull, Pair, Pose, Ray, Shape, Sweep, TriangleMesh,
};

use crate::convex::oracle::Point;
use crate::convex::random::Random;
use crate::convex::space::Space;

/// Collider 0 is the level. Each of the others is paired with it, in one order or the other.
pub struct Trial<const D: usize> {
    /// For each collider.
    pub shapes: Vec<Shape<D>>,
    /// Where each rests.
    pub poses: Vec<Pose<D>>,
    /// How each moves through there.
    pub sweeps: Vec<Sweep<D>>,
    /// The pairs.
    pub pairs: Vec<Pair>,
    /// The translation of each pair's B, from the start of its sweep.
    pub translations: Vec<[f32; D]>,
    /// The path of each small shape's position.
    pub rays: Vec<Ray<D>>,
    /// About how large the small shapes are.
    pub size: f32,
    /// The size of the numbers in the level.
    pub reach: f64,
}

/// A ball, a capsule, a box, a hull or a compound of them.
fn body<const D: usize>(random: &mut Random<D>, size: f64) -> Shape<D>
where
    Dim<D>: Space<D>,
{
    let radius = (size * random.between(0.2, 0.8)) as f32;
    let half = random.point_with(|random| size * random.between(0.2, 0.8)).narrowed();
    let mut point = || (random.point() * size).narrowed::<D>();
    let capsule = Capsule::new(point(), point(), radius);
    let hull = Hull::new([(); 8].map(|()| point())).expect("the points are in range");
    match random.below(5) {
        0 => Ball::from_radius(radius).into(),
        1 => capsule.into(),
        2 => Cuboid::new(half).into(),
        3 => hull.into(),
        _ => {
            let children: [Child<D>; 3] = [capsule.into(), Cuboid::new(half).into(), hull.into()];
            let placed =
                children.map(|child| child.at(Dim::pose(random.point() * size, random.turn())));
            Compound::new(placed).expect("the children are valid").into()
        }
    }
}

impl<const D: usize> Trial<D>
where
    Dim<D>: Space<D>,
{
    /// `count` shapes of about `size`, each near one of the `spots` of a level at `pose`.
    pub fn new(
        level: Shape<D>,
        pose: Pose<D>,
        spots: &[[f32; D]],
        size: f32,
        count: usize,
    ) -> Self {
        let (random, length) = (&mut Random::<D>::new(count as u64), f64::from(size));
        let lengths = spots.iter().map(|&spot| Point::from(spot).length());
        let reach =
            lengths.fold(0.0, f64::max) + Point::from(pose.position()).length() + 8.0 * length;
        let (mut shapes, mut poses, mut sweeps) =
            (vec![level], vec![pose], vec![Sweep::still(pose)]);
        let (mut pairs, mut translations, mut rays) = (Vec::new(), Vec::new(), Vec::new());
        for index in 1..=count as u32 {
            let spot = Point::from(pose.transform_point(spots[random.below(spots.len())]));
            let (place, turn) = (spot + random.point() * (1.5 * length), random.hard_turn());
            let step = random.direction() * (length * random.between(1.0, 4.0));
            let end = Dim::pose(place + step, random.turn_by(0.5) * turn);
            shapes.push(body(random, length));
            poses.push(Dim::pose(place, turn));
            sweeps.push(Sweep::new(Dim::pose(place - step, turn), end));
            rays.push(Ray::new((place - step).narrowed(), (step * 2.0).narrowed()));
            let is_first = random.one_in(2);
            pairs.push(if is_first { Pair { a: index, b: 0 } } else { Pair { a: 0, b: index } });
            translations.push((step * if is_first { -2.0 } else { 2.0 }).narrowed());
        }
        Self { shapes, poses, sweeps, pairs, translations, rays, size, reach }
    }
}

impl Trial<3> {
    /// `count` shapes about the vertices of a mesh, each as large as its median edge.
    pub fn on_mesh(mesh: TriangleMesh, count: usize) -> Self {
        let vertex = |index: u32| Point::from(mesh.vertices()[index as usize]);
        let edges = mesh.indices().iter().map(|&[a, b, _]| (vertex(a) - vertex(b)).length());
        let mut edges: Vec<f64> = edges.collect();
        edges.sort_by(f64::total_cmp);
        let size = edges[edges.len() / 2] as f32;
        Self::new(mesh.clone().into(), Pose::IDENTITY, mesh.vertices(), size, count)
    }
}
