//! The exact hull of grid points, as triangles, by Barber, Dobkin and Huhdanpaa's Quickhull.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use super::grid::{Plane, Site};
use crate::math::wide::Wide;

/// Ends a list of sites.
const END: usize = usize::MAX;

/// A triangle of a closed surface. Side `k` runs from corner `k` to the next.
pub struct Facet {
    /// Places in the list of sites, counter-clockwise from outside.
    pub corners: [usize; 3],
    /// The facet across each side.
    pub neighbours: [usize; 3],
    /// Of unit length.
    pub normal: Wide<3>,
    pub twice_area: f64,
}

/// The side of a triangle that starts at `corner`, which is one of its own.
pub fn side_from(corners: [usize; 3], corner: usize) -> usize {
    usize::from(corners[1] == corner) + 2 * usize::from(corners[2] == corner)
}

/// Wraps `sites`, starting from four of them of which the last is below the first three's normal.
/// The largest facets come first.
pub fn quickhull(sites: &[Site], [a, b, c, d]: [usize; 4]) -> Vec<Facet> {
    // Enough for a small hull, and for any one step of most large ones.
    let room = 2 * sites.len().min(64);
    let mut hull = Growth {
        sites,
        slots: Vec::with_capacity(room),
        free: Vec::with_capacity(room),
        pending: VecDeque::with_capacity(room),
        links: vec![Links { next_outside: END, cone: 0 }; sites.len()],
        horizon: Vec::with_capacity(room),
        cone: Vec::with_capacity(room),
    };
    hull.add([a, b, c], [1, 2, 3]);
    hull.add([b, a, d], [0, 3, 2]);
    hull.add([c, b, d], [0, 1, 3]);
    hull.add([a, c, d], [0, 2, 1]);
    (0..sites.len()).filter(|it| ![a, b, c, d].contains(it)).for_each(|site| hull.assign(site));
    // First in, first out refines the hull evenly, which keeps the cones small.
    while let Some(slot) = hull.pending.pop_front() {
        if hull.slots[slot].outside != END {
            hull.extend_to(hull.slots[slot].outside, slot);
        }
    }
    hull.finish()
}

struct Slot {
    corners: [usize; 3],
    neighbours: [usize; 3],
    plane: Plane,
    is_live: bool,
    /// The highest of a list of sites above the facet. Each site is on one such list at most.
    outside: usize,
    highest: f64,
}

/// What is kept for each site.
#[derive(Clone, Copy)]
struct Links {
    next_outside: usize,
    /// On the latest horizon, the new facet whose first corner it is.
    cone: usize,
}

struct Growth<'a> {
    sites: &'a [Site],
    slots: Vec<Slot>,
    free: Vec<usize>,
    /// Slots that may have sites outside.
    pending: VecDeque<usize>,
    links: Vec<Links>,
    /// The ends of each side around the facets that a new corner sees, and the facet beyond it.
    horizon: Vec<[usize; 3]>,
    /// The latest facets.
    cone: Vec<usize>,
}

