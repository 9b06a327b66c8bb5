//! A world whose colliders can be drawn and picked. They are numbered in the order that they were added.

use std::collections::HashSet;
use std::rc::Rc;

use collide8::{Ball, Collider, Dim, Handle, Identity, Pose, Ray, World};
use macroquad::color::Color;
use macroquad::math::Vec3;

use crate::Outcome;
use crate::camera::{Camera, REACHES, Sight};
use crate::kinds::{Figure, center_of};
use crate::model::Model;
use crate::picture::{Picture, Solid};
use crate::space::{Placement, Space, lift, lower};

/// How many pixels a click may miss a 2D shape by, so that a chain can be picked.
const PICK_RANGE: f32 = 6.0;

pub struct Object {
    pub handle: Handle,
    pub model: Rc<Model>,
    pub color: Color,
    pub is_faint: bool,
    /// A drag on it moves the camera.
    pub is_scenery: bool,
}

/// An object under the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Picked {
    pub object: usize,
    pub placement: Placement,
    /// The point of it that was hit.
    pub point: Vec3,
    /// The middle of its bounds, to turn it about.
    pub center: Vec3,
}

#[derive(Default)]
pub struct Objects<const D: usize> {
    pub world: World<D>,
    pub list: Vec<Object>,
}

impl<const D: usize> Objects<D>
where
    Dim<D>: Space<D>,
{
    /// Adds a collider, after `role` has made it fixed, say. Gives its number.
    pub fn add(
        &mut self,
        figure: &Figure<D>,
        at: Placement,
        color: Color,
        role: fn(Collider<D>) -> Collider<D>,
    ) -> Outcome<usize> {
        let number = self.list.len();
        let collider = Collider::new(&figure.shape).at(Dim::<D>::pose(at));
        let handle = self.world.insert(role(collider).with_user_data(number as u64))?;
        let model = figure.model.clone();
        self.list.push(Object { handle, model, color, is_faint: false, is_scenery: false });
        Ok(number)
    }

    pub fn remove_last(&mut self) -> Outcome<()> {
        if let Some(last) = self.list.pop() {
            self.world.remove(last.handle)?;
        }
        Ok(())
    }

    pub fn set_figure(&mut self, object: usize, figure: &Figure<D>) -> Outcome<()> {
        self.list[object].model = figure.model.clone();
        Ok(self.world.set_shape(self.list[object].handle, &figure.shape)?)
    }

    pub fn collider(&self, object: usize) -> Outcome<Collider<D>> {
        Ok(self.world.get(self.list[object].handle)?)
    }

    pub fn placement(&self, object: usize) -> Outcome<Placement> {
        Ok(Dim::<D>::placement(&self.world.pose(self.list[object].handle)?))
    }

    pub fn set_pose(&mut self, object: usize, pose: Pose<D>) -> Outcome<()> {
        Ok(self.world.set_pose(self.list[object].handle, pose)?)
    }

    pub fn place(&mut self, object: usize, at: Placement) -> Outcome<()> {
        self.set_pose(object, Dim::<D>::pose(at))
    }

    /// The middle of an object's bounds, or the position of one that is unbounded.
    pub fn center(&self, object: usize) -> Outcome<Vec3> {
        let collider = self.collider(object)?;
        let local = center_of(collider.shape());
        Ok(Dim::<D>::placement(&collider.pose()).transform(local))
    }

    pub fn pick(&self, sight: &Sight) -> Outcome<Option<Picked>> {
        let scenery: HashSet<_> =
            self.list.iter().filter(|it| it.is_scenery).map(|it| it.handle).collect();
        let is_movable = |collider: Identity| !scenery.contains(&collider.handle());
        let query = self.world.query().with_predicate(&is_movable);
        let found = if D == 2 {
            let (point, mut near) = (lower::<D>(sight.origin), Vec::new());
            let reach = Ball::from_radius(PICK_RANGE * sight.pixel);
            query.overlap_shape(reach, &Pose::at(point), &mut near)?;
            // The last is drawn on top.
            near.last().map(|collider| (collider.handle(), point))
        } else {
            let ray = Ray::new(lower::<D>(sight.origin), lower::<D>(sight.translation));
            query.cast_ray(&ray)?.map(|hit| (hit.handle(), hit.point()))
        };
        let Some((handle, point)) = found else { return Ok(None) };
        let object = self.list.iter().position(|it| it.handle == handle).ok_or("no such object")?;
        let (placement, center) = (self.placement(object)?, self.center(object)?);
        Ok(Some(Picked { object, placement, point: lift(point), center }))
    }

    pub fn solid(&self, object: usize) -> Outcome<Solid> {
        let Object { ref model, color, is_faint, .. } = self.list[object];
        Ok(Solid { model: model.clone(), placement: self.placement(object)?, color, is_faint })
    }

    pub fn picture(&self) -> Outcome<Picture> {
        let solids = (0..self.list.len()).map(|it| self.solid(it)).collect::<Outcome<_>>()?;
        Ok(Picture { solids, bounds: self.bounds()?, ..Picture::default() })
    }

    /// A camera that sees all of them.
    pub fn camera(&self) -> Outcome<Camera> {
        let mut corners = self.bounds()?.concat();
        if corners.is_empty() {
            corners.push(self.list.first().map_or(Ok(Vec3::ZERO), |_| self.center(0))?);
        }
        let low = corners.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = corners.iter().copied().fold(Vec3::MIN, Vec3::max);
        let reach = 0.6 * (high - low).max_element() * if D == 2 { 1.0 } else { 1.1 };
        Ok(Camera::new::<D>((low + high) * 0.5, if reach > REACHES[0] { reach } else { 4.0 }))
    }

    /// The finite ones.
    fn bounds(&self) -> Outcome<Vec<[Vec3; 2]>> {
        let mut all = Vec::new();
        for object in 0..self.list.len() {
            let collider = self.collider(object)?;
            let bounds = collider.shape().bounds(&collider.pose());
            all.push([lift(bounds.min()), lift(bounds.max())]);
        }
        all.retain(|[low, high]| low.is_finite() && high.is_finite());
        Ok(all)
    }
}
