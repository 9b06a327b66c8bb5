//! Editing the voxel grids and height fields of colliders in place.

use alloc::vec::Vec;

use collide8_batch::precompiled;
use collide8_geometry::internal::shapes::{Edit, Footprint, ShapeView, padded};
use collide8_geometry::{Aabb, Cuboid, Pose, ShapeRef};
use collide8_scalar::{Dim, Dimension};

use super::api::World;
use super::error::WorldError;
use super::handle::Handle;
use super::own_entries::OwnEntries;
use super::state::Tag;
use super::update::buried_in;

/// How many changes share one search for the colliders near them.
const CHANGES_IN_A_SEARCH: usize = 16;

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// Fills cells of a collider's [`VoxelGrid`](crate::VoxelGrid) with materials, or empties them.
    ///
    /// Queries see that at once, and the next update renews the contacts there, even those that rest. The
    /// cost follows the edit, but for a look at the collider's contacts if the world reuses those and things have
    /// moved since the last update. Other colliders with the same shape, and clones of the world, do not change.
    ///
    /// ```
    /// # use collide8::{Ball, Collider, EventKind, Pose, VoxelGrid, d2};
    /// let mut world = d2::World::new();
    /// let tiles = VoxelGrid::from_fn([64, 64], [1.0; 2], |[_, y]| (y == 0).then_some(0))?;
    /// let map = world.insert(Collider::new(tiles).fixed())?;
    /// world.insert(Collider::new(Ball::from_radius(0.25)).at(Pose::at([7.5, 1.25])))?;
    /// world.update()?;
    /// world.set_cells(map, &[([7, 0], None)])?;
    /// world.update()?;
    /// assert_eq!(world.events()[0].kind(), EventKind::End);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_cells(
        &mut self,
        handle: Handle,
        edits: &[([u32; D], Option<u16>)],
    ) -> Result<(), WorldError> {
        self.edit(handle, Edit::Cells(edits))
    }

    fn edit(&mut self, handle: Handle, edit: Edit<'_, D>) -> Result<(), WorldError> {
        precompiled!(|world: &mut World<D>,
                      handle: Handle,
                      edit: Edit<'_, D>|
         -> Result<(), WorldError> { world.edit_in_place(handle, edit) })(self, handle, edit)
    }

    fn edit_in_place(&mut self, handle: Handle, edit: Edit<'_, D>) -> Result<(), WorldError> {
        let slots = &mut self.state.slots;
        let slot = slots.find(handle)?;
        let old_id = slots.bodies[slot].shape_id;
        let (footprints, old_bounds) = {
            let shape = slots.shapes.get(old_id);
            let footprints = edit.footprints(ShapeView::of(&*shape));
            let refused = |cause| WorldError::InvalidEdit(handle, cause);
            (footprints.map_err(refused)?, ShapeView::of(&*shape).local_bounds())
        };
        let shape_id = slots.shapes.edit(old_id, edit, &footprints);
        slots.bodies[slot].shape_id = shape_id;
        slots.chunks.renew(slot);
        if ShapeView::of(slots.shapes.shared(shape_id)).local_bounds() == old_bounds {
            self.renew_near(handle.index, &footprints);
        } else {
            slots.edit(handle.index);
        }
        Ok(())
    }

    /// Has the next update test again the colliders that are near the edits of a level, or buried in it.
    fn renew_near(&mut self, level: u32, footprints: &[Footprint<D>]) {
        let (slots, mut near) = (&self.state.slots, Vec::new());
        let (pose, tag) = (slots.bodies[level as usize].pose, slots.tags[level as usize]);
        let size = padded(slots.shapes.reach(slots.bodies[level as usize].shape_id));
        let (reach, rounding) = (self.state.contact_reach(), size * 8.0 * f32::EPSILON);
        for run in footprints.chunks(CHANGES_IN_A_SEARCH) {
            let region = run.iter().fold(Aabb::EMPTY, |all, it| all.union(&it.region));
            let block = Cuboid::new(region.half_extents().map(padded));
            let bounds = ShapeRef::from(&block).bounds(&pose.compose(&Pose::at(region.center())));
            self.for_each_near(&slots.loosened(&bounds.grown(reach + rounding)), &mut |slot| {
                near.push(slot)
            });
        }
        if self.state.reuse_distance > 0.0 && slots.changes.count() > slots.edits.count() {
            // A pair that is half way through a joint move is not where it will be, and may reuse its contact.
            let has_moved = |slot: u32| slots.changes.has(slot);
            let contacts = OwnEntries::new(self, level).map(|(_, it)| it).filter(|it| it.len > 0);
            near.extend(
                contacts
                    .filter(|it| has_moved(it.a) || has_moved(it.b))
                    .flat_map(|it| [it.a, it.b]),
            );
        }
        buried_in(&mut self.state, level, &mut near);
        let slots = &mut self.state.slots;
        for slot in near {
            let are_fixed = tag.has(Tag::FIXED) && slots.tags[slot as usize].has(Tag::FIXED);
            if slot != level && !are_fixed && slots.tags[slot as usize].has(Tag::LIVE) {
                slots.edit(slot);
            }
        }
    }
}

impl World<3> {
    /// Gives samples of a collider's [`HeightField`](crate::HeightField) new heights, each by its
    /// `[row, column]`, as [`set_cells`](Self::set_cells) edits a grid.
    ///
    /// While a clone of the world or of the shape has the old heights, the first edit copies them all.
    pub fn set_heights(
        &mut self,
        handle: Handle,
        edits: &[([u32; 2], f32)],
    ) -> Result<(), WorldError> {
        self.edit(handle, Edit::Heights(edits))
    }

    /// The same for making holes of its cells, or closing them.
    pub fn set_holes(
        &mut self,
        handle: Handle,
        edits: &[([u32; 2], bool)],
    ) -> Result<(), WorldError> {
        self.edit(handle, Edit::Holes(edits))
    }
}
