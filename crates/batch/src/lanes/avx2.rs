//! Lanes in AVX2, for builds that cannot assume it.
//!
//! Every `unsafe` block here is sound for one reason: [`Avx2`] is named only by
//! `InstructionSet::run`, on a value that exists only once [`is_supported`] has held.

#![expect(clippy::undocumented_unsafe_blocks, reason = "one proof, above, covers them all")]

use core::arch::asm;
use core::arch::x86_64::*;

use bytemuck::cast;

use super::backend::{LANES, Lanes};

/// Whether this processor has every feature that [`Avx2`] enables.
pub fn is_supported() -> bool {
    #[cfg(feature = "std")]
    return std::is_x86_feature_detected!("avx2")
        && std::is_x86_feature_detected!("bmi1")
        && std::is_x86_feature_detected!("popcnt");
    #[cfg(not(feature = "std"))]
    return cfg!(target_feature = "avx2");
}

/// 256-bit registers.
#[derive(Clone, Copy)]
pub struct Avx2;

/// A method is compiled with its `Self`, which here is a closure. So each kernel lands in the codegen
/// unit of its own module, and they are built in parallel and rebuilt apart.
trait Kernel<R> {
    /// # Safety
    ///
    /// [`is_supported`] must hold.
    unsafe fn call_in_avx2(self) -> R;
}

impl<R, F: FnOnce() -> R> Kernel<R> for F {
    #[inline(never)]
    #[target_feature(enable = "avx2")]
    // Only a check at run time can vouch for more than the build targets.
    #[cfg_attr(feature = "std", target_feature(enable = "bmi1,popcnt"))]
    unsafe fn call_in_avx2(self) -> R {
        self()
    }
}

