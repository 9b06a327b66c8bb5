//! Draws an OBJ or STL file by casting a ray through each pixel. Near is warm and far is cool.
//!
//! `just example depth_image level.obj level.bmp`

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use collide8::{Aabb, CastGoal, Hit, Pose, Ray, Shape, TriangleMesh};
use collide8_files::mesh;
use glam::{Vec3, vec3};

const WIDTH: usize = 1024;
const HEIGHT: usize = 768;

/// The camera's axes. It looks down at the model from over one corner, with y up.
const FORWARD: Vec3 = vec3(-0.36, -0.8, -0.48);
const RIGHT: Vec3 = vec3(0.8, 0.0, -0.6);
const UP: Vec3 = vec3(-0.48, 0.6, -0.64);
const SUN: Vec3 = vec3(0.48, 0.86, 0.17);

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [model, picture] = &arguments[..] else {
        eprintln!("usage: depth_image MODEL.obj PICTURE.bmp");
        return ExitCode::from(2);
    };
    let outcome = mesh::read(model)
        .map_err(|cause| (model, cause.into()))
        .and_then(|mesh| write_bitmap(picture, &render(mesh)).map_err(|cause| (picture, cause)));
    if let Err((path, cause)) = &outcome {
        eprintln!("error: {}: {cause}", path.display());
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn render(mesh: TriangleMesh) -> Vec<[u8; 3]> {
    let (rays, triangles) = (camera(&mesh.local_bounds()), mesh.triangle_count());
    let shape = Shape::from(mesh);
    let (mut answers, start) = (Vec::new(), Instant::now());
    shape.cast_rays(&Pose::IDENTITY, &rays, CastGoal::Closest, &mut answers);
    eprintln!("{} rays took {:.0?}", rays.len(), start.elapsed());

    let hits: Vec<Option<Hit<3>>> = answers.iter().map(|answer| answer.unwrap_or(None)).collect();
    let depths = || hits.iter().flatten().map(Hit::fraction);
    let (near, far) = (depths().fold(f32::MAX, f32::min), depths().fold(0.0, f32::max));
    println!("{triangles} triangles cover {} pixels", depths().count());
    let color = |hit: Hit<3>| {
        let depth = (hit.fraction() - near) / (far - near).max(f32::EPSILON);
        let normal = Vec3::from(hit.normal().unwrap_or_default());
        let light = 0.35 + 0.65 * normal.dot(SUN).abs();
        [255.0 - 200.0 * depth, 200.0 - 70.0 * depth, 70.0 + 185.0 * depth]
            .map(|c| (c * light) as u8)
    };
    hits.iter().map(|hit| hit.map_or([16, 16, 24], color)).collect()
}

/// A ray for each pixel, from the bottom row up. A hit's fraction is in proportion to its depth.
fn camera(bounds: &Aabb<3>) -> Vec<Ray<3>> {
    let radius = bounds.half_extents().into_iter().fold(0.0, f32::hypot);
    let eye = Vec3::from(bounds.center()) - 3.0 * radius * FORWARD;
    let ray = |pixel: usize| {
        let across =
            |at: usize, count: usize| (at as f32 - 0.5 * count as f32) * 0.7 / HEIGHT as f32;
        let (x, y) = (across(pixel % WIDTH, WIDTH), across(pixel / WIDTH, HEIGHT));
        let step = radius * (FORWARD + x * RIGHT + y * UP);
        Ray::new(eye, step).with_max_fraction(f32::INFINITY)
    };
    (0..WIDTH * HEIGHT).map(ray).collect()
}

fn write_bitmap(path: &Path, pixels: &[[u8; 3]]) -> Result<(), Box<dyn Error>> {
    // This also keeps a mistyped command from overwriting a model.
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bmp")) {
        return Err("the picture's name must end in .bmp".into());
    }
    // The file's size, a reserved word, and where the pixels start.
    let file_header = [54 + 3 * pixels.len(), 0, 54];
    // The header's size, the picture's, and one plane of 24 bits a pixel.
    let image_header = [40, WIDTH, HEIGHT, 24 << 16 | 1, 0, 0, 0, 0, 0, 0];
    let mut bytes = b"BM".to_vec();
    bytes.extend(file_header.iter().chain(&image_header).flat_map(|&x| (x as u32).to_le_bytes()));
    bytes.extend(pixels.iter().flat_map(|&[red, green, blue]| [blue, green, red]));
    Ok(fs::write(path, bytes)?)
}
