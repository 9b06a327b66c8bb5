//! Grouping colliders by their filters, so that those that cannot meet are never compared.

use alloc::vec::Vec;
use core::cmp::Reverse;

use arrayvec::ArrayVec;
use collide8_batch::internal::buffer::set_bits;
use collide8_geometry::Filter;

const MOST_LAYERS: usize = 64;

/// The layer of the colliders whose filters came when the others were all taken.
const OVERFLOW: usize = MOST_LAYERS - 1;

/// How many colliders are not fixed, and how many are.
type Members = [usize; 2];

#[derive(Clone)]
struct Layer {
    filter: Filter,
    members: Members,
    /// A bit for each layer that it may meet.
    meets: u64,
}

/// The distinct filters in use. Which number each has decides nothing but speed.
#[derive(Clone, Default)]
pub struct Layers {
    layers: Vec<Layer>,
    overflowed: Members,
}

impl Layers {
    /// Adds a member to the layer of `filter`.
    pub fn join(&mut self, filter: Filter, is_fixed: bool) -> u8 {
        let find = |test: &dyn Fn(&Layer) -> bool| self.layers.iter().position(test);
        let number = match find(&|layer| layer.filter == filter) {
            Some(number) => number,
            None => match find(&|layer| layer.members == [0; 2]).unwrap_or(self.layers.len()) {
                OVERFLOW => {
                    self.overflowed[usize::from(is_fixed)] += 1;
                    return OVERFLOW as u8;
                }
                vacant => self.open(vacant, filter),
            },
        };
        self.layers[number].members[usize::from(is_fixed)] += 1;
        number as u8
    }

    pub fn leave(&mut self, layer: u8, is_fixed: bool) {
        let members = self.layers.get_mut(usize::from(layer)).map(|layer| &mut layer.members);
        members.unwrap_or(&mut self.overflowed)[usize::from(is_fixed)] -= 1;
    }

    /// The filter of a layer's members, unless they have overflowed.
    #[inline]
    pub fn filter(&self, layer: u8) -> Option<Filter> {
        Some(self.layers.get(usize::from(layer))?.filter)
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

        let mut filter_groups = FilterGroups {
            of_layer: [FilterGroups::MIXED as u8; _],
            meets: [0; _],
            in_use: [0; 2],
        };
        let exact = &classes[..classes.len().min(FilterGroups::MIXED)];
        for (filter_group, class) in exact.iter().enumerate() {
            set_bits(class.layers)
                .for_each(|layer| filter_groups.of_layer[layer] = filter_group as u8);
        }
        for (index, class) in classes.iter().enumerate() {
            let met = set_bits(class.meets)
                .fold(0, |all, layer| all | 1 << filter_groups.of_layer[layer]);
            filter_groups.meets[index.min(FilterGroups::MIXED)] |= met;
        }
        let members = layers().map(|(number, layer)| (number, layer.members));
        for (layer, members) in members.chain([(OVERFLOW, self.overflowed)]) {
            for kind in 0..2 {
                filter_groups.in_use[kind] |=
                    u8::from(members[kind] > 0) << filter_groups.of_layer[layer];
            }
        }
        if self.overflowed != [0; 2] {
            filter_groups.meets.iter_mut().for_each(|meets| *meets |= 1 << FilterGroups::MIXED);
            filter_groups.meets[FilterGroups::MIXED] = u8::MAX;
        }
        filter_groups
    }

    fn open(&mut self, number: usize, filter: Filter) -> usize {
        let layer = Layer { filter, members: [0; 2], meets: 0 };
        self.layers.resize(self.layers.len().max(number + 1), layer.clone());
        self.layers[number] = layer;
        for other in 0..self.layers.len() {
            let bit = u64::from(filter.matches(&self.layers[other].filter));
            self.layers[other].meets = self.layers[other].meets & !(1 << number) | bit << number;
            self.layers[number].meets |= bit << other;
        }
        number
    }
}

#[derive(Default)]
struct LayerClass {
    layers: u64,
    meets: u64,
    members: usize,
}

/// A few groups of layers. Between two of them either all filters match or none do, unless one is
/// [`MIXED`](Self::MIXED).
pub struct FilterGroups {
    of_layer: [u8; MOST_LAYERS],
    meets: [u8; Self::COUNT],
    /// The filter groups with members that are not fixed, and those with members that are.
    in_use: [u8; 2],
}

impl FilterGroups {
    pub const COUNT: usize = 8;
    /// The filter group of the smallest layers, whose filters must be compared pair by pair.
    pub const MIXED: usize = Self::COUNT - 1;

    #[inline]
    pub fn of(&self, layer: u8) -> usize {
        usize::from(self.of_layer[usize::from(layer) % MOST_LAYERS]) % Self::COUNT
    }

    #[inline]
    pub fn may_meet(&self, a: usize, b: usize) -> bool {
        self.meets[a] >> b & 1 == 1
    }

    /// Whether a filter group may meet any of the fixed colliders, or any of the others.
    pub fn meets_any(&self, filter_group: usize, fixed: bool) -> bool {
        self.meets[filter_group] & self.in_use[usize::from(fixed)] != 0
    }
}
