//! Drawing a world and its recorded queries, a line at a time.

use collide8_batch::{Shape, precompiled};
use collide8_geometry::internal::math::{Real, Vector};
use collide8_geometry::internal::shapes::{ShapeView, box_edges};
use collide8_geometry::{Aabb, MAX_LENGTH, Pose};
use collide8_scalar::aabb;

use super::api::World;
use super::contact::ContactPair;
use super::handle::Identity;
use super::query::{QueryRecord, Subject};
use super::state::Tag;

/// What a [`Line`] shows, to pick its colour by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineKind {
    /// The shape of a collider that is neither fixed nor a sensor.
    Shape,
    /// The shape of a fixed collider that is no sensor.
    FixedShape,
    /// The shape of a sensor.
    Sensor,
    /// The bounds of a collider.
    Bounds,
    /// From a point that touches, along its normal.
    Contact,
    /// From a point that is only within the margin, along its normal.
    SpeculativeContact,
    /// The ray, shape or box of a query, and its way.
    Query,
    /// From a query's hit, along its normal.
    Hit,
}

/// One line of a debug drawing, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line<const D: usize> {
    start: [f32; D],
    end: [f32; D],
    kind: LineKind,
    collider: Option<Identity>,
}

impl<const D: usize> Line<D> {
    /// Where it starts.
    #[inline]
    pub fn start(&self) -> [f32; D] {
        self.start
    }

    /// Where it ends.
    #[inline]
    pub fn end(&self) -> [f32; D] {
        self.end
    }

    /// What it shows.
    #[inline]
    pub fn kind(&self) -> LineKind {
        self.kind
    }

    /// The collider whose shape or bounds it shows, or that was hit.
    #[inline]
    pub fn collider(&self) -> Option<Identity> {
        self.collider
    }
}

/// What [`World::draw`] shows. The default is the shapes and the contacts, everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawOptions<const D: usize> {
    shapes: bool,
    bounds: bool,
    contacts: bool,
    view: Option<Aabb<D>>,
}

impl<const D: usize> Default for DrawOptions<D> {
    fn default() -> Self {
        Self { shapes: true, bounds: false, contacts: true, view: None }
    }
}

impl<const D: usize> DrawOptions<D> {
    /// Whether to draw the shape of each enabled collider.
    #[must_use]
    pub fn with_shapes(self, shapes: bool) -> Self {
        Self { shapes, ..self }
    }

    /// Whether to draw their bounds.
    #[must_use]
    pub fn with_bounds(self, bounds: bool) -> Self {
        Self { bounds, ..self }
    }

    /// Whether to draw the normal at each point of contact, half as long as the smaller shape reaches.
    #[must_use]
    pub fn with_contacts(self, contacts: bool) -> Self {
        Self { contacts, ..self }
    }

    /// Leaves out the colliders and the points of contact that are outside a box.
    #[must_use]
    pub fn within(self, view: Aabb<D>) -> Self {
        Self { view: Some(view), ..self }
    }

    /// Whether shapes are drawn.
    pub fn shapes(&self) -> bool {
        self.shapes
    }

    /// Whether bounds are drawn.
    pub fn bounds(&self) -> bool {
        self.bounds
    }

    /// Whether contacts are drawn.
    pub fn contacts(&self) -> bool {
        self.contacts
    }

    /// The box that the drawing is kept [`within`](Self::within), if there is one.
    pub fn view(&self) -> Option<Aabb<D>> {
        self.view
    }

    fn shows(&self, bounds: &Aabb<D>) -> bool {
        self.view.is_none_or(|view| aabb::overlap(&view, bounds))
    }
}

impl<const D: usize> World<D> {
    /// Hands `line` a wire drawing of the world.
    ///
    /// ```
    /// # use collide8::{Collider, Cuboid, DrawOptions, d2};
    /// let mut world = d2::World::new();
    /// world.insert(Collider::new(Cuboid::new([2.0, 1.0])))?;
    /// let mut corners = Vec::new();
    /// world.draw(&DrawOptions::default(), |line| corners.push(line.start()));
    /// assert!(corners.len() == 4 && corners.contains(&[-2.0, -1.0]));
    /// # Ok::<(), collide8::WorldError>(())
    /// ```
    pub fn draw(&self, options: &DrawOptions<D>, mut line: impl FnMut(Line<D>)) {
        precompiled!(|world: &World<D>,
                      options: &DrawOptions<D>,
                      line: &mut dyn FnMut(Line<D>)| {
            world.draw_to(options, line);
        })(self, options, &mut line);
    }

