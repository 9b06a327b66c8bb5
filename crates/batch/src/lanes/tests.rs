//! Each operation of each back end, against plain scalar code and so against each other.

use alloc::vec::Vec;
use core::array::from_fn;
use core::hint::black_box;

use bytemuck::cast;

use super::{Floats, InstructionSet, Ints, LANES, Lanes, Mask, Task};

type Bits = [u32; LANES];

/// Zeros, NaNs, infinities and subnormals of both signs, and the edges of the integer ranges.
fn awkward() -> Vec<u32> {
    let floats = [
        0.0,
        1.0,
        1.5,
        0.1,
        3.0,
        1e-45,
        1e18,
        2_147_483_520.0,
        f32::MIN_POSITIVE,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let both_signs = floats.into_iter().flat_map(|x: f32| [x.to_bits(), (-x).to_bits()]);
    both_signs
        .chain([31, 32, 0xFFFF, 0x1_0000, 0x0100_0001, 0x7FFF_FFFF, 0xFFFF_FFFE, u32::MAX])
        .collect()
}

/// Every two awkward values, in every lane.
fn operands() -> Vec<[Bits; 2]> {
    let values = awkward();
    let from = |start: usize| from_fn(|lane| values[(start + lane) % values.len()]);
    (0..values.len().pow(2)).map(|i| [from(i / values.len()), from(i % values.len())]).collect()
}

fn float(bits: u32) -> f32 {
    f32::from_bits(bits)
}

fn mask(holds: bool) -> u32 {
    if holds { u32::MAX } else { 0 }
}

/// Arithmetic may give any NaN.
fn canonical(bits: u32) -> u32 {
    if float(bits).is_nan() { f32::NAN.to_bits() } else { bits }
}

/// Checks an operation that works lane by lane. `black_box` keeps the compiler from folding it.
#[track_caller]
fn check<L: Lanes>(
    lanes: impl Fn(L::Raw, L::Raw) -> L::Raw,
    scalar: impl Fn(u32, u32) -> u32,
    normalize: fn(u32) -> u32,
) {
    for [a, b] in operands() {
        let found: Bits = cast(L::enter(|| lanes(cast(black_box(a)), cast(black_box(b)))));
        let expected: Bits = from_fn(|lane| scalar(a[lane], b[lane]));
        let back_end = core::any::type_name::<L>();
        assert_eq!(found.map(normalize), expected.map(normalize), "{back_end}: {a:x?}, {b:x?}");
    }
}

#[track_caller]
fn exact<L: Lanes>(lanes: impl Fn(L::Raw, L::Raw) -> L::Raw, scalar: impl Fn(u32, u32) -> u32) {
    check::<L>(lanes, scalar, |bits| bits);
}

#[track_caller]
fn arithmetic<L: Lanes>(lanes: impl Fn(L::Raw, L::Raw) -> L::Raw, scalar: fn(f32, f32) -> f32) {
    check::<L>(lanes, |a, b| scalar(float(a), float(b)).to_bits(), canonical);
}

/// Declares tests whose bodies run once for each back end `L` that this processor has.
macro_rules! on_each_back_end {
    ($(fn $name:ident<$lanes:ident>() $body:block)*) => {$(
        #[test]
        fn $name() {
            struct Test;
            impl Task for Test {
                type Output = ();
                fn run<$lanes: Lanes>(self) $body
            }
            InstructionSet::available().for_each(|set| set.run(Test));
        }
    )*};
}

on_each_back_end! {
    fn arithmetic_rounds_as_scalar_code_does<L>() {
        arithmetic::<L>(L::add, |a, b| a + b);
        arithmetic::<L>(L::sub, |a, b| a - b);
        arithmetic::<L>(L::mul, |a, b| a * b);
        arithmetic::<L>(L::div, |a, b| a / b);
        arithmetic::<L>(|a, _| L::sqrt(a), |a, _| collide8_geometry::internal::math::Real::root(a));
    }

    fn lesser_and_greater_give_the_second_operand_for_nan_and_for_zeros<L>() {
        exact::<L>(L::lesser, |a, b| if float(a) < float(b) { a } else { b });
        exact::<L>(L::greater, |a, b| if float(a) > float(b) { a } else { b });
    }

    fn comparisons_fail_for_nan_and_ignore_the_sign_of_zero<L>() {
        exact::<L>(L::lt, |a, b| mask(float(a) < float(b)));
        exact::<L>(L::le, |a, b| mask(float(a) <= float(b)));
        exact::<L>(L::eq, |a, b| mask(float(a) == float(b)));
    }

    fn logic_keeps_every_bit<L>() {
        exact::<L>(L::and, |a, b| a & b);
        exact::<L>(L::or, |a, b| a | b);
        exact::<L>(L::xor, |a, b| a ^ b);
    }

    fn integers_wrap_and_are_unsigned<L>() {
        exact::<L>(L::int_add, u32::wrapping_add);
        exact::<L>(L::int_sub, u32::wrapping_sub);
        exact::<L>(L::int_mul, u32::wrapping_mul);
        exact::<L>(L::int_eq, |a, b| mask(a == b));
        exact::<L>(L::int_lesser, u32::min);
    }

    fn shifts_of_32_or_more_leave_zero<L>() {
        for by in (0..=33).chain([64, 255, 256, u32::MAX]) {
            exact::<L>(|a, _| L::shift_left(a, black_box(by)), |a, _| a.unbounded_shl(by));
            exact::<L>(|a, _| L::shift_right(a, black_box(by)), |a, _| a.unbounded_shr(by));
        }
    }

    fn conversions_agree_over_their_whole_range<L>() {
        let in_range = |a: u32| if (0.0..2_147_483_648.0).contains(&float(a)) { a } else { 0 };
        let truncate = |a, _| L::truncate(cast(cast::<_, Bits>(a).map(in_range)));
        exact::<L>(truncate, |a, _| float(in_range(a)) as u32);
        let to_floats = |a, _| L::to_floats(L::and(a, cast([u32::MAX >> 1; LANES])));
        exact::<L>(to_floats, |a, _| ((a & u32::MAX >> 1) as f32).to_bits());
    }

    fn every_mask_selects_and_packs_its_own_lanes<L>() {
        for (bits, [yes, no]) in (0..=u8::MAX).cycle().zip(operands()) {
            let is_set = |lane: usize| bits >> lane & 1 == 1;
            let mask = Mask::<L>::from_bits(black_box(bits));
            assert_eq!(mask.bits(), bits);
            let selected = mask.select_ints(Ints::new(yes), Ints::new(no)).to_array();
            assert_eq!(selected, from_fn(|lane| if is_set(lane) { yes[lane] } else { no[lane] }));
            let kept: Vec<u32> = (0..LANES).filter(|&i| is_set(i)).map(|i| yes[i]).collect();
            assert_eq!(Ints::<L>::new(yes).packed(bits).to_array()[..kept.len()], kept);
            let signs = (0..LANES).map(|lane| ((yes[lane] >> 31) as u8) << lane).sum::<u8>();
            assert_eq!(L::bits(cast(yes)), signs);
        }
    }

    fn shuffles_move_bits_unchanged<L>() {
        for (turn, [a, b]) in operands().into_iter().enumerate() {
            let order: Bits = from_fn(|lane| ((turn + lane * (turn / LANES)) % LANES) as u32);
            let permuted: Bits = cast(L::permute(cast(a), &black_box(order)));
            assert_eq!(permuted, order.map(|lane| a[lane as usize]));
            let interleaved: [u32; 2 * LANES] = cast(L::interleave(cast(a), cast(b)));
            assert_eq!(interleaved, from_fn(|i| [a, b][i % 2][i / 2]));
        }
        let words: [u32; 4 * LANES] = awkward().try_into().unwrap();
        let columns = L::to_columns(cast(black_box(words)));
        let expected: [Bits; 4] = from_fn(|column| from_fn(|row| words[4 * row + column]));
        assert_eq!(cast::<_, [Bits; 4]>(columns), expected);
        assert_eq!(cast::<_, [u32; 4 * LANES]>(L::to_rows(columns)), words);
        let rows: [[f32; 4]; LANES] = cast(black_box(words));
        assert_eq!(cast::<_, [Bits; 4]>(L::load_columns(rows.each_ref())), expected);
        let square: [Bits; LANES] = from_fn(|row| from_fn(|it| words[(5 * row + it) % words.len()]));
        let transposed: [Bits; LANES] = cast(L::transpose(cast(black_box(square))));
        assert_eq!(transposed, from_fn(|column| square.map(|row| row[column])));
    }

    fn reductions_find_the_extremes_in_any_lane<L>() {
        let mut numbers: Vec<f32> = awkward().into_iter().map(float).collect();
        numbers.retain(|x| !x.is_nan());
        let row = |i: usize| -> [f32; LANES] {
            from_fn(|lane| numbers[(i + lane * (1 + i / numbers.len())) % numbers.len()])
        };
        let descending = |mut row: [f32; LANES]| {
            row.sort_by(|a, b| b.total_cmp(a));
            row
        };
        for first in 0..numbers.len().pow(2) {
            let (lanes, sorted) = (Floats::<L>::new(row(first)), descending(row(first)));
            assert_eq!(lanes.descending().to_array(), sorted);
            assert_eq!(lanes.greatest().to_array(), [sorted[0]; LANES]);
            assert_eq!(lanes.least().to_array(), [sorted[LANES - 1]; LANES]);
            let words = row(first).map(f32::to_bits);
            assert_eq!(Some(Ints::<L>::new(words).least()), words.into_iter().min());
            let of_each = Floats::<L>::greatest_of_each(from_fn(|i| Floats::new(row(first + i))));
            assert_eq!(of_each.to_array(), from_fn(|i| descending(row(first + i))[0]));
        }
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", target_feature = "avx2"))]
fn a_build_that_targets_avx2_uses_it() {
    assert_ne!(InstructionSet::best(), InstructionSet::PORTABLE);
}
