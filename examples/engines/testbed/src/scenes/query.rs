//! Two shapes and one query about them.

use std::convert::identity;

use collide8::{Ball, CastOptions, Dim, Pose, Ray, Shape, ShapeKind, StartPolicy, Sweep};
use macroquad::math::{Quat, Vec3, vec3};

use super::{Choice, Input, STEP, Scene, answers};
use crate::Outcome;
use crate::camera::{Camera, Sight};
use crate::kinds::{Figure, Kind, center_of};
use crate::objects::{Objects, Picked};
use crate::palette::{BLUE, ORANGE, YELLOW};
use crate::picture::{Mark, Picture};
use crate::queries::Queries;
use crate::space::{Placement, Space, lift, lower};
use crate::timing::Timing;

/// The numbers of the objects. B is only a handle if it is the point, or the start of a file's ray.
const A: usize = 0;
const B: usize = 1;
/// Where B or the ray ends.
const END: usize = 2;
/// Where the rays start.
const START: usize = 3;

const SIZE: f32 = 1.2;
const HANDLE_RADIUS: f32 = 0.14;
/// Radians a second.
const SPIN: f32 = 0.2;
/// Enough to fill the lanes many times, and to be timed.
const COPIES: usize = 256;
const MARGINS: [(&str, f32); 3] = [("0", 0.0), ("0.1", 0.1), ("0.5", 0.5)];
const POLICIES: [(&str, StartPolicy); 4] = [
    ("Report", StartPolicy::Report),
    ("Miss", StartPolicy::Miss),
    ("Slide", StartPolicy::IgnoreUnlessApproaching),
    ("Deepest", StartPolicy::Deepest),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    Overlap,
    Distance,
    Penetration,
    Manifold,
    Cast,
    Impact,
    Ray,
    Point,
}

impl Query {
    pub fn name(self) -> &'static str {
        match self {
            Self::Overlap => "Overlap",
            Self::Distance => "Distance",
            Self::Penetration => "Penetration",
            Self::Manifold => "Manifold",
            Self::Cast => "Shape cast",
            Self::Impact => "Time of impact",
            Self::Ray => "Ray",
            Self::Point => "Point",
        }
    }
}

/// A query from a file. A ray is a cast of a `b` that is only its origin.
#[derive(Clone)]
pub struct Given<const D: usize> {
    pub query: Query,
    pub shapes: [Shape<D>; 2],
    pub poses: [Pose<D>; 2],
    pub translation: [f32; D],
}

pub struct QueryScene<const D: usize> {
    query: Query,
    objects: Objects<D>,
    /// Of A and B, unless they come from a file.
    kinds: Option<[Kind; 2]>,
    /// Of a cast or a ray. It is kept beside the end's position, which would round it.
    translation: Vec3,
    /// The place of the chosen margin or start policy.
    option: usize,
}

