//! One of each kind of shape.

use std::array::from_fn;
use std::f32::consts::TAU;

use collide8::{
    Ball, Capsule, Chain, Cone, Cuboid, Cylinder, Ellipsoid, HeightField, Hull, Pose, ShapeRef,
    Support, Triangle,
};
use collide8_figures::{BLUE, ORANGE, Svg, YELLOW};

use crate::Outcome;
use crate::panel::{Grid, Panel};

pub fn draw() -> Outcome<Svg> {
    let mut grid = Grid::new("The shapes", [5, 3], 190.0);
    let turned = Pose::from_angle([0.0; 2], 0.3);

    let mut panel = grid.next("Ball", "a point and a radius");
    panel.shape(&Ball::from_radius(0.9), turned, BLUE, 0.25)?;
    panel.dot([0.0; 2]);

    let capsule = Capsule::new([-0.65, -0.3], [0.65, 0.3], 0.45);
    let mut panel = grid.next("Capsule", "a segment and a radius");
    panel.shape(&capsule, Pose::IDENTITY, BLUE, 0.25)?;
    panel.line(capsule.ends(), YELLOW, 1.5);

    let cuboid = Cuboid::new([0.85, 0.5]);
    let mut panel = grid.next("Cuboid", "sharp, or with a radius");
    panel.shape(&cuboid.with_radius(0.25), turned, BLUE, 0.25)?;
    panel.shape(&cuboid, turned, YELLOW, 0.0)?;

    let triangle = Triangle::new([-1.0, -0.6], [1.0, -0.9], [0.4, 0.8]);
    grid.next("Triangle", "likewise").shape(&triangle, turned, BLUE, 0.25)?;

    let points = [
        [-1.1, -0.3],
        [-0.4, -0.9],
        [0.9, -0.7],
        [1.1, 0.2],
        [0.2, 0.9],
        [-0.8, 0.5],
        [0.1, -0.2],
        [-0.3, 0.3],
    ];
    let mut panel = grid.next("Polygon", "the hull of any points");
    panel.shape(&Hull::new(points)?, Pose::IDENTITY, BLUE, 0.25)?;
    points.into_iter().for_each(|point| panel.dot(point));

    let ellipse = Ellipsoid::new([1.15, 0.6]);
    grid.next("Ellipsoid", "an ellipse in 2D").shape(&ellipse, turned, BLUE, 0.25)?;

    grid.next("Support", "a shape of your own").shape(
        ShapeRef::custom(&Dome),
        turned,
        BLUE,
        0.25,
    )?;

    solids(&mut grid)?;
    large_shapes(&mut grid)?;
    Ok(grid.svg)
}

fn solids(grid: &mut Grid) -> Outcome {
    let view = Pose::from_axis_angle([0.0; 3], [1.0, 0.0, 0.3], 0.55);
    let mut panel = grid.next("Cylinder", "3D");
    panel.shape(&Cylinder::new(0.65, 0.7), view, BLUE, 0.25)?;
    panel.shape(
        &Cylinder::new(0.0, 0.7),
        view.with_position(view.transform_point([0.0, 0.65, 0.0])),
        BLUE,
        0.25,
    )?;

    let mut panel = grid.next("Cone", "3D, and may be truncated");
    panel.shape(&Cone::new(0.8, 0.8), view, BLUE, 0.25)?;

    let rock = Hull::new((0..16).map(|i| on_sphere(2.4 * i as f32, (i as f32 - 7.5) / 8.0)))?;
    let faces = (0..rock.faces().len() as u32).map(|face| {
        rock.face_vertices(face).iter().map(|&i| rock.vertices()[i as usize]).collect()
    });
    front_faces(&mut grid.next("Hull", "3D, with faces and edges"), faces, view, BLUE);
    Ok(())
}

