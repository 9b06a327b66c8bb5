//! Distances, contacts, parts, skins and faces, in cases whose answers follow from geometry.

use collide8::{
    Aabb, Ball, Chain, Child, Collider, Compound, Cuboid, Cylinder, Filter, HalfSpace, HeightField,
    Hull, Pose, QueryError, Ray, Shape, ShapeCast, VoxelGrid, World, WorldError, scalar,
};
use collide8_benches::Random;
use collide8_benches::pairs::RandomPose;
use collide8_benches::rays::Surface;
use collide8_benches::worlds::Assortment;
use collide8_tests::convex::model::box_corners;

use super::model::{Item, Model};
use super::model_queries::check_queries;
use super::setup::{ball, touching_balls};
use crate::levels::both::is_near;
use crate::levels::floors::loose_block;

#[test]
fn the_nearest_come_by_distance_and_then_by_index() {
    let (mut world, mut found) = (World::<2>::new(), Vec::new());
    let places = [[0.0, 5.0], [3.0, 0.0], [-5.0, 0.0], [0.0, -9.0], [5.0, 0.0]];
    let handles = places.map(|place| world.insert(ball(1.0, place)).unwrap());
    let all = [(1, 2.0), (0, 4.0), (2, 4.0), (4, 4.0), (3, 8.0)].map(|(i, gap)| (handles[i], gap));
    for (count, range, len) in
        [(9, f32::INFINITY, 5), (3, 9.0, 3), (9, 4.0, 4), (0, 9.0, 0), (9, 1.0, 0)]
    {
        world.query().nearest_to_point([0.0; 2], count, range, &mut found).unwrap();
        assert!(
            found
                .iter()
                .map(|it| (it.collider().handle(), it.distance()))
                .eq(all[..len].iter().copied())
        );
        world.update().unwrap();
    }
    let inside = world.query().closest_point([3.5, 0.0], 0.0).unwrap().unwrap();
    assert_eq!((inside.distance(), inside.normal(), inside.point()), (0.0, None, [3.5, 0.0]));
}

#[test]
fn a_signed_distance_passes_through_zero_with_its_normal() {
    let floors: [(Shape<3>, _); 2] = [
        (Cuboid::new([4.0, 1.0, 4.0]).into(), [0.0, -1.0, 0.0]),
        (HeightField::new([[0.0; 9]; 9], [1.0; 2]).unwrap().into(), [-4.0, 0.0, -4.0]),
    ];
    let bodies: [Shape<3>; 3] = [
        Ball::from_radius(0.5).into(),
        Cuboid::new([0.5; 3]).into(),
        Cylinder::new(0.5, 0.75).into(),
    ];
    for (floor, place) in floors {
        let mut world = World::new();
        world.insert(Collider::new(floor).at(Pose::at(place)).fixed()).unwrap();
        for (body, step) in bodies.iter().flat_map(|it| (-4..=4).map(move |step| (it, step))) {
            let (height, query) = (step as f32 / 16.0, world.query());
            let pose = Pose::at([0.3, 0.5 + height, 0.6]);
            let found = query.signed_distance(body, &pose, 1.0).unwrap().unwrap();
            assert!((found.distance() - height).abs() < 1e-4, "{body:?} at {height}: {found:?}");
            assert!(is_near(found.normal().unwrap(), [0.0, 1.0, 0.0], 1e-3), "{found:?}");
            assert!(
                found.point()[1].abs() < 1e-4 && (found.query_point()[1] - height).abs() < 1e-4
            );
            assert_eq!(query.signed_distance(body, &pose, 0.1).unwrap().is_some(), height < 0.1);
        }
    }
}

