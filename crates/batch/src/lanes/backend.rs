//! The operations that an instruction set must supply.

use bytemuck::Pod;

/// How many things a kernel tests at once.
pub const LANES: usize = 8;

/// One instruction set's eight-lane operations. Each gives the same bits on all of them, except
/// for the sign and payload of a NaN that arithmetic makes.
///
/// Kernels use these through the typed wrappers in [`numbers`](super::numbers).
pub trait Lanes: Copy + Send + Sync + 'static {
    /// Eight 32-bit lanes: floats, integers, or a mask of all ones and all zeros.
    type Raw: Pod;

    /// Runs `body` as a function of its own that is compiled for this instruction set.
    fn enter<R>(body: impl FnOnce() -> R) -> R;

    fn add(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn sub(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn mul(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn div(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn sqrt(a: Self::Raw) -> Self::Raw;
    /// `if a < b { a } else { b }`
    fn lesser(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// `if a > b { a } else { b }`
    fn greater(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn lt(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn le(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn eq(a: Self::Raw, b: Self::Raw) -> Self::Raw;

    fn and(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn or(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn xor(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn select(mask: Self::Raw, yes: Self::Raw, no: Self::Raw) -> Self::Raw;
    /// The top bit of each lane, with lane 0 lowest.
    fn bits(mask: Self::Raw) -> u8;

    fn int_add(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn int_sub(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn int_mul(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn int_eq(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Of unsigned integers.
    fn int_lesser(a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Zeros come in, so a shift by 32 or more leaves zero.
    fn shift_left(a: Self::Raw, by: u32) -> Self::Raw;
    /// The same, to the right.
    fn shift_right(a: Self::Raw, by: u32) -> Self::Raw;
    /// Floats from 0 to 2^31, exclusive, rounded down to integers.
    fn truncate(a: Self::Raw) -> Self::Raw;
    /// Integers below 2^31 as floats.
    fn to_floats(a: Self::Raw) -> Self::Raw;

    /// Lane `i` becomes lane `order[i]`, which is below 8.
    fn permute(a: Self::Raw, order: &[u32; LANES]) -> Self::Raw;
    /// Eight rows of four, as four columns of eight.
    fn to_columns(rows: [[f32; 4]; LANES]) -> [Self::Raw; 4];
    /// The same from memory. Rows that were copied first would be split into floats wherever two overlap.
    fn load_columns(rows: [&[f32; 4]; LANES]) -> [Self::Raw; 4];
    /// Four columns of eight, as eight rows of four.
    fn to_rows(columns: [Self::Raw; 4]) -> [[f32; 4]; LANES];
    /// Eight rows of eight, as columns.
    fn transpose(rows: [Self::Raw; LANES]) -> [Self::Raw; LANES];
    /// The greatest lane of each of eight registers. Which NaN or zero it gives may differ.
    fn greatest_of_each(rows: [Self::Raw; LANES]) -> Self::Raw;
    /// `a[0], b[0], a[1], b[1]` and so on.
    fn interleave(a: Self::Raw, b: Self::Raw) -> [Self::Raw; 2];
}
