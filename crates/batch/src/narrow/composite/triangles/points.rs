//! The manifolds of the accepted contacts.
//!
//! A body that rests wholly on a flat part of a level touches it at its own vertices, wherever the
//! seams are. Otherwise its footprint is clipped to the covered triangles that share its normal.

use arrayvec::ArrayVec;
use collide8_geometry::internal::math::{Real, Wide};
use collide8_geometry::internal::shapes::ShapeView;
use collide8_geometry::{Feature, FeatureId, Part};
use collide8_scalar::Manifolds;
use collide8_scalar::internal::{ContactPoint, Heading, Output, PARALLEL, Reducer, contact_id};

use super::Point;
use super::block::Block;
use super::body::{Body, LaneCore};
use super::clip::Clipped;
use super::contact::Contact;
use super::select::{Accepted, Place, Selection};
use crate::lanes::{Floats, Ints, LANES, Lanes, Mask, Vectors, set_bits};

/// Among more triangles than this, the small ones are clipped only at the outline of the patch.
const FEW: u32 = 16;
/// A triangle is small if it spans less than this share of the body's reach.
const SMALL: f32 = 0.25;

/// Takes the points of one accepted contact.
struct Patch<'p, 'b> {
    body: &'b Body<'b>,
    surface: ShapeView<'b, 3>,
    reducer: &'p mut Reducer<3>,
    accepted: Accepted,
    /// The normal in the world's axes.
    normal: Wide<3>,
    tolerance: f32,
    /// Whether a point with the contact's depth has come.
    has_deepest: bool,
}

impl Patch<'_, '_> {
    /// Adds a point of the triangle in a lane of `block`.
    fn add(&mut self, block: &Block, Clipped { lane, point, separation, id }: Clipped) {
        let (&Body { radius, reach, .. }, depth) = (self.body, self.accepted.contact.depth);
        let mut separation = (separation - radius).greater(-depth);
        if !self.has_deepest && separation <= self.tolerance - depth {
            (separation, self.has_deepest) = (-depth, true);
        }
        let (number, separation) = (block.numbers[lane % LANES], f64::from(separation));
        let parts = [self.surface.part(number), Part::WHOLE];
        let heading = Heading { normal: self.normal, parts, spacing: f64::from(1e-3 * reach) };
        let middle = self.body.to_world(point) + self.normal * (0.5 * separation);
        self.reducer.add(
            &heading,
            ContactPoint { middle, separation, id: contact_id::<3>(id, [number, 0]) },
        );
    }
}

