//! Shapes as lines.

use core::array::from_fn;

use collide8_batch::Shape;
use collide8_geometry::internal::{
    Inside, LocalPiece, ShapeKind, Vector, compose, face_vertices_of, faces_of, inside_of,
};
use collide8_geometry::{Aabb, Cylinder, Hull, Pose};

/// Takes the two ends of a line.
pub type Pen<'a, const D: usize> = dyn FnMut([f32; D], [f32; D]) + 'a;

/// The sines of an eighth of a right angle, two eighths, and so on. A circle has 32 sides.
const SINES: [f32; 9] = [
    0.0,
    0.195_090_32,
    0.382_683_43,
    0.555_570_24,
    core::f32::consts::FRAC_1_SQRT_2,
    0.831_469_6,
    0.923_879_5,
    0.980_785_25,
    1.0,
];

pub fn outline<const D: usize>(shape: &Shape<D>, pose: &Pose<D>, pen: &mut Pen<'_, D>) {
    let large = match inside_of(shape.into()) {
        Inside::Convex(convex) => return convex_outline(convex, &mut placed(pose, pen)),
        Inside::Large(large) => large,
    };
    for piece in (0..large.piece_count()).filter_map(|index| large.piece(index)) {
        match piece {
            LocalPiece::Facet(corners) => {
                ring(corners[..D].iter().copied(), &mut placed(pose, pen))
            }
            LocalPiece::Leaf(leaf) => {
                convex_outline(leaf.shape.kind(), &mut placed(&compose(pose, &leaf.pose), pen));
            }
        }
    }
}

pub fn box_edges<const D: usize>(aabb: &Aabb<D>, pen: &mut Pen<'_, D>) {
    let corner = |bits: usize| from_fn(|k| [aabb.min(), aabb.max()][bits >> k & 1][k]);
    for bits in 0..1 << D {
        (0..D)
            .filter(|k| bits >> k & 1 == 0)
            .for_each(|k| pen(corner(bits), corner(bits | 1 << k)));
    }
}

fn placed<const D: usize>(pose: &Pose<D>, pen: &mut Pen<'_, D>) -> impl FnMut([f32; D], [f32; D]) {
    |start, end| pen(pose.transform_point(start), pose.transform_point(end))
}

/// A sharp shape is its edges. A round one is its silhouettes, and in 3D the edges of its core too.
fn convex_outline<const D: usize>(shape: ShapeKind<'_, D>, pen: &mut Pen<'_, D>) {
    let mut of_points = |points: &[[f32; D]], radius: f32, edges: &dyn Fn(&mut Pen<'_, D>)| {
        if radius == 0.0 || D == 3 {
            edges(pen);
        }
        if radius > 0.0 {
            silhouettes(&|direction| farthest(points, direction), radius, pen);
        }
    };
    let mut of_ring = |points: &[[f32; D]], radius| {
        of_points(points, radius, &|pen| ring(points.iter().copied(), pen))
    };
    match shape {
        ShapeKind::Ball(ball) => of_ring(&[ball.center()], ball.radius()),
        ShapeKind::Capsule(capsule) => of_ring(capsule.ends(), capsule.radius()),
        ShapeKind::Triangle(triangle) => of_ring(triangle.vertices(), triangle.radius()),
        ShapeKind::Points(cloud) => of_ring(cloud.points(), cloud.radius()),
        ShapeKind::Hull(hull) if faces_of(hull).is_empty() => {
            of_ring(hull.vertices(), hull.radius())
        }
        ShapeKind::Hull(hull) => {
            of_points(hull.vertices(), hull.radius(), &|pen| hull_edges(hull, pen))
        }
        ShapeKind::Cuboid(cuboid) => {
            let half = cuboid.half_extents();
            let corners: [_; 8] = from_fn(|bits| from_fn(|k| [-half[k], half[k]][bits >> k & 1]));
            of_points(&corners, cuboid.radius(), &|pen| {
                box_edges(&Aabb::from_center([0.0; D], half), pen)
            });
        }
        ShapeKind::Cylinder(cylinder) => cylinder_edges(cylinder, pen),
        ShapeKind::Custom(custom) => {
            silhouettes(&|direction| custom.support(direction), custom.radius(), pen)
        }
    }
}

fn hull_edges<const D: usize>(hull: &Hull<D>, pen: &mut Pen<'_, D>) {
    for corners in (0..faces_of(hull).len()).map(|face| face_vertices_of(hull, face)) {
        // Each edge is in two faces, once each way.
        let sides =
            corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from < to);
        sides.for_each(|(&from, &to)| {
            pen(hull.vertices()[from as usize], hull.vertices()[to as usize])
        });
    }
}

fn cylinder_edges<const D: usize>(cylinder: &Cylinder, pen: &mut Pen<'_, D>) {
    let (radius, height) = (cylinder.radius(), cylinder.half_height());
    let rim = |y: f32| circle().map(move |[x, z]| Vector([radius * x, y, radius * z]).resized().0);
    ring(rim(-height), pen);
    ring(rim(height), pen);
    rim(-height).zip(rim(height)).step_by(8).for_each(|(bottom, top)| pen(bottom, top));
}

/// The outline across each plane of two local axes.
fn silhouettes<const D: usize>(
    support: &dyn Fn([f32; D]) -> [f32; D],
    radius: f32,
    pen: &mut Pen<'_, D>,
) {
    for axis in 0..2 * D - 3 {
        let directions =
            circle().map(|[x, y]| Vector::along(axis, x) + Vector::along((axis + 1) % D, y));
        ring(
            directions.map(|direction| (Vector(support(direction.0)) + direction * radius).0),
            pen,
        );
    }
}

fn farthest<const D: usize>(points: &[[f32; D]], direction: [f32; D]) -> [f32; D] {
    let height = |point: &[f32; D]| Vector(*point).dot(Vector(direction));
    points.iter().copied().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or([0.0; D])
}

/// Joins points in a loop. Two are one line, and one is none.
fn ring<const D: usize>(
    points: impl ExactSizeIterator<Item = [f32; D]> + Clone,
    pen: &mut Pen<'_, D>,
) {
    let count = if points.len() < 3 { points.len().saturating_sub(1) } else { points.len() };
    points.clone().zip(points.cycle().skip(1)).take(count).for_each(|(start, end)| pen(start, end));
}

fn circle() -> impl ExactSizeIterator<Item = [f32; 2]> + Clone {
    (0..32).map(|step| {
        let (cos, sin) = (SINES[8 - step % 8], SINES[step % 8]);
        [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][step / 8]
    })
}
