//! Height fields that are solid below, and meshes and chains that are solid inside.

use collide8::scalar::{self, Dim, Dimension};
use collide8::{
    Ball, Capsule, CastGoal, CastOptions, Chain, Child, Collider, Colliders, Compound, Cuboid,
    HeightField, Hit, ImpactOptions, ImpactStatus, Pair, Pose, Ray, Shape, ShapeError, Sides,
    StartPolicy, Sweep, TriangleMesh, World,
};
use collide8_tests::convex::oracle::Point;
use collide8_tests::convex::random::Random;
use collide8_tests::convex::space::Space;

use super::both::PAIR;
use super::floors::{Named, box_faces, planar_solids, quads, spatial_solids};
use super::meshes::octahedron;
use super::routes::{
    Answers, Posed, assert_all, casts, level, manifolds, pushes, sliding, stops, vector, worlds,
};

/// Shapes that reach 0.25 above and below their position.
fn bodies<const D: usize>() -> [Named<D>; 4] {
    let ball = |x| Child::from(Ball::from_radius(0.25)).at(Pose::at(vector::<D>([x, 0.0, 0.0])));
    [
        ("ball", Ball::from_radius(0.25).into()),
        ("capsule", Capsule::upright(0.15, 0.1).into()),
        ("box", Cuboid::new([0.25; D]).into()),
        ("two balls", Compound::new([ball(-0.3), ball(0.3)]).unwrap().into()),
    ]
}

/// Whether the shapes overlap, by each query that can tell.
fn overlaps<const D: usize>(solid: &Posed<D>, body: &Posed<D>) -> Answers<bool>
where
    Dim<D>: Dimension<D>,
{
    let mut answers = Vec::new();
    for [a, b] in [[solid, body], [body, solid]] {
        let (shapes, poses) = ([a.0.clone(), b.0.clone()], [a.1, b.1]);
        let (batch, mut touches, mut gaps) =
            (Colliders::new(&shapes, &poses).unwrap(), Vec::new(), Vec::new());
        batch.overlap(&PAIR, &mut touches).unwrap();
        batch.distance(&PAIR, &mut gaps).unwrap();
        answers.extend([
            ("scalar overlap", scalar::overlap(&a.0, &a.1, &b.0, &b.1).unwrap()),
            ("scalar gap", scalar::distance(&a.0, &a.1, &b.0, &b.1).unwrap().distance() == 0.0),
            ("batch overlap", touches[0].unwrap()),
            ("batch gap", gaps[0].unwrap().distance() == 0.0),
        ]);
    }
    for (route, mut world) in worlds(std::slice::from_ref(solid)) {
        let (mut found, collider) = (Vec::new(), Collider::new(&body.0).at(body.1));
        world.query().overlap_shape(&body.0, &body.1, &mut found).unwrap();
        answers.push((route, !found.is_empty()));
        for collider in [collider.clone(), collider.sensor()] {
            let handle = world.insert(collider).unwrap();
            world.update().unwrap();
            answers.push(("event", world.events().iter().any(|it| it.b().handle() == handle)));
            world.remove(handle).unwrap();
        }
    }
    answers
}

/// Whether a point is in a solid, by each query that can tell.
fn holds<const D: usize>((shape, pose): &Posed<D>, point: [f32; D]) -> Answers<bool>
where
    Dim<D>: Dimension<D>,
{
    let (shapes, poses, first) = ([shape.clone()], [*pose], [Pair::new(0, 0)]);
    let (batch, ray) = (Colliders::new(&shapes, &poses).unwrap(), Ray::new(point, [0.25; D]));
    let (mut inside, mut hits, mut bulk, mut found) = (vec![], vec![], vec![], vec![]);
    batch.overlap_point(&first, &[point], &mut inside).unwrap();
    batch.cast_ray(&first, &[ray], &mut hits).unwrap();
    shape.cast_rays(pose, &[ray], CastGoal::Closest, &mut bulk);
    let (_, world) = &worlds(&[(shape.clone(), *pose)])[0];
    world.query().overlap_point(point, &mut found).unwrap();
    let starts_in = |hit: Option<Hit<D>>| hit.is_some_and(|it| it.started_in_overlap());
    let in_world = world.query().cast_ray(&ray).unwrap();
    let dot = Ball::from_radius(0.0);
    vec![
        ("scalar point", scalar::overlap(shape, pose, &dot, &Pose::at(point)).unwrap()),
        ("scalar ray", starts_in(scalar::cast_ray(shape, pose, &ray).unwrap())),
        ("batch point", inside[0].unwrap()),
        ("batch ray", starts_in(hits[0].unwrap())),
        ("rays in bulk", starts_in(bulk[0].unwrap())),
        ("world point", !found.is_empty()),
        ("world ray", in_world.is_some_and(|hit| hit.started_in_overlap())),
    ]
}

