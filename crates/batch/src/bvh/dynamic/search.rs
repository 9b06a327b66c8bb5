//! Searching a dynamic tree, with its list of unbounded boxes.

use core::ops::ControlFlow::{self, Continue};

use collide8_geometry::Aabb;
use collide8_scalar::aabb;

use super::DynamicTree;
use crate::bvh::probe::Region;
use crate::bvh::seeker::{Candidate, Seeker, TestOne, search_alone};
use crate::bvh::wavefront::{TestMany, search_together};
use crate::lanes::{InstructionSet, Lanes, Task};
use crate::precompiled;

impl<const D: usize> DynamicTree<D> {
    /// For each of the numbered `regions`, visits its number with that of each box that it meets.
    /// Boxes on none of a region's layers may be left out.
    pub fn meet(
        &self,
        set: InstructionSet,
        regions: impl Iterator<Item = (u32, Aabb<D>, u64)>,
        visit: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.is_empty() { Continue(()) } else { set.run(Meet { tree: self, regions, visit }) }
    }

    /// Has `test` take each box within a seeker's limit, those of nearer branches first.
    pub fn search_alone(
        &self,
        set: InstructionSet,
        seeker: &mut Seeker<D>,
        test: &mut TestOne<'_, D>,
    ) {
        precompiled!(|own: &DynamicTree<D>,
                      set: InstructionSet,
                      seeker: &mut Seeker<D>,
                      test: &mut TestOne<'_, D>| {
            if !own.headers.is_empty() {
                search_alone(set, &own.tree, seeker, test);
            }
            for (number, aabb) in &own.unbounded {
                if let Some(measure) = seeker.measure(aabb) {
                    test(Candidate::new(0, *number, measure), seeker);
                }
            }
        })(self, set, seeker, test);
    }

    /// The same for seekers of one kind, whose candidates come in lists.
    pub fn search_together(
        &self,
        set: InstructionSet,
        seekers: &mut [Seeker<D>],
        test: &mut TestMany<'_, D>,
    ) {
        precompiled!(|own: &DynamicTree<D>,
                      set: InstructionSet,
                      seekers: &mut [Seeker<D>],
                      test: &mut TestMany<'_, D>| {
            search_together(set, (&own.tree, &own.unbounded), seekers, test);
        })(self, set, seekers, test);
    }
}

/// Searches for many regions, which spares each a call into the lanes.
struct Meet<'a, const D: usize, S, V> {
    tree: &'a DynamicTree<D>,
    regions: S,
    visit: V,
}

impl<const D: usize, S, V> Task for Meet<'_, D, S, V>
where
    S: Iterator<Item = (u32, Aabb<D>, u64)>,
    V: FnMut(u32, u32) -> ControlFlow<()>,
{
    type Output = ControlFlow<()>;

    fn run<L: Lanes>(self) -> ControlFlow<()> {
        let Self { tree: DynamicTree { tree, headers, unbounded, .. }, regions, mut visit } = self;
        let all_layers = headers.first().map_or(0, |root| root.layers);
        L::enter(
            #[inline(always)]
            || {
                for (number, region, wanted) in regions {
                    if region.is_valid() && all_layers & wanted != 0 {
                        tree.walk_some_in(
                            &Region::<L, D>::unscaled(&region),
                            #[inline(always)]
                            |node| headers[node as usize].layers & wanted != 0,
                            #[inline(always)]
                            |found| visit(number, found),
                        )?;
                    }
                    for (found, aabb) in unbounded {
                        if aabb::overlap(aabb, &region) {
                            visit(number, *found)?;
                        }
                    }
                }
                Continue(())
            },
        )
    }
}
