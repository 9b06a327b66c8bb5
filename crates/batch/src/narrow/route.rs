//! Which algorithms answer which pair of shapes. All such choices are made here.
//!
//! No match has a wildcard, so a new [`Class`] or [`Family`] does not compile until it has its routes.

use super::class::{Class, Family, Kind};

/// The way that a pair takes.
pub enum Route {
    Lanes(LaneRoute),
    Scalar,
    Composite,
}

/// The algorithms for two cores.
#[derive(Clone, Copy)]
pub struct LaneRoute {
    /// Those of A and B. A's is not the earlier.
    pub classes: [Class; 2],
    pub nearest: Nearest,
    pub sat: Sat,
    /// Whether one of the SAT's axes parts the cores whenever they are apart, and all are cheap to
    /// try. That takes a core with an inside, and no hull.
    pub sat_decides: bool,
    /// Whether either shape has a radius.
    pub is_rounded: bool,
}

/// How the nearest points of two cores are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nearest {
    Closed(ClosedForm),
    Gjk,
}

/// The pairs whose nearest points need no iteration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClosedForm {
    Points,
    SegmentAndPoint,
    Segments,
    TriangleAndPoint,
    BoxAndPoint,
    PolygonAndPoint,
    ConeAndPoint,
    /// In 2D. It cannot prove its answer for the few that cross with no corner inside.
    Rectangles,
}

/// The form of the separating axis test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sat {
    /// A pair to a lane.
    AcrossPairs(Axes),
    /// One pair at a time, with the features of A, a hull, in the lanes. A large one takes EPA.
    WithinPairs,
    /// A curved core has no axes to list. Its depth takes EPA, and the scalar crate clips its points.
    Curved,
}

/// How the axes of a pair in a lane are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axes {
    General,
    Boxes,
    Polygons,
}

/// The first stage of a cast, which settles the misses and skips ahead for the rest.
#[derive(Clone, Copy)]
pub enum CastStart {
    Balls,
    Capsules,
    BoundingBalls,
    /// The later stages cost less than a first one would.
    None,
}

/// The route of two kinds of shape, in either order.
pub fn route<const D: usize>(a: Kind, b: Kind) -> Route {
    match (a.family(), b.family()) {
        (Family::Lanes(of_a), Family::Lanes(of_b)) => {
            Route::Lanes(LaneRoute::new::<D>(of_a, of_b, a.is_rounded() || b.is_rounded()))
        }
        (Family::Scalar, Family::Lanes(_) | Family::Scalar)
        | (Family::Lanes(_), Family::Scalar) => Route::Scalar,
        (Family::Composite, Family::Lanes(_) | Family::Scalar | Family::Composite)
        | (Family::Lanes(_) | Family::Scalar, Family::Composite) => Route::Composite,
    }
}

impl LaneRoute {
    pub const fn new<const D: usize>(a: Class, b: Class, is_rounded: bool) -> Self {
        use Class::{Box, Cone, Ellipsoid, Hull, Point, Polygon, Segment, Triangle};
        use Nearest::{Closed, Gjk};
        const GENERAL: Sat = Sat::AcrossPairs(Axes::General);

        let (nearest, sat, sat_decides) = match (a, b) {
            (Point, Point) => (Closed(ClosedForm::Points), GENERAL, false),
            (Segment, Point) => (Closed(ClosedForm::SegmentAndPoint), GENERAL, false),
            (Segment, Segment) => (Closed(ClosedForm::Segments), GENERAL, false),
            (Triangle, Point) => (Closed(ClosedForm::TriangleAndPoint), GENERAL, D == 2),
            (Triangle, Segment | Triangle) => (Gjk, GENERAL, D == 2),
            (Box, Point) => (Closed(ClosedForm::BoxAndPoint), GENERAL, true),
            (Box, Segment | Triangle) => (Gjk, GENERAL, true),
            (Box, Box) => (Gjk, Sat::AcrossPairs(Axes::Boxes), true),
            (Polygon, Point) => (Closed(ClosedForm::PolygonAndPoint), GENERAL, true),
            (Polygon, Segment | Triangle | Box) => (Gjk, GENERAL, true),
            (Polygon, Polygon) => (Gjk, Sat::AcrossPairs(Axes::Polygons), true),
            (Hull, Point | Segment | Triangle | Box | Polygon | Hull) => {
                (Gjk, Sat::WithinPairs, false)
            }
            (Cone, Point) => (Closed(ClosedForm::ConeAndPoint), Sat::Curved, false),
            (Cone, Segment | Triangle | Box | Polygon | Hull | Cone)
            | (Ellipsoid, Point | Segment | Triangle | Box | Polygon | Hull | Cone | Ellipsoid) => {
                (Gjk, Sat::Curved, false)
            }

            (Point, Segment)
            | (Point | Segment, Triangle)
            | (Point | Segment | Triangle, Box)
            | (Point | Segment | Triangle | Box, Polygon)
            | (Point | Segment | Triangle | Box | Polygon, Hull)
            | (Point | Segment | Triangle | Box | Polygon | Hull, Cone)
            | (Point | Segment | Triangle | Box | Polygon | Hull | Cone, Ellipsoid) => {
                return Self::new::<D>(b, a, is_rounded);
            }
        };
        Self { classes: [a, b], nearest, sat, sat_decides, is_rounded }
    }

