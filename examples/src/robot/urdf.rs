//! A robot from its URDF file, and from the SRDF file that lists the pairs to leave out.

use std::f32::consts::PI;
use std::fs;
use std::path::Path;

use collide8::Pose;
use collide8_files::text::{decode, quoted};
use collide8_files::{Error, Place, mesh};
use glam::{EulerRot, Quat, Vec3};
use roxmltree::{Document, Node, ParsingOptions};

use super::{Link, Motion, Robot};

/// Gives the vertices of the mesh that a `filename` names.
pub type ReadMesh<'a> = dyn Fn(&str) -> Result<Vec<[f32; 3]>, String> + 'a;

type Element<'a> = Node<'a, 'a>;

/// The robot of a URDF file. Its STL or OBJ meshes are in `collision` beside it, and an SRDF file of the
/// same name is read too if there is one.
pub fn read(path: &Path) -> Result<Robot, Box<dyn std::error::Error>> {
    let read_mesh = |name: &str| {
        let file = path.with_file_name("collision").join(name.rsplit('/').next().unwrap_or(name));
        let mesh = mesh::read(&file).map_err(|cause| format!("{}: {cause}", file.display()))?;
        Ok(mesh.vertices().to_vec())
    };
    let links = links_of(&decode(&fs::read(path)?)?, &read_mesh)?;
    let read_srdf = |path| ignored_pairs_of(&decode(&fs::read(path).map_err(Error::new)?)?);
    let srdf = Some(path.with_extension("srdf")).filter(|srdf| srdf.exists());
    let ignored =
        srdf.map(read_srdf).transpose().map_err(|cause| format!("its SRDF file: {cause}"))?;
    Robot::new(links, &ignored.unwrap_or_default())
}

/// The pairs of links that an SRDF text leaves out.
pub fn ignored_pairs_of(text: &str) -> Result<Vec<[String; 2]>, Error> {
    let pair = |it| Ok([required(it, "link1")?.into(), required(it, "link2")?.into()]);
    children(document_of(text)?.root_element(), "disable_collisions").map(pair).collect()
}

/// The links of a URDF text, each after its parent. A joint that mimics another moves by itself.
pub fn links_of(text: &str, read_mesh: &ReadMesh<'_>) -> Result<Vec<Link>, Error> {
    let document = document_of(text)?;
    let robot = document.root_element();
    let (mut links, mut left) = (Vec::<Link>::new(), Vec::from_iter(children(robot, "link")));
    // A joint to a misspelt link would leave the real one as a second base.
    for joint in children(robot, "joint") {
        for end in ["parent", "child"] {
            let name = end_of(joint, end);
            if !left.iter().any(|link| link.attribute("name") == name) {
                return Err(error(
                    joint,
                    format!("the joint's <{end}> names no link of the robot"),
                ));
            }
        }
    }
    while let Some(&first) = left.first() {
        let known = links.len();
        for element in std::mem::take(&mut left) {
            let name = required(element, "name")?;
            let joint = children(robot, "joint").find(|&it| end_of(it, "child") == Some(name));
            let parent_of =
                |joint| links.iter().position(|it| end_of(joint, "parent") == Some(&it.name));
            match joint.map(parent_of) {
                // Its parent is not in the list yet.
                Some(None) => left.push(element),
                parent => links.push(link_of(element, joint, parent.flatten(), read_mesh)?),
            }
        }
        if links.len() == known {
            return Err(error(first, "no joints lead from a base to this link"));
        }
    }
    Ok(links)
}

fn document_of(text: &str) -> Result<Document<'_>, Error> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(Error::new)?;
    if !document.root_element().has_tag_name("robot") {
        return Err(error(document.root_element(), "the outermost element is not <robot>"));
    }
    let is_macro = |node: &Node| node.tag_name().namespace().is_some_and(|it| it.contains("xacro"));
    if let Some(node) = document.descendants().find(is_macro) {
        return Err(error(node, "this is a macro; expand the file with xacro first"));
    }
    Ok(document)
}

fn end_of<'a>(joint: Element<'a>, end: &'a str) -> Option<&'a str> {
    children(joint, end).next()?.attribute("link")
}

