use std::path::PathBuf;
use std::{env, fs, process};

use collide8::{Ball, Collider, Cuboid, Filter, HalfSpace, Pose, d2, d3};
use macroquad::math::{Vec2, vec3};

use crate::drag::Button;
use crate::testbed::{Command, Testbed};
use crate::timing::Method;

const GAP: &str = r#"{"dim":2,"query":"distance","a":{"type":"ball","radius":1,"at":[0,0]},"b":{"type":"ball","radius":1,"at":[X,0]}}"#;

/// It is removed when it is dropped.
struct File(PathBuf);

impl File {
    fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = env::temp_dir().join(format!("testbed-{}-{name}", process::id()));
        fs::write(&path, bytes).unwrap();
        Self(path)
    }

    fn open(&self) -> Testbed {
        Testbed::opening(self.0.to_str().unwrap())
    }
}

impl Drop for File {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

/// A level is moved to the origin, and a character's centre is 0.86 over it.
#[track_caller]
fn assert_stands(testbed: &mut Testbed, floor: f32) {
    testbed.choose("Characters", "1");
    testbed.play(30, Vec2::ZERO);
    assert_eq!(testbed.answer("on the ground"), "1 of 1");
    assert!((testbed.numbers("player")[1] - floor - 0.86).abs() < 2e-3);
}

#[test]
fn characters_stand_on_an_obj_level() {
    let floor = "v 100 7 0\nv 100 7 20\nv 120 7 20\nv 120 7 0\nf 1 2 3 4\n";
    let mut testbed = File::new("floor.obj", floor).open();
    testbed.expect("triangles", &[2.0]);
    testbed.expect("scale", &[1.0]);
    assert_stands(&mut testbed, 0.0);
}

#[test]
fn characters_start_inside_a_room_and_on_a_floor_that_is_wound_the_wrong_way() {
    let corners = |y: u8| format!("v 0 {y} 0\nv 0 {y} 20\nv 20 {y} 20\nv 20 {y} 0\n");
    let room = corners(0) + &corners(6) + "f 1 2 3 4\nf 8 7 6 5\n";
    let mut testbed = File::new("room.obj", room).open();
    assert!(!testbed.layers.backs);
    assert_stands(&mut testbed, -3.0);

    let mut testbed = File::new("flipped.obj", corners(0) + "f 4 3 2 1\n").open();
    assert!(testbed.layers.backs);
    assert_stands(&mut testbed, 0.0);
}

#[test]
fn an_stl_level_in_millimetres_with_z_up_is_scaled_and_turned() {
    let facet = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 4000 0 0\n\
                 vertex 0 4000 0\nendloop\nendfacet\nendsolid\n";
    let mut testbed = File::new("plate.stl", facet).open();
    testbed.expect("scale", &[0.01]);
    testbed.choose("Up in the file", "z");
    assert_stands(&mut testbed, 0.0);
}

#[test]
fn a_snapshot_shows_its_contacts_and_keeps_its_rules() {
    let mut world = d2::World::new();
    world.insert(Collider::new(HalfSpace::new([0.0, 1.0])).fixed()).unwrap();
    let ball = |x: f32| Collider::new(Ball::from_radius(1.0)).at(Pose::at([x, 0.9]));
    // Three touch the ground, and no two balls may meet.
    let [one, other] = [0.0, 1.5].map(|x| world.insert(ball(x)).unwrap());
    world.set_ignored(one, other, true).unwrap();
    world.insert(ball(9.0)).unwrap();
    for unseen in
        [ball(-1.5).sensor(), ball(3.0).disabled(), ball(7.5).with_filter(Filter::new(1, 0))]
    {
        world.insert(unseen).unwrap();
    }
    let mut testbed = File::new("balls", world.snapshot().unwrap()).open();
    assert!(testbed.camera.is_flat);
    for method in Method::ALL {
        testbed.must(Command::SetMethod(method));
        testbed.expect("manifolds", &[3.0]);
    }
    testbed.drag(Button::Left, vec3(9.5, 0.9, 0.0), vec3(9.5, 4.0, 0.0));
    testbed.expect("manifolds", &[2.0]);
    testbed.must(Command::Restart);
    testbed.expect("manifolds", &[3.0]);
}

#[test]
fn a_snapshot_sets_the_dimension() {
    let mut world = d3::World::new();
    for y in [0.0, 1.9] {
        world.insert(Collider::new(Cuboid::new([1.0; 3])).at(Pose::at([0.0, y, 0.0]))).unwrap();
    }
    let testbed = File::new("boxes", world.snapshot().unwrap()).open();
    assert!(!testbed.camera.is_flat);
    testbed.expect("points", &[4.0]);
    File::new("nothing", d3::World::new().snapshot().unwrap()).open().expect("colliders", &[0.0]);
}

#[test]
fn the_lines_of_a_file_are_shown_in_turn_past_a_bad_one() {
    let lines = [GAP.replace('X', "3"), String::new(), GAP.into(), GAP.replace('X', "7")];
    let file = File::new("gaps.jsonl", lines.join("\r\n"));
    let mut testbed = file.open();
    testbed.expect("distance", &[1.0]);
    testbed.run(Command::Skip(1));
    assert!(testbed.message().unwrap().contains("gaps.jsonl, line 3: "));
    testbed.must(Command::Skip(1));
    testbed.expect("distance", &[5.0]);
    testbed.must(Command::Skip(1));
    testbed.expect("distance", &[1.0]);

    testbed.must(Command::Open(file.0.clone(), Some(4)));
    testbed.expect("distance", &[5.0]);
    testbed.run(Command::Open(file.0.clone(), Some(2)));
    assert!(testbed.message().unwrap().ends_with("there is no query on line 2"));
}

#[test]
fn a_bad_file_is_a_message_and_the_scene_stays() {
    let snapshot = d3::World::new().snapshot().unwrap();
    let mut corrupt = snapshot.clone();
    corrupt[26] ^= 1;
    let files: [(&str, &[u8], &str); 9] = [
        ("void.obj", b"", "empty"),
        ("word.obj", b"v 0 0 0\nv 1 two 3\n", "line 2"),
        ("index.obj", b"v 0 0 0\nf 1 2 3\n", "line 2"),
        ("cloud.obj", b"v 0 0 0\n", "no faces"),
        ("half", &snapshot[..30], "bytes"),
        ("flipped", &corrupt, "corrupt"),
        ("notes.txt", b"Dear reader", "not an OBJ or STL mesh"),
        ("picture.png", b"\x89PNG\0\0", "not an OBJ or STL mesh"),
        ("dim.jsonl", br#"{"dim":4}"#, "2 or 3"),
    ];
    let mut testbed = Testbed::opening(&GAP.replace('X', "3"));
    let mut refuses = |path: PathBuf, cause: &str| {
        testbed.run(Command::Open(path.clone(), None));
        let (message, name) = (testbed.message().unwrap(), path.file_name().unwrap());
        assert!(message.contains(name.to_str().unwrap()) && message.contains(cause), "{message}");
        testbed.must(Command::Restart);
        testbed.expect("distance", &[1.0]);
    };
    for (name, bytes, cause) in files {
        refuses(File::new(name, bytes).0.clone(), cause);
    }
    refuses(env::temp_dir(), "not a file");
    refuses("no-such-level.obj".into(), "os error");
}

#[test]
fn levels_of_extreme_sizes_open() {
    let levels = [
        ("point.obj", "v 1 1 1\nf 1 1 1\n"),
        ("vast.obj", "v -1e18 0 0\nv 0 0 1e18\nv 1e18 0 0\nf 1 2 3\n"),
        ("tiny.obj", "v 0 0 0\nv 0 0 1e-12\nv 1e-12 0 0\nf 1 2 3\n"),
        ("far.obj", "v 5e6 0 0\nv 5e6 0 30\nv 5000030 0 0\nf 1 2 3\n"),
    ];
    for (name, level) in levels {
        let mut testbed = File::new(name, level).open();
        testbed.play(3, Vec2::X);
        assert!(testbed.camera.project(testbed.position(1)).is_some(), "{name}");
    }
}

#[test]
fn all_the_hard_cases_are_shown() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/cases/cases.jsonl");
    let mut testbed = Testbed::opening(path);
    for _ in fs::read_to_string(path).unwrap().lines() {
        let model = &testbed.picture.solids[0].model;
        assert!(!testbed.picture.readout.is_empty(), "{}", testbed.title);
        assert!(model.triangles.as_flattened().iter().all(|corner| corner.normal.is_finite()));
        testbed.must(Command::Skip(1));
    }
}
