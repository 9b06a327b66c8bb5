//! `collide8 demo`.

use collide8::InstructionSet;

use crate::run::{Outcome, run};

fn command(line: &str) -> Outcome {
    run(&line.split(' ').collect::<Vec<_>>(), "")
}

#[test]
fn every_scene_checks_batch_against_scalar() {
    for options in [
        "",
        " --dim 3",
        " --scene boxes",
        " --scene boxes --dim 3",
        " --scene mixed",
        " --scene mixed --dim 3",
    ] {
        let Outcome { code, stdout, stderr } =
            command(&format!("demo --count 500 --frames 3{options}"));
        assert_eq!((code, &*stderr), (Some(0), ""));
        let row =
            |method: &str| stdout.find(method).unwrap_or_else(|| panic!("{method}: {stdout}"));
        let [batch, world] = ["batch", "world"]
            .map(|path| row(&format!("\n{path}, {}, 1 thread", InstructionSet::best())));
        assert!((batch..world).contains(&row("\nscalar, uniform grid")), "{stdout}");
        assert!(stdout.contains("last update") && stdout.contains("500 colliders"), "{stdout}");
        assert!(stdout.contains("gave the same contacts"), "{stdout}");
    }
}

#[test]
fn the_scene_depends_on_the_seed_and_not_on_the_threads() {
    let headline = |options: &str| {
        command(&format!("--count 2000 --frames 1 {options}"))
            .stdout
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(headline("--threads 1"), headline("--threads 3"));
    assert_ne!(headline("--seed 1"), headline("--seed 2"));
}

#[test]
fn the_picture_has_every_shape_and_contact() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/boxes.svg");
    let outcome = run(&["demo", "--scene", "boxes", "--count", "90", "--svg", path], "");
    let svg = std::fs::read_to_string(path).unwrap();
    assert_eq!(svg.matches("<polygon").count(), 90);
    // Two upright boxes meet along an edge, which has two points.
    let contacts = svg.matches("<path").count() / 2;
    assert!(outcome.stdout.contains(&format!("with {contacts} contacts")), "{}", outcome.stdout);
}

#[test]
fn absurd_values_are_refused() {
    for options in [
        "--count 0",
        "--count 4000000000",
        "--dim 4",
        "--frames 0",
        "--threads 9999",
        "--scene cats",
    ] {
        assert_eq!(command(&format!("demo {options}")).code, Some(2), "{options}");
    }
    assert!(command("demo --count 1000000 --svg unused.svg").stderr.contains("lower --count"));
}
