//! The files that the arguments name. One that cannot be read ends the program.

use std::error::Error;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, process};

use collide8_benches::rays::Surface;
use collide8_examples::robot::{Robot, urdf};
use collide8_files::mesh;

pub type Cloud = Vec<[f32; 3]>;

/// The mesh of an OBJ or STL file.
pub fn read_mesh(path: &Path) -> Surface {
    let mesh = or_exit(path, mesh::read(path));
    Surface { vertices: mesh.vertices().to_vec(), triangles: mesh.indices().to_vec() }
}

/// Each mesh with its file's name.
pub fn read_meshes(paths: &[PathBuf]) -> Vec<(String, Surface)> {
    let name = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    paths.iter().map(|path| (name(path), read_mesh(path))).collect()
}

pub fn read_robot(path: &Path) -> Robot {
    or_exit(path, urdf::read(path))
}

/// The point clouds of all the files.
pub fn read_clouds(paths: &[PathBuf]) -> Vec<Cloud> {
    paths.iter().flat_map(|path| or_exit(path, clouds_of(path))).collect()
}

fn clouds_of(path: &Path) -> Result<Vec<Cloud>, Box<dyn Error>> {
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("obj")) {
        return Ok(vec![mesh::read(path)?.vertices().to_vec()]);
    }
    let (bytes, mut clouds) = (fs::read(path)?, Vec::new());
    let mut words = bytes.as_chunks::<4>().0;
    while let Some((&count, rest)) = words.split_first() {
        let cloud;
        (cloud, words) = rest
            .split_at_checked(3 * u32::from_le_bytes(count) as usize)
            .ok_or("a cloud runs past the end")?;
        clouds
            .push(cloud.as_chunks().0.iter().map(|point| point.map(f32::from_le_bytes)).collect());
    }
    Ok(clouds)
}

fn or_exit<T>(path: &Path, read: Result<T, impl Display>) -> T {
    read.unwrap_or_else(|error| {
        eprintln!("error: {}: {error}", path.display());
        process::exit(2);
    })
}
