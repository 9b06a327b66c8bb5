//! A piece of a level and a piece of a body, as a convex pair.

use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::{Ball, Feature, FeatureId, Manifold, ManifoldPoint, Pose};

use super::piece::Piece;
use super::reduce::PARALLEL;
use crate::convex::{ContactPoint, Dim, Dimension, EPSILON, find_penetration};
use crate::precise::vector::{Wide, cross, magnitude, unit, wide};

/// By this share of the body's span, a point may be farther from a shape than half its depth.
pub const POINT_SLACK: f64 = 0.05;

/// Two convex pieces. Normals point out of the level, and ids name the level's feature first.
#[derive(Clone, Copy)]
pub struct PiecePair<'a, const D: usize> {
    /// The piece of the larger shape.
    pub level: Piece<'a, D>,
    /// The piece of the smaller shape.
    pub body: Piece<'a, D>,
    /// The length that rounding can hide between them.
    pub tolerance: f64,
}

/// A plane that parts two pieces once the body has moved by its depth.
#[derive(Clone, Copy)]
pub struct Contact<const D: usize> {
    /// Out of the level.
    pub normal: Wide<D>,
    /// Negative across a gap.
    pub depth: f64,
    /// The point of the level that is this deep in the body.
    pub witness: Wide<D>,
    /// The features there.
    pub id: FeatureId,
}

impl<const D: usize> Contact<D> {
    /// Its witness as a point of a manifold.
    pub fn point(&self) -> ContactPoint<D> {
        let middle = self.witness - self.normal * (0.5 * self.depth);
        ContactPoint { middle, separation: -self.depth, id: self.id }
    }
}

/// How near to a point a neighbour must be to hold it. That is farther than a rise counts, so that a
/// sliver cannot stand between a piece and the neighbour that hides it.
#[inline]
pub fn neighbour_reach<const D: usize>(body: &Piece<'_, D>, tolerance: f64) -> f64 {
    2.0 * tolerance + 1e-4 * body.span
}

/// The id of a vertex of a body on the level. It names no piece of the level, so it lasts across seams.
#[inline]
pub fn vertex_id<const D: usize>(body_piece: u32, vertex: u32) -> FeatureId {
    let surface = if D == 2 { Feature::Edge(0) } else { Feature::Face(0) };
    FeatureId::new(surface, renumbered(Feature::Vertex(vertex), body_piece))
}

/// The id of a feature of each of two pieces. Only a vertex of the level is named by its piece, as
/// edges and faces go on into the next.
#[inline]
pub fn contact_id<const D: usize>(id: FeatureId, [level_piece, body_piece]: [u32; 2]) -> FeatureId {
    let of_level = match (id.a(), id.b()) {
        (_, Feature::Vertex(vertex)) => return vertex_id::<D>(body_piece, vertex),
        (Feature::Vertex(_), _) => renumbered(id.a(), level_piece),
        (Feature::Edge(_), _) => Feature::Edge(0),
        _ => Feature::Face(0),
    };
    FeatureId::new(of_level, renumbered(id.b(), body_piece))
}

/// The id of a point that comes after `rank` others with the same id.
#[inline]
pub fn ranked_id(id: FeatureId, rank: u32) -> FeatureId {
    let of_level = match id.a() {
        Feature::Edge(_) => Feature::Edge(rank),
        Feature::Face(_) => Feature::Face(rank),
        Feature::Vertex(vertex) => Feature::Vertex(vertex + (rank << 9)),
        other => other,
    };
    FeatureId::new(of_level, id.b())
}

/// A feature with a number that differs from those of nearby pieces.
#[inline]
fn renumbered(feature: Feature, piece: u32) -> Feature {
    const STRIDE: u32 = 61;
    let first = piece.wrapping_mul(STRIDE);
    match feature {
        Feature::Vertex(index) => Feature::Vertex(index.wrapping_add(first)),
        Feature::Edge(index) => Feature::Edge(index.wrapping_add(first)),
        Feature::Face(index) => Feature::Face(index.wrapping_add(first)),
        other => other,
    }
}

impl<'a, const D: usize> PiecePair<'a, D> {
    /// How far the whole pieces overlap along a unit vector.
    #[inline]
    pub fn depth(&self, normal: Wide<D>) -> f64 {
        self.level.extent(normal) + self.body.extent(-normal)
    }

    /// How far the body's centre is in front of the level's facet.
    #[inline]
    pub fn center_height(&self) -> f64 {
        self.level.front.dot(self.body.center - self.level.center)
    }

