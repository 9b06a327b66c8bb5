//! One-way colliders. Each platform has its top at y = 0, and reaches from x = -2 to 2.

use collide8::scalar::{Dim, Dimension};
use collide8::{
    Ball, Capsule, Chain, Child, Collider, Compound, Cuboid, EventKind, Handle, Pose, Ray, Shape,
    VoxelGrid, World, WorldError,
};

use super::setup::{kinds_after_update, xy};
use crate::levels::routes::{manifolds_in, pushes};

fn platform<const D: usize>() -> Collider<D> {
    let slab = Cuboid::new(std::array::from_fn::<_, D, _>(|k| [2.0, 0.25, 2.0][k]));
    Collider::new(slab).at(Pose::at(xy(0.0, -0.25))).fixed().one_way(xy(0.0, 3.0))
}

/// A body whose lowest point is 0.5 below its position.
struct Scene<const D: usize> {
    world: World<D>,
    platform: Handle,
    body: Handle,
}

impl<const D: usize> Scene<D>
where
    Dim<D>: Dimension<D>,
{
    fn new(platform: Collider<D>, body: Collider<D>, [x, feet]: [f32; 2], margin: f32) -> Self {
        let mut world = World::new();
        world.set_margin(margin).unwrap();
        let platform = world.insert(platform).unwrap();
        let body = world.insert(body.at(Pose::at(xy(x, feet + 0.5)))).unwrap();
        world.update().unwrap();
        Self { world, platform, body }
    }

    /// For each shape and margin, and with the platform as A and as B.
    fn each(start: [f32; 2], test: impl Fn(Self)) {
        let shapes: [Shape<D>; 3] = [
            Cuboid::new([0.5; D]).into(),
            Ball::from_radius(0.5).into(),
            Capsule::upright(0.2, 0.3).into(),
        ];
        for shape in shapes {
            for margin in [0.0, 0.05] {
                test(Self::new(platform(), Collider::new(&shape), start, margin));
                let (mut world, fixed) = (World::new(), platform::<D>());
                world.set_margin(margin).unwrap();
                let body = Collider::new(&shape).at(Pose::at(xy(start[0], start[1] + 0.5)));
                let loose = Collider::new(fixed.shape()).at(fixed.pose()).one_way(xy(0.0, 1.0));
                let [body, platform] = [body, loose].map(|it| world.insert(it).unwrap());
                world.update().unwrap();
                test(Self { world, platform, body });
            }
        }
    }

    /// Moves the feet, and gives the separation. A snapshot and a rolled-back copy must go the same way.
    fn go(&mut self, x: f32, feet: f32) -> Option<f32> {
        let mut rolled_back = self.world.clone();
        rolled_back.set_pose(self.body, Pose::at(xy(x, 9.0))).unwrap();
        rolled_back.update().unwrap();
        self.world.set_pose(self.body, Pose::at(xy(x, feet + 0.5))).unwrap();
        rolled_back.clone_from(&self.world);
        let loaded = World::from_snapshot(&self.world.snapshot().unwrap()).unwrap();
        self.world.update().unwrap();
        for mut twin in [loaded, rolled_back] {
            twin.update().unwrap();
            assert_eq!(twin.checksum(), self.world.checksum());
        }
        self.world.contact(self.platform, self.body).unwrap().and_then(|it| it.separation())
    }

    #[track_caller]
    fn passes(&mut self, x: f32, feet: f32) {
        assert_eq!(self.go(x, feet), None, "at {x}, {feet}");
        assert!(self.world.events().is_empty() && self.world.contacts().count() == 0);
    }

    #[track_caller]
    fn is_held(&mut self, x: f32, feet: f32) {
        let separation = self.go(x, feet);
        assert!(
            separation.is_some_and(|it| (it - feet).abs() < 1e-5),
            "{separation:?} at {x}, {feet}"
        );
    }

    fn kinds(&self) -> Vec<EventKind> {
        self.world.events().iter().map(|event| event.kind()).collect()
    }
}

fn jumps_through_and_lands<const D: usize>()
where
    Dim<D>: Dimension<D>,
{
    Scene::<D>::each([0.0, -2.0], |mut scene| {
        // The first jump falls just short, and creeps, so that the pair is kept.
        let short = (0..200).map(|i| -2.0 + 0.01 * i as f32).chain([-0.002, -0.02, -0.3]);
        short.for_each(|feet| scene.passes(0.0, feet));
        scene.passes(0.0, 0.3);
        scene.is_held(0.0, -0.002);
        assert_eq!(scene.kinds(), [EventKind::Begin]);
        scene.is_held(0.1, -0.1);
        assert_eq!(scene.kinds(), []);
    });
}

