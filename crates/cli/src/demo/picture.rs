//! Drawing shapes and their contacts as SVG. A 3D scene is seen along z.

use std::array::from_fn;
use std::io::{self, Write};

use collide8::{Hull, Pair, Pose, Shape, ShapeKind};
use svg::node::element::{Circle, Group, Path, Polygon, Rectangle, Title};
use svg::{Document, Node};

use super::scene::Scene;

/// Shapes that touch, directly or through others, share one of these colours.
const PALETTE: [&str; 6] = ["#38bdf8", "#2dd4bf", "#a78bfa", "#f472b6", "#fb923c", "#a3e635"];
const ALONE: &str = "#64748b";
const BACKGROUND: &str = "#0f172a";
const CONTACT: &str = "#fef9c3";

/// Coordinates are written as whole numbers of this fraction of a unit, which keeps the file small.
const SCALE: f32 = 100.0;
const MARGIN: f32 = 1.0;

/// The convex hull of some points, grown by a radius. Only one or two points have a radius here.
struct Outline {
    points: Vec<[f32; 2]>,
    radius: f32,
}

impl Outline {
    fn of<const D: usize>(shape: &Shape<D>, pose: &Pose<D>) -> Self {
        let (core, radius) = match shape.kind() {
            ShapeKind::Ball(ball) => (vec![ball.center()], ball.radius()),
            ShapeKind::Capsule(capsule) => (capsule.ends().to_vec(), capsule.radius()),
            ShapeKind::Cuboid(cuboid) => {
                let sign = |bits: usize, k: usize| if bits >> k & 1 == 1 { 1.0 } else { -1.0 };
                let corner = |bits| from_fn(|k| sign(bits, k) * cuboid.half_extents()[k]);
                ((0..1 << D).map(corner).collect(), 0.0)
            }
            ShapeKind::Triangle(triangle) => (triangle.vertices().to_vec(), 0.0),
            ShapeKind::Hull(hull) => (hull.vertices().to_vec(), 0.0),
            _ => unreachable!("no scene has another kind of shape"),
        };
        let placed = core.into_iter().map(|point| pose.transform_point(point));
        Self { points: placed.map(|point| [point[0], point[1]]).collect(), radius }
    }
}

/// A point of a pair's manifold.
struct ContactMark {
    pair: Pair,
    point: [f32; 2],
    normal: [f32; 2],
}

pub struct Picture {
    room: [f32; 2],
    outlines: Vec<Outline>,
    contacts: Vec<ContactMark>,
}

impl Picture {
    /// The shapes, without contacts.
    pub fn of<const D: usize>(scene: &dyn Scene<D>) -> Self {
        let outline = |(index, pose)| Outline::of(&scene.shape(index), pose);
        let outlines = scene.poses().iter().enumerate().map(outline).collect();
        Self { room: [scene.room()[0], scene.room()[1]], outlines, contacts: Vec::new() }
    }

    pub fn add_contact<const D: usize>(&mut self, pair: Pair, point: [f32; D], normal: [f32; D]) {
        let [point, normal] = [point, normal].map(|vector| [vector[0], vector[1]]);
        self.contacts.push(ContactMark { pair, point, normal });
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let [width, height] = self.room.map(|size| (SCALE * (size + 2.0 * MARGIN)).round());
        let page = Rectangle::new().set("width", width).set("height", height);
        let mut document = Document::new()
            .set("width", 1200)
            .set("height", (1200.0 * height / width).round())
            .set("viewBox", (0, 0, width, height))
            .add(Title::new("Shapes, and the contacts that collide8 found between them"))
            .add(page.set("rx", (width / 100.0).round()).set("fill", BACKGROUND));

        let colours = self.colours();
        for colour in [ALONE].into_iter().chain(PALETTE) {
            let group = group(colour, 4).set("fill-opacity", 0.25).set("stroke-linejoin", "round");
            let own = self.outlines.iter().zip(&colours).filter(|(_, its)| **its == colour);
            document.append(own.fold(group, |group, (outline, _)| group.add(self.node(outline))));
        }
        let mut contacts = group(CONTACT, 3).set("stroke-linecap", "round");
        for &ContactMark { point, normal, .. } in &self.contacts {
            let along = |length: f32| self.place([0, 1].map(|k| point[k] + length * normal[k]));
            let [[x0, y0], [x1, y1]] = [-0.17, 0.17].map(along);
            contacts.append(circle(self.place(point), 5.0));
            contacts.append(Path::new().set("d", format!("M{x0} {y0} {x1} {y1}")));
        }
        writeln!(out, "{}", document.add(contacts))?;
        out.flush()
    }

    fn node(&self, outline: &Outline) -> Box<dyn Node> {
        let radius = (SCALE * outline.radius).round();
        match outline.points[..] {
            [center] => circle(self.place(center), radius).into(),
            [start, end] => {
                let [[x, y], [end_x, end_y]] = [start, end].map(|point| self.place(point));
                let length = (end_x - x).hypot(end_y - y).round();
                let degrees = (end_y - y).atan2(end_x - x).to_degrees();
                let placed = Rectangle::new().set("x", x - radius).set("y", y - radius);
                let sized = placed.set("width", length + 2.0 * radius).set("height", 2.0 * radius);
                let turn = format!("rotate({degrees:.1} {x} {y})");
                sized.set("rx", radius).set("transform", turn).into()
            }
            ref points => {
                let hull = Hull::<2>::new(points.iter().copied()).expect("the points are finite");
                let points = hull.vertices().iter().flat_map(|&corner| self.place(corner));
                Polygon::new().set("points", Vec::from_iter(points)).into()
            }
        }
    }

    /// Where a point of the scene is on the page, whose y runs downwards.
    fn place(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x, self.room[1] - y].map(|coordinate| (SCALE * (coordinate + MARGIN)).round())
    }

    /// Each shape's colour, by union-find over the contacts.
    fn colours(&self) -> Vec<&'static str> {
        fn root(parents: &mut [usize], mut shape: usize) -> usize {
            while parents[shape] != shape {
                parents[shape] = parents[parents[shape]];
                shape = parents[shape];
            }
            shape
        }
        let mut parents: Vec<usize> = (0..self.outlines.len()).collect();
        let touching = self.contacts.iter().map(|it| [it.pair.a as usize, it.pair.b as usize]);
        for shapes in touching.clone() {
            let [a, b] = shapes.map(|shape| root(&mut parents, shape));
            parents[a.max(b)] = a.min(b);
        }
        let mut colours = vec![ALONE; parents.len()];
        for shape in touching.flatten() {
            colours[shape] = PALETTE[root(&mut parents, shape) % PALETTE.len()];
        }
        colours
    }
}

fn group(colour: &str, stroke_width: u32) -> Group {
    Group::new().set("fill", colour).set("stroke", colour).set("stroke-width", stroke_width)
}

fn circle([x, y]: [f32; 2], radius: f32) -> Circle {
    Circle::new().set("cx", x).set("cy", y).set("r", radius)
}
