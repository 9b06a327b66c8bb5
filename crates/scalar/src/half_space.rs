//! Queries with a half-space, in closed form.
//!
//! With n its normal, the gap to any shape is the height along n of that shape's lowest point. A composite
//! shape has no ghost contacts here, as all its pieces share the one normal.

use collide8_geometry::internal::math::{Motion, Real, Vector, rotation_of};
use collide8_geometry::internal::results::{self, require};
use collide8_geometry::internal::shapes::{ShapeView, axes_of};
use collide8_geometry::{
    Ball, CastOptions, Distance, DistanceOptions, HalfSpace, Hit, Impact, ImpactOptions,
    ImpactStatus, Part, Pose, QueryError, Ray, ShapeHit, ShapeRef, StartPolicy, Sweep,
};

use crate::composite::impact::{
    FindBuried, FindPairs, ImpactSearch, all_pairs, earliest_impact, plain_options, without_touch,
};
use crate::composite::manifolds::Manifolds;
use crate::composite::pair::vertex_id;
use crate::composite::piece::{Form, Piece};
use crate::composite::reduce::{Heading, Reducer};
use crate::composite::scene::Scene;
use crate::convex::{ContactPoint, Dim, Dimension, EPSILON, are_convex, find_impact};
use crate::precise::vector::{Wide, magnitude, wide};

/// Whether either shape is a half-space.
#[inline(always)]
pub fn has_half_space<const D: usize>(a: ShapeRef<'_, D>, b: ShapeRef<'_, D>) -> bool {
    ShapeView::of(a).is_half_space() || ShapeView::of(b).is_half_space()
}

/// A half-space as the level of a scene, and any shape as its body.
pub struct HalfSpacePair<'a, const D: usize> {
    scene: Scene<'a, D>,
    half_space: &'a HalfSpace<D>,
    /// The plane is where `normal · x = offset`.
    normal: Wide<D>,
    offset: f64,
    /// The normal of the body, if that is a half-space too.
    other_normal: Option<Wide<D>>,
}

/// The lowest point of a body, or of one of its pieces.
#[derive(Clone, Copy)]
struct Lowest<const D: usize> {
    point: Wide<D>,
    gap: f64,
    part: Part,
    radius: f64,
    tolerance: f64,
}

impl<'a, const D: usize> HalfSpacePair<'a, D> {
    /// Checks the shapes and their poses. One must be a half-space.
    pub fn new(
        a: ShapeRef<'a, D>,
        pose_a: &'a Pose<D>,
        b: ShapeRef<'a, D>,
        pose_b: &'a Pose<D>,
    ) -> Result<Self, QueryError> {
        let scene = Scene::new(a, pose_a, b, pose_b)?;
        let plane_of = |side: usize| match ShapeView::of([a, b][side]) {
            ShapeView::HalfSpace(it) => {
                let outward = scene.shapes[side].frame.rotate(wide(it.normal()));
                Some((it, outward / outward.length()))
            }
            _ => None,
        };
        let (half_space, normal) = plane_of(1 - scene.smaller).expect("a half-space is the level");
        let (offset, other) = (normal.dot(scene.level().position), plane_of(scene.smaller));
        Ok(Self { scene, half_space, normal, offset, other_normal: other.map(|it| it.1) })
    }

    /// [`overlap`](crate::overlap).
    pub fn overlap(&self) -> Result<bool, QueryError> {
        Ok(self.lowest()?.is_some_and(|lowest| lowest.gap <= 0.0))
    }

    /// [`distance_with`](crate::distance_with).
    pub fn distance(&self, options: &DistanceOptions) -> Result<Option<Distance<D>>, QueryError> {
        options.validate()?;
        let measured = |it: Lowest<D>| match options.radii() {
            true => it,
            false => {
                Lowest { point: it.point + self.normal * it.radius, gap: it.gap + it.radius, ..it }
            }
        };
        let within = self.lowest_by(measured)?.filter(|it| it.gap as f32 <= options.cutoff());
        Ok(within.map(|Lowest { point, gap, part, .. }| {
            let gap = gap.greater(0.0);
            let normal = if gap > 0.0 { self.scene.towards_b(self.normal) } else { Wide::ZERO };
            let offsets = self.ordered(point - self.normal * gap, point).map(Wide::narrowed);
            let found = results::distance(normal.narrowed(), gap as f32, Vector::ZERO, offsets, 0);
            self.report(found, part)
        }))
    }

