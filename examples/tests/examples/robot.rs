//! A folding rule of three bars, whose clearance follows from its angles.

use std::f32::consts::{FRAC_PI_2, PI};

use collide8_examples::robot::{Robot, Scratch, urdf};
use glam::{Vec3, vec3};

/// Each bar is 1 long and 0.2 thick, and turns about z at the end of the one before.
fn rule() -> String {
    let bar = r#"<collision><origin xyz="0.5 0 0"/><geometry><box size="1 0.2 0.2"/></geometry></collision>"#;
    let joint = |parent, child| {
        format!(
            r#"<joint name="to {child}" type="continuous"><origin xyz="1 0 0"/><axis xyz="0 0 1"/>
            <parent link="{parent}"/><child link='{child}'/></joint>"#
        )
    };
    let links = ["c", "b", "a"].map(|name| format!(r#"<link name="{name}">{bar}</link>"#)).concat();
    format!(
        "<?xml version='1.0'?><!-- <a> --><robot>{links}{}{}</robot>",
        joint("a", "b"),
        joint("b", "c")
    )
}

fn robot_of(text: &str, ignored: &[[String; 2]]) -> Result<Robot, String> {
    let links = urdf::links_of(text, &|name| Err(format!("no file {name}")));
    links
        .map_err(Box::from)
        .and_then(|links| Robot::new(links, ignored))
        .map_err(|error| error.to_string())
}

#[test]
fn the_clearance_of_a_folding_rule_follows_from_its_angles() {
    let (robot, mut poses, mut found) = (robot_of(&rule(), &[]).unwrap(), Vec::new(), Vec::new());
    // Straight, folded to a U, and closed to a triangle.
    let cases = [(0.0, 1.0), (FRAC_PI_2, 0.8), (2.0 * PI / 3.0, 0.0)];
    let all = cases.iter().cycle().take(1300);
    all.clone().for_each(|&(angle, _)| robot.place(|_| angle, &mut poses));
    robot.clearances(&poses, &mut Scratch::default(), &mut found).unwrap();
    assert_eq!((robot.pairs().len(), found.len()), (1, 1300));
    assert!(all.zip(found).all(|((_, expected), found)| (found - expected).abs() < 1e-5));
}

#[test]
fn a_broken_description_names_its_fault() {
    let ignored =
        urdf::ignored_pairs_of(r#"<robot><disable_collisions link1="c" link2="a"/></robot>"#);
    assert_eq!(robot_of(&rule(), &ignored.unwrap()).err().unwrap(), "no two links can collide");
    for (old, new, cause) in [
        ("</robot>", "", "never closed"),
        ("</geometry>", "</shape>", "expected 'geometry' tag, not 'shape' at 1:"),
        ("1 0.2 0.2", "1 nan 0.2", "is not 3 numbers"),
        ("link='c'", "link='d'", "line 2: the joint's <child> names no link"),
        ("<robot>", "<robot xmlns:x='http://ros.org/wiki/xacro'><x:include/>", "with xacro first"),
        ("continuous", "floating", "more than one value"),
        ("<box", "<sphere", "only meshes and boxes"),
        ("<box", r#"<mesh filename="x.stl""#, "no file x.stl"),
        (r#"parent link="a""#, r#"parent link="c""#, "no joints lead from a base"),
    ] {
        let error = robot_of(&rule().replace(old, new), &[]).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_origin_rolls_then_pitches_then_yaws_about_fixed_axes() {
    let turned = format!(r#"xyz="1 0 0" rpy="{FRAC_PI_2} {FRAC_PI_2} {PI}""#);
    let text = rule().replace(r#"xyz="1 0 0""#, &turned);
    let links = urdf::links_of(&text, &|_| Ok(Vec::new())).unwrap();
    // The roll gives (1, -3, 2), the pitch (2, -3, -1) and the yaw (-2, 3, -1).
    let found = Vec3::from(links[1].origin.transform_vector([1.0, 2.0, 3.0]));
    assert!(found.abs_diff_eq(vec3(-2.0, 3.0, -1.0), 1e-5), "{found}");
}
