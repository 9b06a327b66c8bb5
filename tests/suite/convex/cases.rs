//! The hard cases of `tests/cases`, each at its own tolerance.

use std::array::from_fn;

use collide8::scalar::Dim;
use collide8::{CastOptions, Pose, QueryError, Ray};
use collide8_tests::convex::backend::{Backend, Scene};
use collide8_tests::convex::backends::backends;
use collide8_tests::convex::model::{Kind, Model};
use collide8_tests::convex::oracle::{Point, Turn};
use collide8_tests::convex::space::Space;
use collide8_tests::hard_cases::{convex_cases, mismatch};
use serde_json::{Value, json};

fn number(value: &Value) -> f32 {
    value.as_f64().expect("a number") as f32
}

fn vector<const D: usize>(value: &Value) -> [f32; D] {
    from_fn(|k| number(&value[k]))
}

fn posed<const D: usize>(shape: &Value) -> (Model<D>, Pose<D>)
where
    Dim<D>: Space<D>,
{
    let listed = || shape["points"].as_array().expect("a list").iter().map(vector).collect();
    let (kind, points) = match shape["type"].as_str().expect("a name") {
        "ball" => (Kind::Ball, vec![[0.0; D]]),
        "box" => (Kind::Cuboid, vec![vector(&shape["half"])]),
        "capsule" => (Kind::Capsule, vec![vector(&shape["p"]), vector(&shape["q"])]),
        "triangle" => (Kind::Triangle, listed()),
        "hull" => (Kind::Hull, listed()),
        other => panic!("unknown shape {other}"),
    };
    let turn = match shape.get("rotation") {
        None => Turn::IDENTITY,
        Some(angle) if D == 2 => Turn::about(Point::Z, number(angle).into()),
        Some(quaternion) => {
            Turn::new(vector::<3>(quaternion).into(), number(&quaternion[3]).into())
        }
    };
    let pose = Dim::<D>::pose(vector::<D>(&shape["at"]).into(), turn);
    (Model::new(kind, points, shape.get("radius").map_or(0.0, number)), pose)
}

fn answer<const D: usize>(backend: &mut dyn Backend<D>, case: &Value) -> Result<Value, QueryError>
where
    Dim<D>: Space<D>,
{
    let ((a, pose_a), (b, pose_b)) =
        (posed(&case["a"]), posed(case.get("b").unwrap_or(&case["a"])));
    let mut scene = Scene::default();
    scene.push(a.shape(), pose_a, b.shape(), pose_b);
    let hit = |hit: Option<(f32, Option<[f32; D]>)>| match hit {
        Some((fraction, normal)) => {
            json!({"hit": true, "fraction": fraction, "normal": normal.map(Vec::from)})
        }
        None => json!({"hit": false}),
    };
    Ok(match case["query"].as_str().expect("a name") {
        "overlap" => json!({"overlap": backend.overlap(&scene)[0]?}),
        "distance" => json!({"distance": backend.distance(&scene)[0]?.distance()}),
        "penetration" => json!(
            backend.penetration(&scene)[0]?
                .map(|found| json!({"depth": found.depth(), "normal": found.normal()[..]}))
        ),
        "ray" => {
            let ray = Ray::new(vector(&case["ray"]["origin"]), vector(&case["ray"]["translation"]));
            hit(backend.cast_ray(&scene, &[ray])[0]?.map(|hit| (hit.fraction(), hit.normal())))
        }
        "cast" => {
            let hits = backend.cast_shape(
                &scene,
                &[vector(&case["translation"])],
                &CastOptions::default(),
            );
            hit(hits[0]?.map(|hit| (hit.fraction(), hit.normal())))
        }
        other => panic!("unknown query {other}"),
    })
}

fn failures<const D: usize>() -> Vec<String>
where
    Dim<D>: Space<D>,
{
    let cases: Vec<_> = convex_cases().filter(|case| case["dim"] == D).collect();
    assert!(cases.len() >= 20);
    let mut failures = Vec::new();
    for mut backend in backends::<D>() {
        for case in &cases {
            let problem = answer(&mut *backend, case)
                .map_or_else(|error| Some(error.to_string()), |answer| mismatch(case, &answer));
            failures.extend(
                problem.map(|problem| format!("{} {}: {problem}", backend.name(), case["id"])),
            );
        }
    }
    failures
}

#[test]
fn every_convex_case_is_within_its_tolerance() {
    let failures = [failures::<2>(), failures::<3>()].concat();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