fn leads_out<const D: usize>(solids: Vec<Named<D>>, heights: &[f32])
where
    Dim<D>: Dimension<D>,
{
    let up = vector([0.0, 1.0, 0.0]);
    for ((solid_name, solid), (name, body)) in
        solids.iter().flat_map(|solid| bodies().map(|body| (solid, body)))
    {
        let ground = level(solid);
        for &y in heights {
            for [x, z] in [[3.0, 3.0], [2.4, 3.3]] {
                let body = (body.clone(), Pose::at(vector([x, y, z])));
                let case = format!("{name} in {solid_name} at {x}, {y}, {z}");
                assert_all(&case, overlaps(&ground[0], &body), |&it| it == (y < 0.25));
                assert_all(&case, manifolds(&ground, &body, 0.02), |found| {
                    if y < 0.25 { pushes(found, up, 0.25 - y) } else { found.is_empty() }
                });
            }
        }
    }
}

#[test]
fn a_body_inside_overlaps_and_is_led_to_the_surface() {
    // Clear, sunk, with its centre just under the surface, and buried.
    let heights = [0.3, 0.2, -0.05, -0.3, -1.5];
    leads_out(planar_solids(), &heights);
    leads_out(spatial_solids(), &heights);
}

#[test]
fn a_body_with_its_centre_on_the_surface_is_led_out() {
    leads_out(planar_solids(), &[0.0]);
    leads_out(spatial_solids(), &[0.0]);
}

fn leads_out_sideways<const D: usize>(solids: &[Named<D>])
where
    Dim<D>: Space<D>,
{
    let random = &mut Random::<D>::new(1);
    for ((name, solid), side) in solids.iter().flat_map(|it| (0..2 * D).map(move |k| (it, k))) {
        let (turn, shift) = (random.turn(), random.point() * 10.0);
        let out = Point(std::array::from_fn(|k| [-1.0, 1.0][side % 2] * f64::from(k == side / 2)));
        let center = Point::from(vector::<D>([3.0, -3.0, 3.0])) + out * 2.0 + random.point() * 0.1;
        let depth = 3.25 - (center - Point([3.0, -3.0, 3.0])).dot(out);
        let ball = (Ball::from_radius(0.25).into(), Dim::pose(shift + turn.apply(center), turn));
        let found = manifolds(&[(solid.clone(), Dim::pose(shift, turn))], &ball, 0.0);
        assert_all(name, found, |found| pushes(found, turn.apply(out).narrowed(), depth as f32));
    }
}

#[test]
fn the_way_out_is_through_the_nearest_face_in_any_pose() {
    leads_out_sideways(&planar_solids());
    leads_out_sideways(&spatial_solids()[1..]);
}

/// Pushes a body along its deepest manifold until it is free, and says how far it went.
fn way_out<const D: usize>(ground: &[Posed<D>], mut body: Posed<D>, route: usize) -> Option<f64>
where
    Dim<D>: Dimension<D>,
{
    let start = Point::from(body.1.position());
    for _ in 0..12 {
        let position = Point::from(body.1.position());
        let Some(&deepest) = manifolds(ground, &body, 0.0)[route].1.first() else {
            let is_free = !scalar::overlap(&ground[0].0, &ground[0].1, &body.0, &body.1).unwrap();
            return is_free.then(|| (position - start).length());
        };
        let push = Point::from(deepest.normal()) * f64::from(0.01 - deepest.separation());
        body.1 = body.1.with_position((position + push).narrowed());
    }
    None
}

