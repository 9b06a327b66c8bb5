//! The contact of a curved core that overlaps another, by [`epa`](super::epa).
//!
//! On a curve the search only approaches its answer, so it ends within a tolerance. The point of the last
//! facet that is nearest to the origin is then a point of A less a point of B, and those are the witness.

use collide8_geometry::internal::math::{Matrix, Real, Vector};

use super::epa::first_points;
use super::surface::{Facet, MAX_VERTICES, Surface};
use crate::lanes::{Floats, LANES, Lanes, Vectors, set_bits};
use crate::narrow::block::Block;
use crate::narrow::class::Class;
use crate::narrow::cores::Cores;
use crate::narrow::polytope::Polytope;

/// How far apart the bounds on a depth may end.
#[inline(always)]
pub fn curved_tolerance<L: Lanes, const D: usize>(block: &Block<'_, L, D>) -> Floats<L> {
    (block.size * (8.0 * f32::EPSILON)).greater(block.tolerance)
}

/// The contacts of the cores of a block. The gap is NaN where none was proven.
pub struct CurvedContacts<L: Lanes, const D: usize> {
    pub normal: Vectors<L, D>,
    pub gap: Floats<L>,
    pub on_a: Vectors<L, D>,
}

impl<L: Lanes, const D: usize> CurvedContacts<L, D> {
    #[inline(never)]
    pub fn of(block: &Block<'_, L, D>) -> Self {
        L::enter(
            #[inline(always)]
            || {
                let ([starts, of_a], mut surface) =
                    (first_points(block, block.live.bits()), Surface::new());
                let [mut axes, mut witnesses] = [[[f32::NAN; 4]; LANES]; 2];
                let mut points_of_a = [Vector::ZERO; MAX_VERTICES];
                for lane in set_bits(block.live.bits()) {
                    surface.start(
                        &[starts[0].lane(lane), starts[1].lane(lane), starts[2].lane(lane)][..D],
                    );
                    for i in 0..D {
                        points_of_a[i] = of_a[i].lane(lane);
                    }
                    let mut search = Search {
                        cores: [Core::of(&block.a, lane), Core::of(&block.b, lane)],
                        rotation: block.rotation.lane(lane),
                        translation: block.translation.lane(lane),
                        tolerance: curved_tolerance(block).lane(lane),
                        surface: &mut surface,
                        points_of_a: &mut points_of_a,
                    };
                    if let Some((normal, depth, on_a)) = search.run::<L>() {
                        axes[lane] = [normal[0], normal[1], normal[D - 1], -depth];
                        witnesses[lane] = on_a.resized().0;
                    }
                }
                let (axes, witnesses) = (Floats::to_columns(axes), Floats::to_columns(witnesses));
                Self { normal: Vectors::read(&axes), gap: axes[3], on_a: Vectors::read(&witnesses) }
            },
        )
    }
}

/// One core, in its own frame.
enum Core<'a, const D: usize> {
    Point(Vector<D>),
    /// A segment has an end twice.
    Triangle([Vector<D>; 3]),
    Box(Vector<D>),
    Hull(&'a Polytope),
    /// The radius at the bottom, the half height, and the radius at the top.
    Cone([f32; 3]),
    Ellipsoid(Vector<D>),
}

impl<'a, const D: usize> Core<'a, D> {
    #[inline(always)]
    fn of<L: Lanes>(cores: &Cores<'a, L, D>, lane: usize) -> Self {
        let points = &cores.points;
        match cores.class {
            Class::Point => Self::Point(points[0].lane(lane)),
            Class::Segment | Class::Triangle => {
                Self::Triangle([points[0].lane(lane), points[1].lane(lane), points[2].lane(lane)])
            }
            Class::Box => Self::Box(cores.half.lane(lane)),
            Class::Polygon => Self::Hull(&cores.polygons[lane].polytope),
            Class::Hull => Self::Hull(cores.polytopes[lane]),
            Class::Cone => Self::Cone(cores.half.lane(lane).resized().0),
            Class::Ellipsoid => Self::Ellipsoid(cores.half.lane(lane)),
        }
    }

