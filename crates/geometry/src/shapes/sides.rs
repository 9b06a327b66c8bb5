//! The sides of flat things.

/// The sides from which a triangle in 3D, or a surface, can be hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Sides {
    /// Either side.
    #[default]
    Both,
    /// Only the side from which its vertices run counter-clockwise. For a chain, its right side.
    Front,
}
