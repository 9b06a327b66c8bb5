//! Hulls of many sizes: every query, and the time and memory to prepare them.

use collide8::scalar::{Dim, Dimension};
use collide8::{Aabb, Cuboid, Hull, Pose, ShapeRef};
use collide8_benches::Random;
use collide8_benches::pairs::{RandomPose, Shape, Workload};
use parry3d::math::Vector;
use parry3d::shape::SharedShape;

use super::SEED;
use super::narrow::Batch;
use super::pair_cases::queries;
use crate::allocations::kept_bytes;
use crate::files::Cloud;
use crate::peers::{Peers, Space, box3d};
use crate::report::{Board, Rival};
use crate::timing::{race, timed};

pub fn run(board: &mut Board, real: &[Cloud]) {
    board.start_table("a pair, cold");
    let mut speedups = Vec::new();
    for vertices in [8, 9, 17, 100] {
        let pool = round_hulls::<2>(vertices);
        speedups.extend(pairs(board, &format!("hulls of {vertices}"), [&pool; 2]));
    }
    let random = &mut Random::new(SEED);
    let boxes =
        Vec::from_iter((0..64).map(|_| Shape::Cuboid(Cuboid::new(random.vector(0.25, 0.75)))));
    let mut pools = Vec::from(
        [16, 17, 32, 65, 100, 200, 2000].map(|it| (format!("hulls of {it}"), round_hulls(it))),
    );
    pools.extend(real_hulls(real));
    for (name, pool) in &pools {
        speedups.extend(pairs(board, name, [pool; 2]));
        speedups.extend(pairs(board, &format!("boxes and {name}"), [pool, &boxes]));
    }
    board.mean_target("Beside the fastest peer", &speedups, 2.0);
    board.least_target("Beside the fastest peer", &speedups, 2.0);

    board.start_table("preparing a hull");
    let vertices_of = |shape: &Shape<3>| match shape {
        Shape::Hull(hull) => hull.vertices().to_vec(),
        _ => Vec::new(),
    };
    let mut clouds = Vec::from_iter(
        pools.iter().map(|(name, pool)| (&name[..], pool.iter().map(vertices_of).collect())),
    );
    clouds.push(("a cloud of 10000", vec![(0..10_000).map(|_| random.offset(0.0, 1.0)).collect()]));
    let speedups = Vec::from_iter(
        clouds.iter().filter_map(|(name, all): &(_, Vec<Cloud>)| prepare(board, name, all)),
    );
    board.least_target("Preparing a hull", &speedups, 1.0);
    let most = clouds[0].1.iter().map(|cloud| kept_bytes(|| ours(cloud))).max().unwrap_or(0);
    board.target(
        "At most 3 KiB a hull of 16 vertices",
        &format!("the most is {most} bytes"),
        most <= 3072,
    );
}

/// Fewer of the large ones, as a game would have.
fn round_hulls<const D: usize>(vertices: usize) -> Vec<Shape<D>> {
    let random = &mut Random::new(SEED);
    (0..(8192 / vertices).clamp(8, 128)).map(|_| Shape::hull(random, vertices)).collect()
}

/// The solid hulls of some clouds, centred and about one unit across. They are pooled by size, so
/// that Box3D takes part in the pool of the small ones.
fn real_hulls(clouds: &[Cloud]) -> Vec<(String, Vec<Shape<3>>)> {
    let normalized = |cloud: &Cloud| {
        let bounds = Aabb::from_points(cloud.iter().copied());
        let (center, size) =
            (Vector::from(bounds.center()), Vector::from(bounds.half_extents()).length());
        let hull =
            Hull::new(cloud.iter().map(|&it| ((Vector::from(it) - center) / size).to_array()))
                .ok()?;
        let volume = ShapeRef::from(&hull).mass_properties(1.0).ok()?.volume();
        (volume > 0.02).then_some(Shape::Hull(hull))
    };
    let hulls = Vec::from_iter(clouds.iter().filter_map(normalized));
    let sizes = [
        ("small", 0..=box3d::MAX_HULL),
        ("medium", box3d::MAX_HULL + 1..=500),
        ("large", 501..=usize::MAX),
    ];
    let pools = sizes.map(|(name, size)| {
        let all = Vec::from_iter(hulls.iter().filter(|hull| size.contains(&hull.hull_vertices())));
        let some = all.iter().step_by(all.len().div_ceil(128).max(1)).map(|&hull| hull.clone());
        (format!("{name} real hulls"), Vec::from_iter(some))
    });
    pools.into_iter().filter(|(_, pool)| !pool.is_empty()).collect()
}

fn pairs<const D: usize>(board: &mut Board, name: &str, pools: [&[Shape<D>]; 2]) -> Vec<f64>
where
    Dim<D>: Dimension<D>,
    Pose<D>: RandomPose<D>,
    Space<D>: Peers<D>,
{
    // The peers read every vertex, which would take minutes.
    let count = if pools[0][0].hull_vertices() > 500 { 2_500 } else { 20_000 };
    queries::<Batch, D>(board, name, || Workload::of_pools(pools, count, SEED))
}

fn ours(cloud: &Cloud) -> collide8::Shape<3> {
    Hull::new(cloud.iter().copied()).expect("the points are valid").into()
}

fn prepare(board: &mut Board, name: &str, clouds: &[Cloud]) -> Option<f64> {
    let name = format!("prepare {name}");
    board.wants(&name).then(|| {
        let theirs = Vec::from_iter(
            clouds.iter().map(|it| Vec::from_iter(it.iter().map(|&it| Vector::from(it)))),
        );
        let build = |side, (): &mut ()| match side {
            0 => timed(|| Vec::from_iter(clouds.iter().map(ours))),
            _ => timed(|| Vec::from_iter(theirs.iter().map(|it| SharedShape::convex_hull(it)))),
        } / clouds.len() as f64;
        let times = race(2, 0.5, &mut (), |()| {}, build);
        board.row(&name, times[0], vec![Rival::agreeing("parry", times[1])])
    })
}
