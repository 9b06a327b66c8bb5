//! Columns that somebody else owns.

use core::marker::PhantomData;

use collide8_geometry::{Aabb, Ball, Moving, Ray};

use crate::error::{BatchError, check_length};
use crate::lanes::{MAX_FIELDS, Record, fields_of, from_fields};

/// What can be stored in columns: [`Aabb`], [`Ball`], [`Ray`], and a [`Moving`] box or ball. The
/// trait is sealed.
pub trait Element: Record {}

impl<const D: usize> Element for Aabb<D> {}
impl<const D: usize> Element for Ball<D> {}
impl<const D: usize> Element for Ray<D> {}
impl<const D: usize> Element for Moving<Aabb<D>, D> {}
impl<const D: usize> Element for Moving<Ball<D>, D> {}

/// A list of shapes as one borrowed slice for each of their numbers, of any length and alignment.
///
/// ```
/// # use {collide8_batch::Columns, collide8_geometry::Ball};
/// let (x, y, radius) = ([0.0, 3.0], [1.0, 4.0], [0.5, 0.25]);
/// let balls = Columns::balls([&x, &y], &radius)?;
/// assert_eq!(balls.get(1), Some(Ball::new([3.0, 4.0], 0.25)));
/// # Ok::<(), collide8_batch::BatchError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Columns<'a, T> {
    /// The first `T::FIELDS` have one length.
    pub(crate) fields: [&'a [f32]; MAX_FIELDS],
    element: PhantomData<T>,
}

impl<'a, T: Element> Columns<'a, T> {
    /// Takes the element's fields in order, in named groups.
    fn checked(groups: &[(&'static str, &[&'a [f32]])]) -> Result<Self, BatchError> {
        let mut fields: [&[f32]; MAX_FIELDS] = [&[]; MAX_FIELDS];
        let named = groups.iter().flat_map(|&(name, group)| group.iter().map(move |&c| (name, c)));
        for (k, (name, column)) in named.enumerate() {
            fields[k] = column;
            check_length(name, column.len(), fields[0].len())?;
        }
        Ok(Self::from_equal(fields))
    }

    pub(super) fn from_equal(fields: [&'a [f32]; MAX_FIELDS]) -> Self {
        Self { fields, element: PhantomData }
    }

    /// One element, as columns of length 1.
    pub(crate) fn of_one(element: &'a T) -> Self {
        Self::from_equal(core::array::from_fn(|k| fields_of(element).get(k..=k).unwrap_or(&[])))
    }

    /// How many elements there are.
    pub fn len(&self) -> usize {
        self.fields[0].len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        (index < self.len()).then(|| from_fields(|k| self.fields[k][index]))
    }

    /// Every element, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + use<'a, T> {
        let fields = self.fields;
        (0..self.len()).map(move |index| from_fields(|k| fields[k][index]))
    }

    fn with_translations<M: Element>(
        self,
        translations: &[&'a [f32]],
    ) -> Result<Columns<'a, M>, BatchError> {
        Columns::checked(&[
            ("a column of shapes", &self.fields[..T::FIELDS]),
            ("a column of translations", translations),
        ])
    }
}

impl<'a, const D: usize> Columns<'a, Aabb<D>> {
    /// Boxes from a column for each axis of each corner. Columns of unequal length are an error.
    pub fn boxes(min: [&'a [f32]; D], max: [&'a [f32]; D]) -> Result<Self, BatchError> {
        Self::checked(&[("a column of minima", &min), ("a column of maxima", &max)])
    }

    /// These boxes, each with a translation. Columns of unequal length are an error.
    pub fn moving(
        self,
        translations: [&'a [f32]; D],
    ) -> Result<Columns<'a, Moving<Aabb<D>, D>>, BatchError> {
        self.with_translations(&translations)
    }
}

impl<'a, const D: usize> Columns<'a, Ball<D>> {
    /// Balls from a column for each axis and one of radii. Columns of unequal length are an error.
    pub fn balls(centers: [&'a [f32]; D], radii: &'a [f32]) -> Result<Self, BatchError> {
        Self::checked(&[("a column of centres", &centers), ("the column of radii", &[radii])])
    }

    /// These balls, each with a translation. Columns of unequal length are an error.
    pub fn moving(
        self,
        translations: [&'a [f32]; D],
    ) -> Result<Columns<'a, Moving<Ball<D>, D>>, BatchError> {
        self.with_translations(&translations)
    }
}

impl<'a, const D: usize> Columns<'a, Ray<D>> {
    /// Rays from the columns of their parts. Columns of unequal length are an error.
    pub fn rays(
        origins: [&'a [f32]; D],
        translations: [&'a [f32]; D],
        max_fractions: &'a [f32],
    ) -> Result<Self, BatchError> {
        Self::checked(&[
            ("a column of origins", &origins),
            ("a column of translations", &translations),
            ("the column of maximum fractions", &[max_fractions]),
        ])
    }
}
