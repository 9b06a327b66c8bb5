//! Editing voxel grids and height fields in place.

use collide8_geometry::ShapeError;
use collide8_geometry::internal::shapes::{Edit, Footprint, ShapeView};

use super::shape::Shape;
use crate::precompiled;

impl<const D: usize> Shape<D> {
    /// Fills or empties cells of a voxel grid, as [`VoxelGrid::set_cells`] does. Clones do not change.
    ///
    /// # Errors
    ///
    /// If the shape is no grid, or a cell is outside it. Nothing has changed then.
    ///
    /// ```
    /// # use {collide8_batch::Shape, collide8_geometry::VoxelGrid};
    /// let mut wall = Shape::from(VoxelGrid::from_fn([8, 8], [1.0; 2], |_| Some(0))?);
    /// let whole = wall.clone();
    /// wall.set_cells(&[([3, 0], None), ([3, 1], None)])?;
    /// assert_eq!([&whole, &wall].map(|it| it.as_voxel_grid().unwrap().len()), [64, 62]);
    /// # Ok::<(), collide8_geometry::ShapeError>(())
    /// ```
    ///
    /// [`VoxelGrid::set_cells`]: collide8_geometry::VoxelGrid::set_cells
    pub fn set_cells(&mut self, edits: &[([u32; D], Option<u16>)]) -> Result<(), ShapeError> {
        self.check_and_edit(Edit::Cells(edits))
    }

    fn check_and_edit(&mut self, edit: Edit<'_, D>) -> Result<(), ShapeError> {
        precompiled!(|shape: &mut Shape<D>, edit: Edit<'_, D>| -> Result<(), ShapeError> {
            let footprints = edit.footprints(ShapeView::of(&*shape))?;
            edit_shape(shape, edit, &footprints);
            Ok(())
        })(self, edit)
    }
}

impl Shape<3> {
    /// Gives samples of a height field new heights, as [`HeightField::set_heights`] does, and refits its
    /// tree there. It is an error if the shape is no height field.
    ///
    /// [`HeightField::set_heights`]: collide8_geometry::HeightField::set_heights
    pub fn set_heights(&mut self, edits: &[([u32; 2], f32)]) -> Result<(), ShapeError> {
        self.check_and_edit(Edit::Heights(edits))
    }

    /// The same for [`HeightField::set_holes`](collide8_geometry::HeightField::set_holes).
    pub fn set_holes(&mut self, edits: &[([u32; 2], bool)]) -> Result<(), ShapeError> {
        self.check_and_edit(Edit::Holes(edits))
    }
}

/// Makes an edit that has been checked, and so has these footprints.
pub fn edit_shape<const D: usize>(
    shape: &mut Shape<D>,
    edit: Edit<'_, D>,
    footprints: &[Footprint<D>],
) {
    precompiled!(|shape: &mut Shape<D>, edit: Edit<'_, D>, footprints: &[Footprint<D>]| {
        shape.change_prepared(|prepared| prepared.edited(edit, footprints));
    })(shape, edit, footprints);
}