    #[inline(always)]
    fn support<L: Lanes>(&self, direction: Vector<D>) -> Vector<D> {
        let higher = |a: Vector<D>, b: Vector<D>| if (b - a).dot(direction) > 0.0 { b } else { a };
        match *self {
            Self::Point(point) => point,
            Self::Triangle([a, b, c]) => higher(higher(a, b), c),
            Self::Box(half) => half.zip(direction, f32::copysign),
            Self::Hull(hull) => hull.farthest::<L, D>(direction),
            Self::Cone([bottom, half_height, top]) => {
                let [x, y, z] = direction.resized().0;
                // Along the axis, any point of a cap will do.
                let (x, z) = if x * x + z * z > f32::MIN_POSITIVE { (x, z) } else { (1e-18, 0.0) };
                let across = (x * x + z * z).root();
                let is_top = (top - bottom) * across + 2.0 * half_height * y >= 0.0;
                let (radius, height) =
                    if is_top { (top, half_height) } else { (bottom, -half_height) };
                Vector([x * (radius / across), height, z * (radius / across)]).resized()
            }
            Self::Ellipsoid(radii) => {
                let stretched = direction.zip(radii, |x, radius| x * radius);
                stretched.zip(radii, |x, radius| x * radius) * (1.0 / stretched.length())
            }
        }
    }
}

/// The search of one pair, in the frame of A.
struct Search<'s, 'a, const D: usize> {
    cores: [Core<'a, D>; 2],
    rotation: Matrix<D>,
    translation: Vector<D>,
    tolerance: f32,
    surface: &'s mut Surface,
    /// For each point of the surface.
    points_of_a: &'s mut [Vector<D>; MAX_VERTICES],
}

impl<const D: usize> Search<'_, '_, D> {
    /// The normal, the depth and the witness on A.
    #[inline(always)]
    fn run<L: Lanes>(&mut self) -> Option<(Vector<D>, f32, Vector<D>)> {
        loop {
            self.surface.add_cone::<L, D>()?;
            let facet = self.surface.nearest_facet::<L, D>();
            let of_a = self.cores[0].support::<L>(facet.normal);
            let of_b = self.cores[1].support::<L>(self.rotation.unrotate(-facet.normal));
            let point = of_a - (self.rotation.rotate(of_b) + self.translation);
            let depth = point.dot(facet.normal);
            if depth - facet.offset <= self.tolerance {
                return Some((facet.normal, 0.5 * (depth + facet.offset), self.witness(&facet)?));
            }
            *self.points_of_a.get_mut(self.surface.point_count())? = of_a;
            self.surface.add_point::<L, D>(&facet, point, 0.25 * self.tolerance)?;
        }
    }

    /// On a flat face the nearest point may be in another facet of the same plane.
    #[inline(always)]
    fn witness(&self, facet: &Facet<D>) -> Option<Vector<D>> {
        let target = facet.normal * facet.offset;
        let mut others = self.surface.facets_within(facet.offset + self.tolerance);
        self.witness_in(facet.slot, target)
            .or_else(|| others.find_map(|it| self.witness_in(it, target)))
    }

    /// The point of A that goes with `target`, if a facet holds that.
    #[inline(always)]
    fn witness_in(&self, slot: usize, target: Vector<D>) -> Option<Vector<D>> {
        let corners = self.surface.corners::<D>(slot);
        // The weight of a corner is the area, or the length, that lies opposite it.
        let arm = |corner: usize| (corners[corner % D].1 - target).widened().resized::<3>();
        let whole = if D == 2 { arm(1) - arm(0) } else { (arm(1) - arm(0)).cross(arm(2) - arm(0)) };
        let opposite = |corner: usize| match D {
            2 => arm(corner + 1) * [1.0, -1.0][corner % 2],
            _ => arm(corner + 1).cross(arm(corner + 2)),
        };
        let weights: [f64; D] =
            core::array::from_fn(|corner| opposite(corner).dot(whole).greater(0.0));
        let (total, mut point, mut on_a) =
            (weights.iter().sum::<f64>(), Vector::ZERO, Vector::ZERO);
        for (&(number, corner), weight) in corners.iter().zip(weights) {
            let share = (weight / total) as f32;
            (point, on_a) = (point + corner * share, on_a + self.points_of_a[number] * share);
        }
        ((point - target).length() <= 8.0 * self.tolerance).then_some(on_a)
    }
}
