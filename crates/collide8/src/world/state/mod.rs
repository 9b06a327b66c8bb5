//! All that decides what a world does next. A snapshot holds this and nothing else.

mod changes;
mod check;
mod layers;
mod moves;
mod pages;
pub mod record;
mod shapes;
mod slots;
mod welds;

use alloc::vec::Vec;

pub use layers::FilterGroups;
pub use pages::{Entry, PAGE_BITS, PAGE_SIZE, Page, Pages};
pub use shapes::ShapeId;
pub use slots::{Body, Slots, Tag};

use super::event::{Event, SweptHit};

#[derive(Clone)]
pub struct State<const D: usize> {
    pub slots: Slots<D>,
    pub pages: Pages<D>,
    pub events: Vec<Event<D>>,
    pub swept_hits: Vec<SweptHit<D>>,
    pub margin: f32,
    pub pair_limit: u32,
}

impl<const D: usize> State<D> {
    /// The highest pair limit.
    pub const MOST_PAIRS: u32 = 1 << 31;
}