#[test]
fn the_parts_are_the_triangles_that_a_loop_finds() {
    let (random, mut found, mut count) = (&mut Random::new(1), Vec::new(), 0);
    let mut boulder = Surface::default();
    boulder.add_boulder([0.0; 3], 2.0, 8, random);
    let mesh = boulder.to_mesh().with_scale([1.0, -1.5, 1.0]).unwrap();
    let (mut world, pose) = (World::new(), Pose::random(random, [1.0, 2.0, 3.0]));
    world.insert(Collider::new(mesh.clone()).at(pose)).unwrap();
    let twins = Compound::new([0.0, 0.3].map(|x| Child::from(Ball::new([x, 0.0, 0.0], 0.5))));
    let bodies: [Shape<3>; 3] =
        [Ball::from_radius(0.7).into(), Cuboid::new([1.5, 0.2, 0.6]).into(), twins.unwrap().into()];
    for body in bodies.iter().cycle().take(60) {
        let spot = pose.transform_point(random.offset::<3>(1.5, 3.0));
        let place = Pose::random(random, spot);
        world.query().overlap_parts(body, &place, &mut found).unwrap();
        let touches =
            |&i: &u32| scalar::overlap(&mesh.triangle(i).unwrap(), &pose, body, &place).unwrap();
        let expected = (0..mesh.triangle_count()).filter(touches);
        assert!(found.iter().map(|it| it.part().triangle().unwrap()).eq(expected));
        count += found.len();
    }
    assert!(count > 200, "only {count} triangles were touched");
}

#[test]
fn the_parts_name_children_segments_and_materials() {
    let (mut world, mut found) = (World::<2>::new(), Vec::new());
    let beads = (0..9).map(|i| Child::from(Ball::new([i as f32, 1.0], 0.25)).with_material(i));
    let rail = Chain::open((0..9).map(|i| [i as f32, 0.0])).unwrap().with_materials(10..18);
    let shapes: [Shape<2>; 3] = [
        Compound::new(beads).unwrap().into(),
        rail.unwrap().into(),
        Ball::new([3.0, 0.5], 0.1).into(),
    ];
    let [beads, rail, dot] = shapes.map(|shape| world.insert(Collider::new(shape)).unwrap());
    world
        .query()
        .overlap_parts(Cuboid::new([0.9, 1.0]), &Pose::at([3.5, 0.5]), &mut found)
        .unwrap();
    let names =
        found.iter().map(|it| (it.collider().handle(), it.part().child(), it.part().material()));
    let of_rail = [12, 13, 14].map(|material| (rail, None, material));
    let expected = [&[(beads, Some(3), 3), (beads, Some(4), 4)][..], &of_rail, &[(dot, None, 0)]];
    assert_eq!(names.collect::<Vec<_>>(), expected.concat());
}

#[test]
fn a_shape_has_no_contact_with_the_seams_of_welded_tiles() {
    for (kind, has_seams) in [(Collider::welded as fn(_) -> _, false), (Collider::fixed, true)] {
        let (mut world, mut found) = (World::<3>::new(), Vec::new());
        for cell in 0..16 {
            let (shape, pose) = loose_block([cell % 4, cell / 4].map(|k| k as f32), 0.0);
            world.insert(kind(Collider::new(shape).at(pose))).unwrap();
        }
        // It is 0.01 deep in the floor, and reaches 0.001 into the next tile.
        for _before_and_after_an_update in 0..2 {
            let pose = Pose::at([1.751, 0.24, 1.5]);
            world.query().manifolds(Cuboid::new([0.25; 3]), &pose, 0.05, &mut found).unwrap();
            let is_up = |normal| is_near(normal, [0.0, 1.0, 0.0], 1e-4);
            assert_eq!(found.iter().any(|it| !is_up(it.manifold().normal())), has_seams);
            assert!((found[0].manifold().separation() + 0.01).abs() < 1e-5);
            world.update().unwrap();
        }
    }
}

#[test]
fn a_skin_stops_a_cast_that_far_short() {
    let (random, mut world) = (&mut Random::new(2), World::<3>::new());
    let rock = Shape::from(Hull::new([(); 20].map(|()| random.offset(1.5, 2.0))).unwrap());
    world.insert(Collider::new(&rock)).unwrap();
    let limbs = Compound::new(
        [-0.3, 0.3].map(|x| Child::from(Cuboid::new([0.2; 3])).at(Pose::at([x, 0.0, 0.0]))),
    );
    let bodies: [Shape<3>; 4] = [
        Ball::from_radius(0.3).into(),
        Cuboid::new([0.3; 3]).into(),
        Cylinder::new(0.3, 0.2).into(),
        limbs.unwrap().into(),
    ];
    for body in bodies.iter().cycle().take(40) {
        let (from, skin) = (random.offset::<3>(5.0, 6.0), random.range(0.01, 0.5));
        let pose = Pose::random(random, from);
        let cast = ShapeCast::new(body, pose, from.map(|x| -x)).with_skin(skin);
        let hit = world.query().cast_shape(&cast).unwrap().unwrap();
        let stop = pose.with_position(from.map(|x| x * (1.0 - hit.fraction())));
        let gap = scalar::distance(&rock, &Pose::IDENTITY, body, &stop).unwrap();
        assert!((gap.distance() - cast.skin()).abs() < 1e-3, "{gap:?} for a skin of {skin}");
    }
}