    /// [`manifolds`](crate::manifolds): one for each material that is within the margin.
    pub fn manifolds(&self, margin: f32) -> Result<Manifolds<D>, QueryError> {
        require(margin >= 0.0, QueryError::InvalidMargin)?;
        require(self.other_normal.is_none(), QueryError::TwoSurfaces)?;
        let (normal, margin, mut reducer) = (self.normal, f64::from(margin), Reducer::default());
        for piece in self.scene.body().pieces() {
            let lowest = self.lowest_of(&piece)?;
            if lowest.gap > margin {
                continue;
            }
            let parts = [Part::WHOLE, piece.part];
            let heading = Heading { normal, parts, spacing: 1e-3 * piece.span };
            let mut add = |vertex: u32, point: Wide<D>, separation: f64| {
                let id = vertex_id::<D>(piece.part.piece().unwrap_or(0), vertex);
                let middle = point - normal * (0.5 * separation);
                reducer.add(&heading, ContactPoint { middle, separation, id });
            };
            // Of the eight points of a rim, four are enough, and leave no choice that could change.
            let (mut least, is_round) =
                (f64::INFINITY, piece.is_curved() && piece.has_disc(-normal));
            piece.for_each_resting_vertex(-normal, |vertex, core| {
                let point = core - normal * piece.radius;
                let separation = self.height(point).greater(lowest.gap);
                if separation <= margin && !(is_round && vertex % 2 == 1) {
                    least = least.lesser(separation);
                    add(vertex, point, separation);
                }
            });
            // A rim's lowest point is between its fixed ones. It counts once rounding cannot move it.
            if least > lowest.gap + lowest.tolerance {
                add(piece.support(-normal).0, lowest.point, lowest.gap);
            }
        }
        let mut found = Manifolds::default();
        reducer.finish(&self.scene.output(), &mut found);
        Ok(found)
    }

    /// [`cast_shape`](crate::cast_shape).
    pub fn cast(
        &self,
        translation: [f32; D],
        options: &CastOptions,
    ) -> Result<Option<ShapeHit<D>>, QueryError> {
        require(Vector(translation).is_in_range(), QueryError::InvalidTranslation)?;
        options.validate()?;
        require(self.other_normal.is_none(), QueryError::TwoSurfaces)?;
        let (motion, mut first) = (self.scene.body_motion(translation), None::<(ShapeHit<D>, f64)>);
        for piece in self.scene.body().pieces() {
            let lowest = self.lowest_of(&piece)?;
            if let Some(hit) = self.cast_piece(&lowest, motion, options)
                && first
                    .is_none_or(|(old, gap)| (hit.fraction(), lowest.gap) < (old.fraction(), gap))
            {
                first = Some((hit, lowest.gap));
            }
        }
        Ok(first.map(|(hit, _)| hit))
    }

    fn cast_piece(
        &self,
        &Lowest { point, gap, part, radius, tolerance }: &Lowest<D>,
        motion: Wide<D>,
        options: &CastOptions,
    ) -> Option<ShapeHit<D>> {
        let speed = -self.normal.dot(motion);
        let approaches = speed > 8.0 * EPSILON * motion.length();
        let hit = |fraction: Option<f64>, normal: Wide<D>, depth: f64| {
            // A stands still, so a point of the body moves only if that is B.
            let on_plane = point + motion * fraction.unwrap_or(0.0) + normal * depth;
            let offset = self.ordered(on_plane, point)[0].narrowed();
            let (normal, fraction) =
                (self.scene.towards_b(normal).narrowed(), fraction.map(|it| it as f32));
            let hit = results::shape_hit(normal, fraction, Vector::ZERO, offset, depth as f32, 0);
            self.report(results::with_face_normal(hit, normal), part)
        };
        let stop_at = |depth: f64| {
            let fraction = (gap + depth) / speed;
            let is_reached =
                speed > 0.0 && fraction as f32 <= options.max_fraction().lesser(f32::MAX);
            is_reached.then(|| hit(Some(fraction), self.normal, depth))
        };
        let room = f64::from(options.encroachment()).lesser(radius);
        match options.start_policy() {
            StartPolicy::IgnoreUnlessApproaching if gap <= tolerance && !approaches => None,
            _ if gap > 0.0 => stop_at(0.0),
            _ if room > -gap => stop_at(room),
            StartPolicy::Miss => None,
            StartPolicy::Deepest | StartPolicy::IgnoreUnlessApproaching => {
                Some(hit(None, self.normal, gap.abs()))
            }
            _ => Some(hit(None, Wide::ZERO, 0.0)),
        }
    }

