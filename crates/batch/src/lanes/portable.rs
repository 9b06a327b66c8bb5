//! Lanes from `wide`, in whatever instructions the build targets.

use bytemuck::cast;
use wide::{f32x4, f32x8, i32x8, u32x8};

use super::backend::{LANES, Lanes};

/// SSE2, NEON, WebAssembly SIMD or plain scalar code.
#[derive(Clone, Copy)]
pub struct Portable;

/// As a method of the closure, a kernel is compiled in the codegen unit of its own module.
trait Kernel<R> {
    fn call_portable(self) -> R;
}

impl<R, F: FnOnce() -> R> Kernel<R> for F {
    #[inline(never)]
    fn call_portable(self) -> R {
        self()
    }
}

impl Lanes for Portable {
    type Raw = f32x8;

    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        body.call_portable()
    }

    #[inline(always)]
    fn add(a: f32x8, b: f32x8) -> f32x8 {
        a + b
    }
    #[inline(always)]
    fn sub(a: f32x8, b: f32x8) -> f32x8 {
        a - b
    }
    #[inline(always)]
    fn mul(a: f32x8, b: f32x8) -> f32x8 {
        a * b
    }
    #[inline(always)]
    fn div(a: f32x8, b: f32x8) -> f32x8 {
        a / b
    }
    #[inline(always)]
    fn sqrt(a: f32x8) -> f32x8 {
        a.sqrt()
    }
    #[inline(always)]
    fn lesser(a: f32x8, b: f32x8) -> f32x8 {
        extremes::lesser(a, b)
    }
    #[inline(always)]
    fn greater(a: f32x8, b: f32x8) -> f32x8 {
        extremes::greater(a, b)
    }
    #[inline(always)]
    fn lt(a: f32x8, b: f32x8) -> f32x8 {
        a.simd_lt(b)
    }
    #[inline(always)]
    fn le(a: f32x8, b: f32x8) -> f32x8 {
        a.simd_le(b)
    }
    #[inline(always)]
    fn eq(a: f32x8, b: f32x8) -> f32x8 {
        a.simd_eq(b)
    }
    #[inline(always)]
    fn and(a: f32x8, b: f32x8) -> f32x8 {
        a & b
    }
    #[inline(always)]
    fn or(a: f32x8, b: f32x8) -> f32x8 {
        a | b
    }
    #[inline(always)]
    fn xor(a: f32x8, b: f32x8) -> f32x8 {
        a ^ b
    }
    #[inline(always)]
    fn select(mask: f32x8, yes: f32x8, no: f32x8) -> f32x8 {
        mask.select(yes, no)
    }
    #[inline(always)]
    fn bits(mask: f32x8) -> u8 {
        mask.to_bitmask() as u8
    }
    #[inline(always)]
    fn int_add(a: f32x8, b: f32x8) -> f32x8 {
        cast(a.to_bits() + b.to_bits())
    }
    #[inline(always)]
    fn int_sub(a: f32x8, b: f32x8) -> f32x8 {
        cast(a.to_bits() - b.to_bits())
    }
    #[inline(always)]
    fn int_mul(a: f32x8, b: f32x8) -> f32x8 {
        cast(a.to_bits() * b.to_bits())
    }
    #[inline(always)]
    fn int_eq(a: f32x8, b: f32x8) -> f32x8 {
        cast(a.to_bits().simd_eq(b.to_bits()))
    }
    #[inline(always)]
    fn int_lesser(a: f32x8, b: f32x8) -> f32x8 {
        cast(a.to_bits().min(b.to_bits()))
    }
    #[inline(always)]
    fn shift_left(a: f32x8, by: u32) -> f32x8 {
        // `wide` takes the count modulo 32. Counts are constants, so the test costs nothing.
        if by < 32 { cast(a.to_bits() << by) } else { f32x8::ZERO }
    }
    #[inline(always)]
    fn shift_right(a: f32x8, by: u32) -> f32x8 {
        if by < 32 { cast(a.to_bits() >> by) } else { f32x8::ZERO }
    }
    #[inline(always)]
    fn truncate(a: f32x8) -> f32x8 {
        cast(a.fast_trunc_int())
    }
    #[inline(always)]
    fn to_floats(a: f32x8) -> f32x8 {
        cast::<_, i32x8>(a).round_float()
    }
    #[inline(always)]
    fn permute(a: f32x8, order: &[u32; LANES]) -> f32x8 {
        a.shuffle(u32x8::from_array(*order))
    }
    #[inline(always)]
    fn to_columns(rows: [[f32; 4]; LANES]) -> [f32x8; 4] {
        let [low, high]: [[f32x4; 4]; 2] = cast(rows);
        let ([a, b, c, d], [e, f, g, h]) = (f32x4::transpose(low), f32x4::transpose(high));
        cast([[a, e], [b, f], [c, g], [d, h]])
    }
    #[inline(always)]
    fn load_columns([a, b, c, d, e, f, g, h]: [&[f32; 4]; LANES]) -> [f32x8; 4] {
        Self::to_columns([*a, *b, *c, *d, *e, *f, *g, *h])
    }
    #[inline(always)]
    fn transpose(rows: [f32x8; LANES]) -> [f32x8; LANES] {
        f32x8::transpose(rows)
    }
    #[inline(always)]
    fn greatest_of_each(rows: [f32x8; LANES]) -> f32x8 {
        let mut halves = [[0.0; 4]; LANES];
        for i in 0..LANES / 2 {
            let [[a, b], [c, d]]: [[f32x4; 2]; 2] = cast([rows[2 * i], rows[2 * i + 1]]);
            [halves[2 * i], halves[2 * i + 1]] = cast(Self::greater(cast([a, c]), cast([b, d])));
        }
        let [a, b, c, d] = Self::to_columns(halves);
        Self::greater(Self::greater(a, b), Self::greater(c, d))
    }
    #[inline(always)]
    fn interleave(a: f32x8, b: f32x8) -> [f32x8; 2] {
        [a.interleave_low(b), a.interleave_high(b)]
    }
    #[inline(always)]
    fn to_rows(columns: [f32x8; 4]) -> [[f32; 4]; LANES] {
        let [[a, e], [b, f], [c, g], [d, h]]: [[f32x4; 2]; 4] = cast(columns);
        cast([f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h])])
    }
}

