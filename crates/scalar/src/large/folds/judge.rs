//! Deciding whether the contact of two pieces is real, and mending it if it is not.

use collide8_geometry::internal::{Real, Vector};
use collide8_geometry::{Feature, FeatureId, Manifold};

use crate::convex::ContactPoint;
use crate::large::patch::{Heading, Patch};
use crate::large::piece::Piece;
use crate::large::scene::{Neighbours, Pieces, Scene};
use crate::large::seams::{TILT, View, holds};
use crate::precise::vector::{Wide, magnitude, wide};

/// Two pieces that are within a margin of each other.
pub struct Meeting<'m, 'a, const D: usize> {
    pub scene: &'m Scene<'m, D>,
    pub pieces: Pieces<'m, 'a, D>,
    pub neighbours: &'m dyn Neighbours<D>,
    pub noise: f64,
}

/// What turns a normal from A to B into one out of the shape on `side`, and back.
#[inline(always)]
pub fn outward<const D: usize>(side: usize, normal: Wide<D>) -> Wide<D> {
    if side == 0 { normal } else { Wide::ZERO - normal }
}

impl<'m, 'a, const D: usize> Meeting<'m, 'a, D> {
    #[inline(always)]
    pub fn new(
        scene: &'m Scene<'m, D>,
        pieces: Pieces<'m, 'a, D>,
        neighbours: &'m dyn Neighbours<D>,
    ) -> Self {
        Self { scene, pieces, neighbours, noise: scene.noise(pieces) }
    }

    /// The sides whose shapes have seams, the larger first.
    #[inline(always)]
    pub fn seamed_sides(&self) -> impl Iterator<Item = usize> {
        let sides = [1 - self.scene.smaller, self.scene.smaller];
        sides.into_iter().filter(|&side| self.scene.bodies[side].large().is_some())
    }

    #[inline(always)]
    pub fn view(&self, side: usize) -> View<'m, 'a, D> {
        let (piece, eye) = (self.pieces[side], self.pieces[1 - side].center);
        View { neighbours: self.neighbours, side, piece, eye, noise: self.noise }
    }

    /// The manifold of the pieces as a patch. A normal that is a facet's but for rounding becomes it.
    #[inline(always)]
    pub fn patch(&self, manifold: &Manifold<D>) -> Patch<D> {
        let (normal, front) = (wide(manifold.normal()), self.pieces[1 - self.scene.smaller].front);
        let face = if front.dot(normal) < 0.0 { Wide::ZERO - front } else { front };
        let is_face = magnitude(normal - face) <= 3.0 * TILT;
        let normal = if is_face { face } else { normal };
        let mut patch = Patch::new(self.heading(normal, manifold.separation().into(), is_face));
        for point in manifold.points() {
            let middle = wide(point.offset()) + wide(self.pieces[0].pose.position());
            let id = self.id([point.id().a(), point.id().b()]);
            patch.push(ContactPoint { middle, separation: point.separation().into(), id });
        }
        patch
    }

    /// Whether, on either side, neighbours hide all the points that hold a patch's normal.
    #[inline]
    pub fn is_ghost(&self, patch: &Patch<D>) -> bool {
        let least = patch.deepest().separation;
        self.seamed_sides().any(|side| {
            let (view, normal) = (self.view(side), outward(side, patch.heading.normal));
            let is_hidden = |point| view.is_hidden(point, normal, |_| true);
            patch.touches().iter().all(|touch| {
                let point = touch.middle - normal * (0.5 * touch.separation);
                let is_foremost = || point.dot(normal) >= view.piece.extent(normal) - self.noise;
                !(touch.separation == least || is_foremost())
                    || is_hidden(point)
                    || view.at_rim(point, normal).is_some_and(is_hidden)
            })
        })
    }

    /// What a ghost stands for: the smaller shape's vertices, within `margin` of the larger one's
    /// open face that they are least deep in. There is none if they are all over a neighbour.
    #[inline]
    pub fn mended(&self, ghost: &Patch<D>, margin: f64) -> Option<Patch<D>> {
        let side = 1 - self.scene.smaller;
        let (view, other) = (self.view(side), self.pieces[1 - side]);
        let cores_touch =
            ghost.deepest().separation + view.piece.radius + other.radius <= self.noise;
        // A vertex that is behind a face, while the cores are apart, has gone round the piece.
        let lowest = if cores_touch { f64::NEG_INFINITY } else { -view.piece.radius };
        let is_solid = view.piece.corners().is_none();
        let covers = |neighbour: &Piece<'_, D>| is_solid || view.is_behind(neighbour, |_| true);

        let mut best = None::<Patch<D>>;
        view.piece.for_each_face_seen_from(view.eye, |face, normal, level| {
            let mut found = None;
            other.for_each_vertex(-normal, |index, vertex| {
                let height = vertex.dot(normal) - level;
                let (separation, foot) = (height - other.radius, vertex - normal * height);
                if separation <= margin
                    && height >= lowest
                    && holds(view.piece, foot, self.noise)
                    && !view.is_hidden(foot, normal, covers)
                {
                    let face = if D == 2 { Feature::Edge(face) } else { Feature::Face(face) };
                    let mut features = [face, Feature::Vertex(index)];
                    features.rotate_left(side);
                    let (middle, id) = (foot + normal * (0.5 * separation), self.id(features));
                    let heading = self.heading(outward(side, normal), separation, true);
                    let patch = found.get_or_insert_with(|| Patch::new(heading));
                    patch.heading.rank = patch.heading.rank.lesser(heading.rank);
                    patch.push(ContactPoint { middle, separation, id });
                }
            });
            if let Some(patch) = found
                && best.as_ref().is_none_or(|best| patch.heading.rank > best.heading.rank)
            {
                best = Some(patch);
            }
        });
        best
    }

    #[inline(always)]
    fn heading(&self, normal: Vector<D, f64>, separation: f64, is_face: bool) -> Heading<D> {
        let [a, b] = self.pieces;
        let rank = if is_face { separation - self.noise } else { separation };
        Heading { normal, parts: [a.part, b.part], rank, grain: 1e-3 * a.span.lesser(b.span) }
    }

    /// The id of a feature of each piece, which differs from those of nearby pieces.
    #[inline(always)]
    fn id(&self, features: [Feature; 2]) -> FeatureId {
        let renumbered = |side: usize| {
            let part = self.pieces[side].part;
            let stride = if part.child().is_some() { 61 } else { 3 };
            let first = part.piece().unwrap_or(0).wrapping_mul(stride);
            match features[side] {
                Feature::Vertex(index) => Feature::Vertex(index.wrapping_add(first)),
                Feature::Edge(index) => Feature::Edge(index.wrapping_add(first)),
                Feature::Face(index) => Feature::Face(index.wrapping_add(first)),
                other => other,
            }
        };
        FeatureId::new(renumbered(0), renumbered(1))
    }
}
