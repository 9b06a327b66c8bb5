//! Every way to answer the queries.

use collide8::scalar::{Dim, Dimension};

use super::backend::{Backend, Scalar};
use super::batch::Batch;

/// Every backend. The checks run on all of them.
pub fn backends<const D: usize>() -> Vec<Box<dyn Backend<D>>>
where
    Dim<D>: Dimension<D>,
{
    vec![Box::new(Scalar), Box::new(Batch)]
}
