//! Drawing shapes and their contacts as SVG. A 3D scene is seen along z.

use std::io::{self, Write};

use collide8::Pair;

/// Shapes that touch, directly or through others, share one of these colours.
const PALETTE: [&str; 6] = ["#38bdf8", "#2dd4bf", "#a78bfa", "#f472b6", "#fb923c", "#a3e635"];
const ALONE: &str = "#64748b";
const BACKGROUND: &str = "#0f172a";
const CONTACT: &str = "#fef9c3";

/// Coordinates are written as whole numbers of this fraction of a unit, which keeps the file small.
const SCALE: f32 = 100.0;
const MARGIN: f32 = 1.0;

pub enum Outline {
    Circle { center: [f32; 2], radius: f32 },
    Polygon(Vec<[f32; 2]>),
    Capsule { ends: [[f32; 2]; 2], radius: f32 },
}

pub struct Picture {
    room: [f32; 2],
    outlines: Vec<Outline>,
    /// The point and the normal of each.
    contacts: Vec<(Pair, [f32; 2], [f32; 2])>,
}

impl Picture {
    pub fn new<const D: usize>(room: [f32; D], outlines: Vec<Outline>) -> Self {
        Self { room: [room[0], room[1]], outlines, contacts: Vec::new() }
    }

    pub fn add_contact<const D: usize>(&mut self, pair: Pair, point: [f32; D], normal: [f32; D]) {
        self.contacts.push((pair, [point[0], point[1]], [normal[0], normal[1]]));
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let [width, height] = self.room.map(|size| (SCALE * (size + 2.0 * MARGIN)).round());
        let (shown, corner) = ((1200.0 * height / width).round(), (width / 100.0).round());
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="{shown}" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(out, "<title>Shapes, and the contacts that collide8 found between them</title>")?;
        writeln!(
            out,
            r#"<rect width="{width}" height="{height}" rx="{corner}" fill="{BACKGROUND}"/>"#
        )?;
        let colours = self.colours();
        for colour in [ALONE].into_iter().chain(PALETTE) {
            writeln!(
                out,
                r#"<g fill="{colour}" fill-opacity=".25" stroke="{colour}" stroke-width="4" stroke-linejoin="round">"#
            )?;
            for (outline, _) in
                self.outlines.iter().zip(&colours).filter(|(_, its)| **its == colour)
            {
                self.write_outline(outline, out)?;
            }
            writeln!(out, "</g>")?;
        }
        writeln!(
            out,
            r#"<g fill="{CONTACT}" stroke="{CONTACT}" stroke-width="3" stroke-linecap="round">"#
        )?;
        for &(_, point, normal) in &self.contacts {
            let along = |length: f32| self.place([0, 1].map(|k| point[k] + length * normal[k]));
            let [[x0, y0], [x, y], [x1, y1]] = [-0.17, 0.0, 0.17].map(along);
            writeln!(out, r#"<circle cx="{x}" cy="{y}" r="5"/><path d="M{x0} {y0} {x1} {y1}"/>"#)?;
        }
        writeln!(out, "</g>\n</svg>")?;
        out.flush()
    }

    fn write_outline(&self, outline: &Outline, out: &mut impl Write) -> io::Result<()> {
        match outline {
            Outline::Circle { center, radius } => {
                let [x, y] = self.place(*center);
                writeln!(out, r#"<circle cx="{x}" cy="{y}" r="{}"/>"#, (SCALE * radius).round())
            }
            Outline::Capsule { ends, radius } => {
                let [[x, y], [end_x, end_y]] = ends.map(|end| self.place(end));
                let (length, radius) =
                    ((end_x - x).hypot(end_y - y).round(), (SCALE * radius).round());
                let degrees = (end_y - y).atan2(end_x - x).to_degrees();
                writeln!(
                    out,
                    r#"<rect x="{}" y="{}" width="{}" height="{}" rx="{radius}" transform="rotate({degrees:.1} {x} {y})"/>"#,
                    x - radius,
                    y - radius,
                    length + 2.0 * radius,
                    2.0 * radius
                )
            }
            Outline::Polygon(corners) => {
                let corners = corners.iter().map(|&corner| self.place(corner));
                let points: Vec<String> = corners.map(|[x, y]| format!("{x},{y}")).collect();
                writeln!(out, r#"<polygon points="{}"/>"#, points.join(" "))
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
        let touching = self.contacts.iter().map(|(pair, ..)| [pair.a as usize, pair.b as usize]);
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
