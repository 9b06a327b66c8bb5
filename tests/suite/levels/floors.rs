//! Floors at height 0 that reach from 0 to 6 along x and z, built in every way.

use std::array::from_fn;

use collide8::{Chain, Child, Compound, Cuboid, HeightField, Hull, Pose, Shape, TriangleMesh};

use super::routes::{Posed, level};

pub type Named<const D: usize> = (&'static str, Shape<D>);
pub type NamedLevel<const D: usize> = (&'static str, Vec<Posed<D>>);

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

/// A unit box with its least x and z at `corner`, and its top at height `top`.
pub fn block<const D: usize>(corner: [f32; 2], top: f32) -> Child<D> {
    Child::from(Cuboid::new([0.5; D])).at(block_pose(corner, top))
}

/// The same as a collider of its own.
pub fn loose_block<const D: usize>(corner: [f32; 2], top: f32) -> Posed<D> {
    (Cuboid::new([0.5; D]).into(), block_pose(corner, top))
}

fn block_pose<const D: usize>([x, z]: [f32; 2], top: f32) -> Pose<D> {
    Pose::at(from_fn(|k| [x + 0.5, top - 0.5, z + 0.5][k]))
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

/// Floors of many colliders.
pub fn spatial_welded() -> Vec<NamedLevel<3>> {
    let chunk: Shape<3> = HeightField::new([[0.0; 5]; 5], [0.5; 2]).unwrap().into();
    let sheet: Shape<3> = quads([tile([0.0; 2], 2.0, 0.0)]).into();
    let at = |shape: &Shape<3>, [x, z]: [f32; 2]| (shape.clone(), Pose::at([x, 0.0, z]));
    let mixed = cells(3).enumerate().map(|(i, [x, z])| match i % 3 + i / 3 {
        0 | 3 => at(&chunk, [x, z]),
        1 | 4 => at(&sheet, [x, z]),
        _ => (Cuboid::new([1.0; 3]).into(), Pose::at([x + 1.0, -1.0, z + 1.0])),
    });
    vec![
        ("welded boxes", cells(6).map(|cell| loose_block(cell, 0.0)).collect()),
        ("welded fields", cells(3).map(|cell| at(&chunk, cell)).collect()),
        ("welded meshes", cells(3).map(|cell| at(&sheet, cell)).collect()),
        ("welded fields, meshes and boxes", mixed.collect()),
    ]
}

pub fn planar_welded() -> Vec<NamedLevel<2>> {
    let link: Shape<2> = Chain::open([[0.0, 0.0], [0.5, 0.0], [1.0, 0.0]]).unwrap().into();
    vec![
        ("welded boxes", (0..6).map(|x| loose_block([x as f32, 0.0], 0.0)).collect()),
        ("welded chains", (0..6).map(|x| (link.clone(), Pose::at([x as f32, 0.0]))).collect()),
    ]
}

/// The faces of the box from (0, -6, 0) to (6, 0, 6), with their fronts outside and the top last.
pub fn box_faces() -> Vec<[[f32; 3]; 4]> {
    let [low, high] = [-6.0, 0.0].map(|y| tile([0.0; 2], 6.0, y));
    let side = |i: usize| [low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]];
    (0..4).map(side).chain([[low[3], low[2], low[1], low[0]], high]).collect()
}

/// Solids that fill that box.
pub fn spatial_solids() -> Vec<Named<3>> {
    let solid = |faces: Vec<_>| quads(faces).solid().unwrap();
    let inside_out = box_faces().into_iter().map(|[a, b, c, d]| [d, c, b, a]).collect();
    let halved =
        box_faces().into_iter().map(|face| face.map(|[x, y, z]| [-0.5 * x, y, z])).collect();
    let mirrored = solid(halved).with_scale([-2.0, 1.0, 1.0]).unwrap();
    vec![
        ("field", HeightField::new([[0.0; 7]; 7], [1.0; 2]).unwrap().solid().into()),
        ("mesh", solid(box_faces()).into()),
        ("mesh, inside out", solid(inside_out).into()),
        ("mesh, mirrored", mirrored.into()),
    ]
}

pub fn planar_solids() -> Vec<Named<2>> {
    let outline = [[0.0, 0.0], [0.0, -6.0], [6.0, -6.0], [6.0, 0.0], [3.0, 0.0]];
    let solid = |chain: Result<Chain, _>| chain.and_then(Chain::solid).unwrap().into();
    vec![
        ("chain", solid(Chain::closed(outline))),
        ("chain, clockwise", solid(Chain::closed(outline.into_iter().rev()))),
        ("chain that ends at its start", solid(Chain::open(outline.into_iter().cycle().take(6)))),
    ]
}

/// Floors of one shape, and then those of many.
pub fn levels<const D: usize>(
    shapes: Vec<Named<D>>,
    welded: Vec<NamedLevel<D>>,
) -> Vec<NamedLevel<D>> {
    shapes.into_iter().map(|(name, shape)| (name, level(shape))).chain(welded).collect()
}