/// x86 defines `minps` and `maxps` to give their second operand for a NaN or a tie, as [`Lanes`] asks.
/// `wide` does not promise that of `fast_min` and `fast_max`, so the instructions are named here.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(target_feature = "avx")))]
mod extremes {
    use core::arch::x86_64::{__m128, _mm_max_ps, _mm_min_ps};

    use bytemuck::cast;
    use wide::f32x8;

    #[inline(always)]
    pub fn lesser(a: f32x8, b: f32x8) -> f32x8 {
        let (a, b): ([__m128; 2], [__m128; 2]) = (cast(a), cast(b));
        // SAFETY: the build targets SSE2.
        cast(unsafe { [_mm_min_ps(a[0], b[0]), _mm_min_ps(a[1], b[1])] })
    }

    #[inline(always)]
    pub fn greater(a: f32x8, b: f32x8) -> f32x8 {
        let (a, b): ([__m128; 2], [__m128; 2]) = (cast(a), cast(b));
        // SAFETY: the build targets SSE2.
        cast(unsafe { [_mm_max_ps(a[0], b[0]), _mm_max_ps(a[1], b[1])] })
    }
}

/// Elsewhere the minimum and the maximum treat NaN and zero otherwise, so they are spelled out.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(target_feature = "avx"))))]
mod extremes {
    use wide::f32x8;

    #[inline(always)]
    pub fn lesser(a: f32x8, b: f32x8) -> f32x8 {
        a.simd_lt(b).select(a, b)
    }

    #[inline(always)]
    pub fn greater(a: f32x8, b: f32x8) -> f32x8 {
        a.simd_gt(b).select(a, b)
    }
}