impl Lanes for Avx2 {
    type Raw = __m256;

    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        unsafe { body.call_in_avx2() }
    }

    #[inline(always)]
    fn add(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_add_ps(a, b) }
    }
    #[inline(always)]
    fn sub(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_sub_ps(a, b) }
    }
    #[inline(always)]
    fn mul(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_mul_ps(a, b) }
    }
    #[inline(always)]
    fn div(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_div_ps(a, b) }
    }
    #[inline(always)]
    fn sqrt(a: __m256) -> __m256 {
        unsafe { _mm256_sqrt_ps(a) }
    }
    #[inline(always)]
    fn lesser(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_min_ps(a, b) }
    }
    #[inline(always)]
    fn greater(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_max_ps(a, b) }
    }
    #[inline(always)]
    fn lt(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(a, b) }
    }
    #[inline(always)]
    fn le(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_cmp_ps::<_CMP_LE_OQ>(a, b) }
    }
    #[inline(always)]
    fn eq(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_cmp_ps::<_CMP_EQ_OQ>(a, b) }
    }
    #[inline(always)]
    fn and(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_and_ps(a, b) }
    }
    #[inline(always)]
    fn or(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_or_ps(a, b) }
    }
    #[inline(always)]
    fn xor(a: __m256, b: __m256) -> __m256 {
        unsafe { _mm256_xor_ps(a, b) }
    }
    #[inline(always)]
    fn select(mask: __m256, yes: __m256, no: __m256) -> __m256 {
        unsafe { opaque(_mm256_blendv_ps(no, yes, mask)) }
    }
    #[inline(always)]
    fn bits(mask: __m256) -> u8 {
        unsafe { _mm256_movemask_ps(mask) as u8 }
    }
    #[inline(always)]
    fn int_add(a: __m256, b: __m256) -> __m256 {
        unsafe { cast(_mm256_add_epi32(cast(a), cast(b))) }
    }
    #[inline(always)]
    fn int_sub(a: __m256, b: __m256) -> __m256 {
        unsafe { cast(_mm256_sub_epi32(cast(a), cast(b))) }
    }
    #[inline(always)]
    fn int_mul(a: __m256, b: __m256) -> __m256 {
        unsafe { cast(_mm256_mullo_epi32(cast(a), cast(b))) }
    }
    #[inline(always)]
    fn int_eq(a: __m256, b: __m256) -> __m256 {
        unsafe { cast(_mm256_cmpeq_epi32(cast(a), cast(b))) }
    }
    #[inline(always)]
    fn int_lesser(a: __m256, b: __m256) -> __m256 {
        unsafe { cast(_mm256_min_epu32(cast(a), cast(b))) }
    }
    #[inline(always)]
    fn shift_left(a: __m256, by: u32) -> __m256 {
        unsafe { cast(_mm256_sll_epi32(cast(a), _mm_cvtsi32_si128(by as i32))) }
    }
    #[inline(always)]
    fn shift_right(a: __m256, by: u32) -> __m256 {
        unsafe { cast(_mm256_srl_epi32(cast(a), _mm_cvtsi32_si128(by as i32))) }
    }
    #[inline(always)]
    fn truncate(a: __m256) -> __m256 {
        unsafe { cast(_mm256_cvttps_epi32(a)) }
    }
    #[inline(always)]
    fn to_floats(a: __m256) -> __m256 {
        unsafe { _mm256_cvtepi32_ps(cast(a)) }
    }
    #[inline(always)]
    fn permute(a: __m256, order: &[u32; LANES]) -> __m256 {
        unsafe { _mm256_permutevar8x32_ps(a, cast(*order)) }
    }
    #[inline(always)]
    fn to_columns(rows: [[f32; 4]; LANES]) -> [__m256; 4] {
        unsafe {
            let a = _mm256_set_m128(cast(rows[4]), cast(rows[0]));
            let b = _mm256_set_m128(cast(rows[5]), cast(rows[1]));
            let c = _mm256_set_m128(cast(rows[6]), cast(rows[2]));
            let d = _mm256_set_m128(cast(rows[7]), cast(rows[3]));
            transpose_halves([a, b, c, d])
        }
    }
    #[inline(always)]
    fn load_columns([a, b, c, d, e, f, g, h]: [&[f32; 4]; LANES]) -> [__m256; 4] {
        // Each load reads just the four floats of a row.
        unsafe {
            transpose_halves([
                _mm256_loadu2_m128(e.as_ptr(), a.as_ptr()),
                _mm256_loadu2_m128(f.as_ptr(), b.as_ptr()),
                _mm256_loadu2_m128(g.as_ptr(), c.as_ptr()),
                _mm256_loadu2_m128(h.as_ptr(), d.as_ptr()),
            ])
        }
    }
    #[inline(always)]
    fn transpose([a, b, c, d, e, f, g, h]: [__m256; LANES]) -> [__m256; LANES] {
        unsafe {
            let [a, b, c, d] = transpose_halves([a, b, c, d]);
            let [e, f, g, h] = transpose_halves([e, f, g, h]);
            [
                _mm256_permute2f128_ps::<0x20>(a, e),
                _mm256_permute2f128_ps::<0x20>(b, f),
                _mm256_permute2f128_ps::<0x20>(c, g),
                _mm256_permute2f128_ps::<0x20>(d, h),
                _mm256_permute2f128_ps::<0x31>(a, e),
                _mm256_permute2f128_ps::<0x31>(b, f),
                _mm256_permute2f128_ps::<0x31>(c, g),
                _mm256_permute2f128_ps::<0x31>(d, h),
            ]
        }
    }
    #[inline(always)]
    fn greatest_of_each(rows: [__m256; LANES]) -> __m256 {
        unsafe {
            let (mut twos, mut fours) = ([rows[0]; 4], [rows[0]; 2]);
            for i in 0..4 {
                let (a, b) = (rows[2 * i], rows[2 * i + 1]);
                twos[i] = _mm256_max_ps(_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            }
            for i in 0..2 {
                let (a, b) = (twos[2 * i], twos[2 * i + 1]);
                fours[i] =
                    _mm256_max_ps(_mm256_shuffle_ps::<0x44>(a, b), _mm256_shuffle_ps::<0xEE>(a, b));
            }
            let [a, b] = fours;
            _mm256_max_ps(_mm256_blend_ps::<0xF0>(a, b), _mm256_permute2f128_ps::<0x21>(a, b))
        }
    }
    #[inline(always)]
    fn interleave(a: __m256, b: __m256) -> [__m256; 2] {
        unsafe {
            let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            [_mm256_permute2f128_ps::<0x20>(low, high), _mm256_permute2f128_ps::<0x31>(low, high)]
        }
    }
    #[inline(always)]
    fn to_rows(columns: [__m256; 4]) -> [[f32; 4]; LANES] {
        let [[a, e], [b, f], [c, g], [d, h]]: [[[f32; 4]; 2]; 4] = cast(transpose_halves(columns));
        [a, b, c, d, e, f, g, h]
    }
}

/// The same value, of which the compiler knows nothing. Else it turns a select that updates memory
/// into a masked store, which takes AMD processors twenty times as long as a blend and a plain one.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut value: __m256) -> __m256 {
    // This one is empty, so it does nothing at all.
    unsafe {
        asm!("/* {} */", inout(ymm_reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}

/// Transposes the low halves of four registers, and the high halves.
#[inline(always)]
fn transpose_halves([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
    unsafe {
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
            _mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
            _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
            _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
        ]
    }
}
