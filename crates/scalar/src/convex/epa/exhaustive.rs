//! The depth of two polytopes, from every face of their Minkowski difference.
//!
//! EPA has to visit most of those faces where two round hulls share a centre, and has no room for
//! them. This keeps none. A face of the difference is a face of one core, or the sum of an edge of
//! each. On the Gauss map an edge is the arc between two face normals, and it meets an edge of the
//! other core wherever that one's support vertex changes along the arc.

use collide8_geometry::Hull;
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::{Core, Solid};

use crate::convex::gjk::{Gjk, Proximity};
use crate::convex::pair::{Gap, PRECISION, ShapePair};
use crate::precise::vector::{Wide, cross, magnitude, wide};

/// The overlap of cores that touch, if they are polytopes and one has many faces.
#[cold]
#[inline(never)]
pub fn depth<const D: usize>(pair: &ShapePair<D>) -> Option<Gap<D>> {
    if pair.is_curved() {
        return None;
    }
    let hulls = [hull_of_cloud(&pair.a)?, hull_of_cloud(&pair.b)?];
    let with_faces = |side: usize, solid| match &hulls[side] {
        Some(hull) => Solid { core: Core::Hull(hull), ..solid },
        None => solid,
    };
    let pair = &ShapePair { a: with_faces(0, pair.a), b: with_faces(1, pair.b), ..*pair };

    let mut least = Least { pair, normal: Vector::ZERO, depth: f64::INFINITY };
    let of_b = |normal: Wide<D>| -pair.rotation.rotate(normal);
    for_each_normal(&pair.a.core, &mut |normal| least.try_normal(normal));
    for_each_normal(&pair.b.core, &mut |normal| least.try_normal(of_b(normal)));
    let edges = |solid: &Solid<D>| solid.core.as_polyhedron().map_or(0, |it| it.edges().len());
    if D == 3 && edges(&pair.a) >= edges(&pair.b) {
        let other = |normal: Wide<D>| {
            Some(-pair.place(pair.b.core.support(pair.rotation.unrotate(-normal))?.1))
        };
        least.try_edges(pair.a.core.as_polyhedron()?, &|normal| normal, &other)?;
    } else if D == 3 {
        let other = |normal| Some(pair.a.core.support(normal)?.1);
        least.try_edges(pair.b.core.as_polyhedron()?, &of_b, &other)?;
    }

    // Moved out, the cores touch at the deepest point.
    let (normal, depth) = (least.normal, least.depth.greater(0.0));
    if !depth.is_finite() {
        return None;
    }
    let parted = ShapePair { translation: pair.translation + normal * depth, ..*pair };
    match Gjk::new(&parted).run(&parted, 0.0, f64::INFINITY).ok()? {
        Proximity::Touching(witness, _) | Proximity::Apart(Gap { witness, .. }) => {
            Some(Gap { normal, separation: -depth, witness })
        }
        Proximity::Beyond => None,
    }
}

/// The hull of a core that is a list of points with no faces. `None` if there are too many.
fn hull_of_cloud<const D: usize>(solid: &Solid<D>) -> Option<Option<Hull<D>>> {
    match solid.core {
        Core::Points(points) if points.len() > 3 => {
            Hull::new(points.iter().copied()).ok().map(Some)
        }
        _ => Some(None),
    }
}

/// Visits the outward normals of a core's faces, or in 2D of its edges. Others may be among them.
fn for_each_normal<const D: usize>(core: &Core<D>, visit: &mut dyn FnMut(Wide<D>)) {
    if let Some(hull) = core.as_polyhedron() {
        return hull.faces().iter().for_each(|face| visit(wide(face.normal()).resized()));
    }
    let mut both_ways = |normal: Wide<D>| [normal, -normal].into_iter().for_each(&mut *visit);
    if let Core::Cuboid(_) = core {
        return (0..D).for_each(|k| both_ways(Vector::along(k, 1.0)));
    }
    let Some(first) = core.vertex(0) else { return };
    for (index, start) in (0..).map_while(|index| Some((index, core.vertex(index)?))) {
        let side = core.vertex(index + 1).unwrap_or(first) - start;
        let across = if D == 2 { Vector::along(2, 1.0) } else { (first - start).resized() };
        both_ways(side.resized::<3>().cross(across).resized());
    }
}

/// The least overlap along the normals so far.
struct Least<'a, const D: usize> {
    pair: &'a ShapePair<'a, D>,
    normal: Wide<D>,
    depth: f64,
}

/// What the other core adds to the support point of A - B along a normal.
type OtherSupport<'a, const D: usize> = dyn Fn(Wide<D>) -> Option<Wide<D>> + 'a;

impl<const D: usize> Least<'_, D> {
    /// Measures both cores, so that a normal that rounding has turned still gives a true bound.
    fn try_normal(&mut self, normal: Wide<D>) {
        let Some(normal) = normal.normalized() else { return };
        let depth = self.pair.support(normal).map_or(f64::NAN, |it| it.difference.dot(normal));
        if depth < self.depth {
            (self.normal, self.depth) = (normal, depth);
        }
    }

    /// Follows the arc of each edge of a hull. `outward` takes its normals to those of A - B.
    fn try_edges(
        &mut self,
        hull: &Hull<3>,
        outward: &dyn Fn(Wide<D>) -> Wide<D>,
        other: &OtherSupport<'_, D>,
    ) -> Option<()> {
        for edge in hull.edges() {
            let [first, last] = edge.faces().map(|it| wide(hull.faces()[it as usize].normal()));
            let [start, end] = edge.vertices().map(|it| wide(hull.vertices()[it as usize]));
            let placed = |normal: Wide<3>| outward(normal.resized());
            if first.dot(last) >= 0.0 {
                self.try_arc(placed(first), placed(last), other)?;
            } else {
                // The normals of a sharp edge do not tell which way round its arc goes.
                let middle = placed(cross(end - start, first - last).normalized()?);
                self.try_arc(placed(first), middle, other)?;
                self.try_arc(middle, placed(last), other)?;
            }
        }
        Some(())
    }

    /// Tries the normals between two at which the other core's support vertex changes.
    fn try_arc(
        &mut self,
        first: Wide<D>,
        last: Wide<D>,
        other: &OtherSupport<'_, D>,
    ) -> Option<()> {
        let (mut vertex, final_vertex) = (other(first)?, other(last)?);
        let tolerance = PRECISION * (magnitude(vertex) + magnitude(final_vertex));
        while (final_vertex - vertex).dot(last) > tolerance {
            // Where this vertex ties with a later one, any that beats both takes over sooner.
            let (mut next, mut share) = (final_vertex, f64::INFINITY);
            loop {
                let [behind, ahead] = [first, last].map(|normal| (next - vertex).dot(normal));
                let tie = (behind / (behind - ahead)).clamped(0.0, 1.0);
                let normal = first + (last - first) * tie;
                let rival = other(normal)?;
                let gains = |normal| (rival - vertex).dot(normal) > tolerance;
                if tie >= share || !gains(normal) || !gains(last) {
                    self.try_normal(normal);
                    break;
                }
                (next, share) = (rival, tie);
            }
            vertex = next;
        }
        Some(())
    }
}
