//! Draws the grid and the shapes. Light is worked out here, so macroquad's own shader serves everywhere.

use macroquad::prelude::*;

use crate::camera::Camera as View;
use crate::model::Corner;
use crate::palette::{BACKGROUND, GRID, TEXT, mix};
use crate::picture::{Picture, Solid};

/// Towards the light, in the scene's axes.
const SUN: Vec3 = vec3(-0.32, 0.85, 0.42);
/// Under what macroquad takes in one call.
const TRIANGLES_A_CALL: usize = 1500;
/// Edges and shadows are drawn this much nearer to the eye than the faces that they lie on.
const NEARER: f32 = 0.998;
/// Beyond this, the edges of a mesh would hide its faces.
const MAX_OUTLINED_TRIANGLES: usize = 20_000;
const FLOOR_REACH: i16 = 14;

struct Lens {
    matrix: Mat4,
    tests_depth: bool,
}

impl Camera for Lens {
    fn matrix(&self) -> Mat4 {
        self.matrix
    }

    fn depth_enabled(&self) -> bool {
        self.tests_depth
    }

    fn render_pass(&self) -> Option<RenderPass> {
        None
    }

    fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
        None
    }
}

pub fn draw(picture: &Picture, view: &View, backs: bool) {
    if view.is_flat {
        draw_paper(view);
        picture.solids.iter().for_each(|solid| draw_flat(solid, view));
        return;
    }
    let matrix = view.projection(vec2(screen_width(), screen_height()));
    set_camera(&Lens { matrix, tests_depth: true });
    let (faint, opaque): (Vec<_>, Vec<_>) = picture.solids.iter().partition(|solid| solid.is_faint);
    opaque.iter().for_each(|solid| draw_lit(solid, view, backs));
    if let Some(height) = picture.floor {
        opaque.iter().for_each(|solid| draw_shadow(solid, view, height));
        draw_floor(view, height);
    }
    picture.solids.iter().for_each(|solid| draw_edges(solid, view, backs, 1.0));
    // Last, since they must not hide what is behind them.
    faint.iter().for_each(|solid| draw_lit(solid, view, backs));
    if picture.shows_hidden_edges {
        set_camera(&Lens { matrix, tests_depth: false });
        opaque.iter().for_each(|solid| draw_edges(solid, view, backs, 0.35));
    }
    set_default_camera();
}

/// From a solid's own frame to the view.
fn to_view(solid: &Solid, view: &View) -> Affine3A {
    let rotation = view.rotation().inverse() * solid.placement.rotation;
    let (scale, position) =
        (Vec3::splat(view.distance().recip()), view.to_view(solid.placement.position));
    Affine3A::from_scale_rotation_translation(scale, rotation, position)
}

fn draw_flat(solid: &Solid, view: &View) {
    let to_view = to_view(solid, view);
    let pixel =
        |point: Vec3| view.view_to_pixel(to_view.transform_point3(point)).unwrap_or(Vec2::NAN);
    let fill = solid.color.with_alpha(solid.color.a * if solid.is_faint { 0.07 } else { 0.3 });
    draw_triangles(solid.model.triangles.iter(), |corner| (pixel(corner.point).extend(0.0), fill));
    for ends in &solid.model.edges {
        let [from, to] = ends.map(pixel);
        draw_line(from.x, from.y, to.x, to.y, if solid.is_faint { 1.0 } else { 2.0 }, solid.color);
    }
}

fn draw_lit(solid: &Solid, view: &View, backs: bool) {
    let (to_view, from_scene) = (to_view(solid, view), view.rotation().inverse());
    let (turn, sun) = (Mat3::from_quat(from_scene * solid.placement.rotation), from_scene * SUN);
    let Color { r, g, b, a } = solid.color;
    let alpha = if solid.is_faint { 0.16 * a } else { 1.0 };
    draw_triangles(shown_triangles(solid, view, backs), |corner| {
        let (point, normal) = (to_view.transform_point3(corner.point), turn * corner.normal);
        let is_back = solid.model.is_surface && normal.dot(point) > 0.0;
        let light =
            0.46 + 0.4 * if is_back { -normal } else { normal }.dot(sun) + 0.16 * normal.z.abs();
        (point, Color::new(r * light, g * light, b * light, alpha))
    });
}

