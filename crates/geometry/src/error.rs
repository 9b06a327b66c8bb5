//! Why a query has no answer.

/// Why a query has no answer. Shapes that are apart are an answer, never an error.
///
/// A query with one shape calls it A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
// With a tag of one byte, results are copied at odd offsets, which stalls on the stores before.
#[repr(u32)]
pub enum QueryError {
    /// Shape A is not valid, or its [`Support`](crate::Support) gave a point that is not.
    #[error("shape A is empty, or has a negative, NaN or too large size")]
    InvalidShapeA,
    /// Shape B is not valid, or its [`Support`](crate::Support) gave a point that is not.
    #[error("shape B is empty, or has a negative, NaN or too large size")]
    InvalidShapeB,
    /// The pose or sweep of A is not valid.
    #[error("the pose of A has a NaN or too large position, or a rotation not of unit length")]
    InvalidPoseA,
    /// The pose or sweep of B is not valid.
    #[error("the pose of B has a NaN or too large position, or a rotation not of unit length")]
    InvalidPoseB,
    /// The ray is not [valid](crate::Ray::is_valid).
    #[error("the ray is NaN or too large, or has a negative maximum fraction")]
    InvalidRay,
    /// The translation of a cast is NaN or beyond [`MAX_LENGTH`](crate::MAX_LENGTH).
    #[error("the translation is NaN or too large")]
    InvalidTranslation,
    /// The margin of a manifold is negative or NaN.
    #[error("the margin is negative or NaN")]
    InvalidMargin,
    /// The cutoff of a distance query is negative or NaN.
    #[error("the cutoff is negative or NaN")]
    InvalidCutoff,
    /// The maximum fraction is negative or NaN, or above 1 for a time of impact.
    #[error("the maximum fraction is negative, NaN, or beyond the end of a sweep")]
    InvalidMaxFraction,
    /// The encroachment of a cast is not a length.
    #[error("the encroachment is negative, NaN or too large")]
    InvalidEncroachment,
    /// The separation of a time of impact is not a length.
    #[error("the separation is negative, NaN or too large")]
    InvalidSeparation,
    /// The tolerance of a time of impact is not a length.
    #[error("the tolerance is negative, NaN or too large")]
    InvalidTolerance,
    /// The radius of the inner ball is not a length.
    #[error("the radius of the inner ball is negative, NaN or too large")]
    InvalidInnerBall,
    /// Both shapes are meshes, height fields or chains, or both are half-spaces. Neither can be pushed
    /// out of the other.
    #[error("two surfaces answer only overlap and distance")]
    TwoSurfaces,
    /// The query shows a step of the convex algorithms, and a shape has many pieces or no end.
    #[error("this query takes only convex shapes")]
    NotConvex,
    /// The search ended short of its stated tolerance. The shapes may or may not touch.
    #[error("the query did not converge")]
    NotConverged,
    /// A voxel grid has no filled cell to measure a distance to.
    #[error("a voxel grid is empty, so there is no distance to it")]
    EmptyGrid,
}

/// `error`, unless `condition` holds.
#[inline]
pub fn require(condition: bool, error: QueryError) -> Result<(), QueryError> {
    if condition { Ok(()) } else { Err(error) }
}
