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

/// The batch backend of each dimension. Naming them here compiles the lanes once, for every test
/// binary to share.
pub fn batch_backends() -> (Box<dyn Backend<2>>, Box<dyn Backend<3>>) {
    (Box::new(Batch), Box::new(Batch))
}
