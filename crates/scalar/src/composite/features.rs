//! The support points, faces and edges of a piece, in the frame of its scene.

use core::any::Any;

use collide8_geometry::internal::math::Real;
use collide8_geometry::internal::shapes::{SupportFace, faces_of};
use collide8_geometry::{Ball, Hull, Pose};

use super::piece::{Piece, front_of};
use crate::convex::{Core, find_distance};
use crate::precise::vector::{Wide, cross, unit, wide};

impl<const D: usize> Piece<'_, D> {
    fn core(&self) -> Core<'_, D> {
        self.form.view().solid().expect("a piece is convex").core
    }

    /// Whether its core may have no end of vertices.
    pub fn is_curved(&self) -> bool {
        self.core().is_curved()
    }

    /// Whether it has a round face towards a unit vector.
    pub fn has_disc(&self, direction: Wide<D>) -> bool {
        self.core().support_disc(self.frame().unrotate(direction).resized()).is_some()
    }

    /// Whether it is a triangle or a segment of a surface.
    #[inline]
    pub fn is_facet(&self) -> bool {
        self.corners().is_some()
    }

    /// The number and the place of a vertex of its core that is farthest along `direction`.
    pub fn support(&self, direction: Wide<D>) -> (u32, Wide<D>) {
        if let Some(corners) = self.corners() {
            let higher = |a: usize, b: usize| {
                if corners[b].dot(direction) > corners[a].dot(direction) { b } else { a }
            };
            let best = higher(higher(0, 1), 2);
            return (best as u32, corners[best]);
        }
        let frame = self.frame();
        let (index, vertex) =
            self.core().support(frame.unrotate(direction)).unwrap_or((0, Wide::ZERO));
        (index, frame.rotate(vertex) + wide(self.pose.position()))
    }

    /// Its nearest point to `point`.
    pub fn closest(&self, point: Wide<D>) -> Wide<D> {
        let (dot, place) = (Ball::from_radius(0.0), Pose::at(point.narrowed().0));
        let gap = find_distance(self.form.shape(), &self.pose, (&dot).into(), &place);
        gap.map_or(self.center, |gap| wide(gap.offset_a()) + wide(self.pose.position()))
    }

    /// The point of its support feature along `normal` that is nearest to `point`.
    pub fn support_near(&self, normal: Wide<D>, point: Wide<D>) -> Wide<D> {
        // Seen from far along the normal, the support feature is the nearest part.
        let far = 16.0 * (self.span + (point - self.center).length());
        let height = self.extent(normal) - point.dot(normal) + far;
        self.closest(point + normal * height)
    }

    /// Whether `point` is within `tolerance` of it. A facet without an area holds nothing.
    pub fn holds(&self, point: Wide<D>, tolerance: f64) -> bool {
        let Some([a, b, c]) = self.corners() else {
            if let Core::Cuboid(half) = self.core() {
                let local = self.frame().unrotate(point - wide(self.pose.position()));
                let beyond = local.zip(half, |x, half| (x.abs() - half).greater(0.0));
                return beyond.length() <= self.radius + tolerance;
            }
            let is_near = (point - self.center).length() <= 2.0 * self.span + tolerance;
            return is_near && (self.closest(point) - point).length() <= tolerance;
        };
        let is_past = |corner: Wide<D>, inward: Wide<D>| {
            inward.dot(point - corner) >= -tolerance * inward.length()
        };
        let is_inside = |from, to| is_past(from, cross(self.front, to - from).resized());
        // Beyond a sharp corner, a point can be near two edges' lines and yet far away.
        let is_in_bounds = (0..D).all(|k| {
            let nearest =
                point[k].clamped(a[k].lesser(b[k]).lesser(c[k]), a[k].greater(b[k]).greater(c[k]));
            (point[k] - nearest).abs() <= tolerance
        });
        is_in_bounds
            && self.front != Wide::ZERO
            && self.front.dot(point - a).abs() <= tolerance
            && (D == 2 || is_inside(a, b) && is_inside(b, c) && is_inside(c, a))
    }

    /// Visits the outward normal of each flat face. A facet has two.
    pub fn for_each_face(&self, mut visit: impl FnMut(Wide<D>)) {
        if self.is_facet() {
            if self.front != Wide::ZERO {
                [self.front, Wide::ZERO - self.front].into_iter().for_each(visit);
            }
            return;
        }
        let frame = self.frame();
        let mut visit = |local: Wide<D>| {
            if local != Wide::ZERO {
                visit(frame.rotate(local));
            }
        };
        let side = |k: usize| Wide::along(k / 2, [-1.0, 1.0][k % 2]);
        let outline = match self.core() {
            Core::Cuboid(_) => return (0..2 * D).map(side).for_each(visit),
            core @ Core::Curved(_) => {
                for axis in (0..2 * D).map(side) {
                    let mut face = SupportFace::none();
                    core.support_edge(axis)
                        .inspect(|edge| core.support_face(edge, axis, &mut face));
                    visit(face.normal.normalized().unwrap_or(Wide::ZERO).resized());
                }
                return;
            }
            Core::Hull(hull) if !faces_of(hull).is_empty() => {
                return faces_of(hull).iter().for_each(|face| visit(wide(face.normal()).resized()));
            }
            Core::Hull(hull) => hull.vertices(),
            Core::Points(points) if points.len() <= 3 => points,
            Core::Points(_) | Core::Point(_) | Core::Custom(_) => return,
        };
        // An edge in the plane, like a triangle in space, has a side each way.
        let corner = |k: usize| wide(outline[k % outline.len()]);
        for k in 0..if D == 2 { outline.len() } else { 1 } {
            let normal = front_of([corner(k), corner(k + 1), corner(k + 2)]);
            for normal in [normal, -normal] {
                if D == 3 || (corner(k + 2) - corner(k)).dot(normal) <= 0.0 {
                    visit(normal);
                }
            }
        }
    }

    /// The face normal that is nearest to `direction`, if it has faces.
    pub fn face_along(&self, direction: Wide<D>) -> Option<Wide<D>> {
        let mut best = None::<Wide<D>>;
        self.for_each_face(|face| {
            if best.is_none_or(|best| face.dot(direction) > best.dot(direction)) {
                best = Some(face);
            }
        });
        best
    }

    /// Visits the place of each vertex of its core. A curved core has none.
    pub fn for_each_vertex(&self, mut visit: impl FnMut(Wide<D>)) {
        let (core, frame) = (self.core(), self.frame());
        for vertex in (0..).map_while(|index| core.vertex(index)) {
            visit(frame.rotate(vertex) + wide(self.pose.position()));
        }
    }

    /// Visits the ends of each edge of its core. In 2D those are its vertices, each given twice.
    pub fn for_each_edge(&self, mut visit: impl FnMut([Wide<D>; 2])) {
        if D == 2 {
            return self.for_each_vertex(|vertex| visit([vertex; 2]));
        }
        let (core, frame) = (self.core(), self.frame());
        let mut visit = |indices: [u32; 2]| {
            if let [Some(start), Some(end)] = indices.map(|index| core.vertex(index))
                && unit(end - start).is_some()
            {
                visit([start, end].map(|end| frame.rotate(end) + wide(self.pose.position())));
            }
        };
        match core {
            Core::Cuboid(_) => {
                let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
                pairs.filter(|[from, to]| from != to).for_each(visit);
            }
            Core::Hull(hull) if !faces_of(hull).is_empty() => {
                let hull = (hull as &dyn Any).downcast_ref::<Hull<3>>();
                hull.into_iter().flat_map(Hull::edges).for_each(|edge| visit(edge.vertices()));
            }
            Core::Hull(_) | Core::Points(_) => [[0, 1], [1, 2], [2, 0]].into_iter().for_each(visit),
            Core::Point(_) | Core::Curved(_) | Core::Custom(_) => {}
        }
    }

    /// Visits the number and the place of each vertex of the face, edge or point of its core that
    /// would rest on a plane which it meets along `direction`.
    #[inline]
    pub fn for_each_resting_vertex(&self, direction: Wide<D>, mut visit: impl FnMut(u32, Wide<D>)) {
        let (core, frame, position) = (self.core(), self.frame(), wide(self.pose.position()));
        let mut visit = |index, vertex| visit(index, frame.rotate(vertex) + position);
        let local = frame.unrotate(direction);
        let (Some(edge), mut face) = (core.support_edge(local), SupportFace::none()) else {
            return;
        };
        core.support_face(&edge, local, &mut face);
        core.widen_to_base(&mut face);
        if face.index.is_some() {
            return face
                .corners
                .iter()
                .for_each(|corner| visit(corner.vertex, corner.point.resized()));
        }
        let farther = usize::from(edge.vector().dot(local) > 0.0);
        for end in (0..2).filter(|&end| end == farther || edge.is_facing(local)) {
            visit(edge.vertices[end], edge.ends[end]);
        }
    }
}
