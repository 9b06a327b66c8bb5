//! Why a shape cannot be made, scaled or edited.

/// Why some data makes no mesh, height field, chain, compound or grid, or why a shape cannot be scaled
/// or edited. Each names the first element at fault, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ShapeError {
    /// There would be nothing to collide with.
    #[error("the shape needs at least one triangle, cell, segment or child")]
    Empty,
    /// There are more pieces than a [`Part`](crate::Part) can name.
    #[error("the shape takes at most {limit} pieces")]
    #[non_exhaustive]
    TooManyPieces { limit: usize },
    /// A coordinate is NaN, infinite or beyond [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error("vertex {vertex} has a coordinate that is not a number between -1e18 and 1e18")]
    #[non_exhaustive]
    InvalidVertex { vertex: usize },
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} names vertex {vertex}, but there are {len} vertices")]
    #[non_exhaustive]
    VertexOutOfRange { triangle: usize, vertex: u32, len: usize },
    /// A scale is zero, subnormal or not finite, or takes a vertex out of range.
    #[error("the scale along axis {axis} is zero, NaN, too small or too large")]
    #[non_exhaustive]
    InvalidScale { axis: usize },
    /// A height is NaN, infinite or beyond [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error("the height in row {row}, column {column} is not a number between -1e18 and 1e18")]
    #[non_exhaustive]
    InvalidHeight { row: usize, column: usize },
    /// A row of heights is not as long as the first.
    #[error("row {row} has {len} heights, but row 0 has {expected}")]
    #[non_exhaustive]
    RaggedRow { row: usize, len: usize, expected: usize },
    /// A size of a cell is not positive, or takes the shape out of range. Those of a field are x and z.
    #[error("entry {index} of the cell size is zero, negative, NaN, too small or too large")]
    #[non_exhaustive]
    InvalidCellSize { index: usize },
    /// A hole names a cell that does not exist.
    #[error("there is no cell in row {row}, column {column} to make a hole of")]
    #[non_exhaustive]
    HoleOutOfRange { row: u32, column: u32 },
    /// There is not one material for each triangle, cell or segment.
    #[error("there are {len} materials, but {expected} are needed")]
    #[non_exhaustive]
    WrongMaterialCount { len: usize, expected: usize },
    /// The shape of a child is not valid.
    #[error("child {child} has a negative, NaN or too large size")]
    #[non_exhaustive]
    InvalidChildShape { child: usize },
    /// The pose of a child is not valid, or takes it out of range.
    #[error("child {child} has a NaN or too large position, or a rotation not of unit length")]
    #[non_exhaustive]
    InvalidChildPose { child: usize },
    /// A child is a compound that is already as deep as compounds go.
    #[error("child {child} nests compounds more than {limit} deep")]
    #[non_exhaustive]
    NestedTooDeeply { child: usize, limit: usize },
    /// A mesh that is to be solid has a gap or a T-junction at this edge, or a triangle beside it
    /// that winds the other way.
    #[error(
        "the mesh is not closed: no triangle runs back along the edge of triangle {triangle} from vertex {} to vertex {}",
        vertices[0],
        vertices[1]
    )]
    #[non_exhaustive]
    OpenEdge { triangle: usize, vertices: [u32; 2] },
    /// A chain that is to be solid does not end where it starts.
    #[error("the chain is not closed: no segment leads from vertex {last} back to vertex 0")]
    #[non_exhaustive]
    OpenChain { last: usize },
    /// A mesh has more vertices than its indices can name.
    #[error("a mesh takes at most {limit} vertices")]
    #[non_exhaustive]
    TooManyVertices { limit: usize },
    /// A shape that is to be scaled is not valid.
    #[error("the shape has a negative, NaN or too large size")]
    InvalidShape,
    /// The scales differ in size across a radius, which would not stay round.
    #[error(
        "the shape is round, so it must be scaled by the same size along each axis of its radius"
    )]
    UnevenScale,
    /// The same for a child of a compound.
    #[error(
        "child {child} is round, so it must be scaled by the same size along each axis of its radius"
    )]
    #[non_exhaustive]
    UnevenChildScale { child: usize },
    /// The shape is a height field, a chain or a voxel grid.
    #[error(
        "a height field, chain or voxel grid cannot be scaled; make it again from scaled numbers"
    )]
    NotScalable,
    /// An edit names a cell that is outside its grid.
    #[error("edit {edit} names cell {at} along axis {axis}, but the grid has {len}")]
    #[non_exhaustive]
    CellOutOfRange { edit: usize, axis: usize, at: u32, len: u32 },
    /// An edit names a sample that does not exist.
    #[error("there is no sample in row {row}, column {column}")]
    #[non_exhaustive]
    SampleOutOfRange { row: u32, column: u32 },
    /// The shape whose cells are to be set has none.
    #[error("the shape is not a voxel grid")]
    NotAVoxelGrid,
    /// The shape whose heights or holes are to be set has none.
    #[error("the shape is not a height field")]
    NotAHeightField,
}