#[test]
fn a_body_under_hills_is_freed_close_by() {
    let height = |x: usize, z: usize| 0.4 * (0.9 * x as f32).sin() * (0.7 * z as f32).cos();
    let rows = (0..13).map(|z| (0..13).map(|x| height(x, z)).collect::<Vec<_>>());
    let hills = level(HeightField::new(rows, [0.5; 2]).unwrap().solid());
    let random = &mut Random::<3>::new(3);
    for (round, (name, shape)) in bodies().iter().cycle().take(60).enumerate() {
        let [x, y, z] = [(2.0, 4.0), (-1.2, -0.4), (2.0, 4.0)].map(|(a, b)| random.between(a, b));
        let body = (shape.clone(), Dim::pose(Point([x, y, z]), random.turn()));
        // Straight up, it would be clear of the highest hill after this.
        let enough = 0.4 + 0.55 - y;
        let moved = way_out(&hills, body.clone(), round % 3);
        assert!(moved.is_some_and(|it| it < enough + 0.1), "{name} at {:?}: {moved:?}", body.1);
    }
}

/// On this lattice, the line up from a point runs through edges and vertices.
#[test]
fn points_and_rays_know_the_inside_under_edges_and_vertices() {
    let gem = &level(octahedron().with_scale([4.5; 3]).unwrap().solid().unwrap())[0];
    let corners = [[4.5, 0.0], [0.0, 4.5], [-4.5, 0.0], [0.0, -4.5]];
    let diamond = &level(Chain::closed(corners).unwrap().solid().unwrap())[0];
    let rows = (0..5).map(|z| [0, 1, 2, 3, 4].map(|x| ((x + z) % 2) as f32 + 0.25));
    let field = &level(HeightField::new(rows, [1.0; 2]).unwrap().solid())[0];
    for i in 0..7 * 7 * 7 {
        let point = [i % 7, i / 7 % 7, i / 49].map(|k| k as f32 - 3.0);
        let (case, [x, y, z]) = (format!("{point:?}"), point);
        assert_all(&case, holds(gem, point), |&it| it == (x.abs() + y.abs() + z.abs() < 4.5));
        if z == 0.0 {
            assert_all(&case, holds(diamond, [x, y]), |&it| it == (x.abs() + y.abs() < 4.5));
        }
        if x > 0.0 && z > 0.0 {
            assert_all(&case, holds(field, point), |&it| it == (y < (x + z) % 2.0 + 0.25));
        }
    }
}

#[test]
fn a_field_is_solid_under_its_cells_alone_and_as_deep_as_it_is_long() {
    let field = HeightField::new([[0.0; 7]; 4], [1.0; 2]).unwrap().solid();
    let field = &level(field.with_holes([[1, 2]]).unwrap())[0];
    for (point, is_inside) in [
        ([1.5, -1.0, 1.5], true),
        ([2.5, -1.0, 1.5], false),
        ([1.5, -1.0, 3.5], false),
        ([1.5, -5.9, 1.5], true),
        ([1.5, -6.5, 1.5], false),
    ] {
        assert_all(&format!("{point:?}"), holds(field, point), |&it| it == is_inside);
    }
}

#[test]
fn the_hollow_of_a_shell_is_outside() {
    let shrunk = |[x, y, z]: [f32; 3]| [1.5 + 0.5 * x, 0.5 * y - 1.5, 1.5 + 0.5 * z];
    let inner = box_faces().into_iter().map(|[a, b, c, d]| [d, c, b, a].map(shrunk));
    let shell = level(quads(box_faces().into_iter().chain(inner)).solid().unwrap());
    let ball = |y: f32| (Ball::from_radius(0.25).into(), Pose::at([3.0, y, 3.0]));
    assert_all("hollow", overlaps(&shell[0], &ball(-3.0)), |&it| !it);
    let found = manifolds(&shell, &ball(-1.0), 0.0);
    assert_all("wall", found, |found| pushes(found, [0.0, -1.0, 0.0], 0.75));
}

