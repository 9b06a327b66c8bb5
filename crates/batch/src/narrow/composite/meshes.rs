//! The pairs with a mesh that have a search of their own: with another mesh, and with a ball.

use core::ops::ControlFlow::{Break, Continue};

use collide8_geometry::internal::math::{Matrix, Vector, Wide, magnitude, rotation_of, wide};
use collide8_geometry::internal::results::{self, Moved, Placing};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Distance, DistanceOptions, Part, Pose};
use collide8_scalar::internal::find_overlap;

use super::trees::Trees;
use crate::lanes::InstructionSet;
use crate::midphase::Mesh;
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

/// A valid pair of a mesh with no inside and a ball, in either order.
struct MeshAndBall<'a, const D: usize> {
    mesh: &'a Mesh,
    axes: Matrix<D, f64>,
    /// From the mesh's position to the ball's, and to its centre.
    between: Wide<D>,
    center: Wide<D>,
    radius: f32,
    is_flipped: bool,
}

impl<'a, const D: usize> MeshAndBall<'a, D> {
    #[inline]
    fn of(pair: Placed<'a, D, Pose<D>>) -> Option<Self> {
        let is_flipped = !pair[0].0.is_composite();
        let [(level, frame), (body, pose)] = if is_flipped { [pair[1], pair[0]] } else { pair };
        let ShapeView::Ball(ball) = ShapeView::of(body) else { return None };
        let mesh = level.prepared()?.mesh().filter(|mesh| !mesh.geometry.is_solid())?;
        (ball.is_valid() && frame.is_valid() && pose.is_valid()).then_some(())?;
        let between = wide(pose.position()) - wide(frame.position());
        let mut center = between;
        if ball.center() != [0.0; D] {
            center = center + rotation_of(pose).matrix().rotate(wide(ball.center()));
        }
        Some(Self {
            mesh,
            axes: rotation_of(frame).matrix(),
            between,
            center,
            radius: ball.radius(),
            is_flipped,
        })
    }

    /// The distance from the centre within which the ball touches. Rounding does not part the two.
    #[inline]
    fn reach(&self) -> f64 {
        f64::from(self.radius) * (1.0 + 1e-10) + 16.0 * f64::EPSILON * magnitude(self.center)
    }
}

/// Whether the pair touches, if it is a mesh with no inside and a ball, and all is valid.
pub fn overlap_of_mesh_and_ball<const D: usize>(
    set: InstructionSet,
    pair: Placed<'_, D, Pose<D>>,
) -> Option<bool> {
    let pair = MeshAndBall::of(pair)?;
    let (local, reach) = (pair.axes.unrotate(pair.center).resized(), pair.reach());
    let nearest = pair.mesh.nearest_point(set, local, reach as f32, reach);
    Some(nearest.is_some_and(|nearest| nearest.distance <= reach))
}

/// The same for its gap within the cutoff. The cutoff changes no gap that is within it.
pub fn gap_of_mesh_and_ball<const D: usize>(
    set: InstructionSet,
    placed: Placed<'_, D, Pose<D>>,
    options: &DistanceOptions,
) -> Option<Option<Distance<D>>> {
    let mut pair = MeshAndBall::of(placed).filter(|_| options.validate().is_ok())?;
    pair.radius = if options.radii() { pair.radius } else { 0.0 };
    let (local, reach) = (pair.axes.unrotate(pair.center), pair.reach());
    let Some(nearest) =
        pair.mesh.nearest_point(set, local.resized(), options.cutoff() + reach as f32, -1.0)
    else {
        return Some(None);
    };
    let (step, gap) = (
        pair.axes.rotate(local - nearest.point.resized()),
        nearest.distance - f64::from(pair.radius),
    );
    let is_apart = nearest.distance > reach && gap as f32 > 0.0;
    let (mut normal, gap) =
        if is_apart { (step / nearest.distance, gap) } else { (Vector::ZERO, 0.0) };

    let mut points = [pair.center - step, pair.center - step + normal * gap];
    let mut parts = [pair.mesh.geometry.part(nearest.triangle), Part::WHOLE];
    if pair.is_flipped {
        (points, normal) =
            ([points[1] - pair.between, points[0] - pair.between], Vector::ZERO - normal);
        parts.reverse();
    }
    let (origin, offsets) =
        (Vector(placed[0].1.position()), [points[0].narrowed(), points[1].narrowed()]);
    let found = results::distance(normal.narrowed(), gap as f32, origin, offsets, 0);
    let placing = Placing { origin, shift: Vector::ZERO, parts };
    Some((found.distance() <= options.cutoff()).then(|| found.moved(placing)))
}
