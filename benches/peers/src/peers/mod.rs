//! The other libraries, each called its fastest way.

pub mod box2d;
pub mod box3d;
mod broccoli;
pub mod casters;
pub mod embree;
pub mod grid;
#[cfg(feature = "jolt")]
mod jolt;
mod obvhs;
pub mod parry;

use collide8_benches::pairs::Workload;

use crate::sides::{PairFinder, Query, Tester};

/// The dimension `D`, as a type on which to hang what differs between 2D and 3D.
pub struct Space<const D: usize>;

/// The peers that work in one dimension.
pub trait Peers<const D: usize> {
    fn pair_finders() -> Vec<Box<dyn PairFinder<D>>>;

    /// Every way that a peer has to answer `query` for the shapes of `work`.
    fn pair_testers(work: &Workload<D>, query: Query) -> Vec<Tester<'static>>;
}

impl Peers<2> for Space<2> {
    fn pair_finders() -> Vec<Box<dyn PairFinder<2>>> {
        vec![
            Box::<parry::d2::broad::Tree>::default(),
            Box::<broccoli::Tree>::default(),
            Box::<obvhs::Tree>::default(),
        ]
    }

    fn pair_testers(work: &Workload<2>, query: Query) -> Vec<Tester<'static>> {
        let input = parry::d2::input::Input::new(work);
        let mut testers = parry::d2::narrow::testers(&work.pool, &input, query);
        if work.pool.iter().all(|shape| shape.hull_vertices() <= box2d::MAX_VERTICES) {
            testers.extend(box2d::testers(&work.pool, &input, query));
        }
        testers
    }
}

impl Peers<3> for Space<3> {
    fn pair_finders() -> Vec<Box<dyn PairFinder<3>>> {
        vec![Box::<parry::d3::broad::Tree>::default(), Box::<obvhs::Tree>::default()]
    }

    fn pair_testers(work: &Workload<3>, query: Query) -> Vec<Tester<'static>> {
        let input = parry::d3::input::Input::new(work);
        let mut testers = parry::d3::narrow::testers(&work.pool, &input, query);
        if work.pool.iter().all(|shape| shape.hull_vertices() <= box3d::max_vertices(query)) {
            testers.extend(box3d::testers(&work.pool, &input, query));
        }
        #[cfg(feature = "jolt")]
        testers.extend(jolt::tester(&work.pool, &input, query));
        testers
    }
}