#[test]
fn a_body_jumps_up_through_a_platform_without_a_pop_and_lands() {
    jumps_through_and_lands::<2>();
    jumps_through_and_lands::<3>();
}

fn tells_a_fall_from_a_side_step<const D: usize>()
where
    Dim<D>: Dimension<D>,
{
    Scene::<D>::each([1.5, 0.3], |mut scene| scene.is_held(1.5, -0.2));
    Scene::<D>::each([3.0, -0.2], |mut scene| scene.passes(1.5, -0.2));
    Scene::<D>::each([0.0, -2.0], |mut scene| scene.passes(0.0, -0.01));
    Scene::<D>::each([0.0, 3.0], |mut scene| {
        scene.world.teleport(scene.body, Pose::at(xy(0.0, 0.3))).unwrap();
        scene.passes(0.0, -0.2);
    });
}

#[test]
fn the_way_that_a_body_came_decides_and_not_its_depth() {
    tells_a_fall_from_a_side_step::<2>();
    tells_a_fall_from_a_side_step::<3>();
}

fn has_no_wall<const D: usize>()
where
    Dim<D>: Dimension<D>,
{
    for feet in [-0.1, -0.2, -0.6, -1.2] {
        Scene::<D>::each([3.0, feet], |mut scene| {
            (0..120).for_each(|i| scene.passes(3.0 - 0.05 * i as f32, feet));
        });
    }
    // It comes from a floor of the same height, in which a solver has left it 0.005 deep.
    Scene::<D>::each([2.602, -0.005], |mut scene| {
        for x in (0..150).map(|i| 2.602 - 0.004 * i as f32) {
            scene.go(x, -0.005);
            let mut manifolds = scene.world.contacts().flat_map(|it| it.manifolds());
            assert!(manifolds.all(|it| it.normal()[1].abs() > 0.75), "at {x}");
        }
        scene.is_held(1.9, -0.005);
    });
}

#[test]
fn the_end_of_a_platform_is_no_wall_and_can_be_walked_onto() {
    has_no_wall::<2>();
    has_no_wall::<3>();
}

fn drops<const D: usize>()
where
    Dim<D>: Dimension<D>,
{
    Scene::<D>::each([0.0, -0.005], |mut scene| {
        assert_eq!(scene.kinds(), [EventKind::Begin]);
        let before = scene.world.checksum();
        scene.world.drop_through(scene.body, scene.platform).unwrap();
        assert_ne!(scene.world.checksum(), before);
        assert_eq!((scene.go(0.0, -0.005), scene.kinds()), (None, vec![EventKind::End]));
        assert_eq!(kinds_after_update(&mut scene.world), []);
        let hop = 0.8 * scene.world.margin() - 0.0001;
        for feet in [hop, -0.01, -0.4, -1.0, -3.0, 1.0] {
            scene.passes(0.0, feet);
        }
        scene.is_held(0.0, -0.01);
    });
}

#[test]
fn a_drop_lasts_until_the_pair_parts() {
    drops::<2>();
    drops::<3>();
}

#[test]
fn a_platform_lifts_a_body_and_turns_its_direction_with_it() {
    let block = || Collider::new(Cuboid::new([0.5; 2]));
    let mut scene = Scene::new(platform(), block(), [0.0, 0.1], 0.0);
    scene.world.set_pose(scene.platform, Pose::at([0.0, 0.05])).unwrap();
    assert!((scene.go(0.0, 0.1).unwrap() + 0.2).abs() < 1e-6);

    let upside_down = platform().at(Pose::from_cos_sin([0.0, -0.25], [-1.0, 0.0]));
    let mut scene = Scene::new(upside_down, block(), [0.0, 0.1], 0.0);
    [-0.1, -1.0, -1.6].into_iter().for_each(|feet| scene.passes(0.0, feet));
    assert!((scene.go(0.0, -1.4).unwrap() + 0.1).abs() < 1e-6);
}

#[test]
fn each_ledge_of_one_chain_holds_on_its_own() {
    let ledges = Chain::open([[-2.0, 0.0], [2.0, 0.0], [2.0, 0.8], [-2.0, 0.8]]).unwrap();
    let ledges = Collider::new(ledges).fixed().one_way([0.0, 1.0]);
    let mut scene = Scene::new(ledges, Collider::new(Cuboid::new([0.5; 2])), [0.0, -0.01], 0.0);
    // Its head is in the upper ledge all the while.
    scene.is_held(0.0, -0.01);
    assert_eq!(scene.go(0.0, 0.2), None);
    scene.passes(0.0, 0.79);
    scene.passes(0.0, 0.1);
    scene.is_held(0.0, -0.01);
}

