//! The `serde` feature.

use collide8::{
    Ball, Chain, Child, Collider, Compound, Filter, Handle, Hull, Pose, Shape, VoxelGrid, World,
};
use collide8_benches::Random;
use collide8_benches::worlds::{Assortment, Egg};
use serde_json::{from_str, from_value, json, to_string, to_value};

fn every_shape_comes_back<const D: usize>()
where
    Pose<D>: Assortment<D>,
{
    let (mut random, mut refused) = (Random::new(1), 0);
    for shape in Pose::shapes(&mut random).concat() {
        let Ok(text) = to_string(&shape) else {
            refused += 1;
            continue;
        };
        assert_eq!(format!("{:?}", from_str::<Shape<D>>(&text).unwrap()), format!("{shape:?}"));
    }
    assert_eq!(refused, 1);
}

#[test]
fn every_shape_but_a_custom_one_comes_back_as_it_was() {
    every_shape_comes_back::<2>();
    every_shape_comes_back::<3>();
    let error = to_string(&Shape::<2>::custom(Egg)).unwrap_err();
    assert_eq!(error.to_string(), "a custom shape or a point cloud cannot be serialized");
}

#[test]
fn poses_filters_and_handles_have_plain_forms() {
    let flat = (
        Pose::from_cos_sin([1.0, 2.0], [0.0, -1.0]),
        json!({"position": [1.0, 2.0], "rotation": [0.0, -1.0]}),
    );
    assert_eq!((from_value(flat.1.clone()).unwrap(), to_value(flat.0).unwrap()), flat);
    let pose = Pose::from_quaternion([1.0, 2.0, 3.0], [0.5, -0.5, 0.5, -0.5]);
    let solid = (pose, json!({"position": [1.0, 2.0, 3.0], "rotation": [0.5, -0.5, 0.5, -0.5]}));
    assert_eq!((from_value(solid.1.clone()).unwrap(), to_value(solid.0).unwrap()), solid);
    assert_eq!(from_str::<Pose<2>>(r#"{"position": [4, 5]}"#).unwrap(), Pose::at([4.0, 5.0]));
    let filter = (Filter::new(1 << 63, 6), json!({"category": 1u64 << 63, "mask": 6}));
    assert_eq!((from_value(filter.1.clone()).unwrap(), to_value(filter.0).unwrap()), filter);

    let hull: Hull<2> = from_str(r#"{"vertices": [[0, 0], [0, 2], [0.5, 0.5], [2, 0]]}"#).unwrap();
    assert_eq!(hull.vertices().len(), 3);
    let handle = World::new().insert(Collider::new(hull)).unwrap();
    assert_eq!(from_str::<Handle>(&to_string(&handle).unwrap()).unwrap(), handle);
}

#[test]
fn bad_shapes_are_refused_with_their_cause() {
    for (text, cause) in [
        (
            r#"{"TriangleMesh": {"vertices": [[0, 0, 0]], "triangles": [[0, 0, 7]]}}"#,
            "triangle 0 names vertex 7",
        ),
        (r#"{"HeightField": {"rows": [[0, 0], [0]], "cell_size": [1, 1]}}"#, "row 1 has 1 heights"),
        (r#"{"Hull": {"vertices": []}}"#, "a hull needs at least one point"),
        (
            r#"{"Hull": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": []}}"#,
            "not those of a convex hull",
        ),
        (
            r#"{"Compound": {"pieces": [{"shape": {"Ball": {"radius": -1}}}]}}"#,
            "child 0 has a negative",
        ),
        (r#"{"Chain": {"vertices": [[0, 0], [1, 0]]}}"#, "this kind of shape is not 3D"),
        (r#"{"Cuboid": {"half_extents": [1, 1]}}"#, "invalid length 2, expected 3 numbers"),
        (r#"{"Ball": {"radius": 1, "centre": [0, 0, 0]}}"#, "unknown field `centre`"),
    ] {
        let error = from_str::<Shape<3>>(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_world_has_the_same_checksum_after_its_compound_was_saved_as_text() {
    let rock = Child::from(Hull::new([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).unwrap());
    let rocks = Compound::new([rock.clone(), rock.at(Pose::at([2.0, 0.0]))]).unwrap();
    let loaded: Compound<2> = from_str(&to_string(&rocks).unwrap()).unwrap();
    let [built, loaded] = [rocks, loaded].map(|shape| {
        let mut world = World::new();
        world.insert(Collider::new(shape)).unwrap();
        world.checksum()
    });
    assert_eq!(built, loaded);
}

#[test]
fn a_shape_equals_itself_after_it_was_saved() {
    let inner = Compound::new([Child::from(Ball::from_radius(1.0))]).unwrap();
    let nested = Compound::new([Child::from(inner)]).unwrap();
    let mut world = World::<2>::new();
    let handle = world.insert(Collider::new(nested.clone())).unwrap();
    let loaded = World::<2>::from_snapshot(&world.snapshot().unwrap()).unwrap();
    assert_eq!(loaded.get(handle).unwrap().shape().as_compound(), Some(&nested));

    let chain = Chain::open([[0.0, 0.0], [1.0, 0.0]]).unwrap().with_materials([0]).unwrap();
    assert_eq!(from_str::<Chain>(&to_string(&chain).unwrap()).unwrap(), chain);
    assert_ne!(chain.clone().with_materials([1]).unwrap(), chain);
}

#[test]
fn a_grid_whose_runs_fill_it_many_times_is_refused() {
    let runs = vec![json!({"first": [0, 0], "len": 1_000_000}); 100_000];
    let grid = json!({"size": [1_000_000, 8], "cell_size": [1.0, 1.0], "runs": runs});
    assert!(from_value::<VoxelGrid<2>>(grid).unwrap_err().to_string().contains("overlap"));
}
