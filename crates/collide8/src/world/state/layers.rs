//! Grouping colliders by their filters, so that those that cannot meet are never compared.

use alloc::vec::Vec;
use core::cmp::Reverse;

use arrayvec::ArrayVec;
use collide8_batch::internal::buffer::set_bits;
use collide8_geometry::Filter;

const MOST_LAYERS: usize = 64;

/// The layers that have one filter each. Further filters share the rest: those that ignore each other
/// are put together, and the last layer takes whatever fits no other.
const EXACT_LAYERS: usize = 56;

/// How many colliders are not fixed, and how many are.
type Members = [usize; 2];

#[derive(Clone, Copy)]
struct Layer {
    /// In a shared layer, the union of all the filters since it was last empty.
    filter: Filter,
    members: Members,
    /// A bit for each layer that it may meet.
    meets: u64,
}

/// The filters in use. Which layer each has decides nothing but speed.
#[derive(Clone, Default)]
pub struct Layers {
    layers: Vec<Layer>,
}

impl Layers {
    /// Adds a member to a layer for `filter`.
    pub fn join(&mut self, filter: Filter, is_fixed: bool) -> u8 {
        let exact = |test: &dyn Fn(usize) -> bool| (0..EXACT_LAYERS).find(|&number| test(number));
        let number = exact(&|number| self.filter(number as u8) == Some(filter))
            .or_else(|| exact(&|number| self.is_empty(number)))
            .unwrap_or_else(|| self.shared_layer_for(filter));
        let filter = self.widened(number, filter);
        if self.layers.get(number).is_none_or(|layer| layer.filter != filter) {
            self.set_filter(number, filter);
        }
        self.layers[number].members[usize::from(is_fixed)] += 1;
        number as u8
    }

    pub fn leave(&mut self, layer: u8, is_fixed: bool) {
        self.layers[usize::from(layer)].members[usize::from(is_fixed)] -= 1;
    }

    /// The filter of a layer's members, unless it is shared.
    #[inline]
    pub fn filter(&self, layer: u8) -> Option<Filter> {
        let number = usize::from(layer);
        Some(self.layers.get(number).filter(|_| number < EXACT_LAYERS)?.filter)
    }

    /// A bit for each layer that the members of this one may meet.
    #[inline]
    pub fn met_by(&self, layer: u8) -> u64 {
        self.layers[usize::from(layer)].meets
    }

    pub fn roll_back(&mut self, source: &Self) {
        self.layers.clone_from(&source.layers);
    }

    /// Sorts the layers into filter groups.
    pub fn filter_groups(&self) -> FilterGroups {
        let layers = || self.layers.iter().enumerate().filter(|(_, layer)| layer.members != [0; 2]);
        let in_use = layers().fold(0, |all, (number, _)| all | 1 << number);
        // Layers that meet the same others can be swept as one.
        let mut classes = ArrayVec::<LayerClass, MOST_LAYERS>::new();
        for (number, layer) in layers() {
            let meets = layer.meets & in_use;
            let index =
                classes.iter().position(|class| class.meets == meets).unwrap_or_else(|| {
                    classes.push(LayerClass { meets, ..LayerClass::default() });
                    classes.len() - 1
                });
            classes[index].layers |= 1 << number;
            classes[index].members += layer.members[0] + layer.members[1];
        }
        classes.sort_unstable_by_key(|class| Reverse(class.members));

        let mut groups = [LayerClass::default(); FilterGroups::COUNT];
        for (rank, class) in classes.iter().enumerate() {
            let stays_apart = |&group: &usize| {
                (groups[group].layers | class.layers) & (groups[group].meets | class.meets) == 0
            };
            let last = FilterGroups::COUNT - 1;
            let group = match rank {
                0..FilterGroups::LARGE => rank,
                _ => (FilterGroups::LARGE..last).find(stays_apart).unwrap_or(last),
            };
            groups[group].layers |= class.layers;
            groups[group].meets |= class.meets;
        }

        let mut found = FilterGroups { of_layer: [0; _], meets: [0; _], in_use: [0; 2], mixed: 0 };
        for (number, group) in groups.iter().enumerate().filter(|(_, group)| group.layers != 0) {
            for layer in set_bits(group.layers) {
                found.of_layer[layer] = number as u8;
                for kind in 0..2 {
                    found.in_use[kind] |= u16::from(self.layers[layer].members[kind] > 0) << number;
                }
            }
            for (other, its) in groups.iter().enumerate() {
                found.meets[number] |= u16::from(group.meets & its.layers != 0) << other;
            }
            let is_mixed = number >= FilterGroups::LARGE || group.layers >> EXACT_LAYERS != 0;
            found.mixed |= u16::from(is_mixed) << number;
        }
        found
    }

    fn is_empty(&self, number: usize) -> bool {
        self.layers.get(number).is_none_or(|layer| layer.members == [0; 2])
    }

    /// The filter that a layer would have with a member of `filter`.
    fn widened(&self, number: usize, filter: Filter) -> Filter {
        let own = if self.is_empty(number) { filter } else { self.layers[number].filter };
        Filter::new(own.category() | filter.category(), own.mask() | filter.mask())
    }

    fn shared_layer_for(&self, filter: Filter) -> usize {
        let ignores_itself = |&number: &usize| {
            let union = self.widened(number, filter);
            !union.matches(&union)
        };
        (EXACT_LAYERS..MOST_LAYERS - 1).find(ignores_itself).unwrap_or(MOST_LAYERS - 1)
    }

    fn set_filter(&mut self, number: usize, filter: Filter) {
        let unused = Layer { filter: Filter::new(0, 0), members: [0; 2], meets: 0 };
        self.layers.resize(self.layers.len().max(number + 1), unused);
        (self.layers[number].filter, self.layers[number].meets) = (filter, 0);
        for other in 0..self.layers.len() {
            let bit = u64::from(filter.matches(&self.layers[other].filter));
            self.layers[other].meets = self.layers[other].meets & !(1 << number) | bit << number;
            self.layers[number].meets |= bit << other;
        }
    }
}

#[derive(Clone, Copy, Default)]
struct LayerClass {
    layers: u64,
    meets: u64,
    members: usize,
}

/// A few groups of layers. Between two of them either all filters match or none do, unless one is mixed.
pub struct FilterGroups {
    of_layer: [u8; MOST_LAYERS],
    meets: [u16; Self::COUNT],
    /// The filter groups with members that are not fixed, and those with members that are.
    in_use: [u16; 2],
    mixed: u16,
}

impl FilterGroups {
    pub const COUNT: usize = 10;
    /// The largest classes have a group each. The others share the rest, as filters share layers.
    const LARGE: usize = 7;

    #[inline]
    pub fn of(&self, layer: u8) -> usize {
        usize::from(self.of_layer[usize::from(layer) % MOST_LAYERS])
    }

    #[inline]
    pub fn may_meet(&self, a: usize, b: usize) -> bool {
        self.meets[a] >> b & 1 == 1
    }

    /// Whether the filters of a group's members must be compared pair by pair.
    pub fn is_mixed(&self, filter_group: usize) -> bool {
        self.mixed >> filter_group & 1 == 1
    }

    /// Whether a filter group may meet any of the fixed colliders, or any of the others.
    pub fn meets_any(&self, filter_group: usize, fixed: bool) -> bool {
        self.meets[filter_group] & self.in_use[usize::from(fixed)] != 0
    }
}
