//! The exact hull of grid points, as triangles.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use super::grid::{Normal, Site};

/// A triangle of a closed surface. Side `k` runs from corner `k` to the next.
pub struct Facet {
    /// Places in the list of sites, counter-clockwise from outside.
    pub corners: [usize; 3],
    /// The facet across each side.
    pub neighbours: [usize; 3],
    pub normal: Normal,
}

impl Facet {
    /// The side that starts at `corner`, which is one of its own.
    pub fn side_from(&self, corner: usize) -> usize {
        usize::from(self.corners[1] == corner) + 2 * usize::from(self.corners[2] == corner)
    }
}

/// The indices of `facets`, the largest first.
pub fn largest_first(facets: &[Facet]) -> Vec<usize> {
    let areas: Vec<f64> = facets.iter().map(|f| f.normal.rounded().length_squared()).collect();
    let mut order: Vec<usize> = (0..facets.len()).collect();
    order.sort_by(|&i, &j| areas[j].total_cmp(&areas[i]));
    order
}

/// Wraps `sites`, starting from four of them of which the last is below the first three's normal.
pub fn quickhull(sites: &[Site], [a, b, c, d]: [usize; 4]) -> Vec<Facet> {
    let mut hull = Growth {
        sites,
        slots: Vec::new(),
        free: Vec::new(),
        pending: VecDeque::new(),
        cone_from: vec![0; sites.len()],
    };
    let tetrahedron = [
        hull.add([a, b, c], [1, 2, 3]),
        hull.add([b, a, d], [0, 3, 2]),
        hull.add([c, b, d], [0, 1, 3]),
        hull.add([a, c, d], [0, 2, 1]),
    ];
    hull.distribute(0..sites.len(), &tetrahedron);
    // First in, first out refines the hull evenly, which keeps the cones small.
    while let Some(slot) = hull.pending.pop_front() {
        if let Some(&apex) = hull.slots[slot].outside.first() {
            hull.extend_to(apex, slot);
        }
    }
    hull.finish()
}

struct Slot {
    facet: Facet,
    is_live: bool,
    /// Sites above the facet, the highest first. Each site is on one such list at most.
    outside: Vec<usize>,
    highest: i128,
}

struct Growth<'a> {
    sites: &'a [Site],
    slots: Vec<Slot>,
    free: Vec<usize>,
    /// Slots that may have sites outside.
    pending: VecDeque<usize>,
    /// For a site on the latest horizon, the new facet whose first corner it is.
    cone_from: Vec<usize>,
}

impl Growth<'_> {
    fn add(&mut self, corners: [usize; 3], neighbours: [usize; 3]) -> usize {
        let normal = Normal::of(corners.map(|corner| self.sites[corner]));
        let facet = Facet { corners, neighbours, normal };
        let slot = Slot { facet, is_live: true, outside: Vec::new(), highest: 0 };
        if let Some(index) = self.free.pop() {
            self.slots[index] = slot;
            return index;
        }
        self.slots.push(slot);
        self.slots.len() - 1
    }

    fn height(&self, slot: usize, site: usize) -> i128 {
        let facet = &self.slots[slot].facet;
        facet.normal.height(self.sites[facet.corners[0]], self.sites[site])
    }

    /// Gives each site to the first of `slots` that it is above. The others are inside for good.
    fn distribute(&mut self, sites: impl IntoIterator<Item = usize>, slots: &[usize]) {
        for site in sites {
            let mut heights = slots.iter().map(|&slot| (slot, self.height(slot, site)));
            let Some((slot, height)) = heights.find(|&(_, height)| height > 0) else { continue };
            let Slot { outside, highest, .. } = &mut self.slots[slot];
            outside.push(site);
            if height > *highest {
                *highest = height;
                let last = outside.len() - 1;
                outside.swap(0, last);
            }
        }
        self.pending.extend(slots.iter().filter(|&&slot| !self.slots[slot].outside.is_empty()));
    }

    /// Replaces the facets that `apex` sees, `seen` among them, by a cone from their horizon.
    fn extend_to(&mut self, apex: usize, seen: usize) {
        let (mut stack, mut horizon, mut orphans) = (vec![seen], Vec::new(), Vec::new());
        self.slots[seen].is_live = false;
        while let Some(slot) = stack.pop() {
            orphans.append(&mut self.slots[slot].outside);
            self.free.push(slot);
            let Facet { corners, neighbours, .. } = self.slots[slot].facet;
            for (side, neighbour) in neighbours.into_iter().enumerate() {
                if !self.slots[neighbour].is_live {
                    continue;
                } else if self.height(neighbour, apex) > 0 {
                    self.slots[neighbour].is_live = false;
                    stack.push(neighbour);
                } else {
                    horizon.push((corners[side], corners[(side + 1) % 3], neighbour));
                }
            }
        }

        let mut cone = Vec::with_capacity(horizon.len());
        for (from, to, beyond) in horizon {
            let slot = self.add([from, to, apex], [beyond; 3]);
            let beyond = &mut self.slots[beyond].facet;
            beyond.neighbours[beyond.side_from(to)] = slot;
            self.cone_from[from] = slot;
            cone.push(slot);
        }
        for &slot in &cone {
            let next = self.cone_from[self.slots[slot].facet.corners[1]];
            self.slots[slot].facet.neighbours[1] = next;
            self.slots[next].facet.neighbours[2] = slot;
        }
        self.distribute(orphans, &cone);
    }

    /// The live facets, numbered afresh.
    fn finish(self) -> Vec<Facet> {
        let mut numbers = Vec::with_capacity(self.slots.len());
        let mut facets = Vec::with_capacity(self.slots.len());
        for slot in self.slots {
            numbers.push(facets.len());
            facets.extend(slot.is_live.then_some(slot.facet));
        }
        for facet in &mut facets {
            facet.neighbours = facet.neighbours.map(|slot| numbers[slot]);
        }
        facets
    }
}