    fn draw_to(&self, options: &DrawOptions<D>, line: &mut dyn FnMut(Line<D>)) {
        let slots = &self.state.slots;
        for slot in slots.having(Tag::ENABLED) {
            let (tag, body) = (slots.tags[slot as usize], &slots.bodies[slot as usize]);
            let (bounds, collider) =
                (slots.bounds(slot as usize, self.state.margin), Some(slots.identity(slot)));
            let kind = match (tag.has(Tag::SENSOR), tag.has(Tag::FIXED)) {
                (true, _) => LineKind::Sensor,
                (false, true) => LineKind::FixedShape,
                (false, false) => LineKind::Shape,
            };
            if options.shapes && options.shows(&bounds) {
                let shape = slots.shapes.get(body.shape_id);
                ShapeView::of(&*shape).outline(&body.pose, &mut |start, end| {
                    line(Line { start, end, kind, collider })
                });
            }
            if options.bounds && options.shows(&bounds) {
                box_edges(&finite(&bounds), &mut |start, end| {
                    line(Line { start, end, kind: LineKind::Bounds, collider })
                });
            }
        }
        if options.contacts {
            self.contacts().for_each(|contact| self.draw_contact(&contact, options, line));
        }
    }

    fn draw_contact(
        &self,
        contact: &ContactPair<'_, D>,
        options: &DrawOptions<D>,
        line: &mut dyn FnMut(Line<D>),
    ) {
        let slots = &self.state.slots;
        let reach =
            |side: Identity| slots.shapes.reach(slots.bodies[side.handle.index as usize].shape_id);
        let length = 0.5 * reach(contact.a()).lesser(reach(contact.b()));
        for manifold in contact.manifolds() {
            for point in
                manifold.points().filter(|it| options.shows(&Aabb::new(it.point(), it.point())))
            {
                let kind = if point.separation() <= 0.0 {
                    LineKind::Contact
                } else {
                    LineKind::SpeculativeContact
                };
                let end = along(point.point(), manifold.normal(), length);
                line(Line { start: point.point(), end, kind, collider: None });
            }
        }
    }
}

impl<const D: usize> QueryRecord<D> {
    /// Hands `line` a wire drawing of the query and its hits. One without an end is drawn as far as
    /// its last hit, or to fraction 1.
    pub fn draw(&self, mut line: impl FnMut(Line<D>)) {
        precompiled!(|record: &QueryRecord<D>, line: &mut dyn FnMut(Line<D>)| {
            record.draw_to(line);
        })(self, &mut line);
    }

    fn draw_to(&self, line: &mut dyn FnMut(Line<D>)) {
        let (path, max_fraction) = self.subject.path();
        let last_hit = self.hits().last().map_or(1.0, |hit| hit.fraction());
        let end = if max_fraction.is_finite() { max_fraction } else { last_hit };
        let (bounds, way) = (finite(path.shape()), path.translation());
        let mut draw =
            |start, end| line(Line { start, end, kind: LineKind::Query, collider: None });
        let mut draw_shape = |shape: &Shape<D>, pose: &Pose<D>, fraction: f32| {
            ShapeView::of(shape)
                .outline(&pose.with_position(along(pose.position(), way, fraction)), &mut draw);
        };
        match &self.subject {
            Subject::Ray(_) => {}
            Subject::Cast(cast) => {
                draw_shape(&cast.shape, &cast.pose, 0.0);
                draw_shape(
                    &cast.shape,
                    &cast.pose,
                    self.hits().first().map_or(end, |hit| hit.fraction()),
                );
            }
            Subject::Shape(shape, pose) => draw_shape(shape, pose, 0.0),
            Subject::BoxCast(..) | Subject::Region(_) => box_edges(&bounds, &mut draw),
        }
        if way != [0.0; D] {
            draw(bounds.center(), along(bounds.center(), way, end));
        }

        let length = 0.1 * end * Vector(way).length();
        for hit in self.hits() {
            let end = along(hit.point(), hit.normal().unwrap_or([0.0; D]), length);
            line(Line {
                start: hit.point(),
                end,
                kind: LineKind::Hit,
                collider: Some(hit.collider),
            });
        }
    }
}

fn along<const D: usize>(start: [f32; D], direction: [f32; D], share: f32) -> [f32; D] {
    (Vector(start) + Vector(direction) * share).0
}

fn finite<const D: usize>(aabb: &Aabb<D>) -> Aabb<D> {
    let [min, max] =
        [aabb.min(), aabb.max()].map(|corner| corner.map(|x| x.clamped(-MAX_LENGTH, MAX_LENGTH)));
    Aabb::new(min, max)
}