#[test]
fn a_ball_that_hits_an_edge_gets_the_normal_of_a_face_there() {
    let blocks: [Shape<3>; 3] = [
        Cuboid::new([1.0; 3]).into(),
        Hull::new(box_corners([1.0; 3])).unwrap().into(),
        Cylinder::new(1.0, 1.0).into(),
    ];
    for block in blocks {
        let mut world = World::new();
        world.insert(Collider::new(block)).unwrap();
        let (over, down) = (Pose::at([1.3, 4.0, 0.0]), [0.0, -4.0, 0.0]);
        let cast = ShapeCast::new(Ball::from_radius(0.5), over, down);
        let hit = world.query().cast_shape(&cast).unwrap().unwrap();
        assert!(is_near(hit.normal().unwrap(), [0.6, 0.8, 0.0], 5e-3), "{hit:?}");
        assert!(is_near(hit.face_normal().unwrap(), [0.0, 1.0, 0.0], 1e-6), "{hit:?}");
    }
}

#[test]
fn any_hit_is_on_the_first_bounds_and_need_not_be_the_closest() {
    let mut world = World::<2>::new();
    // The ray enters the bounds of the large ball at x = 0, and the ball itself at x = 4.
    let small = world.insert(ball(0.5, [2.0, 8.0])).unwrap();
    let large = world.insert(ball(10.0, [10.0, 0.0])).unwrap();
    let (query, ray) = (world.query(), Ray::new([-4.0, 8.0], [16.0, 0.0]));
    let found = [query.cast_ray(&ray), query.cast_ray_any_hit(&ray)];
    let found = found.map(|hit| hit.unwrap().map(|it| (it.handle(), it.point()[0])));
    assert_eq!(found, [Some((small, 1.5)), Some((large, 4.0))]);
}

#[test]
fn an_enormous_collider_is_found_by_queries_and_updates() {
    let (mut world, mut found) = (World::<2>::new(), Vec::new());
    let floor = Collider::new(Cuboid::new([collide8::MAX_LENGTH, 1.0])).at(Pose::at([0.0, -1.0]));
    let floor = world.insert(floor.fixed()).unwrap();
    let balls: Vec<_> =
        (0..100).map(|i| world.insert(ball(0.5, [2.0 * i as f32, 9.0])).unwrap()).collect();
    let points: Vec<_> = (0..20).map(|i| [i as f32, -0.5]).collect();
    for frame in 0..3 {
        world.query().overlap_points(&points, &mut found).unwrap();
        assert!(found.len() == 20 && found.iter().all(|it| it.collider().handle() == floor));
        let hit = world.query().cast_ray(&Ray::new([1.0, 4.0], [0.0, -8.0])).unwrap();
        assert_eq!(hit.map(|it| (it.handle(), it.fraction())), Some((floor, 0.5)));
        world.set_pose(balls[frame], Pose::at([-4.0 - 2.0 * frame as f32, 0.0])).unwrap();
        world.update().unwrap();
        assert!(world.contact(floor, balls[frame]).unwrap().is_some_and(|it| it.is_touching()));
    }
}

