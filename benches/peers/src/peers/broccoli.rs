//! broccoli's 2D tree, rebuilt every frame.

use broccoli::axgeom::Rect;
use collide8::{Aabb, Pair};

use crate::sides::PairFinder;

#[derive(Default)]
pub struct Tree {
    /// Left in the order of the last build, which makes the next one quicker.
    items: Vec<(Rect<f32>, u32)>,
    pairs: Vec<Pair>,
}

impl PairFinder<2> for Tree {
    fn name(&self) -> &'static str {
        "broccoli"
    }

    fn find(&mut self, boxes: &[Aabb<2>]) -> &[Pair] {
        if self.items.is_empty() {
            self.items.extend((0..boxes.len() as u32).map(|index| (Rect::default(), index)));
        }
        for (rect, index) in &mut self.items {
            let aabb = boxes[*index as usize];
            *rect = broccoli::rect(aabb.min()[0], aabb.max()[0], aabb.min()[1], aabb.max()[1]);
        }
        self.pairs.clear();
        let mut tree = broccoli::Tree::new(&mut self.items);
        tree.find_colliding_pairs(|a, b| self.pairs.push(Pair::new(a.1, b.1)));
        &self.pairs
    }
}
