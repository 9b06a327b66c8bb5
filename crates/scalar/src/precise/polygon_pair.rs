//! Two convex polygons: the axes that can separate them, and where they touch.

use collide8_geometry::internal::math::Real;

use super::cast::Path;
use super::polygon::ConvexPolygon;
use super::vector::Wide;

/// The axes to test, of any length but zero. With each comes the range of shifts of B along it,
/// times its length, over which the polygons' projections on it meet.
pub fn slabs(a: ConvexPolygon, b: ConvexPolygon) -> impl Iterator<Item = (Wide<2>, [f64; 2])> {
    let normals = a.edges().chain(b.edges()).map(|[from, to]| (from - to).perpendicular());
    // Points, and segments on one line, have no edge normal that parts them.
    let spare = (0..2).filter(move |_| a.is_flat() && b.is_flat()).map(|k| Wide::along(k, 1.0));
    normals.chain(spare).filter(|&axis| axis != Wide::ZERO).map(move |axis| {
        let projection =
            |polygon: ConvexPolygon| range(polygon.points().map(|p| axis.dot(p - a.first())));
        let ([low_a, high_a], [low_b, high_b]) = (projection(a), projection(b));
        (axis, [low_a - high_b, high_a - low_b])
    })
}

/// The middle of the touch, on A, when B is moved by `shift` so that it just touches A along the
/// unit `normal`.
pub fn contact_point(
    a: ConvexPolygon,
    b: ConvexPolygon,
    shift: Wide<2>,
    normal: Wide<2>,
) -> Wide<2> {
    let (origin, tangent) = (a.first(), normal.perpendicular());
    // How far the vertices that lead in `direction` reach along it, and their range sideways.
    let front = |polygon: ConvexPolygon, direction: Wide<2>| {
        let points = polygon.points().map(|point| point - polygon.first());
        let [_, reach] = range(points.clone().map(|point| direction.dot(point)));
        let [_, size] = range(points.clone().map(|point| point[0].abs() + point[1].abs()));
        let leading = points.filter(|&p| direction.dot(p) >= reach - 16.0 * f64::EPSILON * size);
        (reach, range(leading.map(|point| tangent.dot(point))))
    };
    let ((reach, [low_a, high_a]), (_, side_b)) = (front(a, normal), front(b, -normal));
    let [low_b, high_b] = side_b.map(|x| x + tangent.dot(b.first() - origin + shift));
    origin + normal * reach + tangent * (0.5 * (low_a.greater(low_b) + high_a.lesser(high_b)))
}

/// A point in both of two polygons that overlap.
pub fn shared_point(a: ConvexPolygon, b: ConvexPolygon) -> Wide<2> {
    let on_edge = |edges: ConvexPolygon, other: ConvexPolygon| {
        edges.edges().map(Path::between).find_map(|edge| {
            let entry = other.cast(0.0, edge).filter(|entry| entry.is_within(1.0))?;
            Some(edge.at(entry.fraction))
        })
    };
    // Rounding can hide a contact from both searches only where a vertex meets an edge.
    on_edge(b, a).or_else(|| on_edge(a, b)).unwrap_or_else(|| {
        let (normal, _) = least_push(a, b);
        contact_point(a, b, Wide::ZERO, normal)
    })
}

/// The unit direction in which B leaves A soonest, and how far it must go. That is negative if the
/// polygons are apart.
pub fn least_push(a: ConvexPolygon, b: ConvexPolygon) -> (Wide<2>, f64) {
    let mut best = (Wide::along(0, 1.0), f64::MAX);
    for (axis, [low, high]) in slabs(a, b) {
        let (direction, push) = if high <= -low { (axis, high) } else { (Wide::ZERO - axis, -low) };
        let length = axis.length();
        if push / length < best.1 {
            best = (direction / length, push / length);
        }
        if push < 0.0 {
            break;
        }
    }
    best
}

fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], x| [x.lesser(low), x.greater(high)])
}
