//! A world that was saved by `World::snapshot`.

use std::rc::Rc;

use collide8::{Dim, World};

use super::{Input, Scene};
use crate::Outcome;
use crate::camera::{Camera, Sight};
use crate::contacts::Contacts;
use crate::model::Model;
use crate::objects::{Object, Objects, Picked};
use crate::palette::{self, FAINT, GREEN, LEVEL};
use crate::picture::Picture;
use crate::space::{Placement, Space};
use crate::timing::Timing;

/// More colliders than this are a crowd.
const FEW: usize = 12;
/// More than this are drawn coarsely.
const MANY: usize = 500;
/// The models of more would take gigabytes.
const MAX_TRIANGLES: usize = 8_000_000;

pub struct Snapshot<const D: usize> {
    objects: Objects<D>,
}

impl<const D: usize> Snapshot<D> {
    pub fn new(world: World<D>) -> Outcome<Self> {
        let (mut list, mut triangles) = (Vec::new(), 0);
        let model_of = if world.len() > MANY { Model::coarse } else { Model::of };
        for handle in world.handles() {
            let collider = world.get(handle)?;
            let (color, is_faint) = match &collider {
                it if !it.is_enabled() => (FAINT, true),
                it if it.is_sensor() => (GREEN, true),
                it if it.is_fixed() => (LEVEL, false),
                _ => (palette::nth(list.len()), false),
            };
            let model = Rc::new(model_of(collider.shape())?);
            triangles += model.triangles.len();
            if triangles > MAX_TRIANGLES {
                return Err(format!("it would take over {MAX_TRIANGLES} triangles to draw").into());
            }
            list.push(Object { handle, model, color, is_faint, is_scenery: collider.is_fixed() });
        }
        Ok(Self { objects: Objects { world, list } })
    }
}

impl<const D: usize> Scene for Snapshot<D>
where
    Dim<D>: Space<D>,
{
    fn hint(&self) -> &'static str {
        "Grey colliders are fixed, and the others can be dragged. Sensors and disabled ones are faint."
    }

    fn camera(&self) -> Outcome<Camera> {
        self.objects.camera()
    }

    fn is_crowded(&self) -> bool {
        self.objects.list.len() > FEW
    }

    /// A snapshot has no velocities.
    fn step(&mut self, _: Input, _: &mut Timing) -> Outcome<()> {
        Ok(())
    }

    fn picture(&self) -> Outcome<Picture> {
        self.objects.picture()
    }

    fn detect(&mut self, timing: &mut Timing, picture: &mut Picture) -> Outcome<()> {
        picture.note("colliders", self.objects.list.len());
        Contacts::find(&mut self.objects.world, timing)?.show(picture);
        Ok(())
    }

    fn pick(&self, sight: &Sight) -> Outcome<Option<Picked>> {
        self.objects.pick(sight)
    }

    fn place(&mut self, object: usize, at: Placement) -> Outcome<()> {
        self.objects.place(object, at)
    }
}
