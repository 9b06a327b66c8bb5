//! The points of the accepted contacts, by the manifold that each belongs to.
//!
//! A body that rests wholly on a flat part of a level touches it at its own vertices, wherever the
//! seams are. Otherwise its footprint is clipped to the covered facets that share a contact's normal.

use arrayvec::ArrayVec;
use collide8_geometry::internal::codec::feature_word;
use collide8_geometry::internal::math::Vector;
use collide8_geometry::{Feature, FeatureId};
use collide8_scalar::Manifolds;
use collide8_scalar::internal::{CROWDED, PARALLEL};

use super::block::Block;
use super::clip::Clipper;
use super::contact::{Contact, Place};
use super::footprint::{Footprint, unpacked};
use super::points::{Chosen, Point, Points, tags_of};
use super::select::{Accepted, Selection};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors, set_bits};
use crate::midphase::Prepared;
use crate::narrow::composite::limits::MAX_ACCEPTED;

pub const MAX_PATCHES: usize = Manifolds::<3>::MAX;

/// The thickest base of a hull that is clipped here, as a share of the body's reach.
const MAX_THICKNESS: f32 = 1.0 / 16384.0;

/// Contacts with one normal and one material.
pub struct Patch<const D: usize> {
    /// The index of the deepest among the accepted, and a bit for each.
    pub deepest: usize,
    members: u32,
    /// Empty unless its points are known with no reduction.
    pub chosen: Chosen<D>,
}

/// The deepest first. There is room for one too many.
pub type Patches<const D: usize> = ArrayVec<Patch<D>, { MAX_PATCHES + 1 }>;

