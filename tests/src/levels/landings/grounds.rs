//! The levels that bodies land on.

use std::array::from_fn;

use collide8::scalar::Dim;
use collide8::{
    Chain, Child, Compound, Cuboid, HeightField, Hull, Pose, Shape, TriangleMesh, VoxelGrid,
};

use crate::convex::oracle::{Point, Turn};
use crate::convex::random::Random;
use crate::convex::space::Space;

type Triangle = [[f32; 3]; 3];

/// A level to land on.
#[derive(Clone)]
pub struct Ground<const D: usize> {
    /// What it is called in a report.
    pub name: String,
    /// One shape, or several that are welded.
    pub parts: Vec<(Shape<D>, Pose<D>)>,
    /// The same solid as one convex shape at the origin, if it is convex.
    pub whole: Option<Shape<D>>,
    /// Points to aim at.
    pub targets: Vec<Point>,
    /// A point of its top, if that is level for 2 around.
    pub flat: Option<Point>,
    /// What the sizes of bodies and their depths are multiplied by.
    pub scale: f64,
    /// The length that the rounding of its coordinates can hide.
    pub tolerance: f64,
    /// Whether the bodies that land on it are all cones and ellipsoids.
    pub has_curved_bodies: bool,
}

impl<const D: usize> Ground<D> {
    fn new(name: &str, shape: impl Into<Shape<D>>, targets: Vec<Point>) -> Self {
        let reach = targets.iter().map(|target| target.length()).fold(0.0, f64::max);
        let (parts, tolerance) = (vec![(shape.into(), Pose::IDENTITY)], 5e-5 + 1e-6 * reach);
        Self {
            name: name.into(),
            parts,
            whole: None,
            targets,
            flat: None,
            scale: 1.0,
            tolerance,
            has_curved_bodies: false,
        }
    }

    /// The same, with cones and ellipsoids to land on it.
    #[must_use]
    pub fn with_curved_bodies(&self) -> Self {
        Self { has_curved_bodies: true, ..self.clone() }
    }

    /// The same, known to be the slab.
    fn into_slab(self) -> Self {
        let whole = Some(Cuboid::new(from_fn(|k| SLAB[k])).into());
        Self { whole, flat: Some(Point([0.0, 1.0, 0.0])), ..self }
    }
}

impl Ground<3> {
    /// Any mesh. Bodies are about a unit across, or a quarter of a smaller mesh.
    pub fn of_mesh(name: &str, mesh: TriangleMesh) -> Self {
        let triangles = (0..mesh.triangle_count()).filter_map(|index| mesh.triangle(index));
        let targets = triangles.flat_map(|it| *it.vertices()).map(Point::from).collect();
        let scale = (0.5 * Point::from(mesh.local_bounds().half_extents()).length()).min(1.0);
        let ground = Self::new(name, mesh, targets);
        Self { scale, tolerance: ground.tolerance * scale, ..ground }
    }
}

const SLAB: [f32; 3] = [2.0, 1.0, 2.0];

/// A mesh whose triangles share no vertex numbers.
pub fn unwelded(triangles: &[Triangle]) -> TriangleMesh {
    let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    TriangleMesh::new(triangles.concat(), indices).unwrap()
}

/// A mesh with one vertex for each place.
fn welded(triangles: &[Triangle]) -> TriangleMesh {
    let mut vertices = triangles.concat();
    let order = |a: &[f32; 3], b: &[f32; 3]| a.partial_cmp(b).unwrap();
    vertices.sort_by(order);
    vertices.dedup();
    let number =
        |vertex: [f32; 3]| vertices.binary_search_by(|it| order(it, &vertex)).unwrap() as u32;
    let indices: Vec<_> = triangles.iter().map(|triangle| triangle.map(number)).collect();
    TriangleMesh::new(vertices, indices).unwrap()
}

fn sheet(columns: usize, rows: usize, at: impl Fn(usize, usize) -> [f32; 3]) -> Vec<Triangle> {
    let cell = |(i, j)| {
        [[at(i, j), at(i, j + 1), at(i + 1, j + 1)], [at(i, j), at(i + 1, j + 1), at(i + 1, j)]]
    };
    (0..columns).flat_map(|i| (0..rows).map(move |j| (i, j))).flat_map(cell).collect()
}

/// Eleven places from `-half` to `half`, of which two are very near.
fn cuts<const D: usize>(random: &mut Random<D>, half: f32) -> Vec<f32> {
    let mut cuts: Vec<_> = (0..8).map(|_| half * random.between(-0.99, 0.99) as f32).collect();
    cuts.extend([cuts[0] + random.magnitude(1e-6, 1e-2) as f32, -half, half]);
    cuts.sort_by(f32::total_cmp);
    cuts
}