impl<const D: usize> QueryScene<D>
where
    Dim<D>: Space<D>,
{
    pub fn new(query: Query) -> Outcome<Self> {
        let at = |x: f32, y: f32, angle: f32| {
            Placement::at(x, y, 0.0).turned(Quat::from_rotation_z(angle))
        };
        let round = if D == 2 { Kind::Ellipsoid } else { Kind::Cylinder };
        let (kinds, a, b) = match query {
            Query::Overlap => ([Kind::Hull, Kind::Capsule], at(-1.2, 0.0, 0.0), at(1.3, 0.5, 0.5)),
            Query::Distance => ([Kind::Hull, round], at(-2.0, -0.4, 0.2), at(2.0, 0.7, 0.6)),
            Query::Penetration => {
                ([Kind::Rounded, Kind::Hull], at(-0.9, -0.3, 0.2), at(0.7, 0.5, 0.0))
            }
            Query::Manifold => ([Kind::Box, Kind::Box], at(-0.3, -0.9, 0.0), at(0.4, 0.92, 0.03)),
            Query::Cast => ([Kind::Hull, Kind::Rounded], at(0.8, -1.0, 0.0), at(-3.4, 1.4, 0.3)),
            Query::Impact => ([Kind::Box, Kind::Capsule], at(0.8, -1.2, 0.0), at(-3.2, 1.5, 0.2)),
            Query::Ray => ([Kind::Hull, Kind::Ball], at(0.2, -1.1, 0.0), at(1.9, 1.6, 0.0)),
            Query::Point => ([Kind::Compound, Kind::Ball], at(0.0, 0.0, 0.4), at(2.4, 2.2, 0.0)),
        };
        let handle = Figure::new(Ball::from_radius(HANDLE_RADIUS))?;
        let mut objects = Objects::default();
        objects.add(&kinds[A].figure(SIZE)?, a, BLUE, identity)?;
        match query {
            Query::Point => objects.add(&handle, b, YELLOW, identity)?,
            _ => objects.add(&kinds[B].figure(SIZE)?, b, ORANGE, identity)?,
        };
        let translation = vec3(6.8, if query == Query::Ray { -0.9 } else { -1.4 }, 0.0);
        let mut scene = Self { query, objects, kinds: Some(kinds), translation, option: 0 };
        match query {
            Query::Cast => scene.add_end(b.shifted(translation))?,
            Query::Impact => {
                scene.add_end(b.shifted(translation).turned(Quat::from_rotation_z(-2.4)))?
            }
            Query::Ray => {
                let start = Placement::at(-3.4, 0.4, 0.0);
                scene.objects.add(&handle, start.shifted(translation), YELLOW, identity)?;
                scene.objects.add(&handle, start, YELLOW, identity)?;
            }
            Query::Manifold => scene.option = 1,
            _ => {}
        }
        Ok(scene)
    }

    pub fn of_file(Given { query, shapes, poses, translation }: &Given<D>) -> Outcome<Self> {
        let (mut objects, translation) = (Objects::default(), lift(*translation));
        for (object, color) in [(A, BLUE), (B, ORANGE)] {
            objects.add(&Figure::new(&shapes[object])?, Placement::default(), color, identity)?;
            // Not by way of a placement, so that the answer has the bits of the command's.
            objects.set_pose(object, poses[object])?;
        }
        let mut scene = Self { query: *query, objects, kinds: None, translation, option: 0 };
        if matches!(query, Query::Cast | Query::Ray) {
            scene.add_end(scene.objects.placement(B)?.shifted(translation))?;
        }
        if *query == Query::Ray {
            let handle = Figure::new(Ball::from_radius(0.02 * scene.objects.camera()?.reach))?;
            for object in [B, END] {
                scene.objects.set_figure(object, &handle)?;
                scene.objects.list[object].color = YELLOW;
                scene.objects.list[object].is_faint = false;
            }
        }
        Ok(scene)
    }

    /// A faint copy of B.
    fn add_end(&mut self, at: Placement) -> Outcome<()> {
        let shape = self.objects.collider(B)?.shape().clone();
        let figure = Figure { shape, model: self.objects.list[B].model.clone() };
        self.objects.add(&figure, at, ORANGE, identity)?;
        self.objects.list[END].is_faint = true;
        Ok(())
    }

    /// The object that the translation starts from.
    fn start(&self) -> usize {
        if self.objects.list.len() > START { START } else { B }
    }

    /// The objects that are shapes, and not handles.
    fn shapes(&self) -> &'static [usize] {
        let is_lone_ray = self.query == Query::Ray && self.kinds.is_none();
        if self.query == Query::Point || is_lone_ray { &[A] } else { &[A, B] }
    }

    /// The ray between the handles, and then a fan about it.
    fn rays(&self) -> Outcome<Vec<Ray<D>>> {
        let origin = lower::<D>(self.objects.placement(self.start())?.position);
        let mut ways = vec![self.translation];
        if self.kinds.is_some() {
            let ahead = self.translation.try_normalize().unwrap_or(Vec3::X);
            let axis = if D == 2 { Vec3::Z } else { ahead.any_orthonormal_vector() };
            ways.extend((0..COPIES / 2).map(|index| {
                let share = (index as f32 + 0.5) / (COPIES / 2) as f32;
                // In 3D, a spiral by the golden angle covers a cone evenly.
                let (tilt, roll) =
                    if D == 2 { (share - 0.5, 0.0) } else { (0.4 * share.sqrt(), 2.399_963) };
                let roll = Quat::from_axis_angle(ahead, roll * index as f32);
                roll * Quat::from_axis_angle(axis, tilt) * self.translation
            }));
        }
        Ok(ways.into_iter().map(|way| Ray::new(origin, lower::<D>(way))).collect())
    }
}

