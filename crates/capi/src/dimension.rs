//! Serving 2D and 3D through the same calls.

use std::any::Any;

use crate::status::{Failure, Outcome};

/// Something in one dimension or the other.
#[derive(Clone)]
pub enum Either<A, B> {
    Planar(A),
    Spatial(B),
}

/// Evaluates an expression for whichever an [`Either`] holds, with `D` as its dimension.
macro_rules! with {
    ($either:expr, $pattern:pat => $body:expr) => {
        match $either {
            $crate::dimension::Either::Planar($pattern) => $crate::dimension::with!(@in 2, $body),
            $crate::dimension::Either::Spatial($pattern) => $crate::dimension::with!(@in 3, $body),
        }
    };
    (@in $dimension:literal, $body:expr) => {{
        #[allow(dead_code, reason = "the types may imply it")]
        const D: usize = $dimension;
        $body
    }};
}

/// Makes an [`Either`] from an expression in `D`, for a dimension that the caller gave.
macro_rules! make {
    ($dimension:expr, $body:expr) => {
        match $dimension {
            2 => $crate::dimension::Either::Planar($crate::dimension::with!(@in 2, $body)),
            3 => $crate::dimension::Either::Spatial($crate::dimension::with!(@in 3, $body)),
            other => Err($crate::status::Failure::invalid(format!("{other} is neither 2 nor 3 dimensions")))?,
        }
    };
}

pub(crate) use {make, with};

impl<A: 'static, B: 'static> Either<A, B> {
    /// What it holds, if that is of the dimension that is asked for.
    #[inline]
    pub fn get<T: 'static>(&self, name: &str) -> Outcome<&T> {
        let found = with!(self, it => downcast(it));
        found.ok_or_else(|| Failure::invalid(format!("{name} is of the other dimension")))
    }
}

/// A value as a `T`, for code that is generic over `D` and needs the type of one dimension.
#[inline(always)]
pub fn downcast<T: 'static>(value: &impl Any) -> Option<&T> {
    (value as &dyn Any).downcast_ref()
}
