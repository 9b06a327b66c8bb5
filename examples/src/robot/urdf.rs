//! A robot from its URDF file, and from the SRDF file that lists the pairs to leave out.

use std::error::Error;
use std::f32::consts::PI;
use std::path::Path;
use std::{fs, io};

use collide8::Pose;

use super::xml::Element;
use super::{Link, Motion, Robot, stl};

/// Gives the vertices of the mesh that a `filename` names.
pub type ReadMesh<'a> = dyn Fn(&str) -> Result<Vec<[f32; 3]>, Box<dyn Error>> + 'a;

/// The robot of a URDF file. Its STL meshes are in `collision` beside it, and an SRDF file of the same
/// name is read too if there is one.
pub fn read(path: &Path) -> Result<Robot, Box<dyn Error>> {
    let read_mesh = |name: &str| {
        let file = path.with_file_name("collision").join(name.rsplit('/').next().unwrap_or(name));
        let mesh = stl::read(&file).map_err(|cause| format!("{}: {cause}", file.display()))?;
        Ok(mesh.vertices().to_vec())
    };
    let links = links_of(&fs::read_to_string(path)?, &read_mesh)?;
    let ignored = match fs::read_to_string(path.with_extension("srdf")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        text => ignored_pairs_of(&text?).map_err(|cause| format!("its SRDF file: {cause}"))?,
    };
    Robot::new(links, &ignored)
}

/// The pairs of links that an SRDF text leaves out.
pub fn ignored_pairs_of(text: &str) -> Result<Vec<[String; 2]>, String> {
    let pair = |it: &Element<'_>| Ok([it.require("link1")?.into(), it.require("link2")?.into()]);
    Element::robot_of(text)?.all("disable_collisions").map(pair).collect()
}

/// The links of a URDF text, each after its parent. A joint that mimics another moves by itself.
pub fn links_of(text: &str, read_mesh: &ReadMesh<'_>) -> Result<Vec<Link>, Box<dyn Error>> {
    let robot = Element::robot_of(text)?;
    let (mut links, mut left) = (Vec::<Link>::new(), Vec::from_iter(robot.all("link")));
    while let Some(first) = left.first() {
        let (stuck, known) = (first.require("name")?, links.len());
        for element in std::mem::take(&mut left) {
            let name = element.require("name")?;
            let joint = robot.all("joint").find(|joint| end_of(joint, "child") == Some(name));
            let place_of =
                |joint| links.iter().position(|it| end_of(joint, "parent") == Some(&it.name));
            match joint.map(place_of) {
                Some(None) => left.push(element),
                parent => {
                    let link = link_of(element, joint, parent.flatten(), read_mesh);
                    links.push(link.map_err(|cause| format!("link {name}: {cause}"))?);
                }
            }
        }
        if links.len() == known {
            return Err(format!("no joints lead from a base to link {stuck}").into());
        }
    }
    Ok(links)
}

fn end_of<'a>(joint: &Element<'a>, end: &str) -> Option<&'a str> {
    joint.child(end)?.get("link")
}

fn link_of(
    link: &Element<'_>,
    joint: Option<&Element<'_>>,
    parent: Option<usize>,
    read_mesh: &ReadMesh<'_>,
) -> Result<Link, Box<dyn Error>> {
    let mut points = Vec::new();
    for collision in link.all("collision") {
        let (origin, geometry) = (origin_of(collision)?, collision.child("geometry"));
        let corners = corners_of(geometry.ok_or("a <collision> has no <geometry>")?, read_mesh)?;
        points.extend(corners.into_iter().map(|corner| origin.transform_point(corner)));
    }
    let name = link.require("name")?.into();
    let base = Link {
        name,
        parent,
        origin: Pose::IDENTITY,
        motion: Motion::Fixed,
        limits: [-PI, PI],
        points,
    };
    let Some(joint) = joint else { return Ok(base) };
    let axis = joint.numbers_of(["axis", "xyz"], [1.0, 0.0, 0.0])?;
    let [[lower], [upper]] = [
        joint.numbers_of(["limit", "lower"], [0.0])?,
        joint.numbers_of(["limit", "upper"], [0.0])?,
    ];
    let (motion, limits) = match joint.require("type")? {
        "fixed" => (Motion::Fixed, base.limits),
        "continuous" => (Motion::Revolute(axis), base.limits),
        "revolute" => (Motion::Revolute(axis), [lower, upper]),
        "prismatic" => (Motion::Prismatic(axis), [lower, upper]),
        other => {
            return Err(format!("its joint is {other:?}, which has more than one value").into());
        }
    };
    Ok(Link { origin: origin_of(joint)?, motion, limits, ..base })
}

fn corners_of(
    geometry: &Element<'_>,
    read_mesh: &ReadMesh<'_>,
) -> Result<Vec<[f32; 3]>, Box<dyn Error>> {
    let (points, scale) = if let Some(mesh) = geometry.child("mesh") {
        (read_mesh(mesh.require("filename")?)?, geometry.numbers_of(["mesh", "scale"], [1.0; 3])?)
    } else if let Some(block) = geometry.child("box") {
        let corners = (0..8).map(|bits| [0, 1, 2].map(|k| (bits >> k & 1) as f32 - 0.5));
        (corners.collect(), super::xml::numbers(block.require("size")?)?)
    } else {
        return Err("this example takes only meshes and boxes".into());
    };
    Ok(points.into_iter().map(|point| [0, 1, 2].map(|k| point[k] * scale[k])).collect())
}

/// The turns are about the fixed x, y and z axes, in that order.
fn origin_of(element: &Element<'_>) -> Result<Pose<3>, String> {
    let [roll, pitch, yaw] = element.numbers_of(["origin", "rpy"], [0.0; 3])?;
    let turn = |axis: [f32; 3], angle| Pose::from_axis_angle([0.0; 3], axis, angle);
    let rotation = turn([0.0, 0.0, 1.0], yaw).compose(&turn([0.0, 1.0, 0.0], pitch));
    let rotation = rotation.compose(&turn([1.0, 0.0, 0.0], roll));
    Ok(rotation.with_position(element.numbers_of(["origin", "xyz"], [0.0; 3])?))
}