fn draw_edges(solid: &Solid, view: &View, backs: bool, strength: f32) {
    let (to_view, model) = (to_view(solid, view), &solid.model);
    let color = match solid.is_faint || model.triangles.is_empty() {
        true => solid.color,
        false => mix(solid.color, TEXT, 0.5).with_alpha(if model.is_surface { 0.16 } else { 0.6 }),
    };
    let draw_edge = |ends: [Vec3; 2]| {
        let [from, to] = ends.map(|end| to_view.transform_point3(end) * NEARER);
        draw_line_3d(from, to, color.with_alpha(color.a * strength));
    };
    model.edges.iter().copied().for_each(draw_edge);
    if model.is_surface && model.triangles.len() <= MAX_OUTLINED_TRIANGLES {
        for [a, b, c] in shown_triangles(solid, view, backs).map(|it| it.map(|it| it.point)) {
            [[a, b], [b, c], [c, a]].into_iter().for_each(draw_edge);
        }
    }
}

/// All of them, or without `backs` only those of a surface that face the eye.
fn shown_triangles<'a>(
    solid: &'a Solid,
    view: &View,
    backs: bool,
) -> impl Iterator<Item = &'a [Corner; 3]> + use<'a> {
    let eye = solid.placement.rotation.inverse() * (view.eye() - solid.placement.position);
    let shows_all = backs || !solid.model.is_surface;
    solid
        .model
        .triangles
        .iter()
        .filter(move |[first, ..]| shows_all || first.normal.dot(eye - first.point) > 0.0)
}

/// Straight down, which shows where a shape is over the floor.
fn draw_shadow(solid: &Solid, view: &View, height: f32) {
    if solid.placement.position.y > height {
        let (color, to_view) = (mix(BACKGROUND, BLACK, 0.35), to_view(solid, view));
        let (up, floor) = (view.rotation().inverse() * Vec3::Y, view.to_view(Vec3::Y * height));
        draw_triangles(solid.model.triangles.iter(), |corner| {
            let point = to_view.transform_point3(corner.point);
            ((point - up * (point - floor).dot(up)) * NEARER, color)
        });
    }
}

/// A grid of unit squares that fades with the distance from the origin.
fn draw_floor(view: &View, height: f32) {
    let reach = f32::from(FLOOR_REACH);
    for (along, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
        for line in -FLOOR_REACH..=FLOOR_REACH {
            for piece in -FLOOR_REACH..FLOOR_REACH {
                let start = across * f32::from(line) + along * f32::from(piece);
                let alpha = 0.22 * (1.0 - (start + 0.5 * along).length() / reach).max(0.0);
                let [from, to] = [start, start + along]
                    .map(|end| view.to_view(end + Vec3::Y * height) * NEARER * NEARER);
                draw_line_3d(from, to, TEXT.with_alpha(alpha));
            }
        }
    }
}

/// The grid of a 2D scene, whose squares are a power of ten.
fn draw_paper(view: &View) {
    let square = 10.0_f32.powf((view.pixel() * 20.0).log10().ceil());
    let Rect { x, y, w, h } = view.viewport;
    let (spacing, center) = (square / view.pixel(), view.viewport.center());
    let offset = vec2(-view.target.x, view.target.y).rem_euclid(Vec2::splat(square)) / view.pixel();
    let count = (w.max(h) / spacing) as i32 + 1;
    for line in -count..=count {
        let at = (center + offset + line as f32 * spacing).round();
        draw_rectangle(at.x, y, 1.0, h, GRID.with_alpha(0.6));
        draw_rectangle(x, at.y, w, 1.0, GRID.with_alpha(0.6));
    }
}

fn draw_triangles<'a>(
    mut triangles: impl Iterator<Item = &'a [Corner; 3]>,
    place: impl Fn(&Corner) -> (Vec3, Color),
) {
    loop {
        let corners = triangles.by_ref().take(TRIANGLES_A_CALL).flatten().map(&place);
        let vertices: Vec<_> =
            corners.map(|(point, color)| Vertex::new2(point, Vec2::ZERO, color)).collect();
        if vertices.is_empty() {
            return;
        }
        draw_mesh(&Mesh { indices: (0..vertices.len() as u16).collect(), vertices, texture: None });
    }
}