    fn height(&self, point: Wide<D>) -> f64 {
        self.normal.dot(point) - self.offset
    }

    fn lowest_of(&self, piece: &Piece<'_, D>) -> Result<Lowest<D>, QueryError> {
        let (point, radius) = (piece.support(-self.normal).1, piece.radius);
        let gap = -piece.extent(-self.normal) - self.offset;
        require(gap.is_finite(), self.scene.blame(QueryError::InvalidShapeB))?;
        let (point, tolerance) = (point - self.normal * radius, self.scene.tolerance([piece; 2]));
        Ok(Lowest { point, gap, part: piece.part, radius, tolerance })
    }

    /// There is none for an empty grid.
    fn lowest(&self) -> Result<Option<Lowest<D>>, QueryError> {
        self.lowest_by(|on_surface| on_surface)
    }

    /// The lowest of the points that `measured` makes of each piece's.
    fn lowest_by(
        &self,
        measured: impl Fn(Lowest<D>) -> Lowest<D>,
    ) -> Result<Option<Lowest<D>>, QueryError> {
        if let Some(other) = self.other_normal {
            return Ok(Some(self.lowest_of_half_space(other)));
        }
        self.scene.body().pieces().try_fold(None, |best: Option<Lowest<D>>, piece| {
            let next = measured(self.lowest_of(&piece)?);
            Ok(best.filter(|best| best.gap <= next.gap).or(Some(next)))
        })
    }

    /// Two half-spaces meet unless they face each other. The body's plane holds the origin.
    fn lowest_of_half_space(&self, other: Wide<D>) -> Lowest<D> {
        let (inward, gap) = (-(self.normal + other), self.height(Wide::ZERO));
        let (point, gap) = if gap <= 0.0 || magnitude(inward) <= 4.0 * EPSILON {
            (Wide::ZERO, gap)
        } else {
            (inward * (2.0 * gap / inward.length_squared()), 0.0)
        };
        Lowest { point, gap, part: Part::WHOLE, radius: 0.0, tolerance: 0.0 }
    }

    /// Those of the half-space and of the body, as those of A and B.
    fn ordered<T>(&self, of_level: T, of_body: T) -> [T; 2] {
        if self.scene.smaller == 1 { [of_level, of_body] } else { [of_body, of_level] }
    }

    fn report<T: results::Moved<D>>(&self, result: T, part: Part) -> T {
        self.scene.report(result, [0.0; D], self.ordered(Part::WHOLE, part))
    }

    /// A facet in the half-space's plane and frame, so wide that the body cannot pass its rim.
    fn facet_under(&self, sweeps: [&Sweep<D>; 2]) -> Form<'a, D> {
        let (level, body) = (self.scene.level(), self.scene.body());
        let origin = body.world_position().narrowed();
        let [own, other] = [1 - self.scene.smaller, self.scene.smaller]
            .map(|side| Motion::new(sweeps[side], origin));
        let reach = 2.0 * (body.reach() + other.center.length());
        let way = (other.velocity - own.velocity).length() + reach;
        // A turn moves a point by at most this much of its distance from the centre.
        let chord = 2.0 * (own.quaternions[1] - own.quaternions[0]).length();
        let [normal, u, v] = axes_of(self.half_space);
        let local = level.local(Wide::ZERO);
        let width = way + chord * (own.center.length() + way) + 1e-3 * magnitude(local);
        let middle = local - normal * normal.dot(local);
        let corners = [[2.0, -1.0], [-2.0, -1.0], if D == 2 { [-2.0, 0.0] } else { [0.0, 3.0] }];
        Form::facet(corners.map(|[x, y]| (middle + (u * x + v * y) * width).narrowed().0))
    }
}