impl<L: Lanes, const D: usize> Selection<'_, L, D> {
    /// Sorts the accepted contacts into patches. `None` if one is on several materials.
    #[inline(always)]
    pub fn group(&mut self, level: &Prepared<D>, patches: &mut Patches<D>) -> Option<()> {
        if !self.accepted.is_sorted_by(|a, b| a.contact.depth >= b.contact.depth) {
            // Their marks keep their order where depths tie.
            self.accepted.sort_unstable_by(|a, b| {
                b.contact.depth.total_cmp(&a.contact.depth).then(a.mark.cmp(&b.mark))
            });
        }
        if self.body.has_materials && !self.is_on_one_material_each(level) {
            return None;
        }
        for (index, Accepted { contact, .. }) in self.accepted.iter().enumerate() {
            let is_like = |patch: &&mut Patch<D>| {
                let other = &self.accepted[patch.deepest].contact;
                other.normal.dot(contact.normal) >= PARALLEL as f32
                    && self.material(level, other.place) == self.material(level, contact.place)
            };
            match patches.iter_mut().find(is_like) {
                Some(patch) => patch.members |= 1 << index,
                None => patches.push(Patch {
                    deepest: index,
                    members: 1 << index,
                    chosen: Chosen::new(),
                }),
            }
            if patches.is_full() {
                self.merge_nearest(patches);
            }
        }
        Some(())
    }

    fn material(&self, level: &Prepared<D>, place: Place) -> u16 {
        level.part(self.block(place).numbers[place.lane()]).material()
    }

    #[inline(never)]
    fn is_on_one_material_each(&self, level: &Prepared<D>) -> bool {
        self.accepted.iter().all(|Accepted { contact, mark }| {
            let own = self.material(level, contact.place);
            let places = (0..self.blocks.len() * LANES).map(|index| Place(index as u32));
            let mut covered = places.filter(|&it| self.block(it).marks[it.lane()] & mark != 0);
            covered.all(|place| self.material(level, place) == own)
        })
    }

    /// Of the two patches with the nearest normals, the shallower joins the other or gives way.
    #[cold]
    fn merge_nearest(&self, patches: &mut Patches<D>) {
        let normal = |patch: usize| self.accepted[patches[patch].deepest].contact.normal;
        let pairs =
            (1..patches.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let cosines = pairs.map(|(a, b)| (normal(a).dot(normal(b)), a, b));
        if let Some((cosine, deeper, shallower)) =
            cosines.reduce(|a, b| if b.0 > a.0 { b } else { a })
        {
            let members = patches.remove(shallower).members;
            patches[deeper].members |= if cosine >= CROWDED as f32 { members } else { 0 };
        }
    }

    /// Finds the points of each patch. `None` if the general filter is needed.
    #[inline(always)]
    pub fn find_points(&self, patches: &mut Patches<D>, points: &mut Points<D>) -> Option<()> {
        L::enter(
            #[inline(always)]
            || {
                let mut resting = [(Feature::Vertex(0), 0_u8); MAX_ACCEPTED];
                let mut pending = 0_u32;
                for (number, patch) in patches.iter().enumerate() {
                    for index in set_bits(patch.members) {
                        let normal = self.accepted[index].contact.normal;
                        let feature = self.body.core.resting_feature::<L>(normal);
                        resting[index] = (feature, number as u8);
                        pending |= u32::from(!matches!(feature, Feature::Vertex(_))) << index;
                    }
                }
                // Contacts with one footprint share a pass, each in the lanes of its own facets.
                let spare = &mut ArrayVec::new();
                while let Some(first) = set_bits(pending).next() {
                    let (feature, mut clipped) = (resting[first].0, 0_u32);
                    let footprint = self.body.core.footprint(feature, spare);
                    for index in set_bits(pending).filter(|&index| resting[index].0 == feature) {
                        let number = usize::from(resting[index].1);
                        let (contact, patch) =
                            (&self.accepted[index].contact, &mut patches[number]);
                        let rests = contact.witness.is_none()
                            && self.rests_wholly(contact, &footprint, (number, patch), points);
                        pending &= !(1 << index);
                        clipped |= u32::from(!rests) << index;
                    }
                    // Clipping takes a base for flat.
                    (clipped == 0 || footprint.thickness <= MAX_THICKNESS * self.body.reach)
                        .then_some(())?;
                    for (index, block) in self.blocks.iter().enumerate().filter(|_| clipped != 0) {
                        let (mut wanted, mut normal, mut numbers) =
                            (0, Vectors::zero(), Ints::splat(0));
                        for member in set_bits(clipped) {
                            let accepted = &self.accepted[member];
                            let shares = sharing::<L, D>(block, accepted) & !wanted;
                            let own = Vectors::splat(accepted.contact.normal.0);
                            normal = Vectors::select(Mask::from_bits(shares), own, normal);
                            numbers = Mask::<L>::from_bits(shares)
                                .select_ints(u32::from(resting[member].1), numbers);
                            wanted |= shares;
                        }
                        if wanted != 0 {
                            let (tags, limit) =
                                (tags_of(index, numbers), self.body.margin + self.body.radius);
                            Clipper { facets: &block.facets, wanted, normal, tags, limit, points }
                                .clip(&footprint)?;
                        }
                    }
                }
                Some(())
            },
        )
    }

    /// Whether all the vertices within the margin are on the plane of a face. They are then its points.
    #[inline(always)]
    fn rests_wholly(
        &self,
        &Contact { place, normal, .. }: &Contact<D>,
        footprint: &Footprint<'_, D>,
        (number, patch): (usize, &mut Patch<D>),
        points: &mut Points<D>,
    ) -> bool {
        let plane = self.block(place).facets.corners[0].lane(place.lane()).dot(normal);
        // Few vertices need no reduction. More go to the list, where clipping would only repeat them.
        let is_direct = patch.members.is_power_of_two() && footprint.corners.len() <= 2 * (D - 1);
        for corner in footprint.corners {
            let (on_core, vertex, _) = unpacked::<D>(corner);
            let separation = on_core.dot(normal) - plane;
            if separation - self.body.radius > self.body.margin {
                continue;
            }
            let Some(place) = self.holder_of(on_core - normal * separation, normal, plane) else {
                patch.chosen.clear();
                return false;
            };
            let point = Point { on_core, separation, id: vertex_word(vertex), place };
            if is_direct { patch.chosen.push(point) } else { points.push(number, &point) }
        }
        true
    }

    /// The first facet that holds a point, and does not rise above that `height` along `normal`. It need
    /// not touch the body, whose sides may lean inwards from a sunk foot.
    #[inline(always)]
    fn holder_of(&self, point: Vector<D>, normal: Vector<D>, height: f32) -> Option<Place> {
        for (index, Block { facets, present, .. }) in self.blocks.iter().enumerate() {
            let top = facets.load::<L>().height(Vectors::splat(normal.0));
            let holds = top.le(Floats::new(facets.tolerance) + height) & facets.hold(point, 0.0);
            if let Some(lane) = set_bits(holds.bits() & present).next() {
                return Some(Place::new(index, lane));
            }
        }
        None
    }

    /// The point that has the depth of a contact.
    #[inline(always)]
    pub fn deepest_point(
        &self,
        &Contact { place, normal, depth, witness }: &Contact<D>,
    ) -> Point<D> {
        let (separation, (vertex, lowest)) =
            (self.body.radius - depth, self.body.core.support::<L>(-normal));
        let on_core = witness.map_or(lowest, |witness| witness + normal * separation);
        let is_vertex = (on_core - lowest).length() <= 4.0 * self.tolerance(place);
        let crossing = feature_word(FeatureId::new(Feature::Edge(0), Feature::Edge(0)));
        Point {
            on_core,
            separation,
            id: if is_vertex { vertex_word(vertex) } else { crossing },
            place,
        }
    }
}

#[inline(always)]
fn vertex_word(vertex: u32) -> u32 {
    feature_word(FeatureId::new(Feature::Face(0), Feature::Vertex(vertex)))
}

/// The facets that a contact covers, and whose faces or own contacts may have its normal.
#[inline(always)]
fn sharing<L: Lanes, const D: usize>(block: &Block<D>, accepted: &Accepted<D>) -> u8 {
    let normal = Vectors::<L, D>::splat(accepted.contact.normal.0);
    let (of_own, of_face) =
        (block.own.normal.load().dot(normal), block.facets.front.load().dot(normal).abs());
    let is_parallel = of_own.ge(PARALLEL as f32) | of_face.ge(PARALLEL as f32);
    let is_bare = (Ints::<L>::new(block.marks) & accepted.mark).eq(0);
    (is_parallel.bits() | block.own.bounds) & !is_bare.bits()
}
