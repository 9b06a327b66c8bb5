//! Draws points, normals and names over the shapes, at sizes that do not change with the zoom.

use macroquad::prelude::*;

use super::text::{self, SMALL};
use crate::camera::Camera as View;
use crate::model::box_corners;
use crate::palette::{BACKGROUND, RED, TEXT, VIOLET, YELLOW};
use crate::picture::{Mark, Picture, id_text};
use crate::testbed::Layers;

/// In pixels.
struct Sizes {
    point: f32,
    normal: f32,
    line: f32,
}

const NAME_SIZE: u16 = 16;
const FULL: Sizes = Sizes { point: 4.5, normal: 48.0, line: 2.0 };
const CROWDED: Sizes = Sizes { point: 2.0, normal: 13.0, line: 1.0 };

pub fn draw(picture: &Picture, view: &View, layers: Layers, is_crowded: bool) {
    let sizes = if is_crowded { CROWDED } else { FULL };
    let pixels = |[from, to]: [Vec3; 2]| Some([view.project(from)?, view.project(to)?]);
    if layers.bounds {
        let edges = picture.bounds.iter().flat_map(|&corners| box_edges(corners));
        edges.filter_map(pixels).for_each(|ends| line(ends, 1.0, VIOLET.with_alpha(0.55)));
    }
    let mut labels = Vec::new();
    // An option, so that a mark behind the eye is left out.
    let mut draw_mark = |mark: &Mark| {
        match *mark {
            Mark::Point(at, color) if layers.points => {
                let at = view.project(at)?;
                draw_poly(at.x, at.y, 12, sizes.point + 0.75 * sizes.line, 0.0, BACKGROUND);
                draw_poly(at.x, at.y, 12, sizes.point, 0.0, color);
            }
            Mark::Dot(at, color) if layers.points => {
                let at = view.project(at)?;
                draw_poly(at.x, at.y, 6, 2.2, 0.0, color);
            }
            Mark::Line(ends, color) => line(pixels(ends)?, 1.2, color),
            Mark::Arrow(ends, color) => arrow(pixels(ends)?, 1.6, color),
            Mark::Normal { at, normal } if layers.normals => {
                arrow(pixels([at, at + normal * sizes.normal * view.pixel()])?, sizes.line, YELLOW);
            }
            Mark::Patch(ref points) if layers.points => {
                patch(
                    &points.iter().map(|&it| view.project(it)).collect::<Option<Vec<_>>>()?,
                    sizes.line,
                );
            }
            Mark::Id(at, id) if layers.ids => labels.push((view.project(at)?, id_text(id))),
            Mark::Name(at, name) => {
                let corner = view.project(at)? + vec2(-0.5 * text::width(name, NAME_SIZE), 6.0);
                text::write(name, corner, NAME_SIZE, TEXT.with_alpha(0.85));
            }
            _ => {}
        }
        Some(())
    };
    picture.marks.iter().for_each(|mark| _ = draw_mark(mark));
    draw_labels(&labels, view.viewport);
}

/// Leaves out those that would cover another, so that zooming in shows more.
fn draw_labels(labels: &[(Vec2, String)], viewport: Rect) {
    let mut taken: Vec<(Rect, &str)> = Vec::new();
    for (at, label) in labels.iter().filter(|(at, _)| viewport.contains(*at)) {
        let width = text::width(label, SMALL) + 8.0;
        let places = [7.0, -7.0 - width].map(|dx| Rect::new(at.x + dx, at.y + 7.0, width, 17.0));
        let is_free = |place: &Rect| !taken.iter().any(|(other, _)| other.overlaps(place));
        if let Some(place) = places.into_iter().find(is_free) {
            draw_rectangle(place.x, place.y, place.w, place.h, BACKGROUND.with_alpha(0.8));
            taken.push((place, label));
        }
    }
    for (place, label) in taken {
        text::write(label, place.point() + vec2(4.0, 13.0), SMALL, TEXT);
    }
}

fn patch(ring: &[Vec2], thickness: f32) {
    for side in ring.windows(2).skip(1) {
        draw_triangle(ring[0], side[0], side[1], RED.with_alpha(0.3));
    }
    (0..ring.len()).for_each(|k| line([ring[k], ring[(k + 1) % ring.len()]], thickness, RED));
}

fn line([from, to]: [Vec2; 2], thickness: f32, color: Color) {
    draw_line(from.x, from.y, to.x, to.y, thickness, color);
}

fn arrow([from, to]: [Vec2; 2], thickness: f32, color: Color) {
    let head = (to - from).clamp_length_max(5.0 * thickness);
    line([from, to - head], thickness, color);
    draw_triangle(to, to - head + 0.45 * head.perp(), to - head - 0.45 * head.perp(), color);
}

fn box_edges([low, high]: [Vec3; 2]) -> impl Iterator<Item = [Vec3; 2]> {
    let corners = box_corners((high - low) * 0.5).map(|corner| corner + (low + high) * 0.5);
    let ends = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
    ends.filter(|[from, to]| from != to).map(move |ends| ends.map(|end: usize| corners[end]))
}
