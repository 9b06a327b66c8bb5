//! Everything that shares out work gives the same bits on an executor that shuffles its jobs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use collide8::{
    Aabb, Ball, Bvh, CastGoal, Character, Collider, Colliders, Cuboid, Executor, FlatContacts,
    Pair, Pose, Ray, Shape, SweepAndPrune, World,
};
use collide8_benches::Random;
use collide8_benches::rays::{Surface, scattered};

use super::setup::pool;

#[derive(Clone, Copy)]
enum Manner {
    OneByOne,
    Threads,
    /// As a pool that is shutting down.
    NotAtAll,
}

struct Shuffler {
    manner: Manner,
    calls: AtomicU64,
    is_running: AtomicBool,
}

impl Executor for Shuffler {
    fn workers(&self) -> usize {
        5
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        assert!(count <= 5 && !self.is_running.swap(true, Ordering::SeqCst), "jobs are nested");
        let mut order = Vec::from_iter(0..count);
        Random::new(self.calls.fetch_add(1, Ordering::SeqCst)).shuffle(&mut order);
        match self.manner {
            Manner::OneByOne => order.into_iter().for_each(job),
            Manner::Threads => std::thread::scope(|scope| {
                order.into_iter().for_each(|index| _ = scope.spawn(move || job(index)));
            }),
            Manner::NotAtAll => {}
        }
        self.is_running.store(false, Ordering::SeqCst);
    }
}

/// That `work` gives on each shuffler what it does on one thread of rayon's, and uses the shuffler.
fn assert_alike<T: PartialEq + Send>(work: impl Fn(Option<Arc<dyn Executor>>) -> T + Sync) {
    let expected = pool(1).install(|| work(None));
    for manner in [Manner::OneByOne, Manner::Threads, Manner::NotAtAll] {
        let shuffler = Arc::new(Shuffler { manner, calls: 0.into(), is_running: false.into() });
        assert!(work(Some(shuffler.clone())) == expected);
        assert!(shuffler.calls.load(Ordering::SeqCst) > 0);
    }
}

fn places(count: usize) -> Vec<[f32; 3]> {
    let random = &mut Random::new(count as u64);
    Vec::from_iter((0..count).map(|_| random.vector(0.0, 60.0)))
}

fn shapes() -> [Shape<3>; 2] {
    [Ball::from_radius(0.5).into(), Cuboid::new([0.4; 3]).into()]
}

fn rays() -> Vec<Ray<3>> {
    scattered(&Aabb::new([0.0; 3], [60.0; 3]), 3000, &mut Random::new(1))
}

#[test]
fn a_world_and_its_queries() {
    let (places, shapes, rays) = (places(36_000), shapes(), rays());
    let walker = |&at| Character::new(&shapes[1], Pose::at(at), Default::default()).unwrap();
    let crowd = Vec::from_iter(places[..64].iter().map(walker));
    assert_alike(|executor| {
        let (mut world, mut checksums) = (World::new(), Vec::new());
        world.set_executor(executor);
        let insert = |index: usize| world.insert(Collider::new(&shapes[index % 2])).unwrap();
        let handles = Vec::from_iter((0..places.len()).map(insert));
        for (shift, moving) in [(0.0, handles.len()), (0.01, handles.len()), (3.0, 2000)] {
            let poses = Vec::from_iter(places.iter().map(|&[x, y, z]| Pose::at([x + shift, y, z])));
            world.set_poses(&handles[..moving], &poses[..moving]).unwrap();
            world.update().unwrap();
            checksums.push(world.checksum());
        }
        let (copy, mut hits, mut moves) = (world.clone(), Vec::new(), Vec::new());
        copy.query().cast_rays(&rays, &mut hits);
        copy.query().move_characters(&crowd, &[[0.5; 3]; 64], &mut moves).unwrap();
        (checksums, hits, moves)
    });
}