fn casts_at<const D: usize>(solids: Vec<Named<D>>)
where
    Dim<D>: Dimension<D>,
{
    let [up, down, along] = [[0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]].map(vector::<D>);
    let policy = |policy| CastOptions::default().with_start_policy(policy);
    for ((solid_name, solid), (name, body)) in
        solids.iter().flat_map(|solid| bodies().map(|body| (solid, body)))
    {
        let (ground, case) = (level(solid), format!("{name} in {solid_name}"));
        let at = |y: f32| (body.clone(), Pose::at(vector([2.4, y, 3.3])));
        let cast = |y, by, options| casts(&ground, &at(y), by, &options);
        assert_all(&case, cast(0.75, down, CastOptions::default()), |it| stops(it, 0.5, up));
        assert_all(&case, cast(0.24, along, sliding()), Option::is_none);
        assert_all(&case, cast(-1.0, up, CastOptions::default()), |it| stops(it, 0.0, [0.0; D]));
        for options in [policy(StartPolicy::Deepest), sliding()] {
            assert_all(&case, cast(-1.0, down, options), |stop| {
                stops(stop, 0.0, up) && stop.is_some_and(|it| (it.depth - 1.25).abs() < 1e-4)
            });
        }

        let sweeps = [Sweep::still(Pose::IDENTITY), Sweep::new(at(-1.0).1, at(-2.0).1)];
        let (shapes, options) = ([solid.clone(), body.clone()], ImpactOptions::default());
        let mut impacts = Vec::new();
        let batch = Colliders::new(&shapes, &sweeps).unwrap();
        batch.time_of_impact(&PAIR, &options, &mut impacts).unwrap();
        impacts.push(scalar::time_of_impact(solid, &sweeps[0], &body, &sweeps[1], &options));
        assert!(
            impacts.iter().all(|it| it.unwrap().status() == ImpactStatus::Overlapped),
            "{case}"
        );
    }
}

#[test]
fn a_cast_from_inside_starts_in_overlap() {
    casts_at(planar_solids());
    casts_at(spatial_solids());
}

fn leaves<const D: usize>(solids: Vec<Named<D>>)
where
    Dim<D>: Dimension<D>,
{
    for ((solid_name, solid), (name, body)) in
        solids.iter().flat_map(|solid| bodies().map(|body| (solid, body)))
    {
        let body = (body, Pose::at(vector([2.4, -1.0, 3.3])));
        let hits = casts(&level(solid), &body, vector([0.0, 3.0, 0.0]), &sliding());
        assert_all(&format!("{name} in {solid_name}"), hits, Option::is_none);
    }
}

#[test]
fn nothing_holds_back_a_body_on_its_way_out() {
    leaves(planar_solids());
    leaves(spatial_solids());
}

fn is_saved<const D: usize>(solids: Vec<Named<D>>)
where
    Dim<D>: Dimension<D>,
{
    let ball = (Ball::from_radius(0.25).into(), Pose::at(vector([2.4, -1.0, 3.3])));
    for (name, solid) in solids {
        let (_, world) = &worlds(&level(&solid))[0];
        let loaded = World::<D>::from_snapshot(&world.snapshot().unwrap()).unwrap();
        let from_snapshot = loaded.get(loaded.handles().next().unwrap()).unwrap().shape().clone();
        let text = serde_json::to_string(&solid).unwrap();
        for copy in [from_snapshot, serde_json::from_str(&text).unwrap()] {
            assert_eq!(format!("{copy:?}"), format!("{solid:?}"));
            let found = manifolds(&level(copy), &ball, 0.0);
            assert_all(name, found, |found| pushes(found, vector([0.0, 1.0, 0.0]), 1.25));
        }
    }
}

#[test]
fn a_solid_stays_solid_in_serde_and_in_a_snapshot() {
    is_saved(planar_solids());
    is_saved(spatial_solids());
}

#[test]
fn a_world_tells_a_solid_from_its_surface() {
    let (mut world, solid) = (World::new(), quads(box_faces()).solid().unwrap());
    let surface = solid.clone().with_sides(Sides::Both);
    assert!(solid.is_solid() && !surface.is_solid());
    let shared = Shape::from(surface.clone()).with_mesh(solid.clone());
    let handles = [surface.into(), solid.into(), shared]
        .map(|shape| world.insert(Collider::new(shape).fixed()).unwrap());
    let mut found = Vec::new();
    world.query().overlap_point([3.0, -3.0, 3.0], &mut found).unwrap();
    assert!(found.iter().map(|it| it.handle()).eq(handles[1..].iter().copied()), "{found:?}");
}