impl Growth<'_> {
    #[inline(always)]
    fn add(&mut self, corners: [usize; 3], neighbours: [usize; 3]) -> usize {
        let plane = Plane::of(self.triangle(corners));
        let slot = Slot { corners, neighbours, plane, is_live: true, outside: END, highest: 0.0 };
        let index = self.free.pop().unwrap_or(self.slots.len());
        match self.slots.get_mut(index) {
            Some(old) => *old = slot,
            None => self.slots.push(slot),
        }
        self.cone.push(index);
        index
    }

    #[inline]
    fn triangle(&self, [a, b, c]: [usize; 3]) -> [Site; 3] {
        [self.sites[a], self.sites[b], self.sites[c]]
    }

    #[inline(always)]
    fn height(&self, slot: usize, site: Site) -> f64 {
        let slot = &self.slots[slot];
        slot.plane.height(site, || self.triangle(slot.corners))
    }

    /// Gives a site to the first facet of the cone that it is above. With none, it is inside for good.
    #[inline(always)]
    fn assign(&mut self, site: usize) {
        let point = self.sites[site];
        for index in 0..self.cone.len() {
            let height = self.height(self.cone[index], point);
            if height > 0.0 {
                return self.put_outside(site, self.cone[index], height);
            }
        }
    }

    #[inline(always)]
    fn put_outside(&mut self, site: usize, slot: usize, height: f64) {
        let Slot { outside, highest, .. } = &mut self.slots[slot];
        if *outside == END {
            self.pending.push_back(slot);
        }
        self.links[site].next_outside = if height > *highest {
            *highest = height;
            core::mem::replace(outside, site)
        } else {
            core::mem::replace(&mut self.links[*outside].next_outside, site)
        };
    }

    /// Replaces the facets that `apex` sees, `seen` among them, by a cone from their horizon.
    fn extend_to(&mut self, apex: usize, seen: usize) {
        let mut orphans = self.remove_visible(apex, seen);
        self.cone.clear();
        for index in 0..self.horizon.len() {
            let [from, to, beyond] = self.horizon[index];
            let slot = self.add([from, to, apex], [beyond; 3]);
            let beyond = &mut self.slots[beyond];
            beyond.neighbours[side_from(beyond.corners, to)] = slot;
            self.links[from].cone = slot;
        }
        for &slot in &self.cone {
            let next = self.links[self.slots[slot].corners[1]].cone;
            self.slots[slot].neighbours[1] = next;
            self.slots[next].neighbours[2] = slot;
        }
        while orphans != END {
            let site = orphans;
            orphans = self.links[site].next_outside;
            if site != apex {
                self.assign(site);
            }
        }
    }

    /// Frees the facets that `apex` sees, finds their horizon, and returns the list of their sites.
    fn remove_visible(&mut self, apex: usize, seen: usize) -> usize {
        let (mut visited, mut orphans) = (self.free.len(), END);
        self.horizon.clear();
        self.slots[seen].is_live = false;
        self.free.push(seen);
        while let Some(&slot) = self.free.get(visited) {
            visited += 1;
            let mut site = core::mem::replace(&mut self.slots[slot].outside, END);
            while site != END {
                let next = core::mem::replace(&mut self.links[site].next_outside, orphans);
                (orphans, site) = (site, next);
            }
            let Slot { corners, neighbours, .. } = self.slots[slot];
            for (side, neighbour) in neighbours.into_iter().enumerate() {
                if !self.slots[neighbour].is_live {
                    continue;
                } else if self.height(neighbour, self.sites[apex]) > 0.0 {
                    self.slots[neighbour].is_live = false;
                    self.free.push(neighbour);
                } else {
                    self.horizon.push([corners[side], corners[(side + 1) % 3], neighbour]);
                }
            }
        }
        orphans
    }

    /// The live facets, numbered afresh.
    fn finish(self) -> Vec<Facet> {
        let live = self.slots.iter().zip(0_u32..).filter(|(slot, _)| slot.is_live);
        // One word sorts faster than a pair: the area, inverted, above the slot.
        let key = |(slot, index): (&Slot, u32)| {
            u64::from(!(slot.plane.normal.length() as f32).to_bits()) << 32 | u64::from(index)
        };
        let mut order = Vec::with_capacity(self.slots.len());
        order.extend(live.map(key));
        order.sort_unstable();
        let mut numbers = vec![0; self.slots.len()];
        for (number, &key) in order.iter().enumerate() {
            numbers[key as u32 as usize] = number;
        }
        let facet = |&key: &u64| {
            let Slot { corners, neighbours, plane, .. } = self.slots[key as u32 as usize];
            let (neighbours, length) = (neighbours.map(|it| numbers[it]), plane.normal.length());
            Facet { corners, neighbours, normal: plane.normal * (1.0 / length), twice_area: length }
        };
        order.iter().map(facet).collect()
    }
}