/// The faces of the slab. With `junctions`, each strip of each face is cut in its own way.
fn slab(random: &mut Random<3>, junctions: bool) -> Vec<Triangle> {
    let (shared, mut triangles) = (SLAB.map(|half| cuts(random, half)), Vec::new());
    for (k, is_high) in (0..6).map(|face| (face / 2, face % 2 == 1)) {
        let (u, v) = if is_high { ((k + 2) % 3, (k + 1) % 3) } else { ((k + 1) % 3, (k + 2) % 3) };
        for strip in shared[u].windows(2) {
            let across = if junctions { cuts(random, SLAB[v]) } else { shared[v].clone() };
            triangles.extend(sheet(1, 10, |i, j| {
                let mut point = [0.0; 3];
                (point[k], point[u], point[v]) =
                    (SLAB[k] * [-1.0, 1.0][is_high as usize], strip[i], across[j]);
                point
            }));
        }
    }
    triangles
}

/// Boxes, each a centre and half extents, as a compound and as welded colliders.
fn of_boxes<const D: usize>(name: &str, boxes: Vec<(Point, Point)>) -> [Ground<D>; 2]
where
    Dim<D>: Space<D>,
{
    let placed = |&(center, half): &(Point, Point)| {
        (Cuboid::<D>::new(half.narrowed()), Dim::pose(center, Turn::IDENTITY))
    };
    let children = boxes.iter().map(placed).map(|(shape, pose)| Child::from(shape).at(pose));
    let corner = |&(center, half): &(Point, Point)| Point::from((center + half).narrowed::<D>());
    let targets = boxes.iter().map(corner).collect();
    let compound =
        Ground::new(&format!("{name}, compound"), Compound::new(children).unwrap(), targets);
    let parts = boxes.iter().map(placed).map(|(shape, pose)| (shape.into(), pose)).collect();
    [Ground { name: format!("{name}, welded"), parts, ..compound.clone() }, compound]
}

/// The slab in flush cubes, a rough floor of them, and stairs of blocks that overlap.
fn blocks<const D: usize>(random: &mut Random<D>) -> Vec<Ground<D>>
where
    Dim<D>: Space<D>,
{
    let cube = |i: usize| {
        let center = [i % 8, i / 8 % 4 + 2, i / 32].map(|k| k as f64 * 0.5 - 1.75);
        (Point(center), Point([0.25; 3]))
    };
    let cubes: Vec<_> = (0..if D == 2 { 32 } else { 256 }).map(cube).collect();
    let heights: Vec<_> = (0..64).map(|_| 1 + random.below(4)).collect();
    let rough = (0..cubes.len()).filter(|i| i / 8 % 4 < heights[i % 8 + i / 32 * 8]).map(cube);
    let step = |i: i32| {
        (Point([0.4 * f64::from(i) - 2.0, -0.2 * f64::from(i), -1.0]), Point([2.0, 1.0, 2.0]))
    };
    let slabs = of_boxes("slab", cubes.clone()).map(Ground::into_slab);
    [
        slabs,
        of_boxes("rough tiles", rough.collect()),
        of_boxes("stairs", (0..12).map(step).collect()),
    ]
    .concat()
}

/// The slab as a grid, in one material and in patches, and rough ground of large and of small cells.
fn grids<const D: usize>(random: &mut Random<D>) -> [Ground<D>; 4] {
    let mut grid = |name: &str, side: f32, roughness: usize, materials: usize| {
        let size: [u32; D] = from_fn(|k| (2.0 * SLAB[k] / side) as u32);
        let columns: Vec<_> =
            (0..64 * 64).map(|_| (random.below(roughness), random.below(materials))).collect();
        let cell = |at: [u32; D]| {
            let (lack, material) =
                columns[(at[0] + if D == 3 { 64 * at[D - 1] } else { 0 }) as usize];
            (at[1] + (lack as u32) < size[1]).then_some(material as u16)
        };
        let grid = VoxelGrid::from_fn(size, [side; D], cell).unwrap();
        let corner =
            |at: [u32; D]| Point::from(from_fn::<_, D, _>(|k| (at[k] + 1) as f32 * side - SLAB[k]));
        let targets = grid.cells().map(|(at, _)| corner(at)).collect();
        let mut ground = Ground::new(name, grid, targets);
        ground.parts[0].1 = Pose::at(from_fn(|k| -SLAB[k]));
        ground
    };
    [
        grid("slab, grid", 0.25, 1, 1).into_slab(),
        grid("slab, grid of patches", 0.5, 1, 3).into_slab(),
        grid("rough grid", 0.5, 4, 2),
        grid("fine rough grid", 0.125, 3, 1),
    ]
}

