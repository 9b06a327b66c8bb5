//! What the three surfaces share in a snapshot: their sides and their materials.

use alloc::vec::Vec;

use super::interior::Solidity;
use crate::codec::{Fault, Sink, Source};
use crate::part::Part;
use crate::shapes::error::ShapeError;

pub fn write_solidity(sink: &mut impl Sink, solidity: Solidity) {
    sink.word(solidity as u32);
}

/// The list is empty if they are all 0.
pub fn write_materials(sink: &mut impl Sink, parts: impl ExactSizeIterator<Item = Part> + Clone) {
    let count = if parts.clone().any(|part| part.material() != 0) { parts.len() } else { 0 };
    sink.list(parts.take(count), |sink, part| sink.word(part.material().into()));
}

pub fn read_solidity(source: &mut Source<'_>) -> Result<Solidity, Fault> {
    let all = [Solidity::Both, Solidity::Front, Solidity::Solid];
    all.get(source.word()? as usize).copied().ok_or("the sides of a surface are of no known kind")
}

pub fn read_material(source: &mut Source<'_>) -> Result<u16, Fault> {
    source.word()?.try_into().map_err(|_| "a material is too large")
}

/// Gives `surface` its saved materials. If either is not valid, that is `fault`.
pub fn read_materials<S>(
    source: &mut Source<'_>,
    surface: Result<S, ShapeError>,
    with_materials: fn(S, Vec<u16>) -> Result<S, ShapeError>,
    fault: Fault,
) -> Result<S, Fault> {
    let (surface, materials) = (surface.map_err(|_| fault)?, source.list(read_material)?);
    if materials.is_empty() {
        Ok(surface)
    } else {
        with_materials(surface, materials).map_err(|_| fault)
    }
}