fn link_of(
    link: Element<'_>,
    joint: Option<Element<'_>>,
    parent: Option<usize>,
    read_mesh: &ReadMesh<'_>,
) -> Result<Link, Error> {
    let mut points = Vec::new();
    for collision in children(link, "collision") {
        let (origin, corners) = (origin_of(collision)?, corners_of(collision, read_mesh)?);
        points.extend(corners.into_iter().map(|corner| origin.transform_point(corner)));
    }
    let (name, origin) = (required(link, "name")?.into(), Pose::IDENTITY);
    let base = Link { name, parent, origin, motion: Motion::Fixed, limits: [-PI, PI], points };
    let Some(joint) = joint else { return Ok(base) };
    let axis = numbers_in(joint, "axis", "xyz")?.unwrap_or([1.0, 0.0, 0.0]);
    let limit = |end| Ok(numbers_in(joint, "limit", end)?.map_or(0.0, |[limit]| limit));
    let limits = [limit("lower")?, limit("upper")?];
    let (motion, limits) = match required(joint, "type")? {
        "fixed" => (Motion::Fixed, base.limits),
        "continuous" => (Motion::Revolute(axis), base.limits),
        "revolute" => (Motion::Revolute(axis), limits),
        "prismatic" => (Motion::Prismatic(Vec3::from(axis).normalize_or_zero().into()), limits),
        other => {
            let cause = format!("the joint is {}, which has more than one value", quoted(other));
            return Err(error(joint, cause));
        }
    };
    Ok(Link { origin: origin_of(joint)?, motion, limits, ..base })
}

fn corners_of(collision: Element<'_>, read_mesh: &ReadMesh<'_>) -> Result<Vec<Vec3>, Error> {
    let geometry = children(collision, "geometry").next();
    let geometry = geometry.ok_or_else(|| error(collision, "a <collision> has no <geometry>"))?;
    let (points, scale) = if let Some(mesh) = children(geometry, "mesh").next() {
        let points = read_mesh(required(mesh, "filename")?).map_err(|cause| error(mesh, cause))?;
        (points, numbers_in(geometry, "mesh", "scale")?.unwrap_or([1.0; 3]))
    } else if let Some(size) = numbers_in(geometry, "box", "size")? {
        ((0..8).map(|bits| [0, 1, 2].map(|k| (bits >> k & 1) as f32 - 0.5)).collect(), size)
    } else {
        return Err(error(geometry, "this example takes only meshes and boxes with a size"));
    };
    Ok(points.into_iter().map(|point| Vec3::from(point) * Vec3::from(scale)).collect())
}

/// The turns are about the fixed x, y and z axes, in that order.
fn origin_of(element: Element<'_>) -> Result<Pose<3>, Error> {
    let [roll, pitch, yaw] = numbers_in(element, "origin", "rpy")?.unwrap_or([0.0; 3]);
    let position = numbers_in(element, "origin", "xyz")?.unwrap_or([0.0; 3]);
    Ok(Pose::from_quaternion(position, Quat::from_euler(EulerRot::XYZEx, roll, pitch, yaw)))
}

fn children<'a>(parent: Element<'a>, name: &'a str) -> impl Iterator<Item = Element<'a>> {
    parent.children().filter(move |child| child.has_tag_name(name))
}

fn required<'a>(element: Element<'a>, attribute: &str) -> Result<&'a str, Error> {
    let missing =
        || error(element, format!("a <{}> has no {attribute}", element.tag_name().name()));
    element.attribute(attribute).ok_or_else(missing)
}

/// The `N` finite numbers in an attribute of a child, unless either is missing.
fn numbers_in<const N: usize>(
    parent: Element<'_>,
    child: &str,
    attribute: &str,
) -> Result<Option<[f32; N]>, Error> {
    let Some(child) = children(parent, child).next() else { return Ok(None) };
    let Some(text) = child.attribute(attribute) else { return Ok(None) };
    let number = |word: &str| word.parse().ok().filter(|x: &f32| x.is_finite());
    let all: Option<Vec<f32>> = text.split_whitespace().map(number).collect();
    let numbers = all.and_then(|all| all.try_into().ok());
    numbers.map(Some).ok_or_else(|| error(child, format!("{} is not {N} numbers", quoted(text))))
}

fn error(element: Node<'_, '_>, cause: impl std::fmt::Display) -> Error {
    let position = element.document().text_pos_at(element.range().start);
    Place::Line(position.row as usize).error(cause)
}