impl<const D: usize> Scene for QueryScene<D>
where
    Dim<D>: Space<D>,
{
    fn hint(&self) -> &'static str {
        match self.query {
            Query::Overlap => "The shapes turn red when they touch.",
            Query::Distance => "The nearest points, and the normal from A to B.",
            Query::Penetration => "The deepest points, and where the least push would put B.",
            Query::Manifold => {
                "Red points touch, and green ones are within the margin. An id names a feature of A and one of B."
            }
            Query::Cast => "B moves to the faint copy, and stops at its first touch.",
            Query::Impact => "B moves and turns to the faint copy, and stops at its first touch.",
            Query::Ray => "Drag the yellow ends of the ray.",
            Query::Point => "Green points are in A. Drag the yellow one for its signed distance.",
        }
    }

    fn camera(&self) -> Outcome<Camera> {
        let reach = if self.objects.list.len() > END { 5.4 } else { 4.0 };
        self.kinds
            .map_or_else(|| self.objects.camera(), |_| Ok(Camera::new::<D>(Vec3::ZERO, reach)))
    }

    fn choices(&self) -> Vec<Choice> {
        let (all, mut choices) = (Kind::all::<D>(), Vec::new());
        for (&object, kind) in self.shapes().iter().zip(self.kinds.iter().flatten()) {
            let options = all.iter().map(|kind| kind.name::<D>()).collect();
            let chosen = all.iter().position(|other| other == kind).unwrap_or_default();
            choices.push(Choice { name: ["Shape A", "Shape B"][object], options, chosen });
        }
        let (name, options) = match self.query {
            Query::Manifold => ("Margin", MARGINS.map(|(name, _)| name).to_vec()),
            Query::Cast => ("A start in contact", POLICIES.map(|(name, _)| name).to_vec()),
            _ => return choices,
        };
        choices.push(Choice { name, options, chosen: self.option });
        choices
    }

    fn choose(&mut self, choice: usize, option: usize) -> Outcome<()> {
        let is_of_kind = choice < self.shapes().len();
        let Some(kinds) = self.kinds.as_mut().filter(|_| is_of_kind) else {
            self.option = option;
            return Ok(());
        };
        kinds[choice] = Kind::all::<D>()[option];
        let figure = kinds[choice].figure(SIZE)?;
        let has_end = choice == B && matches!(self.query, Query::Cast | Query::Impact);
        for object in [choice].into_iter().chain(has_end.then_some(END)) {
            // The new shape gets the centre of the old.
            let rotation = self.objects.placement(object)?.rotation;
            let position = self.objects.center(object)? - rotation * center_of(&figure.shape);
            self.objects.set_figure(object, &figure)?;
            self.objects.place(object, Placement { position, rotation })?;
        }
        Ok(())
    }

    fn step(&mut self, input: Input, _: &mut Timing) -> Outcome<()> {
        let object = if self.query == Query::Manifold { B } else { A };
        if self.kinds.is_none() || input.held == Some(object) {
            return Ok(());
        }
        let turn = Quat::from_axis_angle(if D == 2 { Vec3::Z } else { Vec3::Y }, SPIN * STEP);
        let turned =
            self.objects.placement(object)?.turned_about(self.objects.center(object)?, turn);
        self.objects.place(object, turned)
    }

    fn picture(&self) -> Outcome<Picture> {
        let mut picture = self.objects.picture()?;
        picture.floor = self.kinds.map(|_| -2.6);
        picture.shows_hidden_edges = true;
        for &object in self.shapes() {
            picture.marks.push(Mark::Name(self.objects.center(object)?, ["A", "B"][object]));
        }
        Ok(picture)
    }

    fn detect(&mut self, timing: &mut Timing, picture: &mut Picture) -> Outcome<()> {
        let (a, b) = (self.objects.collider(A)?, self.objects.collider(B)?);
        let (shapes, poses) = ([a.shape().clone(), b.shape().clone()], [a.pose(), b.pose()]);
        let copies = if shapes.iter().any(is_large) { 1 } else { COPIES };
        let mut queries = Queries { shapes, poses, copies, timing };
        let mut asked = copies;
        match self.query {
            Query::Overlap => answers::overlap(picture, queries.overlap()?),
            Query::Distance => answers::distance(picture, &queries.distance()?),
            Query::Penetration => answers::penetration(picture, queries.penetration()?),
            Query::Manifold => {
                answers::manifolds(picture, &queries.manifolds(MARGINS[self.option].1)?)
            }
            Query::Cast => {
                let options = CastOptions::default().with_start_policy(POLICIES[self.option].1);
                let hit = queries.cast_shape(lower(self.translation), &options)?;
                answers::cast(picture, self.objects.center(B)?, self.translation, hit);
            }
            Query::Impact => {
                let sweep = Sweep::new(b.pose(), self.objects.collider(END)?.pose());
                let sweep = sweep.with_local_center(lower::<D>(center_of(b.shape())));
                answers::impact(picture, &sweep, &queries.time_of_impact(sweep)?);
            }
            Query::Ray => {
                let (rays, targets) = (self.rays()?, self.shapes().len());
                answers::rays(picture, &rays, &queries.cast_rays(&rays, targets)?);
                asked = rays.len() * targets;
            }
            Query::Point => {
                let points = lattice::<D>();
                answers::points(picture, &points, &queries.overlap_points(&points)?);
                queries.shapes[B] = Ball::from_radius(0.0).into();
                answers::signed_distance(picture, queries.signed_distance()?);
            }
        }
        picture.note("queries timed", asked);
        Ok(())
    }

    fn pick(&self, sight: &Sight) -> Outcome<Option<Picked>> {
        self.objects.pick(sight)
    }

    fn place(&mut self, object: usize, at: Placement) -> Outcome<()> {
        self.objects.place(object, at)?;
        if object == A || self.objects.list.len() <= END {
            return Ok(());
        }
        if self.query == Query::Cast {
            // A cast does not turn, so both ends turn together.
            let other = if object == B { END } else { B };
            let (old, center) = (self.objects.placement(other)?, self.objects.center(other)?);
            self.objects
                .place(other, old.turned_about(center, at.rotation * old.rotation.inverse()))?;
        }
        let (start, end) = (self.objects.placement(self.start())?, self.objects.placement(END)?);
        self.translation = end.position - start.position;
        Ok(())
    }
}

/// Whether the scalar crate has many pieces to try, so that copies would stall the frame.
fn is_large<const D: usize>(shape: &Shape<D>) -> bool {
    use ShapeKind::{Chain, HeightField, Hull, Mesh, VoxelGrid};
    match shape.kind() {
        Hull(hull) => hull.vertices().len() > 100,
        kind => matches!(kind, Mesh(_) | HeightField(_) | Chain(_) | VoxelGrid(_)),
    }
}

/// Points all over a square or a cube about the origin.
fn lattice<const D: usize>() -> Vec<[f32; D]> {
    let (side, width) = if D == 2 { (44_u32, 7.0) } else { (14, 4.2) };
    let coordinate = |index: u32| ((index % side) as f32 / (side - 1) as f32 - 0.5) * width;
    let point = |index: u32| std::array::from_fn(|axis| coordinate(index / side.pow(axis as u32)));
    (0..side.pow(D as u32)).map(point).collect()
}