#[test]
fn a_ball_rolls_onto_a_one_way_slope() {
    let slope = Collider::new(Chain::open([[-4.0, -4.0], [4.0, 4.0]]).unwrap());
    let ball = Collider::new(Ball::from_radius(0.5));
    let mut scene = Scene::new(slope.fixed().one_way([0.0, 1.0]), ball, [-0.72, -0.5], 0.0);
    assert!((scene.go(-0.7, -0.5).unwrap() - (0.7 / 2f32.sqrt() - 0.5)).abs() < 1e-6);
}

#[test]
fn a_swept_body_hits_only_the_top() {
    let bullet = Collider::new(Ball::from_radius(0.5)).swept();
    let mut scene = Scene::<3>::new(platform(), bullet, [5.0, -0.6], 0.0);
    for [x, feet] in [[-5.0, -0.6], [0.0, -5.0], [0.0, -0.6], [0.0, 4.0]] {
        scene.passes(x, feet);
        assert_eq!(scene.world.swept_hits().len(), 0);
    }
    scene.go(0.0, -1.0);
    assert_eq!(scene.kinds(), [EventKind::Begin]);
    let hit = scene.world.swept_hits().next().unwrap();
    assert!((hit.fraction() - 0.8).abs() < 1e-5);
    // An engine takes it back to the hit.
    scene.is_held(0.0, -0.001);

    scene.world.drop_through(scene.body, scene.platform).unwrap();
    assert_eq!((scene.go(0.0, -5.0), scene.kinds()), (None, vec![EventKind::End]));
    assert_eq!(scene.world.swept_hits().len(), 0);
}

#[test]
fn sensors_and_queries_see_a_platform_from_below() {
    let sensor = Collider::new(Ball::from_radius(0.5)).sensor();
    let mut scene = Scene::<2>::new(platform(), sensor, [0.0, -3.0], 0.0);
    scene.go(0.0, -1.2);
    assert_eq!(scene.kinds(), [EventKind::Begin]);
    let hit = scene.world.query().cast_ray(&Ray::new([1.0, -1.0], [0.0, 1.0])).unwrap();
    assert_eq!(hit.map(|it| it.fraction()), Some(0.5));
}

#[test]
fn bad_directions_and_drops_are_errors() {
    let Scene { mut world, platform, body } =
        Scene::<2>::new(platform(), Collider::new(Ball::from_radius(0.5)), [0.0; 2], 0.0);
    let before = world.checksum();
    for direction in [[0.0; 2], [f32::NAN, 1.0], [f32::INFINITY, 0.0]] {
        let collider = Collider::new(Ball::from_radius(1.0)).one_way(direction);
        assert_eq!(world.insert(collider), Err(WorldError::InvalidDirection));
    }
    assert_eq!(world.drop_through(platform, body), Err(WorldError::NotOneWay(body)));
    assert_eq!(world.drop_through(platform, platform), Err(WorldError::SameCollider(platform)));
    assert_eq!(world.checksum(), before);
    assert_eq!(world.one_way_direction(platform), Ok(Some([0.0, 1.0])));
    assert_eq!(world.remove(platform).unwrap().one_way_direction(), Some([0.0, 1.0]));
    assert_eq!(world.drop_through(body, platform), Err(WorldError::StaleHandle(platform)));
}

#[test]
fn a_body_that_falls_on_from_a_teleport_lands() {
    for (body, is_saved) in
        [Collider::new(Cuboid::new([0.5; 2])), Collider::new(Ball::from_radius(0.5)).swept()]
            .into_iter()
            .flat_map(|body| [(body.clone(), false), (body, true)])
    {
        // It starts below, so that only the teleport brings it from above.
        let Scene { mut world, body, .. } = Scene::new(platform(), body, [0.0, -3.0], 0.0);
        world.teleport(body, Pose::at([0.0, 0.55])).unwrap();
        world.set_pose(body, Pose::at([0.0, 0.4])).unwrap();
        let mut copy = World::new();
        match is_saved {
            true => copy = World::from_snapshot(&world.snapshot().unwrap()).unwrap(),
            false => copy.clone_from(&world),
        }
        for world in [&mut world, &mut copy] {
            world.update().unwrap();
            assert!(pushes(&manifolds_in(world), [0.0, 1.0], 0.1));
        }
    }
}