/// [`time_of_impact`](crate::time_of_impact). A turn has no closed form, so the search runs on a facet.
pub fn impact_on_half_space<'a, const D: usize>(
    [a, b]: [ShapeRef<'a, D>; 2],
    sweeps: [&'a Sweep<D>; 2],
    options: &ImpactOptions,
) -> Result<Impact<D>, QueryError>
where
    Dim<D>: Dimension<D>,
{
    let pair = HalfSpacePair::new(a, sweeps[0].start(), b, sweeps[1].start())?;
    require(sweeps[0].is_valid(), QueryError::InvalidPoseA)?;
    require(sweeps[1].is_valid(), QueryError::InvalidPoseB)?;
    options.validate()?;
    require(pair.other_normal.is_none(), QueryError::TwoSurfaces)?;
    let search = |[a, b]: [ShapeRef<'_, D>; 2],
                  options: &ImpactOptions,
                  finders: (&FindPairs<'_, D>, &FindBuried<'_, D>)| {
        if has_half_space(a, b) {
            impact_on_half_space([a, b], sweeps, options)
        } else if are_convex(a, b) {
            find_impact(a, sweeps[0], b, sweeps[1], options)
        } else {
            earliest_impact([a, b], sweeps, options, finders)
        }
    };
    match (pair.lowest()?.filter(|lowest| lowest.gap <= 0.0), options.inner_ball()) {
        (None, _) => {
            let facet = pair.facet_under(sweeps);
            // The facet's centre is arbitrary, so it is neither behind nor inside anything.
            let from_any_side = |search: &mut ImpactSearch<'_, D>| {
                search.has_only_fronts = false;
                all_pairs(search);
            };
            let shapes = pair.ordered(facet.shape(), [a, b][pair.scene.smaller]);
            search(shapes, options, (&from_any_side, &|_| None))
        }
        (Some(_), Some(radius)) => {
            let ball = Ball::new(sweeps[1].local_center(), radius);
            let plain = &plain_options(options);
            search([a, (&ball).into()], plain, (&all_pairs, &|scene| scene.buried_by_all()))
                .map(results::of_inner_ball)
        }
        (Some(Lowest { point, part, .. }), None) => {
            let impact =
                without_touch(ImpactStatus::Overlapped, 0.0, Vector::ZERO, point.narrowed());
            Ok(pair.report(impact, part))
        }
    }
}

/// [`cast_ray`](crate::cast_ray).
pub fn ray_at_half_space<const D: usize>(
    half_space: &HalfSpace<D>,
    pose: &Pose<D>,
    ray: &Ray<D>,
) -> Result<Option<Hit<D>>, QueryError> {
    require(ray.is_valid(), QueryError::InvalidRay)?;
    require(half_space.is_valid(), QueryError::InvalidShapeA)?;
    require(pose.is_valid(), QueryError::InvalidPoseA)?;
    let outward = rotation_of(pose).matrix::<f64>().rotate(wide(half_space.normal()));
    let (origin, step) = (Vector(pose.position()), wide(ray.translation()));
    let start = wide(ray.origin()) - origin.widened();
    let (height, speed) = (outward.dot(start), -outward.dot(step));
    if height <= 0.0 {
        return Ok(Some(results::hit_at_start(origin, start.narrowed())));
    }
    let fraction = height / speed;
    let is_reached = speed > 0.0 && fraction as f32 <= ray.max_fraction().lesser(f32::MAX);
    Ok(outward.normalized().filter(|_| is_reached).map(|normal| {
        results::hit(
            normal.narrowed(),
            fraction as f32,
            origin,
            (start + step * fraction).narrowed(),
        )
    }))
}
