//! The pairs with a mesh that have a search of their own: with another mesh, and with a ball.

use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::internal::math::{Matrix, Vector, rotation_of, wide};
use collide8_geometry::internal::results::{self, Moved, Placing};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Distance, DistanceOptions, Part, Pose};
use collide8_scalar::internal::find_overlap;

use super::trees::Trees;
use crate::lanes::InstructionSet;
use crate::narrow::pairs::Placed;
use crate::narrow::query::Answer;

/// Whether any two triangles touch, if both shapes are meshes.
pub fn overlap_of_meshes<const D: usize>(trees: &Trees<'_, D>) -> Option<Answer<bool>> {
    let (a, b) = (trees.shapes[0].prepared()?.mesh()?, trees.shapes[1].prepared()?.mesh()?);
    let [of_a, of_b] = &trees.scene.shapes;
    let turn = of_a.frame.relative(&of_b.frame);
    let rotation = Matrix(core::array::from_fn(|k| turn.0[k % D].resized()));
    let mut answer = Ok(false);
    let _ = a.touching_pairs(
        trees.set,
        (b, rotation, of_a.local(of_b.position).resized()),
        &mut |[a, b]| {
            if let Some((a, b)) = of_a.piece(a).zip(of_b.piece(b)) {
                answer = find_overlap(a.form.shape(), &a.pose, b.form.shape(), &b.pose);
            }
            if answer == Ok(false) { Continue(()) } else { Break(()) }
        },
    );
    Some(answer)
}

/// The gap within the cutoff, if the pair is a mesh with no inside and a ball, and all is valid.
/// The cutoff changes no gap that is within it.
pub fn gap_of_mesh_and_ball<const D: usize>(
    set: InstructionSet,
    pair: Placed<'_, D, Pose<D>>,
    options: &DistanceOptions,
) -> Option<Option<Distance<D>>> {
    let is_flipped = pair[0].0.prepared().is_none();
    let [(level, frame), (body, pose)] = if is_flipped { [pair[1], pair[0]] } else { pair };
    let mesh = level.prepared()?.mesh().filter(|mesh| !mesh.geometry.is_solid())?;
    let ShapeView::Ball(ball) = ShapeView::of(body) else { return None };
    (ball.is_valid() && frame.is_valid() && pose.is_valid() && options.validate().is_ok())
        .then_some(())?;

    let (axes, between) =
        (rotation_of(frame).matrix(), wide(pose.position()) - wide(frame.position()));
    let mut center = between;
    if ball.center() != [0.0; D] {
        center = center + rotation_of(pose).matrix().rotate(wide(ball.center()));
    }
    let (local, radius) =
        (axes.unrotate(center), if options.radii() { ball.radius() } else { 0.0 });
    let Some(nearest) = mesh.nearest_point(set, local.resized(), options.cutoff() + radius) else {
        return Some(None);
    };
    let step = axes.rotate(local - nearest.point.resized());
    // Rounding does not part a ball from what it touches.
    let gap = nearest.distance - f64::from(radius);
    let is_apart =
        gap > 1e-10 * f64::from(radius) + 16.0 * f64::EPSILON * local.length() && gap as f32 > 0.0;
    let (normal, gap) = if is_apart { (step / nearest.distance, gap) } else { (Vector::ZERO, 0.0) };

    let on_mesh = center - step;
    let (mut points, mut parts) =
        ([on_mesh, on_mesh + normal * gap], [mesh.geometry.part(nearest.triangle), Part::WHOLE]);
    let (origin, mut normal) = (Vector(pair[0].1.position()), normal);
    if is_flipped {
        (points, normal) = ([points[1] - between, points[0] - between], Vector::ZERO - normal);
        parts.reverse();
    }
    let found =
        results::distance(normal.narrowed(), gap as f32, origin, points.map(Vector::narrowed), 0);
    Some(
        (found.distance() <= options.cutoff())
            .then(|| found.moved(Placing { origin, shift: Vector::ZERO, parts })),
    )
}