    /// The same pair with the body moved.
    pub fn moved(&self, step: Wide<D>) -> Self {
        Self { body: self.body.moved(step), ..*self }
    }

    /// The slope that rounding can give to the level's face.
    pub fn slope_tolerance(&self) -> f64 {
        (self.tolerance / self.level.span).clamped(3e-5, 3e-3)
    }

    /// How near to a point a neighbour must be to hold it.
    #[inline]
    pub fn neighbour_reach(&self) -> f64 {
        neighbour_reach(&self.body, self.tolerance)
    }

    /// The difference in depth that counts as a tie. Pieces that share an edge often have one contact, and
    /// the filters take those in the order of their [`numbers`](Self::numbers), whatever rounding says.
    #[inline]
    pub fn tie(&self) -> f64 {
        0.5 * self.tolerance
    }

    /// The least depth that ties with `depth`. One that touches never ties with one that does not.
    #[inline]
    pub fn least_tying_depth(&self, depth: f64) -> f64 {
        (depth - self.tie()).greater(if depth >= 0.0 { 0.0 } else { f64::MIN })
    }

    /// The number of the level's piece, and of the body's.
    #[inline]
    pub fn numbers(&self) -> [u32; 2] {
        [&self.level, &self.body].map(|piece| piece.part.piece().unwrap_or(0))
    }

    /// The contact along the normal of a face of the level, under the body's deepest vertex.
    pub fn on_face(&self, normal: Wide<D>) -> Contact<D> {
        let (height, (vertex, core)) = (self.level.extent(normal), self.body.support(-normal));
        let rise = height - core.dot(normal);
        let id = vertex_id::<D>(self.numbers()[1], vertex);
        Contact { normal, depth: rise + self.body.radius, witness: core + normal * rise, id }
    }

    /// The contact of a body inside a solid, whose way out is through the level's facet.
    pub fn on_exit(&self) -> Contact<D> {
        let contact = self.on_face(self.level.front);
        Contact { depth: contact.depth.greater(0.0), ..contact }
    }

    /// The contact along a normal of an edge or a vertex of the level, which is at `witness`.
    pub fn on_edge(&self, normal: Wide<D>, witness: Wide<D>) -> Contact<D> {
        let id =
            contact_id::<D>(FeatureId::new(Feature::Edge(0), Feature::Edge(0)), self.numbers());
        Contact { normal, depth: self.depth(normal), witness, id }
    }

    /// A correction as the contact that replaces the ghost `own`. The edge that a deep body must pass
    /// can be beside it, and the contact then acts where the pieces overlap.
    pub fn in_place_of(&self, own: &Contact<D>, correction: Contact<D>) -> Contact<D> {
        let depth = correction.depth.greater(0.0);
        let is_on_body = self.body.holds(correction.witness, 0.5 * depth + self.tolerance);
        Contact {
            depth,
            witness: if is_on_body { correction.witness } else { own.witness },
            ..correction
        }
    }

    /// The point that has the depth of an accepted contact. A correction's depth may come from features that
    /// are far from each other, and it then acts where the pair's `own` contact does. `level_holds` says
    /// whether any piece of the level is within a distance of a point.
    pub fn deepest_point(
        &self,
        own: &Contact<D>,
        accepted: &Contact<D>,
        level_holds: impl FnOnce(Wide<D>, f64) -> bool,
    ) -> ContactPoint<D> {
        let point = accepted.point();
        if accepted.depth <= own.depth.greater(0.0) + self.tolerance {
            return point;
        }
        let reach = 0.5 * accepted.depth + POINT_SLACK * self.body.span + self.tolerance;
        if self.body.holds(point.middle, reach) && level_holds(point.middle, reach) {
            point
        } else {
            ContactPoint { separation: point.separation, ..own.point() }
        }
    }

    /// The points of a convex manifold from the level to the body.
    #[inline]
    pub fn points(&self, manifold: &Manifold<D>) -> impl Iterator<Item = ContactPoint<D>> {
        manifold.points().map(|point| self.point(point))
    }

    /// The deepest contact of such a manifold.
    #[inline]
    pub fn deepest(&self, manifold: &Manifold<D>) -> Contact<D> {
        let deepest =
            manifold.points().reduce(|a, b| if b.separation() < a.separation() { b } else { a });
        let (normal, deepest) =
            (wide(manifold.normal()), self.point(deepest.expect("a manifold has a point")));
        let witness = deepest.middle - normal * (0.5 * deepest.separation);
        Contact { normal, depth: -deepest.separation, witness, id: deepest.id }
    }