#[test]
fn a_sweep() {
    let balls = Vec::from_iter(places(40_000).into_iter().map(|at| Ball::new(at, 0.5)));
    let boxes = Vec::from_iter(balls.iter().map(|it| Aabb::from_center(it.center(), [0.5; 3])));
    assert_alike(|executor| {
        let mut sweep = SweepAndPrune::new();
        sweep.set_executor(executor);
        let contacts = format!("{:?}", sweep.contacts(&balls).unwrap());
        (contacts, sweep.clone().pairs(&boxes).unwrap().to_vec())
    });
}

#[test]
fn a_list_of_pairs() {
    let (shapes, kinds) = (shapes(), Vec::from_iter((0..3000).map(|index| index % 2)));
    let poses = Vec::from_iter(places(3000).into_iter().map(|at| Pose::at(at.map(|x| x / 40.0))));
    let pairs = Vec::from_iter((0..9000).map(|index| Pair::new(index % 3000, index * 7 % 2999)));
    assert_alike(|executor| {
        let plain = Colliders::instanced(&shapes, &kinds, &poses).unwrap();
        let colliders = executor.as_deref().map_or(plain, |it| plain.with_executor(it));
        let (mut gaps, mut manifolds) = (Vec::new(), Vec::new());
        colliders.distance(&pairs, &mut gaps).unwrap();
        colliders.manifolds(&pairs, 0.0, &mut manifolds).unwrap();
        (gaps, manifolds)
    });
}

#[test]
fn a_sweep_with_no_executor_leaves_the_colliders_theirs() {
    let (shapes, kinds) = (shapes(), Vec::from_iter((0..3000).map(|index| index % 2)));
    let poses = Vec::from_iter(places(3000).into_iter().map(|at| Pose::at(at.map(|x| x / 6.0))));
    assert_alike(|executor| {
        let plain = Colliders::instanced(&shapes, &kinds, &poses).unwrap();
        let colliders = executor.as_deref().map_or(plain, |it| plain.with_executor(it));
        SweepAndPrune::new().manifolds(&colliders, 0.0).unwrap().to_vec()
    });
}

#[test]
fn the_trees() {
    let boxes =
        Vec::from_iter(places(12_000).into_iter().map(|at| Aabb::from_center(at, [0.5; 3])));
    let (mesh, rays) = (Surface::terrain(80, &mut Random::new(1)).to_mesh(), rays());
    // Which hit comes first depends on the whole shape of a tree.
    assert_alike(|executor| {
        let (tree, mut hits) =
            (executor.map_or(Bvh::new(&boxes), |it| Bvh::new_with(&boxes, it)), Vec::new());
        tree.unwrap().cast_rays(&rays, CastGoal::Any, &mut hits);
        hits
    });
    assert_alike(|executor| {
        let shape =
            executor.map_or(mesh.clone().into(), |it| Shape::from_mesh_with(mesh.clone(), &*it));
        let mut hits = Vec::new();
        shape.cast_rays(&Pose::IDENTITY, &rays, CastGoal::Any, &mut hits);
        hits
    });
}

#[test]
fn the_flat_contacts_are_the_contacts() {
    let (mut world, mut flat, shapes) = (World::new(), FlatContacts::default(), shapes());
    for (index, at) in places(300).into_iter().enumerate() {
        world.insert(Collider::new(&shapes[index % 2]).at(Pose::at(at.map(|x| x / 10.0)))).unwrap();
    }
    world.update().unwrap();
    world.store_impulses(|contact, all| all.fill([contact.b().handle().index() as f32; 3]));
    world.flatten_contacts(&mut flat);
    let all = world.contacts().flat_map(|contact| contact.manifolds().map(move |it| (contact, it)));
    assert!(flat.manifolds().len() > 300);
    assert_eq!(all.count(), flat.manifolds().len());
    for (contact, it) in world.contacts().zip(flat.manifolds()) {
        let (manifold, points) = (contact.manifolds().next().unwrap(), &flat.points()[it.points()]);
        assert_eq!((it.a(), it.b(), it.normal()), (contact.a(), contact.b(), manifold.normal()));
        let expected = manifold.points().map(|it| (it.id(), it.point(), it.separation()));
        assert!(expected.eq(points.iter().map(|it| (it.id(), it.point(), it.separation()))));
        assert!(points.iter().all(|point| point.impulse()[2] == it.b().handle().index() as f32));
    }
}