fn large_shapes(grid: &mut Grid) -> Outcome {
    let mut panel = grid.next("Compound", "posed convex children");
    panel.shape(&Cuboid::new([1.1, 0.18]), Pose::at([0.0, 0.1]), ORANGE, 0.25)?;
    panel.shape(&Ball::from_radius(0.38), Pose::at([0.4, 0.66]), ORANGE, 0.25)?;
    for x in [-0.75, 0.75] {
        panel.shape(
            &Capsule::upright(0.35, 0.16),
            Pose::from_angle([x, -0.45], 0.3 * x),
            ORANGE,
            0.25,
        )?;
    }

    let chain = Chain::open([
        [-1.2, 0.8],
        [-0.9, -0.4],
        [-0.2, -0.7],
        [0.3, -0.1],
        [0.8, -0.1],
        [1.2, 0.6],
    ])?;
    let mut panel = grid.next("Chain", "2D, open or closed");
    panel.line(chain.vertices(), ORANGE, 2.0);
    chain.vertices().iter().for_each(|&vertex| panel.dot(vertex));

    let on_ring = |around: usize, across: usize| {
        let (sin, cos) = (TAU * around as f32 / 10.0).sin_cos();
        let (z, out) = (TAU * across as f32 / 6.0).sin_cos();
        [(0.85 + 0.33 * out) * cos, (0.85 + 0.33 * out) * sin, 0.33 * z]
    };
    let ring = (0..60).flat_map(|cell| {
        let corner = |[i, j]: [usize; 2]| on_ring(cell % 10 + i, cell / 10 + j);
        [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 1], [0, 1]]]
            .map(|triangle| triangle.map(corner).to_vec())
    });
    let view = Pose::from_axis_angle([0.0; 3], [1.0, 0.4, 0.0], -0.6);
    front_faces(&mut grid.next("TriangleMesh", "3D, any soup"), ring, view, ORANGE);

    let view = Pose::from_axis_angle([0.0; 3], [1.0, 0.6, 0.25], 0.95);
    let height =
        |row: usize, column: usize| 0.2 * (1.3 * row as f32).sin() * (1.1 * column as f32).cos();
    let field = HeightField::new(
        from_fn::<[f32; 6], 6, _>(|row| from_fn(|column| height(row, column))),
        [0.4; 2],
    )?;
    let triangles = (0..field.triangle_count()).filter_map(|index| field.triangle(index));
    let view = view.with_position(view.transform_vector([-1.0, 0.0, -1.0]));
    let faces = triangles.map(|triangle| triangle.vertices().to_vec());
    front_faces(&mut grid.next("HeightField", "3D, a grid of heights"), faces, view, ORANGE);

    let mut panel = grid.next("VoxelGrid", "in 2D, a tile map");
    for (column, height) in [4, 2, 1, 1, 3].into_iter().enumerate() {
        for row in 0..height {
            let place = Pose::at([0.44 * (column as f32 - 2.0), 0.44 * (row as f32 - 1.5)]);
            panel.shape(&Cuboid::new([0.22; 2]), place, ORANGE, 0.25)?;
        }
    }
    Ok(())
}

/// Shades the faces that wind counter-clockwise as seen, by how squarely they face the eye.
fn front_faces(
    panel: &mut Panel,
    faces: impl Iterator<Item = Vec<[f32; 3]>>,
    view: Pose<3>,
    color: &str,
) {
    for face in faces {
        let seen: Vec<[f32; 3]> = face.iter().map(|&corner| view.transform_point(corner)).collect();
        let [u, v] = [1, 2].map(|i| from_fn::<f32, 3, _>(|k| seen[i][k] - seen[0][k]));
        let [x, y, z] =
            from_fn(|k| u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]);
        if z > 0.0 {
            panel.polygon(&seen, color, 0.45 * z / x.hypot(y).hypot(z));
        }
    }
}

fn on_sphere(angle: f32, z: f32) -> [f32; 3] {
    let ring = 1.1 * (1.0 - z * z).sqrt();
    [ring * angle.cos(), ring * angle.sin(), z]
}

/// The upper half of a disc.
struct Dome;

impl Support<2> for Dome {
    fn support(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [x, y] = if y > 0.0 { [x, y].map(|part| part / x.hypot(y)) } else { [x.signum(), 0.0] };
        [1.1 * x, 1.1 * y - 0.5]
    }
}