#[test]
fn what_is_not_closed_is_refused_with_an_edge_named() {
    let open_edge = |mesh: TriangleMesh| match mesh.clone().solid() {
        Err(ShapeError::OpenEdge { triangle, vertices, .. }) => {
            assert!(vertices.iter().all(|vertex| mesh.indices()[triangle].contains(vertex)));
            vertices.map(|vertex| mesh.vertices()[vertex as usize])
        }
        other => panic!("{other:?}"),
    };
    let (mut lidless, mut flipped) = (box_faces(), box_faces());
    lidless.pop();
    flipped[5].reverse();
    for faces in [lidless.clone(), flipped] {
        assert_eq!(open_edge(quads(faces)), [[0.0, 0.0, 6.0], [0.0; 3]]);
    }
    assert_eq!(
        quads(lidless).solid().unwrap_err().to_string(),
        "the mesh is not closed: no triangle runs back along the edge of triangle 1 from vertex 2 to vertex 3"
    );
    let text = r#"{"Chain": {"vertices": [[0, 0], [1, 0], [1, 1]], "sides": "Solid"}}"#;
    let error = serde_json::from_str::<Shape<2>>(text).unwrap_err().to_string();
    assert!(error.contains("no segment leads from vertex 2 back to vertex 0"), "{error}");
}

#[test]
fn welded_solids_lead_a_body_up_beside_their_border() {
    let chunk = Shape::from(HeightField::new([[0.0; 5]; 5], [1.0; 2]).unwrap().solid());
    let chunks = [0.0, 4.0].map(|x| (chunk.clone(), Pose::at([x, 0.0, 0.0])));
    for (name, body) in bodies() {
        for (x, y) in [3.9, 4.0, 4.1].into_iter().flat_map(|x| [0.2, -0.05, -1.0].map(|y| (x, y))) {
            let found = manifolds(&chunks, &(body.clone(), Pose::at([x, y, 2.3])), 0.02);
            assert_all(&format!("{name} at {x}, {y}"), found, |found| {
                pushes(&found[..found.len().min(1)], [0.0, 1.0, 0.0], 0.25 - y)
                    && found.iter().all(|manifold| manifold.normal()[1] > 0.9999)
            });
        }
    }
}

#[test]
fn a_solid_that_moves_is_pushed_off_what_it_holds() {
    let ball = level(Ball::from_radius(0.25));
    for (name, solid) in spatial_solids() {
        let found = manifolds(&ball, &(solid, Pose::at([-2.4, 1.0, -3.3])), 0.0);
        assert_all(name, found, |found| pushes(found, [0.0, -1.0, 0.0], 1.25));
    }
}

#[test]
fn a_surface_wholly_inside_a_solid_overlaps_it() {
    for (name, solid) in spatial_solids() {
        for (y, is_inside) in [(-3.0, true), (3.0, false)] {
            let gem = (octahedron().into(), Pose::at([3.0, y, 3.0]));
            assert_all(name, overlaps(&level(&solid)[0], &gem), |&it| it == is_inside);
        }
    }
}

#[test]
fn a_cast_that_comes_in_under_the_rim_of_a_field_hits_the_next_hill() {
    let row = [3.0, 3.0, 0.0, 0.0, 0.0, 0.0, 6.0, 6.0, 6.0];
    let ground = level(HeightField::new([row; 2], [1.0, 4.0]).unwrap().solid());
    let ball = (Ball::from_radius(0.1).into(), Pose::at([-1.0, 1.5, 1.0]));
    // The slope rises by 6 in 1 from x = 5.
    let (x, length) = (5.25 - 0.1 * 37.0_f32.sqrt() / 6.0, 37.0_f32.sqrt());
    let hits = casts(&ground, &ball, [10.0, 0.0, 0.0], &CastOptions::default());
    assert_all("hill", hits, |it| stops(it, (x + 1.0) / 10.0, [-6.0 / length, 1.0 / length, 0.0]));
}
