//! Rays at a mesh: alone, as a stream, or in packets where neighbours in a list share an origin.

use arrayvec::ArrayVec;
use collide8_geometry::Ray;

use super::mesh::Mesh;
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
        given: &[Ray<D>],
        ray: impl Fn(usize) -> Option<Ray<3>>,
        mut answer: impl FnMut(usize, Found<3>),
    ) {
        for (given, first) in given.chunks(RAYS_IN_A_RUN).zip((0..).step_by(RAYS_IN_A_RUN)) {
            let (ray, answer) = (&ray, &mut answer);
            set.run(CastRays { mesh: self, goal, given, first, ray, answer });
        }
    }
}

impl RayTarget<3> for Mesh {
    type LeafRay = ShearedRay;
    const BY_SLOT: bool = false;

    #[inline(always)]
    fn tree(&self) -> (&Tree<3>, Option<[f32; 3]>) {
        let (tree, _, scale) = self.parts();
        (tree, scale)
    }

    #[inline(always)]
    fn leaf_ray(&self, ray: &Ray<3>) -> ShearedRay {
        ShearedRay::new(ray, self.geometry.scale())
    }

    #[inline(always)]
    fn prefetch(&self, leaf: u32) {
        prefetch_item(self.parts().1, leaf as usize);
    }

    #[inline(always)]
    fn cull_leaf<L: Lanes>(&self, ray: &ShearedRay, leaf: u32, limit: f32) -> u16 {
        ray.cull::<L>(&self.parts().1[leaf as usize], limit)
    }

    #[inline(always)]
    fn intersect_leaf(&self, ray: &ShearedRay, leaf: u32, candidates: u16, best: &mut Best<3>) {
        intersect(&self.geometry, &self.parts().1[leaf as usize], &ray.ray, candidates, best);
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
struct CastRays<'a, R, A, const D: usize> {
    mesh: &'a Mesh,
    goal: CastGoal,
    given: &'a [Ray<D>],
    first: usize,
    ray: &'a R,
    answer: &'a mut A,
}

/// The places in their run of the rays that go in no packet.
type Incoherent = ArrayVec<u16, RAYS_IN_A_RUN>;

impl<R, A, const D: usize> Task for CastRays<'_, R, A, D>
where
    R: Fn(usize) -> Option<Ray<3>>,
    A: FnMut(usize, Found<3>),
{
    type Output = ();

    fn run<L: Lanes>(mut self) {
        let (mut incoherent, mut start) = (Incoherent::new(), 0);
        let origin = |ray: &Ray<D>| ray.origin().map(f32::to_bits);
        for fan in self.given.chunk_by(|one, next| origin(one) == origin(next)) {
            let places = start..start + fan.len() as u16;
            start = places.end;
            // Which hit comes first depends on the order of a search, and in a packet that is shared.
            if fan.len() >= ray_packet::FEWEST_RAYS && self.goal == CastGoal::Closest {
                self.cast_fan::<L>(places, &mut incoherent);
            } else {
                incoherent.extend(places);
            }
        }
        let Self { mesh, goal, first, ray, answer, .. } = self;
        let number = |at: usize| first + usize::from(incoherent[at]);
        L::enter(
            #[inline(always)]
            || {
                cast_many::<L, _, 3>(
                    mesh,
                    goal,
                    incoherent.len(),
                    #[inline(always)]
                    |at| ray(number(at)),
                    #[inline(always)]
                    |at, found| answer(number(at), found),
                );
            },
        );
    }
}

impl<R, A, const D: usize> CastRays<'_, R, A, D>
where
    R: Fn(usize) -> Option<Ray<3>>,
    A: FnMut(usize, Found<3>),
{
    /// Casts rays from one origin, in a packet for each octant of their directions.
    #[inline(never)]
    fn cast_fan<L: Lanes>(&mut self, places: core::ops::Range<u16>, incoherent: &mut Incoherent) {
        let mut packets = [RayPacket::EMPTY; 8];
        for place in places {
            let Some(ray) = (self.ray)(self.first + usize::from(place)) else { continue };
            let [x, y, z] = ray.translation().map(|step| usize::from(step.is_sign_negative()));
            let packet = &mut packets[x | y << 1 | z << 2];
            packet.push(place, &ray);
            if packet.is_full() {
                self.cast_packet::<L>(packet, incoherent);
            }
        }
        for packet in packets.iter_mut().filter(|packet| !packet.places().is_empty()) {
            self.cast_packet::<L>(packet, incoherent);
        }
    }

    #[inline(never)]
    fn cast_packet<L: Lanes>(&mut self, packet: &mut RayPacket, incoherent: &mut Incoherent) {
        let Self { mesh, first, ref mut answer, .. } = *self;
        let is_cast = packet.cast::<L>(
            mesh,
            #[inline(always)]
            |place, found| answer(first + usize::from(place), found),
        );
        if !is_cast {
            incoherent.extend(packet.places().iter().copied());
        }
        packet.clear();
    }
}