#[test]
fn a_swept_body_lands_on_one_row_of_tiles_after_passing_through_another() {
    let tiles =
        VoxelGrid::from_fn([16; 2], [1.0; 2], |at| (at[1] == 2 || at == [5, 5]).then_some(0));
    let map = Collider::new(tiles.unwrap()).fixed().one_way([0.0, 1.0]);
    // It lands when its centre is at 3.25. Sunk in the row, it meets only the corners of seams.
    for (from, to, fraction) in [
        ([4.5, 5.8], [9.5, 0.8], Some(0.51)),
        ([5.5, 5.25], [5.5, 1.25], Some(0.5)),
        ([-1.0, 3.05], [9.0, 3.0], None),
    ] {
        let mut world = World::new();
        world.insert(map.clone()).unwrap();
        let ball = world
            .insert(Collider::new(Ball::from_radius(0.25)).swept().at(Pose::at(from)))
            .unwrap();
        world.update().unwrap();
        world.set_pose(ball, Pose::at(to)).unwrap();
        world.update().unwrap();
        let hits = Vec::from_iter(world.swept_hits());
        assert_eq!(
            (hits.len(), world.events().len()),
            (fraction.iter().len(), hits.len()),
            "{from:?}"
        );
        for (hit, fraction) in hits.iter().zip(fraction) {
            assert!(
                (hit.fraction() - fraction).abs() < 1e-5 && hit.normal().unwrap()[1] > 0.9999,
                "{hit:?}"
            );
        }
    }
}

#[test]
fn a_landed_body_stays_when_its_platform_is_freed() {
    let mut world = World::<2>::new();
    let body =
        world.insert(Collider::new(Cuboid::new([0.5; 2])).at(Pose::at([0.0, 0.55]))).unwrap();
    let ledge = world.insert(platform()).unwrap();
    world.update().unwrap();
    world.set_pose(body, Pose::at([0.0, 0.4])).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::Begin]);
    world.set_fixed(ledge, false).unwrap();
    assert_eq!(kinds_after_update(&mut world), []);
    assert!(pushes(&manifolds_in(&world), [0.0, -1.0], 0.1));
}

#[test]
fn a_sensor_that_turns_solid_on_its_way_up_is_not_held() {
    let sensor = Collider::new(Cuboid::new([0.5; 2])).sensor();
    let Scene { mut world, body, .. } = Scene::new(platform(), sensor, [0.0, -0.55], 0.0);
    world.set_sensor(body, false).unwrap();
    assert_eq!(kinds_after_update(&mut world), [EventKind::End]);
}

/// The fractions of the swept hits of a body in the last step of its way.
fn hits_on(level: Collider<2>, body: impl Into<Shape<2>>, way: &[[f32; 2]]) -> Vec<f32> {
    let mut world = World::new();
    world.insert(level).unwrap();
    let body = world.insert(Collider::new(body).swept().at(Pose::at(way[0]))).unwrap();
    for &place in way {
        world.set_pose(body, Pose::at(place)).unwrap();
        world.update().unwrap();
    }
    world.swept_hits().map(|it| it.fraction()).collect()
}

#[test]
fn a_swept_body_that_leaves_one_tile_and_passes_another_lands_on_the_floor() {
    let is_filled = |at: [u32; 2]| at[1] == 2 || at == [3, 6] || at == [9, 4];
    let tiles = VoxelGrid::from_fn([32, 16], [1.0; 2], |at| is_filled(at).then_some(0)).unwrap();
    let map = Collider::new(tiles).fixed().one_way([0.0, 1.0]);
    // It lands on the corner at (4, 7), leaves that, and enters the side at x = 9.
    let hits = hits_on(map, Ball::from_radius(0.25), &[[4.15, 7.3], [4.15, 7.198], [16.15, 1.198]]);
    assert!(matches!(hits[..], [hit] if (hit - (7.198 - 3.25) / 6.0).abs() < 1e-4), "{hits:?}");
}

#[test]
fn the_upper_child_of_a_swept_compound_lands_after_the_lower_has_entered_the_end() {
    let bead = |y: f32| Child::from(Ball::from_radius(0.1)).at(Pose::at([0.0, y]));
    let pair = Compound::new([bead(0.0), bead(1.0)]).unwrap();
    let hits = hits_on(platform(), pair, &[[-2.5, -0.1], [1.5, -2.1]]);
    assert!(matches!(hits[..], [hit] if (hit - 0.4).abs() < 1e-5), "{hits:?}");
}