#[test]
fn queries_among_half_spaces_agree_with_brute_force() {
    let (random, mut model, mut world) = (&mut Random::new(3), Model::<3>::default(), World::new());
    let [convex, large] = Pose::shapes(random);
    let walls = [[0.0, 1.0, 0.0], [2.0, 0.3, -0.2]]
        .map(|normal| (HalfSpace::new(normal).into(), Pose::at([1.0; 3])));
    let mut place = |shape: &Shape<3>| {
        let position = random.vector(0.0, 9.0);
        (shape.clone(), Pose::random(random, position))
    };
    let (others, probes): (Vec<_>, Vec<_>) = (
        convex.iter().chain(&large).map(&mut place).collect(),
        convex.iter().cycle().take(400).map(place).collect(),
    );
    for (shape, pose) in walls.into_iter().chain(others) {
        let handle = world.insert(Collider::new(&shape).at(pose).fixed()).unwrap();
        let item = Item {
            body: None,
            shape,
            pose,
            start: None,
            filter: Filter::ALL,
            user_data: 0,
            is_fixed: true,
            is_sensor: false,
            is_swept: false,
            is_enabled: true,
        };
        model.items.insert(handle, item);
    }
    for half in probes.chunks(200) {
        half.iter().for_each(|(shape, pose)| check_queries((&model, &world), random, shape, *pose));
        world.update().unwrap();
    }
}

#[test]
fn a_half_space_finds_the_parts_behind_it_and_an_empty_grid_has_none() {
    let (mut world, mut parts, mut found) = (World::<2>::new(), Vec::new(), Vec::new());
    let beads = Compound::new((0..9).map(|i| Child::from(Ball::new([i as f32, 0.0], 0.25))));
    let beads = world.insert(Collider::new(beads.unwrap()).at(Pose::at([10.0, 3.0]))).unwrap();
    world.insert(Collider::new(VoxelGrid::from_fn([4; 2], [1.0; 2], |_| None).unwrap())).unwrap();
    let query = world.query();
    query.overlap_parts(HalfSpace::new([1.0, 0.0]), &Pose::at([12.5, 0.0]), &mut parts).unwrap();
    assert!(parts.iter().map(|it| it.part().child()).eq([0, 1, 2].map(Some)));
    query.overlap_box(&Aabb::new([-99.0; 2], [99.0; 2]), &mut found).unwrap();
    assert!(found.iter().map(|it| it.handle()).eq([beads]));
    let closest = query.closest_point([1.0; 2], f32::INFINITY).unwrap();
    assert_eq!(closest.map(|it| it.collider().handle()), Some(beads));
}

#[test]
fn bad_input_is_named() {
    let ((world, _), dot) = (touching_balls(), Shape::from(Ball::from_radius(0.1)));
    let (query, here) = (world.query(), Pose::at([0.0; 2]));
    for bad in [-1.0, f32::NAN] {
        let no_cutoff = Some(WorldError::InvalidQuery(QueryError::InvalidCutoff));
        assert_eq!(query.closest_point([0.0; 2], bad).err(), no_cutoff);
        assert_eq!(query.signed_distance(&dot, &here, bad).err(), no_cutoff);
        assert_eq!(query.nearest_to_point([0.0; 2], 1, bad, &mut Vec::new()).err(), no_cutoff);
        assert_eq!(
            query.manifolds(&dot, &here, bad, &mut Vec::new()),
            Err(WorldError::InvalidMargin)
        );
        let cast = ShapeCast::new(&dot, here, [1.0, 0.0]).with_skin(bad);
        assert_eq!(query.cast_shape(&cast), Err(WorldError::InvalidSkin));
    }
    let rail = Chain::open([[0.0, 0.0], [1.0, 0.0]]).unwrap();
    let cast = ShapeCast::new(rail, here, [1.0, 0.0]).with_skin(0.1);
    assert_eq!(query.cast_shape(&cast), Err(WorldError::InvalidSkin));

    // One bad point spoils its own answer, or a whole list of finds.
    let (mut points, mut answers, mut found) = (vec![[0.0, 3.0]; 20], Vec::new(), Vec::new());
    points[11][0] = f32::NAN;
    query.closest_points(&points, 9.0, &mut answers);
    let expected = (0..20).map(|i| if i == 11 { Err(WorldError::InvalidRegion) } else { Ok(2.0) });
    assert!(answers.iter().map(|it| it.map(|it| it.unwrap().distance())).eq(expected));
    assert_eq!(
        query.nearest_to_points(&points, 1, 9.0, &mut found),
        Err(WorldError::InvalidRegion)
    );
    assert!(found.is_empty());
    let unequal = query.signed_distances(&[dot], &[], 1.0, &mut answers);
    assert!(matches!(unequal, Err(WorldError::UnequalShapesAndPoses { shapes: 1, poses: 0, .. })));
    assert!(answers.is_empty());
}