    #[inline]
    fn point(&self, point: ManifoldPoint<D>) -> ContactPoint<D> {
        ContactPoint {
            middle: wide(point.offset()) + wide(self.level.pose.position()),
            separation: point.separation().into(),
            id: contact_id::<D>(point.id(), self.numbers()),
        }
    }

    /// The contact on the level's face if that is nearly parallel to `contact`, and nearly as shallow. A
    /// sliver beside a body's corner can be too short to show that the body's own tilt is a ghost.
    pub fn face_beside(&self, contact: &Contact<D>) -> Option<Contact<D>> {
        let face = self.on_face(self.level.face_along(contact.normal)?);
        let most = 1.05 * contact.depth + 2.0 * self.tolerance;
        (face.normal.dot(contact.normal) >= PARALLEL && (0.0..=most).contains(&face.depth))
            .then_some(face)
    }

    /// Visits the unit normals, both ways, across a line of the level and each edge of the body.
    pub fn for_each_crossing(&self, [start, end]: [Wide<D>; 2], mut visit: impl FnMut(Wide<D>)) {
        self.body.for_each_edge(|[from, to]| {
            if let Some(normal) = unit(cross(end - start, to - from)) {
                [normal, -normal].into_iter().for_each(|normal| visit(normal.resized()));
            }
        });
    }

    /// The contact on the level's face if only rounding tells its depth from that of `contact`.
    pub fn tied_face(&self, contact: &Contact<D>) -> Option<Contact<D>> {
        let normal = self.level.face_along(contact.normal)?;
        let cosine = normal.dot(contact.normal);
        if cosine <= 0.99 {
            return None;
        } else if magnitude(normal - contact.normal) <= 4.0 * EPSILON {
            return Some(Contact { normal, ..*contact });
        }
        let depth = self.depth(normal);
        // Searches on curved cores stop short of the exact depth.
        let slack = if self.body.is_curved() { 1e-5 * self.body.span } else { 0.0 };
        let is_tie = depth - contact.depth <= (0.25 * self.tolerance).greater(slack);
        // Whether the pieces touch stays as the convex query found it.
        let depth = if (depth >= 0.0) == (contact.depth >= 0.0) { depth } else { contact.depth };
        is_tie.then_some(Contact { normal, depth, ..*contact })
    }
}

impl<const D: usize> PiecePair<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The normal and the depth of the pieces, if they overlap.
    pub fn penetration(&self) -> Option<(Wide<D>, f64)> {
        let (level, body) = (&self.level, &self.body);
        let found =
            find_penetration(level.form.shape(), &level.pose, body.form.shape(), &body.pose);
        found.ok()?.map(|found| (wide(found.normal()), found.depth().into()))
    }

    /// The half-space that keeps a lifted body out of the level's piece, whose `own` contact was not
    /// accepted. There is none if the lift leaves it clear.
    pub fn clearance_after(&self, own: &Contact<D>, lift: Wide<D>) -> Option<(Wide<D>, f64)> {
        let room = 2.0 * self.tolerance;
        let needed = own.depth + room;
        if lift.dot(own.normal) >= needed - 0.5 * self.tolerance {
            return None;
        } else if own.depth < 0.0 {
            let is_in_the_way = needed > 0.0 || self.moved(lift).penetration().is_some();
            // A tip that is under the edge of the next facet leaves over that, if it has less far to go.
            let over = self.level.face_along(lift).map(|face| (face, self.depth(face) + room));
            let left = |(normal, depth): &(Wide<D>, f64)| depth - lift.dot(*normal);
            let beside = (own.normal, needed);
            return is_in_the_way
                .then(|| over.filter(|it| left(it) < left(&beside)).unwrap_or(beside));
        }
        let (normal, depth) = self.moved(lift).penetration()?;
        Some((normal, lift.dot(normal) + depth + room))
    }

    /// The way by which the body is pushed off a point of the level that is in it.
    pub fn normal_at_vertex(&self, vertex: Wide<D>) -> Option<Wide<D>> {
        let (dot, body) = (Ball::from_radius(self.level.radius as f32), &self.body);
        let place = Pose::at(vertex.narrowed().0);
        let found = find_penetration((&dot).into(), &place, body.form.shape(), &body.pose);
        Some(Vector(found.ok()??.normal()).widened())
    }
}
