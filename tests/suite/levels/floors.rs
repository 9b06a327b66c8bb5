//! Floors at height 0 that reach from 0 to 6 along x and z, built in every way.

use std::array::from_fn;

use collide8::{Chain, Child, Compound, Cuboid, HeightField, Hull, Pose, Shape, TriangleMesh};

pub type Named<const D: usize> = (&'static str, Shape<D>);

/// An unwelded mesh of quadrilaterals.
pub fn quads(quads: impl IntoIterator<Item = [[f32; 3]; 4]>) -> TriangleMesh {
    let vertices: Vec<_> = quads.into_iter().flatten().collect();
    let starts = (0..vertices.len() as u32).step_by(4);
    TriangleMesh::new(vertices, starts.flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]]))
        .unwrap()
}

pub fn tile([x, z]: [f32; 2], side: f32, y: f32) -> [[f32; 3]; 4] {
    [[x, y, z], [x, y, z + side], [x + side, y, z + side], [x + side, y, z]]
}

/// The lowest corners of the cells of a grid that is 6 wide.
fn cells(count: usize) -> impl Iterator<Item = [f32; 2]> {
    (0..count * count).map(move |i| [i % count, i / count].map(|k| k as f32 * 6.0 / count as f32))
}

/// A unit box whose top is at height `top`.
pub fn block<const D: usize>([x, z]: [f32; 2], top: f32) -> Child<D> {
    Child::from(Cuboid::new([0.5; D])).at(Pose::at(from_fn(|k| [x + 0.5, top - 0.5, z + 0.5][k])))
}

pub fn spatial() -> Vec<Named<3>> {
    // Every other tile is in four, which leaves T-junctions all round it. Some come twice.
    let uneven = cells(3).enumerate().flat_map(|(i, [x, z])| match i % 2 {
        0 => vec![tile([x, z], 2.0, 0.0), tile([x, z], 2.0, 0.0), tile([x, z], 0.0, 0.0)],
        _ => (0..4).map(|k| tile([x + (k % 2) as f32, z + (k / 2) as f32], 1.0, 0.0)).collect(),
    });
    let prism = |[x, z]: [f32; 2]| {
        Hull::new([0.0, -1.0].into_iter().flat_map(|y| tile([x, z], 2.0, y))).unwrap().into()
    };
    vec![
        ("mesh", quads(cells(6).map(|cell| tile(cell, 1.0, 0.0))).into()),
        ("T-junctions", quads(uneven).into()),
        ("field", HeightField::new([[0.0; 7]; 7], [1.0; 2]).unwrap().into()),
        ("fine field", HeightField::new([[0.0; 25]; 25], [0.25; 2]).unwrap().into()),
        ("boxes", Compound::new(cells(6).map(|cell| block(cell, 0.0))).unwrap().into()),
        ("hulls", Compound::new(cells(3).map(prism)).unwrap().into()),
    ]
}

pub fn planar() -> Vec<Named<2>> {
    vec![
        ("chain", Chain::open((0..=6).map(|x| [x as f32, 0.0])).unwrap().into()),
        ("fine chain", Chain::open((0..=48).map(|x| [(x / 2) as f32 / 4.0, 0.0])).unwrap().into()),
        ("boxes", Compound::new((0..6).map(|x| block([x as f32, 0.0], 0.0))).unwrap().into()),
    ]
}

/// Floors that change to the height `top` at x = 3.
pub fn spatial_steps(top: f32) -> Vec<Named<3>> {
    let height = |x: f32| if x < 3.0 { 0.0 } else { top };
    let riser = |z: f32| [[3.0, 0.0, z], [3.0, 0.0, z + 1.0], [3.0, top, z + 1.0], [3.0, top, z]];
    let treads = cells(6).map(|cell| tile(cell, 1.0, height(cell[0])));
    vec![
        ("mesh", quads(treads.chain((0..6).map(|z| riser(z as f32)))).into()),
        ("boxes", Compound::new(cells(6).map(|cell| block(cell, height(cell[0])))).unwrap().into()),
    ]
}

pub fn planar_steps(top: f32) -> Vec<Named<2>> {
    let blocks = (0..6).map(|x| block([x as f32, 0.0], if x < 3 { 0.0 } else { top }));
    vec![
        ("chain", Chain::open([[0.0, 0.0], [3.0, 0.0], [3.0, top], [6.0, top]]).unwrap().into()),
        ("boxes", Compound::new(blocks).unwrap().into()),
    ]
}
