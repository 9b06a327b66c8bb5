//! Rays at a mesh: alone, as a stream, or in packets where neighbours in a list share an origin.

use core::ops::Range;

use arrayvec::ArrayVec;
use collide8_geometry::Ray;
use collide8_geometry::internal::math::resized;

use super::mesh::{Mesh, Parts};
use super::ray_packet::{self, RayPacket};
use super::sheared_ray::ShearedRay;
use super::triangle_hit::intersect;
use crate::bvh::{Best, CastGoal, Found, RayTarget, Tree, cast_many};
use crate::lanes::{InstructionSet, Lanes, Task, prefetch_item};

/// How many rays are dealt out to packets and the stream at a time.
const RAYS_IN_A_RUN: usize = 1024;

impl Mesh {
    /// The triangle that a valid ray hits, and the hit.
    pub fn cast_ray(&self, set: InstructionSet, ray: &Ray<3>, goal: CastGoal) -> Found<3> {
        set.run(CastRay { mesh: self, ray, goal })
    }

    /// As [`Prepared::cast_rays`](super::Prepared::cast_rays).
    pub fn cast_rays<const D: usize>(
        &self,
        set: InstructionSet,
        goal: CastGoal,
        rays: &[Ray<D>],
        answer: impl Fn(usize, Found<3>),
    ) {
        for (rays, first) in rays.chunks(RAYS_IN_A_RUN).zip((0..).step_by(RAYS_IN_A_RUN)) {
            set.run(CastRays { mesh: self, goal, rays, first, answer: &answer });
        }
    }
}

/// The same ray, for code that knows `D` to be 3.
#[inline(always)]
pub fn spatial<const D: usize>(ray: &Ray<D>) -> Ray<3> {
    Ray::new(resized(ray.origin()), resized(ray.translation()))
        .with_max_fraction(ray.max_fraction())
}

impl RayTarget<3> for Mesh {
    type LeafRay = ShearedRay;
    const BY_SLOT: bool = false;

    #[inline(always)]
    fn tree(&self) -> (&Tree<3>, Option<[f32; 3]>) {
        let Parts { tree, scale, .. } = self.parts();
        (tree, scale)
    }

    #[inline(always)]
    fn leaf_ray(&self, ray: &Ray<3>) -> ShearedRay {
        ShearedRay::new(ray, self.geometry.scale())
    }

    #[inline(always)]
    fn prefetch(&self, leaf: u32) {
        prefetch_item(self.parts().packets, leaf as usize);
    }

    #[inline(always)]
    fn cull_leaf<L: Lanes>(&self, ray: &ShearedRay, leaf: u32, limit: f32) -> u16 {
        ray.cull::<L>(&self.parts().packets[leaf as usize], limit)
    }

    #[inline(always)]
    fn intersect_leaf(&self, ray: &ShearedRay, leaf: u32, candidates: u16, best: &mut Best<3>) {
        intersect(&self.geometry, &self.parts().packets[leaf as usize], &ray.ray, candidates, best);
    }
}

struct CastRay<'a> {
    mesh: &'a Mesh,
    ray: &'a Ray<3>,
    goal: CastGoal,
}

impl Task for CastRay<'_> {
    type Output = Found<3>;

    fn run<L: Lanes>(self) -> Found<3> {
        L::enter(
            #[inline(always)]
            || self.mesh.cast_one::<L>(self.ray, self.goal),
        )
    }
}

/// A run of rays, whose numbers start at `first`.
struct CastRays<'a, A, const D: usize> {
    mesh: &'a Mesh,
    goal: CastGoal,
    rays: &'a [Ray<D>],
    first: usize,
    answer: &'a A,
}

/// The places in their run of the rays that go in no packet.
type Incoherent = ArrayVec<u16, RAYS_IN_A_RUN>;

impl<A: Fn(usize, Found<3>), const D: usize> Task for CastRays<'_, A, D> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let (mut incoherent, mut start) = (Incoherent::new(), 0);
        let share_origin = |one: &Ray<D>, next: &Ray<D>| {
            (0..D).fold(0, |bits, k| bits | one.origin()[k].to_bits() ^ next.origin()[k].to_bits())
                == 0
        };
        for fan in self.rays.chunk_by(share_origin) {
            let places = start..start + fan.len() as u16;
            start = places.end;
            // Which hit comes first depends on the order of a search, and in a packet that is shared.
            if fan.len() >= ray_packet::FEWEST_RAYS && self.goal == CastGoal::Closest {
                self.cast_fan::<L>(places, &mut incoherent);
            } else {
                places.for_each(|place| incoherent.push(place));
            }
        }
        L::enter(
            #[inline(always)]
            || {
                cast_many::<L, _, 3>(
                    self.mesh,
                    self.goal,
                    incoherent.len(),
                    #[inline(always)]
                    |at| self.ray(incoherent[at]),
                    #[inline(always)]
                    |at, found| (*self.answer)(self.first + usize::from(incoherent[at]), found),
                );
            },
        );
    }
}

impl<A: Fn(usize, Found<3>), const D: usize> CastRays<'_, A, D> {
    #[inline(always)]
    fn ray(&self, place: u16) -> Option<Ray<3>> {
        let ray = &self.rays[usize::from(place)];
        (ray.max_fraction() >= 0.0).then_some(spatial(ray))
    }

    /// Casts rays from one origin, in a packet for each octant of their directions.
    #[inline(never)]
    fn cast_fan<L: Lanes>(&self, places: Range<u16>, incoherent: &mut Incoherent) {
        let mut packets = [RayPacket::EMPTY; 8];
        let (mut rest, origin) =
            (places.clone(), resized(self.rays[usize::from(places.start)].origin()));
        while let Some(full) = self.fill(&mut packets, &mut rest) {
            self.cast_packet::<L>(&mut packets[full], origin, incoherent);
        }
        for packet in packets.iter_mut().filter(|packet| !packet.places().is_empty()) {
            self.cast_packet::<L>(packet, origin, incoherent);
        }
    }

    /// Deals rays out until a packet is full, and says which.
    #[inline(always)]
    fn fill(&self, packets: &mut [RayPacket; 8], places: &mut Range<u16>) -> Option<usize> {
        for place in places {
            let Some(ray) = self.ray(place) else { continue };
            let sign = |k: usize| usize::from(ray.translation()[k].is_sign_negative()) << k;
            let octant = sign(0) | sign(1) | sign(2);
            packets[octant].push(place, &ray);
            if packets[octant].is_full() {
                return Some(octant);
            }
        }
        None
    }

    #[inline(never)]
    fn cast_packet<L: Lanes>(
        &self,
        packet: &mut RayPacket,
        origin: [f32; 3],
        incoherent: &mut Incoherent,
    ) {
        let is_cast = packet.cast::<L>(
            self.mesh,
            origin,
            #[inline(always)]
            |place, found| (*self.answer)(self.first + usize::from(place), found),
        );
        if !is_cast {
            incoherent.extend(packet.places().iter().copied());
        }
        packet.clear();
    }
}