impl<L: Lanes> Selection<'_, L> {
    /// Replaces `manifolds`. `None` if the general filter is needed.
    pub fn write(
        &mut self,
        surface: ShapeView<'_, 3>,
        output: &Output<3>,
        manifolds: &mut Manifolds<3>,
    ) -> Option<()> {
        let (body, mut reducer) = (self.body, Reducer::default());
        for index in 0..self.accepted.len() {
            let accepted @ Accepted { place, contact, .. } = self.accepted[index];
            let (block, lane) = (self.block(place), place.lane());
            let normal = match contact.witness {
                Some(_) => body.to_world(contact.normal),
                None => body.level_to_world(block.level_front.lane(lane) * block.side(lane)),
            };
            let tolerance = block.tolerance[lane];
            let patch = &mut Patch {
                body,
                surface,
                reducer: &mut reducer,
                accepted,
                normal,
                tolerance,
                has_deepest: false,
            };
            if !matches!(body.lanes, LaneCore::Point(_)) {
                self.footprint.aim::<L>(body, contact.normal);
                if contact.witness.is_some() || !self.add_vertices(patch) {
                    self.add_clipped(patch)?;
                }
            }
            if !patch.has_deepest {
                patch.add(self.block(place), self.deepest_point(&accepted));
            }
        }
        reducer.finish(output, manifolds);
        Some(())
    }

    fn deepest_point(&self, Accepted { place, contact, .. }: &Accepted) -> Clipped {
        let (lane, separation) = (place.lane(), self.body.radius - contact.depth);
        let (point, id) = contact.witness.unwrap_or_else(|| {
            let (vertex, lowest) = self.lowest_vertex(contact.normal);
            (
                lowest - contact.normal * separation,
                FeatureId::new(Feature::Face(0), Feature::Vertex(vertex)),
            )
        });
        Clipped { lane, point, separation, id }
    }

    /// Adds the vertices within the margin that are on the plane of a face. Returns whether all are on
    /// triangles of one material, so that there are no other points.
    fn add_vertices(&self, patch: &mut Patch<'_, '_>) -> bool {
        let (Accepted { place, contact: Contact { normal, .. }, mark }, body) =
            (patch.accepted, self.body);
        let plane = self.block(place).corners[0].lane(place.lane()).dot(normal);
        let material =
            |block: &Block, lane: usize| patch.surface.part(block.numbers[lane % LANES]).material();
        let own = material(self.block(place), place.lane());
        let mut is_whole = self.blocks.iter().all(|block| {
            (0..LANES).all(|lane| block.marks[lane] & mark == 0 || material(block, lane) == own)
        });
        for corner in &self.footprint.corners {
            let separation = corner.point.dot(normal) - plane;
            if separation - body.radius > body.margin {
                continue;
            }
            let point = corner.point - normal * separation;
            let id = FeatureId::new(Feature::Face(0), Feature::Vertex(corner.vertex));
            match self.holder_of(point, normal, plane) {
                Some(holder) => patch.add(
                    self.block(holder),
                    Clipped { lane: holder.lane(), point, separation, id },
                ),
                None => is_whole = false,
            }
        }
        is_whole
    }

    /// The first triangle that holds a point, and does not rise above that `height` along `normal`. It need
    /// not touch the body, whose sides may lean inwards from a sunk foot.
    #[inline(always)]
    fn holder_of(&self, point: Point, normal: Point, height: f32) -> Option<Place> {
        L::enter(
            #[inline(always)]
            || {
                for (index, block) in self.blocks.iter().enumerate() {
                    let facets = block.facets::<L>();
                    let is_flush =
                        facets.height(Vectors::splat(normal.0)).le(facets.tolerance + height);
                    let holds = is_flush & facets.hold(Vectors::splat(point.0), facets.tolerance);
                    if let Some(lane) = set_bits(holds.bits() & block.present).next() {
                        return Some(Place::new(index, lane));
                    }
                }
                None
            },
        )
    }

    /// Adds the corners of the footprint's overlap with the covered triangles that share the normal.
    fn add_clipped(&self, patch: &mut Patch<'_, '_>) -> Option<()> {
        let (accepted, limit) = (patch.accepted, self.body.margin + self.body.radius);
        L::enter(
            #[inline(always)]
            || {
                let mut count = 0;
                for block in &*self.blocks {
                    count += sharing::<L>(block, &accepted).bits().count_ones();
                }
                let outline = if count > FEW { Some(self.outline(&accepted)) } else { None };
                for (index, block) in self.blocks.iter().enumerate() {
                    let mut wanted = sharing::<L>(block, &accepted).bits();
                    if let Some(outline) = &outline {
                        let on_outline = outline.iter().filter(|place| place.block() == index);
                        wanted &= on_outline.fold(!self.small(block).bits(), |kept, place| {
                            kept | 1 << place.lane()
                        });
                    }
                    if wanted == 0 {
                        continue;
                    } else if accepted.contact.witness.is_some()
                        && self.footprint.lies_along::<L>(&block.facets(), wanted)
                    {
                        return None;
                    }
                    self.footprint
                        .clip::<L>(block, wanted, limit, &mut |point| patch.add(block, point));
                }
                Some(())
            },
        )
    }

    #[inline(always)]
    fn small(&self, block: &Block) -> Mask<L> {
        let [ab, bc, ca] = block.facets::<L>().edges();
        ab.abs().greater(bc.abs()).greater(ca.abs()).largest_component().lt(SMALL * self.body.reach)
    }

    /// The contact's own triangle, and the outermost small ones that share its normal in eight directions.
    #[inline(never)]
    fn outline(&self, accepted: &Accepted) -> ArrayVec<Place, 9> {
        let normal = accepted.contact.normal;
        let u = normal.cross(Point::along(if normal[2].abs() < 0.7 { 2 } else { 0 }, 1.0));
        let v = normal.cross(u);
        let ways = [u, -u, v, -v, u + v, -u - v, u - v, v - u];
        L::enter(
            #[inline(always)]
            || {
                let mut best = [(Floats::<L>::splat(f32::NEG_INFINITY), Ints::<L>::splat(0)); 8];
                for (index, block) in self.blocks.iter().enumerate() {
                    let is_wanted = sharing::<L>(block, accepted) & self.small(block);
                    if !is_wanted.any() {
                        continue;
                    }
                    let [a, b, c] = block.facets::<L>().corners;
                    let middle = (a + b + c).nan_where(!is_wanted);
                    for (way, (heights, indices)) in ways.iter().zip(&mut best) {
                        let height = middle.dot(Vectors::splat(way.0));
                        *indices = height.gt(*heights).select_ints(index as u32, *indices);
                        *heights = height.greater(*heights);
                    }
                }
                let mut places = ArrayVec::new();
                places.push(accepted.place);
                for (heights, indices) in best {
                    let lane = heights.lane_of_greatest();
                    places.push(Place::new(indices.lane(lane) as usize, lane));
                }
                places
            },
        )
    }
}

/// The triangles that a contact covers and whose own contacts have its normal.
#[inline(always)]
fn sharing<L: Lanes>(block: &Block, accepted: &Accepted) -> Mask<L> {
    let is_parallel =
        block.normal.load().dot(Vectors::splat(accepted.contact.normal.0)).ge(PARALLEL as f32);
    is_parallel & !(Ints::new(block.marks) & accepted.mark).eq(0)
}
