//! The other libraries, each called its fastest way.

mod broccoli;
pub mod grid;
mod obvhs;
pub mod parry;

use crate::sides::PairFinder;

/// The dimension `D`, as a type on which to hang what differs between 2D and 3D.
pub struct Space<const D: usize>;

/// The peers that work in one dimension.
pub trait Peers<const D: usize> {
    fn pair_finders() -> Vec<Box<dyn PairFinder<D>>>;
}

impl Peers<2> for Space<2> {
    fn pair_finders() -> Vec<Box<dyn PairFinder<2>>> {
        vec![
            Box::<parry::d2::broad::Tree>::default(),
            Box::<broccoli::Tree>::default(),
            Box::<obvhs::Tree>::default(),
        ]
    }
}

impl Peers<3> for Space<3> {
    fn pair_finders() -> Vec<Box<dyn PairFinder<3>>> {
        vec![Box::<parry::d3::broad::Tree>::default(), Box::<obvhs::Tree>::default()]
    }
}