    /// Whether both cores are points or segments.
    #[inline(always)]
    pub fn is_linear(&self) -> bool {
        self.classes[0].is_linear()
    }

    /// Whether B's core is a point, which needs no clipping.
    #[inline(always)]
    pub fn has_point(&self) -> bool {
        self.classes[1] == Class::Point
    }

    /// Whether a core is curved. Lanes then neither clip contacts nor cast rays, whose normals the scalar
    /// crate has in closed form.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        self.sat == Sat::Curved
    }

    /// The length that rounding can hide, as a share of a pair's size. A search on an ellipsoid only
    /// approaches its answer, and its last steps would be lost in rounding.
    #[inline(always)]
    pub fn relative_tolerance(&self) -> f32 {
        f32::EPSILON * if self.classes[0] == Class::Ellipsoid { 16.0 } else { 2.0 }
    }

    /// The axes that settle an overlap or a cast by themselves, if there are such.
    pub fn deciding_axes(&self) -> Option<Axes> {
        match self.sat {
            Sat::AcrossPairs(axes) => (self.sat_decides && !self.is_rounded).then_some(axes),
            Sat::WithinPairs | Sat::Curved => None,
        }
    }

    /// Whether testing an overlap costs enough for bounding balls to be tried first.
    pub fn has_costly_overlap(&self) -> bool {
        let has_few_axes = self.deciding_axes().is_some() && self.classes[0] != Class::Polygon;
        self.nearest == Nearest::Gjk && !has_few_axes
    }

    /// A closed form that settles most distances before the route's own way is tried.
    pub fn distance_shortcut<const D: usize>(&self) -> Option<ClosedForm> {
        (D == 2 && self.classes == [Class::Box; 2]).then_some(ClosedForm::Rectangles)
    }

    /// The way to the nearest points that also tells their features.
    pub fn nearest_with_features(&self) -> Nearest {
        if self.is_linear() { self.nearest } else { Nearest::Gjk }
    }

    /// Whether the cores of a contact more likely overlap than not, so that the SAT comes first.
    pub fn contacts_start_with_sat(&self) -> bool {
        self.sat_decides && !self.has_point()
    }

    /// Whether a contact's last normal and simplex spare a costly SAT.
    pub fn resumes_contacts<const D: usize>(&self) -> bool {
        D == 3 && self.sat == Sat::WithinPairs
    }

    /// The most points that a manifold can have.
    pub fn max_contact_points<const D: usize>(&self) -> usize {
        if D == 2 || self.classes[1].is_linear() { 2 } else { 4 }
    }

    pub fn cast_start<const D: usize>(&self) -> CastStart {
        let has_few_axes = D == 2 && self.deciding_axes().is_some_and(|it| it != Axes::Polygons);
        match self.classes[0] {
            Class::Point => CastStart::Balls,
            Class::Segment if self.is_rounded => CastStart::Capsules,
            Class::Segment => CastStart::None,
            Class::Triangle | Class::Box | Class::Polygon if has_few_axes => CastStart::None,
            Class::Triangle
            | Class::Box
            | Class::Polygon
            | Class::Hull
            | Class::Cone
            | Class::Ellipsoid => CastStart::BoundingBalls,
        }
    }
}