/// Every level in 3D.
pub fn spatial(seed: u64) -> Vec<Ground<3>> {
    let random = &mut Random::<3>::new(seed);
    let mesh = Ground::of_mesh;
    let gem = Hull::<3>::new((0..40).map(|_| (random.direction() * 2.0).narrowed())).unwrap();
    let fan = |face| {
        let ring: Vec<_> =
            gem.face_vertices(face).iter().map(|&i| gem.vertices()[i as usize]).collect();
        (2..ring.len()).map(|i| [ring[0], ring[i - 1], ring[i]]).collect::<Vec<_>>()
    };
    let facets: Vec<_> = (0..gem.faces().len() as u32).flat_map(fan).collect();
    let stairs = sheet(24, 4, |i, j| {
        [i.div_ceil(2) as f32 * 0.4 - 2.4, (i / 2) as f32 * 0.2, j as f32 * 1.5 - 3.0]
    });
    let hill = |i: usize, j: usize| 0.3 * (i as f32 * 0.375).sin() * (j as f32 * 0.275).cos();
    let hills = |from: f32| {
        sheet(32, 32, |i, j| [from + i as f32 * 0.25, hill(i, j), from + j as f32 * 0.25])
    };
    let field = |name, rows: Vec<Vec<f32>>| {
        let field = HeightField::new(rows, [0.25; 2]).unwrap();
        let targets =
            (0..33 * 33).filter_map(|i| field.vertex(i / 33, i % 33)).map(Point::from).collect();
        Ground::new(name, field, targets)
    };
    let rubble =
        (0..33).map(|_| (0..33).map(|_| random.between(0.0, 0.2) as f32).collect()).collect();
    let halved: Vec<_> =
        slab(random, false).iter().map(|it| it.map(|[x, y, z]| [0.5 * x, y, z])).collect();
    let mut grounds = vec![
        mesh("slab with slivers", welded(&slab(random, false))).into_slab(),
        mesh("slab with T-junctions", unwelded(&slab(random, true))).into_slab(),
        mesh("slab, mirrored", welded(&halved).with_scale([-2.0, 1.0, 1.0]).unwrap()).into_slab(),
        Ground { whole: Some(gem.into()), ..mesh("gem", unwelded(&facets)) },
        mesh("stairs", welded(&stairs)),
        mesh("hills", welded(&hills(0.0))),
        mesh("hills, far away", welded(&hills(256.0))),
        field("hills, field", (0..33).map(|j| (0..33).map(|i| hill(i, j)).collect()).collect()),
        field("rubble, field", rubble),
    ];
    grounds.extend(blocks(random));
    grounds.extend(grids(random));
    grounds
}

/// Every level in 2D.
pub fn planar(seed: u64) -> Vec<Ground<2>> {
    let random = &mut Random::<2>::new(seed);
    let chain = |name, chain: Chain| {
        let targets = chain.vertices().iter().map(|&vertex| Point::from(vertex)).collect();
        Ground::new(name, chain, targets)
    };
    let (xs, ys) = (cuts(random, SLAB[0]), cuts(random, SLAB[1]));
    let half: Vec<_> = xs.iter().map(|&x| [x, -1.0]).chain(ys.iter().map(|&y| [2.0, y])).collect();
    let outline = half.iter().copied().chain(half.iter().map(|&[x, y]| [-x, -y]));
    let gem = Hull::<2>::new((0..12).map(|_| (random.direction() * 2.0).narrowed())).unwrap();
    let stairs = (0..25_usize).map(|i| [i.div_ceil(2) as f32 * 0.4, (i / 2) as f32 * 0.2]);
    let hills = (0..64).map(|i| [i as f32 * 0.125, 0.3 * (i as f32 * 0.2).sin()]);
    let rubble = (0..64).map(|i| [i as f32 * 0.25, random.between(0.0, 0.3) as f32]);
    let mut grounds = vec![
        chain("slab with slivers", Chain::closed(outline).unwrap()).into_slab(),
        Ground {
            whole: Some(gem.clone().into()),
            ..chain("gem", Chain::closed(gem.vertices().to_vec()).unwrap())
        },
        chain("stairs", Chain::open(stairs).unwrap()),
        chain("hills", Chain::open(hills).unwrap()),
        chain("rubble", Chain::open(rubble).unwrap()),
    ];
    grounds.extend(blocks(random));
    grounds.extend(grids(random));
    grounds
}
